//! How far a thing may move between two states before somebody must have moved it.

use glam::DVec3;
use sim_core::chamber::Object::{Component, Lid, Replacement, Tool};
use sim_core::chamber::{Act, Intervention, Judgement, Log, Object, Scheme, Status};
use sim_core::scene::Pose;

use crate::puppet::{IN_THE_BOX, Puppet, SOCKET};

/// The last step is 0.1 s, and half as long as the one before.
const TIMES_SECS: [f64; 3] = [1.0, 1.2, 1.3];

fn jumps(log: &Log) -> Vec<(Object, usize)> {
    Judgement::of(log, Scheme::default()).jumps.iter().map(|it| (it.object, it.state)).collect()
}

#[test]
fn a_thing_may_go_3_cm_further_than_its_speed_a_fall_and_the_hand_explain() {
    let (ahead, up) = (DVec3::X, DVec3::Z);
    let hand = |y_m: f64, move_m: f64| [5.0, y_m, y_m + move_m].map(|y| y * DVec3::Y).to_vec();
    for (name, coasted_m, gripper_m, way, limit_m) in [
        ("at rest", 0.0, hand(1.0, 0.0), ahead, 0.03),
        ("upwards", 0.0, hand(1.0, 0.0), up, 0.03),
        ("falling at 9.81 m/s²", 0.0, hand(1.0, 0.0), -up, 0.03 + 0.0981),
        ("at half as much again as its 0.1 m/s", 0.02, hand(1.0, 0.0), ahead, 0.03 + 0.015),
        ("as far as a distant hand", 0.0, hand(0.41, 0.01), ahead, 0.03 + 0.01),
        ("twice as far as a near one", 0.0, hand(0.38, 0.01), ahead, 0.03 + 0.02),
        ("at the 2 m/s of a hand that is not logged", 0.0, Vec::new(), ahead, 0.03 + 0.2),
    ] {
        for (excess_m, expected) in [(-0.0005, vec![]), (0.0005, vec![(Component, 2)])] {
            let mut log = Log {
                times_secs: TIMES_SECS.into(),
                gripper_m: gripper_m.clone(),
                ..Log::default()
            };
            log.poses[Component as usize] =
                [-coasted_m * ahead, DVec3::ZERO, (limit_m + excess_m) * way].map(Pose::at).into();
            assert_eq!(jumps(&log), expected, "{name}");
        }
    }
}

#[test]
fn a_hinge_may_swing_at_8_radians_a_second_and_a_tenth_of_one_more() {
    for (swing_rad, expected) in [(0.89, vec![]), (0.91, vec![(Lid, 2)]), (-0.91, vec![(Lid, 2)])] {
        let lid_angles_rad = vec![0.0, 1.0, 1.0 + swing_rad];
        let log = Log { times_secs: TIMES_SECS.into(), lid_angles_rad, ..Log::default() };
        assert_eq!(jumps(&log), expected);
    }
}

#[test]
fn a_record_excuses_only_its_own_object_at_its_own_time() {
    let puppet = Puppet::twelve().wait(9).jump(Component, IN_THE_BOX).wait(10);
    for (object, secs, expected) in [
        (Component, 1.0, vec![]),
        (Tool, 1.0, vec![(Component, 10)]),
        (Component, 0.5, vec![(Component, 10)]),
        (Component, 1.5, vec![(Component, 10)]),
    ] {
        let interventions =
            vec![Intervention { span_secs: [secs; 2], act: Act::Move { object, to: None } }];
        assert_eq!(
            jumps(&Log { interventions, ..puppet.log.clone() }),
            expected,
            "{object:?} {secs}"
        );
    }
}

#[test]
fn a_jump_with_no_record_is_found_and_what_it_brings_about_is_not_credited() {
    let before = Puppet::twelve().extract().wait(3);
    let puppet = before.clone().jump(Component, IN_THE_BOX).wait(10);
    let jumps: Vec<_> = puppet.judged().jumps.iter().map(|it| (it.object, it.state)).collect();
    assert_eq!(
        (jumps, puppet.letters()),
        (vec![(Component, before.state() + 1)], "..RRF?......".into())
    );
}

#[test]
fn a_distant_hand_does_not_explain_a_jump() {
    let resting = Puppet::twelve().fetch().go([0.06, 0.0, 0.03]).leave().go([0.0, 0.7, 0.3]);
    assert_eq!(
        resting.jump(Replacement, SOCKET).go([0.0, 0.9, 0.3]).outcome("install_replacement").status,
        Status::NotChecked
    );
}
