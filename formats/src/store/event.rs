//! An event file: a record again, with all its units. One model serves every schema.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::{DeserializeOwned, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;
use sim_core::duel::perturbation::{BoardStart, Lighting};

use super::documents::Scores;
use super::{canonical, parse};
use crate::json::Number;
use crate::limits::MAX_EVENT_UNITS;

pub struct Event {
    pub units: Vec<Unit>,
    fields: BTreeMap<String, Box<RawValue>>,
}

impl Event {
    pub fn parse(bytes: &[u8]) -> Result<Self, String> {
        match parse::<Self>(bytes)? {
            event if event.units.len() > MAX_EVENT_UNITS => Err(format!(
                "it has {} units, and the limit is {MAX_EVENT_UNITS}",
                event.units.len()
            )),
            event => Ok(event),
        }
    }

    /// The field at a path of names, if it is there, is not null and has this type.
    pub fn get<T: DeserializeOwned>(&self, path: &[&str]) -> Option<T> {
        let (first, inner) = path.split_first()?;
        let mut value: &RawValue = self.fields.get(*first)?;
        for name in inner {
            value = serde_json::from_str::<BTreeMap<String, &RawValue>>(value.get())
                .ok()?
                .get(*name)?;
        }
        serde_json::from_str(value.get()).ok()?
    }

    pub fn canonical_field(&self, name: &str) -> Option<String> {
        canonical::of(self.fields.get(name)?.get())
    }

    /// Schema 6 keeps its rates here, and only the averages in the index.
    pub fn scores(&self) -> [Option<Scores>; 2] {
        ["king", "challenger"].map(|side| self.get(&["scores", side]))
    }
}

/// The units are nearly all of the text, so they are read in the one pass. The rest stays raw.
impl<'de> Deserialize<'de> for Event {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self { units: Vec::new(), fields: BTreeMap::new() })
    }
}

impl<'de> Visitor<'de> for Event {
    type Value = Self;

    fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("an event")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(name) = map.next_key::<String>()? {
            if name == "units" {
                let units: Option<Vec<UnitJson>> = map.next_value()?;
                self.units = units.into_iter().flatten().map(Unit::from).collect();
            } else {
                self.fields.insert(name, map.next_value()?);
            }
        }
        Ok(self)
    }
}

pub struct Unit {
    pub id: String,
    /// What the unit is scored under: its skill, its axis in schema 1, or its task in schema 6.
    pub skill: String,
    pub index: Option<u64>,
    pub seed: Option<u64>,
    /// The perturbation's group.
    pub group: Option<String>,
    pub task: String,
    pub task_label: Option<String>,
    pub variant: Option<String>,
    pub instance: Option<u64>,
    /// Empty if there is none, or if it has a shape that is not known.
    pub perturbation: Perturbation,
    pub perturbation_json: Option<Box<RawValue>>,
    pub prompt: Prompt,
    pub demo_clip: Option<String>,
    /// The king's, then the challenger's.
    pub sides: [Played; 2],
    pub outcome: Option<String>,
    pub is_void: bool,
    /// Left out of the rates, from spec version 4 on.
    pub is_diagnostic: bool,
}

pub struct Played {
    pub success: Option<bool>,
    pub progress: Option<f64>,
    pub metric: Option<f64>,
    pub steps: Option<u64>,
    pub error: Option<String>,
    pub clip: Option<String>,
}

#[derive(Default, Deserialize)]
pub struct Prompt {
    pub demo_id: Option<String>,
    pub steps: Option<u64>,
    pub chunks: Option<u64>,
    pub sha256: Option<String>,
}

/// The fields of every kind of perturbation. Each kind has a few of them.
#[derive(Default, Deserialize)]
pub struct Perturbation {
    pub kind: Option<String>,
    pub level: Option<String>,
    pub radius_m: Option<f64>,
    pub min_delta_m: Option<f64>,
    pub all_objects: Option<bool>,
    pub direction_index: Option<u64>,
    pub delta_xy: Option<[f64; 2]>,
    pub yaw: Option<f64>,
    pub yaw_max_rad: Option<f64>,
    pub table: Option<String>,
    pub from: Option<String>,
    pub lighting: Option<Lighting>,
    pub operator: Option<String>,
    pub object: Option<String>,
    pub target: Option<String>,
    pub angle_rad: Option<f64>,
    pub demo_angle_rad: Option<f64>,
    pub delta_rad: Option<f64>,
    pub cursor_px: Option<[f64; 2]>,
}

impl Perturbation {
    pub fn board_start(&self) -> Option<BoardStart> {
        Some(BoardStart { angle_rad: self.angle_rad?, cursor_px: self.cursor_px? })
    }
}

#[derive(Deserialize)]
struct UnitJson {
    unit_id: String,
    skill: Option<String>,
    axis: Option<String>,
    index: Option<u64>,
    seed: Option<u64>,
    scene_seed: Option<u64>,
    kind: Option<String>,
    #[serde(default)]
    task: String,
    task_label: Option<String>,
    variant: Option<String>,
    instance: Option<u64>,
    perturbation: Option<Box<RawValue>>,
    instance_params: Option<Box<RawValue>>,
    prompt: Option<Prompt>,
    prompt_sha256: Option<String>,
    #[serde(alias = "demo_episode")]
    demo_video: Option<String>,
    king_success: Option<bool>,
    king_progress: Option<Number>,
    king_metric: Option<Number>,
    king_steps: Option<u64>,
    king_error: Option<String>,
    #[serde(alias = "king_episode")]
    king_video: Option<String>,
    challenger_success: Option<bool>,
    challenger_progress: Option<Number>,
    challenger_metric: Option<Number>,
    challenger_steps: Option<u64>,
    challenger_error: Option<String>,
    #[serde(alias = "challenger_episode")]
    challenger_video: Option<String>,
    outcome: Option<String>,
    #[serde(default)]
    void: bool,
    diagnostic: Option<serde_json::Value>,
}

impl From<UnitJson> for Unit {
    fn from(json: UnitJson) -> Self {
        let played =
            |success, progress: Option<Number>, metric: Option<Number>, steps, error, clip| {
                Played {
                    success,
                    progress: progress.map(|it| it.0),
                    metric: metric.map(|it| it.0),
                    steps,
                    error,
                    clip,
                }
            };
        let perturbation_json = json.perturbation.or(json.instance_params);
        let perturbation =
            perturbation_json.as_ref().and_then(|raw| serde_json::from_str(raw.get()).ok());
        Self {
            id: json.unit_id,
            skill: json.skill.or(json.axis).unwrap_or_else(|| json.task.clone()),
            index: json.index,
            seed: json.seed.or(json.scene_seed),
            group: json.kind,
            task: json.task,
            task_label: json.task_label,
            variant: json.variant,
            instance: json.instance,
            perturbation: perturbation.unwrap_or_default(),
            perturbation_json,
            prompt: json
                .prompt
                .unwrap_or(Prompt { sha256: json.prompt_sha256, ..Prompt::default() }),
            demo_clip: json.demo_video,
            sides: [
                played(
                    json.king_success,
                    json.king_progress,
                    json.king_metric,
                    json.king_steps,
                    json.king_error,
                    json.king_video,
                ),
                played(
                    json.challenger_success,
                    json.challenger_progress,
                    json.challenger_metric,
                    json.challenger_steps,
                    json.challenger_error,
                    json.challenger_video,
                ),
            ],
            outcome: json.outcome,
            is_void: json.void,
            is_diagnostic: json.diagnostic.is_some_and(|mark| mark != false),
        }
    }
}
