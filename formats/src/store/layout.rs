//! Where a store keeps each file.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::{CHAMPIONS, RUNNING};
use crate::folder::Folder;

pub const MANIFEST: &str = "manifest.json";
pub const RECORDS_PER_PART: u64 = 1000;
pub const REAL_TRACK: &str = "recount_real_2020";
pub const SEA_TRACK: &str = "recount_sea";

/// The paths of one track, or of a store that has none.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TrackPaths(Option<String>);

impl TrackPaths {
    pub const TRACKLESS: Self = Self(None);

    /// `None` unless the name is one plain part of a path.
    pub fn of_track(name: &str) -> Option<Self> {
        let is_plain =
            name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._-".contains(&byte));
        (is_plain && !name.is_empty() && !name.starts_with('.'))
            .then(|| Self(Some(name.to_owned())))
    }

    pub fn track(&self) -> Option<&str> {
        self.0.as_deref()
    }

    /// Whether it is one of Recount's, which hold their evidence and chain their lines.
    pub fn is_own(&self) -> bool {
        self.track() == Some(sim_core::duel::plan::TRACK) || self.is_leaderboard()
    }

    pub fn is_leaderboard(&self) -> bool {
        matches!(self.track(), Some(REAL_TRACK | SEA_TRACK))
    }

    fn file(&self, name: &str) -> String {
        self.track().map_or_else(|| name.to_owned(), |track| format!("tracks/{track}/{name}"))
    }

    pub fn head(&self) -> String {
        self.file("head.json")
    }

    pub fn queue(&self) -> String {
        self.file("queue.json")
    }

    pub fn index_part(&self, part: u64) -> String {
        self.file(&format!("index-{part:04}.jsonl"))
    }

    pub fn event(&self, event_id: &str) -> Option<String> {
        let track = self.track().map(|track| format!("{track}/")).unwrap_or_default();
        is_hash(event_id).then(|| format!("events/{track}{event_id}.json"))
    }
}

pub fn media_path(hash: &str, ending: &str) -> Option<String> {
    is_hash(hash).then(|| format!("media/{}/{hash}.{ending}", &hash[..2]))
}

/// Where one of Recount's stores keeps the build that can re-simulate a version's records.
pub fn viewer_path(spec_version: u32) -> String {
    format!("viewer/spec-{spec_version}/")
}

/// Whether the text is 64 lower-case hex digits.
pub fn is_hash(text: &str) -> bool {
    text.len() == 64 && text.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'))
}

/// Each is empty or ends with a slash. The examples in a store's viewer are not among them.
pub fn roots(folder: &Folder) -> BTreeSet<&str> {
    // A store that has lost its index is still a store, so that the loss is reported.
    let has_manifest = |root: &&str| folder.contains(&format!("{root}{MANIFEST}"));
    let find_root = |path| root_of(path).or_else(|| get_root_of_event(path).filter(has_manifest));
    let all: BTreeSet<_> = folder.paths().filter_map(find_root).collect();
    let is_in_a_viewer =
        |root: &str| root.match_indices("viewer/spec-").any(|(at, _)| all.contains(&root[..at]));
    all.iter().copied().filter(|root| !is_in_a_viewer(root)).collect()
}

/// The root of the store whose index or head this is.
fn root_of(path: &str) -> Option<&str> {
    match path.rsplitn(4, '/').collect::<Vec<_>>()[..] {
        [name @ ("index-0000.jsonl" | "head.json"), track, "tracks", ..] => {
            Some(&path[..path.len() - name.len() - track.len() - "tracks//".len()])
        }
        [name @ "index-0000.jsonl", ..] => path.strip_suffix(name),
        _ => None,
    }
}

/// The root of the store in which `path` would be an event file.
fn get_root_of_event(path: &str) -> Option<&str> {
    let (directory, name) = path.strip_suffix(".json")?.rsplit_once('/')?;
    let without_track = directory.rsplit_once('/').map(|(parent, _)| parent);
    let mut roots =
        [directory].into_iter().chain(without_track).filter_map(|it| it.strip_suffix("events"));
    roots.find(|root| is_hash(name) && (root.is_empty() || root.ends_with('/')))
}

/// Whether a path from a store's root is one that the layout gives a meaning.
pub fn is_own_file(path: &str) -> bool {
    ["tracks/", "events/", "media/", "validator/", "viewer/spec-", "index-"]
        .iter()
        .any(|start| path.starts_with(start))
        || [MANIFEST, "head.json", "queue.json", RUNNING, CHAMPIONS].contains(&path)
}
