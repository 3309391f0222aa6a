//! A download that stopped early, filled out so that the demos which arrived can be found.
//!
//! HDF5 spreads a group's listing over the whole file, and moves parts of it towards the end as it
//! grows. The missing bytes are read as zeros, but for three such parts:
//!
//! - the leaves of a listing, which are read as empty;
//! - its names, which are read as `demo_0`, `demo_1` and so on, the order in which LIBERO stores them;
//! - the tail of a group's header, which is read as the copy that the group's parent keeps of
//!   where the listing is.
//!
//! This knows only the layout that h5py writes by default.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::source::ByteSource;

const EMPTY_LEAF: &[u8] = b"SNOD\x01\0\0\0";
const LISTING_MESSAGE: &[u8] = b"\x11\0\x10\0\0\0\0\0";
/// Each name takes eight bytes, which is room for these.
const NAMES: usize = 100;
const MAX_ENTRIES: u64 = 64;

pub struct CutShort {
    source: Arc<dyn ByteSource>,
    whole_size: u64,
    mending: Mutex<Mending>,
}

#[derive(Default)]
pub struct Mending {
    /// How many reads have reached past the cut.
    pub misses: usize,
    pub has_lost_names: bool,
    /// What stands in for missing bytes, by address.
    patches: BTreeMap<u64, Vec<u8>>,
    /// By the address of a group's header.
    tails: BTreeMap<u64, Vec<u8>>,
    last_header: u64,
    /// Addresses of the leaves whose entries are in `tails`. Each lookup reads every leaf again.
    visited_leaves: BTreeSet<u64>,
}

impl CutShort {
    pub fn new(source: Arc<dyn ByteSource>, whole_size: u64) -> Self {
        Self { source, whole_size, mending: Mutex::default() }
    }

    pub fn cause(&self) -> String {
        let size = self.source.size();
        let percent = u128::from(size) * 100 / u128::from(self.whole_size.max(1));
        format!("it is cut short, at {size} of its {} bytes ({percent}%)", self.whole_size)
    }

    pub fn mending(&self) -> MutexGuard<'_, Mending> {
        self.mending.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn word_at(&self, offset: u64) -> Option<u64> {
        let mut bytes = [0; 8];
        (offset + 8 <= self.source.size())
            .then(|| self.source.read_at(offset, &mut bytes))?
            .ok()?;
        Some(u64::from_le_bytes(bytes))
    }

    /// Prepares for whatever a structure that was just read points to.
    fn follow(&self, offset: u64, start: &[u8]) -> Option<()> {
        let mut mending = self.mending();
        let missing_at =
            |offset| self.word_at(offset).filter(|&address| address >= self.source.size());
        let entries = || self.word_at(offset).map(|head| 0..(head >> 48).min(MAX_ENTRIES));
        if mending.tails.contains_key(&offset) {
            mending.last_header = offset;
        } else if start.starts_with(b"HEAP") {
            let names = (0..NAMES).map(|number| format!("{:\0<8}", format!("demo_{number}")));
            let names: String = ["\0".repeat(8)].into_iter().chain(names).collect();
            mending.patches.insert(missing_at(offset + 24)?, names.into());
            mending.has_lost_names = true;
        } else if start.starts_with(b"TREE\0\0") {
            let leaves = entries()?.filter_map(|entry| missing_at(offset + 32 + 16 * entry));
            mending.patches.extend(leaves.map(|address| (address, EMPTY_LEAF.into())));
        } else if start.starts_with(b"SNOD") && mending.visited_leaves.insert(offset) {
            for entry in entries()?.map(|entry| offset + 8 + 40 * entry) {
                let [header, has_copy, tree, heap] =
                    [8, 16, 24, 32].map(|at| self.word_at(entry + at));
                if has_copy? == 1 {
                    mending.tails.insert(
                        header?,
                        [LISTING_MESSAGE, &tree?.to_le_bytes(), &heap?.to_le_bytes()].concat(),
                    );
                }
            }
        }
        Some(())
    }
}

impl ByteSource for CutShort {
    fn size(&self) -> u64 {
        self.whole_size
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        let present_bytes = self.source.size().saturating_sub(offset).min(buffer.len() as u64);
        let (present, missing) = buffer.split_at_mut(present_bytes as usize);
        if !present.is_empty() {
            self.source.read_at(offset, present)?;
            self.follow(offset, present);
        }
        if !missing.is_empty() {
            let mut mending = self.mending();
            mending.misses += 1;
            let patch = mending
                .patches
                .range(..=offset)
                .next_back()
                .and_then(|(start, bytes)| bytes.get(usize::try_from(offset - start).ok()?..));
            let tail = mending.tails.get(&mending.last_header).filter(|_| present.is_empty());
            let stand_in = patch.or(tail.map(Vec::as_slice)).unwrap_or_default();
            missing.fill(0);
            missing.iter_mut().zip(stand_in).for_each(|(byte, patched)| *byte = *patched);
        }
        Ok(())
    }
}
