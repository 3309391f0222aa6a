//! Times runs of REAL 2020 that are logged at every step, beside pandas merely reading them.

use std::fs;
use std::path::Path;
use std::process::Command;

use recount_tests::browser::Browser;
use recount_tests::real::{Table, write_long_run};
use recount_tests::{measure, project, setting};

/// From the CSV that was generated to the one that is timed.
type Spelling = fn(String) -> String;

pub fn run(recount: &str, browser: &Browser) {
    println!(
        "\nRuns logged at every step, in seconds and in times faster than pandas reads them.\n"
    );
    println!(
        "| Trials | Rows | Files | pandas, only reading | Command line, 1 thread | All cores | Peak memory | Page | Its longest task |"
    );
    println!("| --- | ---: | ---: | ---: | ---: | ---: | ---: | ---: | ---: |");
    let cases: [(usize, &str, Spelling); 4] = [
        (5, "", |text| text),
        (50, "", |text| text),
        (50, ", with 17 digits", in_full),
        (500, "", |text| text),
    ];
    for (trials, note, spell) in cases {
        let folder = browser.scratch("run");
        write_long_run(&folder, trials);
        let logs = fs::read_dir(&folder)
            .unwrap()
            .map(|entry| entry.unwrap().path())
            .filter(|path| path.extension().unwrap() == "csv");
        let rewrite = |path| {
            let text = spell(fs::read_to_string(&path).unwrap());
            fs::write(&path, &text).map(|()| text.len()).unwrap()
        };
        let bytes: usize = logs.map(rewrite).sum();
        let best = |time: &dyn Fn() -> f64| (0..3).map(|_| time()).fold(f64::INFINITY, f64::min);
        let peer_secs = best(&|| pandas_secs(&folder, trials * 10_001));
        let cell = |secs: f64| format!("{secs:.2} ({:.1}×)", peer_secs / secs);
        let [one, all] = ["1", "999"].map(|jobs| {
            cell(best(&|| measure(&[recount, "check", "--json", "--jobs", jobs], &folder).0))
        });
        println!(
            "| {trials}{note} | {} | {} MB | {peer_secs:.2} | {one} | {all} | {:.0} MB | {} | {} |",
            trials * 10_001,
            bytes / 1_000_000,
            measure(&[recount, "check", "--json"], &folder).1,
            cell(best(&|| page_secs(browser, &folder, trials))),
            browser.eval("longest ? `${Math.round(longest)} ms` : 'under 50 ms'").as_str().unwrap(),
        );
        fs::remove_dir_all(folder).unwrap();
    }
}

/// As pandas itself writes numbers.
fn in_full(text: String) -> String {
    let Table { names, rows } = Table::parse(&text);
    let line = |row: &Vec<f64>| {
        row[1..]
            .iter()
            .fold(row[0].to_string(), |line, number| format!("{line},{:?}", number + 1e-9 / 3.0))
            + "\n"
    };
    names.join(",") + "\n" + &rows.iter().map(line).collect::<String>()
}

fn pandas_secs(folder: &Path, rows: usize) -> f64 {
    let output = Command::new(setting("RECOUNT_PANDAS", "python3"))
        .arg(project("tests/peers/real_baseline.py"))
        .arg(folder)
        .output()
        .unwrap();
    let printed = String::from_utf8(output.stdout).unwrap();
    printed.trim().strip_suffix(&format!(" {rows}")).unwrap().parse().unwrap()
}

/// From choosing the folder to the run's result, on a fresh load.
fn page_secs(browser: &Browser, folder: &Path, trials: usize) -> f64 {
    browser.load("#/episodes?source=local.run");
    browser.eval("(window.longest = 0, new PerformanceObserver(list => longest = Math.max(longest, ...list.getEntries().map(it => it.duration))).observe({type: 'longtask'}), 0)");
    browser.pick("#pick-folder", &[folder.to_owned()]);
    browser.expect(
        "#coverage",
        &format!("{trials} trials were re-scored from logged poses. The run is"),
    );
    browser.eval("Number($('#progress').dataset.elapsedMs)").as_f64().unwrap() / 1000.0
}
