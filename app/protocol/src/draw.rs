//! What the page needs to picture a drawing. Every pixel and distance in it is the judge's own.

use audit::Part;
use serde::{Deserialize, Serialize};
use sim_core::draw::{Moment, PixelDistance, Rect, Run};

use crate::{ByteBuf, ItemBytes};

/// An episode to replay.
#[derive(Clone, Serialize, Deserialize)]
pub struct Subject {
    pub episode: ItemBytes,
    /// Another episode to take the target from.
    pub against: Option<(ItemBytes, Side)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Side {
    Demonstration,
    Attempt,
}

/// What stays the same throughout a replay.
#[derive(Serialize, Deserialize)]
pub struct Scene {
    pub part: Part,
    pub demonstration: Option<Board>,
    pub attempt: Option<Board>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Board {
    pub angle_rad: f64,
    /// The start, then the end of each step that runs, with whether the pen was down for it.
    pub pen_track: Vec<([f64; 2], bool)>,
    pub final_ink: Vec<Run>,
}

impl Board {
    pub fn step_count(&self) -> usize {
        self.pen_track.len() - 1
    }
}

#[derive(Default, Serialize, Deserialize)]
pub struct Frame {
    pub step: usize,
    pub demonstration_ink: Vec<Run>,
    pub attempt_ink: Vec<Run>,
    /// Upright target pixels, with their distances to the drawing.
    pub missed: Vec<PixelDistance>,
    /// Upright drawn pixels, with their distances to the target.
    pub stray: Vec<PixelDistance>,
    pub moment: Option<Moment>,
}

/// Both upright masks, cropped and shrunk to two bits a pixel.
#[derive(Clone, Serialize, Deserialize)]
pub struct Thumbnail(ByteBuf);

impl Thumbnail {
    pub const SIDE_PX: usize = 88;
    const MIN_VIEW_PX: i32 = 160;

    pub fn new(target: &[Run], drawn: &[Run]) -> Self {
        const SIDE: i32 = Thumbnail::SIDE_PX as i32;
        let mut bits = vec![0; Self::SIDE_PX * Self::SIDE_PX / 4];
        let bounds = target.iter().chain(drawn).map(|run| run.bounds()).reduce(Rect::union);
        let bounds = bounds.unwrap_or(Rect::CANVAS);
        let view_px = bounds.longer_side_px().max(Self::MIN_VIEW_PX) * 7 / 6;
        let left = (bounds.left + bounds.right - view_px) / 2;
        let top = (bounds.top + bounds.bottom - view_px) / 2;
        let shrink = |offset_px: i32| (offset_px * SIDE / view_px) as usize;
        for (layer, runs) in [target, drawn].into_iter().enumerate() {
            for run in runs {
                let row = shrink(run.y - top) * Self::SIDE_PX;
                for pixel in row + shrink(run.left - left)..row + shrink(run.right - left) + 1 {
                    bits[pixel / 4] |= 1 << (pixel % 4 * 2 + layer);
                }
            }
        }
        Self(ByteBuf::from(bits))
    }

    /// Two lines through points in any unit, with y down: the target's and the attempt's.
    pub fn of_lines(lines: [Vec<[f64; 2]>; 2]) -> Self {
        const SPAN_PX: f64 = 400.0;
        const HALF_WIDTH_PX: i32 = 7;
        let range = |axis: usize| {
            lines.iter().flatten().fold([f64::MAX, f64::MIN], |[low, high], point| {
                [low.min(point[axis]), high.max(point[axis])]
            })
        };
        let ([left, right], [top, bottom]) = (range(0), range(1));
        let scale = SPAN_PX / (right - left).max(bottom - top).max(1e-9);
        let [target, drawn] = lines.map(|points| {
            let mut runs = Vec::new();
            for ends in points.array_windows::<2>() {
                let [from, to] = ends.map(|[x, y]| [(x - left) * scale, (y - top) * scale]);
                let dabs = ((to[0] - from[0]).abs().max((to[1] - from[1]).abs()) / 4.0) as i32 + 1;
                for dab in 0..dabs {
                    let [x, y] = [0, 1].map(|axis| {
                        (from[axis] + (to[axis] - from[axis]) * f64::from(dab) / f64::from(dabs))
                            as i32
                    });
                    runs.extend((y - HALF_WIDTH_PX..y + HALF_WIDTH_PX).step_by(3).map(|y| Run {
                        y,
                        left: x - HALF_WIDTH_PX,
                        right: x + HALF_WIDTH_PX,
                    }));
                }
            }
            runs
        });
        Self::new(&target, &drawn)
    }

    /// Whether a pixel is in the target, and whether it is drawn.
    pub fn layers_at(&self, x: usize, y: usize) -> [bool; 2] {
        let pixel = y * Self::SIDE_PX + x;
        [0, 1].map(|layer| self.0[pixel / 4] >> (pixel % 4 * 2 + layer) & 1 == 1)
    }
}
