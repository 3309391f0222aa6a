//! The joint angles and the objects' poses through a trial.

use glam::{DQuat, DVec3};
use serde::{Deserialize, Serialize};

use super::STEP_SECS;
use super::reset::Reset;
use super::world::{self, Object};
use crate::robots::JOINTS;
use crate::scene::{Motion, Pose, as_bytes};

/// Twenty times a trial.
pub const MAX_STEP: u32 = 200_000;
/// Of a denser log one row is kept in so many steps, which is 20 a second.
const KEPT_STEPS: u32 = 10;
/// A step in which something changes by more is kept too, so that thinning hides no jump.
const ABRUPT_M: f64 = 0.015;
const ABRUPT_RAD: f64 = 0.08;
const MAX_NUMBER: f64 = 1e3;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Log {
    objects: Vec<Object>,
    /// For each row, how many steps were done. They rise, and there is at least one.
    steps: Vec<u32>,
    /// Row after row: the joints, then x, y, z, qx, qy, qz and qw of each object.
    #[serde(with = "as_bytes")]
    numbers: Vec<f64>,
}

impl Log {
    pub fn objects(&self) -> &[Object] {
        &self.objects
    }

    pub fn steps(&self) -> &[u32] {
        &self.steps
    }

    pub fn last_step(&self) -> u32 {
        self.steps[self.steps.len() - 1]
    }

    fn width(&self) -> usize {
        JOINTS + 7 * self.objects.len()
    }

    pub fn joints_rad(&self, row: usize) -> &[f64] {
        &self.numbers[row * self.width()..][..JOINTS]
    }

    /// `object` is a position in [`Self::objects`].
    pub fn pose(&self, row: usize, object: usize) -> Pose {
        let numbers = &self.numbers[row * self.width() + JOINTS + 7 * object..];
        Pose {
            position_m: DVec3::from_slice(numbers),
            rotation: DQuat::from_slice(&numbers[3..]).normalize(),
        }
    }

    /// Each object's pose before the first step, if that is logged.
    pub fn start(&self) -> Option<Vec<(Object, Pose)>> {
        let poses = self.objects.iter().enumerate().map(|(at, &object)| (object, self.pose(0, at)));
        (self.steps[0] == 0).then(|| poses.collect())
    }

    /// The last row within a trial of so many steps.
    pub fn scored_row(&self, trial_steps: u32) -> Option<usize> {
        self.steps.partition_point(|&step| step <= trial_steps).checked_sub(1)
    }

    pub fn motion(&self, resets: &[Reset]) -> Motion {
        let model = world::model(&self.objects);
        let first_object = model.bodies.len() - self.objects.len();
        let times_secs = self.steps.iter().map(|&step| f64::from(step) * STEP_SECS);
        Motion::of_poses(
            model,
            times_secs.zip(self.numbers.chunks(self.width())),
            resets.iter().map(|it| (it.row, first_object + it.object)).collect(),
        )
    }
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum InvalidRow {
    #[error("its step is {0}, where a whole number from 0 to {MAX_STEP} belongs")]
    Step(f64),
    #[error("step {step} follows step {before}; a log holds one trial, in the order of its steps")]
    Order { step: u32, before: u32 },
    #[error("`{column}` is {value}, where a number of metres or radians belongs")]
    Number { column: String, value: f64 },
    #[error("the {}'s quaternion has a length of {length:.3}, so it is no rotation", object.name())]
    Rotation { object: Object, length: f64 },
}

/// Takes a log row by row. It refuses what would make a pose meaningless, and thins the rest.
pub struct LogBuilder {
    log: Log,
    /// The last row is there only until the next shows whether it is needed.
    is_last_spare: bool,
}

impl LogBuilder {
    pub fn new(objects: Vec<Object>) -> Self {
        Self { log: Log { objects, steps: Vec::new(), numbers: Vec::new() }, is_last_spare: false }
    }

    /// The names of a row's numbers.
    pub fn columns(objects: &[Object]) -> impl Iterator<Item = String> {
        let of_object = |object: &Object| {
            ["x", "y", "z", "qx", "qy", "qz", "qw"].map(|part| format!("{}_{part}", object.name()))
        };
        (1..=JOINTS).map(|joint| format!("joint_{joint}")).chain(objects.iter().flat_map(of_object))
    }

    /// Gives the step as a whole number.
    pub fn push(&mut self, step: f64, row: &[f64]) -> Result<u32, InvalidRow> {
        let whole =
            Some(step as u32).filter(|&whole| f64::from(whole) == step && whole <= MAX_STEP);
        let step = whole.ok_or(InvalidRow::Step(step))?;
        self.validate(row)?;
        let log = &mut self.log;
        let mut is_spare = false;
        if let Some(&before) = log.steps.last() {
            let last_at = log.numbers.len() - row.len();
            let last = &log.numbers[last_at..];
            if step <= before {
                // A logger often writes the last state twice.
                return if step == before && row == last {
                    Ok(step)
                } else {
                    Err(InvalidRow::Order { step, before })
                };
            }
            let is_needed = step - before >= KEPT_STEPS || is_abrupt(last, row);
            is_spare = !is_needed && step / KEPT_STEPS == before / KEPT_STEPS;
            if self.is_last_spare && !is_needed {
                log.steps.pop();
                log.numbers.truncate(last_at);
            }
        }
        log.steps.push(step);
        log.numbers.extend_from_slice(row);
        self.is_last_spare = is_spare;
        Ok(step)
    }

    fn validate(&self, row: &[f64]) -> Result<(), InvalidRow> {
        let is_sane = |value: &f64| value.abs() <= MAX_NUMBER;
        // Not stopping at the first lets the usual case be tested several at a time.
        if !row.iter().fold(true, |all, value| all & is_sane(value))
            && let Some(at) = row.iter().position(|value| !is_sane(value))
        {
            return Err(InvalidRow::Number {
                column: Self::columns(&self.log.objects).nth(at).unwrap_or_default(),
                value: row[at],
            });
        }
        for (&object, pose) in self.log.objects.iter().zip(row[JOINTS..].as_chunks::<7>().0) {
            let squared = DQuat::from_slice(&pose[3..]).length_squared();
            if !(0.8..1.2).contains(&squared) {
                return Err(InvalidRow::Rotation { object, length: squared.sqrt() });
            }
        }
        Ok(())
    }

    /// `None` without a row.
    pub fn finish(self) -> Option<Log> {
        (!self.log.steps.is_empty()).then_some(self.log)
    }
}

fn is_abrupt(before: &[f64], after: &[f64]) -> bool {
    let changes = |from: usize, count: usize, limit: f64| {
        after[from..][..count]
            .iter()
            .zip(&before[from..][..count])
            .fold(false, |any, (after, before)| any | ((after - before).abs() > limit))
    };
    changes(0, JOINTS, ABRUPT_RAD)
        || (JOINTS..after.len()).step_by(7).any(|at| changes(at, 3, ABRUPT_M))
}
