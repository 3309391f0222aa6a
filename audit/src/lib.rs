//! Claims against recomputation.
//!
//! [`check`] turns each item that was read into a [`Part`], on any thread and in any order.
//! A [`Report`] is those parts in input order.

pub mod chamber;
mod check;
mod claim;
mod coverage;
pub mod draw;
pub mod duel;
mod export;
mod fingerprint;
pub mod names;
mod part;
pub mod place;
pub mod ranking;
pub mod real;
mod report;
mod report_json;
pub mod scene;
pub mod simulation;
pub mod statistics;
mod status;
pub mod store;
mod summary;
mod tally;
pub mod words;

pub use check::{Checked, Seen, check, unchecked};
pub use claim::{CHECK as CLAIM_CHECK, ClaimStatus};
pub use part::{Benchmark, Details, EpisodeResult, Evidence, Level, Part, Remark, Score, Standing};
pub use report::{Finding, ReadError, Report, Unchecked};
pub use status::VerificationStatus;
pub use summary::Summary;
pub use tally::Tally;
