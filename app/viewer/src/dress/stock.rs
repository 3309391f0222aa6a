//! The blocks, drums and tubes that robots are made of, in millimetres.

use render::{Item, Material, Mesh, Quat, Shape, Vec3};

use super::solid;

pub type Point = [f32; 3];

fn metres(point: Point) -> Vec3 {
    Vec3::from(point) / 1000.0
}

pub fn block(centre: Point, half: Point, rounding: f32, material: Material) -> Item {
    solid(
        Shape::Box { half_m: metres(half), rounding_m: rounding / 1000.0 },
        metres(centre),
        Quat::IDENTITY,
        material,
    )
}

pub fn drum(from: Point, to: Point, radius: f32, rounding: f32, material: Material) -> Item {
    let (from, to) = (metres(from), metres(to));
    let shape = Shape::Cylinder {
        radius_m: radius / 1000.0,
        half_length_m: from.distance(to) / 2.0,
        rounding_m: rounding / 1000.0,
    };
    solid(
        shape,
        from.midpoint(to),
        Quat::from_rotation_arc(Vec3::Z, (to - from).normalize()),
        material,
    )
}

/// Along a cubic Bézier curve.
pub fn tube(
    controls: [Point; 4],
    [first_radius, last_radius]: [f32; 2],
    material: Material,
) -> Item {
    const STEPS: u8 = 14;
    let [a, b, c, d] = controls.map(metres);
    let ring = |step: u8| {
        let t = f32::from(step) / f32::from(STEPS);
        let centre_m =
            a.lerp(b, t).lerp(b.lerp(c, t), t).lerp(b.lerp(c, t).lerp(c.lerp(d, t), t), t);
        (centre_m, (first_radius + (last_radius - first_radius) * t * (2.0 - t)) / 1000.0)
    };
    solid(
        Shape::Mesh(Mesh::tube(&(0..=STEPS).map(ring).collect::<Vec<_>>())),
        Vec3::ZERO,
        Quat::IDENTITY,
        material,
    )
}
