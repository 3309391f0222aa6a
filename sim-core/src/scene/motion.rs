//! A model and the states that were recorded of it.

use serde::{Deserialize, Serialize};

use super::model::{Model, quaternion};
use super::pose::Pose;
use crate::robots::JOINTS;

/// Far past any scene, and small enough that nothing overflows.
const MAX_NUMBER: f64 = 1e9;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Motion {
    model: Model,
    /// Row after row: the time, the positions, and the velocities if they were recorded.
    #[serde(with = "as_bytes")]
    rows: Vec<f64>,
    width: usize,
    /// Each state at which the simulator had put a free body elsewhere, with that body.
    cuts: Vec<(usize, usize)>,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum InvalidMotion {
    #[error("it has no states")]
    Empty,
    #[error(
        "each state has {width} numbers, but its scene needs {} (the time, {positions} positions and {velocities} velocities), so the two do not belong together",
        1 + positions + velocities
    )]
    Width { width: usize, positions: usize, velocities: usize },
    #[error(
        "state {state} holds {value:e} in column {column}, where a finite number of a sane size belongs"
    )]
    Number { state: usize, column: usize, value: f64 },
    #[error("in state {state}, the quaternion of joint {joint} is zero, which is no rotation")]
    Rotation { state: usize, joint: String },
}

impl Motion {
    /// Refuses whatever would make a pose meaningless, so that nothing after it checks again.
    pub fn new(model: Model, rows: Vec<f64>, width: usize) -> Result<Self, InvalidMotion> {
        let [positions, velocities] = model.widths();
        if width != 1 + positions + velocities {
            return Err(InvalidMotion::Width { width, positions, velocities });
        }
        if rows.len() < width {
            return Err(InvalidMotion::Empty);
        }
        if let Some(at) = rows.iter().position(|value| value.is_nan() || value.abs() > MAX_NUMBER) {
            return Err(InvalidMotion::Number {
                state: at / width,
                column: at % width,
                value: rows[at],
            });
        }
        let motion = Self { model, rows, width, cuts: Vec::new() };
        for (joint, at) in motion.quaternions() {
            let is_zero =
                |&state: &usize| quaternion(&motion.positions(state)[at..]).length() < 1e-6;
            if let Some(state) = (0..motion.state_count()).find(is_zero) {
                return Err(InvalidMotion::Rotation { state, joint: joint.to_owned() });
            }
        }
        Ok(motion)
    }

    /// From sound rows of a log, each with its time.
    pub(crate) fn of_poses<'a>(
        model: Model,
        states: impl Iterator<Item = (f64, &'a [f64])>,
        cuts: Vec<(usize, usize)>,
    ) -> Self {
        let width = 1 + model.widths()[0];
        let mut rows = Vec::with_capacity(states.size_hint().0 * width);
        for (time_secs, numbers) in states {
            rows.push(time_secs);
            rows.extend(positions_of(numbers));
        }
        Self { width, model, rows, cuts }
    }

    /// Of a model whose only joints are free ones, each with a pose for every time.
    pub(crate) fn of_tracks(model: Model, times_secs: &[f64], tracks: &[&Vec<Pose>]) -> Self {
        let row = |(state, &time_secs): (usize, &f64)| {
            let numbers = tracks.iter().flat_map(move |poses| {
                let Pose { position_m: at, rotation: turn } = poses[state];
                [at.x, at.y, at.z, turn.w, turn.x, turn.y, turn.z]
            });
            [time_secs].into_iter().chain(numbers)
        };
        let rows = times_secs.iter().enumerate().flat_map(row).collect();
        Self { width: 1 + model.widths()[0], model, rows, cuts: Vec::new() }
    }

    pub fn has_velocities(&self) -> bool {
        self.width > 1 + self.model.widths()[0]
    }

    /// Whether the body was put where it is at this state, and did not travel there.
    pub fn is_cut(&self, state: usize, body: usize) -> bool {
        self.cuts.binary_search(&(state, body)).is_ok()
    }

    /// Each joint that has one, and where it starts among the positions.
    fn quaternions(&self) -> impl Iterator<Item = (&str, usize)> {
        let joints = self.model.joints.iter();
        joints.filter_map(|it| Some((it.name.as_str(), it.position_at + it.kind.quaternion_at()?)))
    }

    pub fn model(&self) -> &Model {
        &self.model
    }

    pub fn state_count(&self) -> usize {
        self.rows.len() / self.width
    }

    fn row(&self, state: usize) -> &[f64] {
        &self.rows[state * self.width..][..self.width]
    }

    pub fn time_secs(&self, state: usize) -> f64 {
        self.row(state)[0]
    }

    pub fn positions(&self, state: usize) -> &[f64] {
        &self.row(state)[1..1 + self.model.widths()[0]]
    }

    pub fn velocities(&self, state: usize) -> &[f64] {
        &self.row(state)[1 + self.model.widths()[0]..]
    }

    /// Every body's pose between two states, for pictures only. Past the end, the last state's.
    pub fn poses_at(&self, moment: f64) -> Vec<Pose> {
        let last = self.state_count() - 1;
        let (state, share) = ((moment as usize).min(last), moment.fract());
        let (before, after) = (self.positions(state), self.positions((state + 1).min(last)));
        let mut between: Vec<_> =
            before.iter().zip(after).map(|(a, b)| a + (b - a) * share).collect();
        for (_, at) in self.quaternions() {
            let [from, to] = [before, after].map(|it| quaternion(&it[at..]).normalize());
            let rotation = from.lerp(to, share);
            between[at..at + 4].copy_from_slice(&[rotation.w, rotation.x, rotation.y, rotation.z]);
        }
        for joint in self.model.joints.iter().filter(|joint| self.is_cut(state + 1, joint.body)) {
            let own = joint.position_at..joint.position_at + joint.kind.widths()[0];
            between[own.clone()].copy_from_slice(&before[own]);
        }
        let mut poses = Vec::new();
        self.model.place_bodies(&between, &mut poses);
        poses
    }
}

/// From a row of a log: the robot's joints, then x, y, z, qx, qy, qz and qw of each loose body.
pub(crate) fn positions_of(row: &[f64]) -> impl Iterator<Item = f64> {
    let (joints, poses) = row.split_at(JOINTS);
    let poses = poses.as_chunks().0.iter();
    joints
        .iter()
        .copied()
        .chain(poses.flat_map(|&[x, y, z, qx, qy, qz, qw]| [x, y, z, qw, qx, qy, qz]))
}

/// A motion with every body placed at every state.
pub struct Track<'a> {
    pub motion: &'a Motion,
    poses: Vec<Pose>,
}

impl<'a> Track<'a> {
    pub fn of(motion: &'a Motion) -> Self {
        let mut poses = Vec::with_capacity(motion.state_count() * motion.model.bodies.len());
        for state in 0..motion.state_count() {
            motion.model.place_bodies(motion.positions(state), &mut poses);
        }
        Self { motion, poses }
    }

    pub fn model(&self) -> &'a Model {
        &self.motion.model
    }

    pub fn states(&self) -> std::ops::Range<usize> {
        0..self.motion.state_count()
    }

    /// `world_from_body`, by body.
    pub fn poses(&self, state: usize) -> &[Pose] {
        let count = self.model().bodies.len();
        &self.poses[state * count..][..count]
    }
}

/// States pass between workers several times, and number by number that takes as long as judging.
pub(crate) mod as_bytes {
    use bytemuck::Pod;
    use serde::{Deserialize, Deserializer, Serializer};

    pub fn serialize<T: Pod, S: Serializer>(
        numbers: &[T],
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(bytemuck::cast_slice(numbers))
    }

    pub fn deserialize<'a, T: Pod, D: Deserializer<'a>>(
        deserializer: D,
    ) -> Result<Vec<T>, D::Error> {
        <&[u8]>::deserialize(deserializer).map(bytemuck::pod_collect_to_vec)
    }
}
