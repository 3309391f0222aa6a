//! A list of records, for the ledger and for a model.

use std::time::Duration;

use audit::duel::CrownRule;
use audit::store::{Entry, Mark};
use audit::words::{heading, percent, points};
use formats::store::Model;
use leptos::prelude::*;

use super::route_to;
use crate::parts::icon;
use crate::parts::marks::mark;
use crate::parts::virtual_rows::VirtualRows;
use crate::route::{Page, Router};
use crate::store::{At, OpenStore};

const ROW_HEIGHT_PX: f64 = 52.0;
/// A row that is scrolled past sooner than this is not fetched for.
const GLANCE: Duration = Duration::from_millis(250);
const COLUMNS: [(&str, &str); 6] = [
    ("number", "No."),
    ("models", "Challenger and king"),
    ("averages", "Averages"),
    ("lead", "Lead"),
    ("crown", "As published"),
    ("checked", "Audit"),
];

pub fn audit_mark(status: Mark) -> impl IntoView {
    let look = match status {
        Mark::Fault => (icon::ALERT, "fault"),
        Mark::Holds(_) => (icon::CHECK, "good"),
        Mark::Unchecked => (icon::HELP, "warning"),
        Mark::Pending | Mark::SumsHold => (icon::DOTS, "plain"),
    };
    mark(look, status.words())
}

pub fn model_link(model: Option<&Model>) -> AnyView {
    let Some(model) = model else { return "nobody".into_any() };
    let route =
        Router::current().route_untracked().within_store(Page::Model).with("model", &model.key);
    // A narrow column breaks the name after its owner.
    let parts = model.repo.split_inclusive('/').map(|part| view! { {part.to_owned()}<wbr /> });
    view! { <a href=route.href()>{parts.collect_view()}</a> }.into_any()
}

/// Newest first.
pub fn record_list(
    store: OpenStore,
    is_listed: impl Fn(&Entry) -> bool + Send + Sync + 'static,
) -> AnyView {
    let places = Memo::new(move |_| {
        store.state.with(|state| {
            state
                .entries(store.track)
                .rev()
                .filter(|(_, entry)| is_listed(entry))
                .map(|(at, _)| at)
                .collect::<Vec<_>>()
        })
    });
    // A part has under 4,096 lines.
    let key_of = |at: &At| (at.part as usize).wrapping_mul(4096) + at.index;
    let keys = Memo::new(move |_| places.with(|places| places.iter().map(key_of).collect()));
    let row = move |key, position| {
        let at =
            places.with_untracked(|places| places.iter().copied().find(|at| key_of(at) == key));
        at.map(|at| record_row(store, at, position)).into_any()
    };
    view! {
        <div class="card" role="table" aria-label="Records" aria-rowcount=move || places.with(Vec::len) + 1>
            <div class="list-row record head" role="row" aria-rowindex="1">
                {COLUMNS.map(|(class, label)| view! { <div class=class role="columnheader">{label}</div> })}
            </div>
            <VirtualRows keys row_height_px=ROW_HEIGHT_PX row />
        </div>
    }
    .into_any()
}

fn record_row(store: OpenStore, at: At, position: Signal<usize>) -> Option<AnyView> {
    let timer = set_timeout_with_handle(move || store.driver().want(at), GLANCE);
    on_cleanup(move || _ = timer.map(|timer| timer.clear()));
    let (seq, record) =
        store.state.peek(|state| state.entry(at).map(|entry| (entry.seq, entry.record.clone())))?;
    let live = Memo::new(move |_| {
        store.state.with(|state| {
            state.entry(at).map(|entry| {
                (
                    entry.mark(),
                    entry.audit.as_ref().and_then(|it| it.crown),
                    entry.withdrawn_by.is_some(),
                )
            })
        })
    });

    let name = |model: Option<&Model>| model.map_or("nobody".into(), |model| model.repo.clone());
    let (title, subtitle, crown) = match &record {
        Some(record) if record.is_duel() => (
            name(record.challenger.as_ref()),
            format!("against {}", name(record.king.as_ref())),
            if record.dethroned { "took the crown" } else { "king held" },
        ),
        Some(record) if let Some(seq) = record.withdraws => (
            format!("Withdraws record {seq}"),
            record.reason.clone().unwrap_or_default(),
            "correction",
        ),
        Some(record) if record.is_retirement() => {
            (name(record.king.as_ref()), "struck off; the king is unchanged".into(), "retired")
        }
        Some(record) if record.is_removal() => (
            name(record.king.as_ref()),
            format!("struck off; the crown goes to {}", name(record.king_after())),
            "vacated",
        ),
        Some(record) => (
            name(record.king_after()),
            heading(&record.kind),
            if record.kind == "genesis" { "first king" } else { "no duel" },
        ),
        None => ("Not a record".into(), String::new(), ""),
    };
    let averages = record.as_ref().map(|record| record.averages()).unwrap_or_default();
    let stated_rule = record
        .as_ref()
        .and_then(|it| it.score_margin)
        .map(|margin_points| CrownRule { margin_points, sign_test_level: None });
    let lead = move || match live.get().and_then(|(_, rule, _)| rule).or(stated_rule) {
        Some(rule) => rule.lead_text(averages),
        None => Some(points(averages[1]? - averages[0]?)),
    };
    let [king, challenger] = averages.map(|average| average.map(percent));
    let is_crowning = record.as_ref().is_some_and(|record| record.get_crowned_model().is_some());
    let date =
        record.and_then(|record| Some(record.finished_at?.chars().take(10).collect::<String>()));
    let view = view! {
        <div class="list-row record" role="row" aria-rowindex=move || position.get() + 2>
            <div class="number two-lines" role="cell">{seq}<small class="muted wide-only">{date}</small></div>
            <div class="models two-lines" role="cell">
                <a id=format!("record-{seq}") href=route_to(Page::Duel, seq).href()>{title}</a><small class="muted">{subtitle}</small>
            </div>
            <div class="averages two-lines" role="cell">{challenger}<small class="muted">{king}</small></div>
            <div class="lead" role="cell">{lead}</div>
            <div class="crown" role="cell">{move || if live.get().is_some_and(|it| it.2) { mark((icon::CROSS, "warning"), "withdrawn").into_any() } else if is_crowning { mark((icon::CROWN, "challenger"), crown).into_any() } else { view! { <span class="muted wide-only">{heading(crown)}</span> }.into_any() }}</div>
            <div class="checked" role="cell">{move || live.get().map(|(status, ..)| audit_mark(status))}</div>
        </div>
    };
    Some(view.into_any())
}
