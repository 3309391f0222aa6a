//! Times a heavy duel from publishing to the page, and the environments from Python.

use std::fs;
use std::path::Path;
use std::time::Instant;

use recount_tests::browser::Browser;
use recount_tests::duels::{Desk, EXPERT, IDLE, Scripts, page_of_site};
use recount_tests::{measure, packaged_python, project};
use serde_json::Value;
use xtask::server::Server;

const FROM_PYTHON: &str = "import recount, sys; recount.check(sys.argv[1])";

pub fn run(recount: &str, _: &Browser) {
    println!("\nHeavy duels of 168 episodes each. Seconds.\n");
    println!(
        "| Duels | Evidence | Publishing | Command line, 1 thread | All cores | Peak memory | Python | Its memory | Page, a table | All re-simulated | Longest task |"
    );
    println!("| --- |{}", " ---: |".repeat(10));
    for (name, duels, sides) in [
        ("1 of experts", 1, [EXPERT; 2]),
        ("1 of idlers, to every step cap", 1, [IDLE; 2]),
        ("10 of experts", 10, [EXPERT; 2]),
    ] {
        let desk = Desk::crowned();
        let publishing: f64 = (0..duels).map(|_| publishing_secs(&desk, sides)).sum();
        let site = desk.path("site");
        let folders = fs::read_dir(site.join("media")).unwrap().flatten();
        let files = folders.flat_map(|it| fs::read_dir(it.path()).unwrap().flatten());
        let evidence_mb = files.map(|it| it.metadata().unwrap().len()).sum::<u64>() as f64 / 1e6;
        let (one, _) = measure(&[recount, "check", "--jobs", "1"], &site);
        let (all, peak_mb) = measure(&[recount, "check"], &site);
        let interpreter = packaged_python().get_program().to_string_lossy().into_owned();
        let (python, python_mb) = measure(&[&interpreter, "-c", FROM_PYTHON], &site);
        let ([table, whole], longest_ms) = page_secs(&site, duels);
        println!(
            "| {name} | {evidence_mb:.1} MB | {publishing:.1} | {one:.1} | {all:.1} | {peak_mb:.0} MB | {python:.1} | {python_mb:.0} MB | {table:.2} | {whole:.1} | {longest_ms} ms |"
        );
    }
    assert!(packaged_python().arg(project("tests/peers/stepping.py")).status().unwrap().success());
}

fn publishing_secs(desk: &Desk, sides: [Scripts; 2]) -> f64 {
    let duel = format!("duel-{}", fastrand::u32(..));
    desk.play(&duel, "heavy", 0, sides);
    let start = Instant::now();
    desk.publish(&format!("--duel {duel}"));
    start.elapsed().as_secs_f64()
}

/// To the newest duel's table, and to the last episode of all. With them, the longest task.
fn page_secs(site: &Path, duels: usize) -> ([f64; 2], Value) {
    let server = Server::start(site, "/", 0).unwrap();
    let browser = Browser::open("#/none");
    let shown = ["$('.rates')", "$('#resimulated')?.textContent.includes('168 of 168')"];
    let [table, mut whole] = browser.secs_until(&page_of_site(&server.url, "duel?"), shown);
    if duels > 1 {
        browser.click(".tabs a:last-child");
        browser.wait_for_status("finished");
        browser.click("#everything");
        browser.wait_for("/all [0-9,]+ episodes were/.test($('#coverage').textContent)", true);
        whole = browser.eval("performance.now()").as_f64().unwrap() / 1000.0;
    }
    ([table, whole], browser.longest_task_ms())
}
