//! The Panda under LIBERO's actions: each moves and turns the hand from where it is.

use glam::{DQuat, DVec3};
use sim_core::place::tabletop::Action;
use sim_core::place::{ASKED_M, ASKED_RAD, STEPS_PER_SEC};
use sim_core::robots::JOINTS;
use sim_core::robots::panda::{FINGER_TRAVEL_M, HOME_RAD};
use sim_core::scene::{Model, Pose};

use crate::rig::Rig;
use crate::rig::arms::PANDA;
use crate::rig::kinematics::{ARM_JOINTS, Angles, Chain, Search, rotation_by};

pub const STILL_AND_OPEN: Action = [0.0, 0.0, 0.0, 0.0, 0.0, 0.0, -1.0];
const STEPS_PER_ACTION: u32 = 5;
/// Of the physics.
pub const STEP_SECS: f64 = 1.0 / STEPS_PER_SEC / STEPS_PER_ACTION as f64;

/// It covers a quarter of what an action asks before the next, as LIBERO's does.
const GAIN_PER_SEC: f64 = 5.6;
const MAX_SPEED_RAD_PER_SEC: f64 = 2.175;
/// The motors yield, so they are pulled back to where they should be, lest a load drag them down.
const CATCH_UP_PER_SEC: f64 = 20.0;
const MAX_LAG_RAD: f64 = 0.004;
const FINGER_SPEED_M_PER_SEC: f64 = 0.1;
const FOLLOWING: Search =
    Search { damping: 0.002, max_rounds: 3, tolerance: 1e-6, posture_rad: Some(HOME_RAD) };

pub struct Hand {
    chain: Chain,
    /// Where the joints would be if nothing had held them back.
    due_rad: Angles,
    /// The last that was asked for.
    rotation: DQuat,
    is_closing: bool,
}

impl Hand {
    /// With the joints that put it, open, so far from its usual place.
    pub fn starting(model: &Model, offset_m: DVec3) -> (Self, Vec<f64>) {
        let chain = Chain::of(model, &PANDA);
        let goal = Pose::at(offset_m) * chain.tool_pose(&HOME_RAD);
        let due_rad = chain.solve(goal, HOME_RAD, Search { max_rounds: 30, ..FOLLOWING });
        let joints = [&due_rad[..], &[FINGER_TRAVEL_M, -FINGER_TRAVEL_M]].concat();
        (Self { chain, due_rad, rotation: goal.rotation, is_closing: false }, joints)
    }

    pub fn grip(&self, rig: &Rig) -> Pose {
        self.chain.tool_pose(&rig.arm_angles_rad())
    }

    /// Moves and turns are along the world's axes. With no turn, or 0 for the gripper, that goal stays.
    pub fn drive(&mut self, rig: &mut Rig, action: Action) {
        let action = action.map(|number| f64::from(number.clamp(-1.0, 1.0)));
        self.is_closing = action[6] > 0.0 || (action[6] == 0.0 && self.is_closing);
        let grip = self.chain.tool_pose(&self.due_rad);
        let turn_rad = ASKED_RAD * DVec3::from_slice(&action[3..]);
        if turn_rad != DVec3::ZERO {
            self.rotation = rotation_by(turn_rad) * grip.rotation;
        }
        let goal = Pose {
            position_m: grip.position_m + ASKED_M * DVec3::from_slice(&action),
            rotation: self.rotation,
        };
        let goal_rad = self.chain.solve(goal, self.due_rad, FOLLOWING);
        let opening =
            if self.is_closing { -FINGER_SPEED_M_PER_SEC } else { FINGER_SPEED_M_PER_SEC };
        for _ in 0..STEPS_PER_ACTION {
            let wanted: Angles =
                std::array::from_fn(|at| GAIN_PER_SEC * (goal_rad[at] - self.due_rad[at]));
            // Slowing every joint alike keeps the hand on its course.
            let fastest =
                wanted.iter().fold(MAX_SPEED_RAD_PER_SEC, |most, speed| speed.abs().max(most));
            let (joints, mut speeds) = (rig.joints(), [opening; JOINTS]);
            speeds[JOINTS - 1] = -opening;
            for at in 0..ARM_JOINTS {
                let speed = wanted[at] * MAX_SPEED_RAD_PER_SEC / fastest;
                let lag_rad = (self.due_rad[at] - joints[at]).clamp(-MAX_LAG_RAD, MAX_LAG_RAD);
                speeds[at] = speed + CATCH_UP_PER_SEC * lag_rad;
                self.due_rad[at] = joints[at] + lag_rad + speed * STEP_SECS;
            }
            rig.step(&speeds);
        }
    }
}

/// For scripts: the action that heads for a goal so far off.
pub fn action_towards(shift_m: DVec3, twist_rad: DVec3, is_closing: bool) -> Action {
    // An action is followed for a quarter of the way, so asking for more arrives sooner.
    const GAIN: f64 = 2.0;
    let within_one = |asked: DVec3| (asked / asked.abs().max_element().max(1.0)).to_array();
    let [x, y, z] = within_one(GAIN * shift_m / ASKED_M);
    let [roll, pitch, yaw] = within_one((GAIN * twist_rad / ASKED_RAD).clamp_length_max(0.6));
    // Three places keep the files short.
    let action = [x, y, z, roll, pitch, yaw, if is_closing { 1.0 } else { -1.0 }];
    action.map(|number| (libm::round(1000.0 * number) / 1000.0 + 0.0) as f32)
}
