//! One duel: the table and the crown, how sure it is, and every unit.

use audit::duel::{CrownRule, Recount};
use audit::store::{Mark, published_scores};
use audit::words::{count, heading};
use formats::store::{Model, Record};
use leptos::prelude::*;

use super::losses::{self, Loss};
use super::record::OpenRecord;
use super::rows::{audit_mark, model_link};
use super::{evidence, route_to, units, what_if};
use crate::browser::set_title;
use crate::duel::{Published, certainty, rate_table};
use crate::parts::bookmark::Bookmarks;
use crate::parts::facts::facts;
use crate::parts::icon::{self, Icon};
use crate::parts::term::{self, Term};
use crate::route::Page;

#[derive(Clone, Default, PartialEq)]
struct Numbers {
    published: Published,
    recount: Option<Recount>,
    rule: Option<CrownRule>,
    rules_name: Option<String>,
    is_changed_by_sheet: bool,
}

pub fn page(open: OpenRecord) -> AnyView {
    let (store, seq) = (open.store, open.seq);
    let Some(record) = open.with_entry(|entry| entry.record.clone()) else {
        return view! { <h1>"Line " {seq} " of the index is not a record"</h1>{open.findings(None)} }.into_any();
    };
    let title = if record.is_duel() {
        format!("Duel {seq}")
    } else {
        format!("{}, record {seq}", heading(&record.kind))
    };
    set_title(&title);
    let status =
        Memo::new(move |_| open.with_entry(|entry| Some(entry.mark())).unwrap_or(Mark::Pending));
    let is_inconclusive = Memo::new(move |_| status.get() == Mark::Unchecked);
    let numbers = Memo::new(move |_| {
        open.with_entry(|entry| {
            let (record, audit) = (entry.record.as_ref()?, entry.audit.as_ref());
            let of_event = audit.map(|audit| audit.event_scores.clone()).unwrap_or_default();
            Some(Numbers {
                published: Published {
                    rates: published_scores(record, &of_event).map(Option::<&_>::cloned),
                    averages: record.averages(),
                },
                recount: audit.and_then(|audit| audit.recount.clone()),
                rule: audit.and_then(|audit| audit.crown),
                rules_name: audit.map(|audit| audit.rules.clone()),
                is_changed_by_sheet: entry.is_changed_by_sheet(),
            })
        })
        .unwrap_or_default()
    });
    let about = [
        record.finished_at.as_ref().map(|time| time.replace('T', " ").replace('Z', " UTC")),
        record.duel_size.as_ref().map(|size| format!("{size} size")),
    ];
    let about = about.into_iter().flatten().collect::<Vec<_>>().join(" · ");
    let sheet_name = store.with_store(|it| it.rule_sheet.clone());
    let record = StoredValue::new(record);

    let result = move || {
        numbers.with(|numbers| {
            let sheet_name = sheet_name.as_deref().filter(|_| numbers.is_changed_by_sheet);
            record.with_value(|record| result(record, numbers, sheet_name, is_inconclusive.get()))
        })
    };
    let sure = move || {
        numbers.with(|it| {
            certainty(
                it.recount.as_ref()?,
                ["the king", "the challenger"],
                ["King", "Challenger"],
                it.rule,
            )
        })
    };
    let detail = move || {
        match open.sheet.get() {
            None => view! { <p class="waiting">"Fetching the units…"</p> }.into_any(),
            Some(None) => view! { <p class="muted">"There are no units to show, since the event could not be read."</p> }.into_any(),
            Some(Some(sheet)) if sheet.units.is_empty() => ().into_any(),
            Some(Some(sheet)) => untrack(|| {
                Bookmarks::restore_and_follow();
                let lost = |side| losses::panel(&format!("Where the {} lost it", audit::duel::SIDES[side]), side, Loss::all_of(seq, &sheet, side));
                let lost = record.with_value(Record::is_duel).then(|| view! { <div class="halves">{lost(0)}{lost(1)}</div> });
                view! { {what_if::of_a_duel(open, sheet.clone())}{units::grid(open, sheet.clone())}{lost} }.into_any()
            }),
        }
    };
    let particulars = move || {
        let remarks = open
            .sheet
            .get()
            .flatten()
            .map(|sheet| sheet.remarks.join(" "))
            .filter(|text| !text.is_empty());
        let skipped = numbers.with(|_| untrack(|| open.outcome())).unchecked.into_iter().map(
            |(reason, checks)| {
                (
                    "Not checked",
                    Some(format!(
                        "{}: {reason}",
                        checks.keys().map(|check| check.name()).collect::<Vec<_>>().join(", ")
                    )),
                )
            },
        );
        let rows = [
            ("Rules", numbers.get().rules_name),
            ("Engine", record.get_value().engine),
            ("Event", Some(record.get_value().event_id)),
            ("The organisers’ notes", remarks),
        ];
        facts(
            rows.into_iter()
                .chain(skipped)
                .filter_map(|(name, value)| Some((name.to_owned(), value?)))
                .collect(),
        )
    };
    let neighbour = move |other: u64, label: &'static str, path| {
        let exists = Memo::new(move |_| {
            store
                .state
                .with(|state| state.entries(store.track).any(|(_, entry)| entry.seq == other))
        });
        move || {
            exists.get().then(|| view! { <a class="button square" aria-label=label title=label href=route_to(Page::Duel, other).href()><Icon path /></a> })
        }
    };
    view! {
        <header class="page-head">
            <h1>{title}</h1>
            <span id="mark">{move || match status.get() {
                Mark::Holds(evidence) => view! { <Term of=term::of_evidence(evidence)>{audit_mark(Mark::Holds(evidence))}</Term> }.into_any(),
                other => audit_mark(other).into_any(),
            }}</span>
            <span class="muted small">{about}</span>
            <div class="actions">{neighbour(seq.saturating_sub(1), "The record before", icon::BACK)}{neighbour(seq.saturating_add(1), "The record after", icon::FORWARD)}</div>
        </header>
        {evidence::notices(open)}
        {result}
        {move || open.sheet.with(Option::is_some).then(|| untrack(|| evidence::progress(open)))}
        {open.findings(None)}
        {sure}
        {detail}
        <dl class="facts">{particulars}</dl>
    }
    .into_any()
}

fn result(
    record: &Record,
    numbers: &Numbers,
    rule_sheet: Option<&str>,
    is_inconclusive: bool,
) -> AnyView {
    let Numbers { published, recount, rule, .. } = numbers;
    let as_published = match (record.is_duel(), record.dethroned) {
        (false, _) if let Some(entry) = &record.entry => {
            format!(
                "As published, {} scores {:.3}. {}.",
                entry.entrant, entry.score_range[0], entry.ground
            )
        }
        (false, _) if let Some(seq) = record.withdraws => {
            format!("It withdraws record {seq}: {}", record.reason.as_deref().unwrap_or_default())
        }
        (false, _) if record.is_retirement() => format!(
            "It strikes off the earlier champion {}. The king is unchanged.",
            Model::name_or_nobody(record.king.as_ref())
        ),
        (false, _) if record.is_removal() => format!(
            "It strikes off the king, {}. The crown goes to {} without a duel.",
            Model::name_or_nobody(record.king.as_ref()),
            Model::name_or_nobody(record.king_after())
        ),
        (false, _) => {
            format!("After this record the king is {}.", Model::name_or_nobody(record.king_after()))
        }
        (true, true) => "As published, the challenger takes the crown.".into(),
        (true, false) => "As published, the king holds.".into(),
    };
    let ours = recount.as_ref().zip(*rule).filter(|_| record.is_duel());
    let sentence = ours.map_or(as_published.clone(), |(recount, rule)| rule.sentence(recount));
    let (headline, reason) = sentence.split_at(sentence.find(": ").map_or(0, |colon| colon + 1));
    let dissent = ours
        .filter(|(recount, rule)| rule.decides(recount) != record.dethroned)
        .map(|_| view! { " " <b class=if is_inconclusive { "warning" } else { "fault" }>{as_published}</b> });
    let tally = ours.map(|(recount, rule)| {
        let [losses, wins] = recount.won_alone;
        view! {
            <p class="muted small">
                {format!("Of {} ", recount.unit_count())} <Term of=&term::UNIT>"units"</Term>
                {format!(", the challenger alone won {wins} and the king alone {losses}, with {} and {} ", count(recount.ties, "tie"), recount.void)}
                <Term of=&term::VOID>"void"</Term>
                {if rule.sign_test_level.is_some() { ". The sign test compares the first two." } else { ". Only the averages decide the crown." }}
                {rule_sheet.map(|name| format!(" These numbers are under the rule sheet {name}."))}
            </p>
        }
    });
    let heads = [
        view! { <Term of=&term::KING>"King"</Term>{model_link(record.king.as_ref())} }.into_any(),
        view! { <span>"Challenger"</span>{model_link(record.challenger.as_ref())} }.into_any(),
    ];
    let table = published.averages.iter().any(Option::is_some) || record.is_duel();
    view! {
        <section class="card panel" aria-label="The result">
            {table.then(|| rate_table(heads, Some(published), recount.as_ref(), *rule))}
            <p id="crown" class=if ours.map_or(record.dethroned, |(recount, rule)| rule.decides(recount)) { "verdict challenger" } else { "verdict king" }><Icon path=icon::CROWN /><span>{(is_inconclusive && ours.is_some()).then_some(view! { <b class="warning">"Not verified. "</b> })}<b>{headline.to_owned()}</b>{reason.to_owned()}{dissent}</span></p>
            {tally}
        </section>
    }
    .into_any()
}
