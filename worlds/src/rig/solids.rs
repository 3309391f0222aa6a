//! Shapes and poses as rapier takes them.

use glam::{DQuat, DVec3};
use rapier3d::prelude::{self as rapier, SharedShape};
use sim_core::scene::{Model, Pose, Shape};

use super::arms::Hull;

/// A shape, and where it is on its body.
#[derive(Clone)]
pub struct Solid(pub(super) Pose, pub(super) SharedShape);

impl Solid {
    pub fn block(pose: Pose, half_m: DVec3) -> Self {
        let half_m = vector(half_m);
        Self(pose, SharedShape::cuboid(half_m.x, half_m.y, half_m.z))
    }

    /// The hull of twelve-sided outlines, from the lowest: each one's reach to the middle of a side
    /// along x and y, and its height.
    pub fn lathed(outlines_m: &[DVec3]) -> Self {
        /// Parry takes only four corners of a face, so each end stands on four that are this proud.
        const PROUD_M: f64 = 0.0002;
        let half_angle = std::f64::consts::PI / 12.0;
        let corners = (0..12).flat_map(|corner| {
            let (sin, cos) = libm::sincos(f64::from(2 * corner + 1) * half_angle);
            let stretch = DVec3::new(cos, sin, 0.0) / libm::cos(half_angle) + DVec3::Z;
            outlines_m.iter().enumerate().map(move |(at, &outline_m)| {
                let outward = f64::from(at + 1 == outlines_m.len()) - f64::from(at == 0);
                let sunk_m = if corner % 3 == 1 { 0.0 } else { PROUD_M * outward };
                vector(outline_m * stretch - sunk_m * DVec3::Z)
            })
        });
        let hull = SharedShape::convex_hull(&corners.collect::<Vec<_>>());
        Self(Pose::default(), hull.expect("every outline in the code has a volume"))
    }

    pub(super) fn of_hull(hull: Hull) -> Self {
        let metres = |millimetres: [f64; 3]| DVec3::from(millimetres) / 1000.0;
        match hull {
            Hull::Rod { ends, radius } => {
                let [from, to] = ends.map(|end| vector(metres(end)));
                Self(Pose::default(), SharedShape::capsule(from, to, (radius / 1000.0) as f32))
            }
            Hull::Block { corners } => {
                let [low, high] = corners.map(metres);
                Self::block(Pose::at((low + high) / 2.0), (high - low) / 2.0)
            }
        }
    }

    /// The boxes that a judge tests, as one. It asks that boxes overlap to touch, so each is a hair smaller.
    pub fn of_body(model: &Model, body: usize) -> Self {
        const HAIR_M: f64 = 0.0001;
        Self::blocks(boxes_of(model, body).map(|(pose, half_m)| (pose, half_m - HAIR_M)))
    }

    /// At least one, each with its half-lengths.
    pub fn blocks(boxes: impl Iterator<Item = (Pose, DVec3)>) -> Self {
        let mut boxes: Vec<_> = boxes.map(|(pose, half_m)| Self::block(pose, half_m)).collect();
        if boxes.len() == 1 {
            return boxes.remove(0);
        }
        let parts = boxes.into_iter().map(|Self(at, shape)| (pose(at), shape));
        Self(Pose::default(), SharedShape::compound(parts.collect()))
    }
}

/// A body's boxes, and its plane as the top of a slab.
pub(super) fn boxes_of(model: &Model, body: usize) -> impl Iterator<Item = (Pose, DVec3)> {
    const GROUND_HALF_M: DVec3 = DVec3::new(20.0, 20.0, 1.0);
    let geoms = model.geoms.iter().filter(move |geom| geom.body == body && geom.collides());
    geoms.filter_map(|geom| match geom.shape {
        Shape::Box { half_m } => Some((geom.body_from_geom, half_m)),
        Shape::Plane => {
            Some((geom.body_from_geom * Pose::at(-GROUND_HALF_M * DVec3::Z), GROUND_HALF_M))
        }
        _ => None,
    })
}

pub(super) fn vector(vector: DVec3) -> rapier::Vector {
    vector.as_vec3().to_array().into()
}

pub(super) fn from_vector(vector: rapier::Vector) -> DVec3 {
    vector.to_array().map(f64::from).into()
}

pub(super) fn pose(pose: Pose) -> rapier::Pose {
    let rotation = rapier::Rotation::from_array(pose.rotation.normalize().as_quat().to_array());
    rapier::Pose::from_parts(vector(pose.position_m), rotation)
}

pub(super) fn from_pose(pose: &rapier::Pose) -> Pose {
    Pose {
        position_m: from_vector(pose.translation),
        rotation: DQuat::from_array(pose.rotation.to_array().map(f64::from)),
    }
}
