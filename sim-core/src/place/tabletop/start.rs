//! What is where before the warm-up, and the scene that follows from it.

use std::f64::consts::FRAC_PI_2;

use glam::{DVec2, DVec3};
use serde::{Deserialize, Serialize};

use super::catalogue::{Item, Task};
use super::rooms::Room;
use crate::place::STEPS_PER_SEC;
use crate::robots::{JOINTS, panda};
use crate::scene::{Camera, Finish, Lights, Model, Motion, Pose, Role, Shape, Site, turn};

pub const ROBOT_X_M: f64 = -0.56;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Start {
    pub room: Room,
    /// The object, its destination, and then the distractors. No item is there twice.
    pub things: Vec<Thing>,
    /// Of the fingertips, from their usual place.
    pub hand_offset_m: [f64; 3],
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Thing {
    pub item: Item,
    pub place_m: DVec2,
    pub yaw_rad: f64,
}

impl Start {
    /// Whether it is as its fields say. All else takes that for granted.
    pub fn is_sound(&self) -> bool {
        let items = || self.things.iter().map(|thing| thing.item);
        matches!(self.things[..], [object, destination, ..] if object.item.is_object() && !destination.item.is_object())
            && self.things.iter().all(|thing| self.room.margin_m(thing.place_m) > 0.0)
            && items().enumerate().all(|(at, item)| !items().take(at).any(|other| other == item))
    }

    pub fn task(&self) -> Task {
        Task { object: self.things[0].item, destination: self.things[1].item }
    }

    /// How many numbers a state has.
    pub fn width(&self) -> usize {
        JOINTS + 7 * self.things.len()
    }

    pub fn pose_of(&self, thing: &Thing) -> Pose {
        let height_m = self.room.table_height_m() + thing.item.origin_height_m();
        Pose { position_m: thing.place_m.extend(height_m), rotation: turn(DVec3::Z, thing.yaw_rad) }
    }

    /// The things are its last bodies.
    pub fn model(&self) -> Model {
        let mut model = self.room.with_panda();
        for &Thing { item, .. } in &self.things {
            let name = format!("{}_1_main", item.name());
            let body = model.add_body(&name, 0, Role::Loose, Pose::default());
            model.add_free_joint();
            for (pose, half_m) in item.forms().iter().flat_map(|form| form.boxes()) {
                let centre_m = pose.position_m - item.origin_height_m() * DVec3::Z;
                let geom = model.add_geom(body, centre_m, Shape::Box { half_m });
                geom.body_from_geom.rotation = pose.rotation;
                geom.paint(item.paint());
            }
            model.sites.extend(item.inside_half_m().map(|half_m| Site {
                name: format!("{}_1_contain_region", item.name()),
                body,
                body_from_site: Pose::at(half_m.z * DVec3::Z),
                half_m: Some(half_m),
            }));
        }
        model
    }

    /// Its things where it aims them, and the arm at home, for a picture where nothing is run.
    pub fn rough_state(&self) -> Vec<f32> {
        let poses = self.things.iter().map(|thing| self.pose_of(thing));
        let numbers =
            poses.flat_map(|it| it.position_m.to_array().into_iter().chain(it.rotation.to_array()));
        let fingers_m = [panda::FINGER_TRAVEL_M, -panda::FINGER_TRAVEL_M];
        panda::HOME_RAD.into_iter().chain(fingers_m).chain(numbers).map(|it| it as f32).collect()
    }

    /// From sound states, row after row.
    pub fn motion(&self, states: &[f32], lights: Option<Lights>) -> Motion {
        let numbers: Vec<_> = states.iter().map(|&number| f64::from(number)).collect();
        let timed = |(step, row)| (step as f64 / STEPS_PER_SEC, row);
        let rows = numbers.chunks(self.width()).enumerate().map(timed);
        Motion::of_poses(Model { lights, ..self.model() }, rows, Vec::new())
    }
}

impl Room {
    /// With the robot on its mount, and a camera that faces it.
    pub(crate) fn with_panda(self) -> Model {
        let (mut model, height_m) = (Model::default(), self.table_height_m());
        model.add_body("world", 0, Role::Fixture, Pose::default());
        self.add_to(&mut model);
        let mount = model.add_body("mount", 0, Role::Fixture, Pose::default());
        let half_m = DVec3::new(0.115, 0.1, height_m / 2.0);
        model
            .add_geom(mount, DVec3::new(ROBOT_X_M - 0.04, 0.0, half_m.z), Shape::Box { half_m })
            .paint((0x565c66, Finish::Matt));
        model.cameras.push(Camera {
            name: "agentview".into(),
            body: 0,
            body_from_camera: Pose {
                position_m: DVec3::new(0.62, 0.0, height_m + 0.72),
                rotation: turn(DVec3::Z, FRAC_PI_2) * turn(DVec3::X, 0.82),
            },
            vertical_fov_rad: 50f64.to_radians(),
        });
        panda::add_to(&mut model, DVec3::new(ROBOT_X_M, 0.0, height_m));
        model
    }
}
