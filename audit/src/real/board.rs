//! The ranking: Round 1, Round 2 and its top ten, and the final.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use sim_core::real::Round;

use super::submission::Submission;
use crate::names::normalize_name;
use crate::ranking::{Rank, group_rows, keep_first_per_entrant, rank_rows};
use crate::words::{count, natural};

pub const GOING_THROUGH: usize = 10;
const FINAL_SUBMISSIONS: usize = 3;

/// The runs of one round, or those that declare none. Runs are given by their place among all.
#[derive(Clone, Debug)]
pub struct Section {
    pub round: Option<Round>,
    /// One for each set of goals in each simulator. The round's own come first, and then the larger.
    pub tables: Vec<Vec<Ranked>>,
    /// Each with the reason.
    pub unranked: Vec<(usize, String)>,
    /// What the ranking had to take on trust, or leaves out.
    pub cautions: Vec<String>,
}

#[derive(Clone, Copy, Debug)]
pub struct Ranked {
    pub run: usize,
    pub rank: Rank,
    pub goes_through: bool,
}

/// A run's table within its section and its row there, or else why it has no rank.
pub type Placing<'a> = Result<(usize, Ranked), &'a str>;

/// A submission's index, with the normalized name of its entrant.
type Row<'a> = (usize, &'a str);

/// Sections refer to `submissions` by index.
pub(crate) fn rank_submissions(submissions: &[Submission]) -> Vec<Section> {
    let entrant_keys: Vec<_> = submissions.iter().map(|it| normalize_name(&it.entrant)).collect();
    let mut sections: Vec<Section> = Vec::new();
    for round in [Some(Round::First), Some(Round::Second), Some(Round::Final), None] {
        let mut rows: Vec<Row> = (entrant_keys.iter().map(String::as_str).enumerate())
            .filter(|&(index, _)| submissions[index].ranking.round == round)
            .collect();
        if rows.is_empty() {
            continue;
        }
        rows.sort_by(|&(a, _), &(b, _)| {
            let [a, b] = [a, b].map(|index| &submissions[index]);
            let [a_number, b_number] = [a, b].map(|it| it.ranking.submission.unwrap_or(u32::MAX));
            a_number.cmp(&b_number).then_with(|| natural(&a.id, &b.id))
        });
        let round_2 = sections.iter().find(|section| section.round == Some(Round::Second));
        let mut final_rules =
            (round == Some(Round::Final)).then(|| FinalRules::new(round_2, &entrant_keys));
        let mut section =
            Section { round, tables: Vec::new(), unranked: Vec::new(), cautions: Vec::new() };
        let mut eligible = Vec::new();
        for &(index, entrant_key) in &rows {
            let submission = &submissions[index];
            let final_reason =
                final_rules.as_mut().and_then(|it| it.admit(submission, entrant_key));
            match submission.unranked_reason.clone().or(final_reason) {
                Some(reason) => section.unranked.push((index, reason)),
                None => eligible.push((index, entrant_key)),
            }
        }
        section.build_tables(submissions, eligible);
        let has_official_run = rows.iter().any(|row| submissions[row.0].ranking.engine.is_none());
        section.mark_qualified(submissions, has_official_run);
        if let Some(rules) = final_rules {
            section.cautions.extend(rules.qualified.is_empty().then(|| "These files do not show Round 2's top ten, so it is not checked that these entrants are among them.".into()));
            let by_entrant = group_rows(rows, |&(_, entrant_key)| entrant_key);
            section
                .cautions
                .extend(by_entrant.iter().filter_map(|rows| check_numbering(submissions, rows)));
        }
        sections.push(section);
    }
    sections
}

impl Section {
    pub fn title(&self) -> &'static str {
        match self.round {
            Some(Round::Final) => "Final",
            Some(round) => round.name(),
            None => "No round declared",
        }
    }

    /// Makes a table for each set of goals and simulator, of each entrant's best run.
    fn build_tables(&mut self, submissions: &[Submission], eligible: Vec<Row>) {
        let get_score = |&(index, _): &Row| submissions[index].get_score_key();
        let groups = group_rows(eligible, |&(index, _)| {
            let ranking = &submissions[index].ranking;
            (&ranking.goals_digest, &ranking.engine)
        });
        for mut rows in groups {
            rows.sort_by_key(|row| Reverse(get_score(row)));
            let (best, superseded) = keep_first_per_entrant(rows, |(_, entrant_key)| entrant_key);
            self.unranked.extend(superseded.into_iter().map(|((index, _), (best, _))| {
                (
                    index,
                    format!(
                        "Only its entrant's best run counts, which is {}.",
                        submissions[best].id
                    ),
                )
            }));
            let ranked = rank_rows(best, get_score).into_iter();
            self.tables.push(
                ranked.map(|((run, _), rank)| Ranked { run, rank, goes_through: false }).collect(),
            );
        }
        self.unranked.sort_by_key(|&(index, _)| Reverse(submissions[index].get_score_key()));
    }

    /// Orders the tables, and in Round 2 marks the top ten of those that decide the round.
    fn mark_qualified(&mut self, submissions: &[Submission], has_official_run: bool) {
        let get_ranking = |row: &Ranked| &submissions[row.run].ranking;
        // Neither an entrant's own goals nor the built-in world may decide who qualifies.
        let is_deciding = |table: &Vec<Ranked>| {
            (get_ranking(&table[0]).engine.is_none() || !has_official_run)
                && table.iter().any(|row| get_ranking(row).has_round_goals)
        };
        self.tables.sort_by_cached_key(|table| {
            Reverse((is_deciding(table), table.len(), get_ranking(&table[0]).max_score))
        });
        let deciding_count = match self.tables.len() {
            1 => 1,
            _ => self.tables.iter().filter(|table| is_deciding(table)).count(),
        };
        let is_round_2 = self.round == Some(Round::Second);
        for row in self.tables.iter_mut().take(deciding_count).flatten() {
            row.goes_through = is_round_2 && row.rank.best <= GOING_THROUGH;
        }
        if self.tables.len() < 2 {
            return;
        }
        let ending = match deciding_count {
            _ if !is_round_2 => String::new(),
            0 => {
                " No goals file is for the whole round, so who goes through cannot be told.".into()
            }
            1 => " The top ten are those of the first, which is on the round's own goals.".into(),
            _ => format!(
                " The first {deciding_count} are on the round's own goals, and the top ten of each are taken to go through."
            ),
        };
        let engines: BTreeSet<_> =
            self.tables.iter().map(|table| &get_ranking(&table[0]).engine).collect();
        let difference = match engines.len() {
            1 => format!("on {} of goals, and each set", count(self.tables.len(), "different set")),
            _ => "from different simulators, and each simulator and set of goals".into(),
        };
        self.cautions.push(format!("These runs are {difference} is ranked apart.{ending}"));
    }
}

/// Who may enter the final, and how often. Entrants are given by normalized name.
struct FinalRules<'a> {
    /// Round 2's top ten. Empty if they are not known.
    qualified: BTreeSet<&'a str>,
    /// Entrants that have runs in Round 2, none of them ranked.
    unranked: BTreeSet<&'a str>,
    scored_counts: BTreeMap<&'a str, usize>,
}

impl<'a> FinalRules<'a> {
    fn new(round_2: Option<&Section>, entrant_keys: &'a [String]) -> Self {
        let ranked_rows =
            || round_2.into_iter().flat_map(|section| section.tables.iter().flatten());
        let get_key = |index: usize| entrant_keys[index].as_str();
        let ranked: BTreeSet<_> = ranked_rows().map(|row| get_key(row.run)).collect();
        Self {
            qualified: ranked_rows()
                .filter(|row| row.goes_through)
                .map(|row| get_key(row.run))
                .collect(),
            unranked: (round_2.into_iter().flat_map(|section| &section.unranked))
                .map(|&(index, _)| get_key(index))
                .filter(|key| !ranked.contains(key))
                .collect(),
            scored_counts: BTreeMap::new(),
        }
    }

    /// Takes the submissions in order. Returns why this one is refused, if it is.
    fn admit(&mut self, submission: &Submission, entrant_key: &'a str) -> Option<String> {
        let scored_count = self.scored_counts.entry(entrant_key).or_default();
        let is_over_limit = *scored_count >= FINAL_SUBMISSIONS;
        *scored_count += usize::from(submission.ranking.is_scored);
        let is_eliminated = match self.qualified.is_empty() {
            true => self.unranked.contains(entrant_key),
            false => !self.qualified.contains(entrant_key),
        };
        if is_eliminated {
            Some("Its entrant is not among the top ten of Round 2.".into())
        } else {
            is_over_limit.then(|| "Its entrant had three scored submissions before it.".into())
        }
    }
}

/// A caution if one entrant's `rows`, in order, are not numbered 1, 2, 3 and so on.
fn check_numbering(submissions: &[Submission], rows: &[Row]) -> Option<String> {
    let numbers = || rows.iter().map(|&(index, _)| submissions[index].ranking.submission);
    let is_unambiguous = numbers().zip(1..).all(|(number, expected)| number == Some(expected))
        || (numbers().all(|number| number.is_none()) && rows.len() <= FINAL_SUBMISSIONS);
    (!is_unambiguous).then(|| format!("The submissions of {} are not numbered 1, 2, 3 and so on, so some may be missing or out of order.", submissions[rows[0].0].entrant))
}
