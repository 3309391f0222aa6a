use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use formats::{ByteSource, Input, Role};

use crate::{BUFFER, BUFFER_VARIANTS, Files, read_all, read_file, read_folder, unzip, zip};

#[test]
fn every_codec_and_layout_that_zarr_writes_reads_alike() {
    let (plain, variants) = (read_file(BUFFER), read_file(BUFFER_VARIANTS));
    assert_eq!(variants.errors, [""; 0]);
    assert_eq!((plain.episodes.len(), variants.episodes.len()), (7, 10 * 7));
    for (index, episode) in variants.episodes.iter().enumerate() {
        assert_eq!(episode.task, plain.episodes[index % 7].task, "{}", episode.origin);
        assert_eq!(
            variants.drawing(index).recording,
            plain.drawing(index % 7).recording,
            "{}",
            episode.origin
        );
    }
}

struct Counted(Vec<u8>, Arc<AtomicUsize>);

impl ByteSource for Counted {
    fn size(&self) -> u64 {
        self.0.size()
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> std::io::Result<()> {
        self.1.fetch_add(buffer.len(), Relaxed);
        self.0.read_at(offset, buffer)
    }
}

#[test]
fn pictures_are_never_read() {
    let mut files = unzip(BUFFER);
    for row in 0..104 {
        files.insert(format!("data/image/{row}.0.0.0"), vec![7; 50_000]);
        files.insert(format!("labels/drawing_image/{row}.0.0.0"), vec![7; 150_000]);
    }
    let bytes_read = Arc::new(AtomicUsize::new(0));
    let read =
        read_all([("in", Input::File(Arc::new(Counted(zip(&files), Arc::clone(&bytes_read)))))]);
    assert_eq!(read.episodes.len(), 7);
    assert!(
        bytes_read.load(Relaxed) < 1_000_000,
        "{} of 20,800,000 bytes",
        bytes_read.load(Relaxed)
    );
}

fn edited(path: &str, edit: impl FnOnce(&mut Vec<u8>)) -> Files {
    let mut files = unzip(BUFFER);
    edit(files.get_mut(path).expect("a file of the fixture"));
    files
}

fn with_metadata(array: &str, key: &str, value: serde_json::Value) -> Files {
    edited(&format!("{array}/.zarray"), |bytes| {
        let mut metadata: serde_json::Value = serde_json::from_slice(bytes).expect("sound JSON");
        metadata[key] = value;
        *bytes = metadata.to_string().into_bytes();
    })
}

#[test]
fn no_attempt_stands_in_for_a_broken_demonstration() {
    // Chunk 0 is exactly episode 0, the demonstration of episode 1.
    let read = read_folder(edited("data/action/0.0", |bytes| {
        bytes[12..16].copy_from_slice(&f32::NAN.to_le_bytes())
    }));
    read.assert_one_error("in, episode 0: the goal's x at step 2 is NaN");
    assert_eq!(read.ids(), ["1", "2", "3", "4", "5", "6"]);
    assert!(matches!(read.drawing(0).role, Role::Orphan { .. }));
    assert!(matches!(read.drawing(2).role, Role::Attempt { .. }));
}

#[test]
fn a_cut_chunk_costs_only_the_episodes_in_it() {
    let read = read_folder(edited("data/action/8.0", |bytes| bytes.truncate(100)));
    read.assert_one_error("in, episode 6: data/action/8.0: the chunk holds 100 bytes, not 288");
    assert_eq!(read.episodes.len(), 6);
}

#[test]
fn an_absent_chunk_is_the_fill_value_and_is_warned_of() {
    let mut files = unzip(BUFFER);
    files.remove("labels/boundary_angle/0.0");
    let read = read_folder(files);
    assert_eq!(read.drawing(2).recording.board_angle_rad(), 0.0);
    assert!(read.episodes.iter().all(|episode| episode.warnings[0].0 == "missing_chunk"));
}

#[test]
fn an_absent_chunk_that_the_record_belies_is_an_error_and_not_a_miss() {
    for arrays in [&["action"][..], &["agent_pos"], &["action", "agent_pos"]] {
        let mut files = unzip(BUFFER);
        arrays.iter().for_each(|array| _ = files.remove(&format!("data/{array}/8.0")));
        let read = read_folder(files);
        read.assert_one_error(&format!("in, episode 6: a chunk of data/{} is missing", arrays[0]));
        assert_eq!(read.episodes.len(), 6);
    }
}

#[test]
fn impossible_buffers_are_refused_by_name() {
    use serde_json::json;
    let huge = 1_u64 << 40;
    let without_angles =
        unzip(BUFFER).into_iter().filter(|(path, _)| !path.starts_with("labels/")).collect();
    let cases = [
        (without_angles, "labels/boundary_angle: it is missing"),
        (
            with_metadata("data/action", "shape", json!([208, 7])),
            "data/action: its shape is [208, 7], not [208, 3]",
        ),
        (
            with_metadata("data/action", "chunks", json!([huge, huge])),
            "a chunk: it is larger than the limit",
        ),
        (with_metadata("data/action", "chunks", json!([0, 3])), "is not that of a table"),
        (
            with_metadata("data/action", "compressor", json!({"id": "lzma"})),
            "its compressor \"lzma\" is not supported",
        ),
        (
            with_metadata("data/action", "filters", json!([{"id": "delta"}])),
            "its filter \"delta\" is not supported",
        ),
        (with_metadata("meta/episode_ends", "shape", json!([huge])), "the limit is 1000000"),
        (
            edited("meta/episode_ends/0", |bytes| bytes[8] = 3),
            "episode 1 starts at row 24 of 208, and cannot end at 3",
        ),
        (
            edited("labels/boundary_angle/0.0", |bytes| bytes[4 * 25] ^= 1),
            "episode 1: the board angle changes at step 2",
        ),
    ];
    for (files, expected) in cases {
        read_folder(files).assert_one_error(expected);
    }
}
