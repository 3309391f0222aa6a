//! Laying one chamber episode out for the page.

use formats::chamber::Evidence;
use formats::{Content, Item};
use protocol::chamber::Replay;
use protocol::takes::{self, steps_per_sec};
use wasm_bindgen::JsError;

/// The organisers' control rate, which is that of their videos too.
const OFFICIAL_STEPS_PER_SEC: f64 = 50.0;

pub fn replay(mut item: Item) -> Result<Replay, JsError> {
    let other_kind = || JsError::new("it is not a chamber episode");
    let audit::Checked { part, filed, .. } = audit::check(&mut item, crate::physics::play);
    let Item::Episode(episode) = item else { return Err(other_kind()) };
    let Content::Chamber(service) = &episode.content else { return Err(other_kind()) };
    let take = takes::of_chamber(service);
    let wiped = take
        .iter()
        .flat_map(|take| take.spots.iter().filter_map(|(_, state)| Some(take.steps[(*state)?])));
    Ok(Replay {
        part,
        wiped_steps: wiped.collect(),
        take: take.map(|take| protocol::encode(&take).into()),
        filed: filed.as_ref().and_then(takes::encoded),
        is_sketch: matches!(service.evidence, Evidence::States(_, None)),
        steps_per_sec: if let Evidence::States(log, _) = &service.evidence {
            steps_per_sec(log)
        } else {
            OFFICIAL_STEPS_PER_SEC
        },
    })
}
