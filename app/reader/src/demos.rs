//! The way to the HDF5 reader, which is a module of its own.

use std::io;
use std::sync::Arc;

use formats::libero::{Picture, TaskFile};
use formats::{ByteSource, Error, Item, Origin};
use js_sys::Uint8Array;
use protocol::{DemosRequest, decode, encode};
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// In `worker.js`. It fetches the module the first time.
    #[wasm_bindgen(catch, js_name = askBeside)]
    fn ask_beside(
        module: &str,
        request: &[u8],
        size: f64,
        read: &dyn Fn(f64, Uint8Array) -> Option<String>,
        emit: &mut dyn FnMut(Vec<u8>),
    ) -> Result<Option<Vec<u8>>, JsValue>;
}

pub fn read(
    source: Arc<dyn ByteSource>,
    origin: &Origin,
    task_files: &[TaskFile],
    emit: &mut dyn FnMut(Item),
) -> Result<Vec<Origin>, Error> {
    let request = DemosRequest::Items(origin.clone(), task_files.to_vec());
    ask(&*source, &request, &mut |bytes| emit(decode(&bytes).unwrap_throw()))
}

pub fn pictures(
    source: &dyn ByteSource,
    demo: String,
    state: usize,
) -> Result<Vec<Picture>, Error> {
    ask(source, &DemosRequest::Pictures { demo, state }, &mut drop)
}

fn ask<T: DeserializeOwned>(
    source: &dyn ByteSource,
    request: &DemosRequest,
    emit: &mut dyn FnMut(Vec<u8>),
) -> Result<T, Error> {
    let read = |offset: f64, buffer: Uint8Array| {
        let mut bytes = vec![0; buffer.length() as usize];
        source
            .read_at(offset as u64, &mut bytes)
            .map(|()| buffer.copy_from(&bytes))
            .err()
            .map(|error| error.to_string())
    };
    let reply = ask_beside("demos", &encode(request), source.size() as f64, &read, &mut |bytes| {
        emit(bytes)
    })
    .ok()
    .flatten()
    .and_then(|reply| decode(&reply).ok());
    reply.ok_or_else(|| io::Error::other("the HDF5 reader crashed or could not be fetched; check the connection, and reload the page"))?
}
