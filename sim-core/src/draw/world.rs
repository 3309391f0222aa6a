//! The pen and the canvas together: actions in, ink out.

use super::ink::Canvas;
use super::pen::{Action, Pen};

#[derive(Clone, Debug)]
pub struct World {
    pub pen: Pen,
    pub canvas: Canvas,
    /// Where the last action left ink, if the pen was down for it.
    stroke_end_px: Option<[i32; 2]>,
}

impl World {
    pub fn new(pen_start_px: [f64; 2]) -> Self {
        Self { pen: Pen::at_rest(pen_start_px), canvas: Canvas::blank(), stroke_end_px: None }
    }

    /// Ink is laid once, after the move, so a stroke's first action leaves only a dot.
    pub fn step(&mut self, action: Action) {
        self.pen.move_towards(action.goal_px);
        let here = action.pen_down.then(|| self.pen.position_px.map(nearest_even));
        if let Some(here) = here {
            if let Some(previous) = self.stroke_end_px {
                self.canvas.line(previous, here);
            }
            self.canvas.dot(here);
        }
        self.stroke_end_px = here;
    }
}

/// The nearest integer, ties to even, for |z| < 2^31.
///
/// Adding 1.5 * 2^52 leaves that integer in the low bits. `round_ties_even` is a library call on
/// baseline x86-64, and turning a board upright needs thousands.
#[inline(always)]
pub(super) fn nearest_even(z: f64) -> i32 {
    (z + 6_755_399_441_055_744.0).to_bits() as i32
}
