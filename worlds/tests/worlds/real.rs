//! REAL 2020. The figures are those that were measured in the official simulator.

use std::f64::consts::PI;

use sim_core::real::{Errand, Goal, GoalId, GoalType, Mode, Object};
use sim_core::scene::{DVec3, Pose};
use worlds::BadAction;
use worlds::real::{Entrant, Setup, World, draw_goal};

use crate::assert_near;

fn dropping(places: &[(Object, Pose)], setup: Setup) -> World {
    let errands = places.iter().map(|&(object, start)| Errand { object, start, target: start });
    World::reset(Goal { kind: GoalType::Flat, errands: errands.collect() }, setup)
}

fn usual(setup: Setup) -> World {
    dropping(&Object::ALL.map(|object| (object, object.default_pose())), setup)
}

fn repeat(world: &mut World, command: &[f32], steps: usize) {
    (0..steps).for_each(|_| world.step(command).unwrap());
}

fn place_m(world: &World, object: usize) -> DVec3 {
    world.rig().loose_poses().nth(object).unwrap().position_m
}

#[test]
fn objects_rest_at_the_official_heights() {
    for (shift_m, heights_m) in
        [(DVec3::ZERO, [0.321, 0.334, 0.322]), (DVec3::new(0.28, 0.0, 0.05), [0.423, 0.436, 0.424])]
    {
        let places = Object::ALL.map(|object| (object, Pose::at(shift_m) * object.default_pose()));
        let mut world = dropping(&places, Setup::plain(Mode::Joints));
        repeat(&mut world, &[], 400);
        for (at, height_m) in heights_m.into_iter().enumerate() {
            assert_near(place_m(&world, at).z, height_m, 0.0012);
        }
        assert!(world.rig().velocities().all(|speed| speed.abs() < 1e-3));
        assert_near(world.palm().position_m.distance(DVec3::new(-0.55, 0.0, 1.271)), 0.0, 1e-4);
    }
}

#[test]
fn joints_have_the_official_top_speeds_and_command_limits() {
    let limits_pi = [0.666, 0.666, 0.944, 0.666, 0.944, 0.666, 0.972, 0.5];
    let speeds_rad = [0.02, 0.02, 0.02, 0.02, 0.02, 0.03, 0.03, 0.01];
    for joint in 0..8 {
        let (mut world, mut command) = (dropping(&[], Setup::plain(Mode::Joints)), [0.0; 9]);
        // Joint 2 goes backwards, away from the table.
        let sign = if joint == 1 { -1.0 } else { 1.0 };
        command[joint] = 9.0 * sign as f32;
        repeat(&mut world, &command, 40);
        let before_rad = world.observe().joints_rad[joint];
        repeat(&mut world, &command, 10);
        assert_near(
            (world.observe().joints_rad[joint] - before_rad) / 10.0,
            sign * speeds_rad[joint],
            5e-4,
        );
        repeat(&mut world, &command, 300);
        assert_near(world.observe().joints_rad[joint], sign * limits_pi[joint] * PI, 0.005);
        repeat(&mut world, &[], 300);
        assert!(world.observe().joints_rad.iter().all(|angle| angle.abs() < 0.002));
    }
    let mut world = dropping(&[], Setup::plain(Mode::Joints));
    repeat(&mut world, &[0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.3, 1.5], 300);
    assert_near(world.observe().joints_rad[8], 0.6, 0.005);
    assert_eq!(world.step(&[0.0; 4]), Err(BadAction::Width { given: 4, wanted: 9 }));
    assert_eq!(world.step(&[f32::INFINITY; 9]), Err(BadAction::NotFinite));
}

#[test]
fn a_macro_action_keeps_its_timetable_and_repeats() {
    let (mut world, push) =
        (dropping(&[], Setup::plain(Mode::MacroAction)), [-0.2, -0.2, 0.0, 0.2]);
    let stops = [
        (200, [-0.2, -0.2, 0.6]),
        (250, [-0.2, -0.2, 0.46]),
        (750, [0.0, 0.2, 0.46]),
        (800, [0.0, 0.2, 0.6]),
        (1000, [-0.55, 0.0, 1.271]),
        (1250, [-0.2, -0.2, 0.46]),
    ];
    for (step, palm_m) in stops {
        let steps = step - world.steps() as usize;
        repeat(&mut world, &push, steps);
        assert_near(world.palm().position_m.distance(palm_m.into()), 0.0, 0.005);
    }
}

#[test]
fn a_fixed_wrist_and_a_closed_gripper_override_the_command_and_are_recorded_so() {
    let sideways = [-0.1, 0.1, 0.55, 0.0, 0.8, 0.0, 0.6, 1.0, 1.0];
    let plain = Setup::plain(Mode::Cartesian);
    for setup in [plain, Setup { has_fixed_wrist: true, has_closed_gripper: true, ..plain }] {
        let mut world = dropping(&[], setup);
        repeat(&mut world, &sideways, 400);
        assert_near(world.palm().position_m.distance(DVec3::new(-0.1, 0.1, 0.55)), 0.0, 0.003);
        // For that quaternion, z z is 1 - 2 × 0.8².
        let (down, opening_rad) = if setup.has_fixed_wrist { (-1.0, 0.0) } else { (-0.28, 1.0) };
        assert_near((world.palm().rotation * DVec3::Z).z, down, 0.01);
        assert_near(world.observe().joints_rad[7], opening_rad, 0.005);
        assert_eq!(f64::from(world.trial().actions.changes[0].1[7]), opening_rad);
    }
}

#[test]
fn an_object_that_leaves_the_table_drops_from_its_default_pose() {
    let mut world = dropping(
        &[(Object::Cube, Pose::at(DVec3::new(-0.1, 0.6, 0.33)))],
        Setup::plain(Mode::Joints),
    );
    // It falls the 25 cm to the limit in √(2 × 0.25 / 9.81) s, which is 45 steps.
    repeat(&mut world, &[], 45);
    assert!(place_m(&world, 0).z < 0.08);
    repeat(&mut world, &[], 1);
    assert_near(place_m(&world, 0).distance(DVec3::new(-0.1, 0.0, 0.45)), 0.0, 0.001);
}

#[test]
fn the_touch_sensors_feel_a_grasp_and_only_round_1_sees_positions() {
    let mut world = usual(Setup::plain(Mode::Cartesian));
    let at = |z, opening, curl| [-0.1, 0.0, z, 0.0, 1.0, 0.0, 0.0, opening, curl];
    repeat(&mut world, &at(0.6, 0.95, 0.6), 300);
    repeat(&mut world, &at(0.435, 0.95, 0.6), 150);
    assert_eq!(world.observe().touch_n, [0.0; 4]);
    repeat(&mut world, &at(0.435, 0.2, 0.3), 150);
    repeat(&mut world, &at(0.55, 0.2, 0.3), 150);
    let [a, b, c, d] = world.observe().touch_n;
    // Two fingers with a friction of 0.5 need 14.7 N each to hold 1.5 kg.
    assert!(place_m(&world, 0).z > 0.4 && a + b > 14.7 && c + d > 14.7, "{:?}", [a, b, c, d]);
    assert!(world.observe().positions_m.is_empty() && world.mask().is_none());

    let seen =
        usual(Setup { has_extra_observations: true, ..Setup::plain(Mode::Joints) }).observe();
    assert_near(seen.positions_m[1].1[0].distance(DVec3::new(-0.1, -0.3, 0.45)), 0.0, 1e-6);
}

#[test]
fn generated_goals_keep_the_official_constraints_and_stand_still() {
    for (seed, kind) in (0..36).zip(GoalType::ALL.into_iter().cycle()) {
        let goal = draw_goal(GoalId { seed, kind, objects: 1 + seed as usize / 3 % 3 });
        let sides = [|it: &Errand| it.start.position_m, |it: &Errand| it.target.position_m]
            .map(|side| goal.errands.iter().map(side).collect::<Vec<_>>());
        assert_eq!(sides.iter().flatten().any(|it| it.z > 0.395), kind != GoalType::Flat);
        assert!(sides.iter().flatten().all(|it| it.x.abs() < 0.26 && it.y.abs() < 0.46));
        assert!(
            sides[0].iter().zip(&sides[1]).all(|(a, b)| a.truncate().distance(b.truncate()) >= 0.2)
        );
        for side in sides.iter().filter(|side| kind != GoalType::Free && side.len() > 1) {
            assert!(side[0].distance(side[1]) >= 0.25);
        }
        let mut world = World::reset(goal, Setup::plain(Mode::Joints));
        repeat(&mut world, &[], 200);
        for (at, start_m) in sides[0].iter().enumerate() {
            assert!(place_m(&world, at).distance(*start_m) < 0.01, "seed {seed}");
        }
    }
}

#[test]
fn the_pusher_brings_the_cube_within_5_cm_on_80_percent_of_2d_goals() {
    let goals = (0..25)
        .map(|seed| draw_goal(GoalId { seed: 5_000_000 + seed, kind: GoalType::Flat, objects: 1 }));
    // At 5 cm an object scores a half.
    assert!(
        goals.filter(|goal| Entrant::Pusher.attempt(goal.clone(), 10_000).score > 0.5).count()
            >= 20
    );
}

#[test]
fn the_lifter_puts_the_cube_on_the_shelf() {
    let (start, target) =
        (Pose::at(DVec3::new(-0.15, 0.2, 0.321)), Pose::at(DVec3::new(0.16, -0.15, 0.423)));
    let goal = Goal {
        kind: GoalType::Shelf,
        errands: vec![Errand { object: Object::Cube, start, target }],
    };
    let trial = Entrant::Lifter.attempt(goal, 4000);
    assert!(trial.score > 0.5);
    assert_near(trial.tape.row(4000)[11].into(), 0.423, 0.002);
}
