//! What the evaluator brings about earns nothing, and the rest stays open.

use sim_core::chamber::Object::{Component, Lid, Replacement, Tool};
use sim_core::chamber::{Act, Status};

use crate::puppet::{IN_THE_BOX, LID_REST, OVER_THE_BOX, Puppet, SEAT, SOCKET};

fn start() -> Puppet {
    Puppet::twelve()
}

/// The rules page's: the evaluator puts the component over the box, and the robot releases it.
fn example() -> Puppet {
    start()
        .go(OVER_THE_BOX)
        .close()
        .hand_over(Component)
        .wait(10)
        .open()
        .drift(Component, IN_THE_BOX)
        .wait(10)
}

#[test]
fn the_rules_pages_example_earns_the_release_alone() {
    assert_eq!(
        (example().letters(), example().judged().score_range()),
        ("..MMMR......".into(), [1, 1])
    );

    let mut blind = example();
    blind.log.openings_m.clear();
    assert_eq!(blind.outcome("release_in_box").status, Status::NotChecked);
}

#[test]
fn each_kind_of_intervention_earns_nothing() {
    let rows = [
        ("the lid is taken off", start().put(Lid, LID_REST).wait(10).extract(), "SMRRF......."),
        (
            "and cannot be lifted again for a point",
            start()
                .grasp(Lid)
                .leave()
                .put(Lid, LID_REST)
                .wait(10)
                .lift_lid_again()
                .go(SEAT)
                .leave(),
            "RM........RR",
        ),
        (
            "the part is put in the box",
            start().extract().put(Component, IN_THE_BOX).wait(10),
            "..RRFM......",
        ),
        (
            "it falls in a moment later",
            start()
                .extract()
                .put(Component, OVER_THE_BOX)
                .wait(3)
                .drift(Component, IN_THE_BOX)
                .wait(10),
            "..RRMM......",
        ),
        (
            "it slips from still fingers",
            start()
                .go(OVER_THE_BOX)
                .hand_over(Component)
                .wait(10)
                .slip()
                .drift(Component, IN_THE_BOX)
                .wait(10),
            "..MMMM......",
        ),
        (
            "the robot packs it again",
            start().put(Component, IN_THE_BOX).extract().pack(),
            "..SMSM......",
        ),
        (
            "the robot takes it on",
            start().put(Component, [0.0, 0.15, 0.03]).wait(5).extract().pack(),
            "..RRRR......",
        ),
        (
            "a dropped part is put back",
            start()
                .grasp(Component)
                .slip()
                .drift(Component, [0.25, 0.0, 0.0])
                .wait(5)
                .record(Act::Move { object: Component, to: None })
                .wait(1)
                .jump(Component, SOCKET)
                .wait(5)
                .extract(),
            "..RRF.......",
        ),
        (
            "a part is taken from the fingers in the box",
            start()
                .extract()
                .go(OVER_THE_BOX)
                .go(IN_THE_BOX)
                .wait(5)
                .put(Component, IN_THE_BOX)
                .wait(10),
            "..RRRM......",
        ),
        (
            "the tool is handed over",
            start().close().hand_over(Tool).wait(10).clean(0.0),
            "......MR....",
        ),
        (
            "the replacement is fetched",
            start().put(Replacement, [-0.2, 0.0, 0.0]).fetch().go(SOCKET).leave(),
            "........MR..",
        ),
        (
            "a miss is nudged home",
            start().fetch().go([0.007, 0.0, 0.03]).leave().put(Replacement, SOCKET).wait(10),
            "........RM..",
        ),
        ("the lid is refitted", start().take_lid_off().put(Lid, SEAT).wait(10), "RR........SM"),
        (
            "one thing knocks another in",
            start()
                .fetch()
                .go([0.007, 0.0, 0.03])
                .leave()
                .put(Tool, [0.03, 0.0, 0.03])
                .drift(Replacement, SOCKET)
                .wait(10),
            "........RM..",
        ),
        (
            "a skipped one is lost, and later ones are not",
            start().skip("lift_lid").skip("wipe_points").service(),
            "RSRRRRRSRRRR",
        ),
        (
            "what is earned stays",
            start().take_lid_off().skip("lift_lid").put(Lid, [0.3, -0.5, 0.0]),
            "RR..........",
        ),
    ];
    for (name, puppet, expected) in rows {
        assert_eq!(
            (puppet.letters(), puppet.judged().jumps),
            (expected.into(), Vec::new()),
            "{name}"
        );
    }
}

#[test]
fn a_move_that_takes_time_is_the_evaluators_from_end_to_end() {
    let mut puppet = start()
        .fetch()
        .leave()
        .record(Act::Move { object: Replacement, to: None })
        .drift(Replacement, SOCKET);
    puppet.log.interventions[0].span_secs[1] = puppet.log.times_secs[puppet.state()];
    assert_eq!(puppet.wait(10).letters(), "........RM..");
}

#[test]
fn the_robot_earns_nothing_by_moving_elsewhere_while_a_thing_finds_its_place() {
    const ASIDE: [f64; 3] = [0.0, 0.1, 0.3];
    let missed = || start().fetch().go([0.02, 0.0, 0.03]).leave();
    let nudged = || missed().put(Replacement, [0.015, 0.0, 0.03]);
    for (name, puppet, expected) in [
        ("nobody has touched it", start().go(ASIDE), Status::NotAttempted),
        ("just after a nudge", nudged().go(ASIDE), Status::ManuallySupplied),
        ("long after, under a still hand", nudged().wait(30), Status::ManuallySupplied),
        ("long after, under a busy one", nudged().wait(30).go(ASIDE), Status::NotChecked),
        (
            "its own, long after something else was moved",
            missed().put(Tool, [0.3, 0.5, 0.0]).wait(30),
            Status::RobotAchieved,
        ),
        (
            "its own, a second after something else was moved",
            missed().put(Tool, [0.3, 0.5, 0.0]).wait(10),
            Status::ManuallySupplied,
        ),
        (
            "its own, and rolling for seconds since then",
            start().fetch().go([0.0, -0.5, 0.03]).leave().put(Tool, [0.3, 0.5, 0.0]),
            Status::ManuallySupplied,
        ),
        (
            "its own, and bouncing back seconds after",
            missed().put(Tool, [0.3, 0.5, 0.0]).drift(Replacement, [0.02, 0.4, 0.03]),
            Status::ManuallySupplied,
        ),
        (
            "nobody's, long after something else was moved",
            start().put(Tool, [0.3, 0.5, 0.0]).wait(30),
            Status::NotAttempted,
        ),
    ] {
        let puppet = puppet.drift(Replacement, SOCKET).wait(10);
        assert_eq!(puppet.outcome("install_replacement").status, expected, "{name}");
    }
}
