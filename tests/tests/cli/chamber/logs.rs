//! Other people's state logs, their claims, and the rule sheets.

use std::fs;

use recount_tests::real::Scratch;
use recount_tests::{check, program, project, python};
use serde_json::{Value, json};

use super::{LOGS, checks_at, unearned};
use crate::column;
use crate::worlds::edited_in;

fn checked(log: &str, edit: &str) -> (i32, Value) {
    edited_in(LOGS, log, edit).check()
}

#[test]
fn each_of_the_13_points_comes_at_the_step_that_a_separate_scorer_gives() {
    let folder = tempfile::tempdir().unwrap();
    let output = python()
        .arg("-B")
        .arg(project("tests/oracles/sea/scorer.py"))
        .arg(folder.path())
        .arg("40")
        .output()
        .unwrap();
    let expected: Value = serde_json::from_slice(&output.stdout).unwrap();
    let sheet = project("public/rules/sea-13.toml");
    let report = check(&[folder.path()], &["--json", "--rules", sheet.to_str().unwrap()]).json();
    let episodes = report["episodes"].as_array().unwrap();
    for episode in episodes {
        let earned = episode["details"]["milestones"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|it| it["status"] == "robot_achieved");
        let step = |it: &Value| {
            (
                it["name"].as_str().unwrap().to_owned(),
                json!((it["time_secs"].as_f64().unwrap() * 50.0).round() as u64),
            )
        };
        assert_eq!(
            Value::Object(earned.map(step).collect()),
            expected[episode["id"].as_str().unwrap()]
        );
        assert_eq!(
            (&episode["details"]["scheme"], &episode["details"]["rule_sheet"]),
            (&json!("13-point"), &json!("sea-13.toml"))
        );
    }
    let scores: std::collections::BTreeSet<_> =
        episodes.iter().map(|it| it["score"].to_string()).collect();
    assert!(episodes.len() == 40 && scores.len() >= 7 && report["findings"] == json!([]));
}

#[test]
fn the_output_has_all_that_the_rules_list() {
    let (status, report) = checked("steady/helped", "meta['termination'] = 'operator_stop'");
    let (episode, details) = (&report["episodes"][0], &report["episodes"][0]["details"]);
    assert_eq!(
        (status, unearned(&report)),
        (0, vec!["hold_over_box: manually_supplied".to_owned()])
    );
    let fields =
        ["benchmark", "evidence", "success", "score", "claim"].map(|it| episode[it].clone());
    assert_eq!(json!(fields), json!(["sea_chamber", "rescored", false, 11.0, "confirmed"]));
    assert_eq!(
        (&details["termination"], &details["interventions"][0]["text"]),
        (&json!("operator_stop"), &json!("The evaluator moved the component"))
    );
    let secs = |value: &Value| value.as_f64().unwrap();
    let help = secs(&details["interventions"][0]["time_secs"])
        ..=secs(&details["interventions"][0]["until_secs"]);
    assert!(help.contains(&secs(&details["milestones"][4]["time_secs"])));
    assert_eq!(
        (secs(&details["milestones"][11]["time_secs"]) * 20.0).round(),
        secs(&episode["decisive_step"])
    );
    assert_eq!(
        checked("steady/near-miss", "").1["episodes"][0]["details"]["milestones"][9]["note"],
        "installed 7.0 mm off; 5 mm allowed"
    );
}

#[test]
fn a_claim_is_confirmed_only_by_a_whole_and_sound_record() {
    #[rustfmt::skip]
    let rows = [
        ("steady/clean", "meta['claimed'] = {'score': 12, 'success': True, 'milestones': {'lift_lid': True}}", "confirmed", 0),
        ("steady/clean", "meta['claimed'] = {'score': 11}", "contradicted", 1),
        ("steady/clean", "meta['claimed'] = {'milestones': {'lift_lid': False}}", "contradicted", 1),
        ("steady/clean", "meta['claimed'] = {'milestones': {}}", "none", 0),
        ("steady/helped", "meta['claimed'] = {'score': 12}", "contradicted", 1),
        ("steady/helped", "meta['claimed'] = {'success': True}", "contradicted", 1),
        ("steady/helped", "meta['claimed'] = {'score': 11, 'milestones': {'hold_over_box': True, 'lift_lid': False}}", "contradicted", 1),
        ("steady/helped", "meta['claimed'] = {'milestones': {'hold_over_box': 'manually_supplied'}}", "confirmed", 0),
        ("steady/helped", "meta['claimed'] = {'milestones': {'hold_over_box': 'failed'}}", "unchecked", 3),
        ("steady/helped", "meta |= {'rule_sheet': 'theirs.toml', 'claimed': {'milestones': {'hold_over_box': True}}}", "unchecked", 3),
        ("steady/near-miss", "meta |= {'rule_sheet': 'theirs.toml', 'claimed': {'score': 12}}", "unchecked", 3),
        ("steady/clean", "meta['claimed'] = {'score': 13, 'milestones': {'6_lid_closed_stable': True}}", "unchecked", 3),
        ("steady/clean", "del a['fingers']", "unchecked", 3),
        ("steady/near-miss", "del a['fingers']; meta['claimed']['score'] = 12", "contradicted", 1),
        ("steady/clean", "a['tool'][:20, 0] -= 0.2", "unchecked", 3),
        ("steady/clean", "meta['claimed'] = {'score': 'all'}", "unchecked", 2),
    ];
    for (log, edit, claim, status) in rows {
        let (own_status, report) = checked(log, edit);
        assert_eq!(
            (&report["episodes"][0]["claim"], own_status),
            (&json!(claim), status),
            "{edit}"
        );
    }
}

#[test]
fn a_jump_and_a_claimed_point_that_was_supplied_are_reported() {
    let report = check(&[project(LOGS)], &["--json"]).json();
    let messages = column(&report, "findings", "message").to_string();
    assert!(messages.contains("claims-help: The file claims the point for “Hold it over the box”, which is manually supplied."));
    // From (0, 0, 0.25) to (0, 0.4, 0.02).
    assert!(messages.contains("the component jumps 46.1 cm, and no intervention is on record"));

    let (_, report) = checked("steady/clean", "a['tool'][:20, 0] -= 0.2");
    assert_eq!(
        (checks_at(&report, "warning"), &report["episodes"][0]["success"]),
        (vec!["claimed_result".into(), "unrecorded_intervention".into()], &Value::Null)
    );
}

#[test]
fn a_missing_channel_gives_a_range_and_is_named() {
    let (_, report) = checked("steady/clean", "a['tool'] = a['tool'][:, :3]");
    let episode = &report["episodes"][0];
    assert_eq!(
        json!([episode["score"], episode["success"], episode["details"]["score_range"]]),
        json!([null, null, [11, 12]])
    );
    assert!(
        column(&report, "unchecked", "reason")
            .to_string()
            .contains("wipe_points: the record lacks the quaternions of `tool`")
    );
    assert_eq!(report["runs"][0]["score_range"], json!([11.0, 12.0]));
}

#[test]
fn working_out_of_order_is_a_warning_and_costs_nothing() {
    // The tool and the replacement swap their turns.
    let edit = "f = a['fingers']; t, r, l = [np.flatnonzero(f[:, i])[0] - 1 for i in (3, 2)] + [np.flatnonzero(f[:, 2])[-1] + 20]
order = np.r_[:t, r:l, t:r, l:len(f)]
a['tool'], a['replacement'] = a['tool'][np.r_[:t, [t] * (l - r), t:r, l:len(f)]], a['replacement'][np.r_[:t, r:l, [l] * (r - t), l:len(f)]]
for name in ['gripper', 'fingers', 'wiping']: a[name] = a[name][order]";
    let (status, report) = checked("steady/clean", edit);
    assert_eq!(
        (status, &report["episodes"][0]["score"], checks_at(&report, "warning")),
        (0, &json!(12.0), vec!["milestone_order".into()])
    );
}

#[test]
fn other_spellings_of_a_log_give_the_same_result() {
    let details = |edit| checked("steady/helped", edit).1["episodes"][0]["details"].clone();
    let clean = details("");
    for edit in [
        "as_json = True",
        "a['wiping'] = a['wiping'] > 0; a['fingers'] = a['fingers'].astype('u1')",
        "a['wiping'] = a['wiping'] > 0; meta['engine'] = 'isaac'; as_json = True",
        "a['time'] += 1.8e9; meta['interventions'][0]['time'] += 1.8e9; meta['interventions'][0]['until'] += 1.8e9",
        "a['lid'][:, 3:] *= -1",
    ] {
        assert_eq!(details(edit), clean, "{edit}");
    }
}

#[test]
fn a_bad_log_is_an_error_that_names_the_cause() {
    for (edit, cause) in [
        ("del a['time']", "`time` is missing"),
        ("a['time'][5] = 0", "its seconds do not rise"),
        ("a['lid'] = a['lid'][:-1]", "`lid` has"),
        ("a['tool'][9, 1] = np.nan", "`tool[9][1]` is NaN"),
        ("a['tool'][9, 3:] = 0", "`tool[9]` has a quaternion"),
        ("a['gripper'] = a['gripper'][:, :2]", "array `gripper`"),
        ("a['fingers'][3, 0] = 0.5", "`fingers[3]`"),
        ("a['lid_angle'] = a['time'] * 0 + 90", "not in radians"),
        ("meta['site']['cavity']['rim_m'] = -1", "`rim_m`"),
        ("meta['interventions'] = [{'time': 1, 'skip': 'dance'}]", "\"dance\" is no milestone"),
        ("meta['interventions'] = [{'time': 1}]", "either `move`"),
        ("meta['interventions'] = [{'time': 4000, 'move': 'lid'}]", "an intervention is at 4000 s"),
        ("meta['interventions'] = [{'time': 1, 'move': 'lid'}] * 201", "the limit is 200"),
    ] {
        let (status, report) = checked("steady/clean", edit);
        let message = report["errors"][0]["message"].as_str().unwrap_or_default();
        assert!(
            status == 2 && message.contains("edited.npz") && message.contains(cause),
            "{edit}: {message}"
        );
    }
}

#[test]
fn a_rule_sheet_changes_the_tolerances_and_the_published_ones_change_nothing() {
    let files = Scratch::of(LOGS);
    let run = |sheet: &[u8]| {
        files.write("mine.toml", sheet);
        let mut command = std::process::Command::new(program());
        let output = command
            .args(["check", "--json", "steady/near-miss.npz", "--rules", "mine.toml"])
            .current_dir(files.root())
            .output()
            .unwrap();
        serde_json::from_slice::<Value>(&output.stdout)
            .map_err(|_| String::from_utf8(output.stderr).unwrap())
    };
    let lenient = run(b"\xef\xbb\xbf[sea_chamber]\r\ninstall_m = 0.0071\r\n").unwrap();
    assert!(
        lenient["episodes"][0]["verdict"]
            .as_str()
            .unwrap()
            .starts_with("Scored 12 on the 12-point scheme as mine.toml sets it")
    );
    assert_eq!(lenient["runs"][0]["rule_sheet"], "mine.toml");
    for (sheet, cause) in [
        ("scheme = 30", "12 or 13"),
        ("install_m = -1", "install_m must be"),
        ("wipe_m = nan", "wipe_m must be"),
        ("lift_m = 1", "unknown field `lift_m`"),
    ] {
        assert!(
            run(format!("[sea_chamber]\n{sheet}").as_bytes()).unwrap_err().contains(cause),
            "{sheet}"
        );
    }
    for points in [12, 13] {
        let read = |bytes: &[u8]| format!("{:?}", formats::RuleSheet::parse("", bytes).unwrap());
        let published = fs::read(project(&format!("public/rules/sea-{points}.toml"))).unwrap();
        assert_eq!(read(&published), read(format!("[sea_chamber]\nscheme = {points}").as_bytes()));
    }
}
