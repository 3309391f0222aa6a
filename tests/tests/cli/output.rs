//! The table, the summary and the exit status.

use recount_tests::{CASES, cases, check, project, write_lines};
use serde_json::json;

use crate::{assert_close, column};

#[test]
fn the_report_is_the_same_on_any_number_of_threads() {
    let inputs = [project(CASES), project("public/examples")];
    assert_eq!(
        check(&inputs, &["--json", "--jobs", "1"]).stdout,
        check(&inputs, &["--json"]).stdout
    );
}

#[test]
fn unreadable_input_outranks_a_fault_and_the_rest_is_still_reported() {
    let doctored = project("public/examples/doctored-claims.jsonl");
    assert_eq!(check(&[&doctored], &[]).status, 1);
    let run = check(&[project("absent.npz"), doctored, project("public/icon.svg")], &["--json"]);
    let report = run.json();
    assert_eq!(
        (run.status, column(&report, "errors", "source")),
        (2, json!(["absent.npz", "icon.svg"]))
    );
    assert_eq!(
        column(&report, "episodes", "claim"),
        json!(["confirmed", "contradicted", "confirmed", "contradicted", "unchecked", "confirmed"])
    );
    assert_eq!(
        report["coverage"],
        "6 attempts were re-simulated against the input's own demonstrations; 2 claims were contradicted, \
         1 unchecked, 3 confirmed; part of the input could not be read (2 errors), and the rate leaves that out."
    );
}

#[test]
fn the_summary_goes_by_task_and_leaves_demonstrations_out_of_the_rate() {
    let summary =
        &check(&[project("public/examples/three-tasks.zarr.zip")], &["--json"]).json()["summary"];
    assert_eq!([&summary["count"], &summary["demonstrations"], &summary["scored"]], [7, 3, 4]);
    assert_eq!(
        column(summary, "by_task", "task"),
        json!(["draw Z", "draw procedural_1", "draw wave"])
    );
    assert_eq!(column(summary, "by_task", "successes"), json!([1, 1, 2]));
    // With no failures, the interval starts at n / (n + z^2).
    assert_close(&summary["wilson_95"][0], &json!(4.0 / (4.0 + 3.841_458_820_694_124)));
}

#[test]
fn the_table_tells_a_near_miss_from_a_blank_board() {
    let table = check(&[project(CASES)], &["--all"]).stdout;
    let row = |id| {
        table
            .lines()
            .find(|line| line.starts_with(id))
            .unwrap()
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ")
    };
    assert!(table.starts_with("120 attempts were re-simulated"));
    assert_eq!(row("d000"), "d000 missed 4.01 px 154");
    assert_eq!(row("d021"), "d021 nothing drawn ∞");
    assert!(row("d119").starts_with("d119 succeeded 3.93 px"));
    assert!(check(&[project(CASES)], &[]).stdout.contains("... and 100 more; --all lists them"));
}

#[test]
fn text_from_a_file_cannot_drive_the_terminal_and_a_repeat_is_noticed() {
    let episodes = cases()
        .into_iter()
        .filter(|case| case["id"] == "d000" || case["id"] == "d001")
        .map(|mut case| {
            case["id"] = "\u{1b}[2J\nall confirmed".into();
            case["task"] = "face".into();
            case
        });
    let folder = tempfile::tempdir().unwrap();
    let table = check(&[write_lines(folder.path().join("a.jsonl"), episodes)], &[]).stdout;
    assert!(!table.contains('\u{1b}') && !table.contains("\nall confirmed"), "{table}");
    assert!(table.contains(
        r"warning: a.jsonl, episode \u{1b}[2J\nall confirmed: An earlier episode of this file has the same id"
    ));
}
