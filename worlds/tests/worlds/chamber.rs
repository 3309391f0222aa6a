//! Our chamber, by real contact.

use glam::DVec3;
use sim_core::chamber::scene::MAX_STEPS;
use sim_core::chamber::{Act, Gap, Judgement, Object, Scheme, Status};
use sim_core::scene::yaw_rad;
use worlds::BadAction;
use worlds::chamber::{Entrant, Episode, World};

fn unearned(episode: &Episode) -> Vec<(&'static str, Status)> {
    let judgement = episode.judgement();
    let all = judgement
        .milestones
        .iter()
        .zip(&judgement.outcomes)
        .map(|(it, outcome)| (it.name, outcome.status));
    all.filter(|(_, status)| *status != Status::RobotAchieved).collect()
}

/// As a later engine would, from its states.
fn screened(episode: &Episode) -> Judgement {
    Judgement::of(&episode.log(), Scheme::default())
}

fn put(world: &mut World, object: Object, place_m: DVec3) {
    let [x, y, z] = place_m.as_vec3().to_array();
    world.intervene(Act::Move { object, to: Some([x, y, z, 0.0, 0.0, 0.0, 1.0]) }).unwrap();
}

/// With the fingers either side of the lid's handle, as they start.
fn steer(world: &mut World, goal_m: DVec3, gripper: f32, steps: usize) {
    for _ in 0..steps {
        let [x, y, z] = (30.0 * (goal_m - world.observe().grip.position_m)).as_vec3().to_array();
        world.step([x, y, z, 0.0, 0.0, 0.0, gripper]).unwrap();
    }
}

#[test]
fn the_expert_earns_all_twelve_on_nine_seeds_in_ten_and_nothing_jumps() {
    let judgements: Vec<_> =
        (7000..7050).map(|seed| screened(&Entrant::Expert.attempt(seed))).collect();
    assert!(judgements.iter().filter(|it| it.score_range() == [12, 12]).count() >= 45);
    assert!(judgements.iter().all(|it| it.jumps.is_empty()));
}

#[test]
fn each_weaker_entrant_shows_its_weakness() {
    use Status::{Failed, ManuallySupplied, Skipped};
    for seed in 100..103 {
        let hasty = Entrant::Hasty.attempt(seed);
        assert_eq!(unearned(&hasty), [("wipe_points", Failed)]);
        assert!(matches!(hasty.judgement().outcomes[7].gap, Some(Gap::Test { value: 17.0, .. })));
        let expected =
            [("lift_lid", ManuallySupplied), ("pick_up_tool", Skipped), ("wipe_points", Skipped)];
        assert_eq!(unearned(&Entrant::Stalling.attempt(seed)), expected);
    }
    let misses: Vec<_> =
        (100..106).flat_map(|seed| unearned(&Entrant::Clumsy.attempt(seed))).collect();
    assert!(
        misses.contains(&("hold_over_box", Failed))
            && misses.contains(&("install_replacement", Failed))
    );
}

#[test]
fn the_lid_comes_off_only_once_it_is_slid_out_of_its_hooks() {
    let rise_m = |slide_m: f64| {
        let mut world = World::reset(3);
        let seat_m = world.observe().poses[0].position_m;
        assert!(yaw_rad(world.observe().grip.rotation).cos().abs() < 0.1);
        let handle_m = seat_m + 0.02 * DVec3::Z;
        for (offset_m, gripper) in [
            ([0.0, 0.0, 0.06], -1.0),
            ([0.0; 3], -1.0),
            ([0.0; 3], 1.0),
            ([-slide_m, 0.0, 0.001], 1.0),
            ([-slide_m, 0.0, 0.1], 1.0),
        ] {
            steer(&mut world, handle_m + DVec3::from(offset_m), gripper, 30);
        }
        world.observe().poses[0].position_m.z - seat_m.z
    };
    assert!(rise_m(0.0) < 0.01 && rise_m(0.03) > 0.09, "{} {}", rise_m(0.0), rise_m(0.03));
}

#[test]
fn the_rules_pages_example_holds_in_the_physics() {
    let mut world = World::reset(5);
    let storage = world.layout().storage_box;
    let over_m = storage.centre_m.extend(storage.rim_m + 0.05);
    steer(&mut world, over_m + 0.1 * DVec3::Z, -1.0, 40);
    steer(&mut world, over_m, -1.0, 30);
    let (close, open) = ([0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0], [0.0, 0.0, 0.0, 0.0, 0.0, 0.0, -1.0]);
    while world.observe().joints[7] > 0.021 {
        world.step(close).unwrap();
    }
    let between_m = world.observe().grip.position_m;
    put(&mut world, Object::Component, between_m);
    [close; 20].into_iter().chain([open; 40]).for_each(|action| world.step(action).unwrap());
    let judgement = world.episode().judgement();
    let statuses = [4, 5].map(|at| judgement.outcomes[at].status);
    assert_eq!(
        (statuses, judgement.score_range()),
        ([Status::ManuallySupplied, Status::RobotAchieved], [1, 1])
    );
}

#[test]
fn an_idle_robot_scores_nothing_even_when_things_are_thrown_at_it() {
    for seed in 0..40 {
        let (mut world, mut random) = (World::reset(seed), fastrand::Rng::with_seed(seed.into()));
        let (layout, gripper) = (world.layout().clone(), if seed % 2 == 0 { 1.0 } else { -1.0 });
        let storage_m = layout.storage_box.centre_m.extend(layout.storage_box.rim_m);
        let places_m = [
            layout.starts[0].position_m,
            layout.starts[1].position_m,
            storage_m,
            world.observe().grip.position_m,
        ];
        for step in 0..300 {
            if step % 25 == 10 {
                let place_m = random.choice(places_m).unwrap()
                    + 0.05 * random.f64() * random.f64() * DVec3::Z;
                put(&mut world, random.choice(Object::ALL).unwrap(), place_m);
            }
            world.step([0.0, 0.0, 0.0, 0.0, 0.0, 0.0, gripper]).unwrap();
        }
        assert_eq!(world.episode().judgement().score_range(), [0, 0], "seed {seed}");
    }
}

#[test]
fn random_actions_break_nothing_and_are_never_taken_for_an_intervention() {
    for seed in 0..3 {
        let (mut world, mut random, mut action) =
            (World::reset(seed), fastrand::Rng::with_seed(seed.into()), [0.0; 7]);
        for step in 0..MAX_STEPS {
            if step % 8 == 0 {
                action =
                    std::array::from_fn(|at| random.f32() * if at == 2 { 1.4 } else { 2.0 } - 1.0);
            }
            world.step(action).unwrap();
            assert!(
                world
                    .observe()
                    .poses
                    .iter()
                    .all(|it| it.position_m.length() < 5.0 && it.position_m.z > -0.01)
            );
        }
        assert_eq!(world.step(action), Err(BadAction::Over));
        assert_eq!(screened(&world.episode()).jumps, [], "seed {seed}");
    }
}
