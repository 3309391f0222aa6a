//! The 3D viewer: it dresses a recorded scene, aims a camera at it, and has `render` draw it.
//! It knows no benchmark, and decides nothing.

mod actor;
mod dress;
mod orbit;
mod overlay;
mod stage;
#[cfg(target_family = "wasm")]
mod web;

pub use orbit::Gesture;
pub use stage::Stage;
