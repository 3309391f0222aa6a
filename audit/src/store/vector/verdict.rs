//! Checks a schema 6 event's `verdict`, and which sides may have results.

use formats::store::{Event, Record};

use super::is_refused;
use crate::duel::{self, CHALLENGER, KING, SIDES};
use crate::statistics::sign_test_p;
use crate::store::case::Case;
use crate::store::checks::Check::{CrownRule, RecordForm, VoidFlag};
use crate::store::checks::{Notes, shown};
use crate::store::record_checks::{get_decided_counts, is_close, moves_crown};

/// Holds the verdict to the record's published numbers, which other checks hold to the units.
pub fn check_verdict(notes: &mut Notes, case: &Case, event: &Event) {
    let (record, averages) = (case.record, case.record.averages());
    let Some(margin_points) = case.rules.score_margin else { return };
    let rule = duel::CrownRule { margin_points, sign_test_level: case.rules.sign_test_level };
    let lead_points = averages[CHALLENGER]
        .zip(averages[KING])
        .map(|(challenger, king)| 100.0 * (challenger - king));
    let stated: Option<f64> = event.get(&["verdict", "delta_points"]);
    notes.require(CrownRule, stated.is_none() || is_close(stated, lead_points), || {
        let [stated, expected] = [stated, lead_points].map(shown);
        format!("Its verdict gives a lead of {stated} points, but the averages give {expected}.")
    });

    if let Some(stated) = event.get::<f64>(&["verdict", "p_value"]) {
        let [losses, wins] = get_decided_counts(record);
        let expected = sign_test_p(losses, losses + wins);
        notes.require(CrownRule, is_close(Some(stated), Some(expected)), || {
            format!("Its verdict gives a p-value of {stated:?}, but {wins} wins to {losses} give {expected:?}.")
        });
    }

    let expected = match lead_points {
        _ if !record.is_duel() => "genesis",
        _ if event.units.is_empty() => "no-units",
        None => "unscored",
        Some(_) if moves_crown(record, rule) => "margin-met",
        Some(_) if rule.meets_margin(averages) => "not-significant",
        Some(_) => "short-of-margin",
    };
    let stated: Option<String> = event.get(&["verdict", "reason"]);
    notes.require(CrownRule, stated.as_ref().is_none_or(|stated| stated == expected), || {
        format!(
            "Its verdict's reason is {}, but its numbers give {expected:?}.",
            shown(stated.as_ref())
        )
    });
}

pub fn check_sides(notes: &mut Notes, record: &Record, event: &Event) {
    let has_results = |side: usize| event.units.iter().any(|it| it.sides[side].success.is_some());
    if record.is_duel() {
        notes.require(
            RecordForm,
            !(is_refused(event, CHALLENGER) && has_results(CHALLENGER)),
            || "Its challenger was refused, and a refused challenger plays no unit.".into(),
        );
    } else {
        notes.require(RecordForm, record.challenger.is_none() && !has_results(CHALLENGER), || {
            "It is a genesis, but it has a challenger or a challenger's results.".into()
        });
    }
    let has_forfeited = is_refused(event, KING);
    for unit in &event.units {
        notes.at_unit(Some(&unit.id));
        notes.require(RecordForm, !has_forfeited || unit.sides[KING].success != Some(true), || {
            "The king succeeds, but it was refused, and so forfeits every unit.".into()
        });
        // Where a void unit has both flags, or a genesis its one, the general check reports it.
        let sides_with_flag: Vec<_> =
            (unit.sides.iter().zip(SIDES)).filter(|(played, _)| played.success.is_some()).collect();
        if let ([(_, side)], true) = (&sides_with_flag[..], unit.is_void && record.is_duel()) {
            notes.require(VoidFlag, false, || {
                format!("It is void, but the {side} has a result, where both flags must be null.")
            });
        }
    }
    notes.at_unit(None);
}
