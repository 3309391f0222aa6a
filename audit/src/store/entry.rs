//! One record of a store, with all that has been found out about it.

use std::collections::BTreeMap;

use formats::store::{Record, Scores};
use serde::{Deserialize, Serialize};

use super::checks::{Check, Notes};
use super::own::{Rerun, Workload};
use crate::duel::{CrownRule, Recount};
use crate::part::Evidence;

/// One line of the index.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Entry {
    /// The record's own, or the one due at this place if the line is no record.
    pub seq: u64,
    pub record: Option<Record>,
    /// The record as written, until it is no longer needed.
    pub text: String,
    pub line_notes: Notes,
    pub chain_notes: Notes,
    /// Against the whole index: what it withdraws, and whether it repeats a duel.
    pub standing_notes: Notes,
    pub audit: Option<RecordAudit>,
    /// By position among the record's clips. Only those that are not sound are kept.
    pub bad_clips: BTreeMap<usize, (Clip, ClipStatus)>,
    pub are_clips_hashed: bool,
    /// Whether this copy of the store leaves out `media/`.
    pub is_media_absent: bool,
    /// Of the text, on a track that chains its lines.
    pub sha256: String,
    /// By job, as far as they are done.
    pub reruns: BTreeMap<usize, Rerun>,
    pub withdrawn_by: Option<u64>,
}

/// What the checks so far say of one record.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    Fault,
    /// Its numbers follow from this evidence, and no check has failed.
    Holds(Evidence),
    /// Its arithmetic holds, but it has episodes that are yet to be run.
    SumsHold,
    Unchecked,
    Pending,
}

impl Entry {
    pub fn mark(&self) -> Mark {
        let has_bad_clip =
            self.bad_clips.values().any(|(_, status)| !matches!(status, ClipStatus::Failed(_)));
        match self.workload() {
            _ if has_bad_clip || self.iter_notes().any(Notes::has_fault) => Mark::Fault,
            _ if self.audit.is_none() && self.record.is_some() => Mark::Pending,
            _ if self.get_unverified_reason().is_some() => Mark::Unchecked,
            None => Mark::Holds(Evidence::Recounted),
            Some(workload) if self.reruns.len() >= workload.jobs => {
                self.evidence().map_or(Mark::Unchecked, Mark::Holds)
            }
            Some(_) if self.record.as_ref().is_some_and(Record::is_duel) => Mark::SumsHold,
            Some(_) => Mark::Pending,
        }
    }

    pub(super) fn iter_notes(&self) -> impl Iterator<Item = &Notes> {
        [&self.line_notes, &self.chain_notes, &self.standing_notes]
            .into_iter()
            .chain(self.audit.as_ref().map(|audit| &audit.notes))
            .chain(self.reruns.values().map(|rerun| &rerun.notes))
    }

    pub(super) fn is_retirement(&self) -> bool {
        self.record.as_ref().is_some_and(Record::is_retirement)
    }

    pub fn is_changed_by_sheet(&self) -> bool {
        self.audit.as_ref().is_some_and(|audit| audit.is_changed_by_sheet)
    }

    /// Only a duel or an entry of one of Recount's own stores has one.
    pub fn workload(&self) -> Option<&Workload> {
        self.audit.as_ref()?.workload.as_ref()
    }

    /// The weakest among its jobs, once all are settled.
    pub fn evidence(&self) -> Option<Evidence> {
        let all = (0..self.workload()?.jobs).map(|job| self.reruns.get(&job)?.evidence);
        all.collect::<Option<Vec<_>>>()?.into_iter().max_by_key(|&it| it as u8)
    }

    pub fn resimulated_episodes(&self) -> usize {
        self.reruns.values().map(|it| it.resimulated).sum()
    }

    /// Whether a job has yet to be done, or could not fetch what it needs.
    pub fn needs_job(&self, job: usize) -> bool {
        self.reruns.get(&job).is_none_or(|rerun| rerun.notes.has_error())
    }

    pub fn set_audit(&mut self, audit: RecordAudit) {
        self.audit = Some(audit);
        self.count_again();
    }

    pub fn set_rerun(&mut self, job: usize, rerun: Rerun) {
        self.reruns.insert(job, rerun);
        self.count_again();
    }

    /// Our own results take the place of the published ones.
    fn count_again(&mut self) {
        let Some(RecordAudit {
            workload: Some(Workload { trials, gaps, could_gaps_change_crown, .. }),
            recount: Some(recount),
            crown,
            recount_threshold_px,
            ..
        }) = &mut self.audit
        else {
            return;
        };
        for (trial, rerun) in trials
            .trials
            .iter_mut()
            .enumerate()
            .filter_map(|(job, trial)| Some((trial, self.reruns.get(&job)?)))
        {
            for (side, ours) in rerun
                .sides
                .iter()
                .enumerate()
                .filter_map(|(side, ours)| Some((side, ours.as_ref()?)))
            {
                (trial.success[side], trial.metric[side]) =
                    (Some(ours.success), ours.metric.unwrap_or(f64::NAN));
            }
        }
        *recount = trials.recount(*recount_threshold_px);
        gaps.record_endings(&self.reruns);
        *could_gaps_change_crown = crown.is_some_and(|rule| gaps.could_change_crown(rule, trials));
    }

    /// Whether a fetch could still settle something about this record.
    pub fn has_more_to_check(&self, store_has_clips: bool) -> bool {
        let Some(audit) = &self.audit else { return self.record.is_some() };
        audit.notes.has_error()
            || (store_has_clips
                && self.workload().is_some_and(|it| (0..it.jobs).any(|job| self.needs_job(job))))
            || (store_has_clips && audit.clip_count > 0 && !self.are_clips_hashed)
            || self.bad_clips.values().any(|(_, status)| matches!(status, ClipStatus::Failed(_)))
    }

    pub fn set_clip(&mut self, position: usize, clip: Clip, status: ClipStatus) {
        match status {
            ClipStatus::Sound => self.bad_clips.remove(&position),
            _ => self.bad_clips.insert(position, (clip, status)),
        };
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RecordAudit {
    pub notes: Notes,
    pub rules: String,
    /// Our own count. None if the event could not be read, or its rules are not known.
    pub recount: Option<Recount>,
    pub crown: Option<CrownRule>,
    pub threshold_px: Option<f64>,
    /// A rule sheet's threshold, where `recount` decides each drawing again with it.
    pub recount_threshold_px: Option<f64>,
    pub spec_version: Option<u32>,
    pub is_changed_by_sheet: bool,
    /// Why the record's line and event alone leave it inconclusive.
    pub unverified_reason: Option<String>,
    /// The published rates, where it is the event that holds them.
    pub event_scores: [Option<Scores>; 2],
    pub clip_count: usize,
    pub workload: Option<Workload>,
}

/// One use of a clip, or of an episode's file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Clip {
    pub unit_id: String,
    /// "demonstration", "king" or "challenger".
    pub of: String,
    pub path: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ClipStatus {
    Sound,
    /// With the hash that its bytes have.
    Altered(String),
    Absent,
    Failed(String),
}

impl ClipStatus {
    pub(super) fn note(&self, Clip { of, path, .. }: &Clip, notes: &mut Notes) {
        let noun = if path.ends_with(".mp4") { "clip" } else { "file" };
        notes.require(Check::MediaMissing, *self != Self::Absent, || {
            format!("The {of}'s {noun}, {path}, is absent.")
        });
        match self {
            Self::Sound => notes.require(Check::MediaHash, true, String::new),
            Self::Altered(hash) => notes.require(Check::MediaHash, false, || {
                format!("The {of}'s {noun} is {path}, but its bytes hash to {hash}.")
            }),
            Self::Absent => {}
            Self::Failed(cause) => notes.unreadable(Check::MediaHash, path, cause),
        }
    }
}
