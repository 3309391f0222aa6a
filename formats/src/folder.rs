//! Files by path, opened only when wanted. Folders on disk, dropped folders and zips all are one.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::io;
use std::sync::Arc;

use crate::error::Result;
use crate::source::{ByteSource, read_whole};

/// Where `recount publish` prepares a store's files.
pub const WORK_FOLDER: &str = ".recount-work";

type Open = dyn Fn(usize) -> io::Result<Arc<dyn ByteSource>> + Send + Sync;

pub struct Folder {
    index_by_path: BTreeMap<String, usize>,
    /// Why an entry is unreadable, by path. It may be a directory whose contents are unknown.
    errors_by_path: BTreeMap<String, String>,
    open: Box<Open>,
}

impl Folder {
    /// `paths` have `/` between their parts, and `open` takes an index into them. A path that
    /// occurs twice is ambiguous, and so unreadable.
    pub fn new(
        paths: impl IntoIterator<Item = String>,
        open: impl Fn(usize) -> io::Result<Arc<dyn ByteSource>> + Send + Sync + 'static,
    ) -> Self {
        let (mut index_by_path, mut errors_by_path) = (BTreeMap::new(), BTreeMap::new());
        for (index, path) in paths.into_iter().enumerate().filter(|(_, path)| is_included(path)) {
            match index_by_path.entry(path) {
                Entry::Vacant(entry) => _ = entry.insert(index),
                Entry::Occupied(entry) => {
                    let cause = "two files have this path; rename one";
                    errors_by_path.insert(entry.key().clone(), cause.to_owned());
                }
            }
        }
        Self { index_by_path, errors_by_path, open: Box::new(open) }
    }

    /// Adds entries that could not be listed, each as a path and the cause. Opening such a path,
    /// or any path below it, fails with that cause, so that its files never count as absent.
    pub fn with_errors(mut self, errors: impl IntoIterator<Item = (String, String)>) -> Self {
        for (path, cause) in errors.into_iter().filter(|(path, _)| is_included(path)) {
            self.index_by_path.insert(path.clone(), usize::MAX);
            self.errors_by_path.insert(path, cause);
        }
        self
    }

    /// Why `path`, or a directory above it, is unreadable.
    pub fn find_error(&self, path: &str) -> Option<&str> {
        let ancestors = path.match_indices('/').map(|(end, _)| &path[..end]);
        let mut prefixes = ["", path].into_iter().chain(ancestors);
        prefixes.find_map(|prefix| self.errors_by_path.get(prefix)).map(String::as_str)
    }

    /// In the order of their bytes, which is the same everywhere.
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.index_by_path.keys().map(String::as_str)
    }

    /// Relative to `root`, which is empty or ends in a slash.
    pub(crate) fn paths_under<'a>(&'a self, root: &'a str) -> impl Iterator<Item = &'a str> {
        self.index_by_path
            .range(root.to_owned()..)
            .map_while(move |(path, _)| path.strip_prefix(root))
    }

    pub(crate) fn contains(&self, path: &str) -> bool {
        self.index_by_path.contains_key(path) || self.find_error(path).is_some()
    }

    pub fn open(&self, path: &str) -> io::Result<Arc<dyn ByteSource>> {
        if let Some(cause) = self.find_error(path) {
            return Err(io::Error::other(cause));
        }
        (self.open)(*self.index_by_path.get(path).ok_or(io::ErrorKind::NotFound)?)
    }

    /// `None` if there is no such file.
    pub(crate) fn read(&self, path: &str) -> Result<Option<Vec<u8>>> {
        self.contains(path).then(|| read_whole(&*self.open(path)?)).transpose()
    }
}

fn is_included(path: &str) -> bool {
    !path.ends_with('/') && !path.split('/').any(is_clutter)
}

/// Whether a file or folder of this name is left by a tool. Some hold stale copies of files.
pub fn is_clutter(name: &str) -> bool {
    const NAMES: [&str; 9] = [
        WORK_FOLDER,
        crate::index::FILE_NAME,
        "__MACOSX",
        ".DS_Store",
        "Thumbs.db",
        "desktop.ini",
        ".git",
        ".cache",
        ".ipynb_checkpoints",
    ];
    name.starts_with("._") || NAMES.contains(&name)
}

pub(crate) fn has_ending(path: &str, endings: &[&str]) -> bool {
    let path = path.to_ascii_lowercase();
    endings.iter().any(|ending| path.ends_with(ending))
}
