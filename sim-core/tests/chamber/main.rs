//! The milestone engine on made-up states. Every answer is worked out from the rules.

#![allow(clippy::unwrap_used, reason = "helpers of tests may fail as tests do")]

mod interventions;
mod jumps;
mod properties;
mod puppet;
mod sensors;
mod thirteen;
mod twelve;
