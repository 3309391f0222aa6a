//! What there is to draw.

use std::sync::Arc;

use glam::{Quat, Vec3};

use crate::mesh::{self, Mesh};

#[derive(Clone, Default)]
pub struct Scene {
    pub items: Vec<Item>,
    pub lines: Vec<Line>,
    /// The sphere within which shadows are cast.
    pub centre_m: Vec3,
    pub radius_m: f32,
    pub lights: Lights,
}

/// A strength of 1 is the usual.
#[derive(Clone, Copy)]
pub struct Lights {
    /// It alone casts shadows.
    pub main: Lamp,
    pub others: [Lamp; 3],
    /// The strength of the main lamp's highlights.
    pub gloss: f32,
    pub sky: f32,
    pub headlight: f32,
}

#[derive(Clone, Copy, Default)]
pub struct Lamp {
    /// The direction that its light comes from.
    pub towards: Vec3,
    pub strength: f32,
}

impl Lights {
    /// One lamp, and the sky.
    pub fn from(towards: Vec3) -> Self {
        let main = Lamp { towards, strength: 1.0 };
        Self { main, others: Default::default(), gloss: 1.0, sky: 1.0, headlight: 1.0 }
    }
}

impl Default for Lights {
    fn default() -> Self {
        Self::from(Vec3::Z)
    }
}

#[derive(Clone)]
pub struct Item {
    pub shape: Shape,
    pub position_m: Vec3,
    pub rotation: Quat,
    pub material: Material,
    pub layer: Layer,
}

/// Cylinders and capsules lie along z. `rounding_m` is the radius of an edge.
#[derive(Clone)]
pub enum Shape {
    Box { half_m: Vec3, rounding_m: f32 },
    Sphere { radius_m: f32 },
    Capsule { radius_m: f32, half_length_m: f32 },
    Cylinder { radius_m: f32, half_length_m: f32, rounding_m: f32 },
    Mesh(Arc<Mesh>),
}

/// In the order of drawing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Layer {
    Solid,
    /// A level grid that fades into the background. It casts no shadow.
    Ground,
    /// Unlit and see-through, for regions.
    Veil,
    /// See-through, with only its nearest surface shown.
    Ghost,
}

/// sRGB and opacity, each from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Colour(pub [f32; 4]);

impl Colour {
    /// From `0xRRGGBB`.
    pub const fn hex(rgb: u32) -> Self {
        let [_, red, green, blue] = rgb.to_be_bytes();
        Self([red as f32 / 255.0, green as f32 / 255.0, blue as f32 / 255.0, 1.0])
    }

    pub const fn with_opacity(mut self, opacity: f32) -> Self {
        self.0[3] = opacity;
        self
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Material {
    pub colour: Colour,
    pub roughness: f32,
    pub metal: f32,
    pub pattern: Pattern,
    /// Lights its outline, to mark it out.
    pub is_highlighted: bool,
}

impl Material {
    pub const fn new(rgb: u32, roughness: f32) -> Self {
        Self {
            colour: Colour::hex(rgb),
            roughness,
            metal: 0.0,
            pattern: Pattern::Plain,
            is_highlighted: false,
        }
    }
}

/// The shader knows these by number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pattern {
    Plain = 0,
    Wood = 1,
    Weave = 2,
}

/// It shows faintly where something hides it. With both ends the same, it is a dot.
#[derive(Clone, Copy)]
pub struct Line {
    pub ends_m: [Vec3; 2],
    /// In CSS pixels, whatever the distance.
    pub width_px: f32,
    pub colour: Colour,
}

impl Shape {
    /// A shared mesh, what to scale it by, and how far to move each vertex along its normal.
    pub(crate) fn parts(&self) -> (&Arc<Mesh>, Vec3, f32) {
        /// Up to this, one facet passes for a rounded edge.
        const CHAMFER_M: f32 = 0.004;
        match *self {
            Self::Box { half_m, rounding_m } => {
                let rounding_m = rounding_m.min(half_m.min_element());
                (
                    if rounding_m > CHAMFER_M { &mesh::ROUNDED_BOX } else { &mesh::CHAMFERED_BOX },
                    half_m - rounding_m,
                    rounding_m,
                )
            }
            Self::Sphere { radius_m } => (&mesh::ROUNDED_BOX, Vec3::ZERO, radius_m),
            Self::Capsule { radius_m, half_length_m } => {
                (&mesh::ROUNDED_BOX, Vec3::Z * half_length_m, radius_m)
            }
            Self::Cylinder { radius_m, half_length_m, rounding_m } => {
                let rounding_m = rounding_m.min(radius_m).min(half_length_m);
                (
                    &mesh::CYLINDER,
                    Vec3::new(radius_m, radius_m, half_length_m) - rounding_m,
                    rounding_m,
                )
            }
            Self::Mesh(ref mesh) => (mesh, Vec3::ONE, 0.0),
        }
    }
}

impl Item {
    /// How far along a ray of unit direction it is first met.
    pub fn hit_m(&self, origin_m: Vec3, direction: Vec3) -> Option<f32> {
        let back = self.rotation.conjugate();
        let (origin_m, direction) = (back * (origin_m - self.position_m), back * direction);
        let (mesh, scale, swell_m) = self.shape.parts();
        let hit = |triangle: &[u16]| {
            let [a, b, c] = [0, 1, 2].map(|corner| {
                let [position, normal] =
                    mesh.vertices[usize::from(triangle[corner])].map(Vec3::from);
                position * scale + normal * swell_m - origin_m
            });
            let is_inside = [(a, b), (b, c), (c, a)]
                .iter()
                .all(|(from, to)| from.cross(*to).dot(direction) <= 0.0);
            let normal = (b - a).cross(c - a);
            Some(a.dot(normal) / direction.dot(normal))
                .filter(|&distance_m| is_inside && distance_m > 0.0)
        };
        mesh.indices.chunks(3).filter_map(hit).reduce(f32::min)
    }
}
