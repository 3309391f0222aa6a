//! Recount's own pick-and-place scenes and units. The physics is in the `worlds` crate, and
//! `docs/worlds.md` describes both.

mod catalogue;
mod draw;
mod rooms;
mod start;

pub use catalogue::{Form, Item, Task};
pub use draw::{Change, Group, Shift, Unit, UnitId};
pub use rooms::{Room, WALL};
pub use start::{ROBOT_X_M, Start, Thing};

/// Move x, y and z, turn about x, y and z, and the gripper. Each is from -1 to 1.
pub type Action = [f32; 7];

pub const WARM_UP_STEPS: u32 = 12;
/// Recorded after a success with the gripper open, and not scored.
pub const UNSCORED_STEPS: u32 = 20;
