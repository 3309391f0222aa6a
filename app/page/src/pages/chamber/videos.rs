//! An official episode's videos, on its timeline. No file vouches for what they show.

use formats::Origin;
use leptos::html;
use leptos::prelude::*;
use protocol::{ByteBuf, ReadRequest};
use wasm_bindgen_futures::spawn_local;
use web_sys::Url;

use crate::browser::blob_of;
use crate::parts::player::Player;
use crate::parts::video::follow;
use crate::session::Session;

pub fn videos(session: Session, folder: &Origin, names: &[String], player: Player) -> AnyView {
    let figures = names.iter().map(|name| video(session, folder.join(name), name.clone(), player));
    match names {
        [] => ().into_any(),
        _ => view! { <section id="videos" class="card panel" aria-label="Videos">{figures.collect_view()}</section> }.into_any(),
    }
}

fn video(session: Session, file: Origin, name: String, player: Player) -> AnyView {
    let (url, element, duration_secs) = (
        RwSignal::new(Err("Reading the video…".to_owned())),
        NodeRef::<html::Video>::new(),
        RwSignal::new(0.0),
    );
    let reader = session.peek(|state| state.reader.as_deref().cloned());
    spawn_local(async move {
        let Some(reader) = reader else { return };
        let bytes = reader
            .lock()
            .await
            .ask::<Result<ByteBuf, String>>(&ReadRequest::Whole(file))
            .await
            .flatten();
        if !url.is_disposed() {
            let linked = |bytes: ByteBuf| {
                Url::create_object_url_with_blob(&blob_of(&bytes, "video/mp4"))
                    .map_err(|_| "it is too large".into())
            };
            url.set(
                bytes
                    .and_then(linked)
                    .map_err(|cause| format!("The video cannot be shown: {cause}.")),
            );
        }
    });
    on_cleanup(move || {
        _ = url.try_get_untracked().and_then(Result::ok).map(|url| Url::revoke_object_url(&url))
    });
    Effect::new(move |_| element.get().map(|video| follow(player, &video, duration_secs.get())));
    let label = audit::words::heading(name.trim_end_matches(".mp4").trim_end_matches("_rgb"));
    let caption = label.clone();
    let picture = move || {
        match url.get() {
            Ok(source) => view! {
                <video node_ref=element src=source aria-label=label.clone() prop:muted=true playsinline
                    on:loadedmetadata=move |_| duration_secs.set(element.get().map_or(0.0, |it| it.duration()))
                    on:error=move |_| url.set(Err("This browser cannot play the video.".into()))></video>
            }.into_any(),
            Err(message) => view! { <p class="muted small">{message}</p> }.into_any(),
        }
    };
    view! { <figure><figcaption class="muted small">{caption}</figcaption>{picture}</figure> }
        .into_any()
}
