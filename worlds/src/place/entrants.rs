//! Scripted policies. None has learnt anything.

use sim_core::place::tabletop::{Action, Unit};

use super::{Episode, Expert, Infeasible, Observation, World, demonstration};

pub trait Policy {
    /// `None` gives up.
    fn act(&mut self, seen: &Observation) -> Option<Action>;
}

/// Plays them blindly.
impl<Actions: Iterator<Item = Action>> Policy for Actions {
    fn act(&mut self, _: &Observation) -> Option<Action> {
        self.next()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Entrant {
    Expert,
    /// The expert, but it freezes once it has had the demonstration's time, less a step.
    Hasty,
    /// Repeats the demonstration's actions, and then lets go.
    Replay,
    Idle,
}

impl Entrant {
    pub fn attempt(self, unit: &Unit) -> Result<Episode, Infeasible> {
        let world = World::reset(unit)?;
        let idle = std::iter::repeat(crate::hand::STILL_AND_OPEN);
        Ok(match self {
            Self::Expert => world.run(&mut Expert::default()),
            Self::Hasty => {
                let steps_left = demonstration(unit)?.actions.len().saturating_sub(1);
                world.run(&mut Hurried { expert: Expert::default(), steps_left })
            }
            Self::Replay => world.run(&mut demonstration(unit)?.actions.into_iter().chain(idle)),
            Self::Idle => world.run(&mut { idle }),
        })
    }
}

struct Hurried {
    expert: Expert,
    steps_left: usize,
}

impl Policy for Hurried {
    fn act(&mut self, seen: &Observation) -> Option<Action> {
        let Some(steps_left) = self.steps_left.checked_sub(1) else {
            // A zero action holds both the hand and the gripper, up to the step cap.
            return Some([0.0; 7]);
        };
        self.steps_left = steps_left;
        self.expert.act(seen)
    }
}
