//! Checking a pick-and-place episode from its states.

mod claim;
mod completeness;
mod hollow;
pub mod wording;

use std::collections::BTreeMap;

use formats::libero::{ChosenGoal, GoalSource, Placement};
use serde::{Deserialize, Serialize};
use sim_core::place::{
    Handling, Judgement, LastStep, Ranges, Rule, find_false_premises, last_step, ranges,
    why_outside_the_skill,
};
use sim_core::scene::Track;

use crate::part::{self, Evidence, Level, Remark, Score, Standing};
use crate::simulation::Simulation;
pub(crate) use claim::{weigh_claim, weigh_outcome};

/// The report's `details` of a scored placement. States count from 0, and ranges include both ends.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Details {
    pub goal_ranges: Ranges,
    pub success_at_end: bool,
    pub states: usize,
    /// The first state that meets the goal, the last if undecided, or else the closest to the goal.
    pub explained_state: usize,
    pub explanation: String,
    pub goal_source: GoalSource,
    pub goal_file: Option<String>,
    pub goal_caution: Option<String>,
    pub goal_may_be_another: bool,
    pub scene_source: SceneSource,
    /// Why the recorded states are not the whole episode, if they are not.
    pub missing_states: Option<String>,
    pub atoms: Vec<AtomDetails>,
    pub in_duel_skill: bool,
    pub outside_skill_because: Option<String>,
    /// Whether the goal could hold, or fail to, after the last action.
    pub could_end_true: bool,
    pub could_end_false: bool,
    /// Whether the last state is the one after the last action.
    pub has_final_state: bool,
    /// Equal for two episodes with the same goal and the same start.
    pub unit: String,
}

/// Where the geometry that the goal is tested on comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SceneSource {
    /// The file's own. It is not compared with an official scene.
    Embedded,
    /// Generated from the unit's seed.
    Unit,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct AtomDetails {
    pub atom: String,
    pub ranges: Ranges,
    pub conditions: BTreeMap<String, Ranges>,
    /// Where both fingers touch the object, if the atom has one.
    pub held_ranges: Option<Ranges>,
}

impl Details {
    /// `None` if no state meets the goal, but the unrecorded one after the last action could.
    pub fn get_success(&self) -> Option<bool> {
        let is_met = !self.goal_ranges.is_empty();
        (is_met || self.has_final_state || !self.could_end_true).then_some(is_met)
    }

    pub fn outcome(&self) -> &'static str {
        match self.get_success() {
            Some(true) => "succeeded",
            Some(false) => "missed",
            None => "undecided",
        }
    }

    /// What became of a success.
    pub fn ending(&self) -> Option<&'static str> {
        (!self.goal_ranges.is_empty()).then_some(if self.success_at_end { "holds" } else { "lost" })
    }

    pub fn verdict(&self) -> String {
        let (state, explanation) = (self.explained_state, &self.explanation);
        match self.get_success() {
            Some(true) => format!("Succeeded at state {state}: {explanation}."),
            Some(false) => format!("Missed: it came closest at state {state}, when {explanation}."),
            None => format!(
                "Undecided: no recorded state meets the goal, but the last action could have, and the state after it is not in the file. At the last state, {explanation}."
            ),
        }
    }
}

pub fn goal_source_text(source: GoalSource) -> &'static str {
    match source {
        GoalSource::BddlFile => "a task file given with it",
        GoalSource::Embedded => "the task embedded in the file",
        GoalSource::BuiltIn => "the built-in table of official tasks",
        GoalSource::Unit => "its unit, drawn again from the seed",
    }
}

/// Everything that the judge saw, for the report and for whoever wants to picture it.
pub struct Study<'a> {
    pub placement: &'a Placement,
    pub track: Track<'a>,
    /// Or why the goal cannot be checked.
    pub judged: Result<Judged<'a>, String>,
}

pub struct Judged<'a> {
    pub chosen: &'a ChosenGoal,
    pub rule: Rule,
    pub judgement: Judgement,
    /// For each clause that has an object.
    pub handlings: Vec<Option<Handling>>,
}

impl<'a> Study<'a> {
    pub fn of(placement: &'a Placement) -> Self {
        let track = Track::of(&placement.motion);
        let judged = placement.goal.as_ref().map_err(String::clone).and_then(|chosen| {
            let source = chosen.file.as_deref().unwrap_or(goal_source_text(chosen.source));
            let rule = Rule::bind(&chosen.goal, track.model())
                .map_err(|why| format!("{why} (the goal is from {source})"))?;
            let handlings = rule
                .clauses
                .iter()
                .map(|clause| Some(Handling::of(&track, clause.object?)))
                .collect();
            Ok(Judged { chosen, judgement: Judgement::of(&rule, &track), rule, handlings })
        });
        Self { placement, track, judged }
    }

    pub(crate) fn score(
        &self,
        task: &str,
        world: Option<&Simulation>,
        remarks: &mut Vec<Remark>,
    ) -> Standing {
        let evidence = Evidence::of(world);
        let missing_states =
            world.is_none().then(|| completeness::find_missing_states(self.placement)).flatten();
        remarks.extend(missing_states.iter().map(|reason| {
            let text = format!("The record is incomplete: {reason}.");
            Remark::new_decisive(crate::claim::SPARSE_RECORD, text)
        }));
        let standing = match &self.judged {
            Err(reason) => Standing::Unscored { reason: reason.clone() },
            Ok(judged) => {
                remarks.extend(self.check_task(judged.chosen));
                remarks.extend(hollow::remarks(judged, &self.track, evidence));
                let details = self.details(judged, task, world, missing_states);
                Standing::Scored(Score {
                    evidence,
                    success: details.get_success(),
                    value: None,
                    decisive_step: judged.judgement.first_success(),
                    details: part::Details::Placement(Box::new(details)),
                })
            }
        };
        if evidence == Evidence::Rescored {
            remarks.extend(crate::scene::screening(&self.track, &|state| format!("state {state}")));
        }
        standing
    }

    /// Findings for a goal or a start that is not the task's.
    fn check_task(&self, chosen: &ChosenGoal) -> Vec<Remark> {
        let replaced_goal = chosen.replaces_official_goal.then(|| {
            let text = "Its goal differs from that of the official task of the same name, so the result does not count for that task.";
            Remark::new_decisive("unofficial_goal", text.into())
        });
        let premises = find_false_premises(&chosen.goal, &self.track).into_iter().map(|atom| {
            let text = format!(
                "The task starts with {atom}, which is false once the scene has settled, so the episode does not start as the task intends. Box contacts changed in MuJoCo 3.4, which is a known cause."
            );
            Remark::new(Level::Warning, "start_premise", text)
        });
        replaced_goal.into_iter().chain(premises).collect()
    }

    fn details(
        &self,
        judged: &Judged,
        task: &str,
        world: Option<&Simulation>,
        missing_states: Option<String>,
    ) -> Details {
        let (Judged { chosen, rule, judgement, handlings }, track) = (judged, &self.track);
        let atom = |(at, clause): (usize, &sim_core::place::Clause)| {
            let conditions = clause.conditions.iter().zip(&judgement.readings[at]);
            AtomDetails {
                atom: clause.atom.to_string(),
                ranges: ranges(track.states().map(|state| judgement.clause_holds(at, state))),
                conditions: conditions
                    .map(|(it, readings)| {
                        (it.name().into(), ranges(readings.iter().map(|it| it.holds)))
                    })
                    .collect(),
                held_ranges: handlings[at].as_ref().map(|it| ranges(it.is_held.iter().copied())),
            }
        };
        let words = format!("{task} {}", self.placement.instruction.as_deref().unwrap_or_default());
        let outside = why_outside_the_skill(&chosen.goal, rule, judgement, track, &words);
        let has_final_state = self.placement.has_final_state;
        let last_step = match judgement.holds_at_end() {
            holds if world.is_some() => LastStep { could_end_true: holds, could_end_false: !holds },
            // LIBERO's live check lags the saved state by one physics step, which an idle action bounds.
            _ if has_final_state => last_step(rule, judgement, track, Some([0.0; 6])),
            _ => last_step(rule, judgement, track, self.placement.last_action),
        };
        let explained_state = match judgement.first_success() {
            Some(state) => state,
            None if last_step.could_end_true && !has_final_state => track.states().end - 1,
            None => judgement.closest_state(rule),
        };
        Details {
            goal_ranges: ranges(judgement.holds.iter().copied()),
            success_at_end: judgement.holds_at_end(),
            states: track.states().end,
            explained_state,
            explanation: wording::explanation(rule, judgement, track.model(), explained_state),
            goal_source: chosen.source,
            goal_file: chosen.file.clone(),
            goal_caution: chosen.caution.clone(),
            goal_may_be_another: chosen.may_be_another,
            scene_source: match chosen.source {
                GoalSource::Unit => SceneSource::Unit,
                _ => SceneSource::Embedded,
            },
            missing_states,
            atoms: rule.clauses.iter().enumerate().map(atom).collect(),
            in_duel_skill: outside.is_none(),
            outside_skill_because: outside.map(String::from),
            could_end_true: last_step.could_end_true,
            could_end_false: last_step.could_end_false,
            has_final_state,
            unit: self.unit(chosen),
        }
    }

    /// Where every object and fixture starts, to the millimetre.
    fn unit(&self, chosen: &ChosenGoal) -> String {
        let starts = self.track.model().roots().map(|root| self.track.poses(0)[root].position_m);
        let millimetres = starts
            .flat_map(|start_m| (start_m * 1000.0).round().to_array())
            .flat_map(|mm| (mm as i32).to_le_bytes());
        sim_core::duel::ids::sha256_hex(
            chosen.goal.text().bytes().chain(millimetres).collect::<Vec<_>>(),
        )[..16]
            .to_owned()
    }
}
