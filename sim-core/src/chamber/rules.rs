//! The two schemes, each as a list of milestones made from its rule sheet's numbers.

use serde::{Deserialize, Serialize};

use super::log::{Object, WIPE_POINTS};
use super::measure::{Face, Measure};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Rules {
    /// The reader's own, if one was given.
    pub sheet: Option<String>,
    pub scheme: Scheme,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Scheme {
    Twelve(Twelve),
    Thirteen(Thirteen),
}

/// The rules page publishes no tolerance, so these are Recount's own. `sea-12.toml` explains each.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Twelve {
    pub grasp_secs: f64,
    pub settle_secs: f64,
    pub rest_m_per_sec: f64,
    pub lid_clearance_m: f64,
    pub extraction_m: f64,
    pub pick_up_m: f64,
    pub wipe_m: f64,
    pub install_m: f64,
    pub install_deg: f64,
    pub lid_seat_m: f64,
    pub lid_seat_deg: f64,
    pub reach_m: f64,
}

impl Default for Twelve {
    fn default() -> Self {
        Self {
            grasp_secs: 0.5,
            settle_secs: 0.5,
            rest_m_per_sec: 0.02,
            lid_clearance_m: 0.05,
            extraction_m: 0.2,
            pick_up_m: 0.02,
            wipe_m: 0.003,
            install_m: 0.005,
            install_deg: 10.0,
            lid_seat_m: 0.005,
            lid_seat_deg: 3.0,
            reach_m: 0.08,
        }
    }
}

/// The organisers' own numbers. `sea-13.toml` explains each.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Thirteen {
    pub lift_m: f64,
    pub stable_secs: f64,
    pub wipe_secs: f64,
    pub open_share: f64,
    pub closed_share: f64,
    pub rest_rad_per_sec: f64,
    pub rest_m_per_sec: f64,
    pub install_m: f64,
}

impl Default for Thirteen {
    fn default() -> Self {
        Self {
            lift_m: 0.01,
            stable_secs: 1.0,
            wipe_secs: 0.5,
            open_share: 0.4,
            closed_share: 0.005,
            rest_rad_per_sec: 0.1,
            rest_m_per_sec: 0.05,
            install_m: 0.05,
        }
    }
}

impl Default for Scheme {
    fn default() -> Self {
        Self::Twelve(Twelve::default())
    }
}

#[derive(Clone, Debug)]
pub struct Milestone {
    pub name: &'static str,
    pub title: &'static str,
    /// From 0.
    pub subtask: usize,
    pub object: Object,
    /// All must hold, for `hold_secs`. A miss is told by the first that fails.
    pub tests: Vec<Test>,
    pub hold_secs: f64,
    /// The milestones that have to be done before it is open.
    pub gates: Vec<usize>,
    /// The one whose end shows that the robot has moved on to this.
    pub follows: Option<usize>,
    /// What leaves the robot nothing to do for it, if the evaluator brings that about.
    pub is_supplied_by: Option<Test>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Test {
    pub measure: Measure,
    pub bound: Bound,
    pub limit: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bound {
    AtLeast,
    AtMost,
    Below,
}

impl Test {
    pub fn is_met_by(self, value: f64) -> bool {
        match self.bound {
            Bound::AtLeast => value >= self.limit,
            Bound::AtMost => value <= self.limit,
            Bound::Below => value < self.limit,
        }
    }
}

fn least(measure: Measure, limit: f64) -> Test {
    Test { measure, bound: Bound::AtLeast, limit }
}

fn most(measure: Measure, limit: f64) -> Test {
    Test { measure, bound: Bound::AtMost, limit }
}

const IN_THE_BOX: [Test; 2] = [
    Test { measure: Measure::OutsideBox, bound: Bound::AtMost, limit: 0.0 },
    Test { measure: Measure::OverRim, bound: Bound::Below, limit: 0.0 },
];

type Row<'a> = (&'static str, &'static str, usize, Object, &'a [Test], f64);

impl Scheme {
    /// As the rules page has them.
    pub const SUBTASKS: [&str; 6] = ["Open", "Remove", "Pack", "Clean", "Install", "Close"];
    /// As the organisers' scorer writes them.
    pub const STAGES: [&str; 6] = [
        "1. Lift off chamber top",
        "2. Extract large part",
        "3. Pack part into box",
        "4. Wiping of the chamber",
        "5. Unbox & place replacement",
        "6. Close up chamber",
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Twelve(_) => "12-point",
            Self::Thirteen(_) => "13-point",
        }
    }

    /// The names of both schemes' milestones, the twelve first.
    pub fn all_names() -> Vec<&'static str> {
        let both = [Self::default(), Self::Thirteen(Thirteen::default())];
        both.into_iter().flat_map(Self::milestones).map(|it| it.name).collect()
    }

    pub fn milestones(self) -> Vec<Milestone> {
        match self {
            Self::Twelve(numbers) => numbers.milestones(),
            Self::Thirteen(numbers) => numbers.milestones(),
        }
    }
}

fn milestone((name, title, subtask, object, tests, hold_secs): Row) -> Milestone {
    Milestone {
        name,
        title,
        subtask,
        object,
        tests: tests.to_vec(),
        hold_secs,
        gates: Vec::new(),
        follows: None,
        is_supplied_by: None,
    }
}

impl Twelve {
    /// No milestone waits for another. Only the state of the scene gates them.
    fn milestones(self) -> Vec<Milestone> {
        use Measure::*;
        use Object::*;
        let (secure, carried, released) =
            (least(Fingers, 2.0), least(Carried, 1.0), least(Released, 1.0));
        let (still, reopened) = (most(Drift, self.rest_m_per_sec), least(PutAside, 1.0));
        let (grasp, settle, picked) =
            (self.grasp_secs, self.settle_secs, least(Pickup, self.pick_up_m));
        #[rustfmt::skip]
        let rows: [Row; 12] = [
            ("grasp_lid", "Grasp the lid", 0, Lid, &[most(Opened, 0.0), secure], grasp),
            ("lift_lid", "Lift it clear", 0, Lid, &[most(PutAside, 0.0), carried, least(Clearance, self.lid_clearance_m)], 0.0),
            ("grasp_component", "Grasp the component", 1, Component, &[secure], grasp),
            ("extract_component", "Carry it out", 1, Component, &[carried, least(Distance, self.extraction_m)], 0.0),
            ("hold_over_box", "Hold it over the box", 2, Component, &[carried, IN_THE_BOX[0], least(OverRim, 0.0)], 0.0),
            ("release_in_box", "Release it inside", 2, Component, &[released, IN_THE_BOX[0], IN_THE_BOX[1], still], settle),
            ("pick_up_tool", "Pick up the tool", 3, Tool, &[secure, picked], grasp),
            ("wipe_points", "Wipe all 20 points", 3, Tool, &[least(Wiped, WIPE_POINTS as f64)], 0.0),
            ("take_replacement", "Take the replacement", 4, Replacement, &[carried, least(OutOfItsBox, self.pick_up_m)], 0.0),
            ("install_replacement", "Install it", 4, Replacement, &[released, most(OffSeat, self.install_m), most(Turn, self.install_deg), still], settle),
            ("pick_up_lid", "Pick up the lid", 5, Lid, &[reopened, secure, picked], grasp),
            ("secure_lid", "Refit and secure it", 5, Lid, &[reopened, released, most(OffSeat, self.lid_seat_m), most(Turn, self.lid_seat_deg), still], settle),
        ];
        let follows = |at: usize| at.checked_sub(1).filter(|_| at % 2 == 1 || at == 4);
        rows.into_iter()
            .enumerate()
            .map(|(at, row)| Milestone {
                follows: follows(at),
                is_supplied_by: match row.0 {
                    "lift_lid" => Some(least(Opened, 1.0)),
                    "wipe_points" => Some(least(Covered, WIPE_POINTS as f64)),
                    _ => None,
                },
                ..milestone(row)
            })
            .collect()
    }
}

impl Thirteen {
    /// A stage is open once all before it are done, and the rest of a stage after its first point.
    fn milestones(self) -> Vec<Milestone> {
        use Measure::*;
        use Object::*;
        let (lift, stable) = (self.lift_m, self.stable_secs);
        let (still, lid_still) =
            (most(Speed, self.rest_m_per_sec), most(HingeSpeed, self.rest_rad_per_sec));
        let [left, right, near, far, floor] = Face::ALL.map(|face| [least(Wiping(face), 1.0)]);
        #[rustfmt::skip]
        let rows: [Row; 13] = [
            ("1a_lid_lifted_1cm", "Lift the lid", 0, Lid, &[least(EdgeLift, lift)], 0.0),
            ("1b_lid_stable_open", "Leave it open", 0, Lid, &[least(Opening, self.open_share), lid_still], stable),
            ("2_part_lifted_1cm", "Lift the old part", 1, Component, &[least(OverReference, lift)], 0.0),
            ("3_part_in_box_stable", "Leave it in the box", 2, Component, &[IN_THE_BOX[0], IN_THE_BOX[1], still], stable),
            ("4a_sponge_picked_up", "Lift the sponge", 3, Tool, &[least(OverLowest, lift)], 0.0),
            ("4b_wipe_wall_x_neg", "Wipe the −x wall", 3, Tool, &left, self.wipe_secs),
            ("4b_wipe_wall_x_pos", "Wipe the +x wall", 3, Tool, &right, self.wipe_secs),
            ("4b_wipe_wall_y_neg", "Wipe the −y wall", 3, Tool, &near, self.wipe_secs),
            ("4b_wipe_wall_y_pos", "Wipe the +y wall", 3, Tool, &far, self.wipe_secs),
            ("4b_wipe_floor", "Wipe the floor", 3, Tool, &floor, self.wipe_secs),
            ("5a_new_part_lifted_1cm", "Lift the new part", 4, Replacement, &[least(OverLowest, lift)], 0.0),
            ("5b_new_part_placed_stable", "Leave it in place", 4, Replacement, &[most(OffReference, self.install_m), still], stable),
            ("6_lid_closed_stable", "Close the lid", 5, Lid, &[most(Opening, self.closed_share), lid_still], stable),
        ];
        let gated = |(at, row): (usize, Row)| {
            let first = rows.iter().position(|other| other.2 == row.2).unwrap_or(at);
            Milestone {
                gates: (0..at.min(first + 1)).collect(),
                follows: (at > first).then_some(first),
                ..milestone(row)
            }
        };
        rows.into_iter().enumerate().map(gated).collect()
    }
}
