//! Worlds and judges, one module per benchmark, and how the duel draws its units.
//!
//! Nothing here reads a file, the network or a clock, and nothing here sees a published result.

pub mod chamber;
pub mod draw;
pub mod duel;
pub mod place;
pub mod real;
pub mod robots;
pub mod scene;
pub mod tape;
