//! The audit of a published store.
//!
//! Nothing here fetches. A driver asks a [`Store`] what it wants next, gets the bytes as it can,
//! has an [`Auditor`] judge them, and hands the result back. The command line and the page are two
//! such drivers, so they reach the same findings.

mod auditor;
mod case;
mod chain;
mod checks;
mod draws;
mod entry;
mod event_checks;
pub(crate) mod json;
mod ledger;
mod lines;
mod outcome;
pub mod own;
mod pool_draw;
mod record_checks;
mod rule_sheet;
pub mod rules;
mod sheet;
mod status;
mod unit_checks;
mod vector;

pub use auditor::{Audited, Auditor, Settings, check_clip};
pub use checks::{CHECKS, Check, CheckSet, Note, Notes, Weight};
pub use entry::{Clip, ClipStatus, Entry, Mark, RecordAudit};
pub use ledger::{IndexPart, Signing, Store, Track};
pub use outcome::{CheckStatus, Outcome, PlacedNote};
pub use record_checks::{is_close, published_scores};
pub use sheet::{Cause, DuelSheet, SideRow, UnitRow};
