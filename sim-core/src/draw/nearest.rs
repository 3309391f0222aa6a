//! Exact distances from the pixels of an 8 x 8 tile to the nearest pixel of a set.
//!
//! Squared distances are integers, and sums go lane by lane in a fixed order, so every
//! instruction set gives the same bits. Functions over `Simd` must be inlined into a
//! `dispatch!` to be compiled for the processor at hand.

use std::ops::Range;

use fearless_simd::{f32x8, f64x4, i32x8, prelude::*};

use super::mask::{CANVAS_PX, Rect, Run};

pub const TILE_PX: i32 = 8;
pub const TILE_COUNT: usize = (CANVAS_PX / TILE_PX).pow(2) as usize;
/// Farther than any two pixels are apart, and exact as an `f32`.
const UNREACHED: i32 = 1 << 20;

/// The position in reading order of the tile that holds a pixel.
#[inline(always)]
pub fn tile_number(x: i32, y: i32) -> usize {
    (y / TILE_PX * (CANVAS_PX / TILE_PX) + x / TILE_PX) as usize
}

/// A set of pixels, as runs in small groups that a search can pass over at once.
#[derive(Clone, Debug, Default)]
pub struct Patches {
    runs: Vec<Run>,
    patches: Vec<(Rect, Range<usize>)>,
}

impl Patches {
    /// Becomes the set of these runs, keeping its memory.
    pub fn regroup(&mut self, runs: &[Run]) {
        self.runs.clear();
        self.patches.clear();
        self.runs.extend_from_slice(runs);
        let cell = |run: &Run| (run.y >> 3) << 8 | (run.left + run.right) >> 6;
        self.runs.sort_unstable_by_key(cell);
        let mut start = 0;
        for group in self.runs.chunk_by(|a, b| cell(a) == cell(b)) {
            let bounds = group.iter().fold(group[0].bounds(), |all, run| all.union(run.bounds()));
            self.patches.push((bounds, start..start + group.len()));
            start += group.len();
        }
    }

    pub fn runs(&self) -> &[Run] {
        &self.runs
    }

    pub fn bounds(&self) -> Option<Rect> {
        self.patches.iter().map(|(bounds, _)| *bounds).reduce(Rect::union)
    }
}

/// For each wanted pixel of a tile, the squared distance to the nearest pixel seen so far.
/// The other pixels hold 0, which no minimum changes and no sum notices.
#[derive(Clone, Debug)]
pub struct Tile {
    squared: [[i32; 8]; 8],
    origin: [i32; 2],
    wanted: Rect,
    farthest_squared: i32,
}

impl Tile {
    /// The tile that holds pixel (x, y), wanting that pixel alone.
    pub fn of_pixel(x: i32, y: i32) -> Self {
        let run = Run { y, left: x, right: x };
        let origin = [x, y].map(|coordinate| coordinate / TILE_PX * TILE_PX);
        let mut tile = Self {
            squared: [[0; 8]; 8],
            origin,
            wanted: run.bounds(),
            farthest_squared: UNREACHED,
        };
        tile.want(run);
        tile
    }

    /// The tile that holds pixel (x, y), wanting all its pixels.
    pub fn whole(x: i32, y: i32) -> Self {
        let tile = Self::of_pixel(x, y);
        let [left, top] = tile.origin;
        let wanted = Rect { left, top, right: left + TILE_PX - 1, bottom: top + TILE_PX - 1 };
        Self { squared: [[UNREACHED; 8]; 8], wanted, ..tile }
    }

    /// Adds pixels that lie within this tile, before any call of `approach`.
    pub fn want(&mut self, run: Run) {
        self.wanted = self.wanted.union(run.bounds());
        self.squared[run.y as usize % 8][run.left as usize % 8..=run.right as usize % 8]
            .fill(UNREACHED);
    }

    #[inline(always)]
    pub fn distance_px(&self, x: i32, y: i32) -> f64 {
        f64::from(self.squared[y as usize % 8][x as usize % 8]).sqrt()
    }

    /// Whether anything within `bounds` could be nearer to a wanted pixel than what it has seen.
    #[inline(always)]
    pub fn could_gain_from(&self, bounds: Rect) -> bool {
        self.wanted.squared_gap(bounds) < self.farthest_squared
    }

    /// Takes in more pixels, and tells whether any distance fell.
    #[inline(always)]
    pub fn approach<S: Simd>(&mut self, simd: S, pixels: &Patches) -> bool {
        // The nearest patch goes first, since it rules out most of the others.
        let gap = |index: &usize| self.wanted.squared_gap(pixels.patches[*index].0);
        let Some(nearest) = (0..pixels.patches.len()).min_by_key(gap) else { return false };
        let (before, from_nearest) = pixels.patches.split_at(nearest);
        let mut fell = false;
        for patches in [from_nearest, before] {
            for (bounds, runs) in patches {
                if self.could_gain_from(*bounds) {
                    fell |= self.approach_runs(simd, &pixels.runs[runs.clone()]);
                }
            }
        }
        fell
    }

    #[inline(always)]
    fn approach_runs<S: Simd>(&mut self, simd: S, runs: &[Run]) -> bool {
        let [left, top] = self.origin;
        let xs = i32x8::from_slice(simd, &[0, 1, 2, 3, 4, 5, 6, 7]) + left;
        let mut rows = [xs; 8];
        for (row, stored) in rows.iter_mut().zip(&self.squared) {
            *row = i32x8::from_slice(simd, stored);
        }
        for run in runs {
            let across = xs - xs.max(run.left).min(run.right);
            let down = top - run.y;
            // From one row to the next, down^2 grows by 2 * down + 1.
            let mut squared = across * across + down * down;
            let mut growth = i32x8::splat(simd, 2 * down + 1);
            for row in &mut rows {
                *row = row.min(squared);
                squared += growth;
                growth += 2;
            }
        }
        let (mut farthest, mut fall) = (i32x8::splat(simd, 0), i32x8::splat(simd, 0));
        for (row, stored) in rows.into_iter().zip(&mut self.squared) {
            farthest = farthest.max(row);
            fall |= row ^ i32x8::from_slice(simd, stored);
            row.store_slice(stored);
        }
        self.farthest_squared = farthest.reduce_max();
        fall.simd_gt(0).any_true()
    }

    /// The sum of the wanted pixels' distances.
    #[inline(always)]
    pub fn total_px<S: Simd>(&self, simd: S) -> f64 {
        let mut sums = f64x4::splat(simd, 0.0);
        for row in &self.squared[self.wanted.top as usize % 8..=self.wanted.bottom as usize % 8] {
            let (low, high) = i32x8::from_slice(simd, row).to_float::<f32x8<S>>().widen();
            sums += low.sqrt() + high.sqrt();
        }
        (sums[0] + sums[1]) + (sums[2] + sums[3])
    }
}

/// Cuts a run at the edges of tiles.
#[inline(always)]
pub fn split_at_tiles(run: Run) -> impl Iterator<Item = Run> {
    (run.left / TILE_PX..run.right / TILE_PX + 1).map(move |column| Run {
        y: run.y,
        left: run.left.max(column * TILE_PX),
        right: run.right.min(column * TILE_PX + TILE_PX - 1),
    })
}
