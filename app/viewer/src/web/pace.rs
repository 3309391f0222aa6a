//! On a machine that cannot keep up, a moving picture is drawn coarser, and a still one sharp.

const SCALES: [f32; 3] = [1.0, 0.7, 0.5];
/// A frame that has to wait this long is behind the one before it.
const LATE_MS: f64 = 60.0;
/// Fewer in a row may be only the page at work.
const LATE_FRAMES: usize = 3;
/// With no change for this long, the picture is still.
pub const STILL_MS: i32 = 300;

#[derive(Default)]
pub struct Pace {
    asked_ms: f64,
    late_in_a_row: usize,
    level: usize,
}

impl Pace {
    pub fn ask(&mut self, now_ms: f64) {
        self.asked_ms = now_ms;
    }

    /// Notes a frame with nothing to draw, and tells whether the last was coarse.
    pub fn rest(&mut self) -> bool {
        self.late_in_a_row = 0;
        self.level > 0
    }

    /// The share of the full resolution for the frame that was asked for.
    pub fn scale(&mut self, now_ms: f64) -> f32 {
        self.late_in_a_row =
            if now_ms - self.asked_ms > LATE_MS { self.late_in_a_row + 1 } else { 0 };
        if self.late_in_a_row >= LATE_FRAMES {
            self.level = (self.level + 1).min(SCALES.len() - 1);
        }
        SCALES[self.level]
    }
}
