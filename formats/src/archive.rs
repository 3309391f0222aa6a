//! A zip as a folder. Only its directory and the entries that are opened are read.

use std::collections::BTreeSet;
use std::io::{self, Read};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};

use zip::ZipArchive;
use zip::result::ZipError;

use crate::error::{Error, Result, invalid};
use crate::folder::Folder;
use crate::limits::{MAX_INFLATED_BYTES, MAX_INFLATION, MAX_PIECE_BYTES, MEGABYTE};
use crate::source::{BlockReader, ByteSource};

/// An empty entry takes time too.
const LEAST_CHARGE_BYTES: u64 = 4096;

pub fn open(source: Arc<dyn ByteSource>) -> Result<Folder> {
    let allowed = source.size().saturating_mul(MAX_INFLATION).saturating_add(MAX_INFLATED_BYTES);
    let inflation_left = source.inflation_left().unwrap_or_else(|| Arc::new(allowed.into()));
    let archive = ZipArchive::new(BlockReader::new(source)).map_err(damaged)?;
    // Some Windows tools write backslashes, and `zip -r x.zip .` may write a leading dot.
    let tidy = |name: &str| name.replace('\\', "/").trim_start_matches("./").to_owned();
    let paths = archive.file_names().map(|name| name.map(|name| tidy(&name)));
    let paths = paths.collect::<std::result::Result<Vec<_>, _>>().map_err(damaged)?;
    if archive.has_duplicate_names() && !is_zarr_store(&paths) {
        return Err(invalid!(
            "the zip holds two files of the same name, so either could be meant; unzip it, and \
            keep the right one"
        ));
    }

    // The page opens an entry again for each picture, which must not use the allowance up.
    let state = Mutex::new((archive, vec![false; paths.len()]));
    Ok(Folder::new(paths, move |index| {
        let (archive, is_charged) = &mut *state.lock().unwrap_or_else(PoisonError::into_inner);
        let entry = archive.by_index(index)?;
        let size = entry.size();
        if size > MAX_PIECE_BYTES as u64 {
            let limit = MAX_PIECE_BYTES / MEGABYTE;
            let cause = format!("it unzips to over {limit} MB; unzip it first");
            return Err(io::Error::new(io::ErrorKind::FileTooLarge, cause));
        }
        if !is_charged[index] {
            let charge = |left: u64| left.checked_sub(size.max(LEAST_CHARGE_BYTES));
            inflation_left.try_update(Relaxed, Relaxed, charge).map_err(|_| {
                let cause = format!(
                    "its zip inflates to over {MAX_INFLATION} times its size; if you trust it, \
                    unzip it first"
                );
                io::Error::new(io::ErrorKind::QuotaExceeded, cause)
            })?;
            is_charged[index] = true;
        }
        // Reading to the end is what checks the CRC.
        let mut bytes = Vec::new();
        entry.take(size + 1).read_to_end(&mut bytes)?;
        if bytes.len() as u64 != size {
            return Err(io::Error::other("its size is not the one that the zip declares"));
        }
        Ok(Arc::new(Inflated { bytes, inflation_left: Arc::clone(&inflation_left) }))
    }))
}

/// Whether every path is Zarr metadata or lies in an array's directory. zarr-python updates a key
/// of a zip by appending another entry, and reads the last one, as the `zip` crate does.
fn is_zarr_store(paths: &[String]) -> bool {
    const METADATA_NAMES: [&str; 5] = [".zarray", ".zattrs", ".zgroup", ".zmetadata", "zarr.json"];
    let array_directories: BTreeSet<_> = paths
        .iter()
        .filter_map(|path| path.strip_suffix(".zarray").or_else(|| path.strip_suffix("zarr.json")))
        .collect();
    paths.iter().all(|path| {
        let mut directory_ends = path.match_indices('/').map(|(index, _)| index + 1).chain([0]);
        METADATA_NAMES.iter().any(|name| path.rsplit('/').next() == Some(name))
            || directory_ends.any(|end| array_directories.contains(&path[..end]))
    })
}

struct Inflated {
    bytes: Vec<u8>,
    inflation_left: Arc<AtomicU64>,
}

impl ByteSource for Inflated {
    fn size(&self) -> u64 {
        self.bytes.size()
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        self.bytes.read_at(offset, buffer)
    }

    fn in_memory(&self) -> Option<&[u8]> {
        Some(&self.bytes)
    }

    fn inflation_left(&self) -> Option<Arc<AtomicU64>> {
        Some(Arc::clone(&self.inflation_left))
    }
}

/// Gives `read` the first entry and its declared size, without holding it in memory.
pub fn stream_first_file<T>(
    source: Arc<dyn ByteSource>,
    read: impl FnOnce(&mut dyn Read, u64) -> Result<T>,
) -> Result<T> {
    let mut archive = ZipArchive::new(BlockReader::new(source)).map_err(damaged)?;
    let mut entry = archive.by_index(0).map_err(damaged)?;
    let size = entry.size();
    read(&mut entry, size)
}

fn damaged(error: ZipError) -> Error {
    invalid!("the zip is cut short or damaged ({error})")
}
