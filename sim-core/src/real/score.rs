//! The score of an object. A trial's is the sum over its objects, and orientation never counts.

use std::f64::consts::LN_2;

use glam::DVec3;

/// The distance at which an object scores a quarter.
const QUARTER_M: f64 = 0.1;

/// ```
/// use sim_core::{real::score::term, scene::DVec3};
///
/// let terms = [0.0, 0.05, 0.1].map(|x| term(DVec3::new(x, 0.0, 0.0), DVec3::ZERO));
/// assert_eq!(terms.map(|term| format!("{term:.12}")), ["1.000000000000", "0.500000000000", "0.250000000000"]);
/// ```
pub fn term(position_m: DVec3, target_m: DVec3) -> f64 {
    libm::exp(-2.0 * LN_2 * position_m.distance(target_m) / QUARTER_M)
}
