//! The whiteboard as a model sees it. It is drawn on the processor, and only where ink is new.

use glam::DVec2;
use sim_core::draw::{CANVAS_PX, Mask};

pub const SIDE_PX: usize = 224;
const CANVAS_PER_PIXEL: f64 = CANVAS_PX as f64 / SIDE_PX as f64;
const HALF_BOARD_PX: f64 = 175.0;
const PEN_RADIUS_PX: f64 = 15.0;
/// No ink is farther from the pen's way.
const INK_REACH_PX: f64 = 9.0;

type Rgb = [u8; 3];
const INK: Rgb = [0, 0, 255];
const PEN: Rgb = [48, 156, 54];

pub struct BoardPicture {
    backdrop: Vec<Rgb>,
    inked: Vec<Rgb>,
}

impl BoardPicture {
    pub fn blank(angle_rad: f64) -> Self {
        let board_from_canvas = DVec2::from_angle(-angle_rad);
        let colour = |(_, centre_px): (usize, DVec2)| {
            let at = board_from_canvas.rotate(centre_px - f64::from(CANVAS_PX) / 2.0);
            let (far, out_px) = (at.abs(), at.abs().max_element() - HALF_BOARD_PX);
            let guide_px = far.min_element().min((far.x - far.y).abs() / 2f64.sqrt()).max(out_px);
            let edge = if -at.y > far.x { [255, 0, 0] } else { [0; 3] };
            let ground = mix([255; 3], [211; 3], share_within(guide_px, 1.0));
            mix(ground, edge, share_within(out_px.abs(), 3.0))
        };
        let backdrop: Vec<_> = pixels(DVec2::ZERO, DVec2::INFINITY).map(colour).collect();
        Self { inked: backdrop.clone(), backdrop }
    }

    /// After the pen was down from one place to the other.
    pub fn catch_up(&mut self, ink: &Mask, way_px: [[f64; 2]; 2]) {
        let [from, to] = way_px.map(DVec2::from);
        let (low, high) = (from.min(to) - INK_REACH_PX, from.max(to) + INK_REACH_PX);
        // A line that the canvas clips may run on past its end.
        let is_clipped = low.min_element() < 0.0 || high.max_element() > f64::from(CANVAS_PX);
        let (low, high) = if is_clipped { (DVec2::ZERO, DVec2::INFINITY) } else { (low, high) };
        for (at, centre_px) in pixels(low, high) {
            let is_inked = |corner: &[f64; 2]| {
                let point = centre_px + DVec2::from(*corner) * CANVAS_PER_PIXEL / 4.0;
                ink.contains(point.x as i32, point.y as i32)
            };
            let corners = [[-1.0, -1.0], [1.0, -1.0], [-1.0, 1.0], [1.0, 1.0]];
            let count = corners.into_iter().filter(is_inked).count();
            if count > 0 {
                self.inked[at] = mix(self.backdrop[at], INK, count as f64 / 4.0);
            }
        }
    }

    pub fn with_pen(&self, pen_px: [f64; 2]) -> Vec<u8> {
        let (mut picture, pen_px) = (self.inked.clone(), DVec2::from(pen_px));
        for (at, centre_px) in pixels(pen_px - PEN_RADIUS_PX, pen_px + PEN_RADIUS_PX) {
            let share = share_within(centre_px.distance(pen_px), PEN_RADIUS_PX);
            picture[at] = mix(picture[at], PEN, share);
        }
        picture.into_flattened()
    }
}

/// Those that touch a box on the canvas, each with its centre there.
fn pixels(low_px: DVec2, high_px: DVec2) -> impl Iterator<Item = (usize, DVec2)> {
    let span = |low: f64, high: f64| {
        let end = (high / CANVAS_PER_PIXEL + 2.0).min(SIDE_PX as f64);
        (low / CANVAS_PER_PIXEL - 1.0) as usize..end as usize
    };
    let columns = span(low_px.x, high_px.x);
    span(low_px.y, high_px.y).flat_map(move |row| {
        columns.clone().map(move |column| {
            (
                row * SIDE_PX + column,
                (DVec2::new(column as f64, row as f64) + 0.5) * CANVAS_PER_PIXEL,
            )
        })
    })
}

/// How much of a pixel a shape covers that reaches so far.
fn share_within(distance_px: f64, reach_px: f64) -> f64 {
    ((reach_px - distance_px) / CANVAS_PER_PIXEL + 0.5).clamp(0.0, 1.0)
}

fn mix(under: Rgb, over: Rgb, share: f64) -> Rgb {
    if share == 0.0 {
        return under;
    }
    std::array::from_fn(|at| {
        (f64::from(under[at]) * (1.0 - share) + f64::from(over[at]) * share + 0.5) as u8
    })
}
