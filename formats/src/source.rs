//! Bytes by range: a file on disk, a file in a browser, an entry of a zip.

use std::io::{self, Read, Seek, SeekFrom};
use std::sync::Arc;
use std::sync::atomic::AtomicU64;

use crate::error::{Error, Result};
use crate::limits::MAX_PIECE_BYTES;

/// A read in a browser costs far more than a few extra kilobytes.
const BLOCK_BYTES: u64 = 32 * 1024;
const MAX_BLOCK_BYTES: u64 = 1024 * 1024;

pub trait ByteSource: Send + Sync {
    fn size(&self) -> u64;

    /// Fills `buffer` with the bytes from `offset` on. The range lies within `size`.
    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()>;

    /// All the bytes, if they are in memory already.
    fn in_memory(&self) -> Option<&[u8]> {
        None
    }

    /// If it came out of a zip: how many more bytes may be inflated from that, at any depth.
    fn inflation_left(&self) -> Option<Arc<AtomicU64>> {
        None
    }
}

impl ByteSource for Vec<u8> {
    fn size(&self) -> u64 {
        self.len() as u64
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        self.get(offset as usize..).unwrap_or_default().read_exact(buffer)
    }

    fn in_memory(&self) -> Option<&[u8]> {
        Some(self)
    }
}

pub(crate) fn read_start(source: &dyn ByteSource, max_bytes: usize) -> Result<Vec<u8>> {
    let mut bytes = vec![0; source.size().min(max_bytes as u64) as usize];
    source.read_at(0, &mut bytes)?;
    Ok(bytes)
}

pub fn read_whole(source: &dyn ByteSource) -> Result<Vec<u8>> {
    if source.size() > MAX_PIECE_BYTES as u64 {
        return Err(Error::too_large());
    }
    read_start(source, MAX_PIECE_BYTES)
}

/// Reads a source in blocks. Unlike `BufReader`, it keeps its block across a seek, which a zip
/// makes for every entry.
pub struct BlockReader {
    source: Arc<dyn ByteSource>,
    position: u64,
    block_start: u64,
    block: Vec<u8>,
}

impl BlockReader {
    pub fn new(source: Arc<dyn ByteSource>) -> Self {
        Self { source, position: 0, block_start: 0, block: Vec::new() }
    }
}

impl Read for BlockReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if let Some(bytes) = self.source.in_memory() {
            let count = usize::try_from(self.position)
                .ok()
                .and_then(|at| bytes.get(at..))
                .unwrap_or_default()
                .read(buffer)?;
            self.position += count as u64;
            return Ok(count);
        }
        let block_end = self.block_start + self.block.len() as u64;
        if !(self.block_start..block_end).contains(&self.position) {
            let left = self.source.size().saturating_sub(self.position);
            if left == 0 {
                return Ok(0);
            }
            // Blocks double while reading goes straight on.
            let grown = if self.position == block_end { 2 * self.block.len() as u64 } else { 0 };
            let mut block = std::mem::take(&mut self.block);
            block.resize(grown.clamp(BLOCK_BYTES, MAX_BLOCK_BYTES).min(left) as usize, 0);
            self.source.read_at(self.position, &mut block)?;
            (self.block_start, self.block) = (self.position, block);
        }
        let count = (&self.block[(self.position - self.block_start) as usize..]).read(buffer)?;
        self.position += count as u64;
        Ok(count)
    }
}

impl Seek for BlockReader {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::End(offset) => self.source.size().checked_add_signed(offset),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}
