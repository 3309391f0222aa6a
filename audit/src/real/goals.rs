//! Goals in words: where a set comes from, and how one fails to fit its type.

use formats::real::GoalSet;
use sim_core::duel::ids::sha256_hex;
use sim_core::real::{Goal, GoalType, Misfit};

use crate::scene::length_text;
use crate::words::{beside, count, listed};

/// The [`fingerprint`]s of the starter kit's files, for one, two and three objects.
const STARTER_KIT: [&str; 3] = [
    "312f4887cf29d015658a79768a7f19bd",
    "e5afe5f9cf6cb3b80e63254c004af8e1",
    "8b3d5070d4e1203124ce4dbea52332b1",
];

/// Of each goal's type, then each object's start and target as little-endian `f64` positions.
fn fingerprint(goals: &[Goal]) -> String {
    let bytes = goals.iter().flat_map(|goal| {
        let places = goal
            .errands
            .iter()
            .flat_map(|errand| [errand.start, errand.target])
            .flat_map(|pose| pose.position_m.to_array());
        goal.kind.name().bytes().chain(places.flat_map(f64::to_le_bytes))
    });
    sha256_hex(bytes.collect::<Vec<_>>())[..32].to_owned()
}

pub fn is_the_starter_kits(set: &GoalSet) -> bool {
    STARTER_KIT.contains(&fingerprint(&set.goals).as_str())
}

/// "4 goals: 2 of 2D, 1 of 2.5D and 1 of 3D".
pub fn make_up(goals: &[Goal]) -> String {
    let counts =
        GoalType::ALL.map(|kind| (kind, goals.iter().filter(|goal| goal.kind == kind).count()));
    let kinds = counts
        .iter()
        .filter(|(_, number)| *number > 0)
        .map(|(kind, number)| format!("{number} of {}", kind.name()));
    format!("{}: {}", count(goals.len(), "goal"), listed(kinds))
}

/// A sentence, if the goal does not fit its type.
pub fn misfit(goal: &Goal) -> Option<String> {
    let at = |is_target| if is_target { "in the target" } else { "at the start" };
    let short_of = |length_m: f64, limit_m: f64| {
        format!(
            "{} cm, where {} is the least",
            beside(100.0 * length_m, 100.0 * limit_m, 1),
            length_text(limit_m).replace(".0", "")
        )
    };
    let clause = |misfit: Misfit| match misfit {
        Misfit::Unsupported { object, is_target } => format!(
            "{} the {} rests on neither the table nor the shelf",
            at(is_target),
            object.label()
        ),
        Misfit::OnShelf { object, is_target } => {
            format!("{} the {} is on the shelf", at(is_target), object.label())
        }
        Misfit::NothingOnShelf => "nothing is on the shelf, at the start or in the target".into(),
        Misfit::Turned { object, is_target, angle_rad } => format!(
            "{} the {} is turned {:.0}° from its fixed orientation",
            at(is_target),
            object.label(),
            angle_rad.to_degrees()
        ),
        Misfit::Close { objects: [one, other], is_target, distance_m } => {
            format!(
                "{} the {} and the {} are apart by {}",
                at(is_target),
                one.label(),
                other.label(),
                short_of(distance_m, Goal::MIN_SPACING_M)
            )
        }
        Misfit::ShortWay { object, distance_m } => format!(
            "the {} has to move only {}",
            object.label(),
            short_of(distance_m, Goal::MIN_WAY_M)
        ),
    };
    let clauses: Vec<_> = goal.misfits().into_iter().map(clause).collect();
    (!clauses.is_empty()).then(|| {
        format!("The goal does not fit the type {}: {}.", goal.kind.name(), clauses.join("; "))
    })
}
