//! What our physics worlds are asked to play, and what they record. Nothing here needs the physics.

use serde::{Deserialize, Serialize};

use crate::chamber::Intervention;
use crate::place::tabletop::{Action, Start, UnitId};
use crate::real::{Goal, GoalId, Mode};

/// It rises with any change to the physics, the scenes or the draws that moves one bit of a state.
pub const ENGINE: &str = "recount-1";

/// The states of an episode, and the hashes that go with them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tape {
    /// For each state, how many steps were done.
    pub steps: Vec<u32>,
    /// Row after row: the joints, then x, y, z, qx, qy, qz and qw of each loose thing.
    #[serde(with = "crate::scene::as_bytes")]
    pub states: Vec<f32>,
    /// Each with its step. It covers every action, position and velocity until then.
    pub hashes: Vec<(u32, u64)>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Script {
    Place {
        unit: UnitId,
        is_demonstration: bool,
        actions: Vec<Action>,
    },
    /// With a `drawn` goal, that is the one that is played.
    Real {
        goal: Goal,
        drawn: Option<GoalId>,
        actions: Orders,
        steps: u32,
    },
    Chamber {
        seed: u32,
        actions: Vec<Action>,
        interventions: Vec<Intervention>,
    },
}

/// REAL 2020's actions, each with the step from which it holds. An empty one means home.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Orders {
    pub mode: Mode,
    pub changes: Vec<(u32, Vec<f32>)>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Playback {
    /// With the actions that ran. For a demonstration they are the expert's, whatever the script has.
    Place {
        start: Start,
        actions: Vec<Action>,
        tape: Tape,
    },
    Real {
        goal: Goal,
        tape: Tape,
    },
    Chamber(Tape),
    /// The unit is infeasible, for this reason.
    Void(String),
}

/// `worlds::play`, or a way to it. The page fetches that code only when an episode needs it.
pub type Play = fn(&Script) -> Result<Playback, String>;

/// Where a file's tape first departs from the one that its actions give.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Divergence {
    /// `rows` are places in the file's tape and in ours, and `column` differs the most.
    State { step: u32, rows: [usize; 2], column: usize },
    /// The states agree, and the hashes did up to `since_step`.
    Hash { step: u32, since_step: u32, hashes: [Option<u64>; 2] },
    /// One ends at `step`, and the other goes on.
    Length { step: u32, last_steps: [u32; 2] },
}

impl Divergence {
    pub fn step(self) -> u32 {
        match self {
            Self::State { step, .. } | Self::Hash { step, .. } | Self::Length { step, .. } => step,
        }
    }
}

impl Tape {
    pub fn width(&self) -> usize {
        self.states.len() / self.steps.len().max(1)
    }

    pub fn row(&self, row: usize) -> &[f32] {
        &self.states[row * self.width()..][..self.width()]
    }

    /// With every hash, but only the first state of every so many, and the last.
    pub fn thinned(&self, steps_per_row: usize) -> Self {
        let rows = (0..self.steps.len())
            .filter(|row| row % steps_per_row == 0 || row + 1 == self.steps.len());
        Self {
            steps: rows.clone().map(|row| self.steps[row]).collect(),
            states: rows.flat_map(|row| self.row(row)).copied().collect(),
            hashes: self.hashes.clone(),
        }
    }

    /// A file may leave out any of the states and hashes, but `ours` has every one.
    pub fn first_divergence(&self, ours: &Self) -> Option<Divergence> {
        let state = self.steps.iter().enumerate().find_map(|(row, &step)| {
            let our_row = Some(step as usize).filter(|&row| row < ours.steps.len())?;
            let gaps = self.row(row).iter().zip(ours.row(our_row)).map(|(a, b)| (a - b).abs());
            let (column, _) = gaps
                .enumerate()
                .filter(|(_, gap)| *gap != 0.0)
                .max_by(|a, b| a.1.total_cmp(&b.1))?;
            Some(Divergence::State { step, rows: [row, our_row], column })
        });
        let length =
            self.steps.last().zip(ours.steps.last()).filter(|(own, our)| own != our).map(
                |(&own, &our)| Divergence::Length { step: own.min(our), last_steps: [own, our] },
            );
        let mut since_step = 0;
        let hash = self.hashes.iter().find_map(|&(step, own)| {
            let at = ours.hashes.binary_search_by_key(&step, |&(step, _)| step);
            let hashes = [Some(own), at.ok().map(|at| ours.hashes[at].1)];
            let before = std::mem::replace(&mut since_step, step);
            (hashes[0] != hashes[1]).then_some(Divergence::Hash {
                step,
                since_step: before,
                hashes,
            })
        });
        [state, length, hash].into_iter().flatten().min_by_key(|it| it.step())
    }
}
