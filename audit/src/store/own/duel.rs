//! One of our own duels: its units drawn again, and what is left to run.

use formats::store::{Event, Unit};
use serde_json::{Value, json};
use sim_core::draw;
use sim_core::duel::perturbation::LADDER;
use sim_core::duel::plan::{self, Planned};
use sim_core::place::tabletop::{self, Change};

use super::unit::{Result, UnitClaim};
use super::{Claim, Gaps, Job, Workload, obstacle};
use crate::duel::Trials;
use crate::store::Clip;
use crate::store::case::Case;
use crate::store::checks::Check::UnitDraw;
use crate::store::checks::Notes;
use crate::store::rules::units_per_skill;
use crate::words::heading;

pub const INFEASIBLE: &str = "infeasible:";

/// What an event says of a unit before any result.
pub fn describe(planned: Planned) -> Value {
    let (kind, task, perturbation) = match planned.placement().map(tabletop::Unit::draw) {
        Some(unit) => (unit.id.group.name(), unit.start.task().name(), perturbation(&unit)),
        None => {
            let draw::unit::Unit { shape, demonstration, start } =
                draw::unit::Unit::draw(planned.seed);
            let turn = json!({
                "kind": "rotation",
                "angle_rad": start.angle_rad,
                "demo_angle_rad": demonstration.board_angle_rad(),
                "cursor_px": start.cursor_px,
            });
            ("rotation", shape.to_owned(), turn)
        }
    };
    json!({
        "unit_id": planned.id(),
        "skill": planned.skill(),
        "index": planned.index,
        "seed": planned.seed,
        "kind": kind,
        "task_label": heading(&task),
        "task": task,
        "perturbation": perturbation,
    })
}

/// Under the organisers' names for each kind.
fn perturbation(unit: &tabletop::Unit) -> Value {
    let task = unit.start.task();
    match unit.change {
        Change::Swap { .. } => json!({ "kind": "pro_swap" }),
        Change::Pose => json!({ "kind": "pro_pose" }),
        Change::Level(at) => {
            json!({ "kind": "level", "level": LADDER[at].name, "min_delta_m": LADDER[at].min_delta_m })
        }
        Change::Room { from } => {
            let [table, from] =
                [unit.start.room, from].map(|room| format!("{} table", room.label()));
            json!({ "kind": "table", "table": table, "from": from, "lighting": unit.id.lighting() })
        }
        Change::Pairing { .. } => json!({
            "kind": "object_swap",
            "operator": if task.destination.is_container() { "place_in" } else { "place_on" },
            "object": task.object.name(),
            "target": task.destination.name(),
        }),
    }
}

/// A job for each of the event's units, in their order. With any unit out of place there are none.
pub(in crate::store) fn jobs(
    notes: &mut Notes,
    case: &Case,
    event: &Event,
    trials: &Trials,
    files: Vec<Clip>,
) -> (Vec<Job>, Workload) {
    let duel_id =
        crate::store::record_checks::duel_id(case.record, case.track, case.rules.spec_version);
    let planned = plan::units(
        &duel_id.unwrap_or_default(),
        units_per_skill(case.record.duel_size.as_deref()),
    );
    let engine = case.record.engine.clone().unwrap_or_default();
    let mut workload = Workload {
        episodes: event
            .units
            .iter()
            .flat_map(|unit| &unit.sides)
            .filter(|side| side.success.is_some())
            .count(),
        trials: trials.clone(),
        obstacle: obstacle(&engine),
        ..Workload::default()
    };
    if !event.units.iter().map(|unit| unit.id.clone()).eq(planned.iter().map(|unit| unit.id())) {
        notes.skip(super::OF_A_JOB.and(&[UnitDraw]), "its units are not those of its size");
        return (
            Vec::new(),
            Workload { obstacle: Some("its units are not those of its size".into()), ..workload },
        );
    }
    let job = |(unit, &planned): (&Unit, &Planned)| {
        notes.at_unit(Some(&unit.id));
        check_draw(notes, unit, &describe(planned));
        let is_called_infeasible = unit.is_void && is_called_infeasible(unit);
        let probe = |role| {
            let unit = json!({ "seed": planned.seed, "perturbation": planned.group? });
            Some(json!({ "benchmark": plan::PICK_AND_PLACE, "engine": engine, "unit": unit, "role": role, "actions": [] }).to_string())
        };
        Job {
            files: files.iter().filter(|file| file.unit_id == unit.id).cloned().collect(),
            probes: ["attempt", "demonstration"]
                .into_iter()
                .filter(|_| is_called_infeasible)
                .filter_map(probe)
                .collect(),
            engine: engine.clone(),
            claim: Claim::Unit(UnitClaim {
                id: unit.id.clone(),
                planned,
                sides: unit.sides.each_ref().map(Result::published),
                is_called_infeasible,
                models: case.record.models().map(Option::<&_>::cloned),
            }),
        }
    };
    let jobs: Vec<_> = event.units.iter().zip(&planned).map(job).collect();
    notes.at_unit(None);

    let is_harness_void = |unit: &Unit| unit.is_void && !is_called_infeasible(unit);
    let harness_voids = (0..jobs.len()).filter(|&index| is_harness_void(&event.units[index]));
    workload.gaps = Gaps::from_harness_voids(harness_voids.collect());
    workload.jobs = jobs.len();
    (jobs, workload)
}

fn is_called_infeasible(unit: &Unit) -> bool {
    unit.sides
        .iter()
        .filter_map(|side| side.error.as_ref())
        .any(|error| error.starts_with(INFEASIBLE))
}

fn check_draw(notes: &mut Notes, unit: &Unit, due: &Value) {
    let perturbation =
        unit.perturbation_json.as_ref().and_then(|raw| serde_json::from_str(raw.get()).ok());
    let published = [
        ("skill", json!(unit.skill)),
        ("index", json!(unit.index)),
        ("kind", json!(unit.group)),
        ("task", json!(unit.task)),
        ("task_label", json!(unit.task_label)),
        ("perturbation", perturbation.unwrap_or_default()),
    ];
    for (field, own) in published {
        notes.require(UnitDraw, own == due[field], || {
            let differing = due[field]
                .as_object()
                .and_then(|all| all.keys().find(|&name| own[name] != due[field][name]));
            match differing {
                Some(name) if name == "lighting" => {
                    "Its lights are not those that its seed gives.".into()
                }
                Some(name) => format!(
                    "Its {name} is published as {}, but its seed gives {}.",
                    own[name], due[field][name]
                ),
                None => {
                    format!("Its {field} is published as {own}, but its seed gives {}.", due[field])
                }
            }
        });
    }
}
