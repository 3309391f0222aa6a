//! How the duel derives its ids, seeds and perturbations from public inputs, so that nobody
//! chooses them.

mod generator;
pub mod ids;
pub mod perturbation;
pub mod plan;

pub use generator::Generator;
