//! Our own worlds under random actions, and beside the trials that PyBullet ran.

use std::fs;
use std::path::{Path, PathBuf};

use formats::own_world::writing::Draft;
use serde_json::Value;
use sim_core::place::tabletop::{Unit, UnitId};
use sim_core::real::{Errand, Goal, GoalId, GoalType, Mode, Object, Push};
use sim_core::scene::{DQuat, DVec3, Pose};
use worlds::rig::Rig;
use worlds::rig::arms::KUKA;
use worlds::rig::kinematics::Chain;
use worlds::{chamber, place, real};

use crate::real::{Scratch, Table};

/// Episodes of the present engine, of every world.
pub const FIXTURES: &str = "tests/fixtures/worlds/recount-1.zip";
pub const DOCTORED: &str = "public/examples/our-doctored.zip";

fn between(random: &mut fastrand::Rng, [low, high]: [f32; 2]) -> f32 {
    low + (high - low) * random.f32()
}

/// Each action is held for 8 steps and leans downwards, so that the arm ploughs through the scene.
pub fn random_placement(
    seed: u32,
    watch: &mut dyn FnMut(&Unit, &place::World),
) -> Option<place::Episode> {
    let (unit, mut random) =
        (Unit::draw(UnitId::of_seed(seed)), fastrand::Rng::with_seed(seed.into()));
    let (mut world, mut action) = (place::World::reset(&unit).ok()?, [0.0; 7]);
    for step in 0.. {
        if step % 8 == 0 {
            action = std::array::from_fn(|at| {
                between(&mut random, [-1.0, if at == 2 { 0.4 } else { 1.0 }])
            });
        }
        if world.step(action).is_err() {
            break;
        }
        watch(&unit, &world);
    }
    Some(world.episode())
}

/// With three objects, and commands that sweep the table.
pub fn random_trial(seed: u32, mode: Mode, watch: &mut dyn FnMut(&Rig)) -> real::Trial {
    #[rustfmt::skip]
    let (ranges, held_steps): (&[[f32; 2]], _) = match mode {
        Mode::Joints => (&[[-0.8, 0.8], [0.3, 1.8], [-1.0, 1.0], [-2.0, 0.0], [-2.0, 2.0], [-2.0, 2.0], [-3.0, 3.0], [0.0, 1.6], [0.0, 1.6]], 60),
        Mode::Cartesian => (&[[-0.25, 0.25], [-0.5, 0.5], [0.35, 0.6], [0.3, 1.0], [0.3, 1.0], [-0.3, 0.3], [-0.3, 0.3], [0.0, 1.6], [0.0, 1.6]], 60),
        Mode::MacroAction => (&[[-0.25, 0.05], [-0.5, 0.5], [-0.25, 0.05], [-0.5, 0.5]], Push::STEPS),
    };
    let goal = real::draw_goal(GoalId { seed, kind: GoalType::Free, objects: 3 });
    let (mut world, mut random) =
        (real::World::reset(goal, real::Setup::plain(mode)), fastrand::Rng::with_seed(seed.into()));
    let mut command = Vec::new();
    for step in 0..10_000 {
        if step % held_steps == 0 {
            command = ranges.iter().map(|&range| between(&mut random, range)).collect();
        }
        world.step(&command).unwrap();
        watch(world.rig());
    }
    world.trial()
}

pub fn save_placement(folder: &Path, seed: u32, it: &place::Episode) -> PathBuf {
    let draft =
        Draft::placement(UnitId::of_seed(seed), &it.start, &it.actions, &it.tape, Some(it.success));
    save(folder, &format!("pp-{seed}"), draft)
}

pub fn save_trial(folder: &Path, seed: u32, it: &real::Trial) -> PathBuf {
    save(
        folder,
        &format!("trial-{seed}"),
        Draft::trial(&it.goal, Some(seed), &it.actions, &it.tape, it.score),
    )
}

pub fn save_service(folder: &Path, it: &chamber::Episode) -> PathBuf {
    let score = it.judgement().score_range()[0];
    save(
        folder,
        &format!("chamber-{}", it.seed),
        Draft::chamber(it.seed, &it.actions, &it.interventions, &it.tape, score),
    )
}

fn save(folder: &Path, id: &str, draft: Draft) -> PathBuf {
    let path = folder.join(format!("{id}.npz"));
    fs::create_dir_all(folder).unwrap();
    fs::write(&path, draft.into_npz(id, "scripted, at random")).unwrap();
    path
}

/// How far our world is from PyBullet's, under a sample trial's macro actions.
pub struct Drift {
    pub trial: String,
    pub pushes: usize,
    /// At each logged row of a push, from the least.
    pub palm_m: Vec<f64>,
    /// By object.
    pub after_one_push_m: Vec<f64>,
    pub at_the_end_m: Vec<f64>,
    /// Ours, then PyBullet's.
    pub scores: [f64; 2],
}

pub fn drifts() -> Vec<Drift> {
    let samples = Scratch::samples();
    let trials = samples.json("goals.json")["trials"].as_array().unwrap().clone();
    let with_pushes = trials.iter().filter(|it| it["macro_actions"].get(0).is_some());
    with_pushes
        .map(|it| drift(it, &Table::parse(&samples.text(it["file"].as_str().unwrap()))))
        .collect()
}

pub fn goal_of(entry: &Value) -> Goal {
    let pose = |state: &str, object: Object| {
        let numbers: Vec<f64> =
            serde_json::from_value(entry[state].get(object.name())?.clone()).ok()?;
        Some(Pose {
            position_m: DVec3::from_slice(&numbers),
            rotation: DQuat::from_slice(&numbers[3..]),
        })
    };
    let errand = |object| {
        Some(Errand {
            object,
            start: pose("initial_state", object)?,
            target: pose("final_state", object)?,
        })
    };
    Goal { kind: GoalType::Free, errands: Object::ALL.into_iter().filter_map(errand).collect() }
}

fn drift(entry: &Value, theirs: &Table) -> Drift {
    let (goal, pushes) = (goal_of(entry), entry["macro_actions"].as_array().unwrap());
    let mut world = real::World::reset(goal.clone(), real::Setup::plain(Mode::MacroAction));
    let chain = Chain::of(&sim_core::real::world::model(&[]), &KUKA);
    let their_place_m =
        |row: usize, object: usize| DVec3::from_slice(&theirs.rows[row][10 + 7 * object..]);
    let apart_m = |world: &real::World| -> Vec<_> {
        let poses = world.rig().loose_poses().enumerate();
        poses
            .map(|(at, pose)| {
                pose.position_m.distance(their_place_m(world.steps() as usize / 10, at))
            })
            .collect()
    };
    let (mut palm_m, mut after_one_push_m) = (Vec::new(), Vec::new());
    for step in 0..10_000 {
        let holds =
            |push: &&Value| (0..1000).contains(&(step - push["start_step"].as_i64().unwrap()));
        let ends = pushes.iter().rfind(holds).into_iter().flat_map(|it| [&it["from"], &it["to"]]);
        let command: Vec<_> =
            ends.flat_map(|end| [0, 1].map(|at| end[at].as_f64().unwrap() as f32)).collect();
        world.step(&command).unwrap();
        if step % 10 == 9 && !command.is_empty() {
            let their_palm = chain
                .tool_pose(&std::array::from_fn(|at| theirs.rows[step as usize / 10 + 1][1 + at]));
            palm_m.push(their_palm.position_m.distance(world.palm().position_m));
        }
        if step == 999 {
            after_one_push_m = apart_m(&world);
        }
    }
    palm_m.sort_by(f64::total_cmp);
    let their_terms =
        goal.errands.iter().enumerate().map(|(at, it)| {
            sim_core::real::score::term(their_place_m(1000, at), it.target.position_m)
        });
    Drift {
        trial: entry["trial"].as_str().unwrap().into(),
        pushes: pushes.len(),
        at_the_end_m: apart_m(&world),
        scores: [world.trial().score, their_terms.sum()],
        palm_m,
        after_one_push_m,
    }
}
