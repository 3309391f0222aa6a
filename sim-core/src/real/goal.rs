//! A start and a target for each object, and whether they fit the goal's type.

use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::score::term;
use super::world::{Object, SHELF_M, TABLE_M};
use crate::scene::Pose;

/// Positions that are no farther apart are the same.
pub const SAME_PLACE_M: f64 = 1e-5;
/// Between quaternions, up to sign. The generator allows 0.041, and official goals reach 0.051.
const MAX_TURN: f64 = 0.06;
/// How far from its resting height an object may be that keeps its orientation.
const MAX_RISE_M: f64 = 0.02;
/// Of a centre: a bottle on its end on the shelf is well under the second.
const HEIGHTS_M: [f64; 2] = [0.3, 0.62];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum GoalType {
    #[serde(rename = "2D", alias = "2d")]
    Flat,
    #[serde(rename = "2.5D", alias = "2.5d")]
    Shelf,
    #[serde(rename = "3D", alias = "3d")]
    Free,
}

impl GoalType {
    pub const ALL: [Self; 3] = [Self::Flat, Self::Shelf, Self::Free];

    pub fn name(self) -> &'static str {
        ["2D", "2.5D", "3D"][self as usize]
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Goal {
    pub kind: GoalType,
    /// In the objects' order.
    pub errands: Vec<Errand>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Errand {
    pub object: Object,
    pub start: Pose,
    pub target: Pose,
}

/// All that a goal of our own generator follows from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct GoalId {
    pub seed: u32,
    pub kind: GoalType,
    /// How many, from 1 to 3.
    pub objects: usize,
}

/// `is_target` tells the target from the start.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Misfit {
    Unsupported { object: Object, is_target: bool },
    OnShelf { object: Object, is_target: bool },
    NothingOnShelf,
    Turned { object: Object, is_target: bool, angle_rad: f64 },
    Close { objects: [Object; 2], is_target: bool, distance_m: f64 },
    ShortWay { object: Object, distance_m: f64 },
}

impl Goal {
    pub const MIN_SPACING_M: f64 = 0.25;
    /// In x and y, from an object's start to its target.
    pub const MIN_WAY_M: f64 = 0.2;

    pub fn objects(&self) -> Vec<Object> {
        self.errands.iter().map(|errand| errand.object).collect()
    }

    /// For an entrant that takes on only so many of its objects.
    pub fn with_first(&self, count: usize) -> Self {
        Self { kind: self.kind, errands: self.errands.iter().copied().take(count).collect() }
    }

    pub fn standing_still(&self) -> f64 {
        self.errands.iter().map(|it| term(it.start.position_m, it.target.position_m)).sum()
    }

    pub fn starts(&self) -> impl Iterator<Item = (Object, DVec3)> {
        self.errands.iter().map(|errand| (errand.object, errand.start.position_m))
    }

    /// Whether these are its objects, each at its start.
    pub fn starts_at(&self, places_m: impl Iterator<Item = (Object, DVec3)>) -> bool {
        let mut own = self.starts();
        let is_there = |(object, place_m): (Object, DVec3)| {
            own.next().is_some_and(|(own, start_m)| {
                own == object && start_m.distance(place_m) <= SAME_PLACE_M
            })
        };
        { places_m }.all(is_there) && own.next().is_none()
    }

    pub fn is_same_as(&self, other: &Self) -> bool {
        let mut pairs = self.errands.iter().zip(&other.errands);
        self.kind == other.kind
            && self.starts_at(other.starts())
            && pairs.all(|(a, b)| a.target.position_m.distance(b.target.position_m) <= SAME_PLACE_M)
    }

    pub fn misfits(&self) -> Vec<Misfit> {
        let mut misfits = Vec::new();
        let mut uses_shelf = false;
        for is_target in [false, true] {
            let pose_of = |errand: &Errand| if is_target { errand.target } else { errand.start };
            for (at, errand) in self.errands.iter().enumerate() {
                let (object, pose) = (errand.object, pose_of(errand));
                uses_shelf |= is_on_shelf(object, pose.position_m);
                misfits.extend(self.misplacement(object, pose, is_target));
                for other in self.errands[..at].iter().filter(|_| self.kind != GoalType::Free) {
                    let distance_m = pose.position_m.distance(pose_of(other).position_m);
                    if distance_m < Self::MIN_SPACING_M - SAME_PLACE_M {
                        misfits.push(Misfit::Close {
                            objects: [other.object, object],
                            is_target,
                            distance_m,
                        });
                    }
                }
            }
        }
        misfits
            .extend((self.kind != GoalType::Flat && !uses_shelf).then_some(Misfit::NothingOnShelf));
        misfits.extend(self.errands.iter().filter_map(|&Errand { object, start, target }| {
            let distance_m = (target.position_m - start.position_m).truncate().length();
            (distance_m < Self::MIN_WAY_M - SAME_PLACE_M)
                .then_some(Misfit::ShortWay { object, distance_m })
        }));
        misfits
    }

    fn misplacement(&self, object: Object, pose: Pose, is_target: bool) -> Option<Misfit> {
        let (place_m, usual) = (pose.position_m, object.default_pose());
        let is_raised = is_on_shelf(object, place_m);
        let rise_m = place_m.z
            - object.resting_height_m()
            - f64::from(is_raised) * (SHELF_M[1].z - TABLE_M[1].z);
        let is_over_table = place_m.truncate().cmpge(TABLE_M[0].truncate()).all()
            && place_m.truncate().cmple(TABLE_M[1].truncate()).all();
        // An object may lean on the shelf's edge, so its centre can be a little to either side.
        let is_on_wrong_side =
            (place_m.x - SHELF_M[0].x) * if is_raised { -1.0 } else { 1.0 } > MAX_RISE_M;
        let angle_rad = pose.angle_to_rad(usual);
        match self.kind {
            _ if !is_over_table || !(HEIGHTS_M[0]..HEIGHTS_M[1]).contains(&place_m.z) => {
                Some(Misfit::Unsupported { object, is_target })
            }
            GoalType::Free => (is_on_wrong_side && !is_raised)
                .then_some(Misfit::Unsupported { object, is_target }),
            GoalType::Flat if is_raised => Some(Misfit::OnShelf { object, is_target }),
            _ if 2.0 * libm::sin(angle_rad / 4.0) > MAX_TURN => {
                Some(Misfit::Turned { object, is_target, angle_rad })
            }
            _ => (rise_m.abs() > MAX_RISE_M || is_on_wrong_side)
                .then_some(Misfit::Unsupported { object, is_target }),
        }
    }
}

/// By its height alone, as the generator has it.
fn is_on_shelf(object: Object, place_m: DVec3) -> bool {
    place_m.z > if object == Object::Mustard { 0.395 } else { 0.4 }
}
