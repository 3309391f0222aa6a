//! The report for people.

mod grid;
mod runs;
mod standings;
mod store;
mod teams;

use std::io::{self, Write};

use audit::words::{escape_controls, thousands};
use audit::{Benchmark, ClaimStatus, EpisodeResult, Part, Report, Tally, VerificationStatus};
use grid::{Left, Right, write_list, write_table};

const SHORT_ROWS: usize = 20;

pub fn write(out: &mut impl Write, report: &Report, all: bool) -> io::Result<()> {
    let limit = if all { usize::MAX } else { SHORT_ROWS };
    writeln!(out, "{}", escape_controls(&report.coverage()))?;

    let episodes = [
        ("source", Left),
        ("episode", Left),
        ("task", Left),
        ("entrant", Left),
        ("result", Left),
        ("score", Right),
        ("step", Right),
        ("at the end", Left),
        ("claim", Left),
        ("status", Left),
        ("goal from", Left),
        ("duel's skill", Left),
    ];
    let has_many_sources =
        report.episodes.array_windows().any(|[(part, _), (next, _)]| part.origin != next.origin);
    let rows =
        report.episodes.iter().map(|&(part, result)| episode_row(part, result, has_many_sources));
    write_table(out, episodes, rows, limit)?;

    let has_rate = |it: &EpisodeResult| {
        matches!(it.benchmark, Benchmark::DrawAnything | Benchmark::PickAndPlace)
    };
    if report.episodes.iter().any(|(_, result)| has_rate(result)) {
        let tallies = [
            ("task", Left),
            ("episodes", Right),
            ("unchecked", Right),
            ("succeeded", Right),
            ("rate", Right),
            ("95% interval", Left),
            ("at the end", Right),
            ("its rate", Right),
        ];
        let by_task = report.summary.by_task.iter().filter(|(_, tally)| {
            report.summary.names_tasks()
                && tally.scored_trials + tally.scored_chambers < tally.count
        });
        let by_task =
            by_task.map(|(task, &tally)| tally_row(task.as_deref().unwrap_or("(no task)"), tally));
        let rows: Vec<_> =
            [tally_row("all", report.summary.overall)].into_iter().chain(by_task).collect();
        write_table(out, tallies, rows.into_iter(), limit)?;
    }

    report.runs.map_or(Ok(()), |all| runs::write(out, all, limit))?;
    teams::write(out, report, limit)?;
    for (store, outcome) in &report.stores {
        store::write(out, store, outcome, limit)?;
    }
    write_list(out, report.unscored_reasons().iter().map(|line| ("not checked", &**line)), limit)?;
    write_list(out, report.errors.iter().map(|error| ("error", &*error.message)), limit)?;
    let findings = report.findings.iter().map(|finding| (finding.level.word(), &*finding.message));
    write_list(out, findings, limit)?;
    let status = report.get_status();
    writeln!(out, "\nStatus: {}. {}", status.as_str(), report.describe_status(status))
}

fn episode_row(part: &Part, result: &EpisodeResult, shows_source: bool) -> [String; 12] {
    let status = part.get_status();
    let step = result.score().and_then(|score| score.decisive_step);
    [
        shows_source.then(|| part.origin.to_string()),
        Some(result.id.clone()),
        result.task.clone(),
        result.entrant.clone(),
        Some(result.outcome().to_owned()),
        result.score_text(),
        step.map(|step| step.to_string()),
        result.placement().and_then(|it| it.ending()).map(String::from),
        (result.claim != ClaimStatus::None).then(|| result.claim.word().to_owned()),
        (status != VerificationStatus::Verified).then(|| status.as_str().to_owned()),
        result.placement().map(|it| it.goal_source.word().to_owned()),
        result.placement().map(|it| if it.in_duel_skill { "yes" } else { "no" }.to_owned()),
    ]
    .map(Option::unwrap_or_default)
}

fn tally_row(name: &str, tally: Tally) -> [String; 8] {
    let format_count =
        |tally: Tally| format!("{} of {}", tally.format_successes(), thousands(tally.scored));
    let at_end = Some(tally.get_at_end()).filter(|at_end| at_end.scored > 0);
    [
        name.to_owned(),
        thousands(tally.count),
        thousands(tally.unchecked),
        format_count(tally),
        tally.format_rate().unwrap_or_default(),
        tally.interval_text().unwrap_or_default(),
        at_end.map(format_count).unwrap_or_default(),
        at_end.and_then(Tally::format_rate).unwrap_or_default(),
    ]
}
