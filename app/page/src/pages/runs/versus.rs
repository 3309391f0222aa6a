//! Two runs, goal by goal.

use audit::real::Played;
use audit::real::compare::{Comparison, difference_text};
use audit::words::{count, thousands};
use leptos::prelude::*;
use sim_core::real::GoalType;

use super::marks::{run_mark, score_or_dash};
use super::{Opened, missing, trial_route};
use crate::browser::set_title;
use crate::parts::choice::choice;
use crate::parts::term::Term;
use crate::real::terms;
use crate::route::Router;

const PARAMETERS: [&str; 2] = ["first", "second"];
const LABELS: [&str; 2] = ["First run", "Second run"];
/// The two colours that any two sides have.
const SIDES: [&str; 2] = ["challenger", "king"];

pub fn page(opened: Opened) -> AnyView {
    set_title("Compare two runs");
    let router = Router::current();
    let mut sections: Vec<_> = opened.runs.sections.iter().collect();
    sections.sort_by_key(|section| std::cmp::Reverse(section.round));
    let order = sections.iter().flat_map(|it| {
        it.tables.iter().flatten().map(|row| row.run).chain(it.unranked.iter().map(|(run, _)| *run))
    });
    let order: Vec<_> = order.collect();
    if order.len() < 2 {
        return view! { <h1>"Compare two runs"</h1><p>"Only one run is open. Add another’s folder."</p> }.into_any();
    }
    // The second is by default the best of the others on the same goals.
    let named = |name| router.route_untracked().get(name).and_then(|id| opened.run_named(&id));
    let first = named(PARAMETERS[0]).unwrap_or(order[0]);
    let runs = &opened.runs.runs;
    let likeness = |run: usize| {
        (
            runs[run].goals != runs[first].goals,
            runs[run].papers.declaration.round != runs[first].papers.declaration.round,
        )
    };
    let usual = [
        first,
        order
            .iter()
            .copied()
            .filter(|&run| run != first)
            .min_by_key(|&run| likeness(run))
            .unwrap_or(first),
    ];
    let picker = |side: usize| {
        let listed = [usual[side]]
            .into_iter()
            .chain(order.iter().copied().filter(|&run| run != usual[side]));
        let options =
            listed.map(|run| (runs[run].papers.id.clone(), runs[run].papers.id.clone())).collect();
        view! { <label class=SIDES[side]>{LABELS[side]} " " {choice(PARAMETERS[side], LABELS[side], options)}</label> }
    };
    let pickers = [0, 1].map(picker);
    let result = move || {
        let chosen = [0, 1].map(|side| {
            router
                .route()
                .get(PARAMETERS[side])
                .map_or(Some(usual[side]), |id| opened.run_named(&id))
        });
        chosen[0]
            .zip(chosen[1])
            .map_or_else(|| missing("run"), |chosen| comparison(&opened, chosen.into()))
    };
    view! { <h1>"Compare two runs"</h1><div class="filters">{pickers}</div>{result} }.into_any()
}

fn comparison(opened: &Opened, chosen: [usize; 2]) -> AnyView {
    let runs = chosen.map(|run| &opened.runs.runs[run]);
    let compared = Comparison::of(runs);
    let Some(difference) = compared.difference() else {
        return view! { <p id="shared" class="notice note">"These two played no goal in common to its end, so they cannot be compared."</p> }.into_any();
    };
    let differences = compared.differences();
    let interval = compared.difference_95();
    let reach = differences
        .iter()
        .chain(interval.iter().flatten())
        .fold(0.1, |most, it| it.abs().max(most));
    let across = |value: f64| 50.0 + 50.0 * value / reach;
    let (headline, reason) = compared.certainty(["the first run", "the second run"]);
    let side = |side: usize| {
        view! {
            <div class=SIDES[side]>
                <a href=opened.run_route(chosen[side]).href()>{runs[side].papers.id.clone()}</a>
                <b>{score_or_dash(compared.means()[side])}</b>
                {run_mark(runs[side])}
            </div>
        }
    };
    let row = |([first, second], &difference): (&[&Played; 2], &f64)| {
        let (left, right) = (across(difference.min(0.0)), across(difference.max(0.0)));
        view! {
            <tr>
                <th scope="row"><a href=trial_route(first.episode).with("with", second.episode).href() title="Replay both, side by side">{first.id.clone()}</a></th>
                <td>{first.kind.map(GoalType::name)}</td>
                {[first, second].map(|it| view! { <td>{score_or_dash(it.score)}</td> })}
                <td><b>{difference_text(difference)}</b></td>
                <td class="wide-only"><span class=format!("lead-bar {}", SIDES[usize::from(difference < 0.0)]) aria-hidden="true"><i style=format!("left:{left:.2}%;width:{:.2}%", right - left)></i></span></td>
            </tr>
        }
    };
    let left_out = (compared.left_out != [0, 0]).then(|| {
        let [first, second] = compared.left_out.map(thousands);
        format!(" Left out for want of a partner: {first} of the first run’s trials, and {second} of the second’s.")
    });
    view! {
        <section class="card panel" aria-label="The difference">
            <div class="sides">
                {[0, 1].map(side)}
                <div>
                    <span>"First less second"</span>
                    <b id="difference">{difference_text(difference)}</b>
                    <span class="small"><Term of=&terms::PAIRED_INTERVAL>"95% interval"</Term> " " <span id="interval">{interval.map_or("–".into(), |ends| ends.map(difference_text).join(" to "))}</span></span>
                </div>
            </div>
            <p id="certainty"><b>{headline}</b> " " {reason}</p>
            <p id="shared" class="muted small">"These are means over the " {count(compared.pairs.len(), "goal")} " that both played." {left_out}</p>
        </section>
        <section class="card panel" aria-label="Goal by goal">
            <table id="by-goal" class="ruled">
                <thead><tr>{["Replay both", "Type", "First", "Second", "Difference"].map(|name| view! { <th scope="col">{name}</th> })}<td class="wide-only"></td></tr></thead>
                <tbody>{compared.pairs.iter().zip(&differences).map(row).collect_view()}</tbody>
            </table>
        </section>
    }
    .into_any()
}
