//! Which pixels a dot and a line cover: those of pygame 2.6.1, quirks included.

use super::mask::{CANVAS_PX, Mask, Rect};

/// A line's bar covers this many pixels before and after its centre, on the minor axis.
const BAR_PX: (i32, i32) = (5, 6);
/// The dot is three boxes about its centre, as (half width, half height).
const DOT_BOXES_PX: [(i32, i32); 3] = [(1, 4), (3, 3), (4, 1)];
/// Larger boxes of new ink would hold too many blank pixels where a line is diagonal.
const MAX_DAMAGE_SIDE_PX: i32 = 26;

/// The ink on a turned board, with a record of where it last grew.
#[derive(Clone, Debug)]
pub struct Canvas {
    ink: Mask,
    damage: Vec<Rect>,
}

impl Canvas {
    pub fn blank() -> Self {
        Self { ink: Mask::blank(), damage: Vec::new() }
    }

    pub fn ink(&self) -> &Mask {
        &self.ink
    }

    /// Boxes that hold every pixel inked since `forget_damage`.
    pub fn damage(&self) -> &[Rect] {
        &self.damage
    }

    pub fn forget_damage(&mut self) {
        self.damage.clear();
    }

    pub fn dot(&mut self, [x, y]: [i32; 2]) {
        for (across, down) in DOT_BOXES_PX {
            self.fill(Rect {
                left: x - across,
                top: y - down,
                right: x + across - 1,
                bottom: y + down - 1,
            });
        }
    }

    /// A line is a row of bars, one for each pixel along the axis on which it is longer.
    pub fn line(&mut self, from: [i32; 2], to: [i32; 2]) {
        let Some([start, end]) = clip(from, to) else { return };
        let delta = [to[0] - from[0], to[1] - from[1]];
        let sign = delta.map(|d| if d > 0 { 1 } else { -1 });
        let major = usize::from(delta[0].abs() <= delta[1].abs());
        let minor = 1 - major;
        // The slope stays that of the unclipped line.
        let (long, short) = (delta[major].abs(), delta[minor].abs());
        let on_canvas = |coordinate: i32| (0..CANVAS_PX).contains(&coordinate);

        let mut point = start;
        let mut remainder = (long - 1) / 2;
        let mut passed_end = false;
        loop {
            let (before, after) = (point[minor] - BAR_PX.0, point[minor] + BAR_PX.1);
            self.fill(if major == 0 {
                Rect { left: point[0], top: before, right: point[0], bottom: after }
            } else {
                Rect { left: before, top: point[1], right: after, bottom: point[1] }
            });
            passed_end |= (0..2).all(|axis| (point[axis] - end[axis]) * sign[axis] >= 0);
            // Past the clipped end the line goes on while it shows. If rounding carried it past
            // the true end as well, the equality never holds and it runs to the far edge.
            let shows = on_canvas(point[major]) && (on_canvas(before) || on_canvas(after));
            if passed_end && (point[major] == to[major] || !shows) {
                return;
            }
            point[major] += sign[major];
            if !on_canvas(point[major]) {
                return;
            }
            remainder += short;
            if remainder >= long {
                remainder -= long;
                point[minor] += sign[minor];
            }
        }
    }

    #[inline]
    fn fill(&mut self, rect: Rect) {
        if !self.ink.fill(rect) {
            return;
        }
        match self.damage.last_mut() {
            Some(last) if last.union(rect).longer_side_px() <= MAX_DAMAGE_SIDE_PX => {
                *last = last.union(rect);
            }
            _ => self.damage.push(rect),
        }
    }
}

/// The part of a centre line within the closed square 0..=512, which is one more than the canvas.
fn clip(from: [i32; 2], to: [i32; 2]) -> Option<[[i32; 2]; 2]> {
    let delta = [0, 1].map(|axis| f64::from(to[axis] - from[axis]));
    let (mut enters, mut leaves) = (0.0_f64, 1.0_f64);
    for (start, delta) in from.into_iter().zip(delta) {
        if delta != 0.0 {
            let [a, b] = [0, CANVAS_PX].map(|edge| f64::from(edge - start) / delta);
            enters = enters.max(a.min(b));
            leaves = leaves.min(a.max(b));
        } else if !(0..=CANVAS_PX).contains(&start) {
            return None;
        }
    }
    let round_away = |z: f64| (if z < 0.0 { z - 0.5 } else { z + 0.5 }) as i32;
    let point_at = |t: f64| [0, 1].map(|axis| from[axis] + round_away(delta[axis] * t));
    (enters <= leaves).then(|| [point_at(enters), point_at(leaves)])
}
