//! Each unit's published results against one another.

use formats::store::{Event, Played, Unit};

use super::case::Case;
use super::checks::Check::{MetricVsFlag, ProgressVsFlag, Steps, UnitOutcome, VoidFlag};
use super::checks::{Notes, shown};
use super::rules::{self, DRAWING, Skill};
use crate::duel::{SIDES, winner};

/// A model's actions are run in batches, and a drawing stops only between two.
const BATCH_STEPS: u64 = 12;
/// The two errors that end an episode at any step and leave it scored.
const EARLY_ENDINGS: [&str; 2] = ["too many model errors", "unit wall time exceeded"];

pub fn results(notes: &mut Notes, case: &Case, event: &Event) {
    // A genesis has no challenger.
    let playing = if case.record.is_duel() { 2 } else { 1 };
    for unit in &event.units {
        notes.at_unit(Some(&unit.id));
        let flags = unit.sides.each_ref().map(|side| side.success);
        let due = winner(flags).map_or("tie", |side| SIDES[side]);
        let flags_text = || {
            format!(
                "the king's flag is {} and the challenger's is {}",
                shown(flags[0]),
                shown(flags[1])
            )
        };
        notes.require(UnitOutcome, unit.outcome.as_deref() == Some(due), || {
            format!(
                "Its outcome is published as {}, but {}, which makes it {due:?}.",
                shown(unit.outcome.as_ref()),
                flags_text()
            )
        });
        notes.require(VoidFlag, unit.is_void == flags[..playing].contains(&None), || {
            format!(
                "It is {}marked void, but {}.",
                if unit.is_void { "" } else { "not " },
                flags_text()
            )
        });
        // Only spec version 4 has units that are not scored. Elsewhere the mark would hide one.
        notes.require(VoidFlag, !unit.is_diagnostic || case.rules.schema == 4, || {
            "It is marked diagnostic, which these rules do not allow.".into()
        });

        let skill = rules::skill(&unit.skill);
        for (played, side) in unit.sides.iter().zip(SIDES) {
            let (Some(success), Some(skill)) = (played.success, skill) else { continue };
            let is_infeasible =
                played.error.as_ref().is_some_and(|error| error.starts_with("infeasible:"));
            notes.require(VoidFlag, !is_infeasible, || {
                format!("The {side} has a result, but its error says that the unit was infeasible.")
            });
            metric(
                notes,
                (side, played, success),
                case.rules.threshold_px.filter(|_| skill.id == DRAWING),
            );
            let due = (success && skill.id != DRAWING).then_some(1.0);
            notes.require(ProgressVsFlag, played.progress == due, || {
                format!(
                    "The {side}'s progress is {}, but with success {success} it should be {}.",
                    shown(played.progress),
                    shown(due)
                )
            });
            steps(notes, (side, played, success), skill);
        }
        skill.into_iter().for_each(|skill| prompt(notes, unit, skill));
    }
    notes.at_unit(None);
}

/// The distance is rounded after the test, so one exactly at the threshold fits either flag.
fn is_flag_consistent(success: bool, distance_px: f64, threshold_px: f64) -> bool {
    if success { (0.0..=threshold_px).contains(&distance_px) } else { distance_px >= threshold_px }
}

/// The number of published drawing results whose flag `threshold_px` contradicts.
pub fn count_threshold_violations(units: &[Unit], threshold_px: f64) -> usize {
    let sides = units.iter().flat_map(|unit| &unit.sides);
    sides
        .filter_map(|side| side.success.zip(side.metric))
        .filter(|&(success, distance_px)| !is_flag_consistent(success, distance_px, threshold_px))
        .count()
}

fn metric(
    notes: &mut Notes,
    (side, played, success): (&str, &Played, bool),
    threshold_px: Option<f64>,
) {
    if threshold_px.is_some() && played.metric.is_none() && !success {
        return notes.list_unchecked(MetricVsFlag.into(), "a failed drawing has no distance");
    }
    let fits = match (played.metric, threshold_px) {
        (metric, None) => metric.is_none(),
        (None, Some(_)) => false,
        (Some(distance_px), Some(limit)) => is_flag_consistent(success, distance_px, limit),
    };
    notes.require(MetricVsFlag, fits, || {
        let (verdict, distance) = (if success { "success" } else { "failure" }, shown(played.metric));
        match threshold_px {
            Some(limit) => format!("The {side}'s drawing is published as a {verdict} at {distance} px, and the limit is {limit} px."),
            None => format!("The {side} has a metric of {distance}, where this skill has none."),
        }
    });
}

fn steps(notes: &mut Notes, (side, played, success): (&str, &Played, bool), skill: &Skill) {
    let longest = skill.step_caps.iter().copied().max().unwrap_or(0);
    let (fits, rule) = match played.steps {
        None => (false, "a side with a result has a step count".to_owned()),
        Some(steps) if steps > longest => (false, format!("the cap is at most {longest}")),
        Some(_)
            if played
                .error
                .as_ref()
                .is_some_and(|error| EARLY_ENDINGS.iter().any(|ending| error.contains(ending))) =>
        {
            (true, String::new())
        }
        Some(0) => (false, "an episode has at least one".to_owned()),
        Some(steps) if skill.id == DRAWING => (
            steps == longest || steps % BATCH_STEPS == 0,
            format!("a drawing stops at {longest} or at a multiple of {BATCH_STEPS}"),
        ),
        Some(steps) => (
            success || skill.step_caps.contains(&steps),
            format!("a failure runs to its cap, one of {:?}", skill.step_caps),
        ),
    };
    let text = || format!("The {side}'s steps are {}, but {rule}.", shown(played.steps));
    // Some other error might have ended it, though none is known to.
    match played.error.as_deref().unwrap_or_default() {
        "" => notes.require(Steps, fits, text),
        _ => notes.expect(Steps, fits, text),
    }
}

fn prompt(notes: &mut Notes, unit: &Unit, skill: &Skill) {
    let Some((steps, chunks)) =
        unit.prompt.steps.zip(unit.prompt.chunks).filter(|&counts| counts != (0, 0))
    else {
        return;
    };
    let due = if skill.id == DRAWING { steps / 10 } else { steps.div_ceil(20) }.max(1);
    notes.require(Steps, chunks == due, || {
        format!("Its demonstration of {steps} steps is given as {chunks} chunks, but makes {due}.")
    });
}
