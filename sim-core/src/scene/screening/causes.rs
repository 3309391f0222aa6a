//! Attributes motion to a cause, so that two forged objects cannot explain each other's motion.

use super::{SETTLING_SECS, STILL_M, Screen, Thing};
use crate::scene::{GRAVITY_M_PER_SEC2, Role, Solid};

/// How much farther than in the previous step an object may fall or roll.
const MAX_ACCELERATION_SLACK_M: f64 = 0.004;
/// Bodies closer than this, plus the pusher's own travel, may have touched during a step.
const PUSH_REACH_M: f64 = 0.02;
/// Deeper than the penetration of an object at rest on MuJoCo's soft contacts.
const START_OVERLAP_M: f64 = 0.001;
/// MuJoCo can eject a moving object that is deeper than this in another body at any speed.
const EJECTION_DEPTH_M: f64 = 0.005;

impl Screen<'_> {
    /// Fills `starts_in_overlap` and `is_driven` of every thing.
    pub(super) fn trace_causes(&mut self) {
        for thing in &mut self.things {
            thing.is_driven = thing
                .travel_m
                .iter()
                .map(|&travel_m| thing.role != Role::Loose && travel_m > STILL_M)
                .collect();
        }
        let loose: Vec<_> = (0..self.things.len())
            .filter(|&index| self.things[index].role == Role::Loose)
            .collect();
        // True from a push or a reset until the object next comes to rest.
        let mut is_coasting = vec![false; self.things.len()];
        for &index in &loose {
            let thing = &self.things[index];
            // Only recorded velocities bound an ejection, so a pose-only log gets no allowance.
            let Some(speed) = self.get_recorded_point_speed(thing, 0) else { continue };
            is_coasting[index] = speed > 0.0;
            self.things[index].starts_in_overlap = self.is_penetrating(thing, 0, START_OVERLAP_M);
        }
        for state in self.track.states().skip(1) {
            // The second pass propagates a push from one object to the next.
            for &index in loose.iter().chain(&loose) {
                let thing = &self.things[index];
                let is_moving = thing.travel_m[state] > STILL_M;
                is_coasting[index] = self.track.motion.is_cut(state, thing.root)
                    || self.is_settling(thing, state)
                    || (is_moving
                        && (is_coasting[index]
                            || self.find_push_m(thing.root, &thing.solid, state).is_some()));
                self.things[index].is_driven[state] =
                    is_moving && (is_coasting[index] || self.is_falling_or_rolling(thing, state));
            }
        }
    }

    /// Whether the object is more than `depth_m` inside another body.
    fn is_penetrating(&self, thing: &Thing, state: usize, depth_m: f64) -> bool {
        let poses = self.track.poses(state);
        self.others(thing.root).any(|other| thing.solid.is_within(&other.solid, poses, -depth_m))
    }

    /// Whether the solver may have ejected the object in the step that ends at `state`. Only the
    /// recorded velocities bound such a step.
    pub(super) fn may_be_ejected(&self, thing: &Thing, state: usize) -> bool {
        self.track.motion.has_velocities()
            && thing.is_driven[state - 1]
            && self.is_penetrating(thing, state - 1, EJECTION_DEPTH_M)
    }

    /// Whether the solver may still be ejecting the object from its start pose. LIBERO's official
    /// start states put objects several centimetres into the table or the floor.
    pub(super) fn is_settling(&self, thing: &Thing, state: usize) -> bool {
        let motion = self.track.motion;
        thing.starts_in_overlap && motion.time_secs(state) - motion.time_secs(0) <= SETTLING_SECS
    }

    /// The travel of the fastest robot or driven body that may have touched `solid` during the step
    /// that ends at `state`, or `None` if there is no such body.
    pub(super) fn find_push_m(&self, root: usize, solid: &Solid, state: usize) -> Option<f64> {
        let compute_push = |other: &Thing| {
            let can_push =
                other.role == Role::Robot || other.is_driven[state] || other.is_driven[state - 1];
            // A body that rebounds within a step has travelled farther than its two poses show.
            let travel_m = other.travel_m[state].max(other.travel_m[state - 1]);
            let is_in_reach = |state: usize| {
                solid.is_within(&other.solid, self.track.poses(state), PUSH_REACH_M + travel_m)
            };
            (can_push && (is_in_reach(state - 1) || is_in_reach(state))).then_some(travel_m)
        };
        self.others(root).filter_map(compute_push).reduce(f64::max)
    }

    /// Falling and rolling need no push, but they start gradually.
    fn is_falling_or_rolling(&self, thing: &Thing, state: usize) -> bool {
        let secs = self.step_secs(state);
        let [from, to] = [state - 1, state].map(|state| self.track.poses(state)[thing.root]);
        let (travel_m, turned_m) =
            (thing.travel_m[state], from.angle_to_rad(to) * thing.solid.sphere_m().1);
        let is_gradual = travel_m
            <= 2.0 * thing.travel_m[state - 1]
                + GRAVITY_M_PER_SEC2 * secs * secs
                + MAX_ACCELERATION_SLACK_M;
        is_gradual
            && (from.position_m.z - to.position_m.z > 0.1 * travel_m || turned_m > 0.25 * travel_m)
    }
}
