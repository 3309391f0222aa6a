//! Pick and place with LIBERO's interface: a Panda, 20 steps a second, and seven-number deltas.

mod entrants;
mod expert;
mod world;

use sim_core::place::tabletop::{Action, Start, Unit, UnitId};
use sim_core::tape::{Playback, Tape};

pub use entrants::{Entrant, Policy};
pub use expert::Expert;
pub use world::{Infeasible, Observation, World};

/// How many starts the expert is given before a unit counts as infeasible.
const DEMONSTRATION_TRIES: u32 = 8;

#[derive(Clone, Debug)]
pub struct Episode {
    pub start: Start,
    /// Without the unscored steps.
    pub actions: Vec<Action>,
    pub tape: Tape,
    pub success: bool,
}

/// The scripted expert on the perturbed task, from another start than the unit's.
pub fn demonstration(unit: &Unit) -> Result<Episode, Infeasible> {
    let attempt =
        |number| World::at(unit.demonstration_start(number), &[]).run(&mut Expert::default());
    (0..DEMONSTRATION_TRIES)
        .map(attempt)
        .find(|episode| episode.success)
        .ok_or_else(|| Infeasible("the expert could not demonstrate it".into()))
}

pub(crate) fn play(id: UnitId, is_demonstration: bool, actions: &[Action]) -> Playback {
    let unit = Unit::draw(id);
    let episode = match is_demonstration {
        true => demonstration(&unit),
        false => World::reset(&unit).map(|world| world.run(&mut actions.iter().copied())),
    };
    match episode {
        Ok(Episode { start, actions, tape, .. }) => Playback::Place { start, actions, tape },
        Err(Infeasible(reason)) => Playback::Void(reason),
    }
}
