//! What the judge is given: the states of one episode, from any simulator or a physical run.

use glam::{DQuat, DVec2, DVec3};
use serde::{Deserialize, Serialize};

use crate::scene::Pose;

pub const WIPE_POINTS: usize = 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Object {
    Lid,
    Component,
    Replacement,
    Tool,
}

impl Object {
    pub const ALL: [Self; 4] = [Self::Lid, Self::Component, Self::Replacement, Self::Tool];

    pub fn name(self) -> &'static str {
        ["lid", "component", "replacement", "tool"][self as usize]
    }
}

/// A channel that is empty is not known. Any other has an entry for each of the rising times.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Log {
    pub times_secs: Vec<f64>,
    /// By object. The tool's is that of the middle of its pad.
    pub poses: [Vec<Pose>; 4],
    pub has_rotations: [bool; 4],
    /// Of a hinged lid, from closed.
    pub lid_angles_rad: Vec<f64>,
    /// The point between the fingertips, and how far apart they are.
    pub gripper_m: Vec<DVec3>,
    pub openings_m: Vec<f64>,
    /// By object, how many fingers touch it.
    pub fingers: [Vec<u8>; 4],
    /// Whether the tool touches the chamber.
    pub is_wiping: Vec<bool>,
    /// How many actions so far have asked for anything new.
    pub efforts: Vec<u32>,
    /// We ran it ourselves, so nobody can have stepped in unrecorded.
    pub is_resimulated: bool,
    pub site: Site,
    /// In the order of their times.
    pub interventions: Vec<Intervention>,
}

/// What stands still, along the world's axes.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Site {
    pub cavity: Option<Bin>,
    pub storage_box: Option<Bin>,
    pub replacement_box: Option<Bin>,
    pub pad_half_m: Option<DVec3>,
}

/// The inside of an open box.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bin {
    pub centre_m: DVec2,
    pub half_m: DVec2,
    pub floor_m: f64,
    pub rim_m: f64,
}

impl Bin {
    /// Seen from above. It is negative inside.
    pub fn outside_m(self, place_m: DVec3) -> f64 {
        ((place_m.truncate() - self.centre_m).abs() - self.half_m).max_element()
    }

    /// Eight on the floor, round the support in its middle, and then three on each wall. Each is
    /// given with the way out of its surface.
    pub fn wipe_points_m(self) -> [(DVec3, DVec3); WIPE_POINTS] {
        const SPREAD: f64 = 0.6;
        const RISE: f64 = 0.35;
        let ring = [[1, 0], [1, 1], [0, 1], [-1, 1], [-1, 0], [-1, -1], [0, -1], [1, -1]]
            .map(|[x, y]: [i8; 2]| DVec2::new(x.into(), y.into()));
        let at = |share: DVec2, z| (self.centre_m + share * self.half_m).extend(z);
        std::array::from_fn(|point| match point.checked_sub(ring.len()) {
            None => (at(SPREAD * ring[point], self.floor_m), DVec3::Z),
            Some(on_wall) => {
                let out = ring[2 * (on_wall / 3)];
                let share = out + SPREAD * ((on_wall % 3) as f64 - 1.0) * out.perp();
                (at(share, self.floor_m + RISE * (self.rim_m - self.floor_m)), -out.extend(0.0))
            }
        })
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Intervention {
    /// When it began and when it ended.
    pub span_secs: [f64; 2],
    pub act: Act,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Act {
    /// Our world needs to know where to, as x, y, z, qx, qy, qz and qw.
    Move { object: Object, to: Option<[f32; 7]> },
    /// By the milestone's name.
    Skip(String),
}

impl Act {
    /// Where a move goes to, if it says and that is a sane pose.
    pub fn destination(&self) -> Option<Pose> {
        let Self::Move { to: Some(to), .. } = self else { return None };
        let numbers = to.map(f64::from);
        let (position_m, rotation) =
            (DVec3::from_slice(&numbers), DQuat::from_slice(&numbers[3..]));
        (position_m.length() <= 10.0 && (0.8..1.2).contains(&rotation.length_squared()))
            .then(|| Pose { position_m, rotation: rotation.normalize() })
    }
}

impl Log {
    pub fn pose(&self, object: Object, state: usize) -> Pose {
        self.poses[object as usize][state]
    }

    /// The last at or before a time, or else the first.
    pub fn state_at(&self, time_secs: f64) -> usize {
        self.times_secs.partition_point(|&own| own <= time_secs + 1e-6).saturating_sub(1)
    }

    /// Each move's object and states. Clocks differ, so it runs to the state after its end.
    pub fn moves(&self) -> impl Iterator<Item = (Object, [usize; 2])> {
        self.interventions.iter().filter_map(|it| match it.act {
            Act::Move { object, .. } => {
                Some((object, [self.state_at(it.span_secs[0]), self.state_at(it.span_secs[1]) + 1]))
            }
            Act::Skip(_) => None,
        })
    }
}
