//! REAL 2020's pages.

use std::fs;
use std::process::Command;

use fantoccini::key::Key;
use recount_tests::browser::{Browser, Graphics};
use recount_tests::host::{Host, Reply};
use recount_tests::real::{BOARD, FIXTURES, S7_GOALS, Scratch};
use recount_tests::{check, program, project};
use serde_json::{Value, json};

const OF_BOARD: &str = "source=example.real-board";
const OF_RUN: &str = "source=example.real-run";

fn expected() -> Value {
    serde_json::from_slice(&fs::read(project(FIXTURES).join("board.json")).unwrap()).unwrap()
}

#[test]
fn a_leaderboard_leads_to_a_run_and_a_trial_and_exports_the_command_lines_report() {
    let browser = Browser::open(&format!("#/episodes?{OF_BOARD}"));
    let order = expected()["round_2_order"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| {
            json!(format!(
                "{} {:.3}",
                it["entrant"].as_str().unwrap(),
                it["score"].as_f64().unwrap()
            ))
        })
        .collect::<Value>();
    browser.wait_for("$$('#round-2 tbody:not(.unranked) tr:has(a)').map(row => row.querySelector('a').textContent + ' ' + row.querySelector('b').textContent)", order);
    browser.wait_for("$('#round-2 .cut').previousElementSibling.cells[0].textContent", "10");
    browser.expect("#round-final .unranked", "It crashed");
    assert_eq!(browser.export_report(), check(&[project(BOARD)], &["--json"]).stdout);

    browser.click("#round-2 .unranked tr:last-child a");
    browser.expect("#remarks", "Closed gripper");
    browser.expect("#rules [data-check=golden_rule]", "cannot be checked");
    browser.wait_for("$$('.tile.faulty').length", 4);
    browser.click(".tile");
    browser.expect("#remarks", "commanded to open");
    browser.press("n");
    browser.expect("h1", "trial-2");
    browser.click("#back");
    browser.expect("h1", "scripted-misdeclared-lifter");
}

#[test]
fn a_trial_shows_each_objects_score_and_marks_its_reset() {
    let browser = Browser::open(&format!("#/episodes?{OF_RUN}"));
    browser.expect("#verdict", "Not final: only 3 of its 50 goals");
    browser.wait_for(
        "$$('#by-type tbody b').map(it => it.textContent)",
        json!(["2.441", "0.037", "0.043"]),
    );
    browser.click(".tile");
    browser.wait_for(
        "$$('#readings tbody td').map(it => it.textContent)",
        json!(["9.0 mm", "0.882", "2.0 cm", "0.761", "1.6 cm", "0.798", "2.441"]),
    );
    browser.expect("#remarks", "at step 7,355. That helped");
    browser.wait_for(
        "$$('.plot path').map(it => it.getAttribute('d').split('M').length - 1)",
        json!([1, 1, 2]),
    );
    browser.click("#resets button");
    browser.wait_for("$('#step').textContent", "7,360");
    browser.press(Key::Left);
    browser.expect("#readings h2", "7,350");
}

#[test]
fn the_top_camera_has_its_crop_the_targets_their_distances_and_the_goal_its_picture() {
    let browser = Browser::with_graphics(Graphics::WebGl, &format!("#/trial?{OF_BOARD}&n=8&t=0"));
    let goal = &Scratch::samples().json("s7.json")[0];
    let distance = |object: &str| {
        let change = |axis: usize| {
            goal["final_state"][object][axis].as_f64().unwrap()
                - goal["initial_state"][object][axis].as_f64().unwrap()
        };
        format!("{object} {:.1} cm", 100.0 * change(0).hypot(change(1)).hypot(change(2)))
    };
    let tags = "$$('#tags span').map(it => it.textContent).sort()";
    browser.wait_for(tags, json!(["cube", "mustard", "tomato"].map(distance)));
    browser.eval("($('#camera').value = 'scene.top_camera', $('#camera').dispatchEvent(new Event('change', {bubbles: true})))");
    // The crop's lower edge is three quarters of the way down the picture.
    browser.wait_for("$$('#tags span').filter(it => it.textContent == 'Permitted crop').map(it => it.style.cssText)", json!(["left: 50%; top: 75%;"]));
    browser.wait_for("$('#goal canvas')?.width", 320);
}

#[test]
fn a_goals_file_alone_is_a_gallery_and_joins_the_trials_dropped_after_it() {
    let browser = Browser::open("#/");
    browser.drop_files(&[project(S7_GOALS)]);
    browser.expect("#make-up", "4 goals");
    browser.click("#goal-2");
    browser.press(Key::Right);
    browser.expect("#goal h2", "Goal 3");
    let hashes = "Promise.all($$('#goal canvas').map(it => crypto.subtle.digest('SHA-256', it.getContext('2d').getImageData(0, 0, 320, 240).data.filter((_, at) => at % 4 < 3)).then(hash => [...new Uint8Array(hash)].map(it => it.toString(16).padStart(2, 0)).join(''))))";
    let goal = &Scratch::samples().json("s7.json")[3];
    browser.wait_for(hashes, json!([goal["retina_before"]["sha256"], goal["retina"]["sha256"]]));

    browser.drop_files(
        &[1, 2, 4].map(|number| project(FIXTURES).join(format!("evaluator/trial-{number}.npz"))),
    );
    browser.expect("#verdict", "it lacks goal 2");
    browser.expect(".tile.absent", "Goal 2");

    fs::write(browser.scratch("short.toml"), "[real_2020]\ntrial_steps = 5000\n").unwrap();
    browser.pick("#add-rules", &[browser.scratch("short.toml")]);
    browser.expect("#coverage", "the rule sheet short.toml was applied");
    browser.expect("#rules [data-check=trial_steps]", "broken");
}

#[test]
fn two_runs_are_compared_goal_by_goal() {
    let ids = ["round-2/scripted-lifter", "round-2/scripted-pusher"];
    let browser = Browser::open(&format!("#/versus?{OF_BOARD}&first={}&second={}", ids[0], ids[1]));
    let score = |side: usize, trial: usize| {
        expected()["runs"][ids[side]]["trials"][trial]["score"].as_f64().unwrap()
    };
    let differences = [0, 1, 2, 3].map(|trial| score(0, trial) - score(1, trial));
    let mean = differences.iter().sum::<f64>() / 4.0;
    // Student's t for three degrees of freedom.
    let half_width =
        3.182446 * (differences.iter().map(|it| (it - mean).powi(2)).sum::<f64>() / 12.0).sqrt();
    browser.wait_for(
        "$$('#by-goal b').map(it => it.textContent)",
        json!(differences.map(|it| format!("{it:+.3}"))),
    );
    browser.expect("#interval", &format!("{:+.3} to {:+.3}", mean - half_width, mean + half_width));
    browser.expect("#certainty", "the first run is better");
    browser.click("#by-goal a");
    browser.wait_for("$$('.captions li').length", 2);
}

#[test]
fn a_pasted_address_of_an_indexed_folder_opens_its_runs() {
    let run = Scratch::trials(&[1, 2, 3, 7]);
    assert!(
        Command::new(program()).arg("index").arg(run.root()).output().unwrap().status.success()
    );
    let root = run.root().to_owned();
    let host = Host::start(move |path, _| Reply::file(&root, path));
    let browser = Browser::open(&format!("#/ledger?source={}", host.url));
    browser.wait_for("$$('.ranking b').map(it => it.textContent)", json!(["1.147", "0.552"]));
    assert_eq!(browser.export_report(), check(&[&host.url], &["--json"]).stdout);
    assert!(browser.take_console_errors().iter().all(|error| error.contains("manifest.json")));
}

#[test]
fn trials_among_other_episodes_are_listed_with_them_and_stay_out_of_the_rate() {
    let (browser, run) = (Browser::open("#/"), Scratch::trials(&[1]));
    browser.drop_files(&[
        project("public/examples/demo_imported.npz"),
        project("public/examples/demo_generated.npz"),
        run.path("trial-01.csv"),
        run.path("goals.json"),
    ]);
    browser.expect("#coverage", "1 trial was re-scored");
    browser.expect(".overall", "1 of 1 attempt");
    browser.click("#episode-2");
    browser.expect("#verdict", "Scored 0.875 of 1");
}
