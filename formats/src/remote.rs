//! A file at an address, read by range. The command line and the page each bring a [`Transport`].

use std::collections::BTreeMap;
use std::io;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::Duration;

use crate::cache::BLOCK_BYTES;
use crate::retry::Failure;
use crate::source::ByteSource;

/// Every later demo would wait out the same retries.
const FAILURES_IN_A_ROW: usize = 2;
const MAX_REQUEST_BYTES: u64 = 96 * BLOCK_BYTES;

/// Each call is one attempt.
pub trait Transport: Send + Sync + 'static {
    /// A GET with this `Range` header, or none. Only for the first may the answer be the whole file.
    fn get(&self, range: Option<&str>, may_be_whole: bool) -> Result<Reply, Failure>;
    /// The `Content-Length` of a HEAD, for when `Content-Range` is not exposed. It may be the
    /// compressed length.
    fn size(&self) -> Option<u64>;
    fn pause(&self, duration: Duration);
}

/// With status 200 or 206.
pub struct Reply {
    pub is_partial: bool,
    pub content_range: Option<String>,
    pub etag: Option<String>,
    /// It is retained while the file is open, so a large one should be on disk.
    pub body: Arc<dyn ByteSource>,
}

/// Each byte is fetched at most once. If the server ignores `Range`, or the file's size cannot be
/// established, the whole file is downloaded.
pub fn open(transport: impl Transport) -> io::Result<Arc<dyn ByteSource>> {
    let fetcher = Fetcher::default();
    let first = fetcher.get(&transport, Some("bytes=0-0"), true)?;
    if !first.is_partial {
        return Ok(first.body);
    }
    let size = first.content_range.and_then(|range| range.rsplit('/').next()?.trim().parse().ok());
    let Some(size) = size.or_else(|| probe_size(&transport, &fetcher)) else {
        return Fetcher::default().whole(&transport);
    };
    Ok(Arc::new(Remote { transport, size, etag: first.etag, fetcher, bodies: Mutex::default() }))
}

/// The length that HEAD gives, if the file really ends there: a request for the last byte and the
/// one after it must return one byte.
fn probe_size(transport: &dyn Transport, fetcher: &Fetcher) -> Option<u64> {
    let size = transport.size()?;
    let range = format!("bytes={}-{size}", size.checked_sub(1)?);
    let reply = fetcher.get(transport, Some(&range), false).ok()?;
    (reply.is_partial && reply.body.size() == 1).then_some(size)
}

struct Remote<T> {
    transport: T,
    size: u64,
    etag: Option<String>,
    fetcher: Fetcher,
    /// Every range fetched so far, by its offset. They consist of whole blocks, and do not overlap.
    bodies: Mutex<BTreeMap<u64, Arc<dyn ByteSource>>>,
}

/// Retries, and leaves a server alone once it keeps failing.
#[derive(Default)]
pub struct Fetcher {
    failures_in_a_row: AtomicUsize,
    /// Why nothing more is asked for.
    given_up: OnceLock<String>,
}

impl Fetcher {
    pub fn whole(&self, transport: &dyn Transport) -> io::Result<Arc<dyn ByteSource>> {
        match self.get(transport, None, true)? {
            Reply { is_partial: false, body, .. } => Ok(body),
            _ => Err(io::Error::other("the server sent a part of it (206) in place of the whole")),
        }
    }

    fn get(
        &self,
        transport: &dyn Transport,
        range: Option<&str>,
        may_be_whole: bool,
    ) -> io::Result<Reply> {
        if let Some(cause) = self.given_up.get() {
            return Err(io::Error::other(cause.clone()));
        }
        let mut retries = 0;
        loop {
            match transport.get(range, may_be_whole) {
                Ok(reply) => {
                    self.failures_in_a_row.store(0, Relaxed);
                    return Ok(reply);
                }
                // An empty file has no first byte.
                Err(Failure::Status { code: 416, .. }) if may_be_whole && range.is_some() => {
                    return self.get(transport, None, true);
                }
                Err(failure) if let Some(wait) = failure.wait(retries) => transport.pause(wait),
                Err(failure) => {
                    // One file that is gone says nothing of a folder's others.
                    let is_gone =
                        range.is_none() && matches!(failure, Failure::Status { code: 404, .. });
                    if !is_gone
                        && self.failures_in_a_row.fetch_add(1, Relaxed) + 1 >= FAILURES_IN_A_ROW
                    {
                        _ = self.given_up.set(failure.advice());
                    }
                    return Err(io::Error::other(failure.advice()));
                }
            }
            retries += 1;
        }
    }
}

impl<T: Transport> ByteSource for Remote<T> {
    fn size(&self) -> u64 {
        self.size
    }

    fn read_at(&self, mut offset: u64, mut buffer: &mut [u8]) -> io::Result<()> {
        let end = offset.checked_add(buffer.len() as u64).filter(|&end| end <= self.size);
        let end = end.ok_or(io::ErrorKind::UnexpectedEof)?;
        let mut bodies = self.bodies.lock().unwrap_or_else(PoisonError::into_inner);
        while offset < end {
            if let Some((start, body)) = bodies.range(..=offset).next_back()
                && offset - start < body.size()
            {
                let byte_count = end.min(start + body.size()) - offset;
                let (filled, rest) = buffer.split_at_mut(byte_count as usize);
                body.read_at(offset - start, filled)?;
                (offset, buffer) = (offset + byte_count, rest);
                continue;
            }
            let start = offset - offset % BLOCK_BYTES;
            let gap_end = bodies.range(offset..).next().map_or(self.size, |(&next, _)| next);
            let length = (end - start).min(MAX_REQUEST_BYTES).next_multiple_of(BLOCK_BYTES);
            bodies.insert(start, self.fetch_range(start..start + length.min(gap_end - start))?);
        }
        Ok(())
    }
}

impl<T: Transport> Remote<T> {
    fn fetch_range(&self, range: Range<u64>) -> io::Result<Arc<dyn ByteSource>> {
        let bounds = format!("{}-{}", range.start, range.end - 1);
        let reply = self.fetcher.get(&self.transport, Some(&format!("bytes={bounds}")), false)?;
        // Bytes of another range, or of another version of the file, would be judged as if right.
        let expected = format!("bytes {bounds}/{}", self.size);
        let is_expected = reply.is_partial
            && reply.body.size() == range.end - range.start
            && reply.content_range.is_none_or(|actual| actual == expected)
            && self.etag.as_ref().zip(reply.etag).is_none_or(|(first, now)| *first == now);
        if !is_expected {
            let cause = "the server sent other bytes than were asked for, or the file changed; download a copy and open that";
            return Err(io::Error::other(
                self.fetcher.given_up.get_or_init(|| cause.into()).clone(),
            ));
        }
        Ok(reply.body)
    }
}
