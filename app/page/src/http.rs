//! Plain GETs, retried politely. They carry no cookie and need no CORS preflight.

use std::cell::Cell;
use std::time::{Duration, UNIX_EPOCH};

use formats::download::Download;
use formats::retry::{DEADLINE, FAILURES_IN_A_ROW, Failure, GAVE_UP, STALL};
use formats::store::Fetched;
use js_sys::{Date, Promise, Uint8Array};
use leptos::prelude::*;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{
    AbortController, Headers, ReadableStreamDefaultReader, ReadableStreamReadResult,
    ReferrerPolicy, RequestCache, RequestCredentials, RequestInit, RequestMode, Response,
};

use crate::browser::{describe, now_ms, sleep};

#[derive(Default)]
pub struct Client {
    /// When one request is told to wait, they all do.
    quiet_until_ms: Cell<f64>,
    failures_in_a_row: Cell<usize>,
}

impl Client {
    /// Lets a server that kept failing be asked again.
    pub fn forgive(&self) {
        self.failures_in_a_row.set(0);
    }

    /// `on_wait` is told of each pause before a retry, and of its end.
    pub async fn fetch(
        &self,
        url: &str,
        limit_bytes: usize,
        on_wait: &dyn Fn(Duration),
    ) -> Fetched {
        let mut download = Download::new(limit_bytes);
        loop {
            if let Ok(pause) =
                Duration::try_from_secs_f64((self.quiet_until_ms.get() - now_ms()) / 1000.0)
            {
                on_wait(pause);
                sleep(pause).await;
                on_wait(Duration::ZERO);
            }
            if self.failures_in_a_row.get() >= FAILURES_IN_A_ROW {
                return Fetched::failed(GAVE_UP.into());
            }
            let failure = match get(url, &mut download).await {
                Ok(fetched) => {
                    self.forgive();
                    return fetched;
                }
                Err(failure) => failure,
            };
            let Some(wait) = download.wait_after(&failure) else {
                self.failures_in_a_row.update(|count| count + 1);
                return failure.into();
            };
            self.quiet_until_ms.update(|until| until.max(now_ms() + wait.as_secs_f64() * 1000.0));
        }
    }
}

async fn get(url: &str, download: &mut Download) -> Result<Fetched, Failure> {
    let (request, started_ms) = (Request::new()?, now_ms());
    let sent = request.send(url, RequestMode::Cors, download.range());
    let response: Response = match request.wait_for(sent).await {
        Ok(response) => response.unchecked_into(),
        // A browser gives one error for both, but a server that is there answers an opaque request.
        Err(Failure::Connection(_))
            if download.range().is_none()
                && request.wait_for(request.send(url, RequestMode::NoCors, None)).await.is_ok() =>
        {
            return Err(Failure::NoCors);
        }
        Err(failure) => return Err(failure),
    };
    let now = UNIX_EPOCH + Duration::from_millis(Date::now() as u64);
    if !download.begin(response.status(), |name| response.headers().get(name).ok()?, now)? {
        return Ok(Fetched::Absent);
    }
    let Some(body) = response.body() else { return Ok(download.finish()) };
    let reader: ReadableStreamDefaultReader = body.get_reader().unchecked_into();
    loop {
        let piece: ReadableStreamReadResult =
            request.wait_for(reader.read()).await?.unchecked_into();
        if piece.get_done() == Some(true) {
            return Ok(download.finish());
        }
        download.add(&piece.get_value().unchecked_into::<Uint8Array>().to_vec())?;
        if now_ms() - started_ms > DEADLINE.as_secs_f64() * 1000.0 {
            return Err(Failure::Stalled);
        }
    }
}

/// Dropping it ends whatever is still being sent.
struct Request(AbortController);

impl Request {
    fn new() -> Result<Self, Failure> {
        AbortController::new().map(Self).map_err(|error| Failure::Connection(describe(&error)))
    }

    fn send(&self, url: &str, mode: RequestMode, range: Option<String>) -> Promise {
        let options = RequestInit::new();
        options.set_mode(mode);
        options.set_credentials(RequestCredentials::Omit);
        options.set_referrer_policy(ReferrerPolicy::NoReferrer);
        // A cached index beside a fresh head would look like a fault.
        options.set_cache(RequestCache::NoCache);
        if let Some(range) = range
            && let Ok(headers) = Headers::new()
            && headers.set("Range", &range).is_ok()
        {
            options.set_headers(&headers);
            options.set_cache(RequestCache::NoStore);
        }
        options.set_signal(Some(&self.0.signal()));
        window().fetch_with_str_and_init(url, &options)
    }

    async fn wait_for(&self, promise: Promise) -> Result<JsValue, Failure> {
        let controller = self.0.clone();
        let timer = set_timeout_with_handle(move || controller.abort(), STALL);
        let result = JsFuture::from(promise).await;
        _ = timer.map(|timer| timer.clear());
        result.map_err(|error| {
            if self.0.signal().aborted() {
                Failure::Stalled
            } else {
                Failure::Connection(describe(&error))
            }
        })
    }
}

impl Drop for Request {
    fn drop(&mut self) {
        self.0.abort();
    }
}

/// A whole file that must be there.
pub async fn download(url: &str) -> Result<Vec<u8>, String> {
    match Client::default().fetch(url, formats::limits::MAX_PIECE_BYTES, &drop).await {
        Fetched::Found(bytes) => Ok(bytes.into_vec()),
        Fetched::Absent => Err(Failure::Status { code: 404, retry_after: None }.advice()),
        Fetched::Failed { cause, .. } => Err(cause),
    }
}
