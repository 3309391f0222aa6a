//! The drawing skill's view.

mod boards;
mod explain;
mod palette;
mod replay;
mod thumbnail;
mod unit;

pub use boards::Boards;
pub use explain::{Analysis, Setup};
pub use replay::{Replay, with_replay};
pub use thumbnail::{small_picture, thumbnail};
pub use unit::unit_boards;
