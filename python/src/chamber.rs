//! A chamber's service under way.

use formats::limits::MAX_INTERVENTIONS;
use formats::own_world::writing::Draft;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use sim_core::chamber::scene::MAX_STEPS;
use sim_core::chamber::{Act, Bin, Object, Scheme};
use worlds::chamber::World;

use crate::arrays::{Arrays, Given, exactly, pose_row};
use crate::camera::Studio;
use crate::{named, refused};

#[pyclass]
pub struct Chamber {
    #[pyo3(get)]
    name: String,
    world: World,
    steps: u32,
    interventions: usize,
    /// With none, there are no pictures.
    side_px: Option<u32>,
}

#[pymethods]
impl Chamber {
    #[classattr]
    #[pyo3(name = "OBJECTS")]
    fn objects() -> [&'static str; 4] {
        Object::ALL.map(Object::name)
    }

    #[new]
    fn new(seed: u32, side_px: Option<u32>) -> Self {
        let (name, world) = (format!("chamber-{seed:03}"), World::reset(seed));
        Self { name, world, steps: 0, interventions: 0, side_px }
    }

    /// The score comes with the last step.
    fn step(&mut self, py: Python, action: Given) -> PyResult<(f64, bool, bool)> {
        let action = exactly("an action", &action)?;
        py.detach(|| self.world.step(action)).map_err(refused)?;
        self.steps += 1;
        let is_last = self.steps == MAX_STEPS;
        let score = if is_last { self.world.episode().judgement().score_range()[0] } else { 0 };
        Ok((score as f64, false, is_last))
    }

    fn move_object(&mut self, object: &str, pose: Given) -> PyResult<()> {
        self.intervene(Act::Move {
            object: named("object", object)?,
            to: Some(exactly("a pose", &pose)?),
        })
    }

    fn skip(&mut self, milestone: &str) -> PyResult<()> {
        let names: Vec<_> = Scheme::default().milestones().iter().map(|it| it.name).collect();
        if !names.contains(&milestone) {
            return Err(refused(format!("{milestone:?} is none of {}", names.join(", "))));
        }
        self.intervene(Act::Skip(milestone.into()))
    }

    /// Each name with its status so far, as JSON.
    fn milestones(&self) -> PyResult<String> {
        let judgement = self.world.episode().judgement();
        let all = judgement.milestones.iter().zip(&judgement.outcomes);
        let all: Vec<_> =
            all.map(|(milestone, outcome)| (milestone.name, outcome.status)).collect();
        serde_json::to_string(&all).map_err(refused)
    }

    fn observe<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let (arrays, seen, layout) = (Arrays::new(py), self.world.observe(), self.world.layout());
        let (arm, fingers_m) = seen.joints.split_at(7);
        arrays.panda(arm, fingers_m, seen.grip)?;
        match self.side_px {
            Some(side_px) => {
                let motion = layout.motion(&self.world.rig().state(), &[]);
                Studio::of(motion).add_panda_views(&arrays, side_px)?;
            }
            None => {
                let row = |Bin { centre_m, half_m, floor_m, rim_m }| {
                    [centre_m.x, centre_m.y, half_m.x, half_m.y, floor_m, rim_m]
                };
                arrays.rows("object_poses", seen.poses.into_iter().map(pose_row))?;
                arrays.rows(
                    "boxes",
                    [layout.cavity, layout.storage_box, layout.replacement_box].map(row),
                )?;
            }
        }
        Ok(arrays.0)
    }

    fn file(&self, id: &str, entrant: &str, error: Option<&str>) -> Vec<u8> {
        let it = self.world.episode();
        let score = it.judgement().score_range()[0];
        let draft = Draft::chamber(it.seed, &it.actions, &it.interventions, &it.tape, score);
        draft.with_error(error).into_npz(id, entrant)
    }
}

impl Chamber {
    fn intervene(&mut self, act: Act) -> PyResult<()> {
        match () {
            () if self.steps == MAX_STEPS => Err(refused(worlds::BadAction::Over)),
            () if self.interventions == MAX_INTERVENTIONS => {
                Err(refused(format!("an episode has at most {MAX_INTERVENTIONS} interventions")))
            }
            () => self.world.intervene(act).map(|()| self.interventions += 1).map_err(refused),
        }
    }
}
