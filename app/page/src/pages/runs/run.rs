//! One run: its scores, every trial from above, and the rules.

use std::sync::Arc;

use audit::VerificationStatus;
use audit::real::rules::{Ruling, State};
use audit::real::{RunResult, score_text};
use audit::words::{count, heading, natural};
use audit::{ClaimStatus, Level, Part};
use leptos::prelude::*;
use sim_core::real::{Goal, GoalType, Object};

use super::marks::{rule_mark, score_bar, score_or_dash};
use super::{Opened, missing, route_to, trial_route};
use crate::browser::set_title;
use crate::pages::episode::head::verdict;
use crate::parts::bookmark::Bookmarks;
use crate::parts::icon::{self, Icon};
use crate::parts::marks::{look_of_claim, mark};
use crate::parts::term::{self, Term};
use crate::real::terms;
use crate::real::top_view::{legend, tile_group, top_view};
use crate::route::Page;

/// More are left to the goals' own page.
const SHOWN_MISSING: usize = 12;

pub fn page(opened: Opened, id: Option<String>) -> AnyView {
    let number = id.map_or((!opened.runs.runs.is_empty()).then_some(0), |id| opened.run_named(&id));
    let Some(number) = number else { return missing("run") };
    let run = &opened.runs.runs[number];
    set_title(run.entrant());
    Bookmarks::restore_and_follow();
    let is_among_others = opened.runs.runs.len() > 1;
    let standing = opened.runs.standing(number).map(|(section, placing)| {
        let text = match placing {
            Ok((table, row)) => format!("ranked {} of {}{}.", row.rank.best, section.tables[table].len(), if row.goes_through { ", and goes through to the final" } else { "" }),
            Err(reason) => format!("not ranked. {reason}"),
        };
        let text = if section.round.is_some() { format!("{}: {text}", section.title()) } else { heading(&text) };
        (is_among_others || (placing.is_err() && run.is_complete())).then(|| view! { <li id="standing">{mark((icon::CROWN, "plain"), "rank")}<span>{text}</span></li> })
    });
    let claims = run.claims.iter().map(|claim| view! { <li>{mark(look_of_claim(claim.status), claim.status.word())}<span>{claim.text.clone()}</span></li> });
    let alarming = run.rulings.iter().filter(|ruling| ruling.state <= State::Warning || (ruling.check, ruling.state) == ("physics", State::PartlyChecked)).map(|ruling| {
        view! { <li>{rule_mark(ruling.state)}<span><b>{ruling.title} ". "</b>{ruling.text.clone()}</span></li> }
    });
    let look = match run.mean(None) {
        _ if run.levels.contains(&Level::Fault) => (icon::ALERT, "fault"),
        Some(_) if run.is_complete() && run.status == VerificationStatus::Verified => {
            (icon::FLAG, "plain")
        }
        _ => (icon::HELP, "warning"),
    };
    let compare = is_among_others.then(|| view! { <a id="compare" class="button" href=route_to(Page::Versus).with("first", &run.papers.id).href()>"Compare with…"</a> });
    view! {
        <header class="page-head">
            <h1>{run.entrant().to_owned()}</h1>
            {(run.entrant() != run.papers.id).then(|| view! { <span class="lead muted">{run.papers.id.clone()}</span> })}
            {run.mean(None).map(|_| term::evidence_chip(if run.is_resimulated() { audit::Evidence::Resimulated } else { audit::Evidence::Rescored }))}
            {run.engine().map(|_| view! { <Term of=&term::OWN_WORLD class="chip">"Our world"</Term> })}
            <div class="actions">{compare}</div>
        </header>
        {verdict(look, &run.verdict())}
        <ul id="remarks" class="remarks of-run">{standing}{claims.collect_view()}{alarming.collect_view()}</ul>
        {scores(run)}
        {(!run.trials.is_empty()).then(|| trials(&opened, number))}
        {rules(run)}
    }
    .into_any()
}

fn scores(run: &RunResult) -> Option<AnyView> {
    let (total, is_final) = (run.mean(None)?, run.is_complete());
    let row = |kind: GoalType| {
        let mean = run.mean(Some(kind));
        view! {
            <tr>
                <th scope="row">{kind.name()}</th>
                <td>{run.scored(Some(kind)).count()}</td>
                <td class="total"><div>{mean.map(|mean| score_bar(mean, [run.most; 2], is_final))}<b>{score_or_dash(mean)}</b></div></td>
                <td>{score_or_dash(run.standing_still(Some(kind)))}</td>
            </tr>
        }
    };
    let view = view! {
        <div class="summary">
            <section class="card overall" aria-label="Total">
                <h2><Term of=&terms::SCORE>{if is_final { "Total score" } else { "Mean so far, not final" }}</Term></h2>
                <p><b id="rate">{score_text(total)}</b><span class="muted">"of at most " {run.most} ", with " {count(run.most, "object")}</span></p>
                {score_bar(total, [run.most; 2], is_final)}
                <p class="small"><span><Term of=&terms::STANDING_STILL>"Standing still"</Term> " would have scored " <b id="still">{score_or_dash(run.standing_still(None))}</b> "."</span></p>
                <p class="small muted">"Goals from " {run.goal_source.clone()} "."</p>
            </section>
            <section class="card" aria-label="By type">
                <table id="by-type" class="ruled">
                    <thead><tr><th scope="col"><Term of=&terms::GOAL_TYPE>"Type"</Term></th><th scope="col">"Trials"</th><th scope="col">"Mean"</th><th scope="col">"Standing still"</th></tr></thead>
                    <tbody>{GoalType::ALL.map(row)}</tbody>
                </table>
            </section>
        </div>
    };
    Some(view.into_any())
}

fn trials(opened: &Opened, number: usize) -> AnyView {
    let run = &opened.runs.runs[number];
    let set = run
        .papers
        .trials
        .iter()
        .find_map(|it| it.goal.as_ref().ok()?.in_set)
        .map(|[set, _]| &opened.runs.goal_sets[set]);
    let group = |kind: Option<GoalType>| {
        let mut played: Vec<_> =
            (0..run.trials.len()).filter(|&at| run.trials[at].kind == kind).collect();
        played.sort_by(|&a, &b| natural(&run.trials[a].id, &run.trials[b].id));
        let lacking = run.missing_goals.iter().filter_map(|&at| {
            Some((at, set?.goals.get(at).filter(|goal| Some(goal.kind) == kind)?.clone()))
        });
        let lacking: Vec<_> = lacking.collect();
        let about = [
            (!played.is_empty()).then(|| count(played.len(), "trial")),
            (!lacking.is_empty()).then(|| count(lacking.len(), "goal") + " not played"),
        ];
        let about = about.into_iter().flatten().reduce(|all, more| all + ", " + &more)?;
        let shows_lacking = run.missing_goals.len() <= SHOWN_MISSING;
        let tiles = played.len() + if shows_lacking { lacking.len() } else { 0 };
        let Opened { session, runs, .. } = opened.clone();
        let build = move |place: usize| match played.get(place) {
            Some(&at) => session.peek(|state| {
                let run = &runs.runs[number];
                state.row(run.trials[at].episode).map(|row| tile(run, at, &row.part)).into_any()
            }),
            None => absent_tile(&lacking[place - played.len()]),
        };
        Some(tile_group(kind.map_or("Not scored", GoalType::name), about, tiles, Arc::new(build)))
    };
    view! {
        <section id="trials" class="card panel" aria-label="Trials">
            {legend(&Object::ALL[..run.most], "where it ended")}
            <div class="types">{GoalType::ALL.map(Some).into_iter().chain([None]).map(group).collect_view()}</div>
        </section>
    }
    .into_any()
}

fn absent_tile((at, goal): &(usize, Goal)) -> AnyView {
    view! { <li><div class="tile absent">{top_view(Some(goal), None)}<span class="row"><span>"Goal " {*at}</span><span>"not played"</span></span></div></li> }.into_any()
}

fn tile(run: &RunResult, at: usize, part: &Part) -> AnyView {
    let (played, result) = (&run.trials[at], part.episode.as_ref());
    let worst = part.remarks.iter().map(|remark| remark.level).min();
    let flag = match worst {
        _ if result.is_some_and(|it| it.claim == ClaimStatus::Contradicted) => {
            Some((icon::ALERT, "fault", "its claim is contradicted"))
        }
        Some(Level::Fault) => Some((icon::ALERT, "fault", "it breaks a rule")),
        Some(Level::Warning) => Some((icon::ALERT, "warning", "it has a warning")),
        _ => (played.resets > 0).then_some((icon::LOOP, "plain", "an object was put back")),
    };
    let score = match played.score {
        Some(score) if played.is_final => view! { <b>{score_text(score)}</b> }.into_any(),
        Some(score) => view! { <span>{score_text(score)} " so far"</span> }.into_any(),
        None => view! { <span>"not checked"</span> }.into_any(),
    };
    let goal = run.papers.trials[at]
        .goal
        .as_ref()
        .ok()
        .map(|found| &found.goal)
        .filter(|_| played.score.is_some());
    view! {
        <li>
            <a id=format!("trial-{}", played.episode) class="tile" class:faulty=worst == Some(Level::Fault) href=trial_route(played.episode).href()>
                {top_view(goal, result.and_then(|it| it.trial()))}
                <span class="row">
                    <span class="name">{played.id.clone()}</span>
                    {flag.map(|(path, tone, label)| view! { <span class=format!("mark {tone}") role="img" aria-label=label title=label><Icon path /></span> })}
                    {score}
                </span>
                {played.score.map(|score| score_bar(score, [run.most; 2], played.is_final))}
            </a>
        </li>
    }
    .into_any()
}

fn rules(run: &RunResult) -> AnyView {
    let (unused, mut rulings): (Vec<_>, Vec<_>) =
        run.rulings.iter().partition(|ruling| ruling.state == State::NotApplicable);
    rulings.sort_by_key(|ruling| ruling.state);
    let item = |Ruling { check, title, state, text, breaches }: &Ruling| {
        let link = breaches.iter().find_map(|breach| breach.trial).map(|trial| view! { " " <a href=trial_route(run.trials[trial].episode).href()>"Replay"</a> });
        view! { <li data-check=*check>{rule_mark(*state)}<span><b>{*title}</b><span class="muted">{text.clone()}{link}</span></span></li> }
    };
    view! {
        <section id="rules" class="card panel" aria-label="Rules">
            <h2>"The rules"<span class="muted">"Commands are judged from logged actions. What no log can show is " <Term of=&terms::DECLARED>"declared only"</Term> "."</span></h2>
            <ul class="checks rulings">{rulings.into_iter().map(item).collect_view()}</ul>
            {(!unused.is_empty()).then(|| view! { <p class="muted small">"These do not apply to this run: " {unused.iter().map(|it| it.title.to_ascii_lowercase()).collect::<Vec<_>>().join("; ")} "."</p> })}
        </section>
    }
    .into_any()
}
