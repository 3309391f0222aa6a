//! Bytes to episodes and claims: one module per format, all over [`ByteSource`].
//!
//! [`Reader`] works out what each input is from its content. Whatever cannot be read becomes an
//! [`Item::Error`], and reading goes on.

pub mod address;
mod archive;
mod cache;
pub mod chamber;
mod demonstration_npz;
pub mod download;
mod dtype;
mod episode;
mod episode_file;
mod error;
mod folder;
mod hdf5;
pub mod index;
mod json;
pub mod libero;
pub mod limits;
mod mjcf;
mod npy;
mod npz;
pub mod own_world;
mod pickle;
mod reader;
pub mod real;
pub mod remote;
mod replay_buffer;
pub mod retry;
mod rows;
mod rule_sheet;
mod sniff;
mod source;
pub mod store;
mod survey;
mod zarr;

pub use episode::{Claim, Content, Drawing, Episode, Item, Origin, Role, UNREAD_CLAIM};
pub use error::Error;
pub use folder::{Folder, WORK_FOLDER, is_clutter};
pub use json::records::decoded;
pub use reader::{Found, Input, ReadDemos, Reader, Reopen};
pub use replay_buffer::is_unread_array;
pub use rule_sheet::{EpisodeRules, RuleSheet, UNUSED_RULE_SHEET};
pub use source::{BlockReader, ByteSource, read_whole};
