//! A signed leaderboard's standings. Recomputed entries replace the published ones as they arrive.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use formats::store::board_entry::{EntryFinding, RunRanking};
use formats::store::{BoardEntry, REAL_TRACK};
use serde::Serialize;

use crate::chamber::board::mean_text;
use crate::claim::ClaimStatus;
use crate::names::normalize_name;
use crate::part::Evidence;
use crate::ranking::{Rank, ScoreKey, group_rows, keep_first_per_entrant, rank_rows};
use crate::real::board::rank_submissions;
use crate::real::{Submission, score_text};
use crate::status::VerificationStatus;
use crate::store::{Mark, Track};

#[derive(Clone, PartialEq)]
pub struct Standing {
    pub seq: u64,
    pub entry: BoardEntry,
    pub score: String,
    /// Or why it has none.
    pub rank: Result<String, String>,
    pub mark: Mark,
    pub status: VerificationStatus,
}

/// Each table holds the entries that are ranked together, best first. The largest comes first.
pub fn tables(track: &Track) -> Vec<Vec<Standing>> {
    let Some(track_name) = track.paths.track().filter(|_| track.paths.is_leaderboard()) else {
        return Vec::new();
    };
    let (mut current, mut withdrawn) = (Vec::new(), Vec::new());
    for line in
        track.entries().filter(|line| line.record.as_ref().is_some_and(|it| it.kind == "entry"))
    {
        let recomputed = line.reruns.values().find_map(|rerun| rerun.entry.as_ref());
        let Some(entry) = recomputed.or_else(|| line.record.as_ref()?.entry.as_ref()) else {
            continue;
        };
        let mut entry = entry.clone();
        if let Some(seq) = line.withdrawn_by {
            entry.unranked_because = Some(format!("Withdrawn by record {seq}."));
        } else if recomputed.is_none() && matches!(line.mark(), Mark::Fault | Mark::Unchecked) {
            entry.unranked_because = Some("Its score could not be worked out again.".into());
        }
        let row = Standing {
            seq: line.seq,
            score: match track_name == REAL_TRACK {
                true => score_text(entry.score_range[0]),
                false => mean_text(entry.score_range),
            },
            rank: Err(entry.unranked_because.clone().unwrap_or_default()),
            mark: line.mark(),
            status: line.get_status(),
            entry,
        };
        if line.withdrawn_by.is_some() { &mut withdrawn } else { &mut current }.push(row);
    }
    let entries: Vec<_> = current.iter().map(|row| (row.seq, &row.entry)).collect();
    let ranks = rank_entries(track_name, &entries);
    let mut rows: Vec<_> = (current.into_iter().zip(ranks))
        .map(|(row, rank)| Standing { rank: rank.map(|rank| rank.to_string()), ..row })
        .chain(withdrawn)
        .collect();
    rows.sort_by_key(|row| row.seq);
    let table_keys = compute_table_keys(&rows.iter().map(|row| &row.entry).collect::<Vec<_>>());
    let groups = group_rows(rows.into_iter().zip(table_keys), |(_, key)| key.clone());
    let mut tables: Vec<Vec<_>> =
        groups.into_iter().map(|rows| rows.into_iter().map(|(row, _)| row).collect()).collect();
    for table in &mut tables {
        table.sort_by_key(|row| (row.rank.is_err(), Reverse(get_score_key(&row.entry))));
    }
    tables.sort_by_key(|table| Reverse(table.len()));
    tables
}

/// Ranks the entries of `track` that are not withdrawn, each given with its record number, in
/// index order. Returns each one's rank within its table, or why it has none.
pub fn rank_entries(track: &str, entries: &[(u64, &BoardEntry)]) -> Vec<Result<Rank, String>> {
    let table_keys = compute_table_keys(&entries.iter().map(|it| it.1).collect::<Vec<_>>());
    let mut ranks: Vec<_> = entries
        .iter()
        .map(|(_, entry)| Err(entry.unranked_because.clone().unwrap_or_default()))
        .collect();
    if track == REAL_TRACK {
        let submissions: Vec<_> = (entries.iter().zip(table_keys))
            .map(|(&(seq, entry), goals_digest)| Submission {
                id: format!("record {seq}"),
                entrant: entry.entrant.clone(),
                score: Some(entry.score_range[0]),
                unranked_reason: entry.unranked_because.clone(),
                ranking: RunRanking { goals_digest, ..entry.ranking.clone().unwrap_or_default() },
            })
            .collect();
        for section in rank_submissions(&submissions) {
            section.tables.iter().flatten().for_each(|row| ranks[row.run] = Ok(row.rank));
            section.unranked.into_iter().for_each(|(index, reason)| ranks[index] = Err(reason));
        }
        return ranks;
    }
    // In the SEA Challenge a team's latest entry counts.
    let latest_first =
        (0..entries.len()).rev().filter(|&index| entries[index].1.unranked_because.is_none());
    for table in group_rows(latest_first, |&index| &table_keys[index]) {
        let (latest, superseded) =
            keep_first_per_entrant(table, |index| normalize_name(&entries[index].1.entrant));
        for (index, latest) in superseded {
            let seq = entries[latest].0;
            ranks[index] = Err(format!("Only an entrant's latest counts, which is record {seq}."));
        }
        for (index, rank) in rank_rows(latest, |&index| get_score_key(entries[index].1)) {
            ranks[index] = Ok(rank);
        }
    }
    ranks
}

fn get_score_key(entry: &BoardEntry) -> ScoreKey {
    ScoreKey::new(entry.score_range, entry.ranking.as_ref().and_then(|ranking| ranking.score_2d))
}

/// Equal for entries that share a table. Runs on the same goals share one even if their `ground`
/// names another goals file; an entry without ranking data goes with those of its `ground`.
fn compute_table_keys(entries: &[&BoardEntry]) -> Vec<String> {
    let key_by_ground: BTreeMap<_, _> = (entries.iter())
        .filter_map(|entry| {
            let RunRanking { round, goals_digest, engine, .. } = entry.ranking.as_ref()?;
            Some((&entry.ground, format!("{round:?} {goals_digest} {engine:?}")))
        })
        .collect();
    entries
        .iter()
        .map(|entry| key_by_ground.get(&entry.ground).unwrap_or(&entry.ground).clone())
        .collect()
}

/// One entry of a signed leaderboard, in the report.
#[derive(Serialize)]
pub struct StandingJson {
    seq: u64,
    rank: Option<String>,
    entrant: String,
    ground: String,
    score_range: [f64; 2],
    episodes: usize,
    unranked_because: Option<String>,
    files_sha256: String,
    evidence: Option<Evidence>,
    claim: ClaimStatus,
    status: VerificationStatus,
    findings: Vec<EntryFinding>,
}

impl From<Standing> for StandingJson {
    fn from(Standing { seq, entry, rank, mark, status, .. }: Standing) -> Self {
        Self {
            seq,
            unranked_because: rank.clone().err(),
            rank: rank.ok(),
            entrant: entry.entrant,
            ground: entry.ground,
            score_range: entry.score_range,
            episodes: entry.episodes,
            files_sha256: entry.files_sha256,
            evidence: if let Mark::Holds(evidence) = mark { Some(evidence) } else { None },
            claim: mark.to_claim_status(),
            status,
            findings: entry.findings,
        }
    }
}
