//! Hinge and slide joints that exceed their limits, jump, or move by themselves.

use super::{Anomaly, Kind, MAX_DRIFT_M, STILL_M, Screen};
use crate::scene::{Joint, JointKind, Role, Solid};

/// Limits are soft constraints. PyBullet's, in pose-only logs, yield more than MuJoCo's.
const MAX_PAST_LIMIT_RAD: [f64; 2] = [2.0, 0.5];
const MAX_PAST_LIMIT_M: f64 = 0.05;
/// Over ten times the rated speed of a Panda or an iiwa.
const MAX_ROBOT_RAD_PER_SEC: f64 = 30.0;
const MAX_ROBOT_M_PER_SEC: f64 = 5.0;
/// Speed allowed beyond a robot joint's recorded velocities.
const ROBOT_SLACK_RAD_PER_SEC: f64 = 4.0;
const ROBOT_SLACK_M_PER_SEC: f64 = 1.0;
/// How far a PyBullet contact can displace a joint in a single step.
const POSE_ONLY_SLACK_RAD: f64 = 0.6;
const POSE_ONLY_MAX_RAD_PER_SEC: f64 = 60.0;
/// Displacement allowed beyond a fixture joint's recorded velocities, when nothing touches it.
const UNTOUCHED_SLACK_RAD: f64 = 0.1;
const UNTOUCHED_SLACK_M: f64 = 0.008;
/// The same for a drawer in contact. A knob in contact can turn by any angle within one step.
const TOUCHED_SLACK_M: f64 = 0.075;
const STILL_PER_SEC: f64 = 0.004;

impl Screen<'_> {
    fn get_joint_position(&self, joint: &Joint, state: usize) -> f64 {
        self.track.motion.positions(state)[joint.position_at]
    }

    /// The absolute change of the joint's position in the step that ends at `state`.
    fn compute_joint_travel(&self, joint: &Joint, state: usize) -> f64 {
        (self.get_joint_position(joint, state) - self.get_joint_position(joint, state - 1)).abs()
    }

    /// The recorded speed, or `None` in a pose-only log.
    fn get_joint_speed(&self, joint: &Joint, state: usize) -> Option<f64> {
        self.track.motion.velocities(state).get(joint.velocity_at).map(|velocity| velocity.abs())
    }

    /// The larger recorded speed at either end of the step that ends at `state`.
    fn get_step_speed(&self, joint: &Joint, state: usize) -> Option<f64> {
        Some(self.get_joint_speed(joint, state - 1)?.max(self.get_joint_speed(joint, state)?))
    }

    /// Negative within the joint's range.
    fn compute_limit_excess(&self, joint: &Joint, state: usize) -> Option<f64> {
        let ([low, high], position) = (joint.range?, self.get_joint_position(joint, state));
        Some((low - position).max(position - high))
    }

    pub(super) fn find_limit_violation(&self, index: usize, joint: &Joint) -> Option<Anomaly> {
        let max_excess = match (joint.kind, self.track.model().bodies[joint.body].role) {
            (JointKind::Hinge, Role::Robot) => {
                MAX_PAST_LIMIT_RAD[usize::from(self.track.motion.has_velocities())]
            }
            // A limit's stiffness scales with inertia, so the arm can force a knob far past it.
            (JointKind::Hinge, _) => return None,
            _ => MAX_PAST_LIMIT_M,
        };
        self.track.states().find_map(|state| {
            let by = self.compute_limit_excess(joint, state)?;
            (by > max_excess)
                .then_some(Anomaly { state, kind: Kind::PastLimit { joint: index, by } })
        })
    }

    pub(super) fn find_robot_joint_jump(&self, index: usize, joint: &Joint) -> Option<Anomaly> {
        let (max_speed, slack_per_sec) = match joint.kind {
            JointKind::Hinge => (MAX_ROBOT_RAD_PER_SEC, ROBOT_SLACK_RAD_PER_SEC),
            _ => (MAX_ROBOT_M_PER_SEC, ROBOT_SLACK_M_PER_SEC),
        };
        self.steps().find_map(|(state, secs)| {
            let max_travel = match self.get_step_speed(joint, state) {
                Some(per_sec) if per_sec > max_speed => {
                    return Some(Anomaly { state, kind: Kind::TooFast { joint: index, per_sec } });
                }
                Some(per_sec) => (per_sec + slack_per_sec) * secs,
                None => POSE_ONLY_SLACK_RAD + POSE_ONLY_MAX_RAD_PER_SEC * secs,
            };
            let by = self.compute_joint_travel(joint, state);
            (by > max_travel)
                .then_some(Anomaly { state, kind: Kind::JointJump { joint: index, by } })
        })
    }

    /// A drawer, door or knob that jumps, or starts to move by itself. It may coast after a push.
    pub(super) fn find_fixture_joint_motion(&self, index: usize, joint: &Joint) -> Option<Anomaly> {
        let model = self.track.model();
        let is_in_subtree = |mut body: usize| {
            while body > joint.body {
                body = model.bodies[body].parent;
            }
            body == joint.body
        };
        let part = Solid::of(model, |geom| is_in_subtree(geom.body));
        let [untouched_slack, touched_slack] = match joint.kind {
            JointKind::Hinge => [UNTOUCHED_SLACK_RAD, f64::INFINITY],
            _ => [UNTOUCHED_SLACK_M, TOUCHED_SLACK_M],
        };
        let compute_height_m =
            |state: usize| self.track.poses(state)[joint.body].point(part.sphere_m().0).z;
        // `None` while the part coasts.
        let mut drift_m = (self.get_joint_speed(joint, 0)? < STILL_PER_SEC).then_some(0.0);
        self.steps().find_map(|(state, secs)| {
            let travel_m = part.travel_m(self.track.poses(state - 1), self.track.poses(state));
            if travel_m < STILL_M {
                drift_m = drift_m.or(Some(0.0));
                return None;
            }
            let has_cause = self.compute_limit_excess(joint, state - 1) > Some(untouched_slack)
                || compute_height_m(state - 1) - compute_height_m(state) > 0.01 * travel_m
                || self.find_push_m(model.bodies[joint.body].root, &part, state).is_some();
            drift_m = drift_m.filter(|_| !has_cause).map(|drift_m| drift_m + travel_m);
            let slack = if drift_m.is_some() { untouched_slack } else { touched_slack };
            let by = self.compute_joint_travel(joint, state);
            if by > 2.0 * self.get_step_speed(joint, state)? * secs + slack {
                return Some(Anomaly { state, kind: Kind::JointJump { joint: index, by } });
            }
            (drift_m? > MAX_DRIFT_M)
                .then_some(Anomaly { state, kind: Kind::MovesUntouched { body: joint.body } })
        })
    }
}
