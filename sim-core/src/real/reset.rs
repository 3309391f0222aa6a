//! The simulator puts an object that has left the table back at its default pose, and logs no event.

use glam::DVec3;

use super::STEP_SECS;
use super::log::Log;
use super::world::TABLE_M;
use crate::scene::GRAVITY_M_PER_SEC2;

/// An object is put back if it is below the first, or below the second on the shelf's side.
const LOWEST_M: [f64; 2] = [0.08, 0.29];
const SHELF_SIDE_M: f64 = 0.11;
/// No reset moves an object less.
const MIN_LEAP_M: f64 = 0.15;
/// What a knock between two rows may add to an object's speed.
const KNOCK_M_PER_SEC: f64 = 1.0;
/// It may be put down inside the arm or another object, and thrown out of that.
const THROW_M_PER_SEC: f64 = 4.0;
const ON_THE_SPOT_M: f64 = 0.015;
const MAX_THROW_M: f64 = 0.25;
/// How far past the table's edge a centre has to be for the object to fall, at the least.
const EDGE_M: f64 = -0.01;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Reset {
    /// A position in the log's objects.
    pub object: usize,
    /// The first row after it.
    pub row: usize,
    /// How many steps were done when it fired, going by how far the object has dropped since.
    pub step: u32,
    /// Where the object last was on the table or above it.
    pub left_from_m: DVec3,
}

/// Whether the simulator puts an object back from here.
pub fn is_out_of_bounds(place_m: DVec3) -> bool {
    place_m.z < LOWEST_M[usize::from(place_m.x > SHELF_SIDE_M)]
}

/// Each leap to the default pose by an object that could have gone out of bounds since the row
/// before. Any other leap is left for screening to find.
pub fn resets(log: &Log) -> Vec<Reset> {
    let rows = 1..log.steps().len();
    rows.flat_map(|row| {
        (0..log.objects().len()).filter_map(move |object| reset_at(log, row, object))
    })
    .collect()
}

fn reset_at(log: &Log, row: usize, object: usize) -> Option<Reset> {
    let at = |row| log.pose(row, object).position_m;
    let (before_m, after_m) = (at(row - 1), at(row));
    if before_m.distance_squared(after_m) < MIN_LEAP_M * MIN_LEAP_M {
        return None;
    }
    let secs_to = |row: usize| f64::from(log.steps()[row] - log.steps()[row - 1]) * STEP_SECS;
    let (secs, default_m) = (secs_to(row), log.objects()[object].default_pose().position_m);
    let velocity = if row > 1 { (before_m - at(row - 2)) / secs_to(row - 1) } else { DVec3::ZERO };
    let sideways_m = (velocity.truncate().length() + KNOCK_M_PER_SEC) * secs;
    let lowest_m =
        before_m.z + (velocity.z.min(0.0) - KNOCK_M_PER_SEC - GRAVITY_M_PER_SEC2 * secs) * secs;
    let could_fall =
        past_edge_m(before_m) + sideways_m > EDGE_M || before_m.z < TABLE_M[1].z + 0.03;
    let has_fallen = before_m.z < TABLE_M[1].z && past_edge_m(before_m) > 0.0;
    let could_leave = has_fallen
        || (could_fall && lowest_m < LOWEST_M[usize::from(before_m.x + sideways_m > SHELF_SIDE_M)]);

    let dropped_m = (default_m.z - after_m.z).clamp(0.0, GRAVITY_M_PER_SEC2 * secs * secs);
    let thrown_m = after_m.distance(default_m - dropped_m * DVec3::Z);
    // One that was merely batted about may land anywhere, so far from the spot it must have been lost.
    let is_lost = before_m.z < LOWEST_M[1] || (past_edge_m(before_m) > 0.0 && velocity.z < 0.0);
    let allowed_m = if is_lost {
        (ON_THE_SPOT_M + THROW_M_PER_SEC * secs).min(MAX_THROW_M)
    } else {
        ON_THE_SPOT_M
    };
    (could_leave && thrown_m < allowed_m).then(|| {
        // After n steps it has dropped g dt² n (n + 1) / 2.
        let steps_since =
            (2.0 * dropped_m / (GRAVITY_M_PER_SEC2 * STEP_SECS * STEP_SECS) + 0.25).sqrt() - 0.5;
        let is_on_table = |place_m: &DVec3| past_edge_m(*place_m) < 0.0 && place_m.z > TABLE_M[1].z;
        Reset {
            object,
            row,
            step: log.steps()[row]
                .saturating_sub((steps_since.round() as u32).max(1))
                .max(log.steps()[row - 1]),
            left_from_m: (0..row).rev().map(at).find(is_on_table).unwrap_or(before_m),
        }
    })
}

/// Negative over the table.
fn past_edge_m(place_m: DVec3) -> f64 {
    (TABLE_M[0] - place_m).max(place_m - TABLE_M[1]).truncate().max_element()
}
