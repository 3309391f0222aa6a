//! How sure a gap is. None of this has any part in the official verdict.

use super::recount::{CrownRule, Recount};
use super::{CHALLENGER, KING};
use crate::statistics::Z_95;
use crate::words::{count, points};

impl Recount {
    pub fn pair_count(&self) -> usize {
        self.skills.iter().map(|skill| skill.pairs).sum()
    }

    /// A 95% interval for the challenger's average minus the king's.
    ///
    /// Each unit gives one difference, of -1, 0 or 1, and each skill weighs the same whatever its
    /// size. As in Bonett and Price's interval, one win and one loss are added, shared among the
    /// skills. The spread is taken about the overall mean, which holds even for a skill of one unit.
    pub fn difference_95(&self) -> Option<[f64; 2]> {
        let skills: Vec<_> = self.skills.iter().filter(|skill| skill.pairs > 0).collect();
        let weight = 1.0 / skills.len() as f64;
        let padded = skills.iter().map(|skill| {
            let [losses, wins] = skill.won_alone.map(|units| units as f64 + weight);
            (losses, wins, skill.pairs as f64 + 2.0 * weight)
        });
        let mean: f64 =
            padded.clone().map(|(losses, wins, units)| weight * (wins - losses) / units).sum();
        let variance = padded.map(|(losses, wins, units)| {
            let square = |difference: f64| (difference - mean) * (difference - mean);
            let squares =
                losses * square(-1.0) + wins * square(1.0) + (units - losses - wins) * square(0.0);
            squares * (weight / units) * (weight / units)
        });
        let half_width = Z_95 * variance.sum::<f64>().sqrt();
        let [king, challenger] = self.averages();
        // The padding pulls the centre towards 0, but the interval should hold what was seen.
        let seen = challenger? - king?;
        (!skills.is_empty()).then(|| {
            [(mean - half_width).min(seen).max(-1.0), (mean + half_width).max(seen).min(1.0)]
        })
    }

    /// A headline and its reason, with the sides called by these names.
    pub fn certainty(&self, names: [&str; 2]) -> Option<(String, String)> {
        let [low, high] = self.difference_95()?;
        let units = count(self.pair_count(), "unit");
        let headline = match (low > 0.0, high < 0.0) {
            (true, _) => format!("Clear on {units}: {} is better.", names[CHALLENGER]),
            (_, true) => format!("Clear on {units}: {} is better.", names[KING]),
            _ => format!("Too close to call on {units}."),
        };
        let [low, high] = [low, high].map(points);
        Some((
            headline,
            format!(
                "On other units like these, the lead of {} could be anywhere from {low} to {high} points.",
                names[CHALLENGER]
            ),
        ))
    }

    /// The fewest single results, one side's on one unit, that would have to be otherwise for the
    /// crown to go the other way.
    pub fn flips_to_change(&self, rule: CrownRule) -> Option<usize> {
        if rule.sign_test_level.is_some() {
            return None;
        }
        let (mut flipped, verdict) = (self.clone(), rule.decides(self));
        let gainer = if verdict { KING } else { CHALLENGER };
        // A result weighs most in the skill with the fewest units.
        let mut places: Vec<_> =
            (0..self.skills.len()).flat_map(|skill| [(skill, KING), (skill, CHALLENGER)]).collect();
        places.sort_by_key(|&(skill, side)| self.skills[skill].counted[side]);
        let mut flips = 0;
        for (skill, side) in places {
            let end = if side == gainer { self.skills[skill].counted[side] } else { 0 };
            while flipped.skills[skill].successes[side] != end {
                let successes = &mut flipped.skills[skill].successes[side];
                *successes = if side == gainer { *successes + 1 } else { *successes - 1 };
                flips += 1;
                if rule.decides(&flipped) != verdict {
                    return Some(flips);
                }
            }
        }
        None
    }
}
