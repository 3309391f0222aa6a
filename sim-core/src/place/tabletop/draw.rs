//! A unit from its seed.

use std::f64::consts::TAU;

use glam::{DVec2, DVec3};
use serde::{Deserialize, Serialize};

use super::catalogue::{Item, Task};
use super::rooms::Room;
use super::start::{ROBOT_X_M, Start, Thing};
use crate::duel::Generator;
use crate::duel::perturbation::{
    DIRECTIONS, LADDER, Lighting, MAX_YAW_RAD, displacement_m, rounded,
};
use crate::scene::{Lamp, Lights};

/// From the robot's base, where its hand can point down.
const REACH_M: [f64; 2] = [0.34, 0.70];
const MAX_AZIMUTH_RAD: f64 = 0.95;
/// A thing that aims nearer to the table's edge makes its unit infeasible.
const EDGE_M: f64 = 0.04;
/// Between two things: in a task's own layout, and once they have been moved.
const ROOMY_M: f64 = 0.09;
const TIGHT_M: f64 = 0.045;
const JITTER_M: f64 = 0.015;
const JITTER_RAD: f64 = 0.1;
const POSE_SHIFT_M: [f64; 2] = [0.06, 0.12];
const HAND_SHIFT_M: [f64; 2] = [0.09, 0.15];
/// The hand's shift is at least this far from the object's, or the two would cancel.
const UNLIKE_M: f64 = 0.07;
const TRIES: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Group {
    Spatial,
    Environment,
    Object,
}

impl Group {
    /// Those of pick and place.
    pub const ALL: [Self; 3] = [Self::Spatial, Self::Environment, Self::Object];

    pub fn name(self) -> &'static str {
        match self {
            Self::Spatial => "spatial",
            Self::Environment => "environment",
            Self::Object => "object",
        }
    }
}

/// All that a unit follows from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct UnitId {
    pub seed: u32,
    pub group: Group,
}

impl UnitId {
    /// Seeds in a row go evenly through the three perturbations.
    pub fn of_seed(seed: u32) -> Self {
        Self { seed, group: Group::ALL[seed as usize % Group::ALL.len()] }
    }

    fn generator(self, purpose: &str) -> Generator {
        Generator::new(&["tabletop", self.group.name(), &self.seed.to_string(), purpose])
    }

    pub fn lighting(self) -> Lighting {
        Lighting::drawn(self.generator("lighting"))
    }

    /// The duel's four lights, each about its own corner of the room.
    pub fn lights(self) -> Option<Lights> {
        const CORNERS: [[f64; 2]; 4] = [[1.0, -1.0], [1.0, 1.0], [-1.0, 1.0], [-1.0, -1.0]];
        let lighting = self.lighting();
        let active = || lighting.lights.iter().zip(CORNERS).filter(|(light, _)| light.active);
        let lamps = active().map(|(light, [x, y])| Lamp {
            towards: (DVec3::new(x, y, 2.5) + DVec3::from(light.pos_jitter)).normalize()
                + DVec3::from(light.dir_jitter) / 2.0,
            diffuse: light.diffuse_scale,
            specular: light.specular_scale,
        });
        (self.group == Group::Environment).then(|| Lights {
            lamps: lamps.collect(),
            ambient: 0.4 + active().map(|(light, _)| light.ambient_add).sum::<f64>(),
            headlight: lighting.headlight_scale,
        })
    }
}

#[derive(Clone, Debug)]
pub struct Unit {
    pub id: UnitId,
    pub change: Change,
    pub start: Start,
    /// The perturbed task, laid out as usual. The demonstration starts from near it.
    layout: Start,
    /// For each thing that the perturbation moves.
    pub shifts: Vec<Shift>,
    /// Why no start could be found, if none could.
    pub infeasible: Option<String>,
}

#[derive(Clone, Copy, Debug)]
pub struct Shift {
    pub thing: usize,
    pub from_m: DVec2,
    /// How far from there it has to be, once it has settled.
    pub min_m: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Change {
    Swap {
        with: Item,
    },
    Pose,
    /// A place in the ladder.
    Level(usize),
    Room {
        from: Room,
    },
    Pairing {
        from: Task,
    },
}

impl Unit {
    pub fn draw(id: UnitId) -> Self {
        let mut generator = id.generator("unit");
        let training: Vec<_> = Task::all().filter(|task| !task.is_held_out()).collect();
        let task = training[generator.below(training.len() as u64) as usize];
        let mut layout = layout_of(task);
        let change = match id.group {
            Group::Spatial => match generator.below(2 + LADDER.len() as u64) as usize {
                0 => Change::Swap { with: layout.things[2].item },
                1 => Change::Pose,
                level => Change::Level(level - 2),
            },
            Group::Environment => {
                let from = layout.room;
                layout.room = Room::ALL[(from as usize + 1 + generator.below(2) as usize) % 3];
                Change::Room { from }
            }
            Group::Object => {
                layout = swap_in_held_out(layout, &mut generator);
                Change::Pairing { from: task }
            }
        };
        let start = jittered(&layout, &mut generator);
        let mut unit = Self { id, change, start, layout, shifts: Vec::new(), infeasible: None };
        if id.group == Group::Spatial {
            unit.displace(&mut generator);
        }
        unit
    }

    /// If the expert fails from one start, it is given the next.
    pub fn demonstration_start(&self, attempt: u32) -> Start {
        jittered(&self.layout, &mut self.id.generator(&format!("demonstration {attempt}")))
    }

    fn displace(&mut self, generator: &mut Generator) {
        let before = self.start.things.clone();
        let (moved, min_m): (Vec<_>, _) = match self.change {
            Change::Level(level) => {
                let count = if LADDER[level].moves_all_objects { before.len() } else { 1 };
                ((0..count).collect(), LADDER[level].min_delta_m)
            }
            Change::Pose => (vec![0], POSE_SHIFT_M[0] - 0.02),
            _ => (vec![0, 2], POSE_SHIFT_M[0]),
        };
        let mut aim = |at: usize| {
            let place_m = match self.change {
                Change::Level(level) => {
                    let shift_m =
                        displacement_m(LADDER[level].radius_m, generator.below(DIRECTIONS));
                    before[at].place_m + DVec2::from(shift_m)
                }
                Change::Pose => before[at].place_m + polar(generator, POSE_SHIFT_M),
                _ => before[2 - at].place_m,
            };
            let turn_rad = if at == 0 { generator.uniform(-1.0, 1.0) * MAX_YAW_RAD } else { 0.0 };
            placed(before[at].item, place_m, before[at].yaw_rad + turn_rad)
        };
        let room = self.start.room;
        let found = (0..TRIES).find_map(|_| {
            let still = (0..before.len()).filter(|at| !moved.contains(at));
            let mut taken: Vec<_> = still.map(|at| before[at]).collect();
            for &at in &moved {
                let fits = |thing: &Thing| {
                    room.margin_m(thing.place_m) > EDGE_M + thing.item.radius_m() / 2.0
                        && (at >= 2 || is_in_reach(thing.place_m, JITTER_M))
                        && is_clear(thing, &taken, TIGHT_M)
                };
                let thing = (0..DIRECTIONS).map(|_| aim(at)).find(fits)?;
                taken.push(thing);
            }
            Some(taken.split_off(before.len() - moved.len()))
        });
        let Some(things) = found else {
            self.infeasible = Some("there is no room on the table to move things so far".into());
            return;
        };
        for (&at, thing) in moved.iter().zip(things) {
            self.start.things[at] = thing;
            self.shifts.push(Shift { thing: at, from_m: before[at].place_m, min_m });
        }
        let object_shift_m = self.start.things[0].place_m - self.layout.things[0].place_m;
        let shifts_m = (0..TRIES).map(|_| polar(generator, HAND_SHIFT_M));
        let shift_m = { shifts_m }.find(|it| it.distance(object_shift_m) > UNLIKE_M);
        let shift_m = shift_m.unwrap_or_default().extend(generator.uniform(0.0, 0.08));
        self.start.hand_offset_m = shift_m.to_array().map(|metres| rounded(metres, 4));
    }

    /// In a sentence, without its full stop.
    pub fn change_text(&self) -> String {
        let object = self.start.task().object.label();
        let hand = format!(
            "and the hand starts {:.0} cm from its usual place",
            100.0 * DVec3::from(self.start.hand_offset_m).length()
        );
        match self.change {
            Change::Swap { with } => {
                format!("Spatial swap: the {object} and the {} change places, {hand}", with.label())
            }
            Change::Pose => format!("Spatial pose: the {object} is moved and turned, {hand}"),
            Change::Level(level) => {
                let level = &LADDER[level];
                let what = if level.moves_all_objects {
                    "everything".into()
                } else {
                    format!("the {object}")
                };
                format!(
                    "Spatial {}: {what} is moved {:.0} cm, {hand}",
                    level.name,
                    100.0 * level.radius_m
                )
            }
            Change::Room { from } => format!(
                "Environment: the {} in place of the {}, with lights from the seed",
                self.start.room.label(),
                from.label()
            ),
            Change::Pairing { from } => {
                let task = self.start.task();
                let [new, old] = match task.object == from.object {
                    true => [task.destination, from.destination],
                    false => [task.object, from.object],
                };
                format!(
                    "Object: the {} in place of the {}, a pairing held out from training",
                    new.label(),
                    old.label()
                )
            }
        }
    }
}

/// A task's own room, distractors and places, which no seed changes.
fn layout_of(task: Task) -> Start {
    let mut generator = Generator::new(&["tabletop", "layout", &task.name()]);
    let room = Room::ALL[generator.below(3) as usize];
    let (mut objects, mut destinations) = (Item::OBJECTS, Item::DESTINATIONS);
    generator.shuffle(&mut objects);
    generator.shuffle(&mut destinations);
    let items = [task.object, task.destination]
        .into_iter()
        .chain(objects.into_iter().filter(|&item| item != task.object).take(2))
        .chain(destinations.into_iter().filter(|&item| item != task.destination).take(1));
    let items: Vec<_> = items.collect();
    let mut lay_out = || {
        let mut things = Vec::new();
        for &item in &items {
            let mut aim = || {
                let place_m =
                    DVec2::new(generator.uniform(-0.3, 0.16), generator.uniform(-0.4, 0.4));
                let most_rad = if item.is_object() { MAX_YAW_RAD } else { 0.0 };
                placed(item, place_m, generator.uniform(-1.0, 1.0) * most_rad)
            };
            let fits = |thing: &Thing| {
                is_in_reach(thing.place_m, -JITTER_M) && is_clear(thing, &things, ROOMY_M)
            };
            let thing = (0..TRIES).map(|_| aim()).find(fits)?;
            things.push(thing);
        }
        Some(things)
    };
    loop {
        if let Some(things) = lay_out() {
            return Start { room, things, hand_offset_m: [0.0; 3] };
        }
    }
}

/// Replaces the object, or the destination by one of the same operation.
fn swap_in_held_out(mut layout: Start, generator: &mut Generator) -> Start {
    let task = layout.task();
    let at = generator.below(2) as usize;
    let is_it = |other: &Task| match at {
        0 => other.destination == task.destination,
        _ => {
            other.object == task.object
                && other.destination.is_container() == task.destination.is_container()
        }
    };
    let choices: Vec<_> = Task::all().filter(|it| it.is_held_out()).filter(is_it).collect();
    let chosen = generator.choose(&choices).map_or(task, |&it| it);
    let (new, old) = ([chosen.object, chosen.destination][at], layout.things[at].item);
    layout.things.iter_mut().filter(|thing| thing.item == new).for_each(|thing| thing.item = old);
    layout.things[at].item = new;
    layout
}

fn jittered(layout: &Start, generator: &mut Generator) -> Start {
    let mut within = |most: f64| generator.uniform(-most, most);
    let mut jitter = |thing: &Thing| {
        // The judge's box for `In` shrinks as its container turns.
        let turn_rad = if thing.item.is_container() { 0.0 } else { within(JITTER_RAD) };
        let shift_m = DVec2::new(within(JITTER_M), within(JITTER_M));
        placed(thing.item, thing.place_m + shift_m, thing.yaw_rad + turn_rad)
    };
    Start {
        room: layout.room,
        things: layout.things.iter().map(&mut jitter).collect(),
        hand_offset_m: [(); 3].map(|()| rounded(within(JITTER_M), 4)),
    }
}

/// Rounded, so that a file can spell it out.
fn placed(item: Item, place_m: DVec2, yaw_rad: f64) -> Thing {
    let round = |value| rounded(value, 4) + 0.0;
    Thing { item, place_m: place_m.map(round), yaw_rad: round(yaw_rad) }
}

fn polar(generator: &mut Generator, [least_m, most_m]: [f64; 2]) -> DVec2 {
    let (sin, cos) = libm::sincos(generator.uniform(0.0, TAU));
    DVec2::new(cos, sin) * generator.uniform(least_m, most_m)
}

fn is_in_reach(place_m: DVec2, slack_m: f64) -> bool {
    let out_m = place_m - ROBOT_X_M * DVec2::X;
    (REACH_M[0] - slack_m..REACH_M[1] + slack_m).contains(&out_m.length())
        && libm::atan2(out_m.y, out_m.x).abs() < MAX_AZIMUTH_RAD
}

fn is_clear(thing: &Thing, others: &[Thing], gap_m: f64) -> bool {
    others.iter().all(|other| {
        thing.place_m.distance(other.place_m)
            > thing.item.radius_m() + other.item.radius_m() + gap_m
    })
}
