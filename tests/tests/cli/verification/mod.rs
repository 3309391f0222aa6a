//! The verification status, and what counts in rates and rankings.

mod evidence_loss;
mod ranking;
mod regressions;
mod repeats;
mod status;

use std::path::Path;

use recount_tests::check;
use serde_json::Value;

/// The exit status and the report of `recount check INPUT`.
fn check_json(input: impl AsRef<Path>) -> (i32, Value) {
    let run = check(&[input.as_ref()], &["--json"]);
    (run.status, run.json())
}

/// The values of `fields` in `object`, as an array.
fn select_fields(object: &Value, fields: &[&str]) -> Value {
    fields.iter().map(|field| object[field].clone()).collect()
}
