//! A run as the ranking sees it. A signed leaderboard's entries are ranked as the same type.

use formats::real::Status;
use formats::store::board_entry::RunRanking;
use sim_core::real::{GoalType, Round};

use super::rules::{START, State};
use super::run::{Played, RunResult};
use crate::ranking::ScoreKey;
use crate::words::listed;

#[derive(Clone, Debug)]
pub struct Submission {
    /// How messages name it. It also orders submissions that declare no number.
    pub id: String,
    pub entrant: String,
    pub score: Option<f64>,
    /// Why it cannot be ranked, whatever the other submissions are.
    pub unranked_reason: Option<String>,
    pub ranking: RunRanking,
}

impl Submission {
    /// `goals_digest` is equal for runs on the same goals.
    pub(crate) fn new(run: &RunResult, goals_digest: String, has_round_goals: bool) -> Self {
        let declaration = &run.papers.declaration;
        Self {
            id: run.papers.id.clone(),
            entrant: run.entrant().to_owned(),
            score: run.mean(None),
            unranked_reason: find_ineligibility(run).or_else(|| find_record_defect(run)),
            ranking: RunRanking {
                round: declaration.round,
                submission: declaration.submission,
                is_scored: declaration.status == Status::Scored,
                score_2d: run.mean(Some(GoalType::Flat)),
                max_score: run.most,
                goals_digest,
                has_round_goals,
                engine: run.engine().map(String::from),
            },
        }
    }

    /// The total, then the mean of the 2D goals, which the evaluator sends as its secondary score.
    pub(super) fn get_score_key(&self) -> ScoreKey {
        ScoreKey::new([self.score.unwrap_or(f64::NEG_INFINITY); 2], self.ranking.score_2d)
    }
}

fn find_ineligibility(run: &RunResult) -> Option<String> {
    let declaration = &run.papers.declaration;
    let lacks_intrinsic_phase = declaration.round == Some(Round::Final)
        && declaration.intrinsic_steps.is_none_or(|steps| steps <= 0.0);
    Some(match declaration.status {
        _ if let Some(reason) = &declaration.disqualified => {
            format!("Disqualified: {}.", reason.trim_end_matches('.'))
        }
        _ if declaration.baseline => {
            "It is the organisers' baseline, which is not eligible.".into()
        }
        _ if declaration.is_closed_source => "Its source is not open to inspection.".into(),
        Status::Crashed => "It crashed, so it does not count.".into(),
        Status::TimedOut => "It timed out, so it does not count.".into(),
        Status::Scored if lacks_intrinsic_phase => {
            "The final needs both phases, and it has no intrinsic steps.".into()
        }
        Status::Scored => return None,
    })
}

fn find_record_defect(run: &RunResult) -> Option<String> {
    let broken: Vec<_> = run.broken_rules().map(|ruling| format!("“{}”", ruling.title)).collect();
    let lacks_start = run.rulings.iter().any(|ruling| {
        ruling.check == START && matches!(ruling.state, State::NotChecked | State::PartlyChecked)
    });
    Some(match run.why_incomplete() {
        _ if !broken.is_empty() => format!("It breaks the rules: {}.", listed(broken)),
        _ if run.trials.iter().any(Played::is_untrue) => {
            "A trial's file is not a true record of its goal and its actions.".into()
        }
        _ if run.papers.has_garbled_declaration => "Its run.json could not be read.".into(),
        Some(why) => format!("It is not complete: {why}."),
        None if lacks_start => "The start of a trial is not logged.".into(),
        None => {
            let trial = run.trials.iter().find(|trial| trial.unverified_reason.is_some())?;
            let defect = if trial.has_nonsense {
                "fails a plausibility check"
            } else {
                "is too sparse to check"
            };
            format!("The log of {} {defect}.", trial.id)
        }
    })
}
