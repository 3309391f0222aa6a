//! Every edit is caught and located, and no honest spelling is accused.

use recount_tests::real::Scratch;
use serde_json::json;

use super::{edited, faults};

const SUCCESS: &str = "expert/pp-001";
const FAILURE: &str = "replay/pp-000";
const TRIAL: &str = "lifter/trial-001";

#[test]
fn an_edited_action_state_hash_or_start_is_a_fault_at_its_place() {
    #[rustfmt::skip]
    let cases = [
        (SUCCESS, "a['actions'][30, 0] += 0.01", "resimulation", Some(31), "at state 31"),
        // The gripper goes by the sign, so no state changes. The next hash does.
        (SUCCESS, "a['actions'][5, 6] = -0.5", "resimulation", Some(20), "changed after state 0"),
        (SUCCESS, "a['states'][44, 18] = np.nextafter(a['states'][44, 18], 9)", "resimulation", Some(44), "book's position"),
        (SUCCESS, "a['states'][0, 2] += 0.1", "resimulation", Some(0), "joint 3"),
        (SUCCESS, "a['states'][-1, 12:16] = [0, 0.6, 0, 0.8]", "resimulation", None, "quaternion"),
        (SUCCESS, "meta['hashes'][2][1] = 'f' * 16", "resimulation", Some(40), "ffffffffffffffff"),
        (SUCCESS, "a['states'] = a['states'][:50]", "resimulation", Some(49), "state 49 for the end"),
        (FAILURE, "a['actions'] = a['actions'][:70]", "resimulation", Some(70), "they give state 70"),
        (SUCCESS, "meta['unit']['start']['things'][3]['yaw_rad'] += 0.001", "unit_start", None, "seed 1"),
        (SUCCESS, "meta['unit']['start']['hand_offset_m'][2] = 0.1", "unit_start", None, "the hand"),
        (SUCCESS, "meta['unit']['start']['things'].pop(); a['states'] = a['states'][:, :-7]", "unit_start", None, "the file has nothing"),
        (SUCCESS, "start = meta['unit']['start']; start['room'] = 'study' if start['room'] != 'study' else 'kitchen'", "unit_start", None, "where the file has the"),
        (SUCCESS, "meta['unit']['seed'] = 4", "unit_start", None, "seed 4"),
        ("expert/pp-001-demo", "a['actions'][9, 1] += 0.01", "unit_start", None, "from state 9 on"),
        (TRIAL, "a['actions'][1, 3] += 0.001", "resimulation", Some(210), "at step 210"),
        (TRIAL, "a['cube'][-1, :3] = meta['goal']['final_state']['cube'][:3]", "resimulation", Some(10_000), "cube's position"),
        (TRIAL, "meta['goal']['final_state']['cube'][1] += 0.01", "unit_start", None, "target is 1.0 cm off"),
        (TRIAL, "meta['goal']['initial_state']['cube'][1] += 0.02", "unit_start", None, "start is 2.0 cm off"),
        (TRIAL, "meta['goal']['initial_state']['cube'][3:] = [0, 0, 0.01, 1]", "unit_start", None, "turned"),
        (TRIAL, "meta['goal']['initial_state']['cube'][1] += 1e-6; meta['unit'] = None", "resimulation", Some(0), "cube's position"),
        ("da-000", "meta['attempt']['board_angle'] = meta['demo']['board_angle']", "unit_start", None, "the attempt has its board"),
        ("da-000", "meta['attempt']['pen_start'][0] += 1", "unit_start", None, "its pen at"),
        ("da-000", "a['demo_actions'] = a['demo_actions'][:30]", "unit_start", None, "from step 31 on"),
    ];
    for (fixture, edit, check, step, words) in cases {
        let (status, report) = edited(fixture, edit).check();
        let (found, episode) = (faults(&report), &report["episodes"][0]);
        assert!(
            status == 1 && found.iter().any(|it| it.0 == check && it.1.contains(words)),
            "{edit}: {found:#?}"
        );
        assert!(
            episode["claim"] != "confirmed" && episode["simulation"]["status"] == "differs",
            "{edit}"
        );
        assert!(
            step.is_none_or(|step| episode["simulation"]["divergence"]["step"] == step),
            "{edit}: {found:#?}"
        );
        assert!(report["coverage"].as_str().unwrap().contains("1 record departs"));
    }
}

#[test]
fn forged_states_earn_nothing_and_an_edited_claim_is_contradicted() {
    let forged = "a['states'][99:, 9:12] = a['states'][99:, 16:19] + [0, 0, 0.02]; meta['claimed']['success'] = True";
    for (fixture, edit, success) in [
        (FAILURE, forged, json!(false)),
        (FAILURE, "meta['claimed']['success'] = True", json!(false)),
        (SUCCESS, "meta['claimed']['success'] = False", json!(true)),
        (TRIAL, "meta['claimed']['score'] += 0.0001", json!(null)),
    ] {
        let (status, report) = edited(fixture, edit).check();
        let episode = &report["episodes"][0];
        assert_eq!(
            (status, &episode["claim"], &episode["success"]),
            (1, &json!("contradicted"), &success),
            "{edit}"
        );
        assert_eq!(episode["evidence"], "resimulated");
    }
}

#[test]
fn a_claim_that_is_garbled_or_not_of_these_rules_is_not_confirmed() {
    for edit in [
        "meta['claimed']['success'] = 'yes'",
        "meta['claimed']['score'] = 1.0",
        "meta['rules_version'] = 2",
    ] {
        assert_eq!(edited(SUCCESS, edit).check().1["episodes"][0]["claim"], "unchecked", "{edit}");
    }
}

#[test]
fn a_trial_is_run_on_its_goals_file_and_not_on_an_easier_goal_of_its_own() {
    let honest = edited(TRIAL, "").check().1;
    let listed = "json.dump({'benchmark': 'real_2020', 'trials': [meta['goal'] | {'file': 'edited.npz'}]}, open(sys.argv[2][:-6] + 'goals.json', 'w'))";
    let easier =
        "meta['goal']['final_state']['cube'] = a['cube'][-1].tolist(); meta['unit'] = None";
    let (status, report) = edited(TRIAL, &format!("{listed}; {easier}")).check();
    assert_eq!((status, &report["episodes"][0]["score"]), (1, &honest["episodes"][0]["score"]));
    assert!(faults(&report).iter().any(|it| it.1.contains("departs from its goals file")));
}

#[test]
fn another_engine_is_re_scored_and_earns_no_confirmation() {
    for fixture in [SUCCESS, FAILURE, TRIAL] {
        let ours = edited(fixture, "").check().1["episodes"][0].clone();
        let (status, report) = edited(fixture, "meta['engine'] = 'recount-0'").check();
        let episode = &report["episodes"][0];
        assert_eq!(
            (status, &episode["evidence"], &episode["claim"]),
            (3, &json!("rescored"), &json!("unchecked"))
        );
        assert!(
            ["success", "score", "decisive_step", "success_at_end"]
                .iter()
                .all(|it| episode[it] == ours[it])
        );
        assert!(
            report["unchecked"].as_array().unwrap().iter().any(|it| it["check"] == "resimulation")
        );
    }
    let other = |edit: &str| {
        edited(SUCCESS, &format!("meta['engine'] = 'recount-0'; {edit}")).check().1["episodes"][0]
            .clone()
    };
    assert_eq!(other("meta['claimed']['success'] = False")["claim"], "contradicted");
    // The unscored steps cannot bring a success.
    assert_eq!(other("a['actions'] = a['actions'][:-1]")["success"], false);
    assert_eq!(other("del a['states']")["evidence"], json!(null));
    let shown = edited("expert/pp-001-demo", "meta['engine'] = 'recount-0'").check().1;
    assert_eq!(shown["summary"]["demonstrations"], 0);
}

#[test]
fn a_run_is_said_to_follow_from_its_actions_only_if_it_does() {
    for (edit, words, is_ranked_out) in [
        ("", "The poses are those that the actions give", false),
        ("meta['engine'] = 'recount-0'", "Nothing jumps, glides", false),
        ("a['actions'][1, 3] += 0.001", "not a true record", true),
    ] {
        let run = edited(TRIAL, edit).check().1["runs"][0].take();
        assert!(run["rules"].to_string().contains(words), "{edit}: {}", run["rules"]);
        let reason = run["unranked_because"].to_string();
        assert_eq!(reason.contains("not a true record"), is_ranked_out, "{reason}");
    }
}

#[test]
fn a_demonstration_is_no_attempt_and_a_drawing_on_another_board_earns_nothing() {
    let shown = edited("expert/pp-001-demo", "").check().1;
    assert_eq!([&shown["summary"]["demonstrations"], &shown["summary"]["scored"]], [1, 0]);
    let moved = edited("da-000", "meta['attempt']['pen_start'][0] += 1").check().1;
    assert_eq!(moved["episodes"][0]["success"], json!(null));
}

#[test]
fn honest_spellings_and_omissions_are_confirmed() {
    for (fixture, edit) in [
        (SUCCESS, "as_json = True"),
        (SUCCESS, "a = {name: np.ascontiguousarray(it, np.float64) for name, it in a.items()}"),
        (SUCCESS, "a['actions'] = a['actions'].astype(float).round(3)"),
        (SUCCESS, "del a['states'], meta['hashes'], meta['unit']['start']"),
        (SUCCESS, "a['actions'] = np.r_[a['actions'], np.ones((5, 7))]"),
        (TRIAL, "as_json = True"),
        (TRIAL, "a |= {name: a[name][[0, -1]] for name in ['steps', 'joints', 'cube']}"),
        (TRIAL, "meta['unit'] = None"),
        (
            "da-000",
            "meta['attempt']['board_angle'] = float(np.float32(meta['attempt']['board_angle']))",
        ),
    ] {
        let (status, report) = edited(fixture, edit).check();
        let episode = &report["episodes"][0];
        assert_eq!(
            (status, &episode["claim"], &episode["evidence"]),
            (0, &json!("confirmed"), &json!("resimulated")),
            "{edit}"
        );
    }
}

#[test]
fn a_void_unit_is_not_scored() {
    let edit = "meta['unit'] = {'seed': 138, 'perturbation': 'spatial'}; del a['states']";
    let (status, report) = edited(SUCCESS, edit).check();
    assert_eq!(
        (status, &report["summary"]["scored"], &report["episodes"][0]["claim"]),
        (3, &json!(0), &json!("unchecked"))
    );
    assert!(report["episodes"][0]["verdict"].as_str().unwrap().contains("void (infeasible: "));
}

#[test]
fn a_file_that_cannot_be_run_is_refused_with_the_cause() {
    for (fixture, edit, words) in [
        (SUCCESS, "del meta['engine']", "`engine` is missing"),
        (SUCCESS, "meta['engine'] = 'a\\nb'", "`engine` is not a name"),
        (SUCCESS, "meta['unit']['perturbation'] = 'weather'", "`unit.perturbation`"),
        (SUCCESS, "meta['unit']['start']['things'].reverse()", "`unit.start.things`"),
        (SUCCESS, "meta['unit']['start']['things'] = []", "`unit.start.things`"),
        (SUCCESS, "del meta['unit']['start']", "no `unit.start`"),
        (SUCCESS, "a['actions'][3, 2] = np.nan", "`actions[3][2]` is NaN"),
        (SUCCESS, "a['actions'] = a['actions'][:, :6]", "not [rows, 7]"),
        (SUCCESS, "a['states'][7, 12:16] = 0", "`states[7]` has a quaternion"),
        (SUCCESS, "meta['hashes'][1][1] = 'xyz'", "hash of step 20"),
        (SUCCESS, "meta['hashes'].reverse()", "do not rise"),
        (TRIAL, "del a['actions']", "needs its `goal`, and its `actions`"),
        (TRIAL, "a['actions'] = a['actions'][1:]", "from step 0"),
    ] {
        let (status, report) = edited(fixture, edit).check();
        assert!(
            status == 2 && report["errors"][0]["message"].as_str().unwrap().contains(words),
            "{edit}: {}",
            report["errors"]
        );
    }
}

#[test]
fn an_unreadable_log_of_any_kind_is_counted_against_its_run() {
    for (name, bytes) in [
        ("trial-9.npz", &b"PK\x03\x04 cut short"[..]),
        ("trial-9.json", br#"{"benchmark": "real_2020", "steps": [0"#),
    ] {
        let files: Scratch = edited(TRIAL, "");
        files.write(name, bytes);
        assert!(
            files.check().1["runs"][0]["verdict"]
                .as_str()
                .unwrap()
                .contains("1 log in its folder could not be read")
        );
    }
    let report = edited(TRIAL, "meta['claimed'] = 'high'").check().1;
    assert!(!report["runs"][0]["verdict"].as_str().unwrap().contains("could not be read"));
}
