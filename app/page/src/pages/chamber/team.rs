//! One team's figures and episodes.

use audit::chamber::board::{Rate, Section, Team, mean_text, rate_text};
use audit::chamber::status_word;
use audit::words::{count, heading};
use audit::{ClaimStatus, Level, Part, VerificationStatus};
use leptos::prelude::*;

use super::board::{average_bar, identical_text, interval_text, marks};
use super::matrix::by_subtask;
use super::{Opened, look_of_status, route_to, tone_of, worded};
use crate::browser::set_title;
use crate::parts::facts::facts;
use crate::parts::icon::Icon;
use crate::parts::marks::{look_of_claim, mark, status_mark};
use crate::route::Page;

pub fn page(opened: &Opened, section: &Section, team: &Team, is_alone: bool) -> AnyView {
    set_title(&team.id);
    let spread =
        team.repeat_spread.map_or("No seed is repeated".into(), |points| count(points, "point"));
    let figures = [
        ("Fully autonomous", rate_text(team.autonomous_rate_range)),
        ("Interventions per episode", team.format_interventions()),
        ("Re-simulate identically", heading(&identical_text(team))),
        ("Spread over repeats of a seed", spread),
    ];
    let rate = |it: &Rate| {
        let [low, high] = it.rate_range.map(|share| 100.0 * share);
        let cell = view! { <div class="rate" style=format!("--low:{low:.0}%;--high:{high:.0}%")><span>{it.title.clone()}</span><b>{rate_text(it.rate_range)}</b></div> };
        (it.subtask, cell.into_any())
    };
    let declared = team.declared_only.iter().map(|(name, word)| {
        let word = match word.as_deref() {
            None => "Nothing is declared",
            Some("true") => "Yes",
            Some("false") => "No",
            Some(other) => other,
        };
        (heading(name), word.to_owned())
    });
    let rows = team
        .episodes
        .iter()
        .filter_map(|&at| opened.session.peek(|state| row(at, &state.row(at)?.part)));
    let ranked_count = section.teams.iter().filter(|team| team.rank_range.is_some()).count();
    let rank = team
        .rank_text()
        .filter(|_| !is_alone)
        .map(|rank| format!("Rank {rank} of {ranked_count}. "));
    view! {
        <header class="page-head"><h1>{team.id.clone()}</h1><span class="muted">{rank}{section.title.clone()}{team.rule_sheet.as_ref().map(|sheet| format!(", under {sheet}"))}</span></header>
        <div class="flags">{marks(team)}</div>
        <section id="figures" class="card panel" aria-label="Figures">
            <div class="lead-figure">
                <h2>"Average score"</h2>
                <p><b>{mean_text(team.score_range)}</b><span class="muted">{format!(" of {}, over {}", team.max_score, count(team.episodes.len() - team.repeats + team.unread_files, "episode"))}</span></p>
                {average_bar(team)}
                <p class="muted small">"95% interval: " {interval_text(team)}</p>
            </div>
            <dl class="facts">{facts(figures.map(|(name, value)| (name.to_owned(), value)).into())}</dl>
        </section>
        <section class="card panel" aria-label="Milestones"><h2>"How often the robot achieved each milestone"</h2>{by_subtask(team.milestones.iter().map(rate).collect())}</section>
        <section class="card panel" aria-label="Episodes">
            <table id="played" class="teams">
                <thead><tr><th scope="col" class="name">"Episode"</th><th scope="col">"Score"</th><th scope="col" class="name">"Milestones"</th><th scope="col" class="name wide-only">"Ended"</th><th scope="col" class="name wide-only">"Checks"</th></tr></thead>
                <tbody>{rows.collect_view()}</tbody>
            </table>
        </section>
        <section id="declared" aria-label="Declared only"><h2>"Declared only " <span class="muted small">"No record can show these."</span></h2><dl class="facts">{facts(declared.collect())}</dl></section>
    }
    .into_any()
}

fn row(episode: usize, part: &Part) -> Option<AnyView> {
    let (result, worst) = (part.episode.as_ref()?, part.remarks.iter().map(|it| it.level).min());
    let pips = result.chamber().into_iter().flat_map(|it| &it.milestones).map(|it| {
        let ((path, tone), text) = (look_of_status(it.status), format!("{}: {}", it.title, status_word(it.status)));
        view! { <span class=format!("mark {tone}") role="img" aria-label=text.clone() title=text><Icon path /></span> }
    });
    let checks = match (result.claim, worst.filter(|&level| level != Level::Note)) {
        _ if part.get_status() == VerificationStatus::Inconclusive => {
            status_mark(part.get_status()).into_any()
        }
        (ClaimStatus::None, None) => ().into_any(),
        (claim @ ClaimStatus::Contradicted, _) | (claim, None) => {
            mark(look_of_claim(claim), claim.word()).into_any()
        }
        (_, Some(level)) => worded(tone_of(level), heading(level.word())),
    };
    let view = view! {
        <tr>
            <th scope="row" class="name"><a href=route_to(Page::Chamber).with("n", episode).href()>{result.id.clone()}</a></th>
            <td><b>{result.score_text().unwrap_or_else(|| "not checked".into())}</b></td>
            <td class="name"><span class="pips">{pips.collect_view()}</span></td>
            <td class="name wide-only muted">{result.chamber().map(|it| format!("{}, at {:.1} s", heading(&it.termination), it.duration_secs))}</td>
            <td class="name wide-only">{checks}</td>
        </tr>
    };
    Some(view.into_any())
}
