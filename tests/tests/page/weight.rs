//! The size budgets, in bytes after Brotli. `--nocapture` prints the figures.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use recount_tests::browser::{Browser, SUB_PATH};
use recount_tests::{code_folder, compressed, project};

/// By file name: the page, and all its code.
fn weights() -> BTreeMap<String, usize> {
    let code = fs::read_dir(code_folder()).unwrap().map(|entry| entry.unwrap().path());
    let weigh = |path: std::path::PathBuf| {
        (
            path.file_name().unwrap().display().to_string(),
            compressed(&fs::read(&path).unwrap()).len(),
        )
    };
    code.chain([project("dist/index.html")]).map(weigh).collect()
}

#[test]
fn every_part_is_within_its_budget_and_a_page_fetches_only_the_workers_that_it_needs() {
    let weights = weights();
    // Every figure is printed before any failure is reported.
    let failures = RefCell::new(Vec::new());
    let within = |what: &str, budget: usize, counts: &dyn Fn(&str) -> bool| {
        let weight: usize = weights.iter().filter(|it| counts(it.0)).map(|it| it.1).sum();
        println!("{weight:>9} {what}");
        if !(budget / 2..=budget).contains(&weight) {
            failures.borrow_mut().push(format!("{what}: {weight} of {budget} bytes"));
        }
    };
    for (module, budget) in [
        ("viewer-webgpu", 200_000),
        ("viewer-webgl2", 800_000),
        ("recount-physics", 470_000),
        ("recount-reader", 480_000),
        ("recount-auditor", 415_000),
        ("recount-demos", 365_000),
        ("recount-checker", 270_000),
    ] {
        within(module, budget, &|name| name.starts_with(module));
    }
    within("all that a WebGPU visitor can fetch", 2_975_000, &|name| !name.contains("webgl2"));

    for (hash, selector, text, budget, workers) in [
        (
            "#/episode?source=example.drawings&n=0",
            "#verdict",
            "Missed",
            300_000,
            &["checker", "reader"][..],
        ),
        (
            "#/episodes?source=example.drawings",
            "#coverage",
            "40 attempts",
            320_000,
            &["checker", "reader"],
        ),
        ("#/duel?source=example.ledger", "#mark", "recounted", 365_000, &["auditor"]),
        ("#/ledger?source=example.ledger", "#coverage", "all 6 duels", 395_000, &["auditor"]),
        ("#/audit?source=example.ledger", "#coverage", "all 6 duels", 660_000, &["auditor"]),
        ("#/trial?source=example.real-run", "#readings", "2.441", 550_000, &["checker", "reader"]),
    ] {
        let browser = Browser::open(hash);
        browser.expect(selector, text);
        let requests = browser.server.requests();
        let names = requests.iter().map(|it| {
            if it.ends_with(SUB_PATH) { "index.html" } else { it.rsplit('/').next().unwrap() }
        });
        let names: BTreeSet<_> = names.collect();
        let fetched =
            names.iter().filter_map(|name| name.strip_prefix("recount-")?.strip_suffix("_bg.wasm"));
        assert_eq!(fetched.collect::<Vec<_>>(), workers);
        within(hash, budget, &|name| {
            names.contains(name) && !name.starts_with("recount-") && name != "worker.js"
        });
    }
    assert_eq!(failures.into_inner(), [""; 0]);
}
