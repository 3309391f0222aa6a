//! Sorts a folder's files into stores, evaluations, replay buffers and files that stand alone.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::sync::Arc;

use super::{Reader, Reopen};
use crate::address::HDF5_ENDINGS;
use crate::chamber::run_folder::{self, Evaluations};
use crate::episode::{Item, Origin};
use crate::error::{Error, Result};
use crate::folder::{Folder, has_ending};
use crate::replay_buffer;
use crate::sniff::{ZARR_3_CAUSE, ZARR_3_METADATA};
use crate::store::{self, LocalStore};

/// In a folder, a broken file is an error only if its name promised episodes.
const EXPECTED_ENDINGS: [&str; 7] = [".json", ".jsonl", ".ndjson", ".npz", ".zip", ".hdf5", ".h5"];

impl Reader<'_> {
    pub(super) fn read_folder(
        &mut self,
        folder: &Arc<Folder>,
        origin: &Origin,
        zip_depth: usize,
    ) -> Result<()> {
        let mut buffer_roots: BTreeSet<_> =
            folder.paths().filter_map(replay_buffer::root_of).collect();
        let version_3_roots = folder.paths().filter_map(replay_buffer::find_version_3_root);
        let version_3_roots: BTreeSet<_> =
            version_3_roots.filter(|root| !buffer_roots.contains(root)).collect();
        buffer_roots.extend(&version_3_roots);
        let mut unread_buffers = buffer_roots.clone();
        let store_roots: BTreeSet<_> = store::roots(folder);
        self.stores.extend(
            store_roots.iter().map(|root| LocalStore::new(Arc::clone(folder), root, origin)),
        );
        let store_root_of = |path: &str| {
            store_roots.iter().rev().find(|root| path.starts_with(*root)).map(|root| root.len())
        };

        let mut evaluations = Evaluations::of(folder);
        let (mut passed_over, mut found_any) = (Vec::new(), !store_roots.is_empty());
        let mut unsupported = UnsupportedFiles::default();
        for path in folder.paths() {
            // An evaluation reports its own unreadable files, but never opens its videos.
            if let Some(cause) = folder.find_error(path)
                && (!evaluations.has(path) || run_folder::is_video(path))
            {
                found_any = true;
                self.emit_error(origin.join(path), &io::Error::other(cause).into());
                continue;
            }
            if store_root_of(path).is_some_and(|root| store::is_own_file(&path[root..])) {
                continue;
            }
            if evaluations.has(path) {
                found_any = true;
                evaluations.read(path, origin, &self.chamber_rules, self.emit);
                if run_folder::is_video(path) {
                    self.found.picture_files.insert(origin.join(path), reopening(folder, path));
                }
                continue;
            }
            let (inner, read) = match enclosing_buffer(&buffer_roots, path) {
                Some(root) if unread_buffers.remove(root) => {
                    let inner = origin.join(root);
                    let read = match version_3_roots.contains(root) {
                        true => Err(Error::Invalid(ZARR_3_CAUSE.to_owned())),
                        false => replay_buffer::read(folder, root, &inner, self.emit),
                    };
                    (inner, read)
                }
                Some(_) => continue,
                None => {
                    let inner = origin.join(path);
                    let is_expected = has_ending(
                        path.to_ascii_lowercase().trim_end_matches(".gz"),
                        &EXPECTED_ENDINGS,
                    );
                    let read =
                        self.read_file(reopening(folder, path), &inner, is_expected, zip_depth);
                    (inner, read.map_err(|error| escalate_unsupported_demos(error, path)))
                }
            };
            found_any |= !matches!(read, Err(Error::OtherKind(_) | Error::Unsupported(_)));
            match read {
                Ok(()) => {}
                // A store's README is no surprise.
                Err(Error::OtherKind(_)) if store_root_of(path).is_some() => {}
                Err(Error::OtherKind(_)) => passed_over.push(path.to_owned()),
                Err(Error::Unsupported(cause)) => {
                    passed_over.push(path.to_owned());
                    unsupported.0.entry(cause).or_default().push(path);
                }
                Err(error) => self.emit_error(inner, &error),
            }
        }
        if !found_any {
            let other_kind = || Error::OtherKind(why_nothing_was_found(&passed_over).to_owned());
            return Err(unsupported.to_error().unwrap_or_else(other_kind));
        }
        unsupported.emit_warnings(origin, self.emit);
        if !passed_over.is_empty() {
            (self.emit)(Item::PassedOver { origin: origin.clone(), paths: passed_over });
        }
        Ok(())
    }
}

/// The paths of a directory's recognized but unscorable files, by cause. Each cause is reported once.
#[derive(Default)]
struct UnsupportedFiles<'a>(BTreeMap<String, Vec<&'a str>>);

impl UnsupportedFiles<'_> {
    /// The first path of each cause, and the cause with a count of its other paths.
    fn summarize(&self) -> impl Iterator<Item = (&str, String)> {
        self.0.iter().map(|(cause, paths)| match paths.len() - 1 {
            0 => (paths[0], cause.clone()),
            other_count => (paths[0], format!("{cause} (likewise {other_count} more)")),
        })
    }

    /// For a directory that holds nothing else to report.
    fn to_error(&self) -> Option<Error> {
        let causes: Vec<_> =
            self.summarize().map(|(path, cause)| format!("{path}: {cause}")).collect();
        (!causes.is_empty()).then(|| Error::Unsupported(causes.join(". ")))
    }

    fn emit_warnings(&self, origin: &Origin, emit: &mut dyn FnMut(Item)) {
        for (path, cause) in self.summarize() {
            let (origin, text) = (origin.join(path), format!("Not scored: {cause}."));
            emit(Item::Warning { origin, check: "unsupported_format".into(), text });
        }
    }
}

/// An unsupported HDF5 file holds demos, so skipping it would let unscored episodes pass.
fn escalate_unsupported_demos(error: Error, path: &str) -> Error {
    match error {
        Error::Unsupported(cause) if has_ending(path, &HDF5_ENDINGS) => Error::Invalid(cause),
        other => other,
    }
}

fn reopening(folder: &Arc<Folder>, path: &str) -> Reopen {
    let (folder, path) = (Arc::clone(folder), path.to_owned());
    Arc::new(move || folder.open(&path))
}

/// The root of the buffer that a file is part of. Other files may lie beside a buffer's groups.
fn enclosing_buffer<'p>(roots: &BTreeSet<&str>, path: &'p str) -> Option<&'p str> {
    let folder_ends = std::iter::once(0).chain(path.match_indices('/').map(|(at, _)| at + 1));
    folder_ends.map(|end| path.split_at(end)).find_map(|(root, rest)| {
        let is_part = ["data/", "labels/", "meta/", ".z", ZARR_3_METADATA]
            .iter()
            .any(|group| rest.starts_with(group));
        (is_part && roots.contains(root)).then_some(root)
    })
}

fn why_nothing_was_found(paths: &[String]) -> &'static str {
    let has = |ending| paths.iter().any(|path| path.ends_with(ending));
    if paths.is_empty() {
        "it holds no files"
    } else if has(".zarray") {
        "it is a Zarr store, but not a whole replay buffer: there is no data/action in it"
    } else if has("meta/episode_ends/0") {
        "it looks like a replay buffer whose hidden .zarray files were left out; zip it, and open the zip"
    } else {
        "none of its files is an episode file, a trial's log, a file of demos, a replay buffer, a SEA evaluation or a store's index"
    }
}
