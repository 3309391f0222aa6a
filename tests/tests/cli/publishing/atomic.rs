//! A publisher that is killed, or has a rival, leaves a valid store, and none loses what it holds.

use std::fs;
use std::process::Stdio;

use recount::publish::{self, site, units};
use recount::viewer::Viewer;
use recount_tests::duels::{Desk, EXPERT, FIRST_KING, IDLE};
use recount_tests::stores::{SECRET, read_json};
use serde_json::json;

use crate::column;

#[test]
fn publishers_at_once_each_get_their_record_and_a_repeat_gets_none() {
    let (desk, names) = (Desk::crowned(), ["one", "two", "three", "one"]);
    names[..3].iter().for_each(|name| _ = desk.play(name, "smoke", 0, [EXPERT, IDLE]));
    let start = |name| {
        let mut command = desk.command(&format!("publish site --signing-key key --duel {name}"));
        command.stdout(Stdio::null()).spawn().unwrap()
    };
    assert!(names.map(start).iter_mut().all(|it| it.wait().unwrap().success()));
    assert_eq!(column(&desk.audit(), "duels", "seq"), json!([2, 3, 4]));
}

#[test]
fn a_publisher_killed_as_it_writes_loses_nothing() {
    let desk = Desk::crowned();
    desk.play("duel", "smoke", 0, [IDLE, EXPERT]);
    let (scratch, whole) = (desk.path("site/.recount-work/scratch"), desk.path("whole"));
    recount_tests::stores::copy(&desk.path("site"), &whole);
    let events = || fs::read_dir(desk.path("site/events/recount_duel")).unwrap().count();
    let moments: [&dyn Fn() -> bool; 4] = [
        &|| desk.path("site/media").exists(),
        &|| events() > 1,
        &|| scratch.join("track").exists(),
        &|| scratch.join("track/queue.json").exists(),
    ];
    for has_come in moments {
        fs::remove_dir_all(desk.path("site")).unwrap();
        recount_tests::stores::copy(&whole, &desk.path("site"));
        let mut command = desk.command("publish site --signing-key key --duel duel");
        let mut publisher = command.stdout(Stdio::null()).spawn().unwrap();
        while !has_come() && publisher.try_wait().unwrap().is_none() {}
        publisher.kill().and_then(|()| publisher.wait()).unwrap();
        // An event that no line names yet is a warning.
        let run = recount_tests::check(&[desk.path("site")], &[]);
        assert_eq!(run.status, 0, "{}", run.stdout);
        desk.publish("--duel duel");
        assert_eq!(column(&desk.audit(), "duels", "claim"), json!(["confirmed"]));
    }
}

#[test]
fn the_queue_and_unknown_manifest_fields_are_preserved() {
    let desk = Desk::crowned();
    desk.play("duel", "smoke", 0, [IDLE, EXPERT]);
    let (manifest_path, queue_path) =
        (desk.path("site/manifest.json"), desk.path("site/tracks/recount_duel/queue.json"));
    let queue = r#"{"entries": [], "note": "Submissions reopen on Monday"}"#;
    fs::write(&queue_path, queue).unwrap();
    let mut expected_manifest = read_json(&manifest_path);
    expected_manifest["contact"] = json!({"name": "The organizers", "languages": ["en", "fr"]});
    let mut manifest = expected_manifest.clone();
    manifest.as_object_mut().unwrap().remove("spec_version");
    fs::write(&manifest_path, manifest.to_string()).unwrap();

    desk.publish("--duel duel");
    assert_eq!(read_json(&manifest_path), expected_manifest);
    assert_eq!(fs::read_to_string(&queue_path).unwrap(), queue);
}

#[test]
fn an_incomplete_viewer_is_repaired_and_no_hidden_name_is_left() {
    const VIEWER: Viewer = Viewer(&[("app-1/main_bg.wasm", b"\0asm"), ("index.html", b"app-1")]);
    assert!(VIEWER.is_complete());
    assert!(!Viewer(&[("index.html", b"app-1"), ("worker.js", b"")]).is_complete());
    assert!(!Viewer(&[("app-1/main_bg.wasm", b""), ("index.html", b"BUILD_HASH")]).is_complete());

    let desk = Desk::default();
    let (key, king) = (SECRET.into(), units::model(FIRST_KING).unwrap());
    let publish_genesis = || {
        let propose = |earlier: &[&_]| publish::genesis(&king, earlier);
        site::publish(&desk.path("site"), Some(&key), Some(&VIEWER), propose).unwrap();
        let paths = walkdir::WalkDir::new(desk.path("site")).min_depth(1).sort_by_file_name();
        let read =
            |entry: walkdir::DirEntry| (entry.file_name().to_owned(), fs::read(entry.path()).ok());
        paths.into_iter().map(Result::unwrap).map(read).collect::<Vec<_>>()
    };
    let expected = publish_genesis();
    assert!(expected.iter().all(|(name, _)| !name.to_string_lossy().starts_with(['_', '.'])));

    let viewer =
        desk.path("site").join(formats::store::viewer_path(sim_core::duel::plan::SPEC_VERSION));
    fs::rename(viewer.join("app-1/main_bg.wasm"), viewer.join("app-1/__stale.js")).unwrap();
    assert_eq!(publish_genesis(), expected);
    fs::write(viewer.join("app-1/main_bg.wasm"), "").unwrap();
    assert_eq!(publish_genesis(), expected);
}
