//! That the units are those that the duel's id draws, as far as that shows without the pool.

use std::collections::BTreeSet;

use formats::store::{Event, Perturbation, Unit};
use sim_core::duel::ids;
use sim_core::duel::perturbation::{
    self, BOARD_INSTANCES, BoardStart, DIRECTIONS, LADDER, MAX_YAW_RAD, MIN_TURN_RAD,
    displacement_m, group_share,
};
use sim_core::duel::plan::{self, Planned};

use super::case::Case;
use super::checks::Check::{BoardInstance, BoardTurn, Ladder, Lighting, UnitList, UnitSeed};
use super::checks::{Notes, shown};
use super::rules::{SCHEMA_6_TASKS, SKILLS, Skill, units_per_skill};

/// Angles are published to six places.
const ANGLE_SLACK_RAD: f64 = 1.5e-6;

/// One place in the unit list of spec version 2.
pub struct Place {
    pub skill: &'static Skill,
    pub index: usize,
    pub group: usize,
    pub id: String,
}

fn due_per_skill(case: &Case) -> usize {
    if case.record.is_duel() { units_per_skill(case.record.duel_size.as_deref()) } else { 0 }
}

pub fn places(case: &Case) -> Vec<Place> {
    let count = due_per_skill(case);
    let of_skill = |skill: &'static Skill| {
        let groups = skill.groups.len();
        let each_group = (0..groups)
            .flat_map(move |group| std::iter::repeat_n(group, group_share(count, groups, group)));
        each_group.enumerate().map(move |(index, group)| Place {
            skill,
            index,
            group,
            id: format!("{}-{index:03}", skill.code),
        })
    };
    SKILLS.iter().flat_map(of_skill).collect()
}

pub fn unit_list(notes: &mut Notes, case: &Case, event: &Event) {
    if !notes.allows(UnitList) {
        return;
    }
    if case.rules.is_flat() {
        return flat_unit_list(notes, event);
    }
    let (stated, due): (Option<usize>, _) = (event.get(&["units_per_skill"]), due_per_skill(case));
    notes.require(UnitList, stated == Some(due), || {
        format!("It gives {} units a skill, but its size has {due}.", shown(stated))
    });
    if case.rules.is_own_duel() {
        // Each unit's skill, index and group are held to its draw.
        let ids: Vec<_> = plan::units("", due).into_iter().map(Planned::id).collect();
        has_ids(notes, event, &ids);
        return;
    }
    let places = places(case);
    if !has_ids(notes, event, &places.iter().map(|place| place.id.clone()).collect::<Vec<_>>()) {
        return;
    }
    for (unit, Place { skill, index, group, .. }) in event.units.iter().zip(places) {
        notes.at_unit(Some(&unit.id));
        let (group, kinds) = skill.groups[group];
        notes.require(UnitList, unit.skill == skill.id && unit.index == Some(index as u64), || {
            format!(
                "It is unit {} of {}, where unit {index} of {} is due.",
                shown(unit.index),
                unit.skill,
                skill.id
            )
        });
        let kind = unit.perturbation.kind.as_deref();
        notes.require(UnitList, unit.group.as_deref() == Some(group) && kind.is_some_and(|kind| kinds.contains(&kind)), || {
            format!("Its perturbation is {} of the group {}, but even shares put the group {group:?} here.", shown(kind), shown(unit.group.as_ref()))
        });
    }
    notes.at_unit(None);
}

fn flat_unit_list(notes: &mut Notes, event: &Event) {
    let mut seen = BTreeSet::new();
    let tasks: Vec<_> =
        event.units.iter().map(|unit| &unit.task).filter(|task| seen.insert(*task)).collect();
    notes.require(UnitList, tasks.len() == SCHEMA_6_TASKS, || {
        format!("It has {} tasks, and the rules have {SCHEMA_6_TASKS}.", tasks.len())
    });
    let runs = event.get(&["runs_per_task"]).unwrap_or(0).min(event.units.len());
    let due = tasks
        .iter()
        .take(SCHEMA_6_TASKS)
        .flat_map(|task| (0..runs).map(move |run| format!("{task}-{run:02}")));
    has_ids(notes, event, &due.collect::<Vec<_>>());
    for unit in &event.units {
        let is_own = unit.id.rsplit_once('-').is_some_and(|(task, _)| task == unit.task)
            && unit.skill == unit.task;
        notes.require(UnitList, is_own, || {
            format!("Unit {} is scored under {}.", unit.id, unit.skill)
        });
    }
}

fn has_ids(notes: &mut Notes, event: &Event, due: &[String]) -> bool {
    let found = |position: usize| event.units.get(position).map(|unit| &unit.id);
    let first_wrong = (0..due.len().max(event.units.len()))
        .find(|&position| found(position) != due.get(position));
    notes.require(UnitList, first_wrong.is_none(), || {
        let [found, wanted] = first_wrong
            .map_or([None; 2], |at| [found(at), due.get(at)])
            .map(|id| id.map_or("nothing", |id| id));
        format!(
            "It lists {} units where {} are due, and has {found} in the place of {wanted}.",
            event.units.len(),
            due.len()
        )
    });
    first_wrong.is_none()
}

pub fn seeds_and_perturbations(notes: &mut Notes, case: &Case, event: &Event) {
    let duel_id = case.duel_id.clone().or_else(|| {
        super::record_checks::duel_id(case.record, case.track, case.rules.spec_version)
    });
    let duel_id = duel_id.unwrap_or_default();
    if case.rules.is_flat() {
        return scene_seeds(notes, &duel_id, event);
    }
    for unit in &event.units {
        notes.at_unit(Some(&unit.id));
        let index = unit.index.unwrap_or(0);
        let seed = u64::from(ids::unit_seed(&duel_id, &unit.skill, index));
        notes.require(UnitSeed, unit.seed == Some(seed), || {
            format!("Its seed is {}, but the duel's id gives {seed}.", shown(unit.seed))
        });
        match unit.perturbation.kind.as_deref() {
            Some("level") => ladder(notes, &unit.perturbation),
            Some("rotation") => board(notes, unit),
            Some("table" | "lighting") if notes.allows(Lighting) => {
                let (due, lit) = (
                    perturbation::Lighting::of_unit(&duel_id, &unit.skill, index),
                    unit.perturbation.lighting.as_ref(),
                );
                notes.require(Lighting, lit == Some(&due), || match lit {
                    Some(lit) if lit.lights == due.lights => {
                        format!(
                            "Its headlight scale is {:?}, but the duel's id gives {:?}.",
                            lit.headlight_scale, due.headlight_scale
                        )
                    }
                    _ => "Its four lights are not those that the duel's id gives.".into(),
                });
            }
            _ => {}
        }
    }
    notes.at_unit(None);
}

fn scene_seeds(notes: &mut Notes, duel_id: &str, event: &Event) {
    if !notes.allows(UnitSeed) {
        return;
    }
    let chain = event.get::<u64>(&["seed", "block"]).zip(event.get::<String>(&["seed", "hash"]));
    if chain.is_some() {
        let reason =
            "the blockchain is not consulted, so each seed's block and hash are as published";
        notes.list_unchecked(UnitSeed.into(), reason);
    }
    let entropy = chain.map(|(block, hash)| format!("{block}:{hash}"));
    for runs in event.units.chunk_by(|a, b| a.task == b.task) {
        let run_of = |unit: &Unit| {
            unit.id.rsplit_once('-').and_then(|(_, run)| run.parse::<u8>().ok()).map(usize::from)
        };
        let wanted = runs.iter().filter_map(run_of).max().map_or(0, |last| last + 1);
        let candidates: Vec<_> =
            ids::scene_seed_candidates(duel_id, entropy.as_deref(), &runs[0].task)
                .take(wanted)
                .collect();
        // A void unit may never have got a scene.
        for unit in runs.iter().filter(|unit| unit.seed.is_some() || !unit.is_void) {
            notes.at_unit(Some(&unit.id));
            let is_candidate = run_of(unit)
                .zip(unit.seed)
                .is_some_and(|(run, seed)| candidates[run].contains(&seed));
            notes.require(UnitSeed, is_candidate, || {
                format!(
                    "Its scene seed, {}, is not among the 20 that the duel's id gives it.",
                    shown(unit.seed)
                )
            });
        }
    }
    notes.at_unit(None);
}

fn ladder(notes: &mut Notes, moved: &Perturbation) {
    let Some(level) = LADDER.iter().find(|level| moved.level.as_deref() == Some(level.name)) else {
        return notes.require(Ladder, false, || {
            format!("Its level is {}, and the ladder has L1 to L5.", shown(moved.level.as_ref()))
        });
    };
    let delta_m = moved
        .direction_index
        .filter(|&direction| direction < DIRECTIONS)
        .map(|direction| displacement_m(level.radius_m, direction));
    let mut compare = |name, agrees: bool, published: String, due: String| {
        notes.require(Ladder, agrees, || {
            format!("Its {name} is {published}, but level {} has {due}.", level.name)
        });
    };
    for (name, published, due) in [
        ("radius_m", moved.radius_m, level.radius_m),
        ("min_delta_m", moved.min_delta_m, level.min_delta_m),
        ("yaw_max_rad", moved.yaw_max_rad, MAX_YAW_RAD),
    ] {
        compare(name, published == Some(due), shown(published), due.to_string());
    }
    compare(
        "all_objects",
        moved.all_objects == Some(level.moves_all_objects),
        shown(moved.all_objects),
        level.moves_all_objects.to_string(),
    );
    compare(
        "delta_xy",
        delta_m.is_some() && moved.delta_xy == delta_m,
        shown(moved.delta_xy),
        shown(delta_m),
    );
    compare(
        "yaw",
        moved.yaw.is_some_and(|yaw| yaw.abs() <= MAX_YAW_RAD + 5e-5),
        shown(moved.yaw),
        "at most 0.7854 either way".into(),
    );
}

fn board(notes: &mut Notes, unit: &Unit) {
    let turned = &unit.perturbation;
    let due = unit
        .instance
        .filter(|&instance| instance < BOARD_INSTANCES)
        .map(|instance| BoardStart::of_instance(&unit.task, instance));
    notes.require(BoardInstance, due.is_some() && turned.board_start() == due, || {
        let words = |start: Option<BoardStart>| {
            start.map_or("nothing".into(), |it| {
                format!("{:?} rad with the pen at {:?}", it.angle_rad, it.cursor_px)
            })
        };
        format!(
            "Its board is at {}, but instance {} gives {}.",
            words(turned.board_start()),
            shown(unit.instance),
            words(due)
        )
    });
    let turn_rad =
        turned.angle_rad.zip(turned.demo_angle_rad).map_or(0.0, |(own, shown)| (own - shown).abs());
    notes.require(BoardTurn, turn_rad >= MIN_TURN_RAD - ANGLE_SLACK_RAD, || {
        format!(
            "Its board is turned {} from the demonstration's, and the rules want at least 15°.",
            crate::draw::turn_text(turn_rad.to_degrees())
        )
    });
    notes.require(
        BoardTurn,
        turned.delta_rad.is_some_and(|delta| (delta - turn_rad).abs() <= ANGLE_SLACK_RAD),
        || {
            format!(
                "Its delta_rad is {}, but its two angles are {turn_rad:.6} apart.",
                shown(turned.delta_rad)
            )
        },
    );
}
