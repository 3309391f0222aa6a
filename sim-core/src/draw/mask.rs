//! Sets of canvas pixels, one bit each.

use serde::{Deserialize, Serialize};

/// The width and the height of the canvas.
pub const CANVAS_PX: i32 = 512;

pub(super) const WORDS_PER_ROW: usize = CANVAS_PX as usize / 64;
/// A blank word before each row, and a blank row above and below, let `quad` read past the edges.
const ROW_STRIDE_BYTES: usize = (WORDS_PER_ROW + 1) * 8;
const PADDED_BYTES: usize = (CANVAS_PX as usize + 2) * ROW_STRIDE_BYTES + 8;

/// A set of pixels of the canvas.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "Vec<Run>", into = "Vec<Run>")]
pub struct Mask {
    bytes: Box<[u8; PADDED_BYTES]>,
}

impl Mask {
    pub fn blank() -> Self {
        let bytes = vec![0; PADDED_BYTES].into_boxed_slice().try_into();
        Self { bytes: bytes.expect("the length is the array's") }
    }

    pub fn from_fn(mut is_set: impl FnMut(i32, i32) -> bool) -> Self {
        let mut mask = Self::blank();
        for y in 0..CANVAS_PX {
            for column in 0..WORDS_PER_ROW {
                let bit = |i: i32| u64::from(is_set(column as i32 * 64 + i, y)) << i;
                mask.set_word(column, y, (0..64).map(bit).sum());
            }
        }
        mask
    }

    /// False for any pixel off the canvas.
    pub fn contains(&self, x: i32, y: i32) -> bool {
        self.quad(x, y) & 1 == 1
    }

    /// The set's pixels, in reading order.
    pub fn runs(&self) -> Vec<Run> {
        let mut runs = Vec::new();
        for y in 0..CANVAS_PX {
            for column in 0..WORDS_PER_ROW {
                push_runs(&mut runs, column, y, self.word(column, y));
            }
        }
        runs
    }

    /// Sets the pixels of `rect` that are on the canvas, and tells whether any was clear.
    #[inline]
    pub fn fill(&mut self, rect: Rect) -> bool {
        let Some(rect) = rect.on_canvas() else { return false };
        let mut fresh = 0;
        for column in rect.left / 64..=rect.right / 64 {
            let first = (rect.left - column * 64).max(0);
            let last = (rect.right - column * 64).min(63);
            let bits = (u64::MAX << first) & (u64::MAX >> (63 - last));
            for y in rect.top..rect.bottom + 1 {
                let old = self.word(column as usize, y);
                fresh |= bits & !old;
                self.set_word(column as usize, y, old | bits);
            }
        }
        fresh != 0
    }

    /// Bits 0 to 3 are the pixels (x, y), (x + 1, y), (x, y + 1) and (x + 1, y + 1).
    #[inline(always)]
    pub(super) fn quad(&self, x: i32, y: i32) -> usize {
        if !(-1..CANVAS_PX).contains(&x) || !(-1..CANVAS_PX).contains(&y) {
            return 0;
        }
        let bit = (x + 64) as usize;
        let at = (y + 1) as usize * ROW_STRIDE_BYTES + bit / 8;
        let pair = |at: usize| {
            usize::from(u16::from_le_bytes([self.bytes[at], self.bytes[at + 1]])) >> (bit % 8) & 3
        };
        pair(at) | pair(at + ROW_STRIDE_BYTES) << 2
    }

    #[inline(always)]
    pub(super) fn word(&self, column: usize, y: i32) -> u64 {
        u64::from_le_bytes(self.bytes.as_chunks().0[word_index(column, y)])
    }

    #[inline(always)]
    pub(super) fn set_word(&mut self, column: usize, y: i32, word: u64) {
        self.bytes.as_chunks_mut().0[word_index(column, y)] = word.to_le_bytes();
    }
}

#[inline(always)]
fn word_index(column: usize, y: i32) -> usize {
    (y as usize + 1) * (WORDS_PER_ROW + 1) + column + 1
}

impl From<Vec<Run>> for Mask {
    fn from(runs: Vec<Run>) -> Self {
        let mut mask = Self::blank();
        for run in runs {
            mask.fill(run.bounds());
        }
        mask
    }
}

impl From<Mask> for Vec<Run> {
    fn from(mask: Mask) -> Self {
        mask.runs()
    }
}

/// Appends the runs of one word of a row, joining the first to a run that it continues.
#[inline]
pub(super) fn push_runs(runs: &mut Vec<Run>, column: usize, y: i32, mut word: u64) {
    while word != 0 {
        let start = word.trailing_zeros();
        let length = (word >> start).trailing_ones();
        word &= word.wrapping_add(1 << start);
        let left = (column as u32 * 64 + start) as i32;
        let right = left + length as i32 - 1;
        match runs.last_mut() {
            Some(last) if last.y == y && last.right + 1 == left => last.right = right,
            _ => runs.push(Run { y, left, right }),
        }
    }
}

/// Neighbouring pixels of one row, both ends included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Run {
    pub y: i32,
    pub left: i32,
    pub right: i32,
}

impl Run {
    pub fn pixel_count(self) -> u32 {
        (self.right - self.left + 1) as u32
    }

    pub fn bounds(self) -> Rect {
        Rect { left: self.left, top: self.y, right: self.right, bottom: self.y }
    }
}

/// A box of pixels, all four edges included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rect {
    pub left: i32,
    pub top: i32,
    pub right: i32,
    pub bottom: i32,
}

impl Rect {
    pub const CANVAS: Self = Self { left: 0, top: 0, right: CANVAS_PX - 1, bottom: CANVAS_PX - 1 };

    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self {
            left: self.left.min(other.left),
            top: self.top.min(other.top),
            right: self.right.max(other.right),
            bottom: self.bottom.max(other.bottom),
        }
    }

    #[inline]
    pub fn longer_side_px(self) -> i32 {
        (self.right - self.left).max(self.bottom - self.top) + 1
    }

    #[inline]
    pub(super) fn on_canvas(self) -> Option<Self> {
        let rect = Self {
            left: self.left.max(0),
            top: self.top.max(0),
            right: self.right.min(CANVAS_PX - 1),
            bottom: self.bottom.min(CANVAS_PX - 1),
        };
        (rect.left <= rect.right && rect.top <= rect.bottom).then_some(rect)
    }

    /// No pixel of one box is nearer than this to a pixel of the other.
    #[inline(always)]
    pub(super) fn squared_gap(self, other: Self) -> i32 {
        let x = (self.left - other.right).max(other.left - self.right).max(0);
        let y = (self.top - other.bottom).max(other.top - self.bottom).max(0);
        x * x + y * y
    }
}
