//! `recount simulate`, and the episodes that were committed.

use std::fs;
use std::path::Path;
use std::process::Command;

use recount_tests::real::{FIXTURES as REAL_FIXTURES, S7_GOALS, Scratch};
use recount_tests::worlds::{DOCTORED, FIXTURES};
use recount_tests::{check, program, project};
use serde_json::json;

use super::faults;
use crate::column;

/// The exit status, and all that it printed.
fn simulate(arguments: &str, more: &[&Path]) -> (i32, String) {
    let output = Command::new(program())
        .arg("simulate")
        .args(arguments.split(' '))
        .args(more)
        .output()
        .unwrap();
    (
        output.status.code().unwrap(),
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap(),
    )
}

/// If this fails, the physics has changed: raise `ENGINE`, and record new examples and fixtures.
#[test]
fn the_committed_episodes_still_give_their_hashes() {
    let examples =
        ["pick-and-place", "real-2020"].map(|it| project(&format!("public/examples/our-{it}.zip")));
    let run = check(&[&project(FIXTURES), &examples[0], &examples[1]], &["--json"]);
    let report = run.json();
    assert_eq!(
        (run.status, &report["summary"]["confirmed"], &report["summary"]["demonstrations"]),
        (0, &json!(25), &json!(3))
    );
    assert!(
        report["episodes"]
            .as_array()
            .unwrap()
            .iter()
            .all(|it| it["simulation"]["status"] == "identical")
    );
    assert_eq!(
        run.stdout,
        check(&[&project(FIXTURES), &examples[0], &examples[1]], &["--json", "--jobs", "1"]).stdout
    );
}

#[test]
fn the_doctored_examples_are_each_found_out() {
    let report = check(&[project(DOCTORED)], &["--json"]).json();
    assert_eq!(
        column(&report, "episodes", "id"),
        json!(["edited-action", "edited-claim", "edited-start", "edited-state", "other-engine"])
    );
    let checks: Vec<_> = faults(&report).into_iter().map(|it| it.0).collect();
    assert_eq!(
        checks,
        ["resimulation", "claimed_result", "unit_start", "claimed_result", "resimulation"]
    );
    assert_eq!(report["summary"]["confirmed"], 0);
}

#[test]
fn what_is_recorded_is_confirmed_and_nothing_is_overwritten() {
    let folder = tempfile::tempdir().unwrap();
    let (status, printed) =
        simulate("pick-and-place --seed 137 --count 3 --demonstrations", &[folder.path()]);
    assert!(
        status == 0 && printed.contains("seed 138 is void") && printed.contains("2 succeeded"),
        "{printed}"
    );
    assert_eq!(simulate("draw-anything --count 2 --entrant idle", &[folder.path()]).0, 0);
    let report = check(&[folder.path()], &["--json"]).json();
    assert_eq!(
        column(&report, "episodes", "claim"),
        json!(["confirmed", "confirmed", "none", "confirmed", "none", "confirmed"])
    );
    assert_eq!(report["episodes"][0]["entrant"], "scripted idle");

    let before = fs::read(folder.path().join("pp-137.npz")).unwrap();
    assert_eq!(simulate("pick-and-place --seed 137 --count 1", &[folder.path()]).0, 0);
    let (status, printed) =
        simulate("pick-and-place --seed 137 --count 1 --entrant idle", &[folder.path()]);
    assert!(status == 2 && printed.contains("pp-137.npz: another is there"));
    assert_eq!(fs::read(folder.path().join("pp-137.npz")).unwrap(), before);
    assert!(
        simulate("draw-anything --seed 4294967295 --count 2", &[folder.path()])
            .1
            .contains("run past")
    );
}

#[test]
fn an_official_goals_file_is_played_and_our_world_is_ranked_apart_from_pybullet() {
    let (files, goals) = (Scratch::trials(&[]), project(S7_GOALS));
    files.remove("goals.json");
    assert_eq!(simulate("real-2020 --goals", &[&goals, &files.path("ours")]).0, 0);
    let theirs = project(&format!("{REAL_FIXTURES}/evaluator"));
    let logs = fs::read_dir(theirs)
        .unwrap()
        .map(|it| it.unwrap().path())
        .filter(|it| it.file_name().unwrap().to_str().unwrap().starts_with("trial"));
    logs.for_each(|log| {
        files.write(
            &format!("theirs/{}", log.file_name().unwrap().display()),
            fs::read(&log).unwrap(),
        )
    });
    files.write("run.json", r#"{"round": 2}"#);
    files.write("goals.npz", fs::read(goals).unwrap());

    let report = files.check().1;
    assert_eq!(column(&report, "runs", "engine"), json!(["recount-1", null]));
    assert_eq!(column(&report, "runs", "complete"), json!([true, true]));
    files.write("run.json", r#"{"round": 1}"#);
    let report = files.check().1;
    assert_eq!(column(&report, "runs", "rank"), json!([1, 1]));
    assert_eq!(column(&report, "runs", "table"), json!([1, 0]));

    fs::rename(files.path("theirs/trial-1.npz"), files.path("ours/trial-1.npz")).unwrap();
    files.remove("ours/trial-000.npz");
    assert!(
        files.check().1["runs"][0]["verdict"].as_str().unwrap().contains("different simulators")
    );
}
