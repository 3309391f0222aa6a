//! What a pick-and-place episode claims, against its states.

use formats::Claim;
use formats::libero::GoalSource;

use super::Details;
use crate::claim::{CHECK, ClaimStatus};
use crate::part::{Level, Remark};

const RULES_VERSION: u32 = 1;
/// LIBERO's collection script reports success only once the goal has held for this many more steps.
const SUCCESS_HOLD_STEPS: usize = 10;

/// For an episode of our own world, whose every state is there.
pub fn weigh_outcome(claim: Claim, details: &Details) -> (ClaimStatus, Option<Remark>) {
    let found =
        details.goal_ranges.first().map_or("no state meets the goal".into(), |[first, _]| {
            format!("state {first} meets the goal")
        });
    let (status, text) = match (
        claim.success,
        claim.rules_version.filter(|&version| version != RULES_VERSION),
    ) {
        _ if claim.is_garbled => {
            (ClaimStatus::Unchecked, "What the file claims could not be read.".into())
        }
        (_, Some(version)) => (
            ClaimStatus::Unchecked,
            format!(
                "The claim is under rules version {version}, and this Recount knows only version {RULES_VERSION}."
            ),
        ),
        (Some(success), _) if success == details.goal_ranges.is_empty() => (
            ClaimStatus::Contradicted,
            format!(
                "The file claims {}, but {found}.",
                if success { "success" } else { "failure" }
            ),
        ),
        _ if claim.score.is_some() => (
            ClaimStatus::Unchecked,
            "The file claims a score, and pick and place has only success.".into(),
        ),
        (Some(_), _) => return (ClaimStatus::Confirmed, None),
        (None, _) => {
            (ClaimStatus::None, "`claimed` holds no `success`, so it claims nothing.".into())
        }
    };
    let level = if status == ClaimStatus::Contradicted { Level::Fault } else { Level::Warning };
    (status, Some(Remark::new(level, CHECK, text)))
}

/// For a demo's `success` attribute or last reward. Either covers the state after the last action,
/// which most files do not hold.
pub fn weigh_claim(claim: Claim, details: &Details) -> (ClaimStatus, Option<Remark>) {
    let unchecked = |text: &str| {
        (ClaimStatus::Unchecked, Some(Remark::new(Level::Warning, CHECK, text.into())))
    };
    let contradicted = |text: &str| {
        let caution = match (&details.goal_caution, details.goal_source) {
            (Some(caution), _) => format!(" {caution}"),
            (None, GoalSource::BuiltIn) => {
                " The goal is that of the official task of this name; if it had another, give \
                    its .bddl."
                    .into()
            }
            (None, _) => String::new(),
        };
        (
            ClaimStatus::Contradicted,
            Some(Remark::new(Level::Fault, CHECK, text.to_owned() + &caution)),
        )
    };
    let is_held_to_end = details.success_at_end
        && !details.could_end_false
        && details
            .goal_ranges
            .last()
            .is_some_and(|[first, last]| last - first >= SUCCESS_HOLD_STEPS);
    match (claim.success, details.get_success()) {
        (None, _) => unchecked("What the file claims could not be read."),
        _ if details.goal_may_be_another && details.goal_source == GoalSource::BuiltIn => {
            unchecked(
                "The claim may be for another goal than the one that was scored. Give the task's .bddl to settle it.",
            )
        }
        _ if details.goal_may_be_another => unchecked(
            "The claim is for an official task, but the goal that was scored is not that task's.",
        ),
        _ if details.missing_states.is_some() => {
            unchecked("The claim cannot be checked against an incomplete record.")
        }
        (Some(true), Some(true)) => (ClaimStatus::Confirmed, None),
        (Some(success), None) => unchecked(&format!(
            "The file claims {}, which depends on the unrecorded state after the last action.",
            if success { "success" } else { "failure" }
        )),
        (Some(true), Some(false)) if details.could_end_true => unchecked(
            "The file claims success, and no state shows it. The last state is so close to the goal that the simulator's live check may have differed.",
        ),
        (Some(true), Some(false)) => contradicted(
            "The file claims success, but no state meets the goal, and one more step could not have.",
        ),
        (Some(false), Some(false)) if claim.has_earlier_success => unchecked(
            "The file claims failure, as the states show, but one of its rewards claims a success that no state shows.",
        ),
        (Some(false), Some(false)) => (ClaimStatus::Confirmed, None),
        (Some(false), Some(true)) if is_held_to_end => contradicted(
            "The file claims failure, but the goal holds at the last state, and one more step could not have lost it.",
        ),
        (Some(false), Some(true)) => unchecked(
            "The file claims failure, though the goal held at some state. The claim may concern only the end, when the goal was lost or had held only briefly.",
        ),
    }
}
