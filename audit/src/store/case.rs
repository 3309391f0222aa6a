//! Finding the rules that govern one record.

use formats::store::{Event, Manifest, Record, TrackPaths};
use sim_core::duel::ids;

use super::auditor::Settings;
use super::checks::Check::{DuelId, EventHash, PinnedKey};
use super::checks::{CheckSet, Notes};
use super::rules::{self, OF_ANY_VERSION, Rules, SCHEMAS, UNSIGNED_SCHEMA};
use super::{record_checks, rule_sheet, vector};
use crate::duel::CrownRule;

/// One record with the rules that govern it.
pub struct Case<'a> {
    pub record: &'a Record,
    pub track: Option<&'a str>,
    /// The rules that the record is held to.
    pub rules: Rules,
    /// Whether its spec version is unknown, so that `rules` are the newest known ones.
    pub is_version_unknown: bool,
    /// The rule for our own count, which a rule sheet may set apart from `rules`.
    pub crown: Option<CrownRule>,
    /// A rule sheet's threshold, where our own count decides each drawing again with it.
    pub recount_threshold_px: Option<f64>,
    pub is_changed_by_sheet: bool,
    /// Why the record is inconclusive even if no check fails.
    pub unverified_reason: Option<String>,
    pub duel_id: Option<String>,
}

/// The case if its rules are known, their name, and notes that list what they leave unchecked.
pub fn prepare<'a>(
    manifest: &Manifest,
    settings: &Settings,
    paths: &'a TrackPaths,
    record: &'a Record,
    event: Option<&Event>,
) -> (Option<Case<'a>>, String, Notes) {
    let (schema, track) = (record.schema.unwrap_or(manifest.schema), paths.track());
    let signed = record.spec_version.filter(|_| paths.is_own());
    let stated = signed.or_else(|| event?.get(&["spec_version"])).or(manifest.spec_version);
    let duel_id = record.duel_id.clone().or_else(|| event?.get(&["duel_id"]));
    let candidates =
        || Rules::of_schema(schema, track).filter(|_| SCHEMAS.contains(&manifest.schema));
    // The stated version is not signed, but the ids are, and they were made from the real one.
    let find_by_id = |is_match: &dyn Fn(String) -> bool| {
        candidates().find(|rules| {
            record_checks::duel_id(record, track, rules.spec_version).is_some_and(is_match)
        })
    };
    let by_stated = candidates().find(|rules| Some(rules.spec_version) == stated);
    let known_rules = find_by_id(&|id| Some(id) == duel_id).or(by_stated).or_else(|| {
        find_by_id(&|id| record.event_id == ids::event_id(&record.kind, track, record.block, &id))
    });
    let version = known_rules.map(|rules| rules.spec_version).or(stated);
    let mut name = rules::name(schema, version, track);
    let is_vector = [schema, manifest.schema] == [UNSIGNED_SCHEMA; 2];
    let (rules, is_version_unknown) = match known_rules {
        _ if is_vector => vector::select_rules(known_rules, version, record, event, &mut name),
        Some(rules) => (rules, false),
        None => {
            let notes = list_unknown_rules(manifest, settings, paths, schema, &name);
            return (None, name, notes);
        }
    };

    let mut case = Case {
        record,
        track,
        rules,
        is_version_unknown,
        crown: rules.score_margin.or(record.score_margin).map(|margin_points| CrownRule {
            margin_points,
            sign_test_level: rules.sign_test_level,
        }),
        recount_threshold_px: None,
        is_changed_by_sheet: false,
        unverified_reason: None,
        duel_id,
    };
    let mut notes = Notes::allowing(rules.known);
    if let Some(sheet) = &settings.rule_sheet {
        notes = rule_sheet::apply(sheet, &mut case, event);
        if case.is_changed_by_sheet {
            name += &format!(", with the rule sheet {}", sheet.name);
        }
    }
    let unknown_checks = rules::of_a_record(paths).without(case.rules.known).without(rules.absent);
    if is_version_unknown {
        let reason = vector::describe_unknown_version(version);
        notes.list_unchecked(unknown_checks, &reason);
        case.unverified_reason = Some(reason);
    } else {
        let reason = format!("too little is known of spec version {}", rules.spec_version);
        notes.list_unchecked(unknown_checks, &reason);
    }
    notes.require(DuelId, stated.is_none_or(|stated| stated == rules.spec_version), || {
        format!(
            "The store says spec version {}, but the duel's id was made under version {}.",
            stated.unwrap_or(0),
            rules.spec_version
        )
    });
    if is_vector && let Some(event) = event {
        vector::skip_unplayed_duel(&mut notes, event);
    }
    (Some(case), name, notes)
}

/// Notes that allow only the checks that hold in every version of a known schema.
fn list_unknown_rules(
    manifest: &Manifest,
    settings: &Settings,
    paths: &TrackPaths,
    schema: u32,
    rules_name: &str,
) -> Notes {
    let is_layout_known = SCHEMAS.contains(&manifest.schema) && SCHEMAS.contains(&schema);
    let known = match is_layout_known {
        true if paths.is_own() => OF_ANY_VERSION.and(&[EventHash]),
        true => OF_ANY_VERSION,
        false => CheckSet::NONE,
    };
    let mut notes = Notes::allowing(known.and(&[PinnedKey]));
    notes.list_unchecked(
        rules::of_a_record(paths).without(known),
        &format!("the rules of {rules_name} are not known"),
    );
    if settings.key.is_some() && SCHEMAS.contains(&manifest.schema) && !is_layout_known {
        notes.require(PinnedKey, false, || {
            format!("A key is pinned, but the record claims schema {schema}, which is not known.")
        });
    }
    notes
}
