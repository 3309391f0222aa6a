//! Whether an episode starts as its task's `:init` section says.

use super::condition::Condition;
use super::goal::{Atom, Goal};
use super::rule::Rule;
use crate::scene::Track;

/// The simulation times at which the start is tested: after the ten settling steps of LIBERO's
/// evaluation, and before the arm can have moved anything.
const SETTLED_SECS: std::ops::RangeInclusive<f64> = 0.499..=1.001;

/// The initial `On` atoms that are false in every settled state. From MuJoCo 3.4 on, for example,
/// the bowl of one official task slides off its ramekin. Empty if the record has no such state.
pub fn find_false_premises<'a>(goal: &'a Goal, track: &Track) -> Vec<&'a Atom> {
    let settled_states: Vec<_> = track
        .states()
        .filter(|&state| SETTLED_SECS.contains(&track.motion.time_secs(state)))
        .collect();
    let is_false = |atom: &&Atom| {
        let premise = Goal { atoms: vec![(*atom).clone()], ..Goal::default() };
        let Ok(rule) = Rule::bind(&premise, track.model()) else { return false };
        // In `:init` a region only bounds the sampler, so just the contact with its owner is required.
        let conditions =
            rule.clauses.iter().flat_map(|clause| &clause.conditions).filter(|part| {
                !matches!(part, Condition::Over { .. } | Condition::AtHeight { .. })
            });
        let holds_at =
            |&state: &usize| conditions.clone().all(|part| part.read(track, state).holds);
        !settled_states.is_empty() && !settled_states.iter().any(holds_at)
    };
    goal.initial_atoms.iter().filter(is_false).collect()
}
