//! Times files of 50 demos from a cold start, beside MuJoCo where it can load their scenes.

use std::path::Path;

use recount_tests::browser::Browser;
use recount_tests::demos::{BOWL, reference, repeated};
use recount_tests::{measure, project, python};
use serde_json::Value;

/// The reference sample with the most collision boxes.
const HEAVIEST: &str =
    "libero_spatial/pick_up_the_black_bowl_from_table_center_and_place_it_on_the_plate_demo.hdf5";

pub fn run(recount: &str, browser: &Browser) {
    println!("\nFiles of 50 demos, in seconds and in microseconds a state.\n");
    println!(
        "| Scene | States | File | MuJoCo alone | Command line, 1 thread | All cores | Peak memory | Page, 1 checker | All cores |"
    );
    println!("| --- | ---: | ---: | ---: | ---: | ---: | ---: | ---: | ---: |");
    for (name, source) in [("Ours", project(BOWL)), ("LIBERO's", reference().join(HEAVIEST))]
        .into_iter()
        .filter(|(_, source)| source.exists())
    {
        for (picture_side, laps) in [(160, 1), (50, 11)] {
            let path = repeated(&source, browser.scratch("fifty.hdf5"), [50, picture_side, laps]);
            let report: Value = serde_json::from_slice(
                &std::process::Command::new(recount)
                    .args(["check", "--json"])
                    .arg(&path)
                    .output()
                    .unwrap()
                    .stdout,
            )
            .unwrap();
            let episodes = report["episodes"].as_array().unwrap();
            let states: u64 =
                episodes.iter().map(|it| it["details"]["states"].as_u64().unwrap()).sum();
            let cell = |secs: f64| format!("{secs:.2} ({:.0})", 1e6 * secs / states as f64);
            let best =
                |time: &dyn Fn() -> f64| cell((0..3).map(|_| time()).fold(f64::INFINITY, f64::min));
            let [one, all] = ["1", "999"].map(|jobs| {
                best(&|| measure(&[recount, "check", "--json", "--jobs", jobs], &path).0)
            });
            let [page_one, page_all] =
                ["&workers=1", ""].map(|workers| best(&|| page_secs(browser, &path, workers)));
            println!(
                "| {name} | {states} | {:.1} GB | {} | {one} | {all} | {:.0} MB | {page_one} | {page_all} |",
                path.metadata().unwrap().len() as f64 / 1e9,
                if source == project(BOWL) {
                    cell(peer_secs(&path, episodes))
                } else {
                    String::new()
                },
                measure(&[recount, "check", "--json"], &path).1,
            );
        }
    }
}

fn peer_secs(path: &Path, episodes: &[Value]) -> f64 {
    let output = python()
        .arg(project("tests/peers/libero_baseline.py"))
        .arg(path)
        .args(["blue_bowl_1", "plate_1"])
        .output()
        .unwrap();
    let peer: Value = serde_json::from_slice(&output.stdout).unwrap();
    for episode in episodes {
        assert_eq!(
            episode["details"]["goal_ranges"],
            peer["true_ranges"][episode["id"].as_str().unwrap()]
        );
    }
    peer["load_secs"].as_f64().unwrap() + peer["judge_secs"].as_f64().unwrap()
}

/// From choosing the file to the last row, on a fresh load.
fn page_secs(browser: &Browser, path: &Path, workers: &str) -> f64 {
    browser.load(&format!("#/episodes?source=local.fifty.hdf5{workers}"));
    browser.pick("#pick-files", &[path.to_owned()]);
    browser.wait_for_status("finished");
    browser.expect("#coverage", "50 episodes were re-scored");
    browser.eval("Number($('#progress').dataset.elapsedMs)").as_f64().unwrap() / 1000.0
}
