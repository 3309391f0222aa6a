//! What has hold of an object, state by state. No verdict depends on it.

use crate::robots::panda::FINGERS;
use crate::scene::{Role, Solid, Track};

/// Contact flickers, so an object this near to something is not yet in the air.
const RESTING_GAP_M: f64 = 0.001;

pub struct Handling {
    /// Both fingers touch it.
    pub is_held: Vec<bool>,
    /// It touches nothing but the robot, if that.
    pub is_in_the_air: Vec<bool>,
}

impl Handling {
    pub fn of(track: &Track, object: usize) -> Self {
        let model = track.model();
        let solid = Solid::under(model, object);
        let fingers =
            FINGERS.map(|names| Solid::of(model, |geom| names.contains(&geom.name.as_str())));
        let supports = Solid::of(model, |geom| {
            let body = &model.bodies[geom.body];
            body.root != object && body.role != Role::Robot
        });
        let by_state = || track.states().map(|state| track.poses(state));
        Self {
            is_held: by_state()
                .map(|poses| fingers.iter().all(|finger| solid.is_within(finger, poses, 0.0)))
                .collect(),
            is_in_the_air: by_state()
                .map(|poses| !solid.is_within(&supports, poses, RESTING_GAP_M))
                .collect(),
        }
    }

    /// From the first state that it is no longer held, until it is held again.
    pub fn is_released(&self) -> impl Iterator<Item = bool> {
        self.is_held.iter().scan(false, |was_held, &is_held| {
            *was_held |= is_held;
            Some(*was_held && !is_held)
        })
    }
}
