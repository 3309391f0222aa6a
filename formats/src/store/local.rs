//! A store in a folder or a zip.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Fetched;
use crate::episode::Origin;
use crate::folder::Folder;
use crate::limits::MAX_STORE_FILE_BYTES;
use crate::retry::Failure;
use crate::source::read_start;

#[derive(Clone)]
pub struct LocalStore {
    pub origin: Origin,
    folder: Arc<Folder>,
    root: String,
}

/// What a folder shows and an address cannot.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Listing {
    /// Every path of the store but the clips'.
    pub paths: BTreeSet<String>,
    pub has_media: bool,
}

impl LocalStore {
    pub fn new(folder: Arc<Folder>, root: &str, folder_origin: &Origin) -> Self {
        Self { origin: folder_origin.join(root), folder, root: root.to_owned() }
    }

    pub fn listing(&self) -> Listing {
        let paths = || self.folder.paths().filter_map(|path| path.strip_prefix(&self.root));
        Listing {
            paths: paths()
                .filter(|path| !path.starts_with("media/") && !path.starts_with("viewer/"))
                .map(String::from)
                .collect(),
            has_media: paths().any(|path| path.starts_with("media/")),
        }
    }

    pub fn contains(&self, path: &str) -> bool {
        self.folder.contains(&format!("{}{path}", self.root))
    }

    pub fn fetch(&self, path: &str) -> Fetched {
        if !self.contains(path) {
            return Fetched::Absent;
        }
        let read = || {
            let source = self
                .folder
                .open(&format!("{}{path}", self.root))
                .map_err(|error| error.to_string())?;
            if source.size() > MAX_STORE_FILE_BYTES as u64 {
                return Err(Failure::TooLarge { limit_bytes: MAX_STORE_FILE_BYTES }.advice());
            }
            read_start(&*source, MAX_STORE_FILE_BYTES).map_err(|error| error.to_string())
        };
        read().map_or_else(Fetched::failed, Fetched::found)
    }
}
