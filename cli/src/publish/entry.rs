//! Scoring a run of REAL 2020, or a SEA evaluation, into a leaderboard's record.

use std::io::{self, Cursor, Write};
use std::path::Path;

use audit::names::normalize_name;
use audit::store::own::board::rank_entries;
use audit::store::own::corrections::standing;
use audit::store::own::entry::{ScoredEntry, score_entry};
use audit::words::{count, escape_controls};
use formats::limits::MAX_STORE_FILE_BYTES;
use formats::store::{BoardEntry, Record, media};
use formats::{Input, Item, libero};
use rayon::prelude::*;
use serde_json::json;
use zip::write::SimpleFileOptions;

use super::{Addition, Proposal, keys};
use crate::disk;
use crate::files::at;

/// `entrant` replaces any name that the files give.
pub fn score(folder: &Path, entrant: Option<&str>) -> io::Result<Addition> {
    disk::ensure_confined(folder)?;
    let refused = |cause: String| {
        at(folder)(io::Error::other(cause.replace(&format!("{}/", media::ENTRY_NAME), "")))
    };
    let (bytes, files) = zipped(folder).map_err(at(folder))?;
    let (items, papers) = media::read(media::ENTRY_NAME, bytes.clone(), libero::read);
    let parts = items
        .into_par_iter()
        .map(|mut item| audit::check(&mut item, worlds::play).part)
        .collect::<Vec<_>>();
    let mut engines =
        parts.iter().filter_map(|part| Some(&part.episode.as_ref()?.simulation.as_ref()?.engine));
    if let Some(other) = engines.find(|engine| *engine != sim_core::tape::ENGINE) {
        return Err(refused(format!(
            "it has an episode of the engine {other}, which this Recount cannot run"
        )));
    }
    let ScoredEntry { track, mut entry, status, findings, .. } =
        score_entry(parts, papers).map_err(refused)?;
    entry.entrant = entrant.map_or(entry.entrant, String::from);
    if entry.entrant.trim().is_empty() {
        return Err(refused("its files name no entrant; give one with --entrant".into()));
    }
    let [low, high] = entry.score_range;
    let score = if low == high { format!("{low:.4}") } else { format!("{low:.4} to {high:.4}") };
    let score_line = format!(
        "{} scores {score}, from {}. {}.",
        entry.entrant,
        count(files, "file"),
        entry.ground
    );
    let finding_lines =
        findings.iter().map(|finding| format!("{}: {}", finding.level, finding.message));
    let status_line = format!("Status: {}. {}", status.as_str(), status.describe());
    let lines = [score_line].into_iter().chain(finding_lines).chain([status_line]);
    let summary = lines.map(|line| escape_controls(&line)).collect::<Vec<_>>().join("\n");
    let mut addition =
        Addition::new(Some(track), json!({ "kind": "entry" }), String::new(), summary);
    entry.files_sha256 = addition.keep(bytes, "zip");
    (addition.subject, addition.record["entry"]) = (entry.files_sha256.clone(), json!(entry));
    Ok(addition)
}

pub fn propose(mut addition: Addition, earlier: &[&Record]) -> Proposal {
    let Ok(entry) = serde_json::from_value::<BoardEntry>(addition.record["entry"].clone()) else {
        return Proposal::Add(addition);
    };
    let mut entries: Vec<_> = (standing(earlier).into_iter())
        .filter_map(|record| Some((record.seq, record.entry.as_ref()?)))
        .collect();
    let entrant_key = normalize_name(&entry.entrant);
    let duplicate = entries.iter().find(|(_, other)| {
        other.files_sha256 == entry.files_sha256 && normalize_name(&other.entrant) == entrant_key
    });
    if let Some(&(seq, _)) = duplicate {
        return Proposal::AlreadyThere(seq, addition.media);
    }
    entries.push((earlier.last().map_or(1, |last| last.seq + 1), &entry));
    addition.summary += &match rank_entries(addition.track.unwrap_or_default(), &entries).pop() {
        Some(Ok(rank)) => format!("\nIts rank is {rank}."),
        Some(Err(reason)) => format!("\nIt is not ranked: {}", escape_controls(&reason)),
        None => String::new(),
    };
    Proposal::Add(addition)
}

/// Only the files that a check reads, so that nothing else in the folder is published. With their count.
fn zipped(folder: &Path) -> io::Result<(Vec<u8>, usize)> {
    let Input::Folder(files) = disk::open(folder)? else {
        return Err(io::Error::other("it is not a folder"));
    };
    let mut strangers = Vec::new();
    let found = formats::Reader::read(
        vec![(String::new(), Ok(Input::Folder(files.clone())))],
        libero::read,
        &mut |item| {
            if let Item::PassedOver { origin, paths } = item {
                strangers.extend(paths.iter().map(|path| (origin.path.clone(), path.clone())));
            }
        },
    );
    if let Some((zip, _)) = strangers.iter().find(|(within, _)| !within.is_empty()) {
        return Err(io::Error::other(format!(
            "{zip} holds files of other kinds, which would be published; unpack it"
        )));
    }
    if found.stores.iter().any(|stores| !stores.is_empty()) {
        return Err(io::Error::other("it holds a store"));
    }
    let is_wanted = |path: &&str| {
        !path.split('/').any(|part| part.starts_with('.'))
            && !strangers.iter().any(|(_, other)| other == path)
    };
    let (mut zip, paths) = (
        zip::ZipWriter::new(Cursor::new(Vec::new())),
        files.paths().filter(is_wanted).collect::<Vec<_>>(),
    );
    for &path in &paths {
        let bytes = formats::read_whole(&*files.open(path)?)
            .map_err(|error| io::Error::other(format!("{path}: {error}")))?;
        if bytes.starts_with(keys::MARK.as_bytes()) {
            return Err(io::Error::other(format!("{path} is a signing key")));
        }
        zip.start_file(path, SimpleFileOptions::DEFAULT)?;
        zip.write_all(&bytes)?;
    }
    let bytes = zip.finish()?.into_inner();
    match bytes.len() > MAX_STORE_FILE_BYTES {
        true => Err(io::Error::other(format!(
            "zipped, it is over the limit of {} MB; leave out videos, or log fewer rows",
            MAX_STORE_FILE_BYTES >> 20
        ))),
        false => Ok((bytes, paths.len())),
    }
}
