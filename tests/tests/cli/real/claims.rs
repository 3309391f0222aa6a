//! The starter kit's result and the evaluator's JSON.

use std::fs;

use recount_tests::real::Scratch;
use serde_json::{Value, json};

use super::goals::{add, evaluated};
use super::{found, list};
use crate::column;

#[track_caller]
fn assert_claim(run: &Scratch, expected: &str) -> Value {
    let (status, report) = run.check();
    assert_eq!(
        (&report["runs"][0]["claim"], status),
        (
            &json!(expected),
            match expected {
                "contradicted" => 1,
                "unchecked" => 3,
                _ => 0,
            }
        ),
        "{}",
        report["findings"]
    );
    report
}

#[test]
fn the_evaluators_own_files_are_confirmed_and_one_altered_score_is_found() {
    for name in ["result-numpy1.npy", "result-numpy2.npy", "state.json"] {
        let run = evaluated();
        add(&run, name);
        let each = if name == "state.json" { "none" } else { "confirmed" };
        assert_eq!(
            column(&assert_claim(&run, "confirmed"), "episodes", "claim"),
            json!([each, each, each, each])
        );
    }
    let run = evaluated();
    add(&run, "result-numpy1.npy");
    let (mut bytes, score) = (
        fs::read(run.path("result-numpy1.npy")).unwrap(),
        run.check().1["episodes"][1]["score"].as_f64().unwrap(),
    );
    let at = bytes
        .windows(8)
        .position(|it| (f64::from_le_bytes(it.try_into().unwrap()) - score).abs() < 2e-5)
        .unwrap();
    bytes[at..at + 8].copy_from_slice(&(score + 0.001).to_le_bytes());
    run.write("result-numpy1.npy", bytes);
    assert_eq!(
        column(&assert_claim(&run, "contradicted"), "episodes", "claim"),
        json!(["confirmed", "contradicted", "confirmed", "confirmed"])
    );
}

#[test]
fn the_total_in_the_files_name_is_a_claim_too() {
    for (name, expected) in [("R7-2.165.npy", "confirmed"), ("R7-2.365.npy", "contradicted")] {
        let run = evaluated();
        add(&run, "result-numpy2.npy");
        fs::rename(run.path("result-numpy2.npy"), run.path(name)).unwrap();
        assert_claim(&run, expected);
    }
}

#[test]
fn every_figure_of_the_evaluators_json_is_compared_however_it_was_saved() {
    let honest = Scratch::samples().json("expected.json")["runs"][1].take();
    let (summary, scores) = (&honest["score_object"], &honest["scores"]);
    let forms = [
        summary.clone(),
        honest["evaluation_state"].clone(),
        json!([summary, scores]),
        json!({"result": summary, "detailed_scores": scores}),
        honest.clone(),
    ];
    let run = Scratch::trials(&[4, 5, 6]);
    for form in forms {
        run.write_json("evaluation.json", &form);
        assert_claim(&run, "confirmed");
        let text = form.to_string();
        for (at, _) in ["0.8404", "2.4413", "0.0374", "0.0425"]
            .iter()
            .flat_map(|score| text.match_indices(score))
        {
            run.write("evaluation.json", format!("{}9{}", &text[..at + 5], &text[at + 6..]));
            assert_claim(&run, "contradicted");
        }
    }
}

#[test]
fn a_result_finds_its_own_run_among_several() {
    let samples = Scratch::samples();
    let mut state = samples.json("expected.json")["runs"][2]["evaluation_state"].take();
    samples.write_json("state.json", &state);
    assert_eq!(
        column(&samples.check().1, "runs", "claim"),
        json!(["none", "none", "confirmed", "none"])
    );
    state["meta"]["score_3D"] = json!(0.5);
    samples.write_json("state.json", &state);
    assert_eq!(
        column(&samples.check().1, "runs", "claim"),
        json!(["none", "none", "contradicted", "none"])
    );
}

#[test]
fn a_result_is_neither_confirmed_nor_accused_where_logs_are_lacking() {
    for name in ["result-numpy1.npy", "state.json"] {
        for lacking in [
            &["trial-1.npz"][..],
            &["goals.npz"],
            &["goals.npz", "trial-1.npz", "trial-2.npz", "trial-3.npz", "trial-4.npz"],
        ] {
            let run = evaluated();
            add(&run, name);
            lacking.iter().for_each(|name| run.remove(name));
            let report = assert_claim(&run, "unchecked");
            assert!(list(&report["unchecked"]).iter().any(|it| it["check"] == "claimed_result"));
        }
    }
    let run = Scratch::trials(&[4, 5, 6]);
    run.write_json("evaluation.json", &Scratch::samples().json("expected.json")["runs"][1]);
    // It has stopped moving by then, so the scores would agree.
    run.edit_log("trial-06.csv", |table| table.rows.truncate(900));
    assert_eq!(
        column(&assert_claim(&run, "unchecked"), "episodes", "claim"),
        json!(["confirmed", "confirmed", "unchecked"])
    );
}

#[test]
fn listed_scores_may_be_in_any_order_and_one_with_no_log_is_not_confirmed() {
    let run = Scratch::trials(&[1, 2]);
    let [first, second] = [0.8751746939507564, 0.7256181060778537];
    for (scores, expected) in [
        (vec![second, first], "confirmed"),
        (vec![second - 0.01, first + 0.01], "contradicted"),
        (vec![second, first, 0.9], "unchecked"),
    ] {
        let total = scores.iter().sum::<f64>() / scores.len() as f64;
        run.write_json(
            "result.json",
            &json!({"result": {"score_total": total}, "detailed_scores": {"2D": scores}}),
        );
        assert_claim(&run, expected);
    }
}

#[test]
fn a_bare_total_is_contradicted_only_if_all_of_its_trials_are_here() {
    let total = json!({"score_total": 0.1});
    let (whole, listed) = (evaluated(), Scratch::trials(&[4, 5, 6]));
    for (run, log) in [(whole, "trial-3.npz"), (listed, "trial-05.csv")] {
        run.write_json("result.json", &total);
        assert_claim(&run, "contradicted");
        run.remove(log);
        assert_claim(&run, "unchecked");
    }
}

#[test]
fn a_result_that_leaves_out_a_trial_or_is_out_of_reach_is_contradicted() {
    let run = Scratch::trials(&[1, 2, 3]);
    let [first, second] = [0.8751746939507564, 0.7256181060778537];
    run.write_json("result.json", &json!({"result": {"score_total": (first + second) / 2.0}, "detailed_scores": {"2D": [first, second]}}));
    assert_claim(&run, "contradicted");
    // Only a finished run's result is held to more trials than it counts.
    for (state, expected) in
        [("EVALUATION_COMPLETE", "contradicted"), ("EXTRINSIC_PHASE_IN_PROGRESS", "unchecked")]
    {
        let total = (first + second) / 2.0;
        run.write_json(
            "result.json",
            &json!({"state": state, "num_extrinsic_trials_complete": 2, "score_total": total}),
        );
        assert_claim(&run, expected);
    }
    for (total, expected) in
        [(0.40, "contradicted"), (0.42, "unchecked"), (0.66, "unchecked"), (0.67, "contradicted")]
    {
        run.write_json(
            "result.json",
            &json!({"num_extrinsic_trials_complete": 4, "score_total": total}),
        );
        assert_eq!(
            found(&assert_claim(&run, expected), "fault").len(),
            usize::from(expected == "contradicted")
        );
    }
}
