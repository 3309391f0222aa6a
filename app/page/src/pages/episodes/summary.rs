//! The success rate with its interval, overall and by task.

use audit::words::{count, thousands};
use audit::{Evidence, Tally};
use leptos::prelude::*;

use crate::parts::interval::interval_bar;
use crate::parts::term::{self, Term};
use crate::route::Router;
use crate::session::Session;

const FIRST_TASKS: usize = 5;

#[component]
pub fn SummaryCards(session: Session) -> impl IntoView {
    let overall = Memo::new(move |_| session.with(|state| state.summary.overall));
    let names_tasks = Memo::new(move |_| session.with(|state| state.summary.names_tasks()));
    let evidence = Memo::new(move |_| {
        [Evidence::Resimulated, Evidence::Rescored]
            .map(|it| session.with(|state| state.summary.has_evidence(it)).then_some(it))
    });
    let figure = move |read: fn(Tally) -> usize| move || thousands(read(overall.get()));
    view! {
        <div class="summary">
            <section class="card overall" aria-label="Summary">
                <h2>"Success rate " <span>{move || evidence.get().into_iter().flatten().map(term::evidence_chip).collect_view()}</span></h2>
                <p>
                    <b id="rate" class:is-range=move || { overall.get().undecided > 0 }>{move || rate_text(overall.get())}</b>
                    <span class="muted">{move || format!("{} of {}", overall.get().format_successes(), count(overall.get().scored, "attempt"))}</span>
                </p>
                {move || bar(overall.get())}
                <p class="small">
                    <Term of=&term::INTERVAL>"95% interval"</Term>
                    <span id="interval">{move || interval_text(overall.get())}</span>
                </p>
                <p class="small" hidden=move || overall.get().scored_at_end == 0>
                    <Term of=&term::AT_THE_END>"Success at the end"</Term>
                    <span id="at-end">{move || format!("{}, {} of {}", end_text(overall.get()), overall.get().get_at_end().format_successes(), thousands(overall.get().scored_at_end))}</span>
                </p>
                <dl>
                    <div><dt>"Episodes"</dt><dd>{figure(|it| it.count)}</dd></div>
                    <div><dt><Term of=&term::CLAIM>"Confirmed"</Term></dt><dd>{figure(|it| it.confirmed)}</dd></div>
                    <div class:fault=move || { overall.get().contradicted > 0 }><dt>"Contradicted"</dt><dd>{figure(|it| it.contradicted)}</dd></div>
                    <div class:warning=move || { overall.get().unchecked > 0 }><dt><Term of=&term::UNCHECKED>"Unchecked"</Term></dt><dd>{figure(|it| it.unchecked)}</dd></div>
                </dl>
            </section>
            {move || names_tasks.get().then(|| view! { <ByTask session /> })}
        </div>
    }
}

#[component]
fn ByTask(session: Session) -> impl IntoView {
    let router = Router::current();
    let shows_all = RwSignal::new(false);
    let task_count = Memo::new(move |_| session.with(|state| state.summary.by_task.len()));
    let lacks_ends =
        Memo::new(move |_| session.with(|state| state.summary.overall.scored_at_end == 0));
    let tasks = move || {
        let limit = if shows_all.get() { usize::MAX } else { FIRST_TASKS };
        session.with(|state| state.summary.by_task.keys().take(limit).cloned().collect::<Vec<_>>())
    };
    let row = move |task: Option<String>| {
        let (name, key) =
            (task.clone().unwrap_or_else(|| "No task".into()), task.clone().unwrap_or_default());
        let tally = Memo::new(move |_| {
            session.with(|state| state.summary.by_task.get(&task).copied().unwrap_or_default())
        });
        view! {
            <tr>
                <th scope="row">
                    <button class="link" title="List only this task" on:click=move |_| router.amend(|route| route.with("task", &key))>{breakable(&name)}</button>
                </th>
                <td class="wide-only counts">{move || thousands(tally.get().count)}</td>
                <td class="wide-only">{move || thousands(tally.get().unchecked)}</td>
                <td>{move || format!("{} of {}", tally.get().format_successes(), thousands(tally.get().scored))}</td>
                <td><b>{move || rate_text(tally.get())}</b></td>
                <td class="range"><div>{move || bar(tally.get())}<span class="muted">{move || interval_text(tally.get())}</span></div></td>
                <td class="wide-only" hidden=lacks_ends>{move || end_text(tally.get())}</td>
            </tr>
        }
    };
    view! {
        <section class="card by-task" class:with-ends=move || !lacks_ends.get() aria-label="By task">
            <table>
                <thead>
                    <tr>
                        <th scope="col">"Task"</th>
                        <th scope="col" class="wide-only counts">"Episodes"</th>
                        <th scope="col" class="wide-only">"Unchecked"</th>
                        <th scope="col">"Succeeded"</th>
                        <th scope="col">"Rate"</th>
                        <th scope="col">"95% interval"</th>
                        <th scope="col" class="wide-only" hidden=lacks_ends>"At the end"</th>
                    </tr>
                </thead>
                <tbody><For each=tasks key=Option::clone children=row /></tbody>
            </table>
            <button class="link small" hidden=move || task_count.get() <= FIRST_TASKS on:click=move |_| shows_all.update(|all| *all = !*all)>
                {move || if shows_all.get() { "Show fewer".into() } else { format!("Show all {}", count(task_count.get(), "task")) }}
            </button>
        </section>
    }
}

/// LIBERO's names are long, and have no space to break at.
fn breakable(name: &str) -> impl IntoView + use<> {
    name.split_inclusive('_').map(|piece| view! { {piece.to_owned()}<wbr /> }).collect_view()
}

fn end_text(tally: Tally) -> String {
    rate_text(tally.get_at_end())
}

fn rate_text(tally: Tally) -> String {
    tally.format_rate().unwrap_or_else(|| "–".into())
}

fn interval_text(tally: Tally) -> String {
    tally.interval_text().unwrap_or_else(|| "–".into())
}

fn bar(tally: Tally) -> impl IntoView {
    Some(interval_bar(tally.success_rate()?, tally.wilson_95()?))
}
