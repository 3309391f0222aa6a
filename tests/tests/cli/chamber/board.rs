//! Teams' figures and ranks. A clean log is 12, and a helped one or a near miss 11.

use recount_tests::real::Scratch;
use recount_tests::{check, project, python};
use serde_json::{Value, json};

use super::LOGS;
use crate::column;

/// Each row is a team's folder and its logs. A log is a sample's name, and then any JSON for its `meta`.
fn board(teams: &[(&str, &[&str])], afterwards: fn(&Scratch)) -> Value {
    const COPY: &str = "import json, os, shutil, sys, numpy as np
for team, logs in json.loads(sys.argv[1]):
    os.makedirs('teams/' + team)
    for at, log in enumerate(logs):
        name, _, more = log.partition(' ')
        a = dict(np.load('steady/' + name + '.npz'))
        meta = json.loads(str(a.pop('meta'))) | dict(entrant=None, phase=None, seed=at, settings=None, declared=None) | json.loads(more or '{}')
        a['gripper'][:, 0] += 1e-4 * at  # Exact copies would count once.
        np.savez(f'teams/{team}/{at}', meta=json.dumps(meta), **a)";
    let files = Scratch::of(LOGS);
    assert!(
        python()
            .args(["-c", COPY, &json!(teams).to_string()])
            .current_dir(files.root())
            .status()
            .unwrap()
            .success()
    );
    afterwards(&files);
    check(&[files.path("teams")], &["--json"]).json()
}

#[test]
fn a_teams_figures_are_those_worked_out_by_hand() {
    let report = check(&[project(LOGS)], &["--json"]).json();
    let team = &report["runs"][0];
    // 12, 11 and 11 have a standard error of a third, and t is 4.3027 for two degrees of freedom.
    assert!((team["interval_95"][0].as_f64().unwrap() - (34.0 - 4.3027) / 3.0).abs() < 1e-3);
    let fields = [
        "id",
        "score",
        "autonomous_rate_range",
        "interventions_per_episode",
        "repeat_spread",
        "identical_episodes",
    ];
    assert_eq!(
        json!(fields.map(|it| &team[it])),
        json!(["scripted steady", 34.0 / 3.0, [1.0 / 3.0, 1.0 / 3.0], 1.0 / 3.0, 1, [0, 0]])
    );
    let rates: Vec<_> = team["milestones"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| (3.0 * it["rate_range"][0].as_f64().unwrap()).round() as u8)
        .collect();
    assert_eq!(rates, [3, 3, 3, 3, 2, 3, 3, 3, 3, 2, 3, 3]);
    assert_eq!(
        team["declared_only"],
        json!({"container": "scripted:1", "no_network": "true", "resource_limits": null})
    );
    assert_eq!(column(&report, "runs", "phase"), json!(["simulation", "simulation", "physical"]));
    assert_eq!(column(&report, "runs", "rank_range"), json!([[1, 1], null, [1, 1]]));
}

#[test]
fn ties_stay_ties_and_a_range_takes_every_place_that_it_could() {
    let teams: [(_, &[_]); 4] = [
        ("a", &["helped", "helped"]),
        ("b", &["clean", "helped"]),
        ("c", &["near-miss", "clean"]),
        ("d", &["clean", "clean"]),
    ];
    let report = board(&teams, |_| {});
    assert_eq!(column(&report, "runs", "id"), json!(["teams/d", "teams/b", "teams/c", "teams/a"]));
    assert_eq!(column(&report, "runs", "rank_range"), json!([[1, 1], [2, 2], [2, 2], [4, 4]]));
    assert_eq!(column(&report, "runs", "tied"), json!([false, true, true, false]));
    assert_eq!(column(&report, "runs", "flags"), json!([[], [], [], []]));

    // A file that cannot be read could have any score, so d has 6 to 12.
    let report = board(&teams, |files| files.write("teams/d/1.npz", "PK\x03\x04 cut"));
    assert_eq!(
        column(&report, "runs", "score_range"),
        json!([[11.5, 11.5], [11.5, 11.5], [11.0, 11.0], [6.0, 12.0]])
    );
    assert_eq!(column(&report, "runs", "rank_range"), json!([[1, 2], [1, 2], [3, 4], [1, 4]]));
}

#[test]
fn the_team_that_differs_from_the_rest_is_flagged() {
    for (logs, flag) in [
        (&["clean", "clean {\"seed\": 0}"][..], "episode_count"),
        (&["clean {\"seed\": 9}"], "seeds"),
        (&["clean {\"settings\": {\"dt\": 1}}"], "simulator_settings"),
        (&["clean {\"rule_sheet\": \"easy.toml\"}"], "rule_sheet"),
        (&["clean {\"site\": {\"pad_half_m\": [0.03, 0.02, 0.01]}}"], "site"),
    ] {
        let flags = column(
            &board(&[("a", &["clean"]), ("b", &["clean"]), ("odd", logs)], |_| {}),
            "runs",
            "flags",
        );
        assert_eq!(flags, json!([[], [], [flag]]));
    }
}
