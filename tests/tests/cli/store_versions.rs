//! Other versions of the store, made from a schema 2 sample by the differences that are known.

use recount_tests::stores::{Draft, read_json, sample};
use recount_tests::{Run, check};
use serde_json::{Value, json};

use crate::column;
use crate::stores::{places, set, unchecked};

fn small_as(schema: u32, spec_version: u32, track: &str) -> Draft {
    let scratch = tempfile::tempdir().unwrap();
    Draft::of(&sample("store-small", scratch.path())).as_version(schema, spec_version, track)
}

fn audit(draft: &Draft) -> Run {
    let scratch = tempfile::tempdir().unwrap();
    draft.write(scratch.path());
    check(&[scratch.path()], &["--json"])
}

fn units(draft: &mut Draft) -> impl Iterator<Item = &mut Value> {
    draft.records.iter_mut().flat_map(|(_, event)| event["units"].as_array_mut().unwrap())
}

#[test]
fn schemas_1_3_and_4_are_recounted_and_the_rest_is_not_checked() {
    for (schema, spec_version, track) in
        [(1, 1, "icil_1demo"), (3, 3, "icil_1demo"), (4, 7, "franka_1arm")]
    {
        let mut draft = small_as(schema, spec_version, track);
        for unit in units(&mut draft).filter(|_| schema == 1) {
            unit["axis"] = unit.as_object_mut().unwrap().remove("skill").unwrap();
        }
        let report = audit(&draft).json();
        assert_eq!(
            (places(&report["findings"]), column(&report, "duels", "claim")),
            (set([]), json!(vec!["confirmed"; 3]))
        );
        assert!(
            unchecked(&report).is_superset(&set(["margin_constant", "unit_list", "steps"])),
            "{spec_version}"
        );

        draft.records[1].0["wins"] = 99.into();
        assert!(places(&audit(&draft).json()["findings"]).contains("tally 2"), "{spec_version}");
    }
}

#[test]
fn spec_version_4_has_its_own_threshold_and_leaves_diagnostic_units_out() {
    let mut draft = small_as(4, 4, "icil_1demo");
    assert!(
        places(&audit(&draft).json()["findings"])
            .iter()
            .any(|place| place.starts_with("metric_vs_flag"))
    );
    for unit in units(&mut draft) {
        for side in ["king", "challenger"] {
            if unit["skill"] == "draw_anything" && unit[format!("{side}_success")] == true {
                unit[format!("{side}_metric")] = 2.5.into();
            }
        }
    }
    let list = draft.records[1].1["units"].as_array_mut().unwrap();
    let mut extra = list[0].clone();
    extra["diagnostic"] = true.into();
    list.push(extra);
    assert_eq!(places(&audit(&draft).json()["findings"]), set([]));
}

#[test]
fn spec_version_7_signs_its_events() {
    let (draft, scratch) = (small_as(4, 7, "franka_1arm"), tempfile::tempdir().unwrap());
    draft.write(scratch.path());
    let event = scratch.path().join(format!(
        "events/franka_1arm/{}.json",
        draft.records[1].0["event_id"].as_str().unwrap()
    ));
    std::fs::write(&event, read_json(&event).to_string()).unwrap();
    assert_eq!(
        places(&check(&[scratch.path()], &["--json"]).json()["findings"]),
        set(["event_hash 2"])
    );
}

#[test]
fn an_unknown_version_or_track_is_neither_confirmed_nor_accused() {
    for (spec_version, track) in [(5, "icil_1demo"), (2, "another_track")] {
        let mut draft = small_as(2, spec_version, track);
        draft.records[1].0["wins"] = 99.into();
        let run = audit(&draft);
        let report = run.json();
        assert_eq!((run.status, column(&report, "duels", "wins")), (3, json!([null, null, null])));
        assert!(unchecked(&report).is_superset(&set(["tally", "crown_rule", "skill_rate"])));
        assert!(!unchecked(&report).contains("signature"));
    }
}

#[test]
fn misstating_the_version_does_not_switch_the_checks_off() {
    let mut draft = small_as(2, 2, "icil_1demo");
    draft.records.truncate(2);
    (draft.records[1].0["wins"], draft.records[1].1["spec_version"]) = (99.into(), 99.into());
    assert_eq!(places(&audit(&draft).json()["findings"]), set(["duel_id 2", "tally 2"]));

    // Saying so throughout makes no difference, since the signed id disproves it.
    draft.manifest["spec_version"] = 99.into();
    let run = audit(&draft);
    assert_eq!((run.status, places(&run.json()["findings"])), (1, set(["duel_id 2", "tally 2"])));
}

#[test]
fn a_manifest_that_alone_names_an_unknown_version_is_inconclusive() {
    let mut draft = small_as(2, 2, "icil_1demo");
    draft.manifest["spec_version"] = 5.into();
    let run = audit(&draft);
    assert_eq!((run.status, &run.json()["findings"]), (3, &json!([])));
}

#[test]
fn a_schema_6_duel_cannot_be_explained_away() {
    for (kind, margin, check_name, level) in [
        ("duel", None, "crown_rule", "fault"),
        ("duel", Some(50.0), "crown_rule", "fault"),
        ("retire", None, "record_form", "fault"),
        ("note", None, "crown_rule", "warning"),
    ] {
        let scratch = tempfile::tempdir().unwrap();
        let store = sample("store-b", scratch.path());
        let index = std::fs::read_to_string(store.join("index-0000.jsonl")).unwrap();
        let last = index.lines().last().unwrap();
        let mut record: Value = serde_json::from_str(last).unwrap();
        let event_path =
            store.join(format!("events/{}.json", record["event_id"].as_str().unwrap()));
        let mut event = read_json(&event_path);
        for copy in [&mut record, &mut event] {
            (copy["kind"], copy["dethroned"]) = (kind.into(), false.into());
        }
        record["score_margin"] = margin.into();
        (event["verdict"], event["challenger"]["refused"]) = (Value::Null, "too large".into());
        std::fs::write(event_path, event.to_string()).unwrap();
        std::fs::write(store.join("index-0000.jsonl"), index.replace(last, &record.to_string()))
            .unwrap();
        let findings = check(&[store], &["--json"]).json()["findings"].clone();
        assert!(
            findings
                .as_array()
                .unwrap()
                .iter()
                .any(|it| it["check"] == check_name && it["level"] == level),
            "{findings:#}"
        );
    }
}
