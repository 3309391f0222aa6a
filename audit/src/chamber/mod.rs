//! The SEA Challenge. An episode is judged from its states or recounted from the organisers' files,
//! and [`board`] then ranks the teams.

pub mod board;
mod claim;
mod entry;
mod official;
mod plausibility;
mod team;
mod wording;

use formats::chamber::{Evidence as Given, Service};
use serde::{Deserialize, Serialize};
use sim_core::chamber::scene::MAX_STEPS;
use sim_core::chamber::{Act, Judgement, Status};

use crate::part::{self, Evidence, Level, Remark, Score, Standing};
use crate::simulation::Simulation;
pub(crate) use claim::weigh_claim;
pub use entry::Entry;
pub use wording::{range_text, status_word};

/// The report's `details`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Details {
    pub scheme: String,
    /// The reader's own, if it changed the scheme or a tolerance.
    pub rule_sheet: Option<String>,
    /// The points that are sure, and the most that it could have.
    pub score_range: [usize; 2],
    pub milestones: Vec<Milestone>,
    pub interventions: Vec<Intervention>,
    /// How often a thing moved as no robot could, with no intervention on record.
    pub unrecorded_jumps: usize,
    pub duration_secs: f64,
    pub termination: String,
    /// An official episode's, by file.
    pub videos: Vec<String>,
    pub verdict: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Milestone {
    pub name: String,
    pub title: String,
    /// From 1.
    pub subtask: usize,
    pub status: Status,
    /// From the start: when it was settled or, for a failure, when it came closest.
    pub time_secs: Option<f64>,
    /// How close it came, or why it is not checked.
    pub note: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Intervention {
    pub time_secs: f64,
    pub until_secs: f64,
    pub text: String,
}

impl Details {
    /// `None` while the record leaves it open.
    pub fn is_autonomous_success(&self) -> Option<bool> {
        let ([low, high], all) = (self.score_range, self.milestones.len());
        match high < all || !self.interventions.is_empty() {
            true => Some(false),
            false => (low == all && self.unrecorded_jumps == 0).then_some(true),
        }
    }

    pub fn outcome(&self) -> &'static str {
        match self.is_autonomous_success() {
            Some(true) => "completed",
            _ if self.score_range[0] != self.score_range[1] => "partly checked",
            _ => "scored",
        }
    }

    fn into_score(
        mut self,
        evidence: Evidence,
        service: &Service,
        decisive_step: Option<usize>,
    ) -> Standing {
        self.verdict = wording::verdict(&self, &service.rules, evidence);
        let [low, high] = self.score_range;
        Standing::Scored(Score {
            evidence,
            success: self.is_autonomous_success(),
            value: (low == high).then_some(low as f64),
            decisive_step,
            details: part::Details::Chamber(Box::new(self)),
        })
    }
}

pub(crate) fn score(
    service: &Service,
    world: Option<&Simulation>,
    remarks: &mut Vec<Remark>,
) -> Standing {
    let log = match &service.evidence {
        Given::States(log, _) => log,
        Given::Official(files) => return official::recount(files, service, remarks),
        Given::Lacking(reason) => return Standing::Unscored { reason: reason.clone() },
        Given::Actions(_) => {
            return Standing::Unscored { reason: "its actions were not run".into() };
        }
    };
    let judgement = Judgement::of(log, service.rules.scheme);
    let since_start = |secs: f64| ((secs - log.times_secs[0]) * 1e6).round() / 1e6;
    let milestones =
        judgement.milestones.iter().zip(&judgement.outcomes).map(|(milestone, outcome)| {
            Milestone {
                name: milestone.name.into(),
                title: milestone.title.into(),
                subtask: milestone.subtask + 1,
                status: outcome.status,
                time_secs: outcome.state.map(|state| since_start(log.times_secs[state])),
                note: outcome
                    .gap
                    .map(|gap| wording::gap_text(gap, milestone))
                    .or(outcome.doubt.clone()),
            }
        });
    let interventions = log.interventions.iter().map(|it| Intervention {
        time_secs: since_start(it.span_secs[0]),
        until_secs: since_start(it.span_secs[1]),
        text: match &it.act {
            Act::Move { object, .. } => format!("The evaluator moved the {}", object.name()),
            Act::Skip(name) => format!(
                "The evaluator skipped “{}”",
                judgement
                    .milestones
                    .iter()
                    .find(|it| it.name == name)
                    .map_or(&**name, |it| it.title)
            ),
        },
    });
    let score_range = judgement.score_range();
    let termination = match &service.declared.termination {
        _ if score_range[0] == judgement.milestones.len() => "completed",
        _ if world.is_some() && log.times_secs.len() > MAX_STEPS as usize => "time_limit",
        Some(reason) if reason != "completed" => reason,
        _ => "end_of_record",
    };
    let details = Details {
        scheme: service.rules.scheme.name().into(),
        rule_sheet: entry::get_effective_rule_sheet(service),
        score_range,
        milestones: milestones.collect(),
        interventions: interventions.collect(),
        unrecorded_jumps: judgement.jumps.len(),
        duration_secs: since_start(log.times_secs[log.times_secs.len() - 1]),
        termination: termination.into(),
        videos: Vec::new(),
        verdict: String::new(),
    };
    remarks.extend(out_of_order(&details));
    remarks.extend(plausibility::check_plausibility(log, &judgement, service.rules.scheme));
    let earned = judgement.outcomes.iter().filter(|it| it.status == Status::RobotAchieved);
    let last_point = earned.filter_map(|it| it.state).max();
    details.into_score(Evidence::of(world), service, last_point)
}

fn out_of_order(details: &Details) -> Option<Remark> {
    let earned = || details.milestones.iter().filter(|it| it.status == Status::RobotAchieved);
    let (early, late) = earned().find_map(|early| {
        Some((
            early,
            earned()
                .find(|late| late.subtask < early.subtask && late.time_secs > early.time_secs)?,
        ))
    })?;
    let text = format!(
        "It works out of order: “{}” comes before “{}”. Both count.",
        early.title, late.title
    );
    Some(Remark::new(Level::Warning, "milestone_order", text))
}
