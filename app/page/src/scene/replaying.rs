//! The wait between asking for 3D replays and showing them.

use std::sync::Arc;

use futures::future::try_join_all;
use leptos::prelude::*;
use protocol::Request;
use serde::de::DeserializeOwned;
use wasm_bindgen_futures::spawn_local;

use crate::worker::ask_spare_checker;

/// `show` is given one answer for each request.
pub fn when_replayed<T: DeserializeOwned + Send + Sync + 'static>(
    requests: Vec<Request>,
    show: impl Fn(Arc<Vec<T>>) -> AnyView + Send + 'static,
) -> AnyView {
    let replays = RwSignal::new(None);
    let asked = try_join_all(requests.into_iter().map(ask_spare_checker));
    spawn_local(async move { _ = replays.try_set(Some(asked.await.map(Arc::new))) });
    let content = move || match replays.get() {
        None => view! { <p class="waiting" role="status">"Replaying…"</p> }.into_any(),
        Some(Err(cause)) => failed(cause),
        Some(Ok(replays)) => untrack(|| show(replays)),
    };
    content.into_any()
}

fn failed(cause: String) -> AnyView {
    let text = format!("The replay failed: {cause}. Reload the page to try again.");
    view! { <p class="notice fault" role="alert">{text}</p> }.into_any()
}
