//! Deleting or truncating the evidence for a claim never leaves it confirmed, or the exit status 0.
//! Stores have the same property in `store_status.rs`.

use std::fs;
use std::path::Path;

use fastrand::Rng;
use recount_tests::duels::Desk;
use recount_tests::real::Scratch;
use recount_tests::{cases, check, project, python, write_lines};
use serde_json::{Value, json};

use super::check_json;

const TRUNCATIONS_PER_FILE: usize = 4;

/// Whether the claim at the JSON `pointer` is confirmed. An absent one is not.
fn is_confirmed(report: &Value, pointer: &str) -> bool {
    report.pointer(pointer).is_some_and(|claim| claim == "confirmed")
}

#[track_caller]
fn assert_not_passed(input: &Path, pointer: &str, damage: &str) {
    let (status, report) = check_json(input);
    assert!(
        status != 0 && !is_confirmed(&report, pointer),
        "{damage}: exit status {status}, {report}"
    );
}

/// Deletes each of `evidence` in turn, and truncates it at random lengths, within a line and at the
/// end of one. The claim at `pointer` must be confirmed before, and never after.
#[track_caller]
fn assert_files_are_needed(input: &Path, evidence: &[&str], pointer: &str) {
    let (status, report) = check_json(input);
    assert!(status == 0 && is_confirmed(&report, pointer), "exit status {status}, {report}");
    let mut random = Rng::with_seed(15);
    for name in evidence {
        let path = input.join(name);
        let bytes = fs::read(&path).unwrap();
        fs::remove_file(&path).unwrap();
        assert_not_passed(input, pointer, &format!("{name} deleted"));
        for _ in 0..TRUNCATIONS_PER_FILE {
            let length = random.usize(..bytes.trim_ascii_end().len());
            let line_start = bytes[..length]
                .iter()
                .rposition(|&byte| byte == b'\n')
                .map_or(0, |index| index + 1);
            for length in [length, line_start] {
                fs::write(&path, &bytes[..length]).unwrap();
                assert_not_passed(input, pointer, &format!("{name} truncated to {length} bytes"));
            }
        }
        fs::write(&path, bytes).unwrap();
    }
}

/// Writes copies of the npz `source` into `directory`, with every array cut to its first rows, to
/// its first and last row, or with one array in `required` deleted.
fn write_damaged_copies(source: &Path, directory: &Path, required: &[&str]) {
    const SCRIPT: &str = "import sys, numpy as np
source, directory, *required = sys.argv[1:]
arrays = dict(np.load(source))
meta = arrays.pop('meta')
save = lambda name, kept: np.savez(f'{directory}/{name}', meta=meta, **kept)
for index, share in enumerate(np.random.default_rng(15).uniform(0, 0.6, 3)):
    save(f'truncated-{index}', {name: rows[:int(share * len(rows))] for name, rows in arrays.items()})
save('ends-only', {name: rows[[0, -1]] for name, rows in arrays.items()})
for deleted in required:
    save(f'without-{deleted}', {name: rows for name, rows in arrays.items() if name != deleted})";
    assert!(
        python()
            .args(["-c", SCRIPT])
            .args([source, directory])
            .args(required)
            .status()
            .unwrap()
            .success()
    );
}

#[test]
fn an_episode_file_needs_its_bytes_and_its_rows() {
    for (zip, name, required) in [
        ("our-pick-and-place", "expert/pp-003.npz", &["actions"][..]),
        ("our-pick-and-place", "replay/pp-003.npz", &["actions"]),
        ("our-real-2020", "trial-001.npz", &["actions"]),
        ("our-chamber", "expert/chamber-000.npz", &["actions"]),
        (
            "sea-state-logs",
            "steady/clean.npz",
            &["time", "lid", "component", "tool", "gripper", "fingers"],
        ),
    ] {
        let files = Scratch::of(&format!("public/examples/{zip}.zip"));
        let [original, damaged] = [(); 2].map(|()| tempfile::tempdir().unwrap());
        fs::copy(files.path(name), original.path().join("episode.npz")).unwrap();
        assert_files_are_needed(original.path(), &["episode.npz"], "/episodes/0/claim");
        write_damaged_copies(&files.path(name), damaged.path(), required);
        for entry in fs::read_dir(damaged.path()).unwrap() {
            let path = entry.unwrap().path();
            assert_not_passed(&path, "/episodes/0/claim", &format!("{zip}: {}", path.display()));
        }
    }
}

#[test]
fn a_claimed_failure_needs_the_episode_played_to_its_end() {
    let zip = "public/examples/our-pick-and-place.zip";
    let truncate = "a = {'actions': a['actions'][:7]}; meta.pop('hashes', None); meta['claimed'] = {'success': False}";
    for (edit, expected) in [
        (truncate.to_owned(), (3, json!("unchecked"))),
        (format!("{truncate}; meta['error'] = 'out of memory'"), (0, json!("confirmed"))),
    ] {
        let (status, mut report) = crate::worlds::edited_in(zip, "expert/pp-003", &edit).check();
        assert_eq!((status, report["episodes"][0]["claim"].take()), expected, "{edit}");
    }
}

#[test]
fn a_drawings_claim_needs_the_actions_up_to_its_best_step() {
    let (directory, mut random) = (tempfile::tempdir().unwrap(), Rng::with_seed(15));
    let successes = cases().into_iter().filter(|case| case["expected"]["success"] == true);
    let claimed: Vec<_> = (successes.take(20))
        .map(|mut case| {
            case["claimed"] = json!({"success": true, "score": case["expected"]["best_chamfer"]});
            case
        })
        .collect();
    let path = write_lines(directory.path().join("drawings.jsonl"), claimed.clone());
    let (status, report) = check_json(&path);
    assert_eq!((status, &report["summary"]["confirmed"]), (0, &json!(20)));
    let truncated = claimed.into_iter().zip(report["episodes"].as_array().unwrap()).map(
        |(mut case, result)| {
            // Well before the best step, so that the difference exceeds the claim's rounding.
            let best_step = result["decisive_step"].as_u64().unwrap() as usize;
            case["attempt"]["actions"]
                .as_array_mut()
                .unwrap()
                .truncate(random.usize(..best_step / 2));
            case
        },
    );
    let (status, report) = check_json(write_lines(path, truncated.collect::<Vec<_>>()));
    assert!(status != 0 && report["summary"]["confirmed"] == 0, "{}", report["summary"]);
}

#[test]
fn a_libero_demo_needs_its_bytes() {
    let bytes = fs::read(project("public/examples/can-in-basket.hdf5")).unwrap();
    let (file, mut random) =
        (tempfile::Builder::new().suffix(".hdf5").tempfile().unwrap(), Rng::with_seed(15));
    let confirmed_count = |path: &Path| {
        let run = check(&[path], &["--json"]);
        (run.status, run.json()["summary"]["confirmed"].as_u64().unwrap())
    };
    fs::write(&file, &bytes).unwrap();
    let (_, whole_count) = confirmed_count(file.path());
    assert!(whole_count > 0);
    for _ in 0..8 {
        let length = random.usize(..bytes.len() / 2);
        fs::write(&file, &bytes[..length]).unwrap();
        let (status, count) = confirmed_count(file.path());
        assert!(
            status == 2 && count < whole_count,
            "{length} bytes: exit status {status}, {count} confirmed"
        );
    }
}

#[test]
fn an_evaluators_result_needs_every_log_and_the_goals() {
    let files = Scratch::of("public/examples/real-2020-run.zip");
    let evidence = ["trial-04.csv", "trial-05.csv", "trial-06.csv", "goals.json"];
    assert_files_are_needed(files.root(), &evidence, "/runs/0/claim");

    let mut random = Rng::with_seed(15);
    for name in &evidence[..3] {
        let text = files.text(name);
        files.edit_log(name, |table| {
            let first = random.usize(..table.rows.len() - 10);
            table.rows.drain(first..first + 10);
        });
        assert_not_passed(files.root(), "/runs/0/claim", &format!("10 rows of {name} deleted"));
        files.write(name, text);
    }
}

#[test]
fn a_total_for_a_whole_run_is_not_confirmed_by_one_trial_that_equals_it() {
    let files = Scratch::of(recount_tests::real::BOARD);
    let run = "round-2/scripted-lifter";
    let directory = tempfile::tempdir().unwrap();
    fs::copy(project(recount_tests::real::S7_GOALS), directory.path().join("goals.npy.npz"))
        .unwrap();
    fs::copy(files.path(&format!("{run}/trial-1.npz")), directory.path().join("trial-1.npz"))
        .unwrap();
    let score = check_json(directory.path()).1["runs"][0]["score"].take();
    fs::write(directory.path().join("evaluation.json"), json!({"score_total": score}).to_string())
        .unwrap();
    assert_not_passed(directory.path(), "/runs/0/claim", "three of four trials deleted");
}

#[test]
fn a_run_folders_score_needs_its_events() {
    let files = Scratch::of("tests/fixtures/sea/recorded-run.zip");
    assert_files_are_needed(
        files.root(),
        &["run/env_0000/episode_000000/events.jsonl"],
        "/episodes/0/claim",
    );
}

#[test]
fn a_signed_entry_needs_its_zip() {
    let (store, files) = (Desk::default(), Scratch::of("public/examples/sea-state-logs.zip"));
    store.publish(&format!("--entry {}", files.path("steady").display()));
    let record = &recount_tests::stores::Draft::of(&store.path("site")).records[0].0;
    let zip = formats::store::media_path(record["entry"]["files_sha256"].as_str().unwrap(), "zip")
        .unwrap();
    assert_files_are_needed(&store.path("site"), &[&zip], "/stores/0/tracks/0/standings/0/claim");
}
