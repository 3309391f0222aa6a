//! The organisers' scheme. The reference is the socket, so the faces are 34.4 and 34.7 cm from it.

use std::f64::consts::FRAC_PI_2;

use sim_core::chamber::Object::{Component, Lid, Replacement, Tool};
use sim_core::chamber::{Act, Scheme, Status};

use crate::puppet::{IN_THE_BOX, OVER_THE_BOX, Puppet, SOCKET};

/// 5 cm inside each face, in the milestones' order.
const FACES: [[f64; 3]; 5] = [
    [-0.294, 0.0, 0.0],
    [0.294, 0.0, 0.0],
    [0.0, -0.297, 0.0],
    [0.0, 0.297, 0.0],
    [0.0, 0.0, -0.103],
];

/// With so many stages done.
pub fn after(stages: usize) -> Puppet {
    let all: [fn(Puppet) -> Puppet; 6] = [
        |it| it.swing(-1.0).wait(60),
        |it| it.grasp(Component).go([0.0, 0.0, 0.3]),
        |it| it.go(OVER_THE_BOX).go(IN_THE_BOX).leave().wait(60),
        |it| FACES.into_iter().fold(with_sponge(it), |it, face| wipe(it, face, 25)).leave(),
        |it| it.fetch().go(SOCKET).leave().wait(60),
        |it| it.swing(0.0).wait(60),
    ];
    all[..stages].iter().fold(Puppet::thirteen(), |it, stage| stage(it))
}

fn with_sponge(puppet: Puppet) -> Puppet {
    puppet.grasp(Tool).go([0.0, 0.5, 0.3])
}

fn wipe(puppet: Puppet, place: [f64; 3], steps: usize) -> Puppet {
    puppet.go(place).wiping(true).wait(steps).wiping(false)
}

#[test]
fn each_point_is_earned_just_inside_its_limit_and_not_just_outside() {
    type Row = (&'static str, [f64; 2], fn(f64) -> Puppet);
    fn wiped(place: [f64; 3], steps: f64) -> Puppet {
        wipe(with_sponge(after(3)), place, steps as usize)
    }
    let rows: [Row; 25] = [
        // 0.698 sin(0.014327) is 0.01.
        ("1a_lid_lifted_1cm", [0.01433, 0.01432], |rad| after(0).swing(-rad)),
        ("1b_lid_stable_open", [0.4001, 0.3999], |share| {
            after(0).swing(-share * FRAC_PI_2).wait(60)
        }),
        ("1b_lid_stable_open", [51.0, 50.0], |steps| after(0).swing(-1.0).wait(steps as usize)),
        ("1b_lid_stable_open", [0.0019, 0.0021], |creep| {
            (1..60).fold(after(0).swing(-1.0), |it, step| it.swing(-1.0 - f64::from(step) * creep))
        }),
        ("2_part_lifted_1cm", [0.0101, 0.0099], |up| {
            after(1).grasp(Component).go([0.0, 0.0, 0.03 + up])
        }),
        ("3_part_in_box_stable", [0.0999, 0.1001], |y| after(2).go([0.5, y, 0.03]).wait(60)),
        ("3_part_in_box_stable", [0.0999, 0.1], |z| after(2).go([0.5, 0.0, z]).wait(60)),
        ("3_part_in_box_stable", [51.0, 50.0], |steps| {
            after(2).go(IN_THE_BOX).wait(steps as usize)
        }),
        ("3_part_in_box_stable", [0.00099, 0.00101], |creep| {
            (1..60).fold(after(2).go(IN_THE_BOX), |it, step| {
                it.go([0.5, f64::from(step) * creep, 0.03])
            })
        }),
        ("4a_sponge_picked_up", [0.0101, 0.0099], |up| {
            after(3).grasp(Tool).go([0.0, 0.5, -0.1]).go([0.0, 0.5, up - 0.1])
        }),
        ("4b_wipe_wall_x_neg", [25.0, 24.0], |steps| wiped(FACES[0], steps)),
        ("4b_wipe_wall_x_neg", [-0.2641, -0.2639], |x| wiped([x, 0.0, 0.0], 30.0)),
        ("4b_wipe_wall_x_pos", [0.3539, 0.3541], |x| wiped([x, 0.0, 0.0], 30.0)),
        ("4b_wipe_wall_y_neg", [-0.2671, -0.2669], |y| wiped([0.0, y, 0.0], 30.0)),
        ("4b_wipe_wall_y_pos", [0.1469, 0.1471], |z| wiped([0.0, 0.3, z], 30.0)),
        ("4b_wipe_wall_y_pos", [0.2969, 0.2971], |x| wiped([x, 0.3, 0.0], 30.0)),
        ("4b_wipe_floor", [-0.0731, -0.0729], |z| wiped([0.0, 0.0, z], 30.0)),
        ("4b_wipe_floor", [0.0, 1.0], |gap| {
            wiped(FACES[4], 20.0).wait(gap as usize).wiping(true).wait(20)
        }),
        ("5a_new_part_lifted_1cm", [0.0101, 0.0099], |up| {
            after(4).grasp(Replacement).go([-0.5, 0.0, 0.02 + up])
        }),
        ("5b_new_part_placed_stable", [0.0499, 0.0501], |x| {
            after(4).fetch().go([-x, 0.0, 0.03]).wait(60)
        }),
        ("5b_new_part_placed_stable", [51.0, 50.0], |steps| {
            after(4).fetch().go(SOCKET).wait(steps as usize)
        }),
        ("6_lid_closed_stable", [0.0049, 0.0051], |share| {
            after(5).swing(-share * FRAC_PI_2).wait(60)
        }),
        ("6_lid_closed_stable", [51.0, 50.0], |steps| after(5).swing(0.0).wait(steps as usize)),
        // Order is strict, and the same step will do.
        ("2_part_lifted_1cm", [51.0, 50.0], |steps| {
            after(0).extract().swing(-1.0).wait(steps as usize)
        }),
        ("4b_wipe_floor", [3.0, 2.0], |stages| {
            wipe(with_sponge(after(stages as usize).leave()), FACES[4], 30)
        }),
    ];
    for (point, values, play) in rows {
        let earned = values.map(|value| play(value).outcome(point).status == Status::RobotAchieved);
        assert_eq!(earned, [true, false], "{point} at {values:?}");
    }
}

#[test]
fn the_statuses_repeats_and_interventions_are_as_in_the_other_scheme() {
    let opened_by_hand =
        after(0).record(Act::Move { object: Lid, to: None }).hinge_at(-1.0).wait(60);
    let rows = [
        ("all of it", after(6), "RRRRRRRRRRRRR"),
        ("twice", after(6).swing(-1.0).wait(60).swing(0.0).wait(60), "RRRRRRRRRRRRR"),
        ("a closed lid earns nothing", after(0).wait(200), "............."),
        (
            "nothing counts after a miss",
            after(2).go([0.2, 0.0, 0.0]).leave().fetch().go(SOCKET).wait(60).swing(0.0).wait(60),
            "RRRF.........",
        ),
        ("the evaluator opens the lid", opened_by_hand.extract(), "MMRF........."),
        (
            "the evaluator packs the part",
            with_sponge(after(2).put(Component, IN_THE_BOX).wait(60)),
            "RRRMRFFFFF...",
        ),
        (
            "a lid that is closed long after other help",
            after(4).put(Replacement, SOCKET).wait(150).swing(0.0).wait(60),
            "RRRRRRRRRRSMR",
        ),
        (
            "skipping to the closed lid earns nothing",
            Scheme::all_names()[12..24].iter().fold(after(0), |it, name| it.skip(name)).wait(200),
            "SSSSSSSSSSSS.",
        ),
        (
            "a skip opens the next stage",
            after(0).skip("1a_lid_lifted_1cm").skip("1b_lid_stable_open").extract(),
            "SSRF.........",
        ),
    ];
    for (name, puppet, expected) in rows {
        assert_eq!(puppet.letters(), expected, "{name}");
    }
}

#[test]
fn without_the_sponges_contact_the_wipes_and_all_that_they_gate_are_not_checked() {
    let mut puppet = after(6);
    (puppet.log.is_wiping, puppet.log.fingers, puppet.log.gripper_m, puppet.log.openings_m) =
        Default::default();
    assert_eq!(
        (puppet.letters(), puppet.judged().score_range()),
        ("RRRRR????????".into(), [5, 13])
    );
}
