//! Two runs, goal by goal. It has no part in the ranking.

use super::run::{Played, RunResult, mean};
use crate::statistics::mean_95;
use crate::words::{count, signed};

pub struct Comparison<'a> {
    /// The goals that both played to the end, with verified records, in the same simulator, in the first run's order.
    pub pairs: Vec<[&'a Played; 2]>,
    /// How many of each run's trials have no partner.
    pub left_out: [usize; 2],
}

impl<'a> Comparison<'a> {
    pub fn of(runs: [&'a RunResult; 2]) -> Self {
        let first_of = |run: &'a RunResult, goal| {
            run.trials
                .iter()
                .find(|it| it.is_final && it.unverified_reason.is_none() && it.goal == goal)
        };
        let pair = |played: &'a Played| {
            let own = first_of(runs[0], played.goal).filter(|own| own.episode == played.episode)?;
            Some([
                own,
                first_of(runs[1], played.goal).filter(|other| other.engine() == own.engine())?,
            ])
        };
        let pairs: Vec<_> = runs[0].trials.iter().filter_map(pair).collect();
        Self { left_out: runs.map(|run| run.trials.len() - pairs.len()), pairs }
    }

    /// The first run's score less the second's, for each pair.
    pub fn differences(&self) -> Vec<f64> {
        self.pairs.iter().filter_map(|[first, second]| Some(first.score? - second.score?)).collect()
    }

    pub fn means(&self) -> [Option<f64>; 2] {
        [0, 1].map(|side| mean(self.pairs.iter().filter_map(|pair| pair[side].score)))
    }

    pub fn difference(&self) -> Option<f64> {
        mean(self.differences().into_iter())
    }

    pub fn difference_95(&self) -> Option<[f64; 2]> {
        mean_95(&self.differences())
    }

    /// A headline and its reason, with the runs called by these names.
    pub fn certainty(&self, names: [&str; 2]) -> (String, String) {
        let goals = count(self.pairs.len(), "goal");
        let Some([low, high]) = self.difference_95() else {
            return (format!("Nothing can be said from {goals}."), "An interval needs two.".into());
        };
        let headline = match (low > 0.0, high < 0.0) {
            (true, _) => format!("Clear on {goals}: {} is better.", names[0]),
            (_, true) => format!("Clear on {goals}: {} is better.", names[1]),
            _ => format!("Too close to call on {goals}."),
        };
        (
            headline,
            format!(
                "On other goals like these, the lead of {} could be anywhere from {} to {}.",
                names[0],
                difference_text(low),
                difference_text(high)
            ),
        )
    }
}

/// With its sign, and as zero only if it is nothing at all to speak of.
pub fn difference_text(difference: f64) -> String {
    signed(&if difference.abs() < 1e-6 {
        "0.000".into()
    } else {
        crate::words::beside(difference, 0.0, 3)
    })
}
