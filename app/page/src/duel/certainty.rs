//! How sure a gap is, in plain words first.

use audit::duel::{CrownRule, Recount, SkillCounts};
use audit::statistics::{mcnemar_p, wilson_95};
use audit::words::{beside, count, heading, percent};
use leptos::prelude::*;

use crate::parts::term::{self, Term};

/// `names` are as in a sentence, and `labels` head the columns.
pub fn certainty(
    recount: &Recount,
    names: [&str; 2],
    labels: [&'static str; 2],
    rule: Option<CrownRule>,
) -> Option<AnyView> {
    let (headline, reason) = recount.certainty(names)?;
    let flips = rule.and_then(|rule| recount.flips_to_change(rule)).map(|flips| {
        format!(
            " One side’s result flipping on {} would have changed the crown.",
            count(flips, "unit")
        )
    });
    let row = |skill: &SkillCounts| {
        let interval = |side: usize| {
            let ends = wilson_95(skill.successes[side], skill.counted[side]);
            ends.map_or("–".into(), |[low, high]| {
                format!("{} to {}", percent(low), percent(high))
            })
        };
        let p = mcnemar_p(skill.won_alone);
        let p = if p < 0.001 { "< 0.001".into() } else { beside(p, 0.05, 3) };
        let cells = [
            interval(0),
            interval(1),
            skill.won_alone[0].to_string(),
            skill.won_alone[1].to_string(),
            p,
        ];
        view! { <tr><th scope="row">{heading(&skill.name)}</th>{cells.map(|cell| view! { <td>{cell}</td> })}</tr> }.into_any()
    };
    let view = view! {
        <section id="certainty" class="card panel">
            <h2>"How sure is it? " <span class="muted">{rule.map(|_| "No part of the official verdict")}</span></h2>
            <p><b>{headline}</b> " " {reason} {flips}</p>
            <div class="scroller" tabindex="0">
                <table class="ruled intervals">
                    <thead>
                        <tr>
                            <th scope="col">"Skill"</th>
                            {labels.map(|label| view! { <th scope="col">{label} ", " <Term of=&term::INTERVAL>"95%"</Term></th> })}
                            {labels.map(|label| view! { <th scope="col">{label} " alone won"</th> })}
                            <th scope="col"><Term of=&term::MCNEMAR>"p"</Term></th>
                        </tr>
                    </thead>
                    <tbody>{recount.skills.iter().map(row).collect_view()}</tbody>
                </table>
            </div>
        </section>
    };
    Some(view.into_any())
}
