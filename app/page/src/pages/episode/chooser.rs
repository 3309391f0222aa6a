//! A button and a dialog for choosing another of the open episodes.

use std::sync::Arc;

use audit::words::thousands;
use audit::{Benchmark, EpisodeResult};
use leptos::prelude::*;
use protocol::Row;

use crate::draw::thumbnail;
use crate::pages::episodes::query::Query;
use crate::parts::dialog::Dialog;
use crate::route::{Route, Router};
use crate::session::Session;

const OFFERED: usize = 30;

/// From the present route, another episode's number and its result, what can be done with it.
type Links = fn(Route, usize, &EpisodeResult) -> Vec<(&'static str, Route)>;

pub struct Chooser {
    pub id: &'static str,
    pub label: &'static str,
    pub title: &'static str,
    pub hint: &'static str,
    pub benchmark: Benchmark,
    pub links: Links,
}

pub fn chooser(
    session: Session,
    episode: usize,
    Chooser { id, label, title, hint, benchmark, links }: Chooser,
) -> AnyView {
    let router = Router::current();
    let is_open = RwSignal::new(false);
    let search = RwSignal::new(String::new());
    let matches = Memo::new(move |_| {
        let query = Query { search: search.get(), ..Query::default() };
        let mut found = session.with(|state| query.apply(state));
        found.retain(|&other| {
            other != episode && session.peek(|state| state.benchmark(other)) == Some(benchmark)
        });
        // Those of the same task come first.
        let task_of =
            |episode| session.peek(|state| state.row(episode)?.part.episode.as_ref()?.task.clone());
        let own_task = task_of(episode);
        let (same, others): (Vec<_>, Vec<_>) =
            found.into_iter().partition(|&other| task_of(other) == own_task);
        [same, others].concat()
    });
    let offer = move |other| {
        let row = session.peek(|state| state.row(other).cloned())?;
        candidate(router.route_untracked(), other, row, links)
    };
    let footnote = move || match matches.with(Vec::len) {
        0 if search.with(String::is_empty) => {
            "No other episode of this kind is open. Go back to the list, and add files.".into()
        }
        0 => "No other episode matches.".into(),
        all if all > OFFERED => {
            format!("Search to narrow down the other {}.", thousands(all - OFFERED))
        }
        _ => String::new(),
    };
    view! {
        <button id=id on:click=move |_| is_open.set(true)>{label}</button>
        <Dialog title is_open>
            <p class="muted small">{hint}</p>
            <input
                type="search"
                aria-label="Search the episodes"
                placeholder="Search by id, task or file"
                prop:value=search
                on:input=move |event| search.set(event_target_value(&event))
            />
            <ul class="candidates" on:click=move |event| {
                if event_target::<web_sys::Element>(&event).tag_name() == "A" {
                    is_open.set(false);
                }
            }>
                <For each=move || matches.with(|all| all[..all.len().min(OFFERED)].to_vec()) key=|other| *other children=offer />
            </ul>
            <p class="muted small">{footnote}</p>
        </Dialog>
    }
    .into_any()
}

fn candidate(route: Route, other: usize, row: Arc<Row>, links: Links) -> Option<impl IntoView> {
    let result = row.part.episode.as_ref()?;
    let about =
        [Some(result.outcome().into()), result.task.clone(), Some(row.part.origin.to_string())]
            .into_iter()
            .flatten()
            .collect::<Vec<_>>();
    let link = |(label, route): (&'static str, Route)| view! { <a class="button" href=route.href()>{label}</a> };
    Some(view! {
        <li>
            {thumbnail(Arc::clone(&row))}
            <div><b>{result.id.clone()}</b><small class="muted">{about.join(" · ")}</small></div>
            {links(route, other, result).into_iter().map(link).collect_view()}
        </li>
    })
}
