//! What reading yields, whatever the format.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use sim_core::draw::Recording;
use sim_core::draw::rules::Stopping;

use crate::chamber::Service;
use crate::libero::Placement;
use crate::own_world::{Rollout, Seeded};
use crate::real::Trial;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Item {
    Episode(Box<Episode>),
    /// The message names the file, the place and the cause.
    Error {
        origin: Origin,
        message: String,
    },
    /// Further errors of one file, beyond those that are listed.
    UnlistedErrors {
        origin: Origin,
        count: usize,
    },
    Note {
        origin: Origin,
        check: String,
        text: String,
    },
    Warning {
        origin: Origin,
        check: String,
        text: String,
    },
    /// Files of a folder that hold nothing to check.
    PassedOver {
        origin: Origin,
        paths: Vec<String>,
    },
}

/// The check id of a warning that something which looks like a claim was not compared.
pub const UNREAD_CLAIM: &str = "unread_claim";

/// Where something was read.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Origin {
    /// The name of the file, folder or zip that was given.
    pub input: String,
    /// The path within it, which is empty for the input itself.
    pub path: String,
}

impl Origin {
    pub fn of_input(name: &str) -> Self {
        Self { input: name.to_owned(), path: String::new() }
    }

    pub fn join(&self, path: &str) -> Self {
        let path = format!("{}/{path}", self.path).trim_matches('/').to_owned();
        Self { input: self.input.clone(), path }
    }

    /// The report's `source`: relative to the input, or the input's own name.
    pub fn source(&self) -> &str {
        if self.path.is_empty() { &self.input } else { &self.path }
    }

    /// Whether an unreadable file of this name could have held REAL 2020 or SEA logs.
    pub fn may_hold_logs(&self) -> bool {
        !crate::folder::has_ending(self.source(), &[".hdf5", ".h5", ".bddl", ".toml", ".mp4"])
    }

    /// The last part of the path, split at its last dot.
    pub(crate) fn stem_and_extension(&self) -> (&str, &str) {
        let name = self.source().rsplit('/').next().unwrap_or_default();
        name.rsplit_once('.').unwrap_or((name, ""))
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.input)?;
        if self.path.is_empty() { Ok(()) } else { write!(f, "/{}", self.path) }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Episode {
    pub origin: Origin,
    pub id: String,
    pub task: Option<String>,
    /// Who or what made the attempt, by the file's own word.
    pub entrant: Option<String>,
    pub claim: Option<Claim>,
    /// What the reader noticed, as the name of a check and a sentence.
    pub warnings: Vec<(String, String)>,
    pub content: Content,
}

/// The result that a file says an episode earned.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Claim {
    pub success: Option<bool>,
    /// Never NaN.
    pub score: Option<f64>,
    /// The rules under which it was earned, if the file names them.
    pub rules_version: Option<u32>,
    /// A reward before the last says success.
    pub has_earlier_success: bool,
    /// For each of the five statuses, and then for a bare denial, a bit for each milestone of both schemes.
    pub points: [u32; 6],
    /// Something was claimed that could not be read, which is reported as an error.
    pub is_garbled: bool,
}

/// The evidence, one variant per benchmark. It holds no published result.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Content {
    Drawing(Drawing),
    Placement(Box<Placement>),
    /// It becomes a placement once it is run.
    Rollout(Box<Rollout>),
    Trial(Box<Trial>),
    Chamber(Box<Service>),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Drawing {
    pub recording: Arc<Recording>,
    /// Where the file says that the pen was before each action. Empty if it does not say.
    pub recorded_pen_px: Vec<[f64; 2]>,
    pub role: Role,
    pub unit: Option<Seeded>,
}

impl Drawing {
    /// What this episode is scored against, or what it shows if it is a demonstration.
    pub fn demonstration(&self) -> Option<&Arc<Recording>> {
        match &self.role {
            Role::Demonstration => Some(&self.recording),
            Role::Attempt { demonstration, .. } => Some(demonstration),
            Role::Orphan { .. } => None,
        }
    }

    /// The first step after which the file has the pen elsewhere than the actions put it, with
    /// the file's position and the replay's.
    pub fn first_pen_mismatch(&self) -> Option<(usize, [[f64; 2]; 2])> {
        // Storing positions and goals as `f32` moves them by far less.
        const TOLERANCE_PX: f64 = 0.25;
        let pairs = self
            .recorded_pen_px
            .iter()
            .zip(self.recording.pen_track_px())
            .map(|(&file, ours)| [file, ours]);
        pairs.enumerate().find(|(_, [file, ours])| {
            !(0..2).all(|axis| (file[axis] - ours[axis]).abs() <= TOLERANCE_PX)
        })
    }

    pub fn stopping(&self) -> Stopping {
        match self.role {
            Role::Attempt { stopping, .. } => stopping,
            Role::Demonstration | Role::Orphan { .. } => Stopping::AllActions,
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Role {
    Demonstration,
    Attempt {
        demonstration: Arc<Recording>,
        /// The episode that is the demonstration, unless the attempt brought its own.
        demonstration_name: Option<String>,
        stopping: Stopping,
    },
    /// An attempt whose demonstration could not be read. No other may stand in for it.
    Orphan {
        demonstration_name: String,
    },
}

/// The first episode of a group in the benchmark's own files, against which the others are scored.
pub(crate) struct FirstOfGroup {
    pub name: String,
    pub recording: Option<Arc<Recording>>,
}

impl FirstOfGroup {
    pub fn role_of_later_episode(&self) -> Role {
        match &self.recording {
            Some(recording) => Role::Attempt {
                demonstration: Arc::clone(recording),
                demonstration_name: Some(self.name.clone()),
                stopping: Stopping::AllActions,
            },
            None => Role::Orphan { demonstration_name: self.name.clone() },
        }
    }
}
