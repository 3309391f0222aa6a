//! When to ask a server again, and what to tell the reader. The command line and the page share it.

use std::time::{Duration, SystemTime};

use crate::limits::MEGABYTE;

/// A server that sends nothing for this long has stalled.
pub const STALL: Duration = Duration::from_secs(15);
/// No one file may take longer, however steadily it trickles.
pub const DEADLINE: Duration = Duration::from_secs(600);
/// Requests under way at once.
pub const CONNECTIONS: usize = 4;
/// After this many files in a row have failed, the server is left alone.
pub const FAILURES_IN_A_ROW: usize = 6;
pub const GAVE_UP: &str = "it was not asked for, since the server kept failing; try again later";

const RETRIES: u32 = 3;
/// Hugging Face counts requests over five minutes.
const MAX_WAIT: Duration = Duration::from_secs(330);

/// Why a request gave no file. In a store a 404 is no failure: it says that the file is absent.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Failure {
    Status {
        code: u16,
        retry_after: Option<Duration>,
    },
    Connection(String),
    Stalled,
    TooLarge {
        limit_bytes: usize,
    },
    /// The server answered, but the browser may not show the page what it said.
    NoCors,
    /// The client's own settings or storage failed, so a retry cannot help. With the cause.
    Local(String),
}

impl Failure {
    /// A response with the error status `code`, received at `now`. A date in `Retry-After` counts
    /// from the response's `Date`, if it has one, since the two clocks may differ.
    pub fn of_status(code: u16, header: impl Fn(&str) -> Option<String>, now: SystemTime) -> Self {
        let parse_secs = |text: &str| text.trim().parse().ok().map(Duration::from_secs);
        let parse_date = |text: &str| httpdate::parse_http_date(text).ok();
        let read_retry_after = || {
            let text = header("retry-after")?;
            let sent_at = header("date").and_then(|date| parse_date(&date)).unwrap_or(now);
            parse_secs(&text).or_else(|| parse_date(&text)?.duration_since(sent_at).ok())
        };
        let read_rate_limit = || {
            let text = header("ratelimit")?;
            parse_secs(text.split(';').find_map(|part| part.trim().strip_prefix("t="))?)
        };
        Self::Status { code, retry_after: read_retry_after().or_else(read_rate_limit) }
    }

    /// How long to wait before trying again, having retried this often. `None` means stop.
    pub fn wait(&self, retries: u32) -> Option<Duration> {
        let backoff = Duration::from_millis(400 << retries.min(RETRIES));
        match self {
            _ if retries >= RETRIES => None,
            Self::Status { code: 408 | 429 | 500..=599, retry_after } => {
                Some(retry_after.unwrap_or_default().max(backoff)).filter(|&wait| wait <= MAX_WAIT)
            }
            Self::Connection(_) => Some(backoff),
            Self::Stalled => (retries == 0).then_some(backoff),
            Self::Status { .. } | Self::TooLarge { .. } | Self::NoCors | Self::Local(_) => None,
        }
    }

    /// The cause, and what the reader can do.
    pub fn advice(&self) -> String {
        const COPY: &str = "download a copy and open that";
        match self {
            Self::Status { code: 429, .. } => {
                format!("the server is limiting requests (429); wait a few minutes, or {COPY}")
            }
            Self::Status { code: code @ (401 | 403), .. } => {
                format!(
                    "the server refused it ({code}); check the address, or if it is private, {COPY}"
                )
            }
            Self::Status { code: 404, .. } => "the server has no such file (404)".into(),
            Self::Status { code, .. } => format!("the server answered {code}; try again later"),
            Self::Connection(cause) => {
                format!("the connection failed ({cause}); check the address and the network")
            }
            Self::Stalled => format!("the server stopped answering; try again later, or {COPY}"),
            Self::TooLarge { limit_bytes } => {
                format!("it is larger than the limit of {} MB", limit_bytes / MEGABYTE)
            }
            Self::Local(cause) => cause.clone(),
            Self::NoCors => format!(
                "the server sends no CORS headers, so no other site's page may read it; use `recount check`, or {COPY}"
            ),
        }
    }
}
