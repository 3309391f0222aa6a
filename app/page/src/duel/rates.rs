//! Every skill's rate for both sides, the difference, and then the average.

use audit::duel::{CrownRule, Recount, SIDES};
use audit::store::is_close;
use audit::words::{beside, heading, percent, points};
use formats::store::Scores;
use leptos::prelude::*;

#[derive(Clone, Default, PartialEq)]
pub struct Published {
    pub rates: [Option<Scores>; 2],
    pub averages: [Option<f64>; 2],
}

/// Our numbers are shown where there are any, with the published one beside any that differs.
pub fn rate_table(
    heads: [AnyView; 2],
    published: Option<&Published>,
    ours: Option<&Recount>,
    rule: Option<CrownRule>,
) -> AnyView {
    let mut names: Vec<_> =
        ours.iter().flat_map(|ours| &ours.skills).map(|skill| &skill.name).collect();
    for name in published.iter().flat_map(|it| it.rates.iter().flatten()).flat_map(Scores::keys) {
        if name != "average" && !names.contains(&name) {
            names.push(name);
        }
    }
    let row = |label: String,
               own: Option<[Option<f64>; 2]>,
               given: Option<[Option<f64>; 2]>,
               notes: [String; 2],
               lead: &dyn Fn([Option<f64>; 2]) -> Option<String>| {
        let shown = own.or(given).unwrap_or_default();
        let cells = [0, 1]
            .map(|side| cell(side, shown[side], given.map(|given| given[side]), &notes[side]));
        view! { <tr><th scope="row">{label}</th>{cells}<td>{lead(shown).unwrap_or("–".into())}</td></tr> }.into_any()
    };
    let plain_lead = |[king, challenger]: [Option<f64>; 2]| Some(points(challenger? - king?));
    let skills = names.into_iter().map(|name| {
        let skill = ours.map(|ours| {
            ours.skills.iter().find(|skill| skill.name == *name).cloned().unwrap_or_default()
        });
        let given =
            published.map(|it| it.rates.each_ref().map(|rates| *rates.as_ref()?.get(name)?));
        let notes = [0, 1].map(|side| {
            skill
                .as_ref()
                .map(|it| format!("{} of {}", it.successes[side], it.counted[side]))
                .unwrap_or_default()
        });
        row(
            heading(name),
            skill.map(|skill| [0, 1].map(|side| skill.rate(side))),
            given,
            notes,
            &plain_lead,
        )
    });
    let skills: Vec<_> = skills.collect();
    let lead =
        |averages| rule.map_or_else(|| plain_lead(averages), |rule| rule.lead_text(averages));
    let average = row(
        "Average".into(),
        ours.map(Recount::averages),
        published.map(|it| it.averages),
        Default::default(),
        &lead,
    );
    let [first, second] = heads;
    view! {
        <table id="rates" class="rates">
            <thead>
                <tr><th scope="col">"Skill"</th><th scope="col" class="king">{first}</th><th scope="col" class="challenger">{second}</th><th scope="col">"Lead, points"</th></tr>
            </thead>
            <tbody>{skills}</tbody>
            <tfoot>{average}</tfoot>
        </table>
    }
    .into_any()
}

fn cell(side: usize, rate: Option<f64>, published: Option<Option<f64>>, note: &str) -> AnyView {
    let differing = published.filter(|&published| !is_close(published, rate)).map(|published| {
        // Enough places to tell it from ours.
        let ours: f64 = rate.map_or(f64::NAN, |rate| (1000.0 * rate).round() / 10.0);
        let text = published
            .map_or("nothing".into(), |published| beside(100.0 * published, ours, 1) + "%");
        view! { <small class="fault">"published as " {text}</small> }
    });
    view! {
        <td class=SIDES[side]>
            <span class="muted small">{note.to_owned()}</span> <b>{rate.map_or("–".into(), percent)}</b>
            <span class="bar" style=format!("--share:{:.1}%", 100.0 * rate.unwrap_or(0.0).clamp(0.0, 1.0))></span>
            {differing}
        </td>
    }
    .into_any()
}
