//! A drawing's result in words, the same on the page and on the command line.

use sim_core::draw::rules::{self, MIN_TURN_DEG, StopReason, THRESHOLD_PX};

use super::Details;
use crate::words::{beside, count};

/// A direction with this share of the distance is named as its cause.
const MAIN_CAUSE_SHARE: f64 = 2.0 / 3.0;

pub fn chamfer_text(chamfer_px: f64) -> String {
    if chamfer_px.is_finite() {
        format!("{} px", beside(chamfer_px, THRESHOLD_PX, 2))
    } else {
        "∞".into()
    }
}

pub fn turn_text(turn_deg: f64) -> String {
    if rules::is_turned_enough(turn_deg) {
        format!("{turn_deg:.1}°")
    } else {
        format!("{}°", beside(turn_deg, MIN_TURN_DEG, 1))
    }
}

impl Details {
    pub fn outcome(&self) -> &'static str {
        match self.best {
            None if self.target_pixels == 0 => "blank target",
            None => "nothing drawn",
            Some(best) if rules::is_success(best.chamfer_px()) => "succeeded",
            Some(_) => "missed",
        }
    }

    pub fn verdict(&self) -> String {
        let Some(best) = self.best else {
            return match self.target_pixels {
                0 => "Nothing to copy: the demonstration is blank, so the distance is infinite."
                    .into(),
                _ => format!(
                    "Nothing drawn: no ink shows after {}, so the distance is infinite.",
                    count(self.stop_step, "step")
                ),
            };
        };
        let (step, chamfer_px) = (best.step, best.chamfer_px());
        let (distance, margin) =
            (chamfer_text(chamfer_px), beside((chamfer_px - THRESHOLD_PX).abs(), 0.0, 2));
        if rules::is_success(chamfer_px) {
            return format!(
                "Succeeded with {margin} px to spare: the drawing came closest at step {step}, with a distance of {distance}, and the limit is {THRESHOLD_PX} px."
            );
        }
        let cause = match best.missed_px / chamfer_px {
            share if share >= MAIN_CAUSE_SHARE => ", mostly from undrawn strokes",
            share if share <= 1.0 - MAIN_CAUSE_SHARE => ", mostly from stray ink",
            _ => "",
        };
        format!(
            "Missed by {margin} px: the drawing came closest at step {step}, with a distance of {distance}{cause}, and the limit is {THRESHOLD_PX} px."
        )
    }

    /// Why the attempt ran no further, without a full stop.
    pub fn ending(&self) -> String {
        let stopped = |by| match self.unused_actions {
            0 => format!("{by} ended it at step {}", self.stop_step),
            unused => format!(
                "{by} ended it at step {}, leaving {} unused",
                self.stop_step,
                count(unused, "action")
            ),
        };
        match self.stop_reason {
            StopReason::Idle => stopped("The idle rule"),
            StopReason::MaxSteps => stopped("The step cap"),
            StopReason::EndOfActions => format!("It ran out of actions at step {}", self.stop_step),
        }
    }
}
