//! Round things, fitted to the boxes that they collide as.

use render::{Item, Material, Mesh, Pattern, Quat, Shape, Vec2, Vec3};
use sim_core::scene::{Cuboid, Geom};

use super::materials::{STEEL, WICKER};
use super::solid;

/// Along a body's own axes.
#[derive(Clone, Copy)]
struct Bounds {
    centre_m: Vec3,
    half_m: Vec3,
}

fn bounds(geoms: &[&Geom]) -> Option<Bounds> {
    let boxes = geoms.iter().filter(|geom| geom.is_collision_shape);
    let around = Cuboid::around(
        boxes.filter_map(|geom| Some(Cuboid::new(geom.body_from_geom, geom.shape.half_m()?))),
    )?;
    Some(Bounds { centre_m: around.centre_m.as_vec3(), half_m: around.half_m.as_vec3() })
}

fn is_a(name: &str, words: &[&str]) -> bool {
    let kind =
        name.trim_end_matches("_main").trim_end_matches(|c: char| c.is_ascii_digit() || c == '_');
    words.iter().any(|word| {
        kind.strip_suffix(word).is_some_and(|rest| rest.is_empty() || rest.ends_with('_'))
    })
}

/// What to show in place of the boxes, if the name says what they stand for.
pub fn fitted(name: &str, geoms: &[&Geom], material: Material) -> Option<Vec<Item>> {
    let whole = bounds(geoms)?;
    let each: Vec<_> = geoms.iter().filter_map(|geom| bounds(&[geom])).collect();
    match () {
        () if is_a(name, &["bowl"]) => dish(whole, &each, [0.45, 2.4], material),
        () if is_a(name, &["plate"]) => dish(whole, &each, [0.55, 1.2], material),
        () if is_a(name, &["ramekin"]) => dish(whole, &each, [0.75, 6.0], material),
        () if is_a(name, &["can", "soup", "tomato_sauce"]) => Some(can(whole, material)),
        () if is_a(name, &["bottle", "ketchup", "dressing", "bbq_sauce"]) => {
            Some(bottle(whole, &each, material))
        }
        () => None,
    }
}

/// What to show besides the boxes.
pub fn trimmings(name: &str, geoms: &[&Geom]) -> Vec<Item> {
    let Some(Bounds { centre_m, half_m }) = bounds(geoms).filter(|_| is_a(name, &["basket"]))
    else {
        return Vec::new();
    };
    let (radius_m, material) = (0.006, Material { pattern: Pattern::Plain, ..WICKER });
    let rim = |outward: Vec3| {
        let (along, half_m) = (Vec3::Z.cross(outward), half_m - 0.7 * radius_m);
        let shape = Shape::Capsule { radius_m, half_length_m: along.abs().dot(half_m) };
        solid(
            shape,
            centre_m + (outward + Vec3::Z) * half_m,
            Quat::from_rotation_arc(Vec3::Z, along),
            material,
        )
    };
    [Vec3::X, Vec3::Y, Vec3::NEG_X, Vec3::NEG_Y].map(rim).into()
}

/// `flat` is the share of the radius that is level, and a higher `steepness` is more like a cup.
fn dish(
    whole: Bounds,
    each: &[Bounds],
    [flat, steepness]: [f32; 2],
    material: Material,
) -> Option<Vec<Item>> {
    const STEPS: u8 = 12;
    let (radius_m, [bottom_m, top_m]) =
        (whole.half_m.truncate().min_element(), [-whole.half_m.z, whole.half_m.z]);
    // What is put in it rests on the boxes at its middle.
    let middle = each.iter().filter(|it| {
        (it.centre_m - whole.centre_m).abs().truncate().cmple(it.half_m.truncate()).all()
    });
    let floor_m = middle
        .map(|it| it.centre_m.z + it.half_m.z - whole.centre_m.z)
        .fold(bottom_m + 0.002, f32::max);
    // A dish that is not hollow upwards is better shown as it collides.
    (floor_m < top_m).then_some(())?;
    let lip_m = (0.002f32).min((top_m - floor_m) / 2.0);
    let wall = |outer_m: f32, low_m: f32| {
        (0..=STEPS).map(move |step| {
            let share = f32::from(step) / f32::from(STEPS);
            let outward = 1.0 - (1.0 - share).powf(steepness.sqrt());
            Vec2::new(
                flat * radius_m + (outer_m - flat * radius_m) * outward,
                low_m + (top_m - lip_m - low_m) * share.powf(steepness.sqrt().min(1.8)),
            )
        })
    };
    let lip = [45f32, 90.0, 135.0].map(|degrees| {
        Vec2::new(radius_m - lip_m, top_m - lip_m) + Vec2::from_angle(degrees.to_radians()) * lip_m
    });
    let outside = [Vec2::new(0.0, bottom_m)].into_iter().chain(wall(radius_m, bottom_m));
    let inside = wall(radius_m - 2.0 * lip_m, floor_m).rev().chain([Vec2::new(0.0, floor_m)]);
    let profile: Vec<_> = outside.chain(lip).chain(inside).collect();
    Some(vec![solid(
        Shape::Mesh(Mesh::lathe(&profile, Vec2::ONE)),
        whole.centre_m,
        Quat::IDENTITY,
        material,
    )])
}

/// The turn that takes z to one of the body's axes, and the lengths in that turned frame.
fn standing_on(axis: usize) -> (Quat, impl Fn(Vec3) -> Vec3) {
    let rotation = Quat::from_rotation_arc(Vec3::Z, Vec3::AXES[axis]);
    (rotation, move |vector| rotation.conjugate() * vector)
}

fn can(Bounds { centre_m, half_m }: Bounds, label: Material) -> Vec<Item> {
    let roundness = |axis: &usize| (half_m[(axis + 1) % 3] - half_m[(axis + 2) % 3]).abs();
    let (rotation, upright) = standing_on(
        [2, 1, 0].into_iter().min_by(|a, b| roundness(a).total_cmp(&roundness(b))).unwrap_or(2),
    );
    let half_m = upright(half_m).abs();
    let band = |wider_m: f32, height: f32, material| {
        let shape = Shape::Cylinder {
            radius_m: half_m.x.min(half_m.y) + wider_m,
            half_length_m: half_m.z * height,
            rounding_m: 0.001,
        };
        solid(shape, centre_m, rotation, material)
    };
    vec![
        band(-0.0004, 1.0, STEEL),
        band(0.0, 0.9, label),
        band(0.0003, 0.25, Material::new(0xf3ead3, 0.5)),
    ]
}

/// At each height it is as wide as its boxes, smoothed.
fn bottle(whole: Bounds, each: &[Bounds], material: Material) -> Vec<Item> {
    const SLICES: i8 = 24;
    let (rotation, upright) = standing_on(whole.half_m.max_position());
    let half_m = upright(whole.half_m).abs();
    let height_m = |slice: i8| half_m.z * (2.0 * f32::from(slice) / f32::from(SLICES) - 1.0);
    let width = |slice: i8| {
        let level_m = 0.98 * height_m(slice.clamp(0, SLICES));
        let boxes =
            each.iter().map(|it| (upright(it.centre_m - whole.centre_m), upright(it.half_m).abs()));
        let there = boxes.filter(|(centre_m, half_m)| (centre_m.z - level_m).abs() <= half_m.z);
        there
            .map(|(centre_m, own_m)| ((centre_m.abs() + own_m) / half_m).truncate().min_element())
            .fold(0.3, f32::max)
    };
    let side = (0..=SLICES).map(|slice| {
        Vec2::new((slice - 1..=slice + 1).map(width).sum::<f32>() / 3.0, height_m(slice))
    });
    let profile: Vec<_> = [Vec2::new(0.0, -half_m.z)]
        .into_iter()
        .chain(side)
        .chain([Vec2::new(0.0, half_m.z)])
        .collect();
    vec![solid(
        Shape::Mesh(Mesh::lathe(&profile, half_m.truncate())),
        whole.centre_m,
        rotation,
        material,
    )]
}
