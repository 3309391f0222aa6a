//! Drawing a duel's units from the pool again, as spec version 2 does.

use formats::store::{Event, Pool, PoolEntry, Unit};
use serde_json::Value;
use sim_core::duel::Generator;
use sim_core::duel::perturbation::{BoardStart, DIRECTIONS, MAX_YAW_RAD, MIN_TURN_RAD, rounded};

use super::case::Case;
use super::checks::Check::{PoolDraw, Steps};
use super::checks::{Notes, shown};
use super::draws::{Place, places};
use super::rules::DRAWING;

pub fn check(notes: &mut Notes, case: &Case, event: &Event, pool: Option<&Pool>) {
    let Some(duel_id) = case.duel_id.as_deref().filter(|_| notes.allows(PoolDraw)) else { return };
    let Some(pool) = pool else { return notes.skip(PoolDraw, "no pool was given") };
    if case.record.pool_id.as_ref() != Some(&pool.pool_id) {
        return notes.skip(
            PoolDraw,
            &format!(
                "the units are from the pool {}, and another was given",
                shown(case.record.pool_id.as_ref())
            ),
        );
    }
    let places = places(case);
    let Some(drawn) = draw_units(pool, duel_id, &places) else {
        return notes.skip(PoolDraw, "the pool lacks something that the draw needs");
    };
    // A unit that is missing altogether is for `unit_list` to report.
    for (place, drawn) in places.iter().zip(drawn) {
        if let Some(unit) = event.units.iter().find(|unit| unit.id == place.id) {
            notes.at_unit(Some(&unit.id));
            compare(notes, unit, &drawn);
        }
    }
    notes.at_unit(None);
}

struct Drawn<'a> {
    task_id: &'a str,
    task: &'a PoolEntry,
    variant_id: Option<&'a str>,
    /// The variant if there is one, or else the task.
    entry: &'a PoolEntry,
    instance: u64,
    demo_id: &'a str,
    /// The fields of the perturbation that are drawn.
    numbers: Vec<(&'static str, f64)>,
}

fn draw_units<'a>(pool: &'a Pool, duel_id: &str, places: &[Place]) -> Option<Vec<Drawn<'a>>> {
    let mut drawn = Vec::new();
    for of_skill in places.chunk_by(|a, b| a.skill.id == b.skill.id) {
        let skill = of_skill[0].skill;
        let mut generator = Generator::new(&[duel_id, skill.id]);
        for of_group in of_skill.chunk_by(|a, b| a.group == b.group) {
            let mut eligible = pool.eligible(skill.id, skill.groups[of_group[0].group].0)?;
            generator.shuffle(&mut eligible);
            for position in 0..of_group.len() {
                let name = eligible[position.checked_rem(eligible.len())?];
                drawn.push(draw_unit(pool, name, skill.id == DRAWING, &mut generator)?);
            }
        }
    }
    Some(drawn)
}

fn draw_unit<'a>(
    pool: &'a Pool,
    name: &'a str,
    is_drawing: bool,
    generator: &mut Generator,
) -> Option<Drawn<'a>> {
    let variant = pool.variants.get(name);
    let task_id = variant.map_or(Some(name), |variant| variant.base_task.as_deref())?;
    let task = pool.tasks.get(task_id)?;
    let entry = variant.unwrap_or(task);
    let (mut valid, mut numbers) = (entry.valid_instances(), Vec::new());

    let (instance, demo_id) = if is_drawing {
        let far_demos = |instance| {
            let angle_rad = BoardStart::of_instance(task_id, instance).angle_rad;
            let is_far = move |demo: &&String| {
                task.demo_angle_rad(demo)
                    .is_some_and(|shown| (angle_rad - shown).abs() >= MIN_TURN_RAD)
            };
            task.demos.iter().filter(is_far)
        };
        valid.retain(|&instance| far_demos(instance).next().is_some());
        let instance = *generator.choose(&valid)?;
        let demo_id = *generator.choose(&far_demos(instance).collect::<Vec<_>>())?;
        numbers.push(("demo_angle_rad", task.demo_angle_rad(demo_id)?));
        (instance, demo_id)
    } else {
        let (slot, is_level) = (*generator.choose(&valid)?, entry.kind.as_deref() == Some("level"));
        let instance = if is_level { slot / DIRECTIONS } else { slot };
        let mut demos: Vec<_> = task
            .demos
            .iter()
            .filter(|demo| task.demo_init_index.get(*demo) != Some(&Some(instance)))
            .collect();
        if demos.is_empty() {
            demos.extend(&task.demos);
        }
        let demo_id = *generator.choose(&demos)?;
        if is_level {
            numbers.push(("direction_index", (slot % DIRECTIONS) as f64));
            numbers.push(("yaw", rounded(generator.uniform(-1.0, 1.0) * MAX_YAW_RAD, 4)));
        }
        (instance, demo_id)
    };
    Some(Drawn {
        task_id,
        task,
        variant_id: variant.map(|_| name),
        entry,
        instance,
        demo_id,
        numbers,
    })
}

fn compare(notes: &mut Notes, unit: &Unit, drawn: &Drawn) {
    let perturbation: Value = unit
        .perturbation_json
        .as_ref()
        .and_then(|json| serde_json::from_str(json.get()).ok())
        .unwrap_or_default();
    let mut fields: Vec<(&str, Value, Value)> = vec![
        ("task", unit.task.as_str().into(), drawn.task_id.into()),
        ("variant", unit.variant.as_deref().into(), drawn.variant_id.into()),
        ("instance", unit.instance.into(), drawn.instance.into()),
        ("demonstration", unit.prompt.demo_id.as_deref().into(), drawn.demo_id.into()),
    ];
    fields.extend(drawn.variant_id.map(|_| {
        ("perturbation", perturbation["kind"].clone(), drawn.entry.kind.as_deref().into())
    }));
    fields.extend(
        drawn
            .numbers
            .iter()
            .map(|&(name, number)| (name, perturbation[name].clone(), number.into())),
    );
    let fixed = drawn
        .entry
        .fixed_perturbation()
        .filter_map(|(name, due)| Some((&**name, perturbation.get(name)?.clone(), due.clone())));
    fields.extend(fixed);

    let agrees = |a: &Value, b: &Value| {
        a == b || a.as_f64().zip(b.as_f64()).is_some_and(|(a, b)| (a - b).abs() <= 1e-6)
    };
    let wrong = fields.iter().find(|(_, published, due)| !agrees(published, due));
    notes.require(PoolDraw, wrong.is_none(), || {
        wrong
            .map(|(name, published, due)| {
                format!("Its {name} is {published}, but the pool gives {due}.")
            })
            .unwrap_or_default()
    });

    let Some(cap) = drawn.task.max_steps.filter(|_| wrong.is_none()) else { return };
    for steps in unit.sides.iter().filter_map(|played| played.steps) {
        notes.require(Steps, steps <= cap, || {
            format!("A side ran {steps} steps, but the pool caps this task at {cap}.")
        });
    }
}
