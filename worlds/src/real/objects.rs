//! The table and the objects as the physics has them.

use std::f64::consts::PI;

use glam::DVec3;
use sim_core::real::{Object, STEP_SECS};
use sim_core::scene::{Model, Pose, turn};

use crate::rig::{Loose, Rig, Solid, Tuning};

const TUNING: Tuning = Tuning { step_secs: STEP_SECS, skin_m: 0.0009, friction: 1.0 };

/// The bottle's widths along x and y, by height.
const BOTTLE_M: [[f64; 3]; 6] = [
    [0.110, 0.067, -0.117],
    [0.126, 0.082, -0.023],
    [0.116, 0.081, 0.047],
    [0.105, 0.070, 0.072],
    [0.056, 0.033, 0.089],
    [0.028, 0.028, 0.105],
];

pub fn rig(model: &Model, objects: impl Iterator<Item = (Object, Pose)>) -> Rig {
    Rig::new(model, objects.map(loose).collect(), &TUNING)
}

fn loose((object, pose): (Object, Pose)) -> Loose {
    // Each box joins two opposite sides of twelve. The can's radius is to a corner.
    let can = (0..6).map(|side| {
        let (sin, cos) = libm::sincos(PI / 12.0);
        let pose = Pose { rotation: turn(DVec3::Z, f64::from(side) * PI / 6.0), ..Pose::default() };
        (pose, DVec3::new(0.0362 * cos, 0.0362 * sin, 0.05315))
    });
    let halved = |[x, y, z]: [f64; 3]| DVec3::new(x / 2.0, y / 2.0, z);
    let (solid, mass_kg, inertia, restitution, spin_damping) = match object {
        Object::Cube => {
            (Solid::block(Pose::default(), DVec3::splat(0.04)), 1.5, [0.00153; 3], 0.1, 0.1)
        }
        Object::Tomato => (Solid::blocks(can), 3.0, [5.2528e-4, 5.2528e-4, 2.6219e-4], 0.01, 2.0),
        Object::Mustard => {
            (Solid::lathed(&BOTTLE_M.map(halved)), 2.0, [0.01, 0.01, 0.001], 0.1, 5.0)
        }
    };
    let inertia_kg_m2 = Some(inertia.into());
    Loose { solid, pose, mass_kg, inertia_kg_m2, friction: 0.5, restitution, spin_damping }
}
