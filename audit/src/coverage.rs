//! The sentence that says what was checked of a set of episodes, and what was not.

use formats::libero::GoalSource;

use crate::summary::{Basis, Summary};
use crate::tally::Tally;
use crate::words::{count, thousands};

impl Summary {
    fn what_was_scored(&self) -> String {
        let recorded = self.bases.get(&Basis::RecordedStates).copied().unwrap_or(0);
        let source = |(source, &number): (&GoalSource, &usize)| {
            let name = match source {
                GoalSource::BddlFile => "the task files given",
                GoalSource::Embedded | GoalSource::Unit => "the input's own text",
                GoalSource::BuiltIn => "the table of official tasks",
            };
            if number == recorded {
                name.to_owned()
            } else {
                format!("{name} ({})", thousands(number))
            }
        };
        let goals = self.goal_sources.iter().map(source).collect::<Vec<_>>().join(" and ");
        let clause = |(basis, &number): (&Basis, &usize)| {
            let (noun, how) = match basis {
                Basis::OwnDemonstration => {
                    ("attempt", "re-simulated against the input's own demonstrations")
                }
                Basis::SeededDrawing => {
                    ("attempt", "re-simulated, on units drawn again from their seeds")
                }
                Basis::SeededPlacement => (
                    "episode",
                    "re-simulated in Recount's own world, on units drawn again from their seeds",
                ),
                Basis::RecordedStates => (
                    "episode",
                    &*format!(
                        "re-scored from recorded states, against goals from {goals}, in scenes that the input supplies"
                    ),
                ),
                Basis::RunTrial => ("trial", "re-simulated from logged actions"),
                Basis::LoggedPoses => ("trial", "re-scored from logged poses"),
                Basis::RunChamber => ("episode", "re-simulated in Recount's own chamber"),
                Basis::LoggedChamber => ("chamber episode", "re-scored from recorded states"),
                Basis::EvaluatedChamber => (
                    "chamber episode",
                    "recounted from the evaluator's events, which hold no poses",
                ),
            };
            format!("{} {} {how}", count(number, noun), was(number))
        };
        self.bases.iter().map(clause).collect::<Vec<_>>().join("; ")
    }

    /// One sentence on what was checked, and what was not.
    pub fn coverage(&self) -> String {
        let Tally { count: listed, demonstrations, scored, confirmed, contradicted, .. } =
            self.overall;
        let scored_count: usize = self.bases.values().sum();
        let unscored = listed - demonstrations - scored_count;
        let mut clauses = vec![match scored_count {
            0 if listed > 0 && listed == demonstrations && !self.is_partial => {
                format!(
                    "Nothing was scored: {} came with no attempt",
                    count(demonstrations, "demonstration")
                )
            }
            0 => "Nothing was scored".to_owned(),
            _ => self.what_was_scored(),
        }];

        if self.untrue_records > 0 {
            let verb = if self.untrue_records == 1 {
                "departs from its unit or"
            } else {
                "depart from their units or"
            };
            clauses.push(format!("{} {verb} actions", count(self.untrue_records, "record")));
        }

        if self.ranges > 0 {
            clauses.push(format!("{} could be scored only as a range", thousands(self.ranges)));
        }

        let Tally { unverified, undecided, repeats, .. } = self.overall;
        for (number, singular, plural) in [
            (
                unverified,
                "could not be verified and is not counted",
                "could not be verified and are not counted",
            ),
            (
                repeats,
                "repeats an earlier episode and is not counted",
                "repeat an earlier episode and are not counted",
            ),
            (
                undecided,
                "is undecided, so the rate is a range",
                "are undecided, so the rate is a range",
            ),
        ] {
            let predicate = if number == 1 { singular } else { plural };
            clauses.extend((number > 0).then(|| format!("{} {predicate}", thousands(number))));
        }

        let claims = [
            (contradicted, "contradicted"),
            (self.unchecked_claim_count, "unchecked"),
            (confirmed, "confirmed"),
        ];
        let mut claims = claims.into_iter().filter(|&(number, _)| number > 0);
        if let Some((number, status)) = claims.next() {
            let others: String = claims
                .map(|(number, status)| format!(", {} {status}", thousands(number)))
                .collect();
            clauses.push(format!("{} {} {status}{others}", count(number, "claim"), was(number)));
        } else if scored + self.overall.scored_chambers > 0 {
            clauses.push("no result was claimed".into());
        }
        if unscored > 0 {
            clauses.push(format!("{} could not be checked", count(unscored, "episode")));
        }
        if self.errors > 0 {
            let left_out = if scored > 0 { ", and the rate leaves that out" } else { "" };
            clauses.push(format!(
                "part of the input could not be read ({}){left_out}",
                count(self.errors, "error")
            ));
        }
        if self.has_passed_over {
            clauses.push("files of other kinds were passed over".into());
        }
        if self.is_partial {
            clauses.push("the rest of the input has not been checked".into());
        }
        clauses.join("; ") + "."
    }
}

fn was(number: usize) -> &'static str {
    if number == 1 { "was" } else { "were" }
}
