//! Recount's own stores in the browser, from the manual's guides to the last re-simulated unit.

use std::fs;
use std::path::Path;

use recount_tests::browser::{Browser, Graphics};
use recount_tests::duels::{Desk, EXPERT, IDLE};
use recount_tests::host::{Host, Reply};
use recount_tests::stores::Draft;
use recount_tests::viewing::Viewing;
use recount_tests::{check, packaged_python, project, unzip};
use serde_json::json;
use xtask::server::Server;

use crate::THUMBNAILS;

fn follow(guide: &str, folder: &Path) {
    let mut runner = packaged_python();
    runner.arg(project("python/tests/manual.py")).arg(project(&format!("docs/{guide}.md")));
    let output = runner.current_dir(folder).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

fn host(folder: &Path) -> Server {
    Server::start(folder, "/some/where/", 0).unwrap()
}

#[test]
fn two_python_policies_duel_and_the_published_site_confirms_every_unit() {
    let (desk, browser) = (Desk::default(), Browser::with_graphics(Graphics::Both, "#/none"));
    follow("organiser", &desk.path(""));
    let server = host(&desk.path("site"));
    browser.visit(&server.url);
    browser.expect(".throne", "scripted/turner");
    browser.wait_for(
        "$$('.checked').map(it => it.textContent)",
        json!(["Audit", "not yet re-run", "recounted"]),
    );
    browser.click("a[href*='#/duel'][href*='seq=2']");
    browser.expect("#resimulated", "12 of 12 episodes re-simulated");
    browser.expect("#mark", "re-simulated");
    browser.wait_for(&format!("$$('{THUMBNAILS}').length"), 12);

    browser.click("#unit-pp-000");
    browser.wait_for("$('#stage canvas') !== null", true);
    for unit in ["pp-000", "pp-001", "pp-002", "da-000", "da-001", "da-002"] {
        browser.expect("h1", unit);
        browser.expect("#mark", "confirmed by re-simulation");
        browser.wait_for("$$('.scrubber').length", 1);
        browser.press('n');
    }
    let exported = browser.download("#export-unit", "unit-2-da-002.json");
    fs::write(desk.path("unit.json"), exported).unwrap();
    let program = "import numpy as np, recount
env = recount.DrawingEnv()
env.reset(options={'unit': 'unit.json'})
assert (env.prompt()['actions'] == np.load('duel-1/demonstrations/da-002.npz')['demo_actions']).all()";
    assert!(
        packaged_python()
            .args(["-c", program])
            .current_dir(desk.path(""))
            .status()
            .unwrap()
            .success()
    );

    browser.click("nav a[href*='#/audit']");
    let exported: serde_json::Value =
        serde_json::from_str(&browser.download("#export-json", "recount-report.json")).unwrap();
    assert_eq!(exported["duels"], check(&[&server.url], &["--json"]).json()["duels"]);
}

#[test]
fn the_sample_site_has_its_cases_and_a_visitor_sees_the_lie_found() {
    let (desk, browser) = (Desk::default(), Browser::open("#/none"));
    follow("reviewer", &desk.path(""));
    let server = host(&desk.path("samples"));
    let open = |store: &str| {
        browser.visit(&server.url);
        browser.click(&format!("#samples a[href*='{store}']"));
    };
    open("doctored");
    browser.expect("#mark", "fault found");
    browser.expect("#resimulated", "36 of 36");
    browser.expect("main", "As published, the challenger takes the crown");
    // The lie is a distance of 3.9 px, and the units show what the actions give.
    browser.wait_for(
        "$$('.unit.faulty').length > 0 && !$('#units').textContent.includes('3.90 px')",
        true,
    );

    open("duels");
    let shown = "['King held', 'Took the crown'].every(it => $('main').innerText.includes(it))";
    browser.wait_for(shown, true);
    browser.click("a[href*='#/duel'][href*='seq=7']");
    browser.expect("#resimulated", "166 of 166");
    browser.expect("#mark", "re-simulated");
    browser.click(".unit.void");
    browser.expect("#verdict", "infeasible");
    browser.expect("#mark", "confirmed by re-simulation");

    let marks = "$$('.standings tbody tr').map(it => it.lastElementChild.textContent)";
    open("real-2020");
    browser.wait_for(marks, json!(vec!["re-simulated"; 3]));
    open("sea");
    browser.wait_for(marks, json!(vec!["re-simulated"; 4]));
    browser.click(".in-full");
    browser.expect(".teams", "scripted stalling");

    let entries = fs::read_dir(desk.path("samples/sea/media")).unwrap().flatten();
    let entries: Vec<_> = entries
        .flat_map(|it| fs::read_dir(it.path()).unwrap())
        .map(|it| it.unwrap().path())
        .collect();
    let report = check(&entries, &["--json"]).stdout;
    for status in ["robot_achieved", "manually_supplied", "skipped", "failed", "not_attempted"] {
        assert!(report.contains(&format!("\"status\":\"{status}\"")), "{status}");
    }
}

#[test]
fn a_duel_says_at_its_top_that_it_was_not_run_or_is_withdrawn() {
    let (desk, browser) = (Desk::crowned(), Browser::open("#/none"));
    desk.play("duel", "smoke", 0, [IDLE, EXPERT]);
    desk.publish("--duel duel");
    desk.publish("--withdraw 2 --reason <b>mistake</b>");
    let site = desk.path("site");
    let elsewhere = Host::start(move |path, _| Reply::file(&site, path));
    let duel = format!("#/duel?source={}&seq=2", elsewhere.url);
    browser.load(&duel);
    browser.expect("#withdrawn", "<b>mistake</b>");

    let mut draft = Draft::of(&desk.path("site"));
    draft.records[1].0["engine"] = "recount-9".into();
    draft.write(&desk.path("site"));
    browser.load(&duel);
    browser.expect("#not-run", "Nothing was re-simulated: it names the engine");

    draft.move_duel(2, 1009);
    draft.write(&desk.path("site"));
    browser.load(&duel);
    browser.expect("#not-run", "Nothing was re-simulated");
    browser.expect("#mark", "inconclusive");
    browser.wait_for("$('#other-build').href.includes('/viewer/spec-1009/index.html#/duel')", true);
}

#[test]
fn a_crown_that_incomplete_episodes_could_have_moved_is_not_shown_as_verified() {
    let (desk, browser) = (Desk::default(), Browser::open("#/none"));
    unzip(&project("tests/fixtures/duel/own-1001-incomplete.zip"), &desk.path(""));
    let site = desk.path("site");
    let server = Host::start(move |path, _| Reply::file(&site, path));
    browser.load(&format!("#/duel?source={}&seq=2", server.url));
    browser.expect("#resimulated", "12 of 12");
    browser.expect("#mark", "inconclusive");
    browser.expect("#inconclusive", "could have changed who has the crown");
    browser.expect("#crown", "Not verified.");
}

#[test]
fn local_episodes_and_stores_open_from_the_command_line() {
    let browser = Browser::open("#/none");
    let viewing = Viewing::start(&[project("public/examples/doctored-claims.jsonl")]);
    browser.visit(&viewing.url);
    browser.expect("#findings", "2 faults");
    let viewing = Viewing::start(&[project("public/examples/ledger")]);
    browser.visit(&viewing.url);
    browser.expect("#coverage", "all 6 duels");
}
