//! The manual's Python runs, and the published JSON Schema agrees with the reader.

use std::fs;

use recount_tests::{cases, check, project, python, write_lines};
use serde_json::{Value, json};

use crate::column;

fn blocks(page: &str, language: &str) -> String {
    let manual = fs::read_to_string(project(page)).unwrap();
    manual
        .split(&format!("```{language}"))
        .skip(1)
        .map(|block| block.split("```").next().unwrap())
        .collect()
}

fn after_the_commands_of(page: &str) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for line in blocks(page, "sh").trim().lines() {
        let mut command = std::process::Command::new(recount_tests::program());
        assert!(
            command
                .args(line.split(' ').skip(1))
                .current_dir(&folder)
                .output()
                .unwrap()
                .status
                .success(),
            "{line}"
        );
    }
    folder
}

#[test]
fn the_chambers_commands_and_its_smallest_log_check() {
    let folder = after_the_commands_of("docs/sea.md");
    let validate = "import jsonschema, sys
for path in ['opening.npz', 'teams/stalling/chamber-000.npz']:
    a = dict(np.load(path))
    whole = json.loads(str(a.pop('meta'))) | {name: it.tolist() for name, it in a.items()}
    jsonschema.validate(whole, json.load(open(sys.argv[1])))";
    let (program, schema) = (
        blocks("docs/sea-files.md", "python") + validate,
        project("public/schema/episode-1.schema.json"),
    );
    assert!(
        python()
            .args(["-c", &program])
            .arg(schema)
            .current_dir(&folder)
            .status()
            .unwrap()
            .success()
    );
    let episode = &check(&[folder.path().join("opening.npz")], &["--json"]).json()["episodes"][0];
    assert_eq!(
        (&episode["claim"], &episode["details"]["score_range"]),
        (&json!("confirmed"), &json!([2, 9]))
    );
}

#[test]
fn the_examples_of_a_trial_a_run_json_and_a_rule_sheet_are_read() {
    let (page, folder) = ("docs/real-2020-files.md", tempfile::tempdir().unwrap());
    let program = blocks(page, "python")
        + "import jsonschema, sys\njsonschema.validate(trial, json.load(open(sys.argv[1])))";
    assert!(
        python()
            .args(["-c", &program])
            .arg(project("public/schema/episode-1.schema.json"))
            .current_dir(&folder)
            .status()
            .unwrap()
            .success()
    );
    let run = check(&[folder.path()], &["--json"]);
    assert_eq!((run.status, column(&run.json(), "episodes", "claim")), (0, json!(["confirmed"])));

    let sheet = folder.path().join("rules.toml");
    fs::write(&sheet, blocks("docs/real-2020.md", "toml")).unwrap();
    fs::write(folder.path().join("run.json"), blocks(page, "json")).unwrap();
    let report = check(&[folder.path()], &["--json", "--rules", sheet.to_str().unwrap()]).json();
    assert_eq!(
        (&report["runs"][0]["entrant"], &report["episodes"][0]["details"]["scored_step"]),
        (&json!("scripted-pusher"), &json!(2000))
    );
}

#[test]
fn the_worlds_commands_and_their_smallest_episode_check() {
    let folder = after_the_commands_of("docs/worlds.md");
    let file = folder.path().join("smallest.json");
    fs::write(&file, blocks("docs/episode-file.md", "json")).unwrap();
    assert_eq!(
        column(&check(&[&file], &["--json"]).json(), "episodes", "evidence"),
        json!(["resimulated"])
    );
    let validate = "import json, sys, jsonschema, numpy as np
schema, a = json.load(open(sys.argv[1])), dict(np.load('episodes/pp-000.npz'))
jsonschema.validate(json.load(open('smallest.json')), schema)
jsonschema.validate(json.loads(str(a.pop('meta'))) | {name: it.tolist() for name, it in a.items()}, schema)";
    let schema = project("public/schema/episode-1.schema.json");
    assert!(
        python()
            .args(["-c", validate])
            .arg(schema)
            .current_dir(&folder)
            .status()
            .unwrap()
            .success()
    );
}

#[test]
fn the_python_examples_write_files_that_check() {
    let program = blocks("docs/episode-file.md", "python");
    let folder = tempfile::tempdir().unwrap();
    assert!(python().args(["-c", &program]).current_dir(&folder).status().unwrap().success());

    let report = check(&[folder.path()], &["--json"]).json();
    assert_eq!(column(&report, "episodes", "source"), json!(["episodes.jsonl", "line-1.npz"]));
    assert_eq!(column(&report, "episodes", "claim"), json!(["confirmed", "confirmed"]));
    assert_eq!(report["episodes"][0]["details"], report["episodes"][1]["details"]);
}

#[test]
fn the_schema_takes_and_refuses_what_the_reader_does() {
    let limit = 1e6;
    let steps = |count| json!(vec![[0, 0, 0]; count]);
    let edits = [
        ("/format_version", json!(1.0), json!(2)),
        ("/benchmark", json!("draw_anything"), json!("chess")),
        ("/rules_version", json!(7), json!(-1)),
        ("/id", json!(3.0), json!([])),
        ("/task", json!(null), json!(0.5)),
        ("/claimed", json!({"success": 1, "score": "Infinity"}), json!({"success": "yes"})),
        ("/claimed", json!({"score": null}), json!({"score": "4"})),
        ("/demo/board_angle", json!(-6.3), json!(6.31)),
        ("/demo/pen_start", json!([limit, -limit]), json!([0, limit + 1.0])),
        ("/attempt/actions", json!([[0, 0, true]]), json!([[0, 0, 1, 1]])),
        ("/attempt/actions", json!([]), json!(null)),
        ("/attempt/actions", steps(20_000), steps(20_001)),
    ];
    let case = cases().swap_remove(1);
    let edited = |pointer: &str, value: Value| {
        let (mut case, (parent, key)) = (case.clone(), pointer.rsplit_once('/').unwrap());
        case.pointer_mut(parent).unwrap()[key] = value;
        case
    };
    let (good, bad): (Vec<_>, Vec<_>) =
        edits.into_iter().map(|(at, good, bad)| (edited(at, good), edited(at, bad))).unzip();

    let folder = tempfile::tempdir().unwrap();
    let count_valid = "import json, sys, jsonschema
schema = jsonschema.Draft202012Validator(json.load(open(sys.argv[1])))
print(sum(schema.is_valid(json.loads(line)) for line in open(sys.argv[2])))";
    for (expected, episodes) in [(good.len(), good), (0, bad)] {
        let total = episodes.len();
        let file = write_lines(folder.path().join("episodes.jsonl"), episodes);
        let schema = project("public/schema/episode-1.schema.json");
        let output = python().args(["-c", count_valid]).arg(schema).arg(&file).output().unwrap();
        assert_eq!(String::from_utf8_lossy(&output.stdout).trim(), expected.to_string());
        assert_eq!(
            check(&[file], &["--json"]).json()["errors"].as_array().unwrap().len(),
            total - expected
        );
    }
}
