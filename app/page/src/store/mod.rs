//! One open store: what has been read of it, and the work that reads more.

mod driver;
pub mod memory;
mod rerun;

use std::collections::BTreeMap;
use std::rc::Rc;

use audit::duel::Trials;
use audit::store::{Entry, Outcome, Store, Track};
use formats::store::RunningDuel;
use leptos::prelude::*;
use protocol::draw::Thumbnail;

use crate::live::Handle;
pub use driver::{Driver, Extras};

/// Where an entry is. Unlike its `seq`, this is unique even in a broken store.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct At {
    pub track: usize,
    pub part: u64,
    pub index: usize,
}

#[derive(Default)]
pub struct State {
    /// `None` until the manifest has been read.
    pub store: Option<Store>,
    /// Why the store could not be opened, or the audit could not go on.
    pub failure: Option<String>,
    /// The address is of no store, but of a folder with an index.
    pub is_indexed_folder: bool,
    pub is_index_read: bool,
    pub running_duel: Option<RunningDuel>,
    /// Kept for the what-if, since they are small.
    pub trials: BTreeMap<At, Trials>,
    /// Records audited since the queue was last empty, and those still to come.
    pub progress: (usize, usize),
    pub pause_secs: u64,
    /// How many records' evidence is being run again.
    pub rerunning: usize,
    /// The king's and the challenger's, by record and unit.
    pub thumbnails: BTreeMap<(At, usize), [Option<Thumbnail>; 2]>,
}

impl State {
    pub fn track(&self, track: usize) -> Option<&Track> {
        self.store.as_ref()?.tracks.get(track)
    }

    pub fn entry(&self, at: At) -> Option<&Entry> {
        self.track(at.track)?.parts.get(&at.part)?.entries().get(at.index)
    }

    fn entry_mut(&mut self, at: At) -> Option<&mut Entry> {
        self.store.as_mut()?.tracks[at.track]
            .parts
            .get_mut(&at.part)?
            .entries_mut()
            .get_mut(at.index)
    }

    /// Oldest first.
    pub fn entries(&self, track: usize) -> impl DoubleEndedIterator<Item = (At, &Entry)> {
        let parts = self.track(track).into_iter().flat_map(|track| &track.parts);
        parts.flat_map(move |(&part, entries)| {
            entries
                .entries()
                .iter()
                .enumerate()
                .map(move |(index, entry)| (At { track, part, index }, entry))
        })
    }
}

/// A view's handle on the open store.
#[derive(Clone, Copy)]
pub struct OpenStore {
    pub state: Handle<State>,
    pub outcome: Memo<Outcome>,
    /// The track that the page shows.
    pub track: usize,
    driver: StoredValue<Rc<Driver>, LocalStorage>,
}

impl OpenStore {
    pub fn new(driver: Rc<Driver>, track: usize) -> Self {
        let state = Handle::new(driver.live.clone());
        let outcome = Memo::new(move |_| {
            state.with(|state| state.store.as_ref().map(Outcome::of).unwrap_or_default())
        });
        Self { state, outcome, track, driver: StoredValue::new_local(driver) }
    }

    pub fn driver(self) -> Rc<Driver> {
        self.driver.get_value()
    }

    /// Whether nothing is under way, and something is left.
    pub fn can_check_more(self) -> Memo<bool> {
        Memo::new(move |_| {
            self.state.with(|state| {
                let has_more = |it: &Store| {
                    it.tracks
                        .iter()
                        .flat_map(|track| track.entries())
                        .any(|entry| entry.has_more_to_check(it.has_clips()))
                };
                state.is_index_read
                    && state.progress.1 + state.rerunning == 0
                    && state.store.as_ref().is_some_and(has_more)
            })
        })
    }

    /// Runs again when the state changes. Pages are built only once there is a store.
    pub fn with_store<T: Default>(self, read: impl FnOnce(&Store) -> T) -> T {
        self.state.with(|state| state.store.as_ref().map(read).unwrap_or_default())
    }
}
