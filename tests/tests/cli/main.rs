//! `recount check`, as a user runs it.

#![allow(clippy::unwrap_used, reason = "helpers of tests may fail as tests do")]

mod addresses;
mod chamber;
mod claims;
mod containers;
mod filesystem;
mod libero;
mod libero_files;
mod libero_goals;
mod libero_regressions;
mod limits;
mod manual;
mod official;
mod output;
mod publishing;
mod python;
mod real;
mod screening;
mod store_claims;
mod store_edits;
mod store_status;
mod store_versions;
mod stores;
mod vector_stores;
mod vectors;
mod verification;
mod view;
mod worlds;

use std::fs;
use std::path::Path;

use serde_json::Value;

fn edit_text(path: impl AsRef<Path>, edit: impl FnOnce(&str) -> String) {
    fs::write(&path, edit(&fs::read_to_string(&path).unwrap())).unwrap();
}

/// One field of each entry of one of the report's lists.
fn column(report: &Value, list: &str, field: &str) -> Value {
    report[list].as_array().unwrap().iter().map(|entry| entry[field].clone()).collect()
}

/// Within 1e-9, or both null.
#[track_caller]
fn assert_close(ours: &Value, theirs: &Value) {
    match (ours.as_f64(), theirs.as_f64()) {
        (Some(ours), Some(theirs)) => {
            assert!((ours - theirs).abs() < 1e-9, "{ours} against {theirs}")
        }
        _ => assert!(ours.is_null() && theirs.is_null(), "{ours} against {theirs}"),
    }
}

/// What is amiss, unless one finding is at that place and has those words.
fn missed(report: &Value, place: &str, words: &str) -> Option<String> {
    let is_it = |finding: &Value| {
        stores::places(&Value::from([finding.clone()])).contains(place)
            && finding["message"].as_str().unwrap().contains(words)
    };
    let findings = &report["findings"];
    (!findings.as_array().unwrap().iter().any(is_it))
        .then(|| format!("{place}, {words:?}, in {findings}"))
}

#[track_caller]
fn assert_none_missed(misses: impl IntoIterator<Item = Option<String>>) {
    let misses: Vec<_> = misses.into_iter().flatten().collect();
    assert!(misses.is_empty(), "{}", misses.join("\n\n"));
}
