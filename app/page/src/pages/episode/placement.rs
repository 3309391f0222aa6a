//! A pick-and-place episode's page, alone or with up to two others.

use std::sync::Arc;

use audit::Benchmark;
use leptos::prelude::*;
use protocol::place::Replay;
use protocol::{ItemBytes, Request};
use viewer_protocol::MAX_TAKES;
use wasm_split_helpers::wasm_split;

use super::chooser::{Chooser, chooser};
use super::head::head;
use crate::parts::lazy::{Loaded, comes_after};
use crate::parts::term::{self, Term};
use crate::place::{Company, replays_view, result_of};
use crate::route::Router;
use crate::scene::{companions_of, fetch_viewer_ahead, scene_styles, when_replayed};
use crate::session::Session;
use crate::shell::episode_page;

#[derive(Clone)]
pub struct Wanted {
    pub session: Session,
    pub source: String,
    pub episode: usize,
    /// The episode's own, then those of its companions.
    pub items: Vec<ItemBytes>,
}

#[wasm_split(scenes, fallible)]
pub fn placement_page() -> Loaded<Wanted> {
    comes_after(episode_page);
    Ok(|Wanted { session, source, episode, items }| {
        fetch_viewer_ahead();
        let requests = items.into_iter().map(Request::Placement).collect();
        let content =
            when_replayed(requests, move |replays| page(session, &source, episode, replays));
        view! { {scene_styles()}{content} }.into_any()
    })
}

fn page(session: Session, source: &str, episode: usize, replays: Arc<Vec<Replay>>) -> AnyView {
    let router = Router::current();
    let alone = (replays.len() > 1).then(|| view! { <a id="alone" class="button" href=move || router.route().without(&["with", "as"]).href()>"Show alone"</a> });
    let compare = (replays.len() < MAX_TAKES).then(|| {
        chooser(
            session,
            episode,
            Chooser {
                id: "compare-with",
                label: if replays.len() == 1 { "Compare with…" } else { "Add a third…" },
                title: "Show another episode with this one",
                hint: "Up to three play on one timeline, with linked cameras.",
                benchmark: Benchmark::PickAndPlace,
                links: |route, other, _| {
                    let with: Vec<_> = companions_of(&route)
                        .into_iter()
                        .filter(|&it| it != other)
                        .chain([other])
                        .map(|it| it.to_string())
                        .collect();
                    let route = route.with("with", with.join("_"));
                    vec![
                        ("Beside", route.clone().without(&["as"])),
                        ("As a ghost", route.with("as", "ghosts")),
                    ]
                },
            },
        )
    });
    let result = result_of(&replays[0]);
    let source_chip = result
        .placement()
        .filter(|_| result.simulation.is_none())
        .map(|details| details.goal_source.word())
        .map(|word| {
            view! { <Term of=&term::GOAL_SOURCE class="chip">"Goal: " {word}</Term><span id="scene-source"><Term of=&term::SCENE_SOURCE class="chip">"Scene: the file’s own"</Term></span> }
        });
    let chips = view! { {crate::simulation::chips(result)}{source_chip} };
    let caution = result.placement().and_then(|details| details.goal_caution.clone());
    let caution = caution.map(|text| view! { <p id="caution" class="notice warning">{text}</p> });
    let head = head(
        &replays[0].part,
        source,
        chips.into_any(),
        view! { {alone}{compare} }.into_any(),
        caution.into_any(),
    );
    view! { {head}{replays_view(Company::Episodes(session), replays, router.route_untracked().number("t"))} }
        .into_any()
}
