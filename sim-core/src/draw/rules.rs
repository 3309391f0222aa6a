//! The duel's rules for a drawing: when it stops, when it succeeds, and what makes a fair unit.

use std::f64::consts::{PI, TAU};

use serde::{Deserialize, Serialize};

use super::pen::Action;
use super::recording::Recording;

/// The version of these rules, as an episode file names it.
pub const VERSION: u32 = 1;
pub const THRESHOLD_PX: f64 = 4.0;
pub const MAX_STEPS: usize = 400;
pub const STEPS_PER_SEC: f64 = 10.0;
pub const MIN_TURN_DEG: f64 = 15.0;

pub const BATCH_STEPS: usize = 12;
const IDLE_RADIUS_PX: f64 = 20.0;
const IDLE_STEPS: usize = 20;
/// Angles are published to six places or stored as `f32`, so an exact 15 degrees may fall short.
const TURN_SLACK_DEG: f64 = 1e-4;

pub fn is_success(chamfer_px: f64) -> bool {
    chamfer_px <= THRESHOLD_PX
}

/// How many of an attempt's actions run. The kind of file decides this, never its content.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stopping {
    /// The idle rule and the step cap.
    DuelRules,
    AllActions,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum StopReason {
    Idle,
    MaxSteps,
    EndOfActions,
}

impl Stopping {
    /// The number of actions that run, and why no more do.
    pub fn stop(self, actions: &[Action]) -> (usize, StopReason) {
        if self == Self::AllActions {
            return (actions.len(), StopReason::EndOfActions);
        }
        let (mut steps, mut idle_steps, mut anchor_px) = (0, 0, [0.0; 2]);
        for batch in actions.chunks(BATCH_STEPS) {
            if idle_steps == 0 {
                anchor_px = batch[0].goal_px;
            }
            // The rule looks at the goals, not at the pen, and ignores whether it is down.
            let is_near = |action: &Action| {
                let [x, y] = [0, 1].map(|axis| action.goal_px[axis] - anchor_px[axis]);
                (x * x + y * y).sqrt() < IDLE_RADIUS_PX
            };
            idle_steps = if batch.iter().all(is_near) { idle_steps + batch.len() } else { 0 };
            steps += batch.len();
            if steps >= MAX_STEPS {
                return (MAX_STEPS, StopReason::MaxSteps);
            }
            if idle_steps >= IDLE_STEPS {
                return (steps, StopReason::Idle);
            }
        }
        (steps, StopReason::EndOfActions)
    }
}

/// The smaller angle between two boards, from 0 to 180.
pub fn turn_deg(demonstration: &Recording, attempt: &Recording) -> f64 {
    let turn_rad = (attempt.board_angle_rad() - demonstration.board_angle_rad()).abs() % TAU;
    turn_rad.min(TAU - turn_rad) * (180.0 / PI)
}

pub fn is_turned_enough(turn_deg: f64) -> bool {
    turn_deg >= MIN_TURN_DEG - TURN_SLACK_DEG
}
