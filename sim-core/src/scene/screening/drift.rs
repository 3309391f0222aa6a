//! Free objects that slide over many steps with nothing pushing them.

use glam::DVec3;

use super::{Anomaly, Kind, MAX_DRIFT_M, SETTLING_SECS, STILL_M, Screen, Thing};
use crate::scene::{GRAVITY_M_PER_SEC2, Role};

/// Motion is classified in segments of at least this net displacement.
const SEGMENT_M: f64 = 0.002;
/// Below the friction coefficient of any surface in these scenes.
const MIN_FRICTION: f64 = 0.1;
/// MuJoCo gives a cylinder on a box one contact point, so it rocks and creeps indefinitely.
const MAX_CREEP_M_PER_SEC: f64 = 0.02;
/// The limit on drift that the recorded velocities do not account for either.
const MAX_UNRECORDED_DRIFT_M: f64 = 0.008;

/// Consecutive steps of one object.
#[derive(Default)]
struct Segment {
    displacement_m: DVec3,
    duration_secs: f64,
    /// The path length of its surface due to tilting.
    tilt_m: f64,
    /// The path length of its surface according to the recorded velocities.
    recorded_travel_m: f64,
}

impl Segment {
    fn is_recorded_in_velocities(&self) -> bool {
        self.recorded_travel_m > 0.25 * self.displacement_m.length()
    }

    /// Whether it falls, rolls, topples or creeps, none of which needs a push.
    fn is_passive(&self) -> bool {
        let distance_m = self.displacement_m.length();
        let is_creep = distance_m < MAX_CREEP_M_PER_SEC * self.duration_secs
            && self.is_recorded_in_velocities();
        is_creep
            || -self.displacement_m.z > MIN_FRICTION * distance_m
            || self.tilt_m > 0.5 * distance_m
    }
}

impl Screen<'_> {
    /// The first state at which the object's unexplained net displacement exceeds `MAX_DRIFT_M` plus
    /// the distance that it could coast.
    pub(super) fn find_drift(&self, thing: &Thing) -> Option<Anomaly> {
        let compute_coasting_m =
            |speed: f64| speed * speed / (2.0 * MIN_FRICTION * GRAVITY_M_PER_SEC2);
        let radius_m = thing.solid.sphere_m().1;
        let mut coasting_m =
            compute_coasting_m(self.get_recorded_point_speed(thing, 0).unwrap_or(0.0));
        let (mut segment, mut drift_m) = (Segment::default(), DVec3::ZERO);
        let mut unrecorded_drift_m = DVec3::ZERO;
        let mut secs_since_reset = f64::INFINITY;
        self.steps().find_map(|(state, secs)| {
            secs_since_reset += secs;
            if self.track.motion.is_cut(state, thing.root) {
                (segment, secs_since_reset) = (Segment::default(), 0.0);
                return None;
            }
            if thing.travel_m[state] < STILL_M && coasting_m > 0.0 {
                (drift_m, coasting_m) = (DVec3::ZERO, 0.0);
            }
            let step_m = self.centre_m(thing, state) - self.centre_m(thing, state - 1);
            let [up_before, up_after] = [state - 1, state]
                .map(|state| self.track.poses(state)[thing.root].rotation.conjugate() * DVec3::Z);
            segment.displacement_m += step_m;
            segment.duration_secs += secs;
            segment.tilt_m += up_after.distance(up_before) * radius_m;
            let [speed_before, speed_after] = [state - 1, state]
                .map(|state| self.get_recorded_point_speed(thing, state).unwrap_or(0.0));
            segment.recorded_travel_m += speed_before.max(speed_after) * secs;
            if segment.displacement_m.length() < SEGMENT_M {
                return None;
            }
            let segment = std::mem::take(&mut segment);
            if segment.is_passive()
                || secs_since_reset < SETTLING_SECS
                || self.is_settling(thing, state)
                || self.find_push_m(thing.root, &thing.solid, state).is_some()
                || self.is_carried_by_fixture(thing, state)
                || self.may_be_ejected(thing, state)
            {
                // It may have been launched at the very end of the step.
                let remaining_m = (coasting_m - segment.displacement_m.length()).max(0.0);
                coasting_m = compute_coasting_m(2.0 * step_m.length() / secs).max(remaining_m);
                (drift_m, unrecorded_drift_m) = (DVec3::ZERO, DVec3::ZERO);
                return None;
            }
            drift_m += segment.displacement_m;
            if self.track.motion.has_velocities() && !segment.is_recorded_in_velocities() {
                unrecorded_drift_m += segment.displacement_m;
            }
            (drift_m.length() > MAX_DRIFT_M + coasting_m
                || unrecorded_drift_m.length() > MAX_UNRECORDED_DRIFT_M)
                .then_some(Anomaly { state, kind: Kind::MovesUntouched { body: thing.root } })
        })
    }

    /// Whether it touches a drawer that moves too slowly to count as driven.
    fn is_carried_by_fixture(&self, thing: &Thing, state: usize) -> bool {
        self.others(thing.root).any(|other| {
            other.role == Role::Fixture
                && other.travel_m[state] > 0.5 * thing.travel_m[state]
                && thing.solid.is_within(&other.solid, self.track.poses(state), SEGMENT_M)
        })
    }
}
