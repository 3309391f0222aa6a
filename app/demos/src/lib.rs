//! The HDF5 reader. The reading worker loads it beside itself when a file needs it, and lends it
//! the file as a function that fills a buffer.

use std::io;
use std::sync::Arc;

use formats::{ByteSource, libero};
use js_sys::{Function, Uint8Array};
use protocol::{DemosRequest, decode, encode};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// Fills the buffer from an offset on, or gives the text of an error.
    pub type Read;
    #[wasm_bindgen(method)]
    fn call(this: &Read, context: JsValue, offset: f64, buffer: &mut [u8]) -> Option<String>;
}

/// `emit` takes an encoded item.
#[wasm_bindgen]
pub fn handle(request: &[u8], size: f64, read: Read, emit: Function) -> Result<Vec<u8>, JsError> {
    let source = Arc::new(Lent { size: size as u64, read });
    Ok(match decode(request)? {
        DemosRequest::Items(origin, task_files) => {
            let mut emit = |item| {
                _ = emit.call1(&JsValue::NULL, &Uint8Array::from(&encode(&item)[..])).unwrap_throw()
            };
            encode(&libero::read(source, &origin, &task_files, &mut emit))
        }
        DemosRequest::Pictures { demo, state } => encode(&libero::pictures(source, &demo, state)),
    })
}

struct Lent {
    size: u64,
    read: Read,
}

impl ByteSource for Lent {
    fn size(&self) -> u64 {
        self.size
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        self.read
            .call(JsValue::NULL, offset as f64, buffer)
            .map_or(Ok(()), |cause| Err(io::Error::other(cause)))
    }
}
