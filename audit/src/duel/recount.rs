//! From success flags to rates and the crown.

use serde::{Deserialize, Serialize};

use super::{CHALLENGER, KING};
use crate::statistics::sign_test_p;
use crate::words::{beside, percent, signed};

/// A win exactly on the margin must not be lost to rounding.
const MARGIN_SLACK: f64 = 1e-9;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Trials {
    pub skills: Vec<String>,
    pub trials: Vec<Trial>,
}

/// Both sides' results on one unit.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Trial {
    /// A position in `Trials::skills`.
    pub skill: u16,
    pub is_void: bool,
    /// Whether the unit is left out of the rates without being void.
    pub is_unscored: bool,
    pub success: [Option<bool>; 2],
    /// The distance that decided each flag. NaN where there is none.
    pub metric: [f64; 2],
}

/// The only side that succeeded.
pub fn winner(success: [Option<bool>; 2]) -> Option<usize> {
    match success {
        [Some(true), Some(false)] => Some(KING),
        [Some(false), Some(true)] => Some(CHALLENGER),
        _ => None,
    }
}

impl Trial {
    pub fn winner(self) -> Option<usize> {
        winner(self.success)
    }

    /// The trial had the limit on the metric been another.
    pub fn at_threshold(self, threshold: f64) -> Self {
        let flag = |side: usize| match self.metric[side] {
            metric if metric.is_nan() => self.success[side],
            metric => self.success[side].map(|_| metric <= threshold),
        };
        Self { success: [KING, CHALLENGER].map(flag), ..self }
    }
}

impl Trials {
    pub fn skill_number(&mut self, name: &str) -> u16 {
        let known = self.skills.iter().rposition(|skill| skill == name);
        known.unwrap_or_else(|| {
            self.skills.push(name.to_owned());
            self.skills.len() - 1
        }) as u16
    }

    /// With `threshold`, each flag that a metric decided is decided again.
    pub fn recount(&self, threshold: Option<f64>) -> Recount {
        let skills = self
            .skills
            .iter()
            .map(|name| SkillCounts { name: name.clone(), ..SkillCounts::default() });
        let mut recount = Recount { skills: skills.collect(), ..Recount::default() };
        for trial in &self.trials {
            let trial = threshold.map_or(*trial, |threshold| trial.at_threshold(threshold));
            match trial.winner() {
                _ if trial.is_void => recount.void += 1,
                Some(side) => recount.won_alone[side] += 1,
                None => recount.ties += 1,
            }
            if trial.is_void || trial.is_unscored {
                continue;
            }
            let skill = &mut recount.skills[usize::from(trial.skill)];
            for side in [KING, CHALLENGER] {
                skill.counted[side] += usize::from(trial.success[side].is_some());
                skill.successes[side] += usize::from(trial.success[side] == Some(true));
                skill.won_alone[side] += usize::from(trial.winner() == Some(side));
            }
            skill.pairs += usize::from(trial.success.iter().all(Option::is_some));
        }
        recount
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Recount {
    pub skills: Vec<SkillCounts>,
    /// The challenger's losses, then its wins.
    pub won_alone: [usize; 2],
    pub ties: usize,
    pub void: usize,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SkillCounts {
    pub name: String,
    pub successes: [usize; 2],
    pub counted: [usize; 2],
    /// The units on which both sides have a result.
    pub pairs: usize,
    pub won_alone: [usize; 2],
}

impl SkillCounts {
    pub fn rate(&self, side: usize) -> Option<f64> {
        (self.counted[side] > 0).then(|| self.successes[side] as f64 / self.counted[side] as f64)
    }
}

impl Recount {
    pub fn averages(&self) -> [Option<f64>; 2] {
        [KING, CHALLENGER]
            .map(|side| mean_of_rates(self.skills.iter().map(|skill| skill.rate(side))))
    }

    pub fn unit_count(&self) -> usize {
        self.won_alone[KING] + self.won_alone[CHALLENGER] + self.ties + self.void
    }
}

pub fn mean_of_rates(rates: impl Iterator<Item = Option<f64>>) -> Option<f64> {
    let (sum, count) =
        rates.flatten().fold((0.0, 0.0), |(sum, count), rate| (sum + rate, count + 1.0));
    (count > 0.0).then(|| sum / count)
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct CrownRule {
    pub margin_points: f64,
    /// One version also wants a one-sided sign test of wins against losses to pass at this level.
    pub sign_test_level: Option<f64>,
}

impl CrownRule {
    pub fn meets_margin(self, averages: [Option<f64>; 2]) -> bool {
        matches!(averages, [Some(king), Some(challenger)] if challenger >= king + self.margin_points / 100.0 - MARGIN_SLACK)
    }

    pub fn dethrones(self, averages: [Option<f64>; 2], won_alone: [usize; 2]) -> bool {
        let is_significant = |level: f64| {
            sign_test_p(won_alone[KING], won_alone[KING] + won_alone[CHALLENGER])
                <= level + MARGIN_SLACK
        };
        self.meets_margin(averages) && self.sign_test_level.is_none_or(is_significant)
    }

    pub fn decides(self, recount: &Recount) -> bool {
        self.dethrones(recount.averages(), recount.won_alone)
    }

    /// The challenger's lead in points, with as many places as show which side of the margin it is.
    pub fn lead_text(self, averages: [Option<f64>; 2]) -> Option<String> {
        let points = 100.0 * (averages[CHALLENGER]? - averages[KING]?);
        let points =
            if self.meets_margin(averages) { points.max(self.margin_points) } else { points };
        let is_on_margin = (points - self.margin_points).abs() <= 100.0 * MARGIN_SLACK
            && self.meets_margin(averages);
        Some(signed(&beside(
            if is_on_margin { self.margin_points } else { points },
            self.margin_points,
            1,
        )))
    }

    /// The rule and its outcome in one sentence.
    pub fn sentence(self, recount: &Recount) -> String {
        let (averages, margin) = (recount.averages(), self.margin_points);
        let (Some(lead), [Some(king), Some(challenger)]) = (self.lead_text(averages), averages)
        else {
            return "The king holds: the crown never moves unless both sides have an average."
                .into();
        };
        let gap = lead.trim_start_matches(['+', '−']);
        let standing = match challenger - king {
            difference if difference.abs() < MARGIN_SLACK => {
                format!("is level with the king’s, at {}", percent(king))
            }
            difference => format!(
                "is {gap} points {} the king’s",
                if difference > 0.0 { "above" } else { "below" }
            ),
        };
        let outcome =
            if self.decides(recount) { "The challenger takes the crown" } else { "The king holds" };
        let test = self
            .sign_test_level
            .map(|level| format!(" and a sign test passed at {level}"))
            .unwrap_or_default();
        format!(
            "{outcome}: the challenger’s average {standing}, and the crown takes a lead of at least {margin} points{test}."
        )
    }
}
