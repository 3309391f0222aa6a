//! From a command of any mode to the speeds of the motors.

use std::f64::consts::{FRAC_PI_2, PI};

use glam::{DQuat, DVec2, DVec3};
use sim_core::real::{Mode, Push, STEP_SECS};
use sim_core::robots::JOINTS;
use sim_core::scene::{Pose, turn};

use crate::rig::kinematics::{Angles, Chain, Search};

pub type Joints = [f64; JOINTS];

const HOME: Joints = [0.0; JOINTS];
pub const WAYPOINT: Joints = [0.0, 0.0, 0.0, 0.0, 0.0, FRAC_PI_2, FRAC_PI_2, 0.0, 0.0];
/// A target is first held to within this of the present angle, and then to the command limits.
const MAX_LEAD_RAD: Joints = [0.2, 0.2, 0.2, 0.2, 0.2, 0.3, 0.3, 0.1, 0.1];
const ARM_LIMITS_PI: Angles = [0.666, 0.666, 0.944, 0.666, 0.944, 0.666, 0.972];
/// Of the gap to its target, what a motor closes in a step.
const SHARE: f64 = 0.1;
const SEARCH: Search =
    Search { damping: 0.05, max_rounds: 150, tolerance: 0.001, posture_rad: None };
const STRAIGHT_RAD: f64 = 0.05;
/// Of the shoulder, the elbow and the wrist.
const BENT_RAD: [f64; 3] = [0.4, -1.2, 1.5];
/// Of the palm in a macro action: over the objects, and among them.
const HEIGHTS_M: [f64; 2] = [0.60, 0.46];
const PIECE_M: f64 = 0.05;
const PUSH_STEPS: u32 = 500;
/// Anything farther is as far out of reach, and nothing overflows.
const FAR_M: f64 = 10.0;

/// The palm's, as a macro action holds it: roll 0, pitch 3.14, yaw -1.57.
pub fn pointing_down() -> DQuat {
    #[expect(clippy::approx_constant, reason = "the official simulator's own rounding")]
    let (pitch_rad, yaw_rad) = (3.14, -1.57);
    turn(DVec3::Z, yaw_rad) * turn(DVec3::Y, pitch_rad)
}

pub struct Controller {
    mode: Mode,
    chain: Chain,
    /// What the plan was made for.
    asked: Vec<f64>,
    /// Each target, with the step of the plan from which it holds.
    plan: Vec<(u32, Joints)>,
    plan_step: u32,
}

impl Controller {
    pub fn new(mode: Mode, chain: Chain) -> Self {
        Self { mode, chain, asked: Vec::new(), plan: Vec::new(), plan_step: 0 }
    }

    pub fn palm(&self, joints: &Joints) -> Pose {
        self.chain.tool_pose(&arm_of(joints))
    }

    pub fn speeds_rad_per_sec(&mut self, command: &[f32], joints: &Joints) -> Joints {
        let command: Vec<_> =
            command.iter().map(|&it| f64::from(it).clamp(-FAR_M, FAR_M)).collect();
        let wanted = self.target(&command, joints);
        let mut target: Joints = std::array::from_fn(|at| {
            let (led, most) = (MAX_LEAD_RAD[at], ARM_LIMITS_PI.get(at).map(|limit| limit * PI));
            let near = joints[at] + (wanted[at] - joints[at]).clamp(-led, led);
            near.clamp(most.map_or(0.0, |most| -most), most.unwrap_or(FRAC_PI_2))
        });
        target[8] = target[8].min(2.0 * target[7]);
        std::array::from_fn(|at| SHARE * (target[at] - joints[at]) / STEP_SECS)
    }

    /// As in the official simulator, a call for home pauses a plan, and does not end it.
    fn target(&mut self, command: &[f64], joints: &Joints) -> Joints {
        match (self.mode, command) {
            (_, []) => HOME,
            (Mode::Joints, _) => std::array::from_fn(|at| command[at]),
            (Mode::Cartesian, _) => {
                if self.asked != command[..7] {
                    let rotation = glam::DVec4::from_slice(&command[3..]).try_normalize();
                    let rotation = rotation.map_or(DQuat::IDENTITY, DQuat::from_vec4);
                    let palm = Pose { position_m: DVec3::from_slice(command), rotation };
                    (self.asked, self.plan) =
                        (command[..7].to_vec(), vec![(0, self.reach(palm, joints))]);
                }
                std::array::from_fn(|at| if at < 7 { self.plan[0].1[at] } else { command[at] })
            }
            (Mode::MacroAction, _) => {
                if self.asked != command || self.plan_step == Push::STEPS {
                    let ends_m = [0, 2].map(|at| DVec2::from_slice(&command[at..]));
                    (self.asked, self.plan, self.plan_step) =
                        (command.to_vec(), self.push(ends_m), 0);
                }
                self.plan_step += 1;
                self.plan.iter().rfind(|(from, _)| *from < self.plan_step).map_or(HOME, |it| it.1)
            }
        }
    }

    fn reach(&self, palm: Pose, from: &Joints) -> Joints {
        let mut start_rad = arm_of(from);
        // From a straight arm the search could as well bend the elbow down, into the table.
        if start_rad[3] > -STRAIGHT_RAD {
            [start_rad[1], start_rad[3], start_rad[5]] = BENT_RAD;
        }
        let angles_rad = self.chain.solve(palm, start_rad, SEARCH);
        std::array::from_fn(|at| angles_rad.get(at).copied().unwrap_or(0.0))
    }

    fn push(&self, [start_m, end_m]: [DVec2; 2]) -> Vec<(u32, Joints)> {
        let [over_m, among_m] = HEIGHTS_M;
        let pieces = ((start_m.distance(end_m) / PIECE_M) as u32 + 1).min(PUSH_STEPS);
        let along = (1..=pieces).map(|piece| {
            let place_m = start_m.lerp(end_m, f64::from(piece) / f64::from(pieces));
            (250 + (piece - 1) * (PUSH_STEPS / pieces), place_m.extend(among_m))
        });
        let places = [(100, start_m.extend(over_m)), (200, start_m.extend(among_m))]
            .into_iter()
            .chain(along)
            .chain([(750, end_m.extend(over_m))]);
        let reached = places.scan(WAYPOINT, |before, (step, position_m)| {
            *before = self.reach(Pose { position_m, rotation: pointing_down() }, before);
            Some((step, *before))
        });
        [(0, WAYPOINT)].into_iter().chain(reached).chain([(800, WAYPOINT), (900, HOME)]).collect()
    }
}

fn arm_of(joints: &Joints) -> Angles {
    std::array::from_fn(|at| joints[at])
}
