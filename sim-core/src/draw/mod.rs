//! The duel's *draw anything* skill: a pen on a turned whiteboard, judged by Chamfer distance.
//!
//! Canvas and upright coordinates are both 512 x 512 pixels, x to the right and y down.
//! `docs/drawing.md` states the rules in prose.

mod chamfer;
mod ink;
mod judge;
mod mask;
mod nearest;
mod pen;
mod recording;
pub mod rules;
pub mod unit;
mod upright;
mod world;

pub use chamfer::{Chamfer, PixelDistance, Target};
pub use ink::Canvas;
pub use judge::{Judge, Moment, Outcome, judge};
pub use mask::{CANVAS_PX, Mask, Rect, Run};
pub use pen::{Action, Pen};
pub use recording::{
    FinalInk, InvalidRecording, MAX_ACTIONS, MAX_ANGLE_RAD, MAX_COORDINATE_PX, Recording,
};
pub use upright::{Coverage, Upright};
pub use world::World;
