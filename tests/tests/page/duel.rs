//! The duel, unit, model and comparison pages.

use fantoccini::key::Key;
use recount_tests::browser::Browser;
use recount_tests::stores::{Draft, LEDGER, sample};
use recount_tests::{cases, project, write_lines};
use serde_json::{Value, json};

const UNIT_IDS: &str = "$$('.unit b:first-child').map(it => it.textContent)";

fn ledger(page: &str, rest: &str) -> String {
    format!("#/{page}?source=example.ledger&{rest}")
}

#[test]
fn the_table_and_the_crown_never_round_across_the_margin() {
    let browser = Browser::open(&ledger("duel", "seq=3"));
    let table = "$$('#rates :is(tbody, tfoot) tr').map(row => [...row.children].map(cell => (cell.querySelector('b') ?? cell).textContent).join(' | '))";
    browser.expect("#mark", "recounted");
    browser.wait_for(
        table,
        json!([
            "Pick and place | 62.5% | 87.5% | +25.0",
            "Draw anything | 55.6% | 77.8% | +22.2",
            "Average | 59.0% | 82.6% | +23.6"
        ]),
    );
    browser.expect("#certainty", "Too close to call on 17 units.");
    browser.expect(".unit.void", "Left out: infeasible");
    browser.wait_for("[$$('.unit.challenger').length, $$('.unit.king').length]", json!([5, 1]));
    browser.expect("#unit-da-001", "∞");
    browser.expect(".losses.king", "5 units won by the opponent alone");

    for (seq, sentence) in [
        (5, "The king holds: the challenger’s average is 2.999 points above"),
        (6, "The challenger takes the crown: the challenger’s average is 3.01 points above"),
    ] {
        browser.load(&ledger("duel", &format!("seq={seq}")));
        browser.expect("#crown", sentence);
        browser.expect("#certainty", "flipping on 1 unit would");
    }
}

#[test]
fn a_published_number_that_differs_is_shown_beside_ours() {
    let browser = Browser::open("#/duel?source=example.doctored&seq=3");
    browser.expect("#rates td.challenger", "87.5%published as 75.0%");
    browser.expect("#mark", "fault found");
    browser.expect(".unit.faulty", "pp-004");
}

#[test]
fn a_third_skill_gains_a_row() {
    let browser = Browser::open("#/none");
    let mut draft = Draft::of(&project(LEDGER)).as_version(3, 3, "icil_1demo");
    draft.records.truncate(2);
    draft.records[1].1["units"][0]["skill"] = "goal_chain".into();
    draft.write(&browser.scratch("three"));
    browser.drop_files(&[browser.scratch("three")]);
    browser.click("#record-2");
    browser.wait_for(
        "$$('#rates tbody th').map(it => it.textContent)",
        json!(["Goal chain", "Pick and place", "Draw anything"]),
    );
}

#[test]
fn filters_and_what_ifs_live_in_the_address() {
    // In this duel two of the challenger's drawings are published at exactly 4.0 px.
    let browser = Browser::open(&ledger("duel", "seq=4"));
    browser.click("#outcome option[value=closest]");
    browser.wait_for(&format!("{UNIT_IDS}.slice(0, 2)"), json!(["da-006", "da-014"]));
    browser.load(&ledger("duel", "seq=4&skill=pick_and_place&group=object"));
    browser.wait_for(&format!("{UNIT_IDS}.length"), 7);

    browser.load(&ledger("duel", "seq=4&margin=2"));
    browser.expect("#what-if", "0 results would change, and the crown would go the other way");
    browser.expect("#crown", "The king holds");
    browser.load(&ledger("duel", "seq=3&threshold=4.2"));
    browser.expect("#what-if", "da-000 the king would succeed at 4.11 px");

    browser.load(&ledger("ledger", ""));
    browser.expect("#coverage", "all 6 duels");
    browser.click("#what-if summary");
    browser.eval("$('#margin').focus()");
    browser.press(Key::Left);
    browser.expect("#what-if", "1 crown would go the other way");
    browser.expect("#what-if", "Duel 5 the challenger would take the crown");
}

#[test]
fn a_model_s_page_gathers_its_losses() {
    let browser = Browser::open(&ledger("duel", "seq=4"));
    browser.click("#rates th.king a");
    browser.expect("h1", "otter.works/grasp_2");
    browser.expect("main", "won 1 of 1 challenge and 2 of 3 defences");
    browser.expect(".losses", "over 4 of its 4 duels");
    browser.expect(".losses .tag", "duels");
}

#[test]
fn clips_are_hashed_and_share_one_timeline() {
    let browser = Browser::open(&ledger("unit", "seq=2&unit=da-000&t=100"));
    browser.wait_for("$$('figcaption .good').length", 3);
    // At ten frames a second; the demonstration has only 80 frames, and holds its last.
    browser.wait_for(
        "$$('video').map(video => Math.floor(video.currentTime * 10))",
        json!([79, 100, 100]),
    );
    browser.press(" ");
    browser.wait_for("$$('video')[2].currentTime > 11 && +$('#step').textContent > 105", true);

    let exported: Value =
        serde_json::from_str(&browser.download("#export-unit", "unit-2-da-000.json")).unwrap();
    let unit = &exported["unit"];
    assert_eq!(
        json!([unit["board_angle"], unit["pen_start"], unit["seed"], unit["demo_id"]]),
        json!([0.447061, [177.0, 194.0], 1650185986, "sample_drawings/draw_arrow/demo_02"])
    );

    browser.load("#/none");
    browser.drop_files(&[sample("tampered/media-hash-mismatch", &browser.scratch("samples"))]);
    browser.click("#record-2");
    browser.click("#unit-da-000");
    browser.expect("#findings", "The challenger's clip is media/");
    browser.expect("figure:last-child", "not the published clip");
}

#[test]
fn an_own_drawing_is_scored_beside_the_unit_and_confirms_nothing() {
    let browser = Browser::open("#/none");
    // The unit is made to name a real demonstration file, whose official result is known.
    let mut draft = Draft::of(&project(LEDGER));
    draft.records.truncate(2);
    let unit = &mut draft.records[1].1["units"][3];
    (unit["prompt"]["demo_id"], unit["perturbation"]["demo_angle_rad"]) =
        ("sample/draw_Z_upper/demo_00".into(), 0.0.into());
    draft.write(&browser.scratch("store"));
    browser.drop_files(&[browser.scratch("store")]);
    browser.click("#record-2");
    browser.click("#unit-da-000");
    browser.expect("#own", "Confirms nothing");
    let before = browser.eval("$('#coverage').textContent");

    browser.drop_files(&[write_lines(browser.scratch("mine.jsonl"), [cases().swap_remove(0)])]);
    browser.expect("#own-verdict", "Missed by 0.01 px");
    browser.expect(
        "#own-terms",
        "came with it, which may not be this unit’s. It does not start as this unit does.",
    );
    browser.drop_files(
        &["demo_generated.npz", "demo_imported.npz"]
            .map(|name| project("public/examples").join(name)),
    );
    browser.expect("#own-verdict", "with a distance of 0.96 px");
    browser.expect("#own-terms", "has this unit’s demonstration id and angle");
    assert_eq!(browser.eval("$('#coverage').textContent"), before);
}

#[test]
fn two_sets_are_compared_on_their_shared_units() {
    let browser = Browser::open("#/none");
    let first = cases()[..10].to_vec();
    // The second set draws nothing, lacks the first two units, and lists the rest backwards.
    let second = first[2..]
        .iter()
        .rev()
        .cloned()
        .map(|mut case| (case["attempt"]["actions"] = json!([]), case).1);
    let successes = first[2..].iter().filter(|case| case["expected"]["success"] == true).count();
    browser.drop_files(&[
        write_lines(browser.scratch("a.jsonl"), first.clone()),
        write_lines(browser.scratch("b.jsonl"), second),
    ]);
    browser.click("#compare");
    browser.expect(
        "#shared",
        "8 shared units. Left out for want of a partner: 2 of the first set, and 0 of the second.",
    );
    browser.expect("#rates td.king", &format!("{successes} of 8"));
    browser.expect("#certainty", "Clear on 8 units: the first set is better.");
}
