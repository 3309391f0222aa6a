//! One entry of a signed leaderboard: a run of REAL 2020, or a team's SEA evaluation.

use formats::real::Papers;
use formats::store::board_entry::EntryFinding;
use formats::store::media::ENTRY_NAME;
use formats::store::{BoardEntry, REAL_TRACK, Record, SEA_TRACK, media_path};
use sim_core::duel::ids::sha256_hex;
use sim_core::real::Errand;
use sim_core::scene::Pose;

use super::{Claim, Gathered, Job, Rerun, Workload, obstacle};
use crate::part::{Benchmark, Evidence, Level, Part};
use crate::real::{Runs, Submission};
use crate::report::Report;
use crate::simulation::Status;
use crate::status::VerificationStatus;
use crate::store::Clip;
use crate::store::checks::Check::{EntryFindings, EntryScore, MediaHash};
use crate::store::checks::Notes;
use crate::words::count;

/// A record lists at most this many findings. The audit repeats all of them.
const MAX_SIGNED_FINDINGS: usize = 10;

/// What an entry's files earn.
pub struct ScoredEntry {
    pub track: &'static str,
    /// Without the hash of its zip.
    pub entry: BoardEntry,
    /// The weakest among its episodes.
    pub evidence: Evidence,
    pub status: VerificationStatus,
    /// Its faults and warnings, and why it is inconclusive if it is.
    pub findings: Vec<EntryFinding>,
}

/// Scores the `parts` and `papers` of an entry's zip.
pub fn score_entry(mut parts: Vec<Part>, papers: Papers) -> Result<ScoredEntry, String> {
    let goals = goals_digest(&papers);
    let runs = Runs::settle(papers, &mut parts.iter_mut().collect::<Vec<_>>());
    let report = Report::new(&parts, false).with_runs(&runs);
    if let Some(error) = report.errors.first() {
        return Err(error.message.trim_end_matches('.').to_owned());
    }
    let (results, sections) =
        (|| report.episodes.iter().map(|(_, result)| *result), report.teams());
    let are_all = |benchmark| results().all(|it| it.benchmark == benchmark);
    let (status, findings) = (report.get_status(), list_findings(&report));
    let mut entry = BoardEntry {
        entrant: results().find_map(|it| it.entrant.clone()).unwrap_or_default(),
        ground: String::new(),
        score_range: [0.0; 2],
        episodes: report.episodes.len(),
        unranked_because: None,
        files_sha256: String::new(),
        status: Some(status.as_str().into()),
        findings: findings.iter().take(MAX_SIGNED_FINDINGS).cloned().collect(),
        ranking: None,
    };
    // `ground` is signed and compared exactly, so its wording cannot change within a spec version.
    let track = match (&runs.runs[..], &sections[..]) {
        ([run], []) if are_all(Benchmark::Real2020) => {
            let section = run.papers.declaration.round.and(runs.sections.first());
            let round = section.map(|section| format!("{}. ", section.title())).unwrap_or_default();
            entry.ground = format!("{round}{} ({goals})", run.ground());
            let is_starter_kit = run.goal_set.is_some_and(|(_, is_starter_kit)| is_starter_kit);
            let submission = Submission::new(run, goals, is_starter_kit);
            entry.entrant = run.papers.declaration.entrant.clone().unwrap_or(entry.entrant);
            entry.score_range = [submission.score.unwrap_or(0.0); 2];
            entry.unranked_because = submission.unranked_reason;
            entry.ranking = Some(submission.ranking);
            REAL_TRACK
        }
        ([], [section]) if let [team] = &section.teams[..] && are_all(Benchmark::SeaChamber) => {
            let mut conditions: Vec<_> = (results().filter_map(|it| it.entry.as_ref()))
                .map(|it| format!("{}|{}", it.declared.seed.map_or(-1, i64::from), it.declared.settings.as_deref().unwrap_or_default()))
                .collect();
            conditions.sort();
            entry.ground = format!("{}. On {} ({})", section.title, count(conditions.len(), "episode"), digest(&conditions));
            entry.score_range = team.score_range;
            entry.unranked_because = team.unranked_because.clone();
            // Copies would let a team declare the others' seeds without playing them.
            if team.repeats > 0 {
                entry.unranked_because.get_or_insert_with(|| format!("It has {}.", count(team.repeats, "repeated episode")));
            }
            SEA_TRACK
        }
        _ => return Err("it is neither one run of REAL 2020 nor one team's episodes of one phase of the SEA Challenge".into()),
    };
    let weakest = results().filter_map(|it| Some(it.score()?.evidence)).max_by_key(|&it| it as u8);
    let evidence = weakest.ok_or("none of its episodes could be scored")?;
    Ok(ScoredEntry { track, entry, evidence, status, findings })
}

fn list_findings(report: &Report) -> Vec<EntryFinding> {
    let create_finding = |check: &str, level: Level, message: &str| EntryFinding {
        check: check.into(),
        level: level.word().into(),
        message: message.replace(&format!("{ENTRY_NAME}/"), ""),
    };
    let mut findings: Vec<_> = (report.findings.iter())
        .filter(|finding| finding.level != Level::Note)
        .map(|finding| create_finding(finding.check, finding.level, &finding.message))
        .collect();
    if findings.is_empty() && report.get_status() != VerificationStatus::Verified {
        findings.extend(report.unchecked.first().map(|unchecked| {
            create_finding(
                unchecked.check,
                Level::Warning,
                &format!("Not checked: {}.", unchecked.reason),
            )
        }));
    }
    findings
}

/// Equal for the same goals, wherever they came from.
fn goals_digest(papers: &Papers) -> String {
    let goals = papers
        .runs
        .iter()
        .flat_map(|run| &run.trials)
        .filter_map(|it| Some(&it.goal.as_ref().ok()?.goal));
    let mm = |pose: Pose| (1000.0 * pose.position_m).round().to_array().map(|mm| mm as i32);
    let text = |it: &Errand| format!("{}{:?}{:?}", it.object as u8, mm(it.start), mm(it.target));
    let mut goals: Vec<String> =
        goals.map(|goal| goal.errands.iter().map(text).collect()).collect();
    goals.sort();
    digest(&goals)
}

/// Too long for an entrant to search for easier conditions that share it.
fn digest(conditions: &[String]) -> String {
    sha256_hex(conditions.join("\n"))[..12].to_owned()
}

pub(in crate::store) fn jobs(
    notes: &mut Notes,
    record: &Record,
    track: &str,
) -> (Vec<Job>, Workload) {
    let found = record
        .entry
        .as_ref()
        .and_then(|entry| Some((entry, media_path(&entry.files_sha256, "zip")?)));
    notes.require(MediaHash, found.is_some(), || {
        "It is an entry, but does not give the hash of its files.".into()
    });
    let Some((entry, path)) = found else { return Default::default() };
    let engine = record.engine.clone().unwrap_or_default();
    let workload = Workload {
        jobs: 1,
        episodes: entry.episodes,
        obstacle: obstacle(&engine),
        ..Workload::default()
    };
    let files = vec![Clip { unit_id: String::new(), of: "entrant".into(), path }];
    (
        vec![Job {
            files,
            probes: Vec::new(),
            engine,
            claim: Claim::Entry { track: track.into(), entry: entry.clone() },
        }],
        workload,
    )
}

pub(super) fn weigh(track: &str, published: &BoardEntry, gathered: Gathered, rerun: &mut Rerun) {
    let statuses: Vec<_> = gathered
        .parts
        .iter()
        .filter_map(|part| Some(part.episode.as_ref()?.simulation.as_ref()?.status))
        .collect();
    if statuses.contains(&Status::NotRun) {
        return rerun.notes.unreadable(
            EntryScore,
            "The entry",
            "its episodes could not be run here",
        );
    }
    let scored = match score_entry(gathered.parts, gathered.papers) {
        Ok(found) => found,
        Err(cause) => {
            return rerun
                .notes
                .require(EntryScore, false, || format!("Its files earn no score: {cause}."));
        }
    };
    for EntryFinding { level, message, .. } in &scored.findings {
        match level == Level::Fault.word() {
            true => rerun.notes.require(EntryFindings, false, || message.clone()),
            false => rerun.notes.expect(EntryFindings, false, || message.clone()),
        }
    }
    rerun.notes.require(EntryFindings, true, String::new);
    // A record with no status was signed before findings could change a score or a standing.
    let is_difference_explained = published.status.is_none() && !scored.findings.is_empty();
    let differences = list_differences(track, published, &scored);
    for text in &differences {
        match is_difference_explained {
            true => rerun.notes.expect(EntryScore, false, || text.clone()),
            false => rerun.notes.require(EntryScore, false, || text.clone()),
        }
    }
    rerun.notes.require(EntryScore, true, String::new);
    let is_confirmed = scored.status == VerificationStatus::Verified
        && (differences.is_empty() || !is_difference_explained);
    rerun.resimulated =
        statuses.iter().filter(|it| matches!(it, Status::Identical | Status::Differs)).count();
    rerun.evidence = is_confirmed.then_some(scored.evidence);
    rerun.entry = Some(BoardEntry {
        entrant: published.entrant.clone(),
        files_sha256: published.files_sha256.clone(),
        ..scored.entry
    });
}

/// One sentence for each published value that differs from the recomputed one.
fn list_differences(track: &str, published: &BoardEntry, scored: &ScoredEntry) -> Vec<String> {
    let list_values = |track: &str, entry: &BoardEntry| {
        let [low, high] = entry.score_range;
        let standing = if entry.unranked_because.is_some() { "unranked" } else { "ranked" };
        let mut values = vec![
            ("score", if low == high { format!("{low}") } else { format!("{low} to {high}") }),
            ("count of episodes", entry.episodes.to_string()),
            ("track", track.to_owned()),
            ("table", format!("“{}”", entry.ground)),
            ("standing", standing.to_owned()),
        ];
        if published.status.is_some() {
            values.push(("status", entry.status.clone().unwrap_or_default()));
            values
                .push(("ranking data", serde_json::to_string(&entry.ranking).unwrap_or_default()));
        }
        values
    };
    (list_values(track, published).into_iter().zip(list_values(scored.track, &scored.entry)))
        .filter(|(published, recomputed)| published != recomputed)
        .map(|((name, published), (_, recomputed))| {
            format!("Its {name} is published as {published}, but its files give {recomputed}.")
        })
        .collect()
}
