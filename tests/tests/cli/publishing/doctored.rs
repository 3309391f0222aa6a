//! Every way of doctoring the organisers' stores, and those open to the holder of the key.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use recount_tests::duels::{Desk, EXPERT, IDLE};
use recount_tests::stores::{Draft, copy, public_key, read_json};
use recount_tests::{check, python};
use serde_json::{Value, json};
use sim_core::duel::ids::sha256_hex;

use crate::stores::{places, unchecked};
use crate::{assert_none_missed, column, edit_text, missed};

const INDEX: &str = "tracks/recount_duel/index-0000.jsonl";
const HEAD: &str = "tracks/recount_duel/head.json";
/// Among record 3's units, after its three placements.
const DRAWING: usize = 3;

/// In record 2 an expert takes the crown, with one unit infeasible. In record 3 an idler loses.
static HONEST: LazyLock<Vec<(PathBuf, Vec<u8>)>> = LazyLock::new(|| {
    let desk = Desk::crowned();
    desk.play("expert", "light", 1, [IDLE, EXPERT]);
    desk.publish("--duel expert");
    desk.play("idler", "smoke", 0, [EXPERT, IDLE]);
    desk.publish("--duel idler");
    assert_eq!(column(&desk.audit(), "duels", "claim"), json!(["confirmed", "confirmed"]));
    let all = super::contents(&desk.path("site")).into_iter();
    let all =
        all.map(|(path, bytes)| (path.strip_prefix(desk.path("site")).unwrap().into(), bytes));
    all.filter(|(path, _): &(PathBuf, _)| !path.starts_with("viewer")).collect()
});

fn audit_after(edit: impl FnOnce(&Path)) -> (i32, Value) {
    let folder = tempfile::tempdir().unwrap();
    for (path, bytes) in &*HONEST {
        fs::create_dir_all(folder.path().join(path).parent().unwrap()).unwrap();
        fs::write(folder.path().join(path), bytes).unwrap();
    }
    edit(folder.path());
    let run = check(&[folder.path()], &["--json", "--key", &public_key()]);
    (run.status, run.json())
}

/// Edits a record and its event, and signs the whole store again.
fn forge(store: &Path, seq: usize, edit: impl FnOnce(&mut Value, &mut Vec<Value>)) {
    let mut draft = Draft::of(store);
    let (record, event) = &mut draft.records[seq - 1];
    edit(record, event["units"].as_array_mut().unwrap());
    draft.write(store);
}

/// As `forge`, on record 3, and then makes every sum agree.
fn lie(store: &Path, edit: impl FnOnce(&mut Vec<Value>)) {
    forge(store, 3, |record, units| {
        edit(units);
        settle(record, units);
    });
}

fn settle(record: &mut Value, units: &mut [Value]) {
    for unit in &mut *units {
        unit["outcome"] =
            match ["king", "challenger"].map(|side| unit[format!("{side}_success")].as_bool()) {
                [Some(true), Some(false)] => "king",
                [Some(false), Some(true)] => "challenger",
                _ => "tie",
            }
            .into();
    }
    let counted: Vec<_> = units.iter().filter(|unit| unit["void"] == false).collect();
    for side in ["king", "challenger"] {
        let [placing, drawing] = ["pick_and_place", "draw_anything"].map(|skill| {
            let own = counted.iter().filter(|unit| unit["skill"] == skill);
            own.clone().filter(|unit| unit[format!("{side}_success")] == true).count() as f64
                / own.count() as f64
        });
        record[format!("{side}_scores")] = json!({ "pick_and_place": placing, "draw_anything": drawing, "average": (placing + drawing) / 2.0 });
    }
    let [wins, losses, ties] = ["challenger", "king", "tie"]
        .map(|it| counted.iter().filter(|unit| unit["outcome"] == it).count());
    let files = units.iter().flat_map(|unit| {
        ["demo", "king", "challenger"].map(|it| unit[format!("{it}_episode")].as_str())
    });
    let files = files.flatten().collect::<std::collections::BTreeSet<_>>().len();
    let sums = [
        ("wins", wins),
        ("losses", losses),
        ("ties", ties),
        ("decided", wins + losses),
        ("void", units.len() - counted.len()),
        ("media_count", files),
    ];
    sums.into_iter().for_each(|(name, sum)| record[name] = sum.into());
}

fn swap(units: &mut [Value], [a, b]: [(usize, &str); 2], fields: &[&str]) {
    for field in fields {
        let [first, second] = [a, b].map(|(at, side)| units[at][format!("{side}_{field}")].clone());
        (units[a.0][format!("{}_{field}", a.1)], units[b.0][format!("{}_{field}", b.1)]) =
            (second, first);
    }
}

fn make_void(unit: &mut Value, error: &str) {
    for side in ["king", "challenger"] {
        for field in ["success", "progress", "metric", "steps", "episode"] {
            unit[format!("{side}_{field}")] = Value::Null;
        }
        unit[format!("{side}_error")] = error.into();
    }
    (unit["void"], unit["demo_episode"]) = (true.into(), Value::Null);
}

fn without_line(store: &Path, at: usize) {
    edit_text(store.join(INDEX), |text| {
        text.replace(text.split_inclusive('\n').nth(at).unwrap(), "")
    });
}

fn last_event(store: &Path) -> PathBuf {
    let id = read_json(store.join(HEAD))["event_id"].take();
    store.join(format!("events/recount_duel/{}.json", id.as_str().unwrap()))
}

fn episode_path(store: &Path, hash: &Value) -> PathBuf {
    let hash = hash.as_str().unwrap();
    store.join(format!("media/{}/{hash}.npz", &hash[..2]))
}

fn first_episode(store: &Path) -> PathBuf {
    episode_path(store, &read_json(last_event(store))["units"][0]["king_episode"])
}

/// Puts in place of an episode its copy, after some Python on its `meta` and its arrays `a`.
fn edit_episode(store: &Path, hash: &mut Value, edit: &str) {
    let program = format!(
        "import io, json, sys, numpy as np\na = dict(np.load(sys.argv[1]))\nmeta = json.loads(str(a.pop('meta')))\n{edit}
out = io.BytesIO()\nnp.savez(out, meta=json.dumps(meta), **a)\nsys.stdout.buffer.write(out.getvalue())"
    );
    let output = python().args(["-c", &program]).arg(episode_path(store, hash)).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    *hash = sha256_hex(&output.stdout).into();
    fs::create_dir_all(episode_path(store, hash).parent().unwrap()).unwrap();
    fs::write(episode_path(store, hash), output.stdout).unwrap();
}

type Case = (&'static str, &'static str, fn(&Path));

fn assert_caught(cases: &[Case]) {
    let missed = cases.iter().filter_map(|(name, due, edit)| {
        let (status, report) = audit_after(edit);
        let found = places(&report["findings"]);
        let is_caught =
            found.iter().any(|it| it.starts_with(due)) && (status == 1 || *due == "torn_line");
        let is_faulted = |seq: &Value| {
            let mut findings = report["findings"].as_array().into_iter().flatten();
            findings.any(|it| it["level"] == "fault" && it["seq"] == *seq)
        };
        let mut duels = report["duels"].as_array().into_iter().flatten();
        if duels.any(|it| it["claim"] == "confirmed" && is_faulted(&it["seq"])) {
            return Some(format!("{name}: a duel with a fault is shown as confirmed"));
        }
        (!is_caught)
            .then(|| format!("{name}: {due} is not in {found:?}, or the status is {status}"))
    });
    assert_eq!(missed.collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn edits_without_the_key_are_caught() {
    assert_caught(&[
        ("bad-signature", "signature 3", |it| {
            edit_text(it.join(INDEX), |text| text.replace("\"losses\":6", "\"losses\":5"))
        }),
        ("non-canonical-line", "canonical 1", |it| {
            edit_text(it.join(INDEX), |text| text.replacen(':', ": ", 1))
        }),
        ("dropped-index-line", "sequence 3", |it| without_line(it, 1)),
        ("a line of another history", "chain 3", |it| {
            let last =
                fs::read_to_string(it.join(INDEX)).unwrap().lines().last().unwrap().to_owned();
            forge(it, 2, |record, _| record["finished_at"] = "2020-01-01T00:00:00Z".into());
            edit_text(it.join(INDEX), |text| text.replace(text.lines().last().unwrap(), &last));
        }),
        ("cut-tail", "head_position", |it| without_line(it, 2)),
        ("torn-last-line", "torn_line", |it| {
            edit_text(it.join(INDEX), |text| text[..text.len() - 200].into())
        }),
        ("other-key", "pinned_key", |it| {
            let desk = Desk::default();
            desk.run("keygen new", 0);
            desk.run("publish site --signing-key new --genesis scripted/usurper@0000000", 0);
            fs::remove_dir_all(it).unwrap();
            copy(&desk.path("site"), it);
        }),
        ("head-wrong-king", "head_king", |it| {
            edit_text(it.join(HEAD), |text| text.replace("expert", "idler"))
        }),
        ("event-missing", "event_missing 3", |it| fs::remove_file(last_event(it)).unwrap()),
        ("event-scores-edited", "event_hash 3", |it| {
            edit_text(last_event(it), |text| {
                text.replacen("\"average\": 0.0", "\"average\": 0.5", 1)
            })
        }),
        ("flipped-unit-success", "event_hash 3", |it| {
            edit_text(last_event(it), |text| {
                text.replacen("_success\": false", "_success\": true", 1)
            })
        }),
        ("media-hash-mismatch", "media_hash 3 pp-000", |it| {
            fs::write(first_episode(it), "other").unwrap()
        }),
        ("media-missing", "media_missing 3 pp-000", |it| {
            fs::remove_file(first_episode(it)).unwrap()
        }),
    ]);
}

#[test]
fn signed_records_that_break_the_rules_are_caught() {
    assert_caught(&[
        ("dropped-unit", "unit_list 3", |it| lie(it, |units| _ = units.pop())),
        ("a unit under the other skill", "unit_draw 3 pp-001", |it| {
            lie(it, |units| units[1]["skill"] = "draw_anything".into())
        }),
        ("a unit under another group", "unit_draw 3 pp-001", |it| {
            lie(it, |units| units[1]["kind"] = "object".into())
        }),
        ("a unit with another's index", "unit_draw 3 pp-001", |it| {
            lie(it, |units| units[1]["index"] = 0.into())
        }),
        ("wrong-seed", "unit_seed 3 pp-001", |it| lie(it, |units| units[1]["seed"] = 7.into())),
        ("metric-contradicts-flag", "metric_vs_flag 3 da-000", |it| {
            lie(it, |units| units[DRAWING]["king_metric"] = 9.0.into())
        }),
        ("board-turn-too-small", "unit_draw 3 da-000", |it| {
            lie(it, |units| {
                let turn = &mut units[DRAWING]["perturbation"];
                turn["angle_rad"] = turn["demo_angle_rad"].clone();
            })
        }),
        ("lighting-edited", "unit_draw 3 pp-001", |it| {
            lie(it, |units| units[1]["perturbation"]["lighting"]["headlight_scale"] = 1.0.into())
        }),
        ("wrong-average", "average 3", |it| {
            forge(it, 3, |record, _| record["challenger_scores"]["average"] = 0.5.into())
        }),
        ("wrong-crown", "crown_rule 3", |it| {
            forge(it, 3, |record, _| {
                (record["dethroned"], record["new_king"]) =
                    (true.into(), record["challenger"].clone())
            })
        }),
        ("wrong-tally", "tally 3", |it| forge(it, 3, |record, _| record["wins"] = 2.into())),
        ("wrong-duel-id", "duel_id 3", |it| {
            forge(it, 3, |record, _| record["duel_id"] = "0".repeat(64).into())
        }),
        ("margin-lowered", "margin_constant 3", |it| {
            forge(it, 3, |record, _| record["score_margin"] = 1.0.into())
        }),
        ("void-counted-as-failure", "skill_rate 2", |it| {
            forge(it, 2, |record, _| {
                record["challenger_scores"]["pick_and_place"] = (8.0 / 9.0).into()
            })
        }),
        ("too-many-voids", "void_limit 3", |it| {
            lie(it, |units| make_void(&mut units[0], "harness: lost"))
        }),
        ("stale-king", "king_lineage 3", |it| {
            let first = Draft::of(it).records[0].0["king"].take();
            forge(it, 3, |record, _| record["king"] = first);
        }),
    ]);
}

#[test]
fn lies_of_the_key_holder_in_which_every_sum_agrees_are_caught() {
    const RESULT: [&str; 4] = ["success", "progress", "metric", "steps"];
    assert_caught(&[
        ("a flipped result", "unit_result 3 pp-000", |it| {
            lie(it, |units| {
                (units[0]["challenger_success"], units[0]["challenger_progress"]) =
                    (true.into(), 1.0.into())
            })
        }),
        ("sides' results swapped", "unit_result 3 da-000", |it| {
            lie(it, |units| swap(units, [(DRAWING, "king"), (DRAWING, "challenger")], &RESULT))
        }),
        ("a better distance", "unit_result 3 da-000", |it| {
            lie(it, |units| units[DRAWING]["king_metric"] = 0.001.into())
        }),
        ("a result with no episode", "episodes 3 pp-000", |it| {
            lie(it, |units| units[0]["king_episode"] = Value::Null)
        }),
        ("results with no demonstration", "episodes 3 pp-000", |it| {
            lie(it, |units| units[0]["demo_episode"] = Value::Null)
        }),
        ("an infeasible unit played all the same", "episodes 2", |it| {
            forge(it, 2, |record, units| {
                let void = units.iter().position(|unit| unit["void"] == true).unwrap();
                let played = units[usize::from(void == 0)].as_object().unwrap().clone();
                let unit = &mut units[void];
                let edit = format!(
                    "meta['unit'] = {{'seed': {}, 'perturbation': {}}}; del a['states']",
                    unit["seed"], unit["kind"]
                );
                let is_result = |name: &str| {
                    ["king_", "challenger_", "demo_e", "void"].iter().any(|it| name.starts_with(it))
                };
                unit.as_object_mut()
                    .unwrap()
                    .extend(played.into_iter().filter(|it| is_result(&it.0)));
                for whose in ["demo", "king", "challenger"] {
                    edit_episode(it, &mut unit[format!("{whose}_episode")], &edit);
                }
                settle(record, units);
            })
        }),
        ("swapped-unit-results", "unit_result 3 da-001", |it| {
            lie(it, |units| swap(units, [(DRAWING, "king"), (DRAWING + 1, "king")], &RESULT))
        }),
        ("swapped with their episodes", "episodes 3 pp-000", |it| {
            lie(it, |units| {
                swap(units, [(0, "king"), (1, "king")], &[&RESULT[..], &["episode"]].concat())
            })
        }),
        ("an easier placement", "episodes 3 pp-000", |it| {
            lie(it, |units| {
                edit_episode(
                    it,
                    &mut units[0]["king_episode"],
                    "things = meta['unit']['start']['things']\nthings[0]['place_m'][0] += 0.03",
                )
            })
        }),
        ("its seed under another perturbation", "episodes 3 pp-000", |it| {
            lie(it, |units| {
                let edit = format!(
                    "meta['unit'] = {{'seed': meta['unit']['seed'], 'perturbation': {}}}; del a['states'], meta['hashes']",
                    units[1]["kind"]
                );
                edit_episode(it, &mut units[0]["challenger_episode"], &edit)
            })
        }),
        ("an easier board", "episodes 3 da-000", |it| {
            lie(it, |units| {
                edit_episode(
                    it,
                    &mut units[DRAWING]["king_episode"],
                    "meta['attempt']['pen_start'] = [256, 256]",
                )
            })
        }),
        ("another unit's demonstration", "episodes 3 pp-000", |it| {
            lie(it, |units| swap(units, [(0, "demo"), (1, "demo")], &["episode"]))
        }),
        ("an edited demonstration", "episodes 3 pp-000", |it| {
            lie(it, |units| {
                edit_episode(it, &mut units[0]["demo_episode"], "a['actions'][3, 0] += 0.25")
            })
        }),
        ("one side's own demonstration", "episodes 3 da-000", |it| {
            lie(it, |units| {
                edit_episode(
                    it,
                    &mut units[DRAWING]["king_episode"],
                    "a['demo_actions'][20, 0] += 1",
                )
            })
        }),
        ("an infeasible placement", "void_derives 3 pp-002", |it| {
            lie(it, |units| make_void(&mut units[2], "infeasible: it falls"))
        }),
        ("an infeasible drawing", "void_derives 3 da-000", |it| {
            lie(it, |units| make_void(&mut units[DRAWING], "infeasible: no pen"))
        }),
        ("the demonstration as a side's attempt", "episodes 3 pp-000", |it| {
            lie(it, |units| units[0]["king_episode"] = units[0]["demo_episode"].clone())
        }),
        ("an attempt as the demonstration", "episodes 3 pp-000", |it| {
            lie(it, |units| units[0]["demo_episode"] = units[0]["king_episode"].clone())
        }),
        ("a placement as a drawing", "episodes 3 da-000", |it| {
            lie(it, |units| units[DRAWING]["king_episode"] = units[0]["king_episode"].clone())
        }),
        ("another engine", "engine 3 pp-000", |it| {
            lie(it, |units| {
                edit_episode(it, &mut units[0]["king_episode"], "meta['engine'] = 'recount-0'")
            })
        }),
    ]);
}

#[test]
fn records_that_would_slip_past_every_check_are_caught() {
    fn entry() -> Value {
        json!({"entrant": "friend", "episodes": 20, "files_sha256": "0".repeat(64), "ground": "any", "score_range": [99, 99]})
    }
    fn append(store: &Path, edit: fn(&mut Value)) {
        let mut draft = Draft::of(store);
        let (mut record, event) = draft.records[2].clone();
        (record["seq"], record["block"]) = (4.into(), 4.into());
        edit(&mut record);
        let parts = ["kind", "duel_id"].map(|name| record[name].as_str().unwrap());
        record["event_id"] =
            sha256_hex(format!("event|{}|recount_duel|4|{}", parts[0], parts[1])).into();
        draft.records.push((record, event));
        draft.write(store);
    }
    assert_caught(&[
        ("an entry on a duel", "record_form 3", |it| {
            forge(it, 3, |record, _| record["entry"] = entry())
        }),
        ("an entry on a genesis", "record_form 1", |it| {
            forge(it, 1, |record, _| record["entry"] = entry())
        }),
        ("a genesis with scores", "record_form 1", |it| {
            forge(it, 1, |record, _| record["king_scores"] = json!({"average": 1}))
        }),
        ("a genesis with a new king", "record_form 1", |it| {
            forge(it, 1, |record, _| record["new_king"] = record["king"].clone())
        }),
        ("a genesis with a challenger", "record_form 1", |it| {
            forge(it, 1, |record, _| record["challenger"] = record["king"].clone())
        }),
        ("a genesis that dethrones", "record_form 1", |it| {
            forge(it, 1, |record, _| record["dethroned"] = true.into())
        }),
        ("a duel that withdraws another", "correction 3", |it| {
            forge(it, 3, |record, _| record["withdraws"] = 2.into())
        }),
        ("another schema", "record_form 3", |it| {
            forge(it, 3, |record, _| record["schema"] = 3.into())
        }),
        ("a version that never was", "record_form 3", |it| {
            forge(it, 3, |record, _| record["spec_version"] = 2.into())
        }),
        ("another kind", "record_form 4", |it| {
            append(it, |record| record["kind"] = "abdication".into())
        }),
        ("a second try", "correction 4", |it| append(it, |_| {})),
        ("the other side's episode", "episodes 3 da-000", |it| {
            forge(it, 3, |record, units| {
                let edit = format!("meta['entrant'] = {}", record["challenger"]["repo"]);
                edit_episode(it, &mut units[DRAWING]["king_episode"], &edit);
            })
        }),
    ]);
    let (_, report) = audit_after(|it| forge(it, 3, |record, _| record["entry"] = entry()));
    assert!(!report["stores"].to_string().contains("friend"));
}

#[test]
fn the_report_gives_what_the_actions_earn_in_place_of_a_lie() {
    let (_, report) = audit_after(|it| {
        lie(it, |units| swap(units, [(0, "king"), (0, "challenger")], &["success", "progress"]))
    });
    let duel = &report["duels"][1];
    assert_eq!(json!([duel["claim"], duel["wins"], duel["losses"]]), json!(["contradicted", 0, 6]));
}

#[test]
fn without_its_episodes_a_duel_is_not_confirmed() {
    let (status, report) = audit_after(|it| fs::remove_dir_all(it.join("media")).unwrap());
    assert_eq!((status, column(&report, "duels", "claim")), (3, json!(["unchecked", "unchecked"])));
    assert!(unchecked(&report).contains("unit_result"));
}

#[test]
fn a_clone_with_windows_line_endings_is_no_fault() {
    let (status, report) = audit_after(|it| {
        for path in [last_event(it), it.join(INDEX), it.join(HEAD)] {
            edit_text(path, |text| text.replace('\n', "\r\n"));
        }
    });
    assert_eq!((status, column(&report, "duels", "claim")), (0, json!(["confirmed", "confirmed"])));
}

#[test]
fn signing_again_and_summing_again_are_no_fault_in_themselves() {
    let (status, report) = audit_after(|it| lie(it, |_| {}));
    assert_eq!((status, &report["findings"]), (0, &json!([])));
}

#[test]
fn a_duel_of_an_unknown_engine_or_spec_version_is_unchecked_and_no_fault() {
    let of_engine = |store: &Path| {
        forge(store, 3, |record, units| {
            record["engine"] = "recount-9".into();
            for unit in units {
                for whose in ["demo", "king", "challenger"] {
                    edit_episode(
                        store,
                        &mut unit[format!("{whose}_episode")],
                        "meta['engine'] = 'recount-9'",
                    );
                }
            }
        });
    };
    let of_spec = |store: &Path| {
        let mut draft = Draft::of(store);
        draft.move_duel(3, 1999);
        draft.write(store);
    };
    for (status, report) in [audit_after(of_engine), audit_after(of_spec)] {
        assert_eq!(status, 3, "{}", report["findings"]);
        assert_eq!(column(&report, "duels", "claim"), json!(["confirmed", "unchecked"]));
        assert_eq!(column(&report, "duels", "resimulated_episodes"), json!([34, 0]));
        assert!(unchecked(&report).contains("unit_result"), "{}", report["unchecked"]);
    }
    let (_, report) = audit_after(|store| {
        of_spec(store);
        edit_text(last_event(store), |text| format!("{text} "));
    });
    assert_none_missed([missed(&report, "event_hash 3", "its line signs")]);
}

#[test]
fn a_correction_must_withdraw_an_earlier_duel_and_leave_the_right_king() {
    let corrected = |seq: u64, king_of: usize| {
        audit_after(|store| {
            let mut draft = Draft::of(store);
            let (mut record, event) = draft.records[0].clone();
            record["king"] = draft.records[king_of - 1].0["king"].clone();
            (record["kind"], record["withdraws"]) = ("correction".into(), seq.into());
            (record["seq"], record["block"]) = (4.into(), 4.into());
            record["event_id"] =
                sha256_hex(format!("event|correction|recount_duel|4|{seq}")).into();
            draft.records.push((record, event));
            draft.write(store);
        })
        .1
    };
    assert_eq!(corrected(2, 1)["findings"], json!([]));
    assert_none_missed([
        missed(&corrected(2, 3), "correction 4", "where scripted/first"),
        missed(&corrected(3, 1), "correction 4", "where scripted/expert"),
        missed(&corrected(1, 3), "correction 4", "neither a duel nor an entry"),
        missed(&corrected(4, 3), "correction 4", "there is no record 4"),
    ]);
}
