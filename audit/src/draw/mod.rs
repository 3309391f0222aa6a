//! Checking a drawing.

mod claim;
mod screening;
mod verdict;

use formats::{Drawing, Role};
use serde::{Deserialize, Serialize};
use sim_core::draw::rules::{self, StopReason, Stopping};
use sim_core::draw::{Moment, Recording, Run, Target, judge};

use crate::part::{self, Evidence, Remark, Score, Standing};
pub use claim::claim_text;
pub(crate) use claim::weigh_claim;
pub use verdict::{chamfer_text, turn_text};

/// The report's `details` of a scored drawing.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Details {
    pub rules_version: u32,
    pub threshold_px: f64,
    /// The episode scored against, or none where the attempt's own file brought the demonstration.
    pub demonstration: Option<String>,
    /// Equal for two attempts with the same demonstration and the same start.
    pub unit: String,
    pub turn_deg: f64,
    pub best: Option<Moment>,
    pub stopping: Stopping,
    pub stop_step: usize,
    pub stop_reason: StopReason,
    pub unused_actions: usize,
    pub final_pen_px: [f64; 2],
    pub target_pixels: u32,
    pub drawn_pixels: u32,
    pub chamfer_px: Vec<f64>,
}

/// Both masks, upright, at the best step.
pub struct Strokes {
    pub target: Target,
    pub drawn: Vec<Run>,
}

/// Numbers count as `f32`, so that a unit is the same whichever format stored it.
fn unit_of(demonstration: &Recording, attempt: &Recording) -> String {
    let starts = [demonstration, attempt]
        .into_iter()
        .flat_map(|it| [it.board_angle_rad()].into_iter().chain(it.pen_start_px()));
    let actions = demonstration
        .actions()
        .iter()
        .flat_map(|action| action.goal_px.into_iter().chain([action.pen_down.into()]));
    let bytes: Vec<_> =
        starts.chain(actions).flat_map(|number| (number as f32).to_le_bytes()).collect();
    sim_core::duel::ids::sha256_hex(bytes)[..16].to_owned()
}

pub(crate) fn score(drawing: &Drawing, remarks: &mut Vec<Remark>) -> (Standing, Option<Strokes>) {
    remarks.extend(screening::recorded_pen(drawing));
    let recording = &*drawing.recording;
    match &drawing.role {
        Role::Orphan { demonstration_name } => {
            let reason = format!("its demonstration, {demonstration_name}, could not be read");
            (Standing::Unscored { reason }, None)
        }
        Role::Demonstration => {
            let target = Target::of(recording);
            remarks.extend(screening::stored_picture(recording));
            remarks.extend(screening::blank_target(&target));
            (Standing::Demonstration, Some(Strokes { target, drawn: Vec::new() }))
        }
        Role::Attempt { demonstration, demonstration_name, stopping } => {
            let target = Target::of(demonstration);
            let outcome = judge(&target, recording, *stopping);
            remarks.extend(screening::blank_target(&target));
            remarks.extend(screening::small_turn(demonstration, recording));
            remarks.extend(screening::same_start(demonstration, recording));
            let score = Score {
                evidence: Evidence::Resimulated,
                success: Some(outcome.success()),
                value: Some(Moment::chamfer_or_infinite_px(outcome.best)),
                decisive_step: outcome.best.map(|best| best.step),
                details: part::Details::Drawing(Box::new(Details {
                    rules_version: rules::VERSION,
                    threshold_px: rules::THRESHOLD_PX,
                    demonstration: demonstration_name.clone(),
                    unit: unit_of(demonstration, recording),
                    turn_deg: rules::turn_deg(demonstration, recording),
                    best: outcome.best,
                    stopping: *stopping,
                    stop_step: outcome.chamfer_px.len(),
                    stop_reason: outcome.stop_reason,
                    unused_actions: recording.actions().len() - outcome.chamfer_px.len(),
                    final_pen_px: outcome.final_pen_px,
                    target_pixels: target.pixel_count(),
                    drawn_pixels: outcome.drawn_pixels,
                    chamfer_px: outcome.chamfer_px,
                })),
            };
            (Standing::Scored(score), Some(Strokes { target, drawn: outcome.drawn_at_best }))
        }
    }
}
