//! Retains the results of small reads. Looking up a name reads every node of its group's B-tree,
//! and in a large file those lie in more blocks than the block cache holds.
//!
//! `hdf5-pure` has such a cache, but it would hide reads of missing bytes from `CutShort`.

use std::collections::BTreeMap;
use std::io;
use std::sync::{Arc, Mutex, PoisonError};

use crate::source::ByteSource;

/// A B-tree node of the default size fits.
const MAX_ENTRY_BYTES: usize = 1024;
/// The cache is cleared at this size. The largest group allowed needs a tenth of it.
const MAX_ENTRY_COUNT: usize = 65_536;

pub struct MetadataCache {
    source: Arc<dyn ByteSource>,
    /// By offset and length.
    entries: Mutex<BTreeMap<(u64, usize), Vec<u8>>>,
}

impl MetadataCache {
    pub fn new(source: Arc<dyn ByteSource>) -> Self {
        Self { source, entries: Mutex::default() }
    }
}

impl ByteSource for MetadataCache {
    fn size(&self) -> u64 {
        self.source.size()
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        if buffer.len() > MAX_ENTRY_BYTES {
            return self.source.read_at(offset, buffer);
        }
        let mut entries = self.entries.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(bytes) = entries.get(&(offset, buffer.len())) {
            buffer.copy_from_slice(bytes);
            return Ok(());
        }
        self.source.read_at(offset, buffer)?;
        if entries.len() == MAX_ENTRY_COUNT {
            entries.clear();
        }
        entries.insert((offset, buffer.len()), buffer.to_vec());
        Ok(())
    }
}
