//! A unit's clips on one timeline. Each is hashed before it is shown.

use audit::store::{ClipStatus, UnitRow};
use leptos::html;
use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;
use web_sys::Url;

use super::record::OpenRecord;
use crate::browser::blob_of;
use crate::parts::icon;
use crate::parts::marks::mark;
use crate::parts::panels::{Panel, panels};
use crate::parts::player::{Controls, Player, Scrubber, Timeline};
use crate::parts::video::follow;
use crate::route::Router;

const NAMES: [&str; 3] = ["Demonstration", "King", "Challenger"];

#[derive(Clone, Copy)]
struct Screen {
    video: NodeRef<html::Video>,
    /// `None` until it is known, and 0 if there is nothing to play.
    duration_secs: RwSignal<Option<f64>>,
}

pub fn side_by_side(open: OpenRecord, unit: &UnitRow, captions: [AnyView; 3]) -> AnyView {
    let screens =
        [(); 3].map(|()| Screen { video: NodeRef::new(), duration_secs: RwSignal::new(None) });
    let panel = |(index, caption): (usize, AnyView)| {
        let (note, picture) = load(open, unit.clips[index], screens[index], NAMES[index]);
        Panel {
            name: NAMES[index],
            note,
            content: view! { {picture}<div class="caption">{caption}</div> }.into_any(),
        }
    };
    let figures = panels(captions.into_iter().enumerate().map(panel).collect());

    let steps_per_sec = unit.frames_per_sec;
    let longest_secs = Memo::new(move |_| {
        screens
            .iter()
            .try_fold(0.0, |longest, screen| Some(screen.duration_secs.get()?.max(longest)))
    });
    let timeline = move || {
        let frames = (longest_secs.get()? * steps_per_sec).round() as usize;
        let timeline = Timeline {
            noun: "Frame",
            last_step: frames.checked_sub(1)?,
            steps_per_sec,
            decisive_step: None,
        };
        let player =
            untrack(|| Player::new(timeline, Router::current().route_untracked().number("t")));
        player.take_over_page();
        screens.into_iter().for_each(|screen| {
            _ = Effect::new(move |_| {
                follow(player, &screen.video.get()?, screen.duration_secs.get()?)
            })
        });
        Some(
            view! { <section class="card panel timeline" aria-label="Timeline"><Scrubber player /><Controls player decisive_label="" /></section> },
        )
    };
    view! { {figures}{timeline} }.into_any()
}

/// The mark of the clip's hash, and the picture or the reason for none.
fn load(
    open: OpenRecord,
    position: Option<usize>,
    screen: Screen,
    name: &'static str,
) -> (AnyView, AnyView) {
    let (status, url, message) = (
        RwSignal::new(None),
        RwSignal::new(None::<String>),
        RwSignal::new("Fetching the clip…".to_owned()),
    );
    let give_up = move |reason: &str| {
        message.try_set(reason.to_owned());
        screen.duration_secs.try_set(Some(0.0));
    };
    let clip = position.and_then(|position| {
        Some((position, open.clips.with_value(|clips| clips.get(position).cloned())?))
    });
    match clip {
        None => give_up("No clip was published."),
        Some(_) if !open.store.with_store(|store| store.has_clips()) => {
            give_up("This copy leaves out the clips.")
        }
        Some((position, clip)) => {
            let driver = open.store.driver();
            spawn_local(async move {
                let (found, bytes) = driver
                    .clip(open.at, 0, position, clip)
                    .await
                    .unwrap_or_else(|cause| (ClipStatus::Failed(cause), None));
                match (&found, bytes) {
                    (ClipStatus::Failed(cause), _) => {
                        give_up(&format!("The clip could not be fetched: {cause}."))
                    }
                    (_, None) => give_up("The clip is absent."),
                    (_, Some(bytes)) if !url.is_disposed() => url
                        .set(Url::create_object_url_with_blob(&blob_of(&bytes, "video/mp4")).ok()),
                    _ => {}
                }
                status.try_set(Some(found));
            });
        }
    }
    on_cleanup(move || {
        _ = url.try_get_untracked().flatten().map(|url| Url::revoke_object_url(&url))
    });

    let note = move || match status.get()? {
        ClipStatus::Sound => Some(mark((icon::CHECK, "good"), "clip’s hash holds")),
        ClipStatus::Altered(_) => Some(mark((icon::ALERT, "fault"), "not the published clip")),
        ClipStatus::Absent | ClipStatus::Failed(_) => None,
    };
    let on_loaded = move |_| {
        screen.duration_secs.set(
            screen
                .video
                .get()
                .map(|video| video.duration())
                .map(|secs| if secs.is_finite() { secs } else { 0.0 }),
        )
    };
    let on_error = move |_| {
        url.set(None);
        give_up("This browser cannot play the clip.");
    };
    let picture = move || {
        match url.get() {
            Some(url) => view! { <video node_ref=screen.video src=url aria-label=name prop:muted=true playsinline on:loadedmetadata=on_loaded on:error=on_error></video> }.into_any(),
            None => view! { <p class="muted small">{message}</p> }.into_any(),
        }
    };
    (note.into_any(), view! { <div class="clip">{picture}</div> }.into_any())
}
