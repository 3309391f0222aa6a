//! The parts and the stores put together, with each finding given its place.

use std::collections::{BTreeMap, BTreeSet};

use formats::{Origin, UNREAD_CLAIM};
use serde::Serialize;
use sim_core::chamber::Status;

use crate::chamber::board::{self, Section};
use crate::claim::ClaimStatus;
use crate::part::{EpisodeResult, Evidence, Level, Part, Remark, Standing};
use crate::real::Runs;
use crate::simulation;
use crate::status::VerificationStatus;
use crate::store::{Check, Outcome, PlacedNote, Store, Weight};
use crate::summary::Summary;
use crate::words::count;

pub const VERSION: &str = env!("CARGO_PKG_VERSION");

const UNSCORED: &str = "score";

#[derive(Default)]
pub struct Report<'a> {
    pub summary: Summary,
    parts: Vec<&'a Part>,
    /// In input order.
    pub episodes: Vec<(&'a Part, &'a EpisodeResult)>,
    /// By episode index, the earlier episode that it repeats.
    pub repeat_of: BTreeMap<usize, usize>,
    pub stores: Vec<(&'a Store, Outcome)>,
    pub runs: Option<&'a Runs>,
    /// Worst first, then in input order.
    pub findings: Vec<Finding<'a>>,
    pub unchecked: Vec<Unchecked<'a>>,
    pub errors: Vec<ReadError<'a>>,
}

/// Where in an input something is. What does not apply is null.
#[derive(Clone, Default, Serialize)]
pub struct Place<'a> {
    pub source: Option<&'a str>,
    pub id: Option<&'a str>,
    /// A position in `episodes`.
    pub episode: Option<usize>,
    pub track: Option<&'a str>,
    pub seq: Option<u64>,
    pub unit_id: Option<String>,
    pub run: Option<&'a str>,
}

#[derive(Serialize)]
pub struct Finding<'a> {
    pub check: &'a str,
    pub level: Level,
    #[serde(flatten)]
    pub place: Place<'a>,
    pub message: String,
}

#[derive(Serialize)]
pub struct Unchecked<'a> {
    pub check: &'a str,
    #[serde(flatten)]
    pub place: Place<'a>,
    /// How many of a store's records this goes for.
    pub records: Option<usize>,
    pub reason: String,
}

#[derive(Serialize)]
pub struct ReadError<'a> {
    pub source: &'a str,
    pub message: String,
}

impl<'a> Report<'a> {
    /// `parts` are in input order, and `is_partial` says that some of the input has none.
    pub fn new(parts: impl IntoIterator<Item = &'a Part>, is_partial: bool) -> Self {
        let mut report = Self { summary: Summary::new(is_partial), ..Self::default() };
        let mut seen = BTreeSet::new();
        for part in parts {
            let has_repeated_id = part
                .episode
                .as_ref()
                .is_some_and(|episode| !seen.insert((&episode.id, &episode.task, &part.origin)));
            report.add_part(part, has_repeated_id);
        }

        report.list_outcome_evidence();
        if is_partial {
            let reason = "checking was stopped before the end of the input".into();
            report.unchecked.push(Unchecked {
                check: "whole_input",
                place: Place::default(),
                records: None,
                reason,
            });
        }
        report.sort_findings();
        report
    }

    pub fn with_stores(mut self, stores: &'a [Store]) -> Self {
        stores.iter().for_each(|store| self.add_store(store));
        self.sort_findings();
        self
    }

    /// The parts must be those that the runs were settled with.
    pub fn with_runs(mut self, runs: &'a Runs) -> Self {
        let place = |origin: &'a Origin, run: Option<usize>| Place {
            source: Some(origin.source()),
            run: run.map(|run| &*runs.runs[run].papers.id),
            ..Place::default()
        };
        for (origin, run, Remark { check, level, text, .. }) in &runs.remarks {
            let place = place(origin, *run);
            let message = match place.run.filter(|run| *run != origin.source()) {
                Some(run) => format!("{origin}, run {run}: {text}"),
                None => format!("{origin}: {text}"),
            };
            self.findings.push(Finding { check, level: *level, place, message });
        }
        for (number, run) in runs.runs.iter().enumerate() {
            let doubts = run
                .rulings
                .iter()
                .filter(|it| it.state.leaves_a_doubt())
                .map(|it| (it.check, format!("{}: {}", it.state.words(), it.text)));
            let claims = run
                .claims
                .iter()
                .filter(|it| it.status == ClaimStatus::Unchecked)
                .map(|it| (crate::claim::CHECK, it.text.clone()));
            let all = run
                .why_incomplete()
                .map(|why| ("final_score", why))
                .into_iter()
                .chain(claims)
                .chain(doubts);
            self.unchecked.extend(all.map(|(check, reason)| Unchecked {
                check,
                place: place(&run.papers.origin, Some(number)),
                records: None,
                reason,
            }));
        }
        let cautions = runs.sections.iter().flat_map(|section| &section.cautions);
        self.unchecked.extend(cautions.map(|reason| Unchecked {
            check: "ranking",
            place: Place::default(),
            records: None,
            reason: reason.clone(),
        }));
        self.runs = Some(runs).filter(|runs| !runs.is_empty());
        self.sort_findings();
        self
    }

    /// The SEA Challenge's ranking.
    pub fn teams(&self) -> Vec<Section> {
        board::sections(self.parts.iter().copied())
    }

    fn sort_findings(&mut self) {
        self.findings.sort_by_key(|finding| finding.level);
    }

    /// Lists, once for each input, that the points of episodes without states are not verified.
    fn list_outcome_evidence(&mut self) {
        let inputs: BTreeSet<_> = (self.episodes.iter())
            .filter(|(_, result)| {
                result.score().is_some_and(|it| it.evidence == Evidence::Recounted)
            })
            .map(|(part, _)| &*part.origin.input)
            .collect();
        self.unchecked.extend(inputs.into_iter().map(|input| Unchecked {
            check: Check::SuccessFlags.name(),
            place: Place { source: Some(input), ..Place::default() },
            records: None,
            reason: "the points and success flags are as the evaluator reported them; a run folder holds no poses to verify them".into(),
        }));
    }

    fn add_part(&mut self, part: &'a Part, has_repeated_id: bool) {
        let repeat_of = self.summary.add(part);
        self.parts.push(part);
        let source = part.origin.source();
        self.errors.extend(part.error.clone().map(|message| ReadError { source, message }));

        let id = part.episode.as_ref().map(|result| result.id.as_str());
        let place = Place {
            source: Some(source),
            id,
            episode: id.map(|_| self.episodes.len()),
            ..Place::default()
        };
        let mut find = |check, level, text: &str| {
            let message = match id {
                Some(id) => format!("{}, episode {id}: {text}", part.origin),
                None => format!("{}: {text}", part.origin),
            };
            self.findings.push(Finding { check, level, place: place.clone(), message });
        };
        for remark in &part.remarks {
            find(&remark.check, remark.level, &remark.text);
        }
        if let Some(first) = repeat_of {
            let (first_part, first_result) = self.episodes[first];
            let text = format!(
                "It repeats the unit and the actions of {}, episode {}, and the two count once.",
                first_part.origin, first_result.id
            );
            find("repeated_episode", Level::Warning, &text);
            self.repeat_of.insert(self.episodes.len(), first);
        } else if has_repeated_id {
            find(
                "repeated_id",
                Level::Warning,
                "An earlier episode of this file has the same id and task. Both count in the rate.",
            );
        }

        let Some(result) = &part.episode else { return };
        self.episodes.push((part, result));
        let mut leave = |check, reason: &String| {
            self.unchecked.push(Unchecked {
                check,
                place: place.clone(),
                records: None,
                reason: reason.clone(),
            });
        };
        let other_engine =
            result.simulation.iter().filter(|it| it.status == simulation::Status::OtherEngine);
        other_engine
            .filter_map(|it| it.doubt())
            .for_each(|doubt| leave(simulation::RESIMULATION, &doubt));
        for it in result
            .chamber()
            .iter()
            .flat_map(|it| &it.milestones)
            .filter(|it| it.status == Status::NotChecked)
        {
            leave("milestone", &format!("{}: {}", it.name, it.note.as_deref().unwrap_or_default()));
        }
        if let Standing::Unscored { reason } = &result.standing {
            leave(UNSCORED, reason);
            return;
        }
        if let Some(reason) = &result.unverified_reason {
            leave(UNSCORED, reason);
        } else if result.is_undecided() {
            leave("success", &result.verdict());
        }
        if result.claim == ClaimStatus::Unchecked {
            let is_about_claim =
                |it: &&Remark| [crate::claim::CHECK, UNREAD_CLAIM].contains(&&*it.check);
            part.remarks.iter().filter(is_about_claim).for_each(|it| leave(&it.check, &it.text));
        }
    }

    fn add_store(&mut self, store: &'a Store) {
        let outcome = Outcome::of(store);
        let whole = Place { source: Some(&store.source), ..Place::default() };
        for PlacedNote { track, seq, note } in &outcome.notes {
            let track = track.and_then(|track| store.tracks[track].paths.track());
            let within = [
                track.filter(|_| store.tracks.len() > 1).map(|track| format!(", track {track}")),
                seq.map(|seq| format!(", record {seq}")),
                note.unit_id.as_ref().map(|unit| format!(", unit {unit}")),
            ];
            let message = format!(
                "{}{}: {}",
                store.name,
                within.into_iter().flatten().collect::<String>(),
                note.text
            );
            let level = match note.weight {
                Weight::Fault => Level::Fault,
                Weight::Warning => Level::Warning,
                Weight::Error => {
                    self.errors.push(ReadError { source: &store.source, message });
                    continue;
                }
            };
            let place = Place { track, seq: *seq, unit_id: note.unit_id.clone(), ..whole.clone() };
            self.findings.push(Finding { check: note.check.name(), level, place, message });
        }
        for (reason, checks) in &outcome.unchecked {
            self.unchecked.extend(checks.iter().map(|(check, &records)| Unchecked {
                check: check.name(),
                place: whole.clone(),
                records: Some(records).filter(|&records| records > 0),
                reason: reason.clone(),
            }));
        }
        self.stores.push((store, outcome));
    }

    /// A sentence for each store, one for any runs, and one for whatever else was given.
    pub fn coverage(&self) -> String {
        let has_more = (self.stores.is_empty() && self.runs.is_none())
            || self.summary.overall.count > 0
            || self.summary.errors > 0;
        let of_stores =
            self.stores.iter().map(|(store, outcome)| match self.stores.len() > 1 || has_more {
                true => format!("{}: {}", store.name, outcome.coverage(store)),
                false => outcome.coverage(store),
            });
        has_more
            .then(|| self.summary.coverage())
            .into_iter()
            .chain(self.runs.map(Runs::coverage))
            .chain(of_stores)
            .collect::<Vec<_>>()
            .join(" ")
    }

    /// Why episodes were not scored: each reason once, in a sentence.
    pub fn unscored_reasons(&self) -> Vec<String> {
        let mut counts = BTreeMap::<&str, usize>::new();
        for (_, result) in &self.episodes {
            if let Standing::Unscored { reason } = &result.standing {
                *counts.entry(reason).or_default() += 1;
            }
        }
        counts
            .into_iter()
            .map(|(reason, number)| format!("{}: {reason}.", count(number, "episode")))
            .collect()
    }

    /// The worst status of everything in the report.
    pub fn get_status(&self) -> VerificationStatus {
        let is_empty = self.episodes.is_empty() && self.stores.is_empty() && self.runs.is_none();
        let is_incomplete = is_empty || self.summary.is_partial;
        let statuses = (self.parts.iter().map(|part| part.get_status()))
            .chain(self.runs.map(Runs::get_status))
            .chain(self.stores.iter().map(|(store, outcome)| outcome.get_status(store)))
            .chain(is_incomplete.then_some(VerificationStatus::Inconclusive));
        VerificationStatus::combine(statuses)
    }

    /// Whether some of its results are known only as reported, with no states or actions behind them.
    pub fn has_outcome_only_evidence(&self) -> bool {
        self.unchecked.iter().any(|unchecked| unchecked.check == Check::SuccessFlags.name())
    }

    /// What `status`, which is this report's, means for it.
    pub fn describe_status(&self, status: VerificationStatus) -> &'static str {
        match status {
            VerificationStatus::Verified if self.has_outcome_only_evidence() => {
                "The totals hold. Results that come without states or actions are as reported."
            }
            _ => status.describe(),
        }
    }

    pub fn exit_status(&self) -> u8 {
        self.get_status().to_exit_status()
    }
}
