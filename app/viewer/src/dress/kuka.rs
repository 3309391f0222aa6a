//! Our own model of the Kuka iiwa and its two-finger gripper, from their published dimensions.
//! All lengths here are millimetres, in each link's frame.

use render::{Item, Material, Vec3};

use super::materials::{CHARCOAL, STEEL};
use super::stock::{block, drum, tube};

const SHELL: Material = Material { metal: 0.35, ..Material::new(0xd4d7dc, 0.36) };
const ORANGE: Material = Material::new(0xf26f1d, 0.36);
const FINGER: Material = Material { metal: 0.3, ..Material::new(0x676d78, 0.45) };

/// By the body's name in REAL 2020's simulator, under a root of that robot.
pub fn link(root: &str, name: &str) -> Option<Vec<Item>> {
    let (up, y) = (Vec3::Z, Vec3::Y);
    let name = (root == "lbr_iiwa_link_0").then_some(name)?;
    let items = match name.trim_start_matches("lbr_iiwa_link_") {
        "0" => vec![
            drum([0.0; 3], [0.0, 0.0, 22.0], 122.0, 6.0, CHARCOAL),
            tube(
                [[0.0, 0.0, 20.0], [0.0, 0.0, 70.0], [0.0, 0.0, 110.0], [0.0, 0.0, 156.0]],
                [108.0, 84.0],
                SHELL,
            ),
        ],
        "1" => limb(Vec3::ZERO, up * 202.5, -y, [84.0, 84.0], SHELL),
        "2" => limb(y * 204.5, Vec3::ZERO, up, [69.0, 84.0], ORANGE),
        "3" => limb(Vec3::ZERO, up * 215.5, y, [69.0, 69.0], SHELL),
        "4" => limb(y * 184.5, Vec3::ZERO, up, [66.0, 69.0], ORANGE),
        "5" => vec![
            seam(Vec3::ZERO, up, 66.0),
            drum([0.0, 0.0, 2.0], [0.0, 0.0, 100.0], 65.0, 40.0, SHELL),
            drum([0.0, 0.0, 2.0], [0.0, 0.0, 50.0], 65.5, 2.0, SHELL),
            tube(
                [[0.0, 0.0, 45.0], [0.0, 8.0, 110.0], [0.0, 68.0, 120.0], [0.0, 70.0, 205.0]],
                [63.0, 27.0],
                SHELL,
            ),
            drum([0.0, 48.0, 215.5], [0.0, 98.0, 215.5], 52.0, 22.0, SHELL),
        ],
        "6" => vec![
            drum([0.0, -72.0, 0.0], [0.0, 60.0, 0.0], 62.0, 50.0, ORANGE),
            drum([0.0, 10.0, 0.0], [0.0, 74.0, 0.0], 56.0, 8.0, ORANGE),
        ],
        "7" => vec![
            seam(up * -6.0, up, 52.0),
            drum([0.0, 0.0, -4.0], [0.0, 0.0, 36.0], 51.0, 12.0, STEEL),
        ],
        "base" => vec![drum([0.0, 0.0, -17.0], [0.0, 0.0, 12.0], 50.0, 5.0, CHARCOAL)],
        "finger_00" | "finger_10" => vec![
            block([0.0, 0.0, 43.0], [15.5, 11.0, 44.0], 7.0, FINGER),
            drum([0.0, -13.0, 76.8], [0.0, 13.0, 76.8], 14.0, 2.0, STEEL),
        ],
        "finger_01" | "finger_11" => vec![
            block([0.0, 0.0, 30.0], [15.0, 10.5, 40.0], 7.0, FINGER),
            block([-13.0, 0.0, 48.0], [3.3, 8.0, 19.0], 2.0, CHARCOAL),
        ],
        _ => Vec::new(),
    };
    Some(items)
}

/// Two links meet in a ball, of which each has the half on its own `side`. From there each narrows
/// to the joint that twists it.
fn limb(
    twist: Vec3,
    hinge: Vec3,
    side: Vec3,
    [twist_radius, radius]: [f32; 2],
    material: Material,
) -> Vec<Item> {
    let (along, heading) = (|mm: f32| (hinge + side * mm).to_array(), (hinge - twist).normalize());
    let end = hinge + side * 0.5 * radius;
    let bend = [
        twist,
        twist.lerp(hinge, 0.45),
        end.lerp(twist, 0.1) - heading * 0.25 * hinge.distance(twist),
        end,
    ];
    vec![
        seam(twist, heading, twist_radius),
        tube(bend.map(Vec3::into), [twist_radius, 0.74 * radius], material),
        drum(along(1.5), along(1.34 * radius), radius, 0.66 * radius, material),
        drum(along(1.5), along(0.68 * radius), radius + 0.2, 2.0, material),
        seam(hinge, side, radius),
    ]
}

fn seam(centre: Vec3, axis: Vec3, radius: f32) -> Item {
    drum((centre - axis * 3.0).into(), (centre + axis * 3.0).into(), radius - 1.5, 0.5, CHARCOAL)
}
