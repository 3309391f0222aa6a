//! A store on disk. Each file appears whole, and a record appears in one step together with its head.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use audit::store::{Outcome, Settings, Store, Weight};
use ed25519_dalek::{Signer, SigningKey};
use formats::WORK_FOLDER;
use formats::store::{
    MANIFEST, Manifest, RECORDS_PER_PART, Record, TrackPaths, canonical, viewer_path,
};
use serde_json::{Map, Value, json};
use sim_core::duel::ids::{event_id, sha256_hex};
use sim_core::duel::plan::SPEC_VERSION;
use sim_core::tape::ENGINE;

use super::{Addition, Proposal, keys};
use crate::files::{at, exchange, write_synced};
use crate::store::{Depth, Location};
use crate::viewer::Viewer;

const SCHEMA: u32 = 2;
const FRONT_PAGE: &str = "index.html";
const FRONT_PAGE_MARK: &str =
    "<!-- Written by recount publish, which replaces it while this line is here. -->";

pub enum Published {
    Added { seq: u64, summary: String },
    AlreadyThere(u64),
}

pub fn is_store(folder: &Path) -> bool {
    manifest(folder).is_some_and(|it| it.validator_key.is_some())
}

fn manifest(folder: &Path) -> Option<Manifest> {
    formats::store::parse(&fs::read(folder.join(MANIFEST)).ok()?).ok()
}

/// With no key it only says what would be added. `propose` sees every record so far, and no other
/// publisher can add one meanwhile.
pub fn publish(
    root: &Path,
    key: Option<&SigningKey>,
    viewer: Option<&Viewer>,
    propose: impl FnOnce(&[&Record]) -> io::Result<Proposal>,
) -> io::Result<Published> {
    let is_stranger = |entry: io::Result<fs::DirEntry>| {
        entry.is_ok_and(|it| !it.file_name().to_string_lossy().starts_with('.'))
    };
    if fs::read_dir(root).is_ok_and(|mut all| all.any(is_stranger)) && !is_store(root) {
        return Err(at(root)(io::Error::other("it is neither a store nor an empty folder")));
    }
    let site = key.map(|key| Site::lock(root, key)).transpose().map_err(at(root))?;
    let store = index(root, key).map_err(at(root))?;
    let records = records(store.as_ref());
    let addition = match propose(&records).map_err(at(root))? {
        Proposal::Add(addition) => addition,
        Proposal::AlreadyThere(seq, media) => {
            site.map(|site| site.put_assets(&media, viewer)).transpose().map_err(at(root))?;
            return Ok(Published::AlreadyThere(seq));
        }
    };
    let own_track = manifest(root).and_then(|it| it.tracks?.pop());
    let paths = match (own_track.as_deref(), addition.track) {
        (Some(own), Some(wanted)) if own != wanted => {
            return Err(at(root)(io::Error::other(format!(
                "its track is {own}, and this belongs in a store of the track {wanted}"
            ))));
        }
        (own, wanted) => own
            .or(wanted)
            .and_then(TrackPaths::of_track)
            .ok_or_else(|| io::Error::other("there is no store"))?,
    };
    let published =
        Published::Added { seq: records.len() as u64 + 1, summary: addition.summary.clone() };
    if let Some(site) = site {
        let last_line =
            store.as_ref().and_then(|it| it.tracks[0].entries().next_back()).map(|it| &*it.sha256);
        site.append(&paths, addition, records.last().copied().zip(last_line), viewer)
            .map_err(at(root))?;
    }
    Ok(published)
}

pub fn records(store: Option<&Store>) -> Vec<&Record> {
    store
        .iter()
        .flat_map(|it| it.tracks[0].entries())
        .filter_map(|entry| entry.record.as_ref())
        .collect()
}

/// `None` before the first record. Nothing is signed on top of an index that is not sound.
pub fn index(root: &Path, key: Option<&SigningKey>) -> io::Result<Option<Store>> {
    let Some(manifest) = manifest(root) else { return Ok(None) };
    let is_ours = matches!(manifest.tracks.as_deref(), Some([track]) if TrackPaths::of_track(track).is_some_and(|it| it.is_own()));
    let cause = match manifest.spec_version {
        _ if !is_ours || manifest.schema != SCHEMA => {
            "it is not a store that Recount published".to_owned()
        }
        Some(version) if version > SPEC_VERSION => {
            format!("it is of spec version {version}, which is later than this Recount's")
        }
        _ if key.is_some_and(|key| manifest.validator_key != Some(keys::public_hex(key))) => {
            "it is signed with another key".into()
        }
        _ if !root.join("tracks").exists() && !root.join("events").exists() => return Ok(None),
        _ => {
            let store = crate::store::audit(
                &Location::folder(root),
                &Settings::default(),
                Depth::Index,
                &indicatif::ProgressBar::hidden(),
            )
            .map_err(io::Error::other)?;
            let outcome = Outcome::of(&store);
            match outcome.notes.iter().find(|it| {
                it.note.weight != Weight::Warning || it.note.check == audit::store::Check::TornLine
            }) {
                Some(it) => format!(
                    "its index is not sound; restore it from a copy. {}",
                    it.note.text.trim_end_matches('.')
                ),
                None => return Ok(Some(store)),
            }
        }
    };
    Err(io::Error::other(cause))
}

struct Site<'a> {
    root: &'a Path,
    key: &'a SigningKey,
    scratch: PathBuf,
    /// A lock on `root` itself, which the system releases however the process ends.
    _lock: File,
}

impl Drop for Site<'_> {
    /// Runs before the lock is released. The next publisher removes whatever this cannot.
    fn drop(&mut self) {
        _ = fs::remove_dir_all(self.root.join(WORK_FOLDER));
    }
}

impl<'a> Site<'a> {
    fn lock(root: &'a Path, key: &'a SigningKey) -> io::Result<Self> {
        fs::create_dir_all(root)?;
        let lock = File::open(root)?;
        lock.lock()?;
        let scratch = root.join(WORK_FOLDER).join("scratch");
        // A publisher that was killed may have left some.
        _ = fs::remove_dir_all(&scratch);
        fs::create_dir_all(&scratch)?;
        Ok(Self { root, key, scratch, _lock: lock })
    }

    fn put(&self, path: &str, bytes: &[u8]) -> io::Result<()> {
        let staged = self.scratch.join("file");
        write_synced(&staged, bytes)?;
        self.move_in(&staged, path)
    }

    /// Sets the fields that Recount defines, and preserves all others.
    fn put_manifest(&self, track: &str) -> io::Result<()> {
        let existing: Map<String, Value> = match fs::read(self.root.join(MANIFEST)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Map::new(),
            bytes => formats::store::parse(&bytes?).map_err(io::Error::other)?,
        };
        let mut updated = existing.clone();
        updated.extend([
            ("schema".into(), json!(SCHEMA)),
            ("spec_version".into(), json!(SPEC_VERSION)),
            ("tracks".into(), json!([track])),
            ("validator_key".into(), json!(keys::public_hex(self.key))),
        ]);
        if updated == existing {
            return Ok(());
        }
        self.put(MANIFEST, pretty(&updated.into()).as_bytes())
    }

    /// Writes the viewer and each file of `media`, by path, unless it is present and unchanged.
    fn put_assets(
        &self,
        media: &BTreeMap<String, Vec<u8>>,
        viewer: Option<&Viewer>,
    ) -> io::Result<()> {
        viewer.map(|viewer| self.add_viewer(viewer)).transpose()?;
        let is_there = |path: &str, bytes: &[u8]| {
            fs::read(self.root.join(path)).is_ok_and(|there| there == bytes)
        };
        media
            .iter()
            .filter(|(path, bytes)| !is_there(path, bytes))
            .try_for_each(|(path, bytes)| self.put(path, bytes))
    }

    fn move_in(&self, staged: &Path, path: &str) -> io::Result<()> {
        let target = self.root.join(path);
        fs::create_dir_all(target.parent().unwrap_or(self.root))?;
        fs::rename(staged, target)
    }

    /// `last` is the last record, with the hash of its line.
    fn append(
        &self,
        paths: &TrackPaths,
        addition: Addition,
        last: Option<(&Record, &str)>,
        viewer: Option<&Viewer>,
    ) -> io::Result<()> {
        let (track, seq) = (paths.track().unwrap_or_default(), last.map_or(1, |it| it.0.seq + 1));
        self.put_manifest(track)?;
        if !self.root.join(paths.head()).exists() {
            self.commit(
                paths,
                None,
                &json!({ "seq": 0, "event_id": "", "block": 0, "finished_at": "", "king": null }),
            )?;
        }
        self.put_assets(&addition.media, viewer)?;

        let Addition { mut record, mut event, subject, .. } = addition;
        let block = last.map_or(1, |it| it.0.block + 1);
        let id =
            event_id(record["kind"].as_str().unwrap_or_default(), Some(track), block, &subject);
        let now = humantime::format_rfc3339_seconds(SystemTime::now()).to_string();
        let common = json!({ "schema": SCHEMA, "spec_version": SPEC_VERSION, "engine": ENGINE, "track": track, "block": block, "event_id": id, "finished_at": now });
        common
            .as_object()
            .into_iter()
            .flatten()
            .for_each(|(name, value)| record[name] = value.clone());
        record
            .as_object()
            .into_iter()
            .flatten()
            .for_each(|(name, value)| event[name] = value.clone());
        let event = pretty(&event);
        self.put(&paths.event(&id).unwrap_or_default(), event.as_bytes())?;

        (record["seq"], record["event_sha256"], record["previous_sha256"]) =
            (seq.into(), sha256_hex(event).into(), last.map(|it| it.1).into());
        let text = canonical::of(&record.to_string())
            .ok_or_else(|| io::Error::other("the record has no canonical form"))?;
        let line = format!("{text}\t{}\n", hex::encode(self.key.sign(text.as_bytes()).to_bytes()));
        let king = Record::parse(text.as_bytes()).map_err(io::Error::other)?.king_after().cloned();
        self.commit(paths, Some((seq, &line)), &json!({ "seq": seq, "event_id": id, "block": block, "finished_at": now, "king": king }))
    }

    /// The index and the head are two files, so their folder is built apart and swapped in.
    fn commit(
        &self,
        paths: &TrackPaths,
        line: Option<(u64, &str)>,
        head: &Value,
    ) -> io::Result<()> {
        let (staged, head_path) = (self.scratch.join("track"), self.root.join(paths.head()));
        let folder = head_path.parent().unwrap_or(self.root);
        let stage = |path: &Path| staged.join(path.file_name().unwrap_or_default());
        fs::create_dir(&staged)?;
        for entry in fs::read_dir(folder).into_iter().flatten() {
            let path = entry?.path();
            write_synced(&stage(&path), &fs::read(&path)?)?;
        }
        write_synced(&stage(&head_path), pretty(head).as_bytes())?;
        let queue_path = stage(Path::new(&paths.queue()));
        if !queue_path.exists() {
            write_synced(&queue_path, pretty(&json!({ "entries": [] })).as_bytes())?;
        }
        let (seq, line) = line.unwrap_or((1, ""));
        let part = stage(Path::new(&paths.index_part((seq - 1) / RECORDS_PER_PART)));
        let before = if part.exists() { fs::read_to_string(&part)? } else { String::new() };
        let gap = if before.is_empty() || before.ends_with('\n') { "" } else { "\n" };
        write_synced(&part, format!("{before}{gap}{line}").as_bytes())?;
        if !folder.exists() {
            // So that `tracks` is never there without its head.
            let tracks = self.scratch.join("tracks");
            fs::create_dir(&tracks)?;
            fs::rename(&staged, tracks.join(folder.file_name().unwrap_or_default()))?;
            return self.move_in(&tracks, "tracks");
        }
        exchange(&staged, folder)?;
        fs::remove_dir_all(staged)
    }

    /// Each spec version keeps a build that can re-simulate its records. This version's copy is
    /// replaced if it is incomplete, damaged or another build.
    fn add_viewer(&self, viewer: &Viewer) -> io::Result<()> {
        let (path, staged) = (viewer_path(SPEC_VERSION), self.scratch.join("viewer"));
        let target = self.root.join(&path);
        if !viewer.is_installed_in(&target) {
            viewer.write(&staged)?;
            match target.exists() {
                true => exchange(&staged, &target)?,
                false => self.move_in(&staged, &path)?,
            }
        }
        let page = format!(
            r#"<!doctype html>
{FRONT_PAGE_MARK}
<html lang="en"><meta charset="utf-8"><title>Recount</title><link rel="icon" href="{path}icon.svg">
<script>location.replace("{path}index.html#/ledger?source=" + encodeURIComponent(new URL(".", location)))</script>
<noscript>This store is audited in your browser, which needs JavaScript.</noscript>
"#
        );
        match fs::read(self.root.join(FRONT_PAGE)) {
            Ok(own) if !String::from_utf8_lossy(&own).contains(FRONT_PAGE_MARK) => Ok(()),
            _ => self.put(FRONT_PAGE, page.as_bytes()),
        }
    }
}

fn pretty(json: &Value) -> String {
    format!("{json:#}\n")
}
