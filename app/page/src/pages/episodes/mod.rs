//! A set of opened episodes: what was covered, the summary, the findings and the list.

mod list;
pub mod notices;
pub mod query;
mod summary;

use audit::Benchmark;
use audit::words::{count, thousands};
use leptos::prelude::*;
use wasm_split_helpers::{SplitLoaderError, wasm_split};

use super::compare::set_names;
use crate::browser::{focus, save_file, set_title};
use crate::opening::{DropZone, FilePicker, Opener, title_of};
use crate::parts::bookmark::Bookmarks;
use crate::parts::icon::{self, Icon};
use crate::parts::marks::scripted_badge;
use crate::route::{Page, Router};
use crate::session::{Session, Shared, Status};
use list::List;

use summary::SummaryCards;

#[component]
pub fn EpisodesPage(session: Session, source: String) -> impl IntoView {
    let title = title_of(&source);
    set_title(&title);
    Bookmarks::restore_and_follow();
    let status = Memo::new(move |_| session.with(|state| state.status.clone()));
    let has_episodes = Memo::new(move |_| session.with(|state| state.episode_count() > 0));
    let has_only_demonstrations = Memo::new(move |_| {
        session.with(|state| {
            state.status == Status::Finished
                && state.episode_count() == 1
                && state.summary.overall.demonstrations == 1
        })
    });
    let router = Router::current();
    let can_compare = Memo::new(move |_| {
        status.get() != Status::Running && session.peek(|state| set_names(state).len() > 1)
    });
    let stores = Memo::new(move |_| session.with(|state| state.stores.clone()));
    let store_route =
        move |name: &str| router.route_untracked().within_store(Page::Ledger).with("store", name);
    // One store and nothing else needs no list.
    Effect::new(move |_| {
        if let ([name], Status::Finished) = (&stores.get()[..], status.get())
            && session.peek(|state| {
                state.episode_count() + state.summary.errors == 0 && state.settled.is_none()
            })
        {
            let route = store_route(name);
            router.amend(|_| route);
        }
    });
    let is_running = move || status.get() == Status::Running;
    let route_to = move |page| router.route_untracked().within_store(page);
    let has_runs = Memo::new(move |_| session.with(|state| state.settled.is_some()));
    let has_teams = Memo::new(move |_| session.with(|state| state.has(Benchmark::SeaChamber)));
    // Trials and chambers have pages of their own, unless the list is asked for or there is more in it.
    Effect::new(move |_| {
        let own_page = session.with(|state| {
            let has_trials = state.settled.is_some()
                || (state.status == Status::Running && state.has(Benchmark::Real2020));
            let has_others = state.has(Benchmark::DrawAnything)
                || state.has(Benchmark::PickAndPlace)
                || !state.stores.is_empty();
            match (has_others, has_trials, has_teams.get()) {
                (false, true, false) => Some(Page::Leaderboard),
                (false, false, true) if state.episode_count() == 1 && state.summary.errors == 0 => {
                    (state.status != Status::Running).then_some(Page::Chamber)
                }
                (false, false, true) => Some(Page::Teams),
                _ => None,
            }
        });
        if let Some(route) =
            own_page.filter(|_| router.route_untracked().get("list").is_none()).map(route_to)
        {
            router.amend(|_| route);
        }
    });
    let add_files = Opener::current()
        .open_files()
        .map(|_| view! { <FilePicker id="add-files" label="Add files" opens=Opener::add /> });
    view! {
        <header class="page-head">
            <h1>{title}</h1>
            {scripted_badge(&source)}
            <div class="actions">
                {move || can_compare.get().then(|| view! { <a id="compare" class="button" href=router.route_untracked().within_store(Page::Compare).href()>"Compare two sets"</a> })}
                {add_files}
                {export_button(session, status)}
            </div>
        </header>
        <p id="coverage" class="lead">
            {move || session.with(|state| match state.status {
                Status::Running if state.summary.overall.count == 0 => "Reading…".into(),
                _ => state.summary.coverage(),
            })}
        </p>
        <Progress session status />
        {move || has_only_demonstrations.get().then(|| view! {
            <p class="notice note">"Use " <b>"Add files"</b> " to score an attempt against it. Dropping a file opens that file alone."</p>
        })}
        {notices::all(session, status)}
        {move || has_runs.get().then(|| view! { <p class="notice note">"These files include " <a id="runs" href=route_to(Page::Leaderboard).href()>"runs or goals of REAL 2020"</a> "."</p> })}
        {move || has_teams.get().then(|| view! { <p class="notice note">"These files include " <a id="teams" href=route_to(Page::Teams).href()>"episodes of the SEA Challenge"</a> "."</p> })}
        {move || stores.get().into_iter().map(|name| view! {
            <p class="notice note">"These files include a store: " <a href=store_route(&name).href()>{name.clone()}</a></p>
        }).collect_view()}
        {move || match has_episodes.get() {
            true => view! { <SummaryCards session /><List session /> }.into_any(),
            false => (move || (!is_running()).then(|| view! { <DropZone /> })).into_any(),
        }}
    }
}

#[component]
pub fn Progress(session: Session, status: Memo<Status>) -> impl IntoView {
    let opener = Opener::current();
    let counts = Memo::new(move |_| {
        session
            .with(|state| (state.summary.overall.count, state.episode_count(), state.is_fully_read))
    });
    let again = move |text: String| {
        view! { <span>{text}</span><button id="restart" on:click=move |_| opener.restart()>"Check again"</button> }.into_any()
    };
    let content = move || {
        match status.get() {
            Status::Running => view! {
                <progress aria-label="Episodes checked" max=move || counts.get().1.max(1) value=move || counts.get().0></progress>
                <span aria-hidden="true">
                    {move || {
                        let (done, read, is_all) = counts.get();
                        format!("{} of {}{}", thousands(done), thousands(read), if is_all { "" } else { " so far" })
                    }}
                </span>
                <button id="cancel" on:click=move |_| { session.live().stop(Status::Cancelled); focus("main") }>"Cancel"</button>
            }
            .into_any(),
            Status::Finished => session.peek(|state| {
                let (episodes, secs) = (state.episode_count(), state.elapsed_ms / 1000.0);
                (episodes > 0).then(|| format!("Went through {} in {secs:.2} s, in this browser.", count(episodes, "episode"))).into_any()
            }),
            Status::Cancelled => again("Cancelled. The figures cover only what was checked by then.".into()),
            Status::Failed(cause) => again(format!("Stopped: {cause}. Check the connection, or reload the page.")),
        }
    };
    let name = move || match status.get() {
        Status::Running => "running",
        Status::Finished => "finished",
        Status::Cancelled => "cancelled",
        Status::Failed(_) => "failed",
    };
    let elapsed_ms = move || status.with(|_| session.peek(|state| state.elapsed_ms));
    view! { <div id="progress" role="status" data-status=name data-elapsed-ms=elapsed_ms>{content}</div> }
}

pub fn export_button(session: Session, status: Memo<Status>) -> AnyView {
    let export = move |_| {
        let live = session.live();
        // If the code cannot be fetched, the next click tries again.
        wasm_bindgen_futures::spawn_local(async move { _ = save_report(&live).await });
    };
    view! { <button id="export" disabled=move || status.get() == Status::Running on:click=export><Icon path=icon::DOWNLOAD />"Export report"</button> }.into_any()
}

#[wasm_split(details, fallible)]
fn save_report(session: &Shared) -> Result<(), SplitLoaderError> {
    let mut json = Vec::new();
    if let Some(Ok(())) = session.state().report().map(|report| report.write_json(&mut json)) {
        _ = save_file("recount-report.json", "application/json", &json);
    }
    Ok(())
}
