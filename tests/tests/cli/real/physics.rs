//! Screening, and the simulator's resets.

use recount_tests::real::{Scratch, Table};
use serde_json::json;
use sim_core::real::{LogBuilder, Object, resets};

use super::{found, rule_status};
use crate::column;

/// In this trial the arm stays at home, and the tomato can stands on the table.
const IDLE: &str = "trial-06.csv";

#[test]
fn edited_logs_are_scored_but_inconclusive() {
    type Edit = fn(f64, f64) -> f64;
    let edits: [(&str, Edit, &str); 8] = [
        ("tomato_y", |step, y| y + step.min(1000.0) * 1e-4, "physics_untouched"),
        ("tomato_y", |step, y| if step == 10_000.0 { y + 0.01 } else { y }, "physics_jump"),
        ("tomato_y", |step, y| if step == 5003.0 { y + 0.02 } else { y }, "physics_jump"),
        ("tomato_y", |step, y| y + step * 1e-5, "physics_untouched"),
        ("tomato_z", |step, z| z + step.min(2000.0) * 1e-5, "physics_hover"),
        ("tomato_z", |step, z| z - step.min(6000.0) * 1e-5, "physics_overlap"),
        ("joint_1", |step, angle| if step > 5004.0 { 1.0 } else { angle }, "physics_jump"),
        ("joint_1", |step, _| step * 6e-4, "physics_joint_limit"),
    ];
    let run = Scratch::trials(&[6]);
    let dense = Table::parse(&run.text(IDLE)).at_every_step();
    for (name, edit, check) in edits {
        let mut table = dense.clone();
        table.set(name, edit);
        run.write(IDLE, table.csv());
        let (status, report) = run.check();
        assert!(
            found(&report, "warning").iter().any(|(found, _)| *found == check),
            "{name}: {check} in {}",
            report["findings"]
        );
        assert_eq!(
            (status, rule_status(&report, "physics"), report["episodes"][0]["score"].is_number()),
            (3, "warning", true)
        );
    }
}

#[test]
fn objects_that_move_together_do_not_explain_each_other() {
    for steps in [1.0, 2000.0] {
        let run = Scratch::trials(&[6]);
        let targets = run.json("goals.json")["trials"][0]["final_state"].take();
        run.edit_log(IDLE, |table| {
            for (object, (axis, at)) in ["cube", "tomato", "mustard"]
                .into_iter()
                .flat_map(|object| [(object, ("x", 0)), (object, ("y", 1))])
            {
                let share = |step: f64| ((step - 5000.0) / steps).clamp(0.0, 1.0);
                table.set(&format!("{object}_{axis}"), |step, own| {
                    own + share(step) * (targets[object][at].as_f64().unwrap() - own)
                });
            }
        });
        let report = run.check().1;
        let is_warned = |object: &str| {
            found(&report, "warning").iter().any(|(check, text)| {
                ["physics_jump", "physics_untouched"].contains(check) && text.contains(object)
            })
        };
        assert!(
            ["cube", "tomato", "mustard"].map(is_warned) == [true; 3],
            "{}",
            report["findings"]
        );
    }
}

#[test]
fn a_leap_to_the_default_pose_from_the_table_is_no_reset() {
    let run = Scratch::trials(&[6]);
    run.edit_log(IDLE, |table| {
        for (name, default) in [("cube_x", -0.1), ("cube_y", 0.0), ("cube_z", 0.45)] {
            table.set(name, |step, own| if step == 10_000.0 { default } else { own });
        }
    });
    let report = run.check().1;
    assert_eq!(
        (&report["episodes"][0]["details"]["resets"], found(&report, "warning")[0].0),
        (&json!([]), "physics_jump")
    );
}

#[test]
fn rows_too_far_apart_are_not_said_to_be_screened() {
    let run = Scratch::trials(&[1]);
    assert_eq!(rule_status(&run.check().1, "physics"), "holds");
    run.edit_log("trial-01.csv", |table| table.rows.retain(|row| row[0] % 10_000.0 == 0.0));
    let report = run.check().1;
    assert_eq!(
        (rule_status(&report, "physics"), found(&report, "warning")[0].0, &report["status"]),
        ("partly_checked", "sparse_record", &serde_json::json!("inconclusive"))
    );
    assert!(report["coverage"].as_str().unwrap().contains("too sparse to screen"));
}

#[test]
fn a_reset_is_said_to_help_only_if_it_brings_the_object_nearer() {
    let run = Scratch::trials(&[2]);
    let helped = || column(&run.check().1["episodes"][0]["details"], "resets", "helped");
    assert_eq!(helped(), json!([true]));
    run.edit_json("goals.json", |goals| {
        goals["trials"][0]["final_state"]["cube"] = json!([-0.03, -0.42, 0.321])
    });
    assert_eq!(helped(), json!([false]));
}

#[test]
fn a_replay_holds_the_object_still_across_its_reset_while_the_arm_moves_on() {
    let mut log = LogBuilder::new(vec![Object::Cube]);
    for row in Table::parse(&Scratch::trials(&[2]).text("trial-02.csv")).rows {
        log.push(row[0], &row[1..]).unwrap();
    }
    let log = log.finish().unwrap();
    let motion = log.motion(&resets(&log));
    let (cube, palm) =
        (motion.model().body_named("cube").unwrap(), motion.model().body_named("base").unwrap());
    // It fired at step 695.
    let [earlier, before, between] = [68.5, 69.0, 69.5].map(|moment| motion.poses_at(moment));
    assert!(
        between[cube] == before[cube]
            && earlier[cube] != before[cube]
            && between[palm] != before[palm]
    );
}
