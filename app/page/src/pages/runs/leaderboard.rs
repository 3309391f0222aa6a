//! The ranking of each round, the latest first.

use audit::real::board::{Ranked, Section};
use audit::words::count;
use leptos::prelude::*;
use sim_core::real::{GoalType, Round};

use super::Opened;
use super::marks::{run_mark, score_bar, score_or_dash};
use crate::browser::set_title;
use crate::pages::episodes::notices;
use crate::parts::bookmark::Bookmarks;
use crate::parts::term::Term;
use crate::real::terms;
use crate::session::Status;

pub fn page(opened: Opened, status: Memo<Status>) -> AnyView {
    set_title("Leaderboard");
    Bookmarks::restore_and_follow();
    let mut sections: Vec<_> = opened.runs.sections.iter().collect();
    sections.sort_by_key(|section| std::cmp::Reverse(section.round));
    view! {
        <h1>"Leaderboard"</h1>
        {sections.into_iter().map(|section| round(&opened, section)).collect_view()}
        {notices::remarks(opened.session, status)}
    }
    .into_any()
}

fn round(opened: &Opened, section: &Section) -> AnyView {
    let runs = &opened.runs.runs;
    let about = match section.round {
        Some(Round::First) => {
            "Macro actions and extra observations are allowed. Each entrant’s best run counts."
        }
        Some(Round::Second) => {
            "Each entrant’s best run counts, and the top ten go through to the final."
        }
        Some(Round::Final) => {
            "Open to Round 2’s top ten, with both phases. The best of the first three scored submissions counts."
        }
        None => "A run.json can give each its round.",
    };
    let heading = |class: &'static str, text: String| {
        view! { <tr class=class><th colspan="7" scope="rowgroup">{text}</th></tr> }.into_any()
    };
    let table = |ranked: &Vec<Ranked>| {
        let first = &runs[ranked[0].run];
        let mut rows = vec![heading("group", first.ground())];
        for (at, it) in ranked.iter().enumerate() {
            rows.push(row(opened, it.run, Ok(*it)));
            let is_last_through =
                it.goes_through && ranked.get(at + 1).is_some_and(|next| !next.goes_through);
            rows.extend(
                is_last_through
                    .then(|| heading("cut", "Those above go through to the final".into())),
            );
        }
        view! { <tbody>{rows}</tbody> }
    };
    let unranked = (!section.unranked.is_empty()).then(|| view! {
        <tbody class="unranked">
            {heading("group", "Not ranked".into())}
            {section.unranked.iter().map(|(run, reason)| row(opened, *run, Err(reason))).collect_view()}
        </tbody>
    });
    let id = format!(
        "round-{}",
        section.round.map_or("none", |round| ["1", "2", "final"][round as usize])
    );
    view! {
        <section id=id class="card panel" aria-label=section.title()>
            <h2>{section.title()}<span class="muted">{about}</span></h2>
            {section.cautions.iter().map(|text| view! { <p class="notice warning">{text.clone()}</p> }).collect_view()}
            <table class="ranking">
                <thead>
                    <tr>
                        <th scope="col" class="rank"><span aria-hidden="true">"#"</span><span class="unseen">"Rank"</span></th>
                        <th scope="col" class="entrant">"Entrant"</th>
                        <th scope="col" class="total"><Term of=&terms::SCORE>"Score"</Term></th>
                        {GoalType::ALL.map(|kind| view! { <th scope="col" class="by-type"><Term of=&terms::GOAL_TYPE>{kind.name()}</Term></th> })}
                        <th scope="col" class="found"><span>"Checks"</span></th>
                    </tr>
                </thead>
                {section.tables.iter().map(table).collect_view()}
                {unranked}
            </table>
        </section>
    }
    .into_any()
}

fn row(opened: &Opened, number: usize, placing: Result<Ranked, &str>) -> AnyView {
    let run = &opened.runs.runs[number];
    let declaration = &run.papers.declaration;
    let particulars = [
        declaration
            .submission
            .filter(|_| declaration.round == Some(Round::Final))
            .map(|number| format!("submission {number}")),
        run.engine().map(|_| "our world".to_owned()),
        (run.most > 0).then(|| count(run.most, "object")),
        declaration
            .control_mode
            .or(run.papers.trials.first().and_then(|it| it.declared_mode))
            .map(|mode| mode.label().to_owned()),
        (!run.papers.id.contains(run.entrant())).then(|| run.papers.id.clone()),
    ];
    view! {
        <tr class:through=placing.is_ok_and(|it| it.goes_through)>
            <td class="rank">{placing.map_or("–".into(), |it| it.rank.best.to_string())}</td>
            <th scope="row" class="entrant">
                <a id=format!("run-{number}") href=opened.run_route(number).href()>{run.entrant().to_owned()}</a>
                <small class="muted">{particulars.into_iter().flatten().collect::<Vec<_>>().join(" · ")}</small>
                {placing.err().map(|reason| view! { <small class="reason">{reason.to_owned()}</small> })}
            </th>
            <td class="total">
                <div>{run.mean(None).map(|score| score_bar(score, [run.most, 3], run.is_complete()))}<b>{score_or_dash(run.mean(None))}</b></div>
            </td>
            {GoalType::ALL.map(|kind| view! { <td class="by-type">{score_or_dash(run.mean(Some(kind)))}</td> })}
            <td class="found">{run_mark(run)}</td>
        </tr>
    }
    .into_any()
}
