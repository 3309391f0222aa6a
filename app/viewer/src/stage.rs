//! Up to three takes, one moment and one camera, as views to draw.

use render::{Camera, Colour, Item, Layer, Material, Quat, Scene, Shape, Vec2, Vec3, View};
use sim_core::scene::{self, Pose, Role};
use viewer_protocol::{IN_SCENE, Layout, Look, Outline, Picked, Tag, Take, Viewpoint};

use crate::actor::Actor;
use crate::dress::{dress, lights};
use crate::orbit::{Gesture, Orbit};
use crate::overlay;

/// Of the takes' trails and ghosts. The page's captions have the same.
const COLOURS: [Colour; 3] = [Colour::hex(0x2f6bf0), Colour::hex(0xc04fd8), Colour::hex(0x0fa3a8)];
const DUEL_COLOURS: [Colour; 3] = [COLOURS[2], Colour::hex(0xe0701c), COLOURS[0]];
const TAG_ABOVE_M: f32 = 0.06;
const TAG_PX: Vec2 = Vec2::new(104.0, 19.0);

#[derive(Default)]
pub struct Stage {
    actors: Vec<Actor>,
    pub moment: f64,
    look: Look,
    viewpoint: Viewpoint,
    /// Finer than the viewpoint's text, while the visitor moves it.
    orbit: Option<Orbit>,
    /// A take and a body.
    picked: Option<(usize, usize)>,
}

impl Stage {
    pub fn show(&mut self, takes: Vec<Take>) {
        self.actors =
            takes.into_iter().take(COLOURS.len()).map(|take| Actor::new(take, self.look)).collect();
        self.picked = None;
    }

    pub fn set_look(&mut self, look: Look) {
        if look.shows_collision_shapes != self.look.shows_collision_shapes {
            self.actors
                .iter_mut()
                .for_each(|actor| actor.parts = dress(actor.model(), look.shows_collision_shapes));
        }
        self.look = look;
    }

    pub fn viewpoint(&self) -> &Viewpoint {
        &self.viewpoint
    }

    pub fn aim(&mut self, viewpoint: Viewpoint) {
        if viewpoint.camera != self.viewpoint.camera {
            self.orbit = Orbit::parse(&viewpoint.camera);
        }
        self.viewpoint = viewpoint;
    }

    pub fn background(&self) -> Colour {
        Colour::hex(if self.look.is_dark { 0x141821 } else { 0xf1f3f7 })
    }

    /// The takes that have a view of their own, from left to right.
    fn leads(&self) -> Vec<usize> {
        let is_lead = |&take: &usize| match self.look.layout {
            Layout::SideBySide => true,
            Layout::Ghosts => take == 0,
            Layout::Only(only) => take == only.min(self.actors.len() - 1),
        };
        (0..self.actors.len()).filter(is_lead).collect()
    }

    pub fn view_count(&self) -> usize {
        self.leads().len()
    }

    pub fn views(&self) -> Vec<View> {
        self.leads().into_iter().map(|lead| self.view(lead)).collect()
    }

    fn view(&self, lead: usize) -> View {
        let actor = &self.actors[lead];
        let poses = actor.poses(self.moment);
        let (centre_m, radius_m) = actor.whole;
        let mut scene = Scene {
            centre_m,
            radius_m: radius_m + 0.75,
            lights: lights::of(actor.model()),
            ..Scene::default()
        };
        scene.items.push(self.ground(actor, &poses));
        let camera = self.camera(actor, &poses);
        scene.items.extend(actor.items_seen_from(camera.position_m, &poses).map(
            |(body, mut item)| {
                item.material.is_highlighted =
                    self.picked == Some((lead, actor.movable_part(body)));
                item
            },
        ));
        for subject in &actor.take.subjects {
            if let Some(&(region, holds)) = subject.regions.get(actor.state(self.moment)) {
                overlay::add_region(&mut scene, region, holds);
            }
        }
        for &(place_m, reached_at) in &actor.take.spots {
            overlay::add_spot(
                &mut scene,
                place_m.as_vec3(),
                reached_at.is_some_and(|state| state <= actor.state(self.moment)),
            );
        }
        for (ghost, colour) in self
            .actors
            .iter()
            .zip(self.colours())
            .skip(1)
            .filter(|_| self.look.layout == Layout::Ghosts)
        {
            let (poses, material) = (
                ghost.poses(self.moment),
                Material { colour: colour.with_opacity(0.36), ..Material::new(0, 1.0) },
            );
            let moving = ghost.items(&poses).filter(|&(body, _)| ghost.model().can_move(body));
            scene.items.extend(moving.map(|(_, item)| Item {
                material,
                layer: Layer::Ghost,
                ..item
            }));
            ghost.add_trails(&mut scene, &poses, self.moment, (colour, false));
        }
        actor.add_trails(
            &mut scene,
            &poses,
            self.moment,
            (self.colours()[lead], self.look.layout != Layout::Ghosts),
        );
        actor.add_targets(&mut scene, &poses, self.colours()[lead]);
        self.outlines(actor).for_each(|outline| overlay::add_outline(&mut scene, outline));
        View { camera, scene }
    }

    fn colours(&self) -> [Colour; 3] {
        if self.look.is_of_duel { DUEL_COLOURS } else { COLOURS }
    }

    fn outlines<'a>(&'a self, actor: &'a Actor) -> impl Iterator<Item = &'a Outline> {
        actor
            .take
            .outlines
            .iter()
            .filter(|it| self.viewpoint.camera.strip_prefix(IN_SCENE) == Some(&it.camera))
    }

    /// Each object's distance from its target, above that, and the outlines' names.
    pub fn tags(&self, size_px: Vec2) -> Vec<Tag> {
        let (leads, mut tags) = (self.leads(), Vec::new());
        let views = Vec2::new(leads.len() as f32, 1.0);
        for (column, actor) in leads.iter().map(|&lead| &self.actors[lead]).enumerate() {
            let camera = self.camera(actor, &actor.poses(self.moment));
            let targets = actor.take.subjects.iter().filter_map(|it| it.target.as_ref());
            let distances = targets.map(|(pose, texts)| {
                (
                    &texts[actor.state(self.moment)],
                    pose.position_m.as_vec3() + camera.rotation * Vec3::Y * TAG_ABOVE_M,
                )
            });
            let names = self
                .outlines(actor)
                .map(|it| (&it.label, it.corners_m[2].midpoint(it.corners_m[3]).as_vec3()));
            tags.extend(distances.chain(names).filter(|(text, _)| !text.is_empty()).filter_map(
                |(text, point_m)| {
                    let place = (camera.place_of(point_m, size_px / views)?
                        + Vec2::X * column as f32)
                        / views;
                    Some(Tag { text: text.clone(), place: place.into() })
                },
            ));
        }
        // One that would cover another goes above it.
        tags.sort_by(|a, b| b.place[1].total_cmp(&a.place[1]));
        for at in 1..tags.len() {
            for lower in 0..at {
                let [own, other] = [at, lower].map(|at| Vec2::from(tags[at].place));
                if ((own - other).abs() * size_px).cmplt(TAG_PX).all() {
                    tags[at].place[1] = other.y - TAG_PX.y / size_px.y;
                }
            }
        }
        tags
    }

    fn ground(&self, actor: &Actor, poses: &[Pose]) -> Item {
        let plane = actor.model().geoms.iter().find(|geom| geom.shape == scene::Shape::Plane);
        let level_m = plane
            .map_or(0.0, |plane| (poses[plane.body] * plane.body_from_geom).position_m.z as f32);
        let material = Material::new(if self.look.is_dark { 0x272d3a } else { 0xe4e7ed }, 1.0);
        let half_m = Vec3::new(8.0, 8.0, 0.0);
        Item {
            shape: Shape::Box { half_m, rounding_m: 0.0 },
            position_m: actor.whole.0.with_z(level_m),
            rotation: Quat::IDENTITY,
            material,
            layer: Layer::Ground,
        }
    }

    fn scene_camera(&self, actor: &Actor, poses: &[Pose]) -> Option<Camera> {
        let name = self.viewpoint.camera.strip_prefix(IN_SCENE)?;
        let camera = actor.model().cameras.iter().find(|camera| camera.name == name)?;
        let Pose { position_m, rotation } = poses[camera.body] * camera.body_from_camera;
        Some(Camera {
            position_m: position_m.as_vec3(),
            rotation: rotation.as_quat(),
            fov_rad: camera.vertical_fov_rad as f32,
        })
    }

    /// All views share it, framed on the first take. Each follows its own body of the name.
    fn orbit(&self, actor: &Actor, poses: &[Pose]) -> Orbit {
        let Actor { whole, task, .. } = self.actors[0];
        let followed = actor
            .model()
            .body_named(&self.viewpoint.follow)
            .filter(|_| !self.viewpoint.follow.is_empty());
        let usual = if followed.is_some() { task } else { whole };
        let orbit = self.orbit.unwrap_or_else(|| match self.viewpoint.camera.as_str() {
            "close" => Orbit::framing(task, [15.0, 28.0]),
            "front" => Orbit::framing(usual, [0.0, 14.0]),
            "side" => Orbit::framing(usual, [-90.0, 10.0]),
            "top" => Orbit::framing(usual, [0.0, 90.0]),
            _ => {
                let (degrees, closeness) = self.actors[0].take.overview;
                Orbit::framing(
                    (usual.0.lerp(task.0, closeness), (1.0 - closeness / 2.0) * usual.1),
                    degrees,
                )
            }
        });
        followed.map_or(orbit, |body| orbit.circling(poses[body].position_m.as_vec3()))
    }

    fn camera(&self, actor: &Actor, poses: &[Pose]) -> Camera {
        self.scene_camera(actor, poses).unwrap_or_else(|| self.orbit(actor, poses).camera())
    }

    pub fn apply(&mut self, gesture: Gesture) {
        let Some(actor) = self.leads().first().map(|&lead| &self.actors[lead]) else { return };
        let poses = actor.poses(self.moment);
        let from_scene =
            self.scene_camera(actor, &poses).map(|camera| Orbit::like(camera, actor.task.0));
        let orbit = from_scene.unwrap_or_else(|| self.orbit(actor, &poses)).after(gesture);
        if matches!(gesture, Gesture::Pan(_)) {
            self.viewpoint.follow.clear();
        }
        (self.orbit, self.viewpoint.camera) = (Some(orbit), orbit.text());
    }

    /// Picks whatever is at a point of the whole picture, or nothing.
    pub fn pick_at(&mut self, point_px: Vec2, size_px: Vec2) {
        let leads = self.leads();
        let view_px = size_px / Vec2::new(leads.len() as f32, 1.0);
        self.picked = leads.get((point_px.x / view_px.x) as usize).and_then(|&lead| {
            let actor = &self.actors[lead];
            let poses = actor.poses(self.moment);
            let camera = self.camera(actor, &poses);
            let ray = camera.ray(point_px % view_px, view_px);
            let hits = actor
                .items_seen_from(camera.position_m, &poses)
                .filter_map(|(body, item)| Some((item.hit_m(camera.position_m, ray)?, body)));
            Some((lead, actor.movable_part(hits.min_by(|a, b| a.0.total_cmp(&b.0))?.1)))
        });
    }

    pub fn unpick(&mut self) {
        self.picked = None;
    }

    /// Goes through the objects and the fixtures' moving parts, and then to nothing.
    pub fn pick_next(&mut self) {
        self.picked = self.leads().first().and_then(|&lead| {
            let bodies = &self.actors[lead].model().bodies;
            let mut later = self.picked.map_or(0, |(_, body)| body + 1)..bodies.len();
            Some((
                lead,
                later.find(|&body| {
                    bodies[body].role != Role::Robot && !bodies[body].joints.is_empty()
                })?,
            ))
        });
    }

    /// With the pose of the last recorded state, and not one made up between two.
    pub fn picked(&self) -> Option<Picked> {
        let (take, body) = self.picked?;
        let Take { motion, labels, steps, .. } = &self.actors[take].take;
        let state = self.actors[take].state(self.moment);
        let Pose { position_m, rotation } = motion.poses_at(state as f64)[body];
        let (label, name) = (labels[body].clone(), motion.model().bodies[body].name.clone());
        Some(Picked {
            label,
            name,
            take,
            state: steps.get(state).map_or(state, |&step| step as usize),
            position_m: position_m.into(),
            quaternion: [rotation.w, rotation.x, rotation.y, rotation.z],
        })
    }
}
