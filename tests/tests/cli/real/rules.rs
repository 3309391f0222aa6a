//! Each rule, broken and kept.

use recount_tests::check;
use recount_tests::real::{FIXTURES, Scratch, Table};
use serde_json::{Value, json};

use super::{assert_refused, assert_within, found, list, rule_status};

/// One trial, with its actions, and a run.json.
fn run_of(mode: &str, declared: Value) -> Scratch {
    let run = Scratch::of(&format!("{FIXTURES}/actions.zip"));
    let others = ["joints", "cartesian", "macro_action"].into_iter().filter(|other| *other != mode);
    others.for_each(|other| run.remove(&format!("{other}.csv")));
    declare(&run, declared);
    run
}

fn declare(run: &Scratch, mut declared: Value) {
    declared["benchmark"] = json!("real_2020");
    run.write_json("run.json", &declared);
}

/// That rule has this status, and no other is broken.
#[track_caller]
fn assert_rule(run: &Scratch, check: &str, expected: &str) {
    let (status, report) = run.check();
    let faults = found(&report, "fault");
    // The logs with actions stop early, which is inconclusive.
    let is_final = |episode: &Value| episode["details"]["provisional"] == false;
    let episodes = list(&report["episodes"]);
    let unbroken_status = if !episodes.is_empty() && episodes.iter().all(is_final) { 0 } else { 3 };
    assert_eq!(
        (rule_status(&report, check), status),
        (expected, if expected == "broken" { 1 } else { unbroken_status }),
        "{faults:?} {}",
        report["errors"]
    );
    assert!(faults.iter().all(|(other, _)| *other == check), "{faults:?}");
    let is_listed = list(&report["unchecked"]).iter().any(|it| it["check"] == check);
    assert_eq!(
        is_listed,
        ["declared_only", "not_checked", "partly_checked", "uncheckable"].contains(&expected)
    );
}

#[test]
fn what_is_only_declared_is_held_to_the_limits_and_never_said_to_hold() {
    for (check, field, kept, broken) in [
        ("intrinsic_steps", "intrinsic_steps", json!(15e6), json!(15_000_001)),
        ("extrinsic_time", "extrinsic_hours", json!(6), json!(6.001)),
        ("intrinsic_time", "intrinsic_hours", json!(72), json!(72.5)),
    ] {
        assert_rule(&run_of("joints", json!({field: kept})), check, "declared_only");
        assert_rule(&run_of("joints", json!({field: broken})), check, "broken");
        assert_rule(&run_of("joints", json!({})), check, "not_checked");
    }
    assert_rule(
        &run_of("joints", json!({"extrinsic_hours": 7, "status": "timed_out"})),
        "extrinsic_time",
        "declared_only",
    );
    for check in ["golden_rule", "code_inspection"] {
        assert_rule(&run_of("joints", json!({})), check, "uncheckable");
    }
}

#[test]
fn steps_past_the_ten_thousandth_are_a_fault_and_earn_nothing() {
    let run = Scratch::trials(&[3]);
    assert_rule(&run, "trial_steps", "holds");
    let (honest, target) =
        (run.check().1, run.json("goals.json")["trials"][0]["final_state"]["cube"].take());
    declare(&run, json!({"trial_steps": 10_001}));
    assert_rule(&run, "trial_steps", "broken");
    run.remove("run.json");
    run.edit_log("trial-03.csv", |table| {
        let at_target = list(&target).iter().map(|number| number.as_f64().unwrap());
        table.rows.push([10_001.0].into_iter().chain([0.0; 9]).chain(at_target).collect());
    });
    assert_rule(&run, "trial_steps", "broken");
    assert_within(&run.check().1["episodes"][0]["score"], &honest["episodes"][0]["score"], 0.0);
}

#[test]
fn an_arm_that_starts_away_from_home_is_warned_of() {
    let run = Scratch::trials(&[1]);
    assert_rule(&run, "start_pose", "holds");
    run.edit_log("trial-01.csv", |table| table.set("joint_2", |_, _| 0.5));
    assert_rule(&run, "start_pose", "warning");
}

#[test]
fn an_object_that_starts_turned_is_warned_of() {
    let run = Scratch::trials(&[1]);
    run.edit_log("trial-01.csv", |table| table.set("cube_qz", |_, qz| qz + 0.2));
    assert_rule(&run, "start_pose", "warning");
}

#[test]
fn no_rule_holds_of_a_run_with_no_log_and_physics_does_not_of_an_unscored_one() {
    let run = Scratch::trials(&[1]);
    run.remove("goals.json");
    assert_rule(&run, "physics", "not_checked");
    run.remove("trial-01.csv");
    run.write_json("result.json", &json!({"score_total": 0.5}));
    let report = run.check().1;
    assert!(list(&report["runs"][0]["rules"]).iter().all(|rule| rule["status"] != "holds"));
}

#[test]
fn a_crash_that_is_declared_of_a_whole_run_is_doubted() {
    let run = super::goals::evaluated();
    declare(&run, json!({"status": "crashed"}));
    assert!(
        found(&run.check().1, "warning").iter().any(|it| it.1.contains("every trial is logged"))
    );
}

#[test]
fn the_evaluators_count_of_intrinsic_steps_outweighs_a_lower_declared_one() {
    let run = run_of("joints", json!({"intrinsic_steps": 1000}));
    run.write_json("state.json", &json!({"state": "EXTRINSIC_PHASE_IN_PROGRESS", "score_total": 0, "num_extrinsic_trials_complete": 0, "current_intrinsic_timestep": 15_000_001}));
    assert_eq!(rule_status(&run.check().1, "intrinsic_steps"), "broken");
}

#[test]
fn a_rule_sheet_sets_a_rounds_limits_and_is_named() {
    let run = run_of("joints", json!({"round": 2, "extrinsic_hours": 7}));
    run.write("long.toml", "[real_2020]\ntrial_steps = 2500\n[real_2020.round_2]\nextrinsic_hours = 8\n[real_2020.final]\nextrinsic_hours = 1\n");
    // Lying among the files, it does nothing.
    assert_rule(&run, "extrinsic_time", "broken");
    let checked =
        check(&[run.root()], &["--json", "--rules", run.path("long.toml").to_str().unwrap()]);
    let report = checked.json();
    assert_eq!(
        (
            checked.status,
            &report["runs"][0]["rule_sheet"],
            &report["episodes"][0]["details"]["provisional"]
        ),
        (0, &json!("long.toml"), &json!(false))
    );
    assert!(report["coverage"].as_str().unwrap().contains("the rule sheet long.toml was applied"));
}

#[test]
fn objects_come_in_the_set_order_and_are_the_same_throughout() {
    let run = Scratch::trials(&[7, 8]);
    declare(&run, json!({"objects": 2}));
    assert_rule(&run, "objects", "holds");
    declare(&run, json!({"objects": 3}));
    assert_rule(&run, "objects", "broken");

    let run = Scratch::trials(&[4]);
    run.remove("goals.json");
    run.edit_log("trial-04.csv", |table| table.drop_columns("tomato"));
    assert_rule(&run, "objects", "broken");

    // An object that its goal does not have.
    let run = Scratch::trials(&[7]);
    run.edit_json("goals.json", |goals| {
        for state in ["initial_state", "final_state"] {
            goals["trials"][0][state].as_object_mut().unwrap().remove("tomato");
        }
        goals["trials"][0]["objects"] = Value::Null;
    });
    assert_eq!(rule_status(&run.check().1, "objects"), "broken");

    let run = Scratch::trials(&[7, 10]);
    run.edit_json("goals.json", |goals| {
        (goals["trials"][1]["run"], goals["trials"][1]["control_mode"]) =
            (json!("run-3"), json!("cartesian"))
    });
    assert_rule(&run, "objects", "broken");
}

#[test]
fn the_logged_actions_are_of_the_declared_mode() {
    let run = run_of("cartesian", json!({"control_mode": "cartesian"}));
    assert_rule(&run, "control_mode", "holds");
    run.edit_json("goals.json", |goals| {
        goals["trials"]
            .as_array_mut()
            .unwrap()
            .iter_mut()
            .for_each(|it| it["control_mode"] = Value::Null)
    });
    declare(&run, json!({"control_mode": "joints"}));
    assert_rule(&run, "control_mode", "broken");
    assert_rule(&Scratch::trials(&[10]), "control_mode", "declared_only");
}

#[test]
fn macro_actions_and_extra_observations_are_for_round_1() {
    for (round, expected) in [
        (json!(1), "declared_only"),
        (json!(2), "broken"),
        (json!("final"), "broken"),
        (Value::Null, "not_checked"),
    ] {
        assert_rule(&run_of("macro_action", json!({"round": round})), "macro_actions", expected);
        assert_rule(
            &run_of("joints", json!({"round": round, "extra_observations": true})),
            "extra_observations",
            expected,
        );
    }
    assert_rule(&run_of("cartesian", json!({"round": 2})), "macro_actions", "holds");
    assert_rule(
        &run_of("joints", json!({"round": 2, "extra_observations": false})),
        "extra_observations",
        "declared_only",
    );
}

#[test]
fn commands_are_never_guessed_from_poses() {
    // Its poses show macro actions, and the other's an open gripper and a turning wrist.
    for (number, check) in
        [(1, "macro_actions"), (10, "closed_gripper"), (10, "fixed_wrist"), (10, "home_interval")]
    {
        let run = Scratch::trials(&[number]);
        run.edit_json("goals.json", |goals| {
            (goals["trials"][0]["macro_actions"], goals["trials"][0]["control_mode"]) =
                (Value::Null, Value::Null)
        });
        declare(
            &run,
            json!({"round": 2, "control_mode": "cartesian", "closed_gripper": true, "fixed_wrist": true, "home_interval_steps": 500}),
        );
        assert_rule(&run, check, "declared_only");
    }
}

fn command(table: &mut Table, steps: impl Fn(u32) -> bool, numbers: [f64; 9]) {
    let first = table.column("command_x");
    table
        .rows
        .iter_mut()
        .filter(|row| steps(row[0] as u32))
        .for_each(|row| row[first..first + 9].copy_from_slice(&numbers));
}

const DOWN: [f64; 9] = [0.0, 0.0, 0.5, 1.0, 0.0, 0.0, 0.0, 0.0, 0.0];

#[test]
fn home_is_called_only_at_regular_intervals() {
    assert_rule(
        &run_of("cartesian", json!({"home_interval_steps": 500})),
        "home_interval",
        "holds",
    );
    assert_rule(
        &run_of("cartesian", json!({"home_interval_steps": 400})),
        "home_interval",
        "broken",
    );
    let cases: [(&[[u32; 2]], _); 8] = [
        // The arm waits at home through the beat, but the next call comes off it.
        (&[[300, 350], [800, 1350], [1600, 1650]], "broken"),
        (&[[500, 550], [1200, 1250], [1900, 1950]], "holds"),
        (&[[500, 550], [1200, 1250], [1901, 1950]], "broken"),
        (&[[500, 550], [1500, 1550], [2000, 2050]], "broken"),
        (&[[0, 1], [400, 500], [900, 1500], [1900, 2000], [2400, 2500]], "holds"),
        (&[[0, 1], [700, 800], [1900, 2000]], "broken"),
        (&[[100, 110], [200, 210], [300, 310]], "warning"),
        (&[[1234, 2500]], "holds"),
    ];
    for (spans, expected) in cases {
        let run = run_of("cartesian", json!({}));
        run.edit_log("cartesian.csv", |table| {
            (1..=7).for_each(|joint| table.set(&format!("joint_{joint}"), |_, _| 0.0));
            command(table, |_| true, DOWN);
            command(
                table,
                |step| spans.iter().any(|[from, to]| (*from..*to).contains(&step)),
                [f64::NAN; 9],
            );
        });
        assert_rule(&run, "home_interval", expected);
    }
}

#[test]
fn a_fixed_wrist_and_a_closed_gripper_are_kept_at_every_step() {
    let declared = json!({"fixed_wrist": true, "closed_gripper": true});
    for (check, once, expected) in [
        ("fixed_wrist", [0.0, 0.0, 0.5, -1.0, 0.0, 0.0, 0.0, 0.0, 0.0], "holds"),
        ("fixed_wrist", [0.0, 0.0, 0.5, 0.995, 0.0, 0.1, 0.0, 0.0, 0.0], "broken"),
        ("fixed_wrist", [0.0, 0.0, 0.5, 0.995, 0.1, 0.0, 0.0, 0.0, 0.0], "broken"),
        ("fixed_wrist", [0.0, 0.0, 0.5, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0], "broken"),
        ("closed_gripper", [0.0, 0.0, 0.5, 1.0, 0.0, 0.0, 0.0, -0.2, 0.0], "holds"),
        ("closed_gripper", [0.0, 0.0, 0.5, 1.0, 0.0, 0.0, 0.0, 0.1, 0.1], "broken"),
    ] {
        let run = run_of("cartesian", declared.clone());
        assert_rule(&run, check, "holds");
        run.edit_log("cartesian.csv", |table| {
            command(table, |_| true, DOWN);
            command(table, |step| step == 1233, once);
        });
        assert_rule(&run, check, expected);
        // Rows that miss that step cannot show that it was kept.
        run.edit_log("cartesian.csv", |table| table.rows.retain(|row| row[0] % 10.0 == 0.0));
        assert_rule(&run, check, "partly_checked");
        declare(&run, json!({}));
        assert_rule(&run, check, "not_applicable");
    }
    assert_rule(&run_of("macro_action", declared), "fixed_wrist", "holds");
}

#[test]
fn under_joint_control_the_wrist_is_where_the_commanded_angles_put_it() {
    // The hand points down when the second angle, minus the fourth, plus the sixth is a half turn.
    for (sixth_rad, is_broken) in [(std::f64::consts::PI - 1.7, false), (1.0, true)] {
        let run = run_of("joints", json!({"fixed_wrist": true}));
        run.edit_log("joints.csv", |table| {
            for (joint, angle_rad) in (1..).zip([0.0, 0.5, 0.0, -1.2, 0.0, sixth_rad, 0.0]) {
                // All zeros is the home pose, in which it points up.
                let commanded = |step, _| if step < 100.0 { 0.0 } else { angle_rad };
                table.set(&format!("command_joint_{joint}"), commanded);
            }
        });
        assert_eq!(rule_status(&run.check().1, "fixed_wrist") == "broken", is_broken);
    }
}

#[test]
fn breaking_off_a_macro_action_is_a_call_for_home_and_waiting_after_one_is_not() {
    // An action begins at every thousandth step, and lasts for a thousand.
    let cases: [(&[[u32; 2]], _); 2] =
        [(&[[300, 350], [700, 750], [1800, 1850]], true), (&[[1000, 1100], [1700, 1750]], false)];
    for (spans, is_broken) in cases {
        let run = run_of("macro_action", json!({}));
        run.edit_log("macro_action.csv", |table| {
            let is_home =
                |step: f64| spans.iter().any(|[from, to]| (*from..*to).contains(&(step as u32)));
            for name in ["macro_from_x", "macro_from_y", "macro_to_x", "macro_to_y"] {
                table.set(name, |step, own| if is_home(step) { f64::NAN } else { own });
            }
        });
        assert_eq!(rule_status(&run.check().1, "home_interval") == "broken", is_broken);
    }
}

#[test]
fn actions_that_the_poses_do_not_follow_vouch_for_nothing() {
    let run = run_of("cartesian", json!({"closed_gripper": true}));
    let sound = run.text("cartesian.csv");
    run.edit_log("cartesian.csv", |table| command(table, |_| true, [f64::NAN; 9]));
    assert_rule(&run, "closed_gripper", "partly_checked");
    run.write("cartesian.csv", sound);
    run.edit_log("cartesian.csv", |table| table.set("joint_8", |step, _| (step / 1000.0).min(1.0)));
    assert_rule(&run, "closed_gripper", "partly_checked");
}

#[test]
fn a_run_json_that_is_misspelt_is_refused_and_not_half_read() {
    for (declared, words) in [
        (json!({"fixed_wirst": true}), "unknown field `fixed_wirst`"),
        (json!({"round": 3}), "`round` is \"3\""),
        (json!({"objects": 4}), "`objects` is 4"),
        (json!({"extrinsic_hours": -1}), "`extrinsic_hours` is -1"),
        (json!({"closed_gripper": "yes"}), "`closed_gripper`"),
    ] {
        assert_refused(run_of("joints", declared).check(), words);
    }
}
