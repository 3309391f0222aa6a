//! What checking one item gives. Workers send these to the page.

use formats::{Claim, Origin};
use serde::{Deserialize, Serialize};

use crate::claim::ClaimStatus;
use crate::duel::Ending;
use crate::simulation::Simulation;
use crate::status::VerificationStatus::{self, Inconclusive};
use crate::{chamber, draw, place, real};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Part {
    pub origin: Origin,
    pub episode: Option<EpisodeResult>,
    pub remarks: Vec<Remark>,
    /// Why something could not be read, beginning with its place.
    pub error: Option<String>,
    /// How many unreadable entries `error` stands for.
    pub error_count: usize,
}

impl Part {
    pub fn get_status(&self) -> VerificationStatus {
        let entry = self.episode.as_ref().and_then(|episode| episode.entry.as_ref());
        let has_read_error = entry.is_some_and(|entry| entry.has_read_error);
        let error = (has_read_error || self.error.is_some()).then_some(VerificationStatus::Error);
        let episode = self.episode.iter().flat_map(|episode| {
            let is_open = episode.is_unchecked() || episode.has_open_score();
            [episode.claim.into()].into_iter().chain(is_open.then_some(Inconclusive))
        });
        let remarks = self.remarks.iter().map(Into::into);
        VerificationStatus::combine(error.into_iter().chain(episode).chain(remarks))
    }

    /// Lists its episode, if it has one, as not checked for this reason.
    pub fn given_up(mut self, reason: &str) -> Self {
        if let Some(episode) = &mut self.episode {
            episode.standing = Standing::Unscored { reason: reason.to_owned() };
        }
        self
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct EpisodeResult {
    pub id: String,
    pub task: Option<String>,
    pub entrant: Option<String>,
    pub benchmark: Benchmark,
    pub standing: Standing,
    pub claimed: Option<Claim>,
    pub claim: ClaimStatus,
    /// Why its score is not verified: the text of its first decisive finding.
    pub unverified_reason: Option<String>,
    /// `Complete`, unless it is on a unit of the duel and ends early.
    pub ending: Ending,
    /// Equal for episodes that repeat the same unit and actions.
    pub fingerprint: Option<u64>,
    /// If it is of one of our own worlds.
    pub simulation: Option<Box<Simulation>>,
    /// If it is of the SEA Challenge.
    pub entry: Option<Box<chamber::Entry>>,
}

impl EpisodeResult {
    pub fn score(&self) -> Option<&Score> {
        match &self.standing {
            Standing::Scored(score) => Some(score),
            Standing::Demonstration | Standing::Unscored { .. } => None,
        }
    }

    pub fn placement(&self) -> Option<&place::Details> {
        match &self.score()?.details {
            Details::Placement(details) => Some(details),
            _ => None,
        }
    }

    pub fn trial(&self) -> Option<&real::Details> {
        match &self.score()?.details {
            Details::Trial(details) => Some(details),
            _ => None,
        }
    }

    pub fn chamber(&self) -> Option<&chamber::Details> {
        match &self.score()?.details {
            Details::Chamber(details) => Some(details),
            _ => None,
        }
    }

    /// Whether it is a scored placement whose record does not decide its success.
    pub fn is_undecided(&self) -> bool {
        self.placement().is_some() && self.score().is_some_and(|score| score.success.is_none())
    }

    /// Whether it could not be scored, or its score or its claim could not be settled.
    pub fn is_unchecked(&self) -> bool {
        matches!(self.standing, Standing::Unscored { .. })
            || self.claim == ClaimStatus::Unchecked
            || self.unverified_reason.is_some()
            || self.is_undecided()
    }

    /// Whether its score is provisional, is a range, or could not be re-simulated as its file asks.
    fn has_open_score(&self) -> bool {
        self.trial().is_some_and(|trial| trial.is_provisional)
            || self.chamber().is_some_and(|it| it.score_range[0] != it.score_range[1])
            || self.simulation.as_ref().is_some_and(|simulation| simulation.doubt().is_some())
    }

    /// Whether it has a score that a decisive finding leaves unverified.
    pub fn has_unverified_score(&self) -> bool {
        self.score().is_some() && self.unverified_reason.is_some()
    }

    /// The result in one sentence.
    pub fn verdict(&self) -> String {
        match self.has_unverified_score() {
            true => format!(
                "Not verified: it counts in no rate or ranking. By its own record: {}",
                self.describe_standing()
            ),
            false => self.describe_standing(),
        }
    }

    fn describe_standing(&self) -> String {
        match &self.standing {
            Standing::Demonstration => {
                "This is a demonstration: it sets the target, and has no score.".into()
            }
            Standing::Unscored { reason } => format!("Not checked: {reason}."),
            Standing::Scored(Score { details: Details::Drawing(details), .. }) => details.verdict(),
            Standing::Scored(Score { details: Details::Placement(details), .. }) => {
                details.verdict()
            }
            Standing::Scored(Score { details: Details::Trial(details), .. }) => {
                details.verdict.clone()
            }
            Standing::Scored(Score { details: Details::Chamber(details), .. }) => {
                details.verdict.clone()
            }
        }
    }

    /// The result in a word or two.
    pub fn outcome(&self) -> &'static str {
        match &self.standing {
            Standing::Demonstration => "demonstration",
            Standing::Unscored { .. } => "not checked",
            Standing::Scored(_) if self.has_unverified_score() => "not verified",
            Standing::Scored(Score { details: Details::Drawing(details), .. }) => details.outcome(),
            Standing::Scored(Score { details: Details::Placement(details), .. }) => {
                details.outcome()
            }
            Standing::Scored(Score { details: Details::Trial(details), .. }) => details.outcome(),
            Standing::Scored(Score { details: Details::Chamber(details), .. }) => details.outcome(),
        }
    }

    /// The score with its unit, rounded so as not to belie the verdict.
    pub fn score_text(&self) -> Option<String> {
        self.score().and_then(|score| match &score.details {
            Details::Drawing(_) => score.value.map(draw::chamfer_text),
            Details::Placement(_) => None,
            Details::Trial(_) => score.value.map(real::score_text),
            Details::Chamber(it) => {
                Some(format!("{} of {}", chamber::range_text(it.score_range), it.milestones.len()))
            }
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Benchmark {
    DrawAnything,
    PickAndPlace,
    #[serde(rename = "real_2020")]
    Real2020,
    SeaChamber,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Standing {
    Demonstration,
    Scored(Score),
    Unscored { reason: String },
}

/// A result of our own working. Nothing in it is copied from a claim.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Score {
    pub evidence: Evidence,
    /// A trial of REAL 2020 has a score alone.
    pub success: Option<bool>,
    /// May be infinite. Pick and place has none.
    pub value: Option<f64>,
    pub decisive_step: Option<usize>,
    pub details: Details,
}

/// How early in the line from actions to scores the evidence let us start.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Evidence {
    Resimulated,
    Rescored,
    Recounted,
}

impl Evidence {
    /// Of states, which are ours only if a world of ours was run.
    pub(crate) fn of(world: Option<&Simulation>) -> Self {
        if world.is_some_and(Simulation::is_resimulated) {
            Self::Resimulated
        } else {
            Self::Rescored
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Details {
    Drawing(Box<draw::Details>),
    Placement(Box<place::Details>),
    Trial(Box<real::Details>),
    Chamber(Box<chamber::Details>),
}

/// A finding, before it is given its place.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Remark {
    pub check: String,
    pub level: Level,
    pub text: String,
    /// Whether the record's score is unverified because of this finding.
    pub is_decisive: bool,
}

impl Remark {
    pub(crate) fn new(level: Level, check: &str, text: String) -> Self {
        Self { check: check.to_owned(), level, text, is_decisive: false }
    }

    /// A warning that leaves the record inconclusive: not confirmed, not ranked and in no rate.
    pub(crate) fn new_decisive(check: &str, text: String) -> Self {
        Self { is_decisive: true, ..Self::new(Level::Warning, check, text) }
    }
}

/// Worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Level {
    Fault,
    Warning,
    Note,
}

impl Level {
    pub fn word(self) -> &'static str {
        match self {
            Self::Fault => "fault",
            Self::Warning => "warning",
            Self::Note => "note",
        }
    }
}
