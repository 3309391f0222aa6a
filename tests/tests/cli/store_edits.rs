//! One edit of a clean store for each clause of each check that no sample fails.

use std::fs;
use std::path::Path;

use recount_tests::stores::{Draft, LEDGER, POOL, public_key, read_json, sample};
use recount_tests::{check, project};
use serde_json::{Value, json};

use crate::stores::{places, set, unchecked};
use crate::{assert_none_missed, column, edit_text, missed};

pub const INDEX: &str = "tracks/icil_1demo/index-0000.jsonl";
pub const HEAD: &str = "tracks/icil_1demo/head.json";

fn put(document: &mut Value, pointer: &str, value: Value) {
    let (parent, field) = pointer.rsplit_once('/').unwrap();
    document.pointer_mut(parent).unwrap()[field] = value;
}

pub fn edit_json(path: &Path, pointer: &str, value: Value) {
    let mut document = read_json(path);
    put(&mut document, pointer, value);
    fs::write(path, document.to_string()).unwrap();
}

/// The ledger, signed again after one edit, and then edited by someone without the key.
pub fn audit(sign: impl FnOnce(&mut Draft), spoil: impl FnOnce(&Path)) -> (i32, Value) {
    let (mut draft, scratch) = (Draft::of(&project(LEDGER)), tempfile::tempdir().unwrap());
    sign(&mut draft);
    draft.write(scratch.path());
    spoil(scratch.path());
    let pool = project(POOL);
    let options = ["--json", "--key", &public_key(), "--pool", pool.to_str().unwrap()];
    let run = check(&[scratch.path()], &options);
    (run.status, run.json())
}

#[test]
fn each_field_of_a_signed_record_is_held_to_the_rules() {
    #[rustfmt::skip]
    let cases = [
        ("/block", json!(2), "block_order 3", "the record before has 2"),
        ("/media_count", json!(1), "media_count 3", "1 clips"),
        ("/challenger/key", json!("0000000000000000"), "model_key 3", "its name gives"),
        ("/block", json!(4), "event_id 3", "its kind, block and duel"),
        ("/track", json!("other"), "event_id 3", "the index of another"),
        ("/challenger", Value::Null, "duel_id 3", "its models give"),
        ("/new_king/repo", json!("someone/else"), "crown_rule 3", "names someone/else"),
        ("/new_king", Value::Null, "crown_rule 3", "nobody as the new king"),
        ("/dethroned", json!(false), "crown_rule 3", "holds, but a lead of +23.6 points takes"),
        ("/decided", json!(7), "tally 3", "7 decided"),
        ("/king_scores/average", Value::Null, "average 3", "king's average"),
        ("/kind", json!("abdication"), "king_lineage 3", "without a duel"),
        ("/kind", json!("correction"), "king_lineage 3", "without a duel"),
    ];
    assert_none_missed(cases.map(|(pointer, value, place, words)| {
        missed(&audit(|it| put(&mut it.records[2].0, pointer, value), |_| {}).1, place, words)
    }));
}

#[test]
fn each_field_of_a_unit_is_held_to_the_rules() {
    // In record 3, unit 0 is void and of level 4. The king fails units 4 and 9, the first drawing.
    #[rustfmt::skip]
    let cases = [
        ("/units_per_skill", json!(3), "unit_list 3", "its size has 9"),
        ("/units/0/void", json!(false), "void_flag 3 pp-000", ""),
        ("/units/0/perturbation/radius_m", json!(0.05), "ladder 3 pp-000", "radius_m"),
        ("/units/0/perturbation/delta_xy", json!([0.2, 0.0]), "ladder 3 pp-000", "delta_xy"),
        // Twelve eighths of a turn point the same way as four.
        ("/units/0/perturbation/direction_index", json!(12), "ladder 3 pp-000", "delta_xy"),
        ("/units/0/perturbation/yaw", json!(-0.786), "ladder 3 pp-000", "yaw"),
        ("/units/0/perturbation/all_objects", json!(false), "ladder 3 pp-000", "all_objects"),
        ("/units/0/perturbation/yaw", json!(0.1), "pool_draw 3 pp-000", "yaw"),
        ("/units/1/instance", json!(49), "pool_draw 3 pp-001", "instance"),
        ("/units/1/kind", json!("object"), "unit_list 3 pp-001", "even shares"),
        ("/units/1/perturbation/kind", json!("object_swap"), "unit_list 3 pp-001", "even shares"),
        ("/units/1/skill", json!("draw_anything"), "unit_list 3 pp-001", "unit 1 of draw_anything"),
        ("/units/1/index", json!(2), "unit_list 3 pp-001", "unit 2 of pick_and_place"),
        ("/units/1/diagnostic", json!(true), "void_flag 3 pp-001", ""),
        ("/units/1/king_steps", json!(9000), "steps 3 pp-001", "the cap is at most"),
        ("/units/1/prompt/chunks", json!(99), "steps 3 pp-001", "99 chunks"),
        ("/units/3/perturbation/lighting", Value::Null, "lighting 3 pp-003", "four lights"),
        ("/units/4/king_steps", json!(17), "steps 3 pp-004", "runs to its cap"),
        ("/units/4/king_steps", json!(550), "steps 3 pp-004", "caps this task at 400"),
        ("/units/4/king_error", json!("infeasible: x"), "void_flag 3 pp-004", ""),
        ("/units/9/king_steps", json!(13), "steps 3 da-000", "a multiple of"),
        ("/units/9/king_metric", json!(3.9), "metric_vs_flag 3 da-000", "a failure at 3.9 px"),
        ("/units/9/challenger_metric", Value::Null, "metric_vs_flag 3 da-000", "a success at"),
        ("/units/9/perturbation/cursor_px", json!([60, 60]), "board_instance 3 da-000", "[60"),
        ("/units/9/instance", json!(1_000_000), "board_instance 3 da-000", "gives nothing"),
        ("/units/9/perturbation/delta_rad", json!(1.3), "board_turn 3 da-000", "delta_rad"),
        ("/units/9/prompt/demo_id", json!("other/demo_00"), "pool_draw 3 da-000", "demo_00"),
    ];
    assert_none_missed(cases.map(|(pointer, value, place, words)| {
        let (status, report) = audit(|it| put(&mut it.records[2].1, pointer, value), |_| {});
        missed(&report, place, words).or((status != 1).then(|| format!("{pointer}: {status}")))
    }));
}

#[test]
fn an_event_can_neither_leave_out_nor_change_what_its_line_signs() {
    let id = Draft::of(&project(LEDGER)).records[2].0["event_id"].take();
    let path = format!("events/icil_1demo/{}.json", id.as_str().unwrap());
    let edited = |edit: &dyn Fn(&mut Value), words| {
        let spoil = |store: &Path| {
            let mut event = read_json(store.join(&path));
            edit(&mut event);
            fs::write(store.join(&path), event.to_string()).unwrap();
        };
        missed(&audit(|_| {}, spoil).1, "event_differs_from_index 3", words)
    };
    assert_none_missed(["dethroned", "challenger", "wins", "score_margin"].map(|field| {
        edited(&|event| _ = event.as_object_mut().unwrap().remove(field), "as absent")
    }));
    assert_none_missed([edited(&|event| event["king"]["repo"] = "a/b".into(), "a/b")]);
}

#[test]
fn a_duel_cannot_go_without_its_id() {
    let forget = |draft: &mut Draft| {
        let (record, event) = &mut draft.records[2];
        (record["duel_id"], event["duel_id"]) = (Value::Null, Value::Null);
    };
    assert_none_missed([missed(&audit(forget, |_| {}).1, "duel_id 3", "its models give")]);
}

#[test]
fn a_record_of_another_pool_is_not_held_to_this_one() {
    let (status, report) = audit(|it| it.records[2].0["pool_id"] = "other".into(), |_| {});
    assert!(status == 0 && unchecked(&report).contains("pool_draw"));
    assert!(!unchecked(&audit(|_| {}, |_| {}).1).contains("pool_draw"));
}

#[test]
fn wins_or_losses_under_another_kind_are_warned_of() {
    assert_none_missed(["wins", "losses"].map(|kept| {
        let disguise = |draft: &mut Draft| {
            let record = draft.records[2].0.as_object_mut().unwrap();
            let count = record[kept].clone();
            record.retain(|name, _| {
                !name.ends_with("_scores") && !["wins", "losses"].contains(&&**name)
            });
            record.extend([("kind".into(), "note".into()), (kept.into(), count)]);
        };
        missed(&audit(disguise, |_| {}).1, "crown_rule 3", "not recounted")
    }));
}

#[test]
fn a_record_of_an_unknown_schema_fails_a_pinned_key() {
    let (status, report) = audit(|it| it.records[2].0["schema"] = 99.into(), |_| {});
    assert_none_missed([missed(&report, "pinned_key 3", "schema 99")]);
    assert_eq!(status, 1);
}

#[test]
fn a_head_a_key_or_a_signature_that_does_not_fit_is_a_fault() {
    type Spoil = fn(&Path);
    #[rustfmt::skip]
    let cases: [(Spoil, _, _); 6] = [
        (|it| edit_json(&it.join(HEAD), "/block", json!(1)), "head_position", "head's block"),
        (|it| edit_json(&it.join(HEAD), "/event_id", Value::Null), "head_position", "head's event_id"),
        (|it| edit_json(&it.join(HEAD), "/finished_at", json!("then")), "head_position", "head's finished_at"),
        (|it| edit_json(&it.join(HEAD), "/seq", json!(6)), "head_position", "check again"),
        (|it| edit_json(&it.join("manifest.json"), "/validator_key", json!("none")), "signature", "no usable"),
        (|it| edit_text(it.join(INDEX), |text| text.replacen('\t', "\tz", 1)), "signature 1", "128 hex digits"),
    ];
    assert_none_missed(cases.map(|(spoil, place, words)| {
        let (status, report) = audit(|_| {}, spoil);
        missed(&report, place, words).or((status != 1).then(|| format!("{words}: {status}")))
    }));
}

#[test]
fn a_last_line_cut_within_its_signature_is_left_out() {
    let (_, report) =
        audit(|_| {}, |it| edit_text(it.join(INDEX), |text| text[..text.len() - 9].into()));
    assert_eq!(places(&report["findings"]), set(["head_position", "orphan_event", "torn_line 7"]));
}

#[test]
fn only_an_unfinished_last_line_is_taken_as_torn() {
    let spoiled = |edit: fn(&str) -> String| audit(|_| {}, |it| edit_text(it.join(INDEX), edit));
    let (status, report) = spoiled(|text| text.trim_end().into());
    assert_eq!((status, &report["findings"]), (0, &json!([])));

    let (status, report) = spoiled(|text| text.replacen("\n{", "\n{{", 1));
    assert!(status == 1 && !report["findings"].to_string().contains("torn_line"));
    assert_eq!(report["stores"][0]["tracks"][0]["last_seq"], 7);
}

#[test]
fn what_cannot_be_read_is_an_error_and_confirms_nothing() {
    type Spoil = fn(&Path);
    fn tracks(store: &Path, names: Vec<String>) {
        edit_json(&store.join("manifest.json"), "/tracks", json!(names));
    }
    let cases: [(Spoil, _); 3] = [
        (|it| tracks(it, Vec::new()), "names no track"),
        (|it| tracks(it, (0..101).map(|it| format!("t{it}")).collect()), "over 100 tracks"),
        (|it| edit_text(it.join(INDEX), |text| text.repeat(430)), "over 3000 lines"),
    ];
    for (spoil, words) in cases {
        let (status, report) = audit(|_| {}, spoil);
        assert!(report["errors"].to_string().contains(words), "{words}: {}", report["errors"]);
        assert_eq!((status, &report["duels"]), (2, &json!([])), "{words}");
        assert!(!report["coverage"].as_str().unwrap().contains("holds"), "{}", report["coverage"]);
    }

    let id = Draft::of(&project(LEDGER)).records[2].0["event_id"].take();
    let event = format!("events/icil_1demo/{}.json", id.as_str().unwrap());
    let (status, report) = audit(|_| {}, |it| edit_text(it.join(event), |text| text[..99].into()));
    assert_eq!((status, &report["duels"][1]["claim"]), (2, &json!("unchecked")));
}

/// The schema 6 sample, after an edit of its second record, which the king wins, and of its event.
fn audit_flat(edit: impl FnOnce(&mut Value, &mut Value)) -> Value {
    let scratch = tempfile::tempdir().unwrap();
    let store = sample("store-b", scratch.path());
    edit_text(store.join("index-0000.jsonl"), |index| {
        let line = index.lines().nth(1).unwrap();
        let mut record: Value = serde_json::from_str(line).unwrap();
        let path = store.join(format!("events/{}.json", record["event_id"].as_str().unwrap()));
        let mut event = read_json(&path);
        edit(&mut record, &mut event);
        fs::write(path, event.to_string()).unwrap();
        index.replace(line, &record.to_string())
    });
    check(&[store], &["--json"]).json()
}

#[test]
fn each_field_of_a_schema_6_event_is_held_to_the_rules() {
    #[rustfmt::skip]
    let cases = [
        ("/verdict/delta_points", json!(12.5), "crown_rule 2", "a lead of 12.5"),
        ("/verdict/reason", json!("margin-met"), "crown_rule 2", "margin-met"),
        ("/verdict/void_fraction", json!(0.05), "void_limit 2", "0.05"),
        ("/challenger/repo", json!("someone/else"), "event_differs_from_index 2", "someone/else"),
        ("/block", json!(99), "event_differs_from_index 2", "block as 99"),
        ("/units/0/task", json!("place_shoe"), "unit_list 2", "15 tasks"),
        ("/units/0/task", json!("place_shoe"), "unit_list 2", "scored under place_shoe"),
        ("/units/0/skill", json!("place_shoe"), "unit_list 2", "scored under place_shoe"),
        ("/units/0/scene_seed", Value::Null, "unit_seed 2 beat_block_hammer-00", "scene seed"),
    ];
    assert_none_missed(cases.map(|(pointer, value, place, words)| {
        missed(&audit_flat(|_, event| put(event, pointer, value)), place, words)
    }));
}

#[test]
fn under_spec_version_9_the_crown_also_needs_the_sign_test() {
    // With 5 losses, 13 wins have a one-sided p of 12,616 / 2^18, and 12 have 9,402 / 2^17.
    for (wins, dethroned, words) in [
        (13, true, None),
        (12, false, None),
        (13, false, Some("takes the crown at a margin")),
        (12, true, Some("12 wins to 5 do not pass the sign test")),
    ] {
        let report = audit_flat(|record, event| {
            // With no id to show its version, the event is taken at its word.
            (event["spec_version"], event["duel_id"]) = (9.into(), Value::Null);
            (record["duel_id"], record["challenger_score"]) = (Value::Null, json!(0.9));
            (record["wins"], record["dethroned"]) = (wins.into(), dethroned.into());
        });
        let about_the_line = missed(&report, "crown_rule 2", words.unwrap_or("a lead of +40"));
        assert_eq!(about_the_line.is_none(), words.is_some(), "{wins}: {}", report["findings"]);
    }
}

#[test]
fn a_duel_with_a_refused_model_is_never_confirmed() {
    for (side, dethroned) in [("king", true), ("challenger", false), ("challenger", true)] {
        let report = audit_flat(|record, event| {
            event[side]["refused"] = "too large".into();
            (event["units"], event["scores"], event["verdict"]) = (json!([]), json!({}), json!({}));
            for field in ["wins", "losses", "ties"] {
                record[field] = 0.into();
                event.as_object_mut().unwrap().remove(field);
            }
            (record["king_score"], record["challenger_score"]) = (Value::Null, Value::Null);
            (record["dethroned"], event["dethroned"]) = (dethroned.into(), dethroned.into());
        });
        assert!(unchecked(&report).contains("crown_rule"), "{side}");
        assert_eq!(column(&report, "duels", "claim")[0], "unchecked", "{}", report["findings"]);
    }
}
