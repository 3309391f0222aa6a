//! One run's scores, and whether it is complete.

use formats::real::{Match, Papers, Run, Status};
use sim_core::real::{GoalType, Settings, TRIALS};

use super::claims::ClaimVerdict;
use super::rules::{Ruling, State};
use super::{goals, score_text};
use crate::claim::ClaimStatus;
use crate::part::{EpisodeResult, Level, Part};
use crate::simulation::{self, Simulation};
use crate::status::VerificationStatus;
use crate::words::{count, listed, thousands};

const LISTED_GOALS: usize = 6;

/// One trial of a run.
#[derive(Clone, Debug)]
pub struct Played {
    /// A position in the report's episodes.
    pub episode: usize,
    pub id: String,
    /// Equal for the same goal, in any run.
    pub goal: Option<usize>,
    pub kind: Option<GoalType>,
    pub score: Option<f64>,
    pub is_final: bool,
    pub standing_still: f64,
    pub unscreened_steps: u32,
    pub resets: usize,
    pub has_nonsense: bool,
    pub unverified_reason: Option<String>,
    /// Whether a rule sheet has it scored at an earlier step than its claims are about.
    pub is_cut_by_rule_sheet: bool,
    /// If it is of our own world.
    pub simulation: Option<Box<Simulation>>,
}

impl Played {
    pub fn is_untrue(&self) -> bool {
        self.simulation.as_ref().is_some_and(|it| it.status == simulation::Status::Differs)
    }

    pub fn engine(&self) -> Option<&str> {
        self.simulation.as_ref().map(|it| it.engine.as_str())
    }

    pub(super) fn of(
        episode: usize,
        part: &Part,
        result: &EpisodeResult,
        goal: Option<usize>,
    ) -> Self {
        let details = result.trial();
        Self {
            episode,
            id: result.id.clone(),
            goal,
            kind: details.map(|it| it.kind),
            score: result.score().and_then(|score| score.value),
            is_final: details.is_some_and(|it| !it.is_provisional),
            standing_still: details.map_or(0.0, |it| it.standing_still),
            unscreened_steps: details.map_or(0, |it| it.unscreened_steps),
            resets: details.map_or(0, |it| it.resets.len()),
            simulation: result.simulation.clone(),
            unverified_reason: result.unverified_reason.clone(),
            is_cut_by_rule_sheet: details.is_some_and(|it| it.is_cut_by_rule_sheet),
            has_nonsense: part.remarks.iter().any(|remark| remark.check.starts_with("physics_")),
        }
    }
}

#[derive(Clone, Debug)]
pub struct RunResult {
    pub papers: Run,
    /// In the order of `papers.trials`.
    pub trials: Vec<Played>,
    /// The different goals that were scored, sorted.
    pub goals: Vec<usize>,
    pub expected_goals: usize,
    /// The numbers of those in its goals file that were not.
    pub missing_goals: Vec<usize>,
    /// Where its goals are from, to follow "goals from".
    pub goal_source: String,
    /// The number of its goals file, and whether that is the starter kit's.
    pub(crate) goal_set: Option<(usize, bool)>,
    /// The most that a trial can score.
    pub most: usize,
    pub rulings: Vec<Ruling>,
    pub claims: Vec<ClaimVerdict>,
    /// Of all that was found about it and its trials.
    pub levels: Vec<Level>,
    pub status: VerificationStatus,
}

impl RunResult {
    pub(super) fn new(papers: Run, trials: Vec<Played>, all: &Papers) -> Self {
        let scored =
            || papers.trials.iter().zip(&trials).filter(|(_, played)| played.score.is_some());
        let matches: Vec<&Match> =
            scored().filter_map(|(attempt, _)| attempt.goal.as_ref().ok()).collect();
        let mut goals: Vec<_> = scored().filter_map(|(_, played)| played.goal).collect();
        goals.sort_unstable();
        goals.dedup();
        let set = matches.iter().find_map(|it| it.in_set).map(|[set, _]| set);
        let is_played = |set: usize, at: usize| {
            matches.iter().any(|it| it.goal.is_same_as(&all.goal_sets[set].goals[at]))
        };
        let mut sources = Vec::new();
        for found in &matches {
            let source = match found.in_set {
                Some([set, _])
                    if !sources.iter().any(|(file, _)| *file == &found.file)
                        && goals::is_the_starter_kits(&all.goal_sets[set]) =>
                {
                    "the starter kit's file".to_owned()
                }
                Some(_) => found.file.source().to_owned(),
                None if all.goal_sets.iter().any(|set| set.origin == found.file) => {
                    format!("its own {}", found.file.source())
                }
                None => "its own logs".to_owned(),
            };
            sources.extend(
                sources
                    .iter()
                    .all(|(file, text)| *file != &found.file && *text != source)
                    .then_some((&found.file, source)),
            );
        }
        Self {
            expected_goals: matches
                .iter()
                .map(|it| it.in_set.map_or(TRIALS, |[set, _]| all.goal_sets[set].goals.len()))
                .max()
                .unwrap_or(TRIALS)
                .max(goals.len() + papers.absent_trials.len()),
            missing_goals: set
                .into_iter()
                .flat_map(|set| {
                    (0..all.goal_sets[set].goals.len()).filter(move |&at| !is_played(set, at))
                })
                .collect(),
            goal_set: set.map(|set| (set, goals::is_the_starter_kits(&all.goal_sets[set]))),
            goal_source: listed(sources.into_iter().map(|(_, text)| text)),
            most: papers.trials.iter().map(|it| it.objects.len()).max().unwrap_or(0),
            goals,
            papers,
            trials,
            rulings: Vec::new(),
            claims: Vec::new(),
            levels: Vec::new(),
            status: VerificationStatus::Inconclusive,
        }
    }

    pub fn entrant(&self) -> &str {
        self.papers.declaration.entrant.as_deref().unwrap_or(&self.papers.id)
    }

    /// The scored trials of a type, or of all.
    pub fn scored(&self, of: Option<GoalType>) -> impl Iterator<Item = &Played> + Clone {
        self.trials.iter().filter(move |it| it.score.is_some() && (of.is_none() || it.kind == of))
    }

    /// Over the trials that are present. The total is over all trials, and not a mean of means.
    pub fn mean(&self, of: Option<GoalType>) -> Option<f64> {
        mean(self.scored(of).filter_map(|it| it.score))
    }

    pub fn standing_still(&self, of: Option<GoalType>) -> Option<f64> {
        mean(self.scored(of).map(|it| it.standing_still))
    }

    /// Whether every goal was played once, to its end. Only then is its score final.
    pub fn is_complete(&self) -> bool {
        self.why_incomplete().is_none()
    }

    pub fn why_incomplete(&self) -> Option<String> {
        let (scored, missing) = (self.scored(None).count(), &self.missing_goals);
        let provisional = self.scored(None).filter(|it| !it.is_final).count();
        let some = |names: Vec<String>| {
            if names.len() > LISTED_GOALS {
                format!(
                    "{} and {} more",
                    names[..LISTED_GOALS].join(", "),
                    names.len() - LISTED_GOALS
                )
            } else {
                listed(names)
            }
        };
        let absent = &self.papers.absent_trials;
        if scored == 0 {
            return Some(
                if self.trials.is_empty() {
                    "no log of it was read"
                } else {
                    "none of its trials could be scored"
                }
                .into(),
            );
        }
        let clauses = [
            (self.goals.len() < self.expected_goals).then(|| {
                format!(
                    "only {} of its {} scored",
                    thousands(self.goals.len()),
                    count(self.expected_goals, "goal")
                        + if self.goals.len() == 1 { " was" } else { " were" }
                )
            }),
            (!missing.is_empty()
                && (missing.len() <= LISTED_GOALS || self.goals.len() >= self.expected_goals))
                .then(|| {
                    format!(
                        "it lacks goal {}",
                        some(missing.iter().map(usize::to_string).collect())
                    )
                }),
            (!absent.is_empty()).then(|| format!("no log was read for {}", some(absent.clone()))),
            (scored < self.trials.len()).then(|| {
                format!("{} could not be scored", count(self.trials.len() - scored, "trial"))
            }),
            (self.papers.unread_logs > 0).then(|| {
                format!("{} in its folder could not be read", count(self.papers.unread_logs, "log"))
            }),
            (provisional > 0).then(|| format!("{} stopped early", count(provisional, "log"))),
            self.trials
                .iter()
                .any(|it| it.engine() != self.engine())
                .then(|| "its trials are from different simulators".to_owned()),
            (scored > self.goals.len()).then(|| "a goal was played twice".to_owned()),
        ];
        clauses.into_iter().flatten().reduce(|all, clause| format!("{all}; {clause}"))
    }

    /// The status of its own files, before its trials' and its findings' are combined with it.
    /// Goals that were not played make it incomplete, but leave nothing unverified.
    pub(super) fn get_file_status(&self) -> VerificationStatus {
        if self.papers.unread_logs > 0 || self.papers.has_garbled_declaration {
            VerificationStatus::Error
        } else if self.trials.is_empty() || !self.papers.absent_trials.is_empty() {
            VerificationStatus::Inconclusive.min(self.claim().into())
        } else {
            self.claim().into()
        }
    }

    /// Whether a rule sheet changed the limits of its round.
    pub fn has_changed_limits(&self) -> bool {
        self.papers.settings != Settings::PUBLISHED
    }

    pub fn broken_rules(&self) -> impl Iterator<Item = &Ruling> {
        self.rulings.iter().filter(|ruling| ruling.state == State::Broken)
    }

    /// What screening leaves in doubt about its poses, which a rank must not hide.
    pub fn screening_caveat(&self) -> Option<&'static str> {
        let has = |is_it: fn(&Played) -> bool| self.trials.iter().any(is_it);
        has(|it| it.has_nonsense)
            .then_some("not physical")
            .or(has(|it| it.unscreened_steps > 0).then_some("too sparse"))
    }

    /// That of its first trial in our own world, if it has any.
    pub fn engine(&self) -> Option<&str> {
        self.trials.iter().find_map(Played::engine)
    }

    pub fn is_resimulated(&self) -> bool {
        let is_it =
            |played: &Played| played.simulation.as_ref().is_some_and(|it| it.is_resimulated());
        self.mean(None).is_some() && self.scored(None).all(is_it)
    }

    /// What it is ranked on, to head its table. A signed leaderboard's records hold this text, so it
    /// cannot change within a spec version.
    pub fn ground(&self) -> String {
        let world = self.engine().map(|engine| match self.is_resimulated() {
            true => ", in Recount's own world".into(),
            false => format!(", in Recount's own world, but not re-simulated (engine {engine})"),
        });
        format!(
            "On {} from {}{}",
            count(self.goals.len(), "goal"),
            self.goal_source,
            world.unwrap_or_default()
        )
    }

    pub fn claim(&self) -> ClaimStatus {
        self.claims.iter().map(|it| it.status).min().unwrap_or(ClaimStatus::None)
    }

    /// The result in one sentence.
    pub fn verdict(&self) -> String {
        let ending = match self.papers.declaration.status {
            Status::Scored => "",
            Status::Crashed => " It is declared to have crashed.",
            Status::TimedOut => " It is declared to have timed out.",
        };
        let score = self.mean(None).map(|total| format!("{} of {}", score_text(total), self.most));
        match (score, self.why_incomplete()) {
            (Some(score), None) if self.trials.iter().any(|it| it.unverified_reason.is_some()) => {
                format!(
                    "Not verified: a trial's log is implausible or too sparse. The poses as logged give {score}.{ending}"
                )
            }
            (Some(score), None) => format!(
                "Scored {score}: the mean over all {}.{ending}",
                count(self.goals.len(), "goal")
            ),
            (Some(score), Some(why)) => {
                format!("Not final: {why}. The mean so far is {score}.{ending}")
            }
            (None, why) => format!("Not checked: {}.{ending}", why.unwrap_or_default()),
        }
    }
}

pub(super) fn mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    let (sum, count) = values.fold((0.0, 0u32), |(sum, count), value| (sum + value, count + 1));
    (count > 0).then(|| sum / f64::from(count))
}
