//! Groups episodes into teams, and ranks the teams.

use std::collections::{BTreeMap, BTreeSet};

use formats::Origin;
use formats::chamber::{Phase, place_of};

use super::Entry;
use super::team::TeamEpisode;
pub use super::team::{Rate, Team};
use crate::names::normalize_name;
use crate::part::Part;
use crate::ranking::{ScoreKey, rank_rows};

/// Teams are ranked together only within a phase, a scheme and a world.
#[derive(Clone, Debug)]
pub struct Section {
    pub title: String,
    /// Best first, and then those without a rank.
    pub teams: Vec<Team>,
}

/// `parts` are all the input's, in order.
pub fn sections<'a>(parts: impl IntoIterator<Item = &'a Part>) -> Vec<Section> {
    let parts: Vec<_> = parts.into_iter().collect();
    let episodes = parts.iter().filter_map(|part| Some((*part, part.episode.as_ref()?)));
    let mut groups = BTreeMap::<_, BTreeMap<String, Vec<TeamEpisode>>>::new();
    for (index, (part, result)) in episodes.enumerate() {
        let Some(entry) = result.entry.as_deref() else { continue };
        let engine = result.simulation.as_ref().map(|simulation| &*simulation.engine);
        let teams = groups.entry((entry.declared.phase, entry.max_score, engine)).or_default();
        let team = teams.entry(normalize_name(&entry.declared.team)).or_default();
        team.push(TeamEpisode { index, part, result, entry });
    }
    let unread_counts = count_unread_episodes(&parts);
    let build_section =
        |((phase, max_score, engine), teams): (_, BTreeMap<_, Vec<TeamEpisode>>)| {
            let episodes_by_team: Vec<_> = teams.into_values().collect();
            let teams = episodes_by_team.iter().zip(compute_flags(&episodes_by_team));
            let teams = teams.map(|(episodes, flags)| {
                let sources: BTreeSet<_> =
                    episodes.iter().map(|it| place_of(&it.part.origin)).collect();
                let unread_count =
                    sources.iter().filter_map(|source| unread_counts.get(source)).sum();
                Team::new(episodes, unread_count, flags)
            });
            Section { title: format_title(phase, max_score, engine), teams: rank_teams(teams) }
        };
    groups.into_iter().map(build_section).collect()
}

/// A signed leaderboard's records hold this text, so it cannot change within a spec version.
fn format_title(phase: Phase, max_score: usize, engine: Option<&str>) -> String {
    let world = engine.map(|engine| match engine == sim_core::tape::ENGINE {
        true => ", in Recount's own chamber".into(),
        false => format!(", in Recount's own chamber under the engine {engine}"),
    });
    let phase = if phase == Phase::Physical { "Physical" } else { "Simulation" };
    format!("{phase} phase, {max_score}-point scheme{}", world.unwrap_or_default())
}

/// The number of unreadable episodes in each file or directory that can hold a team: read errors,
/// less those that are only about a claim.
fn count_unread_episodes(parts: &[&Part]) -> BTreeMap<Option<Origin>, usize> {
    let mut counts_by_file = BTreeMap::<&Origin, [usize; 2]>::new();
    for part in parts {
        let claim = part.episode.as_ref().and_then(|result| result.claimed);
        let [error_count, malformed_claim_count] = counts_by_file.entry(&part.origin).or_default();
        *error_count += part.error_count;
        *malformed_claim_count += usize::from(claim.is_some_and(|claim| claim.is_garbled));
    }
    let mut counts = BTreeMap::new();
    for (file, [error_count, malformed_claim_count]) in counts_by_file {
        if error_count > malformed_claim_count && file.may_hold_logs() {
            *counts.entry(place_of(file)).or_default() += error_count - malformed_claim_count;
        }
    }
    counts
}

fn rank_teams(teams: impl Iterator<Item = Team>) -> Vec<Team> {
    let (eligible, unranked): (Vec<_>, Vec<_>) =
        teams.partition(|team| team.unranked_because.is_none());
    let ranked = rank_rows(eligible, |team| ScoreKey::new(team.score_range, None));
    ranked.into_iter().map(|(team, rank)| team.with_rank(rank)).chain(unranked).collect()
}

/// For each team, the conditions in which it differs from the others. A team is flagged unless
/// more teams share its value than share any other.
fn compute_flags(episodes_by_team: &[Vec<TeamEpisode>]) -> Vec<Vec<&'static str>> {
    type GetCondition = fn(&[TeamEpisode]) -> BTreeSet<Option<String>>;
    fn collect_values(
        episodes: &[TeamEpisode],
        get_value: fn(&Entry) -> Option<String>,
    ) -> BTreeSet<Option<String>> {
        episodes.iter().map(|episode| get_value(episode.entry)).collect()
    }
    let conditions: [(&str, GetCondition); 5] = [
        ("episode_count", |all| [Some(TeamEpisode::remove_repeats(all).len().to_string())].into()),
        ("seeds", |all| collect_values(all, |entry| Some(entry.declared.seed?.to_string()))),
        ("simulator_settings", |all| collect_values(all, |entry| entry.declared.settings.clone())),
        ("rule_sheet", |all| collect_values(all, |entry| entry.declared.rule_sheet.clone())),
        ("site", |all| collect_values(all, |entry| entry.site_sizes.clone())),
    ];
    let mut flags = vec![Vec::new(); episodes_by_team.len()];
    for (name, get_condition) in conditions {
        let values: Vec<_> =
            episodes_by_team.iter().map(|episodes| get_condition(episodes)).collect();
        let mut team_counts = BTreeMap::<_, usize>::new();
        values.iter().for_each(|value| *team_counts.entry(value).or_default() += 1);
        let max_count = team_counts.values().copied().max().unwrap_or(0);
        let has_plurality = team_counts.values().filter(|&&count| count == max_count).count() == 1;
        for (team_flags, value) in flags.iter_mut().zip(&values) {
            team_flags.extend((!has_plurality || team_counts[value] < max_count).then_some(name));
        }
    }
    flags
}

/// A range is rounded outwards, so that it never looks narrower than it is.
pub fn mean_text([low, high]: [f64; 2]) -> String {
    match low == high {
        true => crate::words::beside(low, low.round(), 2),
        false => {
            format!("{:.2} to {:.2}", (100.0 * low).floor() / 100.0, (100.0 * high).ceil() / 100.0)
        }
    }
}

pub fn rate_text(range: [f64; 2]) -> String {
    let [low, high] = range.map(|share| crate::words::percent(share).replace(".0%", "%"));
    if low == high { low } else { format!("{low} to {high}") }
}
