//! Listing the files that a visitor picked or dropped. Nothing is read here.

use std::collections::BTreeMap;

use formats::{is_clutter, is_unread_array};
use futures::future::join_all;
use js_sys::{Array, Promise, Reflect};
use protocol::{Listing, ListingKind};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{
    Blob, DataTransfer, File, FileList, FileSystemDirectoryEntry, FileSystemEntry,
    FileSystemFileEntry,
};

use super::Picked;
use crate::browser::describe;

/// From a file input. A folder input gives paths that begin with the folder's name.
pub fn picked(list: &FileList) -> Vec<Picked> {
    let mut inputs = Vec::new();
    let mut folders: BTreeMap<String, Vec<(String, Blob)>> = BTreeMap::new();
    for file in (0..list.length()).filter_map(|index| list.get(index)) {
        let path = Reflect::get(&file, &"webkitRelativePath".into())
            .ok()
            .and_then(|path| path.as_string());
        match path.as_deref().and_then(|path| path.split_once('/')) {
            Some((name, path)) => {
                folders.entry(name.into()).or_default().push((path.into(), file.into()))
            }
            None => inputs.push(one_file(file)),
        }
    }
    inputs.extend(folders.into_iter().map(|(name, files)| folder(name, files, Vec::new())));
    inputs
}

/// From a drop. The browser empties `transfer` when the event ends, so this is not `async fn`.
pub fn dropped(transfer: &DataTransfer) -> impl Future<Output = Vec<Picked>> + use<> {
    let list = transfer.items();
    let items = (0..list.length()).filter_map(|index| list.get(index));
    let items: Vec<_> = items
        .map(|item| (item.webkit_get_as_entry().ok().flatten(), item.get_as_file().ok().flatten()))
        .collect();
    async move {
        let mut inputs = Vec::new();
        for (entry, file) in items {
            let Some(root) = entry.filter(FileSystemEntry::is_directory) else {
                inputs.extend(file.map(one_file));
                continue;
            };
            inputs.push(walk(root).await);
        }
        inputs
    }
}

fn one_file(file: File) -> Picked {
    Picked {
        listing: Listing { name: file.name(), kind: ListingKind::File },
        files: vec![file.into()],
    }
}

fn folder(name: String, files: Vec<(String, Blob)>, errors: Vec<(String, String)>) -> Picked {
    let (paths, files) = files.into_iter().unzip();
    Picked { listing: Listing { name, kind: ListingKind::Folder { paths, errors } }, files }
}

/// Lists `root` recursively. An unreadable entry is recorded, and the others are still listed.
async fn walk(root: FileSystemEntry) -> Picked {
    let (name, mut files, mut errors) = (root.name(), Vec::new(), Vec::new());
    let mut folders = vec![(String::new(), root)];
    while let Some((prefix, folder)) = folders.pop() {
        let mut entries = list(folder.unchecked_ref()).await.unwrap_or_else(|error| {
            errors.push((prefix.trim_end_matches('/').to_owned(), describe(&error)));
            Vec::new()
        });
        // A buffer's pictures are a file for each step, and asking for each takes far too long.
        let is_metadata = |entry: &FileSystemEntry| entry.name() == ".zarray";
        if entries.iter().any(is_metadata) && is_unread_array(prefix.trim_end_matches('/')) {
            entries.retain(is_metadata);
        }
        let (inner, plain): (Vec<_>, Vec<_>) =
            entries.into_iter().partition(FileSystemEntry::is_directory);
        folders
            .extend(inner.into_iter().map(|entry| (format!("{prefix}{}/", entry.name()), entry)));
        let open = |entry: &FileSystemEntry| {
            let entry: &FileSystemFileEntry = entry.unchecked_ref();
            JsFuture::from(Promise::new(&mut |resolve, reject| {
                entry.file_with_callback_and_callback(&resolve, &reject)
            }))
        };
        for (entry, blob) in plain.iter().zip(join_all(plain.iter().map(open)).await) {
            let path = format!("{prefix}{}", entry.name());
            match blob {
                Ok(blob) => files.push((path, blob.unchecked_into())),
                Err(error) => errors.push((path, describe(&error))),
            }
        }
    }
    folder(name, files, errors)
}

async fn list(folder: &FileSystemDirectoryEntry) -> Result<Vec<FileSystemEntry>, JsValue> {
    let reader = folder.create_reader();
    let mut entries = Vec::new();
    // Each call gives only some of the entries, and the last gives none.
    loop {
        let next = Promise::new(&mut |resolve, reject| {
            if let Err(error) = reader.read_entries_with_callback_and_callback(&resolve, &reject) {
                _ = reject.call1(&JsValue::NULL, &error);
            }
        });
        let some: Array = JsFuture::from(next).await?.unchecked_into();
        if some.length() == 0 {
            return Ok(entries);
        }
        entries.extend(
            some.iter()
                .map(FileSystemEntry::unchecked_from_js)
                .filter(|entry| !is_clutter(&entry.name())),
        );
    }
}
