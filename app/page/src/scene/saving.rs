//! A frame as a PNG, and a replay as a video.

use js_sys::Uint8Array;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::{JsFuture, spawn_local};

use super::viewer::Viewer;
use crate::browser::{describe, save_blob, save_file};
use crate::parts::icon::Icon;
use crate::parts::player::Player;

const CAMERA: &str = "M3.5 8h4L9 5.5h6L16.5 8h4v11h-17zM12 10a3.2 3.2 0 1 0 .01 0";
const FILM: &str = "M3.5 6.5h12v11h-12zM15.5 10.5l5-3v9l-5-3";

/// `recorded` is the share that is done of a video being made.
pub fn buttons(
    viewer: Viewer,
    player: Player,
    file_stem: String,
    recorded: RwSignal<Option<f64>>,
) -> AnyView {
    let (file_stem, failure) = (StoredValue::new(file_stem), RwSignal::new(None));
    let report = move |saved: Result<_, _>| {
        _ = failure.try_set(
            saved.err().map(|error| format!("It could not be saved: {}.", describe(&error))),
        )
    };
    let save_picture = move |_| {
        let Some(module) = viewer.module.get_untracked() else { return };
        let name = format!(
            "{}-{}-{}.png",
            file_stem.get_value(),
            player.timeline.noun.to_ascii_lowercase(),
            player.step.get_untracked()
        );
        spawn_local(async move {
            report(
                JsFuture::from(module.picture())
                    .await
                    .and_then(|blob| save_blob(&name, blob.unchecked_ref())),
            )
        });
    };
    let save_video = move |_| {
        let Some(module) = viewer.module.get_untracked() else { return };
        if recorded.get_untracked().is_some() {
            return module.cancel_video();
        }
        recorded.set(Some(0.0));
        let name = format!("{}.webm", file_stem.get_value());
        let video = module.video(
            player.timeline.last_step as f64,
            player.timeline.steps_per_sec * untrack(|| player.speed()),
        );
        spawn_local(async move {
            let bytes = JsFuture::from(video)
                .await
                .map(|bytes| bytes.unchecked_into::<Uint8Array>().to_vec());
            recorded.try_set(None);
            report(bytes.and_then(|bytes| {
                if bytes.is_empty() { Ok(()) } else { save_file(&name, "video/webm", &bytes) }
            }));
        });
    };
    let video_label = move || {
        if recorded.get().is_some() { "Cancel the video" } else { "Save the replay as a video" }
    };
    view! {
        <div class="saving">
            <span role="alert">{failure}</span>
            <button id="save-picture" class="square" aria-label="Save this frame as a PNG" title="Save this frame as a PNG" disabled=move || recorded.get().is_some() on:click=save_picture>
                <Icon path=CAMERA />
            </button>
            <button id="save-video" class:square=move || recorded.get().is_none() aria-label=video_label title=video_label on:click=save_video>
                <Icon path=FILM />
                {move || recorded.get().map(|share| format!("{:.0}% · Cancel", 100.0 * share))}
            </button>
        </div>
    }
    .into_any()
}
