//! State logs that cannot be verified, sites that choose their own test, and unreadable files.

use std::fs;

use recount_tests::real::Scratch;
use serde_json::json;

use super::{LOGS, checks_at};
use crate::column;
use crate::worlds::edited_in;

#[test]
fn an_implausible_log_is_not_confirmed_and_not_ranked() {
    for (edit, expected_check) in [
        ("a['gripper'][:, :3] += 5", "distant_gripper"),
        ("a['gripper'][:, 2] += 0.6", "distant_gripper"),
        ("a['gripper'][len(a['time']) // 3:, 0] += 2", "distant_gripper"),
        ("a['time'] = a['time'] * 40", "sparse_record"),
        (
            "a['tool'][3:, 0] += 0.2; del meta['claimed']['score']; meta['claimed']['milestones'] = {'grasp_lid': True}",
            "unrecorded_intervention",
        ),
    ] {
        let (status, report) = edited_in(LOGS, "steady/clean", edit).check();
        assert!(
            checks_at(&report, "warning").contains(&expected_check.into()),
            "{edit}: {}",
            report["findings"]
        );
        let team = &report["runs"][0];
        assert_eq!(
            json!([status, team["claim"], team["status"], team["rank_range"], team["score_range"]]),
            json!([3, "unchecked", "inconclusive", null, [0.0, 12.0]]),
            "{edit}"
        );
    }
}

#[test]
fn an_off_center_grasp_and_a_pause_in_the_log_are_plausible() {
    for edit in ["a['gripper'][:, 0] += 0.3", "a['time'][1:] += 30"] {
        let (status, report) = edited_in(LOGS, "steady/clean", edit).check();
        assert_eq!((status, &report["runs"][0]["score"]), (0, &json!(12.0)), "{edit}");
    }
}

#[test]
fn a_site_that_makes_a_milestone_trivial_is_refused() {
    for (edit, field) in [
        ("meta['site']['pad_half_m'] = [0.5] * 3", "site.pad_half_m"),
        ("meta['site']['pad_half_m'][1] = 0.1", "site.pad_half_m"),
        ("meta['site']['cavity']['half_m'] = [0.01, 0.01]", "site.pad_half_m"),
        ("meta['site']['storage_box']['half_m'] = [5, 5]", "site.storage_box.half_m"),
        ("meta['site']['storage_box']['centre_m'] = [0, 0.1]", "site.storage_box"),
    ] {
        let (status, report) = edited_in(LOGS, "steady/clean", edit).check();
        let message = report["errors"][0]["message"].as_str().unwrap();
        assert!(status == 2 && message.contains(&format!("`{field}`")), "{edit}: {message}");
    }
}

/// The sample team that scores 12, 11 and 11, with one intervention in all.
fn create_steady_team() -> Scratch {
    let files = Scratch::of(LOGS);
    ["boaster", "unsensed"].into_iter().for_each(|team| files.remove(team));
    files
}

#[test]
fn an_unreadable_file_widens_the_average_only_if_it_could_be_an_episode() {
    for (name, score_range, status) in [
        ("broken.hdf5", [34.0 / 3.0; 2], "verified"),
        ("broken.npz", [34.0 / 4.0, 46.0 / 4.0], "error"),
    ] {
        let files = create_steady_team();
        files.write(&format!("steady/{name}"), "PK\x03\x04 truncated");
        let (exit_status, report) = files.check();
        let team = &report["runs"][0];
        assert_eq!(
            json!([
                exit_status,
                team["score_range"],
                team["status"],
                team["interventions_per_episode"]
            ]),
            json!([2, score_range, status, 1.0 / 3.0]),
            "{name}"
        );
    }
}

#[test]
fn every_unreadable_line_counts_even_beside_a_malformed_claim() {
    let read_line = |log: &str, edit: &str| {
        fs::read_to_string(
            edited_in(LOGS, log, &format!("as_json = True; {edit}")).path("edited.json"),
        )
        .unwrap()
            + "\n"
    };
    let readable =
        read_line("steady/clean", "") + &read_line("steady/helped", "meta['claimed'] = 'all'");
    for unreadable_count in [0, 1, 150] {
        let files = Scratch::of(LOGS);
        let unreadable = "{\"benchmark\": \"sea_chamber\"}\n".repeat(unreadable_count);
        files.write("lines/team.jsonl", readable.clone() + &unreadable);
        let report = recount_tests::check(&[files.path("lines")], &["--json"]).json();
        let bounds =
            [23, 23 + 12 * unreadable_count].map(|sum| sum as f64 / (2 + unreadable_count) as f64);
        assert_eq!(column(&report, "runs", "unread_files"), json!([unreadable_count]));
        assert_eq!(column(&report, "runs", "score_range"), json!([bounds]));
    }
}
