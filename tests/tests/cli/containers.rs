//! Archives, tables and large files as other programs write them, and formats that are only named.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use formats::{ByteSource, Input, Item, Reader};
use recount_tests::demos::{BOWL, reference, repeated};
use recount_tests::host::{Host, Ranges};
use recount_tests::real::{Scratch, Table};
use recount_tests::{cases, check, project, python, write_lines};
use serde_json::{Value, json};

use crate::column;

const BUFFER: &str = "public/examples/three-tasks.zarr.zip";

/// Runs Python with `source` and `output` set to those paths.
fn run_python(script: &str, source: &Path, output: PathBuf) -> PathBuf {
    let script = format!("import sys, zipfile\nsource, output = sys.argv[1:]\n{script}");
    let mut command = python();
    command.args(["-W", "ignore", "-c", &script]).args([source, &output]);
    assert!(command.status().unwrap().success());
    output
}

/// The exit status, and what each episode scored.
fn get_scores(input: &Path) -> (i32, Value, Value) {
    let run = check(&[input], &["--json"]);
    (run.status, column(&run.json(), "episodes", "details"), run.json()["errors"].take())
}

#[test]
fn the_last_of_a_zarr_zips_repeated_entries_counts_and_other_repeats_are_refused() {
    let directory = tempfile::tempdir().unwrap();
    let script = "with zipfile.ZipFile(source) as old, zipfile.ZipFile(output, 'w') as new:
    for name in old.namelist():
        new.writestr(name, b'stale')
    for name in old.namelist():
        new.writestr(name, old.read(name))";
    let rewrite = |source| run_python(script, &project(source), directory.path().join("a.zip"));
    assert_eq!(get_scores(&rewrite(BUFFER)), get_scores(&project(BUFFER)));
    let (status, _, errors) = get_scores(&rewrite("public/examples/sea-state-logs.zip"));
    assert!(status == 2 && errors.to_string().contains("two files of the same name"), "{errors}");
}

#[test]
fn a_deflate64_zip_is_read() {
    let directory = tempfile::tempdir().unwrap();
    let plain = write_lines(directory.path().join("a.json"), [cases().swap_remove(0)]);
    // One block of fixed Huffman codes. Its match of 1,000 bytes has 16 extra bits of length,
    // which Deflate would misread.
    let script = "import struct, zlib
text = open(source, 'rb').read()
bits = '110' + ''.join(f'{0x30 + byte:08b}' for byte in text)
bits += '11000101' + f'{1000 - 3:016b}'[::-1] + '00000' + '0000000'
packed = int(bits[::-1], 2).to_bytes(len(bits) // 8 + 1, 'little')
text += text[-1:] * 1000
with zipfile.ZipFile(output, 'w') as new:
    new.writestr('a.json', packed)
archive = bytearray(open(output, 'rb').read())
for offset in (8, archive.rindex(b'PK\\1\\2') + 10):
    struct.pack_into('<HHHIII', archive, offset, 9, 0, 33, zlib.crc32(text), len(packed), len(text))
open(output, 'wb').write(archive)";
    let archive = run_python(script, &plain, directory.path().join("a.zip"));
    assert_eq!(get_scores(&archive), get_scores(&plain));
}

#[test]
fn an_npz_key_may_contain_a_slash() {
    let directory = tempfile::tempdir().unwrap();
    let script = "import numpy as np
np.savez(output, **np.load(source), **{'obs/agent_pos': np.zeros((3, 2))})";
    for source in ["tests/fixtures/episode-v1/d015.npz", "public/examples/demo_imported.npz"] {
        let copy = run_python(script, &project(source), directory.path().join("a.npz"));
        assert_eq!(get_scores(&copy), get_scores(&project(source)));
    }
}

#[test]
#[ignore = "needs RECOUNT_REFERENCE"]
fn the_reference_containers_and_unterminated_log_are_read() {
    for name in [
        "containers/deflate64.zip",
        "containers/slash_key.npz",
        "containers/v2_zip_attrs.zarr.zip",
        "csv-no-final-newline",
    ] {
        let run = check(&[reference().join("../regressions").join(name)], &["--json"]);
        assert_eq!(run.json()["errors"], json!([]), "{name}");
        assert!(run.json()["episodes"][0].is_object() && !run.stdout.contains("cut_row"), "{name}");
    }
}

fn write_zip(path: &Path, files: &[(&str, &[u8])]) {
    let mut writer = zip::ZipWriter::new(fs::File::create(path).unwrap());
    for (name, bytes) in files {
        writer.start_file(*name, zip::write::SimpleFileOptions::DEFAULT).unwrap();
        writer.write_all(bytes).unwrap();
    }
    writer.finish().unwrap();
}

#[test]
fn an_unscorable_format_is_named_alone_in_a_directory_and_in_a_zip() {
    let scratch = tempfile::tempdir().unwrap();
    let (directory, archive) = (scratch.path().join("run"), scratch.path().join("run.zip"));
    write_zip(&archive, &[("archive/data.pkl", b"\x80\x02]."), ("archive/version", b"3\n")]);
    let (torch_file, episode) = (fs::read(&archive).unwrap(), cases()[0].to_string());
    let zarr_metadata = br#"{"zarr_format": 3, "node_type": "array"}"#;
    let script = "import h5py
with h5py.File(output, 'w') as file:
    for name in ('actions', 'states/articulation/robot', 'initial_state/articulation/robot'):
        file[f'data/demo_0/{name}'] = [0]";
    let isaac_file = fs::read(run_python(script, &archive, scratch.path().join("isaac"))).unwrap();
    // A file that is known to hold episodes is an error even beside other episodes.
    for (name, bytes, next_step, status_beside_episodes) in [
        ("task.pruned_init", &torch_file[..], "`LiberoRecorder`", 0),
        ("task.init", b"\x80\x02\x8a\x0a", "`LiberoRecorder`", 0),
        ("bag.mcap", b"\x89MCAP0\r\n\x01", "export its states", 0),
        ("isaac.hdf5", &isaac_file, "replay it in Isaac Lab", 2),
        ("images.zarr/zarr.json", zarr_metadata, "`zarr_format=2`", 0),
        ("buffer.zarr/data/action/zarr.json", zarr_metadata, "`zarr_format=2`", 2),
    ] {
        let assert_named = |input: &Path, expected_status| {
            let run = check(&[input], &["--json"]);
            let list = if expected_status == 2 { "errors" } else { "findings" };
            let match_count = run.json()[list].to_string().matches(next_step).count();
            assert_eq!((run.status, match_count), (expected_status, 1), "{}", run.stdout);
        };
        let files = [(name, bytes), ("a.json", episode.as_bytes())];
        for (file_count, expected_status) in [(1, 2), (2, status_beside_episodes)] {
            let (name, bytes) = files[file_count - 1];
            fs::create_dir_all(directory.join(name).parent().unwrap()).unwrap();
            fs::write(directory.join(name), bytes).unwrap();
            write_zip(&archive, &files[..file_count]);
            assert_named(&directory, expected_status);
            assert_named(&archive, expected_status);
        }
        assert_named(&directory.join(name), 2);
        if !name.contains('/') {
            let host = Host::of_file(&directory.join(name), Ranges::Served);
            assert_named(Path::new(&format!("{}{name}", host.url)), 2);
        }
        fs::remove_dir_all(&directory).unwrap();
    }
}

#[test]
fn a_last_row_without_a_line_break_is_scored_unless_it_is_truncated() {
    const LOG: &str = "trial-04.csv";
    type Format = fn(f64) -> String;
    let (fixed, shortest): (Format, Format) = (|it| format!("{it:.6}"), |it| it.to_string());
    let samples = Scratch::trials(&[4]);
    let Table { names, rows } = Table::parse(&samples.text(LOG));
    // `column` moves to the end, before `extra_column`, and the last two rows have the given cells.
    let write_log = |format: Format, column: &str, extra_column: &str, last_cells: [&str; 2]| {
        let moved_index = names.iter().position(|name| name == column).unwrap();
        let join_cells = |mut cells: Vec<String>, last_cell: Option<&str>| {
            let moved = cells.remove(moved_index);
            format!("{},{}", cells.join(","), last_cell.unwrap_or(&moved))
        };
        let mut text = join_cells(names.clone(), None) + extra_column;
        for (index, row) in rows.iter().enumerate() {
            let mut cells: Vec<_> = row.iter().copied().map(format).collect();
            cells[0] = row[0].to_string();
            let last_cell = (index + 2).checked_sub(rows.len()).map(|index| last_cells[index]);
            text += &format!("\n{}", join_cells(cells, last_cell));
        }
        samples.write(LOG, &text);
        text
    };

    for (format, column, last_cells) in [
        (fixed, "cube_y", ["0.019197", "0.019200"]),
        (fixed, "cube_y", ["0.000003", "0.000000"]),
        (fixed, "step", ["9990", "10000"]),
        (shortest, "cube_y", ["0.0191971234", "0.01921"]),
        (shortest, "cube_y", ["0.0191971234", "1e-05"]),
        (shortest, "joint_1", ["0.000003", "0"]),
    ] {
        let text = write_log(format, column, "", last_cells);
        let unterminated = samples.check();
        samples.write(LOG, text + "\n");
        assert_eq!(unterminated, samples.check(), "{last_cells:?}");
        assert_eq!(unterminated.1["episodes"][0]["details"]["scored_step"], 10_000);
    }

    for (format, column, extra_column, last_cells) in [
        (fixed, "cube_y", "", ["0.019197", "0.01920"]),
        (fixed, "cube_y", "", ["0.019200", "0.01"]),
        (fixed, "cube_y", "", ["-0.019197", "-"]),
        (fixed, "cube_y", "", ["0.019197", ""]),
        (fixed, "cube_y", ",note", ["0.019197", "0.019"]),
        (fixed, "joint_1", "", ["0.512345", "0"]),
        (fixed, "step", "", ["9990", "1000"]),
        (shortest, "cube_y", "", ["0.0191971234", "0.019"]),
        (shortest, "cube_y", "", ["1.234567e-05", "1.234561"]),
        (shortest, "cube_y", "", ["1.234567e-05", "1.234561e-"]),
    ] {
        write_log(format, column, extra_column, last_cells);
        let (_, report) = samples.check();
        assert_eq!(report["episodes"][0]["details"]["scored_step"], 9990, "{last_cells:?}");
        assert!(report["findings"].to_string().contains("cut_row"), "{last_cells:?}");
    }
}

/// A file that counts how it is read.
struct CountingSource {
    bytes: Vec<u8>,
    read_count: AtomicUsize,
    byte_count: AtomicUsize,
}

impl ByteSource for CountingSource {
    fn size(&self) -> u64 {
        self.bytes.size()
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        self.read_count.fetch_add(1, Relaxed);
        self.byte_count.fetch_add(buffer.len(), Relaxed);
        self.bytes.read_at(offset, buffer)
    }
}

#[test]
fn many_demos_take_a_bounded_number_of_passes_over_the_file() {
    const DEMO_COUNT: usize = 500;
    let directory = tempfile::tempdir().unwrap();
    let path = repeated(&project(BOWL), directory.path().join("many.hdf5"), [DEMO_COUNT, 1, 1]);
    let whole = fs::read(&path).unwrap();
    // The listing of a truncated file fails, so each of its demos is looked up by name.
    for (size, min_demo_count) in
        [(whole.len(), DEMO_COUNT), (whole.len() - 50_000, DEMO_COUNT - 9)]
    {
        let [read_count, byte_count] = [0, 0].map(AtomicUsize::new);
        let source =
            Arc::new(CountingSource { bytes: whole[..size].to_vec(), read_count, byte_count });
        let mut demo_count = 0;
        Reader::read(
            vec![("many.hdf5".into(), Ok(Input::File(source.clone())))],
            formats::libero::read,
            &mut |item| demo_count += usize::from(matches!(item, Item::Episode(_))),
        );
        let (read_count, byte_count) =
            (source.read_count.load(Relaxed), source.byte_count.load(Relaxed));
        assert!(demo_count >= min_demo_count, "{demo_count} demos");
        assert!(
            byte_count < 4 * size && read_count < 4 * DEMO_COUNT,
            "{byte_count} of {size} bytes in {read_count} reads"
        );
    }

    let host = Host::of_file(&path, Ranges::Served);
    let report = check(&[format!("{}many.hdf5", host.url)], &["--json"]).json();
    assert_eq!(report["episodes"].as_array().unwrap().len(), DEMO_COUNT);
    // The first request is for one byte, to learn the size.
    assert!(host.sent_bytes() <= whole.len() + 1, "{} of {} bytes", host.sent_bytes(), whole.len());
    assert!(host.requests().len() < DEMO_COUNT, "{} requests", host.requests().len());
}
