//! Keys, duels and corrections, as an organiser uses them.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use recount::publish::units::Duel;
use recount::scripted;
use recount_tests::duels::{Desk, EXPERT, FIRST_KING, IDLE};
use recount_tests::stores::{SECRET, public_key};
use recount_tests::{check, project, unzip};
use serde_json::json;

use super::contents;
use crate::column;

#[test]
fn a_key_is_private_and_is_never_overwritten_or_published() {
    let desk = Desk::crowned();
    let printed = desk.run("keygen new.key", 0);
    let secret = fs::read(desk.path("new.key")).unwrap();
    assert_eq!(fs::metadata(desk.path("new.key")).unwrap().permissions().mode() & 0o777, 0o600);
    assert!(desk.run("keygen new.key", 2).contains("never overwritten"));
    assert_eq!(fs::read(desk.path("new.key")).unwrap(), secret);

    desk.run(&format!("publish other --signing-key new.key --genesis {FIRST_KING}"), 0);
    let public = printed.split_whitespace().find(|word| word.len() == 64).unwrap();
    assert_eq!(check(&[desk.path("other")], &["--key", public]).status, 0);
    assert_eq!(check(&[desk.path("site")], &["--key", public]).status, 1);
    let refused = desk.run("publish site --signing-key new.key --withdraw 1 --reason no", 2);
    assert!(refused.contains("another key"), "{refused}");

    let digits = hex::encode(SECRET);
    for (path, bytes) in contents(&desk.path("site")) {
        assert!(!String::from_utf8_lossy(&bytes).contains(&digits), "{path:?}");
    }
    assert!(desk.run("keygen site/media.key", 2).contains("is a store"));
    let text = fs::read_to_string(desk.path("key")).unwrap();
    let utf16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let copies = [text.clone(), format!("My key: {text}"), format!("{text}{:9999}", "")];
    for copy in copies.map(String::into_bytes).into_iter().chain([utf16]) {
        fs::write(desk.path("site/notes.txt"), copy).unwrap();
        desk.assert_refused("--withdraw 1 --reason no", "notes.txt: it is a signing key inside");
    }
    for option in ["check site --key", "publish site --genesis a/b@1234567 --signing-key"] {
        let output = desk.command(option).arg(&text).output().unwrap();
        assert!(
            !output.status.success() && !String::from_utf8_lossy(&output.stderr).contains(&digits)
        );
    }
}

#[test]
fn the_crown_goes_to_the_last_win_that_stands_in_whichever_order_wins_are_withdrawn() {
    for (order, kings) in [([2, 3], ["third", "first"]), ([3, 2], ["second", "first"])] {
        let desk = Desk::crowned();
        for name in ["second", "third"] {
            desk.play(name, "smoke", 0, [IDLE, EXPERT]);
            desk.publish(&format!("--duel {name}"));
        }
        for (seq, king) in order.into_iter().zip(kings) {
            desk.publish(&format!("--withdraw {seq} --reason mistake"));
            assert_eq!(
                desk.audit()["stores"][0]["tracks"][0]["king"]["repo"],
                format!("scripted/{king}")
            );
        }
    }
}

#[test]
fn a_duel_moves_the_crown_and_a_correction_moves_it_back() {
    let desk = Desk::crowned();
    desk.play("winner", "smoke", 0, [IDLE, EXPERT]);
    let before = contents(&desk.path("site"));
    let foreseen = desk.run("publish site --duel winner --dry-run", 0);
    assert!(
        foreseen.contains("draw_anything: the king 0 of 3, the challenger 3 of 3"),
        "{foreseen}"
    );
    assert!(before == contents(&desk.path("site")));

    assert!(desk.publish("--duel winner").contains("Published as record 2"));
    fs::remove_dir_all(desk.path("site/media")).unwrap();
    assert!(desk.publish("--duel winner").contains("published already, as record 2"));
    let report = desk.audit();
    let duel = &report["duels"][0];
    assert_eq!(
        json!([
            duel["evidence"],
            duel["claim"],
            duel["resimulated_episodes"],
            duel["wins"],
            duel["dethroned"]
        ]),
        json!(["resimulated", "confirmed", 12, 6, true])
    );
    assert_eq!(report["unchecked"], json!([]));
    assert_eq!(report["stores"][0]["tracks"][0]["king"]["repo"], "scripted/winner");

    desk.play("late", "smoke", 0, [EXPERT, EXPERT]);
    desk.publish("--withdraw 2 --reason mistake");
    desk.assert_refused("--duel late", "scripted/first@0000000 reigns");
    desk.assert_refused("--withdraw 9 --reason mistake", "9");
    let report = desk.audit();
    assert_eq!(column(&report, "duels", "withdrawn_by"), json!([3]));
    assert_eq!(report["stores"][0]["tracks"][0]["king"]["repo"], "scripted/first");
}

#[test]
fn units_that_are_missing_repeated_or_not_the_duels_are_refused() {
    let desk = Desk::crowned();
    let challenger = desk.play("duel", "smoke", 0, [IDLE, EXPERT]);
    desk.play("other", "smoke", 0, [IDLE, EXPERT]);
    let (before, episode) = (contents(&desk.path("site")), desk.path("duel/king/da-001.npz"));
    let cases = [
        (None, "no sound episode of da-001"),
        (Some("duel/king/da-000.npz"), "it repeats da-000"),
        (Some("other/king/da-001.npz"), "none of this duel's units"),
        (Some("duel/demonstrations/da-001.npz"), "it is a demonstration"),
        (Some("duel/duel.json"), "da-001.npz: "),
    ];
    for (stand_in, cause) in cases {
        _ = fs::remove_file(&episode);
        stand_in.inspect(|file| _ = fs::copy(desk.path(file), &episode).unwrap());
        desk.assert_refused("--duel duel", cause);
    }
    let duel = Duel::in_folder(&desk.path("duel")).unwrap();
    for entrant in [challenger.clone(), format!(" {} ", challenger.to_uppercase())] {
        let (_, played) = scripted::drawing(duel.units()[4].seed, EXPERT.0);
        fs::write(&episode, played.into_npz("da-001", &entrant)).unwrap();
        desk.assert_refused("--duel duel", "its entrant is the other side");
    }
    let respelled = format!("units new --store site --challenger {}", FIRST_KING.to_uppercase());
    assert!(desk.run(&respelled, 2).contains("the challenger is the king"));
    fs::remove_file(&episode).unwrap();
    fs::write(episode.with_extension("void"), "out of memory").unwrap();
    desk.assert_refused("--duel duel", "1 of its 6 units are void (da-001), and at most 10");
    fs::write(desk.path("duel/duel.json"), "{\n  \"size\": \"smoke\"\n  \"king\": {}\n}").unwrap();
    desk.assert_refused("--duel duel", "duel.json: line 3: expected `,` or `}`");
    assert!(before == contents(&desk.path("site")));
}

#[test]
fn a_void_of_the_harness_is_unchecked_with_what_it_could_do_to_the_crown() {
    for (king, effect, claim, status) in
        [(IDLE, "could not have", "confirmed", 0), (EXPERT, "could have", "unchecked", 3)]
    {
        let desk = Desk::crowned();
        desk.play("duel", "light", 0, [king, EXPERT]);
        fs::rename(desk.path("duel/king/da-004.npz"), desk.path("spare")).unwrap();
        fs::write(desk.path("duel/king/da-004.void"), "out of memory").unwrap();
        assert_eq!(desk.publish("--duel duel").contains("inconclusive"), status == 3);
        let run = check(&[desk.path("site")], &["--json", "--key", &public_key()]);
        let report = run.json();
        assert_eq!((run.status, &report["findings"]), (status, &json!([])));
        assert_eq!(column(&report, "unchecked", "check"), json!(["void_derives"]));
        assert!(report["unchecked"][0]["reason"].as_str().unwrap().contains(effect));
        assert_eq!(report["duels"][0]["claim"], claim);
    }
}

#[test]
fn the_stores_and_the_key_of_spec_version_1001_open_whole_and_take_another_record() {
    let desk = Desk::default();
    unzip(&project("tests/fixtures/duel/own-1001.zip"), &desk.path(""));
    let report = desk.audit();
    assert_eq!(column(&report, "duels", "claim"), json!(["confirmed", "confirmed"]));
    assert_eq!(column(&report, "duels", "withdrawn_by"), json!([null, 4]));
    for board in ["real-2020", "sea"] {
        let report = check(&[desk.path(board)], &["--json"]).json();
        let track = &report["stores"][0]["tracks"][0];
        assert_eq!(column(track, "standings", "claim"), json!(["confirmed"]));
    }
    desk.run("publish site --signing-key kept.key --withdraw 2 --reason test", 0);
    desk.audit();
}
