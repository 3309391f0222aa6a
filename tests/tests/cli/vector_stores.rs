//! The organizers' current stores: schema 6, with its spec versions, removals and champions.

use std::collections::BTreeSet;
use std::fs;

use recount_tests::host::{Host, Reply};
use recount_tests::stores::{VectorStore, create_model, read_json};
use recount_tests::{check, project, setting};
use serde_json::{Value, json};

use crate::stores::{places, set, unchecked};
use crate::{assert_close, assert_none_missed, column, missed};

/// One-sided exact p-values: 5 wins to 0 give 1 / 2^5, and 3 wins to 1 give 5 / 2^4.
const SIGNIFICANT: ([usize; 2], Option<f64>) = ([5, 0], Some(0.03125));
const NOT_SIGNIFICANT: ([usize; 2], Option<f64>) = ([3, 1], Some(0.3125));

fn audit_with_champions(store: &VectorStore, champions: Option<&Value>) -> (i32, Value) {
    let directory = tempfile::tempdir().unwrap();
    store.write(directory.path());
    if let Some(champions) = champions {
        fs::write(directory.path().join("champions.json"), champions.to_string()).unwrap();
    }
    let run = check(&[directory.path()], &["--json"]);
    (run.status, run.json())
}

fn audit_store(store: &VectorStore) -> (i32, Value) {
    audit_with_champions(store, None)
}

#[track_caller]
fn assert_verified(store: &VectorStore) -> Value {
    let (status, report) = audit_store(store);
    assert_eq!((status, &report["findings"]), (0, &json!([])), "{}", report["coverage"]);
    assert_eq!(report["stores"][0]["status"], "verified");
    report
}

/// The model `second` takes the crown from `first` in record 2.
fn create_store(spec_version: u32) -> VectorStore {
    let mut store = VectorStore::new(spec_version);
    store.add_duel("second", [6, 2], None);
    store
}

fn fail_every_challenger_unit(store: &mut VectorStore) {
    for unit in store.records[1].1["units"].as_array_mut().unwrap() {
        unit["challenger_success"] = false.into();
    }
}

#[test]
#[ignore = "needs RECOUNT_REFERENCE"]
fn the_organizers_samples_give_their_expected_results() {
    let root = setting("RECOUNT_REFERENCE", project("../shared/reference")).join("vector");
    for (name, expected) in read_json(root.join("expected.json"))["stores"].as_object().unwrap() {
        let run = check(&[root.join(name)], &["--json"]);
        let (report, is_clean) = (run.json(), expected["clean"] == true);
        assert_eq!(
            (run.status, report["findings"] == json!([])),
            (i32::from(!is_clean), is_clean),
            "{name}"
        );
        let duel = &report["duels"][0];
        assert_eq!(duel["status"], if is_clean { "verified" } else { "fault" }, "{name}");
        assert_close(&duel["challenger_scores"]["average"], &expected["challenger_average"]);
    }
}

#[test]
fn one_store_can_hold_every_known_version() {
    let mut store = VectorStore::new(9);
    store.seed = json!({"block": 6_000_000, "hash": format!("0x{}", "ab".repeat(32))});
    for spec_version in [10, 1, 2, 3, 4] {
        store.spec_version = spec_version;
        store.add_duel(&format!("model-{spec_version}"), [6, 2], None);
    }
    let report = assert_verified(&store);
    assert_eq!(column(&report, "duels", "status"), json!(vec!["verified"; 5]));
    assert_eq!(report["duels"][4]["rules"], "schema 6, spec version 4");
    assert_eq!(report["duels"][4]["challenger_scores"]["average"], 6.0 / 32.0);
    assert!(report["unchecked"].to_string().contains("blockchain is not consulted"));
}

#[test]
fn flipped_results_and_other_seeds_are_faults_in_each_version() {
    for spec_version in [2, 3, 4, 10] {
        let mut store = create_store(spec_version);
        fail_every_challenger_unit(&mut store);
        store.records[1].1["units"][9]["scene_seed"] = 2_000_000.into();
        let (status, report) = audit_store(&store);
        let expected = set(["skill_rate 2", "tally 2", "unit_seed 2 task_4-01"]);
        assert!(
            status == 1 && places(&report["findings"]).is_superset(&expected),
            "{spec_version}"
        );
        let duel = &report["duels"][0];
        assert_eq!(
            json!([duel["status"], duel["challenger_scores"]["average"], duel["dethroned"]]),
            json!(["fault", 0.0, false])
        );
    }
}

#[test]
fn version_10_has_the_sign_test_only_where_its_verdict_has_a_p_value() {
    let mut store = VectorStore::new(10);
    for (name, (counts, p_value)) in
        [("a", NOT_SIGNIFICANT), ("b", SIGNIFICANT), ("c", ([3, 1], None))]
    {
        store.add_duel(name, counts, p_value);
    }
    let report = assert_verified(&store);
    assert_eq!(column(&report, "duels", "dethroned"), json!([false, true, true]));

    let mut forged = VectorStore::new(10);
    forged.add_duel("a", NOT_SIGNIFICANT.0, SIGNIFICANT.1);
    let (_, report) = audit_store(&forged);
    assert_none_missed([
        missed(&report, "crown_rule 2", "3 wins to 1 give 0.3125"),
        missed(&report, "crown_rule 2", "do not pass the sign test"),
        missed(&report, "crown_rule 2", "\"not-significant\""),
    ]);
}

#[test]
fn an_unknown_version_is_recounted_and_inconclusive() {
    let mut second_nine = create_store(9);
    (1..=2).for_each(|seq| {
        second_nine.set_shared_field(seq, "finished_at", json!("2027-02-01T00:00:00Z"))
    });
    for mut store in [create_store(5), create_store(11), second_nine] {
        let (status, report) = audit_store(&store);
        assert_eq!((status, &report["findings"]), (3, &json!([])));
        let duel = &report["duels"][0];
        assert_eq!(
            json!([duel["status"], duel["claim"], duel["wins"], duel["dethroned"]]),
            json!(["inconclusive", "unchecked", 6, true])
        );

        // Its rules may differ from the newest known ones, so a mismatch accuses nobody.
        fail_every_challenger_unit(&mut store);
        let (status, report) = audit_store(&store);
        assert_eq!((status, &report["duels"][0]["wins"]), (3, &json!(0)));
        assert_none_missed([missed(&report, "tally 2", "may have other rules")]);
    }
}

#[test]
fn a_version_that_the_ids_disprove_is_a_fault() {
    for (stated, keeps_duel_id) in [(3, true), (99, true), (99, false)] {
        let mut store = create_store(4);
        store.records[1].1["spec_version"] = stated.into();
        if !keeps_duel_id {
            store.records[1].1["duel_id"] = Value::Null;
        }
        let (status, report) = audit_store(&store);
        assert_eq!(status, 1);
        assert_none_missed([missed(&report, "duel_id 2", "made under version 4")]);
    }
}

#[test]
fn a_forfeit_is_scored_as_usual_and_a_refused_model_cannot_succeed() {
    let mut store = VectorStore::new(4);
    store.add_duel("second", [6, 0], None);
    store.records[1].1["king"]["refused"] = "too large".into();
    assert_eq!(assert_verified(&store)["duels"][0]["claim"], "confirmed");

    assert_none_missed([("king", "record_form 2 task_3-00"), ("challenger", "record_form 2")].map(
        |(side, location)| {
            let mut store = create_store(4);
            store.records[1].1[side]["refused"] = "too large".into();
            missed(&audit_store(&store).1, location, "was refused")
        },
    ));
}

#[test]
fn a_void_unit_has_no_result_and_a_genesis_no_challenger() {
    let mut store = create_store(4);
    store.set_shared_field(1, "challenger", create_model("other"));
    let unit = &mut store.records[1].1["units"][31];
    (unit["void"], unit["king_success"]) = (true.into(), Value::Null);
    let (_, report) = audit_store(&store);
    assert_none_missed([
        missed(&report, "record_form 1", "it has a challenger"),
        missed(&report, "void_flag 2 task_15-01", "both flags must be null"),
    ]);
}

#[test]
fn the_crown_is_followed_through_vacate_and_retire() {
    type Step = fn(&mut VectorStore);
    let steps: [(Step, Option<&str>); 7] = [
        (|store| store.add_duel("third", [4, 0], None), Some("third")),
        (|store| store.add_removal("retire", "first", None), Some("third")),
        (|store| store.add_duel("loser", [0, 4], None), Some("third")),
        (|store| store.add_removal("vacate", "third", Some("second")), Some("second")),
        (|store| store.add_duel("loser", [0, 4], None), Some("second")),
        (|store| store.add_removal("vacate", "second", None), None),
        (|store| store.add_duel("fresh", [0, 0], None), Some("fresh")),
    ];
    let mut store = create_store(3);
    for (step, king) in steps {
        step(&mut store);
        let report = assert_verified(&store);
        assert_eq!(report["stores"][0]["tracks"][0]["king"], json!(king.map(create_model)));
    }
}

#[test]
fn a_removal_that_breaks_its_rules_is_reported() {
    type Edit = fn(&mut VectorStore);
    let keep: Edit = |_| {};
    #[rustfmt::skip]
    let cases: [(_, _, _, Edit, _, _, _); 13] = [
        ("vacate", "first", None, keep, 1, "king_lineage 3", "but scripted/second"),
        ("retire", "second", None, keep, 1, "king_lineage 3", "holds the crown"),
        ("vacate", "second", Some("second"), keep, 1, "record_form 3", "succeeds itself"),
        ("retire", "first", Some("other"), keep, 1, "record_form 3", "has a challenger"),
        ("retire", "first", None, |it| it.set_shared_field(3, "dethroned", json!(true)), 1, "record_form 3", "dethroned is true"),
        ("vacate", "second", None, |it| it.set_shared_field(3, "dethroned", json!(false)), 1, "record_form 3", "dethroned is false"),
        ("retire", "first", None, |it| it.records[2].0["wins"] = 1.into(), 1, "record_form 3", "tallies"),
        ("retire", "first", None, |it| it.records[2].1["runs_per_task"] = 1.into(), 1, "record_form 3", "or units"),
        ("retire", "first", None, |it| it.set_shared_field(3, "king", create_model("other")), 1, "event_id 3", "its kind"),
        ("retire", "first", None, |it| it.king = create_model("first"), 1, "head_king", "scripted/second"),
        ("retire", "first", None, |it| it.records[2].1["notes"] = json!([]), 0, "record_form 3", "first note"),
        ("retire", "other", None, keep, 0, "king_lineage 3", "never crowned"),
        ("vacate", "second", Some("other"), keep, 0, "king_lineage 3", "never crowned"),
    ];
    assert_none_missed(cases.map(
        |(kind, name, successor, edit, expected_status, location, words)| {
            let mut store = create_store(3);
            store.add_removal(kind, name, successor);
            edit(&mut store);
            let (status, report) = audit_store(&store);
            missed(&report, location, words)
                .or((status != expected_status).then(|| format!("{words}: {status}")))
        },
    ));
}

#[test]
fn champions_and_their_shares_are_recounted_from_the_index() {
    // Records 2, 3 and 5 crown a challenger, and record 4 retires that of record 2.
    let mut store = create_store(4);
    store.add_duel("third", [4, 0], None);
    store.add_removal("retire", "second", None);
    store.add_duel("fourth", [4, 0], None);
    let list_champions = |shares: &[(usize, f64)]| {
        let champions = shares.iter().zip(1..).map(|(&(seq, share), place)| {
            let record = &store.records[seq - 1].0;
            let mut champion = record["challenger"].clone();
            (champion["place"], champion["share"]) = (json!(place), json!(share));
            (champion["event_id"], champion["crowned_at"]) =
                (record["event_id"].clone(), record["finished_at"].clone());
            champion
        });
        json!({"schema": 1, "split": [0.4, 0.3, 0.2, 0.1], "champions": champions.collect::<Vec<_>>()})
    };
    let correct = list_champions(&[(5, 4.0 / 7.0), (3, 3.0 / 7.0)]);
    let (status, report) = audit_with_champions(&store, Some(&correct));
    assert_eq!((status, places(&report["findings"])), (0, BTreeSet::new()));

    let mut uncrowned = correct.clone();
    uncrowned["champions"][1]["repo"] = "scripted/friend".into();
    let cases = [
        (uncrowned, 1, "scripted/friend"),
        (list_champions(&[(5, 0.5), (3, 0.5)]), 1, "a share of 0.5"),
        (list_champions(&[(3, 4.0 / 7.0), (5, 3.0 / 7.0)]), 1, "out of order"),
        (
            list_champions(&[(5, 4.0 / 9.0), (3, 3.0 / 9.0), (2, 2.0 / 9.0)]),
            1,
            "record 4 struck off",
        ),
        // The file as it was after record 3.
        (list_champions(&[(3, 4.0 / 7.0), (2, 3.0 / 7.0)]), 0, "struck off. The file may lag"),
        (list_champions(&[(5, 1.0)]), 0, "omits scripted/third"),
    ];
    assert_none_missed(cases.map(|(champions, expected_status, words)| {
        let (status, report) = audit_with_champions(&store, Some(&champions));
        missed(&report, "champions", words)
            .or((status != expected_status).then(|| format!("{words}: {status}")))
    }));

    assert_eq!(audit_with_champions(&store, Some(&json!({"schema": 1}))).0, 2);
    let (status, report) =
        audit_with_champions(&store, Some(&json!({"schema": 2, "split": "new"})));
    assert!(status == 0 && unchecked(&report).contains("champions"));
}

#[test]
fn a_host_that_answers_403_for_an_absent_champions_file_is_no_error() {
    let directory = tempfile::tempdir().unwrap();
    create_store(4).write(directory.path());
    let root = directory.path().to_owned();
    let host = Host::start(move |path, _| match path.ends_with("champions.json") {
        true => Reply::status(403, &[]),
        false => Reply::file(&root, path),
    });
    assert_eq!(check(&[&host.url], &["--json"]).status, 0);
}
