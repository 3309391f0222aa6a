//! Two sets of opened episodes, on the units that they share.

use std::collections::BTreeSet;

use audit::duel::{SIDES, sets};
use audit::names::normalize_name;
use audit::words::{count, thousands};
use leptos::prelude::*;

use super::episode::route_to;
use crate::browser::set_title;
use crate::duel::{certainty, rate_table};
use crate::opening::title_of;
use crate::parts::choice::choice;
use crate::parts::icon::{self, Icon};
use crate::parts::marks::scripted_badge;
use crate::route::{Page, Router};
use crate::session::{Session, State, Status};

const LABELS: [&str; 2] = ["First set", "Second set"];
const PARAMETERS: [&str; 2] = ["first", "second"];
const MAX_SETS: usize = 200;
const LISTED_UNITS: usize = 100;

/// In input order.
pub fn set_names(state: &State) -> Vec<String> {
    let (mut names, mut keys) = (Vec::new(), BTreeSet::new());
    for name in
        (0..state.episode_count()).filter_map(|episode| sets::name_of(&state.row(episode)?.part))
    {
        if names.len() < MAX_SETS && keys.insert(normalize_name(&name)) {
            names.push(name);
        }
    }
    names
}

#[component]
pub fn ComparePage(session: Session, source: String) -> impl IntoView {
    set_title("Compare two sets");
    let router = Router::current();
    let names = Memo::new(move |_| {
        session.with(|state| (state.status != Status::Running).then(|| set_names(state)))
    });
    let content = move || {
        let Some(names) = names.get() else {
            return view! { <p class="waiting">"Scoring…"</p> }.into_any();
        };
        if names.len() < 2 {
            return view! { <p>"Only one set is open. Go back and add another file, or give each episode an entrant."</p> }.into_any();
        }
        let picker = |side: usize| {
            let mut options: Vec<_> =
                names.iter().map(|name| (name.clone(), name.clone())).collect();
            options.rotate_left(side);
            view! { <label class=SIDES[side]>{LABELS[side]} " " {choice(PARAMETERS[side], LABELS[side], options)}</label> }
        };
        let pickers = [0, 1].map(picker);
        let result = move || {
            let chosen = [0, 1].map(|side| {
                router.route().get(PARAMETERS[side]).unwrap_or_else(|| names[side].clone())
            });
            session.peek(|state| comparison(state, [&chosen[0], &chosen[1]], router))
        };
        view! { <div class="filters">{pickers}</div>{result} }.into_any()
    };
    view! {
        <nav class="trail" aria-label="Episodes">
            <a href=router.route_untracked().within_store(Page::Episodes).href()><Icon path=icon::BACK /><span>{title_of(&source)}</span></a>
        </nav>
        <div class="stack">
            <header class="page-head"><h1>"Compare two sets"</h1>{scripted_badge(&source)}</header>
            {content}
        </div>
    }
}

fn comparison(state: &State, names: [&str; 2], router: Router) -> AnyView {
    let episodes =
        (0..state.episode_count()).filter_map(|episode| Some((episode, &state.row(episode)?.part)));
    let sets::Paired { trials, episodes, unmatched } = sets::pair(episodes, names);
    if episodes.is_empty() {
        return view! { <p id="shared">"These two share no unit: no attempt of one has the same demonstration and start as an attempt of the other."</p> }.into_any();
    }
    let recount = trials.recount(None);
    let [first, second] = unmatched.map(thousands);
    let shared = format!(
        "Both were scored here on {}. Left out for want of a partner: {first} of the first set, and {second} of the second.",
        count(episodes.len(), "shared unit")
    );
    let link = |episode: usize| {
        let result = state.row(episode).and_then(|row| row.part.episode.as_ref());
        let text = result.map(|it| {
            format!("{}: {} {}", it.id, it.outcome(), it.score_text().unwrap_or_default())
        });
        view! { <td><a href=route_to(router.route_untracked(), episode).href()>{text}</a></td> }
    };
    let split = trials.trials.iter().zip(&episodes).filter(|(trial, _)| trial.winner().is_some());
    let rows: Vec<_> = split
        .take(LISTED_UNITS)
        .map(|(_, pair)| view! { <tr>{pair.map(link)}</tr> }.into_any())
        .collect();
    let title = format!("Won by only one: {}", count(recount.won_alone.iter().sum(), "unit"));
    view! {
        <p id="shared">{shared}</p>
        <section class="card panel" aria-label="Rates">{rate_table(LABELS.map(IntoAny::into_any), None, Some(&recount), None)}</section>
        {certainty(&recount, ["the first set", "the second set"], LABELS, None)}
        <section class="card panel">
            <h2>{title}</h2>
            <table class="ruled words"><thead><tr>{LABELS.map(|label| view! { <th scope="col">{label}</th> })}</tr></thead><tbody>{rows}</tbody></table>
        </section>
    }
    .into_any()
}
