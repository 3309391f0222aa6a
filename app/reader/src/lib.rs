//! The worker that reads the visitor's files.

mod demos;
mod sources;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io;
use std::sync::{Arc, OnceLock};

use formats::real::{self, Papers};
use formats::remote::Fetcher;
use formats::store::LocalStore;
use formats::{
    ByteSource, Error, Folder, Found, Input, Item, Origin, Reader, Reopen, index, remote,
};
use js_sys::Uint8Array;
use protocol::{ByteBuf, Listing, ListingKind, Media, ReadBatch, ReadRequest, decode, encode};
use wasm_bindgen::prelude::*;
use web_sys::{Blob, DedicatedWorkerGlobalScope};

use sources::{BrowserFile, RangedFile};

const BATCH_ITEMS: usize = 64;
/// A demo or two, so that checking starts while a large file is still being read.
const BATCH_BYTES: usize = 256 * 1024;

static STORE: OnceLock<LocalStore> = OnceLock::new();

thread_local! {
    static PICTURE_FILES: RefCell<BTreeMap<Origin, Reopen>> = RefCell::default();
    static OPEN_FILE: RefCell<Option<(Origin, Arc<dyn ByteSource>)>> = RefCell::default();
}

/// Called by `worker.js` for each message, which posts what is returned.
#[wasm_bindgen]
pub fn handle(message: &[u8], files: Vec<Blob>) -> Result<Vec<u8>, JsError> {
    Ok(match decode(message)? {
        ReadRequest::Items(listings) => encode(&read_items(listings, files)),
        ReadRequest::Store(listings, name) => {
            let is_wanted = |store: &LocalStore| {
                name.as_ref().is_none_or(|name| *name == store.origin.to_string())
            };
            let store = read(listings, files, &mut drop).0.into_iter().find(is_wanted);
            encode(
                &store
                    .map(|store| STORE.get_or_init(|| store))
                    .map(|store| (&store.origin, store.listing())),
            )
        }
        ReadRequest::Pictures { file, demo, state } => {
            from_file(file, |source| demos::pictures(&*source, demo, state))
        }
        ReadRequest::GoalPictures { file, wanted } => {
            from_file(file, |source| real::pictures(source, &wanted))
        }
        ReadRequest::Whole(file) => {
            from_file(file, |source| formats::read_whole(&*source).map(ByteBuf::from))
        }
        ReadRequest::Media(path, bytes) => {
            let (items, papers) = formats::store::media::read(&path, bytes.into_vec(), demos::read);
            let items = items.iter().map(|item| encode(item).into()).collect();
            encode(&Media { items, papers: (!papers.is_empty()).then(|| encode(&papers).into()) })
        }
        ReadRequest::File(path) => {
            encode(&STORE.get().ok_or_else(|| JsError::new("no store is open"))?.fetch(&path))
        }
    })
}

/// Batches are posted as they fill, and the last is returned.
fn read_items(listings: Vec<Listing>, files: Vec<Blob>) -> ReadBatch {
    let scope: DedicatedWorkerGlobalScope = js_sys::global().unchecked_into();
    let mut batch = ReadBatch::default();
    let (stores, papers) = read(listings, files, &mut |item| {
        batch.items.push((encode(&item).into(), audit::unchecked(&item)));
        if batch.items.len() == BATCH_ITEMS
            || batch.items.iter().map(|(item, _)| item.len()).sum::<usize>() > BATCH_BYTES
        {
            let bytes = Uint8Array::from(&encode(&std::mem::take(&mut batch))[..]);
            scope.post_message(&bytes).unwrap_throw();
        }
    });
    ReadBatch {
        is_last: true,
        papers: (!papers.is_empty()).then(|| encode(&papers).into()),
        has_pictures: PICTURE_FILES.with_borrow(|files| !files.is_empty()),
        stores: stores.iter().map(|store| store.origin.to_string()).collect(),
        ..batch
    }
}

fn read(
    listings: Vec<Listing>,
    files: Vec<Blob>,
    emit: &mut dyn FnMut(Item),
) -> (Vec<LocalStore>, Papers) {
    let mut files = files.into_iter();
    let input = |Listing { name, kind }| {
        let input = match kind {
            ListingKind::File => {
                Ok(Input::File(Arc::new(BrowserFile(files.next().unwrap_throw()))))
            }
            ListingKind::Folder { paths, errors } => {
                let blobs: Vec<_> = files.by_ref().take(paths.len()).collect();
                let directory = Folder::new(paths, move |index| {
                    Ok(Arc::new(BrowserFile(blobs[index].clone())))
                });
                Ok(Input::Folder(Arc::new(directory.with_errors(errors))))
            }
            ListingKind::Remote { url } => remote::open(RangedFile(url)).map(Input::File),
            ListingKind::Indexed { root } => Fetcher::default()
                .whole(&RangedFile(format!("{root}{}", index::FILE_NAME)))
                .map_err(|error| {
                    io::Error::other(format!(
                        "its {} is needed, which `recount index` writes, but {error}",
                        index::FILE_NAME
                    ))
                })
                .and_then(|file| formats::read_whole(&*file).map_err(io::Error::other))
                .and_then(|listing| index::open(&root, &listing, |url| RangedFile(url.to_owned())))
                .map(|folder| Input::Folder(Arc::new(folder))),
            ListingKind::Rules(limits) => Ok(Input::Rules(decode(&limits).unwrap_throw())),
            ListingKind::Failed { cause } => Err(io::Error::other(cause)),
        };
        (name, input)
    };
    let Found { stores, picture_files, papers } =
        Reader::read(listings.into_iter().map(input).collect(), demos::read, emit);
    PICTURE_FILES.set(picture_files);
    (stores.concat(), papers)
}

fn from_file<T: serde::Serialize>(
    file: Origin,
    read: impl FnOnce(Arc<dyn ByteSource>) -> Result<T, Error>,
) -> Vec<u8> {
    // An entry of a zip is inflated whole, so the last file that was asked about is kept.
    let source = match OPEN_FILE.take() {
        Some((open, source)) if open == file => Ok(source),
        _ => PICTURE_FILES.with_borrow(|files| {
            files.get(&file).map_or(Err(io::ErrorKind::NotFound.into()), |open| open())
        }),
    };
    OPEN_FILE.set(source.as_ref().ok().map(|source| (file, Arc::clone(source))));
    encode(&source.map_err(Error::from).and_then(read).map_err(|error| error.to_string()))
}
