//! Every state against LIBERO's own code: on scenes of our making, and on the reference samples.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use audit::place::Study;
use formats::libero::{self, Placement};
use formats::{Content, Input, Item, Reader};
use recount_tests::demos::{BASKET, BOWL, edited, expected_in, reference};
use recount_tests::{check, project};
use serde_json::{Value, json};
use sim_core::place::{Judgement, ranges};
use sim_core::robots::panda::FINGERS;
use sim_core::scene::{DQuat, DVec3, Pose, Solid};

use crate::column;

fn placements(paths: &[&Path]) -> Vec<Placement> {
    let input = |path: &&Path| {
        (
            path.file_name().unwrap().display().to_string(),
            Ok(Input::File(Arc::new(fs::read(path).unwrap()))),
        )
    };
    let mut found = Vec::new();
    Reader::read(paths.iter().map(input).collect(), libero::read, &mut |item| match item {
        Item::Episode(ref episode) if let Content::Placement(placement) = &episode.content => {
            found.push((**placement).clone())
        }
        other => panic!("{other:?}"),
    });
    found
}

fn numbers(list: &Value) -> Vec<f64> {
    list.as_array().unwrap().iter().map(|number| number.as_f64().unwrap()).collect()
}

/// Gives how many poses were compared.
fn assert_poses(study: &Study, expected: &Value) -> usize {
    let (model, poses) =
        (study.track.model(), study.track.poses(expected["state"].as_u64().unwrap() as usize));
    let named = |kind: &str| expected[kind].as_object().unwrap().iter();
    let bodies =
        named("bodies").map(|(name, pose)| (name, poses[model.body_named(name).unwrap()], pose));
    let sites = named("sites").map(|(name, pose)| {
        (name, model.site_named(name).map(|it| poses[it.body] * it.body_from_site).unwrap(), pose)
    });
    let compare = |(name, Pose { position_m, rotation }, theirs): (&String, Pose, &Value)| {
        let (at, turn) = (numbers(&theirs["pos"]), numbers(&theirs["quat"]));
        let turn = DQuat::from_xyzw(turn[1], turn[2], turn[3], turn[0]);
        assert!(
            position_m.abs_diff_eq(DVec3::from_slice(&at), 1e-8),
            "{name}: {position_m} against {at:?}"
        );
        assert!(
            rotation.abs_diff_eq(turn, 1e-8) || rotation.abs_diff_eq(-turn, 1e-8),
            "{name}: {rotation} against {turn}"
        );
    };
    bodies.chain(sites).map(compare).count()
}

/// Checks whatever the expectations hold, and gives how many states and poses that was.
fn assert_files(root: &Path, files: &[Value]) -> (usize, usize) {
    let (mut states, mut poses) = (0, 0);
    for file in files {
        let paths: Vec<_> = ["file", "bddl"]
            .iter()
            .filter_map(|key| Some(root.join(file[key].as_str()?)))
            .collect();
        let (report, demos) =
            (check(&paths, &["--json"]).json(), file["demos"].as_array().unwrap());
        assert_eq!(column(&report, "episodes", "id"), column(file, "demos", "name"));
        let placements = placements(&paths.iter().map(|path| path.as_path()).collect::<Vec<_>>());
        for ((episode, demo), placement) in
            report["episodes"].as_array().unwrap().iter().zip(demos).zip(&placements)
        {
            let (details, place, study) =
                (&episode["details"], format!("{paths:?} {}", demo["name"]), Study::of(placement));
            assert_eq!(details["goal_ranges"], demo["true_ranges"], "{place}");
            assert_eq!(details["states"], demo["states"], "{place}");
            assert_eq!(episode["decisive_step"], demo["true_ranges"][0][0], "{place}");
            let last_true = demo["true_ranges"]
                .as_array()
                .unwrap()
                .last()
                .map(|range| range[1].as_u64().unwrap() + 1);
            let is_undecided = last_true.is_none() && details["could_end_true"] == true;
            let expected_success = (!is_undecided).then_some(last_true.is_some());
            assert_eq!(
                (&episode["success"], &episode["success_at_end"]),
                (&json!(expected_success), &json!(last_true == demo["states"].as_u64()))
            );
            assert_eq!(
                (&episode["benchmark"], &episode["evidence"], &episode["score"]),
                (&json!("pick_and_place"), &json!("rescored"), &Value::Null)
            );
            assert_parts(&study, details, demo, &place);
            states += study.track.states().len();
            poses += demo["fk"]
                .as_array()
                .unwrap()
                .iter()
                .map(|expected| assert_poses(&study, expected))
                .sum::<usize>();
        }
    }
    (states, poses)
}

fn assert_parts(study: &Study, details: &Value, demo: &Value, place: &str) {
    let (track, rule) = (&study.track, &study.judged.as_ref().unwrap().rule);
    if let Some(conditions) = demo.get("conditions") {
        assert_eq!(&details["atoms"][0]["conditions"], conditions, "{place}");
    }
    if let Some(expected) = demo.get("true_frame_ranges") {
        assert_eq!(
            &json!(ranges(Judgement::of(&rule.as_meant().unwrap(), track).holds)),
            expected,
            "{place}"
        );
    }
    if let Some(expected) = demo.get("touches_destination_ranges").filter(|it| !it.is_null()) {
        let (model, clause) = (track.model(), &rule.clauses[0]);
        let [object, destination] = [clause.object, clause.target].map(|body| {
            Solid::of(model, |geom| {
                geom.is_collision_shape
                    && model.bodies[geom.body].root == model.bodies[body.unwrap()].root
            })
        });
        assert_eq!(
            &json!(ranges(track.states().map(|state| object.is_within(
                &destination,
                track.poses(state),
                0.0
            )))),
            expected,
            "{place}"
        );
    }
    if let Some(expected) = demo.get("both_pads_ranges") {
        let object = Solid::under(track.model(), rule.clauses[0].object.unwrap());
        let pads = FINGERS.map(|[pad, _]| Solid::of(track.model(), |geom| geom.name == pad));
        let is_pinched =
            |state| pads.iter().all(|pad| object.is_within(pad, track.poses(state), 0.0));
        assert_eq!(&json!(ranges(track.states().map(is_pinched))), expected, "{place}");
    }
    // The fingers' stand-ins are a little larger than their meshes, so they may only add to a hold.
    for range in
        demo.get("both_fingers_ranges").into_iter().flat_map(|ranges| ranges.as_array().unwrap())
    {
        let covers = |held: &Value| {
            held[0].as_u64() <= range[0].as_u64() && range[1].as_u64() <= held[1].as_u64()
        };
        assert!(
            details["atoms"][0]["held_ranges"].as_array().unwrap().iter().any(covers),
            "{place}"
        );
    }
}

#[test]
fn our_scenes_for_every_predicate_and_way_of_writing_a_pose() {
    let (states, poses) =
        assert_files(&project(""), &expected_in(&project("tests/fixtures/libero")));
    assert!(states > 5_000 && poses > 500, "{states} states and {poses} poses");
}

#[test]
#[ignore = "needs RECOUNT_REFERENCE"]
fn the_reference_samples() {
    assert_eq!(assert_files(&reference(), &expected_in(&reference())).0, 3_951);
}

#[test]
#[ignore = "needs RECOUNT_REFERENCE"]
fn the_reference_samples_alone_find_their_goals_and_are_not_called_unphysical() {
    let files = expected_in(&reference());
    let paths: Vec<_> =
        files.iter().map(|file| reference().join(file["file"].as_str().unwrap())).collect();
    let report = check(&paths, &["--json"]).json();
    let demos: Vec<_> = files.iter().flat_map(|file| file["demos"].as_array().unwrap()).collect();
    let episodes = report["episodes"].as_array().unwrap();
    assert_eq!(episodes.len(), 30);
    for (episode, demo) in episodes.iter().zip(demos) {
        assert_eq!(episode["details"]["goal_ranges"], demo["true_ranges"]);
        let claim =
            match (demo["claimed_success"].as_bool(), demo["first_success"].is_null()) {
                (None, _) => "none",
                (Some(_), false) => "confirmed",
                // Only an object still in the gripper at the end could have been placed by one more step.
                (Some(_), true)
                    if demo["gripper_touch_ranges"].as_array().unwrap().iter().any(|it| {
                        it[1].as_u64().map(|last| last + 1) == demo["states"].as_u64()
                    }) =>
                {
                    "unchecked"
                }
                (Some(_), true) => "contradicted",
            };
        assert_eq!(episode["claim"], claim, "{episode}");
    }
    assert_eq!(episodes.iter().filter(|it| it["details"]["goal_source"] == "built_in").count(), 10);
    assert_eq!(
        (&report["summary"]["successes"], &report["summary"]["successes_at_end"]),
        (&json!(18), &json!(13))
    );
    assert!(!report["findings"].to_string().contains("physics_"));
}

fn findings_of(report: &Value) -> Vec<String> {
    let findings = report["findings"].as_array().unwrap().iter();
    findings
        .map(|it| {
            format!(
                "{} {} {}",
                it["id"].as_str().unwrap(),
                it["level"].as_str().unwrap(),
                it["check"].as_str().unwrap()
            )
        })
        .collect()
}

#[test]
fn claims_are_confirmed_contradicted_or_left_open_by_the_last_step() {
    let run = check(&[project(BOWL)], &["--json"]);
    let report = run.json();
    assert_eq!(run.status, 1);
    assert_eq!(
        column(&report, "episodes", "claim"),
        json!(["confirmed", "contradicted", "confirmed", "contradicted", "unchecked"])
    );
    assert_eq!(
        findings_of(&report),
        [
            "demo_1 fault claimed_result",
            "demo_3 fault claimed_result",
            "demo_2 warning hollow_lost",
            "demo_4 warning claimed_result"
        ]
    );
    assert_eq!(
        (&report["summary"]["success_rate"], &report["summary"]["success_rate_range"]),
        (&Value::Null, &json!([0.4, 0.6]))
    );
    let verdict = report["episodes"][1]["verdict"].as_str().unwrap();
    assert!(
        verdict.ends_with(
            "was on the plate and touching it, but 3.4 cm off centre; the limit is 3 cm."
        ),
        "{verdict}"
    );
}

#[test]
fn other_rewards_never_accuse_a_record_that_may_be_honest() {
    let folder = tempfile::tempdir().unwrap();
    for (edit, claims) in [
        (
            "for it in data.values(): it['rewards'][-1] = 0",
            json!(["contradicted", "confirmed", "unchecked", "confirmed", "unchecked"]),
        ),
        (
            "replace('rewards', data=np.full(len(states), 0.37))",
            json!(["unchecked", "contradicted", "confirmed", "contradicted", "unchecked"]),
        ),
        (
            "for it in data.values(): it['rewards'][-2:] = [1, 0]",
            json!(["contradicted", "unchecked", "unchecked", "unchecked", "unchecked"]),
        ),
        (
            "replace('rewards', data=[1, 1])",
            json!(["unchecked", "contradicted", "confirmed", "contradicted", "unchecked"]),
        ),
        ("for it in data.values(): del it['rewards']", json!(vec!["none"; 5])),
    ] {
        let report = check(&[edited(BOWL, folder.path().join("a.hdf5"), edit)], &["--json"]).json();
        assert_eq!(column(&report, "episodes", "claim"), claims, "{edit}");
        assert_eq!(column(&report, "episodes", "success"), json!([true, false, true, false, null]));
    }
}

#[test]
fn a_success_cut_one_state_short_is_never_contradicted() {
    let folder = tempfile::tempdir().unwrap();
    for (file, first_success) in [(BOWL, 91), (BASKET, 80)] {
        let edit = format!("keep_rows(slice({first_success})); demo['rewards'][-1] = 1");
        let report =
            check(&[edited(file, folder.path().join("a.hdf5"), &edit)], &["--json"]).json();
        assert_eq!(
            (&report["episodes"][0]["success"], &report["episodes"][0]["claim"]),
            (&Value::Null, &json!("unchecked"))
        );
    }
}

#[test]
fn a_success_in_the_gripper_is_warned_of_and_still_counts() {
    assert_eq!(
        findings_of(&check(&[project(BASKET)], &["--json"]).json()),
        ["demo_2 fault claimed_result", "demo_1 warning hollow_unplaced"]
    );
}

#[test]
fn camera_frames_are_upright_and_belong_to_the_state_after_their_action() {
    let folder = tempfile::tempdir().unwrap();
    // Each pixel holds its step, its stored row and its column.
    let frames = "replace('obs/agentview_rgb', data=np.indices((len(states), 2, 3), 'u1').transpose(1, 2, 3, 0))";
    for (convention, rows) in [("opengl", [1, 0]), ("opencv", [0, 1])] {
        let path = edited(
            BOWL,
            folder.path().join("a.hdf5"),
            &format!("{frames}; data.attrs['macros_image_convention'] = '{convention}'"),
        );
        let at = |state| {
            libero::pictures(Arc::new(fs::read(&path).unwrap()), "demo_0", state).unwrap().remove(0)
        };
        let expected: Vec<u8> =
            rows.iter().flat_map(|&row| (0..3).flat_map(move |column| [6, row, column])).collect();
        assert_eq!(
            (at(7).camera, at(7).width_px, at(7).rgb.to_vec()),
            ("agentview".into(), 3, expected)
        );
        assert!(at(0).rgb.is_empty());
    }
}
