//! The results of a duel that its episodes do not decide, and whether they could move the crown.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Rerun, SideResult};
use crate::duel::{CHALLENGER, CrownRule, Ending, KING, Trials};
use crate::store::checks::Check::{EpisodeEnd, VoidDerives};
use crate::store::checks::{Check, Notes};
use crate::words::count;

impl Ending {
    /// Says what is wrong with an incomplete episode, as a clause whose subject is the episode.
    pub fn describe_incomplete(result: SideResult) -> String {
        format!(
            "is incomplete: it ends after {}, before a success, the idle rule or the step cap, and declares no model error",
            count(result.steps.unwrap_or(0) as usize, "step")
        )
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Gaps {
    /// The indexes of the units that the harness voided.
    pub harness_voids: Vec<usize>,
    /// Each episode as its unit's index and its side.
    pub incomplete: Vec<(usize, usize)>,
    pub ended_by_model_error: Vec<(usize, usize)>,
}

impl Gaps {
    pub fn from_harness_voids(harness_voids: Vec<usize>) -> Self {
        Self { harness_voids, ..Self::default() }
    }

    /// `reruns` is keyed by unit index.
    pub(in crate::store) fn record_endings(&mut self, reruns: &BTreeMap<usize, Rerun>) {
        let find_episodes = |ending: Ending| {
            let all = reruns.iter().flat_map(|(&unit, rerun)| {
                [KING, CHALLENGER]
                    .map(|side| (rerun.endings[side] == ending).then_some((unit, side)))
            });
            all.flatten().collect()
        };
        self.incomplete = find_episodes(Ending::Incomplete);
        self.ended_by_model_error = find_episodes(Ending::ModelError);
    }

    /// Whether some results for the incomplete episodes and the harness voids reverse the verdict.
    pub fn could_change_crown(&self, rule: CrownRule, trials: &Trials) -> bool {
        could_reverse_verdict(rule, trials, &self.incomplete, &self.harness_voids)
    }

    pub(in crate::store) fn list_unchecked(
        &self,
        notes: &mut Notes,
        rule: CrownRule,
        trials: &Trials,
    ) {
        let mut list = |check: Check, subject: String, could_change: bool| {
            let effect = if could_change { "could have" } else { "could not have" };
            let reason = format!("{subject}, and {effect} changed who has the crown");
            notes.list_unchecked(check.into(), &reason);
        };
        if !self.harness_voids.is_empty() {
            let units = count(self.harness_voids.len(), "unit");
            let subject = format!("{units} voided by the harness cannot be re-derived");
            list(VoidDerives, subject, self.could_change_crown(rule, trials));
        }
        if !self.incomplete.is_empty() {
            let episodes = count(self.incomplete.len(), "incomplete episode");
            let subject = format!("{episodes} counted as failed");
            list(EpisodeEnd, subject, self.could_change_crown(rule, trials));
        }
        if !self.ended_by_model_error.is_empty() {
            let episodes = count(self.ended_by_model_error.len(), "episode");
            let subject =
                format!("a declared model error, which cannot be verified, ended {episodes}");
            let all = [&self.incomplete[..], &self.ended_by_model_error].concat();
            list(
                EpisodeEnd,
                subject,
                could_reverse_verdict(rule, trials, &all, &self.harness_voids),
            );
        }
    }
}

/// Resolves every open result in favor of the side that lost, and compares the verdicts.
fn could_reverse_verdict(
    rule: CrownRule,
    trials: &Trials,
    open_episodes: &[(usize, usize)],
    voids: &[usize],
) -> bool {
    if open_episodes.is_empty() && voids.is_empty() {
        return false;
    }
    let verdict = rule.decides(&trials.recount(None));
    let loser = if verdict { KING } else { CHALLENGER };
    let mut best = trials.clone();
    for &(unit, _) in open_episodes.iter().filter(|(_, side)| *side == loser) {
        best.trials[unit].success[loser] = Some(true);
    }
    for &unit in voids {
        let flags = &mut best.trials[unit].success;
        *flags = [KING, CHALLENGER].map(|side| flags[side].or(Some(side == loser)));
    }
    let compute_lead = |trials: &Trials| {
        let averages = trials.recount(None).averages();
        averages[loser].zip(averages[1 - loser]).map(|(own, opponent)| own - opponent)
    };
    // Any of the voids may be genuine. A unit raises its skill's mean lead only if its own lead is
    // above that mean, so the best subset is found by trying wins, then ties, then losses.
    let mut voids = voids.to_vec();
    voids.sort_by_key(|&unit| {
        best.trials[unit].winner().map_or(1, |it| if it == loser { 0 } else { 2 })
    });
    for unit in voids {
        let lead_while_void = compute_lead(&best);
        best.trials[unit].is_void = false;
        best.trials[unit].is_void = compute_lead(&best) < lead_while_void;
    }
    rule.decides(&best.recount(None)) != verdict
}
