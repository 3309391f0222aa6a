//! Where LIBERO's verdict says more, or less, than a person would. These never change `success`.

use sim_core::place::{Handling, Judgement};
use sim_core::scene::Track;

use super::Judged;
use crate::part::{Evidence, Level, Remark};

pub fn remarks(judged: &Judged, track: &Track, evidence: Evidence) -> Vec<Remark> {
    let Judged { rule, judgement, handlings, .. } = judged;
    let mut remarks = Vec::new();
    if judgement.holds[0] {
        let text = "Hollow success: the goal already holds at the first state, so the record does not show it being reached.";
        // Recorded states look the same when everything before the success was deleted.
        let is_decisive = evidence == Evidence::Rescored;
        remarks.push(Remark {
            is_decisive,
            ..Remark::new(Level::Warning, "hollow_at_start", text.into())
        });
    }
    let mut warn = |check, text: String| remarks.push(Remark::new(Level::Warning, check, text));
    let successes = || track.states().filter(|&state| judgement.holds[state]);
    let placed = || {
        rule.clauses
            .iter()
            .zip(handlings)
            .filter(|(clause, _)| clause.target.is_some())
            .filter_map(|(_, it)| it.as_ref())
    };
    let is_always = |test: fn(&Handling, usize) -> bool| {
        successes().all(|state| placed().any(|it| test(it, state)))
    };

    if let Some(last) = successes().next_back() {
        if is_always(|it, state| it.is_held[state] || it.is_in_the_air[state]) {
            let how = match () {
                () if is_always(|it, state| it.is_held[state]) => "still in the gripper",
                () if is_always(|it, state| !it.is_held[state]) => "in the air",
                () => "in the gripper or in the air",
            };
            warn(
                "hollow_unplaced",
                format!("Hollow success: the goal holds only while the object is {how}."),
            );
        }
        if !judgement.holds_at_end() {
            warn(
                "hollow_lost",
                format!(
                    "Hollow success: the goal last holds at state {last}, and is lost by the end."
                ),
            );
        }
    }

    let as_meant =
        rule.as_meant().map(|rule| Judgement::of(&rule, track).first_success().is_some());
    if let Some(would_succeed) =
        as_meant.filter(|&would| would != judgement.first_success().is_some())
    {
        let text = format!(
            "The region is turned, and LIBERO's test turns or sizes its box wrongly. Against the region itself this would have {}. The verdict is LIBERO's.",
            if would_succeed { "succeeded" } else { "missed" }
        );
        remarks.push(Remark::new(Level::Note, "turned_region", text));
    }
    remarks
}
