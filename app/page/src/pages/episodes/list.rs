//! The sortable list of episodes, and its filters.

use std::sync::Arc;

use audit::words::{count, thousands};
use audit::{Benchmark, ClaimStatus, Level};
use leptos::html;
use leptos::prelude::*;
use protocol::Row;

use super::query::{FILTERS, Query};
use crate::browser::on_shortcut;
use crate::draw::thumbnail;
use crate::pages::episode::route_to;
use crate::parts::icon::{self, Icon};
use crate::parts::marks::{look_of, look_of_claim, mark};
use crate::parts::virtual_rows::VirtualRows;
use crate::route::Router;
use crate::session::{Session, State};

const ROW_HEIGHT_PX: f64 = 56.0;

fn columns(state: &State) -> [(&'static str, &'static str); 6] {
    let [score, step] =
        match [Benchmark::DrawAnything, Benchmark::PickAndPlace].map(|it| state.has(it)) {
            _ if state.has(Benchmark::Real2020) || state.has(Benchmark::SeaChamber) => {
                ["Score", "Step"]
            }
            [_, false] => ["Chamfer", "Best step"],
            [false, true] => ["At the end", "First state"],
            [true, true] => ["Score", "Step"],
        };
    [
        ("id", "Episode"),
        ("task", "Task"),
        ("result", "Result"),
        ("score", score),
        ("step", step),
        ("claim", "Claim"),
    ]
}

#[component]
pub fn List(session: Session) -> impl IntoView {
    let router = Router::current();
    let query = Memo::new(move |_| Query::of(&router.route()));
    let keys = Memo::new(move |_| query.with(|query| session.with(|state| query.apply(state))));
    let columns = Memo::new(move |_| session.with(columns));
    let total = Memo::new(move |_| session.with(|state| state.summary.overall.count));
    let row = move |episode, position| {
        let row = session.peek(|state| state.row(episode).cloned());
        row.and_then(|row| list_row(router, episode, position, row)).into_any()
    };
    let clear = move |_| router.amend(|route| route.without(&Query::FILTER_NAMES));
    view! {
        <section class="list" aria-label="Episodes">
            <Filters query />
            <div class="card" role="table" aria-label="Episodes" aria-rowcount=move || keys.with(Vec::len) + 1>
                <div class="list-row head" role="row" aria-rowindex="1">
                    {move || columns.get().map(|(name, label)| header(router, query, name, label)).collect_view()}
                </div>
                <VirtualRows keys row_height_px=ROW_HEIGHT_PX row />
            </div>
            <p id="listed" class="muted small">
                {move || match (keys.with(Vec::len), total.get()) {
                    (listed, total) if listed == total => count(total, "episode").into_any(),
                    (listed, total) => view! {
                        {format!("{} of {} match. ", if listed == 0 { "None".into() } else { thousands(listed) }, count(total, "episode"))}
                        <button class="link" on:click=clear>"Clear the filters"</button>
                    }.into_any(),
                }}
            </p>
        </section>
    }
}

#[component]
fn Filters(query: Memo<Query>) -> impl IntoView {
    let router = Router::current();
    let search = NodeRef::<html::Input>::new();
    on_shortcut(move |event| {
        event.key() == "/" && search.get().is_some_and(|input| input.focus().is_ok())
    });
    let option = move |(name, label, _)| {
        view! { <option value=name prop:selected=move || query.with(|query| query.show == name)>{label}</option> }
    };
    let task_chip = move |task: String| {
        let name = if task.is_empty() { "No task".into() } else { task };
        view! {
            <button class="chip" title="List every task" on:click=move |_| router.set("task", "")>
                {name}<Icon path=icon::CROSS />
            </button>
        }
    };
    view! {
        <div class="filters">
            <input
                type="search"
                aria-label="Search the episodes"
                placeholder="Id, task or file"
                node_ref=search
                prop:value=move || query.get().search
                on:input=move |event| router.set("search", &event_target_value(&event))
            />
            <select id="show" aria-label="Results to list" on:change=move |event| router.set("show", &event_target_value(&event))>
                {FILTERS.map(option).collect_view()}
            </select>
            {move || query.get().task.map(task_chip)}
        </div>
    }
}

/// Each press goes from input order to ascending, to descending, and back.
fn header(
    router: Router,
    query: Memo<Query>,
    name: &'static str,
    label: &'static str,
) -> impl IntoView {
    let direction = move || match query.get().sort {
        sort if sort == name => "ascending",
        sort if sort.strip_prefix('-') == Some(name) => "descending",
        _ => "none",
    };
    let cycle = move |_| {
        let next = match direction() {
            "none" => Some(name.to_owned()),
            "ascending" => Some(format!("-{name}")),
            _ => None,
        };
        router.amend(|route| route.with_optional("sort", next.as_deref()));
    };
    view! { <div class=name role="columnheader" aria-sort=direction><button on:click=cycle>{label}</button></div> }
}

fn list_row(
    router: Router,
    episode: usize,
    position: Signal<usize>,
    row: Arc<Row>,
) -> Option<impl IntoView> {
    let result = row.part.episode.as_ref()?;
    let has_warning = row.part.remarks.iter().any(|remark| remark.level == Level::Warning);
    let origin = match &result.entrant {
        Some(entrant) => format!("{entrant} · {}", row.part.origin),
        None => row.part.origin.to_string(),
    };
    let claim = (result.claim != ClaimStatus::None)
        .then(|| mark(look_of_claim(result.claim), result.claim.word()));
    Some(view! {
        <div class="list-row" role="row" aria-rowindex=move || position.get() + 2>
            <div class="id" role="cell">
                {thumbnail(Arc::clone(&row))}
                <div>
                    <a id=format!("episode-{episode}") href=move || route_to(router.route(), episode).href()>{result.id.clone()}</a>
                    <small class="muted"><span class="narrow-only">{result.task.as_ref().map(|task| format!("{task} · "))}</span>{origin}</small>
                </div>
            </div>
            <div class="task" role="cell">{result.task.clone()}</div>
            <div class="result" role="cell">
                {mark(look_of(result), result.outcome())}
                {has_warning.then(|| view! { <span class="mark warning" role="img" aria-label="has a warning"><Icon path=icon::ALERT /></span> })}
            </div>
            <div class="score" role="cell">{result.score_text()}{result.placement().and_then(|it| it.ending())}</div>
            <div class="step" role="cell">{result.score().and_then(|score| score.decisive_step)}</div>
            <div class="claim" role="cell">{claim}</div>
        </div>
    })
}
