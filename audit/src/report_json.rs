//! The report's JSON, the same from the command line and the page. `docs/report.md` describes it.

use std::io::{self, Write};

use serde::Serialize;

use crate::claim::ClaimStatus;
use crate::part::{Benchmark, Details, EpisodeResult, Evidence, Part, Standing};
use crate::real::json::{GoalSetJson, RunJson, TrialJson};
use crate::report::{Finding, ReadError, Report, Unchecked};
use crate::simulation::Simulation;
use crate::status::VerificationStatus;
use crate::store::json::{DuelJson, StoreJson};
use crate::tally::Tally;
use crate::{chamber, draw, place};

const REPORT_VERSION: u32 = 1;

impl Report<'_> {
    /// One line of JSON. Infinite numbers become `null`.
    pub fn write_json(&self, mut out: impl Write) -> io::Result<()> {
        let tasks = self.summary.by_task.iter();
        let runs = self.runs.into_iter().flat_map(RunJson::all_of).map(AnyRun::Real);
        let teams = self.teams().into_iter().flat_map(|section| section.teams);
        let json = ReportJson {
            report: REPORT_VERSION,
            recount_version: crate::report::VERSION,
            status: self.get_status(),
            coverage: self.coverage(),
            summary: SummaryJson {
                overall: self.summary.overall.into(),
                by_task: tasks
                    .map(|(task, &tally)| TaskJson { task: task.as_deref(), tally: tally.into() })
                    .collect(),
            },
            episodes: self
                .episodes
                .iter()
                .enumerate()
                .map(|(index, &(part, result))| {
                    EpisodeJson::new(part, result, self.repeat_of.get(&index).copied())
                })
                .collect(),
            findings: &self.findings,
            unchecked: &self.unchecked,
            errors: &self.errors,
            stores: self
                .stores
                .iter()
                .map(|(store, outcome)| StoreJson::new(store, outcome))
                .collect(),
            duels: self.stores.iter().flat_map(|(store, _)| DuelJson::all_of(store)).collect(),
            runs: runs.chain(teams.map(AnyRun::Team)).collect(),
            goal_files: self.runs.map(GoalSetJson::all_of).unwrap_or_default(),
        };
        serde_json::to_writer(&mut out, &json)?;
        out.write_all(b"\n")
    }
}

#[derive(Serialize)]
struct ReportJson<'a> {
    report: u32,
    recount_version: &'static str,
    status: VerificationStatus,
    coverage: String,
    summary: SummaryJson<'a>,
    episodes: Vec<EpisodeJson<'a>>,
    findings: &'a [Finding<'a>],
    unchecked: &'a [Unchecked<'a>],
    errors: &'a [ReadError<'a>],
    stores: Vec<StoreJson<'a>>,
    duels: Vec<DuelJson<'a>>,
    runs: Vec<AnyRun<'a>>,
    goal_files: Vec<GoalSetJson<'a>>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum AnyRun<'a> {
    Real(RunJson<'a>),
    Team(chamber::board::Team),
}

#[derive(Serialize)]
struct SummaryJson<'a> {
    #[serde(flatten)]
    overall: TallyJson,
    by_task: Vec<TaskJson<'a>>,
}

#[derive(Serialize)]
struct TaskJson<'a> {
    task: Option<&'a str>,
    #[serde(flatten)]
    tally: TallyJson,
}

#[derive(Serialize)]
struct TallyJson {
    #[serde(flatten)]
    counts: Tally,
    success_rate: Option<f64>,
    success_rate_range: Option<[f64; 2]>,
    wilson_95: Option<[f64; 2]>,
    success_at_end_rate: Option<f64>,
}

impl From<Tally> for TallyJson {
    fn from(counts: Tally) -> Self {
        Self {
            counts,
            success_rate: counts.success_rate(),
            success_rate_range: counts.success_rate_range(),
            wilson_95: counts.wilson_95(),
            success_at_end_rate: counts.success_at_end_rate(),
        }
    }
}

#[derive(Serialize)]
struct EpisodeJson<'a> {
    input: &'a str,
    source: &'a str,
    id: &'a str,
    task: Option<&'a str>,
    entrant: Option<&'a str>,
    benchmark: Benchmark,
    role: &'static str,
    evidence: Option<Evidence>,
    success: Option<bool>,
    success_at_end: Option<bool>,
    score: Option<f64>,
    decisive_step: Option<usize>,
    claim: ClaimStatus,
    status: VerificationStatus,
    repeat_of: Option<usize>,
    verdict: String,
    details: DetailsJson<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    simulation: Option<&'a Simulation>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum DetailsJson<'a> {
    Drawing(&'a draw::Details),
    Placement(&'a place::Details),
    Trial(TrialJson<'a>),
    Chamber(&'a chamber::Details),
    Empty {},
}

impl<'a> EpisodeJson<'a> {
    fn new(part: &'a Part, result: &'a EpisodeResult, repeat_of: Option<usize>) -> Self {
        let (role, evidence) = match &result.standing {
            Standing::Demonstration => ("demonstration", Some(Evidence::Resimulated)),
            Standing::Scored(score) => ("attempt", Some(score.evidence)),
            Standing::Unscored { .. } => ("attempt", None),
        };
        let score = result.score();
        Self {
            input: &part.origin.input,
            source: part.origin.source(),
            id: &result.id,
            task: result.task.as_deref(),
            entrant: result.entrant.as_deref(),
            benchmark: result.benchmark,
            role,
            evidence,
            success: score.and_then(|score| score.success),
            success_at_end: result.placement().map(|it| it.success_at_end),
            score: score.and_then(|score| score.value),
            decisive_step: score.and_then(|score| score.decisive_step),
            claim: result.claim,
            status: part.get_status(),
            repeat_of,
            verdict: result.verdict(),
            simulation: result.simulation.as_deref(),
            details: score.map_or(DetailsJson::Empty {}, |score| match &score.details {
                Details::Drawing(details) => DetailsJson::Drawing(details),
                Details::Placement(details) => DetailsJson::Placement(details),
                Details::Trial(details) => DetailsJson::Trial(TrialJson::new(details)),
                Details::Chamber(details) => DetailsJson::Chamber(details),
            }),
        }
    }
}
