//! Everything that a store's audit found, and everything that it did not check.

use std::collections::BTreeMap;

use super::chain;
use super::checks::Check::{PinnedKey, Signature, SuccessFlags};
use super::checks::{Check, CheckSet, Note, Notes, Weight};
use super::own::OF_A_JOB;
use super::rules::{self, OF_CLIPS, UNSIGNED_SCHEMA};
use super::status::MEDIA_ABSENT;
use super::vector::champions::check_champions;
use super::{Entry, Mark, Signing, Store};
use crate::part::Evidence;
use crate::words::{count, thousands};

const OUTCOMES_ONLY: &str =
    "the success flags are as reported: the evidence has no actions or states to verify them with";

#[derive(Clone, PartialEq)]
pub struct PlacedNote {
    /// A position in the store's tracks.
    pub track: Option<usize>,
    pub seq: Option<u64>,
    pub note: Note,
}

#[derive(Clone, Default, PartialEq)]
pub struct Outcome {
    /// Worst first, then in the store's order.
    pub notes: Vec<PlacedNote>,
    /// For each reason, how many records each check was left undone on. 0 means the store as a whole.
    pub unchecked: BTreeMap<String, BTreeMap<Check, usize>>,
    ran: CheckSet,
    /// The duels or entries that are faulty, hold, are unchecked, and are pending.
    pub duels: [usize; 4],
    /// How many of the unchecked duels were recounted all the same.
    recounted_unchecked_count: usize,
    /// The unchecked records that are neither duels nor entries.
    other_unchecked_count: usize,
    /// Of our own stores: those that were re-simulated, and all that are known of.
    pub episodes: [usize; 2],
    pub unhashed_clips: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum CheckStatus {
    Failed,
    Warned,
    Passed,
    /// Passed wherever it was run, which was not everywhere.
    Partly,
    Unchecked,
    NothingToCheck,
}

impl Outcome {
    pub fn of(store: &Store) -> Self {
        let mut outcome = Self::default();
        outcome.add(None, None, &store.notes);
        for (index, track) in store.tracks.iter().enumerate() {
            track.entries().for_each(|entry| outcome.add_entry(store, index, entry));
            for (seq, notes) in chain::check_track(store, index) {
                outcome.add(Some(index), seq, &notes);
            }
        }
        outcome.add(None, None, &chain::check_orphans(store));
        outcome.add(None, None, &check_champions(store));
        if !store.is_own() {
            outcome.leave(SuccessFlags.into(), OUTCOMES_ONLY, 0);
        }
        outcome.notes.extend(store.change_since_last_visit.iter().map(|change| {
            let text = format!("The store has changed since this browser last opened it. {change}");
            PlacedNote {
                track: None,
                seq: None,
                note: Note { check: Check::Sequence, weight: Weight::Warning, unit_id: None, text },
            }
        }));
        let mut unordered = std::mem::take(&mut outcome.notes);
        for weight in [Weight::Fault, Weight::Warning, Weight::Error] {
            outcome.notes.extend(unordered.extract_if(.., |placed| placed.note.weight == weight));
        }
        outcome
    }

    /// One record's share of it.
    pub fn of_entry(store: &Store, track: usize, entry: &Entry) -> Self {
        let mut outcome = Self::default();
        outcome.add_entry(store, track, entry);
        outcome
    }

    fn add_entry(&mut self, store: &Store, track: usize, entry: &Entry) {
        let mut add = |notes: &Notes| self.add(Some(track), Some(entry.seq), notes);
        add(&entry.line_notes);
        add(&entry.chain_notes);
        add(&entry.standing_notes);
        entry.audit.iter().for_each(|audit| add(&audit.notes));
        add(&clip_notes(store, entry));
        let of_a_record = rules::of_a_record(&store.tracks[track].paths);
        add(&rerun_notes(store, entry, of_a_record));
        self.episodes[0] += entry.resimulated_episodes();
        self.episodes[1] += entry.workload().map_or(0, |it| it.episodes);
        match &entry.audit {
            None if entry.record.is_some() => {
                self.leave(of_a_record, "the audit has not reached every record", 1)
            }
            None => self.leave(of_a_record, "a line of the index is not a record", 1),
            Some(audit) if !entry.are_clips_hashed => self.unhashed_clips += audit.clip_count,
            Some(_) => {}
        }
        let (Some(record), mark) = (&entry.record, entry.mark()) else { return };
        let has_outcomes_only = match store.tracks[track].paths.is_own() {
            true => entry.evidence() == Some(Evidence::Recounted),
            false => record.is_duel() || record.averages().iter().any(Option::is_some),
        };
        if has_outcomes_only {
            self.leave(SuccessFlags.into(), OUTCOMES_ONLY, 1);
        }
        let unchecked_count = usize::from(mark == Mark::Unchecked);
        if !record.is_duel() && record.entry.is_none() {
            self.other_unchecked_count += unchecked_count;
            return;
        }
        if entry.audit.as_ref().is_some_and(|audit| audit.recount.is_some()) {
            self.recounted_unchecked_count += unchecked_count;
        }
        self.duels[match mark {
            Mark::Fault => 0,
            Mark::Holds(_) | Mark::SumsHold => 1,
            Mark::Unchecked => 2,
            Mark::Pending => 3,
        }] += 1;
    }

    fn add(&mut self, track: Option<usize>, seq: Option<u64>, notes: &Notes) {
        self.ran.add(notes.ran);
        self.notes.extend(notes.list.iter().map(|note| PlacedNote {
            track,
            seq,
            note: note.clone(),
        }));
        for (checks, reason) in &notes.skipped {
            self.leave(*checks, reason, usize::from(seq.is_some()));
        }
    }

    fn leave(&mut self, checks: CheckSet, reason: &str, records: usize) {
        let counts = self.unchecked.entry(reason.to_owned()).or_default();
        checks.iter().for_each(|check| *counts.entry(check).or_default() += records);
    }

    pub fn count(&self, weight: Weight) -> usize {
        self.notes.iter().filter(|placed| placed.note.weight == weight).count()
    }

    pub fn status(&self, check: Check) -> CheckStatus {
        let is_left = self.unchecked.values().any(|checks| checks.contains_key(&check));
        match self
            .notes
            .iter()
            .find(|placed| placed.note.check == check)
            .map(|placed| placed.note.weight)
        {
            Some(Weight::Fault) => CheckStatus::Failed,
            Some(Weight::Warning) => CheckStatus::Warned,
            _ => match (self.ran.has(check), is_left) {
                (true, false) => CheckStatus::Passed,
                (true, true) => CheckStatus::Partly,
                (false, true) => CheckStatus::Unchecked,
                (false, false) => CheckStatus::NothingToCheck,
            },
        }
    }

    /// One sentence on what was checked, and what was not.
    pub fn coverage(&self, store: &Store) -> String {
        let [_, holding, unchecked, pending] = self.duels;
        let (duels, faults, errors) =
            (self.duels.iter().sum(), self.count(Weight::Fault), self.count(Weight::Error));
        let is_index_whole = store.is_index_whole();
        let be = |number| if number == 1 { "is" } else { "are" };
        let is_board = store.tracks.iter().any(|track| track.paths.is_leaderboard());
        let noun = if is_board { "entry" } else { "duel" };
        let counted = |number| count(number, noun).replace("entrys", "entries");
        let is_only_one_inconclusive = [duels, unchecked] == [1, 1];
        let clauses = [
            store
                .change_since_last_visit
                .as_ref()
                .map(|_| "the store has changed since it was last opened".to_owned()),
            (faults > 0).then(|| format!("the audit finds {}", count(faults, "fault"))),
            Some(match (duels, holding) {
                (0, _) => format!("no {noun} has been read"),
                (1, 1) if is_index_whole => format!("the arithmetic holds for the one {noun}"),
                _ if holding == duels && is_index_whole => {
                    format!("the arithmetic holds for all {}", counted(duels))
                }
                (1, 0) if is_only_one_inconclusive => format!("the one {noun} is inconclusive"),
                (1, 0) => format!("the one {noun} is not confirmed"),
                (_, 0) if self.recounted_unchecked_count > 0 => {
                    format!("none of {} is confirmed", counted(duels))
                }
                _ => format!(
                    "{} of {} {} recounted without a fault",
                    thousands(holding),
                    counted(duels),
                    be(holding)
                ),
            }),
            (unchecked > 0 && !is_only_one_inconclusive).then(|| {
                match store.is_own() || self.recounted_unchecked_count > 0 {
                    true => format!("{} {} inconclusive", thousands(unchecked), be(unchecked)),
                    false => format!("{} could not be recounted", thousands(unchecked)),
                }
            }),
            (self.other_unchecked_count > 0).then(|| {
                let record_count = self.other_unchecked_count;
                format!("{} {} inconclusive", count(record_count, "other record"), be(record_count))
            }),
            store.unverified_reason.clone(),
            (store.is_own() && !store.has_clips() && duels > 0).then(|| MEDIA_ABSENT.to_owned()),
            (pending > 0)
                .then(|| format!("{} {} not checked yet", thousands(pending), be(pending))),
            (!is_index_whole).then(|| "the index is not all read".to_owned()),
            (errors > 0).then(|| format!("{} could not be read", count(errors, "file"))),
            (self.unhashed_clips > 0).then(|| "the clips are not hashed".to_owned()),
            Some(match self.episodes {
                _ if !store.is_own() => "no episode could be re-run".to_owned(),
                [0, _] => "no episode has been re-simulated".to_owned(),
                [done, all] if done == all && unchecked + pending == 0 && is_index_whole => {
                    format!("all {} were re-simulated", count(all, "episode"))
                }
                [done, all] => format!(
                    "{} of {} were re-simulated",
                    thousands(done),
                    count(all.max(done), "episode")
                ),
            }),
            Some(self.signing_clause(store).to_owned()),
            store.get_applied_rule_sheet().map(|name| format!("the rule sheet {name} was applied")),
        ];
        let mut sentence = clauses.into_iter().flatten().collect::<Vec<_>>().join("; ") + ".";
        sentence[..1].make_ascii_uppercase();
        sentence
    }

    fn signing_clause(&self, store: &Store) -> &'static str {
        match store.signing {
            _ if self.status(PinnedKey) == CheckStatus::Failed => {
                "it is not signed by the pinned key"
            }
            _ if self.status(Signature) == CheckStatus::Failed => "its signatures do not all hold",
            Signing::Unsigned if store.is_schema_known => "nothing is signed",
            Signing::Unsigned => "no signature was checked",
            Signing::NotPinned | Signing::NotThePinnedKey => "the key is not pinned",
            Signing::Pinned => "the key is the pinned one",
        }
    }
}

impl Store {
    pub fn is_own(&self) -> bool {
        self.tracks.iter().any(|track| track.paths.is_own())
    }

    /// What a signature covers here, and what it does not.
    pub fn signature_scope(&self) -> &'static str {
        let last = self.tracks.first().and_then(|track| track.last_record());
        match self.schema {
            _ if !self.is_schema_known => {
                "How this schema is signed is not known, so nothing in it is taken as signed."
            }
            UNSIGNED_SCHEMA => {
                "Nothing in a schema 6 store is signed. Whoever hosts it can change any of it, and a consistent change cannot be noticed."
            }
            _ if self.is_own() => {
                "Signatures cover the index lines, and through their hashes the line before, the events and every episode. They do not cover the manifest, the head or the viewer, and lines can be cut from the end."
            }
            _ if last.is_some_and(|record| record.event_sha256.is_some()) => {
                "Signatures cover the index lines, and through their hashes the event files. They do not cover the manifest, the head or the queue, and lines can be cut from the end."
            }
            _ => {
                "Signatures cover only the index lines: the models, rates, tallies and crown. They do not cover the event files, so two units' results can be swapped unnoticed. Nor do they cover the manifest, the head or the queue, and lines can be cut from the end."
            }
        }
    }
}

impl Mark {
    pub fn words(self) -> &'static str {
        match self {
            Self::Fault => "fault found",
            Self::Holds(Evidence::Recounted) => "recounted",
            Self::Holds(Evidence::Rescored) => "re-scored",
            Self::Holds(Evidence::Resimulated) => "re-simulated",
            Self::SumsHold => "not yet re-run",
            Self::Unchecked => "inconclusive",
            Self::Pending => "not checked yet",
        }
    }
}

/// Those of all its jobs, as one record's.
fn rerun_notes(store: &Store, entry: &Entry, of_a_record: CheckSet) -> Notes {
    let (mut notes, applies) =
        (Notes::default(), |checks: CheckSet| checks.shared_with(of_a_record));
    for own in entry.reruns.values().map(|it| &it.notes) {
        notes.ran.add(own.ran);
        notes.list.extend(own.list.iter().cloned());
        own.skipped
            .iter()
            .for_each(|(checks, reason)| notes.list_unchecked(applies(*checks), reason));
    }
    if let Some((workload, rule)) =
        entry.workload().zip(entry.audit.as_ref().and_then(|it| it.crown))
    {
        workload.gaps.list_unchecked(&mut notes, rule, &workload.trials);
    }
    if entry.workload().is_some_and(|it| entry.reruns.len() < it.jobs) {
        let reason = if store.has_clips() {
            "episodes are run when their page is opened, or by Check everything"
        } else {
            MEDIA_ABSENT
        };
        notes.list_unchecked(applies(OF_A_JOB), reason);
    }
    notes
}

fn clip_notes(store: &Store, entry: &Entry) -> Notes {
    let mut notes = Notes::allowing(if store.is_schema_known { OF_CLIPS } else { CheckSet::NONE });
    for (clip, status) in entry.bad_clips.values() {
        notes.at_unit(Some(&clip.unit_id));
        status.note(clip, &mut notes);
    }
    if entry.audit.as_ref().is_none_or(|audit| audit.clip_count == 0) {
        return notes;
    }
    if !store.has_clips() {
        notes.skip(OF_CLIPS, MEDIA_ABSENT);
    } else if !entry.are_clips_hashed {
        notes.skip(OF_CLIPS, "a clip is hashed only when it is played, or by Check everything");
    } else if notes.has_error() {
        notes.skip(OF_CLIPS, "a clip could not be read");
    }
    OF_CLIPS.iter().for_each(|check| notes.require(check, true, String::new));
    notes
}
