//! How a model's bodies look. A file holds no mesh and no texture, only collision shapes and names.

pub mod groceries;
mod kuka;
pub mod lights;
mod materials;
mod panda;
mod stock;
mod vessels;

use render::{Item, Layer, Material, Mesh, Quat, Shape, Vec2, Vec3};
use sim_core::scene::{self, Geom, Model, Pose};

/// An item in the frame of the body that carries it.
pub struct Part {
    pub body: usize,
    pub item: Item,
}

pub fn solid(shape: Shape, position_m: Vec3, rotation: Quat, material: Material) -> Item {
    Item { shape, position_m, rotation, material, layer: Layer::Solid }
}

pub fn dress(model: &Model, shows_collision_shapes: bool) -> Vec<Part> {
    let mut parts = Vec::new();
    for (body, own) in model.bodies.iter().enumerate() {
        let geoms: Vec<_> = model.geoms.iter().filter(|geom| geom.body == body).collect();
        let root_name = &model.bodies[own.root].name;
        let material = |geom: &Geom| materials::of(model, geom);
        let items = match () {
            () if shows_collision_shapes => geoms
                .iter()
                .filter(|it| it.collides())
                .filter_map(|it| primitive(it, material(it), 0.0))
                .collect(),
            () if let Some(items) = panda::link(&own.name)
                .or_else(|| kuka::link(root_name, &own.name))
                .or_else(|| groceries::item(&own.name)) =>
            {
                items
            }
            () if let Some(items) = geoms
                .first()
                .and_then(|first| vessels::fitted(root_name, &geoms, material(first))) =>
            {
                items
            }
            () => {
                let shown = geoms.iter().filter(|geom| is_shown(geom, &geoms));
                let mut items: Vec<_> =
                    shown.filter_map(|geom| primitive(geom, material(geom), 0.0025)).collect();
                items.extend(vessels::trimmings(root_name, &geoms));
                items
            }
        };
        parts.extend(items.into_iter().map(|item| Part { body, item }));
    }
    parts
}

/// Walls would hide the scene from most sides, and a visual shape often doubles a collision one.
fn is_shown(geom: &Geom, of_its_body: &[&Geom]) -> bool {
    let is_double = |other: &&Geom| {
        other.is_collision_shape
            && other.shape == geom.shape
            && other.body_from_geom == geom.body_from_geom
    };
    geom.is_collision_shape
        || !(geom.name.contains("wall") || geom.rgba[3] == 0.0 || of_its_body.iter().any(is_double))
}

fn primitive(geom: &Geom, material: Material, rounding_m: f32) -> Option<Item> {
    let half_m = geom.shape.half_m()?.as_vec3();
    let radius_m = half_m.x;
    let shape = match geom.shape {
        scene::Shape::Sphere { .. } => Shape::Sphere { radius_m },
        scene::Shape::Capsule { .. } => {
            Shape::Capsule { radius_m, half_length_m: half_m.z - radius_m }
        }
        scene::Shape::Cylinder { .. } => {
            Shape::Cylinder { radius_m, half_length_m: half_m.z, rounding_m }
        }
        scene::Shape::Ellipsoid { .. } => {
            let point = |step: u8| {
                Vec2::from_angle((f32::from(step) / 16.0 - 0.5) * std::f32::consts::PI)
                    * Vec2::new(1.0, half_m.z)
            };
            Shape::Mesh(Mesh::lathe(&(0..=16).map(point).collect::<Vec<_>>(), half_m.truncate()))
        }
        _ => Shape::Box { half_m, rounding_m },
    };
    let Pose { position_m, rotation } = geom.body_from_geom;
    Some(solid(shape, position_m.as_vec3(), rotation.as_quat(), material))
}
