//! REAL 2020's goals, runs and ranking.

use std::io::{self, Write};

use audit::ClaimStatus;
use audit::real::rules::State;
use audit::real::{RunResult, Runs, goals, score_text};

use sim_core::real::GoalType;

use audit::words::escape_controls;

use super::grid::{Left, Right, write_list, write_table};

pub fn write(out: &mut impl Write, all: &Runs, limit: usize) -> io::Result<()> {
    let sets: Vec<_> = all
        .shown_sets()
        .map(|(_, set)| format!("{} has {}.", set.origin.source(), goals::make_up(&set.goals)))
        .collect();
    write_list(out, sets.iter().map(|line| ("goals", &**line)), limit)?;

    let columns = [
        ("rank", Right),
        ("run", Left),
        ("entrant", Left),
        ("score", Right),
        ("of", Right),
        ("2D", Right),
        ("2.5D", Right),
        ("3D", Right),
        ("standing still", Right),
        ("goals", Right),
        ("claim", Left),
        ("screening", Left),
        ("status", Left),
        ("", Left),
    ];
    for section in &all.sections {
        writeln!(out, "\n{}", section.title())?;
        section
            .cautions
            .iter()
            .try_for_each(|caution| writeln!(out, "{}", escape_controls(caution)))?;
        for table in &section.tables {
            let first = &all.runs[table[0].run];
            writeln!(out, "\n{}:", escape_controls(&first.ground()))?;
            let rows = table.iter().map(|it| {
                row(
                    &all.runs[it.run],
                    it.rank.best.to_string(),
                    if it.goes_through { "goes through" } else { "" },
                )
            });
            write_table(out, columns, rows, limit)?;
        }
        let unranked = section.unranked.iter().map(|(run, _)| &all.runs[*run]);
        write_table(
            out,
            columns,
            unranked.map(|run| {
                row(run, String::new(), if run.is_complete() { "unranked" } else { "not final" })
            }),
            limit,
        )?;
        write_list(
            out,
            section.unranked.iter().map(|(run, reason)| (&*all.runs[*run].papers.id, &**reason)),
            limit,
        )?;
    }
    // With many runs the findings say what is broken, and the JSON has the rest.
    for run in all.runs.iter().filter(|_| all.runs.len() == 1 || limit == usize::MAX) {
        writeln!(out, "\nThe rules, for {}", escape_controls(&run.papers.id))?;
        let rulings = run.rulings.iter().filter(|ruling| ruling.state != State::NotApplicable);
        let lines: Vec<_> = rulings
            .map(|it| (format!("{:>17}", it.state.words()), format!("{}. {}", it.title, it.text)))
            .collect();
        write_list(out, lines.iter().map(|(state, text)| (&**state, &**text)), usize::MAX)?;
    }
    Ok(())
}

fn row(run: &RunResult, rank: String, ending: &str) -> [String; 14] {
    let [flat, shelf, free] = GoalType::ALL.map(|kind| run.mean(Some(kind)).map(score_text));
    [
        Some(rank),
        Some(run.papers.id.clone()),
        run.papers.declaration.entrant.clone().filter(|entrant| !run.papers.id.contains(entrant)),
        run.mean(None).map(score_text),
        run.mean(None).map(|_| run.most.to_string()),
        flat,
        shelf,
        free,
        run.standing_still(None).map(score_text),
        run.mean(None).map(|_| format!("{} of {}", run.goals.len(), run.expected_goals)),
        (run.claim() != ClaimStatus::None).then(|| run.claim().word().to_owned()),
        run.screening_caveat().map(String::from),
        Some(run.status.as_str().into()),
        Some(ending.to_owned()),
    ]
    .map(Option::unwrap_or_default)
}
