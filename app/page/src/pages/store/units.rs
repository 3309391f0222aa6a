//! A duel's units as a grid that shows who won which.

use std::sync::Arc;

use audit::duel::SIDES;
use audit::store::{DuelSheet, SideRow, UnitRow};
use audit::words::{count, heading};
use futures::FutureExt;
use leptos::prelude::*;

use super::record::OpenRecord;
use super::{replays, route_to};
use crate::parts::batches::in_batches;
use crate::parts::choice::choice;
use crate::parts::icon::{self, Icon};
use crate::parts::lazy::lazily;
use crate::route::{Page, Route, Router};

type Test = fn(&UnitRow) -> bool;

const OUTCOMES: [(&str, &str, Test); 7] = [
    ("", "Any outcome", |_| true),
    ("challenger", "Only the challenger won", |unit| unit.winner() == Some(1)),
    ("king", "Only the king won", |unit| unit.winner() == Some(0)),
    ("both", "Both succeeded", |unit| {
        !unit.is_void && unit.sides.iter().all(|side| side.success == Some(true))
    }),
    ("neither", "Both failed", |unit| {
        !unit.is_void && unit.sides.iter().all(|side| side.success == Some(false))
    }),
    ("void", "Void", |unit| unit.is_void),
    ("closest", "Closest calls", |unit| unit.closeness_px.is_some()),
];

/// The units that the address's filters leave, in their order.
pub fn listed<'a>(sheet: &'a DuelSheet, route: &Route) -> Vec<&'a UnitRow> {
    let [skill, group, outcome] = ["skill", "group", "outcome"].map(|name| route.get(name));
    let has_outcome = OUTCOMES
        .iter()
        .find(|(name, ..)| outcome.as_deref() == Some(name))
        .unwrap_or(&OUTCOMES[0])
        .2;
    let is_listed = |unit: &&UnitRow| {
        skill.as_ref().is_none_or(|skill| *skill == unit.skill)
            && group.as_ref().is_none_or(|group| *group == unit.group)
            && has_outcome(unit)
    };
    let by_closeness = outcome.as_deref() == Some("closest");
    let mut units: Vec<&UnitRow> = Vec::new();
    for unit in sheet.units.iter().filter(is_listed) {
        units.insert(
            units.partition_point(|other| !by_closeness || other.closeness_px <= unit.closeness_px),
            unit,
        );
    }
    units
}

pub fn grid(open: OpenRecord, sheet: Arc<DuelSheet>) -> AnyView {
    let router = Router::current();
    let filter = |name, any: &'static str, label, value_of: fn(&UnitRow) -> &String| {
        let mut options = vec![(String::new(), any.to_owned())];
        for value in sheet.units.iter().map(value_of) {
            if !options.iter().any(|(known, _)| known == value) {
                options.push((value.clone(), heading(value)));
            }
        }
        (options.len() > 2).then(|| choice(name, label, options))
    };
    let filters = view! {
        {filter("skill", "Any skill", "Skill", |unit| &unit.skill)}
        {filter("group", "Any perturbation", "Perturbation", |unit| &unit.group)}
        {choice("outcome", "Outcome", OUTCOMES.map(|(name, label, _)| (name.into(), label.into())).into())}
    };
    let filters_in_use = Memo::new(move |_| router.route().without(&["threshold", "margin"]));
    let faulty = Memo::new(move |_| {
        open.outcome()
            .notes
            .into_iter()
            .filter_map(|placed| placed.note.unit_id)
            .collect::<Vec<_>>()
    });
    let tiles = move || {
        let (route, faulty) = (filters_in_use.get(), faulty.get());
        let mut sheet = DuelSheet::clone(&sheet);
        open.store.state.peek(|state| state.entry(open.at).map(|entry| sheet.take_reruns(entry)));
        let place_of = |unit| sheet.units.element_offset(unit).unwrap_or_default();
        let places: Vec<_> = listed(&sheet, &route).into_iter().map(place_of).collect();
        let (shown, all) = (places.len(), sheet.units.len());
        let route = route.on(Page::Unit).with("seq", open.seq);
        let build = move |at: usize| {
            let unit = &sheet.units[places[at]];
            tile(open, places[at], unit, route.clone(), faulty.contains(&unit.id))
        };
        view! {
            <ul id="units" class="units">{in_batches(shown, Arc::new(build))}</ul>
            <p class="muted small">{format!("{shown} of {}. Each shows the king’s result, then the challenger’s.", count(all, "unit"))}</p>
        }
    };
    view! { <section class="stack"><div class="filters"><h2>"Units"</h2>{filters}</div>{tiles}</section> }.into_any()
}

pub fn unit_href(seq: u64, unit_id: &str) -> String {
    route_to(Page::Unit, seq).with("unit", unit_id).href()
}

fn tile(open: OpenRecord, index: usize, unit: &UnitRow, route: Route, is_faulty: bool) -> AnyView {
    let (tone, word) = match unit.winner() {
        _ if unit.is_void => ("void", "Void"),
        Some(side) => (SIDES[side], ["King", "Challenger"][side]),
        None => ("tie", ""),
    };
    let about =
        match unit.sides.iter().find_map(|side| side.error.as_ref()).filter(|_| unit.is_void) {
            Some(error) => format!("Left out: {error}"),
            None => unit.perturbation.clone(),
        };
    let has_evidence = !unit.is_void && open.jobs.with_value(|jobs| index < jobs.len());
    view! {
        <li>
            <a id=format!("unit-{}", unit.id.replace('\'', "")) class=format!("unit {tone}") class:faulty=is_faulty href=route.with("unit", &unit.id).href() title=format!("{}, {about}", unit.task)>
                <span class="row"><b>{unit.id.clone()}</b><b>{if is_faulty { "Fault" } else { word }}</b></span>
                <small>{unit.task.clone()}</small>
                <small class="muted">{about.clone()}</small>
                {has_evidence.then(|| lazily(replays::thumbnails().boxed_local(), (open, index)))}
                <span class="row">{[0, 1].map(|side| flag(side, &unit.sides[side]))}</span>
            </a>
        </li>
    }
    .into_any()
}

/// A side's success flag, with its distance if it has one.
pub fn flag(side: usize, played: &SideRow) -> AnyView {
    let (path, words) = match played.success {
        Some(true) => (icon::CHECK, "succeeded"),
        Some(false) => (icon::CROSS, "failed"),
        None => (icon::DOTS, "no result"),
    };
    view! {
        <span class=format!("mark flag {}", SIDES[side]) class:failed=played.success != Some(true)>
            <span class="unseen">{SIDES[side]} " " {words}</span><Icon path />{played.distance.clone()}
        </span>
    }
    .into_any()
}
