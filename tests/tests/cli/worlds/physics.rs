//! Random actions, and our world beside the official simulator's own output.

use recount_tests::real::{S7_GOALS, Scratch};
use recount_tests::worlds::{drifts, goal_of, random_placement, random_trial, save_placement};
use recount_tests::{check, project, python};
use sim_core::place::tabletop::{Unit, UnitId};
use sim_core::real::world::{SHELF_M, TABLE_M};
use sim_core::real::{Errand, Mode};
use sim_core::robots::kuka;
use sim_core::scene::DVec3;
use worlds::real::{Setup, World};
use worlds::rig::Rig;

/// No thing flies faster than a fall from the ceiling, or a blow from the arm at full speed.
fn assert_calm(rig: &Rig, motors: usize, most_m_per_sec: f32) {
    let speeds: Vec<_> = rig.velocities().collect();
    assert!(speeds.iter().all(|speed| speed.is_finite()));
    assert!(speeds[..motors].iter().all(|speed| speed.abs() < 60.0), "{speeds:?}");
    assert!(
        speeds[motors..].chunks(6).all(|it| it[0].hypot(it[1]).hypot(it[2]) < most_m_per_sec),
        "{speeds:?}"
    );
}

#[test]
fn ten_thousand_random_actions_on_the_table_break_nothing() {
    let (mut steps, mut moved) = (0, 0);
    for seed in 800.. {
        let mut was_over_table = [true; 5];
        let episode = random_placement(seed, &mut |unit, world| {
            steps += 1;
            assert_calm(world.rig(), 9, 6.0);
            assert!(world.rig().touches().all(|touch| touch.depth_m < 0.015), "seed {seed}");
            let (seen, room) = (world.observe(), unit.start.room);
            let is_under = |place_m: DVec3| {
                room.margin_m(place_m.truncate()) > 0.02
                    && place_m.z < room.table_height_m() - 0.012
            };
            for ((_, pose), stayed) in seen.things.iter().zip(&mut was_over_table) {
                *stayed &= room.margin_m(pose.position_m.truncate()) > 0.0;
                assert!(
                    pose.position_m.z > -0.012 && !(*stayed && is_under(pose.position_m)),
                    "seed {seed}"
                );
            }
            let grip_m = seen.grip.position_m;
            assert!(!is_under(grip_m) || grip_m.z < room.table_height_m() - 0.04, "seed {seed}");
        });
        moved += usize::from(
            episode.is_some_and(|it| it.tape.row(0)[9..] != it.tape.row(it.actions.len())[9..]),
        );
        if steps >= 10_000 {
            return assert!(moved >= 15, "{moved}");
        }
    }
}

#[test]
fn ten_thousand_random_steps_in_each_mode_of_real_2020_break_nothing() {
    let is_inside = |place_m: DVec3| {
        [TABLE_M, SHELF_M].iter().any(|[low, high]| {
            place_m.cmpgt(*low + 0.005).all() && place_m.cmplt(*high - 0.005).all()
        })
    };
    let model = sim_core::real::world::model(&[]);
    let links = [kuka::PALM, "skin_01", "skin_11", "lbr_iiwa_link_6"]
        .map(|name| model.body_named(name).unwrap());
    for (seed, mode) in (40..).zip(Mode::ALL) {
        let trial = random_trial(seed, mode, &mut |rig| {
            assert_calm(rig, 11, 10.0);
            let mut poses = Vec::new();
            model.place_bodies(&rig.joints(), &mut poses);
            let places_m = links.map(|link| poses[link]).into_iter().chain(rig.loose_poses());
            assert!(!{ places_m }.any(|pose| is_inside(pose.position_m)), "{mode:?}");
        });
        assert_ne!(trial.tape.row(0)[9..], trial.tape.row(10_000)[9..]);
    }
}

#[test]
fn honest_states_of_another_engine_pass_screening() {
    let folder = tempfile::tempdir().unwrap();
    for seed in 0..24 {
        let entrant =
            [worlds::place::Entrant::Expert, worlds::place::Entrant::Replay][seed as usize % 2];
        save_placement(
            folder.path(),
            seed,
            &entrant.attempt(&Unit::draw(UnitId::of_seed(seed))).unwrap(),
        );
    }
    let relabel = "import glob, numpy as np
for path in glob.glob('*.npz'):
    a = dict(np.load(path))
    np.savez(path, **a | {'meta': str(a['meta']).replace('recount-1', 'recount-0')})";
    assert!(python().args(["-c", relabel]).current_dir(&folder).status().unwrap().success());
    let run = check(&[folder.path()], &["--json"]);
    assert!(run.status == 3 && run.stdout.contains("24 episodes were re-scored"));
    let findings = run.json()["findings"].as_array().unwrap().clone();
    let nonsense: Vec<_> =
        findings.iter().filter(|it| it["check"].as_str().unwrap().starts_with("physics")).collect();
    assert!(nonsense.is_empty(), "{nonsense:#?}");
}

#[test]
fn the_palm_follows_pybullets_through_the_sample_pushes() {
    let drifts = drifts();
    assert_eq!(drifts.len(), 5);
    assert!(drifts.iter().all(|it| it.palm_m[it.palm_m.len() / 2] < 0.003));
}

#[test]
fn the_mask_agrees_with_the_official_cameras() {
    let read_masks = "import sys, types, numpy as np
for name in ['real_robots', 'real_robots.envs', 'real_robots.envs.env']:
    sys.modules[name] = types.ModuleType(name)
sys.modules[name].Goal = type('Goal', (), {})
for goal in np.load(sys.argv[1], allow_pickle=True)['arr_0']:
    sys.stdout.buffer.write(goal.mask.astype(np.int8).tobytes())";
    let masks = python().args(["-c", read_masks]).arg(project(S7_GOALS)).output().unwrap().stdout;
    let listed = Scratch::samples().json("s7.json");
    let goals = listed.get("goals").unwrap_or(&listed).as_array().unwrap();
    assert_eq!(masks.len(), goals.len() * 320 * 240);
    for (entry, theirs) in goals.iter().zip(masks.chunks(320 * 240)) {
        let mut goal = goal_of(entry);
        goal.errands.iter_mut().for_each(|it| *it = Errand { start: it.target, ..*it });
        let ours = World::reset(
            goal,
            Setup { has_extra_observations: true, ..Setup::plain(Mode::Joints) },
        )
        .mask()
        .unwrap();
        for value in [-1, 1, 2, 3, 4] {
            let count = |is_it: fn(bool, bool) -> bool| {
                ours.iter()
                    .zip(theirs)
                    .filter(|&(&a, &b)| is_it(a == value, b as i8 == value))
                    .count() as f64
            };
            let overlap = count(|a, b| a && b) / count(|a, b| a || b);
            assert!(overlap > 0.75, "{value}: {overlap}");
        }
    }
}
