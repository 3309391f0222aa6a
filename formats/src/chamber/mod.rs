//! The SEA Challenge: state logs, our own world's episodes, and the organisers' run folders.

pub(crate) mod episode_file;
pub mod official;
pub(crate) mod run_folder;
mod site;

use serde::{Deserialize, Serialize};
use sim_core::chamber::{Intervention, Log, Rules};
use sim_core::place::tabletop::Action;
use sim_core::scene::Motion;
use sim_core::tape::Tape;

use crate::Origin;

/// What holds a team's episodes: a file of many lines, or a folder. `None` for loose files.
pub fn place_of(origin: &Origin) -> Option<Origin> {
    match origin.path.rsplit_once('/') {
        _ if crate::folder::has_ending(origin.source(), &[".jsonl", ".ndjson"]) => {
            Some(origin.clone())
        }
        _ if origin.path.is_empty() => None,
        split => Some(Origin::of_input(&origin.input).join(split.map_or("", |(folder, _)| folder))),
    }
}

/// One episode's evidence. Only `Evidence::Official` holds a published result.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Service {
    pub evidence: Evidence,
    pub rules: Rules,
    pub declared: Declared,
    /// Whether a file of its run folder could not be read.
    pub has_read_error: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Evidence {
    /// With our own scene, if it is of our world.
    States(Box<Log>, Option<Motion>),
    /// Of our world, and not yet run.
    Actions(Record),
    Official(Box<official::Files>),
    /// Why there is none, to follow "Not checked: ".
    Lacking(String),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Record {
    pub engine: String,
    pub seed: u32,
    pub actions: Vec<Action>,
    pub interventions: Vec<Intervention>,
    pub tape: Tape,
}

/// What a file says of how it was made. None of it can be checked, and none changes a score.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Declared {
    /// The entrant, or else the folder of its episodes.
    pub team: String,
    /// Whether it is from the organisers' evaluator, which fixes the scheme.
    pub is_run_folder: bool,
    pub phase: Phase,
    pub seed: Option<u32>,
    /// As compact JSON with sorted keys.
    pub settings: Option<String>,
    /// The one that its claim was made under.
    pub rule_sheet: Option<String>,
    pub termination: Option<String>,
    /// Such as the container, each with its value.
    pub conditions: Vec<(String, String)>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Phase {
    #[default]
    #[serde(alias = "Simulation", alias = "sim")]
    Simulation,
    #[serde(alias = "Physical")]
    Physical,
}
