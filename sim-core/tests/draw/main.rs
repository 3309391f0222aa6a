//! The drawing world and judge, held to the official environment's answers and to brute force.

mod brute_force;
mod edges;
mod official_cases;
mod rules;

use sha2::{Digest, Sha256};
use sim_core::draw::{CANVAS_PX, Mask};

/// The hash that the fixtures use: one byte a pixel, in reading order.
fn sha256(mask: &Mask) -> String {
    let mut bytes = vec![0; (CANVAS_PX * CANVAS_PX) as usize];
    for run in mask.runs() {
        let row = (run.y * CANVAS_PX) as usize;
        bytes[row + run.left as usize..=row + run.right as usize].fill(1);
    }
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}
