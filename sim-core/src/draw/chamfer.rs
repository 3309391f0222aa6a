//! The symmetric Chamfer distance between a fixed target and a drawing that only grows.

use fearless_simd::{Level, Simd, dispatch};
use serde::{Deserialize, Serialize};

use super::mask::{Mask, Rect, Run};
use super::nearest::{Patches, TILE_COUNT, Tile, split_at_tiles, tile_number};
use super::recording::{FinalInk, Recording};
use super::upright::{Coverage, Upright};

/// The demonstrated strokes, upright.
#[derive(Clone, Debug)]
pub struct Target {
    pixels: Patches,
    pixel_count: u32,
}

impl Target {
    pub fn of(demonstration: &Recording) -> Self {
        let mut upright = Upright::blank(demonstration.board_angle_rad(), Coverage::Target);
        let mut runs = Vec::new();
        if let FinalInk::Picture(ink) = demonstration.final_ink() {
            upright.catch_up(ink, &[Rect::CANVAS], &mut runs);
        } else {
            let canvas = demonstration.replay(demonstration.inked_action_count()).canvas;
            upright.catch_up(canvas.ink(), canvas.damage(), &mut runs);
        }
        Self::from_runs(&runs)
    }

    pub fn from_mask(upright: &Mask) -> Self {
        Self::from_runs(&upright.runs())
    }

    fn from_runs(runs: &[Run]) -> Self {
        let mut pixels = Patches::default();
        pixels.regroup(runs);
        Self { pixels, pixel_count: runs.iter().map(|run| run.pixel_count()).sum() }
    }

    /// In no particular order.
    pub fn unordered_runs(&self) -> &[Run] {
        self.pixels.runs()
    }

    pub fn pixel_count(&self) -> u32 {
        self.pixel_count
    }
}

/// One pixel of a mask, and how far the nearest pixel of the other mask is.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct PixelDistance {
    pub x: u16,
    pub y: u16,
    /// For display. Infinite if the other mask is empty.
    pub distance_px: f32,
}

/// Both directed mean distances, kept up to date from each step's new pixels alone.
#[derive(Clone, Debug)]
pub struct Chamfer<'a> {
    target: &'a Target,
    /// From the target's pixels to the drawing, with each tile's total.
    to_drawn: Vec<(Tile, f64)>,
    to_drawn_slots: TileSlots,
    /// From any pixel to the target, worked out for a tile when the drawing first enters it.
    to_target: Vec<Tile>,
    to_target_slots: TileSlots,
    missed_total_px: f64,
    stray_total_px: f64,
    drawn_count: u32,
    fresh: Patches,
}

impl<'a> Chamfer<'a> {
    pub fn new(target: &'a Target) -> Self {
        let mut to_drawn = Vec::new();
        let mut to_drawn_slots = TileSlots::new();
        for piece in target.unordered_runs().iter().flat_map(|&run| split_at_tiles(run)) {
            let slot = to_drawn_slots.claim(piece);
            if slot == to_drawn.len() {
                to_drawn.push((Tile::of_pixel(piece.left, piece.y), f64::INFINITY));
            }
            to_drawn[slot].0.want(piece);
        }
        Self {
            target,
            to_drawn,
            to_drawn_slots,
            to_target: Vec::new(),
            to_target_slots: TileSlots::new(),
            missed_total_px: 0.0,
            stray_total_px: 0.0,
            drawn_count: 0,
            fresh: Patches::default(),
        }
    }

    /// Adds pixels to the drawing. None of them may be in it already.
    pub fn add(&mut self, fresh: &[Run]) {
        self.fresh.regroup(fresh);
        if let Some(bounds) = self.fresh.bounds() {
            dispatch!(Level::new(), simd => {
                self.update_missed(simd, bounds);
                self.update_stray(simd, fresh);
            });
        }
    }

    #[inline(always)]
    fn update_missed<S: Simd>(&mut self, simd: S, fresh_bounds: Rect) {
        // Summing afresh, not adding differences, keeps rounding errors from building up.
        let mut all_px = 0.0;
        for (tile, total_px) in &mut self.to_drawn {
            if tile.could_gain_from(fresh_bounds) && tile.approach(simd, &self.fresh) {
                *total_px = tile.total_px(simd);
            }
            all_px += *total_px;
        }
        self.missed_total_px = all_px;
    }

    #[inline(always)]
    fn update_stray<S: Simd>(&mut self, simd: S, fresh: &[Run]) {
        let mut step_px = 0.0;
        for &run in fresh {
            self.drawn_count += run.pixel_count();
            for piece in split_at_tiles(run) {
                let slot = self.to_target_slots.claim(piece);
                if slot == self.to_target.len() {
                    let mut tile = Tile::whole(piece.left, piece.y);
                    tile.approach(simd, &self.target.pixels);
                    self.to_target.push(tile);
                }
                let tile = &self.to_target[slot];
                step_px += (piece.left..piece.right + 1)
                    .map(|x| tile.distance_px(x, piece.y))
                    .sum::<f64>();
            }
        }
        self.stray_total_px += step_px;
    }

    pub fn drawn_count(&self) -> u32 {
        self.drawn_count
    }

    /// The mean distance from a target pixel to the drawing, and that from a drawn pixel to the
    /// target. The Chamfer distance is their sum. `None` while either mask is empty.
    pub fn directed_means_px(&self) -> Option<[f64; 2]> {
        self.is_finite().then(|| {
            [
                self.missed_total_px / f64::from(self.target.pixel_count),
                self.stray_total_px / f64::from(self.drawn_count),
            ]
        })
    }

    fn is_finite(&self) -> bool {
        self.target.pixel_count > 0 && self.drawn_count > 0
    }

    /// Every target pixel with its distance to the drawing.
    pub fn missed_pixels(&self) -> Vec<PixelDistance> {
        let tile_of = |piece| self.to_drawn_slots.find(piece).map(|slot| &self.to_drawn[slot].0);
        self.distances(self.target.unordered_runs(), tile_of)
    }

    /// Every pixel of `drawn`, the union of what was added, with its distance to the target.
    pub(super) fn stray_pixels(&self, drawn: &Mask) -> Vec<PixelDistance> {
        let tile_of = |piece| self.to_target_slots.find(piece).map(|slot| &self.to_target[slot]);
        self.distances(&drawn.runs(), tile_of)
    }

    fn distances<'t>(
        &self,
        runs: &[Run],
        tile_of: impl Fn(Run) -> Option<&'t Tile>,
    ) -> Vec<PixelDistance> {
        let mut pixels = Vec::new();
        for piece in runs.iter().flat_map(|&run| split_at_tiles(run)) {
            let tile = tile_of(piece).filter(|_| self.is_finite());
            pixels.extend((piece.left..=piece.right).map(|x| PixelDistance {
                x: x as u16,
                y: piece.y as u16,
                distance_px: tile.map_or(f32::INFINITY, |tile| tile.distance_px(x, piece.y) as f32),
            }));
        }
        pixels
    }
}

/// Numbers the tiles in use from 0, in the order of their first use.
#[derive(Clone, Debug)]
struct TileSlots {
    slot_by_tile: Vec<u16>,
    used: u16,
}

impl TileSlots {
    const NONE: u16 = u16::MAX;

    fn new() -> Self {
        Self { slot_by_tile: vec![Self::NONE; TILE_COUNT], used: 0 }
    }

    #[inline(always)]
    fn claim(&mut self, piece: Run) -> usize {
        let slot = &mut self.slot_by_tile[tile_number(piece.left, piece.y)];
        if *slot == Self::NONE {
            *slot = self.used;
            self.used += 1;
        }
        usize::from(*slot)
    }

    fn find(&self, piece: Run) -> Option<usize> {
        let slot = self.slot_by_tile[tile_number(piece.left, piece.y)];
        (slot != Self::NONE).then_some(usize::from(slot))
    }
}
