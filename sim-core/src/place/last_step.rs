//! What the last action could have changed, since the state after it is not recorded.
//!
//! The bound is generous. Within it an episode is undecided, and its claim is unchecked.

use glam::DVec3;

use super::condition::Condition;
use super::judge::Judgement;
use super::rule::Rule;
use super::{ASKED_M, ASKED_RAD, STEPS_PER_SEC};
use crate::scene::{GRAVITY_M_PER_SEC2, JointKind, Model, Role, Solid, Track};

const STEP_SECS: f64 = 1.0 / STEPS_PER_SEC;

/// From the middle of the fingertips to the far side of what they hold.
const HELD_LEVER_M: f64 = 0.05;
/// The share of a commanded displacement that the hand may add to its motion in one step. robosuite's
/// critically damped controller, at a gain of 150, achieves 0.13.
const MAX_RESPONSE: f64 = 0.5;
const FINGER_TRAVEL_M: f64 = 0.01;
/// The smallest knob's radius.
const KNOB_M: f64 = 0.02;
/// The shortest lever arm on a door, as a share of its bounding radius.
const MIN_LEVER_SHARE: f64 = 0.5;
/// A thing that moves less in a step is at rest, and may creep as far again.
const CREEP_M: f64 = 1e-4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LastStep {
    pub could_end_true: bool,
    pub could_end_false: bool,
}

/// An `action` that was not recorded is taken to be the largest.
pub fn last_step(
    rule: &Rule,
    judgement: &Judgement,
    track: &Track,
    action: Option<[f64; 6]>,
) -> LastStep {
    let last = track.states().end - 1;
    let (mut could_end_true, mut could_end_false) = (true, false);
    for (clause, readings) in rule.clauses.iter().zip(&judgement.readings) {
        let bodies = [clause.object, clause.target].into_iter().flatten();
        let model = track.model();
        // A region on a cabinet's frame stays put, however the cabinet's drawers move.
        let movable = bodies.filter(|&body| clause.object.is_none() || model.can_move(body));
        let moving_m: f64 =
            movable.map(|body| reach_m(track, model.bodies[body].root, action)).sum();
        for (condition, readings) in clause.conditions.iter().zip(readings) {
            let reach = match condition {
                Condition::Joints { kind: JointKind::Hinge, positions_at, .. } => {
                    (moving_m + CREEP_M) / compute_lever_m(model, positions_at)
                }
                // A region that turns may also change its size.
                Condition::Over { .. } => 2.0 * moving_m + CREEP_M,
                _ => moving_m + CREEP_M,
            };
            let reading = readings[last];
            could_end_true &= match condition {
                // A reading's gap is capped, so it is measured again here.
                Condition::Contact { solids: [own, other] } => {
                    own.is_within(other, track.poses(last), reach)
                }
                _ => reading.shortfall <= reach,
            };
            could_end_false |= !reading.holds || (moving_m > 0.0 && -reading.shortfall <= reach);
        }
    }
    LastStep { could_end_true, could_end_false }
}

/// The shortest lever arm at which the hand can turn one of the hinges at `position_indices`.
fn compute_lever_m(model: &Model, position_indices: &[usize]) -> f64 {
    let hinges = model.joints.iter().filter(|joint| position_indices.contains(&joint.position_at));
    let radii_m = hinges.map(|joint| Solid::of(model, |geom| geom.body == joint.body).sphere_m().1);
    (MIN_LEVER_SHARE * radii_m.fold(f64::INFINITY, f64::min)).max(KNOB_M)
}

/// How far a thing could move in the next step: by its own speed, by a push, and by falling.
fn reach_m(track: &Track, root: usize, action: Option<[f64; 6]>) -> f64 {
    let (model, last) = (track.model(), track.states().end - 1);
    if model.joints_under(root).next().is_none() {
        return 0.0;
    }
    let (before, poses) = (track.poses(last.saturating_sub(1)), track.poses(last));
    // A copy that keeps only some of the states has longer steps, and actions that it does not tell.
    let step_secs = (track.motion.time_secs(last) - track.motion.time_secs(last.saturating_sub(1)))
        .max(STEP_SECS);
    let action = action.filter(|_| step_secs < 1.5 * STEP_SECS).unwrap_or([1.0; 6]);
    let [shift, twist] =
        [0, 3].map(|at| DVec3::from_slice(&action[at..]).clamp(-DVec3::ONE, DVec3::ONE).length());
    let commanded_m = shift * ASKED_M + twist * ASKED_RAD * HELD_LEVER_M;
    let asked_m = (MAX_RESPONSE * commanded_m + FINGER_TRAVEL_M) * step_secs / STEP_SECS;

    let solid =
        Solid::of(model, |geom| model.bodies[geom.body].root == root && model.can_move(geom.body));
    let push_m = |other: usize| {
        let pusher = Solid::under(model, other);
        let travel_m = match (model.bodies[other].role, pusher.travel_m(before, poses)) {
            (Role::Robot, travel_m) => travel_m + asked_m,
            (_, travel_m) if travel_m > CREEP_M => 2.0 * travel_m,
            _ => return 0.0,
        };
        travel_m - solid.least_gap_m(&pusher, poses, [0.0, travel_m]).max(0.0)
    };
    let pushed_m = model.roots().filter(|&other| other != root).map(push_m).fold(0.0, f64::max);

    let velocities = track.motion.velocities(last);
    let free = model.joints_under(root).find(|joint| joint.kind == JointKind::Free);
    let coasting_m = free.map_or(0.0, |joint| {
        DVec3::from_slice(&velocities[joint.velocity_at..]).length() * step_secs
    });
    let moving_m = solid.travel_m(before, poses).max(coasting_m) + pushed_m;
    let falling_m =
        if free.is_some() { GRAVITY_M_PER_SEC2 * step_secs * step_secs / 2.0 } else { 0.0 };
    if moving_m > CREEP_M || last == 0 { moving_m + falling_m } else { 0.0 }
}
