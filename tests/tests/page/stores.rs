//! Opening and auditing stores on the page.

use std::fs;
use std::sync::{Arc, Mutex};

use recount_tests::browser::Browser;
use recount_tests::host::{Host, Reply};
use recount_tests::stores::{
    Draft, Generated, LEDGER, POOL, VectorStore, create_model, expected, sample,
};
use recount_tests::{check, project};
use serde_json::json;

fn check_everything(browser: &Browser) {
    browser.click(".tabs a:last-child");
    browser.expect("h1", "Audit");
    browser.wait_for_status("finished");
    browser.eval("$('#everything').click()");
    browser.wait_for("$('#progress').dataset.status == 'finished' && $('#everything').disabled && !/hashed only/.test($('#unchecked').textContent)", true);
}

#[test]
fn every_sample_gives_the_command_line_s_report() {
    let browser = Browser::open("#/none");
    for (name, expected) in expected() {
        let folder = [sample(&name, &browser.scratch("samples"))];
        let key = expected["validator_key"].as_str();
        browser
            .load(&format!("#/none?{}", key.map(|key| format!("key={key}")).unwrap_or_default()));
        browser.drop_files(&folder);
        check_everything(&browser);
        let options: Vec<_> = key.into_iter().flat_map(|key| ["--key", key]).collect();
        for form in
            ["json", "csv", "html"].into_iter().take(if name.ends_with("success") { 3 } else { 1 })
        {
            let page =
                browser.download(&format!("#export-{form}"), &format!("recount-report.{form}"));
            assert_eq!(
                page,
                check(&folder, &[&options[..], &[&format!("--{form}")]].concat()).stdout,
                "{name}"
            );
        }
    }
}

#[test]
fn a_schema_6_store_shows_its_removals_and_gives_the_command_line_s_report() {
    let browser = Browser::open("#/none");
    let mut store = VectorStore::new(3);
    store.add_duel("second", [6, 2], None);
    store.add_duel("third", [6, 2], None);
    store.add_removal("vacate", "third", Some("second"));
    store.spec_version = 5;
    store.add_duel("fourth", [6, 2], None);
    store.add_removal("retire", "first", None);
    let directory = [browser.scratch("vector")];
    store.write(&directory[0]);
    let running = json!({"challenger": create_model("next"), "phase": "evaluating"});
    fs::write(directory[0].join("running.json"), running.to_string()).unwrap();
    fs::write(
        directory[0].join("champions.json"),
        r#"{"schema": 1, "split": [], "champions": []}"#,
    )
    .unwrap();

    browser.drop_files(&directory);
    browser.expect(".throne h1", "scripted/fourth");
    browser.expect(".throne", "duelling now: evaluating");
    browser.expect("main", "struck off; the crown goes to scripted/second");
    browser.expect("#levels", "several spec versions");
    check_everything(&browser);
    browser.expect("#store-status", "inconclusive");
    let exported = browser.download("#export-json", "recount-report.json");
    assert_eq!(exported, check(&directory, &["--json"]).stdout);
}

#[test]
fn a_zip_of_stores_takes_a_pool_and_a_rule_sheet() {
    let browser = Browser::open("#/none");
    browser.pick("#pick-files", &[project("tests/fixtures/duel/stores.zip")]);
    browser.click("a[href*='store-margin']");
    browser.expect(".tabs", "2 faults");
    browser.click(".tabs a:last-child");
    browser.expect("#unchecked", "No pool was given");
    browser.pick("#pick-pool", &[project(POOL)]);
    browser.expect("#checks", "holdsTasks, instances");
    for (text, selector, expected) in [
        ("margin = 5", "#failure", "five.toml: line 1: unknown field `margin`"),
        ("score_margin = 5.0", "#coverage", "The arithmetic holds for the one duel"),
    ] {
        fs::write(browser.scratch("five.toml"), text).unwrap();
        browser.pick("#pick-rules", &[browser.scratch("five.toml")]);
        browser.expect(selector, expected);
        browser.eval("$('#failure button')?.click()");
    }
    browser.expect("#coverage", "the rule sheet five.toml was applied");
}

#[test]
fn a_dropped_download_goes_on_where_it_stopped() {
    let host = Host::dropping(&project("public/examples/three-tasks.zarr.zip"));
    let browser = Browser::open("#/");
    browser.click("#address");
    browser.press(format!("{}a.zip\u{e007}", host.url));
    browser.expect("#progress", "Went through 7 episodes");
    // The browser itself logs the dropped request.
    assert!(browser.take_console_errors().iter().all(|error| error.contains("Failed to load")));
}

#[test]
fn servers_that_misbehave_are_survived_or_explained() {
    let ledger = project(LEDGER);
    let host = Host::start(move |path, earlier| {
        let (manner, inner) = path[1..].split_once('/').unwrap_or_default();
        let reply = Reply::file(&ledger, inner);
        match (manner, earlier) {
            ("moved", _) => Reply::status(302, &[&format!("Location: /flaky/{inner}")]),
            ("flaky", 0) if inner.starts_with("events/icil_1demo/4") => {
                Reply::status(429, &["Retry-After: 1"])
            }
            ("flaky", 0) if inner.contains("index") => Reply { is_cut: true, ..reply },
            ("flaky", _) => Reply { pause: std::time::Duration::from_millis(100), ..reply },
            ("closed", _) => Reply { headers: Vec::new(), ..reply },
            ("holed", _) if inner.starts_with("events/icil_1demo/43") => Reply::status(404, &[]),
            ("holed", _) if inner.starts_with("events/icil_1demo/4f") => Reply::status(403, &[]),
            ("empty", _) => Reply::status(404, &[]),
            _ => reply,
        }
    });
    let browser = Browser::open("#/");
    for (manner, selector, expected) in [
        ("moved", "#coverage", "The arithmetic holds for all 6 duels"),
        (
            "closed",
            "#failure",
            "the server sends no CORS headers, so no other site's page may read it; use `recount check`",
        ),
        (
            "holed",
            "#coverage",
            "The audit finds 1 fault; 4 of 6 duels are recounted without a fault; 1 could not be recounted; 1 file could not be read",
        ),
        ("empty", "#failure", "it has no manifest.json"),
    ] {
        browser.load("#/");
        browser.click("#address");
        browser.press(format!("{}{manner}\u{e007}", host.url));
        browser.expect(selector, expected);
    }
    // The browser itself logs each failed request. Nothing else may be logged.
    assert!(
        browser
            .take_console_errors()
            .iter()
            .all(|error| error.contains("Failed to load resource") || error.contains("CORS"))
    );
}

#[test]
fn a_changed_key_or_past_is_announced_until_it_is_accepted() {
    let browser = Browser::open("#/none");
    let small = sample("store-small", &browser.scratch("samples"));
    let served = Arc::new(Mutex::new(small.clone()));
    let folder = Arc::clone(&served);
    let host = Host::start(move |path, _| Reply::file(&folder.lock().unwrap(), path));
    let visit = |name: &str, edit: fn(&mut Draft)| {
        let mut draft = Draft::of(&small);
        edit(&mut draft);
        draft.write(&browser.scratch(name));
        *served.lock().unwrap() =
            if name == "original" { small.clone() } else { browser.scratch(name) };
        browser.load(&format!("#/ledger?source={}", host.url));
        browser.wait_for_status("finished");
        browser.eval("$('#changed p')?.textContent ?? ''").as_str().unwrap().to_owned()
    };
    assert_eq!(visit("original", |_| {}), "");
    for _ in 0..2 {
        assert!(
            visit("rekeyed", |draft| draft.records.truncate(3)).starts_with("Its key has changed")
        );
    }
    browser.expect("#coverage", "The store has changed since it was last opened");
    browser.click("#changed button");
    assert_eq!(visit("grown", |_| {}), "");
    assert!(
        visit("cut", |draft| draft.records.truncate(3))
            .starts_with("Its history was cut: it had 4 records")
    );
    assert!(
        visit("rewritten", |draft| draft.records[1].0["finished_at"] = "2026".into())
            .starts_with("Its history was rewritten")
    );

    browser.load(&format!("#/duel?source={}&key={}", host.url, "ab".repeat(32)));
    browser.expect("#wrong-key", "is pinned");
}

#[test]
fn the_newest_of_ten_thousand_duels_needs_a_handful_of_requests() {
    let store = Generated::new(10_000);
    let gate = Arc::new(std::sync::RwLock::new(()));
    let (closed, waiting) = (gate.write().unwrap(), Arc::clone(&gate));
    // Until the gate opens, only the manifest, the head, the queue and the last part are served.
    let host = Host::start(move |path, _| {
        if !["manifest.json", "head.json", "queue.json", "index-0010.jsonl"]
            .iter()
            .any(|name| path.ends_with(name))
        {
            drop(waiting.read());
        }
        Reply::found(store.file(&path[1..]))
    });
    let browser = Browser::open(&format!("#/duel?source={}", host.url));
    browser.expect("h1", "Duel 10001");
    browser.expect("#rates", "Average");
    browser.expect("#mark", "not checked yet");
    drop(closed);
    browser.expect("#mark", "recounted");

    // The units come in batches, and the way back still finds the reader's place among them.
    browser.wait_for("new Set($$('.unit').map(it => it.id)).size", 84);
    browser.click("#unit-da-040");
    browser.expect("h1", "da-040");
    browser.eval("history.back()");
    browser.wait_for("document.activeElement.id", "unit-da-040");

    browser.click(".tabs a");
    browser.wait_for("$('[role=table]')?.ariaRowCount", "10002");
    browser.eval("scrollTo(0, 260000)");
    browser.wait_for("$$('.virtual .record').length > 10 && $$('.virtual .checked').every(it => it.textContent == 'recounted') && $('.virtual .record').ariaRowIndex > 4000", true);
    assert!(browser.eval("$$('.record').length").as_u64().unwrap() < 50);
    let parts: Vec<_> =
        host.requests().into_iter().filter(|path| path.contains("index-")).collect();
    assert!(parts.len() == 11 && parts.is_sorted_by(|newer, older| newer > older), "{parts:?}");
    assert!(host.requests().len() < 300, "{} requests", host.requests().len());
    browser.expect("#coverage", "not checked yet");
}

#[test]
fn hostile_fields_stay_text_on_every_page() {
    let browser = Browser::open("#/none");
    let folder = browser.scratch("hostile");
    Draft::of(&sample("store-small", &browser.scratch("samples"))).made_hostile().write(&folder);
    let host = Host::start(move |path, _| Reply::file(&folder, path));
    let unit = "unit=%3Dcmd%7C'%20%2FC%20calc'!A0";
    for page in [
        "ledger?",
        "duel?seq=2&",
        &format!("unit?seq=2&{unit}&"),
        "model?model=javascript:alert(3)&",
        "audit?",
    ] {
        browser.load(&format!("#/{page}source={}", host.url));
        browser.wait_for_status("finished");
        browser.expect("main", "<img src=x onerror=alert(1)>");
        browser.wait_for(
            "$$('main :is(img, script, a:not([href^=\"#/\"]))').map(it => it.outerHTML)",
            json!([]),
        );
    }
    assert!(host.requests().iter().all(|path| !path.contains("secret")));
}
