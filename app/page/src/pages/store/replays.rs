//! A unit of one of our own stores, replayed from its evidence.

use audit::duel::Ending;
use audit::duel::SIDES;
use audit::store::ClipStatus;
use audit::words::heading;
use futures::FutureExt;
use futures::future::try_join_all;
use leptos::prelude::*;
use protocol::draw::Subject;
use protocol::{ItemBytes, Request};
use wasm_bindgen_futures::spawn_local;
use wasm_split_helpers::wasm_split;

use super::record::OpenRecord;
use crate::browser::{is_phone, when_seen};
use crate::draw::{small_picture, unit_boards};
use crate::parts::lazy::{Loaded, comes_after, lazily};
use crate::parts::{icon, marks::mark};
use crate::place::{Company, replays_view};
use crate::route::Router;
use crate::scene::{fetch_viewer_ahead, scene_styles, when_replayed};
use crate::worker::ask_spare_checker;

/// Each with whose it is: the demonstration's, and then those of the sides that played.
type Items = Vec<(String, ItemBytes)>;
type Fetching = RwSignal<Option<Result<Items, String>>>;

/// Both sides' results in small, as each is worked out.
#[wasm_split(details, fallible)]
pub fn thumbnails() -> Loaded<(OpenRecord, usize)> {
    Ok(|(open, index)| {
        let key = (open.at, index);
        let is_there =
            Memo::new(move |_| open.store.state.with(|state| state.thumbnails.contains_key(&key)));
        let pictures = move || {
            let both = is_there
                .with(|_| open.store.state.peek(|state| state.thumbnails.get(&key).cloned()))
                .unwrap_or_default();
            both.map(|it| small_picture(it, true))
        };
        let frame = NodeRef::<leptos::html::Span>::new();
        if is_phone() {
            frame.on_load(move |frame| when_seen(&frame, move || open.rerun(Some(index))));
        }
        view! { <span class="thumbnails" node_ref=frame>{pictures}</span> }.into_any()
    })
}

/// What running the unit again came to.
pub fn standing(open: OpenRecord, index: usize) -> AnyView {
    open.rerun(Some(index));
    let has_files = open.store.with_store(|it| it.has_clips());
    let found = Memo::new(move |_| {
        open.with_entry(|entry| {
            let can_run = has_files && entry.workload().is_some_and(|it| index < it.jobs);
            Some(match entry.reruns.get(&index) {
                None if can_run => ((icon::DOTS, "plain"), "re-simulating"),
                Some(it) if it.notes.has_fault() => ((icon::ALERT, "fault"), "contradicted"),
                Some(it) if it.is_unproven_void => {
                    ((icon::HELP, "warning"), "the void cannot be re-derived")
                }
                Some(it) if it.endings.contains(&Ending::Incomplete) => {
                    ((icon::HELP, "warning"), "an episode is incomplete")
                }
                Some(it) if it.evidence.is_some() => {
                    ((icon::CHECK, "good"), "confirmed by re-simulation")
                }
                _ => ((icon::HELP, "warning"), "not checked"),
            })
        })
    });
    view! { <span id="mark">{move || found.get().map(|(look, words)| mark(look, words))}</span> }
        .into_any()
}

pub fn of_unit(
    open: OpenRecord,
    index: usize,
    is_drawing: bool,
    captions: [AnyView; 2],
) -> AnyView {
    let files = open
        .jobs
        .with_value(|jobs| jobs.get(index).map(|job| job.files.clone()))
        .unwrap_or_default();
    if files.len() < 2 {
        return ().into_any();
    }
    let (items, driver) = (Fetching::new(None), open.store.driver());
    spawn_local(async move {
        let read = files.iter().map(|file| async {
            let cause =
                match driver.evidence(&file.path).await.map(|it| it.items.into_iter().next()) {
                    Ok(Some(item)) => return Ok((file.of.clone(), item)),
                    Err(ClipStatus::Failed(cause)) => cause,
                    Err(ClipStatus::Absent) => "it is absent".into(),
                    _ => "it is not the published file".into(),
                };
            Err(format!("The {}’s episode cannot be shown: {cause}.", file.of))
        });
        _ = items.try_set(Some(try_join_all(read).await));
    });
    let content = match is_drawing {
        true => when_fetched(items, boards),
        false => lazily(scenes().boxed_local(), items),
    };
    let sides = SIDES.into_iter().zip(captions).map(|(side, caption)| view! { <div class=format!("caption {side}")><b>{heading(side)}</b>{caption}</div> });
    view! { <div class="sides">{sides.collect_view()}</div><div class="episode of-duel">{content}</div> }.into_any()
}

fn when_fetched(items: Fetching, show: fn(Items) -> AnyView) -> AnyView {
    let content = move || match items.get() {
        None => view! { <p class="waiting" role="status">"Fetching the episodes…"</p> }.into_any(),
        Some(Err(text)) => view! { <p class="notice warning">{text}</p> }.into_any(),
        Some(Ok(items)) => untrack(|| show(items)),
    };
    content.into_any()
}

fn boards(items: Items) -> AnyView {
    let attempts = items.into_iter().filter_map(|(whose, episode)| {
        Some((SIDES.iter().position(|side| *side == whose)?, Subject { episode, against: None }))
    });
    unit_boards(attempts.collect(), wanted_step())
}

#[wasm_split(scenes, fallible)]
fn scenes() -> Loaded<Fetching> {
    comes_after(crate::shell::episode_page);
    Ok(|items| {
        // Both arrive while the episodes are fetched and read.
        fetch_viewer_ahead();
        spawn_local(ask_spare_checker::<()>(Request::FetchPhysics).map(drop));
        view! { {scene_styles()}{when_fetched(items, replays)} }.into_any()
    })
}

fn replays(items: Items) -> AnyView {
    let named = |(whose, item): (String, _)| (heading(&whose), Request::Placement(item));
    let (names, requests): (Vec<_>, _) = items.into_iter().map(named).unzip();
    when_replayed(requests, move |replays| {
        replays_view(Company::Duel(names.clone()), replays, wanted_step())
    })
}

fn wanted_step() -> Option<usize> {
    Router::current().route_untracked().number("t")
}
