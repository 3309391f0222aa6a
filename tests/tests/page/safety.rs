//! What may run on the page, what leaves it, and what a stale build or a crash costs.

use std::fs;

use recount_tests::browser::{Browser, Graphics};
use recount_tests::host::{Host, Reply};
use recount_tests::{code_folder, project};
use serde_json::{Value, json};

use crate::PAGES;

/// Chromium's own log of its network sees the workers' requests too.
#[test]
fn requests_go_only_to_the_site_and_the_opened_address_and_carry_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let log = folder.path().join("network.json");
    let store = project("public/examples/ledger");
    let elsewhere = Host::start(move |path, _| Reply::file(&store, path));
    let browser =
        Browser::with_flags(Graphics::WebGl, &[format!("--log-net-log={}", log.display())], "#/");
    let site = browser.server.url.clone();
    for (hash, selector, text) in PAGES {
        browser.load(hash);
        browser.expect(selector, text);
    }
    browser.load("#/trial?source=example.real-run");
    browser.wait_for("$('#stage canvas[data-frames]') !== null", true);
    browser.load(&format!("#/audit?source={}", elsewhere.url));
    browser.click("#everything:enabled");
    browser.wait_for_status("finished");
    let dropped = ["doctored-claims.jsonl", "can-in-basket.hdf5", "our-doctored.zip"].map(|name| {
        let copy = browser.scratch(&format!("private-{name}"));
        fs::copy(project("public/examples").join(name), &copy).map(|_| copy).unwrap()
    });
    browser.load("#/");
    browser.drop_files(&dropped);
    browser.wait_for_status("finished");
    drop(browser);

    let log = fs::read_to_string(log).unwrap();
    let events = log
        .lines()
        .filter_map(|line| serde_json::from_str::<Value>(line.trim_end_matches([',', ']'])).ok());
    let is_the_pages = |request: &Value| {
        request["initiator"].as_str().is_some_and(|origin| site.starts_with(origin))
    };
    let requests: Vec<_> =
        events.map(|event| event["params"].clone()).filter(is_the_pages).collect();
    for request in &requests {
        let url = request["url"].as_str().unwrap().split('#').next().unwrap();
        let is_a_file = |root: &str, folder: &str| {
            url.strip_prefix(root).is_some_and(|path| project(folder).join(path).exists())
        };
        assert!(is_a_file(&site, "dist") || url.starts_with(&elsewhere.url), "{url}");
        assert!(
            matches!(request["method"].as_str(), Some("GET" | "HEAD"))
                && request["upload_id"].is_null(),
            "{request}"
        );
    }
    for expected in ["recount-physics_bg.wasm", "viewer-webgl2_bg.wasm", "manifest.json"] {
        assert!(
            requests.iter().any(|it| it["url"].as_str().unwrap().ends_with(expected)),
            "{expected}"
        );
    }
}

#[test]
fn markup_that_got_into_the_page_could_neither_run_nor_fetch() {
    let (browser, elsewhere) = (Browser::open("#/none"), Host::start(|_, _| Reply::found(None)));
    let markup = format!(
        "<script>ran = 1</script><script src={0}a.js></script><img src={0}a.png onerror='ran = 1'>\
        <style>main {{ display: none }}</style><iframe src={0}></iframe>",
        elsewhere.url
    );
    browser.eval("(self.refused = new Set(), addEventListener('securitypolicyviolation', it => refused.add(it.effectiveDirective)))");
    browser.eval(&format!(
        "$('main').append(document.createRange().createContextualFragment({}))",
        json!(markup)
    ));
    browser.wait_for(
        "[...refused].sort()",
        json!(["frame-src", "img-src", "script-src-attr", "script-src-elem", "style-src-elem"]),
    );
    assert_eq!((browser.eval("self.ran ?? 0"), elsewhere.requests().len()), (json!(0), 0));
    browser.take_console_errors();
}

#[test]
fn the_footer_gives_the_hash_of_the_code() {
    let mut hashing = std::process::Command::new("sh");
    hashing.args(["-c", "sha256sum * | sha256sum"]).env("LC_ALL", "C").current_dir(code_folder());
    let hash = String::from_utf8(hashing.output().unwrap().stdout).unwrap();
    Browser::open("#/none").expect(
        "footer",
        &format!("Recount {}, build {}.", env!("CARGO_PKG_VERSION"), &hash[..16]),
    );
}

#[test]
fn a_page_whose_build_has_gone_from_the_site_says_to_reload() {
    let browser = Browser::open("#/none");
    for (gone, selector) in [("/app-", "#loading"), ("pack-", "main"), ("worker.js", "main")] {
        let site = Host::start(move |path, _| {
            let path = if path == "/" { "/index.html" } else { path };
            let kind =
                format!("Content-Type: {}", mime_guess::from_path(path).first_or_octet_stream());
            match Reply::file(&project("dist"), path) {
                _ if path.contains(gone) => Reply::found(None),
                found => Reply { headers: vec![kind], ..found },
            }
        });
        browser.go_to(&format!("{}#/episodes?source=example.drawings", site.url));
        browser.expect(selector, "reload the page");
        browser.take_console_errors();
    }
    browser.go_to("about:blank");
    browser.take_console_errors();
}

#[test]
fn an_auditor_that_crashes_costs_one_event_which_is_not_shown_as_checked() {
    let browser = Browser::open("#/none");
    let events =
        fs::read_dir(project("public/examples/ledger/events/icil_1demo")).unwrap().flatten();
    let largest = events.map(|it| it.metadata().unwrap().len()).max().unwrap();
    // Garbles the request that holds that event, so that the auditor throws on it.
    browser.prepare(&format!(
        "(post => Worker.prototype.postMessage = function ([bytes, files]) {{
            const is_it = !self.has_crashed && bytes.length > {largest} && (self.has_crashed = true);
            post.call(this, [is_it ? new Uint8Array([99]) : bytes, files]);
        }})(Worker.prototype.postMessage)"
    ));
    browser.load("#/audit?source=example.ledger");
    browser.expect("#findings", "an auditor stopped");
    browser.wait_for_status("finished");
    browser.expect("#coverage", "5 of 6 duels");
    browser.click("#everything:enabled");
    browser.expect("#coverage", "all 6 duels");
}
