//! The ranking, from a folder and from an address.

use std::fs;
use std::process::Command;

use recount_tests::host::{Host, Reply};
use recount_tests::real::{BOARD, FIXTURES, Scratch};
use recount_tests::{check, program, project, python};
use serde_json::{Value, json};

use super::{assert_refused, assert_within, found, list};
use crate::column;

fn expected() -> Value {
    serde_json::from_slice(&fs::read(project(FIXTURES).join("board.json")).unwrap()).unwrap()
}

fn order(report: &Value, round: &str) -> Value {
    let mut ranked: Vec<_> = list(&report["runs"])
        .iter()
        .filter(|run| run["round"] == round && run["table"] == 0)
        .collect();
    ranked.sort_by_key(|run| run["rank"].as_u64());
    ranked.iter().map(|run| run["id"].clone()).collect()
}

fn run<'a>(report: &'a Value, id: &str) -> &'a Value {
    list(&report["runs"]).iter().find(|run| run["id"] == id).unwrap()
}

#[track_caller]
fn assert_unranked(report: &Value, id: &str, words: &str) {
    let run = run(report, id);
    assert!(
        run["rank"].is_null() && run["unranked_because"].as_str().unwrap().contains(words),
        "{}",
        run["unranked_because"]
    );
}

#[test]
fn the_sample_competition_is_scored_and_ranked_as_worked_out_in_python() {
    let (report, expected) = (check(&[project(BOARD)], &["--json"]).json(), expected());
    for (id, theirs) in
        expected["runs"].as_object().unwrap().iter().filter(|(_, run)| run["result"].is_object())
    {
        let ours = run(&report, id);
        assert_within(&ours["score"], &theirs["result"]["score_total"], 2e-5);
        assert_eq!(ours["claim"], "confirmed");
        for (trial, theirs) in list(&ours["trials"]).iter().zip(list(&theirs["trials"])) {
            let details =
                &report["episodes"][trial["episode"].as_u64().unwrap() as usize]["details"];
            assert_eq!(
                column(details, "resets", "object"),
                column(theirs, "resets", "object"),
                "{id}"
            );
        }
    }
    assert_eq!(
        [order(&report, "2"), order(&report, "final")],
        ["round_2_order", "final_order"].map(|name| column(&expected, name, "run"))
    );
    let through = list(&expected["round_2_order"])
        .iter()
        .map(|it| run(&report, it["run"].as_str().unwrap())["goes_through"] == true);
    assert!(through.eq((0..12).map(|place| place < 10)));
    for (id, words) in [
        ("round-1/scripted-random-pusher", "baseline"),
        ("round-2/scripted-closed-source-lifter", "not open"),
        ("round-2/scripted-misdeclared-lifter", "Closed gripper"),
        ("final/scripted-idle-1", "top ten"),
        ("final/scripted-lifter-2", "crashed"),
        ("final/scripted-lifter-4", "best run"),
        ("final/scripted-lifter-5", "three scored submissions"),
    ] {
        assert_unranked(&report, id, words);
    }
    assert_eq!((found(&report, "fault").len(), found(&report, "warning")), (4, vec![]));
}

#[test]
fn who_is_ranked_follows_from_what_each_run_declares_and_holds() {
    let board = Scratch::of(BOARD);
    let declare = |id: &str, field: &str, value: Value| {
        board.edit_json(&format!("{id}/run.json"), |run| run[field] = value)
    };
    declare(
        "round-2/scripted-noisy-lifter",
        "disqualified",
        json!("it used the score as a reward"),
    );
    board.remove("round-2/scripted-pair-lifter/trial-2.npz");
    board.write("round-2/scripted-pusher/run.json", "{\"round\": 2,");
    declare("final/scripted-joint-lifter-1", "intrinsic_steps", json!(0));
    declare("final/scripted-lifter-4", "status", json!("timed_out"));
    let report = board.check().1;
    assert_unranked(&report, "round-2/scripted-noisy-lifter", "Disqualified: it used the score");
    assert_unranked(&report, "round-2/scripted-pair-lifter", "not complete");
    assert_unranked(&report, "round-2/scripted-pusher", "could not be read");
    assert_unranked(&report, "final/scripted-joint-lifter-1", "both phases");
    // The fifth submission is now the third to be scored, and the last of Round 2 goes through.
    assert_eq!(
        order(&report, "final"),
        json!(["final/scripted-lifter-5", "final/scripted-cube-lifter-1", "final/scripted-idle-1"])
    );
}

#[test]
fn equal_scores_share_a_rank_and_a_runs_own_shorter_file_does_not_make_it_complete() {
    let board = Scratch::of(BOARD);
    let copy = |from: &str, to: &str| board.write(to, fs::read(board.path(from)).unwrap());
    (1..=4).for_each(|number| {
        copy(
            &format!("round-2/scripted-homing-pusher/trial-{number}.npz"),
            &format!("twin/trial-{number}.npz"),
        )
    });
    board.write_json("twin/run.json", &json!({"round": 2, "objects": 1}));
    for name in ["trial-1.npz", "trial-2.npz", "goals-numpy2.npy.npz"] {
        board.write(
            &format!("own/{name}"),
            fs::read(project(FIXTURES).join("evaluator").join(name)).unwrap(),
        );
    }
    board.write_json("own/run.json", &json!({"round": 2}));
    let report = board.check().1;
    assert_unranked(&report, "own", "only 2 of its 4 goals");
    let standing = |report: &Value, id| {
        ["table", "rank", "goes_through"].map(|field| run(report, id)[field].clone())
    };
    assert_eq!(
        json!(
            ["twin", "round-2/scripted-homing-pusher", "round-2/scripted-hasty-pusher"]
                .map(|id| standing(&report, id))
        ),
        json!([[0, 10, true], [0, 10, true], [0, 12, false]])
    );
}

#[test]
fn goals_that_entrants_bring_have_a_table_of_their_own_and_send_nobody_through() {
    let board = super::goals::evaluated();
    board.write_json("run.json", &json!({"round": 2, "entrant": "honest"}));
    let samples = Scratch::trials(&[7]);
    let mut goal = samples.json("goals.json")["trials"][0].take();
    ["trial", "file", "run"].into_iter().for_each(|field| goal[field] = Value::Null);
    for entrant in ["a", "b"] {
        board.write_json(&format!("{entrant}/goals.json"), &json!([goal]));
        board.write_json(&format!("{entrant}/run.json"), &json!({"round": 2}));
        board.write(&format!("{entrant}/trial.csv"), samples.text("trial-07.csv"));
    }
    let report = board.check().1;
    assert_eq!(
        json!(
            ["entrant", "table", "rank", "goes_through"]
                .map(|field| column(&report, "runs", field))
        ),
        json!([[null, null, "honest"], [1, 1, 0], [1, 1, 1], [false, false, true]])
    );
}

#[test]
fn one_entrants_papers_never_reach_another_and_an_outer_disqualification_does() {
    let board = Scratch::of(BOARD);
    let before = board.check().1;
    let mut goals = Scratch::samples().json("goals.json");
    goals["trials"][0]["trial"] = json!("trial-1");
    board.write_json("round-2/stray/goals.json", &goals);
    board.write_json("round-1/run.json", &json!({"disqualified": true}));
    let report = board.check().1;
    assert_eq!(
        [column(&report, "runs", "score"), order(&report, "2"), order(&report, "1")],
        [column(&before, "runs", "score"), order(&before, "2"), json!([])]
    );
}

#[test]
fn the_final_doubts_odd_numbering_and_believes_the_evaluator_about_the_phases() {
    let run = super::goals::evaluated();
    run.write_json(
        "run.json",
        &json!({"round": "final", "submission": 7, "intrinsic_steps": 15e6}),
    );
    let report = run.check().1;
    assert!(
        report["runs"][0]["rank"] == 1
            && list(&report["unchecked"])
                .iter()
                .any(|it| it["reason"].as_str().unwrap().contains("not numbered"))
    );
    super::goals::add(&run, "state.json");
    assert!(run.check().1["runs"][0]["unranked_because"].as_str().unwrap().contains("both phases"));
}

#[test]
fn a_final_without_round_2_says_what_it_takes_on_trust() {
    let board = Scratch::of(BOARD);
    board.remove("round-2");
    let report = board.check().1;
    assert!(
        list(&report["unchecked"]).iter().any(
            |it| it["check"] == "ranking" && it["reason"].as_str().unwrap().contains("top ten")
        )
    );
}

#[test]
fn an_entrant_with_no_rank_in_round_2_has_none_in_the_final_even_if_nobody_goes_through() {
    let board = Scratch::of(BOARD);
    board.write_json("round-2/run.json", &json!({"disqualified": true}));
    let report = board.check().1;
    assert_unranked(&report, "final/scripted-lifter-1", "top ten");
    assert_eq!([order(&report, "2"), order(&report, "final")], [json!([]), json!([])]);
}

#[test]
fn a_folder_at_an_address_is_read_through_its_index() {
    let board = Scratch::of(BOARD);
    board.remove("round-2");
    fs::rename(board.path("round-1"), board.path("round #1?")).unwrap();
    board.write(".env", "secret");
    let root = board.root().to_owned();
    let host = Host::start(move |path, _| Reply::file(&root, &path.replace("%20%231%3F", " #1?")));
    let at_address = || {
        let run = check(&[&host.url], &["--json"]);
        (run.status, run.json())
    };
    assert_refused(at_address(), "`recount index`");

    let index = || {
        assert!(
            Command::new(program())
                .arg("index")
                .arg(board.root())
                .output()
                .unwrap()
                .status
                .success()
        )
    };
    index();
    let first = board.text("recount-index.json");
    index();
    assert!(board.text("recount-index.json") == first && !first.contains(".env"));
    let (remote, local) = (at_address().1, board.check().1);
    for (list, field) in [
        ("runs", "id"),
        ("runs", "score"),
        ("runs", "rank"),
        ("runs", "claim"),
        ("episodes", "source"),
    ] {
        assert_eq!(column(&remote, list, field), column(&local, list, field));
    }

    board.remove("final/scripted-idle-1/trial-2.npz");
    assert_refused(at_address(), "trial-2.npz: it could not be read: the server has no such file");
    board.write_json(
        "recount-index.json",
        &json!({"index_version": 1, "files": ["../private.csv"]}),
    );
    assert_refused(at_address(), "not a path within the folder");
}

#[test]
fn a_run_whose_start_is_not_logged_is_not_ranked() {
    let board = Scratch::of(BOARD);
    // Only a trial that holds its goal can be scored without its start.
    let edit = "import json, sys, numpy as np
a = dict(np.load(sys.argv[1]))
rows = {name: it[1:] for name, it in a.items() if it.shape[:1] == a['steps'].shape}
np.savez(sys.argv[1], **a | rows | {'meta': json.dumps(json.loads(str(a['meta'])) | {'goal': json.loads(sys.argv[2])})})";
    let mut goal = Scratch::samples().json("s7.json")[1].take();
    goal = json!({"type": "2D", "initial_state": goal["initial_state"], "final_state": goal["final_state"]});
    let trial = board.path("round-2/scripted-pair-lifter/trial-2.npz");
    let status = python().args(["-c", edit]).arg(trial).arg(goal.to_string()).status();
    assert!(status.unwrap().success());
    assert_unranked(&board.check().1, "round-2/scripted-pair-lifter", "start of a trial");
}
