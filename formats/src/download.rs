//! One whole file over any number of requests: a dropped connection goes on where it stopped.

use std::io::{self, Read};
use std::time::{Duration, SystemTime};

use crate::limits::MEGABYTE;
use crate::retry::Failure;
use crate::store::Fetched;

/// So much more of the file starts the count of retries anew. The file's limit bounds how often.
const HEADWAY_BYTES: usize = MEGABYTE;

pub struct Download {
    limit_bytes: usize,
    bytes: Vec<u8>,
    /// How many there were when the present request was answered with a body, if it was.
    bytes_at_answer: Option<usize>,
    /// Without it two versions of the file could be joined, so it is fetched from its start.
    version: Option<Version>,
    /// Headway counts from here, so that a file that keeps starting over is given up on.
    most_bytes: usize,
    retries: u32,
}

#[derive(PartialEq)]
struct Version {
    size_bytes: usize,
    /// Its ETag and its date. A browser shows another site's page only the second, unless told to.
    marks: [Option<String>; 2],
}

impl Download {
    pub fn new(limit_bytes: usize) -> Self {
        Self {
            limit_bytes,
            bytes: Vec::new(),
            bytes_at_answer: None,
            version: None,
            most_bytes: 0,
            retries: 0,
        }
    }

    /// The next request's `Range`, if it is for the rest of the file.
    pub fn range(&self) -> Option<String> {
        (!self.bytes.is_empty()).then(|| format!("bytes={}-", self.bytes.len()))
    }

    /// Takes a response's head, received at `now`, and tells whether there is such a file.
    pub fn begin(
        &mut self,
        status: u16,
        header: impl Fn(&str) -> Option<String>,
        now: SystemTime,
    ) -> Result<bool, Failure> {
        let version = |from_byte: usize| {
            let size_bytes = from_byte.checked_add(header("content-length")?.parse().ok()?)?;
            let marks = ["etag", "last-modified"].map(&header);
            // A range counts the bytes as they are sent, not as they are once inflated.
            let is_plain = header("content-encoding").is_none_or(|it| it == "identity");
            (is_plain && marks != [None, None]).then_some(Version { size_bytes, marks })
        };
        let from_byte = self.bytes.len();
        let starts_there = header("content-range")
            .is_none_or(|range| range.starts_with(&format!("bytes {from_byte}-")));
        match status {
            200 => (self.bytes, self.version) = (Vec::new(), version(0)),
            206 if from_byte > 0 && starts_there && version(from_byte) == self.version => {}
            404 => return Ok(false),
            206 | 416 if from_byte > 0 => {
                self.version = None;
                return Err(Failure::Connection(
                    "the rest of the file did not fit its start".into(),
                ));
            }
            code => return Err(Failure::of_status(code, header, now)),
        }
        self.bytes_at_answer = Some(self.bytes.len());
        Ok(true)
    }

    /// The limit is on what comes out of any decompression.
    pub fn add(&mut self, piece: &[u8]) -> Result<(), Failure> {
        self.bytes.extend_from_slice(piece);
        match self.bytes.len() > self.limit_bytes {
            true => Err(Failure::TooLarge { limit_bytes: self.limit_bytes }),
            false => Ok(()),
        }
    }

    /// Reads a body to its end, or to just past the limit. What came before an error is kept.
    pub fn add_all(
        &mut self,
        body: impl Read,
        why: fn(io::Error) -> Failure,
    ) -> Result<(), Failure> {
        let room_bytes = (self.limit_bytes + 1).saturating_sub(self.bytes.len());
        body.take(room_bytes as u64).read_to_end(&mut self.bytes).map_err(why)?;
        self.add(&[])
    }

    pub fn finish(&mut self) -> Fetched {
        Fetched::found(std::mem::take(&mut self.bytes))
    }

    /// How long to wait before the next request. `None` means stop.
    pub fn wait_after(&mut self, failure: &Failure) -> Option<Duration> {
        let is_in_vain = self.bytes_at_answer.take() == Some(self.bytes.len());
        if self.version.is_none() || is_in_vain {
            self.bytes.clear();
        }
        if self.bytes.len() >= self.most_bytes + HEADWAY_BYTES {
            (self.most_bytes, self.retries) = (self.bytes.len(), 0);
        }
        self.retries += 1;
        failure.wait(self.retries - 1)
    }
}
