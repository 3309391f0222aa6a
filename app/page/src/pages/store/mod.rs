//! A store's pages, and the frame that they share: what is covered, what is wrong, what is under way.

mod audit_page;
mod board;
mod clips;
mod duel;
mod evidence;
mod ledger;
mod losses;
mod model;
mod own_drawing;
mod record;
mod replays;
mod rows;
mod unit;
mod units;
mod what_if;

use std::rc::Rc;

use audit::VerificationStatus;
use audit::store::{Check, Outcome, PlacedNote, Weight};
use audit::words::{count, thousands};
use futures::FutureExt;
use leptos::prelude::*;
use wasm_split_helpers::wasm_split;

use crate::opening::{Opener, title_of};
use crate::parts::choice::choice;
use crate::parts::icon::{self, Icon};
use crate::parts::lazy::{Loaded, comes_after, lazily};
use crate::parts::marks::{mark, scripted_badge};
use crate::route::{Page, Route, Router};
use crate::store::{Driver, OpenStore, memory};

pub fn store_page(driver: Rc<Driver>, route: &Route) -> AnyView {
    let store = OpenStore::new(driver, route.number("track").unwrap_or(0));
    let (page, source) = (route.page, route.get("source").unwrap_or_default());
    let is_open = Memo::new(move |_| {
        store.state.with(|state| {
            state.track(0).is_some_and(|track| !track.parts.is_empty()) || state.is_index_read
        })
    });
    let router = Router::current();
    Effect::new(move |_| {
        store
            .state
            .with(|state| state.is_indexed_folder)
            .then(|| router.amend(|route| route.within_store(Page::Episodes)))
    });
    let is_board = Memo::new(move |_| {
        store
            .state
            .with(|state| state.track(store.track).is_some_and(|it| it.paths.is_leaderboard()))
    });
    let has_failed = Memo::new(move |_| store.state.with(|state| state.failure.is_some()));
    let content = move || match (is_open.get(), page) {
        (false, _) => (!has_failed.get())
            .then(|| view! { <p class="waiting">"Opening the store…"</p> })
            .into_any(),
        (_, Page::Duel) => untrack(|| record::with_record(store, duel::page)),
        (_, Page::Unit) => lazily(unit_page().boxed_local(), store),
        (_, Page::Model) => lazily(model_page().boxed_local(), store),
        (_, Page::Audit) => lazily(audit().boxed_local(), store),
        _ if is_board.get() => lazily(board_page().boxed_local(), store),
        _ => lazily(ledger_page().boxed_local(), store),
    };
    let tab = |target, label: AnyView| {
        view! { <a href=route.within_store(target).href() aria-current=(page == target).then_some("page")>{label}</a> }
    };
    let faults = move || match store.outcome.with(|outcome| outcome.count(Weight::Fault)) {
        0 => None,
        faults => Some(view! { <span class="tag fault">{count(faults, "fault")}</span> }),
    };
    let track_names = Memo::new(move |_| {
        store.with_store(|it| {
            it.tracks
                .iter()
                .map(|track| track.paths.track().unwrap_or_default().to_owned())
                .collect::<Vec<_>>()
        })
    });
    let tracks = move || {
        let options: Vec<_> = track_names
            .get()
            .into_iter()
            .enumerate()
            .map(|(index, name)| (index.to_string(), name))
            .collect();
        (options.len() > 1).then(|| choice("track", "Track", options))
    };
    view! {
        {crate::duel::duel_styles()}
        <nav class="tabs" aria-label="Store">
            <div class="row">
                <b>{title_of(&route.get("store").unwrap_or(source.clone()))}</b>
                {scripted_badge(&source)}
                {render_store_status(store)}
                {tracks}
            </div>
            {tab(Page::Ledger, (move || if is_board.get() { "Leaderboard" } else { "Ledger" }).into_any())}
            {tab(Page::Audit, view! { "Audit" {faults} }.into_any())}
        </nav>
        <div class="stack">
            {alarms(store)}
            <div class="status">
                <p id="coverage">{move || is_open.get().then(|| store.outcome.with(|outcome| store.with_store(|it| outcome.coverage(it))))}</p>
                {progress(store)}
            </div>
            {content}
        </div>
    }
    .into_any()
}

#[wasm_split(ledgers, fallible)]
fn ledger_page() -> Loaded<OpenStore> {
    comes_after(crate::shell::page_of_store);
    Ok(ledger::page)
}

#[wasm_split(details, fallible)]
fn unit_page() -> Loaded<OpenStore> {
    Ok(|store| record::with_record(store, unit::page))
}

#[wasm_split(details, fallible)]
fn board_page() -> Loaded<OpenStore> {
    Ok(board::page)
}

#[wasm_split(details, fallible)]
fn model_page() -> Loaded<OpenStore> {
    Ok(model::page)
}

#[wasm_split(details, fallible)]
fn audit() -> Loaded<OpenStore> {
    comes_after(crate::shell::page_of_store);
    comes_after(ledger::page);
    Ok(audit_page::page)
}

/// The store's verification status. It is withheld while checks that could still verify it remain.
fn render_store_status(store: OpenStore) -> AnyView {
    let can_check_more = store.can_check_more();
    let status = Memo::new(move |_| {
        store.state.with(|state| {
            let opened = state.store.as_ref().filter(|_| state.is_index_read)?;
            let status = store.outcome.with(|outcome| outcome.get_status(opened));
            let is_unfinished = can_check_more.get() || state.progress.1 + state.rerunning > 0;
            Some(status)
                .filter(|&status| status != VerificationStatus::Inconclusive || !is_unfinished)
        })
    });
    let has_only_outcomes =
        Memo::new(move |_| store.outcome.with(Outcome::has_outcome_only_evidence));
    let content = move || match status.get() {
        None => mark((icon::DOTS, "plain"), "not all checked yet"),
        Some(VerificationStatus::Verified) if has_only_outcomes.get() => {
            mark((icon::EYE, "plain"), "totals verified")
        }
        Some(VerificationStatus::Verified) => mark((icon::CHECK, "good"), "verified"),
        Some(VerificationStatus::Inconclusive) => mark((icon::HELP, "warning"), "inconclusive"),
        Some(status) => mark((icon::ALERT, "fault"), status.as_str()),
    };
    view! { <span id="store-status" class="small">{content}</span> }.into_any()
}

/// What no page of the store may be read without.
fn alarms(store: OpenStore) -> AnyView {
    let opener = Opener::current();
    let alarm = |id: &'static str, title: &'static str, text: String, action: Option<AnyView>| {
        view! { <section id=id class="notice fault" role="alert"><h2><Icon path=icon::ALERT />{title}</h2><p>{text}</p>{action}</section> }.into_any()
    };
    let failure = Memo::new(move |_| store.state.with(|state| state.failure.clone()));
    let changed = Memo::new(move |_| store.with_store(|it| it.change_since_last_visit.clone()));
    let wrong_key = Memo::new(move |_| {
        store.outcome.with(|outcome| {
            outcome
                .notes
                .iter()
                .find(|it| it.note.check == Check::PinnedKey)
                .map(|it| it.note.text.clone())
        })
    });
    let retry = move |_| {
        opener.brought.set(Default::default());
        opener.restart();
    };
    let accept = move |_| {
        let live = store.state.live();
        if let Some(store) = &mut live.state().store {
            memory::remember(store);
            store.change_since_last_visit = None;
        }
        live.refresh_now();
    };
    view! {
        {move || failure.get().map(|cause| alarm("failure", "The store could not be audited", cause + ".", Some(view! { <button on:click=retry>"Try again"</button> }.into_any())))}
        {move || wrong_key.get().map(|text| alarm("wrong-key", "This is not the store that you pinned", text, None))}
        {move || changed.get().map(|text| {
            let action = view! { <button on:click=accept>"Trust it as it is now"</button> }.into_any();
            alarm("changed", "This store has changed since this browser last opened it", text, Some(action))
        })}
    }
    .into_any()
}

fn progress(store: OpenStore) -> AnyView {
    let counts = Memo::new(move |_| store.state.with(|state| (state.progress, state.pause_secs)));
    let status = Memo::new(move |_| {
        store.state.with(|state| match state {
            _ if state.failure.is_some() => "failed",
            _ if !state.is_index_read || state.progress.1 + state.rerunning > 0 => "running",
            _ => "finished",
        })
    });
    let text = move || match counts.get() {
        (_, secs @ 2..) => format!("The server asks for a pause of {secs} s"),
        ((_, 0), _) if store.state.with(|state| state.is_index_read) => "Re-simulating".into(),
        ((_, 0), _) => "Reading the index".into(),
        ((_, left), _) if store.state.with(|state| state.rerunning > 0) => {
            format!("Re-simulating, {} to go", count(left, "record"))
        }
        ((done, left), _) => format!("{} of {}", thousands(done), count(done + left, "record")),
    };
    let running = move || {
        view! {
            <progress aria-label="Records audited" value=move || counts.get().0.0 max=move || (counts.get().0.0 + counts.get().0.1).max(1)></progress>
            <span aria-hidden="true">{text}</span>
            <button id="cancel" on:click=move |_| store.driver().cancel()>"Cancel"</button>
        }
    };
    view! { <div id="progress" data-status=status>{move || (status.get() == "running").then(running)}</div> }.into_any()
}

fn route_to(page: Page, seq: u64) -> Route {
    Router::current().route_untracked().within_store(page).with("seq", seq)
}

/// Findings, each with a link to its place.
fn note_list(notes: &[PlacedNote], limit: usize) -> AnyView {
    let item = |PlacedNote { track, seq, note }: &PlacedNote| {
        let look = match note.weight {
            Weight::Fault => mark((icon::ALERT, "fault"), "fault"),
            Weight::Warning => mark((icon::ALERT, "warning"), "warning"),
            Weight::Error => mark((icon::HELP, "warning"), "not read"),
        };
        let link = seq.filter(|_| note.check != Check::TornLine).map(|seq| {
            let (page, unit) = (if note.unit_id.is_some() { Page::Unit } else { Page::Duel }, note.unit_id.as_deref());
            let track = track.filter(|&track| track > 0).map(|track| track.to_string());
            let route = route_to(page, seq).with_optional("unit", unit).with_optional("track", track.as_deref());
            view! { <a href=route.href()>"Record " {seq} {unit.map(|unit| format!(", unit {unit}"))}</a> ": " }
        });
        view! { <li>{look}<span>{link}{note.text.clone()} " " <code class="muted">{note.check.name()}</code></span></li> }.into_any()
    };
    let more = (notes.len() > limit).then(|| view! { <li class="muted">{format!("The exports have the other {}.", thousands(notes.len() - limit))}</li> });
    view! { <ul class="remarks findings">{notes.iter().take(limit).map(item).collect_view()}{more}</ul> }.into_any()
}
