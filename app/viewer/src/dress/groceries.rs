//! A cube, a tomato can and a mustard bottle, for bodies that have just those names.

use render::{Item, Material, Mesh, Quat, Shape, Vec2, Vec3};

use super::materials::STEEL;
use super::solid;
use super::stock::{block, drum};

/// The page's top views and plots have the same.
const COLOURS: [(&str, u32); 3] = [("cube", 0xd8403a), ("tomato", 0x2f74d0), ("mustard", 0xe3b520)];
/// The bottle's half width along x at each height, in millimetres. It is flatter along y.
const BOTTLE_MM: [[f32; 2]; 14] = [
    [0.0, -117.4],
    [48.0, -117.4],
    [54.0, -115.0],
    [56.5, -105.0],
    [61.0, -60.0],
    [63.0, -23.0],
    [61.5, 15.0],
    [58.0, 47.0],
    [55.5, 63.0],
    [52.0, 72.0],
    [43.0, 81.0],
    [28.0, 88.0],
    [16.0, 90.0],
    [0.0, 90.0],
];
const FLATNESS: f32 = 0.655;

pub fn colour(name: &str) -> Option<u32> {
    COLOURS.iter().find(|(own, _)| *own == name).map(|(_, rgb)| *rgb)
}

pub fn item(name: &str) -> Option<Vec<Item>> {
    let own = Material::new(colour(name)?, 0.4);
    let band = |radius: f32, half_height: f32, material| {
        drum([0.0, 0.0, -half_height], [0.0, 0.0, half_height], radius, 1.0, material)
    };
    Some(match name {
        "cube" => vec![block([0.0; 3], [40.0; 3], 5.0, own)],
        "tomato" => vec![
            band(35.8, 53.15, STEEL),
            band(36.2, 47.0, own),
            band(36.5, 14.0, Material::new(0xf3ead3, 0.5)),
        ],
        _ => vec![
            solid(
                Shape::Mesh(Mesh::lathe(
                    &BOTTLE_MM.map(|point| Vec2::from(point) / 1000.0),
                    Vec2::new(1.0, FLATNESS),
                )),
                Vec3::ZERO,
                Quat::IDENTITY,
                own,
            ),
            drum([0.0, 0.0, 86.0], [0.0, 0.0, 105.4], 14.0, 3.0, Material::new(0x8c5a17, 0.4)),
        ],
    })
}
