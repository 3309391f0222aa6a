//! Putting a model together in code. Each joint belongs to the body that was added last.

use glam::DVec3;

use super::model::{Body, Finish, Geom, Joint, JointKind, Model, Role, Shape};
use super::pose::Pose;

impl Model {
    /// The first body added is the world.
    pub(crate) fn add_body(
        &mut self,
        name: &str,
        parent: usize,
        role: Role,
        parent_from_body: Pose,
    ) -> usize {
        let body = self.bodies.len();
        let root = if parent == 0 { body } else { self.bodies[parent].root };
        let joints = self.joints.len()..self.joints.len();
        self.bodies.push(Body { name: name.into(), parent, root, role, parent_from_body, joints });
        body
    }

    pub(crate) fn add_geom(&mut self, body: usize, centre_m: DVec3, shape: Shape) -> &mut Geom {
        self.geoms.push_mut(Geom {
            name: String::new(),
            body,
            body_from_geom: Pose::at(centre_m),
            shape,
            is_collision_shape: true,
            masks: [1, 1],
            margin_m: 0.0,
            rgba: [1.0; 4],
            finish: None,
        })
    }

    /// A shape that is only drawn.
    pub(crate) fn add_scenery(
        &mut self,
        name: &str,
        body: usize,
        centre_m: DVec3,
        shape: Shape,
    ) -> &mut Geom {
        let geom = self.add_geom(body, centre_m, shape);
        (geom.name, geom.is_collision_shape, geom.masks) = (name.into(), false, [0, 0]);
        geom
    }

    /// Two hinges may share a `coordinate`, which is its place among a state's positions.
    pub(crate) fn add_hinge(
        &mut self,
        name: &str,
        axis: DVec3,
        coordinate: usize,
        range: Option<[f64; 2]>,
    ) {
        self.add_joint(name, JointKind::Hinge, axis, [coordinate; 2], range);
    }

    pub(crate) fn add_slide(&mut self, name: &str, axis: DVec3, range: [f64; 2]) {
        self.add_joint(name, JointKind::Slide, axis, self.widths(), Some(range));
    }

    pub(crate) fn add_free_joint(&mut self) {
        self.add_joint("free", JointKind::Free, DVec3::Z, self.widths(), None);
    }

    fn add_joint(
        &mut self,
        name: &str,
        kind: JointKind,
        axis: DVec3,
        [position_at, velocity_at]: [usize; 2],
        range: Option<[f64; 2]>,
    ) {
        let body = self.bodies.len() - 1;
        self.bodies[body].joints.end += 1;
        self.joints.push(Joint {
            name: name.into(),
            body,
            kind,
            axis,
            anchor_m: DVec3::ZERO,
            reference: 0.0,
            range,
            position_at,
            velocity_at,
        });
    }
}

impl Geom {
    /// From `0xRRGGBB`.
    pub(crate) fn paint(&mut self, (rgb, finish): (u32, Finish)) {
        let [_, red, green, blue] = rgb.to_be_bytes();
        self.rgba = [red, green, blue, 255].map(|part| f32::from(part) / 255.0);
        self.finish = Some(finish);
    }
}
