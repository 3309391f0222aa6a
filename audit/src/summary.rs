//! Counts and rates, overall and by task.

use std::collections::BTreeMap;

use formats::libero::GoalSource;

use crate::claim::ClaimStatus;
use crate::names::normalize_name;
use crate::part::{Details, EpisodeResult, Evidence, Part};
use crate::simulation::Status;
use crate::tally::Tally;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Summary {
    pub overall: Tally,
    /// Under each task's first spelling. Episodes that name no task are under `None`.
    pub by_task: BTreeMap<Option<String>, Tally>,
    /// The first spelling of each normalized task name.
    task_spellings: BTreeMap<String, String>,
    /// The index of the first episode with each fingerprint, in the order of [`Self::add`].
    first_episodes: BTreeMap<u64, usize>,
    /// Scored episodes whose claim is unchecked.
    pub(crate) unchecked_claim_count: usize,
    /// How many were scored in each way.
    pub(crate) bases: BTreeMap<Basis, usize>,
    /// Files of our own worlds that hold something else than their units and actions give.
    pub(crate) untrue_records: usize,
    /// Episodes whose score is a range.
    pub(crate) ranges: usize,
    /// How many placements were re-scored against a goal from each source.
    pub goal_sources: BTreeMap<GoalSource, usize>,
    pub errors: usize,
    pub has_passed_over: bool,
    /// Whether checking stopped, or has yet to arrive, at the end of the input.
    pub is_partial: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Basis {
    OwnDemonstration,
    SeededDrawing,
    SeededPlacement,
    RecordedStates,
    RunTrial,
    LoggedPoses,
    RunChamber,
    LoggedChamber,
    EvaluatedChamber,
}

impl Basis {
    fn of(episode: &EpisodeResult) -> Option<Self> {
        let was_run = episode.simulation.as_ref().is_some_and(|it| it.is_resimulated());
        Some(match (&episode.score()?.details, was_run) {
            (Details::Drawing(_), false) => Self::OwnDemonstration,
            (Details::Drawing(_), true) => Self::SeededDrawing,
            (Details::Placement(_), true) => Self::SeededPlacement,
            (Details::Placement(_), false) => Self::RecordedStates,
            (Details::Trial(_), true) => Self::RunTrial,
            (Details::Trial(_), false) => Self::LoggedPoses,
            (Details::Chamber(_), true) => Self::RunChamber,
            (Details::Chamber(_), _) if episode.score()?.evidence == Evidence::Recounted => {
                Self::EvaluatedChamber
            }
            (Details::Chamber(_), false) => Self::LoggedChamber,
        })
    }

    /// Of those that are in the success rate.
    fn evidence(self) -> Option<Evidence> {
        match self {
            Self::RecordedStates => Some(Evidence::Rescored),
            Self::OwnDemonstration | Self::SeededDrawing | Self::SeededPlacement => {
                Some(Evidence::Resimulated)
            }
            _ => None,
        }
    }
}

impl Summary {
    /// Before anything is added, or with only part of the input.
    pub fn new(is_partial: bool) -> Self {
        Self { is_partial, ..Self::default() }
    }

    /// If the part's episode repeats an earlier one, returns the index of that one.
    pub fn add(&mut self, part: &Part) -> Option<usize> {
        self.errors += usize::from(part.error.is_some());
        self.has_passed_over |=
            part.remarks.iter().any(|remark| remark.check == crate::check::PASSED_OVER);
        let (episode, index) = (part.episode.as_ref()?, self.overall.count);
        let repeat_of = (episode.fingerprint.filter(|_| !episode.has_unverified_score()))
            .map(|fingerprint| *self.first_episodes.entry(fingerprint).or_insert(index))
            .filter(|&first| first != index);
        self.overall.add(episode, repeat_of.is_some());
        let task = episode.task.as_deref().map(|task| {
            let spelling = self.task_spellings.entry(normalize_name(task));
            spelling.or_insert_with(|| task.trim().to_owned()).clone()
        });
        self.by_task.entry(task).or_default().add(episode, repeat_of.is_some());

        self.ranges +=
            usize::from(episode.chamber().is_some_and(|it| it.score_range[0] != it.score_range[1]));
        self.untrue_records +=
            usize::from(episode.simulation.as_ref().is_some_and(|it| it.status == Status::Differs));
        if let Some(basis) = Basis::of(episode) {
            *self.bases.entry(basis).or_default() += 1;
            self.unchecked_claim_count += usize::from(episode.claim == ClaimStatus::Unchecked);
            if let Some(details) = episode.placement().filter(|_| basis == Basis::RecordedStates) {
                *self.goal_sources.entry(details.goal_source).or_default() += 1;
            }
        }
        repeat_of
    }

    pub fn names_tasks(&self) -> bool {
        self.by_task.keys().any(Option::is_some)
    }

    pub fn has_evidence(&self, evidence: Evidence) -> bool {
        self.bases.keys().any(|basis| basis.evidence() == Some(evidence))
    }
}
