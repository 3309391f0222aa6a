//! Plain GETs, retried politely.

mod agent;
mod spool;

use std::io::Read;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant, SystemTime};

use formats::download::Download;
use formats::limits::{MAX_DOWNLOAD_BYTES, MAX_PIECE_BYTES};
use formats::remote::{Reply, Transport};
use formats::retry::{FAILURES_IN_A_ROW, Failure, GAVE_UP};
use formats::store::Fetched;
use ureq::Body;
use ureq::http::Response;

use crate::console::print_diagnostic;
use agent::get_agent;
use spool::Spool;

pub struct Client {
    /// When one request is told to wait, they all do.
    quiet_until: Mutex<Instant>,
    failures_in_a_row: AtomicUsize,
}

impl Client {
    pub fn new() -> Self {
        Self { quiet_until: Mutex::new(Instant::now()), failures_in_a_row: AtomicUsize::new(0) }
    }

    pub fn fetch(&self, url: &str, limit_bytes: usize) -> Fetched {
        let quiet_until = || self.quiet_until.lock().unwrap_or_else(PoisonError::into_inner);
        let mut download = Download::new(limit_bytes);
        loop {
            let pause = quiet_until().saturating_duration_since(Instant::now());
            std::thread::sleep(pause);
            if self.failures_in_a_row.load(Relaxed) >= FAILURES_IN_A_ROW {
                return Fetched::failed(GAVE_UP.into());
            }
            let failure = match self.get(url, &mut download) {
                Ok(fetched) => {
                    self.failures_in_a_row.store(0, Relaxed);
                    return fetched;
                }
                Err(failure) => failure,
            };
            let Some(wait) = download.wait_after(&failure) else {
                self.failures_in_a_row.fetch_add(1, Relaxed);
                return failure.into();
            };
            announce(wait);
            let mut until = quiet_until();
            *until = (Instant::now() + wait).max(*until);
        }
    }

    fn get(&self, url: &str, download: &mut Download) -> Result<Fetched, Failure> {
        let response = call(url, download.range().as_deref())?;
        let status = response.status().as_u16();
        if !download.begin(status, |name| header(&response, name), SystemTime::now())? {
            return Ok(Fetched::Absent);
        }
        download.add_all(response.into_body().into_reader(), |error| failure(error.into()))?;
        Ok(download.finish())
    }
}

pub struct RangedFile {
    url: String,
    spool: Spool,
}

impl RangedFile {
    pub fn new(url: &str) -> Self {
        Self { url: url.to_owned(), spool: Spool::default() }
    }
}

impl Transport for RangedFile {
    fn get(&self, range: Option<&str>, may_be_whole: bool) -> Result<Reply, Failure> {
        let response = call(&self.url, range)?;
        let (content_range, etag) = (header(&response, "content-range"), header(&response, "etag"));
        let (is_partial, limit_bytes) = match response.status().as_u16() {
            206 => (true, MAX_PIECE_BYTES as u64),
            200 => (false, if may_be_whole { MAX_DOWNLOAD_BYTES } else { 0 }),
            code => {
                return Err(Failure::of_status(
                    code,
                    |name| header(&response, name),
                    SystemTime::now(),
                ));
            }
        };
        let body = response.into_body().into_reader().take(limit_bytes + 1);
        match self.spool.append(body, |error| failure(error.into()))? {
            body if may_be_whole && body.size() > limit_bytes => {
                Err(Failure::TooLarge { limit_bytes: limit_bytes as usize })
            }
            body => Ok(Reply { is_partial, content_range, etag, body }),
        }
    }

    fn size(&self) -> Option<u64> {
        let request = get_agent().ok()?.head(&self.url).header("Accept-Encoding", "identity");
        header(&request.call().ok()?, "content-length")?.parse().ok()
    }

    fn pause(&self, duration: Duration) {
        announce(duration);
        std::thread::sleep(duration);
    }
}

fn call(url: &str, range: Option<&str>) -> Result<Response<Body>, Failure> {
    let request = range.into_iter().fold(get_agent()?.get(url), |request, range| {
        request.header("Range", range).header("Accept-Encoding", "identity")
    });
    request.call().map_err(failure)
}

fn failure(error: ureq::Error) -> Failure {
    match error {
        ureq::Error::Timeout(_) => Failure::Stalled,
        // ureq passes rustls's errors on as I/O errors.
        other if other.to_string().contains("invalid peer certificate") => Failure::Local(format!(
            "the server's certificate is not trusted ({other}); if a private CA issued it, set \
            SSL_CERT_FILE to that CA's PEM file"
        )),
        other => Failure::Connection(other.to_string()),
    }
}

fn header(response: &Response<Body>, name: &str) -> Option<String> {
    Some(response.headers().get(name)?.to_str().ok()?.to_owned())
}

fn announce(wait: Duration) {
    if wait > Duration::from_secs(5) {
        let secs = wait.as_secs();
        print_diagnostic(&format!("recount: the server asks for a pause, so waiting {secs} s"));
    }
}
