//! Episodes of our chamber are held to their actions and their interventions.

use recount_tests::worlds::FIXTURES;
use recount_tests::{check, project};
use serde_json::{Value, json};

use super::{checks_at, unearned};
use crate::column;
use crate::worlds::edited_in;

fn checked(edit: &str) -> (i32, Value) {
    edited_in(FIXTURES, "stalling/chamber-000", edit).check()
}

#[test]
fn the_sample_teams_resimulate_identically() {
    let run = check(&[project("public/examples/our-chamber.zip")], &["--json"]);
    assert_eq!(
        (run.status, column(&run.json(), "runs", "identical_episodes")),
        (0, json!(vec![[3, 3]; 4]))
    );
    assert_eq!(column(&run.json(), "runs", "id")[0], "scripted expert");
}

#[test]
fn interventions_replay_from_the_actions_alone() {
    let (status, report) = checked("del a['states']; as_json = True");
    assert_eq!(
        json!([status, report["episodes"][0]["evidence"], report["episodes"][0]["claim"]]),
        json!([0, "resimulated", "confirmed"])
    );
    assert_eq!(
        unearned(&report),
        ["lift_lid: manually_supplied", "pick_up_tool: skipped", "wipe_points: skipped"]
    );
}

#[test]
fn hiding_or_changing_an_intervention_is_caught() {
    for edit in [
        "del meta['interventions'][0]",
        "del meta['interventions'][1]",
        "meta['interventions'][0]['time'] += 0.5",
        "meta['interventions'][0]['to'][0] += 0.001",
        "meta['interventions'].append({'time': 999, 'skip': 'lift_lid'})",
        "a['actions'][100, 0] += 0.5",
        "a['states'][300:, 16] += 0.01",
        "meta['unit']['seed'] = 1",
    ] {
        let (status, report) = checked(edit);
        assert!(
            status == 1 && checks_at(&report, "fault").contains(&"resimulation".into()),
            "{edit}"
        );
        assert!(
            report["episodes"][0]["claim"] != "confirmed"
                && report["runs"][0]["identical_episodes"] == json!([0, 1]),
            "{edit}"
        );
    }
}

#[test]
fn another_engine_is_rescored_and_a_hidden_move_shows_as_a_jump() {
    let (_, report) = checked("meta['engine'] = 'recount-0'");
    let episode = &report["episodes"][0];
    assert_eq!(
        json!([episode["evidence"], episode["score"], episode["claim"]]),
        json!(["rescored", 9.0, "unchecked"])
    );

    let (_, report) = checked("meta['engine'] = 'recount-0'; del meta['interventions'][0]");
    assert!(checks_at(&report, "warning").contains(&"unrecorded_intervention".into()));
    assert_eq!(unearned(&report)[0], "lift_lid: not_checked");
}

#[test]
fn what_our_world_cannot_play_is_an_error() {
    for (edit, cause) in [
        ("del meta['interventions'][0]['to']", "needs a `to`"),
        ("meta['interventions'][0]['to'][6] = 0", "needs a `to`"),
        ("meta['interventions'][0]['until'] = 30", "takes no time"),
        ("meta['phase'] = 'physical'", "cannot be physical"),
        ("del a['states']; a['actions'] = np.zeros((3601, 7))", "3601 actions"),
    ] {
        let (status, report) = checked(edit);
        assert!(
            status == 2 && report["errors"][0]["message"].as_str().unwrap().contains(cause),
            "{edit}"
        );
    }
}
