//! The sample stores against their known verdicts.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use recount_tests::stores::{Draft, Generated, POOL, expected, public_key, sample};
use recount_tests::{check, project};
use serde_json::{Value, json};

use crate::{assert_close, column};

/// Each finding as `check seq unit`, without what does not apply.
pub fn places(findings: &Value) -> BTreeSet<String> {
    let place = |finding: &Value| {
        let parts = ["check", "seq", "unit_id"]
            .map(|field| &finding[field])
            .into_iter()
            .filter(|part| !part.is_null());
        parts.map(|part| part.to_string().replace('"', "")).collect::<Vec<_>>().join(" ")
    };
    findings.as_array().unwrap().iter().map(place).collect()
}

pub fn unchecked(report: &Value) -> BTreeSet<String> {
    column(report, "unchecked", "check")
        .as_array()
        .unwrap()
        .iter()
        .map(|check| check.as_str().unwrap().into())
        .collect()
}

pub fn set<const N: usize>(items: [&str; N]) -> BTreeSet<String> {
    items.map(String::from).into()
}

fn assert_duels(report: &Value, expected: &Value) {
    let records =
        expected["records"].as_array().unwrap().iter().filter(|record| record["kind"] == "duel");
    assert_eq!(report["duels"].as_array().unwrap().len(), records.clone().count());
    for (duel, record) in report["duels"].as_array().unwrap().iter().zip(records) {
        for field in ["seq", "wins", "losses", "ties", "void", "dethroned"] {
            assert_eq!(duel[field], record[field], "{field}");
        }
        for side in ["king", "challenger"] {
            let flat = json!({"average": record[format!("{side}_score")]});
            let scores = record.get(format!("{side}_scores")).unwrap_or(&flat).as_object().unwrap();
            scores.iter().for_each(|(skill, rate)| {
                assert_close(&duel[format!("{side}_scores")][skill], rate)
            });
        }
        assert_eq!([&duel["evidence"], &duel["claim"]], ["recounted", "confirmed"]);
    }
    assert_eq!(report["stores"][0]["tracks"][0]["king"]["repo"], expected["final_king"]);
}

#[test]
fn every_sample_gives_its_known_findings_and_no_others() {
    let scratch = tempfile::tempdir().unwrap();
    let (pool, sheet) = (project(POOL), scratch.path().join("five.toml"));
    fs::write(&sheet, "score_margin = 5.0\n").unwrap();
    assert_eq!(expected().len(), 32);
    for (name, expected) in expected() {
        let mut options = vec!["--json"];
        if let Some(key) = expected["validator_key"].as_str() {
            options.extend(["--key", key, "--pool", pool.to_str().unwrap()]);
        }
        if name == "store-margin" {
            options.extend(["--rules", sheet.to_str().unwrap()]);
        }
        let run = check(&[sample(&name, scratch.path())], &options);
        let (report, mut wanted) = (run.json(), places(&expected["failing_checks"]));
        // The pool shows this change too: the demonstration's angle is not the pool's.
        wanted
            .extend((name == "tampered/board-turn-too-small").then(|| "pool_draw 2 da-001".into()));
        assert_eq!(places(&report["findings"]), wanted, "{name}");
        let has_fault =
            wanted.iter().any(|place| !place.starts_with("torn_line") && place != "orphan_event");
        assert_eq!(run.status, i32::from(has_fault), "{name}");
        let faults =
            report["findings"].as_array().unwrap().iter().filter(|it| it["level"] == "fault");
        for fault in faults {
            let mut duels = report["duels"].as_array().unwrap().iter();
            assert!(
                !duels.any(|it| it["seq"] == fault["seq"] && it["claim"] == "confirmed"),
                "{name}"
            );
        }
        if expected["clean"] == true {
            assert_duels(&report, &expected);
            assert!(name == "store-b" || unchecked(&report) == set(["success_flags"]), "{name}");
        }
    }
}

#[test]
fn another_margin_is_a_fault_unless_a_rule_sheet_is_named_beside_the_numbers() {
    let scratch = tempfile::tempdir().unwrap();
    let (store, sheet) = (sample("store-margin", scratch.path()), scratch.path().join("five.toml"));
    assert_eq!(
        places(&check(&[&store], &["--json"]).json()["findings"]),
        set(["margin_constant 1", "margin_constant 2"])
    );
    fs::write(&sheet, "\u{feff}# as announced\r\nscore_margin = 5\r\n").unwrap();
    let report = check(&[&store], &["--json", "--rules", sheet.to_str().unwrap()]).json();
    assert!(
        report["duels"][0]["rules"].as_str().unwrap().ends_with("with the rule sheet five.toml")
    );
}

#[test]
fn what_was_not_given_is_listed_as_not_checked() {
    let scratch = tempfile::tempdir().unwrap();
    let store = sample("store-small", scratch.path());
    let report = check(&[&store], &["--json"]).json();
    assert_eq!(
        report["coverage"],
        "The arithmetic holds for all 3 duels; no episode could be re-run; the key is not pinned."
    );
    assert_eq!(unchecked(&report), set(["pinned_key", "pool_draw", "success_flags"]));

    fs::remove_dir_all(store.join("media")).unwrap();
    let run = check(&[&store], &["--json"]);
    assert_eq!(
        (run.status, unchecked(&run.json())),
        (0, set(["media_hash", "media_missing", "pinned_key", "pool_draw", "success_flags"]))
    );
}

#[test]
fn a_pinned_key_fails_a_store_that_is_unsigned_or_claims_an_unknown_schema() {
    let scratch = tempfile::tempdir().unwrap();
    let key = expected()["store-a"]["validator_key"].as_str().unwrap().to_uppercase();
    let signed = sample("store-small", scratch.path());
    assert_eq!(check(&[&signed], &["--key", &key]).status, 0);
    let manifest = fs::read_to_string(signed.join("manifest.json")).unwrap();
    fs::write(signed.join("manifest.json"), manifest.replace("\"schema\": 2", "\"schema\": 99"))
        .unwrap();
    for store in [&sample("store-b", scratch.path()), &signed] {
        assert_eq!(
            places(&check(&[store], &["--json", "--key", &key]).json()["findings"]),
            set(["pinned_key"])
        );
    }
    let browsed = check(&[&signed], &["--json"]);
    assert_eq!(
        (browsed.status, column(&browsed.json(), "duels", "claim")),
        (3, json!(vec!["unchecked"; 3]))
    );
}

#[test]
fn a_stale_head_is_a_fault_and_a_clone_s_quirks_are_not() {
    let scratch = tempfile::tempdir().unwrap();
    let store = sample("store-small", scratch.path());
    let edit = |path: &str, from, to| {
        fs::write(store.join(path), fs::read_to_string(store.join(path)).unwrap().replace(from, to))
            .unwrap()
    };
    edit("tracks/icil_1demo/index-0000.jsonl", "\n", "\r\n");
    let clip = fs::read_dir(store.join("media/1e")).unwrap().next().unwrap().unwrap().path();
    fs::write(clip, "version https://git-lfs.github.com/spec/v1\n").unwrap();
    let run = check(&[&store], &["--json"]);
    assert_eq!((run.status, &run.json()["findings"]), (2, &json!([])));

    edit("tracks/icil_1demo/head.json", "\"seq\": 4", "\"seq\": 3");
    assert_eq!(places(&check(&[&store], &["--json"]).json()["findings"]), set(["head_position"]));
}

#[test]
fn an_index_in_several_parts_is_read_to_its_end() {
    let scratch = tempfile::tempdir().unwrap();
    let store = Generated::new(2_001);
    let lay = |path: &str| {
        fs::create_dir_all(scratch.path().join(Path::new(path).parent().unwrap())).unwrap();
        fs::write(scratch.path().join(path), store.file(path).unwrap()).unwrap();
    };
    ["manifest.json", "tracks/icil_1demo/head.json"].into_iter().for_each(lay);
    (0..3).for_each(|part| lay(&format!("tracks/icil_1demo/index-000{part}.jsonl")));
    // With no event written, every record is reached and has that one fault.
    let findings = || places(&check(&[scratch.path()], &["--json"]).json()["findings"]);
    assert_eq!(findings(), (1..=2_002).map(|seq| format!("event_missing {seq}")).collect());
    fs::remove_file(scratch.path().join("tracks/icil_1demo/index-0001.jsonl")).unwrap();
    assert!(findings().is_superset(&set(["sequence", "event_missing 2002"])));
}

#[test]
fn hostile_fields_stay_text_in_every_export() {
    let scratch = tempfile::tempdir().unwrap();
    let store = scratch.path().join("hostile");
    Draft::of(&sample("store-small", scratch.path())).made_hostile().write(&store);
    let html = check(&[&store], &["--html"]).stdout;
    assert!(
        html.contains("&lt;img src=x")
            && !["<img", "<script", "href"].iter().any(|markup| html.contains(markup))
    );
    let csv = check(&[&store], &["--csv"]).stdout;
    assert!(csv.contains("\"'=cmd|") && !csv.contains(",\"="));
    for export in [html, csv] {
        assert!(
            [&public_key(), "schema 2, spec version 2", "Last record", "0.1.0"]
                .iter()
                .all(|text| export.contains(text))
        );
    }
}
