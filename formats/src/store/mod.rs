//! The duel's published stores: where their files are, and what each holds.
//!
//! Nothing here judges a store. A path is built only from names that cannot leave it.

pub mod board_entry;
pub mod canonical;
mod documents;
mod event;
mod layout;
mod local;
pub mod media;
mod pool;
mod vector;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use crate::retry::Failure;
use crate::sniff::WEB_PAGE;
pub use board_entry::BoardEntry;
pub use documents::{Head, IndexLine, Manifest, Model, Queue, Record, Scores, index_lines};
pub use event::{Event, Perturbation, Played, Unit};
pub use layout::{
    MANIFEST, REAL_TRACK, RECORDS_PER_PART, SEA_TRACK, TrackPaths, is_hash, media_path, viewer_path,
};
pub(crate) use layout::{is_own_file, roots};
pub use local::{Listing, LocalStore};
pub use pool::{Pool, PoolEntry};
pub use vector::{CHAMPIONS, Champion, Champions, RUNNING, RunningDuel};

/// What came of asking for one file.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Fetched {
    Found(ByteBuf),
    /// A 404, or not in the folder.
    Absent,
    /// Nothing is known of the file.
    Failed {
        /// Why, and what to do.
        cause: String,
        /// Some hosts answer for a missing file with a 403, or with a page of their own.
        may_mean_absent: bool,
    },
}

impl From<Failure> for Fetched {
    fn from(failure: Failure) -> Self {
        let may_mean_absent = matches!(failure, Failure::Status { code: 403, .. });
        Self::Failed { cause: failure.advice(), may_mean_absent }
    }
}

impl Fetched {
    /// An error page or a Git LFS pointer in a file's place says nothing of the real file.
    pub fn found(bytes: Vec<u8>) -> Self {
        match crate::sniff::stand_in(&bytes) {
            Some(kind) => Self::Failed {
                cause: format!("in its place is {kind}"),
                may_mean_absent: kind == WEB_PAGE,
            },
            None => Self::Found(bytes.into()),
        }
    }

    pub fn failed(cause: String) -> Self {
        Self::Failed { cause, may_mean_absent: false }
    }

    /// Whether it was found, or failed in a way that does not hint at its absence.
    pub fn may_be_there(&self) -> bool {
        !matches!(self, Self::Absent | Self::Failed { may_mean_absent: true, .. })
    }

    /// `None` if the file is absent.
    pub fn parse<T: DeserializeOwned>(&self) -> Result<Option<T>, String> {
        match self {
            Self::Found(bytes) => parse(bytes).map(Some),
            Self::Absent => Ok(None),
            Self::Failed { cause, .. } => Err(cause.clone()),
        }
    }
}

/// The path to a bad field is worked out only once the quick way has failed.
pub fn parse<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, String> {
    let quick = serde_json::from_slice(&crate::json::quote_non_finite(bytes));
    quick.or_else(|_| {
        crate::json::parse_file(utf8(bytes)?.as_bytes()).map_err(|error| error.to_string())
    })
}

pub fn utf8(bytes: &[u8]) -> Result<String, String> {
    let text = std::io::read_to_string(crate::json::records::decoded(bytes));
    let text = text.map_err(|_| "it is not UTF-8 text")?;
    crate::sniff::stand_in(text.as_bytes())
        .map_or(Ok(text), |kind| Err(format!("in its place is {kind}")))
}
