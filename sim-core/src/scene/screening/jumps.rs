//! Free objects that move too far in one step.

use glam::DVec3;

use super::{Anomaly, Kind, SETTLING_SECS, STILL_M, Screen, Thing};
use crate::scene::GRAVITY_M_PER_SEC2;

/// Displacement allowed beyond the recorded velocities, for an object that nothing touches.
const UNTOUCHED_SLACK_M: f64 = 0.008;
/// Further speed allowed when it may be in contact: an impact can start and stop it between two states.
const TOUCHED_SLACK_M_PER_SEC: f64 = 1.5;
const UNTOUCHED_SLACK_RAD_PER_SEC: f64 = 30.0;
/// Displacement allowed without a cause, in a pose-only log and in a record with velocities.
const UNCAUSED_SLACK_M: [f64; 2] = [0.006, 0.02];
const UNCAUSED_SLACK_M_PER_SEC: f64 = 0.02;
/// The speed at which a contact may eject an object, beyond twice the pusher's speed. PyBullet's
/// arm can press an object 10 cm into the table, and then releases it at several metres a second.
const EJECTION_M_PER_SEC: f64 = 4.0;
/// The rate at which the bound on an untouched object's speed decays.
const DECELERATION_M_PER_SEC2: f64 = 4.0;

impl Screen<'_> {
    /// The first step in which the object moves or turns farther than its recorded velocities allow.
    pub(super) fn find_velocity_mismatch(&self, thing: &Thing) -> Option<Anomaly> {
        let body = thing.root;
        self.steps().find_map(|(state, secs)| {
            let before = self.get_recorded_speeds(thing, state - 1)?;
            let after = self.get_recorded_speeds(thing, state)?;
            let [speed, spin] = [0, 1].map(|index| before[index].max(after[index]));
            let [from, to] = [state - 1, state].map(|state| self.track.poses(state)[body]);
            let displacement_m = to.position_m - from.position_m;
            // It may have fallen and landed between the two states.
            let fall_m = (-displacement_m.z).clamp(0.0, GRAVITY_M_PER_SEC2 * secs * secs / 2.0);
            let excess_m = (displacement_m + fall_m * DVec3::Z).length()
                - 2.0 * speed * secs
                - UNTOUCHED_SLACK_M;
            let find_push_m = || self.find_push_m(body, &thing.solid, state);
            // An object that was moving in the previous step may have bounced in this one.
            let was_moving = self.is_settling(thing, state) || thing.is_driven[state - 1];
            let compute_contact_slack_m = || match find_push_m() {
                None if !was_moving => 0.0,
                // At rest in both states, it went at most twice as fast as what struck it.
                Some(push_m) if !was_moving && speed * secs < STILL_M => {
                    2.0 * push_m - UNTOUCHED_SLACK_M
                }
                _ => TOUCHED_SLACK_M_PER_SEC * secs,
            };
            if excess_m > 0.0 && excess_m > compute_contact_slack_m() {
                let kind = Kind::Jump { body, distance_m: displacement_m.length() };
                return Some(Anomaly { state, kind });
            }
            let angle_rad = from.angle_to_rad(to);
            (angle_rad > (2.0 * spin + UNTOUCHED_SLACK_RAD_PER_SEC) * secs
                && !was_moving
                && find_push_m().is_none())
            .then_some(Anomaly { state, kind: Kind::Flip { body, angle_rad } })
        })
    }

    /// The first step in which the object moves farther than its earlier motion, gravity or a push
    /// allows. Only the first state's velocity is used, so forged velocities excuse nothing.
    pub(super) fn find_uncaused_jump(&self, thing: &Thing) -> Option<Anomaly> {
        let (body, motion) = (thing.root, self.track.motion);
        let slack_m = UNCAUSED_SLACK_M[usize::from(motion.has_velocities())];
        let mut max_speed = 2.0 * self.get_recorded_point_speed(thing, 0).unwrap_or(0.0);
        let mut previous_state = 0;
        self.steps().find_map(|(state, secs)| {
            let follows_gap = std::mem::replace(&mut previous_state, state) + 1 != state;
            if follows_gap || motion.is_cut(state, body) || self.is_settling(thing, state) {
                max_speed = EJECTION_M_PER_SEC;
                return None;
            }
            let [from, to] =
                [state - 1, state].map(|state| self.track.poses(state)[body].position_m);
            let distance_m = from.distance(to);
            let fall_m = if max_speed > 0.0 { distance_m } else { from.z - to.z }
                .clamp(0.0, GRAVITY_M_PER_SEC2 * secs * secs);
            let required_speed = (distance_m - slack_m - fall_m) / secs - UNCAUSED_SLACK_M_PER_SEC;
            let is_explained = required_speed <= max_speed
                || self.can_push_to_speed(required_speed, thing, state)
                || self.may_be_ejected(thing, state);
            let travel_m = Some(thing.travel_m[state]).filter(|&travel_m| travel_m > STILL_M);
            max_speed = (2.0 * travel_m.unwrap_or(0.0) / secs)
                .max(max_speed - DECELERATION_M_PER_SEC2 * secs);
            (!is_explained).then_some(Anomaly { state, kind: Kind::Jump { body, distance_m } })
        })
    }

    /// Whether a push at `state`, or within `SETTLING_SECS` before it, could give the object `speed`.
    fn can_push_to_speed(&self, speed: f64, thing: &Thing, state: usize) -> bool {
        let motion = self.track.motion;
        let compute_age_secs = |earlier: usize| motion.time_secs(state) - motion.time_secs(earlier);
        let recent =
            (1..=state).rev().take_while(|&earlier| compute_age_secs(earlier) < SETTLING_SECS);
        recent.filter(|&earlier| thing.travel_m[earlier] > STILL_M).any(|earlier| {
            self.find_push_m(thing.root, &thing.solid, earlier).is_some_and(|push_m| {
                let launch_speed = 2.0 * push_m / self.step_secs(earlier)
                    + EJECTION_M_PER_SEC
                    + GRAVITY_M_PER_SEC2 * self.step_secs(state);
                launch_speed - DECELERATION_M_PER_SEC2 * compute_age_secs(earlier) >= speed
            })
        })
    }
}
