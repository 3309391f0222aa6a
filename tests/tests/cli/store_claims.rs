//! What the report says that it has confirmed of a store, which must be no more than it has.

use std::fs;
use std::path::Path;

use recount_tests::host::{Host, Reply};
use recount_tests::stores::{Generated, LEDGER, copy, sample};
use recount_tests::{check, project};
use serde_json::{Value, json};

use crate::store_edits::{HEAD, INDEX, audit, edit_json};
use crate::stores::places;
use crate::{assert_none_missed, column, edit_text, missed};

#[track_caller]
fn assert_covers(report: &Value, clauses: &[&str]) {
    let coverage = report["coverage"].as_str().unwrap().to_lowercase();
    assert!(clauses.iter().all(|clause| coverage.contains(clause)), "{coverage}");
}

#[test]
fn a_fault_is_counted_and_contradicts_its_own_duel_alone() {
    let (_, report) = audit(|it| it.records[2].0["decided"] = 7.into(), |_| {});
    assert_covers(&report, &["the audit finds 1 fault", "5 of 6 duels are recounted"]);
    let mut claims = ["confirmed"; 6];
    claims[1] = "contradicted";
    assert_eq!(column(&report, "duels", "claim"), json!(claims));
}

#[test]
fn a_key_is_called_pinned_only_if_it_is_the_stores_and_its_signatures_hold() {
    let (_, sound) = audit(|_| {}, |_| {});
    assert_covers(&sound, &["holds for all 6 duels", "the key is the pinned one"]);
    let other_key =
        check(&[project(LEDGER)], &["--json", "--key", &recount_tests::stores::public_key()])
            .json();
    assert_covers(&other_key, &["it is not signed by the pinned key"]);
    let pinned = [&sound, &other_key].map(|it| &it["stores"][0]["key_is_pinned"]);
    assert_eq!(pinned, [true, false]);

    let forge =
        |it: &Path| edit_text(it.join(INDEX), |text| text.replacen("\"wins\":", "\"wins\":1", 1));
    assert_covers(&audit(|_| {}, forge).1, &["its signatures do not all hold"]);
}

#[test]
fn an_index_that_arrives_cut_short_is_an_error_and_no_fault() {
    let ledger = project(LEDGER);
    let host = Host::start(move |path, _| {
        let mut reply = Reply::file(&ledger, path);
        reply.body.truncate(reply.body.len() - if path.ends_with(INDEX) { 300 } else { 0 });
        reply
    });
    let run = check(&[&host.url], &["--json"]);
    let cut = run.json();
    assert_eq!((run.status, &cut["findings"]), (2, &json!([])));
    assert!(cut["errors"].to_string().contains("before the head's record"));
    assert_covers(&cut, &["5 of 5 duels", "the index is not all read", "1 file could not be read"]);
}

#[test]
fn duels_of_an_unknown_schema_are_said_not_to_be_recounted() {
    let (_, unknown) = audit(|it| it.manifest["schema"] = 99.into(), |_| {});
    assert_covers(&unknown, &["0 of 6 duels", "6 could not be recounted"]);
}

#[test]
fn the_table_of_checks_tells_a_failure_from_a_pass_and_from_one_not_run() {
    let scratch = tempfile::tempdir().unwrap();
    copy(&project(LEDGER), scratch.path());
    edit_json(&scratch.path().join(HEAD), "/block", json!(1));
    edit_text(scratch.path().join(INDEX), |text| format!("{text}{{"));
    let page = check(&[scratch.path()], &["--html"]).stdout;
    for (status, name) in [
        ("fails", "head_position"),
        ("warning", "torn_line"),
        ("holds", "signature"),
        ("not checked", "pinned_key"),
    ] {
        assert!(page.contains(&format!("<td>{status}</td><td>{name}</td>")), "{name}");
    }
}

#[test]
fn what_signatures_are_said_to_cover_goes_by_the_schema() {
    let scratch = tempfile::tempdir().unwrap();
    for (name, words) in [
        ("store-small", "Signatures cover only the index lines"),
        ("store-b", "Nothing in a schema 6 store is signed"),
    ] {
        let report = check(&[sample(name, scratch.path())], &["--json"]).json();
        assert!(report["stores"][0]["signature_scope"].as_str().unwrap().starts_with(words));
    }
}

#[test]
fn an_old_head_hides_no_later_part_of_the_index_at_an_address() {
    let store = Generated::new(1_001);
    let host = Host::start(move |path, _| {
        let path = path.trim_start_matches('/');
        Reply::found(match path {
            HEAD => Some(json!({"seq": 1}).to_string().into()),
            _ => store.file(path).filter(|_| !path.starts_with("events/")),
        })
    });
    let report = check(&[&host.url], &["--json"]).json();
    assert!(places(&report["findings"]).contains("event_missing 1002"));
}

#[test]
fn a_part_of_the_index_holds_no_more_than_its_thousand_records() {
    let (store, scratch) = (Generated::new(1_000), tempfile::tempdir().unwrap());
    let second = INDEX.replace("0000", "0001");
    fs::create_dir_all(scratch.path().join(INDEX).parent().unwrap()).unwrap();
    for (path, parts) in [("manifest.json", &["manifest.json"][..]), (INDEX, &[INDEX, &second])] {
        let bytes: Vec<_> = parts.iter().flat_map(|part| store.file(part).unwrap()).collect();
        fs::write(scratch.path().join(path), bytes).unwrap();
    }
    let report = check(&[scratch.path()], &["--json"]).json();
    assert_none_missed([missed(&report, "sequence 1001", "does not belong")]);
}
