//! The messages between the page and its workers, encoded with postcard.
//!
//! The reader turns files into items. The page keeps each item as it came, and passes it to a
//! checker to be scored or replayed.

pub mod chamber;
pub mod draw;
pub mod place;
pub mod real;
pub mod store;
pub mod takes;

use audit::Part;
use formats::Origin;
use formats::libero::TaskFile;
use formats::real::LargeArray;
use serde::{Deserialize, Serialize};
pub use serde_bytes::ByteBuf;
pub use viewer_protocol::{decode, encode};

/// An encoded `formats::Item`.
pub type ItemBytes = ByteBuf;

/// One input for the reader. Its files travel beside the message, in the same order.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Listing {
    pub name: String,
    pub kind: ListingKind,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum ListingKind {
    File,
    Folder {
        paths: Vec<String>,
        /// The path of each unreadable entry, and the cause.
        errors: Vec<(String, String)>,
    },
    /// To be read by range.
    Remote {
        url: String,
    },
    /// A folder at an address, with an index.
    Indexed {
        root: String,
    },
    /// Encoded `formats::EpisodeRules`, from the visitor's own rule sheet.
    Rules(ByteBuf),
    /// The browser would not list it.
    Failed {
        cause: String,
    },
}

#[derive(Serialize, Deserialize)]
pub enum ReadRequest {
    /// Answered with [`ReadBatch`]es.
    Items(Vec<Listing>),
    /// Opens the store of this name, or the first. Answered with its `Origin` and `Listing`, if any.
    Store(Vec<Listing>, Option<String>),
    /// A file of the open store. Answered with a `Fetched`.
    File(String),
    /// After `Items`: what a demo's cameras saw at a state. Answered with a `Result` of `Picture`s.
    Pictures { file: Origin, demo: String, state: usize },
    /// After `Items`: pictures of a goals file, each with a name. Answered in the same way.
    GoalPictures { file: Origin, wanted: Vec<(String, LargeArray)> },
    /// One file of a store's evidence, by its path. Answered with a [`Media`].
    Media(String, ByteBuf),
    /// After `Items`: a video. Answered with a `Result` of its bytes.
    Whole(Origin),
}

#[derive(Default, Serialize, Deserialize)]
pub struct Media {
    pub items: Vec<ItemBytes>,
    /// Any encoded `formats::real::Papers`.
    pub papers: Option<ByteBuf>,
}

/// From the reader to the HDF5 module, about the file that it lends.
#[derive(Serialize, Deserialize)]
pub enum DemosRequest {
    Items(Origin, Vec<TaskFile>),
    Pictures { demo: String, state: usize },
}

#[derive(Default, Serialize, Deserialize)]
pub struct ReadBatch {
    /// Each with the part that it has until it is checked, so that the page need not decode it.
    pub items: Vec<(ItemBytes, Part)>,
    pub is_last: bool,
    /// In the last batch: the stores that were found, by name.
    pub stores: Vec<String>,
    /// In the last batch: whether the reader may yet be asked for pictures.
    pub has_pictures: bool,
    /// In the last batch: any encoded `formats::real::Papers`.
    pub papers: Option<ByteBuf>,
}

#[derive(Serialize, Deserialize)]
pub enum Request {
    /// Answered with a [`Row`] for each.
    Check(Vec<ItemBytes>),
    /// Answered with its `Part`, encoded for an auditor, and any [`draw::Thumbnail`].
    Evidence(ItemBytes),
    /// Answered with a [`draw::Scene`].
    Scene(draw::Subject),
    /// Answered with the [`draw::Frame`] after this many steps.
    Frame(draw::Subject, usize),
    /// Answered with a [`place::Replay`].
    Placement(ItemBytes),
    /// Answered with a [`real::Replay`].
    Trial(ItemBytes),
    /// Answered with a [`chamber::Replay`].
    Chamber(ItemBytes),
    /// Ahead of need. Answered with nothing.
    FetchPhysics,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Row {
    pub part: Part,
    pub thumbnail: Option<draw::Thumbnail>,
}
