//! A tree of bodies, with what hangs off them.

use std::ops::Range;

use glam::{DQuat, DVec3};
use serde::{Deserialize, Serialize};

use super::pose::{Pose, turn};

/// Body 0 is the world, and each body comes after its parent. Joints are in their bodies' order.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Model {
    pub bodies: Vec<Body>,
    pub joints: Vec<Joint>,
    pub geoms: Vec<Geom>,
    pub sites: Vec<Site>,
    pub cameras: Vec<Camera>,
    /// Bodies whose contacts the scene adds to or leaves out, apart from what their geoms say.
    pub bodies_with_contact_rules: Vec<usize>,
    /// Without any, the viewer uses its own.
    pub lights: Option<Lights>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Body {
    pub name: String,
    pub parent: usize,
    /// The ancestor just under the world, which stands for the whole robot, object or fixture.
    pub root: usize,
    pub role: Role,
    pub parent_from_body: Pose,
    pub joints: Range<usize>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Role {
    /// Fixed in place, though it may have drawers, doors or knobs.
    #[default]
    Fixture,
    Loose,
    Robot,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Joint {
    pub name: String,
    pub body: usize,
    pub kind: JointKind,
    /// A unit vector, and a point on it, in the body's frame.
    pub axis: DVec3,
    pub anchor_m: DVec3,
    /// The coordinate at which the body is where the model puts it.
    pub reference: f64,
    pub range: Option<[f64; 2]>,
    /// Where its numbers start among a state's positions, and among its velocities.
    pub position_at: usize,
    pub velocity_at: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum JointKind {
    Hinge,
    Slide,
    Ball,
    Free,
}

impl JointKind {
    /// How many positions it takes, and how many velocities.
    pub fn widths(self) -> [usize; 2] {
        match self {
            Self::Hinge | Self::Slide => [1, 1],
            Self::Ball => [4, 3],
            Self::Free => [7, 6],
        }
    }

    /// Where its quaternion starts among its own positions.
    pub(super) fn quaternion_at(self) -> Option<usize> {
        self.widths()[0].checked_sub(4)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Geom {
    pub name: String,
    pub body: usize,
    pub body_from_geom: Pose,
    pub shape: Shape,
    /// Whether it is one of the shapes that a goal may ask about, and not one that is only drawn.
    pub is_collision_shape: bool,
    /// Two geoms collide if the first mask of either meets the second of the other.
    pub masks: [u32; 2],
    pub margin_m: f64,
    pub rgba: [f32; 4],
    /// Without one, its colour is only a placeholder.
    pub finish: Option<Finish>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Finish {
    Matt,
    Gloss,
    Metal,
    Wood,
    Wicker,
}

impl Geom {
    pub fn collides(&self) -> bool {
        self.masks != [0, 0]
    }
}

/// Cylinders and capsules lie along z, and a plane faces up it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Shape {
    Box {
        half_m: DVec3,
    },
    Sphere {
        radius_m: f64,
    },
    Capsule {
        radius_m: f64,
        half_length_m: f64,
    },
    Cylinder {
        radius_m: f64,
        half_length_m: f64,
    },
    Ellipsoid {
        half_m: DVec3,
    },
    Plane,
    /// A box around a mesh that the file names but does not hold.
    StandIn {
        half_m: DVec3,
    },
    /// A kind, such as `mesh`, whose extent the file does not give.
    Opaque {
        kind: String,
    },
}

impl Shape {
    pub fn kind(&self) -> &str {
        match self {
            Self::Box { .. } => "box",
            Self::Sphere { .. } => "sphere",
            Self::Capsule { .. } => "capsule",
            Self::Cylinder { .. } => "cylinder",
            Self::Ellipsoid { .. } => "ellipsoid",
            Self::Plane => "plane",
            Self::StandIn { .. } => "mesh",
            Self::Opaque { kind } => kind,
        }
    }

    /// Of the box around it.
    pub fn half_m(&self) -> Option<DVec3> {
        match *self {
            Self::Box { half_m } | Self::Ellipsoid { half_m } | Self::StandIn { half_m } => {
                Some(half_m)
            }
            Self::Sphere { radius_m } => Some(DVec3::splat(radius_m)),
            Self::Capsule { radius_m, half_length_m } => {
                Some(DVec3::splat(radius_m) + half_length_m * DVec3::Z)
            }
            Self::Cylinder { radius_m, half_length_m } => {
                Some(DVec3::new(radius_m, radius_m, half_length_m))
            }
            Self::Plane | Self::Opaque { .. } => None,
        }
    }
}

/// A named frame on a body, which may mark out a region.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Site {
    pub name: String,
    pub body: usize,
    pub body_from_site: Pose,
    /// If it is a box.
    pub half_m: Option<DVec3>,
}

/// It looks along -z, with y up.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Camera {
    pub name: String,
    pub body: usize,
    pub body_from_camera: Pose,
    pub vertical_fov_rad: f64,
}

/// For pictures only. A strength of 1 is the usual.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Lights {
    pub lamps: Vec<Lamp>,
    pub ambient: f64,
    pub headlight: f64,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Lamp {
    /// The direction that its light comes from.
    pub towards: DVec3,
    pub diffuse: f64,
    pub specular: f64,
}

impl Model {
    /// How many positions a state has, and how many velocities.
    pub fn widths(&self) -> [usize; 2] {
        self.joints.last().map_or([0, 0], |last| {
            let [positions, velocities] = last.kind.widths();
            [last.position_at + positions, last.velocity_at + velocities]
        })
    }

    pub fn body_named(&self, name: &str) -> Option<usize> {
        self.bodies.iter().position(|body| body.name == name)
    }

    pub fn site_named(&self, name: &str) -> Option<&Site> {
        self.sites.iter().find(|site| site.name == name)
    }

    /// The world, and each robot, object and fixture.
    pub fn roots(&self) -> impl Iterator<Item = usize> {
        (0..self.bodies.len()).filter(|&body| self.bodies[body].root == body)
    }

    pub fn joints_under(&self, root: usize) -> impl Iterator<Item = &Joint> {
        self.joints.iter().filter(move |joint| self.bodies[joint.body].root == root)
    }

    /// Whether a joint lies between the body and the world.
    pub fn can_move(&self, mut body: usize) -> bool {
        while body != 0 && self.bodies[body].joints.is_empty() {
            body = self.bodies[body].parent;
        }
        body != 0
    }

    /// Appends `world_from_body` for every body.
    pub fn place_bodies(&self, positions: &[f64], poses: &mut Vec<Pose>) {
        let first = poses.len();
        poses.push(Pose::default());
        for body in &self.bodies[1..] {
            let unmoved = poses[first + body.parent] * body.parent_from_body;
            let joints = self.joints[body.joints.clone()].iter();
            let mut pose = joints.fold(unmoved, |pose, joint| joint.moved(pose, positions));
            // A product of unit quaternions seldom needs it, and the square root is slow.
            if (pose.rotation.length_squared() - 1.0).abs() > 1e-14 {
                pose.rotation = pose.rotation.normalize();
            }
            poses.push(pose);
        }
    }
}

impl Joint {
    fn moved(&self, world_from_body: Pose, positions: &[f64]) -> Pose {
        let own = &positions[self.position_at..];
        let about_anchor = |rotation: DQuat| {
            world_from_body
                * Pose { position_m: self.anchor_m - rotation * self.anchor_m, rotation }
        };
        match self.kind {
            JointKind::Hinge if self.anchor_m == DVec3::ZERO => Pose {
                rotation: world_from_body.rotation * turn(self.axis, own[0] - self.reference),
                ..world_from_body
            },
            JointKind::Hinge => about_anchor(turn(self.axis, own[0] - self.reference)),
            JointKind::Slide => world_from_body * Pose::at(self.axis * (own[0] - self.reference)),
            JointKind::Ball => about_anchor(quaternion(own).normalize()),
            JointKind::Free => {
                Pose { position_m: DVec3::from_slice(own), rotation: quaternion(&own[3..]) }
            }
        }
    }
}

/// From w, x, y, z.
pub(super) fn quaternion(numbers: &[f64]) -> DQuat {
    DQuat::from_xyzw(numbers[1], numbers[2], numbers[3], numbers[0])
}
