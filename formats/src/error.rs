use std::fmt::Display;

use serde::{Deserialize, Serialize};
use sim_core::draw::InvalidRecording;

use crate::episode::{Item, Origin};
use crate::limits::{MAX_LISTED_ERRORS, MAX_PIECE_BYTES, MEGABYTE};

macro_rules! invalid {
    ($($format:tt)*) => { $crate::error::Error::Invalid(format!($($format)*)) };
}
pub(crate) use invalid;

pub type Result<T> = std::result::Result<T, Error>;

/// Why something could not be read. The text completes a sentence that begins with its place.
#[derive(Clone, Debug, Serialize, Deserialize, thiserror::Error)]
pub enum Error {
    /// Sound as far as we can tell, but not ours. In a folder, such a file is passed over.
    #[error("{0}")]
    OtherKind(String),
    /// A format that we recognize but cannot score: what it is, and the next step. In a directory,
    /// such a file is skipped with a warning, unless it is known to hold episodes.
    #[error("{0}")]
    Unsupported(String),
    #[error("{0}")]
    Invalid(String),
}

impl Error {
    pub(crate) fn too_large() -> Self {
        invalid!("it is larger than the limit of {} MB", MAX_PIECE_BYTES / MEGABYTE)
    }
}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        invalid!("it could not be read: {error}")
    }
}

impl From<InvalidRecording> for Error {
    fn from(error: InvalidRecording) -> Self {
        Self::Invalid(error.to_string())
    }
}

pub trait Within<T> {
    /// Names the part of a file that an error is about.
    fn within(self, place: impl Display) -> Result<T>;
}

impl<T, E: Into<Error>> Within<T> for std::result::Result<T, E> {
    fn within(self, place: impl Display) -> Result<T> {
        self.map_err(|error| invalid!("{place}: {}", error.into()))
    }
}

/// The errors of one file that holds many episodes.
pub struct ErrorList<'a> {
    origin: &'a Origin,
    messages: Vec<String>,
    count: usize,
}

impl<'a> ErrorList<'a> {
    pub fn new(origin: &'a Origin) -> Self {
        Self { origin, messages: Vec::new(), count: 0 }
    }

    pub fn push(&mut self, place: impl Display, error: &Error) {
        self.count += 1;
        if !self.is_overfull() {
            self.messages.push(format!("{}, {place}: {error}.", self.origin));
        }
    }

    pub fn is_overfull(&self) -> bool {
        self.count > MAX_LISTED_ERRORS
    }

    pub fn emit(self, emit: &mut dyn FnMut(Item)) {
        let unlisted_count = self.count - self.messages.len();
        for message in self.messages {
            emit(Item::Error { origin: self.origin.clone(), message });
        }
        if unlisted_count > 0 {
            emit(Item::UnlistedErrors { origin: self.origin.clone(), count: unlisted_count });
        }
    }
}
