//! A store as far as it has been read and audited.

use std::collections::BTreeMap;

use formats::store::{
    Champions, Head, Listing, Model, Queue, RECORDS_PER_PART, Record, TrackPaths,
};
use serde::{Deserialize, Serialize};

use super::chain;
use super::checks::Notes;
use super::entry::Entry;
use super::own::corrections;
use super::rules::UNSIGNED_SCHEMA;
use super::vector::removals;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Store {
    /// The report's `source`, and the longer name that messages use.
    pub source: String,
    pub name: String,
    pub schema: u32,
    pub is_schema_known: bool,
    pub rules: String,
    /// Why the manifest alone makes the store inconclusive.
    pub unverified_reason: Option<String>,
    /// The name of the reader's rule sheet, if one of its settings governs this store.
    pub rule_sheet: Option<String>,
    pub pool_id: Option<String>,
    pub key: Option<String>,
    pub signing: Signing,
    pub listing: Option<Listing>,
    /// Set by a reader that remembers the store, if its key or its past is not what it was.
    pub change_since_last_visit: Option<String>,
    pub notes: Notes,
    pub tracks: Vec<Track>,
    /// `Ok(None)` if absent. A driver reads it before the index, so that it is never ahead of that.
    pub champions: Result<Option<Champions>, String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Signing {
    /// Or signed in a way that is not known.
    Unsigned,
    NotPinned,
    Pinned,
    NotThePinnedKey,
}

impl Store {
    /// Whether it is of schema 6, which has no tracks.
    pub fn is_flat(&self) -> bool {
        self.schema == UNSIGNED_SCHEMA
    }

    /// Whether a rule sheet was given and has a setting that this store's rules use.
    pub fn is_rule_sheet_applicable(&self) -> bool {
        self.rule_sheet.is_some()
    }

    /// The rule sheet's name, if it changed the audit of any record.
    pub fn get_applied_rule_sheet(&self) -> Option<&str> {
        let mut entries = self.tracks.iter().flat_map(Track::entries);
        self.rule_sheet.as_deref().filter(|_| entries.any(Entry::is_changed_by_sheet))
    }

    /// A local copy may leave out `media/` altogether. That is no fault, but it leaves a record
    /// whose episodes are its evidence inconclusive.
    pub fn has_clips(&self) -> bool {
        self.listing.as_ref().is_none_or(|listing| listing.has_media)
    }

    /// The part of a track's index to read next. They go from the newest back.
    pub fn next_part(&self, track: usize) -> Option<u64> {
        let track = &self.tracks[track];
        let is_listed = |part| {
            self.listing.as_ref().is_some_and(|it| it.paths.contains(&track.paths.index_part(part)))
        };
        let last = track
            .head
            .as_ref()
            .ok()
            .and_then(Option::as_ref)
            .map_or(0, |head| head.seq.saturating_sub(1) / RECORDS_PER_PART);
        // Only a part with its own records leads on, or a server that answers every path alike
        // would keep this going.
        let own_parts = || {
            track.parts.iter().filter_map(|(&number, part)| {
                let last_seq = part.entries().iter().rfind(|entry| entry.record.is_some())?.seq;
                (last_seq.checked_sub(1)? / RECORDS_PER_PART == number)
                    .then_some((number, last_seq))
            })
        };
        let earlier = own_parts().filter_map(|(number, _)| number.checked_sub(1));
        let has_successor =
            |&(number, last_seq): &(u64, u64)| number < last || last_seq % RECORDS_PER_PART == 0;
        let later = own_parts().filter(has_successor).map(|(number, _)| number + 1);
        let listed =
            track.parts.keys().map(|number| number + 1).filter(|&number| is_listed(number));
        let mut wanted = [last].into_iter().chain(earlier).chain([0]).chain(later).chain(listed);
        wanted.find(|part| !track.parts.contains_key(part))
    }

    /// A head is written after its line, so at an address a torn line before the head's record
    /// means that the download ended early.
    pub(super) fn is_cut_short(&self, track: &Track, part: &IndexPart) -> bool {
        let last_seq = track.entries().next_back().map_or(0, |entry| entry.seq);
        matches!((part, &track.head), (IndexPart::Read { is_torn: true, .. }, Ok(Some(head))) if head.seq > last_seq && self.listing.is_none())
    }

    /// Whether every line that the store has was read.
    pub fn is_index_whole(&self) -> bool {
        (0..self.tracks.len()).all(|track| self.is_track_whole(track))
    }

    pub(super) fn is_track_whole(&self, index: usize) -> bool {
        let track = &self.tracks[index];
        let is_unread =
            |part| matches!(part, &IndexPart::Failed(_)) || self.is_cut_short(track, part);
        self.next_part(index).is_none() && !track.parts.values().any(is_unread)
    }

    /// The track's head must be set first.
    pub fn set_part(&mut self, track: usize, number: u64, mut part: IndexPart) {
        part.entries_mut().iter_mut().for_each(|entry| entry.is_media_absent = !self.has_clips());
        self.tracks[track].parts.insert(number, part);
        let (is_whole, is_flat) = (self.is_track_whole(track), self.is_flat());
        let track = &mut self.tracks[track];
        if track.paths.is_own() {
            corrections::mark_withdrawn(track);
        }
        if self.is_schema_known {
            chain::link(&mut track.parts, number, is_flat);
            chain::link(&mut track.parts, number + 1, is_flat);
            if track.paths.is_own() && is_whole {
                corrections::check(track);
            }
            if is_flat && is_whole {
                removals::check_history(track);
            }
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Track {
    pub paths: TrackPaths,
    /// `Ok(None)` if absent.
    pub head: Result<Option<Head>, String>,
    pub queue: Result<Option<Queue>, String>,
    pub parts: BTreeMap<u64, IndexPart>,
}

impl Track {
    pub(super) fn new(paths: TrackPaths) -> Self {
        Self { paths, head: Ok(None), queue: Ok(None), parts: BTreeMap::new() }
    }

    pub fn entries(&self) -> impl DoubleEndedIterator<Item = &Entry> {
        self.parts.values().flat_map(IndexPart::entries)
    }

    pub fn last_record(&self) -> Option<&Record> {
        self.entries().rev().find_map(|entry| entry.record.as_ref())
    }

    pub fn king(&self) -> Option<&Model> {
        let mut records = self.entries().rev().filter_map(|entry| entry.record.as_ref());
        records.find(|record| !record.is_retirement())?.king_after()
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum IndexPart {
    Read { entries: Vec<Entry>, is_torn: bool },
    Absent,
    Failed(String),
}

impl IndexPart {
    /// If so, the head is to be read once more: a record may have been published in between.
    pub fn is_ahead_of(&self, head: &Result<Option<Head>, String>) -> bool {
        matches!((head, self.entries().last()), (Ok(Some(head)), Some(last)) if head.seq < last.seq)
    }

    pub fn entries(&self) -> &[Entry] {
        match self {
            Self::Read { entries, .. } => entries,
            Self::Absent | Self::Failed(_) => &[],
        }
    }

    pub fn entries_mut(&mut self) -> &mut [Entry] {
        match self {
            Self::Read { entries, .. } => entries,
            Self::Absent | Self::Failed(_) => &mut [],
        }
    }
}
