//! REAL 2020. Expected values are the official simulator's and evaluator's.

mod board;
mod claims;
mod files;
mod goals;
mod official;
mod physics;
mod rules;

use serde_json::Value;

#[track_caller]
fn assert_within(ours: &Value, theirs: &Value, tolerance: f64) {
    let gap = ours.as_f64().zip(theirs.as_f64()).map(|(ours, theirs)| (ours - theirs).abs());
    assert!(gap.is_some_and(|gap| gap <= tolerance), "{ours} against {theirs}");
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

/// The check and the message of each finding of a level.
fn found<'a>(report: &'a Value, level: &str) -> Vec<(&'a str, &'a str)> {
    let findings = list(&report["findings"]).iter().filter(|it| it["level"] == level);
    findings.map(|it| (it["check"].as_str().unwrap(), it["message"].as_str().unwrap())).collect()
}

/// Of the first run.
fn rule_status<'a>(report: &'a Value, check: &str) -> &'a str {
    list(&report["runs"][0]["rules"]).iter().find(|rule| rule["check"] == check).unwrap()["status"]
        .as_str()
        .unwrap()
}

#[track_caller]
fn assert_refused((status, report): (i32, Value), words: &str) {
    let errors = list(&report["errors"]);
    assert!(
        status == 2 && errors.len() == 1 && errors[0]["message"].as_str().unwrap().contains(words),
        "{words:?} in {errors:#?}"
    );
}
