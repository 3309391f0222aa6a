//! Recount's own physics worlds, on rapier. They are ours, and stand in for no official simulator.
//!
//! The same unit and actions give the same bits on every machine, so the actions alone prove a
//! result. `docs/worlds.md` describes them.

pub mod chamber;
mod hand;
pub mod place;
pub mod real;
mod recorder;
pub mod rig;

use sim_core::tape::{Playback, Script};

/// Runs a script's actions from its unit's start.
pub fn play(script: &Script) -> Result<Playback, String> {
    match script {
        Script::Place { unit, is_demonstration, actions } => {
            Ok(place::play(*unit, *is_demonstration, actions))
        }
        Script::Real { goal, drawn, actions, steps } => real::play(goal, *drawn, actions, *steps),
        Script::Chamber { seed, actions, interventions } => {
            chamber::play(*seed, actions, interventions).map(Playback::Chamber)
        }
    }
    .map_err(|error| error.to_string())
}

/// A world takes none such, and stays as it was.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadAction {
    #[error("an action holds a number that is not finite")]
    NotFinite,
    #[error("an action has {given} numbers, where {wanted} belong")]
    Width { given: usize, wanted: usize },
    #[error("an intervention moves an object, and its `to` is not a pose within 10 m")]
    NoPose,
    #[error("the episode is over")]
    Over,
}
