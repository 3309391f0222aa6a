//! Pick and place: LIBERO's goals, judged from states. `docs/libero.md` gives the rules.

mod condition;
mod goal;
mod handling;
mod judge;
mod last_step;
mod official;
mod premise;
mod rule;
mod skill;
pub mod tabletop;

pub use condition::{Condition, MAX_OFF_CENTRE_M, Reading, Region, UNMEASURED_GAP_M};
pub use goal::{Atom, Goal};
pub use handling::Handling;
pub use judge::{Judgement, Ranges, ranges};
pub use last_step::{LastStep, last_step};
pub use official::official_task;
pub use premise::find_false_premises;
pub use rule::{Clause, Rule};
pub use skill::why_outside_the_skill;

pub const STEPS_PER_SEC: f64 = 20.0;
/// What an action of 1 asks of the hand. The controller gives about a quarter of it in one step.
pub const ASKED_M: f64 = 0.05;
pub const ASKED_RAD: f64 = 0.5;
