//! Which goal a trial is of, and whether that goal is sound.

use std::fs;

use recount_tests::project;
use recount_tests::real::{FIXTURES, S7_GOALS, Scratch};
use serde_json::{Value, json};

use super::{assert_within, found, rule_status};
use crate::column;

/// Four trials on the s7 goals, with that file and nothing else.
pub fn evaluated() -> Scratch {
    let run = Scratch::trials(&[]);
    run.remove("goals.json");
    run.write("goals.npz", fs::read(project(S7_GOALS)).unwrap());
    (1..=4).for_each(|number| add(&run, &format!("trial-{number}.npz")));
    run
}

pub fn add(run: &Scratch, name: &str) {
    run.write(name, fs::read(project(FIXTURES).join("evaluator").join(name)).unwrap());
}

fn listing() -> Value {
    let mut goals = Scratch::samples().json("s7.json");
    for (at, goal) in goals.as_array_mut().unwrap().iter_mut().enumerate() {
        (goal["trial"], goal["goals_file"], goal["goal_index"]) =
            (json!(format!("trial-{}", at + 1)), json!("goals.npz"), json!(at));
    }
    json!({"trials": goals})
}

fn checks(report: &Value) -> Vec<&str> {
    found(report, "fault").into_iter().map(|(check, _)| check).collect()
}

#[test]
fn trials_find_their_goals_by_their_starts_and_a_missing_one_is_named() {
    let run = evaluated();
    fs::rename(run.path("trial-1.npz"), run.path("z.npz")).unwrap();
    let (status, report) = run.check();
    assert_eq!(
        (
            status,
            column(&report["runs"][0], "trials", "goal_index"),
            &report["runs"][0]["complete"]
        ),
        (0, json!([1, 2, 3, 0]), &json!(true))
    );
    assert_eq!(
        [
            rule_status(&report, "start_pose"),
            rule_status(&report, "goal_once"),
            rule_status(&report, "goal_type")
        ],
        ["holds"; 3]
    );

    run.remove("trial-3.npz");
    let (status, report) = run.check();
    assert_eq!(
        (status, &report["runs"][0]["complete"], &report["runs"][0]["missing_goals"]),
        (0, &json!(false), &json!([2]))
    );
    assert!(
        report["runs"][0]["verdict"]
            .as_str()
            .unwrap()
            .starts_with("Not final: only 3 of its 4 goals")
    );
}

#[test]
fn a_log_that_cannot_be_read_keeps_its_run_from_being_final() {
    let run = evaluated();
    run.write(
        "again.csv",
        Scratch::trials(&[4]).text("trial-04.csv").replacen("cube_x", "cube_u", 1),
    );
    let report = run.check().1;
    assert_eq!(
        (&report["runs"][0]["complete"], rule_status(&report, "goal_once")),
        (&json!(false), "partly_checked")
    );
}

#[test]
fn goals_for_more_objects_do_not_accuse_a_run_that_is_not_on_them() {
    let run = Scratch::trials(&[1]);
    run.remove("goals.json");
    run.write("s7.npz", fs::read(project(S7_GOALS)).unwrap());
    run.write_json("run.json", &json!({"objects": 1}));
    let (status, report) = run.check();
    assert_eq!((status, &report["episodes"][0]["score"]), (3, &Value::Null));
}

#[test]
fn with_no_goals_a_trial_is_not_checked_and_not_accused() {
    let run = evaluated();
    run.remove("goals.npz");
    let (status, report) = run.check();
    assert_eq!(
        (status, column(&report, "episodes", "score"), &report["runs"][0]["score"]),
        (3, json!([null, null, null, null]), &Value::Null)
    );
    assert_eq!(rule_status(&report, "start_pose"), "not_checked");
}

#[test]
fn starting_elsewhere_is_a_fault_from_a_hundredth_of_a_millimetre() {
    for (name, shift_m, faults, is_scored) in [
        ("trial-01.csv", 9e-6, 0, true),
        ("trial-01.csv", 1.2e-5, 1, true),
        ("other.csv", 9e-6, 0, true),
        ("other.csv", 1.2e-5, 1, false),
    ] {
        let run = Scratch::trials(&[1]);
        fs::rename(run.path("trial-01.csv"), run.path(name)).unwrap();
        run.edit_log(name, |table| {
            table.set("cube_y", |step, y| if step == 0.0 { y + shift_m } else { y })
        });
        let (status, report) = run.check();
        assert_eq!(
            (status, checks(&report), report["episodes"][0]["score"].is_number()),
            (faults, vec!["start_pose"; faults as usize], is_scored),
            "{name} {shift_m}"
        );
    }
}

#[test]
fn a_goal_played_twice_is_a_fault_within_a_run_and_not_across_two() {
    for (copy, status) in [("again.npz", 1), ("another-run/trial-1.npz", 0)] {
        let run = evaluated();
        run.write(copy, fs::read(run.path("trial-1.npz")).unwrap());
        let (exit, report) = run.check();
        assert_eq!((exit, checks(&report)), (status, vec!["goal_once"; status as usize]));
        let complete = column(&report, "runs", "complete");
        assert_eq!(complete.as_array().unwrap().contains(&json!(true)), status == 0);
    }
}

#[test]
fn a_run_with_a_log_that_stops_early_or_has_no_goal_is_not_final() {
    let verdict = |run: &Scratch| run.check().1["runs"][0]["verdict"].to_string();
    let run = Scratch::trials(&[4, 5, 6]);
    run.edit_log("trial-06.csv", |table| table.rows.truncate(900));
    assert!(verdict(&run).contains("1 log stopped early"), "{}", verdict(&run));

    let run = evaluated();
    run.write("stray.csv", Scratch::trials(&[10]).text("trial-10.csv"));
    assert!(verdict(&run).contains("1 trial could not be scored"), "{}", verdict(&run));
}

#[test]
fn the_goals_file_overrides_goals_json_and_any_disagreement_is_a_fault() {
    let run = evaluated();
    let honest = run.check().1;
    run.write_json("goals.json", &listing());
    assert_eq!(rule_status(&run.check().1, "goal_agreement"), "holds");
    let end = &honest["episodes"][2]["details"]["end_pose"]["tomato"];
    for (pointer, value, words) in [
        ("/final_state/tomato", end.clone(), "another target"),
        ("/initial_state/cube/0", json!(0.0), "another start"),
        ("/challenge", json!("3D"), "of type 2.5D, not 3D"),
        ("/goal_index", json!(1), "is not number 1"),
    ] {
        let mut goals = listing();
        *goals["trials"][2].pointer_mut(pointer).unwrap() = value;
        run.write_json("goals.json", &goals);
        let (status, report) = run.check();
        assert!(
            status == 1
                && matches!(found(&report, "fault")[..], [("goal_agreement", message)] if message.contains(words)),
            "{}",
            report["findings"]
        );
        assert_within(&report["runs"][0]["score"], &honest["runs"][0]["score"], 0.0);
    }
}

#[test]
fn a_goals_file_does_not_accuse_trials_that_name_another() {
    let run = Scratch::trials(&[4, 5]);
    run.write("s7.npz", fs::read(project(S7_GOALS)).unwrap());
    let (status, report) = run.check();
    assert_eq!((status, rule_status(&report, "goal_agreement")), (0, "not_checked"));
    run.edit_json("goals.json", |goals| goals["trials"][0]["goals_file"] = Value::Null);
    assert_eq!(checks(&run.check().1), ["goal_agreement"]);
}

#[test]
fn each_way_for_a_goal_not_to_fit_its_type_is_a_fault() {
    let sound = Scratch::samples().json("s7.json");
    let near = |goal: usize, state: &str, object: &str, y_m: f64| {
        let mut pose = sound[goal][state][object].clone();
        pose[1] = json!(pose[1].as_f64().unwrap() + y_m);
        pose
    };
    let pose =
        |[x, y, z]: [f64; 3], turn: f64| json!([x, y, z, 0, 0, turn, (1.0 - turn * turn).sqrt()]);
    let cases = [
        ("/0/final_state/cube", pose([0.2, 0.3, 0.423], 0.0), Some("the cube is on the shelf")),
        ("/0/final_state/cube", pose([-0.1, 0.6, 0.321], 0.0), Some("rests on neither")),
        ("/0/final_state/cube", pose([-0.1, -0.6, 0.321], 0.0), Some("rests on neither")),
        // At the table's height, inside the shelf.
        ("/0/final_state/cube", pose([0.2, 0.3, 0.321], 0.0), Some("rests on neither")),
        ("/0/final_state/cube", pose([-0.1, 0.3, 0.36], 0.0), Some("rests on neither")),
        ("/0/final_state/cube", pose([-0.1, 0.3, 0.321], 0.07), Some("turned 8°")),
        ("/0/final_state/cube", pose([-0.1, 0.3, 0.321], 0.055), None),
        ("/0/final_state/cube", json!([-0.1, 0.3, 0.321, 0, 0, 0, -1]), None),
        ("/0/final_state/cube", pose([-0.1389, 0.225, 0.321], 0.0), Some("apart by 24.6 cm")),
        ("/0/final_state/cube", pose([-0.1389, 0.235, 0.321], 0.0), None),
        (
            "/3/final_state/cube",
            near(3, "initial_state", "cube", 0.199),
            Some("has to move only 19.9 cm"),
        ),
        ("/3/final_state/cube", near(3, "initial_state", "cube", 0.201), None),
        ("/3/final_state/tomato", near(3, "final_state", "mustard", 0.1), None),
        ("/0/challenge", json!("2.5D"), Some("nothing is on the shelf")),
        ("/0/challenge", json!("3D"), Some("nothing is on the shelf")),
    ];
    let folder = Scratch::trials(&[]);
    for (pointer, value, words) in cases {
        let mut goals = sound.clone();
        *goals.pointer_mut(pointer).unwrap() = value;
        folder.write_json("goals.json", &goals);
        let report = folder.check().1;
        match (&found(&report, "fault")[..], words) {
            ([], None) => {}
            ([("goal_type", message)], Some(words)) if message.contains(words) => {}
            (faults, _) => panic!("{words:?} against {faults:?}"),
        }
    }
    let run = Scratch::trials(&[5]);
    run.edit_json("goals.json", |goals| goals["trials"][0]["type"] = json!("2D"));
    assert_eq!(checks(&run.check().1), ["goal_type"]);
}

#[test]
fn a_3d_goal_may_be_turned_any_way_but_not_in_the_air_or_inside_the_shelf() {
    let (mut goals, folder) = (Scratch::samples().json("s7.json"), Scratch::trials(&[]));
    for ([x, y, z], faults) in
        [([0.2, 0.3, 0.423], 0), ([0.2, 0.3, 0.9], 1), ([0.2, 0.3, 0.321], 1)]
    {
        goals[3]["final_state"]["cube"] = json!([x, y, z, 0.6, 0, 0, 0.8]);
        folder.write_json("goals.json", &goals);
        let report = folder.check().1;
        let unsupported =
            found(&report, "fault").into_iter().filter(|it| it.1.contains("rests on neither"));
        assert_eq!(unsupported.count(), faults, "{z}");
    }
}
