//! The parts that LIBERO's predicates are made of, each exactly as LIBERO has it.

use glam::{DVec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use crate::scene::{JointKind, Pose, Site, Solid, Track};

pub const MAX_OFF_CENTRE_M: f64 = 0.03;
/// A wider gap is given as this, since measuring it would take longer than judging.
pub const UNMEASURED_GAP_M: f64 = 0.05;
/// `On` a site holds from this far under its top to this far over it.
const ON_BAND_M: [f64; 2] = [0.005, 0.10];
const IN_FLOOR_SLACK_M: f64 = 0.01;
const UP_M: f64 = 1.0;
/// `On` an object has no ceiling. Its region is pictured this tall.
const PICTURED_HEIGHT_M: f64 = 0.06;

/// Objects are given by their root bodies.
#[derive(Clone, Debug)]
pub enum Condition {
    Centred { object: usize, other: usize },
    Above { object: usize, other: usize },
    Contact { solids: [Solid; 2] },
    Over { object: usize, zone: Zone },
    AtHeight { object: usize, zone: Zone },
    Up { object: usize },
    Joints { positions_at: Vec<usize>, kind: JointKind, threshold: Threshold },
}

/// The box that `On` or `In` tests an object's origin against.
#[derive(Clone, Debug)]
pub struct Zone {
    pub site: Site,
    pub half_m: DVec3,
    pub is_in: bool,
    /// Turns the box with its site, as LIBERO surely meant to. No verdict uses this.
    pub is_as_meant: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Threshold {
    pub value: f64,
    pub wants_more: bool,
    pub is_inclusive: bool,
    /// Otherwise any one joint will do.
    pub wants_every_joint: bool,
}

/// One condition at one state, in metres or, for a hinge, radians.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reading {
    pub holds: bool,
    /// How far it is from holding. Where it holds, minus the room to spare.
    pub shortfall: f64,
    /// The quantity itself: a distance, a gap, a joint's position, or a height in its band.
    pub value: f64,
}

impl Reading {
    fn strict(shortfall: f64, value: f64) -> Self {
        Self { holds: shortfall < 0.0, shortfall, value }
    }

    fn inclusive(shortfall: f64, value: f64) -> Self {
        Self { holds: shortfall <= 0.0, shortfall, value }
    }
}

/// Where an object's origin has to be.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Region {
    pub world_from_region: Pose,
    pub half_m: DVec3,
    /// An upright cylinder, and not a box.
    pub is_round: bool,
}

impl Condition {
    /// Its name in the report.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Centred { .. } => "xy_close",
            Self::Above { .. } => "above",
            Self::Contact { .. } => "contact",
            Self::Over { .. } => "xy_inside",
            Self::AtHeight { .. } => "z_band",
            Self::Up { .. } => "up",
            Self::Joints { .. } => "joint",
        }
    }

    pub fn read(&self, track: &Track, state: usize) -> Reading {
        self.read_at(track.motion.positions(state), track.poses(state))
    }

    pub(super) fn read_at(&self, positions: &[f64], poses: &[Pose]) -> Reading {
        let at = |body: &usize| poses[*body].position_m;
        match self {
            Self::Centred { object, other } => {
                let distance_m = at(object).xy().distance(at(other).xy());
                Reading::strict(distance_m - MAX_OFF_CENTRE_M, distance_m)
            }
            Self::Above { object, other } => {
                Reading::inclusive(at(other).z - at(object).z, at(object).z - at(other).z)
            }
            Self::Contact { solids: [own, other] } => {
                let gap_m = own.least_gap_m(other, poses, [0.0, UNMEASURED_GAP_M]);
                Reading::strict(gap_m, gap_m)
            }
            Self::Over { object, zone } => {
                let outside_m = zone.measure(poses, at(object)).1.xy().max_element();
                Reading::strict(outside_m, outside_m)
            }
            Self::AtHeight { object, zone } => {
                let (offset_m, outside_m) = zone.measure(poses, at(object));
                Reading::strict(outside_m.z, offset_m.z)
            }
            Self::Up { object } => Reading::inclusive(UP_M - at(object).z, at(object).z),
            Self::Joints { positions_at, threshold, .. } => {
                let read = |&position_at: &usize| threshold.read(positions[position_at]);
                let is_worse = |a: Reading, b: Reading| b.shortfall > a.shortfall;
                let deciding =
                    |a, b| if is_worse(a, b) == threshold.wants_every_joint { b } else { a };
                positions_at[1..].iter().map(read).fold(read(&positions_at[0]), deciding)
            }
        }
    }

    pub fn region(&self, poses: &[Pose]) -> Option<Region> {
        match self {
            Self::Centred { other, .. } => {
                let half_m =
                    DVec3::new(MAX_OFF_CENTRE_M, MAX_OFF_CENTRE_M, PICTURED_HEIGHT_M / 2.0);
                let world_from_region = Pose::at(poses[*other].position_m + half_m.z * DVec3::Z);
                Some(Region { world_from_region, half_m, is_round: true })
            }
            Self::Over { zone, .. } => Some(zone.region(poses)),
            _ => None,
        }
    }
}

impl Threshold {
    fn read(self, position: f64) -> Reading {
        let shortfall = if self.wants_more { self.value - position } else { position - self.value };
        if self.is_inclusive {
            Reading::inclusive(shortfall, position)
        } else {
            Reading::strict(shortfall, position)
        }
    }
}

impl Zone {
    /// `On` turns the offset by the site's rotation, where its inverse would be right. `In` turns
    /// the half-lengths as if they were one vector, which can shrink the box to nothing.
    fn region(&self, poses: &[Pose]) -> Region {
        let site = poses[self.site.body] * self.site.body_from_site;
        let (frame, half_m) = match (self.is_in, self.is_as_meant) {
            (false, false) => (Pose { rotation: site.rotation.conjugate(), ..site }, self.half_m),
            (false, true) => (site, self.half_m),
            (true, false) => (Pose::at(site.position_m), (site.rotation * self.half_m).abs()),
            (true, true) => (
                Pose::at(site.position_m),
                glam::DMat3::from_quat(site.rotation).abs() * self.half_m,
            ),
        };
        let [bottom_m, top_m] = match self.is_in {
            true => [-half_m.z - IN_FLOOR_SLACK_M, half_m.z],
            false => [half_m.z - ON_BAND_M[0], half_m.z + ON_BAND_M[1]],
        };
        Region {
            world_from_region: frame * Pose::at(DVec3::Z * (bottom_m + top_m) / 2.0),
            half_m: half_m.with_z((top_m - bottom_m) / 2.0),
            is_round: false,
        }
    }

    /// The point's offset from the region's middle, and how far outside it is along each axis.
    fn measure(&self, poses: &[Pose], point_m: DVec3) -> (DVec3, DVec3) {
        let Region { world_from_region, half_m, .. } = self.region(poses);
        let offset_m = world_from_region.inverse().point(point_m);
        (offset_m, offset_m.abs() - half_m)
    }
}
