//! The ranking of each phase.

use audit::chamber::board::{Section, Team, mean_text, rate_text};
use audit::words::count;
use audit::{ClaimStatus, Level};
use leptos::prelude::*;

use super::{Opened, team_route, tone_of, worded};
use crate::browser::set_title;
use crate::parts::marks::look_of_claim;

pub fn page(opened: &Opened) -> AnyView {
    set_title("Leaderboard");
    view! {
        <h1>"Leaderboard"</h1>
        {opened.sections.iter().map(section).collect_view()}
        <p class="muted small">"Ranked by average score, with crashed episodes counted. No tie-break is published, so ties stay ties. A range, or a grey bar, is what a record cannot settle. Containers, network access and resource limits are declared only."</p>
    }
    .into_any()
}

fn section(section: &Section) -> AnyView {
    let rules = section.teams[0].tolerances();
    view! {
        <section class="card panel" aria-label=section.title.clone()>
            <h2>{section.title.clone()} " " <span class="muted">{rules}</span></h2>
            <table class="teams ranking">
                <thead>
                    <tr>
                        <th scope="col" class="rank">"Rank"</th>
                        <th scope="col" class="name">"Team"</th>
                        <th scope="col" class="average">"Average, with 95% interval"</th>
                        <th scope="col" class="wide-only">"By milestone"</th>
                        <th scope="col" class="wide-only">"Fully autonomous"</th>
                        <th scope="col" class="wide-only">"Interventions per episode"</th>
                        <th scope="col" class="wide-only">"Re-simulate identically"</th>
                    </tr>
                </thead>
                <tbody>{section.teams.iter().map(row).collect_view()}</tbody>
            </table>
        </section>
    }
    .into_any()
}

/// The average as a dot, or a bar if it is a range, on its interval.
pub fn average_bar(team: &Team) -> AnyView {
    let span = |[low, high]: [f64; 2]| {
        let most = team.max_score as f64;
        format!("left:{:.2}%;width:{:.2}%", 100.0 * low / most, 100.0 * (high - low) / most)
    };
    view! { <span class="range-bar" aria-hidden="true">{team.interval_95.map(|it| view! { <i style=span(it)></i> })}<b style=span(team.score_range)></b></span> }.into_any()
}

pub fn interval_text(team: &Team) -> String {
    team.interval_text().unwrap_or_else(|| "no interval".into())
}

pub fn identical_text(team: &Team) -> String {
    match team.identical_episodes {
        [_, 0] => "no actions".into(),
        [identical, all] => format!("{identical} of {all}"),
    }
}

pub fn marks(team: &Team) -> Vec<AnyView> {
    let found = match team.claim {
        ClaimStatus::Contradicted => {
            Some(worded(look_of_claim(team.claim), "A claim is contradicted.".into()))
        }
        _ => (team.faults > 0).then(|| {
            worded(tone_of(Level::Fault), format!("It has {}.", count(team.faults, "fault")))
        }),
    };

    found
        .into_iter()
        .chain(team.cautions().into_iter().map(|text| worded(tone_of(Level::Warning), text)))
        .collect()
}

fn row(team: &Team) -> AnyView {
    let bar = |rate: &audit::chamber::board::Rate| {
        let [low, high] = rate.rate_range.map(|share| 100.0 * share);
        view! { <i style=format!("--low:{low:.0}%;--high:{high:.0}%") title=format!("{}: {}", rate.title, rate_text(rate.rate_range))></i> }
    };
    view! {
        <tr>
            <td class="rank">{team.rank_text().unwrap_or_else(|| "–".into())}</td>
            <th scope="row" class="name">
                <a href=team_route(team).href()>{team.id.clone()}</a>
                <small class="muted">{count(team.episodes.len() - team.repeats, "episode")}</small>
                {marks(team)}
            </th>
            <td class="average"><div>{average_bar(team)}<b>{mean_text(team.score_range)}</b><small class="muted">{interval_text(team)}</small></div></td>
            <td class="wide-only"><span class="sparks" role="img" aria-label="Rates by milestone, which the team’s page lists">{team.milestones.iter().map(bar).collect_view()}</span></td>
            <td class="wide-only">{rate_text(team.autonomous_rate_range)}</td>
            <td class="wide-only">{team.format_interventions()}</td>
            <td class="wide-only">{identical_text(team)}</td>
        </tr>
    }
    .into_any()
}
