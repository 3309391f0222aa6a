//! Recognizes episodes that repeat the same unit and actions, so that they count once.
//!
//! A fingerprint is only compared within one check, and is never written out.

use std::hash::{DefaultHasher, Hash, Hasher};

use formats::Content;
use formats::chamber::Evidence;

use crate::names::normalize_name;
use crate::part::{Details, EpisodeResult};

/// Equal for two scored attempts of one entrant on the same unit with the same actions. Where a
/// file has no actions to re-simulate, its states stand in for them. Ids, task names and declared
/// seeds are left out, since a copy can change them freely.
///
/// `None` for REAL 2020, whose `goal_once` rule covers repeats.
pub(crate) fn compute_fingerprint(content: &Content, result: &EpisodeResult) -> Option<u64> {
    let mut hasher = DefaultHasher::new();
    let declared = result.entry.as_ref().map(|entry| &entry.declared);
    let entrant = declared.map(|declared| &declared.team).or(result.entrant.as_ref());
    entrant.map(|name| normalize_name(name)).hash(&mut hasher);
    match (content, &result.score()?.details) {
        (Content::Drawing(drawing), Details::Drawing(details)) => {
            details.unit.hash(&mut hasher);
            for action in &drawing.recording.actions()[..details.stop_step] {
                hash_numbers(&mut hasher, &action.goal_px);
                action.pen_down.hash(&mut hasher);
            }
        }
        (Content::Placement(placement), Details::Placement(details)) => {
            // The same states in a scene of other shapes can have another result.
            (&details.unit, &details.goal_ranges).hash(&mut hasher);
            for state in 0..placement.motion.state_count() {
                hash_numbers(&mut hasher, placement.motion.positions(state));
            }
        }
        (Content::Chamber(episode), _) => {
            hasher.write_u8(episode.declared.phase as u8);
            match &episode.evidence {
                Evidence::States(log, _) => {
                    hash_numbers(&mut hasher, &log.lid_angles_rad);
                    let objects_m = log.poses.iter().flatten().map(|pose| &pose.position_m);
                    for position_m in objects_m.chain(&log.gripper_m) {
                        hash_numbers(&mut hasher, &position_m.to_array());
                    }
                    (&log.fingers, &log.is_wiping, log.interventions.len()).hash(&mut hasher);
                }
                Evidence::Official(files) => hasher.write_u64(files.events_hash),
                Evidence::Actions(_) | Evidence::Lacking(_) => return None,
            }
        }
        _ => return None,
    }
    Some(hasher.finish())
}

/// As `f32`, so that a copy in another format has the same hash.
fn hash_numbers(hasher: &mut DefaultHasher, numbers: &[f64]) {
    for &number in numbers {
        hasher.write_u32((number as f32).to_bits());
    }
}
