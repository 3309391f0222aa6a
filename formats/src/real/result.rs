//! What the evaluator says that a run scored: its two return values, or its state.

use serde::{Deserialize, Serialize};
use sim_core::real::GoalType;
use std::collections::BTreeMap;

use crate::episode::Origin;
use crate::error::{Result, invalid};
use crate::json::{self, Label, Number, Whole};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ClaimedResult {
    pub origin: Origin,
    pub run: Option<String>,
    pub figures: Vec<Figure>,
    /// Each trial's score, by type.
    pub trial_scores: Option<[Vec<f64>; 3]>,
    /// How many trials the figures are over, by the evaluator's state.
    pub trial_count: Option<usize>,
    /// Unless its state says otherwise.
    pub is_finished: bool,
    pub has_crashed: bool,
    pub trial_steps: Option<f64>,
    pub intrinsic_steps: Option<f64>,
    /// As the starter kit writes it into the file's name.
    pub total_in_name: Option<f64>,
}

/// A mean over the trials of one type, or over all.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Figure {
    pub field: String,
    pub of: Option<GoalType>,
    pub value: f64,
}

type TrialScores = BTreeMap<GoalType, Vec<Number>>;

/// People save these nested in one another in several ways, so one shape serves for all.
#[derive(Default, Deserialize)]
struct Entry {
    run: Option<Label>,
    #[serde(rename = "score_2D")]
    flat: Option<Number>,
    #[serde(rename = "score_2.5D")]
    shelf: Option<Number>,
    #[serde(rename = "score_3D")]
    free: Option<Number>,
    score_total: Option<Number>,
    score: Option<Sent>,
    #[serde(alias = "scores")]
    detailed_scores: Option<TrialScores>,
    #[serde(alias = "score_object")]
    result: Option<Box<Entry>>,
    evaluation_state: Option<Box<Entry>>,
    evaluation_score: Option<Box<Entry>>,
    meta: Option<Box<Entry>>,
    state: Option<String>,
    num_extrinsic_trials_complete: Option<Whole>,
    max_extrinsic_timesteps: Option<Number>,
    current_intrinsic_timestep: Option<Number>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a number, or an object with score and score_secondary")]
enum Sent {
    Both { score: Number, score_secondary: Option<Number> },
    Total(Number),
}

pub fn read(text: &[u8], origin: &Origin) -> Result<ClaimedResult> {
    let entry = match text.trim_ascii_start().starts_with(b"[") {
        true => json::parse_file(text)
            .map(|(entry, scores)| Entry { detailed_scores: Some(scores), ..entry })?,
        false => json::parse_file(text)?,
    };
    let (stem, _) = origin.stem_and_extension();
    let total_in_name =
        stem.strip_prefix('R').and_then(|rest| rest.split_once('-')).filter(|(id, total)| {
            id.parse::<u32>().is_ok() && total.find('.') == total.len().checked_sub(4)
        });
    let mut result = ClaimedResult {
        origin: origin.clone(),
        run: None,
        figures: Vec::new(),
        trial_scores: None,
        trial_count: None,
        is_finished: true,
        has_crashed: false,
        trial_steps: None,
        intrinsic_steps: None,
        total_in_name: total_in_name.and_then(|(_, total)| total.parse().ok()),
    };
    entry.add_to(&mut result, "");
    let listed = result.trial_scores.iter().flatten().flatten();
    match result
        .figures
        .iter()
        .map(|figure| &figure.value)
        .chain(listed)
        .any(|value| value.is_nan())
    {
        true => Err(invalid!("one of its scores is NaN")),
        false => Ok(result),
    }
}

impl Entry {
    fn add_to(self, result: &mut ClaimedResult, path: &str) {
        // The evaluator fills these with zeros until it has finished.
        let is_placeholder =
            self.state.as_ref().is_some_and(|state| state != "EVALUATION_COMPLETE");
        let (total, secondary) = match self.score.filter(|_| !is_placeholder) {
            Some(Sent::Both { score, score_secondary }) => (Some(score), score_secondary),
            Some(Sent::Total(score)) if path.is_empty() => (Some(score), None),
            _ => (None, None),
        };
        let figures = [
            ("score_total", None, self.score_total),
            ("score_2D", Some(GoalType::Flat), self.flat),
            ("score_2.5D", Some(GoalType::Shelf), self.shelf),
            ("score_3D", Some(GoalType::Free), self.free),
            ("score.score", None, total),
            ("score.score_secondary", Some(GoalType::Flat), secondary),
        ];
        result.figures.extend(figures.into_iter().filter_map(|(name, of, value)| {
            Some(Figure { field: format!("{path}{name}"), of, value: value?.0 })
        }));
        let scores_of = |all: &TrialScores, kind| {
            all.get(&kind).into_iter().flatten().map(|score| score.0).collect()
        };
        result.trial_scores = result
            .trial_scores
            .take()
            .or(self.detailed_scores.map(|all| GoalType::ALL.map(|kind| scores_of(&all, kind))));
        result.run = result.run.take().or(self.run.map(String::from));
        result.is_finished &= !is_placeholder;
        result.has_crashed |= self.state.is_some_and(|state| state == "ERROR");
        result.trial_count =
            result.trial_count.or(self.num_extrinsic_trials_complete.map(|count| count.0 as usize));
        result.trial_steps = result.trial_steps.or(self.max_extrinsic_timesteps.map(|it| it.0));
        result.intrinsic_steps =
            result.intrinsic_steps.or(self.current_intrinsic_timestep.map(|it| it.0));
        let inner = [
            ("result", self.result),
            ("evaluation_state", self.evaluation_state),
            ("evaluation_score", self.evaluation_score),
            ("meta", self.meta),
        ];
        for (name, entry) in inner {
            entry.into_iter().for_each(|entry| entry.add_to(result, &format!("{path}{name}.")));
        }
    }
}
