//! Three rooms, each with its own table. All but the table and the floor is out of the arm's reach.

use std::f64::consts::{FRAC_PI_2, PI};

use glam::{DVec2, DVec3};
use serde::{Deserialize, Serialize};

use crate::scene::Finish::{self, Gloss, Matt, Metal, Wood};
use crate::scene::{Model, Pose, Role, Shape, turn};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Room {
    Kitchen,
    LivingRoom,
    Study,
}

/// Of every table, on the robot's side.
const NEAR_EDGE_M: f64 = -0.42;
const SLAB_M: f64 = 0.05;
const BACK_CM: i16 = 230;
const SIDE_CM: i16 = 190;

type Paint = (u32, Finish);
/// A box against the back wall: from and to, out from it, along it and up, in centimetres.
type Furniture = ([[i16; 2]; 3], Paint);

struct Plan {
    /// The far edge, half the width, and the height.
    table_m: [f64; 3],
    top: Paint,
    legs: Paint,
    floor: Paint,
    walls: Paint,
    furniture: &'static [Furniture],
}

#[rustfmt::skip]
const PLANS: [Plan; 3] = [
    Plan {
        table_m: [0.34, 0.60, 0.90], top: (0xd9dcdf, Gloss), legs: (0xb9bec6, Metal), floor: (0xb9c2c4, Matt), walls: (0xdfe9e4, Matt),
        furniture: &[
            ([[0, 54], [-188, 90], [0, 10]], (0x3d4650, Matt)),
            ([[0, 58], [-188, -120], [10, 86]], (0x6f9c93, Matt)),
            ([[0, 58], [-119, -50], [10, 86]], (0x6f9c93, Matt)),
            ([[0, 58], [-49, 20], [10, 86]], (0x4a5059, Gloss)),
            ([[0, 58], [21, 90], [10, 86]], (0x6f9c93, Matt)),
            ([[0, 61], [-189, 91], [86, 90]], (0xd3b88f, Wood)),
            ([[0, 1], [-189, 91], [90, 145]], (0xf3f5f4, Gloss)),
            ([[0, 34], [-188, -50], [145, 210]], (0xf1efea, Matt)),
            ([[0, 34], [21, 90], [145, 210]], (0xf1efea, Matt)),
            ([[0, 62], [96, 166], [0, 62]], (0xc9ced6, Gloss)),
            ([[0, 62], [96, 166], [63, 185]], (0xc9ced6, Gloss)),
        ],
    },
    Plan {
        table_m: [0.30, 0.56, 0.44], top: (0x96684a, Wood), legs: (0x5e402d, Wood), floor: (0xc9ab82, Wood), walls: (0xeadbc8, Matt),
        furniture: &[
            ([[4, 22], [-130, 70], [0, 82]], (0x4d6a92, Matt)),
            ([[4, 64], [-148, -130], [0, 60]], (0x4d6a92, Matt)),
            ([[4, 64], [70, 88], [0, 60]], (0x4d6a92, Matt)),
            ([[22, 64], [-129, -31], [0, 44]], (0x5f7ea8, Matt)),
            ([[22, 64], [-29, 69], [0, 44]], (0x5f7ea8, Matt)),
            ([[22, 34], [-122, -84], [44, 76]], (0xe3b520, Matt)),
            ([[0, 3], [-80, 20], [110, 170]], (0x5e402d, Wood)),
            ([[0, 4], [-75, 15], [115, 165]], (0xcf8a6f, Matt)),
            ([[6, 50], [105, 155], [0, 52]], (0x96684a, Wood)),
            ([[100, 330], [-110, 110], [0, 0]], (0xa8574d, Matt)),
        ],
    },
    Plan {
        table_m: [0.32, 0.68, 0.76], top: (0xd3b88f, Wood), legs: (0x33363d, Matt), floor: (0x77808f, Matt), walls: (0xa9bccd, Matt),
        furniture: &[
            ([[0, 2], [-170, 10], [0, 190]], (0x5e402d, Wood)),
            ([[0, 32], [-173, -170], [0, 190]], (0x7a553b, Wood)),
            ([[0, 32], [-81, -78], [0, 190]], (0x7a553b, Wood)),
            ([[0, 32], [10, 13], [0, 190]], (0x7a553b, Wood)),
            ([[0, 31], [-170, 10], [0, 50]], (0x7a553b, Wood)),
            ([[0, 31], [-170, 10], [92, 95]], (0x7a553b, Wood)),
            ([[0, 31], [-170, 10], [138, 141]], (0x7a553b, Wood)),
            ([[2, 24], [-168, -130], [50, 78]], (0xa8574d, Matt)),
            ([[2, 22], [-129, -100], [50, 75]], (0xe0d3b0, Matt)),
            ([[2, 24], [-50, 8], [50, 80]], (0x3f6f5c, Matt)),
            ([[2, 23], [-140, -84], [95, 122]], (0x3d5a8a, Matt)),
            ([[2, 22], [-76, -35], [95, 120]], (0xc9a03f, Matt)),
            ([[0, 3], [50, 165], [85, 165]], (0xf4f5f6, Gloss)),
            ([[0, 50], [95, 140], [0, 68]], (0x565c66, Gloss)),
        ],
    },
];

impl Room {
    pub const ALL: [Self; 3] = [Self::Kitchen, Self::LivingRoom, Self::Study];

    pub fn label(self) -> &'static str {
        ["kitchen", "living room", "study"][self as usize]
    }

    pub fn table_height_m(self) -> f64 {
        PLANS[self as usize].table_m[2]
    }

    /// How far inside the table's edge a place is.
    pub fn margin_m(self, place_m: DVec2) -> f64 {
        let [far_m, half_width_m, _] = PLANS[self as usize].table_m;
        (place_m.x - NEAR_EDGE_M).min(far_m - place_m.x).min(half_width_m - place_m.y.abs())
    }

    /// To a model that has only its world.
    pub(super) fn add_to(self, model: &mut Model) {
        let plan = &PLANS[self as usize];
        let between = |low: DVec3, high: DVec3| {
            ((low + high) / 2.0, Shape::Box { half_m: (high - low) / 2.0 })
        };
        let [far_m, half_width_m, height_m] = plan.table_m;
        model.add_geom(0, DVec3::ZERO, Shape::Plane);

        let table = model.add_body("table", 0, Role::Fixture, Pose::default());
        let (centre_m, slab) = between(
            DVec3::new(NEAR_EDGE_M, -half_width_m, height_m - SLAB_M),
            DVec3::new(far_m, half_width_m, height_m),
        );
        model.add_geom(table, centre_m, slab).paint(plan.top);
        let half_m = DVec3::new(0.025, 0.025, (height_m - SLAB_M) / 2.0);
        for x in [NEAR_EDGE_M + 0.06, far_m - 0.06] {
            for y in [0.06 - half_width_m, half_width_m - 0.06] {
                let leg = Shape::Box { half_m };
                model.add_geom(table, DVec3::new(x, y, half_m.z), leg).paint(plan.legs);
            }
        }

        let furnish = |model: &mut Model, body, (spans_cm, paint): Furniture| {
            let [low, high] =
                [0, 1].map(|end| DVec3::from(spans_cm.map(|span| f64::from(span[end]) / 100.0)));
            // What has no height is a rug.
            let (centre_m, shape) = between(low, high.with_z(high.z.max(low.z + 0.008)));
            model.add_scenery("", body, centre_m, shape).paint(paint);
        };
        let (back_m, side_m) = (f64::from(BACK_CM) / 100.0, f64::from(SIDE_CM) / 100.0);
        let floor = model.add_body("room_floor", 0, Role::Fixture, Pose::default());
        let (centre_m, boards) =
            between(DVec3::new(-back_m, -side_m, -0.02), DVec3::new(back_m, side_m, 0.001));
        model.add_scenery("", floor, centre_m, boards).paint(plan.floor);
        // Each faces into the room along its x, and is not drawn from behind.
        for (quarter, [away_m, half_cm]) in
            [[back_m, SIDE_CM.into()], [side_m, BACK_CM.into()]].repeat(2).into_iter().enumerate()
        {
            let rotation = turn(DVec3::Z, (quarter as f64 * FRAC_PI_2) % (2.0 * PI));
            let pose = Pose { position_m: rotation * DVec3::X * -away_m, rotation };
            let wall = model.add_body(WALL, 0, Role::Fixture, pose);
            let along = [-(half_cm as i16), half_cm as i16];
            furnish(model, wall, ([[-4, 0], along, [0, 240]], plan.walls));
            furnish(model, wall, ([[0, 1], along, [0, 9]], (0xf4f5f6, Matt)));
            for &piece in plan.furniture.iter().filter(|_| quarter == 0) {
                furnish(model, wall, piece);
            }
        }
    }
}

pub const WALL: &str = "room_wall";
