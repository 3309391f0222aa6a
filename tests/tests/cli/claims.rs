//! Claimed results, and the warnings about a loose file.

use recount_tests::{Run, cases, check, project, unzip, write_lines};
use serde_json::{Value, json};

use crate::column;

/// By the official environment, d000 misses at 4.010872857 px, d002 succeeds, and d021 is blank.
fn check_case(index: usize, fields: Value) -> Run {
    let mut case = cases().swap_remove(index);
    case.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    let folder = tempfile::tempdir().unwrap();
    check(&[write_lines(folder.path().join("one.jsonl"), [case])], &["--json"])
}

#[test]
fn half_a_claim_is_not_confirmed_and_no_claim_is_not_either() {
    for (claimed, expected) in
        [(json!({"success": false, "score": "low"}), "unchecked"), (json!({}), "none")]
    {
        let report = check_case(0, json!({"claimed": claimed})).json();
        assert_eq!(report["episodes"][0]["claim"], expected, "{claimed}");
    }
}

#[test]
fn each_claim_gets_its_status_finding_and_exit_status() {
    for (index, claimed, expected) in [
        (0, json!(null), "none"),
        (0, json!({"success": false, "score": 4.0109}), "confirmed"),
        (0, json!({"success": false, "score": 4.010_922}), "confirmed"),
        (0, json!({"success": false}), "confirmed"),
        (0, json!({"score": 4.0109}), "confirmed"),
        (0, json!({"success": false, "score": 4.010_924}), "unchecked"),
        (0, json!({"success": false, "score": 4.0608}), "unchecked"),
        (0, json!({"score": 4.001}), "unchecked"),
        (0, json!({"success": false, "score": 4.0609}), "contradicted"),
        (0, json!({"success": true, "score": 4.0109}), "contradicted"),
        (0, json!({"success": true, "score": 3.999}), "contradicted"),
        (0, json!({"success": true}), "contradicted"),
        (0, json!({"score": 3.999}), "contradicted"),
        (0, json!({"success": false, "score": "Infinity"}), "contradicted"),
        (0, json!({"success": false, "score": -4.0109}), "contradicted"),
        (2, json!({"success": false}), "contradicted"),
        (21, json!({"success": false, "score": "Infinity"}), "confirmed"),
        (21, json!({"success": false, "score": null}), "confirmed"),
        (21, json!({"success": false, "score": 1e300}), "contradicted"),
        (21, json!({"score": "-Infinity"}), "contradicted"),
    ] {
        let run = check_case(index, json!({"claimed": claimed}));
        let report = run.json();
        let (status, levels, unchecked) = match expected {
            "contradicted" => (1, json!(["fault"]), 0),
            "unchecked" => (3, json!(["warning"]), 1),
            _ => (0, json!([]), 0),
        };
        assert_eq!(report["episodes"][0]["claim"], expected, "{claimed}");
        assert_eq!(
            (run.status, column(&report, "findings", "level")),
            (status, levels),
            "{claimed}"
        );
        assert_eq!(report["summary"]["unchecked"], unchecked, "{claimed}");
        assert_eq!(report["unchecked"].as_array().unwrap().len(), unchecked, "{claimed}");
        assert_eq!(report["episodes"][0]["success"], index == 2, "{claimed}");
    }
}

#[test]
fn messages_give_what_was_claimed_what_was_found_and_where() {
    let message = |claimed| {
        check_case(0, json!({"claimed": claimed})).json()["findings"][0]["message"].to_string()
    };
    let wrong = message(json!({"success": true, "score": 3.9}));
    assert!(wrong.contains("one.jsonl, episode d000: The file claims success at 3.9 px; the replay gives failure at 4.01087 px."), "{wrong}");
    let near = message(json!({"success": false, "score": 4.03}));
    assert!(["lossy", "OpenCV", "pygame"].iter().all(|cause| near.contains(cause)), "{near}");
}

#[test]
fn a_wrong_claim_names_the_slip_behind_it_and_no_other() {
    let after_last_step = cases()[12]["expected"]["chamfer"].as_array().unwrap().last().cloned();
    for (index, claimed, ending) in [
        (0, json!({"success": false, "score": -4.0109}), "which is minus that."),
        (12, json!({"score": after_last_step}), "the lowest at any step."),
        (0, json!({"score": 3.0}), "would give the other verdict."),
        (0, json!({"score": 0.0}), "would give the other verdict."),
        (0, json!({"score": 9.0}), "failure at 4.01087 px."),
        (0, json!({"success": true, "score": 4.0109}), "failure at 4.01087 px."),
        (0, json!({"success": true, "score": 3.0}), "failure at 4.01087 px."),
        (
            21,
            json!({"score": 9.0}),
            "infinite distance. The idle rule ended it at step 60, leaving 22 actions unused.",
        ),
    ] {
        let report = check_case(index, json!({"claimed": claimed})).json();
        let message = report["findings"][0]["message"].as_str().unwrap();
        assert!(message.ends_with(ending), "{claimed}: {message}");
    }
}

#[test]
fn a_claim_under_unknown_rules_is_neither_confirmed_nor_accused() {
    for success in [false, true] {
        let run = check_case(0, json!({"rules_version": 2, "claimed": {"success": success}}));
        assert_eq!((run.status, &run.json()["episodes"][0]["claim"]), (3, &json!("unchecked")));
    }
}

#[test]
fn a_file_cannot_choose_its_own_test() {
    let report =
        check_case(0, json!({"threshold_px": 5, "stopping": "all_actions", "success": true}))
            .json();
    assert_eq!(report["episodes"][0]["success"], false);
    assert_eq!(report["episodes"][0]["details"]["stopping"], "duel_rules");
}

#[test]
fn unfair_set_ups_are_warned_of() {
    // d026 keeps the demonstration's angle, d023 its start too, and d045's demonstration is blank.
    for (index, checks) in [
        (26, json!(["board_turn"])),
        (23, json!(["board_turn", "pen_start"])),
        (45, json!(["blank_demonstration"])),
    ] {
        let run = check_case(index, json!({}));
        assert_eq!((run.status, column(&run.json(), "findings", "check")), (0, checks));
    }
}

#[test]
fn a_buffer_whose_positions_belie_its_actions_is_warned_of() {
    let folder = tempfile::tempdir().unwrap();
    unzip(&project("public/examples/three-tasks.zarr.zip"), folder.path());
    let chunk = folder.path().join("data/agent_pos/0.0");
    let mut bytes = std::fs::read(&chunk).unwrap();
    bytes[5 * 8..][..4].copy_from_slice(&9_f32.to_le_bytes());
    std::fs::write(chunk, bytes).unwrap();
    let finding = &check(&[folder.path()], &["--json"]).json()["findings"][0];
    assert_eq!(finding["check"], "recorded_pen");
    assert!(
        finding["message"]
            .as_str()
            .unwrap()
            .contains("episode 0: After step 5 the file has the pen at (9.0,")
    );
}
