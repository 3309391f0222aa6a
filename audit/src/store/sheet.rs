//! One duel's units, in words, for whoever shows them.

use formats::store::{Event, Played, Record, Unit};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use sim_core::draw::rules::{BATCH_STEPS, THRESHOLD_PX};
use sim_core::duel::perturbation::BoardStart;

use super::rules::{self, DRAWING};
use super::{Clip, Entry};
use crate::duel::{SIDES, winner};
use crate::words::{beside, heading};

/// A drawing within this share of the limit, either way, is a close call.
const CLOSE_SHARE: f64 = 0.25;
const USUAL_FRAMES_PER_SEC: f64 = 20.0;

#[derive(Clone, Serialize, Deserialize)]
pub struct DuelSheet {
    /// In the order of the record's trials.
    pub units: Vec<UnitRow>,
    pub remarks: Vec<String>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct UnitRow {
    pub id: String,
    pub skill: String,
    pub task: String,
    pub group: String,
    /// In a few words.
    pub perturbation: String,
    /// Headings and values.
    pub facts: Vec<(String, String)>,
    pub is_void: bool,
    pub sides: [SideRow; 2],
    /// How far the nearer distance is from the limit, if that is a close call.
    pub closeness_px: Option<f64>,
    /// The demonstration's, the king's and the challenger's, as positions among the record's clips.
    pub clips: [Option<usize>; 3],
    pub frames_per_sec: f64,
    pub demo_id: Option<String>,
    /// A drawing's start, and the angle of its demonstration's board.
    pub board: Option<(BoardStart, f64)>,
    /// What it takes to run the unit again, as JSON.
    pub export: String,
}

impl DuelSheet {
    /// Where a unit's episodes contradict it, their results replace the published ones.
    pub fn take_reruns(&mut self, entry: &Entry) {
        for (&at, rerun) in entry.reruns.iter().filter(|(_, it)| it.notes.has_fault()) {
            let rows = self.units.get_mut(at).into_iter().flat_map(|unit| &mut unit.sides);
            for (row, ours) in rows.zip(rerun.sides).filter_map(|(row, it)| Some((row, it?))) {
                (row.success, row.steps) = (Some(ours.success), ours.steps);
                row.distance = ours.metric.map(|px| distance_text(px, THRESHOLD_PX));
            }
        }
    }
}

fn distance_text(px: f64, threshold_px: f64) -> String {
    if px == f64::INFINITY { "∞".into() } else { format!("{} px", beside(px, threshold_px, 2)) }
}

impl UnitRow {
    /// The only side that succeeded, unless the unit is void.
    pub fn winner(&self) -> Option<usize> {
        winner(self.sides.each_ref().map(|side| side.success)).filter(|_| !self.is_void)
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct SideRow {
    pub success: Option<bool>,
    pub distance: Option<String>,
    pub steps: Option<u64>,
    pub error: Option<String>,
    pub cause: Option<Cause>,
}

/// Why a side failed, as far as the published numbers tell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Cause {
    NearMiss,
    BlankBoard,
    IdleStop,
    StepCap,
    ModelErrors,
    TimeOut,
    StoppedEarly,
    Other,
}

impl Cause {
    pub fn words(self) -> &'static str {
        match self {
            Self::NearMiss => "near miss",
            Self::BlankBoard => "blank board",
            Self::IdleStop => "idle stop",
            Self::StepCap => "step cap",
            Self::ModelErrors => "model errors",
            Self::TimeOut => "time-out",
            Self::StoppedEarly => "stopped early",
            Self::Other => "cause not published",
        }
    }

    fn of(played: &Played, skill: &str, threshold_px: Option<f64>) -> Self {
        let says = |words| played.error.as_ref().is_some_and(|error| error.contains(words));
        let caps = rules::skill(skill).map_or(&[][..], |skill| skill.step_caps);
        match (played.metric, played.steps) {
            _ if says("model errors") => Self::ModelErrors,
            _ if says("wall time") => Self::TimeOut,
            (Some(f64::INFINITY), _) => Self::BlankBoard,
            (Some(px), _)
                if threshold_px.is_some_and(|limit| px <= limit * (1.0 + CLOSE_SHARE)) =>
            {
                Self::NearMiss
            }
            (_, Some(steps)) if caps.contains(&steps) => Self::StepCap,
            (_, Some(steps))
                if skill == DRAWING
                    && played.error.is_none()
                    && steps.is_multiple_of(BATCH_STEPS as u64) =>
            {
                Self::IdleStop
            }
            (_, Some(steps))
                if played.error.is_none() && caps.iter().min().is_some_and(|&cap| steps < cap) =>
            {
                Self::StoppedEarly
            }
            _ => Self::Other,
        }
    }
}

impl DuelSheet {
    pub(super) fn new(
        record: &Record,
        event: &Event,
        threshold_px: Option<f64>,
        clips: &[Clip],
    ) -> Self {
        let duel = json!({
            "duel_id": record.duel_id.clone().or_else(|| event.get(&["duel_id"])),
            "pool_id": record.pool_id,
            "spec_version": event.get::<u32>(&["spec_version"]),
            "engine": record.engine,
        });
        // Clips are listed in the order of the units.
        let mut clips = clips.iter().enumerate().peekable();
        let row = |unit: &Unit| {
            let clip = |of| {
                clips
                    .next_if(|(_, clip)| clip.unit_id == unit.id && clip.of == of)
                    .map(|(position, _)| position)
            };
            unit_row(
                unit,
                threshold_px,
                ["demonstration", SIDES[0], SIDES[1]].map(clip),
                duel.clone(),
            )
        };
        Self {
            units: event.units.iter().map(row).collect(),
            remarks: event.get(&["notes"]).unwrap_or_default(),
        }
    }
}

fn unit_row(
    unit: &Unit,
    threshold_px: Option<f64>,
    clips: [Option<usize>; 3],
    mut export: Value,
) -> UnitRow {
    let side_row = |played: &Played| SideRow {
        success: played.success,
        distance: played.metric.map(|px| distance_text(px, threshold_px.unwrap_or(0.0))),
        steps: played.steps,
        error: played.error.clone(),
        cause: (played.success == Some(false))
            .then(|| Cause::of(played, &unit.skill, threshold_px)),
    };
    let closeness_px = threshold_px.filter(|_| !unit.is_void).and_then(|limit| {
        let gaps = unit.sides.iter().filter_map(|played| Some((played.metric? - limit).abs()));
        gaps.reduce(f64::min).filter(|&gap| gap <= limit * CLOSE_SHARE)
    });

    let start = unit.perturbation.board_start();
    let perturbation: Option<Value> =
        unit.perturbation_json.as_ref().and_then(|json| serde_json::from_str(json.get()).ok());
    export["unit"] = json!({
        "unit_id": unit.id, "skill": unit.skill, "task": unit.task, "variant": unit.variant,
        "instance": unit.instance, "seed": unit.seed, "perturbation": perturbation,
        "demo_id": unit.prompt.demo_id, "demo_sha256": unit.prompt.sha256,
        "board_angle": start.map(|start| start.angle_rad), "pen_start": start.map(|start| start.cursor_px),
    });

    let (perturbation, mut facts) = describe(unit);
    let numbers = [("Instance", unit.instance), ("Seed", unit.seed)]
        .map(|(name, number)| (name, number.map(|it| it.to_string())));
    let others =
        [("Demonstration", unit.prompt.demo_id.clone()), ("Task id", Some(unit.task.clone()))];
    facts.extend(
        numbers
            .into_iter()
            .chain(others)
            .filter_map(|(name, value)| Some((name.to_owned(), value?))),
    );
    facts.extend(unit.is_diagnostic.then(|| ("Diagnostic".into(), "Left out of the rates".into())));
    UnitRow {
        id: unit.id.clone(),
        skill: unit.skill.clone(),
        task: unit.task_label.clone().unwrap_or_else(|| heading(&unit.task)),
        group: unit.group.clone().unwrap_or_default(),
        perturbation,
        facts,
        is_void: unit.is_void,
        sides: unit.sides.each_ref().map(side_row),
        closeness_px,
        clips,
        frames_per_sec: rules::skill(&unit.skill)
            .map_or(USUAL_FRAMES_PER_SEC, |skill| skill.steps_per_sec),
        demo_id: unit.prompt.demo_id.clone(),
        board: start.zip(unit.perturbation.demo_angle_rad),
        export: format!("{export:#}\n"),
    }
}

/// A perturbation in a few words, and in full.
fn describe(unit: &Unit) -> (String, Vec<(String, String)>) {
    let it = &unit.perturbation;
    let name = |text: &Option<String>| text.as_deref().unwrap_or("?").replace('_', " ");
    let degrees = |rad: f64| format!("{:.1}°", rad.to_degrees());
    let turn = it
        .angle_rad
        .zip(it.demo_angle_rad)
        .map(|(own, shown)| crate::draw::turn_text((own - shown).abs().to_degrees()));
    let short = match (it.kind.as_deref(), &turn) {
        (_, Some(turn)) => format!("turned {turn}"),
        (Some("level"), _) => format!("moved, level {}", name(&it.level)),
        (Some("pro_swap"), _) => "positions swapped".into(),
        (Some("pro_pose"), _) => "pose changed".into(),
        (Some("table"), _) => format!("on the {}", name(&it.table)),
        (Some("lighting"), _) => "lights changed".into(),
        (Some("object_swap"), _) => "object swapped".into(),
        (kind, _) => kind.unwrap_or_default().replace('_', " "),
    };
    let moved = if it.all_objects == Some(true) { "every object".into() } else { name(&it.target) };
    let facts = [
        ("Perturbation", (!short.is_empty()).then(|| heading(&short))),
        (
            "Displacement",
            it.delta_xy.map(|[x, y]| {
                format!(
                    "{}: {:.1} cm in x, {:.1} cm in y",
                    heading(&moved),
                    100.0 * x + 0.0,
                    100.0 * y + 0.0
                )
            }),
        ),
        ("Least distance", it.min_delta_m.map(|least| format!("{:.0} cm", 100.0 * least))),
        ("Yaw", it.yaw.map(degrees)),
        (
            "Table",
            it.table.as_ref().map(|_| {
                format!("{}, in place of the {}", heading(&name(&it.table)), name(&it.from))
            }),
        ),
        (
            "Lights",
            it.lighting.as_ref().map(|lit| {
                let on = lit.lights.iter().filter(|light| light.active).count();
                format!(
                    "{on} of {} on, headlight at {:.0}%",
                    lit.lights.len(),
                    100.0 * lit.headlight_scale
                )
            }),
        ),
        (
            "New pairing",
            it.object.as_ref().map(|_| {
                format!(
                    "{} {} {}",
                    heading(&name(&it.object)),
                    name(&it.operator).trim_start_matches("place "),
                    name(&it.target)
                )
            }),
        ),
        (
            "Board",
            it.angle_rad.zip(it.demo_angle_rad).map(|(own, shown)| {
                format!("At {}; the demonstration’s at {}", degrees(own), degrees(shown))
            }),
        ),
        ("Pen start", it.cursor_px.map(|[x, y]| format!("({x}, {y})"))),
    ];
    (short, facts.into_iter().filter_map(|(name, value)| Some((name.to_owned(), value?))).collect())
}
