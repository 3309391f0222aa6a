//! REAL 2020: an arm arranges up to three objects on a table and a shelf to match a picture.

mod commands;
mod goal;
mod log;
mod reset;
pub mod score;
pub mod world;

use serde::{Deserialize, Serialize};

pub use commands::{Commands, Homing, Mode, Push};
pub use goal::{Errand, Goal, GoalId, GoalType, Misfit, SAME_PLACE_M};
pub use log::{InvalidRow, Log, LogBuilder, MAX_STEP};
pub use reset::{Reset, is_out_of_bounds, resets};
pub use world::Object;

pub const STEP_SECS: f64 = 0.005;
/// The trials of an evaluation.
pub const TRIALS: usize = 50;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Round {
    First,
    Second,
    Final,
}

impl Round {
    pub fn name(self) -> &'static str {
        match self {
            Self::First => "Round 1",
            Self::Second => "Round 2",
            Self::Final => "the final",
        }
    }
}

/// What the organisers announce before a round.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    pub trial_steps: u32,
    pub intrinsic_steps: u32,
    pub extrinsic_hours: f64,
    pub intrinsic_hours: f64,
}

impl Settings {
    pub const PUBLISHED: Self = Self {
        trial_steps: 10_000,
        intrinsic_steps: 15_000_000,
        extrinsic_hours: 6.0,
        intrinsic_hours: 72.0,
    };
}
