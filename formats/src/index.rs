//! The list of a folder's files, since static hosts give none. `recount index` writes it.

use std::io;

use serde::{Deserialize, Serialize};

use crate::address::Address;
use crate::error::{Result, invalid};
use crate::folder::{Folder, has_ending};
use crate::json::{self, Whole};
use crate::limits::MAX_INDEXED_FILES;
use crate::remote::{self, Transport};
use crate::store::{Fetched, Manifest};

pub const FILE_NAME: &str = "recount-index.json";
const VERSION: u32 = 1;
/// These are read from end to end, and a server may compress them.
const WHOLE_ENDINGS: [&str; 8] =
    [".csv", ".tsv", ".json", ".jsonl", ".ndjson", ".npz", ".npy", ".zip"];

#[derive(Serialize, Deserialize)]
struct Index<V> {
    index_version: V,
    files: Vec<String>,
}

/// Whether to look for an index at a URL, given the result of fetching its `manifest.json`. Other
/// tools write files of that name too, so only a store's manifest rules an index out.
pub fn is_worth_fetching(manifest: &Fetched) -> bool {
    let is_of_store = |it: Manifest| it.validator_key.is_some() || it.spec_version.is_some();
    match manifest {
        Fetched::Found(bytes) => !serde_json::from_slice(bytes).is_ok_and(is_of_store),
        _ => !manifest.may_be_there(),
    }
}

/// Hidden files are left out, since their names would be published.
pub fn listed(folder: &Folder) -> impl Iterator<Item = &str> {
    let is_hidden =
        |part: &str| part.starts_with('.') && ![".zarray", ".zattrs", ".zgroup"].contains(&part);
    folder.paths().filter(move |path| !path.split('/').any(is_hidden))
}

/// The text of a folder's index, and how many files it lists.
pub fn write(folder: &Folder) -> (String, usize) {
    let files: Vec<_> = listed(folder).map(String::from).collect();
    let count = files.len();
    (
        serde_json::to_string_pretty(&Index { index_version: VERSION, files }).unwrap_or_default()
            + "\n",
        count,
    )
}

/// The folder at `root`, which ends with a slash. Each file is fetched when it is opened.
pub fn open<T: Transport>(
    root: &str,
    index: &[u8],
    transport: impl Fn(&str) -> T + Send + Sync + 'static,
) -> io::Result<Folder> {
    let paths = paths(index).map_err(|error| io::Error::other(format!("{FILE_NAME}: {error}")))?;
    let urls: Vec<_> =
        paths.iter().map(|path| format!("{root}{}", Address::escape(path))).collect();
    let fetcher = remote::Fetcher::default();
    Ok(Folder::new(paths, move |at| match has_ending(&urls[at], &WHOLE_ENDINGS) {
        true => fetcher.whole(&transport(&urls[at])),
        false => remote::open(transport(&urls[at])),
    }))
}

fn paths(index: &[u8]) -> Result<Vec<String>> {
    let Index { index_version: Whole(version), files } = json::parse_file(index)?;
    let leaves_the_folder =
        |path: &&String| path.split('/').any(|part| ["", ".", ".."].contains(&part));
    match files.iter().find(leaves_the_folder) {
        _ if version != VERSION => {
            Err(invalid!("its version is {version}, and this Recount reads version {VERSION}"))
        }
        _ if files.len() > MAX_INDEXED_FILES => {
            Err(invalid!("it lists over {MAX_INDEXED_FILES} files"))
        }
        Some(path) => Err(invalid!("it lists {path:?}, which is not a path within the folder")),
        None => Ok(files),
    }
}
