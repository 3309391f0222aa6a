//! The report against the official environment's own results.

use std::path::Path;

use recount_tests::{CASES, cases, check, project, setting, unzip};
use serde_json::{Value, json};

use crate::{assert_close, column};

fn expected() -> Value {
    serde_json::from_str(include_str!("../../fixtures/draw/expected.json")).unwrap()
}

fn assert_result(episode: &Value, expected: &Value) {
    assert_close(&episode["score"], &expected["best_chamfer"]);
    assert_eq!(episode["decisive_step"], expected["best_step"]);
    assert_eq!(episode["success"], expected["success"]);
    assert_eq!(episode["details"]["target_pixels"], expected["target_pixels"]);
    assert_eq!(
        (&episode["benchmark"], &episode["evidence"]),
        (&json!("draw_anything"), &json!("resimulated"))
    );
}

fn assert_pair(episode: &Value, expected: &Value) {
    assert_result(episode, expected);
    assert_close(
        episode["details"]["chamfer_px"].as_array().unwrap().last().unwrap(),
        &expected["final_chamfer"],
    );
}

#[test]
fn the_120_cases() {
    let run = check(&[project(CASES)], &["--json"]);
    let report = run.json();
    assert_eq!((run.status, report["episodes"].as_array().unwrap().len()), (0, 120));
    for (episode, case) in report["episodes"].as_array().unwrap().iter().zip(cases()) {
        assert_eq!((&episode["id"], &episode["source"]), (&case["id"], &json!("cases.jsonl")));
        assert_result(episode, &case["expected"]);
        let [ours, theirs] = [&episode["details"]["chamfer_px"], &case["expected"]["chamfer"]]
            .map(|it| it.as_array().unwrap());
        assert_eq!(ours.len(), theirs.len());
        ours.iter().zip(theirs).for_each(|(ours, theirs)| assert_close(ours, theirs));
    }
    let successes = cases().iter().filter(|case| case["expected"]["success"] == true).count();
    assert_eq!(report["summary"]["success_rate"], successes as f64 / 120.0);
}

fn assert_buffer(path: &Path, episode_count: usize) {
    let run = check(&[path], &["--json"]);
    let (report, expected) = (run.json(), expected());
    assert_eq!(run.status, 0);
    let tasks = column(&expected["zarr"], "episodes", "task");
    assert_eq!(
        column(&report, "episodes", "task"),
        json!(tasks.as_array().unwrap()[..episode_count])
    );
    for pair in expected["zarr"]["pairs"].as_array().unwrap() {
        let [demo, attempt] =
            ["demo_index", "attempt_index"].map(|key| pair[key].as_u64().unwrap() as usize);
        if attempt < episode_count {
            let [demo, episode] = [demo, attempt].map(|index| &report["episodes"][index]);
            assert!(demo["score"].is_null() && demo["success"].is_null());
            assert_eq!(episode["id"], attempt.to_string());
            assert_pair(episode, &pair["target_replayed_without_last_action"]);
        }
    }
    // These boards are turned too little, but the records themselves are sound.
    assert!(
        column(&report, "findings", "check")
            .as_array()
            .unwrap()
            .iter()
            .all(|check| check == "board_turn")
    );
}

#[test]
fn replay_buffers_zipped_and_as_folders() {
    for (name, episode_count) in [
        ("public/examples/three-tasks.zarr.zip", 7),
        ("tests/fixtures/draw/draw_Z_upper.zarr.folder.zip", 2),
    ] {
        assert_buffer(&project(name), episode_count);
        let folder = tempfile::tempdir().unwrap();
        unzip(&project(name), folder.path());
        assert_buffer(folder.path(), episode_count);
    }
}

#[test]
#[ignore = "needs RECOUNT_REFERENCE"]
fn the_replay_buffer_with_its_pictures() {
    assert_buffer(
        &setting("RECOUNT_REFERENCE", project("../shared/reference"))
            .join("draw/files/sample.zarr.zip"),
        7,
    );
}

#[test]
fn demonstration_files_either_way_round() {
    for target in expected()["npz"].as_array().unwrap() {
        let files = ["file", "attempt_file"]
            .map(|key| project("public/examples").join(target[key].as_str().unwrap()));
        let report = check(&files, &["--json"]).json();
        assert_eq!(column(&report, "episodes", "role"), json!(["demonstration", "attempt"]));
        assert_pair(&report["episodes"][1], &target["as_target"]);
        assert_eq!(report["findings"], json!([]));
    }
}

#[test]
fn a_stored_drawing_that_its_actions_do_not_make_is_warned_of() {
    let folder = tempfile::tempdir().unwrap();
    let (honest, copy) =
        (project("public/examples/demo_generated.npz"), folder.path().join("a.npz"));
    let edit = "import sys, numpy as np; a = dict(np.load(sys.argv[1])); a['drawing'][250:260, 250:260] ^= True; np.savez(sys.argv[2], **a)";
    assert!(
        recount_tests::python()
            .args(["-c", edit])
            .args([&honest, &copy])
            .status()
            .unwrap()
            .success()
    );
    assert_eq!(
        column(&check(&[copy], &["--json"]).json(), "findings", "check"),
        json!(["stored_drawing"])
    );
}

#[test]
fn the_example_s_claims_are_the_official_results_and_are_confirmed() {
    let run = check(&[project("public/examples/drawings.jsonl")], &["--json"]);
    assert_eq!(
        (run.status, column(&run.json(), "episodes", "claim")),
        (0, json!(vec!["confirmed"; 40]))
    );
}

#[test]
fn files_of_format_version_1_open_whole() {
    let report = check(&[project("tests/fixtures/episode-v1")], &["--json"]).json();
    for (position, case) in [1, 15].into_iter().enumerate() {
        let (episode, case) = (&report["episodes"][position], &cases()[case]);
        assert_result(episode, &case["expected"]);
        assert_eq!([&episode["id"], &episode["task"]], [&case["id"], &case["shape"]]);
        assert_eq!([&episode["claim"], &episode["entrant"]], ["confirmed", "scripted sample"]);
    }
}
