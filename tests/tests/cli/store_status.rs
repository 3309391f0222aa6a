//! The verification status of stores and duels: lost evidence, outcome-only evidence, rule sheets.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use recount_tests::duels::{Desk, EXPERT};
use recount_tests::stores::{VectorStore, sample};
use recount_tests::{check, project, unzip};
use serde_json::{Value, json};

use crate::column;
use crate::publishing::contents;
use crate::stores::{places, unchecked};

/// Media files are many and alike, so each store has only this many of them damaged.
const MEDIA_SAMPLE_COUNT: usize = 3;

fn write_vector_store(directory: &Path) -> PathBuf {
    let mut store = VectorStore::new(4);
    store.add_duel("second", [6, 2], None);
    store.add_duel("third", [3, 2], None);
    store.add_removal("retire", "first", None);
    store.write(directory);
    directory.to_owned()
}

/// Unpacks the stores of spec version 1001, and returns the ledger's path.
fn unpack_own_store(directory: &Path) -> PathBuf {
    unzip(&project("tests/fixtures/duel/own-1001.zip"), directory);
    directory.join("site")
}

/// The `seq` of each record whose evidence is lost if only `kept_length` bytes of `path` remain.
fn list_affected_records(
    files: &BTreeMap<PathBuf, Vec<u8>>,
    path: &Path,
    kept_length: usize,
) -> Vec<Value> {
    let find_file =
        |stem: &str| files.iter().find(|(path, _)| path.file_stem().unwrap() == stem).unwrap();
    let stem = path.file_stem().unwrap().to_str().unwrap();
    let (mut line_end, mut seqs) = (0, Vec::new());
    for line in str::from_utf8(find_file("index-0000").1).unwrap().lines() {
        line_end += line.len() + 1;
        let record: Value = serde_json::from_str(line.split('\t').next().unwrap()).unwrap();
        let is_affected = match stem {
            "manifest" => true,
            "head" => false,
            "index-0000" => kept_length < line_end - 1,
            // An event holds its own id and the hashes of its media.
            hash => str::from_utf8(find_file(record["event_id"].as_str().unwrap()).1)
                .unwrap()
                .contains(hash),
        };
        seqs.extend(is_affected.then(|| record["seq"].clone()));
    }
    seqs
}

/// Deletes and truncates each evidence file in turn. An intact store lies beside the damaged one,
/// so that one which is no longer recognized cannot pass as an input with nothing to check.
fn assert_lost_evidence_never_passes(store: &Path, seed: u64) {
    let (mut random, parent) = (fastrand::Rng::with_seed(seed), tempfile::tempdir().unwrap());
    write_vector_store(&parent.path().join("intact"));
    let damaged = parent.path().join("damaged");
    recount_tests::stores::copy(store, &damaged);
    assert_eq!(check(&[parent.path()], &["--json"]).status, 0);

    let files = contents(&damaged);
    let (mut media, mut paths): (Vec<_>, Vec<_>) = (files.keys())
        .filter(|path| !path.ends_with("queue.json") && !path.ends_with("index.html"))
        .partition(|path| path.starts_with(damaged.join("media")));
    random.shuffle(&mut media);
    paths.extend(media.into_iter().take(MEDIA_SAMPLE_COUNT));
    for path in paths {
        let bytes = &files[path];
        for kept_length in [None, Some(random.usize(..bytes.trim_ascii_end().len()))] {
            match kept_length {
                Some(length) => fs::write(path, &bytes[..length]).unwrap(),
                None => fs::remove_file(path).unwrap(),
            }
            let run = check(&[parent.path()], &["--json"]);
            let (report, case) = (run.json(), format!("{path:?} cut to {kept_length:?}"));
            assert_ne!(run.status, 0, "{case}");
            let affected = list_affected_records(&files, path, kept_length.unwrap_or(0));
            let is_damaged = |item: &&Value| item["source"].as_str().unwrap().contains("damaged");
            let list_damaged =
                |list: &str| report[list].as_array().unwrap().iter().filter(is_damaged);
            assert!(list_damaged("stores").all(|store| store["status"] != "verified"), "{case}");
            for duel in list_damaged("duels").filter(|duel| affected.contains(&duel["seq"])) {
                assert!(duel["claim"] != "confirmed" && duel["status"] != "verified", "{case}");
            }
        }
        fs::write(path, bytes).unwrap();
    }
}

#[test]
fn a_signed_store_that_lost_evidence_never_passes() {
    let scratch = tempfile::tempdir().unwrap();
    assert_lost_evidence_never_passes(&sample("store-small", scratch.path()), 1);
}

#[test]
fn a_schema_6_store_that_lost_evidence_never_passes() {
    let scratch = tempfile::tempdir().unwrap();
    assert_lost_evidence_never_passes(&write_vector_store(scratch.path()), 2);
}

#[test]
fn an_own_store_that_lost_evidence_never_passes() {
    // Experts finish early, which keeps the repeated audits quick.
    let desk = Desk::crowned();
    desk.play("duel", "smoke", 0, [EXPERT, EXPERT]);
    desk.publish("--duel duel");
    for name in ["viewer", ".recount-work"] {
        _ = fs::remove_dir_all(desk.path("site").join(name));
    }
    assert_lost_evidence_never_passes(&desk.path("site"), 3);
}

#[test]
fn an_own_store_without_media_shows_no_crown_or_rank_as_verified() {
    let scratch = tempfile::tempdir().unwrap();
    let ledger = unpack_own_store(scratch.path());
    fs::remove_dir_all(ledger.join("media")).unwrap();
    let run = check(&[&ledger], &["--json"]);
    assert_eq!((run.status, &run.json()["stores"][0]["status"]), (3, &json!("inconclusive")));
    assert_eq!(column(&run.json(), "duels", "status"), json!(["inconclusive", "inconclusive"]));
    let table = check(&[&ledger], &[]).stdout;
    assert!(table.contains("held, not verified") && !table.contains("holds"), "{table}");

    let leaderboard = scratch.path().join("sea");
    fs::remove_dir_all(leaderboard.join("media")).unwrap();
    let run = check(&[&leaderboard], &["--json"]);
    let standing = &run.json()["stores"][0]["tracks"][0]["standings"][0];
    assert_eq!(
        json!([run.status, standing["claim"], standing["rank"]]),
        json!([3, "unchecked", null])
    );
}

#[test]
fn a_store_is_no_better_than_a_record_that_is_not_a_duel() {
    let mut store = VectorStore::new(5);
    store.spec_version = 4;
    store.add_duel("second", [6, 2], None);
    let directory = tempfile::tempdir().unwrap();
    store.write(directory.path());
    let run = check(&[directory.path()], &["--json"]);
    let report = run.json();
    assert_eq!(
        json!([run.status, report["stores"][0]["status"], report["duels"][0]["status"]]),
        json!([3, "inconclusive", "verified"])
    );
    assert!(report["coverage"].as_str().unwrap().contains("1 other record is inconclusive"));
}

#[test]
fn outcome_only_evidence_lists_its_success_flags_as_not_checked_in_every_export() {
    let scratch = tempfile::tempdir().unwrap();
    for store in
        [sample("store-a", scratch.path()), write_vector_store(&scratch.path().join("vector"))]
    {
        for options in [&[][..], &["--json"], &["--csv"], &["--html"]] {
            let run = check(&[&store], options);
            assert_eq!(run.status, 0);
            assert!(run.stdout.contains("the success flags are as reported"), "{options:?}");
        }
    }
    let own = check(&[unpack_own_store(&scratch.path().join("own"))], &["--json"]).json();
    assert!(!unchecked(&own).contains("success_flags"));
}

fn check_with_sheet(store: &Path, sheet_text: &str) -> (i32, Value) {
    let directory = tempfile::tempdir().unwrap();
    let sheet = directory.path().join("sheet.toml");
    fs::write(&sheet, sheet_text).unwrap();
    let run = check(&[store], &["--json", "--rules", sheet.to_str().unwrap()]);
    (run.status, run.json())
}

#[test]
fn a_claim_made_under_other_tolerances_than_the_sheets_is_unchecked_and_no_fault() {
    let scratch = tempfile::tempdir().unwrap();
    let (signed, own) =
        (sample("store-a", scratch.path()), unpack_own_store(&scratch.path().join("own")));
    let vector = write_vector_store(&scratch.path().join("vector"));
    for (store, sheet_text) in [
        (&signed, "score_margin = 5"),
        (&signed, "void_limit = 0"),
        (&signed, "chamfer_threshold_px = 2"),
        (&signed, "chamfer_threshold_px = 8"),
        (&vector, "score_margin = 5"),
        (&own, "score_margin = 0"),
    ] {
        let (status, report) = check_with_sheet(store, sheet_text);
        assert_eq!((status, &report["findings"]), (3, &json!([])), "{sheet_text}");
        assert_eq!(report["stores"][0]["rule_sheet"], "sheet.toml");
        for duel in report["duels"].as_array().unwrap() {
            let is_named = duel["rules"].as_str().unwrap().contains("sheet.toml");
            assert_eq!(
                duel["claim"],
                if is_named { "unchecked" } else { "confirmed" },
                "{sheet_text}"
            );
        }
    }
}

#[test]
fn our_own_count_follows_the_sheet() {
    let scratch = tempfile::tempdir().unwrap();
    // The challengers lead by 12.5 and 3.125 points.
    let (_, report) =
        check_with_sheet(&write_vector_store(&scratch.path().join("vector")), "score_margin = 5");
    assert_eq!(column(&report, "duels", "dethroned"), json!([true, false]));
    assert_eq!(column(&report, "duels", "claim"), json!(["confirmed", "unchecked"]));

    let (_, report) =
        check_with_sheet(&sample("store-a", scratch.path()), "chamfer_threshold_px = 0");
    let duels = report["duels"].as_array().unwrap();
    assert!(duels.iter().all(|duel| duel["king_scores"]["draw_anything"] == 0.0));
}

#[test]
fn a_sheet_that_changes_nothing_is_not_named_and_none_hides_a_fault() {
    let scratch = tempfile::tempdir().unwrap();
    let store = sample("store-a", scratch.path());
    let unchanged =
        check_with_sheet(&store, "score_margin = 3\nvoid_limit = 0.5\nchamfer_threshold_px = 4");
    assert_eq!(unchanged, (0, check(&[&store], &["--json"]).json()));

    for (name, expected) in
        [("wrong-crown", "crown_rule"), ("metric-contradicts-flag", "metric_vs_flag")]
    {
        let store = sample(&format!("tampered/{name}"), scratch.path());
        let (status, report) =
            check_with_sheet(&store, "score_margin = 50\nchamfer_threshold_px = 1");
        let findings = places(&report["findings"]);
        assert_eq!(findings, places(&check(&[&store], &["--json"]).json()["findings"]));
        assert!(status == 1 && findings.iter().any(|it| it.starts_with(expected)), "{name}");
    }
}

#[test]
fn a_sheet_whose_settings_a_store_does_not_use_is_refused() {
    let desk = Desk::default();
    unpack_own_store(&desk.path(""));
    write_vector_store(&desk.path("vector"));
    for (store, sheet_text) in [
        ("sea", "score_margin = 5"),
        ("real-2020", "void_limit = 0"),
        ("vector", "chamfer_threshold_px = 2"),
    ] {
        fs::write(desk.path("sheet.toml"), sheet_text).unwrap();
        assert!(desk.run(&format!("check {store} --rules sheet.toml"), 2).contains("--rules"));
    }
}
