//! The same site for everyone: in Firefox, by keyboard, by touch, with a screen reader, on paper.

use std::fs;

use fantoccini::key::Key;
use recount_tests::browser::Browser;
use recount_tests::duels::{Desk, EXPERT, IDLE, page_of_site};
use recount_tests::{check, project, setting};
use serde_json::json;
use xtask::server::Server;

use crate::{PAGES, THUMBNAILS};

fn published_duel(size: &str) -> (Desk, Server) {
    let desk = Desk::crowned();
    desk.play("duel", size, 0, [IDLE, EXPERT]);
    desk.publish("--duel duel");
    let server = Server::start(&desk.path("site"), "/", 0).unwrap();
    (desk, server)
}

#[test]
fn axe_finds_nothing_on_any_page_in_either_theme() {
    let browser = Browser::open("#/none");
    let axe = setting("RECOUNT_AXE", "node_modules/axe-core").join("axe.min.js");
    browser.prepare(&fs::read_to_string(axe).unwrap());
    let violations = |theme: &str| {
        browser.eval(&format!("document.documentElement.dataset.theme = '{theme}'"));
        browser
            .eval("axe.run().then(it => it.violations.map(it => `${it.id}: ${it.nodes[0].html}`))")
    };
    let (_desk, server) = published_duel("smoke");
    let own = [
        ("ledger?", "main", "Re-simulate every duel"),
        ("duel?", "#resimulated", "12 of 12"),
        ("unit?unit=da-000&", ".controls", "Step"),
    ];
    let own = own.map(|(page, selector, text)| (page_of_site(&server.url, page), selector, text));
    let examples = PAGES
        .map(|(hash, selector, text)| (format!("{}{hash}", browser.server.url), selector, text));
    for (url, selector, text) in examples.into_iter().chain(own) {
        browser.visit(&url);
        browser.expect(selector, text);
        browser.wait_for("$$('.waiting, [data-status=running]').length", 0);
        assert_eq!(["light", "dark"].map(violations), [json!([]), json!([])], "{url}");
    }
    browser.eval("$('main').append(document.createElement('button'))");
    assert_eq!(violations("light"), json!(["button-name: <button></button>"]));
}

#[test]
fn firefox_shows_every_page_and_gives_the_command_lines_reports() {
    let browser = Browser::firefox("#/none");
    for (hash, selector, text) in PAGES {
        browser.load(hash);
        browser.expect(selector, text);
    }
    let files = ["doctored-claims.jsonl", "can-in-basket.hdf5", "three-tasks.zarr.zip"];
    let files = files.map(|name| project("public/examples").join(name));
    browser.load("#/");
    browser.pick("#pick-files", &files);
    browser.wait_for_status("finished");
    assert_eq!(browser.export_report(), check(&files, &["--json"]).stdout);

    let (_desk, server) = published_duel("smoke");
    browser.visit(&server.url);
    browser.click("a[href*='#/duel'][href*='seq=2']");
    browser.expect("#resimulated", "12 of 12");
    browser.click("#unit-da-000");
    browser.expect("#mark", "confirmed by re-simulation");
}

#[test]
fn a_reviewer_gets_from_the_home_page_to_the_lie_and_the_report_by_keyboard() {
    let browser = Browser::open("#/");
    let tab_to = |selector: &str| {
        browser.expect(selector, "");
        let is_there = format!("document.activeElement.matches({})", json!(selector));
        let found = (0..300).any(|_| {
            browser.press(char::from(Key::Tab));
            browser.eval(&is_there) == true
        });
        assert!(found, "Tab never reaches {selector}");
        browser.wait_for("getComputedStyle(document.activeElement).outlineStyle != 'none' || getComputedStyle(document.activeElement, '::after').outlineStyle != 'none'", true);
        browser.press(char::from(Key::Enter));
    };
    tab_to("a[href*='example.doctored']");
    browser.wait_for_status("finished");
    tab_to("a[href*='#/duel'][href*='seq=3']");
    browser.expect("#mark", "fault");
    tab_to("#unit-pp-004");
    browser.expect("h1", "pp-004");
    tab_to("nav a[href*='#/audit']");
    browser.expect("#findings", "pp-004");
    tab_to("#export-csv");
    assert!(browser.saved("recount-report.csv").windows(6).any(|it| it == b"pp-004"));
}

#[test]
fn a_phone_re_simulates_what_is_scrolled_to_and_the_rest_on_request() {
    let (browser, (_desk, server)) = (Browser::open("#/none"), published_duel("light"));
    browser.become_phone();
    browser.visit(&server.url);
    browser.tap("a[href*='#/duel'][href*='seq=2']");
    let has_pictures = |unit: &str| format!("$$('#unit-{unit} {THUMBNAILS}').length");
    browser.expect("#unit-da-008 .thumbnails", "");
    browser.eval("$('#unit-da-008').scrollIntoView()");
    browser.wait_for(&has_pictures("da-008"), 2);
    browser.wait_for_status("finished");
    assert_eq!(browser.eval(&has_pictures("pp-006")), 0);
    browser.expect("#mark", "not yet re-run");
    browser.tap("#resimulate");
    browser.expect("#resimulated", "36 of 36");
    browser.tap("#unit-da-000");
    browser.tap(".play");
    browser.wait_for("$('.play').ariaLabel", "Pause");
}

#[test]
fn the_audit_prints_dark_on_white_with_its_findings_and_no_controls() {
    let browser = Browser::open("#/audit?source=example.doctored");
    browser.expect("#findings", "pp-004");
    browser.eval("document.documentElement.dataset.theme = 'dark'");
    browser.devtools("Emulation.setEmulatedMedia", json!({"media": "print"}));
    browser.wait_for("getComputedStyle(document.body).color.match(/\\d+/)[0] < 64", true);
    let shown = |selector: &str| {
        browser.eval(&format!("$$('{selector}').filter(it => it.offsetWidth).length"))
    };
    assert_eq!(shown("button:not(.term), input:not([type=file])"), 0);
    assert_eq!(shown("#coverage, #findings, #unchecked, #checks, #build"), 5);
}
