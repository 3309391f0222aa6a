//! A drawing under way.

use std::path::{Path, PathBuf};

use formats::own_world::writing::Draft;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use serde::Deserialize;
use sim_core::draw::rules::{self, StopReason, Stopping};
use sim_core::draw::unit::Unit;
use sim_core::draw::{Action, FinalInk, Judge, Moment, Recording, Target, World};
use sim_core::tape::ENGINE;

use crate::arrays::{Arrays, Given, Shown, exactly};
use crate::board_picture::{BoardPicture, SIDE_PX};
use crate::refused;

/// Twice the canvas's diagonal. A blank board's distance is infinite, which no learner can add up.
const WORST_PX: f64 = 1448.0;

self_cell::self_cell!(
    struct Judging {
        owner: Target,
        #[covariant]
        dependent: Judge,
    }
);

/// What **Export unit** saves.
#[derive(Deserialize)]
struct Exported {
    engine: Option<String>,
    unit: ExportedUnit,
}

#[derive(Deserialize)]
struct ExportedUnit {
    unit_id: String,
    task: String,
    seed: Option<u32>,
    demo_id: Option<String>,
    board_angle: Option<f64>,
    pen_start: Option<[f64; 2]>,
}

#[pyclass]
pub struct Drawing {
    /// That of one of our own units.
    #[pyo3(get)]
    seed: Option<u32>,
    #[pyo3(get)]
    name: String,
    task: String,
    demonstration: Recording,
    /// With no actions.
    start: Recording,
    actions: Vec<Action>,
    judging: Judging,
    picture: Option<BoardPicture>,
    #[pyo3(get)]
    best_px: f64,
}

#[pymethods]
impl Drawing {
    #[new]
    fn of_seed(seed: u32, has_images: bool) -> PyResult<Self> {
        let Unit { shape, demonstration, start } = Unit::draw(seed);
        let board = (start.angle_rad, start.cursor_px);
        let drawing =
            Self::at(format!("da-{seed:03}"), shape.into(), demonstration, board, has_images)?;
        Ok(Self { seed: Some(seed), ..drawing })
    }

    #[staticmethod]
    fn of_export(
        file: PathBuf,
        demonstration: Option<PathBuf>,
        has_images: bool,
    ) -> PyResult<Self> {
        let in_file = |cause: String| refused(format!("{}: {cause}", file.display()));
        let bytes = std::fs::read(&file).map_err(|error| in_file(error.to_string()))?;
        let Exported { engine, unit } = formats::store::parse(&bytes).map_err(in_file)?;
        let board = unit.board_angle.zip(unit.pen_start);
        let board = board.ok_or_else(|| in_file("it is not a drawing's unit".into()))?;
        match (engine.zip(unit.seed), demonstration) {
            (Some((engine, seed)), _) if engine == ENGINE => {
                Ok(Self { name: unit.unit_id, ..Self::of_seed(seed, has_images)? })
            }
            (_, Some(shown)) => {
                Self::at(unit.unit_id, unit.task, as_actions(&shown)?, board, has_images)
            }
            (_, None) => Err(in_file(format!(
                "its demonstration cannot be drawn again; give {} as the option `demonstration`",
                unit.demo_id.map_or("its file".into(), |id| format!("the pool's demos/{id}.npz"))
            ))),
        }
    }

    /// The reward, and whether the idle rule or else the cap has ended it.
    fn step(&mut self, action: Given) -> PyResult<(f64, bool, bool)> {
        if self.stop().is_some() {
            return Err(refused(worlds::BadAction::Over));
        }
        let row = exactly("an action", &action)?.map(f64::from);
        Recording::new(0.0, [0.0; 2], &[row], FinalInk::AllActions).map_err(refused)?;
        let (action, from_px) = (Action::from(row), self.world().pen.position_px);
        self.actions.push(action);
        self.judging.with_dependent_mut(|_, judge| judge.step(action));
        let judge = self.judging.borrow_dependent();
        if let Some(picture) = self.picture.as_mut().filter(|_| action.pen_down) {
            picture.catch_up(judge.world().canvas.ink(), [from_px, judge.world().pen.position_px]);
        }
        let (now_px, stop) = (Moment::chamfer_or_infinite_px(judge.moment()), self.stop());
        self.best_px = self.best_px.min(now_px);
        Ok((
            -now_px.min(WORST_PX),
            stop == Some(StopReason::Idle),
            stop == Some(StopReason::MaxSteps),
        ))
    }

    #[getter]
    fn success(&self) -> bool {
        rules::is_success(self.best_px)
    }

    fn observe<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let is_down = self.actions.last().is_some_and(|it| it.pen_down);
        seen(py, &self.start, self.world(), is_down, self.picture.as_ref())
    }

    fn demonstration<'py>(&self, py: Python<'py>) -> PyResult<Shown<'py, [f64; 3]>> {
        let shown = &self.demonstration;
        let mut picture =
            self.picture.as_ref().map(|_| BoardPicture::blank(shown.board_angle_rad()));
        let (mut world, mut is_down) = (World::new(shown.pen_start_px()), false);
        let step = |&action: &Action| {
            let (before, from_px) =
                (seen(py, shown, &world, is_down, picture.as_ref()), world.pen.position_px);
            world.step(action);
            is_down = action.pen_down;
            if let Some(picture) = picture.as_mut().filter(|_| is_down) {
                picture.catch_up(world.canvas.ink(), [from_px, world.pen.position_px]);
            }
            before
        };
        Ok((shown.actions().iter().map(step).collect::<PyResult<_>>()?, rows(shown.actions())))
    }

    fn file(&self, id: &str, entrant: &str, error: Option<&str>) -> PyResult<Vec<u8>> {
        let attempt = redrawn(&self.start, &self.actions)?;
        let draft = Draft::drawing(
            self.seed,
            &self.task,
            &self.demonstration,
            Some((&attempt, self.best_px)),
        );
        Ok(draft.with_error(error).into_npz(id, entrant))
    }
}

impl Drawing {
    fn at(
        name: String,
        task: String,
        demonstration: Recording,
        (angle_rad, pen_px): (f64, [f64; 2]),
        has_images: bool,
    ) -> PyResult<Self> {
        let start =
            Recording::new(angle_rad, pen_px, &[], FinalInk::AllActions).map_err(refused)?;
        Ok(Self {
            seed: None,
            judging: Judging::new(Target::of(&demonstration), |target| Judge::new(target, &start)),
            picture: has_images.then(|| BoardPicture::blank(angle_rad)),
            actions: Vec::new(),
            best_px: f64::INFINITY,
            name,
            task,
            demonstration,
            start,
        })
    }

    fn world(&self) -> &World {
        self.judging.borrow_dependent().world()
    }

    /// The idle rule looks at whole batches.
    fn stop(&self) -> Option<StopReason> {
        let count = self.actions.len();
        (count.is_multiple_of(rules::BATCH_STEPS) || count >= rules::MAX_STEPS)
            .then(|| Stopping::DuelRules.stop(&self.actions).1)
            .filter(|&reason| reason != StopReason::EndOfActions)
    }
}

fn seen<'py>(
    py: Python<'py>,
    board: &Recording,
    world: &World,
    is_down: bool,
    picture: Option<&BoardPicture>,
) -> PyResult<Bound<'py, PyDict>> {
    let (arrays, pen_px) = (Arrays::new(py), world.pen.position_px);
    arrays.floats("agent_pos", pen_px)?;
    arrays.floats("pen_down", [is_down.into()])?;
    match picture {
        Some(picture) => arrays.put("image", &[SIDE_PX, SIDE_PX, 3], picture.with_pen(pen_px))?,
        None => arrays.floats("board_angle", [board.board_angle_rad()])?,
    }
    Ok(arrays.0)
}

fn rows(actions: &[Action]) -> Vec<[f64; 3]> {
    actions.iter().map(|it| [it.goal_px[0], it.goal_px[1], it.pen_down.into()]).collect()
}

/// The same board and start, with these actions as an npz keeps them.
fn redrawn(board: &Recording, actions: &[Action]) -> PyResult<Recording> {
    let rows: Vec<_> = rows(actions).iter().map(|row| row.map(|it| f64::from(it as f32))).collect();
    Recording::new(board.board_angle_rad(), board.pen_start_px(), &rows, FinalInk::AllActions)
        .map_err(refused)
}

/// An episode file has no picture of its target, so the actions have to leave the same ink.
fn as_actions(file: &Path) -> PyResult<Recording> {
    let shown = recount::inputs::demonstration_in(file).map_err(refused)?;
    let (all, ink) = (shown.actions(), shown.demonstrated_ink());
    for count in [all.len(), all.len().saturating_sub(1)] {
        let recording = redrawn(&shown, &all[..count])?;
        if recording.demonstrated_ink() == ink {
            return Ok(recording);
        }
    }
    Err(refused(format!("{}: its actions do not make its drawing", file.display())))
}

/// The board's angle, the pen's start and the actions.
#[pyfunction]
pub fn read_demonstration(file: PathBuf) -> PyResult<(f64, [f64; 2], Vec<[f64; 3]>)> {
    as_actions(&file).map(|it| (it.board_angle_rad(), it.pen_start_px(), rows(it.actions())))
}
