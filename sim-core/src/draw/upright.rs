//! Turning a canvas upright, as OpenCV 4.11's bilinear `warpAffine` does, but only near new ink.

use std::f64::consts::PI;

use super::mask::{CANVAS_PX, Mask, Rect, Run, WORDS_PER_ROW, push_runs};
use super::world::nearest_even;

const CENTRE_PX: f64 = 256.0;

/// How much of an upright pixel must be ink for it to count. The two masks differ in this.
#[derive(Clone, Copy, Debug)]
pub enum Coverage {
    /// An attempt's pixel: at most 2 of its 1024 parts are blank.
    Drawn,
    /// A demonstration's pixel: at most 202 are.
    Target,
}

/// Indexed by a `Mask::quad` and the y fraction; bit u tells whether x fraction u is ink enough.
type CoverageTable = [[u32; 32]; 16];

static DRAWN: CoverageTable = coverage_table(2);
static TARGET: CoverageTable = coverage_table(202);

const fn coverage_table(max_blank_weight: usize) -> CoverageTable {
    let mut table = [[0; 32]; 16];
    let mut index = 0;
    while index < 16 * 32 * 32 {
        let (quad, w, u) = (index >> 10, index >> 5 & 31, index & 31);
        let upper = (quad & 1) * (32 - u) + (quad >> 1 & 1) * u;
        let lower = (quad >> 2 & 1) * (32 - u) + (quad >> 3) * u;
        if 1024 - upper * (32 - w) - lower * w <= max_blank_weight {
            table[quad][w] |= 1 << u;
        }
        index += 1;
    }
    table
}

/// The upright mask of a canvas whose ink only grows.
#[derive(Clone, Debug)]
pub struct Upright {
    mask: Mask,
    /// Upright pixels that new ink may have reached. Blank between calls.
    suspects: Mask,
    canvas_from_upright: Turn,
    coverage: &'static CoverageTable,
}

impl Upright {
    pub fn blank(board_angle_rad: f64, coverage: Coverage) -> Self {
        Self {
            mask: Mask::blank(),
            suspects: Mask::blank(),
            canvas_from_upright: Turn::new(board_angle_rad),
            coverage: match coverage {
                Coverage::Drawn => &DRAWN,
                Coverage::Target => &TARGET,
            },
        }
    }

    pub fn mask(&self) -> &Mask {
        &self.mask
    }

    /// Takes in the `ink` that is new within `damage`, and appends the pixels gained to `fresh`.
    pub fn catch_up(&mut self, ink: &Mask, damage: &[Rect], fresh: &mut Vec<Run>) {
        let reaches = damage.iter().filter_map(|&rect| self.canvas_from_upright.reach(rect));
        let marked = reaches.inspect(|&reach| _ = self.suspects.fill(reach));
        let Some(area) = marked.reduce(Rect::union) else { return };

        for y in area.top..area.bottom + 1 {
            let row_terms = self.canvas_from_upright.row_terms(y);
            for column in area.left as usize / 64..=area.right as usize / 64 {
                let suspects = self.suspects.word(column, y);
                if suspects == 0 {
                    continue;
                }
                let old = self.mask.word(column, y);
                let gained = self.covered(ink, column, row_terms, suspects & !old);
                self.suspects.set_word(column, y, 0);
                self.mask.set_word(column, y, old | gained);
                push_runs(fresh, column, y, gained);
            }
        }
    }

    /// Which of the `pixels` of one word of a row are ink enough.
    #[inline]
    fn covered(&self, ink: &Mask, column: usize, row_terms: [i32; 2], mut pixels: u64) -> u64 {
        let column_terms = &self.canvas_from_upright.column_terms[column];
        let mut covered = 0;
        while pixels != 0 {
            let bit = pixels.trailing_zeros() as usize;
            pixels &= pixels - 1;
            // In 1/32 of a canvas pixel.
            let x = (column_terms[bit][0] + row_terms[0]) >> 5;
            let y = (column_terms[bit][1] + row_terms[1]) >> 5;
            let fractions = self.coverage[ink.quad(x >> 5, y >> 5)][y as usize & 31];
            covered |= u64::from(fractions >> (x & 31) & 1) << bit;
        }
        covered
    }
}

/// Where an upright pixel reads the canvas, in 1/1024 px: a term for its column plus a term for
/// its row, which OpenCV rounds separately.
#[derive(Clone, Debug)]
struct Turn {
    cos: f64,
    sin: f64,
    offset_px: [f64; 2],
    column_terms: Box<[[[i32; 2]; 64]; WORDS_PER_ROW]>,
}

impl Turn {
    fn new(board_angle_rad: f64) -> Self {
        // The official code goes through degrees and inverts a matrix; both move the last bits.
        let angle_rad = (board_angle_rad * (180.0 / PI)) * (PI / 180.0);
        let (s, c) = (libm::sin(angle_rad), libm::cos(angle_rad));
        let e = (1.0 - c) * CENTRE_PX - s * CENTRE_PX;
        let f = s * CENTRE_PX + (1.0 - c) * CENTRE_PX;
        let inverse_determinant = 1.0 / (c * c + s * s);
        let (cos, sin) = (c * inverse_determinant, s * inverse_determinant);

        let mut column_terms = Box::new([[[0; 2]; 64]; WORDS_PER_ROW]);
        for (terms, x) in column_terms.as_flattened_mut().iter_mut().zip(0..CANVAS_PX) {
            *terms = [cos, sin].map(|factor| nearest_even(factor * f64::from(x) * 1024.0));
        }
        Self { cos, sin, offset_px: [-cos * e + sin * f, -sin * e - cos * f], column_terms }
    }

    #[inline]
    fn row_terms(&self, y: i32) -> [i32; 2] {
        let y = f64::from(y);
        [-self.sin * y + self.offset_px[0], self.cos * y + self.offset_px[1]]
            .map(|term| nearest_even(term * 1024.0) + 16)
    }

    /// A box around every upright pixel that reads any part of `rect` of the canvas.
    fn reach(&self, rect: Rect) -> Option<Rect> {
        // A pixel is read from less than 1 px away, and positions are rounded to 1/32 px.
        let half_side = |low: i32, high: i32| f64::from(high - low) / 2.0 + 1.05;
        let middle = |low: i32, high: i32| f64::from(low + high) / 2.0 - CENTRE_PX;
        let (x, half_width) = (middle(rect.left, rect.right), half_side(rect.left, rect.right));
        let (y, half_height) = (middle(rect.top, rect.bottom), half_side(rect.top, rect.bottom));
        let span = |along_x: f64, along_y: f64| {
            let centre = CENTRE_PX + along_x * x + along_y * y;
            let half = along_x.abs() * half_width + along_y.abs() * half_height;
            (nearest_even(centre - half + 0.5), nearest_even(centre + half - 0.5))
        };
        let ((left, right), (top, bottom)) = (span(self.cos, self.sin), span(-self.sin, self.cos));
        Rect { left, top, right, bottom }.on_canvas()
    }
}
