//! Many small reads as a few large ones.

use std::collections::VecDeque;
use std::io;
use std::sync::{Arc, Mutex, PoisonError};

use crate::source::ByteSource;

/// About the length of a demo's states and scene. A request, or a read in a browser, costs more
/// than the bytes that come with it needlessly.
pub(crate) const BLOCK_BYTES: u64 = 256 * 1024;
const KEPT_BLOCKS: usize = 96;

pub(crate) struct Cached {
    source: Arc<dyn ByteSource>,

    /// By number, with the one used last at the front.
    blocks: Mutex<VecDeque<(u64, Vec<u8>)>>,
}

impl Cached {
    pub fn new(source: Arc<dyn ByteSource>) -> Self {
        Self { source, blocks: Mutex::default() }
    }
}

impl ByteSource for Cached {
    fn size(&self) -> u64 {
        self.source.size()
    }

    fn read_at(&self, mut offset: u64, mut buffer: &mut [u8]) -> io::Result<()> {
        let mut blocks = self.blocks.lock().unwrap_or_else(PoisonError::into_inner);
        while !buffer.is_empty() {
            let number = offset / BLOCK_BYTES;
            if let Some(block) =
                blocks.iter().position(|(kept, _)| *kept == number).and_then(|at| blocks.remove(at))
            {
                let start =
                    block.1.get((offset % BLOCK_BYTES) as usize..).filter(|rest| !rest.is_empty());
                let count =
                    io::Read::read(&mut start.ok_or(io::ErrorKind::UnexpectedEof)?, buffer)?;
                (offset, buffer) = (offset + count as u64, &mut buffer[count..]);
                blocks.push_front(block);
                continue;
            }
            // All the blocks that this read still lacks come in one go.
            let last = (offset + buffer.len() as u64 - 1) / BLOCK_BYTES;
            let lacking = (number..=last)
                .take(KEPT_BLOCKS)
                .take_while(|next| blocks.iter().all(|(kept, _)| kept != next))
                .count() as u64;
            let start = number * BLOCK_BYTES;
            let length = (lacking * BLOCK_BYTES).min(self.size().saturating_sub(start));
            if length == 0 {
                return Err(io::ErrorKind::UnexpectedEof.into());
            }
            let mut bytes = vec![0; length as usize];
            self.source.read_at(start, &mut bytes)?;
            bytes
                .chunks(BLOCK_BYTES as usize)
                .zip(number..)
                .for_each(|(block, number)| blocks.push_front((number, block.to_vec())));
            blocks.truncate(KEPT_BLOCKS);
        }
        Ok(())
    }
}
