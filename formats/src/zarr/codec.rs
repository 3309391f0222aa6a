//! The compressors and the one filter that a replay buffer's small arrays may use.

use std::io::Read;

use crate::error::{Result, invalid};
use crate::limits::MAX_PIECE_BYTES;
use crate::sniff::stand_in;

#[derive(Clone, Copy, Debug)]
pub enum Codec {
    Raw,
    Blosc,
    Zlib,
    Gzip,
    Zstd,
}

impl Codec {
    pub fn named(id: Option<&str>) -> Result<Self> {
        Ok(match id {
            None => Self::Raw,
            Some("blosc") => Self::Blosc,
            Some("zlib") => Self::Zlib,
            Some("gzip") => Self::Gzip,
            Some("zstd") => Self::Zstd,
            Some(other) => {
                return Err(invalid!(
                    "its compressor {other:?} is not supported; blosc, zstd, zlib and gzip are"
                ));
            }
        })
    }

    /// Decodes a chunk, which must come to `size_bytes` if that is known.
    pub fn decode(self, stored: Vec<u8>, size_bytes: Option<usize>) -> Result<Vec<u8>> {
        // Raw numbers may happen to start as a web page does.
        let may_be_raw =
            matches!(self, Self::Raw) && size_bytes.is_none_or(|size| size == stored.len());
        if !may_be_raw && let Some(kind) = stand_in(&stored) {
            return Err(invalid!("in its place is {kind}"));
        }
        let limit = size_bytes.unwrap_or(MAX_PIECE_BYTES);
        let inflate = |decoder: &mut dyn Read| {
            let mut bytes = Vec::new();
            let count = decoder.take(limit as u64 + 1).read_to_end(&mut bytes).ok()?;
            (count <= limit).then_some(bytes)
        };
        let decoded = match self {
            Self::Raw => Some(stored),
            Self::Blosc => blosc(stored, limit),
            Self::Zlib => inflate(&mut flate2::bufread::ZlibDecoder::new(&stored[..])),
            Self::Gzip => inflate(&mut flate2::bufread::GzDecoder::new(&stored[..])),
            Self::Zstd => zrip::decompress_with_limit(&stored, limit).ok(),
        };
        let bytes = decoded.ok_or_else(|| {
            invalid!("the chunk is cut short or damaged ({self:?} cannot decode it)")
        })?;
        match size_bytes {
            Some(size) if size != bytes.len() => {
                Err(invalid!("the chunk holds {} bytes, not {size}", bytes.len()))
            }
            _ => Ok(bytes),
        }
    }
}

fn blosc(mut stored: Vec<u8>, limit: usize) -> Option<Vec<u8>> {
    const SHUFFLE_FLAGS: u8 =
        blusc::BLOSC_DOSHUFFLE | blusc::BLOSC_MEMCPYED | blusc::BLOSC_DOBITSHUFFLE;
    let size =
        blusc::blosc1_cbuffer_validate(&stored, stored.len()).ok().filter(|&size| size <= limit)?;
    // Blosc 1, which numcodecs writes, leaves a block unshuffled unless its elements come in
    // eights. blusc unshuffles it all the same, giving wrong numbers, so that step is done here.
    let is_bit_shuffled = stored[0] <= 2 && stored[2] & SHUFFLE_FLAGS == blusc::BLOSC_DOBITSHUFFLE;
    if is_bit_shuffled {
        stored[2] &= !blusc::BLOSC_DOBITSHUFFLE;
    }
    let mut bytes = vec![0; size];
    if usize::try_from(blusc::blosc1_decompress(&stored, &mut bytes)) != Ok(size) {
        return None;
    }
    if is_bit_shuffled {
        let (element_bytes, block_bytes) =
            (usize::from(stored[3]), blusc::blosc1_cbuffer_sizes(&stored).2);
        for block in bytes.chunks_mut(block_bytes.max(1)) {
            if block.len().checked_div(element_bytes)? % 8 == 0 {
                let shuffled = block.to_vec();
                blusc::filters::bitunshuffle(element_bytes, block.len(), &shuffled, block).ok()?;
            }
        }
    }
    Some(bytes)
}

/// The first `wanted` strings of a chunk: a count, then each string's length and bytes.
pub fn vlen_utf8(chunk: &[u8], wanted: usize) -> Result<Vec<String>> {
    let mut rest = chunk.get(4..).unwrap_or_default();
    let mut next = || {
        let (length, after_length) = rest.split_first_chunk()?;
        let (text, after_text) =
            after_length.split_at_checked(u32::from_le_bytes(*length) as usize)?;
        rest = after_text;
        String::from_utf8(text.to_vec()).ok()
    };
    (0..wanted)
        .map(|_| next().ok_or_else(|| invalid!("its strings are cut short or not UTF-8")))
        .collect()
}
