//! Input that is made to exhaust the reader, under a cap on memory and processor time; and what
//! a failed download leaves.

use std::fs;
use std::io::{Cursor, Write};
use std::net::TcpListener;
use std::path::Path;
use std::process::Command;

use recount_tests::{program, project};
use tempfile::TempDir;
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

const LFS_POINTER: &str =
    "version https://git-lfs.github.com/spec/v1\noid sha256:0123\nsize 1234\n";

/// Reaching a cap ends the command with a signal.
#[track_caller]
fn assert_refused(folder: &Path, arguments: &str, cause: &str) {
    let script =
        format!("ulimit -d 1500000; ulimit -t 120; exec \"$0\" check --all {arguments} 2>&1");
    let output = Command::new("sh")
        .arg("-c")
        .arg(script)
        .arg(program())
        .current_dir(folder)
        .output()
        .unwrap();
    let printed = String::from_utf8_lossy(&output.stdout);
    assert!(
        output.status.code() == Some(2) && printed.contains(cause),
        "{arguments}: {}: {printed:.2000}",
        output.status
    );
}

fn zip(files: impl IntoIterator<Item = (String, Vec<u8>)>) -> Vec<u8> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        writer.start_file(name, SimpleFileOptions::default()).unwrap();
        writer.write_all(&bytes).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

/// Copies of one file, which is compressed only once.
fn repeated(bytes: Vec<u8>, ending: &str, count: usize) -> Vec<u8> {
    let mut one = ZipArchive::new(Cursor::new(zip([("a".into(), bytes)]))).unwrap();
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for index in 0..count {
        writer.raw_copy_file_rename(one.by_index(0).unwrap(), format!("{index}.{ending}")).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

fn with_entry(archive: &str, name: &str, edit: impl Fn(Vec<u8>) -> Vec<u8>) -> Vec<u8> {
    let mut archive = ZipArchive::new(fs::File::open(project(archive)).unwrap()).unwrap();
    zip((0..archive.len()).map(|index| {
        let (mut entry, mut bytes) = (archive.by_index(index).unwrap(), Vec::new());
        std::io::copy(&mut entry, &mut bytes).unwrap();
        let own = entry.name().unwrap().to_string();
        if own == name { (own, edit(bytes)) } else { (own, bytes) }
    }))
}

#[test]
fn zip_bombs() {
    let folder = TempDir::new().unwrap();
    // A terabyte of spaces, and three million empty files.
    for (bytes, counts) in [(vec![b' '; 10 << 20], [100, 500, 2]), (Vec::new(), [1000, 1000, 3])] {
        let levels = counts.into_iter().zip(["txt", "zip", "zip"]);
        let bomb = levels.fold(bytes, |bytes, (count, ending)| repeated(bytes, ending, count));
        fs::write(folder.path().join("bomb.zip"), bomb).unwrap();
        assert_refused(folder.path(), "bomb.zip", "inflates to over 200 times its size");
    }
}

#[test]
fn huge_declared_shapes() {
    let folder = TempDir::new().unwrap();
    let header = format!(
        "{:118}",
        "{'descr': '<f8', 'fortran_order': False, 'shape': (4000000000000, 3), }"
    );
    let npy = |_| [b"\x93NUMPY\x01\0\x76\0", header.as_bytes()].concat();
    fs::write(
        folder.path().join("a.npz"),
        with_entry("tests/fixtures/episode-v1/d015.npz", "demo_actions.npy", npy),
    )
    .unwrap();
    assert_refused(folder.path(), "a.npz", "do not make the shape [4000000000000, 3]");
    for (array, field, cause) in [
        ("meta/episode_ends", "shape", "the limit is 1000000"),
        ("data/action", "chunks", "larger than the limit of 256 MB"),
    ] {
        let enlarge = |text: Vec<u8>| {
            let mut description: serde_json::Value = serde_json::from_slice(&text).unwrap();
            description[field][0] = 100_000_000_000_000_u64.into();
            description.to_string().into_bytes()
        };
        let buffer = with_entry(
            "public/examples/three-tasks.zarr.zip",
            &format!("{array}/.zarray"),
            enlarge,
        );
        fs::write(folder.path().join("a.zip"), buffer).unwrap();
        assert_refused(folder.path(), "a.zip", cause);
    }
}

#[test]
fn deep_nesting() {
    let folder = TempDir::new().unwrap();
    let nested = |open: &str, close: &str| open.repeat(100_000) + &close.repeat(100_000);
    fs::copy(project("tests/fixtures/libero/dialects.hdf5"), folder.path().join("demo.hdf5"))
        .unwrap();
    for (name, text, arguments, cause) in [
        ("a.json", format!(r#"{{"id": "a", "demo": {}}}"#, nested("[", "]")), "a.json", "a.json"),
        (
            "a.bddl",
            format!("(define (problem a) (:goal {}))", nested("(And ", ")")),
            "demo.hdf5 a.bddl",
            "nested more than 64 deep",
        ),
        ("a.toml", format!("a = {}", nested("[", "]")), "demo.hdf5 --rules a.toml", "recursion"),
    ] {
        fs::write(folder.path().join(name), text).unwrap();
        assert_refused(folder.path(), arguments, cause);
    }
    let edit = "import h5py
with h5py.File('demo.hdf5', 'a') as file:
    bodies = '<body>' * 100000 + '</body>' * 100000
    file['data/demo_0'].attrs['model_file'] = f'<mujoco><worldbody>{bodies}</worldbody></mujoco>'
    del file['data/demo_1/states']
    file['data/demo_1'].create_dataset('states', (10000, 10**9), 'f8', chunks=(1, 1000))";
    assert!(
        recount_tests::python().args(["-c", edit]).current_dir(&folder).status().unwrap().success()
    );
    assert_refused(folder.path(), "demo.hdf5", "2 errors");
}

#[test]
fn endless_responses() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}/", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            _ = std::io::Read::read(&mut stream, &mut [0; 4096]);
            _ = stream.write_all(b"HTTP/1.1 200 OK\r\nConnection: close\r\n\r\n");
            while stream.write_all(&[b' '; 1 << 16]).is_ok() {}
        }
    });
    assert_refused(&project(""), &url, "larger than the limit of 64 MB");
    assert_refused(
        &project(""),
        &format!("{url}episodes.jsonl"),
        "larger than the limit of 256 MB",
    );
}

#[test]
fn a_pointer_or_an_error_page_is_named_wherever_it_stands() {
    let folder = TempDir::new().unwrap();
    fs::create_dir(folder.path().join("run")).unwrap();
    let store = project("public/examples/ledger").display().to_string();
    for (text, cause) in [
        (LFS_POINTER, "a Git LFS pointer"),
        ("\u{feff}\r\n<!DOCTYPE HTML><title>404</title>", "a web page"),
        ("<!-- Sign in -->\n<html>\n{", "a web page"),
        ("<?xml version=\"1.0\"?><Error><Code>AccessDenied</Code></Error>", "a web page or XML"),
    ] {
        for ending in ["json", "jsonl", "NPZ", "zip", "hdf5", "csv", "npy", "bddl"] {
            fs::write(folder.path().join(format!("a.{ending}")), text).unwrap();
            assert_refused(folder.path(), &format!("a.{ending}"), cause);
        }
        assert_refused(folder.path(), &format!("'{store}' --rules a.json"), cause);
        assert_refused(folder.path(), &format!("'{store}' --pool a.json"), cause);
        fs::write(folder.path().join("run/goals.npy"), text).unwrap();
        assert_refused(folder.path(), "run", cause);
        let buffer =
            with_entry("public/examples/three-tasks.zarr.zip", "data/action/0.0", |_| text.into());
        fs::write(folder.path().join("a.zip"), buffer).unwrap();
        assert_refused(folder.path(), "a.zip", cause);
    }
}
