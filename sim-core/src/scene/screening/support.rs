//! Objects that hover without support, or stay inside other bodies.

use super::{Anomaly, Kind, SETTLING_SECS, STILL_M, Screen, Thing};
use crate::scene::{GRAVITY_M_PER_SEC2, Role, Shape};

/// An object closer than this to another body may be supported by it.
const SUPPORT_GAP_M: f64 = 0.01;
/// The same for a robot. REAL 2020 logs one finger, and the other can deflect under load.
const ROBOT_SUPPORT_GAP_M: f64 = 0.03;
/// Bounces between states can resemble a shorter hover.
const MIN_HOVER_STEPS: usize = 4;
const MIN_HOVER_SECS: f64 = 0.3;
/// An object that descends faster is falling, even at terminal velocity.
const FALLING_M_PER_SEC: f64 = 0.1;
const MAX_OVERLAP_M: f64 = 0.04;
/// A robot within this distance may be pressing an object into its support.
const HANDLING_GAP_M: f64 = 0.1;

impl Screen<'_> {
    /// The first state of an interval in which the object neither touches anything nor falls.
    pub(super) fn find_hover(&self, thing: &Thing) -> Option<Anomaly> {
        let (model, motion) = (self.track.model(), self.track.motion);
        // A mesh or height field of unknown extent could support it anywhere.
        let has_unknown_support = model.geoms.iter().any(|geom| {
            matches!(geom.shape, Shape::Opaque { .. })
                && geom.collides()
                && model.bodies[geom.body].role == Role::Fixture
        });
        if has_unknown_support || thing.solid.is_empty() {
            return None;
        }
        let margin_m = model.geoms.iter().map(|geom| geom.margin_m).fold(0.0, f64::max);
        let mut support = self.others(thing.root).next()?;
        let (mut hover_steps, mut untested_travel_m) = (0, f64::INFINITY);
        self.steps().zip(self.steps().skip(1)).find_map(|((state, secs), (next, next_secs))| {
            // The contact test is skipped while neither the object nor its support moves.
            untested_travel_m += thing.travel_m[state] + support.travel_m[state];
            if untested_travel_m < STILL_M
                && !motion.is_cut(state, thing.root)
                && !motion.is_cut(state, support.root)
            {
                return None;
            }
            let compute_climb_rate = |state: usize, secs: f64| {
                (self.centre_m(thing, state).z - self.centre_m(thing, state - 1).z) / secs
            };
            let [climb, next_climb] =
                [compute_climb_rate(state, secs), compute_climb_rate(next, next_secs)];
            let is_falling = climb < -FALLING_M_PER_SEC
                || next_climb - climb < -0.25 * GRAVITY_M_PER_SEC2 * secs
                || motion.is_cut(next, thing.root);
            let is_support = |other: &&Thing| {
                let gap_m =
                    if other.role == Role::Robot { ROBOT_SUPPORT_GAP_M } else { SUPPORT_GAP_M };
                thing.solid.is_within(&other.solid, self.track.poses(state), gap_m + 2.0 * margin_m)
            };
            // The previous support is the most likely one, so it is tested first.
            match [support].into_iter().chain(self.others(thing.root)).find(is_support) {
                Some(other) => (support, hover_steps, untested_travel_m) = (other, 0, 0.0),
                None if is_falling => (hover_steps, untested_travel_m) = (0, f64::INFINITY),
                None => (hover_steps, untested_travel_m) = (hover_steps + 1, f64::INFINITY),
            }
            let duration_secs = motion.time_secs(state) - motion.time_secs(state - hover_steps);
            (hover_steps >= MIN_HOVER_STEPS && duration_secs >= MIN_HOVER_SECS).then(|| Anomaly {
                state: state + 1 - hover_steps,
                kind: Kind::Hovers { body: thing.root },
            })
        })
    }

    /// Penetration that persists at rest with no robot nearby. Transient penetration is normal: it
    /// occurs in impacts, under the arm's force and in start states.
    pub(super) fn find_lasting_overlap(&self, thing: &Thing) -> Option<Anomaly> {
        let is_handled = |thing: &Thing, state: usize| {
            let mut robots = self.things.iter().filter(|other| other.role == Role::Robot);
            thing.role == Role::Loose
                && robots.any(|robot| {
                    thing.solid.is_within(&robot.solid, self.track.poses(state), HANDLING_GAP_M)
                })
        };
        // The scene may have disabled the contacts of such a body.
        let model = self.track.model();
        let has_contact_rules = |thing: &Thing| {
            let mut bodies = model.bodies_with_contact_rules.iter();
            bodies.any(|&body| model.bodies[body].root == thing.root)
        };
        let mut rest_secs = 0.0;
        self.steps().find_map(|(state, secs)| {
            rest_secs = if thing.travel_m[state] < 10.0 * STILL_M { rest_secs + secs } else { 0.0 };
            if rest_secs < SETTLING_SECS {
                return None;
            }
            rest_secs = 0.0;
            let poses = self.track.poses(state);
            let other = self.others(thing.root).find(|other| {
                other.role != Role::Robot
                    && other.travel_m[state] < 10.0 * STILL_M
                    && thing.core.is_within(&other.core, poses, -MAX_OVERLAP_M)
                    && !is_handled(thing, state)
                    && !is_handled(other, state)
                    && !(has_contact_rules(thing) && has_contact_rules(other))
            })?;
            let depth_m =
                -thing.core.least_gap_m(&other.core, poses, [f64::NEG_INFINITY, -MAX_OVERLAP_M]);
            let kind = Kind::Overlap { body: thing.root, other: other.root, depth_m };
            Some(Anomaly { state, kind })
        })
    }
}
