//! The page shows the command line's verification status, and exports the same report.

use std::fs;
use std::path::PathBuf;

use recount_tests::browser::Browser;
use recount_tests::{cases, check, project, setting, write_lines, write_zip};
use serde_json::json;

/// Opens `inputs` on the page, and requires the command line's status and report.
#[track_caller]
fn assert_same_report(browser: &Browser, inputs: &[PathBuf]) {
    let expected = check(inputs, &["--json"]);
    browser.load("#/");
    browser.pick("#pick-files", inputs);
    browser.wait_for("$('#verification')?.dataset.status", expected.json()["status"].take());
    assert_eq!(browser.export_report(), expected.stdout, "{inputs:?}");
}

#[test]
fn repeats_and_an_unchecked_claim_are_shown_as_the_command_line_counts_them() {
    let browser = Browser::open("#/");
    let success = cases().into_iter().find(|case| case["expected"]["success"] == true).unwrap();
    let mut miss = cases().swap_remove(0);
    (miss["rules_version"], miss["claimed"]) = (json!(2), json!({"success": true}));
    let episodes = std::iter::repeat_n(success, 40).chain([miss]);
    assert_same_report(&browser, &[write_lines(browser.scratch("copies.jsonl"), episodes)]);
    browser.expect("#verification", "inconclusive");
    browser.expect("#rate", "50.0%");
}

#[test]
fn a_recorded_run_folder_has_only_its_totals_verified() {
    let (browser, run) = (Browser::open("#/"), project("tests/fixtures/sea/recorded-run.zip"));
    browser.pick("#pick-files", std::slice::from_ref(&run));
    browser.expect("#verdict", "Scored 13");
    browser.click("#back");
    browser.expect("#verification", "totals verified");
    assert_eq!(browser.export_report(), check(&[run], &["--json"]).stdout);
}

#[test]
fn a_malformed_or_inapplicable_rule_sheet_is_refused_and_changes_no_score() {
    let browser = Browser::open("#/");
    let logs = recount_tests::real::Scratch::of("public/examples/sea-state-logs.zip");
    let inputs =
        ["clean", "helped", "near-miss"].map(|name| logs.path(&format!("steady/{name}.npz")));
    for text in ["[sea_chamber]\ninstall_m = ", "[real_2020]\ntrial_steps = 2000"] {
        let sheet = browser.scratch("sheet.toml");
        fs::write(&sheet, text).unwrap();
        browser.load("#/");
        browser.pick("#pick-files", &inputs);
        browser.expect("#figures", "11.33");
        browser.pick("#add-rules", &[sheet]);
        browser.expect("#errors", "sheet.toml");
        browser.wait_for("$('#figures .lead-figure p b').textContent", "11.33");
    }
}

#[test]
#[ignore = "needs RECOUNT_REFERENCE"]
fn every_regression_gives_the_command_lines_report() {
    let reference = setting("RECOUNT_REFERENCE", project("../shared/reference"));
    let entries = fs::read_dir(reference.join("regressions")).unwrap();
    let directories = entries.map(|entry| entry.unwrap().path()).filter(|path| path.is_dir());
    let browser = Browser::open("#/");
    // A store has its own pages, and a lone SEA episode opens without the list's export.
    let own_pages = ["store-without-media", "signed-entry-warnings"];
    for directory in directories.filter(|path| !own_pages.iter().any(|name| path.ends_with(name))) {
        let archive = browser.scratch(&format!(
            "{}.zip",
            directory.file_name().unwrap().display().to_string().replace('.', "-")
        ));
        write_zip(&directory, &archive);
        assert_same_report(&browser, &[archive]);
    }
}
