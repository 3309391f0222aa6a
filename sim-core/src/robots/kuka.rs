//! The Kuka LBR iiwa with REAL 2020's two-finger gripper, by the simulator's names for its links.

use std::f64::consts::{FRAC_PI_2, PI};

use glam::{DQuat, DVec3};

use crate::scene::{Model, Pose, Role, Shape, turn};

pub const PALM: &str = "base";
pub const BASE_M: DVec3 = DVec3::new(-0.55, 0.0, -0.04);

/// For each joint of the arm: where it is on the link before, its roll, pitch and yaw, and its limit.
const ARM: [([f64; 3], [f64; 3], f64); 7] = [
    ([0.0, 0.0, 0.1575], [0.0, 0.0, 0.0], 2.96706),
    ([0.0, 0.0, 0.2025], [FRAC_PI_2, 0.0, PI], 2.09440),
    ([0.0, 0.2045, 0.0], [FRAC_PI_2, 0.0, PI], 2.96706),
    ([0.0, 0.0, 0.2155], [FRAC_PI_2, 0.0, 0.0], 2.09440),
    ([0.0, 0.1845, 0.0], [-FRAC_PI_2, PI, 0.0], 2.96706),
    ([0.0, 0.0, 0.2155], [FRAC_PI_2, 0.0, 0.0], 2.09440),
    ([0.0, 0.081, 0.0], [-FRAC_PI_2, PI, 0.0], 3.05433),
];
/// The lowest and the highest corner of a box around each link, from link 0.
const LINK_BOUNDS_MM: [[[f64; 3]; 2]; 8] = [
    [[-136.0, -125.0, 0.0], [125.0, 125.0, 158.0]],
    [[-86.0, -116.0, 0.0], [86.0, 86.0, 288.0]],
    [[-86.0, -86.0, -86.0], [86.0, 205.0, 116.0]],
    [[-69.0, -69.0, 0.0], [69.0, 104.0, 284.0]],
    [[-69.0, -69.0, -69.0], [69.0, 185.0, 104.0]],
    [[-69.0, -69.0, 0.0], [69.0, 99.0, 256.0]],
    [[-67.0, -88.0, -69.0], [67.0, 81.0, 66.0]],
    [[-52.0, -52.0, -10.0], [52.0, 52.0, 45.0]],
];
const PALM_BOUNDS_MM: [[f64; 3]; 2] = [[-50.0, -50.0, -17.0], [50.0, 50.0, 12.0]];
pub const INNER_BOUNDS_MM: [[f64; 3]; 2] = [[-15.5, -11.0, -1.0], [15.5, 11.0, 95.0]];
pub const OUTER_BOUNDS_MM: [[f64; 3]; 2] = [[-15.5, -11.0, -10.0], [15.5, 11.0, 70.0]];

/// Adds the robot to a model that has no joint yet. A log has the angles of one finger, which
/// the other mirrors.
pub fn add_to(model: &mut Model) {
    let link = |model: &mut Model, name: &str, parent, pose, bounds_mm: [[f64; 3]; 2]| {
        let body = model.add_body(name, parent, Role::Robot, pose);
        let [low, high] = bounds_mm.map(|corner| DVec3::from(corner) / 1000.0);
        model.add_geom(body, (low + high) / 2.0, Shape::StandIn { half_m: (high - low) / 2.0 });
        body
    };
    let mut parent = link(model, "lbr_iiwa_link_0", 0, Pose::at(BASE_M), LINK_BOUNDS_MM[0]);
    for (at, (position_m, angles_rad, limit_rad)) in ARM.into_iter().enumerate() {
        let pose = Pose { position_m: position_m.into(), rotation: fixed_turn(angles_rad) };
        parent =
            link(model, &format!("lbr_iiwa_link_{}", at + 1), parent, pose, LINK_BOUNDS_MM[at + 1]);
        model.add_hinge(&format!("joint_{}", at + 1), DVec3::Z, at, Some([-limit_rad, limit_rad]));
    }
    let yawed = |[x, z]: [f64; 2], yaw_rad| Pose {
        position_m: DVec3::new(x, 0.0, z),
        rotation: turn(DVec3::Z, yaw_rad),
    };
    let palm = link(model, PALM, parent, yawed([0.0, 0.05], 0.0), PALM_BOUNDS_MM);
    for (side, x_m, yaw_rad, pad_yaw_rad) in [(0, 0.023511, 0.0, -3.0), (1, -0.023511, PI, 3.0)] {
        // Under load the fingers go far past their limits, so they are given none.
        let inner = link(
            model,
            &format!("finger_{side}0"),
            palm,
            yawed([x_m, 0.0], yaw_rad),
            INNER_BOUNDS_MM,
        );
        model.add_hinge("joint_8", DVec3::Y, 7, None);
        let outer = link(
            model,
            &format!("finger_{side}1"),
            inner,
            yawed([0.0, 0.0768025], 0.0),
            OUTER_BOUNDS_MM,
        );
        model.add_hinge("joint_9", DVec3::NEG_Y, 8, None);
        model.add_body(
            &format!("skin_{side}0"),
            inner,
            Role::Robot,
            yawed([-0.011, 0.045], pad_yaw_rad),
        );
        model.add_body(&format!("skin_{side}1"), outer, Role::Robot, yawed([-0.013, 0.045], -3.0));
    }
}

/// How the palm is turned at these angles. The fingers lie along its z.
pub fn palm_rotation(angles_rad: &[f64]) -> DQuat {
    ARM.iter().zip(angles_rad).fold(DQuat::IDENTITY, |rotation, ((_, fixed, _), &angle_rad)| {
        rotation * fixed_turn(*fixed) * turn(DVec3::Z, angle_rad)
    })
}

fn fixed_turn([roll, pitch, yaw]: [f64; 3]) -> DQuat {
    turn(DVec3::Z, yaw) * turn(DVec3::Y, pitch) * turn(DVec3::X, roll)
}
