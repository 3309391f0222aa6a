//! Two sides on the same units: rates, the crown, and how sure the gap is. No skill is named here.
//!
//! Every pair is the king's value, then the challenger's.

mod certainty;
mod ending;
mod recount;
pub mod sets;

pub use ending::Ending;
pub use recount::{CrownRule, Recount, SkillCounts, Trial, Trials, mean_of_rates, winner};

pub const KING: usize = 0;
pub const CHALLENGER: usize = 1;
pub const SIDES: [&str; 2] = ["king", "challenger"];
