//! Who is to thank for what an object does: the robot, the evaluator, or nobody that we can name.

use super::log::Object;
use super::measure::Scene;

/// The robot takes charge of what it touches by moving its hand so far, or its fingers.
const HAND_MOVE_M: f64 = 0.01;
pub(super) const FINGER_MOVE_M: f64 = 0.005;
const LOOK_AHEAD_SECS: [f64; 2] = [0.1, 0.2];
/// What the evaluator has set going is at rest by then.
const SETTLING_SECS: f64 = 2.0;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Charge {
    Nobody,
    Robot,
    Evaluator {
        since: usize,
    },
    /// It lay still while the evaluator moved something else, which may knock it.
    Exposed {
        since: usize,
        was_robots: bool,
    },
    /// `why` follows the object's name.
    Unknown {
        since: usize,
        why: &'static str,
    },
}

impl Charge {
    pub fn after_a_jump(state: usize) -> Self {
        Self::Unknown { since: state, why: "jumped there with no intervention on record" }
    }

    /// `moved` says whether the evaluator is moving this object, and whether any.
    pub fn next(self, scene: &Scene, object: Object, moved: [bool; 2]) -> Self {
        let (log, state) = (scene.log, scene.state);
        let [before, now] =
            [state.saturating_sub(1), state].map(|state| scene.grip(object, state).unwrap_or(0));
        // Looking a little ahead tells a real move from a sensor's noise.
        let ahead = || LOOK_AHEAD_SECS.map(|secs| log.state_at(log.times_secs[state] + secs));
        let has_acted_since = |since: usize| {
            let has_gripped = |at: &usize| {
                log.openings_m
                    .get(*at)
                    .is_some_and(|it| (it - log.openings_m[since]).abs() >= FINGER_MOVE_M)
            };
            let has_moved = |at: &usize| {
                log.gripper_m
                    .get(*at)
                    .is_some_and(|it| it.distance(log.gripper_m[since]) >= HAND_MOVE_M)
            };
            // A thing that is put against the hand may push it, so any actions have to bear the move out.
            log.efforts.get(state).is_none_or(|&now| now > log.efforts[since])
                && (ahead().iter().all(has_moved) || ahead().iter().all(has_gripped))
        };
        let is_touched = before + now > 0;
        // A large thing may be held farther from its origin than the gripper's reach.
        let may_be_touched =
            || (scene.is_official || !scene.has_contacts(object)) && scene.is_moving(object);
        let is_long = |since: usize| log.times_secs[state] - log.times_secs[since] > SETTLING_SECS;
        match self {
            _ if moved[0] => Self::Evaluator { since: state },
            Self::Nobody | Self::Robot if moved[1] && now == 0 && !scene.is_moving(object) => {
                Self::Exposed { since: state, was_robots: self == Self::Robot }
            }
            Self::Exposed { was_robots, .. } if moved[1] => {
                Self::Exposed { since: state, was_robots }
            }
            Self::Nobody
                if (is_touched || may_be_touched())
                    && (log.gripper_m.is_empty() || has_acted_since(0)) =>
            {
                Self::Robot
            }
            Self::Evaluator { since }
            | Self::Exposed { since, .. }
            | Self::Unknown { since, .. }
                if is_touched && has_acted_since(since) =>
            {
                Self::Robot
            }
            Self::Exposed { since, was_robots } if is_long(since) && scene.has_rested(object) => {
                if was_robots {
                    Self::Robot
                } else {
                    Self::Nobody
                }
            }
            Self::Evaluator { since } if before == 2 && now < 2 && log.openings_m.is_empty() => {
                Self::Unknown { since, why: "left the fingers, and the record lacks their opening" }
            }

            Self::Evaluator { since }
                if is_long(since)
                    && scene.is_moving(object)
                    && (log.gripper_m.is_empty() || has_acted_since(since)) =>
            {
                Self::Unknown {
                    since,
                    why: "moved well after an intervention, and the record does not show by whom",
                }
            }
            _ => self,
        }
    }
}
