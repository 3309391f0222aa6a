//! One unit: its three clips or replays, its perturbation, and a participant's own drawing beside it.

use audit::duel::SIDES;
use audit::store::UnitRow;
use audit::words::{count, heading};
use leptos::prelude::*;

use super::record::OpenRecord;
use super::units::{flag, listed};
use super::{clips, evidence, own_drawing, replays};
use crate::browser::{on_shortcut, save_file, set_title};
use crate::parts::facts::facts;
use crate::parts::icon::{self, Icon};
use crate::parts::term::{self, Term};
use crate::route::{Page, Router};

pub fn page(open: OpenRecord) -> AnyView {
    let router = Router::current();
    let route = router.route_untracked().without(&["t"]);
    let back = route.clone().without(&["unit"]).on(Page::Duel).href();
    let content = move || {
        let Some(sheet) = open.sheet.get() else {
            return view! { <p class="waiting">"Fetching the unit…"</p> }.into_any();
        };
        let wanted = route.get("unit").unwrap_or_default();
        let Some((sheet, unit)) = sheet
            .as_ref()
            .and_then(|sheet| Some((sheet, sheet.units.iter().find(|unit| unit.id == wanted)?)))
        else {
            return view! { <h1>"No such unit"</h1><p>"This record’s event does not have it, or could not be read."</p>{open.findings(None)} }.into_any();
        };
        let order = listed(sheet, &route);
        let neighbour = |offset, key: &'static str, label: &'static str, path| {
            let other = order.get(
                order.iter().position(|other| other.id == wanted)?.checked_add_signed(offset)?,
            )?;
            let target = route.clone().with("unit", &other.id);
            let href = target.href();
            on_shortcut(move |event| {
                event.key().eq_ignore_ascii_case(key).then(|| router.go(target.clone())).is_some()
            });
            Some(
                view! { <a class="button square" aria-label=label title=label href=href><Icon path /></a> },
            )
        };
        let neighbours = [
            neighbour(-1, "p", "Previous unit", icon::BACK),
            neighbour(1, "n", "Next unit", icon::FORWARD),
        ];
        let index = sheet.units.iter().position(|unit| unit.id == wanted).unwrap_or_default();
        untrack(|| unit_view(open, (index, unit), neighbours.into_any()))
    };
    view! { <nav class="trail" aria-label="Duel"><a id="back" href=back><Icon path=icon::BACK />"Duel " {open.seq}</a></nav>{content} }.into_any()
}

fn unit_view(open: OpenRecord, (index, unit): (usize, &UnitRow), neighbours: AnyView) -> AnyView {
    set_title(&unit.id);
    let outcome = match (unit.winner(), unit.sides.each_ref().map(|side| side.success)) {
        _ if unit.is_void => {
            let why =
                unit.sides.iter().find_map(|side| Some(format!(" ({})", side.error.as_ref()?)));
            view! { <Term of=&term::VOID>"void"</Term> {why} ", so it is left out for both sides" }
                .into_any()
        }
        (Some(side), _) => format!("only the {} succeeded", SIDES[side]).into_any(),
        (None, [Some(true), Some(true)]) => "both succeeded".into_any(),
        (None, [Some(false), Some(false)]) => "both failed".into_any(),
        (None, _) => "there is no winner".into_any(),
    };
    let names = open
        .with_entry(|entry| {
            Some(entry.record.as_ref()?.models().map(|model| model.map(|model| model.repo.clone())))
        })
        .unwrap_or_default();
    let caption = |side: usize| {
        let played = &unit.sides[side];
        let details = [
            played.cause.map(|cause| heading(cause.words())),
            played.steps.map(|steps| count(steps as usize, "step")),
            played.error.clone(),
        ];
        let details = details.into_iter().flatten().collect::<Vec<_>>().join(" · ");
        view! { <span>{names[side].clone()}</span><span class="row">{flag(side, played)}<span class="muted">{details}</span></span> }.into_any()
    };
    let (file_name, export) = (format!("unit-{}-{}.json", open.seq, unit.id), unit.export.clone());
    let is_own = open.store.with_store(|it| it.is_own());
    let (pictures, standing) = match is_own {
        true => (
            replays::of_unit(open, index, unit.board.is_some(), [caption(0), caption(1)]),
            replays::standing(open, index),
        ),
        false => (
            clips::side_by_side(
                open,
                unit,
                [unit.demo_id.clone().into_any(), caption(0), caption(1)],
            ),
            "The store holds no actions, so this result cannot be worked out again.".into_any(),
        ),
    };
    view! {
        <header class="page-head">
            <h1>{unit.id.clone()}</h1>
            <span class="lead muted">{unit.task.clone()}</span>
            <div class="actions">
                <button id="export-unit" on:click=move |_| _ = save_file(&file_name, "application/json", export.as_bytes())><Icon path=icon::DOWNLOAD />"Export unit"</button>
                {neighbours}
            </div>
        </header>
        {evidence::notices(open)}
        <p id="verdict" class="lead"><b>"As published: "</b>{outcome}". "{standing}</p>
        {open.findings(Some(unit.id.clone()))}
        {pictures}
        <dl class="facts">{facts(unit.facts.clone())}</dl>
        {unit.board.filter(|_| !is_own).map(|_| own_drawing::panel(unit.clone()))}
    }
    .into_any()
}
