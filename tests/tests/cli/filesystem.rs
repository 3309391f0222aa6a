//! Symlinks, unreadable entries, odd file names and closed pipes.

use std::ffi::OsStr;
use std::fs;
use std::io::{self, Read};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;

use recount_tests::duels::{Desk, EXPERT, FIRST_KING, IDLE};
use recount_tests::stores::{LEDGER, copy};
use recount_tests::{cases, check, program, project, write_lines};
use serde_json::{Value, json};

use crate::column;

const NOBODY: u32 = 65_534;

/// Writes the sample drawing `index`, whose id is `d00{index}`.
fn write_episode(path: &Path, index: usize) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    write_lines(path.to_owned(), [cases().swap_remove(index)]);
}

/// The exit status and report of `recount check` while `locked_paths` have no permissions.
fn check_with_locked_paths(desk: &Desk, input: &str, locked_paths: &[&str]) -> (i32, Value) {
    let set_mode = |path: &str, mode| {
        fs::set_permissions(desk.path(path), fs::Permissions::from_mode(mode)).unwrap()
    };
    let mut command = Command::new(program());
    // Root ignores permissions, and another user may be unable to reach the build directory.
    if fs::metadata(desk.path("")).unwrap().uid() == 0 {
        fs::copy(program(), desk.path("recount")).unwrap();
        set_mode("", 0o755);
        command = Command::new(desk.path("recount"));
        command.uid(NOBODY).gid(NOBODY);
    }
    locked_paths.iter().for_each(|path| set_mode(path, 0));
    command.args(["check", "--json"]).arg(desk.path(input));
    // Another test's child may briefly inherit the descriptor through which the copy was written.
    let output = loop {
        match command.output() {
            Err(error) if error.kind() == io::ErrorKind::ExecutableFileBusy => {}
            output => break output.unwrap(),
        }
    };
    locked_paths.iter().for_each(|path| set_mode(path, 0o755));
    (output.status.code().unwrap(), serde_json::from_slice(&output.stdout).unwrap())
}

#[test]
fn each_unreadable_entry_is_an_error_and_the_rest_is_read() {
    let desk = Desk::default();
    for (index, path) in
        ["run/a.json", "run/locked/b.json", "run/log", "run/z.json"].iter().enumerate()
    {
        write_episode(&desk.path(path), index);
    }
    for (target, link) in [("gone", "latest"), ("cycle", "cycle"), (".", "self"), ("gone", ".git")]
    {
        symlink(target, desk.path("run").join(link)).unwrap();
    }
    let (status, report) = check_with_locked_paths(&desk, "run", &["run/locked", "run/log"]);
    assert_eq!((status, column(&report, "episodes", "id")), (2, json!(["d000", "d003"])));
    assert_eq!(column(&report, "errors", "source"), json!(["cycle", "latest", "locked", "log"]));
    let messages = column(&report, "errors", "message");
    assert!(messages[1].as_str().unwrap().contains("dangling symlink"), "{messages}");
    assert!(messages[2].as_str().unwrap().contains("Permission denied"), "{messages}");

    let (status, report) = check_with_locked_paths(&desk, "run", &["run"]);
    assert!(status == 2 && report["errors"].to_string().contains("Permission denied"), "{report}");
}

#[test]
fn a_store_with_an_unreadable_directory_is_not_accused() {
    let desk = Desk::default();
    copy(&project(LEDGER), &desk.path("store"));
    for directory in ["store/events", "store/events/icil_1demo", "store/media/08"] {
        let (status, report) = check_with_locked_paths(&desk, "store", &[directory]);
        assert_eq!((status, &report["findings"]), (2, &json!([])), "{directory}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn names_that_are_not_utf_8_stay_distinct() {
    let desk = Desk::default();
    for (index, name) in [b"caf\xe8.json", b"caf\xe9.json"].into_iter().enumerate() {
        write_episode(&desk.path("run").join(OsStr::from_bytes(name)), index);
    }
    let report = check(&[desk.path("run")], &["--json"]).json();
    assert_eq!(column(&report, "episodes", "id"), json!(["d000", "d001"]));
    assert_eq!(column(&report, "episodes", "source"), json!(["caf%E8.json", "caf%E9.json"]));
    assert!(desk.run("index run", 2).contains("caf%E8.json: its path is not UTF-8"));

    write_episode(&desk.path("run/caf%E9.json"), 2);
    let report = check(&[desk.path("run")], &["--json"]).json();
    assert_eq!(column(&report, "errors", "source"), json!(["caf%E9.json"]));
}

#[test]
fn an_index_is_replaced_in_one_step_or_not_at_all() {
    let desk = Desk::default();
    let index_path = desk.path("run/recount-index.json");
    let list_files = |text: &str| serde_json::from_str::<Value>(text).unwrap()["files"].take();
    write_episode(&desk.path("run/a.json"), 0);
    desk.run("index run", 0);
    let mut open_index = fs::File::open(&index_path).unwrap();

    write_episode(&desk.path("run/_b.json"), 1);
    assert!(
        desk.run("index run", 0)
            .contains("_b.json only if the site's root has a file named .nojekyll")
    );
    let mut old_text = String::new();
    open_index.read_to_string(&mut old_text).unwrap();
    let new_text = fs::read_to_string(&index_path).unwrap();
    assert_eq!(list_files(&old_text), json!(["a.json"]));
    assert_eq!(list_files(&new_text), json!(["_b.json", "a.json"]));
    assert_eq!(fs::read_dir(desk.path("run")).unwrap().count(), 3);
    let get_mode = |path: &Path| fs::metadata(path).unwrap().mode();
    assert_eq!(get_mode(&index_path), get_mode(&desk.path("run/a.json")));

    symlink("gone", desk.path("run/latest")).unwrap();
    assert!(desk.run("index run", 2).contains("run/latest: it is a dangling symlink"));
    assert_eq!(fs::read_to_string(&index_path).unwrap(), new_text);
}

#[test]
fn an_entry_may_link_only_within_its_directory() {
    let desk = Desk::default();
    desk.run("simulate sea-chamber entry --entrant idle --count 1", 0);
    desk.run("simulate sea-chamber entry-private --entrant idle --count 1 --seed 7", 0);
    let find_episode =
        |directory| fs::read_dir(desk.path(directory)).unwrap().next().unwrap().unwrap().path();
    let (own_episode, private_episode) = (find_episode("entry"), find_episode("entry-private"));
    fs::create_dir(desk.path("entry/.hidden")).unwrap();
    symlink(&private_episode, desk.path("entry/.hidden/hop.npz")).unwrap();

    for (target, link) in [
        (&*private_episode, "entry/stolen.npz"),
        (Path::new("../entry-private"), "entry/stolen"),
        (Path::new(".."), "entry/parent"),
        (Path::new(".hidden/hop.npz"), "entry/chained.npz"),
        (Path::new(".hidden"), "entry/revealed"),
    ] {
        symlink(target, desk.path(link)).unwrap();
        let output = desk.run("publish site --signing-key key --entry entry", 2);
        assert!(output.contains(link) && output.contains("symlink that leads out"), "{output}");
        assert!(!desk.path("site").exists());
        fs::remove_file(desk.path(link)).unwrap();
    }

    fs::remove_file(desk.path("entry/.hidden/hop.npz")).unwrap();
    fs::rename(&own_episode, desk.path("entry/.hidden/blob")).unwrap();
    symlink(".hidden/blob", &own_episode).unwrap();
    symlink("entry", desk.path("alias")).unwrap();
    assert!(desk.publish("--entry alias").contains("from 1 file"));
}

#[test]
fn a_duels_side_may_link_only_within_its_directory() {
    let desk = Desk::crowned();
    desk.play("duel", "smoke", 0, [IDLE, EXPERT]);
    let link = desk.path("duel/challenger/da-000.npz");
    fs::remove_file(&link).unwrap();
    symlink("../king/da-000.npz", &link).unwrap();
    desk.assert_refused("--duel duel", "da-000.npz: it is a symlink that leads out");

    // The text of a .void file is published as the reason.
    fs::remove_file(&link).unwrap();
    symlink(desk.path("key"), link.with_extension("void")).unwrap();
    desk.assert_refused("--duel duel", "da-000.void: it is a symlink that leads out");
}

#[test]
fn a_closed_pipe_changes_no_exit_status() {
    let desk = Desk::default();
    write_episode(&desk.path("run/a.json"), 0);
    for (arguments, expected_status) in [
        ("--help", 0),
        ("completions bash", 0),
        ("check run", 0),
        ("check run --json", 0),
        ("check absent", 2),
        ("index run", 0),
        ("index absent", 2),
        ("keygen second.key", 0),
        (&format!("publish site --signing-key key --genesis {FIRST_KING}"), 0),
        (&format!("publish site --signing-key key --genesis {FIRST_KING}"), 0),
        ("units duel --store site --challenger a/b@1234567 --size smoke", 0),
        ("simulate pick-and-place episodes --entrant idle --count 1", 0),
    ] {
        let (_, writer) = io::pipe().unwrap();
        let mut command = desk.command(arguments);
        let status = command.stdout(writer.try_clone().unwrap()).stderr(writer).status().unwrap();
        assert_eq!(status.code(), Some(expected_status), "{arguments}");
    }
}

#[test]
fn control_and_bidi_characters_are_escaped_in_every_commands_output() {
    const NAME: &str = "x\u{1b}[2J\u{202e}\nforged";
    let desk = Desk::default();
    for (arguments, expected_status) in [
        (format!("simulate sea-chamber {NAME} --entrant idle --count 1"), 0),
        (format!("index {NAME}"), 0),
        (format!("index absent-{NAME}"), 2),
        (format!("keygen {NAME}.key"), 0),
        (format!("publish {NAME}.site --signing-key key --genesis {FIRST_KING}"), 0),
        (format!("units {NAME}.duel --store {NAME}.site --challenger a/b@1234567 --size smoke"), 0),
        (format!("publish {NAME}.site --signing-key key --duel {NAME}.duel"), 2),
        (format!("publish board --signing-key key --entry {NAME} --entrant {NAME}"), 0),
    ] {
        let output = desk.run(&arguments, expected_status);
        assert!(output.contains(r"x\u{1b}[2J\u{202e}\nforged"), "{output:?}");
        assert!(
            !output.contains(['\u{1b}', '\u{202e}']) && !output.contains("\nforged"),
            "{output:?}"
        );
    }
}
