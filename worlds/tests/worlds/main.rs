//! The worlds against their rules and the official simulators' published facts.

#![allow(clippy::unwrap_used, reason = "helpers of tests may fail as tests do")]

mod chamber;
mod place;
mod real;
mod units;

#[track_caller]
fn assert_near(ours: f64, expected: f64, tolerance: f64) {
    assert!((ours - expected).abs() <= tolerance, "{ours} is not within {tolerance} of {expected}");
}
