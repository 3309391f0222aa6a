//! REAL 2020's pages, and the frame that they share.

mod goals;
mod leaderboard;
mod marks;
mod run;
mod trial;
mod versus;

use std::sync::Arc;

use audit::Benchmark;
use audit::real::Runs;
use audit::words::count;
use futures::FutureExt;
use leptos::prelude::*;
use protocol::decode;
use wasm_split_helpers::{SplitLoaderError, wasm_split};

use super::episodes::{Progress, export_button, notices};
use crate::browser::set_title;
use crate::opening::rules::add_rule_sheet;
use crate::opening::{FilePicker, Opener, title_of};
use crate::parts::lazy::{Loaded, comes_after, lazily};
use crate::parts::marks::scripted_badge;
use crate::real::terms;
use crate::route::{Page, Route, Router};
use crate::session::{Session, Settle, Settled, Status};
use crate::shell::episode_page;

/// What each page is built from, once every trial is scored.
#[derive(Clone)]
pub struct Opened {
    session: Session,
    source: String,
    runs: Arc<Runs>,
}

/// The code that puts a session's trials together into runs.
#[wasm_split(runs, fallible)]
pub fn settling() -> Result<Settle, SplitLoaderError> {
    Ok(|papers, rows| {
        let mut parts: Vec<_> = rows.map(|row| &mut Arc::make_mut(row).part).collect();
        Some(Settled {
            runs: Arc::new(Runs::settle(decode(papers).ok()?, &mut parts)),
            add_to: |report, runs| report.with_runs(runs),
        })
    })
}

#[wasm_split(runs, fallible)]
pub fn runs_pages() -> Loaded<(Session, Route)> {
    Ok(frame)
}

fn frame((session, route): (Session, Route)) -> AnyView {
    comes_after(episode_page);
    let status = Memo::new(move |_| session.with(|state| state.status.clone()));
    let content = move || {
        let source = route.get("source").unwrap_or_default();
        match (status.get(), session.peek(|state| Some(Arc::clone(&state.settled.as_ref()?.runs)))) {
                (_, Some(runs)) => untrack(|| page(Opened { session, source, runs }, &route, status)),
                (now, None) => view! {
                    <header class="page-head"><h1>{title_of(&source)}</h1>{scripted_badge(&source)}</header>
                    <Progress session status />
                    {match now {
                        Status::Running => view! { <p class="waiting">"Scoring the trials…"</p> }.into_any(),
                        _ => view! { {notices::all(session, status)}<p>"No run can be put together from what was read. " <a href=list_route().href()>"See the list of episodes"</a> "."</p> }.into_any(),
                    }}
                }.into_any(),
            }
    };
    set_title("REAL 2020");
    view! { {crate::duel::duel_styles()}<style>{include_str!("../../../../../public/styles/runs.css")}</style>{content}{terms::glossary()} }.into_any()
}

fn route_to(page: Page) -> Route {
    Router::current().route_untracked().within_store(page)
}

fn list_route() -> Route {
    route_to(Page::Episodes).with("list", "all")
}

impl Opened {
    fn run_route(&self, run: usize) -> Route {
        route_to(Page::Run).with("run", &self.runs.runs[run].papers.id)
    }

    fn run_named(&self, id: &str) -> Option<usize> {
        self.runs.runs.iter().position(|run| run.papers.id == id)
    }
}

fn trial_route(episode: usize) -> Route {
    route_to(Page::Trial).with("n", episode)
}

fn missing(what: &'static str) -> AnyView {
    view! {
        <section class="missing"><h1>"No such " {what}</h1><p>"The link names one that is not in these files. " <a href=route_to(Page::Leaderboard).href()>"See what was read"</a> "."</p></section>
    }
    .into_any()
}

fn page(opened: Opened, route: &Route, status: Memo<Status>) -> AnyView {
    let Opened { session, source, runs } = opened.clone();
    if route.page == Page::Trial {
        return lazily(trial::trial_page().boxed_local(), opened);
    }
    // A leaderboard needs two runs.
    let first = match runs.runs.len() {
        0 => Page::Goals,
        1 => Page::Run,
        _ => Page::Leaderboard,
    };
    let shown = if route.page == Page::Leaderboard { first } else { route.page };
    let tabs = [
        (Page::Leaderboard, "Leaderboard", first == Page::Leaderboard),
        (Page::Run, "Run", first == Page::Run),
        (Page::Versus, "Compare", first == Page::Leaderboard),
        (Page::Goals, "Goals", runs.shown_sets().next().is_some()),
    ];
    let current = if first == Page::Leaderboard && shown == Page::Run { first } else { shown };
    let tabs = tabs.into_iter().filter(|(.., is_there)| *is_there).map(|(page, label, _)| {
        view! { <a href=route_to(page).href() aria-current=(page == current).then_some("page")>{label}</a> }
    });
    let (summary, others, stores) = session.peek(|state| {
        let others = (0..state.episode_count())
            .filter(|&episode| state.benchmark(episode) != Some(Benchmark::Real2020))
            .count();
        (
            (state.episode_count() + state.summary.errors > 0).then(|| state.summary.coverage()),
            others,
            state.stores.len(),
        )
    });
    let elsewhere = (others + stores > 0).then(|| view! {
        <p class="notice note">"These files also hold " <a href=list_route().href()>{if others > 0 { count(others, "other episode") } else { count(stores, "store") }}</a> "."</p>
    });
    let pickers = Opener::current().open_files().map(|_| view! {
        <FilePicker id="add-files" label="Add files" opens=Opener::add />
        {(!runs.runs.is_empty()).then(|| view! { <FilePicker id="add-rules" label="Use a rule sheet" opens=add_rule_sheet /> })}
    });
    view! {
        <nav class="tabs runs" aria-label="REAL 2020">
            <div class="row"><b>{title_of(&source)}</b>{scripted_badge(&source)}</div>
            {tabs.collect_view()}
        </nav>
        <div class="stack">
            <div class="status"><p id="coverage">{summary} " " {runs.coverage()}</p><div class="actions">{pickers}{export_button(session, status)}</div></div>
            {notices::errors_of(session)}
            {elsewhere}
            {match shown {
                Page::Run => run::page(opened, route.get("run")),
                Page::Versus => versus::page(opened),
                Page::Goals => goals::page(opened),
                _ => leaderboard::page(opened, status),
            }}
            <Progress session status />
        </div>
    }
    .into_any()
}
