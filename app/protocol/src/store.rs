//! What the page asks of an auditor. The page fetches, and the auditor judges.

use audit::store::ClipStatus;
use audit::store::own::Job;
use formats::Origin;
use formats::store::{Fetched, Listing, TrackPaths};
use serde::{Deserialize, Serialize};

use crate::ByteBuf;

#[derive(Serialize, Deserialize)]
pub enum Request {
    /// Comes first. Answered with a `Result<Store, String>`.
    Setup(Box<Setup>),
    /// Answered as `Track::head` is kept.
    Head(Fetched),
    /// Answered as `Track::queue` is kept.
    Queue(Fetched),
    /// Answered as `Store::champions` is kept.
    Champions(Fetched),
    /// Answered with an `Option<RunningDuel>`.
    Running(Fetched),
    /// Answered with an `IndexPart`.
    Part { paths: TrackPaths, number: u64, file: Fetched },
    /// Answered with an `Audited`.
    Record { paths: TrackPaths, text: String, event: Option<Fetched>, with_sheet: bool },
    /// Answered with a `ClipStatus`.
    Clip { path: String, file: Fetched },
    /// Answered with a `Rerun`.
    Weigh(Box<Job>, Vec<Gathered>),
    /// Needs no store. Answered with a `Result` of what [`crate::ListingKind::Rules`] holds.
    EpisodeRules { sheet: String, bytes: ByteBuf },
}

#[derive(Serialize, Deserialize)]
pub struct Setup {
    pub origin: Origin,
    pub listing: Option<Listing>,
    pub manifest: Fetched,
    pub key: Option<String>,
    /// Each with its file's name.
    pub pool: Option<(String, ByteBuf)>,
    pub rule_sheet: Option<(String, ByteBuf)>,
}

/// An `audit::store::own::Gathered`, which the page carries unopened.
#[derive(Serialize, Deserialize)]
pub struct Gathered {
    pub status: ClipStatus,
    pub parts: Vec<ByteBuf>,
    pub papers: Option<ByteBuf>,
}
