//! The physics. A checker loads it beside itself when an episode needs it.

use protocol::{decode, encode};
use sim_core::tape::Script;
use wasm_bindgen::prelude::*;

/// Answered with a `Result` of a `Playback`.
#[wasm_bindgen]
pub fn handle(script: &[u8]) -> Result<Vec<u8>, JsError> {
    Ok(encode(&worlds::play(&decode::<Script>(script)?)))
}
