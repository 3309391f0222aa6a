//! The SEA Challenge's milestones and ranking.

use std::io::{self, Write};

use audit::chamber::board::{Team, mean_text, rate_text};
use audit::chamber::{Milestone, status_word};
use audit::{ClaimStatus, Report};

use audit::words::escape_controls;

use super::grid::{Left, Right, write_list, write_table};

pub fn write(out: &mut impl Write, report: &Report, limit: usize) -> io::Result<()> {
    let details =
        report.episodes.iter().filter_map(|(_, result)| Some((&result.id, result.chamber()?)));
    // With many episodes, the JSON has the milestones.
    for (id, it) in details.filter(|_| report.episodes.len() == 1 || limit == usize::MAX) {
        writeln!(out, "\n{}: {}", escape_controls(id), escape_controls(&it.verdict))?;
        let columns = [("milestone", Left), ("status", Left), ("seconds", Right), ("", Left)];
        write_table(out, columns, it.milestones.iter().map(milestone_row), usize::MAX)?;
        let helps: Vec<_> = it
            .interventions
            .iter()
            .map(|it| format!("{} at {:.2} s.", it.text, it.time_secs))
            .collect();
        write_list(out, helps.iter().map(|line| ("intervention", &**line)), limit)?;
    }

    let columns = [
        ("rank", Right),
        ("team", Left),
        ("episodes", Right),
        ("average", Right),
        ("95% interval", Left),
        ("fully autonomous", Right),
        ("interventions each", Right),
        ("identical", Right),
        ("claim", Left),
        ("status", Left),
    ];
    for section in report.teams().iter().filter(|_| report.episodes.len() > 1) {
        writeln!(
            out,
            "\n{}. {}",
            escape_controls(&section.title),
            escape_controls(&section.teams[0].tolerances())
        )?;
        write_table(out, columns, section.teams.iter().map(team_row), limit)?;
        let cautions: Vec<_> = section
            .teams
            .iter()
            .flat_map(|team| team.cautions().into_iter().map(move |text| (&*team.id, text)))
            .collect();
        write_list(out, cautions.iter().map(|(team, text)| (*team, &**text)), limit)?;
    }
    Ok(())
}

fn milestone_row(it: &Milestone) -> [String; 4] {
    let secs = it.time_secs.map(|secs| format!("{secs:.2}"));
    [
        it.title.clone(),
        status_word(it.status).into(),
        secs.unwrap_or_default(),
        it.note.clone().unwrap_or_default(),
    ]
}

fn team_row(team: &Team) -> [String; 10] {
    let [identical, simulated] = team.identical_episodes;
    [
        team.rank_text().unwrap_or_default(),
        team.id.clone(),
        (team.episodes.len() - team.repeats).to_string(),
        mean_text(team.score_range),
        team.interval_text().unwrap_or_default(),
        rate_text(team.autonomous_rate_range),
        team.format_interventions(),
        if simulated == 0 { String::new() } else { format!("{identical} of {simulated}") },
        if team.claim == ClaimStatus::None { String::new() } else { team.claim.word().into() },
        team.status.as_str().into(),
    ]
}
