//! The episode page: its numbers, its pictures, its player and pairing.

use fantoccini::key::Key;
use recount_tests::browser::Browser;
use recount_tests::cases;
use serde_json::Value;

const STEP: &str = "+$('#step')?.textContent";

fn open(source: &str, rest: &str) -> Browser {
    Browser::open(&format!("#/episode?source=example.{source}&{rest}"))
}

fn assert_score(browser: &Browser, expected: &Value) {
    browser.wait_for(
        &format!("Math.abs(parseFloat($('#exact')?.textContent) - {expected}) < 1e-9"),
        true,
    );
}

/// The SHA-256 of a board's painted pixels, in the form that the official cases give.
fn painted_hash(board: usize) -> String {
    format!(
        "crypto.subtle.digest('SHA-256', $$('.board canvas')[{board}].getContext('2d').getImageData(0, 0, 512, 512).data
            .filter((_, i) => i % 4 == 3).map(alpha => alpha > 0))
            .then(hash => [...new Uint8Array(hash)].map(byte => byte.toString(16).padStart(2, '0')).join(''))"
    )
}

#[test]
fn a_near_miss_is_explained_and_the_boards_are_the_official_pixels() {
    let expected = &cases()[0]["expected"];
    let browser = open("drawings", "n=0");
    browser.expect(
        "#verdict",
        "Missed by 0.01 px: the drawing came closest at step 154, with a distance of 4.01 px",
    );
    browser.expect("#remarks", "claims failure at 4.0109 px, and the replay agrees");
    assert_score(&browser, &expected["best_chamfer"]);
    browser.wait_for(&painted_hash(0), expected["target_canvas_sha256"].clone());
    browser.wait_for(&painted_hash(1), expected["drawn_canvas_sha256"].clone());

    browser.eval("location.hash += '&t=60'");
    let at_step_60 = format!("{:.2} px", expected["chamfer"][59].as_f64().unwrap());
    browser.wait_for("$('.means tbody tr:last-child td').textContent", at_step_60);
    // With nothing drawn yet, the overlay is the target alone.
    browser.press(Key::Home);
    browser.wait_for(&painted_hash(2), expected["target_mask_sha256"].clone());
}

#[test]
fn a_blank_board_reads_as_nothing_drawn() {
    let browser = open("drawings", "n=21");
    browser.expect("#verdict", "Nothing drawn");
    browser.wait_for("$$('.means td').every(cell => cell.textContent == '∞')", true);
}

#[test]
fn the_player_obeys_the_keyboard_and_a_link_restores_its_step() {
    // d004 is at its best at step 70 of 95.
    let browser = open("drawings", "n=4");
    browser.wait_for(STEP, 70);
    for (key, step) in
        [(Key::Left, 69), (Key::End, 95), (Key::Right, 95), (Key::Home, 0), (Key::Right, 1)]
    {
        browser.press(key);
        browser.wait_for(STEP, step);
    }
    browser.wait_for("location.hash.endsWith('&t=1')", true);
    browser.load(browser.eval("location.hash").as_str().unwrap());
    browser.wait_for(STEP, 1);

    let pen = "$$('.pen')[1].getAttribute('cx')";
    let pen_before = browser.eval(pen);
    browser.press("+++ ");
    browser.wait_for(STEP, 95);
    browser.wait_for("$('.play').ariaLabel", "Play");
    assert_ne!(browser.eval(pen), pen_before);
    browser.press("d");
    browser.wait_for(STEP, 70);
    browser.press("l ");
    browser.wait_for(&format!("{STEP} < 70"), true);

    browser.press("?");
    browser.expect("dialog[open]", "Play or pause");
    browser.press(Key::Escape);
    browser.wait_for("$('dialog[open]')", Value::Null);
    browser.click(".plot");
    browser.wait_for(&format!("Math.abs({STEP} - 47.5) < 1 && $('.play').ariaLabel"), "Play");
}

#[test]
fn any_two_episodes_can_be_paired() {
    let expected: Value =
        serde_json::from_str(include_str!("../../fixtures/draw/expected.json")).unwrap();
    let browser = open("pair", "n=0");
    browser.expect("#verdict", "This is a demonstration");
    browser.click("#pair");
    browser.click(".candidates a:last-child");
    browser.expect("#paired", "the attempt of episode generated/da-000");
    assert_score(&browser, &expected["npz"][1]["as_target"]["best_chamfer"]);
    browser.eval("history.back()");
    browser.expect("#verdict", "This is a demonstration");

    // A claim made about one target is not confirmed against another.
    browser.load("#/episode?source=example.drawings&n=2&against=3");
    browser.expect("#paired", "the demonstration of episode d003");
    browser.expect("#verdict", "Missed");
    browser.wait_for("/claims/.test($('#remarks').textContent)", false);
}

#[test]
fn links_that_lead_nowhere_say_so() {
    let browser = open("drawings", "n=40");
    browser.expect("h1", "No such episode");
    browser.load("#/episodes?source=javascript:alert(1)");
    browser.expect("h1", "Nothing is at this address");
}
