//! The SEA Challenge's pages.

use fantoccini::key::Key;
use recount_tests::browser::{Browser, Graphics};
use recount_tests::{check, project};
use serde_json::json;

const NAMES: &str = "$$('.teams tbody .name a').map(it => it.textContent)";

#[test]
fn the_report_is_the_command_lines_for_every_kind_of_record() {
    let inputs = ["our-chamber", "sea-state-logs", "sea-evaluation"]
        .map(|it| project(&format!("public/examples/{it}.zip")));
    let browser = Browser::open("#/");
    browser.pick("#pick-files", &inputs);
    browser.expect(
        "#coverage",
        "12 episodes were re-simulated in Recount's own chamber; 7 chamber episodes were re-scored",
    );
    browser.wait_for("$$('.teams').length", 4);
    assert_eq!(browser.export_report(), check(&inputs, &["--json"]).stdout);
}

#[test]
fn the_leaderboard_leads_to_a_team_and_an_episode() {
    let browser = Browser::open("#/episodes?source=example.sea-logs");
    browser.wait_for(
        NAMES,
        json!(["scripted steady", "scripted boaster", "scripted, with no contacts"]),
    );
    browser.expect("main", "Physical phase");
    browser.expect(
        ".teams",
        "differs from other teams in episode count, seeds and simulator settings",
    );
    browser.click(".teams .name a");
    browser.expect("#figures", "11.33");
    browser.expect("#declared", "scripted:1");
    browser.click("#played tbody tr:last-child a");
    browser.expect("#milestone-install_replacement", "Installed 7.0 mm off; 5 mm allowed");
}

#[test]
fn the_matrix_fills_in_as_it_plays_and_a_click_goes_to_the_moment() {
    let browser = Browser::with_graphics(Graphics::WebGl, "#/episode?source=example.sea-logs&n=3");
    browser.wait_for("$('#stage')?.dataset.backend && $('#so-far').textContent", "11");
    browser.expect("#milestone-hold_over_box", "Manually supplied");
    browser.wait_for("$('#moments .help').offsetWidth > 40", true);
    browser.press(Key::Home);
    browser.wait_for("[$('#so-far').textContent, $$('.cell.pending').length]", json!(["0", 12]));
    browser.expect("#milestone-wipe_points", "0 of 20");
    browser.click("#milestone-release_in_box");
    browser.wait_for("[$('#so-far').textContent, $$('.cell.pending').length]", json!(["5", 6]));
    browser.click("#milestone-wipe_points");
    browser.press(Key::Left);
    browser.expect("#milestone-wipe_points", "19 of 20");
}

#[test]
fn an_official_episodes_videos_follow_its_milestones() {
    let browser = Browser::open("#/chamber?source=example.sea-official&n=0");
    browser.expect(".page-head", "Recounted");
    browser.click("#milestone-2_part_lifted_1cm");

    browser.wait_for(
        "$$('#videos video').map(it => Math.floor(it.currentTime * 50))",
        json!([206, 206]),
    );
}

#[test]
fn a_rule_sheet_rescores_what_is_open() {
    let (browser, logs) = (Browser::open("#/"), project("public/examples/sea-state-logs.zip"));
    let sheet = browser.scratch("lenient.toml");
    std::fs::write(&sheet, "[sea_chamber]\ninstall_m = 0.01").unwrap();
    browser.pick("#pick-files", std::slice::from_ref(&logs));
    browser.expect(".teams", "11.33");
    browser.pick("#add-rules", std::slice::from_ref(&sheet));
    browser.expect("main", "The tolerances are those of lenient.toml");
    browser.expect(".teams", "11.67");
    assert_eq!(
        browser.export_report(),
        check(&[logs], &["--json", "--rules", sheet.to_str().unwrap()]).stdout
    );
}
