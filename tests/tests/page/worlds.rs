//! Our own worlds in the browser.

use recount_tests::browser::{Browser, Graphics};
use recount_tests::worlds::{
    DOCTORED, FIXTURES, random_placement, random_trial, save_placement, save_trial,
};
use recount_tests::{check, project};
use serde_json::json;
use sim_core::real::Mode;

/// Random actions are chaotic, so one bit of difference anywhere would show.
fn assert_same_bits(browser: &Browser) {
    let folder = browser.scratch("random");
    let mut inputs = vec![project(FIXTURES), project(DOCTORED)];
    inputs.extend((0..12).map(|seed| {
        save_placement(&folder, seed, &random_placement(seed, &mut |_, _| {}).unwrap())
    }));
    inputs.extend(
        (0..)
            .zip(Mode::ALL)
            .map(|(seed, mode)| save_trial(&folder, seed, &random_trial(seed, mode, &mut |_| {}))),
    );
    browser.pick("#pick-files", &inputs);
    browser.expect("#coverage", "5 trials were re-simulated from logged actions; 2 episodes were re-simulated in Recount's own chamber; 3 records depart");
    assert_eq!(browser.export_report(), check(&inputs, &["--json"]).stdout);
}

#[test]
fn chromium_gives_the_native_hashes_and_report() {
    assert_same_bits(&Browser::open("#/"));
}

#[test]
fn firefox_gives_the_native_hashes_and_report() {
    assert_same_bits(&Browser::firefox("#/"));
}

#[test]
fn the_physics_is_fetched_only_when_needed() {
    let browser = Browser::open("#/episode?source=example.bowl");
    let has_fetched = || browser.server.requests().iter().any(|it| it.contains("recount-physics"));
    browser.expect("#verdict", "Succeeded");
    assert!(!has_fetched());
    browser.load("#/episode?source=example.our-place&n=1");
    browser.expect("#remarks", "its actions agree");
    browser.expect(".page-head", "Re-simulated");
    browser.expect("#facts", "with lights from the seed");
    browser.wait_for("$$('.lane').some(it => it.title.startsWith('Not scored'))", true);
    assert!(has_fetched());
}

#[test]
fn a_divergence_opens_at_its_step_with_both_versions() {
    let browser =
        Browser::with_graphics(Graphics::WebGl, "#/episode?source=example.our-doctored&n=3");
    browser.expect("#parting", "position at state 150");
    browser.wait_for(
        "$$('.captions b').map(it => it.textContent)",
        json!(["Re-simulated", "In the file"]),
    );
    browser.wait_for("$('#stage').dataset.backend && $('.scrubber').value", "150");
    browser.press(fantoccini::key::Key::End);
    browser.click("#to-parting");
    browser.expect("#conditions", "State 150");

    browser.load("#/episode?source=example.our-doctored&n=4");
    browser.expect(".page-head", "Re-scored");
    browser.expect("#remarks", "unchecked");
}

#[test]
fn a_run_in_our_world_says_so() {
    let browser = Browser::open("#/episodes?source=example.our-real");
    browser.expect("#coverage", "in Recount's own world, not the official simulator");
    browser.load("#/trial?source=example.our-real");
    browser.expect(".page-head", "Our world");
    browser.expect("#facts", "bit for bit");
}
