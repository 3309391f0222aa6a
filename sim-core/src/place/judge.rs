//! The rule, read at every state.

use super::condition::{Condition, Reading};
use super::rule::Rule;
use crate::scene::{JointKind, Track};

/// To weigh a hinge's shortfall against a distance.
const LEVER_M: f64 = 0.1;

/// Runs of states, each with its first and its last.
pub type Ranges = Vec<[usize; 2]>;

/// ```
/// assert_eq!(sim_core::place::ranges([true, true, false, true]), [[0, 1], [3, 3]]);
/// ```
pub fn ranges(flags: impl IntoIterator<Item = bool>) -> Ranges {
    let mut ranges = Ranges::new();
    for (state, _) in flags.into_iter().enumerate().filter(|(_, flag)| *flag) {
        match ranges.last_mut() {
            Some([_, last]) if *last + 1 == state => *last = state,
            _ => ranges.push([state, state]),
        }
    }
    ranges
}

pub struct Judgement {
    /// By clause, then condition, then state.
    pub readings: Vec<Vec<Vec<Reading>>>,
    /// Whether the whole goal holds, by state.
    pub holds: Vec<bool>,
}

impl Judgement {
    pub fn of(rule: &Rule, track: &Track) -> Self {
        let read = |condition: &Condition| {
            track.states().map(|state| condition.read(track, state)).collect()
        };
        let readings: Vec<Vec<Vec<Reading>>> = rule
            .clauses
            .iter()
            .map(|clause| clause.conditions.iter().map(read).collect())
            .collect();
        let holds = track
            .states()
            .map(|state| readings.iter().flatten().all(|it| it[state].holds))
            .collect();
        Self { readings, holds }
    }

    pub fn first_success(&self) -> Option<usize> {
        self.holds.iter().position(|&holds| holds)
    }

    pub fn holds_at_end(&self) -> bool {
        self.holds.last() == Some(&true)
    }

    pub fn clause_holds(&self, clause: usize, state: usize) -> bool {
        self.readings[clause].iter().all(|readings| readings[state].holds)
    }

    /// The state that falls least short of the goal, or the last one if that is as good.
    pub fn closest_state(&self, rule: &Rule) -> usize {
        let conditions = || {
            rule.clauses
                .iter()
                .flat_map(|clause| &clause.conditions)
                .zip(self.readings.iter().flatten())
        };
        let shortfall_m = |state: usize| -> f64 {
            let of = |(condition, readings): (&Condition, &Vec<Reading>)| match condition {
                Condition::Joints { kind: JointKind::Hinge, .. } => {
                    readings[state].shortfall.max(0.0) * LEVER_M
                }
                _ => readings[state].shortfall.max(0.0),
            };
            conditions().map(of).sum()
        };
        let last = self.holds.len() - 1;
        let least = (0..last).min_by(|&a, &b| shortfall_m(a).total_cmp(&shortfall_m(b)));
        least.filter(|&state| shortfall_m(state) < 0.9 * shortfall_m(last)).unwrap_or(last)
    }
}
