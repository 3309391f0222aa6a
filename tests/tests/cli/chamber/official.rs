//! The organisers' run folder. `tests/oracles/sea` made the sample from its published layout.

use recount_tests::real::Scratch;
use recount_tests::{check, project};
use serde_json::{Value, json};

use super::checks_at;
use crate::{assert_none_missed, column, missed};

const SAMPLE: &str = "public/examples/sea-evaluation.zip";
const RUN: &str = "20261201T090000Z_5c819ed000";

fn file(episode: usize, name: &str) -> String {
    format!("{RUN}/env_0000/episode_{episode:06}/{name}")
}

/// The first episode, which earns all 13.
fn alone() -> Scratch {
    let files = Scratch::of(SAMPLE);
    (1..5).for_each(|episode| files.remove(&file(episode, "")));
    files
}

fn edit_events(files: &Scratch, edit: impl FnOnce(&mut Vec<Value>)) {
    let name = file(0, "events.jsonl");
    let mut events =
        files.text(&name).lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    edit(&mut events);
    recount_tests::write_lines(files.path(&name), events);
}

fn point(events: &[Value], name: &str) -> usize {
    events
        .iter()
        .position(|it| it["point"].as_str().is_some_and(|own| own.starts_with(name)))
        .unwrap()
}

fn edit_score(files: &Scratch, pointer: &str, value: Value) {
    files.edit_json(&file(0, "score.json"), |it| *it.pointer_mut(pointer).unwrap() = value);
}

fn move_up(files: &Scratch, name: &str, after: &str) {
    edit_events(files, |all| {
        let (at, mut early) = (point(all, after), all.remove(point(all, name)));
        early["sim_time_s"] = all[at]["sim_time_s"].clone();
        all.insert(at + 1, early);
    })
}

#[test]
fn crashed_and_interrupted_episodes_count_with_what_they_had() {
    let run = check(&[project(SAMPLE)], &["--json"]);
    let report = run.json();
    assert_eq!(
        (run.status, column(&report, "episodes", "score")),
        (1, json!([13.0, 3.0, 3.0, 7.0, 9.0]))
    );
    assert_eq!(column(&report, "episodes", "decisive_step"), json!([1349, 206, 206, 693, 890]));
    assert_eq!(
        column(&report, "episodes", "claim"),
        json!(["confirmed", "confirmed", "none", "confirmed", "contradicted"])
    );
    assert_eq!(column(&report, "episodes", "evidence"), json!(vec!["recounted"; 5]));
    let endings: Value =
        (0..5).map(|at| report["episodes"][at]["details"]["termination"].clone()).collect();
    assert_eq!(
        endings,
        json!(["terminated", "reset", "simulator_error", "service_shutdown", "reset"])
    );
    assert_eq!(
        (column(&report, "runs", "score"), column(&report, "runs", "scheme")),
        (json!([7.0]), json!(["13-point"]))
    );
    assert_eq!(checks_at(&report, "warning"), ["sea_unfinished"]);
}

#[test]
fn each_inconsistency_is_a_fault_and_confirms_nothing() {
    type Row = (&'static str, fn(&Scratch));
    let rows: [Row; 20] = [
        ("sea_order", |it| {
            edit_events(it, |all| {
                all.insert(
                    5,
                    json!({"type": "episode_finished", "reason": "terminated", "sim_time_s": 0.08}),
                )
            })
        }),
        ("sea_sums", |it| {
            [("/points", json!(null)), ("/completed_stages", json!(1))]
                .into_iter()
                .for_each(|(at, value)| edit_score(it, at, value))
        }),
        ("sea_sums", |it| edit_score(it, "/max_score", json!(12))),
        ("sea_sums", |it| edit_score(it, "/wipe_faces_completed", json!(4))),
        ("sea_sums", |it| edit_score(it, "/completed_stages", json!(5))),
        ("sea_sums", |it| edit_score(it, "/stage_scores/6. Close up chamber", json!(2))),
        ("sea_sums", |it| {
            edit_events(it, |all| all.insert(point(all, "2_"), all[point(all, "2_")].clone()))
        }),
        ("sea_order", |it| edit_events(it, |all| _ = all.remove(point(all, "3_")))),
        ("sea_order", |it| {
            edit_events(it, |all| {
                let [first, second] = ["5a", "4a"].map(|name| point(all, name));
                (all[first]["point"], all[second]["point"]) =
                    (all[second]["point"].clone(), all[first]["point"].clone());
            })
        }),
        ("sea_times", |it| move_up(it, "1b", "1a")),
        ("sea_times", |it| edit_events(it, |all| _ = all.drain(400..410))),
        ("sea_times", |it| edit_events(it, |all| all[1000]["sim_time_s"] = json!(1.0))),
        ("sea_times", |it| edit_score(it, "/episode_sim_time_s", json!(20.0))),
        ("sea_agreement", |it| edit_score(it, "/episode_steps", json!(900))),
        ("sea_agreement", |it| edit_score(it, "/end_reason", json!("truncated"))),
        ("sea_agreement", |it| edit_score(it, "/env_id", json!(3))),
        ("sea_agreement", |it| edit_events(it, |all| _ = all.pop())),
        ("sea_agreement", |it| edit_events(it, |all| _ = all.remove(point(all, "2_") + 1))),
        ("sea_agreement", |it| {
            it.edit_json(&file(0, "manifest.json"), |it| it["score"] = json!({"process_score": 4}))
        }),
        ("sea_agreement", |it| {
            it.edit_json(&format!("{RUN}/run.json"), |it| it["step_seconds"] = json!(0.05))
        }),
    ];
    assert_eq!(alone().check().1["findings"], json!([]));
    for (row, (expected, edit)) in rows.into_iter().enumerate() {
        let files = alone();
        edit(&files);
        let (status, report) = files.check();
        assert!(
            status == 1 && checks_at(&report, "fault").contains(&expected.into()),
            "row {row}: {}",
            report["findings"]
        );
        assert_ne!(report["episodes"][0]["claim"], "confirmed", "row {row}");
    }
}

#[test]
fn a_point_given_before_it_is_open_is_not_counted() {
    let files = alone();
    edit_events(&files, |all| _ = all.remove(point(all, "3_")));
    assert_eq!(files.check().1["episodes"][0]["score"], 3.0);
}

/// One inconsistency usually trips several checks, which would hide one that never fires.
#[test]
fn each_check_speaks_for_itself() {
    type Row = (&'static str, &'static str, fn(&Scratch));
    fn edit_manifest(files: &Scratch, pointer: &str, value: Value) {
        files.edit_json(&file(0, "manifest.json"), |it| *it.pointer_mut(pointer).unwrap() = value);
    }
    #[rustfmt::skip]
    let rows: [Row; 17] = [
        ("sea_sums", "7_extra", |it| it.edit_json(&file(0, "score.json"), |it| it["points"]["7_extra"] = json!(true))),
        ("sea_times", "too close together", |it| move_up(it, "4b_wipe_floor", "4b")),
        ("sea_times", "once it is open", |it| edit_events(it, |all| {
            let (opened, held) = (point(all, "1a"), point(all, "1b"));
            all[held]["sim_time_s"] = json!(all[opened]["sim_time_s"].as_f64().unwrap() + 0.1);
        })),
        ("sea_times", "runs backwards at line 1001", |it| edit_events(it, |all| all[1000]["sim_time_s"] = json!(1.0))),
        ("sea_times", "Line 3 of events.jsonl is not action 2", |it| edit_events(it, |all| all[2]["step"] = json!(3))),
        ("sea_times", "Line 3 of events.jsonl is not action 2", |it| edit_events(it, |all| all[2]["sim_time_s"] = json!(0.06))),
        ("sea_times", "after its last action", |it| edit_events(it, |all| all.last_mut().unwrap()["sim_time_s"] = json!(30.0))),
        ("sea_agreement", "at another time", |it| edit_events(it, |all| {
            let at = point(all, "2_") + 1;
            all[at]["sim_time_s"] = json!(4.14);
        })),
        ("sea_agreement", "earned in events.jsonl only", |it| edit_score(it, "/points/2_part_lifted_1cm", json!(false))),
        ("sea_agreement", "different reasons", |it| edit_events(it, |all| all.last_mut().unwrap()["reason"] = json!("truncated"))),
        ("sea_agreement", "what its flags say", |it| edit_score(it, "/truncated", json!(true))),
        ("sea_agreement", "what its flags say", |it| edit_score(it, "/end_reason", json!("truncated"))),
        ("sea_agreement", "manifest.json has 900 steps", |it| edit_manifest(it, "/recorded_steps", json!(900))),
        ("sea_files", "900 frames", |it| edit_manifest(it, "/videos/right_hand_camera_rgb/frames", json!(900))),
        ("sea_files", "right_hand_camera_rgb is absent", |it| it.remove(&file(0, "right_hand_camera_rgb.mp4"))),
        ("sea_files", "score.json is absent", |it| it.remove(&file(0, "score.json"))),
        ("sea_files", "terminates on all 13", |it| edit_events(it, |all| _ = all.remove(point(all, "6_")))),
    ];
    assert_none_missed(rows.map(|(check, words, edit)| {
        let files = alone();
        edit(&files);
        missed(&files.check().1, check, words)
    }));
}

#[test]
fn honest_variations_are_not_accused() {
    let edits: [fn(&Scratch); 6] = [
        |it| edit_score(it, "/completed_stages", json!(6)),
        |it| {
            edit_score(
                it,
                "/wipe_faces_completed",
                json!(["floor", "wall_x_neg", "wall_x_pos", "wall_y_neg", "wall_y_pos"]),
            )
        },
        |it| {
            it.write(
                &file(0, "events.jsonl"),
                format!("\u{feff}{}", it.text(&file(0, "events.jsonl")).replace('\n', "\r\n\r\n")),
            )
        },
        |it| {
            it.write(
                &file(0, "events.jsonl"),
                it.text(&file(0, "events.jsonl")).replace("[0.0,", "[NaN,"),
            )
        },
        // An action stamped with the time before it.
        |it| {
            edit_events(it, |all| {
                all.iter_mut().filter(|it| it["type"] == "action").for_each(|it| {
                    it["sim_time_s"] = json!(it["sim_time_s"].as_f64().unwrap() - 0.02)
                })
            })
        },
        // These keys are in REAL 2020's run.json too.
        |it| {
            it.edit_json(&format!("{RUN}/run.json"), |it| {
                (it["objects"], it["round"]) = (json!(["lid"]), json!(7))
            })
        },
    ];
    for (row, edit) in edits.into_iter().enumerate() {
        let files = alone();
        edit(&files);
        let (status, report) = files.check();
        assert_eq!(
            json!([
                status,
                report["findings"],
                report["episodes"][0]["claim"],
                column(&report, "runs", "score")
            ]),
            json!([0, [], "confirmed", [13.0]]),
            "row {row}"
        );
    }
    let files = alone();
    for folder in [RUN.to_owned(), format!("{RUN}/env_0000"), file(0, "")] {
        assert_eq!(
            check(&[files.path(&folder)], &["--json"]).json()["episodes"][0]["claim"],
            "confirmed"
        );
    }
}

#[test]
fn what_is_broken_or_absent_stays_in_the_denominator_or_is_named() {
    let files = Scratch::of(SAMPLE);
    files.write(&file(0, "score.json"), "{\"process_score\": 1");
    files.remove(&file(1, "events.jsonl"));
    files
        .write(&file(2, "events.jsonl"), files.text(&file(2, "events.jsonl")) + "{\"type\": \"act");
    files.remove(&file(3, ""));
    let (status, report) = files.check();
    assert_eq!(
        (status, column(&report, "episodes", "score")),
        (2, json!([13.0, null, 3.0, null, 9.0]))
    );
    assert_eq!(report["runs"][0]["score_range"], json!([5.0, 10.2]));
    let messages = column(&report, "findings", "message").to_string();
    assert!(messages.contains("cut short") && report["episodes"][0]["claim"] == "unchecked");
    files.edit_json(&format!("{RUN}/run.json"), |it| it["num_envs"] = json!(3));
    assert_eq!(column(&files.check().1, "episodes", "id")[1], "env_0002/episode_000000");

    let loose = check(&[files.path(&file(4, "score.json"))], &[]);
    assert!(loose.status == 2 && loose.stdout.contains("give the whole folder"));
}
