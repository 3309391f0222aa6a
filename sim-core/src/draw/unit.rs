//! Recount's own drawing units: a seeded family of shapes, and the scripts that draw them.

use std::f64::consts::{FRAC_PI_4, PI, TAU};

use glam::DVec2;

use super::recording::{FinalInk, Recording};
use crate::duel::Generator;
use crate::duel::perturbation::{BoardStart, MIN_TURN_RAD, rounded};

const CENTRE_PX: DVec2 = DVec2::splat(256.0);
/// Every shape fits in this circle, which stays on the board however that is turned.
const RADIUS_PX: [f64; 2] = [85.0, 140.0];
const MIN_PEN_GAP_PX: f64 = 60.0;
const STRIDE_PX: f64 = 9.0;
/// For the pen to catch up with its goal: at the start of a stroke, and at a corner or the end.
const WAITS: [usize; 2] = [10, 3];
const SHARP_COS: f64 = 0.8;
pub const SHAPES: [&str; 9] =
    ["polygon", "star", "ellipse", "spiral", "zigzag", "wave", "arrow", "cross", "flower"];

type Stroke = Vec<DVec2>;

#[derive(Clone, Debug)]
pub struct Unit {
    pub shape: &'static str,
    pub demonstration: Recording,
    /// Turned from the demonstration's by at least 15 degrees, with the pen elsewhere.
    pub start: BoardStart,
}

/// Scripted. Each sees the demonstration and the board's angle, and nothing else.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Entrant {
    Expert,
    /// Misplaces its drawing by a few pixels, and so is often near the limit.
    Shaky,
    /// Repeats the demonstration's actions without turning them.
    Replay,
    Idle,
}

impl Unit {
    pub fn draw(seed: u32) -> Self {
        let mut generator = Generator::new(&["whiteboard", &seed.to_string()]);
        let shape = SHAPES[generator.below(SHAPES.len() as u64) as usize];
        let strokes = strokes_of(shape, &mut generator);
        let size =
            heading(generator.uniform(0.0, TAU)) * generator.uniform(RADIUS_PX[0], RADIUS_PX[1]);
        // Squashed, no shape looks the same turned.
        let squash = DVec2::new(1.0, generator.uniform(0.55, 0.75));
        let mut board = || BoardStart {
            angle_rad: rounded(generator.uniform(-FRAC_PI_4, FRAC_PI_4), 6),
            cursor_px: [(); 2].map(|()| (50 + generator.below(401)) as f64),
        };
        let shown = board();
        let is_elsewhere = |it: &BoardStart| {
            (it.angle_rad - shown.angle_rad).abs() >= MIN_TURN_RAD
                && DVec2::from(it.cursor_px).distance(shown.cursor_px.into()) >= MIN_PEN_GAP_PX
        };
        let start = std::iter::repeat_with(board).find(is_elsewhere).unwrap_or(shown);
        let on_board = |point: &DVec2| {
            CENTRE_PX + heading(shown.angle_rad).rotate(size.rotate(*point * squash))
        };
        let moves = strokes
            .iter()
            .flat_map(|stroke| trace(&stroke.iter().map(on_board).collect::<Vec<_>>()));
        Self { shape, demonstration: recording(shown, moves), start }
    }

    pub fn attempt(&self, entrant: Entrant) -> Recording {
        let shown =
            self.demonstration.actions().iter().map(|it| (DVec2::from(it.goal_px), it.pen_down));
        let turn = heading(self.start.angle_rad - self.demonstration.board_angle_rad());
        let mut luck = Generator::new(&["shaky", &self.start.angle_rad.to_bits().to_string()]);
        let slip_px = match entrant {
            Entrant::Shaky => heading(luck.uniform(0.0, TAU)) * luck.uniform(6.0, 15.0),
            _ => DVec2::ZERO,
        };
        match entrant {
            Entrant::Expert | Entrant::Shaky => recording(
                self.start,
                shown.map(|(goal_px, is_down)| {
                    (CENTRE_PX + turn.rotate(goal_px - CENTRE_PX) + slip_px, is_down)
                }),
            ),
            Entrant::Replay => recording(self.start, shown),
            Entrant::Idle => {
                recording(self.start, shown.map(|_| (self.start.cursor_px.into(), false)))
            }
        }
    }
}

fn heading(angle_rad: f64) -> DVec2 {
    let (sin, cos) = libm::sincos(angle_rad);
    DVec2::new(cos, sin)
}

/// Goals are whole sixteenths of a pixel, which every format stores exactly.
fn recording(start: BoardStart, moves: impl Iterator<Item = (DVec2, bool)>) -> Recording {
    let action = |(goal_px, is_down): (DVec2, bool)| {
        let [x, y] = goal_px.to_array().map(|px| libm::round(16.0 * px) / 16.0);
        [x, y, is_down.into()]
    };
    let actions: Vec<_> = moves.map(action).collect();
    Recording::new(start.angle_rad, start.cursor_px, &actions, FinalInk::AllActions)
        .expect("a shape is short, and on the board")
}

fn trace(stroke: &[DVec2]) -> Vec<(DVec2, bool)> {
    let mut moves = vec![(stroke[0], false); WAITS[0]];
    moves.push((stroke[0], true));
    let mut ahead_px = STRIDE_PX;
    for (at, &[from, to]) in stroke.array_windows().enumerate() {
        let (way_px, length_px) = (to - from, from.distance(to));
        while ahead_px < length_px {
            moves.push((from + way_px * ahead_px / length_px, true));
            ahead_px += STRIDE_PX;
        }
        ahead_px -= length_px;
        let is_smooth = |next: &DVec2| (*next - to).normalize().dot(way_px / length_px) > SHARP_COS;
        if !stroke.get(at + 2).is_some_and(is_smooth) {
            moves.extend([(to, true); WAITS[1]]);
        }
    }
    moves
}

/// Within the unit circle.
fn strokes_of(shape: &str, generator: &mut Generator) -> Vec<Stroke> {
    let (count, share) = (3 + generator.below(4) as u32, generator.uniform(0.4, 0.7));
    let times = f64::from(count);
    let curve = |pieces: u32, point: &dyn Fn(f64) -> DVec2| -> Stroke {
        (0..=pieces).map(|piece| point(f64::from(piece) / f64::from(pieces))).collect()
    };
    let line = |points: &[[f64; 2]]| points.iter().map(|&point| point.into()).collect();
    let across = |t: f64, y: f64| DVec2::new(1.4 * t - 0.7, share * y);
    match shape {
        "polygon" => vec![curve(count, &|t| heading(TAU * t))],
        "star" => {
            let radius = |t: f64| 0.7 + 0.3 * libm::cos(TAU * (times + 1.0) * t);
            vec![curve(2 * count + 2, &|t| heading(TAU * t) * radius(t))]
        }
        "ellipse" => vec![curve(48, &|t| heading(TAU * t))],
        "spiral" => vec![curve(96, &|t| heading(TAU * (1.0 + 2.0 * share) * t) * (1.0 - 0.8 * t))],
        "zigzag" => vec![curve(count, &|t| across(t, libm::cos(PI * times * t)))],
        "wave" => vec![curve(96, &|t| across(t, libm::sin(PI * (times - 1.0) * t)))],
        "arrow" => {
            vec![line(&[[-1.0, 0.0], [1.0, 0.0]]), line(&[[0.4, -share], [1.0, 0.0], [0.4, share]])]
        }
        "cross" => vec![line(&[[-1.0, 0.0], [1.0, 0.0]]), line(&[[0.3, -share], [0.3, share]])],
        _ => vec![curve(144, &|t| heading(TAU * t) * (0.72 + 0.28 * libm::cos(TAU * times * t)))],
    }
}
