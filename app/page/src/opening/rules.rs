//! Applying the visitor's own rule sheet to the files that are open.

use protocol::store::Request;
use protocol::{Listing, ListingKind};

use super::{Opener, Picked};
use crate::browser::start_of;
use crate::worker::{AUDITOR, Worker};

/// The auditor reads it, since that has the code for TOML.
pub fn add_rule_sheet(opener: Opener, picked: Vec<Picked>) {
    let Some((name, blob)) =
        picked.first().and_then(|it| Some((it.listing.name.clone(), it.files.first()?.clone())))
    else {
        return;
    };
    wasm_bindgen_futures::spawn_local(async move {
        let request =
            Request::EpisodeRules { sheet: name.clone(), bytes: start_of(blob).await.into() };
        let rules =
            async { Worker::start(AUDITOR).await?.ask::<Result<_, String>>(&request).await? };
        let kind =
            rules.await.map_or_else(|cause| ListingKind::Failed { cause }, ListingKind::Rules);
        opener.add(vec![Picked { listing: Listing { name, kind }, files: Vec::new() }]);
    });
}
