//! Honest states pass the plausibility checks. Each kind of edit fails one, and is then unverified.

use std::path::PathBuf;

use recount_tests::demos::{BASKET, BOWL, check_edited_demo, list_messages, reference};
use recount_tests::{check, project};
use serde_json::json;

/// Defines columns of `states`: positions, and with `_velocity` the matching velocities.
const COLUMNS: &str = r#"
plate, bowl, elbow = at('plate_1_joint0'), at('blue_bowl_1_joint0'), at('robot0_joint4')
drawer, ramp = at('wooden_cabinet_1_top_level'), np.arange(len(states))
velocities = 1 + scene.count('<joint ') + 6 * scene.count('type="free"')
plate_velocity, drawer_velocity = velocities + plate - 2, velocities + drawer - 3
"#;

#[track_caller]
fn assert_plausible(inputs: &[PathBuf], episode_count: usize) {
    let report = check(inputs, &["--json"]).json();
    assert_eq!(report["episodes"].as_array().unwrap().len(), episode_count);
    for check_id in ["physics_", "sparse_record", "hollow_at_start", "start_premise"] {
        assert_eq!(list_messages(&report, check_id), [""; 0]);
    }
}

#[test]
fn manipulation_settling_creep_and_free_fall_are_plausible() {
    assert_plausible(&[BOWL, BASKET, "tests/fixtures/libero/passive.hdf5"].map(project), 11);
}

#[test]
#[ignore = "needs RECOUNT_REFERENCE"]
fn every_honest_reference_recording_is_plausible() {
    let directories = [
        "libero",
        "mujoco/human",
        "mujoco/real",
        "mujoco/simulated",
        "regressions/cylinder-creep",
        "regressions/official-starts",
        "regressions/robomimic-square",
    ];
    assert_plausible(&directories.map(|path| reference().with_file_name(path)), 66);
}

#[test]
fn ejection_from_deep_penetration_is_plausible() {
    let ejection = "keep_rows(slice(21)); states[20, plate] += 0.3; states[20, plate_velocity] = 7";
    for (sink_m_per_step, finding_count) in [(0.003, 0), (0.0, 1)] {
        let sink = format!("states[15:20, plate + 2] -= {sink_m_per_step} * np.arange(5)");
        let report = check_edited_demo(BOWL, &format!("{COLUMNS}{sink}\n{ejection}")).1;
        assert_eq!(list_messages(&report, "physics_").len(), finding_count);
    }
}

#[test]
fn each_kind_of_edit_is_named_and_leaves_the_episode_unverified() {
    for (edit, check_id, expected) in [
        ("states[20:, plate] += 0.02", "physics_jump", "at state 20, the plate jumps 2.0 cm"),
        ("states[1:, plate] += 0.02", "physics_jump", "at state 1, the plate jumps"),
        ("states[-1, plate] += 0.01", "physics_jump", "at state 124, the plate jumps 1.0 cm"),
        (
            "states[20:, plate] += 0.1; states[19:21, plate_velocity] = 2",
            "physics_jump",
            "at state 20, the plate jumps 10.0 cm",
        ),
        ("states[60:, bowl] += 0.15", "physics_jump", "at state 60, the blue bowl jumps"),
        ("states[20:, plate + 3:plate + 7] = [0, 1, 0, 0]", "physics_jump", "turns 180°"),
        (
            "states[:, plate + 1] += 0.003 * np.clip(ramp - 5, 0, 20); states[6:25, plate_velocity + 1] = 0.06",
            "physics_untouched",
            "the plate moves with nothing pushing it",
        ),
        (
            "states[:, plate + 1] += 0.0008 * np.clip(ramp, 0, 50)",
            "physics_untouched",
            "the plate moves",
        ),
        ("states[20:, drawer] -= 0.01", "physics_jump", "wooden_cabinet_1_top_level jumps 1.0 cm"),
        (
            "states[:, drawer] -= 0.01 * np.clip(ramp - 5, 0, 15); states[6:20, drawer_velocity] = -0.2",
            "physics_untouched",
            "the wooden cabinet",
        ),
        ("states[:, plate + 2] += 0.03", "physics_hover", "at state 1, the plate hangs in the air"),
        ("states[:, 1:8] = states[0, 1:8]", "physics_hover", "the blue bowl hangs in the air"),
        ("states[:, plate + 2] -= 0.9", "physics_overlap", "deep in the floor"),
        (
            "states[:, elbow] = 0.5",
            "physics_joint_limit",
            "robot0_joint4 is 0.57 rad past its limit",
        ),
        ("states[10, 1] += 1", "physics_jump", "at state 10, the joint robot0_joint1 jumps"),
        ("states[10, velocities] = 40", "physics_speed", "robot0_joint1 moves at 40.00 rad"),
        ("states[30:, 0] -= 1", "physics_time", "at state 30, time runs backwards, by 0.95 s"),
    ] {
        let (status, report) = check_edited_demo(BOWL, &format!("{COLUMNS}{edit}"));
        let messages = list_messages(&report, check_id);
        assert!(
            messages.iter().any(|message| message.contains(expected)),
            "{edit}: {}",
            report["findings"]
        );
        assert_ne!(report["episodes"][0]["claim"], "confirmed", "{edit}");
        assert_ne!(status, 0, "{edit}");
        assert_eq!(report["summary"]["success_rate"], json!(null), "{edit}");
    }
}
