//! Trials, runs and goals in the report's JSON.

use std::collections::BTreeMap;

use serde::Serialize;
use sim_core::real::{Goal, GoalType, Object, Round};
use sim_core::scene::Pose;

use super::rules::State;
use super::{Details, ResetDetails, Runs, goals};
use crate::claim::ClaimStatus;
use crate::part::Benchmark;
use crate::status::VerificationStatus;

fn numbers(Pose { position_m, rotation }: Pose) -> [f64; 7] {
    [position_m.x, position_m.y, position_m.z, rotation.x, rotation.y, rotation.z, rotation.w]
}

#[derive(Serialize)]
pub struct TrialJson<'a> {
    goal_type: GoalType,
    distance_m: BTreeMap<Object, f64>,
    terms: BTreeMap<Object, f64>,
    end_pose: BTreeMap<Object, [f64; 7]>,
    max_score: usize,
    standing_still: f64,
    provisional: bool,
    scored_step: u32,
    resets: &'a [ResetDetails],
    unscreened_steps: u32,
}

impl<'a> TrialJson<'a> {
    pub fn new(details: &'a Details) -> Self {
        let objects = || details.objects.iter();
        Self {
            goal_type: details.kind,
            distance_m: objects().map(|it| (it.object, it.distance_m)).collect(),
            terms: objects().map(|it| (it.object, it.term)).collect(),
            end_pose: objects().map(|it| (it.object, numbers(it.end))).collect(),
            max_score: details.objects.len(),
            standing_still: details.standing_still,
            provisional: details.is_provisional,
            scored_step: details.scored_step,
            resets: &details.resets,
            unscreened_steps: details.unscreened_steps,
        }
    }
}

#[derive(Serialize)]
pub struct RunJson<'a> {
    id: &'a str,
    benchmark: Benchmark,
    input: &'a str,
    source: &'a str,
    entrant: Option<&'a str>,
    round: Option<&'static str>,
    score: Option<f64>,
    complete: bool,
    verdict: String,
    #[serde(rename = "score_2D")]
    flat: Option<f64>,
    #[serde(rename = "score_2.5D")]
    shelf: Option<f64>,
    #[serde(rename = "score_3D")]
    free: Option<f64>,
    max_score: usize,
    standing_still: Option<f64>,
    trials: Vec<PlayedJson>,
    goals_scored: usize,
    goals_expected: usize,
    goals_from: &'a str,
    engine: Option<&'a str>,
    missing_goals: &'a [usize],
    absent_trials: &'a [String],
    claim: ClaimStatus,
    status: VerificationStatus,
    rule_sheet: Option<&'a str>,
    rules: Vec<RulingJson<'a>>,
    table: Option<usize>,
    rank: Option<usize>,
    goes_through: bool,
    unranked_because: Option<&'a str>,
}

#[derive(Serialize)]
struct PlayedJson {
    episode: usize,
    goal_index: Option<usize>,
}

#[derive(Serialize)]
struct RulingJson<'a> {
    check: &'a str,
    status: State,
    message: &'a str,
}

impl<'a> RunJson<'a> {
    pub fn all_of(all: &'a Runs) -> Vec<Self> {
        let json = |(number, run): (usize, &'a super::RunResult)| {
            let (papers, standing) =
                (&run.papers, all.standing(number).map(|(_, standing)| standing));
            let ranked = standing.and_then(Result::ok);
            let [flat, shelf, free] = GoalType::ALL.map(|kind| run.mean(Some(kind)));
            let trials = papers.trials.iter().zip(&run.trials);
            Self {
                id: &papers.id,
                benchmark: Benchmark::Real2020,
                input: &papers.origin.input,
                source: papers.origin.source(),
                entrant: papers.declaration.entrant.as_deref(),
                round: papers
                    .declaration
                    .round
                    .map(|round: Round| ["1", "2", "final"][round as usize]),
                score: run.mean(None),
                complete: run.is_complete(),
                verdict: run.verdict(),
                flat,
                shelf,
                free,
                max_score: run.most,
                standing_still: run.standing_still(None),
                trials: trials
                    .map(|(attempt, played)| PlayedJson {
                        episode: played.episode,
                        goal_index: attempt.goal.as_ref().ok().and_then(|it| Some(it.in_set?[1])),
                    })
                    .collect(),
                goals_scored: run.goals.len(),
                goals_expected: run.expected_goals,
                goals_from: &run.goal_source,
                engine: run.engine(),
                missing_goals: &run.missing_goals,
                absent_trials: &papers.absent_trials,
                claim: run.claim(),
                status: run.status,
                rule_sheet: all.rule_sheet.as_deref().filter(|_| run.has_changed_limits()),
                rules: run
                    .rulings
                    .iter()
                    .map(|it| RulingJson { check: it.check, status: it.state, message: &it.text })
                    .collect(),
                table: ranked.map(|(table, _)| table),
                rank: ranked.map(|(_, row)| row.rank.best),
                goes_through: ranked.is_some_and(|(_, row)| row.goes_through),
                unranked_because: standing.and_then(Result::err),
            }
        };
        all.runs.iter().enumerate().map(json).collect()
    }
}

#[derive(Serialize)]
pub struct GoalSetJson<'a> {
    input: &'a str,
    source: &'a str,
    is_starter_kit: bool,
    goals: Vec<GoalJson>,
}

#[derive(Serialize)]
struct GoalJson {
    #[serde(rename = "type")]
    kind: GoalType,
    initial_state: BTreeMap<Object, [f64; 7]>,
    final_state: BTreeMap<Object, [f64; 7]>,
    standing_still: f64,
}

impl<'a> GoalSetJson<'a> {
    pub fn all_of(all: &'a Runs) -> Vec<Self> {
        let goal = |goal: &Goal| GoalJson {
            kind: goal.kind,
            initial_state: goal.errands.iter().map(|it| (it.object, numbers(it.start))).collect(),
            final_state: goal.errands.iter().map(|it| (it.object, numbers(it.target))).collect(),
            standing_still: goal.standing_still(),
        };
        let sets = all.shown_sets().map(|(_, set)| Self {
            input: &set.origin.input,
            source: set.origin.source(),
            is_starter_kit: goals::is_the_starter_kits(set),
            goals: set.goals.iter().map(goal).collect(),
        });
        sets.collect()
    }
}
