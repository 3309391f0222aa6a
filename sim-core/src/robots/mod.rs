//! Robots, from their published dimensions.

pub mod kuka;
pub mod panda;

/// Of each: seven of the arm, and two of the gripper.
pub const JOINTS: usize = 9;
