//! `check`, `publish` and the signed leaderboard rank alike, and carry an entry's findings.

use std::collections::BTreeMap;
use std::fs;

use recount_tests::duels::Desk;
use recount_tests::project;
use recount_tests::real::{BOARD, S7_GOALS, Scratch};
use recount_tests::stores::Draft;
use serde_json::{Value, json};

use super::{check_json, select_fields};
use crate::column;
use crate::worlds::edited_in;

const LOGS: &str = "public/examples/sea-state-logs.zip";

/// Publishes the runs `ids` of `files` in order. Returns what `publish` printed for each.
fn publish_runs(store: &Desk, files: &Scratch, ids: &[&str]) -> Vec<String> {
    let publish_run = |id: &&str| {
        let goals = files.path(id).join("goals-REAL2020-s7-2-1-1-3.npy.npz");
        fs::copy(project(S7_GOALS), &goals).unwrap();
        let output = store.publish(&format!("--entry {}", files.path(id).display()));
        fs::remove_file(goals).unwrap();
        output
    };
    ids.iter().map(publish_run).collect()
}

/// The signed standings, by record number.
fn audit_standings(store: &Desk) -> (i32, BTreeMap<u64, Value>) {
    let (status, report) = check_json(store.path("site"));
    let standings = report["stores"][0]["tracks"][0]["standings"].as_array().unwrap();
    (status, standings.iter().map(|row| (row["seq"].as_u64().unwrap(), row.clone())).collect())
}

/// Deletes every run of the sample competition but `ids`.
fn keep_runs(ids: &[&str]) -> Scratch {
    let files = Scratch::of(BOARD);
    for round in ["round-1", "round-2", "final"] {
        for entry in fs::read_dir(files.path(round)).unwrap() {
            let id = format!("{round}/{}", entry.unwrap().file_name().display());
            if !ids.contains(&&*id) {
                files.remove(&id);
            }
        }
    }
    files
}

#[test]
fn the_signed_leaderboard_has_the_ranks_of_check() {
    let runs = [
        ("round-2/scripted-cube-lifter", "scripted-lifter", Some(1)),
        ("round-2/scripted-pusher", "\u{c9}quipe", Some(2)),
        ("round-2/scripted-idle", "e\u{301}quipe ", None),
        ("final/scripted-lifter-1", "scripted-lifter", None),
        ("final/scripted-lifter-3", "Scripted-Lifter", None),
        ("final/scripted-lifter-4", "scripted-lifter", None),
        ("final/scripted-lifter-5", "SCRIPTED-LIFTER", None),
        ("final/scripted-idle-1", "scripted-idle", None),
    ];
    let ids = runs.map(|(id, ..)| id);
    let files = keep_runs(&ids);
    for (id, entrant, _) in runs {
        files.edit_json(&format!("{id}/run.json"), |declaration| {
            declaration["entrant"] = entrant.into()
        });
    }
    let (_, report) = files.check();
    let find_run =
        |id: &str| report["runs"].as_array().unwrap().iter().find(|run| run["id"] == id).unwrap();
    for (id, _, rank) in &runs[..3] {
        assert_eq!(find_run(id)["rank"], json!(rank), "{id}");
    }
    assert!(find_run(ids[6])["unranked_because"].as_str().unwrap().contains("three scored"));
    assert!(find_run(ids[7])["unranked_because"].as_str().unwrap().contains("top ten"));

    let store = Desk::default();
    let outputs = publish_runs(&store, &files, &ids);
    assert!(outputs[1].contains("Its rank is 2."), "{}", outputs[1]);
    assert!(outputs[6].contains("three scored"), "{}", outputs[6]);
    let (_, standings) = audit_standings(&store);
    for (id, standing) in ids.iter().zip(standings.values()) {
        let expected = find_run(id)["rank"].as_u64().map(|rank| rank.to_string());
        assert_eq!(standing["rank"], json!(expected), "{id}");
    }
}

#[test]
fn equal_totals_are_ranked_by_the_2d_mean_everywhere() {
    // A total is a sum, so only the 2D mean tells two entries of one total apart.
    let store = Desk::default();
    let ids = ["round-2/scripted-pusher", "round-2/scripted-cube-lifter"];
    publish_runs(&store, &keep_runs(&ids), &ids);
    let mut entries: Vec<formats::store::BoardEntry> =
        (Draft::of(&store.path("site")).records.iter())
            .map(|(record, _)| serde_json::from_value(record["entry"].clone()).unwrap())
            .collect();
    for (entry, score_2d) in entries.iter_mut().zip([0.25, 0.5]) {
        entry.score_range = [0.4; 2];
        entry.ranking.as_mut().unwrap().score_2d = Some(score_2d);
    }
    let numbered: Vec<_> = (1..).zip(&entries).collect();
    let ranks = audit::store::own::board::rank_entries(formats::store::REAL_TRACK, &numbered);
    assert_eq!(
        ranks.into_iter().map(|rank| rank.unwrap().to_string()).collect::<Vec<_>>(),
        ["2", "1"]
    );
}

#[test]
fn unnumbered_submissions_are_taken_in_numeric_order() {
    let ids = [1, 3, 4, 5].map(|number| format!("final/scripted-lifter-{number}"));
    let files = keep_runs(&ids.each_ref().map(String::as_str));
    for (id, name) in ids.iter().zip(["run-1", "run-02", "run-3", "run-4"]) {
        files.edit_json(&format!("{id}/run.json"), |declaration| {
            declaration["submission"] = Value::Null
        });
        fs::rename(files.path(id), files.path(&format!("final/{name}"))).unwrap();
    }
    let (_, report) = files.check();
    let is_fourth =
        |run: &&Value| run["unranked_because"].as_str().is_some_and(|text| text.contains("three"));
    let fourth: Vec<_> =
        report["runs"].as_array().unwrap().iter().filter(is_fourth).map(|run| &run["id"]).collect();
    assert_eq!(fourth, ["final/run-4"]);
}

#[test]
fn spellings_of_a_team_are_one_team() {
    let directory = tempfile::tempdir().unwrap();
    for (log, entrant) in [("clean", "Team A"), ("helped", "Team A "), ("near-miss", "team a")] {
        let files =
            edited_in(LOGS, &format!("steady/{log}"), &format!("meta['entrant'] = '{entrant}'"));
        fs::copy(files.path("edited.npz"), directory.path().join(format!("{log}.npz"))).unwrap();
    }
    let (_, report) = check_json(directory.path());
    assert_eq!(
        (column(&report, "runs", "id"), column(&report, "runs", "score")),
        (json!(["Team A"]), json!([34.0 / 3.0]))
    );
}

#[test]
fn publish_and_the_audit_repeat_an_entrys_warnings_and_status() {
    let (store, files) = (Desk::default(), edited_in(LOGS, "boaster/jump", "del meta['claimed']"));
    let output = store.publish(&format!("--entry {}", files.root().display()));
    for expected in ["no intervention is on record", "Status: inconclusive", "It is not ranked"] {
        assert!(output.contains(expected), "{output}");
    }
    let assert_inconclusive = || {
        let (status, standings) = audit_standings(&store);
        assert_eq!(status, 3);
        assert_eq!(
            select_fields(&standings[&1], &["rank", "claim", "status"]),
            json!([null, "unchecked", "inconclusive"])
        );
        assert_eq!(column(&standings[&1], "findings", "check"), json!(["unrecorded_intervention"]));
        let findings = check_json(store.path("site")).1["findings"].to_string();
        assert!(findings.contains("no intervention is on record"), "{findings}");
    };
    assert_inconclusive();

    // The first release signed this entry as ranked, with the range of its sure points.
    let mut draft = Draft::of(&store.path("site"));
    let entry = draft.records[0].0["entry"].as_object_mut().unwrap();
    entry.retain(|field, _| !["status", "findings", "ranking"].contains(&&**field));
    entry["unranked_because"] = Value::Null;
    entry["score_range"] = files.check().1["episodes"][0]["details"]["score_range"].take();
    draft.write(&store.path("site"));
    assert_inconclusive();

    draft.records[0].0["entry"]["status"] = "verified".into();
    draft.write(&store.path("site"));
    let (status, standings) = audit_standings(&store);
    assert_eq!((status, &standings[&1]["rank"]), (1, &Value::Null));
}
