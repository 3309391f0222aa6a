//! Times inputs of two sizes, to show that time is linear in teams, runs and demos.

use std::fs;
use std::path::Path;

use recount_tests::browser::Browser;
use recount_tests::demos::{BOWL, repeated};
use recount_tests::real::{BOARD, S7_GOALS, Scratch};
use recount_tests::{measure, project, python, write_zip};

const SIZE_FACTOR: usize = 4;

/// Writes an input of `count` items to the path.
type WriteInput = fn(usize, &Path);

pub fn run(recount: &str, browser: &Browser) {
    println!("\nInputs of two sizes, in seconds. Linear time is a ratio of {SIZE_FACTOR}.\n");
    println!("| Input | Command line | Ratio | Page | Ratio |");
    println!("| --- | ---: | ---: | ---: | ---: |");
    let inputs: [(&str, &str, usize, WriteInput); 3] = [
        ("SEA teams", "zip", 500, write_teams),
        ("REAL 2020 runs", "zip", 250, write_runs),
        ("LIBERO demos", "hdf5", 500, write_demos),
    ];
    for (name, extension, small_count, write_input) in inputs {
        let counts = [small_count, SIZE_FACTOR * small_count];
        let [small_secs, large_secs] = counts.map(|count| {
            let path = browser.scratch(&format!("input-{count}.{extension}"));
            write_input(count, &path);
            let time_command = || measure(&[recount, "check", "--json"], &path).0;
            let command_secs = (0..3).map(|_| time_command()).fold(f64::INFINITY, f64::min);
            [command_secs, time_page(browser, &path)]
        });
        let [command, page] = [0, 1].map(|index| {
            let (small, large) = (small_secs[index], large_secs[index]);
            format!("{small:.2}, {large:.2} | {:.1}", large / small)
        });
        println!("| {} and {} {name} | {command} | {page} |", counts[0], counts[1]);
    }
}

/// From choosing the file to the verification status, which follows the ranking.
fn time_page(browser: &Browser, path: &Path) -> f64 {
    browser.load("#/");
    let start = std::time::Instant::now();
    browser.pick("#pick-files", &[path.to_owned()]);
    browser.wait_for("$('#verification') != null", true);
    start.elapsed().as_secs_f64()
}

/// Each team has one of three sample state logs, under its own name.
fn write_teams(count: usize, archive: &Path) {
    const SCRIPT: &str = "import json, os, sys, numpy as np
logs = [dict(np.load(f'steady/{name}.npz')) for name in ['clean', 'helped', 'near-miss']]
os.mkdir('teams')
for index in range(int(sys.argv[1])):
    log = logs[index % 3]
    meta = json.loads(str(log['meta'])) | {'entrant': f'scripted team {index}'}
    np.savez_compressed(f'teams/{index}', **log | {'meta': json.dumps(meta)})";
    let files = Scratch::of("public/examples/sea-state-logs.zip");
    let mut command = python();
    command.args(["-c", SCRIPT, &count.to_string()]).current_dir(files.root());
    assert!(command.status().unwrap().success());
    write_zip(&files.path("teams"), archive);
}

/// Each run has the four trials of one of two sample runs, under its own entrant.
fn write_runs(count: usize, archive: &Path) {
    let files = Scratch::of(BOARD);
    files.write("runs/goals.npy.npz", fs::read(project(S7_GOALS)).unwrap());
    for index in 0..count {
        let source = ["round-2/scripted-pusher", "round-2/scripted-cube-lifter"][index % 2];
        for entry in fs::read_dir(files.path(source)).unwrap().map(Result::unwrap) {
            let name = format!("runs/{index}/{}", entry.file_name().display());
            files.write(&name, fs::read(entry.path()).unwrap());
        }
        files.edit_json(&format!("runs/{index}/run.json"), |declaration| {
            declaration["entrant"] = format!("scripted entrant {index}").into();
        });
    }
    write_zip(&files.path("runs"), archive);
}

fn write_demos(count: usize, path: &Path) {
    repeated(&project(BOWL), path.to_owned(), [count, 1, 1]);
}
