//! What another threshold or margin would have changed. None of it is official, or in the report.

use std::sync::Arc;

use audit::duel::{CrownRule, Recount, SIDES, Trials};
use audit::store::{DuelSheet, RecordAudit};
use audit::words::count;
use futures::FutureExt;
use leptos::prelude::*;
use wasm_bindgen::JsValue;
use wasm_split_helpers::wasm_split;

use super::record::OpenRecord;
use super::route_to;
use super::units::unit_href;
use crate::parts::lazy::{Loaded, lazily};
use crate::route::{Page, Router};
use crate::store::OpenStore;

const LISTED: usize = 60;

/// The name in the address, the label, the unit, and the slider's range.
const SLIDERS: [(&str, &str, &str, [f64; 2]); 2] = [
    ("threshold", "Chamfer threshold", "px", [0.5, 12.0]),
    ("margin", "Margin", "points", [0.0, 25.0]),
];

type Changes = [Option<f64>; 2];

/// The count and the rule under the changes, and whether the crown would go the other way.
fn suppose(
    audit: &RecordAudit,
    trials: &Trials,
    [threshold, margin]: Changes,
) -> Option<(Recount, CrownRule, bool)> {
    let (official, rule) = (audit.recount.as_ref()?, audit.crown?);
    // At the official threshold the flags stand, since distances are published rounded.
    let trials = audit.workload.as_ref().map_or(trials, |it| &it.trials);
    let recount = trials.recount(
        threshold.filter(|&px| Some(px) != audit.threshold_px).or(audit.recount_threshold_px),
    );
    let supposed = CrownRule { margin_points: margin.unwrap_or(rule.margin_points), ..rule };
    let is_changed = supposed.decides(&recount) != rule.decides(official);
    Some((recount, supposed, is_changed))
}

/// `official` gives the sliders' resting places. One that has none is left out.
fn panel(
    official: Memo<Changes>,
    outcome: impl Fn(Changes) -> AnyView + Send + 'static,
) -> AnyView {
    let router = Router::current();
    let changes = Memo::new(move |_| {
        SLIDERS.map(|(name, ..)| {
            // The browser's parser weighs nothing.
            let text = router.route().get(name).filter(|text| !text.trim().is_empty())?;
            Some(JsValue::from(text).unchecked_into_f64()).filter(|value| value.is_finite())
        })
    });
    let slider = move |index: usize| {
        let (name, label, unit, [min, max]) = SLIDERS[index];
        let resting = official.get()[index]?;
        let value = move || changes.get()[index].unwrap_or(resting);
        Some(view! {
            <label>
                <span>{label} " " <b>{move || format!("{:.1} {unit}", value())}</b> <span class="muted">{format!(" (the rules have {resting})")}</span></span>
                <input id=name type="range" min=min max=max step="0.1" prop:value=value on:input=move |event| router.set(name, &event_target_value(&event)) />
            </label>
        })
    };
    let result = move || {
        match changes.get() {
            [None, None] => view! { <p class="muted">"Move a slider to see what would change."</p> }.into_any(),
            changes => view! {
                {outcome(changes)}
                <button class="link" on:click=move |_| router.amend(|route| route.without(&SLIDERS.map(|it| it.0)))>"Back to the rules’ values"</button>
            }.into_any(),
        }
    };
    view! {
        <details id="what-if" class="card panel what-if" open=changes.get_untracked() != [None, None] hidden=move || official.get() == [None, None]>
            <summary>"What if the rules were different? " <span class="tag warning">"Unofficial"</span></summary>
            <div class="halves">{move || [0, 1].map(slider)}</div>
            {result}
        </details>
    }
    .into_any()
}

fn official_values(audit: Option<&RecordAudit>) -> Changes {
    let audit = audit.filter(|audit| audit.recount.is_some());
    [
        audit.and_then(|audit| audit.threshold_px),
        audit.and_then(|audit| Some(audit.crown?.margin_points)),
    ]
}

fn link_list(links: Vec<(String, String, String)>) -> AnyView {
    let more = (links.len() > LISTED)
        .then(|| view! { <li>{format!("and {} more", links.len() - LISTED)}</li> });
    let item = |(href, name, change)| view! { <li><a href=href>{name}</a> " " {change}</li> };
    view! { <ul class="changes">{links.into_iter().take(LISTED).map(item).collect_view()}{more}</ul> }.into_any()
}

pub fn of_a_duel(open: OpenRecord, sheet: Arc<DuelSheet>) -> AnyView {
    let official = Memo::new(move |_| {
        open.with_entry(|entry| {
            official_values(
                entry
                    .audit
                    .as_ref()
                    .filter(|_| entry.record.as_ref().is_some_and(|it| it.is_duel())),
            )
        })
    });
    panel(official, move |changes| {
        lazily(duel_outcome().boxed_local(), (open, sheet.clone(), changes))
    })
}

#[wasm_split(ledgers, fallible)]
fn duel_outcome() -> Loaded<(OpenRecord, Arc<DuelSheet>, Changes)> {
    Ok(|(open, sheet, changes)| {
        let view = open.store.state.peek(|state| {
            let (audit, trials) = (state.entry(open.at)?.audit.as_ref()?, state.trials.get(&open.at)?);
            let (recount, rule, is_changed) = suppose(audit, trials, changes)?;
            let threshold = changes[0].filter(|&px| Some(px) != audit.threshold_px);
            let mut links = Vec::new();
            for (trial, unit) in trials.trials.iter().zip(&sheet.units).filter(|(trial, _)| !trial.is_void) {
                let supposed = threshold.map_or(*trial, |px| trial.at_threshold(px));
                for side in (0..2).filter(|&side| supposed.success[side] != trial.success[side]) {
                    let verb = if supposed.success[side] == Some(true) { "succeed" } else { "fail" };
                    let change = format!("the {} would {verb} at {}", SIDES[side], unit.sides[side].distance.as_deref().unwrap_or_default());
                    links.push((unit_href(open.seq, &unit.id), unit.id.clone(), change));
                }
            }
            let headline = format!("{} would change, and the crown would {}. ", count(links.len(), "result"), if is_changed { "go the other way" } else { "not" });
            Some(view! { <p><b>{headline}</b> "Under these rules, and not officially, it would read: " <q>{rule.sentence(&recount)}</q></p>{link_list(links)} })
        });
        view.into_any()
    })
}

pub fn across_the_ledger(store: OpenStore) -> AnyView {
    let official = Memo::new(move |_| {
        store.state.with(|state| {
            official_values(
                state.entries(store.track).rev().find_map(|(_, entry)| entry.audit.as_ref()),
            )
        })
    });
    panel(official, move |changes| {
        let (mut links, mut counted, mut duels) = (Vec::new(), 0, 0);
        store.state.with(|state| {
            for (at, entry) in state
                .entries(store.track)
                .rev()
                .filter(|(_, entry)| entry.record.as_ref().is_some_and(|it| it.is_duel()))
            {
                duels += 1;
                let supposed = entry
                    .audit
                    .as_ref()
                    .zip(state.trials.get(&at))
                    .and_then(|(audit, trials)| suppose(audit, trials, changes));
                let Some((recount, rule, is_changed)) = supposed else { continue };
                counted += 1;
                if is_changed {
                    let with_change = |route: crate::route::Route, index: usize| {
                        route.with_optional(
                            SLIDERS[index].0,
                            changes[index].map(|it| it.to_string()).as_deref(),
                        )
                    };
                    let href = if links.len() < LISTED {
                        (0..2).fold(route_to(Page::Duel, entry.seq), with_change).href()
                    } else {
                        String::new()
                    };
                    let change = if rule.decides(&recount) {
                        "the challenger would take the crown"
                    } else {
                        "the king would hold"
                    };
                    links.push((href, format!("Duel {}", entry.seq), change.to_owned()));
                }
            }
        });
        let headline = format!("{} would go the other way", count(links.len(), "crown"));
        let scope = format!(
            ", in the {counted} of {} recounted so far. Each is taken by itself, though a changed crown would change who fought next.",
            count(duels, "duel")
        );
        view! { <p><b>{headline}</b>{scope}</p>{link_list(links)} }.into_any()
    })
}
