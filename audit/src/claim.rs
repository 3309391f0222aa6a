//! What became of a claimed result.

use serde::{Deserialize, Serialize};

use crate::duel::Ending;
use crate::part::{EpisodeResult, Level, Remark};
use crate::simulation::Simulation;

/// The name of the check in findings.
pub const CHECK: &str = "claimed_result";
/// The check id of a record with too few states to be verified.
pub const SPARSE_RECORD: &str = "sparse_record";
/// Results are published to four decimals. The rest allows for the order of summing.
pub const SCORE_TOLERANCE: f64 = 5e-5 + 1e-9;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ClaimStatus {
    Contradicted,
    Unchecked,
    Confirmed,
    None,
}

impl ClaimStatus {
    pub fn word(self) -> &'static str {
        match self {
            Self::Contradicted => "contradicted",
            Self::Unchecked => "unchecked",
            Self::Confirmed => "confirmed",
            Self::None => "none",
        }
    }
}

/// Turns a confirmed claim into an unchecked one if `doubt` gives a reason to distrust the record.
/// `doubt` is a clause that follows "but".
pub(crate) fn downgrade_unverified_claim(
    (status, remark): (ClaimStatus, Option<Remark>),
    doubt: Option<String>,
) -> (ClaimStatus, Option<Remark>) {
    match doubt.filter(|_| status == ClaimStatus::Confirmed) {
        Some(doubt) => {
            let text = format!("The claim agrees with the result, but {doubt}.");
            (ClaimStatus::Unchecked, Some(Remark::new(Level::Warning, CHECK, text)))
        }
        None => (status, remark),
    }
}

/// Why agreement with `result` confirms no claim, as a clause that follows "but".
pub(crate) fn get_doubt(result: &EpisodeResult, simulation: Option<&Simulation>) -> Option<String> {
    let is_unverified = result.unverified_reason.is_some();
    let of_record = || is_unverified.then(|| "the record itself could not be verified".into());
    // Any attempt is a failure if it is cut short enough. A claimed score would still differ.
    let is_bare_failure = result.claimed.is_some_and(|claim| claim.score.is_none());
    let of_ending = || {
        (is_bare_failure && result.ending == Ending::Incomplete)
            .then(|| "the episode ends before a success, the idle rule or the step cap".into())
    };
    simulation.and_then(Simulation::doubt).or_else(of_record).or_else(of_ending)
}
