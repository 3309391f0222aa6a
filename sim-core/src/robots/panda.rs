//! The Franka Emika Panda, by the names that robosuite gives its parts.

use std::f64::consts::{FRAC_PI_2, FRAC_PI_4, PI};

use glam::{DQuat, DVec3};

use crate::scene::{Camera, Model, Pose, Role, Shape, turn};

/// Between the fingertips. They open along its x, and point along its z.
pub const GRIP: &str = "gripper0_eef";
pub const HAND: &str = "gripper0_right_gripper";
/// How far each finger opens.
pub const FINGER_TRAVEL_M: f64 = 0.04;

/// The hand points down, 26 cm over the base.
pub const HOME_RAD: [f64; 7] = [0.0, -0.16, 0.0, -2.44, 0.0, 2.28, FRAC_PI_4];

/// For each joint of the arm: where it is on the link before, its quarter turns about x, and its range.
const ARM: [([f64; 3], f64, [f64; 2]); 7] = [
    ([0.0, 0.0, 0.333], 0.0, [-2.8973, 2.8973]),
    ([0.0, 0.0, 0.0], -1.0, [-1.7628, 1.7628]),
    ([0.0, -0.316, 0.0], 1.0, [-2.8973, 2.8973]),
    ([0.0825, 0.0, 0.0], 1.0, [-3.0718, -0.0698]),
    ([-0.0825, 0.384, 0.0], -1.0, [-2.8973, 2.8973]),
    ([0.0, 0.0, 0.0], 1.0, [-0.0175, 3.7525]),
    ([0.088, 0.0, 0.0], 1.0, [-2.8973, 2.8973]),
];

/// Each finger's pad, and the finger behind it. Pads alone miss real holds.
pub const FINGERS: [[&str; 2]; 2] = [
    ["gripper0_finger1_pad_collision", "gripper0_finger1_collision"],
    ["gripper0_finger2_pad_collision", "gripper0_finger2_collision"],
];

/// The lowest and the highest corner of each collision mesh, in its geom's frame.
const MESH_BOUNDS_MM: [(&str, [f64; 3], [f64; 3]); 10] = [
    ("robot0_link0", [-154.0, -95.0, 0.0], [72.0, 95.0, 140.0]),
    ("robot0_link1", [-55.0, -129.0, -192.0], [55.0, 55.0, 55.0]),
    ("robot0_link2", [-55.0, -194.0, -55.0], [55.0, 55.0, 130.0]),
    ("robot0_link3", [-55.0, -55.0, -121.0], [138.0, 111.0, 55.0]),
    ("robot0_link4", [-138.0, -55.0, -55.0], [55.0, 124.0, 111.0]),
    ("robot0_link5", [-55.0, -55.0, -265.0], [55.0, 130.0, 52.0]),
    ("robot0_link6", [-48.0, -51.0, -44.0], [132.0, 82.0, 56.0]),
    ("robot0_link7", [-44.0, -44.0, 52.0], [81.0, 81.0, 107.0]),
    ("gripper0_hand", [-32.0, -104.0, -26.0], [32.0, 100.0, 66.0]),
    ("gripper0_finger", [-10.5, 0.0, 0.0], [10.5, 26.4, 53.8]),
];

/// The centre and the half-lengths of a box that stands in for a mesh, which no file holds.
pub fn stand_in_m(mesh: &str) -> Option<(DVec3, DVec3)> {
    let (_, low, high) = MESH_BOUNDS_MM.iter().find(|(name, ..)| *name == mesh)?;
    let [low, high] = [low, high].map(|corner| DVec3::from(*corner) / 1000.0);
    Some(((low + high) / 2.0, (high - low) / 2.0))
}

/// Adds the robot to a model that has no joint yet.
pub fn add_to(model: &mut Model, base_m: DVec3) {
    let link = |model: &mut Model, name: &str, parent, position_m: [f64; 3], rotation| {
        model.add_body(name, parent, Role::Robot, Pose { position_m: position_m.into(), rotation })
    };
    let stand_in = |model: &mut Model, body, mesh: &str, name: &str, yaw_rad| {
        let (centre_m, half_m) = stand_in_m(mesh).unwrap_or_default();
        let rotation = turn(DVec3::Z, yaw_rad);
        let geom = model.add_geom(body, rotation * centre_m, Shape::StandIn { half_m });
        (geom.name, geom.body_from_geom.rotation) = (name.into(), rotation);
    };
    let mut parent = link(model, "robot0_link0", 0, base_m.into(), DQuat::IDENTITY);
    stand_in(model, parent, "robot0_link0", "", 0.0);
    for (at, (position_m, quarters, range)) in ARM.into_iter().enumerate() {
        let name = format!("robot0_link{}", at + 1);
        parent = link(model, &name, parent, position_m, turn(DVec3::X, quarters * FRAC_PI_2));
        model.add_hinge(&format!("robot0_joint{}", at + 1), DVec3::Z, at, Some(range));
        stand_in(model, parent, &name, "", 0.0);
    }
    let hand = link(model, HAND, parent, [0.0, 0.0, 0.1065], turn(DVec3::Z, -3.0 * FRAC_PI_4));
    stand_in(model, hand, "gripper0_hand", "", FRAC_PI_2);
    link(model, GRIP, hand, [0.0, 0.0, 0.097], DQuat::IDENTITY);
    for (at, (side, range)) in
        [("left", [0.0, FINGER_TRAVEL_M]), ("right", [-FINGER_TRAVEL_M, 0.0])]
            .into_iter()
            .enumerate()
    {
        let name = format!("gripper0_{side}finger");
        let finger = link(model, &name, hand, [0.0, 0.0, 0.0524], turn(DVec3::Z, FRAC_PI_2));
        model.add_slide(&format!("gripper0_finger_joint{}", at + 1), DVec3::Y, range);
        stand_in(model, finger, "gripper0_finger", FINGERS[at][1], at as f64 * PI);
    }
    model.cameras.push(Camera {
        name: "robot0_eye_in_hand".into(),
        body: hand,
        body_from_camera: Pose { position_m: 0.055 * DVec3::Y, rotation: turn(DVec3::Y, PI) },
        vertical_fov_rad: 75f64.to_radians(),
    });
}
