//! MuJoCo's scene text, as far as it decides where things are and what touches.

mod element;
mod placement;

use std::collections::BTreeMap;

use roxmltree::{Document, Node};
use sim_core::robots::panda;
use sim_core::scene::{
    Body, Camera, DVec3, Geom, Joint, JointKind, Model, Pose, Role, Shape, Site,
};

use crate::error::{Result, Within, invalid};
use crate::limits::{MAX_BODIES, MAX_GEOMS};
use element::{Classes, Element};
use placement::Angles;

/// These add or move bodies in ways that only MuJoCo's compiler knows.
const UNFLATTENED: [&str; 6] = ["include", "frame", "replicate", "attach", "composite", "flexcomp"];
const DEFAULT_RGBA: [f64; 4] = [0.5, 0.5, 0.5, 1.0];

pub fn parse(text: &str) -> Result<Model> {
    let document =
        Document::parse(text).map_err(|error| invalid!("it is not sound XML ({error})"))?;
    let root = document.root_element();
    if !root.has_tag_name("mujoco") {
        return Err(invalid!("it is XML, but not a MuJoCo scene"));
    }
    if let Some(node) =
        root.descendants().find(|node| UNFLATTENED.contains(&node.tag_name().name()))
    {
        return Err(invalid!(
            "it holds <{}>; save the scene from MuJoCo, which flattens it",
            node.tag_name().name()
        ));
    }
    let assets = sections(root, "asset").flat_map(|section| section.children());
    let mut builder = Builder {
        model: Model {
            bodies: vec![Body { name: "world".into(), ..Body::default() }],
            ..Model::default()
        },
        angles: Angles::of(sections(root, "compiler"))?,
        classes: Classes::of(root)?,
        materials: assets
            .filter(|it| it.has_tag_name("material"))
            .filter_map(|it| Some((it.attribute("name")?, it)))
            .collect(),
    };
    for world in sections(root, "worldbody") {
        builder.add_contents(world, 0, Classes::TOP)?;
    }
    let mut model = builder.model;
    model.bodies_with_contact_rules = bodies_with_contact_rules(root, &model);
    normalize_gripper_names(&mut model);
    Ok(model)
}

/// Renames the gripper's bodies and geoms from robosuite 1.5's spelling to that of 1.4.
fn normalize_gripper_names(model: &mut Model) {
    // Version 1.4 has a body `gripper0_right_gripper`, so the prefix alone does not show the version.
    if model.body_named("gripper0_right_eef").is_some() {
        let bodies = model.bodies.iter_mut().map(|body| &mut body.name);
        for name in bodies.chain(model.geoms.iter_mut().map(|geom| &mut geom.name)) {
            *name = remove_arm_prefix(name);
        }
    }
}

/// robosuite 1.5 inserts the arm's name: `gripper0_right_finger` is 1.4's `gripper0_finger`.
fn remove_arm_prefix(name: &str) -> String {
    name.replacen("gripper0_right_", "gripper0_", 1)
}

fn sections<'a>(root: Node<'a, 'a>, tag: &'static str) -> impl Iterator<Item = Node<'a, 'a>> {
    root.children().filter(move |node| node.has_tag_name(tag))
}

fn bodies_with_contact_rules(root: Node, model: &Model) -> Vec<usize> {
    let changes_all = |node: Node| {
        node.attribute("contact") == Some("disable")
            || node.attribute("constraint") == Some("disable")
            || node.attribute("override") == Some("enable")
    };
    let rules = || {
        sections(root, "contact").flat_map(|section| section.children()).filter(Node::is_element)
    };
    // Past so many rules, looking up their bodies would be slow, and any of them may matter.
    if sections(root, "option").flat_map(|option| option.children()).any(changes_all)
        || rules().nth(MAX_GEOMS).is_some()
    {
        return (0..model.bodies.len()).collect();
    }
    let body_of = |rule: Node, [body, geom]: [&str; 2]| match rule.attribute(body) {
        Some(name) => model.body_named(name),
        None => rule
            .attribute(geom)
            .and_then(|name| model.geoms.iter().find(|it| it.name == name))
            .map(|it| it.body),
    };
    let pairs = rules().filter_map(|rule| {
        Some([body_of(rule, ["body1", "geom1"])?, body_of(rule, ["body2", "geom2"])?])
    });
    // No goal asks about the robot, or about a thing touching itself.
    let could_matter = |pair: &[usize; 2]| {
        let [a, b] = pair.map(|body| &model.bodies[body]);
        a.root != b.root && a.role != Role::Robot && b.role != Role::Robot
    };
    pairs.filter(could_matter).flatten().collect()
}

struct Builder<'a> {
    model: Model,
    angles: Angles,
    classes: Classes<'a>,
    materials: BTreeMap<&'a str, Node<'a, 'a>>,
}

impl<'a> Builder<'a> {
    /// A body's own joints come before its children's, wherever they are written.
    fn add_contents(&mut self, node: Node<'a, 'a>, body: usize, class: &'a str) -> Result<()> {
        let first_joint = self.model.joints.len();
        for child in node.children() {
            let add = match child.tag_name().name() {
                "joint" | "freejoint" if body != 0 => Self::add_joint,
                "geom" => Self::add_geom,
                "site" => Self::add_site,
                "camera" => Self::add_camera,
                _ => continue,
            };
            let added =
                self.classes.element(child, class).and_then(|element| add(self, &element, body));
            added.map_err(|error| invalid!("{}: {error}", element::describe(child)))?;
        }
        self.model.bodies[body].joints = first_joint..self.model.joints.len();
        for child in sections(node, "body") {
            let inner = self.add_body(child, body).within(element::describe(child))?;
            self.add_contents(child, inner, child.attribute("childclass").unwrap_or(class))?;
        }
        Ok(())
    }

    fn add_body(&mut self, node: Node<'a, 'a>, parent: usize) -> Result<usize> {
        let (element, index) = (Element::plain(node), self.model.bodies.len());
        if index == MAX_BODIES {
            return Err(invalid!("the scene has more than the limit of {MAX_BODIES} bodies"));
        }
        let name = element.name();
        let (root, role) = match parent {
            0 if name.starts_with("robot") => (index, Role::Robot),
            0 => (index, Role::Fixture),
            _ => (self.model.bodies[parent].root, self.model.bodies[parent].role),
        };
        let parent_from_body = self.angles.pose(&element)?;
        self.model.bodies.push(Body { name, parent, root, role, parent_from_body, joints: 0..0 });
        Ok(index)
    }

    fn add_joint(&mut self, element: &Element, body: usize) -> Result<()> {
        let kind = match element.text("type").unwrap_or("hinge") {
            _ if element.is("freejoint") => JointKind::Free,
            "free" => JointKind::Free,
            "hinge" => JointKind::Hinge,
            "slide" => JointKind::Slide,
            "ball" => JointKind::Ball,
            other => return Err(invalid!("its type, {other}, is not one of MuJoCo's")),
        };
        let owner = &mut self.model.bodies[body];
        match kind {
            JointKind::Free if owner.parent != 0 => {
                return Err(invalid!("a free joint must be just under the world"));
            }
            JointKind::Free if owner.role == Role::Fixture => owner.role = Role::Loose,
            _ if self.model.joints.len() == MAX_BODIES => {
                return Err(invalid!("the scene has more than the limit of {MAX_BODIES} joints"));
            }
            _ => {}
        }
        let unit = if kind == JointKind::Slide { 1.0 } else { self.angles.unit_rad };
        let range = element
            .numbers("range")?
            .filter(|[low, high]| low < high && element.text("limited") != Some("false"));
        let [position_at, velocity_at] = self.model.widths();
        self.model.joints.push(Joint {
            name: element.name(),
            body,
            kind,
            axis: element.direction("axis")?.unwrap_or(DVec3::Z),
            anchor_m: element.numbers("pos")?.unwrap_or_default().into(),
            reference: element.number("ref")?.unwrap_or(0.0) * unit,
            range: range.map(|range| range.map(|end| end * unit)),
            position_at,
            velocity_at,
        });
        Ok(())
    }

    fn add_geom(&mut self, element: &Element, body: usize) -> Result<()> {
        if self.model.geoms.len() == MAX_GEOMS {
            return Err(invalid!("the scene has more than the limit of {MAX_GEOMS} geoms"));
        }
        let mask = |name| Ok::<_, crate::Error>(element.number(name)?.unwrap_or(1.0) as i64 as u32);
        let masks = [mask("contype")?, mask("conaffinity")?];
        // Half of a scene's geoms are meshes that are only drawn, and no file holds those.
        if masks == [0, 0] && element.text("mesh").is_some() {
            return Ok(());
        }
        let (body_from_geom, shape) = self.placed_shape(element, 0.0)?;
        let material = element.text("material").and_then(|name| self.materials.get(name));
        let rgba = match (element.numbers("rgba")?, material) {
            (None, Some(&material)) => Element::plain(material).numbers("rgba")?,
            (own, _) => own,
        };
        self.model.geoms.push(Geom {
            name: element.name(),
            body,
            body_from_geom,
            shape,
            is_collision_shape: element.number("group")?.unwrap_or(0.0) == 0.0,
            masks,
            margin_m: element.number("margin")?.unwrap_or(0.0),
            rgba: rgba.unwrap_or(DEFAULT_RGBA).map(|channel| channel as f32),
            finish: None,
        });
        Ok(())
    }

    fn add_site(&mut self, element: &Element, body: usize) -> Result<()> {
        const DEFAULT_SIZE_M: f64 = 0.005;
        let (body_from_site, shape) = self.placed_shape(element, DEFAULT_SIZE_M)?;
        let half_m = shape.half_m().filter(|_| matches!(shape, Shape::Box { .. }));
        self.model.sites.push(Site { name: element.name(), body, body_from_site, half_m });
        Ok(())
    }

    fn add_camera(&mut self, element: &Element, body: usize) -> Result<()> {
        let vertical_fov_rad =
            element.number("fovy")?.unwrap_or(45.0).clamp(1.0, 170.0).to_radians();
        let body_from_camera = self.angles.pose(element)?;
        self.model.cameras.push(Camera {
            name: element.name(),
            body,
            body_from_camera,
            vertical_fov_rad,
        });
        Ok(())
    }

    fn placed_shape(&self, element: &Element, default_size_m: f64) -> Result<(Pose, Shape)> {
        let kind = element.text("type").unwrap_or("sphere");
        let mut size_m = element.size_m(default_size_m)?;
        let mut pose = self.angles.pose(element)?;
        if let Some((between, half_length_m)) = placement::from_to(element)? {
            let is_round = matches!(kind, "capsule" | "cylinder");
            (pose, size_m) = (
                between,
                if is_round {
                    size_m.with_y(half_length_m)
                } else {
                    DVec3::new(size_m.x, size_m.x, half_length_m)
                },
            );
        }
        let (radius_m, half_length_m) = (size_m.x, size_m.y);
        let shape = match (kind, element.text("mesh")) {
            (_, Some(mesh))
                if let Some((centre_m, half_m)) = panda::stand_in_m(&remove_arm_prefix(mesh)) =>
            {
                pose = pose * Pose::at(centre_m);
                Shape::StandIn { half_m }
            }
            // A primitive that names a mesh takes its size from that mesh.
            ("mesh", _) | (_, Some(_)) => Shape::Opaque { kind: "mesh".into() },
            ("hfield" | "sdf", _) => Shape::Opaque { kind: kind.into() },
            ("box", _) => Shape::Box { half_m: size_m },
            ("ellipsoid", _) => Shape::Ellipsoid { half_m: size_m },
            ("sphere", _) => Shape::Sphere { radius_m },
            ("capsule", _) => Shape::Capsule { radius_m, half_length_m },
            ("cylinder", _) => Shape::Cylinder { radius_m, half_length_m },
            ("plane", _) => Shape::Plane,
            _ => return Err(invalid!("its type, {kind}, is not a shape that MuJoCo knows")),
        };
        // A visual shape may be anything, but a box without a size would quietly touch nothing.
        match shape {
            Shape::Box { half_m } if half_m.min_element() <= 0.0 && element.is("geom") => {
                Err(invalid!("a box needs three positive sizes"))
            }
            _ => Ok((pose, shape)),
        }
    }
}
