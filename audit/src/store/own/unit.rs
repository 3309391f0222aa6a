//! One unit's published results against its episodes, run again.

use formats::store::{Model, Played};
use serde::{Deserialize, Serialize};
use sim_core::duel::plan::Planned;

use super::{Gathered, Rerun};
use crate::claim::SCORE_TOLERANCE;
use crate::duel::Ending;
use crate::duel::SIDES;
use crate::names::normalize_name;
use crate::part::{Benchmark, Details, EpisodeResult, Evidence, Level, Part, Standing};
use crate::simulation::Status;
use crate::store::Clip;
use crate::store::checks::Check::{EpisodeEnd, Episodes, UnitResult, VoidDerives};
use crate::store::checks::{CheckSet, Notes};
use crate::words::count;

pub const DEMONSTRATION: &str = "demonstration";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct UnitClaim {
    pub id: String,
    /// Drawn from the duel's id, whatever the event says.
    pub planned: Planned,
    pub sides: [Option<Result>; 2],
    pub is_called_infeasible: bool,
    pub models: [Option<Model>; 2],
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Result {
    pub success: bool,
    /// A drawing's.
    pub metric: Option<f64>,
    pub steps: Option<u64>,
}

impl Result {
    pub fn published(played: &Played) -> Option<Self> {
        Some(Self { success: played.success?, metric: played.metric, steps: played.steps })
    }

    pub fn of(episode: &EpisodeResult) -> Option<Self> {
        let score = episode.score()?;
        let steps = match &score.details {
            Details::Drawing(it) => it.stop_step,
            _ => episode.simulation.as_ref()?.steps?,
        };
        Some(Self { success: score.success?, metric: score.value, steps: Some(steps as u64) })
    }

    fn agrees_with(self, other: Self) -> bool {
        let is_near = |(a, b): (f64, f64)| a == b || (a - b).abs() <= SCORE_TOLERANCE;
        (self.success, self.steps) == (other.success, other.steps)
            && self.metric.zip(other.metric).map_or(self.metric == other.metric, is_near)
    }

    fn text(result: Option<Self>) -> String {
        let Some(Self { success, metric, steps }) = result else { return "no result".into() };
        let distance = metric.map(|px| {
            if px.is_finite() { format!(" at {px:.4} px") } else { " with a blank board".into() }
        });
        let steps = steps.map(|steps| format!(" after {}", count(steps as usize, "step")));
        format!(
            "a {}{}{}",
            if success { "success" } else { "failure" },
            distance.unwrap_or_default(),
            steps.unwrap_or_default()
        )
    }
}

impl UnitClaim {
    /// Whether an episode says that it is of this unit. Re-simulation holds it to that.
    pub fn is_played_in(planned: Planned, episode: &EpisodeResult) -> bool {
        let is_of_skill = match planned.group {
            Some(group) => {
                episode.benchmark == Benchmark::PickAndPlace
                    && episode.task.as_deref() == Some(group.name())
            }
            None => episode.benchmark == Benchmark::DrawAnything,
        };
        is_of_skill && episode.simulation.as_ref().is_some_and(|it| it.seed == Some(planned.seed))
    }

    /// Any other name may be an entrant's own choice.
    pub fn is_the_opponents(episode: &EpisodeResult, [own, opponent]: [&Model; 2]) -> bool {
        let entrant = episode.entrant.as_deref().map(normalize_name);
        let names = |model: &Model| {
            let [repo, revision] = [&model.repo, &model.revision].map(|it| normalize_name(it));
            entrant.as_ref().and_then(|name| name.strip_prefix(&repo)).is_some_and(|rest| {
                rest.is_empty() || rest.strip_prefix('@').is_some_and(|it| revision.starts_with(it))
            })
        };
        names(opponent) && !names(own)
    }

    pub(super) fn weigh(&self, files: &[Clip], gathered: &[Gathered], rerun: &mut Rerun) {
        let (notes, (of_files, probes)) =
            (&mut rerun.notes, gathered.split_at(files.len().min(gathered.len())));
        if self.is_called_infeasible {
            let statuses: Vec<_> =
                probes.iter().flat_map(|it| &it.parts).filter_map(status_of).collect();
            let is_void = statuses.contains(&Status::Void);
            if !is_void && (statuses.len() < probes.len() || statuses.contains(&Status::NotRun)) {
                return notes.unreadable(
                    VoidDerives,
                    "The unit",
                    "its world could not be set up here",
                );
            }
            notes.require(VoidDerives, is_void, || {
                "It is published as infeasible, but it can be set up and demonstrated.".into()
            });
            rerun.evidence = is_void.then_some(Evidence::Resimulated);
            return;
        }
        let part_of =
            |whose: &str| Some(&of_files[files.iter().position(|file| file.of == whose)?].parts);
        rerun.is_unproven_void = self.sides.contains(&None);
        let has_results = self.sides.iter().any(Option::is_some);
        let mut is_settled = match part_of(DEMONSTRATION) {
            Some(parts) => self.episode(DEMONSTRATION, parts, notes).is_some(),
            None => {
                notes.require(Episodes, !has_results, || {
                    "It has results, but no demonstration.".into()
                });
                !has_results
            }
        };
        for (side, published) in self.sides.into_iter().enumerate() {
            let Some(parts) = part_of(SIDES[side]) else {
                notes.require(Episodes, published.is_none(), || {
                    format!("The {} has a result, but no episode.", SIDES[side])
                });
                continue;
            };
            let episode = self.episode(SIDES[side], parts, notes);
            if let (Some(episode), Some(own), Some(opponent)) =
                (episode, &self.models[side], &self.models[1 - side])
            {
                notes.require(Episodes, !Self::is_the_opponents(episode, [own, opponent]), || {
                    format!(
                        "The {}'s episode names the {} as its entrant.",
                        SIDES[side],
                        SIDES[1 - side]
                    )
                });
            }
            rerun.sides[side] = episode.and_then(Result::of);
            let Some(ours) = rerun.sides[side] else {
                is_settled = false;
                continue;
            };
            rerun.resimulated += 1;
            rerun.endings[side] = episode.map(|episode| episode.ending).unwrap_or_default();
            notes.expect(EpisodeEnd, rerun.endings[side] != Ending::Incomplete, || {
                format!("The {}'s episode {}.", SIDES[side], Ending::describe_incomplete(ours))
            });
            notes.require(UnitResult, published.is_some_and(|it| it.agrees_with(ours)), || {
                let [published, ours] = [published, Some(ours)].map(Result::text);
                format!(
                    "The {} is published with {published}, but its actions give {ours}.",
                    SIDES[side]
                )
            });
        }
        if !is_settled {
            notes.list_unchecked(
                CheckSet::from(UnitResult),
                "an episode could not be re-simulated as its unit's",
            );
        }
        rerun.evidence = is_settled.then_some(Evidence::Resimulated);
    }

    /// The one episode of a file, if it is this unit's and was run.
    fn episode<'a>(
        &self,
        whose: &str,
        parts: &'a [Part],
        notes: &mut Notes,
    ) -> Option<&'a EpisodeResult> {
        let Some((part, episode)) = parts
            .first()
            .filter(|_| parts.len() == 1)
            .and_then(|it| Some((it, it.episode.as_ref()?)))
        else {
            let cause = parts.iter().find_map(|part| part.error.as_deref()).unwrap_or_default();
            notes.require(Episodes, false, || {
                format!("The {whose}'s file is not one episode. {cause}").trim_end().into()
            });
            return None;
        };
        let fault = match status_of(part) {
            _ if !Self::is_played_in(self.planned, episode) => {
                Some("It is of another unit than the duel's id draws.".to_owned())
            }
            // The check of engines has reported this.
            Some(Status::OtherEngine) => return None,
            Some(Status::NotRun) => {
                notes.unreadable(
                    Episodes,
                    &format!("The {whose}'s episode"),
                    episode.verdict().trim_start_matches("Not checked: ").trim_end_matches('.'),
                );
                return None;
            }
            Some(Status::Void) => Some("Its unit is infeasible, and should be void.".to_owned()),
            _ => part
                .remarks
                .iter()
                .find(|it| it.level == Level::Fault)
                .map(|it| it.text.clone())
                .or_else(|| {
                    (matches!(episode.standing, Standing::Demonstration)
                        != (whose == DEMONSTRATION))
                        .then(|| {
                            "An attempt and a demonstration are in each other's place.".to_owned()
                        })
                }),
        };
        notes.require(Episodes, fault.is_none(), || {
            format!(
                "The {whose}'s episode is not true to the unit. {}",
                fault.clone().unwrap_or_default()
            )
        });
        // What the actions earn from the true start still counts.
        (fault.is_none()
            || (Self::is_played_in(self.planned, episode) && episode.score().is_some()))
        .then_some(episode)
    }
}

fn status_of(part: &Part) -> Option<Status> {
    Some(part.episode.as_ref()?.simulation.as_ref()?.status)
}
