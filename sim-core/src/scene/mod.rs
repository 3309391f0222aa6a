//! Rigid bodies and their recorded states, for every benchmark that is re-scored.
//!
//! Units are metres, radians and seconds, and z is up. Everything is `f64`, since a resting
//! object may overlap its support by only 1e-8 m.

mod assembly;
mod cuboid;
mod model;
mod motion;
mod pose;
pub mod screening;
mod solid;

pub use cuboid::Cuboid;
pub use glam::{DQuat, DVec3};
pub use model::{
    Body, Camera, Finish, Geom, Joint, JointKind, Lamp, Lights, Model, Role, Shape, Site,
};
pub use motion::{InvalidMotion, Motion, Track};
pub(crate) use motion::{as_bytes, positions_of};
pub use pose::{Pose, turn, yaw_rad};
pub use solid::Solid;

pub const GRAVITY_M_PER_SEC2: f64 = 9.81;
