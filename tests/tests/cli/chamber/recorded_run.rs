//! A run folder that the organizers' own recorder wrote: 13 points, then an episode of no steps.

use std::fs;

use recount_tests::real::Scratch;
use serde_json::json;

use super::checks_at;
use crate::column;

const RUN: &str = "tests/fixtures/sea/recorded-run.zip";
const PLAYED: &str = "run/env_0000/episode_000000";
const UNPLAYED: &str = "run/env_0000/episode_000001";

#[test]
fn a_perfect_run_averages_13() {
    let (status, report) = Scratch::of(RUN).check();
    assert_eq!((status, column(&report, "episodes", "score")), (0, json!([13.0])));
    assert_eq!(
        (&report["runs"][0]["score"], &report["runs"][0]["claim"]),
        (&json!(13.0), &json!("confirmed"))
    );
    assert_eq!(checks_at(&report, "warning"), [""; 0]);
    assert_eq!(checks_at(&report, "note"), ["passed_over", "sea_unplayed"]);
    assert_eq!(column(&report, "unchecked", "check"), json!(["success_flags"]));
}

#[test]
fn an_episode_of_no_steps_counts_unless_it_is_the_last() {
    let files = Scratch::of(RUN);
    for [from, to] in [[PLAYED, "run/swap"], [UNPLAYED, PLAYED], ["run/swap", UNPLAYED]] {
        fs::rename(files.path(from), files.path(to)).unwrap();
    }
    assert_eq!(column(&files.check().1, "episodes", "score"), json!([0.0, 13.0]));
}

#[test]
fn a_last_episode_that_claims_steps_or_points_is_not_left_out() {
    for (name, field) in [("manifest.json", "recorded_steps"), ("score.json", "process_score")] {
        let files = Scratch::of(RUN);
        files.edit_json(&format!("{UNPLAYED}/{name}"), |document| document[field] = 5.into());
        assert_eq!(column(&files.check().1, "episodes", "score"), json!([13.0, 0.0]), "{field}");
    }
}

#[test]
fn a_run_with_no_played_episode_is_inconclusive() {
    let files = Scratch::of(RUN);
    files.remove(PLAYED);
    fs::rename(files.path(UNPLAYED), files.path(PLAYED)).unwrap();
    assert_eq!(files.check().0, 3);
}

#[test]
fn a_wall_clock_timeout_has_two_more_frames_than_steps() {
    let files = Scratch::of(RUN);
    let directory = "run/env_0000/episode_000001";
    let started = json!({"type": "episode_started", "sim_time_s": 0.0});
    let finished =
        json!({"type": "episode_finished", "reason": "wall_clock_timeout", "sim_time_s": 0.0});
    files.write(&format!("{directory}/events.jsonl"), format!("{started}\n{finished}\n"));
    files.edit_json(&format!("{directory}/score.json"), |score| {
        (score["terminated"], score["truncated"]) = (false.into(), true.into());
        score["end_reason"] = "wall_clock_timeout".into();
    });
    for (frame_count, warnings) in [(2, &[][..]), (3, &["sea_files"])] {
        files.edit_json(&format!("{directory}/manifest.json"), |manifest| {
            manifest["status"] = "complete".into();
            manifest["videos"]["first_person_camera_rgb"]["frames"] = frame_count.into();
        });
        let (status, report) = files.check();
        assert_eq!((status, &report["runs"][0]["score"]), (0, &json!(6.5)));
        assert_eq!(checks_at(&report, "warning"), warnings);
    }
}

#[test]
fn an_unreadable_file_of_the_run_is_the_status_of_its_team() {
    for name in [
        "run/run.json".to_owned(),
        format!("{PLAYED}/manifest.json"),
        format!("{PLAYED}/score.json"),
    ] {
        let files = Scratch::of(RUN);
        files.write(&name, "{");
        let (status, report) = files.check();
        assert_eq!((status, column(&report, "runs", "status")), (2, json!(["error"])), "{name}");
    }
}
