//! The rules page's scheme, with the tolerances of `public/rules/sea-12.toml`.

use sim_core::chamber::Object::{Component, Lid, Replacement, Tool};
use sim_core::chamber::{Gap, Status};

use crate::puppet::{IN_THE_BOX, LID_REST, OVER_THE_BOX, Puppet, SEAT, SOCKET};

fn start() -> Puppet {
    Puppet::twelve()
}

#[test]
fn each_milestone_is_earned_just_inside_its_tolerance_and_failed_just_outside() {
    type Row = (&'static str, [f64; 2], fn(f64) -> Puppet);
    fn ready_to_close() -> Puppet {
        start().take_lid_off().lift_lid_again()
    }
    // Six states span 0.5 s.
    let rows: [Row; 23] = [
        ("grasp_lid", [6.0, 5.0], |states| start().touch(Lid, 2, states as usize).leave()),
        ("grasp_lid", [2.0, 1.0], |fingers| start().touch(Lid, fingers as u8, 20)),
        ("lift_lid", [0.0501, 0.0499], |up| start().grasp(Lid).go([0.0, 0.0, 0.1 + up])),
        ("grasp_component", [6.0, 5.0], |states| {
            start().touch(Component, 2, states as usize).leave()
        }),
        ("extract_component", [0.2001, 0.1999], |up| {
            start().grasp(Component).go([0.0, 0.0, 0.03 + up])
        }),
        ("hold_over_box", [0.4001, 0.3999], |x| start().extract().go([x, 0.0, 0.3])),
        ("hold_over_box", [0.1001, 0.0999], |z| {
            start().extract().go([0.2, 0.0, z]).go([0.5, 0.0, z])
        }),
        ("release_in_box", [0.0999, 0.1001], |z| {
            start().extract().go(OVER_THE_BOX).go([0.5, 0.0, z]).leave()
        }),
        ("release_in_box", [0.0999, 0.1001], |y| {
            start().extract().go(OVER_THE_BOX).go([0.5, y, 0.03]).leave()
        }),
        ("release_in_box", [6.0, 5.0], |states| {
            start().extract().go(OVER_THE_BOX).go(IN_THE_BOX).open().wait(states as usize)
        }),
        ("release_in_box", [0.0019, 0.0021], |creep| {
            let dropped = start().extract().go(OVER_THE_BOX).go(IN_THE_BOX).open();
            (1..20).fold(dropped, |it, state| {
                it.drift(Component, [0.5, f64::from(state) * creep, 0.03])
            })
        }),
        ("pick_up_tool", [0.0201, 0.0199], |up| {
            start().grasp(Tool).go([0.0, 0.5, 0.005 + up]).wait(9)
        }),
        ("pick_up_tool", [5.0, 4.0], |more| {
            start().grasp(Tool).go([0.0, 0.5, 0.026]).wait(more as usize).leave()
        }),
        ("wipe_points", [0.0029, 0.0031], |gap| start().clean(gap)),
        ("take_replacement", [0.0701, 0.0699], |z| start().grasp(Replacement).go([-0.5, 0.0, z])),
        ("install_replacement", [0.0049, 0.0051], |x| start().fetch().go([x, 0.0, 0.03]).leave()),
        ("install_replacement", [9.9, 10.1], |degrees| {
            start().fetch().turn(Replacement, degrees).go(SOCKET).leave()
        }),
        ("install_replacement", [6.0, 5.0], |states| {
            start().fetch().go(SOCKET).open().wait(states as usize)
        }),
        ("pick_up_lid", [0.0201, 0.0199], |z| {
            start().take_lid_off().grasp(Lid).go([0.0, -0.5, z]).wait(9)
        }),
        ("pick_up_lid", [2.0, 1.0], |fingers| {
            start().take_lid_off().touch(Lid, fingers as u8, 1).go([0.0, -0.5, 0.3]).wait(9)
        }),
        ("secure_lid", [0.0049, 0.0051], |x| ready_to_close().go([x, 0.0, 0.1]).leave()),
        ("secure_lid", [2.9, 3.1], |degrees| ready_to_close().turn(Lid, degrees).go(SEAT).leave()),
        ("secure_lid", [6.0, 5.0], |states| ready_to_close().go(SEAT).open().wait(states as usize)),
    ];
    for (milestone, values, play) in rows {
        let statuses = values.map(|value| play(value).outcome(milestone).status);
        assert_eq!(statuses, [Status::RobotAchieved, Status::Failed], "{milestone} at {values:?}");
    }
}

#[test]
fn only_the_scene_gates_a_milestone_and_each_counts_once() {
    let rows = [
        ("all of it", start().service(), "RRRRRRRRRRRR"),
        ("a closed lid earns nothing", start().wait(50), "............"),
        (
            "one grasp does not both open and close",
            start().grasp(Lid).go([0.0, 0.0, 0.3]).wait(20).go(SEAT).leave(),
            "RR..........",
        ),
        (
            "nor does a new grasp of a lid that is back",
            start()
                .grasp(Lid)
                .go([0.0, 0.0, 0.3])
                .go(SEAT)
                .leave()
                .grasp(Lid)
                .go([0.0, 0.0, 0.14])
                .wait(9)
                .go(SEAT)
                .leave(),
            "RR..........",
        ),
        (
            "closing does not make up for a lid that was dragged off",
            start().grasp(Lid).go(LID_REST).leave().lift_lid_again().go(SEAT).leave(),
            "RF........RR",
        ),
        (
            "later ones count after a miss",
            start()
                .take_lid_off()
                .extract()
                .go([0.3, 0.0, 0.0])
                .leave()
                .clean(0.01)
                .fetch()
                .go(SOCKET)
                .leave(),
            "RRRRF.RFRR..",
        ),
        (
            "out of order",
            start().fetch().go([0.0, 0.3, 0.0]).leave().take_lid_off(),
            "RR......RF..",
        ),
        (
            "a thing that is never let go",
            start().extract().go(OVER_THE_BOX).go(IN_THE_BOX).wait(30),
            "..RRRF......",
        ),
        (
            "a point is kept when it is undone",
            start().extract().pack().grasp(Component).go(SOCKET).leave(),
            "..RRRR......",
        ),
    ];
    for (name, puppet, expected) in rows {
        assert_eq!(puppet.letters(), expected, "{name}");
    }
    let (once, twice) = (start().service().judged(), start().service().service().judged());
    assert_eq!((twice.score_range(), twice.outcomes), ([12, 12], once.outcomes));
}

#[test]
fn a_point_has_its_moment_and_a_miss_its_closest_approach() {
    let grasped = start().touch(Lid, 2, 6);
    assert_eq!(grasped.clone().wait(9).outcome("grasp_lid").state, Some(grasped.state()));

    let near = start().fetch().go([0.007, 0.0, 0.03]).open().wait(1);
    let missed =
        near.clone().wait(9).drift(Replacement, [0.03, 0.0, 0.03]).outcome("install_replacement");
    assert_eq!(missed.state, Some(near.state()));
    assert!(
        matches!(missed.gap, Some(Gap::Test { test, value }) if test.limit == 0.005 && (value - 0.007).abs() < 1e-9)
    );
}

#[test]
fn a_missing_channel_leaves_unchecked_just_what_needs_it() {
    type Row = (fn(&mut sim_core::chamber::Log), &'static str, [usize; 2]);
    let rows: [Row; 7] = [
        (|log| log.fingers = Default::default(), "?R?RRR?RRR?R", [8, 12]),
        (|log| log.has_rotations = [false; 4], "RRRRRRR?R?R?", [9, 12]),
        (|log| log.poses[Tool as usize].clear(), "RRRRRR??RRRR", [10, 12]),
        (|log| log.site.storage_box = None, "RRRR??RRRRRR", [10, 12]),
        (|log| log.site.cavity = None, "RRRRRRR?RRRR", [11, 12]),
        (|log| log.gripper_m.clear(), "????????????", [0, 12]),
        (
            |log| (log.openings_m, log.is_wiping, log.lid_angles_rad) = Default::default(),
            "RRRRRRRRRRRR",
            [12, 12],
        ),
    ];
    for (remove, expected, range) in rows {
        let mut puppet = start().service();
        remove(&mut puppet.log);
        assert_eq!((puppet.letters(), puppet.judged().score_range()), (expected.into(), range));
    }
}

#[test]
fn without_contacts_a_thing_held_far_from_its_origin_is_not_called_a_miss() {
    let mut puppet = start().service();
    puppet.log.fingers = Default::default();
    puppet.log.gripper_m.iter_mut().for_each(|place_m| place_m.z += 0.3);
    assert!(puppet.letters().chars().all(|letter| "R?".contains(letter)), "{}", puppet.letters());
    assert_eq!(puppet.outcome("extract_component").status, Status::NotChecked);
}

#[test]
fn the_points_to_wipe_are_eight_on_the_floor_and_three_on_each_wall() {
    let (centre_m, half_m) = ([1.0, 2.0].into(), [0.1, 0.2].into());
    let cavity = sim_core::chamber::Bin { centre_m, half_m, floor_m: 0.5, rim_m: 0.7 };
    let mut expected = Vec::new();
    for (x, y) in [(940, 1880), (1000, 2000), (1060, 2120)] {
        expected.extend([1880, 2000, 2120].map(|y| ([x, y, 500], [0, 0, 1000])));
        expected.extend([([x, 1800, 570], [0, 1000, 0]), ([x, 2200, 570], [0, -1000, 0])]);
        expected.extend([([900, y, 570], [1000, 0, 0]), ([1100, y, 570], [-1000, 0, 0])]);
    }
    // The component's support stands in the middle.
    expected.retain(|it| it.0 != [1000, 2000, 500]);
    let in_mm = |it: glam::DVec3| (1000.0 * it).round().to_array().map(|mm| mm as i32);
    let mut found = cavity.wipe_points_m().map(|(at_m, out)| (in_mm(at_m), in_mm(out)));
    found.sort();
    expected.sort();
    assert_eq!(found[..], expected);
}
