//! Pick and place: the interface, the grasp and the scripted entrants.

use sim_core::place::tabletop::{Action, Group, Unit, UnitId};
use sim_core::scene::{DVec3, yaw_rad};
use worlds::BadAction;
use worlds::place::{Entrant, Expert, Policy, World};

use crate::assert_near;

const OPEN: Action = [0.0, 0.0, 0.0, 0.0, 0.0, 0.0, -1.0];

fn world(seed: u32) -> World {
    World::reset(&Unit::draw(UnitId::of_seed(seed))).unwrap()
}

fn repeat(world: &mut World, action: Action, steps: usize) {
    (0..steps).for_each(|_| _ = world.step(action).unwrap());
}

/// A void unit counts as unsolved.
fn solved(entrant: Entrant, group: Group, count: u32) -> usize {
    let units = (0..count).map(|seed| Unit::draw(UnitId { seed: 3_000_000 + seed, group }));
    units.filter(|unit| entrant.attempt(unit).is_ok_and(|it| it.success)).count()
}

#[test]
fn the_expert_solves_95_percent_of_300_units_and_90_of_each_perturbation() {
    let counts = Group::ALL.map(|group| solved(Entrant::Expert, group, 100));
    assert!(counts.iter().sum::<usize>() >= 285 && counts.iter().all(|&it| it >= 90), "{counts:?}");
}

#[test]
fn replaying_the_demonstration_solves_at_most_5_percent_of_spatial_units() {
    assert!(solved(Entrant::Replay, Group::Spatial, 100) <= 5);
}

#[test]
fn doing_nothing_solves_none_and_runs_to_the_cap() {
    let mut caps = std::collections::BTreeSet::new();
    for unit in (0..30).map(|seed| Unit::draw(UnitId::of_seed(seed))) {
        let episode = Entrant::Idle.attempt(&unit).unwrap();
        assert!(!episode.success && episode.tape.steps.len() == episode.actions.len() + 1);
        let [first, last] = [0, episode.actions.len()].map(|row| episode.tape.row(row));
        assert!(first.iter().zip(last).all(|(a, b)| (a - b).abs() < 1e-3), "seed {}", unit.id.seed);
        caps.insert(episode.actions.len());
    }
    assert_eq!(Vec::from_iter(caps), [300, 400, 550]);
}

#[test]
fn an_action_is_followed_for_about_a_quarter_of_what_it_asks_and_is_clipped() {
    for axis in 0..3 {
        let (mut world, mut action) = (world(1), OPEN);
        let before = world.observe().grip;
        action[axis] = 7.0;
        repeat(&mut world, action, 8);
        let moved_m = world.observe().grip.position_m - before.position_m;
        assert!(moved_m.distance(8.0 * 0.05 / 4.0 * DVec3::AXES[axis]) < 0.01, "{moved_m}");
    }
    let mut world = world(1);
    let before = world.observe().grip;
    repeat(&mut world, [0.0, 0.0, 0.0, 0.0, 0.0, 0.5, 1.0], 10);
    let after = world.observe();
    assert_near(
        yaw_rad(after.grip.rotation * before.rotation.conjugate()),
        10.0 * 0.25 / 4.0,
        0.05,
    );
    assert_near(after.grip.position_m.distance(before.position_m), 0.0, 0.005);
    assert_near(after.fingers_m[0] - after.fingers_m[1], 0.0, 0.001);
}

#[test]
fn the_first_success_ends_the_episode_and_twenty_open_steps_follow() {
    let (mut world, mut expert) = (world(4), Expert::default());
    assert_eq!(world.step([f32::NAN; 7]), Err(BadAction::NotFinite));
    let steps = (1..).find(|_| world.step(expert.act(&world.observe()).unwrap()).unwrap()).unwrap();
    assert_eq!(world.step(OPEN), Err(BadAction::Over));
    let episode = world.episode();
    assert_eq!((episode.actions.len(), episode.tape.steps.len()), (steps, 1 + steps + 20));
    assert_near(episode.tape.row(steps + 20)[7].into(), 0.04, 0.001);
}

#[test]
fn friction_alone_holds_a_thing_until_the_fingers_open() {
    for seed in [2, 5, 8, 11, 14, 17] {
        let (mut world, mut expert) = (world(seed), Expert::default());
        let height_m = |world: &World| world.observe().things[0].1.position_m.z;
        let resting_m = height_m(&world);
        while height_m(&world) < resting_m + 0.08 {
            world.step(expert.act(&world.observe()).unwrap()).unwrap();
        }
        let hold = [0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0];
        repeat(&mut world, hold, 10);
        let held_m = height_m(&world);
        repeat(&mut world, hold, 300);
        assert_near(height_m(&world), held_m, 0.003);
        repeat(&mut world, OPEN, 20);
        assert!(height_m(&world) < resting_m + 0.02);
    }
}

#[test]
fn the_table_stops_the_arm_and_its_joints_keep_their_limits() {
    let unit = Unit::draw(UnitId::of_seed(2));
    let mut world = World::reset(&unit).unwrap();
    repeat(&mut world, [0.0, 0.0, -1.0, 0.0, 0.0, 0.0, 1.0], 80);
    assert!(world.observe().grip.position_m.z > unit.start.room.table_height_m());
    repeat(&mut world, [0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0], 20);
    assert_near((world.observe().grip.rotation * DVec3::Z).z, -1.0, 0.01);
    let wrist_rad = (0..60).map(|_| {
        repeat(&mut world, [0.0, 0.0, 0.0, 0.0, 0.0, -1.0, 1.0], 1);
        world.observe().joints_rad[6]
    });
    assert_near(wrist_rad.fold(0.0, f64::max), 2.8973, 0.01);
}
