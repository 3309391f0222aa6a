//! Signed leaderboards.

use std::fs;

use recount_tests::check;
use recount_tests::duels::Desk;
use recount_tests::stores::Draft;
use recount_tests::worlds::FIXTURES;
use serde_json::{Value, json};

use super::contents;
use crate::stores::{places, set};
use crate::worlds::edited_in;
use crate::{assert_none_missed, column, missed};

#[test]
fn evaluations_are_ranked_by_their_episodes_and_an_inflated_score_is_caught() {
    let desk = Desk::default();
    for entrant in ["idle", "expert"] {
        desk.run(&format!("simulate sea-chamber {entrant} --entrant {entrant} --count 1"), 0);
        fs::write(desk.path(&format!("{entrant}/notes.txt")), "private").unwrap();
        desk.publish(&format!("--entry {entrant}"));
    }
    let track = &desk.audit()["stores"][0]["tracks"][0];
    assert_eq!(column(track, "standings", "entrant"), json!(["scripted expert", "scripted idle"]));
    assert_eq!(column(track, "standings", "score_range"), json!([[12.0, 12.0], [0.0, 0.0]]));
    assert_eq!(column(track, "standings", "evidence"), json!(["resimulated", "resimulated"]));
    let media = contents(&desk.path("site/media"));
    assert!(media.values().all(|zip| !String::from_utf8_lossy(zip).contains("notes.txt")));

    let mut draft = Draft::of(&desk.path("site"));
    draft.records[0].0["entry"]["score_range"] = json!([12.0, 12.0]);
    draft.write(&desk.path("site"));
    let report = check(&[desk.path("site")], &["--json"]).json();
    assert_eq!(places(&report["findings"]), set(["entry_score 1"]));
    let track = &report["stores"][0]["tracks"][0];
    assert_eq!(column(track, "standings", "score_range"), json!([[12.0, 12.0], [0.0, 0.0]]));

    draft.records[0].0["spec_version"] = 1999.into();
    draft.write(&desk.path("site"));
    let report = check(&[desk.path("site")], &["--json"]).json();
    let track = &report["stores"][0]["tracks"][0];
    assert_eq!(column(track, "standings", "claim"), json!(["confirmed", "unchecked"]));
    assert!(track["standings"][1]["rank"].is_null());
}

#[test]
fn runs_whose_goals_pair_the_same_places_differently_are_ranked_apart() {
    let desk = Desk::default();
    for (run, errands) in
        [("far", [[-0.35, 0.14], [-0.14, 0.35]]), ("near", [[-0.35, -0.14], [0.14, 0.35]])]
    {
        fs::create_dir(desk.path(run)).unwrap();
        for (trial, errand) in errands.into_iter().enumerate() {
            let [start, target] = errand.map(|y| json!([-0.2, y, 0.321, 0, 0, 0, 1]));
            let goal = json!({"type": "2D", "initial_state": {"cube": start}, "final_state": {"cube": target}});
            let log = json!({"benchmark": "real_2020", "entrant": run, "steps": [0, 10_000], "joints": vec![[0; 9]; 2], "cube": [start, start], "goal": goal});
            fs::write(desk.path(&format!("{run}/{trial}.json")), log.to_string()).unwrap();
        }
        desk.publish(&format!("--entry {run}"));
    }
    let [far, near] =
        [0, 1].map(|at| Draft::of(&desk.path("site")).records[at].0["entry"]["ground"].take());
    assert!(far.is_string() && far != near);
}

#[test]
fn a_run_goes_on_a_board_of_its_own_kind() {
    let desk = Desk::crowned();
    desk.run("simulate real-2020 run --count 1 --type 2D --entrant idle", 0);
    desk.assert_refused("--entry run", "recount_real_2020");
    desk.run("publish board --signing-key key --entry run --entrant Team", 0);
    let report = check(&[desk.path("board")], &["--json"]).json();
    let standing = &report["stores"][0]["tracks"][0]["standings"][0];
    assert_eq!(
        json!([standing["entrant"], standing["claim"], standing["rank"]]),
        json!(["Team", "confirmed", null])
    );
    assert!(standing["unranked_because"].as_str().unwrap().contains("50"));
}

/// The standings of a board, as `[record, rank]`.
fn ranks(desk: &Desk) -> Value {
    let report = check(&[desk.path("site")], &["--json"]).json();
    let standings = report["stores"][0]["tracks"][0]["standings"].as_array().unwrap();
    standings.iter().map(|it| json!([it["seq"], it["rank"]])).collect()
}

#[test]
fn only_a_teams_latest_entry_counts_and_other_seeds_are_ranked_apart() {
    let desk = Desk::default();
    for (folder, options, team) in [
        ("first", "--entrant expert", "A"),
        ("second", "--entrant idle", "A"),
        ("third", "--entrant idle --seed 77", "B"),
    ] {
        desk.run(&format!("simulate sea-chamber {folder} --count 1 {options}"), 0);
        desk.publish(&format!("--entry {folder} --entrant {team}"));
    }
    assert_eq!(ranks(&desk), json!([[2, "1"], [1, null], [3, "1"]]));
    desk.publish("--withdraw 2 --reason mistaken");
    assert_eq!(ranks(&desk), json!([[1, "1"], [2, null], [3, "1"]]));

    let mut draft = Draft::of(&desk.path("site"));
    draft.records[0].0["king"] = json!({"key": "k", "repo": "a/b", "revision": "0000000"});
    draft.write(&desk.path("site"));
    let report = check(&[desk.path("site")], &["--json"]).json();
    assert_none_missed([missed(&report, "record_form 1", "a king on a leaderboard")]);
}

#[test]
fn a_fault_in_an_entrys_files_is_repeated_and_only_a_false_claim_keeps_its_rank() {
    for (edit, rank) in
        [("meta['claimed']['score'] = 12", json!("1")), ("a['actions'][5, 0] += 0.5", json!(null))]
    {
        let (desk, files) = (Desk::default(), edited_in(FIXTURES, "stalling/chamber-000", edit));
        assert!(
            desk.publish(&format!("--entry {}", files.root().display())).contains("Status: fault")
        );
        assert_eq!(ranks(&desk), json!([[1, rank]]), "{edit}");
        let run = check(&[desk.path("site")], &["--json"]);
        assert_eq!((run.status, places(&run.json()["findings"])), (1, set(["entry_findings 1"])));
    }
}

#[test]
fn an_entry_holds_episodes_of_its_own_benchmark_alone() {
    for fixture in ["stalling/chamber-000", "lifter/trial-001"] {
        let files = edited_in(FIXTURES, fixture, "");
        files.write("drawing.json", recount_tests::cases()[0].to_string());
        Desk::default()
            .assert_refused(&format!("--entry {}", files.root().display()), "neither one run");
    }
}
