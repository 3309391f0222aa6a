//! The verification status of a store and of each of its records.

use super::checks::Notes;
use super::{Check, ClipStatus, Entry, Mark, Outcome, Store, Track, Weight};
use crate::claim::ClaimStatus;
use crate::status::VerificationStatus;

pub(super) const MEDIA_ABSENT: &str = "this copy leaves out media/";

impl Mark {
    /// Arithmetic alone does not confirm a record that has episodes.
    pub fn to_claim_status(self) -> ClaimStatus {
        match self {
            Self::Fault => ClaimStatus::Contradicted,
            Self::Holds(_) => ClaimStatus::Confirmed,
            Self::SumsHold | Self::Unchecked | Self::Pending => ClaimStatus::Unchecked,
        }
    }
}

impl Entry {
    /// The status of a record of any kind, such as a duel or a leaderboard entry.
    pub fn get_status(&self) -> VerificationStatus {
        match self.has_read_error() {
            true => VerificationStatus::Error,
            false => self.mark().to_claim_status().into(),
        }
    }

    fn has_read_error(&self) -> bool {
        self.iter_notes().any(Notes::has_error)
            || self.bad_clips.values().any(|(_, status)| matches!(status, ClipStatus::Failed(_)))
    }

    /// Why the record cannot be confirmed, as a lower-case clause. `None` if it is confirmed, or
    /// if only work that is still to be done stands in the way.
    pub fn get_unverified_reason(&self) -> Option<&str> {
        if self.record.is_none() {
            return Some("its line of the index is not a record");
        }
        let of_workload = self.workload().and_then(|workload| match &workload.obstacle {
            Some(obstacle) => Some(&**obstacle),
            None if self.is_media_absent => {
                Some("its episodes are its evidence, and this copy leaves out media/")
            }
            None => workload.could_gaps_change_crown.then_some(
                "its incomplete episodes or harness voids could have changed who has the crown",
            ),
        });
        (self.audit.as_ref()?.unverified_reason.as_deref())
            .or(of_workload)
            .or(self.has_read_error().then_some("one of its files could not be read"))
    }
}

impl Outcome {
    /// Whether some results are known only as reported, with no states or actions behind them.
    pub fn has_outcome_only_evidence(&self) -> bool {
        self.unchecked.values().any(|checks| checks.contains_key(&Check::SuccessFlags))
    }

    /// The worst status among the store's records and the checks on the store as a whole.
    pub fn get_status(&self, store: &Store) -> VerificationStatus {
        let is_unfinished =
            !store.is_index_whole() || (store.has_clips() && self.unhashed_clips > 0);
        let conditions = [
            (self.count(Weight::Error) > 0, VerificationStatus::Error),
            (self.count(Weight::Fault) > 0, VerificationStatus::Fault),
            (is_unfinished || store.unverified_reason.is_some(), VerificationStatus::Inconclusive),
        ];
        let of_store = conditions.into_iter().filter_map(|(holds, status)| holds.then_some(status));
        let of_records = store.tracks.iter().flat_map(Track::entries).map(Entry::get_status);
        VerificationStatus::combine(of_store.chain(of_records))
    }
}
