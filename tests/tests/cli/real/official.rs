//! The samples, against what the official code gave for them.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use formats::{Input, Reader, libero};
use recount_tests::real::{S7_GOALS, Scratch};
use recount_tests::{check, project, setting};
use serde_json::{Value, json};
use sim_core::duel::ids::sha256_hex;
use sim_core::real::world;
use sim_core::scene::{DQuat, DVec3, Pose};

use super::{assert_within, found, list};
use crate::column;

fn reference() -> PathBuf {
    setting("RECOUNT_REFERENCE", project("../shared/reference")).join("real2020")
}

fn assert_as_expected(report: &Value, expected: &Value) {
    assert_eq!(column(report, "episodes", "id"), column(expected, "trials", "trial"));
    for (ours, theirs) in list(&report["episodes"]).iter().zip(list(&expected["trials"])) {
        assert_within(&ours["score"], &theirs["score"], 1e-5);
        assert_eq!(
            [&ours["success"], &ours["evidence"], &ours["details"]["goal_type"]],
            [&Value::Null, &json!("rescored"), &theirs["type"]]
        );
        for (object, distance_m) in theirs["distance"].as_object().unwrap() {
            assert_within(&ours["details"]["distance_m"][object], distance_m, 1e-6);
            assert_within(
                &ours["details"]["terms"][object],
                &json!(0.25f64.powf(10.0 * distance_m.as_f64().unwrap())),
                1e-5,
            );
        }
        for field in ["object", "step"] {
            assert_eq!(column(&ours["details"], "resets", field), column(theirs, "resets", field));
        }
    }
    assert_eq!(column(report, "runs", "id"), column(expected, "runs", "run"));
    for (ours, theirs) in list(&report["runs"]).iter().zip(list(&expected["runs"])) {
        assert_within(&ours["score"], &theirs["score_object"]["score_total"], 1e-5);
        for kind in ["2D", "2.5D", "3D"] {
            match (&ours[format!("score_{kind}")], theirs["scores"].get(kind)) {
                (mean, Some(_)) => {
                    assert_within(mean, &theirs["score_object"][format!("score_{kind}")], 1e-5)
                }
                (mean, None) => assert!(mean.is_null()),
            }
        }
        assert_eq!(
            [&ours["complete"], &ours["goals_expected"], &ours["rank"]],
            [&json!(false), &json!(50), &Value::Null]
        );
    }
    assert_eq!(column(report, "runs", "max_score"), json!([1, 3, 2, 3]));
    assert_eq!((found(report, "fault"), found(report, "warning")), (vec![], vec![]));
}

#[test]
fn the_twelve_trials_and_their_four_runs_score_as_the_evaluator_has_them() {
    let samples = Scratch::samples();
    let (status, report) = samples.check();
    assert_eq!(status, 0);
    assert_as_expected(&report, &samples.json("expected.json"));
    // The sixth does nothing.
    assert_within(
        &report["episodes"][5]["details"]["standing_still"],
        &samples.json("expected.json")["trials"][5]["score"],
        1e-3,
    );
}

#[test]
fn loose_files_in_any_order_score_as_their_folder_does() {
    let samples = Scratch::samples();
    let files: Vec<_> = (1..=12)
        .map(|number| samples.path(&format!("trial-{number:02}.csv")))
        .chain([samples.path("goals.json")])
        .collect();
    assert_as_expected(&check(&files, &["--json"]).json(), &samples.json("expected.json"));
}

#[test]
fn the_total_is_over_all_trials_and_not_a_mean_of_the_types() {
    let samples = Scratch::samples();
    samples.edit_json("goals.json", |goals| {
        goals["trials"]
            .as_array_mut()
            .unwrap()
            .iter_mut()
            .for_each(|trial| trial["run"] = json!("all"))
    });
    let (report, pooled) =
        (samples.check().1, &samples.json("expected.json")["all_trials_pooled"]["score_object"]);
    for (ours, theirs) in [
        ("score", "score_total"),
        ("score_2D", "score_2D"),
        ("score_2.5D", "score_2.5D"),
        ("score_3D", "score_3D"),
    ] {
        assert_within(&report["runs"][0][ours], &pooled[theirs], 1e-5);
    }
}

#[test]
fn every_link_is_where_the_simulator_has_it() {
    let (model, expected) = (world::model(&[]), Scratch::samples().json("expected.json"));
    let numbers = |value: &Value| -> Vec<f64> { serde_json::from_value(value.clone()).unwrap() };
    for case in list(&expected["forward_kinematics"]) {
        let mut poses = Vec::new();
        model.place_bodies(&numbers(&case["joints"]), &mut poses);
        let links = case["link_frames"].as_object().unwrap();
        assert_eq!(links.len(), 17);
        for (name, pose) in links {
            let (ours, pose) = (poses[model.body_named(name).unwrap()], numbers(pose));
            let theirs = Pose {
                position_m: DVec3::from_slice(&pose),
                rotation: DQuat::from_slice(&pose[3..]),
            };
            assert!(
                ours.position_m.distance(theirs.position_m) < 1e-6
                    && ours.angle_to_rad(theirs) < 2e-6,
                "{name} in {}",
                case["name"]
            );
        }
    }
}

#[test]
fn the_top_camera_sees_the_table_where_its_pictures_do() {
    let [near, far] =
        [(world::TABLE_M[0], world::TABLE_M[1].z), (world::SHELF_M[1], world::SHELF_M[1].z)];
    let seen_at = |x_px: f64, y_px: f64, height_m: f64| {
        let [eye_m, ahead_m] =
            [0.0, 1.0].map(|ahead_m| world::picture_corners_m([x_px, y_px, 0.0, 0.0], ahead_m)[0]);
        eye_m.lerp(ahead_m, (eye_m.z - height_m) / (eye_m.z - ahead_m.z))
    };
    // The table begins at row 77, and the shelf ends at row 167 and column 246. A pixel is 6 mm.
    assert!((seen_at(160.0, 77.5, near.1).x - near.0.x).abs() < 0.007);
    assert!((seen_at(246.5, 167.5, far.1) - far.0).abs().max_element() < 0.007);
}

/// Gives what standing still scores on average.
fn assert_goals_match(file: &Path, expected: &Value) -> f64 {
    let run = check(&[file], &["--json"]);
    assert_eq!((run.status, &run.json()["findings"]), (0, &json!([])));
    let ours = run.json()["goal_files"][0].take();
    for (field, name) in
        [("type", "challenge"), ("initial_state", "initial_state"), ("final_state", "final_state")]
    {
        assert_eq!(
            column(&ours, "goals", field),
            list(expected).iter().map(|goal| goal[name].clone()).collect::<Value>()
        );
    }
    let source = Arc::new(fs::read(file).unwrap());
    let papers = Reader::read(
        vec![("goals".into(), Ok(Input::File(source.clone())))],
        libero::read,
        &mut drop,
    )
    .papers;
    let wanted: Vec<_> = papers.goal_sets[0]
        .pictures
        .iter()
        .flatten()
        .map(|place| (String::new(), place.clone().unwrap()))
        .collect();
    let hashes = formats::real::pictures(source, &wanted)
        .unwrap()
        .into_iter()
        .map(|picture| json!(sha256_hex(picture.rgb)));
    assert!(
        hashes.eq(list(expected)
            .iter()
            .flat_map(|goal| ["retina_before", "retina"].map(|name| goal[name]["sha256"].clone())))
    );
    assert_eq!(ours["is_starter_kit"], list(expected).len() == 50);
    list(&ours["goals"]).iter().map(|goal| goal["standing_still"].as_f64().unwrap()).sum::<f64>()
        / list(expected).len() as f64
}

#[test]
fn the_s7_goals_and_their_pictures_are_those_that_python_reads() {
    assert_goals_match(&project(S7_GOALS), &Scratch::samples().json("s7.json"));
}

#[test]
#[ignore = "needs RECOUNT_REFERENCE"]
fn the_official_goals_and_their_pictures_are_those_that_python_reads() {
    for (objects, standing_still) in [(1, 0.00935), (2, 0.02416), (3, 0.03184)] {
        let path = |ending| {
            reference().join(format!("goals/goals-REAL2020-s2020-25-15-10-{objects}.{ending}"))
        };
        let mean = assert_goals_match(
            &path("npy.npz"),
            &serde_json::from_slice(&fs::read(path("json")).unwrap()).unwrap(),
        );
        assert!((mean - standing_still).abs() < 5e-6);
    }
}

#[test]
#[ignore = "needs RECOUNT_REFERENCE"]
fn the_reference_folder_is_checked_against_the_official_goals_without_holding_their_pictures() {
    let run = check(&[reference()], &["--json"]);
    assert_eq!(run.status, 0);
    assert_as_expected(&run.json(), &Scratch::samples().json("expected.json"));
    assert_eq!(column(&run.json()["runs"][1], "trials", "goal_index"), json!([0, 25, 40]));

    let peak_mb = |input: PathBuf| {
        recount_tests::measure(&[recount_tests::program().to_str().unwrap(), "check"], &input).1
    };
    assert!(peak_mb(reference().join("goals")) < peak_mb(project(S7_GOALS)) + 10.0);
}
