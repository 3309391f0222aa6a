//! Repeated episodes count once, and names are compared after normalization.

use std::fs;

use recount_tests::real::Scratch;
use recount_tests::{cases, check, project, write_lines};
use serde_json::{Value, json};

use super::{check_json, select_fields};
use crate::column;

const COUNTS: [&str; 4] = ["count", "scored", "successes", "repeats"];

/// A sample drawing that the official environment scored as a success, or as a miss.
fn find_case(success: bool) -> Value {
    cases().into_iter().find(|case| case["expected"]["success"] == success).unwrap()
}

#[test]
fn copies_of_a_drawing_count_once_whatever_their_ids_and_tasks() {
    let copies = (0..50).map(|index| {
        let mut copy = find_case(true);
        (copy["id"], copy["task"]) = (json!(index), json!(format!("task {index}")));
        copy
    });
    let directory = tempfile::tempdir().unwrap();
    let path = write_lines(directory.path().join("copies.jsonl"), copies.chain([find_case(false)]));
    let (status, report) = check_json(path);
    assert_eq!((status, select_fields(&report["summary"], &COUNTS)), (0, json!([51, 2, 1, 49])));
    assert_eq!(report["summary"]["success_rate"], 0.5);
    assert_eq!(report["episodes"][49]["repeat_of"], 0);
    assert_eq!(column(&report, "findings", "check"), json!(vec!["repeated_episode"; 49]));
}

#[test]
fn two_entrants_may_make_the_same_attempt() {
    let attempts = ["A", "B", " a"].map(|entrant| {
        let mut attempt = find_case(true);
        attempt["entrant"] = entrant.into();
        attempt
    });
    let directory = tempfile::tempdir().unwrap();
    let (_, report) = check_json(write_lines(directory.path().join("attempts.jsonl"), attempts));
    assert_eq!(column(&report, "episodes", "repeat_of"), json!([null, null, 0]));
}

#[test]
#[cfg(unix)]
fn a_latest_symlink_changes_no_rate() {
    let files = Scratch::of("public/examples/our-pick-and-place.zip");
    let fields = ["scored", "successes", "wilson_95"];
    let expected = select_fields(&files.check().1["summary"], &fields);
    std::os::unix::fs::symlink("expert", files.path("latest")).unwrap();
    assert_eq!(select_fields(&files.check().1["summary"], &fields), expected);
}

#[test]
fn a_libero_file_given_twice_counts_once() {
    let path = project("public/examples/can-in-basket.hdf5");
    let once = check_json(&path).1["summary"].take();
    let twice = check(&[&path, &path], &["--json"]).json()["summary"].take();
    assert_eq!(twice["repeats"], once["scored"]);
    assert_eq!(
        select_fields(&twice, &["scored", "successes"]),
        select_fields(&once, &["scored", "successes"])
    );
}

#[test]
fn copies_of_a_teams_best_episode_do_not_raise_its_average() {
    let files = Scratch::of("public/examples/sea-state-logs.zip");
    for index in 0..5 {
        fs::copy(files.path("steady/clean.npz"), files.path(&format!("steady/copy-{index}.npz")))
            .unwrap();
    }
    let team = &check_json(files.path("steady")).1["runs"][0];
    assert_eq!(select_fields(team, &["score", "repeats"]), json!([(12.0 + 11.0 + 11.0) / 3.0, 5]));
}

#[test]
fn spellings_of_a_task_are_one_task() {
    let spellings = ["Caf\u{e9}", "cafe\u{301} ", " CAF\u{c9}", "cafe"];
    let episodes = cases().into_iter().zip(spellings).map(|(mut case, task)| {
        case["task"] = task.into();
        case
    });
    let directory = tempfile::tempdir().unwrap();
    let (_, report) = check_json(write_lines(directory.path().join("tasks.jsonl"), episodes));
    assert_eq!(column(&report["summary"], "by_task", "task"), json!(["Caf\u{e9}", "cafe"]));
    assert_eq!(column(&report["summary"], "by_task", "count"), json!([3, 1]));
}
