//! Plausibility checks: finds motion in recorded states that no simulator would produce.
//!
//! A finding leaves the record unverified, so every limit is well above the largest value measured
//! on honest MuJoCo and PyBullet recordings. `docs/libero.md` lists the limits.

mod causes;
mod drift;
mod joints;
mod jumps;
mod support;

use glam::DVec3;

use super::model::{JointKind, Role};
use super::{Solid, Track};

/// A body that moves less than this in one step is at rest.
const STILL_M: f64 = 2e-4;
/// The largest net displacement allowed without a cause.
const MAX_DRIFT_M: f64 = 0.03;
/// How long an object may move by itself after it is placed, or after a contact.
const SETTLING_SECS: f64 = 0.5;
/// Steps longer than this are not checked: any motion could have happened within them.
pub const MAX_BLIND_SECS: f64 = 0.26;

#[derive(Clone, Debug, PartialEq)]
pub struct Anomaly {
    /// The index of the first state that shows it.
    pub state: usize,
    pub kind: Kind,
}

/// Bodies and joints are indices into the model. A joint's numbers are in its own unit.
#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    TimeDoesNotAdvance { step_secs: f64 },
    Jump { body: usize, distance_m: f64 },
    Flip { body: usize, angle_rad: f64 },
    MovesUntouched { body: usize },
    Hovers { body: usize },
    Overlap { body: usize, other: usize, depth_m: f64 },
    PastLimit { joint: usize, by: f64 },
    JointJump { joint: usize, by: f64 },
    TooFast { joint: usize, per_sec: f64 },
}

/// The first anomaly of each kind for each object and joint, in state order.
pub fn screen(track: &Track) -> Vec<Anomaly> {
    let screen = Screen::new(track);
    let mut anomalies = Vec::from_iter(screen.find_time_reversal());
    for thing in screen.things.iter().filter(|thing| thing.role == Role::Loose) {
        let motions = [
            screen.find_velocity_mismatch(thing),
            screen.find_uncaused_jump(thing),
            screen.find_drift(thing),
        ];
        // One jump can fail all three checks, so only the earliest is reported.
        anomalies.extend(motions.into_iter().flatten().min_by_key(|anomaly| anomaly.state));
        anomalies.extend(screen.find_hover(thing));
        anomalies.extend(screen.find_lasting_overlap(thing));
    }
    let joints = &track.model().joints;
    for (index, joint) in joints.iter().enumerate() {
        // REAL 2020's two fingers share their coordinates, and contacts can wrench them by any angle.
        let is_shared =
            joints.iter().filter(|other| other.position_at == joint.position_at).count() > 1;
        if matches!(joint.kind, JointKind::Hinge | JointKind::Slide) && !is_shared {
            anomalies.extend(screen.find_limit_violation(index, joint));
            anomalies.extend(match track.model().bodies[joint.body].role {
                Role::Robot => screen.find_robot_joint_jump(index, joint),
                Role::Fixture => screen.find_fixture_joint_motion(index, joint),
                Role::Loose => None,
            });
        }
    }
    anomalies.sort_by_key(|anomaly| anomaly.state);
    anomalies
}

/// A robot, a free object or a fixture.
struct Thing {
    root: usize,
    role: Role,
    /// Encloses its collision geometry.
    solid: Solid,
    /// Lies within its collision geometry.
    core: Solid,
    /// By state: the largest displacement of any of its points since the previous state.
    travel_m: Vec<f64>,
    /// By state: whether its motion has a cause, so that it can in turn push another body.
    is_driven: Vec<bool>,
    /// Whether it penetrates another body in the first state, and so is ejected by the solver.
    starts_in_overlap: bool,
}

struct Screen<'a> {
    track: &'a Track<'a>,
    things: Vec<Thing>,
}

impl<'a> Screen<'a> {
    fn new(track: &'a Track<'a>) -> Self {
        let model = track.model();
        let create_thing = |root: usize| {
            let solid = Solid::under(model, root);
            let core = Solid::core_of(model, |geom| model.bodies[geom.body].root == root);
            let compute_travel = |state: usize| match track.motion.is_cut(state, root) {
                true => 0.0,
                false => solid.travel_m(track.poses(state.saturating_sub(1)), track.poses(state)),
            };
            Thing {
                root,
                role: model.bodies[root].role,
                travel_m: track.states().map(compute_travel).collect(),
                is_driven: Vec::new(),
                starts_in_overlap: false,
                core,
                solid,
            }
        };
        let mut screen = Self { track, things: model.roots().map(create_thing).collect() };
        screen.trace_causes();
        screen
    }

    /// Each checkable step, as the index of its end state and its duration.
    fn steps(&self) -> impl Iterator<Item = (usize, f64)> {
        self.track
            .states()
            .skip(1)
            .map(|state| (state, self.step_secs(state)))
            .filter(|&(_, secs)| secs > 0.0 && secs <= MAX_BLIND_SECS)
    }

    fn step_secs(&self, state: usize) -> f64 {
        self.track.motion.time_secs(state) - self.track.motion.time_secs(state - 1)
    }

    fn others(&self, root: usize) -> impl Iterator<Item = &Thing> {
        self.things.iter().filter(move |other| other.root != root)
    }

    fn centre_m(&self, thing: &Thing, state: usize) -> DVec3 {
        self.track.poses(state)[thing.root].point(thing.solid.sphere_m().0)
    }

    /// A free object's recorded linear and angular speed, if the record has velocities.
    fn get_recorded_speeds(&self, thing: &Thing, state: usize) -> Option<[f64; 2]> {
        let (model, motion) = (self.track.model(), self.track.motion);
        let joint = model.joints[model.bodies[thing.root].joints.clone()]
            .iter()
            .find(|joint| joint.kind == JointKind::Free && motion.has_velocities())?;
        let velocities = &motion.velocities(state)[joint.velocity_at..];
        Some([0, 3].map(|offset| DVec3::from_slice(&velocities[offset..]).length()))
    }

    /// An upper bound on the recorded speed of any of a free object's points.
    fn get_recorded_point_speed(&self, thing: &Thing, state: usize) -> Option<f64> {
        let (centre_m, radius_m) = thing.solid.sphere_m();
        let [linear, angular] = self.get_recorded_speeds(thing, state)?;
        Some(linear + angular * (centre_m.length() + radius_m))
    }

    fn find_time_reversal(&self) -> Option<Anomaly> {
        let state = self.track.states().skip(1).find(|&state| self.step_secs(state) <= 0.0)?;
        Some(Anomaly { state, kind: Kind::TimeDoesNotAdvance { step_secs: self.step_secs(state) } })
    }
}
