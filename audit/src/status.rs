//! The verification status of an episode, run, team, entry, duel, store or report.

use serde::{Deserialize, Serialize};

use crate::claim::ClaimStatus;
use crate::part::{Level, Remark};

/// Ordered worst first, so the status of an aggregate is the minimum over its parts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum VerificationStatus {
    /// Something could not be read or fetched.
    Error,
    /// A claim is contradicted, or a rule is broken.
    Fault,
    /// An attempt or a record could not be scored, or a claim is unchecked.
    Inconclusive,
    /// Everything was verified as far as its kind of evidence allows.
    Verified,
}

impl VerificationStatus {
    /// The worst of `statuses`, or `Verified` if there are none.
    pub fn combine(statuses: impl IntoIterator<Item = Self>) -> Self {
        statuses.into_iter().min().unwrap_or(Self::Verified)
    }

    pub fn to_exit_status(self) -> u8 {
        match self {
            Self::Error => 2,
            Self::Fault => 1,
            Self::Inconclusive => 3,
            Self::Verified => 0,
        }
    }

    /// What the status means, as a sentence.
    pub fn describe(self) -> &'static str {
        match self {
            Self::Error => "Part of the input could not be read or fetched.",
            Self::Fault => "A claim is contradicted, or a rule is broken.",
            Self::Inconclusive => "Some results or claims could not be verified.",
            Self::Verified => "Everything was verified as far as its kind of evidence allows.",
        }
    }

    /// The spelling in the report's JSON.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Fault => "fault",
            Self::Inconclusive => "inconclusive",
            Self::Verified => "verified",
        }
    }
}

impl From<ClaimStatus> for VerificationStatus {
    fn from(claim: ClaimStatus) -> Self {
        match claim {
            ClaimStatus::Contradicted => Self::Fault,
            ClaimStatus::Unchecked => Self::Inconclusive,
            ClaimStatus::Confirmed | ClaimStatus::None => Self::Verified,
        }
    }
}

impl From<&Remark> for VerificationStatus {
    fn from(remark: &Remark) -> Self {
        match remark.level {
            Level::Fault => Self::Fault,
            _ if remark.is_decisive => Self::Inconclusive,
            Level::Warning | Level::Note => Self::Verified,
        }
    }
}
