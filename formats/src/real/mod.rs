//! REAL 2020: trial logs, and the papers that go with them. `docs/real-2020.md` describes them.

pub(crate) mod csv_log;
mod declaration;
mod desk;
pub(crate) mod episode_file;
mod goals;
mod matching;
pub(crate) mod paper;
mod pickled;
mod result;
mod scope;

use serde::{Deserialize, Serialize};
use sim_core::real::{Commands, Goal, Log, Mode, Object, Settings};
use sim_core::scene::Pose;

pub use declaration::{Declaration, Status};
pub(crate) use desk::Desk;
pub use pickled::pictures;
pub use result::{ClaimedResult, Figure};

use crate::episode::{Claim, Origin};
use crate::own_world::TrialRecord;
pub use crate::pickle::LargeArray;

/// What the judge is given.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Trial {
    pub log: Log,
    /// Or why there is none.
    pub goal: Result<Goal, String>,
    pub trial_steps: u32,
    /// If it is of our own world, until it is run again.
    pub record: Option<Box<TrialRecord>>,
}

/// All that was read about REAL 2020 besides the logs.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Papers {
    pub goal_sets: Vec<GoalSet>,
    pub runs: Vec<Run>,
    /// Each with the runs that it may be about.
    pub results: Vec<(ClaimedResult, Vec<usize>)>,
    pub rule_sheet: Option<String>,
}

impl Papers {
    pub fn is_empty(&self) -> bool {
        self.goal_sets.is_empty() && self.runs.is_empty()
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct GoalSet {
    pub origin: Origin,
    /// Whether it is in the simulator's own format.
    pub is_pickled: bool,
    /// Whether it is a goals.json, with a goal for each trial.
    pub lists_trials: bool,
    pub goals: Vec<Goal>,
    /// For each goal, where its start and its target are pictured.
    pub pictures: Vec<[Option<LargeArray>; 2]>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Run {
    pub id: String,
    /// The folder, or for loose files the first of them.
    pub origin: Origin,
    pub declaration: Declaration,
    /// Whether it has a run.json that could not be read.
    pub has_garbled_declaration: bool,
    pub settings: Settings,
    pub trials: Vec<Attempt>,
    /// Whether a goals.json names its trials, and those of them that were not read.
    pub is_listed: bool,
    pub absent_trials: Vec<String>,
    /// Logs in its folder that could not be read.
    pub unread_logs: usize,
    /// Those of [`Papers::goal_sets`] that are for its folder.
    pub goal_sets: Vec<usize>,
}

/// What the rules ask of one trial.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Attempt {
    /// Its place among all the trials that were read.
    pub number: usize,
    pub objects: Vec<Object>,
    /// Each object's pose, and the farthest that a joint is from home, if step 0 is logged.
    pub start: Option<(Vec<(Object, Pose)>, f64)>,
    pub last_step: u32,
    pub commands: Option<Commands>,
    /// Whether the poses do not follow the commands.
    pub are_commands_belied: bool,
    pub declared_mode: Option<Mode>,
    pub declared_steps: Option<u32>,
    pub goal: Result<Match, NoMatch>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Match {
    pub goal: Goal,
    pub file: Origin,
    /// Which of [`Papers::goal_sets`] it is in and where, unless a goals.json or the trial gave it.
    pub in_set: Option<[usize; 2]>,

    /// Whether the entrant's word for it was compared with a goals file, and any sentence against.
    pub is_compared: bool,
    pub disagreement: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum NoMatch {
    NoGoals,
    NoStart,
    /// The file has goals for these objects, and none starts where the log does.
    Elsewhere {
        file: Origin,
        nearest_m: f64,
    },
}

/// A log as its own file has it.
pub(crate) struct Logged {
    pub id: String,
    pub log: Log,
    pub commands: Option<Commands>,
    pub run: Option<String>,
    pub entrant: Option<String>,
    pub mode: Option<Mode>,
    pub goal: Option<Goal>,
    pub record: Option<Box<TrialRecord>>,
    pub claim: Option<Claim>,
    pub warnings: Vec<(String, String)>,
}

impl Logged {
    pub fn new(id: &str, log: Log, commands: Option<Commands>) -> Self {
        Self {
            id: id.to_owned(),
            log,
            commands,
            run: None,
            entrant: None,
            mode: None,
            goal: None,
            record: None,
            claim: None,
            warnings: Vec::new(),
        }
    }
}
