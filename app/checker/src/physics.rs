//! The way to the physics, which is a module of its own.

use protocol::{decode, encode};
use sim_core::tape::{Playback, Script};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// In `worker.js`. It fetches the module the first time, and gives nothing if that fails.
    /// A crash is not caught, so that the whole checker is replaced.
    #[wasm_bindgen(js_name = askBeside)]
    fn ask_beside(module: &str, script: &[u8]) -> Option<Vec<u8>>;
    fn beside(module: &str);
}

pub fn fetch() {
    beside("physics")
}

pub fn play(script: &Script) -> Result<Playback, String> {
    let reply = ask_beside("physics", &encode(script)).and_then(|reply| decode(&reply).ok());
    reply.ok_or("the physics could not be fetched; check the connection, and reload the page")?
}
