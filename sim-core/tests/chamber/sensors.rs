//! Logs as real sensors make them: noisy, flickering, sparse, or with no contacts.

use glam::DVec3;
use sim_core::chamber::Object::{Component, Lid, Tool};
use sim_core::chamber::{Act, Intervention, Log, Status};

use crate::puppet::{IN_THE_BOX, OVER_THE_BOX, Puppet};

/// Up to a millimetre on every length.
fn noisy(mut puppet: Puppet) -> Puppet {
    let mut random = fastrand::Rng::with_seed(1);
    let mut noise_m = || 0.002 * random.f64() - 0.001;
    let log = &mut puppet.log;
    let places_m =
        log.poses.iter_mut().flatten().map(|it| &mut it.position_m).chain(&mut log.gripper_m);
    places_m.for_each(|it| *it += DVec3::new(noise_m(), noise_m(), noise_m()));
    log.openings_m.iter_mut().for_each(|it| *it += 2.0 * noise_m());
    puppet
}

#[test]
fn noise_and_dropouts_neither_cost_a_point_nor_earn_one() {
    let mut puppet = noisy(Puppet::twelve().service());
    assert_eq!(puppet.letters(), "RRRRRRRRRRRR");
    let held = &mut puppet.log.fingers[Tool as usize];
    (1..held.len() - 1)
        .step_by(4)
        .for_each(|at| held[at] -= u8::from(held[at - 1..=at + 1] == [2; 3]));
    assert_eq!(puppet.outcome("pick_up_tool").status, Status::RobotAchieved);

    let slipped = Puppet::twelve()
        .go(OVER_THE_BOX)
        .hand_over(Component)
        .wait(30)
        .slip()
        .drift(Component, IN_THE_BOX)
        .wait(10);
    assert_eq!(noisy(slipped).judged().score_range(), [0, 0]);
}

#[test]
fn a_glitch_of_the_lid_rules_nothing_out() {
    let mut puppet = Puppet::twelve().service();
    puppet.log.poses[Lid as usize][3].position_m.x += 0.2;
    assert_eq!(puppet.outcome("grasp_lid").status, Status::NotChecked);
}

#[test]
fn a_hold_over_time_that_nobody_saw_is_not_checked() {
    for (states, gap_secs) in [(2, 0.6), (4, 30.0)] {
        let mut puppet = Puppet::twelve().touch(Lid, 2, states);
        *puppet.log.times_secs.last_mut().unwrap() += gap_secs;
        assert_eq!(puppet.outcome("grasp_lid").status, Status::NotChecked);
    }
}

#[test]
fn without_contacts_nearness_alone_earns_nothing() {
    let blind = |mut puppet: Puppet| {
        puppet.log.fingers = Default::default();
        puppet
    };
    let mut far = blind(Puppet::twelve().clean(0.0));
    far.log.gripper_m.iter_mut().for_each(|it| it.z += 0.4);
    assert_eq!(far.outcome("wipe_points").status, Status::NotChecked);
    let mut open = blind(Puppet::twelve().fetch());
    open.log.openings_m.fill(0.08);
    assert_eq!(open.outcome("take_replacement").status, Status::NotChecked);
}

#[test]
fn a_wipe_by_the_evaluator_is_supplied() {
    let mut puppet = Puppet::twelve().clean(0.0);
    puppet
        .log
        .interventions
        .push(Intervention { span_secs: [0.0, 1000.0], act: Act::Move { object: Tool, to: None } });
    assert_eq!(puppet.outcome("wipe_points").status, Status::ManuallySupplied);
}

#[test]
fn a_point_that_needs_what_the_log_lacks_is_neither_given_nor_denied() {
    type Drop = fn(&mut Log);
    let cases: [(Drop, _); 5] = [
        (|log| log.site.replacement_box = None, "take_replacement"),
        (|log| log.site.storage_box = None, "release_in_box"),
        (|log| log.site.cavity = None, "wipe_points"),
        (|log| log.site.pad_half_m = None, "wipe_points"),
        // Where it lay at first is the socket.
        (|log| log.poses[Component as usize].clear(), "install_replacement"),
    ];
    for (drop, milestone) in cases {
        let mut puppet = Puppet::twelve().service();
        drop(&mut puppet.log);
        assert_eq!(puppet.outcome(milestone).status, Status::NotChecked, "{milestone}");
    }
}

#[test]
fn a_pad_that_the_log_says_touches_nothing_wipes_nothing() {
    let mut puppet = Puppet::twelve().clean(0.0);
    puppet.log.is_wiping.fill(false);
    assert_eq!(puppet.outcome("wipe_points").status, Status::Failed);
}

#[test]
fn the_clock_may_start_at_any_time() {
    let mut puppet = Puppet::twelve().service();
    puppet.log.times_secs.iter_mut().for_each(|secs| *secs += 1000.0);
    assert_eq!(puppet.letters(), "RRRRRRRRRRRR");
}
