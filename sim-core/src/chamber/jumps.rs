//! Objects that are somewhere else in the next state, with no record to say who moved them.

use super::log::{Log, Object};
use crate::scene::GRAVITY_M_PER_SEC2;

/// Noise, and the lever of a thing that turns in the hand.
const SLACK_M: f64 = 0.03;
/// Within this, the hand may swing a thing faster than it moves itself.
const NEAR_M: f64 = 0.4;
/// Of what is not logged: a gripper, or a hand at a hinge.
const UNSEEN_M_PER_SEC: f64 = 2.0;
const HINGE_SLACK_RAD: f64 = 0.1;
const HINGE_RAD_PER_SEC: f64 = 8.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Jump {
    pub object: Object,
    /// The first after it.
    pub state: usize,
    /// In metres, or radians for a hinge.
    pub size: f64,
    pub is_of_hinge: bool,
}

/// In the order of their states.
pub fn unrecorded(log: &Log) -> Vec<Jump> {
    if log.is_resimulated {
        return Vec::new();
    }
    let moves: Vec<_> = log.moves().collect();
    let is_recorded = |jump: &Jump| {
        moves.iter().any(|&(object, [first, last])| {
            object == jump.object && (first..=last).contains(&jump.state)
        })
    };
    let at = |state| {
        Object::ALL
            .into_iter()
            .filter_map(move |object| leap(log, object, state))
            .chain(swing(log, state))
    };
    (1..log.times_secs.len()).flat_map(at).filter(|jump| !is_recorded(jump)).collect()
}

fn secs_to(log: &Log, state: usize) -> f64 {
    log.times_secs[state] - log.times_secs[state - 1]
}

/// It may go on as it was going, be pushed by the robot, and fall.
fn leap(log: &Log, object: Object, state: usize) -> Option<Jump> {
    let poses = &log.poses[object as usize];
    let (shift_m, secs) =
        (poses.get(state)?.position_m - poses[state - 1].position_m, secs_to(log, state));
    let coasting_m = match state {
        1 => 0.0,
        _ => {
            poses[state - 1].position_m.distance(poses[state - 2].position_m) * secs
                / secs_to(log, state - 1)
        }
    };
    let pushed_m = log.gripper_m.get(state).map_or(UNSEEN_M_PER_SEC * secs, |now_m| {
        let lever = if now_m.distance(poses[state - 1].position_m) < NEAR_M { 2.0 } else { 1.0 };
        lever * now_m.distance(log.gripper_m[state - 1])
    });
    let unfallen_m =
        shift_m.with_z(shift_m.z - shift_m.z.clamp(-GRAVITY_M_PER_SEC2 * secs * secs, 0.0));
    (unfallen_m.length() > SLACK_M + 1.5 * coasting_m + pushed_m).then_some(Jump {
        object,
        state,
        size: shift_m.length(),
        is_of_hinge: false,
    })
}

fn swing(log: &Log, state: usize) -> Option<Jump> {
    let size = (log.lid_angles_rad.get(state)? - log.lid_angles_rad[state - 1]).abs();
    (size > HINGE_SLACK_RAD + HINGE_RAD_PER_SEC * secs_to(log, state)).then_some(Jump {
        object: Object::Lid,
        state,
        size,
        is_of_hinge: true,
    })
}
