//! All the runs among the inputs, from their trials' parts and their papers.

use std::collections::BTreeMap;

use formats::real::{GoalSet, Papers, Status};
use formats::{Claim, Origin};
use sim_core::real::{Goal, Round};

use super::board::{self, Placing, Section};
use super::rules::{self, GOAL_TYPE};
use super::run::{Played, RunResult};
use super::{Submission, claims, goals, weigh_claim};
use crate::claim::{self, ClaimStatus};
use crate::part::{Benchmark, Level, Part, Remark};
use crate::status::VerificationStatus;
use crate::words::{count, listed, thousands};

#[derive(Clone, Debug, Default)]
pub struct Runs {
    pub runs: Vec<RunResult>,
    pub sections: Vec<Section>,
    /// As the trials' matches number them.
    pub goal_sets: Vec<GoalSet>,
    /// The reader's sheet, if it changed the limits of some run.
    pub rule_sheet: Option<String>,
    /// Whether a sheet with limits was given, and there is a run to apply it to.
    pub is_rule_sheet_applied: bool,
    /// For each run: its section, and its table and row there or its index among the unranked.
    placements: Vec<(usize, Result<[usize; 2], usize>)>,
    /// What is about no one trial, with its file or folder and any run.
    pub remarks: Vec<(Origin, Option<usize>, Remark)>,
}

impl Runs {
    /// `parts` are all the input's, in order. Each trial's gains what its run's papers say of it.
    pub fn settle(mut papers: Papers, parts: &mut [&mut Part]) -> Self {
        let episodes = parts.iter_mut().filter(|part| part.episode.is_some()).enumerate();
        let mut trials: Vec<_> = episodes
            .filter(|(_, part)| {
                part.episode.as_ref().is_some_and(|it| it.benchmark == Benchmark::Real2020)
            })
            .collect();
        let mut known_goals: Vec<Goal> = Vec::new();
        let mut number_of = |goal: &Goal| {
            known_goals.iter().position(|known| known.is_same_as(goal)).unwrap_or_else(|| {
                known_goals.push(goal.clone());
                known_goals.len() - 1
            })
        };
        let mut runs = Vec::new();
        for run in std::mem::take(&mut papers.runs) {
            let played = run.trials.iter().filter_map(|attempt| {
                let (episode, part) = &trials[attempt.number];
                Some(Played::of(
                    *episode,
                    part,
                    part.episode.as_ref()?,
                    attempt.goal.as_ref().ok().map(|found| number_of(&found.goal)),
                ))
            });
            let played = played.collect();
            runs.push(RunResult::new(run, played, &papers));
        }

        for (result, candidates) in &papers.results {
            let verdicts =
                candidates.iter().map(|&run| (run, claims::weigh(result, &runs[run], &papers)));
            let likest = verdicts.min_by(|(_, a), (_, b)| {
                a.unlikeness.partial_cmp(&b.unlikeness).unwrap_or(std::cmp::Ordering::Equal)
            });
            let Some((run, verdict)) = likest else { continue };
            // The evaluator's state declares a few things too.
            let declaration = &mut runs[run].papers.declaration;
            declaration.status = if result.has_crashed && declaration.status == Status::Scored {
                Status::Crashed
            } else {
                declaration.status
            };
            declaration.intrinsic_steps = result
                .intrinsic_steps
                .filter(|&steps| steps > 0.0)
                .into_iter()
                .chain(declaration.intrinsic_steps)
                .reduce(f64::max);
            // Earlier rounds learn before they are evaluated, but the final's evaluator runs both phases.
            if declaration.round == Some(Round::Final) && result.intrinsic_steps == Some(0.0) {
                declaration.intrinsic_steps = Some(0.0);
            }
            declaration.trial_steps =
                declaration.trial_steps.max(result.trial_steps.map(|steps| steps as u32));
            runs[run].claims.push(verdict);
        }

        let mut remarks = Vec::new();
        for (number, run) in runs.iter_mut().enumerate() {
            run.rulings = rules::judge(run);
            let own = note(run, &mut trials);
            let of_trials =
                run.papers.trials.iter().flat_map(|attempt| &trials[attempt.number].1.remarks);
            let trial_statuses =
                run.papers.trials.iter().map(|it| trials[it.number].1.get_status());
            run.status = VerificationStatus::combine(
                own.iter().map(Into::into).chain(trial_statuses).chain([run.get_file_status()]),
            );
            run.levels = own.iter().chain(of_trials).map(|remark| remark.level).collect();
            remarks.extend(
                own.into_iter().map(|remark| (run.papers.origin.clone(), Some(number), remark)),
            );
        }
        let sections = board::rank_submissions(&list_submissions(&runs));
        let mut all = Self {
            placements: index_placements(&sections, runs.len()),
            sections,
            goal_sets: papers.goal_sets,
            is_rule_sheet_applied: papers.rule_sheet.is_some() && !runs.is_empty(),
            rule_sheet: papers
                .rule_sheet
                .filter(|_| runs.iter().any(RunResult::has_changed_limits)),
            runs,
            remarks,
        };
        all.remarks.extend(all.unplayed_misfits(&known_goals));
        all
    }

    /// A goal that was played is judged with its trial.
    fn unplayed_misfits(&self, played: &[Goal]) -> Vec<(Origin, Option<usize>, Remark)> {
        let goals = self.shown_sets().flat_map(|(_, set)| {
            set.goals.iter().enumerate().map(move |(at, goal)| (set, at, goal))
        });
        let misfits = goals.filter_map(|(set, at, goal)| {
            let text = goals::misfit(goal)
                .filter(|_| !played.iter().any(|other| other.is_same_as(goal)))?;
            Some((
                set.origin.clone(),
                None,
                Remark::new(Level::Fault, GOAL_TYPE, format!("Goal {at}. {text}")),
            ))
        });
        misfits.collect()
    }

    /// The sets worth showing, with their numbers: none twice, and a goals.json only by itself.
    pub fn shown_sets(&self) -> impl Iterator<Item = (usize, &GoalSet)> {
        let is_same = |a: &GoalSet, b: &GoalSet| {
            a.goals.len() == b.goals.len()
                && a.goals.iter().zip(&b.goals).all(|(a, b)| a.is_same_as(b))
        };
        let sets = self.goal_sets.iter().enumerate().filter(|(_, set)| {
            !set.lists_trials || self.runs.iter().all(|run| run.trials.is_empty())
        });
        sets.clone().filter(move |&(number, set)| {
            !sets.clone().any(|(at, other)| {
                (!other.is_pickled, at) < (!set.is_pickled, number) && is_same(set, other)
            })
        })
    }

    pub fn is_empty(&self) -> bool {
        self.runs.is_empty() && self.goal_sets.is_empty()
    }

    pub fn standing(&self, run: usize) -> Option<(&Section, Placing<'_>)> {
        let &(section, placement) = self.placements.get(run)?;
        let section = &self.sections[section];
        let placing = placement
            .map(|[table, row]| (table, section.tables[table][row]))
            .map_err(|index| section.unranked[index].1.as_str());
        Some((section, placing))
    }

    /// The worst status of the runs, and of the goals that no run played.
    pub fn get_status(&self) -> VerificationStatus {
        let of_remarks = self.remarks.iter().map(|(.., remark)| remark.into());
        VerificationStatus::combine(self.runs.iter().map(|run| run.status).chain(of_remarks))
    }

    /// One sentence on what was checked of the runs, and what was not.
    pub fn coverage(&self) -> String {
        let those =
            |is_it: &dyn Fn(&RunResult) -> bool| self.runs.iter().filter(|run| is_it(run)).count();
        if self.runs.is_empty() {
            let goals = self.shown_sets().map(|(_, set)| set.goals.len()).sum();
            let fit = if self.remarks.is_empty() {
                "each fits its type".into()
            } else {
                format!("{} of them do not fit their type", thousands(self.remarks.len()))
            };
            return format!("{} of REAL 2020 came with no trial; {fit}.", count(goals, "goal"));
        }
        let of_all = |number: usize, [one, many]: [&str; 2]| match (number, self.runs.len()) {
            (0, 1) => format!("the run {}", one.replacen("is", "is not", 1)),
            (1, 1) => format!("the run {one}"),
            (0, all) => format!("none of the {} {one}", count(all, "run")),
            (number, all) => format!(
                "{} of the {} {}",
                thousands(number),
                count(all, "run"),
                if number == 1 { one } else { many }
            ),
        };
        let mut sources: Vec<_> = self
            .runs
            .iter()
            .map(|run| run.goal_source.as_str())
            .filter(|source| !source.is_empty())
            .collect();
        sources.sort_unstable();
        sources.dedup();
        let claims = [ClaimStatus::Contradicted, ClaimStatus::Unchecked, ClaimStatus::Confirmed]
            .map(|status| (status, those(&|run| run.claim() == status)));
        let claims = claims.iter().filter(|(_, number)| *number > 0).map(|(status, number)| {
            if self.runs.len() == 1 {
                status.word().into()
            } else {
                format!("{} for {}", status.word(), count(*number, "run"))
            }
        });
        let clauses = [
            Some(crate::words::heading(&of_all(
                those(&RunResult::is_complete),
                ["is complete", "are complete"],
            ))),
            match sources[..] {
                [] => None,
                [_] | [_, _] => Some(format!(
                    "the goals are from {}",
                    listed(sources.iter().map(|it| it.to_string()))
                )),
                _ => Some("the goals are from several files".into()),
            },
            Some(match those(&|run| run.broken_rules().next().is_some()) {
                0 => "no rule that could be checked is broken".into(),
                number => format!("a rule is broken in {}", count(number, "run")),
            }),
            Some(those(&|run| run.screening_caveat().is_some())).filter(|&number| number > 0).map(
                |number| {
                    format!(
                        "the poses of {} are not physical, or too sparse to screen",
                        count(number, "run")
                    )
                },
            ),
            Some(those(&|run| run.engine().is_some())).filter(|&number| number > 0).map(|number| {
                format!(
                    "{} in Recount's own world, not the official simulator",
                    if number == self.runs.len() && number == 1 {
                        "it is".into()
                    } else {
                        count(number, "run") + if number == 1 { " is" } else { " are" }
                    }
                )
            }),
            Some(listed(claims))
                .filter(|claims| !claims.is_empty())
                .map(|claims| format!("the evaluator's result is {claims}")),
            self.rule_sheet.as_ref().map(|name| format!("the rule sheet {name} was applied")),
            Some("the Golden Rule and the code cannot be checked from a record".into()),
        ];
        clauses.into_iter().flatten().collect::<Vec<_>>().join("; ") + "."
    }
}

fn list_submissions(runs: &[RunResult]) -> Vec<Submission> {
    // How many runs each round has, and how many of them each goals file applies to.
    let (mut run_counts, mut covered_counts) =
        (BTreeMap::<_, usize>::new(), BTreeMap::<_, usize>::new());
    for run in runs {
        let round = run.papers.declaration.round;
        *run_counts.entry(round).or_default() += 1;
        run.papers
            .goal_sets
            .iter()
            .for_each(|&set| *covered_counts.entry((round, set)).or_default() += 1);
    }
    let to_submission = |run: &RunResult| {
        let round = run.papers.declaration.round;
        let has_round_goals = run.goal_set.is_some_and(|(set, is_starter_kit)| {
            is_starter_kit || covered_counts.get(&(round, set)) == run_counts.get(&round)
        });
        Submission::new(run, format!("{:?}", run.goals), has_round_goals)
    };
    runs.iter().map(to_submission).collect()
}

fn index_placements(
    sections: &[Section],
    run_count: usize,
) -> Vec<(usize, Result<[usize; 2], usize>)> {
    let mut placements = vec![(0, Err(0)); run_count];
    for (section_index, section) in sections.iter().enumerate() {
        for (table_index, table) in section.tables.iter().enumerate() {
            for (row_index, row) in table.iter().enumerate() {
                placements[row.run] = (section_index, Ok([table_index, row_index]));
            }
        }
        for (index, &(run, _)) in section.unranked.iter().enumerate() {
            placements[run] = (section_index, Err(index));
        }
    }
    placements
}

/// Gives each trial its breaches and its claimed score, and returns the remarks on the run itself.
fn note(run: &RunResult, trials: &mut [(usize, &mut &mut Part)]) -> Vec<Remark> {
    let mut own = Vec::new();
    for verdict in &run.claims {
        let level =
            if verdict.status == ClaimStatus::Contradicted { Level::Fault } else { Level::Warning };
        own.extend(
            (verdict.status != ClaimStatus::Confirmed)
                .then(|| Remark::new(level, claim::CHECK, verdict.text.clone())),
        );
        for &(trial, claimed) in &verdict.trial_scores {
            let Part { episode: Some(result), remarks, .. } =
                &mut **trials[run.papers.trials[trial].number].1
            else {
                continue;
            };
            let Some((score, details)) = run.trials[trial].score.zip(result.trial()) else {
                continue;
            };
            let claim = Claim { score: Some(claimed), ..Claim::default() };
            let weighed = weigh_claim(claim, score, details, &verdict.source);
            let (status, remark) = claim::downgrade_unverified_claim(
                weighed,
                claim::get_doubt(result, result.simulation.as_deref()),
            );
            (result.claim, result.claimed) =
                (result.claim.min(status), result.claimed.or(Some(claim)));
            remarks.extend(remark);
        }
    }
    for ruling in &run.rulings {
        for breach in &ruling.breaches {
            let remark = Remark::new(breach.level, ruling.check, breach.text.clone());
            match breach.trial {
                Some(trial) => trials[run.papers.trials[trial].number].1.remarks.push(remark),
                None => own
                    .push(Remark { text: format!("{}. {}", ruling.title, remark.text), ..remark }),
            }
        }
    }
    own
}
