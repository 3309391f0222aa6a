//! Shapes, poses, lights and cameras in, pixels out. It knows no benchmark and decides nothing.
//!
//! Units are metres and z is up. Everything here fits WebGL2 as well as WebGPU.

mod batch;
mod camera;
mod mesh;
#[cfg(not(target_family = "wasm"))]
pub mod offscreen;
mod pipelines;
mod renderer;
mod scene;

pub use camera::Camera;
pub use glam::{Quat, Vec2, Vec3};
pub use mesh::Mesh;
pub use renderer::{Renderer, View, device_descriptor};
pub use scene::{Colour, Item, Lamp, Layer, Lights, Line, Material, Pattern, Scene, Shape};
