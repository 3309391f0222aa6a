//! What schema 6 ("Vector") adds to an audit: versions, verdicts, removals and champions.

pub mod champions;
pub mod removals;
mod verdict;

use formats::store::{Event, Record};
use serde_json::Value;

use super::case::Case;
use super::checks::Check::{CrownRule, UnitList, VoidFlag, VoidLimit};
use super::checks::{CheckSet, Notes};
use super::rules::{NEWEST_VECTOR, Rules, VECTOR_ARITHMETIC};
use crate::duel::{CHALLENGER, KING, SIDES};

/// The day after the last commit read of the organizers' source. The numbering restarted from 10
/// to 1, so a version 9 or 10 that finishes from this day on is a second, unknown one.
const RENUMBERING_KNOWN_UNTIL: &str = "2026-11-14";
/// The sign test was dropped while this version kept its number.
const VERSION_WITH_OPTIONAL_SIGN_TEST: u32 = 10;

/// The rules for a record of spec version `version`, and whether that version is unknown.
/// `known_rules` is the version's row of the rules table. Any qualifier is appended to `name`.
pub fn select_rules(
    known_rules: Option<Rules>,
    version: Option<u32>,
    record: &Record,
    event: Option<&Event>,
    name: &mut String,
) -> (Rules, bool) {
    let has_p_value = event.is_some_and(|it| it.get::<f64>(&["verdict", "p_value"]).is_some());
    let is_renumbered = |rules: &Rules| {
        rules.sign_test_level.is_some()
            && !has_p_value
            && record.finished_at.as_deref() >= Some(RENUMBERING_KNOWN_UNTIL)
    };
    match known_rules.filter(|rules| !is_renumbered(rules)) {
        Some(rules) if rules.spec_version == VERSION_WITH_OPTIONAL_SIGN_TEST => {
            if record.is_duel() && event.is_some() {
                *name +=
                    if has_p_value { ", with the sign test" } else { ", without the sign test" };
            }
            (
                Rules { sign_test_level: rules.sign_test_level.filter(|_| has_p_value), ..rules },
                false,
            )
        }
        Some(rules) => (rules, false),
        None => {
            *name += &format!(", recounted as version {}", NEWEST_VECTOR.spec_version);
            let spec_version = version.unwrap_or(NEWEST_VECTOR.spec_version);
            (Rules { spec_version, known: VECTOR_ARITHMETIC, ..NEWEST_VECTOR }, true)
        }
    }
}

pub fn describe_unknown_version(version: Option<u32>) -> String {
    let subject = version.map_or("its spec version".into(), |it| format!("spec version {it}"));
    format!(
        "{subject} is not known, so only the arithmetic was recounted, under the rules of version {}",
        NEWEST_VECTOR.spec_version
    )
}

fn is_refused(event: &Event, side: usize) -> bool {
    event.get::<Value>(&[SIDES[side], "refused"]).is_some()
}

/// Skips the checks that need results if a refused model has none. A king that forfeits has a
/// failure on every unit, and is scored as usual.
pub fn skip_unplayed_duel(notes: &mut Notes, event: &Event) {
    let is_unplayed = |side: usize| {
        is_refused(event, side) && event.units.iter().all(|unit| unit.sides[side].success.is_none())
    };
    if is_unplayed(KING) || is_unplayed(CHALLENGER) {
        notes.skip(
            CheckSet::NONE.and(&[CrownRule, UnitList, VoidFlag, VoidLimit]),
            "a model was refused, and the rules for that are not known",
        );
    }
}

pub fn check_record(notes: &mut Notes, case: &Case, event: Option<&Event>) {
    match (&*case.record.kind, event) {
        _ if case.record.is_removal() => removals::check_form(notes, case.record, event),
        ("duel" | "genesis", Some(event)) => {
            verdict::check_verdict(notes, case, event);
            verdict::check_sides(notes, case.record, event);
        }
        _ => {}
    }
}
