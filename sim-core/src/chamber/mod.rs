//! The SEA Challenge: a robot opens, cleans and refits a chamber. `docs/sea.md` gives the rules.

mod charge;
mod engine;
mod jumps;
mod log;
mod measure;
mod rules;
pub mod scene;

pub use engine::{Gap, Judgement, Outcome, Status};
pub use jumps::Jump;
pub use log::{Act, Bin, Intervention, Log, Object, Site, WIPE_POINTS};
pub use measure::{Face, Measure, OFFICIAL_BOX};
pub use rules::{Bound, Milestone, Rules, Scheme, Test, Thirteen, Twelve};
