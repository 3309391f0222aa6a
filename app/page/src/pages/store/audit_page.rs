//! Findings, worst first; what was and was not checked; the reviewer's settings; the exports.

use audit::Report;
use audit::store::{CHECKS, CheckStatus, Outcome};
use audit::words::{count, heading};

use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

use super::note_list;
use crate::browser::{save_file, set_title};
use crate::opening::{FilePicker, Opener, Picked};
use crate::parts::bookmark::Bookmarks;
use crate::parts::facts::facts;
use crate::parts::icon::{self, Icon};
use crate::parts::marks::mark;
use crate::route::Router;
use crate::store::OpenStore;

const LISTED: usize = 200;

type Export = fn(&Report) -> Vec<u8>;

const EXPORTS: [(&str, &str, Export); 3] = [
    ("json", "application/json", |report| {
        let mut json = Vec::new();
        _ = report.write_json(&mut json);
        json
    }),
    ("csv", "text/csv", |report| report.csv().into_bytes()),
    ("html", "text/html", |report| report.html().into_bytes()),
];

pub fn page(store: OpenStore) -> AnyView {
    set_title("Audit");
    Bookmarks::restore_and_follow();
    let export = |(ending, media_type, write): (&'static str, &'static str, Export)| {
        let save = move |_| {
            let bytes = store.with_store(|it| {
                write(&Report::new([], false).with_stores(std::slice::from_ref(it)))
            });
            _ = save_file(&format!("recount-report.{ending}"), media_type, &bytes);
        };
        view! { <button id=format!("export-{ending}") on:click=save><Icon path=icon::DOWNLOAD />{ending.to_uppercase()}</button> }
    };
    let can_check_more = store.can_check_more();
    let notes = Memo::new(move |_| store.outcome.with(|outcome| outcome.notes.clone()));
    let findings = move || {
        notes.with(|notes| match notes.is_empty() {
            true => view! { <p class="muted">"None, in what has been checked."</p> }.into_any(),
            false => note_list(notes, LISTED),
        })
    };
    let particulars = Memo::new(move |_| store.with_store(|it| it.particulars()));
    view! {
        <header class="page-head">
            <h1>"Audit"</h1>
            <div class="actions">
                <button id="everything" class="primary" disabled=move || !can_check_more.get() on:click=move |_| store.driver().check_everything()>"Check everything"</button>
                {EXPORTS.map(export)}
            </div>
        </header>
        <section id="findings" class="card panel"><h2>"Findings"</h2>{findings}</section>
        <div class="halves">
            <section id="unchecked" class="card panel">
                <h2>"Not checked"</h2>
                <ul class="reasons">
                    {store.with_store(|it| it.is_own()).then(|| view! { <li><b>"Which model chose the actions. "</b> "Re-simulation shows only what they earn."</li> })}
                    <li><b>"Whatever is not signed. "</b> {move || store.with_store(|it| it.signature_scope())}</li>
                    {move || store.outcome.with(reasons)}
                </ul>
            </section>
            <section class="card panel">
                <h2>"The store"</h2>
                <dl id="particulars" class="facts">{move || facts(particulars.get().into_iter().map(|(name, value)| (name.to_owned(), value)).collect())}</dl>
                {settings()}
            </section>
        </div>
        <section class="card panel"><h2>"Every check"</h2><ul id="checks" class="checks">{move || store.outcome.with(checks)}</ul></section>
    }
    .into_any()
}

fn reasons(outcome: &Outcome) -> AnyView {
    let item = |(reason, checks): (&String, &std::collections::BTreeMap<_, usize>)| {
        let names: Vec<_> = checks.keys().map(|check: &audit::store::Check| check.name()).collect();
        let records = checks
            .values()
            .max()
            .filter(|&&records| records > 0)
            .map(|&records| format!(" ({})", count(records, "record")));
        view! { <li><b>{heading(reason)}</b>{records} ". " <code class="muted">{names.join(", ")}</code></li> }
    };
    outcome.unchecked.iter().map(item).collect_view().into_any()
}

fn checks(outcome: &Outcome) -> AnyView {
    let item = |&(check, name, about): &(_, &'static str, &'static str)| {
        let status = outcome.status(check);
        let look = match status {
            CheckStatus::Failed => (icon::ALERT, "fault"),
            CheckStatus::Warned => (icon::ALERT, "warning"),
            CheckStatus::Passed => (icon::CHECK, "good"),
            CheckStatus::Partly | CheckStatus::Unchecked => (icon::HELP, "warning"),
            CheckStatus::NothingToCheck => (icon::DOTS, "plain"),
        };
        view! { <li>{mark(look, status.words())}<span>{about} " " <code class="muted">{name}</code></span></li> }
    };
    CHECKS
        .iter()
        .filter(|it| outcome.status(it.0) != CheckStatus::NothingToCheck)
        .map(item)
        .collect_view()
        .into_any()
}

fn settings() -> AnyView {
    let router = Router::current();
    let key = RwSignal::new(router.route_untracked().get("key").unwrap_or_default());
    let pin = move |event: web_sys::SubmitEvent| {
        event.prevent_default();
        router.go(router
            .route_untracked()
            .with_optional("key", Some(key.get().trim()).filter(|key| !key.is_empty())));
    };
    view! {
        <form class="address" on:submit=pin>
            <input id="key" type="text" spellcheck="false" pattern=r"\s*[0-9a-fA-F]{64}\s*" title="64 hex digits" aria-label="The key to pin"
                placeholder="A key that you trust, from elsewhere" prop:value=key on:input=move |event| key.set(event_target_value(&event)) />
            <button>"Pin"</button>
        </form>
        <div class="row">
            <FilePicker id="pick-pool" label="Add the pool" opens=|opener, picked| bring(opener, picked, true) />
            <FilePicker id="pick-rules" label="Use a rule sheet" opens=|opener, picked| bring(opener, picked, false) />
        </div>
    }
    .into_any()
}

/// The audit starts again with the file. If it cannot be read, it is refused as an empty one is.
fn bring(opener: Opener, picked: Vec<Picked>, is_pool: bool) {
    let Some((name, blob)) = picked
        .into_iter()
        .next()
        .and_then(|it| Some((it.listing.name, it.files.into_iter().next()?)))
    else {
        return;
    };
    let source = opener.router.route_untracked().get("source").unwrap_or_default();
    spawn_local(async move {
        let bytes = crate::browser::start_of(blob).await;
        opener.brought.update(|(brought_for, extras)| {
            if *brought_for != source {
                (*brought_for, *extras) = (source, Default::default());
            }
            *(if is_pool { &mut extras.pool } else { &mut extras.rule_sheet }) =
                Some((name, bytes.into()));
        });
    });
}
