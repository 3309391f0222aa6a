//! Times the audit of generated stores of heavy duels, and how it grows with their number.

use std::sync::Arc;

use recount_tests::browser::Browser;
use recount_tests::host::{Host, Reply};
use recount_tests::stores::Generated;
use recount_tests::{measure, python};
use serde_json::json;

/// The least that any verifier in Python must do.
const ONLY_PARSE: &str = "import json, pathlib, sys
for path in pathlib.Path(sys.argv[1]).glob('events/*/*'): json.loads(path.read_bytes())";

pub fn run(recount: &str, browser: &Browser) {
    println!("\nA store of heavy duels, 84 units each.\n");
    println!(
        "| Duels | Python, only parsing | Command line, 1 thread | All cores | Peak memory | Page, newest duel | Page, whole audit |"
    );
    println!("| ---: | ---: | ---: | ---: | ---: | ---: | ---: |");
    for duels in [10, 1_000, 10_000] {
        let folder = Arc::new(browser.scratch(&format!("store-{duels}")));
        Generated::new(duels).write(&folder);
        let (python_secs, _) =
            measure(&[&python().get_program().to_string_lossy(), "-c", ONLY_PARSE], &folder);
        let (one_secs, _) = measure(&[recount, "check", "--json", "--jobs", "1"], &folder);
        let (all_secs, megabytes) = measure(&[recount, "check", "--json"], &folder);

        let served = Arc::clone(&folder);
        let host = Host::start(move |path, _| Reply::file(&served, path));
        let (newest_secs, whole_secs) = page_secs(browser, &host.url, duels);
        println!(
            "| {duels} | {python_secs:.2} s | {one_secs:.2} s | {all_secs:.2} s | {megabytes:.0} MB | {newest_secs:.2} s | {whole_secs:.1} s |"
        );
        std::fs::remove_dir_all(&*folder).unwrap();
    }
}

/// From following a link to the duel's table, and to the end of Check everything.
fn page_secs(browser: &Browser, url: &str, duels: usize) -> (f64, f64) {
    let watch = "new MutationObserver(() => document.querySelector('#rates') && (window.tableMs ??= performance.now())).observe(document, {childList: true, subtree: true})";
    browser.devtools("Page.addScriptToEvaluateOnNewDocument", json!({"source": watch}));
    browser.load(&format!("#/duel?source={url}"));
    browser.expect("h1", &format!("Duel {}", duels + 1));
    let newest_ms = browser.eval("tableMs").as_f64().unwrap();

    browser.click(".tabs a:last-child");
    browser.expect("h1", "Audit");
    browser.wait_for_status("finished");
    browser.eval("$('#everything').click()");
    browser.expect("#coverage", "The arithmetic holds for all");
    (newest_ms / 1000.0, browser.eval("performance.now()").as_f64().unwrap() / 1000.0)
}
