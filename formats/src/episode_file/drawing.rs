//! The drawings of an episode file.

use std::sync::Arc;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;
use sim_core::draw::rules::Stopping;
use sim_core::draw::{FinalInk, MAX_ACTIONS, Recording};

use super::claim::{read_claim, warn_of_misnamed_claim};
use super::{BENCHMARK, check_supported};
use crate::episode::{Content, Drawing, Episode, Item, Origin, Role};
use crate::error::{Result, Within, invalid};
use crate::json::{self, Label, Number, NumberOrFlag, Whole};
use crate::npz::Npz;
use crate::own_world::{self, SeedEntry, Seeded};

#[derive(Deserialize)]
pub(super) struct Entry {
    format_version: Option<Whole>,
    benchmark: Option<String>,
    rules_version: Option<Whole>,
    id: Option<Label>,
    task: Option<Label>,
    entrant: Option<Label>,
    engine: Option<Box<RawValue>>,
    /// Other programs have units too, so this is read only beside an `engine`.
    unit: Option<Box<RawValue>>,
    demo: Board,
    attempt: Board,
    error: Option<Box<RawValue>>,
    /// Read apart from the rest, so that a garbled claim cannot keep an episode out of the rate.
    claimed: Option<Box<RawValue>>,
    #[serde(rename = "claim", alias = "claims", alias = "Claimed")]
    misnamed_claim: Option<IgnoredAny>,
}

impl Entry {
    /// An error may follow the episode, if only its claim is at fault.
    pub(super) fn emit_episode(
        self,
        origin: &Origin,
        default_id: &str,
        npz: Option<Npz>,
        emit: &mut dyn FnMut(Item),
    ) -> Result<()> {
        check_supported(self.format_version, self.benchmark.clone())?;
        if let Some(name) = self.benchmark.filter(|name| name != BENCHMARK) {
            return Err(invalid!("its benchmark is {name:?}, but it has the fields of a drawing"));
        }
        let seeded = |(engine, unit): (Box<RawValue>, Box<RawValue>)| -> Result<_> {
            let SeedEntry { seed } = json::parse(unit.get().as_bytes()).within("`unit`")?;

            Ok(Seeded { engine: own_world::engine(Some(engine))?, seed: seed.0 })
        };
        let unit = self
            .engine
            .filter(|raw| own_world::names_our_engine(raw))
            .zip(self.unit)
            .map(seeded)
            .transpose()?;
        let demonstration = self.demo.into_recording("demo_actions", npz).within("`demo`")?;
        let recording = self.attempt.into_recording("attempt_actions", npz).within("`attempt`")?;
        let mut warnings =
            Vec::from_iter(own_world::model_error(self.error.filter(|_| unit.is_some())));
        warnings.extend(warn_of_misnamed_claim(self.misnamed_claim, self.claimed.as_deref()));
        let (claim, unread) = read_claim(self.claimed, self.rules_version, &mut warnings);
        let role = Role::Attempt {
            demonstration,
            demonstration_name: None,
            stopping: Stopping::DuelRules,
        };
        emit(Item::Episode(Box::new(Episode {
            origin: origin.clone(),
            id: self.id.map_or_else(|| default_id.to_owned(), String::from),
            task: self.task.map(String::from),
            entrant: self.entrant.map(String::from),
            claim,
            warnings,
            content: Content::Drawing(Drawing {
                recording,
                recorded_pen_px: Vec::new(),
                role,
                unit,
            }),
        })));
        unread.within("`claimed`")
    }
}

/// The demonstration of one of our drawing units, by itself.
#[derive(Deserialize)]
pub(super) struct Shown {
    #[serde(rename = "role")]
    _role: Demonstration,
    id: Label,
    task: Option<Label>,
    entrant: Option<Label>,
    engine: Box<RawValue>,
    unit: SeedEntry,
    demo: Board,
}

#[derive(Deserialize)]
enum Demonstration {
    #[serde(rename = "demonstration")]
    Yes,
}

impl Shown {
    pub(super) fn emit_episode(
        self,
        origin: &Origin,
        npz: Npz,
        emit: &mut dyn FnMut(Item),
    ) -> Result<()> {
        let drawing = Drawing {
            recording: self.demo.into_recording("demo_actions", Some(npz)).within("`demo`")?,
            recorded_pen_px: Vec::new(),
            role: Role::Demonstration,
            unit: Some(Seeded {
                engine: own_world::engine(Some(self.engine))?,
                seed: self.unit.seed.0,
            }),
        };
        emit(Item::Episode(Box::new(Episode {
            origin: origin.clone(),
            id: self.id.into(),
            task: self.task.map(String::from),
            entrant: self.entrant.map(String::from),
            claim: None,
            warnings: Vec::new(),
            content: Content::Drawing(drawing),
        })));
        Ok(())
    }
}

#[derive(Deserialize)]
#[serde(expecting = "an object with board_angle, pen_start and actions")]
struct Board {
    board_angle: Number,
    pen_start: Point,
    actions: Option<Vec<Step>>,
}

#[derive(Deserialize)]
#[serde(expecting = "[x, y]")]
struct Point(Number, Number);

#[derive(Deserialize)]
#[serde(expecting = "[x, y, pen]")]
struct Step(Number, Number, NumberOrFlag);

impl Board {
    fn into_recording(self, array: &str, npz: Option<Npz>) -> Result<Arc<Recording>> {
        let actions = match (self.actions, npz.filter(|npz| npz.has(array))) {
            (Some(steps), None) => steps.iter().map(|Step(x, y, pen)| [x.0, y.0, pen.0]).collect(),
            (None, Some(npz)) => npz.rows(array, MAX_ACTIONS)?,
            (Some(_), Some(_)) => {
                return Err(invalid!("it has actions both in `meta` and in `{array}`"));
            }
            (None, None) if npz.is_some() => return Err(invalid!("array `{array}` is missing")),
            (None, None) => return Err(invalid!("missing field `actions`")),
        };
        let Point(x, y) = self.pen_start;
        Ok(Arc::new(Recording::new(
            self.board_angle.0,
            [x.0, y.0],
            &actions,
            FinalInk::AllActions,
        )?))
    }
}
