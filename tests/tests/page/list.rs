//! The list: order, filters, size, cancelling, and a checker that crashes.

use fantoccini::key::Key;
use recount_tests::browser::Browser;
use recount_tests::{CASES, cases, project, write_lines};
use serde_json::{Value, json};

use crate::{DRAWINGS, LISTED_IDS};

#[test]
fn order_and_filters_live_in_the_address() {
    let official =
        |case: &Value| case["expected"]["best_chamfer"].as_f64().unwrap_or(f64::INFINITY);
    let mut by_score = cases()[..40].to_vec();
    by_score.sort_by(|a, b| official(a).total_cmp(&official(b)));
    let ids = |keep: &dyn Fn(&Value) -> bool| -> Vec<_> {
        by_score.iter().filter(|case| keep(case)).map(|case| case["id"].clone()).collect()
    };

    let browser = Browser::open(DRAWINGS);
    browser.wait_for_status("finished");
    browser.expect("#rate", "55.0%");
    assert_eq!(ids(&|case| case["expected"]["success"] == true).len(), 22);
    browser.click(".head .score button");
    browser.wait_for(&format!("{LISTED_IDS}.slice(0, 5)"), &ids(&|_| true)[..5]);
    browser.click(".head .score button");
    browser.wait_for(&format!("{LISTED_IDS}[0]"), "d021");

    browser.click("#show option[value=missed]");
    browser.click(".by-task tbody tr:nth-child(2) button");
    let mut missed_faces =
        ids(&|case| case["shape"] == "face" && case["expected"]["success"] == false);
    missed_faces.reverse();
    browser.wait_for(LISTED_IDS, missed_faces.clone());

    browser.load(browser.eval("location.hash").as_str().unwrap());
    browser.wait_for(LISTED_IDS, missed_faces.clone());
    browser.click(".list-row a");
    browser.expect("h1", missed_faces[0].as_str().unwrap());
    browser.press("n");
    browser.expect("h1", missed_faces[1].as_str().unwrap());
    browser.click("#back");
    browser.click("#listed button");
    browser.press("/d03");
    browser.expect("#listed", "10 of 40 episodes match");
    browser.press("x");
    browser.expect("#listed", "None of 40 episodes match");
    browser.press(Key::Backspace);
    browser.expect("#listed", "10 of 40");
}

#[test]
fn ten_thousand_episodes_can_be_cancelled_finished_and_scrolled() {
    let browser = Browser::open("#/?workers=1");
    let episode = |(case, id): (&Value, usize)| json!({"id": format!("e{id}"), "demo": case["demo"], "attempt": case["attempt"]});
    let file = write_lines(
        browser.scratch("many.jsonl"),
        cases().iter().cycle().zip(0..10_000).map(episode),
    );
    // The page itself presses Cancel on seeing the first row, so that no machine is too fast.
    browser.eval("new MutationObserver((_, watch) => $('.list-row a') && (watch.disconnect(), $('#cancel').click())).observe($('main'), {childList: true, subtree: true})");
    browser.pick("#pick-files", &[file]);
    browser.wait_for_status("cancelled");
    let partial: Value = serde_json::from_str(&browser.export_report()).unwrap();
    let count = |name| partial["summary"][name].as_u64().unwrap();
    assert!((1..10_000).contains(&count("scored")));
    assert_eq!(count("scored") + count("unchecked"), count("count"));
    let owns_up =
        partial["unchecked"].as_array().unwrap().iter().any(|it| it["check"] == "whole_input");
    assert_eq!(owns_up, count("count") < 10_000);

    browser.eval("location.hash = location.hash.replace('workers=1', 'sort=-id')");
    browser.click("#restart");
    browser.wait_for_status("finished");
    browser.expect("#coverage", "10,000 attempts were re-simulated");
    browser.eval("scrollTo(0, 1e9)");
    browser.wait_for(&format!("{LISTED_IDS}.slice(-2)"), json!(["e1", "e0"]));
    assert!(browser.eval("$$('.list-row').length").as_u64().unwrap() < 50);

    browser.click(".virtual .list-row:last-child a");
    browser.expect("#verdict", "Missed by 0.01 px");
    browser.eval("history.back()");
    browser.wait_for(&format!("{LISTED_IDS}.at(-1)"), "e0");
}

#[test]
fn a_crash_costs_one_episode_which_is_not_shown_as_checked() {
    let browser = Browser::open("#/none");
    // Garbles every request that holds d050, so that the checker throws on it.
    browser.eval(
        "(post => Worker.prototype.postMessage = function ([bytes, files]) {
            post.call(this, [new TextDecoder().decode(bytes).includes('\\u0004d050') ? new Uint8Array([99]) : bytes, files]);
        })(Worker.prototype.postMessage)",
    );
    browser.pick("#pick-files", &[project(CASES)]);
    browser.expect("#coverage", "119 attempts were re-simulated");
    browser.wait_for_status("finished");
    let report: Value = serde_json::from_str(&browser.export_report()).unwrap();
    assert_eq!(report["unchecked"][0]["id"], "d050");
    assert!(
        ["success", "score", "evidence"]
            .iter()
            .all(|field| report["episodes"][50][field].is_null())
    );
}
