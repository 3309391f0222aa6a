//! Times the three kinds of chamber record, and rates the scripted entrants on fresh seeds.

use std::fs;
use std::path::Path;

use recount_tests::browser::Browser;
use recount_tests::worlds::save_service;
use recount_tests::{measure, project, python};
use worlds::chamber::Entrant;

pub fn run(recount: &str, browser: &Browser) {
    let (first, folder) = (fastrand::u32(..1 << 31), browser.scratch("chamber"));
    println!(
        "\nThe chamber, from seed {first}. Seconds, and how many times faster than real time.\n"
    );
    println!(
        "| Records | Steps | Python | Command line, 1 thread | Peak memory | Page, 1 checker | All cores |"
    );
    println!("| --- | ---: | ---: | ---: | ---: | ---: | ---: |");
    let row = |name: &str,
               (steps, steps_per_sec): (usize, f64),
               peer_secs: Option<f64>,
               sheet: Option<&Path>| {
        let mut command = vec![recount, "check", "--json", "--jobs", "1"];
        command.extend(sheet.iter().flat_map(|it| ["--rules", it.to_str().unwrap()]));
        let best = |time: &dyn Fn() -> f64| {
            let secs = (0..3).map(|_| time()).fold(f64::INFINITY, f64::min);
            format!("{secs:.2} ({:.0}×)", steps as f64 / steps_per_sec / secs)
        };
        let (native, megabytes) =
            (best(&|| measure(&command, &folder).0), measure(&command, &folder).1);
        let [one, all] =
            ["&workers=1", ""].map(|workers| best(&|| page_secs(browser, &folder, workers, sheet)));
        let peer = peer_secs.map_or(String::new(), |secs| format!("{secs:.2}"));
        println!("| {name} | {steps} | {peer} | {native} | {megabytes:.0} MB | {one} | {all} |");
        fs::remove_dir_all(&folder).unwrap();
    };
    for count in [1, 20] {
        let episodes = (first..first + count).map(|seed| Entrant::Expert.attempt(seed));
        let steps =
            episodes.inspect(|it| _ = save_service(&folder, it)).map(|it| it.actions.len()).sum();
        row(&format!("{count} of our chamber"), (steps, 20.0), None, None);
    }
    let sheet = project("public/rules/sea-13.toml");
    for (kind, name, sheet) in
        [("logs", "20 state logs", Some(&*sheet)), ("run", "A run folder of 20", None)]
    {
        let output = python()
            .arg("-B")
            .arg(project("tests/peers/sea_baseline.py"))
            .arg(kind)
            .arg(&folder)
            .output()
            .unwrap();
        let (steps, secs): (usize, f64) = serde_json::from_slice(&output.stdout).unwrap();
        row(name, (steps, 50.0), Some(secs), sheet);
    }

    println!("\n| Entrant | Average | All twelve |\n| --- | ---: | ---: |");
    for entrant in [Entrant::Expert, Entrant::Hasty, Entrant::Clumsy, Entrant::Stalling] {
        let scores: Vec<_> = (first..first + 100)
            .map(|seed| entrant.attempt(seed).judgement().score_range()[0])
            .collect();
        let whole = scores.iter().filter(|&&score| score == 12).count();
        println!("| {entrant:?} | {:.2} | {whole} |", scores.iter().sum::<usize>() as f64 / 100.0);
    }
}

/// From choosing the folder, or the sheet, to the last result.
fn page_secs(browser: &Browser, folder: &Path, workers: &str, sheet: Option<&Path>) -> f64 {
    browser.load(&format!("#/episodes?source=local.chamber{workers}&list=all"));
    browser.pick("#pick-folder", &[folder.to_owned()]);
    browser.wait_for_status("finished");
    if let Some(sheet) = sheet {
        browser.click("#teams");
        browser.expect("main", "12-point");
        browser.pick("#add-rules", &[sheet.to_owned()]);
        browser.expect("main", "13-point");
    }
    browser.eval("Number($('#progress').dataset.elapsedMs)").as_f64().unwrap() / 1000.0
}
