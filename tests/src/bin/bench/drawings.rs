//! Times drawings beside the tuned Python scorer, on the same episodes in the same run.

use std::path::Path;
use std::process::Command;
use std::time::{Instant, SystemTime};

use recount_tests::browser::Browser;
use recount_tests::{cases, project, python, write_lines};
use serde_json::{Value, json};

const ROUNDS: usize = 3;

struct Workload {
    name: &'static str,
    episodes: Vec<Value>,
    /// Recount is given the episodes this many times over, so that starting up counts for little.
    repeats: usize,
}

pub fn run(recount: &str, browser: &Browser) {
    let seed = SystemTime::now().duration_since(SystemTime::UNIX_EPOCH).unwrap().as_secs();
    let mut random = fastrand::Rng::with_seed(seed);
    let mut generate = |name, repeats, episode: fn(&mut fastrand::Rng) -> Value| Workload {
        name,
        episodes: (0..6).map(|_| episode(&mut random)).collect(),
        repeats,
    };
    let workloads = [
        Workload { name: "120 official cases, once", episodes: cases(), repeats: 1 },
        Workload { name: "120 official cases, 84 times", episodes: cases(), repeats: 84 },
        generate("400 steps of a long stroke", 100, |random| pair(wander(random), wander(random))),
        generate("400 steps of scribble over a stroke", 20, |random| {
            pair(wander(random), scribble(random))
        }),
        generate("400 steps of a stroke over a scribble", 5, |random| {
            pair(scribble(random), wander(random))
        }),
    ];

    println!("\nMilliseconds an episode, and times faster than Python. Seed {seed}.\n");
    println!(
        "| Episodes | Python | Command line, 1 thread | All cores | Page, 1 checker | All cores |"
    );
    println!("| --- | ---: | ---: | ---: | ---: | ---: |");

    for Workload { name, mut episodes, repeats } in workloads {
        let once = write_lines(browser.scratch("once.jsonl"), episodes.clone());
        // The peer stops if its scores are not these, so the two are known to do the same work.
        let report: Value = serde_json::from_slice(&run_recount(recount, &once, &[])).unwrap();
        for (episode, ours) in episodes.iter_mut().zip(report["episodes"].as_array().unwrap()) {
            episode["expected"] = json!({"best_chamfer": ours["score"]});
        }
        let python_ms = python_ms(&write_lines(once, episodes.clone()));

        let count = episodes.len() * repeats;
        let numbered = episodes.iter().cycle().take(count).zip(0..).map(|(episode, id)| {
            json!({"id": id, "demo": episode["demo"], "attempt": episode["attempt"]})
        });
        let file = write_lines(browser.scratch("many.jsonl"), numbered);
        let cell = |total_ms: &dyn Fn() -> f64| {
            let ms = (0..ROUNDS).map(|_| total_ms()).fold(f64::INFINITY, f64::min) / count as f64;
            format!("{ms:.2} ({:.0}×)", python_ms / ms)
        };
        let cells = [
            cell(&|| command_line_ms(recount, &file, &["--jobs", "1"])),
            cell(&|| command_line_ms(recount, &file, &[])),
            cell(&|| page_ms(browser, &file, "#/none?workers=1", count)),
            cell(&|| page_ms(browser, &file, "#/none", count)),
        ];
        println!("| {name} | {python_ms:.0} | {} |", cells.join(" | "));
    }
}

fn python_ms(file: &Path) -> f64 {
    let output = python().arg(project("tests/peers/draw_baseline.py")).arg(file).output().unwrap();
    let printed = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success(), "{printed}{}", String::from_utf8_lossy(&output.stderr));
    1000.0 * printed.lines().last().unwrap().parse::<f64>().unwrap()
}

fn run_recount(recount: &str, file: &Path, options: &[&str]) -> Vec<u8> {
    let output =
        Command::new(recount).args(["check", "--json"]).arg(file).args(options).output().unwrap();
    assert!(output.status.success());
    output.stdout
}

fn command_line_ms(recount: &str, file: &Path, options: &[&str]) -> f64 {
    let start = Instant::now();
    run_recount(recount, file, options);
    1000.0 * start.elapsed().as_secs_f64()
}

/// From choosing the file to the last row, on a freshly loaded page.
fn page_ms(browser: &Browser, file: &Path, hash: &str, count: usize) -> f64 {
    browser.load(hash);
    browser.pick("#pick-files", &[file.to_owned()]);
    browser.wait_for_status("finished");
    browser.wait_for("$('[role=table]').ariaRowCount - 1", count);
    browser.eval("+$('#progress').dataset.elapsedMs").as_f64().unwrap()
}

fn pair(demo: Value, attempt: Value) -> Value {
    json!({"id": "generated", "demo": demo, "attempt": attempt})
}

fn board(random: &mut fastrand::Rng, goals: Vec<[f64; 2]>) -> Value {
    let actions: Vec<_> = goals.iter().map(|&[x, y]| [x, y, 1.0]).collect();
    json!({"board_angle": (random.f64() - 0.5) * 1.57, "pen_start": goals[0], "actions": actions})
}

/// A slow curve that keeps reaching new ground, so that every step changes the score.
fn wander(random: &mut fastrand::Rng) -> Value {
    let waves = [(); 2].map(|()| (0.02 + 0.04 * random.f64(), 6.0 * random.f64()));
    let goal =
        |step| waves.map(|(rate, phase)| 256.0 + 160.0 * (rate * f64::from(step) + phase).sin());
    board(random, (0..400).map(goal).collect())
}

/// Goals anywhere on and around the canvas, which ends up mostly ink.
fn scribble(random: &mut fastrand::Rng) -> Value {
    let goals = (0..400).map(|_| [(); 2].map(|()| random.f64() * 912.0 - 200.0)).collect();
    board(random, goals)
}
