//! Pick and place on the page, apart from its 3D view.

use std::fs;

use fantoccini::key::Key;
use recount_tests::browser::{Browser, Graphics};
use recount_tests::demos::{BASKET, BOWL, edited, reference, repeated};
use recount_tests::host::{Host, Ranges};
use recount_tests::{check, project};
use serde_json::json;

#[test]
fn the_page_and_the_command_line_write_the_same_report() {
    let browser = Browser::open("#/");
    let cut = browser.scratch("cut.hdf5");
    fs::write(&cut, &fs::read(project(BOWL)).unwrap()[..700_000]).unwrap();
    let fixture = |name: &str| project(&format!("tests/fixtures/libero/{name}"));
    let tasks = browser.scratch("predicates.bddl");
    fs::copy(fixture("goals/three-atoms.bddl"), &tasks).unwrap();
    let inputs = [
        project(BOWL),
        project("public/examples/doctored-claims.jsonl"),
        fixture("predicates.hdf5"),
        fixture("dialects.hdf5"),
        cut,
        tasks,
    ];
    browser.drop_files(&inputs);
    browser.wait_for_status("finished");
    assert_eq!(browser.export_report(), check(&inputs, &["--json"]).stdout);
}

#[test]
#[ignore = "needs RECOUNT_REFERENCE"]
fn so_they_do_for_the_reference_samples() {
    let browser = Browser::open("#/");
    browser.drop_files(&[reference()]);
    browser.wait_for_status("finished");
    browser.expect("#at-end", "43.3–53.3%, 13–16 of 30");
    assert_eq!(browser.export_report(), check(&[reference()], &["--json"]).stdout);
}

#[test]
fn an_address_is_read_by_range_whatever_the_server_makes_of_that() {
    let browser = Browser::open("#/none");
    let fifty = repeated(&project(BOWL), browser.scratch("fifty.hdf5"), [50, 170, 1]);
    for (path, ranges) in [
        (&fifty, Ranges::Served),
        (&project(BOWL), Ranges::Unlabelled),
        (&project(BOWL), Ranges::Ignored),
        (&project(BOWL), Ranges::FailingAtTimes),
    ] {
        let host = Host::of_file(path, ranges);
        browser.load(&format!(
            "#/episodes?source={}{}",
            host.url,
            path.file_name().unwrap().display()
        ));
        browser.wait_for_status("finished");
        assert_eq!(browser.export_report(), check(&[path], &["--json"]).stdout);
        assert!(host.sent_bytes() < 32 << 20);
        browser.click("#episode-0");
        browser.wait_for("$('#pictures')?.dataset.state", "91");
    }
    assert!(browser.take_console_errors().iter().all(|error| error.contains("503")));
}

#[test]
fn the_verdict_is_explained_state_by_state() {
    let browser = Browser::open("#/?examples=pick-and-place");
    browser.click("#examples a");
    browser.click("#episode-1");
    browser.expect(
        "#verdict",
        "on the plate and touching it, but 3.4 cm off centre; the limit is 3 cm.",
    );
    browser.expect(".page-head", "Scripted sampleRe-scoredGoal: embedded text");
    browser.expect("#remarks", "contradicted");
    browser.wait_for(
        "$$('.lane span').map(it => it.textContent)",
        json!(["Grasped", "Released", "Centred", "Above", "Touching", "Goal"]),
    );
    browser.wait_for("$('.lane.goal').ariaLabel", "Goal: never");
    browser.wait_for(
        "$$('#conditions .holds').map(it => it.textContent)",
        json!(["fails", "holds", "holds"]),
    );
    browser.press(Key::Home);
    browser.expect("#conditions", "well apart");
    browser.wait_for(
        "$('#pictures').dataset.state == 0 && $$('#pictures span:not([hidden])').length",
        2,
    );
}

#[test]
fn an_undecided_episode_says_why_and_names_the_source_of_its_scene() {
    let browser = Browser::open("#/episode?source=example.bowl&n=4");
    browser.expect("#verdict", "Undecided: no recorded state meets the goal");
    browser.expect("#facts", "the state after the last action is not recorded");
    browser.expect("#scene-source", "Scene: the file’s own");
}

#[test]
fn a_camera_frame_is_that_of_the_step_before_and_is_upright() {
    let browser = Browser::open("#/");
    // Each pixel holds its step, its stored row and its column.
    let edit = "replace('obs/agentview_rgb', data=np.indices((len(states), 2, 3), 'u1').transpose(1, 2, 3, 0))";
    browser.drop_files(&[edited(BOWL, browser.scratch("a.hdf5"), edit)]);
    browser.click("#episode-0");
    browser.wait_for(
        "[...$('#pictures canvas')?.getContext('2d').getImageData(2, 0, 1, 1).data ?? []]",
        json!([90, 1, 2, 255]),
    );
}

#[test]
fn with_no_goal_it_still_plays_and_a_dropped_task_completes_it() {
    let browser = Browser::open("#/");
    browser.drop_files(&[edited(
        BASKET,
        browser.scratch("a.hdf5"),
        "del data.attrs['bddl_file_content']",
    )]);
    browser.expect("main", "Not checked. 3 episodes: the file holds no goal");
    browser.click("#episode-0");
    browser.expect("#verdict", "Not checked: the file holds no goal");
    browser.press(Key::Right);
    browser.wait_for("$('#step').textContent", "1");

    browser.drop_files(&[project("tests/fixtures/libero/goals/in-basket.bddl")]);
    browser.expect(
        "#coverage",
        "3 episodes were re-scored from recorded states, against goals from the task files given",
    );

    browser.drop_files(&[project("tests/fixtures/libero/goals/turnon.bddl")]);
    browser.expect(".list-row:not(.head) .task", "turnon");

    // The task may as well come first.
    browser.load("#/");
    browser.drop_files(&[project("tests/fixtures/libero/goals/in-basket.bddl")]);
    browser.expect("#errors", "a task with no demos");
    browser.drop_files(&[browser.scratch("a.hdf5")]);
    browser.expect("#coverage", "from the task files given");
}

#[test]
fn up_to_three_episodes_share_a_timeline_and_a_phone_shows_one_at_a_time() {
    let browser = Browser::with_graphics(Graphics::WebGl, "#/episode?source=example.bowl&n=0");
    for position in [2, 3] {
        browser.click("#compare-with");
        browser.click(&format!(".candidates li:nth-child({position}) a"));
        browser.wait_for("$$('.captions li').length", position);
    }
    let goals = json!(["demo_0: 91 to 124", "demo_2: 79 to 103", "demo_3: never"]);
    browser.wait_for("$$('.lane.goal').map(it => it.ariaLabel)", goals);
    browser.wait_for("[$('.scrubber').max, $('#compare-with')]", json!(["135", null]));

    browser.devtools(
        "Emulation.setDeviceMetricsOverride",
        json!({"width": 360, "height": 740, "deviceScaleFactor": 1, "mobile": true}),
    );
    browser.click(".captions li:last-child button:enabled");
    browser.wait_for(
        "$$('.captions [aria-pressed=true] b').map(it => it.textContent)",
        json!(["demo_3"]),
    );
    browser.wait_for("document.documentElement.scrollWidth", 360);
}
