//! One status in the report, the exports, the table and the exit status.

use recount_tests::real::{BOARD, S7_GOALS, Scratch};
use recount_tests::worlds::FIXTURES;
use recount_tests::{cases, check, project, write_lines};
use serde_json::{Value, json};

use super::{check_json, select_fields};
use crate::column;
use crate::worlds::edited_in;

/// The first sample drawing, which the official environment scored as a miss, with `fields` added.
fn create_drawing(fields: Value) -> Value {
    let mut episode = cases().swap_remove(0);
    assert_eq!(episode["expected"]["success"], false);
    episode.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    episode
}

#[test]
fn every_output_reports_the_worst_status() {
    let verified = create_drawing(json!({"claimed": {"success": false}}));
    let inconclusive = create_drawing(json!({"rules_version": 2, "claimed": {"success": true}}));
    let fault = create_drawing(json!({"claimed": {"success": true}}));
    let error = create_drawing(json!({"attempt": 7}));
    let directory = tempfile::tempdir().unwrap();
    let mut episodes = Vec::new();
    for (episode, status, exit_status) in [
        (verified, "verified", 0),
        (inconclusive, "inconclusive", 3),
        (fault, "fault", 1),
        (error, "error", 2),
    ] {
        episodes.push(episode);
        let path = write_lines(directory.path().join("episodes.jsonl"), episodes.clone());
        for (options, expected) in [
            (&["--json"][..], format!(r#""status":"{status}","coverage""#)),
            (&["--csv"], format!(r#""Status","","","","{status}""#)),
            (&["--html"], format!("Status: {status}.")),
            (&[], format!("Status: {status}.")),
        ] {
            let run = check(&[&path], options);
            assert_eq!(run.status, exit_status, "{options:?}");
            assert!(run.stdout.contains(&expected), "{options:?}: {}", run.stdout);
        }
    }
    let (_, report) = check_json(directory.path());
    assert_eq!(column(&report, "episodes", "status"), json!(["verified", "inconclusive", "fault"]));
}

#[test]
fn a_misnamed_claim_is_unchecked_in_every_benchmark() {
    for fixture in ["expert/pp-003", "lifter/trial-001", "stalling/chamber-000"] {
        let zip = if fixture.contains("pp-") {
            "public/examples/our-pick-and-place.zip"
        } else {
            FIXTURES
        };
        let (status, report) =
            edited_in(zip, fixture, "meta['claim'] = meta.pop('claimed')").check();
        assert_eq!(
            (status, &report["episodes"][0]["claim"]),
            (3, &json!("unchecked")),
            "{fixture}"
        );
    }
    let directory = tempfile::tempdir().unwrap();
    for fields in [json!({"claim": {"success": true}}), json!({"claimed": {"sucess": true}})] {
        let path = write_lines(directory.path().join("episode.json"), [create_drawing(fields)]);
        let (status, report) = check_json(path);
        assert_eq!((status, &report["episodes"][0]["claim"]), (3, &json!("unchecked")));
    }
}

#[test]
fn a_log_without_goals_and_a_result_without_logs_are_inconclusive() {
    let files = Scratch::of("public/examples/real-2020-run.zip");
    assert_eq!(files.check().0, 0);
    for name in ["trial-04.csv", "evaluation.json"] {
        let (status, report) = check_json(files.path(name));
        assert_eq!(
            (status, column(&report, "runs", "status")),
            (3, json!(["inconclusive"])),
            "{name}"
        );
    }
}

#[test]
fn a_run_of_two_row_logs_is_unranked_and_not_confirmed() {
    let files = Scratch::of(BOARD);
    let goals = check_json(project(S7_GOALS)).1["goal_files"][0]["goals"].take();
    for (index, goal) in goals.as_array().unwrap().iter().enumerate() {
        let mut log =
            json!({"benchmark": "real_2020", "steps": [0, 10_000], "joints": vec![[0; 9]; 2]});
        for object in ["cube", "tomato", "mustard"] {
            log[object] = json!([goal["initial_state"][object], goal["final_state"][object]]);
        }
        files.write_json(&format!("round-2/forged/trial-{index}.json"), &log);
    }
    files.write_json("round-2/forged/run.json", &json!({"round": 2}));
    files.write_json("round-2/forged/evaluation.json", &json!({"score_total": 3}));
    let (_, report) = files.check();
    let find_run = |id: &str| report["runs"].as_array().unwrap().iter().find(|run| run["id"] == id);
    let fields = ["rank", "claim", "status"];
    assert_eq!(
        select_fields(find_run("round-2/forged").unwrap(), &fields),
        json!([null, "unchecked", "inconclusive"])
    );
    assert_eq!(
        select_fields(find_run("round-2/scripted-joint-lifter").unwrap(), &fields),
        json!([1, "confirmed", "verified"])
    );
}

#[test]
fn another_programs_run_json_is_skipped_with_a_note() {
    for content in
        [json!({"round": 3, "lr": 0.001}), json!({"round": 1}), json!({"entrant": "a", "lr": 1})]
    {
        let files = Scratch::of("public/examples/our-pick-and-place.zip");
        files.write_json("expert/run.json", &content);
        let (status, report) = files.check();
        assert_eq!((status, &report["runs"]), (0, &json!([])), "{content}");
        assert_eq!(column(&report, "findings", "check"), json!(["passed_over"]));
    }
    // Beside trial logs, the same file is a declaration with an unknown field.
    let files = Scratch::trials(&[1]);
    files.write_json("run.json", &json!({"round": 1, "lr": 0.001}));
    let (status, report) = files.check();
    assert_eq!((status, column(&report, "errors", "source")), (2, json!(["run.json"])));
}

#[test]
fn a_rule_sheet_is_named_only_for_the_runs_whose_limits_it_changes() {
    let files = Scratch::of(BOARD);
    let sheet = tempfile::Builder::new().suffix(".toml").tempfile().unwrap();
    let check_with_sheet = |text: &str| {
        std::fs::write(&sheet, text).unwrap();
        check(&[files.root()], &["--json", "--rules", sheet.path().to_str().unwrap()]).json()
    };
    for run in
        check_with_sheet("[real_2020.round_2]\nextrinsic_hours = 8")["runs"].as_array().unwrap()
    {
        assert_eq!(run["rule_sheet"].is_string(), run["round"] == "2", "{}", run["id"]);
    }
    assert_eq!(check_with_sheet("[real_2020]\ntrial_steps = 10000"), files.check().1);

    // The evaluator's results are for 10,000 steps, so they say nothing about the first 2,000.
    let report = check_with_sheet("[real_2020]\ntrial_steps = 2000");
    for list in ["runs", "episodes"] {
        let claims = column(&report, list, "claim");
        let claims = claims.as_array().unwrap();
        assert!(claims.contains(&json!("unchecked")));
        assert!(claims.iter().all(|claim| claim == "unchecked" || claim == "none"), "{claims:?}");
    }
}

#[test]
fn control_and_bidi_characters_are_escaped_in_the_exports() {
    let directory = tempfile::tempdir().unwrap();
    let episode =
        create_drawing(json!({"id": "a\u{1b}[2J\u{202e}b\u{200f}", "claimed": {"success": true}}));
    let path = write_lines(directory.path().join("episode.json"), [episode]);
    for option in ["--csv", "--html", "--all"] {
        let output = check(&[&path], &[option]).stdout;
        assert!(output.contains(r"a\u{1b}[2J\u{202e}b\u{200f}"), "{option}: {output}");
        assert!(!output.contains(['\u{1b}', '\u{202e}', '\u{200f}']), "{option}");
    }
}
