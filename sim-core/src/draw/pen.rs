//! How the pen moves.

use serde::{Deserialize, Serialize};

const SUBSTEPS: usize = 10;
const SUBSTEP_SECS: f64 = 0.01;
const STIFFNESS: f64 = 100.0;
const DAMPING: f64 = 20.0;

/// What a policy asks of the pen for a tenth of a second.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Action {
    pub goal_px: [f64; 2],
    pub pen_down: bool,
}

impl From<[f64; 3]> for Action {
    fn from([x, y, pen]: [f64; 3]) -> Self {
        Self { goal_px: [x, y], pen_down: pen > 0.5 }
    }
}

/// A point that a damped spring pulls towards each goal. Nothing keeps it on the canvas.
///
/// ```
/// let mut pen = sim_core::draw::Pen::at_rest([100.0, 200.0]);
/// pen.move_towards([150.0, 180.0]);
/// assert_eq!(pen.position_px, [114.78358929567206, 194.08656428173123]);
/// pen.move_towards([150.0, 180.0]);
/// assert_eq!(pen.position_px, [130.7955470766675, 187.68178116933296]);
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Pen {
    pub position_px: [f64; 2],
    velocity_px_per_sec: [f64; 2],
}

impl Pen {
    pub fn at_rest(position_px: [f64; 2]) -> Self {
        Self { position_px, velocity_px_per_sec: [0.0; 2] }
    }

    /// The operations are in the official order: any other changes the last bits.
    pub fn move_towards(&mut self, goal_px: [f64; 2]) {
        for _ in 0..SUBSTEPS {
            let axes = self.position_px.iter_mut().zip(&mut self.velocity_px_per_sec);
            for ((position, velocity), goal) in axes.zip(goal_px) {
                let acceleration = STIFFNESS * (goal - *position) + DAMPING * (0.0 - *velocity);
                *velocity += acceleration * SUBSTEP_SECS;
                *position += *velocity * SUBSTEP_SECS;
            }
        }
    }
}
