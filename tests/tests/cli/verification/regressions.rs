//! The reference directory's REAL 2020, SEA and drawing regressions, with their expected results.

use std::path::PathBuf;

use recount_tests::{project, setting};
use serde_json::json;

use super::check_json;

fn get_regression(name: &str) -> PathBuf {
    setting("RECOUNT_REFERENCE", project("../shared/reference")).join("regressions").join(name)
}

#[test]
#[ignore = "needs RECOUNT_REFERENCE"]
fn regressions_give_their_expected_results() {
    for (name, exit_status, expected) in [
        ("nothing-verified/trial-no-goals.csv", 3, json!({})),
        ("nothing-verified/blank-board-claim-misspelt.json", 3, json!({})),
        ("nothing-verified/blank-board-rules-2.json", 3, json!({})),
        ("nothing-verified/only-result", 3, json!({})),
        (
            "real-two-row-logs",
            3,
            json!({"/runs/0/rank": 1, "/runs/1/rank": null, "/runs/1/claim": "unchecked"}),
        ),
        ("submission-order", 0, json!({"/runs/0/id": "final/run-02", "/runs/0/rank": 1})),
        ("entrant-spelling/sea", 0, json!({"/runs/0/episodes": [0, 1, 2]})),
        (
            "entrant-spelling",
            0,
            json!({"/runs/0/rank": 1, "/runs/1/rank": null, "/runs/2/rank": null}),
        ),
        (
            "sea-distant-gripper",
            3,
            json!({"/runs/0/id": "honest", "/runs/1/rank_range": null, "/runs/1/claim": "unchecked"}),
        ),
        (
            "sea-oversized-pad",
            2,
            json!({"/errors/0/source": "big-pad/e.npz", "/runs/0/score": 11.0}),
        ),
        (
            "sea-malformed-claim",
            2,
            json!({"/runs/0/unread_files": 1, "/runs/0/score_range": [8.0, 12.0]}),
        ),
        ("sea-unrelated-error", 2, json!({"/runs/0/score": 12.0, "/runs/1/score": 11.0})),
        ("sea-intervention-rate", 2, json!({"/runs/0/interventions_per_episode": 1.0})),
        ("unrelated-run-json/exp", 0, json!({"/runs": [], "/findings/0/level": "note"})),
        ("unrelated-run-json/exp2", 0, json!({"/runs": [], "/findings/0/level": "note"})),
        ("unrelated-run-json/sea", 0, json!({"/runs/0/score": 11.5, "/findings/0/level": "note"})),
    ] {
        let (status, report) = check_json(get_regression(name));
        assert_eq!(status, exit_status, "{name}: {}", report["findings"]);
        for (pointer, value) in expected.as_object().unwrap() {
            assert_eq!(report.pointer(pointer), Some(value), "{name}: {pointer}");
        }
    }
}
