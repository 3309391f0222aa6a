//! The king, the crown's history, the queue and every record.

use audit::store::Store;
use audit::words::count;
use formats::store::{Model, Queue, RunningDuel};
use leptos::prelude::*;

use super::rows::{model_link, record_list};
use super::{route_to, what_if};
use crate::browser::set_title;
use crate::parts::bookmark::Bookmarks;
use crate::parts::icon::{self, Icon};
use crate::parts::term::{self, Term};
use crate::route::Page;
use crate::store::{OpenStore, State};

const LISTED: usize = 4;

#[derive(Clone, PartialEq)]
struct Reign {
    king: Option<Model>,
    since_seq: u64,
    defences: usize,
}

/// Oldest first, as published.
fn reigns(state: &State, track: usize) -> Vec<Reign> {
    let mut reigns: Vec<Reign> = Vec::new();
    for (record, stands) in state
        .entries(track)
        .filter_map(|(_, entry)| Some((entry.record.as_ref()?, entry.withdrawn_by.is_none())))
        .filter(|(record, _)| !record.is_retirement())
    {
        match reigns.last_mut().filter(|reign| reign.king.as_ref() == record.king_after()) {
            Some(reign) => reign.defences += usize::from(record.is_duel() && stands),
            None => reigns.push(Reign {
                king: record.king_after().cloned(),
                since_seq: record.seq,
                defences: 0,
            }),
        }
    }
    reigns
}

pub fn page(store: OpenStore) -> AnyView {
    set_title("Ledger");
    Bookmarks::restore_and_follow();
    // Until the whole index is here, a reign may reach further back than it seems to.
    let reigns = Memo::new(move |_| {
        store.state.with(|state| (reigns(state, store.track), state.is_index_read))
    });
    let queue = Memo::new(move |_| {
        store
            .state
            .with(|state| state.track(store.track).and_then(|track| track.queue.clone().ok()?))
    });
    let running_duel = store.state.peek(|state| state.running_duel.clone());
    let has_several_levels = Memo::new(move |_| {
        store.state.with(|state| {
            let audits = state.entries(store.track).filter_map(|(_, entry)| entry.audit.as_ref());
            let mut versions = audits.filter_map(|audit| audit.spec_version);
            let first = versions.next();
            state.store.as_ref().is_some_and(Store::is_flat) && versions.any(|it| Some(it) != first)
        })
    });
    let (is_own, can_run) =
        (untrack(|| store.with_store(|it| it.is_own())), store.can_check_more());
    let can_run = Memo::new(move |_| is_own && can_run.get());
    let shows_all = RwSignal::new(false);
    let since = |reign: &Reign| {
        view! { <a href=route_to(Page::Duel, reign.since_seq).href()>"record " {reign.since_seq}</a> {reign.king.as_ref().map(|_| format!(", {}", count(reign.defences, "defence")))} }.into_any()
    };
    let king = move || {
        let (reigns, is_whole) = reigns.get();
        let reign = reigns.last();
        view! {
            <h1>{model_link(reign.and_then(|reign| reign.king.as_ref()))}</h1>
            <p class="muted small">{reign.filter(|_| is_whole).map(|reign| view! { {if reign.king.is_some() { "Crowned by " } else { "Vacant since " }} {since(reign)} })}</p>
        }
    };
    let history = move || {
        let (reigns, is_whole) = reigns.get();
        let earlier =
            reigns.iter().rev().skip(1).take(if shows_all.get() { usize::MAX } else { LISTED });
        let items = earlier.filter(|_| is_whole).map(|reign| view! { <li>{model_link(reign.king.as_ref())}<span class="muted">{since(reign)}</span></li> });
        let more = (reigns.len() > LISTED + 1 && !shows_all.get()).then(|| {
            view! { <button class="link small" on:click=move |_| shows_all.set(true)>{format!("Show all {}", count(reigns.len() - 1, "reign"))}</button> }
        });
        view! { <ul data-empty=if is_whole { "None." } else { "Reading…" }>{items.collect_view()}</ul>{more} }
    };
    view! {
        <div class="throne">
            <section class="card panel king" aria-label="The king">
                <p class="mark"><Icon path=icon::CROWN /><Term of=&term::KING>"King"</Term><small class="muted">"as published"</small></p>
                {king}
            </section>
            <section class="card panel"><h2>"Earlier kings"</h2>{history}</section>
            <section class="card panel" hidden=is_own><h2>"Queue " <span class="muted">"not signed or checked"</span></h2>{move || queue_list(queue.get().unwrap_or_default(), running_duel.clone())}</section>
                </div>
        {move || can_run.get().then(|| view! { <p class="row small">"A duel is re-simulated when you open it."<button id="everything" on:click=move |_| store.driver().check_everything()>"Re-simulate every duel"</button></p> })}
        {move || has_several_levels.get().then(|| view! { <p id="levels" class="muted small">"This ledger spans several spec versions. Their scenes differ in difficulty, so averages compare only within a version."</p> })}
        {what_if::across_the_ledger(store)}
        {record_list(store, |_| true)}
    }
    .into_any()
}

fn queue_list(queue: Queue, running_duel: Option<RunningDuel>) -> AnyView {
    let playing = queue
        .in_progress
        .and_then(|duel| duel.challenger)
        .map(|model| (model.repo, "duelling now".to_owned()))
        .or(running_duel
            .map(|duel| (duel.challenger.repo, format!("duelling now: {}", duel.phase))));
    let waiting = queue
        .entries
        .into_iter()
        .zip(1..)
        .map(|(model, place)| (model.repo, format!("number {place}")));
    let items = playing.into_iter().chain(waiting).take(1000).map(
        |(name, place)| view! { <li><span>{name}</span><span class="muted">{place}</span></li> },
    );
    view! { <ul data-empty="Nobody is waiting." tabindex="0">{items.collect_view()}</ul> }
        .into_any()
}
