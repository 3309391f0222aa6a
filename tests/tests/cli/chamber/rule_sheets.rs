//! A sheet is applied or refused, is named only if it changes something, and accuses no claim that
//! was made under other rules.

use std::fs;
use std::path::Path;

use recount_tests::real::Scratch;
use recount_tests::{Run, check, project};
use serde_json::json;

use super::LOGS;
use crate::column;
use crate::worlds::edited_in;

fn check_with_sheet(input: &Path, sheet: &Path) -> Run {
    check(&[input], &["--json", "--rules", sheet.to_str().unwrap()])
}

#[test]
fn claims_under_another_scheme_or_other_tolerances_are_unchecked() {
    let files = Scratch::of(LOGS);
    fs::write(files.path("strict.toml"), "[sea_chamber]\nextraction_m = 5").unwrap();
    fs::write(files.path("loose.toml"), "[sea_chamber]\ninstall_m = 0.5").unwrap();
    for sheet in
        [project("public/rules/sea-13.toml"), files.path("strict.toml"), files.path("loose.toml")]
    {
        let run = check_with_sheet(&files.path("steady"), &sheet);
        assert_eq!(run.status, 3, "{}", sheet.display());
        assert_eq!(column(&run.json(), "episodes", "claim"), json!(vec!["unchecked"; 3]));
    }
}

#[test]
fn a_claim_that_names_the_given_sheet_is_compared() {
    let directory = tempfile::tempdir().unwrap();
    let sheet = directory.path().join("strict.toml");
    fs::write(&sheet, "[sea_chamber]\nextraction_m = 5").unwrap();
    for (score, expected) in [(11, "confirmed"), (12, "contradicted")] {
        let edit =
            format!("meta['rule_sheet'] = 'strict.toml'; meta['claimed'] = {{'score': {score}}}");
        let files = edited_in(LOGS, "steady/clean", &edit);
        assert_eq!(check_with_sheet(files.root(), &sheet).json()["episodes"][0]["claim"], expected);
    }
}

#[test]
fn a_sheet_that_changes_nothing_is_not_named() {
    for (input, sheet) in [(LOGS, "sea-12"), ("public/examples/sea-evaluation.zip", "sea-13")] {
        let with_sheet =
            check_with_sheet(&project(input), &project(&format!("public/rules/{sheet}.toml")));
        assert_eq!(with_sheet.stdout, check(&[project(input)], &["--json"]).stdout, "{sheet}");
    }
}

#[test]
fn a_sheet_that_applies_to_no_input_is_refused_and_changes_no_score() {
    let input = project("tests/fixtures/sea/recorded-run.zip");
    let run = check_with_sheet(&input, &project("public/rules/sea-12.toml"));
    assert_eq!((run.status, column(&run.json(), "errors", "source")), (2, json!(["sea-12.toml"])));
    assert_eq!(run.json()["runs"], check(&[input], &["--json"]).json()["runs"]);
}
