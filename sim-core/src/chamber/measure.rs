//! The quantities that milestones test, and the little that they remember of earlier states.

use std::f64::consts::FRAC_PI_2;

use glam::{DVec2, DVec3};

use super::charge::FINGER_MOVE_M;
use super::log::{Bin, Log, Object, WIPE_POINTS};
use super::rules::{Scheme, Twelve};

/// Over so long, a sensor's noise is not taken for a move, nor its dropout for a release.
const STEADYING_SECS: f64 = 0.2;
/// The organisers' scene: the lid from its hinge to its edge, and when the old part's place is taken.
const LID_LENGTH_M: f64 = 0.698;
const REFERENCE_SECS: f64 = 0.5;
/// Its cavity, about that place, and how near a face the sponge's centre has to be.
const CAVITY_HALF_M: DVec2 = DVec2::new(0.344, 0.347);
const FLOOR_BELOW_M: f64 = 0.183;
const CAVITY_HEIGHT_M: f64 = 0.30;
const FACE_BAND_M: [f64; 2] = [-0.01, 0.08];
/// The storage box that the organisers' scorer falls back on.
pub const OFFICIAL_BOX: Bin = Bin {
    centre_m: DVec2::new(0.6979, -0.4223),
    half_m: DVec2::splat(0.175),
    floor_m: 0.0,
    rim_m: 0.8049,
};

/// Of a milestone's object. Lengths are metres, and a yes is 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measure {
    Fingers,
    /// By two fingers or, without contacts, within the gripper's reach.
    Carried,
    Released,
    /// Since the state before.
    Speed,
    /// From where it was when the hold began, over the time that it has to settle.
    Drift,
    /// Whether the lid has been clear, and whether it has since been let go off its seat.
    Opened,
    PutAside,
    /// Over its start.
    Clearance,
    Distance,
    /// Over where it was before this grasp.
    Pickup,
    OutsideBox,
    OverRim,
    OutOfItsBox,
    Wiped,
    /// By the pad, whoever moved it.
    Covered,
    /// From where the lid or the component started. A turn is in degrees.
    OffSeat,
    Turn,
    EdgeLift,
    /// As a share of the hinge's range.
    Opening,
    HingeSpeed,
    OverReference,
    OffReference,
    OverLowest,
    Wiping(Face),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Face {
    LowX,
    HighX,
    LowY,
    HighY,
    Floor,
}

impl Face {
    pub const ALL: [Self; 5] = [Self::LowX, Self::HighX, Self::LowY, Self::HighY, Self::Floor];
}

impl Measure {
    /// Whether it says where the object is, and so could be brought about by moving that.
    pub(super) fn is_of_place(self) -> bool {
        !matches!(
            self,
            Self::Carried | Self::Released | Self::Speed | Self::Drift | Self::HingeSpeed
        )
    }
}

pub(super) struct Scene<'a> {
    pub log: &'a Log,
    pub state: usize,
    pub is_official: bool,
    /// The log's, without a sensor's brief dropouts.
    fingers: [Vec<u8>; 4],
    widest_opening_m: f64,
    numbers: Twelve,
    lowest_m: [f64; 4],
    ungrasped_height_m: [f64; 4],
    was_opened: bool,
    let_go_at_secs: Option<f64>,
    was_put_aside: bool,
    pub wiped_at: [Option<usize>; WIPE_POINTS],
    was_covered: [bool; WIPE_POINTS],
}

impl<'a> Scene<'a> {
    pub fn new(log: &'a Log, scheme: Scheme) -> Self {
        Self {
            log,
            state: 0,
            is_official: matches!(scheme, Scheme::Thirteen(_)),
            numbers: if let Scheme::Twelve(numbers) = scheme { numbers } else { Twelve::default() },
            lowest_m: [f64::INFINITY; 4],
            ungrasped_height_m: [0.0; 4],
            was_opened: false,
            let_go_at_secs: None,
            was_put_aside: false,
            wiped_at: [None; WIPE_POINTS],
            was_covered: [false; WIPE_POINTS],
            fingers: log.fingers.each_ref().map(|counts| without_dropouts(counts, &log.times_secs)),
            widest_opening_m: log.openings_m.iter().copied().fold(0.0, f64::max),
        }
    }

    fn has(&self, object: Object) -> bool {
        !self.log.poses[object as usize].is_empty()
    }

    pub fn has_contacts(&self, object: Object) -> bool {
        !self.log.fingers[object as usize].is_empty()
    }

    fn place_m(&self, object: Object) -> DVec3 {
        self.log.pose(object, self.state).position_m
    }

    /// What the log lacks for a measure, by its name in the episode file.
    pub fn lack(&self, measure: Measure, object: Object) -> Option<String> {
        use Measure::*;
        let (log, site) = (self.log, self.log.site);
        let seat = if object == Object::Lid { object } else { Object::Component };
        let field = |is_there: bool, name: &str| (!is_there).then(|| format!("`{name}`"));
        let poses = |object: Object| field(self.has(object), object.name());
        let turns = |it: Object| {
            (!log.has_rotations[it as usize]).then(|| format!("the quaternions of `{}`", it.name()))
        };
        if matches!(measure, EdgeLift | Opening | HingeSpeed) {
            return field(!log.lid_angles_rad.is_empty(), "lid_angle");
        }
        let own = match measure {
            Fingers => field(self.has_contacts(object), "fingers"),
            OutsideBox | OverRim => {
                field(self.is_official || site.storage_box.is_some(), "site.storage_box")
            }
            OutOfItsBox => field(site.replacement_box.is_some(), "site.replacement_box"),
            Wiped => field(site.cavity.is_some(), "site.cavity")
                .or(field(site.pad_half_m.is_some(), "site.pad_half_m"))
                .or(turns(object)),
            OffSeat | OffReference => poses(seat),
            Turn => turns(object).or(turns(seat)),
            Wiping(_) => field(!log.is_wiping.is_empty(), "wiping").or(poses(seat)),
            _ => None,
        };
        poses(object).or(field(self.is_official || !log.gripper_m.is_empty(), "gripper")).or(own)
    }

    /// How many fingers touch it. Without contacts, both do if the gripper is within reach, and
    /// is not wide open.
    pub fn grip(&self, object: Object, state: usize) -> Option<u8> {
        let near = || {
            let is_closed = self
                .log
                .openings_m
                .get(state)
                .is_none_or(|&own| own <= self.widest_opening_m - FINGER_MOVE_M);
            let place_m = self.log.poses[object as usize].get(state)?.position_m;
            Some(
                if self.log.gripper_m.get(state)?.distance(place_m) <= self.numbers.reach_m
                    && is_closed
                {
                    2
                } else {
                    0
                },
            )
        };
        self.fingers[object as usize].get(state).copied().or_else(near)
    }

    pub fn is_moving(&self, object: Object) -> bool {
        let (log, now) = (self.log, self.state);
        let before = log.state_at(log.times_secs[now] - STEADYING_SECS).min(now.saturating_sub(1));
        let turn = log
            .lid_angles_rad
            .get(now)
            .filter(|_| object == Object::Lid)
            .map_or(0.0, |it| (it - log.lid_angles_rad[before]).abs());
        let change =
            if self.has(object) { turn.max(self.distance_m(object, before)) } else { turn };
        change
            > self.numbers.rest_m_per_sec
                * (log.times_secs[now] - log.times_secs[before]).max(STEADYING_SECS)
    }

    /// Unlike `is_moving`, this sees a thing that has bounced back to where it just was.
    pub fn has_rested(&self, object: Object) -> bool {
        let first = self.log.state_at(self.log.times_secs[self.state] - STEADYING_SECS);
        let limit_m = self.numbers.rest_m_per_sec * STEADYING_SECS;
        let is_near = |state| !self.has(object) || self.distance_m(object, state) <= limit_m;
        // A few states are enough, and all of a dense log's would take quadratic time.
        let stride = self.state.saturating_sub(first) / 8 + 1;
        !self.is_moving(object) && (first + 1..self.state).step_by(stride).all(is_near)
    }

    /// From where it was at an earlier state.
    pub fn distance_m(&self, object: Object, since: usize) -> f64 {
        self.place_m(object).distance(self.log.pose(object, since).position_m)
    }

    /// Only the robot's own moves wipe, and `can_wipe` says that the tool is in its charge.
    pub fn advance(&mut self, state: usize, can_wipe: bool) {
        self.state = state;
        for object in Object::ALL {
            let Some(pose) = self.log.poses[object as usize].get(state) else { continue };
            self.lowest_m[object as usize] = self.lowest_m[object as usize].min(pose.position_m.z);
            if state == 0 || self.grip(object, state) != Some(2) {
                self.ungrasped_height_m[object as usize] = pose.position_m.z;
            }
        }
        if self.has(Object::Lid) {
            let (lid, now_secs) = (Object::Lid, self.log.times_secs[state]);
            // A lid that is knocked or carried off sideways has opened the chamber too.
            let is_off = self.read(Measure::Clearance, lid) >= self.numbers.lid_clearance_m
                || self.read(Measure::Distance, lid) >= 2.0 * self.numbers.lid_clearance_m;
            self.was_opened |= is_off;
            let is_let_go = is_off && self.grip(lid, state) == Some(0);
            self.let_go_at_secs = self.let_go_at_secs.or(Some(now_secs)).filter(|_| is_let_go);
            self.was_put_aside |= self
                .let_go_at_secs
                .is_some_and(|since| now_secs - since >= self.numbers.grasp_secs - 1e-6);
        }
        if let (Some(cavity), Some(half_m), Some(pad)) = (
            self.log.site.cavity,
            self.log.site.pad_half_m,
            self.log.poses[Object::Tool as usize].get(state),
        ) && self.log.is_wiping.get(state) != Some(&false)
        {
            let is_robots = can_wipe && self.grip(Object::Tool, state) == Some(2);
            for (at, (point_m, _)) in cavity.wipe_points_m().into_iter().enumerate() {
                let gap_m = (pad.inverse().point(point_m).abs() - half_m).max(DVec3::ZERO).length();
                let is_touched = gap_m <= self.numbers.wipe_m;
                self.was_covered[at] |= is_touched;
                self.wiped_at[at] =
                    self.wiped_at[at].or((is_touched && is_robots).then_some(state));
            }
        }
    }

    /// The log must not lack what it needs. NaN meets no test.
    pub fn read(&self, measure: Measure, object: Object) -> f64 {
        let (log, state) = (self.log, self.state);
        let seat = || log.pose(if object == Object::Lid { object } else { Object::Component }, 0);
        let from_start_m = || self.place_m(object) - log.pose(object, 0).position_m;
        let storage = log.site.storage_box.unwrap_or(OFFICIAL_BOX);
        let per_sec = |change: &dyn Fn(usize) -> f64| {
            state.checked_sub(1).map_or(f64::INFINITY, |before| {
                change(before) / (log.times_secs[state] - log.times_secs[before])
            })
        };
        match measure {
            Measure::Fingers => self.fingers[object as usize][state].into(),
            Measure::Carried => (self.grip(object, state) == Some(2)).into(),
            Measure::Released => (self.grip(object, state) == Some(0)).into(),
            Measure::Speed => per_sec(&|before| {
                self.place_m(object).distance(log.pose(object, before).position_m)
            }),
            // The engine begins a hold again when it has drifted.
            Measure::Drift => 0.0,
            Measure::Opened => self.was_opened.into(),
            Measure::PutAside => self.was_put_aside.into(),
            Measure::Clearance => from_start_m().z,
            Measure::Distance => from_start_m().length(),
            Measure::Pickup => self.place_m(object).z - self.ungrasped_height_m[object as usize],
            Measure::OutsideBox => storage.outside_m(self.place_m(object)),
            Measure::OverRim => self.place_m(object).z - storage.rim_m,
            Measure::OutOfItsBox => log.site.replacement_box.map_or(f64::NAN, |bin| {
                bin.outside_m(self.place_m(object)).max(self.place_m(object).z - bin.rim_m)
            }),
            Measure::Covered => self.was_covered.iter().filter(|&&it| it).count() as f64,
            Measure::Wiped => self.wiped_at.iter().flatten().count() as f64,
            Measure::OffSeat => self.place_m(object).distance(seat().position_m),
            Measure::Turn => log.pose(object, state).angle_to_rad(seat()).to_degrees(),
            Measure::EdgeLift => LID_LENGTH_M * libm::sin(log.lid_angles_rad[state].abs()),
            Measure::Opening => log.lid_angles_rad[state].abs() / FRAC_PI_2,
            Measure::HingeSpeed => {
                per_sec(&|before| (log.lid_angles_rad[state] - log.lid_angles_rad[before]).abs())
            }
            Measure::OverReference => self.place_m(object).z - self.reference_m().z,
            Measure::OffReference => self.place_m(object).distance(self.reference_m()),
            Measure::OverLowest => self.place_m(object).z - self.lowest_m[object as usize],
            Measure::Wiping(face) => (log.is_wiping[state] && self.face() == Some(face)).into(),
        }
    }

    /// NaN until it is taken.
    fn reference_m(&self) -> DVec3 {
        let due_secs = self.log.times_secs[0] + REFERENCE_SECS;
        let is_taken = self.log.times_secs[self.state] >= due_secs - 1e-6;
        if is_taken {
            self.log.pose(Object::Component, self.log.state_at(due_secs)).position_m
        } else {
            DVec3::NAN
        }
    }

    fn face(&self) -> Option<Face> {
        let offset_m = self.place_m(Object::Tool) - self.reference_m();
        let ([x, y, _], half_m, height_m) =
            (offset_m.to_array(), CAVITY_HALF_M, offset_m.z + FLOOR_BELOW_M);
        let depths_m = [half_m.x + x, half_m.x - x, half_m.y + y, half_m.y - y, height_m];
        let (face, depth_m) =
            Face::ALL.into_iter().zip(depths_m).min_by(|a, b| a.1.total_cmp(&b.1))?;
        ((FACE_BAND_M[0]..=FACE_BAND_M[1]).contains(&depth_m) && height_m <= CAVITY_HEIGHT_M)
            .then_some(face)
    }
}

fn without_dropouts(counts: &[u8], times_secs: &[f64]) -> Vec<u8> {
    let (mut steady, mut last_held) = (counts.to_vec(), None::<usize>);
    for state in (0..counts.len()).filter(|&state| counts[state] == 2) {
        if let Some(before) = last_held
            .replace(state)
            .filter(|&before| times_secs[state] - times_secs[before] <= STEADYING_SECS + 1e-6)
        {
            steady[before..state].fill(2);
        }
    }
    steady
}
