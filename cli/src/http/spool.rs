//! Response bodies in one temporary file, so that retaining them costs no memory.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::{Arc, Mutex, PoisonError};

use formats::ByteSource;
use formats::retry::Failure;

use crate::disk::FileSegment;

/// The file is created by the first `append`.
#[derive(Default)]
pub struct Spool(Mutex<Option<Arc<Mutex<File>>>>);

impl Spool {
    /// Copies `body` to the end of the file, and returns that segment. `to_failure` converts an
    /// error from `body`.
    pub fn append(
        &self,
        mut body: impl Read,
        to_failure: fn(io::Error) -> Failure,
    ) -> Result<Arc<dyn ByteSource>, Failure> {
        let to_local_failure = |error| {
            Failure::Local(format!("a temporary file could not be written ({error}); check TMPDIR"))
        };
        let mut slot = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let shared = match &*slot {
            Some(shared) => shared,
            None => slot.insert(Arc::new(tempfile::tempfile().map_err(to_local_failure)?.into())),
        };
        let mut file = shared.lock().unwrap_or_else(PoisonError::into_inner);
        let start = file.seek(SeekFrom::End(0)).map_err(to_local_failure)?;
        let (mut buffer, mut size) = (vec![0; 1 << 16], 0);
        loop {
            match body.read(&mut buffer) {
                Ok(0) => {
                    return Ok(Arc::new(FileSegment { file: Arc::clone(shared), start, size }));
                }
                Ok(byte_count) => {
                    file.write_all(&buffer[..byte_count]).map_err(to_local_failure)?;
                    size += byte_count as u64;
                }
                Err(error) => {
                    file.set_len(start).map_err(to_local_failure)?;
                    return Err(to_failure(error));
                }
            }
        }
    }
}
