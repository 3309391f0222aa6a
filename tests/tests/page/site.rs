//! The site as a whole: its file names, its themes, and a phone's screen.

use recount_tests::browser::Browser;
use recount_tests::project;
use serde_json::json;

use crate::{DRAWINGS, PAGES};

#[test]
fn the_home_page_plays_an_example_unless_motion_is_unwelcome() {
    let browser = Browser::open("#/");
    browser.wait_for("$('.play')?.ariaLabel == 'Pause' && $('.scrubber').value > 5", true);
    browser.devtools(
        "Emulation.setEmulatedMedia",
        json!({"features": [{"name": "prefers-reduced-motion", "value": "reduce"}]}),
    );
    browser.load("#/");
    browser.wait_for("$('.play')?.ariaLabel", "Play");
}

#[test]
fn the_theme_follows_the_system_until_one_is_chosen() {
    let is_dark = "getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0] < 128";
    let browser = Browser::open(DRAWINGS);
    browser.devtools(
        "Emulation.setEmulatedMedia",
        json!({"features": [{"name": "prefers-color-scheme", "value": "dark"}]}),
    );
    browser.wait_for(&format!("{is_dark} && $('#theme').ariaLabel"), "Use the light theme");
    browser.click("#theme");
    browser.load(DRAWINGS);
    browser.wait_for(is_dark, false);
}

#[test]
fn every_page_fits_a_phone_and_shows_one_board_at_a_time() {
    let browser = Browser::open("#/none");
    browser.become_phone();
    for (hash, selector, text) in PAGES {
        browser.load(hash);
        browser.expect(selector, text);
        browser.wait_for("document.documentElement.scrollWidth", 360);
    }
    browser.load("#/episode?source=example.pair&n=1");
    let shown =
        "$$('figure').filter(it => it.offsetWidth).map(it => it.querySelector('b').textContent)";
    browser.wait_for(shown, json!(["Overlay"]));
    browser.tap(".switch button");
    browser.wait_for(shown, json!(["Demonstration"]));
}

#[test]
fn github_pages_drops_no_file_of_the_site() {
    let entries = walkdir::WalkDir::new(project("dist")).min_depth(1).into_iter();
    let names: Vec<_> =
        entries.map(|entry| entry.unwrap().file_name().display().to_string()).collect();
    assert!(names.iter().any(|name| name == "pieces.js"));
    assert_eq!(names.iter().find(|name| name.starts_with(['_', '.'])), None);
}
