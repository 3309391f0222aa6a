//! One pass of the pen over one board, known to be safe to replay.

use serde::{Deserialize, Serialize};

use super::mask::Mask;
use super::pen::{Action, Pen};
use super::world::World;

/// Over half an hour of drawing, where the duel allows 40 seconds.
pub const MAX_ACTIONS: usize = 20_000;
pub const MAX_COORDINATE_PX: f64 = 1e6;
/// A full turn and a little more. Anything larger is most likely in degrees.
pub const MAX_ANGLE_RAD: f64 = 6.3;

/// A demonstration or an attempt.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Recording {
    board_angle_rad: f64,
    pen_start_px: [f64; 2],
    actions: Vec<Action>,
    final_ink: FinalInk,
}

/// What a recording has drawn when it serves as the demonstration.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum FinalInk {
    AllActions,
    /// A replay buffer's last picture is taken before its last action.
    WithoutLastAction,
    /// The canvas that came with the recording, not yet turned upright.
    Picture(Mask),
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum InvalidRecording {
    #[error("the board angle is {0:?}; it must be in radians, within {MAX_ANGLE_RAD} of 0")]
    Angle(f64),
    #[error("the pen start's {axis} is {value:?}; {}", coordinate_rule())]
    Start { axis: char, value: f64 },
    #[error("the goal's {axis} at step {step} is {value:?}; {}", coordinate_rule())]
    Goal { step: usize, axis: char, value: f64 },
    #[error("the pen value at step {step} is {value:?}; it must be a finite number")]
    Pen { step: usize, value: f64 },
    #[error("there are {0} actions, and the limit is {MAX_ACTIONS}")]
    TooLong(usize),
}

fn coordinate_rule() -> String {
    format!("a coordinate must be a number within {MAX_COORDINATE_PX} px of 0")
}

impl Recording {
    /// Each row of `actions` is (goal x, goal y, pen).
    pub fn new(
        board_angle_rad: f64,
        pen_start_px: [f64; 2],
        actions: &[[f64; 3]],
        final_ink: FinalInk,
    ) -> Result<Self, InvalidRecording> {
        let within = |value: f64, limit: f64| (-limit..=limit).contains(&value);
        let bad_axis = |point: [f64; 2]| {
            ['x', 'y'].into_iter().zip(point).find(|&(_, value)| !within(value, MAX_COORDINATE_PX))
        };
        if !within(board_angle_rad, MAX_ANGLE_RAD) {
            return Err(InvalidRecording::Angle(board_angle_rad));
        }
        if let Some((axis, value)) = bad_axis(pen_start_px) {
            return Err(InvalidRecording::Start { axis, value });
        }
        if actions.len() > MAX_ACTIONS {
            return Err(InvalidRecording::TooLong(actions.len()));
        }
        for (&[x, y, pen], step) in actions.iter().zip(1..) {
            if let Some((axis, value)) = bad_axis([x, y]) {
                return Err(InvalidRecording::Goal { step, axis, value });
            }
            if !pen.is_finite() {
                return Err(InvalidRecording::Pen { step, value: pen });
            }
        }
        let actions = actions.iter().map(|&row| row.into()).collect();
        Ok(Self { board_angle_rad, pen_start_px, actions, final_ink })
    }

    /// Clockwise on screen.
    pub fn board_angle_rad(&self) -> f64 {
        self.board_angle_rad
    }

    pub fn pen_start_px(&self) -> [f64; 2] {
        self.pen_start_px
    }

    pub fn actions(&self) -> &[Action] {
        &self.actions
    }

    pub fn final_ink(&self) -> &FinalInk {
        &self.final_ink
    }

    /// How many actions the recording runs when it serves as the demonstration.
    pub fn inked_action_count(&self) -> usize {
        match self.final_ink {
            FinalInk::WithoutLastAction => self.actions.len().saturating_sub(1),
            FinalInk::AllActions | FinalInk::Picture(_) => self.actions.len(),
        }
    }

    /// The canvas that the recording leaves when it serves as the demonstration.
    pub fn demonstrated_ink(&self) -> Mask {
        match &self.final_ink {
            FinalInk::Picture(picture) => picture.clone(),
            _ => self.replay(self.inked_action_count()).canvas.ink().clone(),
        }
    }

    /// The world after this many actions, or after all of them if there are fewer.
    pub fn replay(&self, steps: usize) -> World {
        let mut world = World::new(self.pen_start_px);
        self.actions.iter().take(steps).for_each(|&action| world.step(action));
        world
    }

    /// Where the pen is at the start, and then after each action.
    pub fn pen_track_px(&self) -> impl Iterator<Item = [f64; 2]> {
        let mut pen = Pen::at_rest(self.pen_start_px);
        std::iter::once(self.pen_start_px).chain(self.actions.iter().map(move |action| {
            pen.move_towards(action.goal_px);
            pen.position_px
        }))
    }
}
