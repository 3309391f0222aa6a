//! Episode counts and success rates.

use serde::Serialize;

use crate::claim::ClaimStatus;
use crate::part::{EpisodeResult, Standing};
use crate::statistics::wilson_95;
use crate::words::{percent, thousands};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Tally {
    /// Every episode listed, demonstrations included.
    pub count: usize,
    pub demonstrations: usize,
    /// The attempts with a result of our own, over which the rate is taken.
    pub scored: usize,
    pub successes: usize,
    /// Scored attempts whose record does not decide their success.
    pub undecided: usize,
    /// Trials of REAL 2020 with a score of our own. They have no success, and are in no rate.
    pub scored_trials: usize,
    /// The same for episodes of the SEA Challenge, whose rates are by team.
    pub scored_chambers: usize,
    /// Those of the scored whose goal is also judged at their last state, and how many meet it there.
    pub scored_at_end: usize,
    pub successes_at_end: usize,
    /// Scored episodes with a decisive finding. They are in none of the counts of the scored.
    pub unverified: usize,
    /// Episodes that repeat an earlier one's unit and actions. Nor are these.
    pub repeats: usize,
    /// Episodes that could not be scored, or whose score or claim could not be settled.
    pub unchecked: usize,
    pub confirmed: usize,
    pub contradicted: usize,
}

impl Tally {
    pub(crate) fn add(&mut self, episode: &EpisodeResult, is_repeat: bool) {
        self.count += 1;
        self.demonstrations += usize::from(matches!(episode.standing, Standing::Demonstration));
        self.unchecked += usize::from(episode.is_unchecked());
        self.confirmed += usize::from(episode.claim == ClaimStatus::Confirmed);
        self.contradicted += usize::from(episode.claim == ClaimStatus::Contradicted);
        self.unverified += usize::from(episode.has_unverified_score());
        self.repeats += usize::from(is_repeat);
        if episode.has_unverified_score() || is_repeat {
            return;
        }
        let success =
            episode.score().and_then(|it| it.success).filter(|_| episode.chamber().is_none());
        self.scored += usize::from(success.is_some() || episode.is_undecided());
        self.undecided += usize::from(episode.is_undecided());
        self.scored_chambers += usize::from(episode.chamber().is_some());
        self.scored_trials += usize::from(episode.trial().is_some());
        self.successes += usize::from(success == Some(true));
        self.scored_at_end += usize::from(episode.placement().is_some());
        self.successes_at_end +=
            usize::from(episode.placement().is_some_and(|it| it.success_at_end));
    }

    /// `None` if nothing was scored, or if undecided attempts make the rate a range.
    pub fn success_rate(self) -> Option<f64> {
        self.success_rate_range().filter(|_| self.undecided == 0).map(|[rate, _]| rate)
    }

    /// The rate if every undecided attempt failed, and if every one succeeded.
    pub fn success_rate_range(self) -> Option<[f64; 2]> {
        let counts = [self.successes, self.successes + self.undecided];
        (self.scored > 0).then(|| counts.map(|count| count as f64 / self.scored as f64))
    }

    /// `None` if no attempt is judged at its end, or if undecided attempts make the rate a range.
    pub fn success_at_end_rate(self) -> Option<f64> {
        self.get_at_end().success_rate()
    }

    /// The same tally with success judged at the last state. An undecided attempt is undecided
    /// there too.
    pub fn get_at_end(self) -> Self {
        Self { scored: self.scored_at_end, successes: self.successes_at_end, ..self }
    }

    /// With undecided attempts, it spans the intervals of both ends of the range.
    pub fn wilson_95(self) -> Option<[f64; 2]> {
        let [low, _] = wilson_95(self.successes, self.scored)?;
        let [_, high] = wilson_95(self.successes + self.undecided, self.scored)?;
        Some([low, high])
    }

    /// Such as "40.0%" or "4.0–94.0%".
    pub fn format_rate(self) -> Option<String> {
        let [low, high] = self.success_rate_range()?.map(percent);
        Some(if self.undecided == 0 {
            low
        } else {
            format!("{}–{high}", low.trim_end_matches('%'))
        })
    }

    /// Such as "4" or "4–94".
    pub fn format_successes(self) -> String {
        let [low, high] = [self.successes, self.successes + self.undecided].map(thousands);
        if self.undecided == 0 { low } else { format!("{low}–{high}") }
    }

    pub fn interval_text(self) -> Option<String> {
        self.wilson_95().map(|[low, high]| format!("{} to {}", percent(low), percent(high)))
    }
}
