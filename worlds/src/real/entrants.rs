//! Scripted controllers. They read the objects' true poses, and none has learnt anything.

use std::collections::VecDeque;
use std::f64::consts::{FRAC_PI_2, FRAC_PI_4};

use glam::{DQuat, DVec2, DVec3};
use sim_core::real::world::{SHELF_M, TABLE_M};
use sim_core::real::{Goal, Mode, Object, Push};
use sim_core::robots::kuka::BASE_M;
use sim_core::scene::{Pose, turn, yaw_rad};

use super::control::pointing_down;
use super::{Setup, Trial, World};
use crate::rig::kinematics::rotation_by;

pub trait Policy {
    fn act(&mut self, world: &World) -> Vec<f32>;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Entrant {
    /// Pushes what is on the table with macro actions.
    Pusher,
    /// Lifts the cube to its target under Cartesian control.
    Lifter,
    Idle,
}

/// Each command, and for how many steps it holds.
type Moves = Vec<(Vec<f64>, u32)>;

impl Entrant {
    pub fn attempt(self, goal: Goal, steps: u32) -> Trial {
        let (mode, plan): (_, fn(&World) -> Option<Moves>) = match self {
            Self::Pusher => (Mode::MacroAction, push),
            Self::Lifter => (Mode::Cartesian, lift),
            Self::Idle => (Mode::Joints, |_| None),
        };
        let mut planner = Planner { plan, moves: VecDeque::new() };
        World::reset(goal, Setup::plain(mode)).run(&mut planner, steps)
    }
}

/// Plans again whenever its moves run out, and goes home for good when there is nothing to do.
struct Planner {
    plan: fn(&World) -> Option<Moves>,
    moves: VecDeque<(Vec<f64>, u32)>,
}

impl Policy for Planner {
    fn act(&mut self, world: &World) -> Vec<f32> {
        self.moves.pop_front_if(|(_, steps)| *steps == 0);
        if self.moves.is_empty() {
            self.moves = (self.plan)(world).unwrap_or(vec![(Vec::new(), u32::MAX)]).into();
        }
        let (command, steps) = &mut self.moves[0];
        *steps -= 1;
        command.iter().map(|&number| number as f32).collect()
    }
}

fn push(world: &World) -> Option<Moves> {
    const NEAR_ENOUGH_M: f64 = 0.015;
    const RUN_UP_M: f64 = 0.045;
    let is_low = |pose: Pose| pose.position_m.z < SHELF_M[1].z;
    let errands = world.goal().errands.iter().zip(world.rig().loose_poses());
    let ways = errands.filter(|(errand, pose)| is_low(*pose) && is_low(errand.target)).map(
        |(errand, pose)| {
            (errand.object, pose, (errand.target.position_m - pose.position_m).truncate())
        },
    );
    let mut pushes = ways.filter(|(.., way_m)| way_m.length() > NEAR_ENOUGH_M).flat_map(
        |(object, pose, way_m)| {
            // By the shelf there is no room behind an object, so friction has to draw it out sidelong.
            let y = pose.position_m.y;
            let sidelong_m =
                DVec2::new(-0.07, 0.16f64.copysign(if y.abs() > 0.25 { -y } else { way_m.y }));
            [(way_m, 1.0), (sidelong_m, 0.3)].into_iter().map(
                move |(way_m, slant): (DVec2, f64)| {
                    let (ahead, place_m) = (way_m.normalize(), pose.position_m.truncate());
                    let own = (pose.rotation.conjugate() * ahead.extend(0.0)).abs();
                    let reach_m = match object {
                        Object::Cube => 0.04 * own.max_element().recip(),
                        Object::Tomato => 0.036,
                        Object::Mustard => (own * DVec3::new(0.063, 0.041, 0.11)).length(),
                    };
                    // The closed fingers are 78 mm along y, and 22 mm along x.
                    let behind_m = reach_m + ahead.abs().dot(DVec2::new(0.011, 0.039));
                    // An object slips off the fingers in a long push.
                    let run_up = (ahead * DVec2::new(slant, 1.0)).normalize();
                    [
                        place_m - (behind_m + RUN_UP_M) * run_up,
                        place_m + way_m.clamp_length_max(0.2) - behind_m * ahead,
                    ]
                },
            )
        },
    );
    let [from_m, to_m] = pushes.find(|[from_m, _]| from_m.x < SHELF_M[0].x + 0.005)?;
    let from_m = from_m.with_x(from_m.x.min(SHELF_M[0].x - 0.018));
    Some(vec![(vec![from_m.x, from_m.y, to_m.x, to_m.y], Push::STEPS)])
}

fn lift(world: &World) -> Option<Moves> {
    /// From the palm to the cube's centre.
    const DEPTH_M: f64 = 0.115;
    const CARRY_M: f64 = 0.52;
    const OPEN_RAD: [f64; 2] = [0.95, 0.6];
    const SQUEEZE_RAD: [f64; 2] = [0.2, 0.3];
    const LATEST_START: u32 = 7500;
    let (errand, cube) = (world.goal().errands[0], world.rig().loose_poses().next()?);
    let (from_m, to_m) = (cube.position_m, errand.target.position_m + 0.004 * DVec3::Z);
    (from_m.distance(to_m) > 0.02 && from_m.z > TABLE_M[1].z && world.steps() < LATEST_START)
        .then_some(())?;

    let is_x_level = (cube.rotation * DVec3::X).z.abs() < 0.5;
    let face = if is_x_level { cube.rotation } else { cube.rotation * turn(DVec3::Z, FRAC_PI_2) };
    let yaw = (yaw_rad(face) + FRAC_PI_4).rem_euclid(FRAC_PI_2) - FRAC_PI_4;
    let palm_for = |centre_m: DVec3| {
        // Far places are in reach only with the fingers tilted away from the base.
        let out_m = (centre_m - BASE_M).with_z(0.0);
        let lean_rad = ((out_m.length() - 0.62) * 4.0).clamp(0.0, 1.0);
        let rotation: DQuat = rotation_by(out_m.normalize().cross(DVec3::Z) * lean_rad)
            * turn(DVec3::Z, yaw)
            * pointing_down();
        Pose { position_m: centre_m - rotation * DVec3::Z * DEPTH_M, rotation }
    };
    let command = |centre_m, fingers_rad: [f64; 2]| {
        let palm = palm_for(centre_m);
        [&palm.position_m.to_array()[..], &palm.rotation.to_array(), &fingers_rad].concat()
    };
    let over = |place_m: DVec3| place_m.with_z(CARRY_M);
    let mut moves = Moves::new();
    if world.palm().position_m.z > 1.0 {
        moves.push((command(DVec3::new(-0.15, 0.0, 0.62), OPEN_RAD), 200));
    }
    moves.push((command(over(from_m), OPEN_RAD), 120));
    let legs = [
        (over(from_m), from_m, OPEN_RAD),
        (from_m, from_m, SQUEEZE_RAD),
        (from_m, over(from_m), SQUEEZE_RAD),
        (over(from_m), over(to_m), SQUEEZE_RAD),
        (over(to_m), to_m, SQUEEZE_RAD),
        (to_m, to_m, OPEN_RAD),
        (to_m, over(to_m), OPEN_RAD),
    ];
    for (start_m, end_m, fingers_rad) in legs {
        let pieces = (start_m.distance(end_m) / 0.02) as u32 + 1;
        let place_m = |piece| start_m.lerp(end_m, f64::from(piece) / f64::from(pieces));
        moves.extend((1..=pieces).map(|piece| (command(place_m(piece), fingers_rad), 12)));
        moves.push((command(end_m, fingers_rad), if start_m == end_m { 100 } else { 40 }));
    }
    Some(moves)
}
