//! What can stand on the table. An item's shape never changes, since stored states are judged by it.

use std::f64::consts::{FRAC_PI_4, FRAC_PI_8};

use glam::{DQuat, DVec3};
use serde::{Deserialize, Serialize};

use crate::place::{Atom, Goal};
use crate::scene::Finish::{self, Gloss, Matt, Wicker, Wood};
use crate::scene::{Pose, turn};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Item {
    Butter,
    Cheese,
    Pudding,
    Cookies,
    Sponge,
    WoodenBlock,
    Milk,
    Juice,
    SoupCan,
    TomatoCan,
    TunaCan,
    Ketchup,
    Plate,
    CuttingBoard,
    Book,
    Basket,
    Tray,
    Bowl,
}

/// In millimetres, with heights from the table.
#[derive(Clone, Copy, Debug)]
pub enum Form {
    Block {
        size: [f64; 3],
    },
    /// Eight-sided, with its radius to the middle of a side.
    Prism {
        radius: f64,
        heights: [f64; 2],
    },
    /// An eight-sided wall, from one radius and height to another.
    Ring {
        from: [f64; 2],
        to: [f64; 2],
    },
    /// An open box.
    Crate {
        size: [f64; 3],
    },
}
use Form::{Block, Crate, Prism, Ring};

const WALL_MM: f64 = 8.0;

struct Entry {
    name: &'static str,
    forms: &'static [Form],
    mass_kg: f64,
    paint: (u32, Finish),
}

const fn entry(
    name: &'static str,
    forms: &'static [Form],
    mass_kg: f64,
    paint: (u32, Finish),
) -> Entry {
    Entry { name, forms, mass_kg, paint }
}

#[rustfmt::skip]
const ENTRIES: [Entry; 18] = [
    entry("butter", &[Block { size: [78.0, 40.0, 28.0] }], 0.10, (0xf0cf62, Matt)),
    entry("cheese", &[Block { size: [82.0, 46.0, 26.0] }], 0.11, (0x7fa6dc, Matt)),
    entry("pudding", &[Block { size: [72.0, 48.0, 34.0] }], 0.10, (0x70462f, Matt)),
    entry("cookies", &[Block { size: [86.0, 34.0, 60.0] }], 0.09, (0xd98a3d, Matt)),
    entry("sponge", &[Block { size: [80.0, 52.0, 30.0] }], 0.05, (0x62b86a, Matt)),
    entry("wooden_block", &[Block { size: [44.0, 44.0, 44.0] }], 0.06, (0xc99a5b, Wood)),
    entry("milk", &[Block { size: [50.0, 50.0, 110.0] }], 0.24, (0xe2685e, Matt)),
    entry("juice", &[Block { size: [58.0, 40.0, 100.0] }], 0.22, (0xf09a2e, Matt)),
    entry("soup_can", &[Prism { radius: 30.0, heights: [0.0, 84.0] }], 0.22, (0x2f63b5, Gloss)),
    entry("tomato_can", &[Prism { radius: 28.0, heights: [0.0, 70.0] }], 0.18, (0xcf4631, Gloss)),
    entry("tuna_can", &[Prism { radius: 31.0, heights: [0.0, 34.0] }], 0.11, (0x3aa3a0, Gloss)),
    entry("ketchup", &[Prism { radius: 25.0, heights: [0.0, 96.0] }, Prism { radius: 13.0, heights: [96.0, 112.0] }], 0.18, (0xc2301f, Gloss)),
    entry("plate", &[Prism { radius: 66.0, heights: [0.0, 8.0] }, Ring { from: [66.0, 5.0], to: [90.0, 14.0] }], 0.40, (0xf1efea, Gloss)),
    entry("cutting_board", &[Block { size: [130.0, 180.0, 16.0] }], 0.35, (0x96684a, Wood)),
    entry("book", &[Block { size: [160.0, 115.0, 30.0] }], 0.45, (0x8a4a5c, Matt)),
    entry("basket", &[Crate { size: [165.0, 165.0, 85.0] }], 0.40, (0xc4955a, Wicker)),
    entry("tray", &[Crate { size: [150.0, 190.0, 36.0] }], 0.40, (0x55708f, Gloss)),
    entry("bowl", &[Prism { radius: 54.0, heights: [0.0, 8.0] }, Ring { from: [56.0, 5.0], to: [86.0, 54.0] }], 0.40, (0x4f8f8b, Gloss)),
];

impl Item {
    #[rustfmt::skip]
    pub const OBJECTS: [Self; 12] = [
        Self::Butter, Self::Cheese, Self::Pudding, Self::Cookies, Self::Sponge, Self::WoodenBlock,
        Self::Milk, Self::Juice, Self::SoupCan, Self::TomatoCan, Self::TunaCan, Self::Ketchup,
    ];
    pub const DESTINATIONS: [Self; 6] =
        [Self::Plate, Self::CuttingBoard, Self::Book, Self::Basket, Self::Tray, Self::Bowl];

    fn entry(self) -> &'static Entry {
        &ENTRIES[self as usize]
    }

    pub fn name(self) -> &'static str {
        self.entry().name
    }

    pub fn label(self) -> String {
        self.name().replace('_', " ")
    }

    pub fn forms(self) -> &'static [Form] {
        self.entry().forms
    }

    pub fn mass_kg(self) -> f64 {
        self.entry().mass_kg
    }

    pub(super) fn paint(self) -> (u32, Finish) {
        self.entry().paint
    }

    pub fn is_object(self) -> bool {
        self < Self::Plate
    }

    /// Of the box around it, as it stands.
    pub fn size_m(self) -> DVec3 {
        let size_mm = |form: &Form| match *form {
            Block { size } | Crate { size } => size.into(),
            Prism { radius, heights: [_, top] } | Ring { to: [radius, top], .. } => {
                DVec3::new(2.0 * radius, 2.0 * radius, top)
            }
        };
        self.forms().iter().map(size_mm).fold(DVec3::ZERO, DVec3::max) / 1000.0
    }

    pub fn is_round(self) -> bool {
        matches!(self.forms()[0], Prism { .. })
    }

    /// Of the circle around it, from above.
    pub fn radius_m(self) -> f64 {
        let half_m = self.size_m().truncate() / 2.0;
        if self.is_round() { half_m.x / libm::cos(FRAC_PI_8) } else { half_m.length() }
    }

    /// Of its origin, as it stands: an object's is at its middle, and a destination's at its foot.
    pub fn origin_height_m(self) -> f64 {
        if self.is_object() { self.size_m().z / 2.0 } else { 0.0 }
    }

    /// The half-lengths of the region that counts as in it, which stands on its foot.
    pub(super) fn inside_half_m(self) -> Option<DVec3> {
        match self {
            Self::Basket => Some(DVec3::new(0.072, 0.072, 0.043)),
            Self::Tray => Some(DVec3::new(0.065, 0.085, 0.036)),
            Self::Bowl => Some(DVec3::new(0.05, 0.05, 0.038)),
            _ => None,
        }
    }

    pub fn is_container(self) -> bool {
        self.inside_half_m().is_some()
    }
}

impl Form {
    /// The boxes that make it up exactly, each with its half-lengths.
    pub fn boxes(self) -> Vec<(Pose, DVec3)> {
        let half_side = libm::tan(FRAC_PI_8);
        let yaw = |side: u8| turn(DVec3::Z, f64::from(side) * FRAC_PI_4);
        let boxes_mm: Vec<([f64; 3], DQuat, [f64; 3])> = match self {
            Block { size: [x, y, z] } => {
                vec![([0.0, 0.0, z / 2.0], DQuat::IDENTITY, [x / 2.0, y / 2.0, z / 2.0])]
            }
            // Each joins two opposite sides.
            Prism { radius, heights: [low, high] } => {
                let half = [radius, radius * half_side, (high - low) / 2.0];
                (0..4).map(|side| ([0.0, 0.0, (low + high) / 2.0], yaw(side), half)).collect()
            }
            Ring { from, to } => {
                let ([out, up], [radius, height]) = (
                    [0, 1].map(|at| to[at] - from[at]),
                    [0, 1].map(|at| (to[at] + from[at]) / 2.0),
                );
                let half = [WALL_MM / 2.0 - 1.0, to[0] * half_side, libm::hypot(out, up) / 2.0];
                let lean = turn(DVec3::Y, libm::atan2(out, up));
                let centre = |side| (yaw(side) * DVec3::new(radius, 0.0, height)).into();
                (0..8).map(|side| (centre(side), yaw(side) * lean, half)).collect()
            }
            Crate { size } => {
                let ([x, y, z], wall) = (size.map(|length| length / 2.0), WALL_MM / 2.0);
                let sides = [-1.0, 1.0].into_iter().flat_map(|sign| {
                    [
                        ([sign * (x - wall), 0.0, z], [wall, y, z]),
                        ([0.0, sign * (y - wall), z], [x, wall, z]),
                    ]
                });
                let all = sides.chain([([0.0, 0.0, wall], [x - wall, y - wall, wall])]);
                all.map(|(centre, half)| (centre, DQuat::IDENTITY, half)).collect()
            }
        };
        let metres = |millimetres: [f64; 3]| DVec3::from(millimetres) / 1000.0;
        let in_metres = |(centre, rotation, half)| {
            (Pose { position_m: metres(centre), rotation }, metres(half))
        };
        boxes_mm.into_iter().map(in_metres).collect()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Task {
    pub object: Item,
    pub destination: Item,
}

impl Task {
    pub fn all() -> impl Iterator<Item = Self> {
        let with = |object| Item::DESTINATIONS.map(|destination| Self { object, destination });
        Item::OBJECTS.into_iter().flat_map(with)
    }

    /// Each object is held out from one thing to be put on, and from one to be put in.
    pub fn is_held_out(self) -> bool {
        (self.object as usize + self.destination as usize).is_multiple_of(3)
    }

    /// The duel's caps for the suites that these tasks are like.
    pub fn max_steps(self) -> u32 {
        match self {
            _ if self.is_held_out() => 550,
            _ if self.destination.is_container() => 300,
            _ => 400,
        }
    }

    fn preposition(self) -> &'static str {
        if self.destination.is_container() { "in" } else { "on" }
    }

    pub fn name(self) -> String {
        format!("{}_{}_{}", self.object.name(), self.preposition(), self.destination.name())
    }

    pub fn goal(self) -> Goal {
        let region = if self.destination.is_container() { "_contain_region" } else { "" };
        let names = vec![
            format!("{}_1", self.object.name()),
            format!("{}_1{region}", self.destination.name()),
        ];
        Goal {
            atoms: vec![Atom { predicate: self.preposition().into(), names }],
            ..Goal::default()
        }
    }
}
