//! Scoring an attempt after every step.

use serde::{Deserialize, Serialize};

use super::chamfer::{Chamfer, PixelDistance, Target};
use super::mask::Run;
use super::pen::Action;
use super::recording::Recording;
use super::rules::{self, StopReason, Stopping};
use super::upright::{Coverage, Upright};
use super::world::World;

/// Replays an attempt and scores it against the target.
///
/// ```
/// use sim_core::draw::{FinalInk, Recording, Target, judge, rules::Stopping};
///
/// // Two dots, 8 px wide, whose centres are 100 px apart.
/// let dot = |x| Recording::new(0.0, [x, 256.0], &[[x, 256.0, 1.0]], FinalInk::AllActions);
/// let outcome = judge(&Target::of(&dot(200.0)?), &dot(300.0)?, Stopping::DuelRules);
/// // Each direction measures about 100 - 3.5 px, and the Chamfer distance is their sum.
/// assert!((outcome.chamfer_px[0] - 193.0).abs() < 0.1);
/// assert!(!outcome.success());
/// # Ok::<(), sim_core::draw::InvalidRecording>(())
/// ```
pub fn judge(target: &Target, attempt: &Recording, stopping: Stopping) -> Outcome {
    let (stop_step, stop_reason) = stopping.stop(attempt.actions());
    let mut judge = Judge::new(target, attempt);
    let mut best: Option<Moment> = None;
    let mut best_run_count = 0;
    let mut chamfer_px = Vec::with_capacity(stop_step);
    for &action in &attempt.actions()[..stop_step] {
        judge.step(action);
        let now = judge.moment();
        chamfer_px.push(Moment::chamfer_or_infinite_px(now));
        if Moment::chamfer_or_infinite_px(now) < Moment::chamfer_or_infinite_px(best) {
            best = now;
            best_run_count = judge.drawn.len();
        }
    }
    let drawn_pixels = judge.chamfer.drawn_count();
    let mut drawn_at_best = judge.drawn;
    if best.is_some() {
        drawn_at_best.truncate(best_run_count);
    }
    let final_pen_px = judge.world.pen.position_px;
    Outcome { chamfer_px, best, stop_reason, final_pen_px, drawn_pixels, drawn_at_best }
}

#[derive(Clone, Debug)]
pub struct Outcome {
    /// One value for each step run, infinite while either mask is empty.
    pub chamfer_px: Vec<f64>,
    /// The first step with the lowest value, unless none was finite.
    pub best: Option<Moment>,
    pub stop_reason: StopReason,
    pub final_pen_px: [f64; 2],
    /// The size of the upright drawing when the attempt stopped.
    pub drawn_pixels: u32,
    /// The upright drawing at the best step, or at the end if there is none.
    pub drawn_at_best: Vec<Run>,
}

impl Outcome {
    pub fn success(&self) -> bool {
        rules::is_success(Moment::chamfer_or_infinite_px(self.best))
    }
}

/// The two directed means after one step.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Moment {
    /// Counted from 1.
    pub step: usize,
    /// The mean distance from a target pixel to the nearest drawn one.
    pub missed_px: f64,
    /// The mean distance from a drawn pixel to the nearest target one.
    pub stray_px: f64,
}

impl Moment {
    pub fn chamfer_px(self) -> f64 {
        self.missed_px + self.stray_px
    }

    pub fn chamfer_or_infinite_px(moment: Option<Self>) -> f64 {
        moment.map_or(f64::INFINITY, Self::chamfer_px)
    }
}

/// An attempt under way.
#[derive(Clone, Debug)]
pub struct Judge<'a> {
    world: World,
    upright: Upright,
    chamfer: Chamfer<'a>,
    /// The upright drawing, in the order in which it appeared.
    drawn: Vec<Run>,
    steps: usize,
}

impl<'a> Judge<'a> {
    /// A blank board, turned and with the pen placed as in `attempt`.
    pub fn new(target: &'a Target, attempt: &Recording) -> Self {
        Self {
            world: World::new(attempt.pen_start_px()),
            upright: Upright::blank(attempt.board_angle_rad(), Coverage::Drawn),
            chamfer: Chamfer::new(target),
            drawn: Vec::new(),
            steps: 0,
        }
    }

    pub fn step(&mut self, action: Action) {
        self.steps += 1;
        self.world.step(action);
        let canvas = &mut self.world.canvas;
        let mut fresh = Vec::with_capacity(32);
        self.upright.catch_up(canvas.ink(), canvas.damage(), &mut fresh);
        canvas.forget_damage();
        self.chamfer.add(&fresh);
        self.drawn.append(&mut fresh);
    }

    /// `None` while the distance is infinite.
    pub fn moment(&self) -> Option<Moment> {
        let [missed_px, stray_px] = self.chamfer.directed_means_px()?;
        Some(Moment { step: self.steps, missed_px, stray_px })
    }

    pub fn world(&self) -> &World {
        &self.world
    }

    pub fn upright(&self) -> &Upright {
        &self.upright
    }

    /// Every target pixel with its distance to the drawing.
    pub fn missed_pixels(&self) -> Vec<PixelDistance> {
        self.chamfer.missed_pixels()
    }

    /// Every drawn pixel with its distance to the target.
    pub fn stray_pixels(&self) -> Vec<PixelDistance> {
        self.chamfer.stray_pixels(self.upright.mask())
    }
}
