//! One take, ready to be drawn at any moment.

use render::{Colour, Item, Layer, Material, Scene, Vec3};
use sim_core::place::tabletop::WALL;
use sim_core::scene::{Model, Pose, Role, Track};
use viewer_protocol::{Look, Subject, Take};

use crate::dress::{Part, dress, groceries};
use crate::overlay;

/// Nearer than this, the eye may be inside the furniture.
const WALL_CLEARANCE_M: f64 = 0.7;

pub struct Actor {
    pub take: Take,
    pub parts: Vec<Part>,
    /// For each subject, where its origin is at each state.
    paths_m: Vec<Vec<Vec3>>,
    /// Spheres around the robot and all that it may handle, and around the task alone.
    pub whole: (Vec3, f32),
    pub task: (Vec3, f32),
}

impl Actor {
    pub fn new(take: Take, look: Look) -> Self {
        let (track, model) = (Track::of(&take.motion), take.motion.model());
        let at = |state, body: usize| track.poses(state)[body].position_m.as_vec3();
        let paths_m: Vec<Vec<_>> = take
            .subjects
            .iter()
            .map(|it| track.states().map(|state| at(state, it.body)).collect())
            .collect();
        let regions = take
            .subjects
            .iter()
            .filter_map(|it| {
                it.regions
                    .first()
                    .map(|(region, _)| region.world_from_region)
                    .or(it.target.as_ref().map(|(pose, _)| *pose))
            })
            .map(|pose| pose.position_m.as_vec3());
        let of_task: Vec<_> = paths_m.iter().map(|path| path[0]).chain(regions).collect();
        let bodies = (1..model.bodies.len())
            .filter(|&body| model.bodies[body].role != Role::Fixture || model.can_move(body));
        let whole =
            sphere(bodies.map(|body| at(0, body)).chain(of_task.iter().copied()).collect(), 0.1);
        let task = if of_task.is_empty() { whole } else { sphere(of_task, 0.11) };
        Self { parts: dress(model, look.shows_collision_shapes), paths_m, whole, task, take }
    }

    pub fn model(&self) -> &Model {
        self.take.motion.model()
    }

    /// At a place on the timeline.
    pub fn poses(&self, position: f64) -> Vec<Pose> {
        self.take.motion.poses_at(self.take.moment(position))
    }

    /// The last that was recorded by then.
    pub fn state(&self, position: f64) -> usize {
        (self.take.moment(position) as usize).min(self.take.motion.state_count() - 1)
    }

    pub fn items(&self, poses: &[Pose]) -> impl Iterator<Item = (usize, Item)> {
        self.parts.iter().map(|Part { body, item }| {
            let (position_m, rotation) =
                (poses[*body].position_m.as_vec3(), poses[*body].rotation.as_quat());
            (
                *body,
                Item {
                    position_m: position_m + rotation * item.position_m,
                    rotation: rotation * item.rotation,
                    ..item.clone()
                },
            )
        })
    }

    /// A room's wall, with what stands against it, is left out from behind.
    pub fn items_seen_from(
        &self,
        eye_m: Vec3,
        poses: &[Pose],
    ) -> impl Iterator<Item = (usize, Item)> {
        self.items(poses).filter(move |&(body, _)| {
            self.model().bodies[body].name != WALL
                || poses[body].inverse().point(eye_m.as_dvec3()).x > WALL_CLEARANCE_M
        })
    }

    /// The nearest body, from this one up, that moves by itself or else is a whole thing.
    pub fn movable_part(&self, mut body: usize) -> usize {
        let bodies = &self.model().bodies;
        while bodies[body].joints.is_empty() && bodies[body].root != body {
            body = bodies[body].parent;
        }
        body
    }

    fn own_colour(&self, subject: &Subject) -> Option<Colour> {
        groceries::colour(&self.model().bodies[subject.body].name).map(Colour::hex)
    }

    /// Each as a ghost of its object, with a line to that.
    pub fn add_targets(&self, scene: &mut Scene, poses: &[Pose], colour: Colour) {
        for (subject, (target, _)) in
            self.take.subjects.iter().filter_map(|it| Some((it, it.target.as_ref()?)))
        {
            let colour = self.own_colour(subject).unwrap_or(colour);
            let (material, all_there) = (
                Material { colour: colour.with_opacity(0.42), ..Material::new(0, 1.0) },
                vec![*target; poses.len()],
            );
            let own = self.items(&all_there).filter(|(body, _)| *body == subject.body);
            scene.items.extend(own.map(|(_, item)| Item { material, layer: Layer::Ghost, ..item }));
            overlay::add_tether(
                scene,
                [poses[subject.body], *target].map(|pose| pose.position_m.as_vec3()),
                colour,
            );
        }
    }

    /// In the take's colour, unless it is alone and the object has one of its own.
    pub fn add_trails(
        &self,
        scene: &mut Scene,
        poses: &[Pose],
        position: f64,
        (colour, is_alone): (Colour, bool),
    ) {
        for (subject, path_m) in self
            .take
            .subjects
            .iter()
            .zip(&self.paths_m)
            .filter(|(it, _)| !it.regions.is_empty() || it.target.is_some())
        {
            overlay::add_trail(
                scene,
                path_m,
                self.take.moment(position),
                poses[subject.body].position_m.as_vec3(),
                self.own_colour(subject).filter(|_| is_alone).unwrap_or(colour),
                &|state| self.take.motion.is_cut(state, subject.body),
            );
        }
    }
}

fn sphere(points_m: Vec<Vec3>, margin_m: f32) -> (Vec3, f32) {
    let [low, high] = [Vec3::min, Vec3::max]
        .map(|pick| points_m.iter().copied().reduce(pick).unwrap_or_default());
    let centre_m = low.midpoint(high);
    (centre_m, points_m.iter().map(|point| point.distance(centre_m)).fold(0.1, f32::max) + margin_m)
}
