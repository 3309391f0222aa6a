//! The worker that scores and replays. It holds no file reader and keeps no state.

mod chamber;
mod draw;
mod physics;
mod place;
mod real;

use audit::Seen;
use formats::Item;
use protocol::draw::Thumbnail;
use protocol::{ByteBuf, Request, Row, decode, encode};
use wasm_bindgen::prelude::*;

/// Called by `worker.js` for each message, which posts what is returned.
#[wasm_bindgen]
pub fn handle(message: &[u8]) -> Result<Vec<u8>, JsError> {
    Ok(match decode(message)? {
        Request::Check(items) => {
            let rows = items.iter().map(|bytes| decode(bytes).map(row));
            encode(&rows.collect::<Result<Vec<_>, _>>()?)
        }
        Request::Evidence(bytes) => {
            let Row { part, thumbnail } = row(decode(&bytes)?);
            encode(&(ByteBuf::from(encode(&part)), thumbnail))
        }
        Request::Scene(subject) => encode(&draw::scene(draw::episode_of(&subject)?)?),
        Request::Frame(subject, step) => encode(&draw::frame(&*draw::episode_of(&subject)?, step)?),
        Request::Placement(bytes) => {
            encode(&place::replay(audit::check(&mut decode(&bytes)?, physics::play))?)
        }
        Request::Chamber(bytes) => encode(&chamber::replay(decode(&bytes)?)?),
        Request::FetchPhysics => {
            physics::fetch();
            Vec::new()
        }
        Request::Trial(bytes) => encode(&real::replay(decode(&bytes)?)?),
    })
}

fn row(mut item: Item) -> Row {
    let audit::Checked { part, seen, .. } = audit::check(&mut item, physics::play);
    let thumbnail = seen.and_then(|seen| match seen {
        Seen::Drawing(it) => Some(Thumbnail::new(it.target.unordered_runs(), &it.drawn)),
        Seen::Placement(study) => place::thumbnail(&study),
        Seen::Trial(study) => Some(real::thumbnail(&study)),
    });
    Row { part, thumbnail }
}
