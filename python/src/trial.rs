//! A trial of REAL 2020 under way.

use std::path::PathBuf;

use formats::own_world::writing::Draft;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use sim_core::real::world::{CAMERA, CROP_PX, PICTURE_PX};
use sim_core::real::{Errand, Goal, GoalId, LogBuilder, Settings};
use worlds::real::{Setup, World, draw_goal};

use crate::arrays::{Arrays, Given, numbers};
use crate::camera::Studio;
use crate::{named, refused};

/// A goals file's.
#[pyclass(frozen)]
pub struct Goals(Vec<Goal>);

#[pymethods]
impl Goals {
    #[new]
    fn read(file: PathBuf) -> PyResult<Self> {
        recount::inputs::goals_in(&file).map(Self).map_err(refused)
    }

    fn __len__(&self) -> usize {
        self.0.len()
    }

    /// The fewest that a goal has.
    #[getter]
    fn objects(&self) -> usize {
        self.0.iter().map(|goal| goal.errands.len()).min().unwrap_or(0)
    }
}

/// The fields of `real.py`'s `_Choices`.
#[derive(FromPyObject)]
struct Choices {
    control: String,
    objects: usize,
    fixed_wrist: bool,
    closed_gripper: bool,
    extra_observations: bool,
    crop: bool,
}

#[pyclass]
pub struct Trial {
    #[pyo3(get)]
    name: String,
    seed: Option<u32>,
    world: World,
    setup: Setup,
    /// Left, top, right and bottom.
    edges_px: [usize; 4],
}

#[pymethods]
impl Trial {
    /// `number` is a place in the goals, or else a seed.
    #[new]
    fn new(choices: Choices, number: u32, kind: &str, goals: Option<&Goals>) -> PyResult<Self> {
        let objects = choices.objects;
        let goal = match goals {
            Some(Goals(all)) => (all.get(number as usize).map(|goal| goal.with_first(objects)))
                .ok_or_else(|| {
                    refused(format!(
                        "there is no goal {number}: the file has {}, from 0",
                        all.len()
                    ))
                })?,
            None => draw_goal(GoalId { seed: number, kind: named("goal_type", kind)?, objects }),
        };
        let setup = Setup {
            mode: named("control", &choices.control)?,
            has_fixed_wrist: choices.fixed_wrist,
            has_closed_gripper: choices.closed_gripper,
            has_extra_observations: choices.extra_observations,
        };
        Ok(Self {
            name: format!("trial-{number:03}"),
            seed: goals.is_none().then_some(number),
            world: World::reset(goal, setup),
            edges_px: (if choices.crop { CROP_PX } else { PICTURE_PX }).map(|edge| edge as usize),
            setup,
        })
    }

    /// No action calls for home. The score comes with the last step.
    fn step(&mut self, action: Option<Given>) -> PyResult<(f64, bool, bool)> {
        let last = Settings::PUBLISHED.trial_steps;
        if self.world.steps() == last {
            return Err(refused(worlds::BadAction::Over));
        }
        self.world.step(&action.as_ref().map(numbers).unwrap_or_default()).map_err(refused)?;
        let is_last = self.world.steps() == last;
        Ok((if is_last { self.world.score() } else { 0.0 }, false, is_last))
    }

    fn observe<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let (arrays, seen) = (Arrays::new(py), self.world.observe());
        arrays.floats("joint_positions", seen.joints_rad)?;
        arrays.floats("touch_sensors", seen.touch_n)?;
        if self.setup.has_extra_observations {
            for (at, name) in ["object_positions", "goal_positions"].into_iter().enumerate() {
                arrays.rows(name, seen.positions_m.iter().map(|(_, both)| both[at].to_array()))?;
            }
        }
        Ok(arrays.0)
    }

    fn pictures<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        self.seen_from_above(py, &self.world, ["retina", "mask"])
    }

    fn goal_pictures<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let goal = self.world.goal();
        let errands = goal.errands.iter().map(|it| Errand { start: it.target, ..*it }).collect();
        let reached = World::reset(Goal { errands, ..goal.clone() }, self.setup);
        self.seen_from_above(py, &reached, ["goal", "goal_mask"])
    }

    fn file(&self, id: &str, entrant: &str, error: Option<&str>) -> Vec<u8> {
        let it = self.world.trial();
        let draft = Draft::trial(&it.goal, self.seed, &it.actions, &it.tape, it.score);
        draft.with_error(error).into_npz(id, entrant)
    }
}

impl Trial {
    fn seen_from_above<'py>(
        &self,
        py: Python<'py>,
        world: &World,
        [picture, mask]: [&str; 2],
    ) -> PyResult<Bound<'py, PyDict>> {
        let (arrays, mut log) = (Arrays::new(py), LogBuilder::new(world.goal().objects()));
        let state: Vec<_> = world.rig().state().into_iter().map(f64::from).collect();
        log.push(0.0, &state).map_err(refused)?;
        let motion = log.finish().ok_or_else(|| refused("there is no state"))?.motion(&[]);
        let rgb = Studio::of(motion)
            .picture(CAMERA, [PICTURE_PX[2], PICTURE_PX[3]].map(|it| it as u32))?;
        let [left, top, right, bottom] = self.edges_px;
        let size = [bottom - top, right - left, 3];
        arrays.put(picture, &size, self.cropped(rgb.as_chunks::<3>().0).into_flattened())?;
        world.mask().map(|all| arrays.put(mask, &size[..2], self.cropped(&all))).transpose()?;
        Ok(arrays.0)
    }

    fn cropped<Pixel: Copy>(&self, pixels: &[Pixel]) -> Vec<Pixel> {
        let [left, top, right, bottom] = self.edges_px;
        let rows = pixels.chunks(PICTURE_PX[2] as usize).take(bottom).skip(top);
        rows.flat_map(|row| &row[left..right]).copied().collect()
    }
}
