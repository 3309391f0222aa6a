//! Triangle meshes, made by joining rings of points.

use std::f32::consts::{FRAC_PI_2, TAU};
use std::sync::{Arc, LazyLock};

use glam::{Quat, Vec2, Vec3};

const SIDES: usize = 36;

pub(crate) static CHAMFERED_BOX: LazyLock<Arc<Mesh>> = LazyLock::new(|| rounded(1, box_ring));
pub(crate) static ROUNDED_BOX: LazyLock<Arc<Mesh>> = LazyLock::new(|| rounded(6, box_ring));
pub(crate) static CYLINDER: LazyLock<Arc<Mesh>> =
    LazyLock::new(|| rounded(4, |_| circle().map(|around| [around; 2]).collect()));

pub struct Mesh {
    /// Position and normal.
    pub(crate) vertices: Vec<[[f32; 3]; 2]>,
    /// Anticlockwise seen from outside.
    pub(crate) indices: Vec<u16>,
}

impl Mesh {
    /// A solid of revolution about z, stretched along x and y by `scale`. The profile's points are
    /// a radius and a height, and run anticlockwise from the underside.
    pub fn lathe(profile_m: &[Vec2], scale: Vec2) -> Arc<Self> {
        let ring = |point: &Vec2| {
            circle().map(|around| (around * scale * point.x).extend(point.y)).collect()
        };
        Self::smooth(profile_m.iter().map(ring).collect())
    }

    /// An open tube through these centres, each with its radius.
    pub fn tube(path_m: &[(Vec3, f32)]) -> Arc<Self> {
        let mut frame = Quat::IDENTITY;
        let ring = |(at, &(centre_m, radius_m)): (usize, &(Vec3, f32))| {
            let along = path_m[(at + 1).min(path_m.len() - 1)].0 - path_m[at.saturating_sub(1)].0;
            frame = Quat::from_rotation_arc(frame * Vec3::Z, along.normalize()) * frame;
            circle().map(|around| centre_m + frame * (around * radius_m).extend(0.0)).collect()
        };
        Self::smooth(path_m.iter().enumerate().map(ring).collect())
    }

    fn smooth(rings: Vec<Vec<Vec3>>) -> Arc<Self> {
        let (points, indices) = (rings.concat(), joined(rings.len(), SIDES));
        let mut normals = vec![Vec3::ZERO; points.len()];
        for triangle in indices.chunks(3) {
            let [a, b, c] = [0, 1, 2].map(|corner| points[usize::from(triangle[corner])]);
            triangle
                .iter()
                .for_each(|&corner| normals[usize::from(corner)] += (b - a).cross(c - a));
        }
        let vertex = |(point, normal): (&Vec3, Vec3)| {
            [point.to_array(), normal.normalize_or(Vec3::Z).to_array()]
        };
        Arc::new(Self { vertices: points.iter().zip(normals).map(vertex).collect(), indices })
    }
}

fn circle() -> impl Iterator<Item = Vec2> {
    (0..SIDES).map(|side| Vec2::from_angle(TAU * side as f32 / SIDES as f32))
}

/// Each corner of a square, once for each direction that it is rounded through.
fn box_ring(steps: usize) -> Vec<[Vec2; 2]> {
    let quarter = |quarter: usize| {
        let direction = move |share: f32| Vec2::from_angle(FRAC_PI_2 * (quarter as f32 + share));
        (0..=steps)
            .map(move |step| [direction(0.5).signum(), direction(step as f32 / steps as f32)])
    };
    (0..4).flat_map(quarter).collect()
}

/// A prism from z = -1 to 1, whose edges round off as its vertices move along their normals.
fn rounded(steps: usize, ring: fn(usize) -> Vec<[Vec2; 2]>) -> Arc<Mesh> {
    let ring = ring(steps);
    // The level, the size of the ring, and how far up its normals point.
    let rim = |z: f32, from: f32| {
        (0..=steps).map(move |step| (z, 1.0, from + step as f32 / steps as f32))
    };
    let levels: Vec<_> = [(-1.0, 0.0, -1.0)]
        .into_iter()
        .chain(rim(-1.0, -1.0))
        .chain(rim(1.0, 0.0))
        .chain([(1.0, 0.0, 1.0)])
        .collect();
    let vertices = levels.iter().flat_map(|&(z, size, tilt)| {
        let tilt = Vec2::from_angle(FRAC_PI_2 * tilt);
        ring.iter().map(move |&[corner, outward]| {
            [(corner * size).extend(z).to_array(), (outward * tilt.x).extend(tilt.y).to_array()]
        })
    });
    Arc::new(Mesh { vertices: vertices.collect(), indices: joined(levels.len(), ring.len()) })
}

fn joined(rings: usize, sides: usize) -> Vec<u16> {
    let quads = (1..rings).flat_map(|ring| (0..sides).map(move |side| (ring, side)));
    let corners = quads.flat_map(|(ring, side)| {
        let [a, b, c, d] = [(ring - 1, side), (ring - 1, side + 1), (ring, side + 1), (ring, side)]
            .map(|(ring, side)| ring * sides + side % sides);
        [a, b, c, a, c, d]
    });
    corners
        .map(|corner| u16::try_from(corner).expect("a mesh has fewer than 1,800 rings"))
        .collect()
}
