//! A pick-and-place episode under way.

use formats::own_world::writing::Draft;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use sim_core::place::tabletop::{Action, Item, Start, Unit, UnitId};
use worlds::place::{self, Episode, World};

use crate::arrays::{Arrays, Given, Shown, exactly, pose_row};
use crate::camera::Studio;
use crate::{Infeasible, named, refused};

#[pyclass]
pub struct Placement {
    unit: Unit,
    world: World,
    shown: Episode,
    /// With none, there are no pictures.
    side_px: Option<u32>,
}

fn catalogue() -> impl Iterator<Item = Item> {
    Item::OBJECTS.into_iter().chain(Item::DESTINATIONS)
}

#[pymethods]
impl Placement {
    #[classattr]
    #[pyo3(name = "ITEMS")]
    fn items() -> Vec<&'static str> {
        catalogue().map(Item::name).collect()
    }

    #[new]
    fn new(
        py: Python,
        seed: u32,
        perturbation: Option<&str>,
        side_px: Option<u32>,
    ) -> PyResult<Self> {
        let group = perturbation.map(|name| named("perturbation", name)).transpose()?;
        let unit = Unit::draw(group.map_or(UnitId::of_seed(seed), |group| UnitId { seed, group }));
        let set_up = py.detach(|| Ok((World::reset(&unit)?, place::demonstration(&unit)?)));
        let (world, shown) = set_up.map_err(|cause: place::Infeasible| {
            Infeasible::new_err(format!("the unit of seed {seed} is {cause}"))
        })?;
        Ok(Self { unit, world, shown, side_px })
    }

    #[getter]
    fn name(&self) -> String {
        format!("pp-{:03}", self.unit.id.seed)
    }

    /// The reward, and whether success or else the cap has ended it.
    fn step(&mut self, py: Python, action: Given) -> PyResult<(f64, bool, bool)> {
        let action = exactly("an action", &action)?;
        let success = py.detach(|| self.world.step(action)).map_err(refused)?;
        Ok((success.into(), success, !success && self.world.is_over()))
    }

    fn observe<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        self.seen(py, &self.unit.start, &self.world)
    }

    fn demonstration<'py>(&self, py: Python<'py>) -> PyResult<Shown<'py, Action>> {
        let Episode { start, actions, .. } = &self.shown;
        let mut world = World::at(start.clone(), &[]);
        let step = |&action: &Action| {
            let before = self.seen(py, start, &world);
            world.step(action).map_err(refused).and(before)
        };
        Ok((actions.iter().map(step).collect::<PyResult<_>>()?, actions.clone()))
    }

    fn file(&mut self, id: &str, entrant: &str, error: Option<&str>) -> Vec<u8> {
        let Episode { start, actions, tape, success } = self.world.episode();
        let has_result = success || self.world.is_over() || error.is_some();
        let draft = Draft::placement(self.unit.id, &start, &actions, &tape, Some(success));
        draft.with_claim_if(has_result).with_error(error).into_npz(id, entrant)
    }
}

impl Placement {
    fn seen<'py>(
        &self,
        py: Python<'py>,
        start: &Start,
        world: &World,
    ) -> PyResult<Bound<'py, PyDict>> {
        let (arrays, seen) = (Arrays::new(py), world.observe());
        arrays.panda(&seen.joints_rad, &seen.fingers_m, seen.grip)?;
        match self.side_px {
            Some(side_px) => {
                let motion = start.motion(&world.rig().state(), self.unit.id.lights());
                Studio::of(motion).add_panda_views(&arrays, side_px)?;
            }
            // The scene's own order would tell the object and its destination.
            None => {
                let row =
                    |item| seen.things.iter().find(|it| it.0 == item).map(|it| pose_row(it.1));
                arrays.rows("item_poses", catalogue().map(|item| row(item).unwrap_or_default()))?;
            }
        }
        Ok(arrays.0)
    }
}
