//! REAL 2020's table, arm and three ways of control, at 200 steps a second.

mod control;
mod entrants;
mod goals;
mod objects;
mod world;

use sim_core::real::{Goal, GoalId};
use sim_core::tape::{Orders, Playback, Tape};

pub use entrants::{Entrant, Policy};
pub use goals::draw_goal;
pub use world::{Observation, Setup, World};

use crate::BadAction;

#[derive(Clone, Debug)]
pub struct Trial {
    pub goal: Goal,
    pub actions: Orders,
    pub tape: Tape,
    pub score: f64,
}

pub(crate) fn play(
    goal: &Goal,
    drawn: Option<GoalId>,
    actions: &Orders,
    steps: u32,
) -> Result<Playback, BadAction> {
    let mut world =
        World::reset(drawn.map_or_else(|| goal.clone(), draw_goal), Setup::plain(actions.mode));
    let (mut changes, mut command) = (actions.changes.iter().peekable(), &[][..]);
    for step in 0..steps {
        if let Some((_, next)) = changes.next_if(|(from, _)| *from <= step) {
            command = next;
        }
        world.step(command)?;
    }
    let Trial { goal, tape, .. } = world.trial();
    Ok(Playback::Real { goal, tape })
}
