use formats::Item;

use crate::{BUFFER, Files, line, read_file, read_folder, unzip, zip};

fn files<const N: usize>(files: [(&str, &[u8]); N]) -> Files {
    files.map(|(path, content)| (path.to_owned(), content.to_vec())).into()
}

#[test]
fn a_folder_and_its_zip_give_the_same_episodes_in_path_order() {
    let mut folder = files([
        ("b/RUN.JSONL", line("b").as_bytes()),
        ("a.txt", line("a").as_bytes()),
        ("c.zip", &zip(&files([("inner.json", line("c").as_bytes())]))),
        ("README.md", format!("An episode:\n{}", line("example")).as_bytes()),
        ("config.json", b"{\"seed\": 1}"),
        ("train.log", b"[INFO] started"),
        ("__MACOSX/b/._RUN.JSONL", b"\0\x05\x16\x07"),
        (".ipynb_checkpoints/RUN-checkpoint.jsonl", line("stale").as_bytes()),
    ]);
    folder.extend(
        unzip(BUFFER).into_iter().map(|(path, content)| (format!("d.zarr/{path}"), content)),
    );
    for read in [read_file(zip(&folder)), read_folder(folder)] {
        let sources: Vec<_> = read.episodes.iter().map(|episode| episode.origin.source()).collect();
        assert_eq!(sources[..4], ["a.txt", "b/RUN.JSONL", "c.zip/inner.json", "d.zarr"]);
        assert_eq!((sources.len(), &read.errors), (10, &vec![]));
        let strays = ["README.md", "config.json", "train.log"];
        assert!(matches!(&read.others[..], [Item::PassedOver { paths, .. }] if *paths == strays));
    }
}

#[test]
fn a_broken_file_whose_name_promises_episodes_is_an_error() {
    for (name, content) in [
        ("x.jsonl", &b""[..]),
        ("x.NPZ", b"PK\x03\x04"),
        ("x.json", b"{\"id\":"),
        ("x.zip", b"<html>"),
        ("x.jsonl.gz", b"\x1f\x8b"),
    ] {
        let read = read_folder(files([(name, content), ("good.json", line("a").as_bytes())]));
        read.assert_one_error(&format!("in/{name}"));
        assert_eq!(read.ids(), ["a"]);
    }
}

#[test]
fn a_folder_with_nothing_to_check_says_why() {
    let without_hidden =
        unzip(BUFFER).into_iter().filter(|(path, _)| !path.contains(".z")).collect();
    read_folder(without_hidden).assert_one_error("hidden .zarray files were left out");
    read_folder(Files::new()).assert_one_error("it holds no files");
    read_folder(files([("notes.txt", b"hello")])).assert_one_error("none of its files");
    read_folder(files([("zarr.json", b"{}")])).assert_one_error("Zarr version 3");
}

#[test]
fn a_changed_byte_in_a_zip_fails_its_checksum() {
    let mut bytes = zip(&files([("a.json", line("a").as_bytes())]));
    let at = bytes.windows(4).position(|window| window == b"3.25").unwrap();
    bytes[at] = b'9';
    let read = read_file(bytes);
    read.assert_one_error("in/a.json: it could not be read");
    assert!(read.episodes.is_empty());
}

#[test]
fn endless_nesting_is_refused() {
    let nested = (0..5).fold(line("a").into_bytes(), |inner, _| zip(&files([("z.zip", &inner)])));
    read_file(nested).assert_one_error("nested more than 3 deep");
}
