//! From an arm's seven angles to its tool's pose, and back.

use glam::{DQuat, DVec3};
use rapier3d::na::{SMatrix, SVector};
use sim_core::scene::{Model, Pose, turn};

use super::arms::Arm;

pub const ARM_JOINTS: usize = 7;
pub type Angles = [f64; ARM_JOINTS];

/// The most that any joint turns in one round, so that the straight-line guess holds.
const MAX_STRIDE_RAD: f64 = 0.3;

pub struct Chain {
    /// Each joint's frame in the one before, its axis and its range.
    joints: Vec<(Pose, DVec3, [f64; 2])>,
    last_from_tool: Pose,
}

/// Damped least squares.
#[derive(Clone, Copy)]
pub struct Search {
    pub damping: f64,
    pub max_rounds: usize,
    /// In metres and radians together.
    pub tolerance: f64,
    /// Angles to lean towards, as far as that leaves the tool where it is.
    pub posture_rad: Option<Angles>,
}

impl Chain {
    pub fn of(model: &Model, arm: &Arm) -> Self {
        let ancestors = std::iter::successors(model.body_named(arm.tool), |&body| {
            Some(model.bodies[body].parent).filter(|&parent| parent != 0)
        });
        let (mut joints, mut offset) = (Vec::new(), Pose::default());
        for &body in ancestors.collect::<Vec<_>>().iter().rev() {
            offset = offset * model.bodies[body].parent_from_body;
            if let [joint] = &model.joints[model.bodies[body].joints.clone()] {
                let range = joint.range.unwrap_or([f64::MIN, f64::MAX]);
                joints.push((std::mem::take(&mut offset), joint.axis, range));
            }
        }
        Self { joints, last_from_tool: offset }
    }

    pub fn tool_pose(&self, angles_rad: &Angles) -> Pose {
        self.walk(angles_rad).0
    }

    /// The tool's pose, and each joint's place and axis in the world.
    fn walk(&self, angles_rad: &Angles) -> (Pose, [(DVec3, DVec3); ARM_JOINTS]) {
        let mut pose = Pose::default();
        let axes = std::array::from_fn(|at| {
            let (offset, axis, _) = self.joints[at];
            pose = pose * offset;
            pose.rotation *= turn(axis, angles_rad[at]);
            (pose.position_m, pose.rotation * axis)
        });
        (pose * self.last_from_tool, axes)
    }

    /// Angles within the joints' ranges that put the tool at the goal, or as near as was found.
    pub fn solve(&self, goal: Pose, mut angles_rad: Angles, search: Search) -> Angles {
        const POSTURE_SHARE: f64 = 0.1;
        for _ in 0..search.max_rounds {
            let (tool, axes) = self.walk(&angles_rad);
            let stacked = |shift: DVec3, turn: DVec3| {
                SVector::<f64, 6>::new(shift.x, shift.y, shift.z, turn.x, turn.y, turn.z)
            };
            let error = stacked(
                goal.position_m - tool.position_m,
                rotation_vector(goal.rotation * tool.rotation.conjugate()),
            );
            if error.norm() < search.tolerance {
                break;
            }
            let jacobian = SMatrix::<f64, 6, ARM_JOINTS>::from_columns(
                &axes.map(|(place_m, axis)| stacked(axis.cross(tool.position_m - place_m), axis)),
            );
            // Leaning disturbs the tool a little, so a tool that is to stay still gets none.
            let share = (2.0 * error.norm()).min(POSTURE_SHARE);
            let lean = SVector::from_fn(|at, _| {
                search.posture_rad.map_or(0.0, |usual| share * (usual[at] - angles_rad[at]))
            });
            let damped = jacobian * jacobian.transpose() + SMatrix::identity() * search.damping;
            let Some(factors) = damped.cholesky() else { break };
            let stride = lean + jacobian.transpose() * factors.solve(&(error - jacobian * lean));
            let (scale, before) = ((MAX_STRIDE_RAD / stride.amax()).min(1.0), angles_rad);
            for (at, (_, _, [low, high])) in self.joints.iter().enumerate() {
                angles_rad[at] = (angles_rad[at] + scale * stride[at]).clamp(*low, *high);
            }
            // Out of reach, it comes to rest short of the goal.
            let moved = SVector::from(angles_rad) - SVector::from(before);
            if moved.amax() < search.tolerance * search.damping {
                break;
            }
        }
        angles_rad
    }
}

/// The axis times the angle, the short way round.
pub fn rotation_vector(rotation: DQuat) -> DVec3 {
    let rotation = if rotation.w < 0.0 { -rotation } else { rotation };
    rotation.xyz().normalize_or_zero() * 2.0 * libm::atan2(rotation.xyz().length(), rotation.w)
}

pub fn rotation_by(vector_rad: DVec3) -> DQuat {
    turn(vector_rad.normalize_or_zero(), vector_rad.length())
}
