//! Times our worlds beside PyBullet and MuJoCo, and rates the scripted entrants on fresh seeds.

use std::fs;
use std::path::Path;
use std::process::Command;

use recount_tests::browser::Browser;
use recount_tests::worlds::{drifts, random_placement, random_trial, save_placement, save_trial};
use recount_tests::{measure, project, setting};
use serde_json::{Value, json};
use sim_core::place::tabletop::{Group, Unit, UnitId};
use sim_core::real::{GoalId, GoalType, Mode, Object};
use sim_core::scene::Model;
use sim_core::tape::Tape;
use worlds::rig::arms::{Arm, KUKA, PANDA};
use worlds::{place, real};

use crate::mjcf::mjcf;

pub fn run(recount: &str, browser: &Browser) {
    let first = fastrand::u32(..1 << 31);
    println!("\nOur worlds, from seed {first}. Microseconds a step, or an action.\n");
    println!(
        "| Episodes | Steps | PyBullet | MuJoCo | Command line, 1 thread | Page, 1 checker | All cores |"
    );
    println!("| --- | ---: | ---: | ---: | ---: | ---: | ---: |");
    let row = |name: &str, folder: &Path, tapes: Vec<(Model, Tape)>, arm: &Arm| {
        let steps: usize = tapes.iter().map(|(_, tape)| tape.steps.len() - 1).sum();
        let peers = peer_micros(&browser.scratch("scenes.json"), &tapes, arm);
        let best = |time: &dyn Fn() -> f64| {
            1e6 * (0..3).map(|_| time()).fold(f64::INFINITY, f64::min) / steps as f64
        };
        let native = best(&|| measure(&[recount, "check", "--json", "--jobs", "1"], folder).0);
        let [one, all] =
            ["&workers=1", ""].map(|workers| best(&|| page_secs(browser, folder, workers)));
        let [pybullet, mujoco] = ["pybullet", "mujoco"]
            .map(|peer| peers[peer].as_f64().map_or(String::new(), |it| format!("{it:.0}")));
        println!(
            "| {name} | {steps} | {pybullet} | {mujoco} | {native:.0} | {one:.0} | {all:.0} |"
        );
        fs::remove_dir_all(folder).unwrap();
    };
    let folder = browser.scratch("worlds");
    for (name, mode) in [
        ("REAL 2020, random pushes", Mode::MacroAction),
        ("REAL 2020, random joints", Mode::Joints),
    ] {
        let trials = (first..first + 12).map(|seed| {
            let trial = random_trial(seed, mode, &mut |_| {});
            save_trial(&folder, seed, &trial);
            (sim_core::real::world::model(&Object::ALL), trial.tape)
        });
        row(name, &folder, trials.collect(), &KUKA);
    }
    let expert = |seed| place::Entrant::Expert.attempt(&Unit::draw(UnitId::of_seed(seed))).ok();
    let random = |seed| random_placement(seed, &mut |_, _| {});
    type Play<'a> = &'a dyn Fn(u32) -> Option<place::Episode>;
    let cases: [(_, u32, Play); 2] =
        [("Pick and place, the expert", 168, &expert), ("Pick and place, random", 42, &random)];
    for (name, count, play) in cases {
        let episodes = (first..first + count).filter_map(|seed| {
            let episode = play(seed)?;
            save_placement(&folder, seed, &episode);
            Some((episode.start.model(), episode.tape))
        });
        row(name, &folder, episodes.collect(), &PANDA);
    }
    rate_entrants(first);
    compare_with_pybullet();
}

/// The peers' motors follow our joints through the first few episodes.
fn peer_micros(path: &Path, tapes: &[(Model, Tape)], arm: &Arm) -> Value {
    let scenes = tapes.iter().take(12).map(|(model, tape)| {
        json!({"mjcf": mjcf(model, arm), "states": tape.states.chunks(tape.width()).collect::<Vec<_>>()})
    });
    fs::write(path, Value::from_iter(scenes).to_string()).unwrap();
    let mut peers = Command::new(setting("RECOUNT_ENGINES", "python3"));
    // MuJoCo leaves a log where it runs.
    peers.current_dir(path.parent().unwrap());
    let output = peers.arg(project("tests/peers/physics_baseline.py")).arg(path).output().unwrap();
    let printed = String::from_utf8_lossy(&output.stdout);
    let line = printed.lines().find_map(|line| Some(&line[line.find('{')?..]));
    serde_json::from_str(
        line.unwrap_or_else(|| panic!("{}", String::from_utf8_lossy(&output.stderr))),
    )
    .unwrap()
}

/// From choosing the folder to the last row, on a fresh load.
fn page_secs(browser: &Browser, folder: &Path, workers: &str) -> f64 {
    browser.load(&format!("#/episodes?source=local.worlds{workers}"));
    browser.pick("#pick-folder", &[folder.to_owned()]);
    browser.expect("#coverage", "claims were confirmed");
    browser.wait_for("$('#progress').dataset.status != 'running' && !$('#coverage').textContent.includes('depart')", true);
    browser.eval("Number($('#progress').dataset.elapsedMs)").as_f64().unwrap() / 1000.0
}

fn rate_entrants(first: u32) {
    println!(
        "\nUnits solved, of 100. A void one counts as unsolved.\n\n| Entrant | Spatial | Environment | Object |\n| --- | ---: | ---: | ---: |"
    );
    for entrant in [place::Entrant::Expert, place::Entrant::Replay, place::Entrant::Idle] {
        let [spatial, environment, object] = Group::ALL.map(|group| {
            let units = (first..first + 100).map(|seed| Unit::draw(UnitId { seed, group }));
            units.filter(|unit| entrant.attempt(unit).is_ok_and(|it| it.success)).count()
        });
        println!("| {entrant:?} | {spatial} | {environment} | {object} |");
    }
    for (entrant, kind) in
        [(real::Entrant::Pusher, GoalType::Flat), (real::Entrant::Lifter, GoalType::Shelf)]
    {
        let goals =
            (first..first + 100).map(|seed| real::draw_goal(GoalId { seed, kind, objects: 1 }));
        let near = goals.filter(|goal| entrant.attempt(goal.clone(), 10_000).score > 0.5).count();
        println!(
            "\n{entrant:?}: the cube ends within 5 cm on {near} of 100 {} goals.",
            kind.name()
        );
    }
}

fn compare_with_pybullet() {
    println!(
        "\nCentimetres from PyBullet.\n\n| Trial | Pushes | Palm: median | 90% | Most | Objects after one push | At the end | Our score | PyBullet's |"
    );
    println!("| --- | ---: | ---: | ---: | ---: | --- | --- | ---: | ---: |");
    let listed = |metres: &[f64]| {
        metres.iter().map(|it| format!("{:.1}", 100.0 * it)).collect::<Vec<_>>().join(", ")
    };
    for it in drifts() {
        let [median, most_of, most] = [0.5, 0.9, 1.0]
            .map(|share| listed(&[it.palm_m[((it.palm_m.len() - 1) as f64 * share) as usize]]));
        let ([ours, theirs], [first, last]) =
            (it.scores, [&it.after_one_push_m, &it.at_the_end_m].map(|it| listed(it)));
        println!(
            "| {} | {} | {median} | {most_of} | {most} | {first} | {last} | {ours:.3} | {theirs:.3} |",
            it.trial, it.pushes
        );
    }
}
