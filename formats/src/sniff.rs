//! What a file is, from its first bytes.

use std::io::Read;

use table::Header;

use crate::error::{Error, Result};
use crate::folder::has_ending;
use crate::json::records::decoded;
use crate::libero::bddl;
use crate::npy;
use crate::real::{csv_log, paper};
use crate::source::{ByteSource, read_start};

/// Editors and browsers add the second.
pub const TASK_ENDINGS: [&str; 2] = [".bddl", ".bddl.txt"];
pub const TABLE_ENDINGS: [&str; 2] = [".csv", ".tsv"];
const SNIFFED_BYTES: usize = 64 * 1024;

/// Kinds that people mistake for episode files, by how they start.
const STRANGERS: [(&[u8], &str); 5] = [
    (b"\x1f\x8b", "a gzip file; decompress it first"),
    (b"\x89PNG", "a PNG picture"),
    (b"\xff\xd8\xff", "a JPEG picture"),
    (b"%PDF", "a PDF"),
    (b"\x80\x04", "a Python pickle"),
];

/// What a failed download or clone leaves in a file's place.
const STAND_INS: [(&[u8], &str); 6] = [
    (b"version https://git-lfs", "a Git LFS pointer; fetch the real file with `git lfs pull`"),
    (b"<!", WEB_PAGE),
    (b"<?xml", WEB_PAGE),
    (b"<html", WEB_PAGE),
    (b"<head", WEB_PAGE),
    (b"<body", WEB_PAGE),
];
pub const WEB_PAGE: &str = "a web page or XML, perhaps an error saved in place of a download";

pub const INITIAL_STATES_ENDINGS: [&str; 2] = [".pruned_init", ".init"];
pub const ZARR_3_METADATA: &str = "zarr.json";
pub const ZARR_3_CAUSE: &str = "it is in Zarr version 3, and Recount reads version 2; write the \
    replay buffer with `zarr_format=2`, and give its whole directory or zip";
const INITIAL_STATES_CAUSE: &str = "it holds LIBERO's initial states, which are not episodes; \
    record rollouts from them with `LiberoRecorder`, and check the HDF5 file that it writes";
const MCAP_CAUSE: &str = "it is an MCAP recording, whose messages Recount does not decode; export \
    its states as an episode file, or as a CSV log for REAL 2020";

pub enum Kind {
    Zip,
    Json {
        /// Whether it may be goals, a declaration or a result of REAL 2020.
        may_be_paper: bool,
    },
    Hdf5,
    Task,
    Npy,
    TrialLog(Header),
}

/// With `is_expected`, text counts as JSON even if its first lines are not. A task file is known
/// by its name too, so that no other goal stands in for a broken one.
pub fn kind_of(source: &dyn ByteSource, name: &str, is_expected: bool) -> Result<Kind> {
    let start = read_start(source, SNIFFED_BYTES)?;
    if let Some(cause) = detect_unsupported_format(&start, name) {
        return Err(Error::Unsupported(cause.to_owned()));
    }
    if start.starts_with(b"PK\x03\x04") || start.starts_with(b"PK\x05\x06") {
        return Ok(Kind::Zip);
    }
    if start.starts_with(b"\x89HDF") {
        return Ok(Kind::Hdf5);
    }
    if start.starts_with(npy::MAGIC) {
        return Ok(Kind::Npy);
    }
    let mut text = Vec::new();
    decoded(&start[..]).read_to_end(&mut text)?;
    let (whole_text, text) = (&text, text.trim_ascii_start());

    if has_ending(name, &TASK_ENDINGS)
        || (is_expected && bddl::resembles(&String::from_utf8_lossy(text)))
    {
        return Ok(Kind::Task);
    }

    let has_object_line =
        || text.split(|&byte| byte == b'\n').any(|line| line.trim_ascii_start().starts_with(b"{"));
    // Goals and results are known by their content, and a stand-in has none.
    let is_expected = is_expected || (has_ending(name, &[".npy"]) && stand_in(text).is_some());
    let cause = match named_by_start(&STRANGERS, text).or_else(|| stand_in(text)) {
        Some(kind) => format!("it is not a file of episodes, but {kind}"),
        None if text.is_empty() && start.len() < SNIFFED_BYTES => "it is empty".to_owned(),
        None if !text.starts_with(b"{")
            && let Some(header) = csv_log::find_header(whole_text) =>
        {
            return Ok(Kind::TrialLog(header));
        }
        None if matches!(text, [b'{' | b'[', ..]) || (is_expected && has_object_line()) => {
            return Ok(Kind::Json { may_be_paper: paper::resembles(text, name) });
        }
        // A run's folder may well hold other tables.
        None if has_ending(name, &TABLE_ENDINGS) => {
            return Err(Error::OtherKind(
                "no line at its top names a trial's columns: `step`, `joint_1` to `joint_9`, \
                `cube_x` to `cube_qw`"
                    .into(),
            ));
        }
        None => "it is not an episode file (JSON, JSON Lines, npz or HDF5), a trial's CSV, a \
                replay buffer or a zip"
            .to_owned(),
    };
    Err(if is_expected || has_ending(name, &TABLE_ENDINGS) {
        Error::Invalid(cause)
    } else {
        Error::OtherKind(cause)
    })
}

/// What a file is and what to do next, if its `start` or `path` shows a format that cannot be scored.
fn detect_unsupported_format(start: &[u8], path: &str) -> Option<&'static str> {
    // `torch.save` writes a zip, and wrote a pickle of protocol 2 before PyTorch 1.6.
    let is_torch_file = start.starts_with(b"PK\x03\x04") || start.starts_with(b"\x80\x02");
    if start.starts_with(b"\x89MCAP") {
        Some(MCAP_CAUSE)
    } else if is_torch_file && has_ending(path, &INITIAL_STATES_ENDINGS) {
        Some(INITIAL_STATES_CAUSE)
    } else {
        (path.rsplit('/').next() == Some(ZARR_3_METADATA)).then_some(ZARR_3_CAUSE)
    }
}

/// What is in a file's place, if it is not the file at all.
pub fn stand_in(bytes: &[u8]) -> Option<&'static str> {
    named_by_start(&STAND_INS, bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes))
}

fn named_by_start(kinds: &[(&[u8], &'static str)], bytes: &[u8]) -> Option<&'static str> {
    let begins = |magic: &[u8]| {
        bytes
            .trim_ascii_start()
            .get(..magic.len())
            .is_some_and(|start| start.eq_ignore_ascii_case(magic))
    };
    kinds.iter().find(|(magic, _)| begins(magic)).map(|(_, kind)| *kind)
}
