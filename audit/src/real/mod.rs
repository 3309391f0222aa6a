//! REAL 2020. Each trial is scored by itself, and [`Runs::settle`] then puts the trials together
//! with their papers: means, rules, claims and the ranking.

pub mod board;
mod claims;
pub mod compare;
pub mod goals;
pub(crate) mod json;
pub mod rules;
mod run;
mod runs;
mod submission;
mod trial;

pub use claims::ClaimVerdict;
pub use run::{Played, RunResult};
pub use runs::Runs;
pub(crate) use submission::Submission;
pub(crate) use trial::weigh_claim;
pub use trial::{Details, ObjectScore, ResetDetails, Study, score_text};
