//! One team's figures, from its episodes' results.

use std::collections::{BTreeMap, BTreeSet};

use formats::chamber::Phase;
use serde::Serialize;
use sim_core::chamber::Status;

use super::{Details, Entry};
use crate::claim::{self, ClaimStatus};
use crate::part::{Benchmark, EpisodeResult, Level, Part};
use crate::ranking::Rank;
use crate::simulation;
use crate::statistics::mean_95;
use crate::status::VerificationStatus;
use crate::words::{count, listed};

/// What the rules ask for, and no record can show.
const CONDITIONS: [&str; 3] = ["container", "no_network", "resource_limits"];

/// An entry of the report's `runs`.
#[derive(Clone, Debug, Serialize)]
pub struct Team {
    pub id: String,
    pub benchmark: Benchmark,
    pub phase: Phase,
    pub scheme: String,
    pub max_score: usize,
    pub rule_sheet: Option<String>,
    pub engine: Option<String>,
    /// The average, unless it is a range.
    pub score: Option<f64>,
    pub score_range: [f64; 2],
    pub interval_95: Option<[f64; 2]>,
    /// Whether every episode has an exact score.
    pub complete: bool,
    /// The best and the worst rank that it could have. A tie shares the better.
    pub rank_range: Option<[usize; 2]>,
    pub tied: bool,
    pub unranked_because: Option<String>,
    pub status: VerificationStatus,
    /// How many of its episodes repeat an earlier one, and so are in none of its figures.
    pub repeats: usize,
    /// Positions in the report's episodes.
    pub episodes: Vec<usize>,
    /// Files of its folder that could not be read. Each counts as an episode of any score.
    pub unread_files: usize,
    pub milestones: Vec<Rate>,
    pub autonomous_rate_range: [f64; 2],
    /// Over the episodes that were scored.
    pub interventions_per_episode: Option<f64>,
    /// How many episodes re-simulate identically, of how many that could.
    pub identical_episodes: [usize; 2],
    /// The widest gap between two scores on one seed, if any seed is repeated.
    pub repeat_spread: Option<usize>,
    pub claim: ClaimStatus,
    pub faults: usize,
    /// What it has otherwise than the other teams.
    pub flags: Vec<&'static str>,
    /// Each with the team's word for it, if any.
    pub declared_only: BTreeMap<&'static str, Option<String>>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Rate {
    pub name: String,
    pub title: String,
    pub subtask: usize,
    pub rate_range: [f64; 2],
}

#[derive(Clone, Copy)]
pub(super) struct TeamEpisode<'a> {
    /// In the report's episodes.
    pub index: usize,
    pub part: &'a Part,
    pub result: &'a EpisodeResult,
    pub entry: &'a Entry,
}

impl TeamEpisode<'_> {
    /// Keeps the first of the episodes that share a fingerprint.
    pub fn remove_repeats(episodes: &[Self]) -> Vec<Self> {
        let mut fingerprints = BTreeSet::new();
        let is_first = |episode: &&Self| {
            let fingerprint = episode.result.fingerprint;
            episode.result.has_unverified_score()
                || fingerprint.is_none_or(|it| fingerprints.insert(it))
        };
        episodes.iter().filter(is_first).copied().collect()
    }

    /// Why this episode keeps its team from being ranked. A contradicted claim does not, since the
    /// rank is by the recomputed score.
    fn get_unranked_reason(&self) -> Option<String> {
        let is_record_fault = |level, check: &str| level == Level::Fault && check != claim::CHECK;
        let remark = (self.part.remarks.iter())
            .find(|remark| remark.is_decisive || is_record_fault(remark.level, &remark.check))?;
        let defect = if remark.is_decisive { "could not be verified" } else { "has a fault" };
        Some(format!("Episode {} {defect}.", self.result.id))
    }
}

impl Team {
    /// `episodes` is not empty. The team has no rank until [`Self::with_rank`].
    pub(super) fn new(
        episodes: &[TeamEpisode],
        unread_files: usize,
        flags: Vec<&'static str>,
    ) -> Self {
        let TeamEpisode { result: first, entry, .. } = episodes[0];
        let counted = TeamEpisode::remove_repeats(episodes);
        // `None` for an episode that is unread, unscored or unverified, and so could have any score.
        let details: Vec<Option<&Details>> = (counted.iter())
            .map(|episode| {
                episode.result.chamber().filter(|_| !episode.result.has_unverified_score())
            })
            .chain(std::iter::repeat_n(None, unread_files))
            .collect();
        let list_bounds = |max: usize, get_range: &dyn Fn(&Details) -> [usize; 2]| {
            [0, 1].map(|end| {
                let bounds = details.iter().map(|it| it.map_or([0, max], get_range)[end] as f64);
                bounds.collect::<Vec<_>>()
            })
        };
        // Repeats are left out of the readable episodes' mean, not out of their share of the files.
        let unread_weight = counted.len() as f64 / episodes.len() as f64;
        let compute_mean = |values: &Vec<f64>| {
            let (readable, unread) = values.split_at(counted.len());
            (readable.iter().sum::<f64>() + unread_weight * unread.iter().sum::<f64>())
                / (readable.len() as f64 + unread_weight * unread.len() as f64)
        };
        let compute_rate_range = |get_range: &dyn Fn(&Details) -> [usize; 2]| {
            list_bounds(1, get_range).each_ref().map(compute_mean)
        };
        let score_bounds = list_bounds(entry.max_score, &|details| details.score_range);
        let score_range = score_bounds.each_ref().map(compute_mean);
        let interval = mean_95(&score_bounds[0]).zip(mean_95(&score_bounds[1]));
        let build_rate = |(index, milestone): (usize, &super::Milestone)| Rate {
            name: milestone.name.clone(),
            title: milestone.title.clone(),
            subtask: milestone.subtask,
            rate_range: compute_rate_range(&|details| match details.milestones[index].status {
                Status::RobotAchieved => [1, 1],
                Status::NotChecked => [0, 1],
                _ => [0, 0],
            }),
        };
        let scored = || counted.iter().filter_map(|episode| episode.result.chamber());
        let intervention_counts: Vec<_> =
            scored().map(|it| it.interventions.len() as f64).collect();
        let simulations = || episodes.iter().filter_map(|it| it.result.simulation.as_ref());
        let statuses = episodes.iter().map(|episode| episode.part.get_status());
        let remarks = episodes.iter().flat_map(|episode| &episode.part.remarks);
        Self {
            id: entry.declared.team.trim().to_owned(),
            benchmark: first.benchmark,
            phase: entry.declared.phase,
            scheme: entry.scheme.clone(),
            max_score: entry.max_score,
            rule_sheet: entry.applied_rule_sheet.clone(),
            engine: first.simulation.as_ref().map(|simulation| simulation.engine.clone()),
            score: (score_range[0] == score_range[1]).then_some(score_range[0]),
            complete: score_range[0] == score_range[1],
            score_range,
            interval_95: interval
                .map(|([low, _], [_, high])| [low.max(0.0), high.min(entry.max_score as f64)]),
            rank_range: None,
            tied: false,
            unranked_because: episodes.iter().find_map(TeamEpisode::get_unranked_reason).or_else(
                || {
                    let has_point_or_miss = |it: &Details| it.score_range != [0, entry.max_score];
                    (!scored().any(has_point_or_miss))
                        .then(|| "None of its episodes could be scored.".into())
                },
            ),
            status: VerificationStatus::combine(
                statuses.chain((unread_files > 0).then_some(VerificationStatus::Error)),
            ),
            repeats: episodes.len() - counted.len(),
            episodes: episodes.iter().map(|episode| episode.index).collect(),
            unread_files,
            milestones: (scored().take(1))
                .flat_map(|details| details.milestones.iter().enumerate().map(build_rate))
                .collect(),
            autonomous_rate_range: compute_rate_range(&|details| {
                details.is_autonomous_success().map_or([0, 1], |success| [success.into(); 2])
            }),
            interventions_per_episode: (!intervention_counts.is_empty()).then(|| {
                intervention_counts.iter().sum::<f64>() / intervention_counts.len() as f64
            }),
            identical_episodes: [
                simulations().filter(|it| it.status == simulation::Status::Identical).count(),
                simulations().count(),
            ],
            repeat_spread: compute_repeat_spread(episodes),
            claim: episodes.iter().map(|it| it.result.claim).min().unwrap_or(ClaimStatus::None),
            faults: remarks.filter(|remark| remark.level == Level::Fault).count(),
            flags,
            declared_only: CONDITIONS.map(|name| (name, list_declared(episodes, name))).into(),
        }
    }

    pub(super) fn with_rank(self, rank: Rank) -> Self {
        Self { rank_range: Some([rank.best, rank.worst]), tied: rank.is_tied, ..self }
    }

    /// `None` if it is unranked.
    pub fn rank_text(&self) -> Option<String> {
        self.rank_range.map(|[best, worst]| Rank { best, worst, is_tied: self.tied }.to_string())
    }

    pub fn format_interventions(&self) -> String {
        self.interventions_per_episode.map_or("–".into(), |mean| format!("{mean:.2}"))
    }

    pub fn interval_text(&self) -> Option<String> {
        self.interval_95.map(|[low, high]| {
            if low == high { "no spread".into() } else { format!("{low:.1} to {high:.1}") }
        })
    }

    pub fn tolerances(&self) -> String {
        match (&self.rule_sheet, self.max_score) {
            (Some(sheet), _) => format!("The tolerances are those of {sheet}."),
            (None, 12) => "The tolerances are Recount's own, as none is published.".into(),
            (None, _) => "The tolerances are the organisers'.".into(),
        }
    }

    /// Why its figures may not compare with the others'.
    pub fn cautions(&self) -> Vec<String> {
        let unread = format!(
            "{} beside its episodes could not be read, and could have any score.",
            count(self.unread_files, "file")
        );
        let flags = listed(self.flags.iter().map(|name| name.replace('_', " ")));
        let flags = (!flags.is_empty()).then(|| format!("It differs from other teams in {flags}."));
        let unranked = self.unranked_because.as_ref().map(|reason| format!("Not ranked. {reason}"));
        let repeats =
            format!("{} left out of its figures.", count(self.repeats, "repeated episode"));
        let counts =
            [(self.unread_files > 0).then_some(unread), (self.repeats > 0).then_some(repeats)];
        [unranked, flags].into_iter().chain(counts).flatten().collect()
    }
}

/// The widest gap between two exact scores on one seed, if any seed is repeated.
fn compute_repeat_spread(episodes: &[TeamEpisode]) -> Option<usize> {
    let mut scores_by_seed = BTreeMap::<_, Vec<_>>::new();
    for TeamEpisode { result, entry, .. } in episodes {
        if let Some((seed, score)) = entry.declared.seed.zip(result.score().and_then(|it| it.value))
        {
            scores_by_seed.entry(seed).or_default().push(score as usize);
        }
    }
    (scores_by_seed.values().filter(|scores| scores.len() > 1))
        .filter_map(|scores| Some(scores.iter().max()? - scores.iter().min()?))
        .max()
}

/// The distinct values that the episodes declare for the condition `name`.
fn list_declared(episodes: &[TeamEpisode], name: &str) -> Option<String> {
    let conditions = episodes.iter().flat_map(|episode| &episode.entry.declared.conditions);
    let values = conditions.filter(|(key, _)| key == name).map(|(_, value)| value.clone());
    Some(listed(values.collect::<BTreeSet<_>>())).filter(|text| !text.is_empty())
}
