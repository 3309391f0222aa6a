//! A file of goals as a gallery, with one goal's pictures beside it.

use std::sync::Arc;

use audit::real::goals::{is_the_starter_kits, make_up, misfit};
use audit::real::score_text;
use audit::scene::length_text;
use audit::words::{count, heading};
use formats::real::GoalSet;
use leptos::prelude::*;
use sim_core::real::{Errand, Goal, GoalType};

use super::Opened;
use crate::browser::{focus, on_shortcut, set_title};
use crate::parts::choice::choice;
use crate::parts::icon::{self, Icon};
use crate::parts::term::Term;
use crate::real::pictures::{START, TARGET, pictures};
use crate::real::terms;
use crate::real::top_view::{legend, tile_group, top_view};
use crate::route::Router;

pub fn page(opened: Opened) -> AnyView {
    set_title("Goals");
    let router = Router::current();
    let options: Vec<_> = opened
        .runs
        .shown_sets()
        .map(|(number, set)| (number.to_string(), set.origin.source().to_owned()))
        .collect();
    let Some((first, _)) = opened.runs.shown_sets().next() else {
        return view! { <h1>"Goals"</h1><p>"No goals file is among these files. Add one to browse it."</p> }.into_any();
    };
    let sets = opened.runs.goal_sets.len();
    let set =
        Memo::new(move |_| router.route().number("set").filter(|&set| set < sets).unwrap_or(first));
    let name = match &options[..] {
        [(_, only)] => view! { <span class="lead muted">{only.clone()}</span> }.into_any(),
        _ => choice("set", "Goals file", options),
    };
    view! {
        <header class="page-head filters"><h1>"Goals"</h1>{name}</header>
        {move || { let set = set.get(); untrack(|| gallery(opened.clone(), set)) }}
    }
    .into_any()
}

fn gallery(opened: Opened, number: usize) -> AnyView {
    let (router, runs) = (Router::current(), opened.runs.clone());
    let set = &runs.goal_sets[number];
    let last = set.goals.len() - 1;
    let chosen = Memo::new(move |_| router.route().number("goal").unwrap_or(0).min(last));
    let choose = move |goal: usize| router.set("goal", &goal.to_string());
    on_shortcut(move |event| {
        let goal = match event.key().as_str() {
            "ArrowLeft" | "p" | "P" => chosen.get_untracked().saturating_sub(1),
            "ArrowRight" | "n" | "N" => (chosen.get_untracked() + 1).min(last),
            _ => return false,
        };
        choose(goal);
        focus(&format!("#goal-{goal}"));
        true
    });
    let tile = move |at: usize, goal: &Goal| {
        view! {
            <li>
                <button id=format!("goal-{at}") class="tile" class:faulty=misfit(goal).is_some() aria-pressed=move || (chosen.get() == at).to_string() on:click=move |_| choose(at)>
                    {top_view(Some(goal), None)}
                    <span class="row">
                        <span class="name">"Goal " {at}</span>
                        {misfit(goal).map(|_| view! { <span class="mark fault" role="img" aria-label="does not fit its type"><Icon path=icon::ALERT /></span> })}
                    </span>
                </button>
            </li>
        }
    };
    let group = |kind: GoalType| {
        let places: Vec<_> = (0..=last).filter(|&at| set.goals[at].kind == kind).collect();
        let (tiles, runs) = (places.len(), Arc::clone(&runs));
        let build = move |place: usize| {
            tile(places[place], &runs.goal_sets[number].goals[places[place]]).into_any()
        };
        (tiles > 0).then(|| tile_group(kind.name(), count(tiles, "goal"), tiles, Arc::new(build)))
    };
    let origin = if is_the_starter_kits(set) {
        " They are the starter kit’s."
    } else {
        " They are not the starter kit’s."
    };
    view! {
        <p id="make-up">{make_up(&set.goals)} "." {origin}</p>
        <div class="gallery">
            <aside id="goal" class="card panel" aria-label="The chosen goal">
                {move || { let at = chosen.get(); untrack(|| particulars(&opened, &opened.runs.goal_sets[number], at)) }}
            </aside>
            <section class="card panel" aria-label="Every goal">{legend(&set.goals[0].objects(), "the start")}<div class="types">{GoalType::ALL.map(group)}</div></section>
        </div>
    }
    .into_any()
}

fn particulars(opened: &Opened, set: &GoalSet, at: usize) -> AnyView {
    let (goal, kind) = (&set.goals[at], set.goals[at].kind);
    let row = |Errand { object, start, target }: &Errand| {
        view! {
            <tr><th scope="row"><i class=format!("swatch {}", object.name())></i>{heading(object.label())}</th><td>"has " {length_text(start.position_m.distance(target.position_m))} " to go"</td></tr>
        }
    };
    view! {
        <h2>"Goal " {at} <span class="muted"><Term of=&terms::GOAL_TYPE>{kind.name()}</Term></span></h2>
        {pictures(opened.session, set, at, &[START, TARGET]).unwrap_or_else(|| top_view(Some(goal), None))}
        {misfit(goal).map(|text| view! { <p class="notice fault">{text}</p> })}
        <table class="ruled">
            <tbody>
                {goal.errands.iter().map(row).collect_view()}
                <tr><th scope="row"><Term of=&terms::STANDING_STILL>"Standing still"</Term></th><td>"scores " {score_text(goal.standing_still())}</td></tr>
            </tbody>
        </table>
    }
    .into_any()
}
