//! Bytes by range from the visitor's files and from addresses. Only a worker may wait for them.

use std::io;
use std::sync::Arc;
use std::time::{Duration, UNIX_EPOCH};

use formats::ByteSource;
use formats::remote::{Reply, Transport};
use formats::retry::{DEADLINE, Failure, STALL};
use js_sys::{Date, Reflect, Uint8Array};
use wasm_bindgen::prelude::*;
use web_sys::{Blob, FileReaderSync, XmlHttpRequest, XmlHttpRequestResponseType};

#[wasm_bindgen]
extern "C" {
    /// In `worker.js`. Where the browser does not let a worker sleep, it returns at once.
    fn nap(milliseconds: f64);
}

pub struct BrowserFile(pub Blob);

impl ByteSource for BrowserFile {
    fn size(&self) -> u64 {
        self.0.size() as u64
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        let (start, length) = (offset as f64, buffer.len() as f64);
        let read = || {
            FileReaderSync::new()?
                .read_as_array_buffer(&self.0.slice_with_f64_and_f64(start, start + length)?)
        };
        let bytes = read().ok().filter(|bytes| bytes.byte_length() as usize == buffer.len());
        let bytes = bytes.ok_or_else(|| {
            io::Error::other("it was moved or changed after it was chosen; open it again")
        })?;
        Uint8Array::new(&bytes).copy_to(buffer);
        Ok(())
    }
}

pub struct RangedFile(pub String);

impl RangedFile {
    fn send(
        &self,
        method: &str,
        range: Option<&str>,
        patience: Duration,
    ) -> Result<XmlHttpRequest, JsValue> {
        let request = XmlHttpRequest::new()?;
        request.open_with_async(method, &self.0, false)?;
        // A browser keeps a large blob on disk, and a server may send the whole file.
        request.set_response_type(XmlHttpRequestResponseType::Blob);
        request.set_timeout(patience.as_millis() as u32);
        range.map_or(Ok(()), |range| request.set_request_header("Range", range))?;
        request.send().map(|()| request)
    }
}

impl Transport for RangedFile {
    fn get(&self, range: Option<&str>, may_be_whole: bool) -> Result<Reply, Failure> {
        const UNKNOWN: &str = "the server may be down, or may send no CORS headers, which \
            `recount check` does not need";
        let failure = |error: JsValue| match Reflect::get(&error, &"name".into()) {
            Ok(name) if name == "TimeoutError" => Failure::Stalled,
            _ => Failure::Connection(UNKNOWN.into()),
        };
        // A request that is waited for shows no progress, so a stall can only be guessed at.
        let request = self
            .send("GET", range, if may_be_whole { DEADLINE } else { 4 * STALL })
            .map_err(failure)?;
        let header = |name: &str| header(&request, name);
        match request.status().map_err(failure)? {
            code @ (200 | 206) => {
                let body =
                    Arc::new(BrowserFile(request.response().map_err(failure)?.unchecked_into()));
                Ok(Reply {
                    is_partial: code == 206,
                    content_range: header("content-range"),
                    etag: header("etag"),
                    body,
                })
            }
            code => {
                let now = UNIX_EPOCH + Duration::from_millis(Date::now() as u64);
                Err(Failure::of_status(code, header, now))
            }
        }
    }

    fn size(&self) -> Option<u64> {
        // A browser asks for an uncompressed response only if the request has a `Range`.
        let request = self.send("HEAD", Some("bytes=0-"), STALL).ok();
        let request = request.filter(|request| matches!(request.status(), Ok(200 | 206)))?;
        header(&request, "content-length")?.parse().ok()
    }

    fn pause(&self, duration: Duration) {
        let until_ms = Date::now() + duration.as_secs_f64() * 1000.0;
        while Date::now() < until_ms {
            nap(until_ms - Date::now());
        }
    }
}

/// Asking by name for a header that is not exposed would log an error.
fn header(request: &XmlHttpRequest, name: &str) -> Option<String> {
    let all = request.get_all_response_headers().ok()?;
    all.lines().find_map(|line| Some(line.strip_prefix(name)?.strip_prefix(':')?.trim().to_owned()))
}
