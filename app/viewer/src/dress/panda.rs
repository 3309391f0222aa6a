//! Our own model of the Panda, from its published joint frames and the bounds of its links.
//! All lengths here are millimetres, in each link's frame.

use render::{Item, Material, Vec3};

use super::materials::{CHARCOAL, STEEL};
use super::stock::{self, Point, block, drum};

const SHELL: Material = Material::new(0xf4f5f6, 0.35);
const CAP: Material = Material::new(0xaeb3ba, 0.45);
const LAMP: Material = Material::new(0x4aa3ff, 0.3);
const ARM_MM: f32 = 55.0;

/// By the body's name in robosuite.
pub fn link(name: &str) -> Option<Vec<Item>> {
    let items = match name
        .split_once('_')
        .filter(|(owner, _)| owner.starts_with("robot") || owner.starts_with("gripper"))?
        .1
    {
        "link0" => vec![
            block([-41.0, 0.0, 6.0], [111.0, 80.0, 6.0], 6.0, CHARCOAL),
            block([-70.0, 0.0, 42.0], [80.0, 62.0, 38.0], 30.0, SHELL),
            tube(
                [[0.0, 0.0, 8.0], [0.0, 0.0, 50.0], [0.0, 0.0, 100.0], [0.0, 0.0, 138.0]],
                [72.0, ARM_MM],
            ),
            drum([0.0, 0.0, 136.0], [0.0, 0.0, 144.0], ARM_MM - 1.0, 1.0, CHARCOAL),
            block([-80.0, 0.0, 58.0], [34.0, 62.4, 2.5], 2.0, LAMP),
        ],
        "link1" => limb([0.0, 0.0, -190.0], Vec3::Z, [0.0; 3], Vec3::NEG_Y, 129.0),
        "link2" => limb([0.0, -193.0, 0.0], Vec3::Y, [0.0; 3], Vec3::Z, 129.0),
        "link3" => limb([0.0, 0.0, -120.0], Vec3::Z, [82.5, 0.0, 0.0], Vec3::Y, 111.0),
        "link4" => limb([-82.5, 123.0, 0.0], Vec3::NEG_Y, [0.0; 3], Vec3::Z, 111.0),
        "link5" => vec![
            drum([0.0, 0.0, -259.0], [0.0, 0.0, -195.0], ARM_MM - 1.0, 22.0, SHELL),
            drum([0.0, 0.0, -259.0], [0.0, 0.0, -225.0], ARM_MM - 0.8, 2.0, SHELL),
            tube(
                [[0.0, 0.0, -232.0], [0.0, 8.0, -165.0], [0.0, 88.0, -150.0], [0.0, 88.0, -10.0]],
                [53.0, 27.0],
            ),
            drum([0.0, 50.0, 0.0], [0.0, 122.0, 0.0], 49.0, 24.0, SHELL),
            drum([0.0, 110.0, 0.0], [0.0, 124.0, 0.0], 28.0, 3.0, CAP),
            drum([0.0, 42.0, 0.0], [0.0, 70.0, 0.0], 43.0, 1.0, CHARCOAL),
        ],
        "link6" => vec![
            drum([0.0, 0.0, -36.0], [0.0, 0.0, 45.0], 47.0, 18.0, SHELL),
            tube(
                [[0.0, 0.0, 4.0], [30.0, 0.0, 4.0], [55.0, 18.0, 0.0], [88.0, 20.0, 0.0]],
                [39.0, 41.0],
            ),
            drum([88.0, -50.0, 0.0], [88.0, 80.0, 0.0], 44.0, 16.0, SHELL),
            drum([88.0, 70.0, 0.0], [88.0, 82.0, 0.0], 29.0, 3.0, CAP),
        ],
        "link7" => vec![
            drum([0.0, 0.0, 40.0], [0.0, 0.0, 56.0], 40.0, 1.0, CHARCOAL),
            drum([0.0, 0.0, 54.0], [0.0, 0.0, 92.0], 44.0, 6.0, SHELL),
            drum([20.0, 20.0, 74.0], [58.0, 58.0, 74.0], 17.0, 8.0, CAP),
            drum([0.0, 0.0, 90.0], [0.0, 0.0, 107.0], 32.0, 2.0, STEEL),
        ],
        "right_gripper" => vec![
            block([0.0, 0.0, 28.0], [100.0, 29.0, 28.0], 22.0, SHELL),
            block([0.0, 0.0, 52.0], [94.0, 19.0, 14.0], 8.0, CAP),
            drum([0.0, 0.0, -6.0], [0.0, 0.0, 8.0], 31.0, 2.0, CHARCOAL),
        ],
        side @ ("leftfinger" | "rightfinger") => {
            let out = if side == "leftfinger" { 1.0 } else { -1.0 };
            vec![
                block([0.0, 16.0 * out, 14.0], [10.5, 10.0, 14.0], 3.0, SHELL),
                block([0.0, 9.5 * out, 34.0], [9.5, 6.0, 19.0], 3.0, SHELL),
                block([0.0, 3.5 * out, 44.0], [8.8, 4.0, 9.8], 1.5, CHARCOAL),
            ]
        }
        "finger_joint1_tip" | "finger_joint2_tip" => Vec::new(),
        _ => return None,
    };
    Some(items)
}

/// The first four links share a form: a tube that leaves a twisting joint along `heading`, and
/// bends into the drum of a hinge, which reaches `width` along `side`.
fn limb(start: Point, heading: Vec3, hinge: Point, side: Vec3, width: f32) -> Vec<Item> {
    let (start, hinge) = (Vec3::from(start), Vec3::from(hinge));
    let (along, reach) = (|mm: f32| (hinge + side * mm).to_array(), (hinge - start).dot(heading));
    let end = hinge + side * (width - ARM_MM - 1.0);
    let bend = [
        start,
        start + heading * 0.45 * reach,
        end.lerp(start, 0.15) - heading * 0.25 * reach,
        end,
    ];
    vec![
        tube(bend.map(Vec3::into), [ARM_MM, ARM_MM - 3.0]),
        drum(along(2.0), along(width), ARM_MM + 1.0, 38.0, SHELL),
        drum(along(2.0), along(width / 2.0), ARM_MM + 1.2, 3.0, SHELL),
        drum(along(-1.0), along(6.0), ARM_MM - 2.0, 0.5, CHARCOAL),
        drum(along(width - 12.0), along(width + 0.5), 25.0, 3.0, CAP),
        drum((start - heading * 3.0).into(), (start + heading).into(), ARM_MM - 1.5, 0.5, CHARCOAL),
    ]
}

fn tube(controls: [Point; 4], radii: [f32; 2]) -> Item {
    stock::tube(controls, radii, SHELL)
}
