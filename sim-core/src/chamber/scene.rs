//! Recount's own chamber, from a seed. It is not the organisers' scene.

use glam::{DVec2, DVec3};

use super::log::{Bin, Intervention, Log, Object, Site};
use crate::duel::Generator;
use crate::place::STEPS_PER_SEC;
use crate::place::tabletop::{Action, Room};
use crate::robots::{JOINTS, panda};
use crate::scene::{Finish, Model, Motion, Pose, Role, Shape, Solid, Track, turn};

/// Three minutes.
pub const MAX_STEPS: u32 = 3600;
/// Of a state: the joints, then the pose of each object.
pub const WIDTH: usize = JOINTS + 7 * Object::ALL.len();
/// The lid slides so far towards the robot to free its tabs from the hooks.
pub const UNLOCK_M: f64 = 0.028;
pub const PAD_HALF_M: DVec3 = DVec3::new(0.018, 0.018, 0.010);
const ROOM: Room = Room::Study;
/// Shapes that are no farther apart touch.
const TOUCH_M: f64 = 0.0006;

/// A centre and half-lengths, in millimetres.
type Block = [[f64; 3]; 2];
type Paint = (u32, Finish);

const PART: Block = [[0.0; 3], [20.0, 20.0, 15.0]];
#[rustfmt::skip]
const OBJECTS: [&[(Block, Paint)]; 4] = [
    &[
        ([[0.0; 3], [98.0, 98.0, 4.0]], (0x9fb4c9, Finish::Metal)),
        ([[0.0, 0.0, 19.0], [30.0, 12.0, 15.0]], (0x33363d, Finish::Matt)),
        ([[60.0, 0.0, 0.0], [10.0, 112.0, 3.8]], (0x9fb4c9, Finish::Metal)),
        ([[-60.0, 0.0, 0.0], [10.0, 112.0, 3.8]], (0x9fb4c9, Finish::Metal)),
    ],
    &[(PART, (0xa8623c, Finish::Matt))],
    &[(PART, (0x2f74d0, Finish::Gloss))],
    &[([[0.0; 3], [18.0, 18.0, 10.0]], (0xe9c448, Finish::Matt)), ([[0.0, 0.0, 35.0], [13.0, 10.0, 25.0]], (0x3f9a5c, Finish::Gloss))],
];

#[derive(Clone, Debug)]
pub struct Layout {
    pub cavity: Bin,
    pub storage_box: Bin,
    pub replacement_box: Bin,
    /// By object.
    pub starts: [Pose; 4],
    pub hand_offset_m: DVec3,
}

impl Layout {
    pub fn draw(seed: u32) -> Self {
        let mut generator = Generator::new(&["chamber", &seed.to_string()]);
        let mut within = |most: f64| generator.uniform(-most, most);
        let table_m = ROOM.table_height_m();
        let mut bin = |[x, y]: [f64; 2], half_m, depth_m: f64| Bin {
            centre_m: DVec2::new(x + within(0.015), y + within(0.015)),
            half_m: DVec2::splat(half_m),
            floor_m: table_m + 0.01,
            rim_m: table_m + 0.01 + depth_m,
        };
        let [cavity, storage_box, replacement_box] = [
            bin([-0.04, 0.0], 0.09, 0.045),
            bin([-0.08, 0.31], 0.055, 0.04),
            bin([-0.06, -0.29], 0.055, 0.022),
        ];
        let mut strewn = |place_m: DVec2, height_m, most_m| Pose {
            position_m: (place_m + DVec2::new(within(most_m), within(most_m))).extend(height_m),
            rotation: turn(DVec3::Z, within(0.3)),
        };
        let starts = [
            Pose::at(cavity.centre_m.extend(cavity.rim_m + 0.004)),
            Pose::at(cavity.centre_m.extend(cavity.floor_m + 0.027)),
            strewn(replacement_box.centre_m, replacement_box.floor_m + 0.015, 0.004),
            strewn(DVec2::new(-0.26, 0.27), table_m + PAD_HALF_M.z, 0.02),
        ];
        let hand_offset_m = DVec3::new(within(0.03), within(0.03), within(0.02));
        Self { cavity, storage_box, replacement_box, starts, hand_offset_m }
    }

    /// A clear place on the table, for the lid.
    pub fn lid_rest() -> Pose {
        Pose::at(DVec3::new(-0.28, -0.31, ROOM.table_height_m() + 0.004))
    }

    /// The objects are its last bodies.
    pub fn model(&self) -> Model {
        let mut model = ROOM.with_panda();
        let add = |model: &mut Model, body, origin_m: DVec3, [centre, half]: Block, paint| {
            let shape = Shape::Box { half_m: DVec3::from(half) / 1000.0 };
            model.add_geom(body, origin_m + DVec3::from(centre) / 1000.0, shape).paint(paint);
        };
        let (steel, card) = ((0xc3c8cf, Finish::Gloss), (0xc4955a, Finish::Matt));
        for (name, bin, paint) in [
            ("chamber", self.cavity, steel),
            ("storage_box", self.storage_box, card),
            ("replacement_box", self.replacement_box, (0xe8ebef, Finish::Matt)),
        ] {
            let body = model.add_body(name, 0, Role::Fixture, Pose::default());
            let (origin_m, half, depth) = (
                bin.centre_m.extend(bin.floor_m),
                1000.0 * bin.half_m.x,
                1000.0 * (bin.rim_m - bin.floor_m),
            );
            let (middle, rise) = (depth / 2.0 - 5.0, depth / 2.0 + 5.0);
            add(&mut model, body, origin_m, [[0.0, 0.0, -5.0], [half, half, 5.0]], paint);
            for side in [-1.0, 1.0] {
                add(
                    &mut model,
                    body,
                    origin_m,
                    [[side * (half + 5.0), 0.0, middle], [5.0, half + 10.0, rise]],
                    paint,
                );
                add(
                    &mut model,
                    body,
                    origin_m,
                    [[0.0, side * (half + 5.0), middle], [half, 5.0, rise]],
                    paint,
                );
            }
            if name == "chamber" {
                let dark = (0x4a5059, Finish::Matt);
                add(&mut model, body, origin_m, [[0.0, 0.0, 6.0], [26.0, 26.0, 6.0]], dark);
                // The lock: a stop, and four hooks for the lid's tabs.
                add(
                    &mut model,
                    body,
                    origin_m,
                    [[104.0, 0.0, middle + 4.0], [4.0, 20.0, rise + 4.0]],
                    dark,
                );
                for [x, side] in [[-60.0, -1.0], [-60.0, 1.0], [60.0, -1.0], [60.0, 1.0]] {
                    add(
                        &mut model,
                        body,
                        origin_m,
                        [[x, side * 121.0, middle + 6.0], [10.0, 4.0, rise + 6.0]],
                        dark,
                    );
                    add(
                        &mut model,
                        body,
                        origin_m,
                        [[x, side * 114.0, depth + 14.0], [10.0, 11.0, 3.0]],
                        dark,
                    );
                }
            }
        }
        for (object, blocks) in Object::ALL.into_iter().zip(OBJECTS) {
            let body = model.add_body(object.name(), 0, Role::Loose, Pose::default());
            model.add_free_joint();
            blocks
                .iter()
                .for_each(|&(block, paint)| add(&mut model, body, DVec3::ZERO, block, paint));
        }
        model
    }

    /// From sound states, row after row.
    pub fn motion(&self, states: &[f32], interventions: &[Intervention]) -> Motion {
        let numbers: Vec<_> = states.iter().map(|&number| f64::from(number)).collect();
        let rows =
            numbers.chunks(WIDTH).enumerate().map(|(step, row)| (step as f64 / STEPS_PER_SEC, row));
        let model = self.model();
        let first_object = model.bodies.len() - Object::ALL.len();
        let cut =
            |it: &Intervention| Some((it.step() as usize, first_object + it.moved()? as usize));
        let mut cuts: Vec<_> = interventions.iter().filter_map(cut).collect();
        cuts.sort_unstable();
        Motion::of_poses(model, rows, cuts)
    }

    /// Contacts are worked out from the poses, so that the states alone are judged.
    pub fn log(&self, motion: &Motion, actions: &[Action], interventions: &[Intervention]) -> Log {
        let (track, model) = (Track::of(motion), motion.model());
        let body = |name: &str| model.body_named(name).unwrap_or_default();
        let by_state = || track.states().map(|state| track.poses(state));
        let fingers = panda::FINGERS.map(|names| Solid::of(model, |geom| geom.name == names[1]));
        let (tool, chamber) =
            (Solid::under(model, body(Object::Tool.name())), Solid::under(model, body("chamber")));
        let efforts = actions.iter().scan((0, false), |(count, was_closing), action| {
            let is_closing = action[6] > 0.0 || (action[6] == 0.0 && *was_closing);
            *count += u32::from(action[..6] != [0.0; 6] || is_closing != *was_closing);
            *was_closing = is_closing;
            Some(*count)
        });
        let mut efforts: Vec<_> = [0].into_iter().chain(efforts).collect();
        efforts.resize(motion.state_count(), efforts[efforts.len() - 1]);
        Log {
            times_secs: track.states().map(|state| motion.time_secs(state)).collect(),
            poses: Object::ALL
                .map(|object| body(object.name()))
                .map(|at| by_state().map(|poses| poses[at]).collect()),
            has_rotations: [true; 4],
            lid_angles_rad: Vec::new(),
            gripper_m: [body(panda::GRIP)]
                .iter()
                .flat_map(|&at| by_state().map(move |poses| poses[at].position_m))
                .collect(),
            openings_m: track
                .states()
                .map(|state| motion.positions(state))
                .map(|it| it[7] - it[8])
                .collect(),
            fingers: Object::ALL.map(|object| {
                let solid = Solid::under(model, body(object.name()));
                by_state()
                    .map(|poses| {
                        fingers.iter().filter(|it| solid.is_within(it, poses, TOUCH_M)).count()
                            as u8
                    })
                    .collect()
            }),
            is_wiping: by_state().map(|poses| tool.is_within(&chamber, poses, TOUCH_M)).collect(),
            efforts,
            is_resimulated: false,
            site: Site {
                cavity: Some(self.cavity),
                storage_box: Some(self.storage_box),
                replacement_box: Some(self.replacement_box),
                pad_half_m: Some(PAD_HALF_M),
            },
            interventions: interventions.to_vec(),
        }
    }
}

impl Intervention {
    /// In our world, it is made just before this step.
    pub fn step(&self) -> u32 {
        libm::round(self.span_secs[0] * STEPS_PER_SEC).max(1.0) as u32
    }

    /// Of its object or its milestone.
    pub fn name(&self) -> &str {
        match &self.act {
            super::Act::Move { object, .. } => object.name(),
            super::Act::Skip(name) => name,
        }
    }

    pub fn moved(&self) -> Option<Object> {
        if let super::Act::Move { object, .. } = self.act { Some(object) } else { None }
    }
}

/// A picture of someone else's log, whose shapes are not known: its boxes, and a marker for each thing.
pub fn sketch(log: &Log) -> Option<Motion> {
    let mut model = Model::default();
    model.add_body("world", 0, Role::Fixture, Pose::default());
    let bins = [
        ("chamber", log.site.cavity),
        ("storage_box", log.site.storage_box),
        ("replacement_box", log.site.replacement_box),
    ];
    let starts = log.poses.iter().filter_map(|poses| Some(poses.first()?.position_m.z - 0.03));
    let floor_m = bins
        .iter()
        .filter_map(|(_, bin)| Some(bin.as_ref()?.floor_m - 0.01))
        .chain(starts)
        .fold(f64::INFINITY, f64::min);
    model.add_scenery(
        "floor",
        0,
        if floor_m.is_finite() { floor_m } else { 0.0 } * DVec3::Z,
        Shape::Plane,
    );
    for (name, bin) in bins.into_iter().filter_map(|(name, bin)| Some((name, bin?))) {
        let (half_m, centre_m) = (
            bin.half_m.extend((bin.rim_m - bin.floor_m) / 2.0),
            bin.centre_m.extend((bin.rim_m + bin.floor_m) / 2.0),
        );
        let body = model.add_body(name, 0, Role::Fixture, Pose::at(centre_m));
        for out in [DVec3::X, DVec3::NEG_X, DVec3::Y, DVec3::NEG_Y, DVec3::NEG_Z] {
            let wall = Shape::Box { half_m: half_m * (1.0 - out.abs()) + 0.002 };
            model.add_geom(body, out * (half_m + 0.002), wall).paint((0xc3c8cf, Finish::Matt));
        }
    }
    let gripper: Vec<_> = log.gripper_m.iter().map(|&place_m| Pose::at(place_m)).collect();
    let lid_half_m = log.site.cavity.map_or(DVec3::splat(0.02), |it| it.half_m.extend(0.004));
    let halves_m = [
        lid_half_m,
        DVec3::splat(0.02),
        DVec3::splat(0.02),
        log.site.pad_half_m.unwrap_or(PAD_HALF_M),
    ];
    let things = Object::ALL.into_iter().map(|it| {
        (
            it.name(),
            &log.poses[it as usize],
            Shape::Box { half_m: halves_m[it as usize] },
            OBJECTS[it as usize][0].1,
        )
    });
    let things = things.chain([(
        "gripper",
        &gripper,
        Shape::Sphere { radius_m: 0.014 },
        (0x33363d, Finish::Gloss),
    )]);
    let mut tracks = Vec::new();
    for (name, poses, shape, paint) in things.filter(|(_, poses, ..)| !poses.is_empty()) {
        let body = model.add_body(name, 0, Role::Loose, Pose::default());
        model.add_free_joint();
        model.add_geom(body, DVec3::ZERO, shape).paint(paint);
        tracks.push(poses);
    }
    (!tracks.is_empty()).then(|| Motion::of_tracks(model, &log.times_secs, &tracks))
}
