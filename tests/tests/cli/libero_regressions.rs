//! Claims, incomplete records, substituted goals and other tools' HDF5 files.

use recount_tests::check;
use recount_tests::demos::{BASKET, BOWL, check_edited_demo, list_messages, reference};
use serde_json::{Value, json};

use crate::column;

/// Presents `demo_0` of `BOWL` as the official task `put_the_bowl_on_the_plate`.
const AS_OFFICIAL_TASK: &str = "
data.attrs['bddl_file_name'] = 'libero_goal/put_the_bowl_on_the_plate.bddl'
demo.attrs['model_file'] = scene = scene.replace('blue_bowl', 'akita_black_bowl')
data.attrs['bddl_file_content'] = task = data.attrs['bddl_file_content'].replace('blue_bowl', 'akita_black_bowl')
";

/// The exit status, and the episode's `success` and `claim`.
fn get_result(edit: &str) -> Value {
    let (status, report) = check_edited_demo(BOWL, edit);
    json!([status, report["episodes"][0]["success"], report["episodes"][0]["claim"]])
}

#[test]
fn the_success_attribute_is_a_claim() {
    // The goal holds from state 91 on. At state 15 the hand has not reached the bowl.
    for (state_count, attribute, expected) in [
        (125, "True", json!([0, true, "confirmed"])),
        (125, "False", json!([1, true, "contradicted"])),
        (15, "True", json!([1, false, "contradicted"])),
        (15, "1.0", json!([1, false, "contradicted"])),
        (15, "'True'", json!([1, false, "contradicted"])),
        (15, "0", json!([0, false, "confirmed"])),
        (15, "2", json!([3, false, "unchecked"])),
        (91, "False", json!([3, null, "unchecked"])),
    ] {
        let edit = format!(
            "del demo['rewards']; keep_rows(slice({state_count})); demo.attrs['success'] = {attribute}"
        );
        assert_eq!(get_result(&edit), expected, "{edit}");
    }
    let with_other_reward =
        "keep_rows(slice(15)); demo['rewards'][-1] = 1; demo.attrs['success'] = False";
    assert_eq!(get_result(with_other_reward), json!([3, false, "unchecked"]));
}

#[test]
fn an_episode_is_undecided_only_if_its_last_step_is_unrecorded() {
    let (status, report) = check_edited_demo(BASKET, "keep_rows(slice(80)); del demo['rewards']");
    assert_eq!((status, &report["summary"]["success_rate_range"]), (3, &json!([0.0, 1.0])));
    assert!(report["episodes"][0]["verdict"].as_str().unwrap().starts_with("Undecided: "));

    let with_final_state = "all_states = states; keep_rows(slice(90)); states = all_states[:91]";
    assert_eq!(get_result(with_final_state), json!([0, false, "confirmed"]));
}

#[test]
fn an_incomplete_record_is_inconclusive() {
    for (edit, check_id) in [
        ("keep_rows([0, -1])", "sparse_record"),
        ("keep_rows([-1])", "sparse_record"),
        ("keep_rows(slice(None, None, 2))", "sparse_record"),
        ("keep_rows(np.arange(125) != 120)", "sparse_record"),
        ("states[60:, 0] += 10", "sparse_record"),
        ("states = states[:-1]", "sparse_record"),
        ("states = states[:15]", "sparse_record"),
        ("replace('actions', data=demo['actions'][:50])", "sparse_record"),
        ("keep_rows([0, -1]); data.attrs['env_args'] = '{\"control_freq\": 0.1}'", "sparse_record"),
        ("keep_rows([0, -1]); states[:, 0] = [0, 0.05]", "physics_jump"),
        ("keep_rows(slice(100, None)); states[:, 0] -= 5", "hollow_at_start"),
    ] {
        let (status, report) = check_edited_demo(BOWL, edit);
        assert!(!list_messages(&report, check_id).is_empty(), "{edit}: {}", report["findings"]);
        assert_eq!((status, &report["episodes"][0]["claim"]), (3, &json!("unchecked")), "{edit}");
        assert_eq!(report["summary"]["successes"], 0, "{edit}");
    }
}

#[test]
fn a_declared_control_frequency_of_10_hz_is_accepted() {
    let edit = "keep_rows(slice(None, None, 2))
data.attrs['env_args'] = '{\"env_kwargs\": {\"control_freq\": 10}}'";
    assert_eq!(get_result(edit), json!([0, true, "confirmed"]));
}

#[test]
fn deleting_any_range_of_states_leaves_the_claim_unconfirmed() {
    let mut random = fastrand::Rng::with_seed(15);
    for _ in 0..8 {
        let start = random.usize(..125);
        let end = random.usize(start + 1..=125);
        let edit = format!("states = np.delete(states, np.s_[{start}:{end}], axis=0)");
        let result = get_result(&edit);
        assert!(result[0] != 0 && result[2] != "confirmed", "{edit}: {result}");
    }
}

#[test]
fn a_file_with_fewer_demos_than_it_declares_is_inconclusive() {
    let (status, report) = check_edited_demo(BOWL, "data.attrs['num_demos'] = 5");
    assert_eq!((status, list_messages(&report, "missing_demos").len()), (3, 1));
}

#[test]
fn another_goal_under_an_official_name_is_not_verified() {
    let (status, report) = check_edited_demo(BOWL, AS_OFFICIAL_TASK);
    assert_eq!(
        (status, &report["episodes"][0]["details"]["scene_source"]),
        (0, &json!("embedded"))
    );

    let substitution = format!(
        "{AS_OFFICIAL_TASK}data.attrs['bddl_file_content'] = task.replace('(On akita_black_bowl_1 plate_1)', '(On akita_black_bowl_1 main_table_right_region)')"
    );
    let (status, report) = check_edited_demo(BOWL, &substitution);
    assert_eq!((status, &report["episodes"][0]["claim"]), (3, &json!("unchecked")));
    assert_eq!(
        (&report["episodes"][0]["success"], &report["summary"]["successes"]),
        (&json!(true), &json!(0))
    );

    let derived_name = "libero_goal_task/put_the_bowl_on_the_plate";
    let derived = format!("{substitution}\ndata.attrs['bddl_file_name'] = '{derived_name}.bddl'");
    let (status, report) = check_edited_demo(BOWL, &derived);
    assert_eq!((status, &report["episodes"][0]["task"]), (0, &json!(derived_name)));
}

#[test]
fn another_fixture_type_under_an_official_name_is_not_verified() {
    let edit = "data.attrs['bddl_file_name'] = 'libero_goal/open_the_middle_drawer_of_the_cabinet.bddl'
demo.attrs['model_file'] = scene.replace('1_top_region', '1_middle_region')
data.attrs['bddl_file_content'] = '(define (:fixtures wooden_cabinet_1 - short_cabinet) (:goal (Open wooden_cabinet_1_middle_region)))'";
    assert_eq!(list_messages(&check_edited_demo(BOWL, edit).1, "unofficial_goal").len(), 1);
}

#[test]
fn official_recordings_may_use_the_old_name_of_the_salad_dressing() {
    let edit = "del data.attrs['bddl_file_content']; del data.attrs['problem_info']
data.attrs['bddl_file_name'] = 'LIVING_ROOM_SCENE4_pick_up_the_salad_dressing_and_put_it_in_the_tray.bddl'
demo.attrs['model_file'] = scene.replace('soup_can', 'salad_dressing').replace('basket', 'wooden_tray')";
    let (status, report) = check_edited_demo(BASKET, edit);
    assert_eq!((status, &report["episodes"][0]["decisive_step"]), (0, &json!(80)));
}

#[test]
fn the_gripper_names_of_robosuite_1_5_give_the_same_report() {
    // The Panda's fingers are meshes in robosuite, which only their names identify.
    let with_mesh_fingers = r#"scene = re.sub(r'<geom name="(gripper0_finger\d_collision)"[^>]*>', r'<geom name="\1" type="mesh" mesh="gripper0_finger"/>', scene)"#;
    let [old, new] = ["gripper0_", "gripper0_right_"].map(|prefix| {
        let edit = format!(
            "{with_mesh_fingers}\ndemo.attrs['model_file'] = scene.replace('gripper0_', '{prefix}')"
        );
        check_edited_demo(BOWL, &edit).1
    });
    assert_ne!(old["episodes"][0]["details"]["atoms"][0]["held_ranges"], json!([]));
    assert_eq!(old, new);
}

#[test]
fn a_false_initial_on_is_a_warning() {
    // From state 100 on, the bowl rests on the plate.
    for (first_state, warning_count) in [(0, 1), (100, 0)] {
        let edit = format!(
            "keep_rows(slice({first_state}, None)); states[:, 0] -= states[0, 0]
data.attrs['bddl_file_content'] = '(define (:init (On blue_bowl_1 plate_1) (On plate_1 main_table_left_region)) (:goal (Up plate_1)))'"
        );
        let report = check_edited_demo(BOWL, &edit).1;
        assert_eq!(list_messages(&report, "start_premise").len(), warning_count);
    }
}

#[test]
fn another_tools_file_is_named_once() {
    let prelude = "data.attrs.clear(); data.copy('demo_0', 'demo_1'); states = None\n";
    let without_scenes = "for each in data.values(): del each.attrs['model_file']\n";
    let isaac_states =
        "for each in data.values(): del each['states']; each.create_group('states/articulation')\n";
    for (edit, expected) in [
        (without_scenes.to_owned(), "OpenVLA's regenerated"),
        (
            format!("{without_scenes}data.attrs['env_args'] = '{{\"env_name\": \"Lift\"}}'"),
            "a robomimic dataset of robosuite's Lift",
        ),
        (
            "data.attrs['env'] = 'Door'\nfor each in data.values(): each.attrs['model_file'] = 'model_1.xml'".into(),
            "`model_file` is a file name (model_1.xml)",
        ),
        (format!("{without_scenes}{isaac_states}"), "an Isaac Lab recording, which"),
        (
            format!("{without_scenes}{isaac_states}data.attrs['env_args'] = '{{\"task_name\": \"ChamberServiceTask\"}}'"),
            "an Isaac Lab recording of the SEA Challenge",
        ),
    ] {
        let (status, report) = check_edited_demo(BOWL, &format!("{prelude}{edit}"));
        let errors = report["errors"].as_array().unwrap();
        assert_eq!((status, errors.len()), (2, 1), "{errors:?}");
        assert!(errors[0]["message"].as_str().unwrap().contains(expected), "{errors:?}");
    }

    let (status, report) =
        check_edited_demo(BOWL, "data.attrs.clear(); data.attrs['env'] = 'Lift'");
    let reason = report["unchecked"][0]["reason"].as_str().unwrap();
    assert!(
        status == 3 && reason.contains("robosuite's Lift, which has no success rule"),
        "{reason}"
    );
}

#[test]
#[ignore = "needs RECOUNT_REFERENCE"]
fn the_reference_regressions_give_their_expected_results() {
    let check_regression = |path: &str| {
        let run = check(&[reference().with_file_name("regressions").join(path)], &["--json"]);
        (run.status, run.json())
    };
    for (path, expected_status, field, expected) in [
        ("libero-teleport", 3, "claim", json!(["unchecked"])),
        ("libero-edited-scene/easier-goal.hdf5", 3, "claim", json!(["unchecked"])),
        ("success-attribute", 1, "claim", json!(["contradicted"])),
        ("stops-at-done", 3, "success", json!([null, null, null])),
        ("salad-dressing-name", 0, "decisive_step", json!([23])),
        ("nothing-verified/no-goal.hdf5", 3, "claim", json!(["unchecked"])),
    ] {
        let (status, report) = check_regression(path);
        assert_eq!(
            (status, column(&report, "episodes", field)),
            (expected_status, expected),
            "{path}"
        );
    }
    assert_eq!(list_messages(&check_regression("start-premise").1, "start_premise").len(), 3);
    let [control, renamed] = ["robosuite14_control", "robosuite15_names"].map(|name| {
        let report = check_regression(&format!("robosuite-1.5/{name}.hdf5")).1;
        ["claim", "details"].map(|field| column(&report, "episodes", field))
    });
    assert_eq!(control, renamed);
}
