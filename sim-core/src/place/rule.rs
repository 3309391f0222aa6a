//! A goal's names, looked up in one scene.

use super::condition::{Condition, Threshold, Zone};
use super::goal::{Atom, Goal, get_recorded_name};
use crate::scene::{Geom, Joint, JointKind, Model, Shape, Site, Solid, positions_of};

const PREDICATES: [&str; 7] = ["on", "in", "open", "close", "turnon", "turnoff", "up"];
/// A type, a predicate, and the joint position at which it starts to hold.
const THRESHOLDS: [(&str, &str, Bound, f64); 12] = [
    ("wooden_cabinet", "open", Under, -0.14),
    ("wooden_cabinet", "close", Over, 0.0),
    ("white_cabinet", "open", Under, -0.14),
    ("white_cabinet", "close", Over, 0.0),
    ("microwave", "open", Under, -1.3),
    ("microwave", "close", Over, -0.005),
    ("flat_stove", "turnon", AtLeast, 0.5),
    ("flat_stove", "turnoff", Under, 0.0),
    ("short_cabinet", "open", Over, 0.10),
    ("short_cabinet", "close", Under, 0.0),
    ("short_fridge", "open", Over, 2.0),
    ("short_fridge", "close", Under, 0.0),
];
/// LIBERO-PRO's recolored fixtures, and the types whose thresholds they have.
const TYPE_ALIASES: [(&str, &str); 2] =
    [("yellow_stove", "flat_stove"), ("yellow_cabinet", "wooden_cabinet")];

#[derive(Clone, Copy, PartialEq)]
enum Bound {
    Under,
    Over,
    AtLeast,
}
use Bound::{AtLeast, Over, Under};

#[derive(Clone, Debug)]
pub struct Rule {
    pub clauses: Vec<Clause>,
}

/// One atom of the goal. It holds where all its conditions do, and the first is the one to plot.
#[derive(Clone, Debug)]
pub struct Clause {
    pub atom: Atom,
    /// The root body of what is to be put somewhere.
    pub object: Option<usize>,
    /// The body that it goes on or in, or whose joints are asked about.
    pub target: Option<usize>,
    pub conditions: Vec<Condition>,
}

/// Why a goal cannot be checked in a scene, to follow "Not checked: ".
type Bind<T> = Result<T, String>;

#[derive(Clone, Copy)]
enum Named<'a> {
    Thing(usize),
    Region(&'a Site),
}

impl Rule {
    pub fn bind(goal: &Goal, model: &Model) -> Bind<Self> {
        let clauses = goal.atoms.iter().map(|atom| Binder { goal, model }.clause(atom));
        match clauses.collect::<Bind<Vec<_>>>()? {
            clauses if clauses.is_empty() => Err("its goal asks for nothing".into()),
            clauses => Ok(Self { clauses }),
        }
    }

    /// Whether the whole goal holds in a row of a tape, as a judgement of the tape will find.
    pub fn holds_in(&self, model: &Model, state: &[f32]) -> bool {
        let state: Vec<_> = state.iter().map(|&number| f64::from(number)).collect();
        let (positions, mut poses): (Vec<_>, _) = (positions_of(&state).collect(), Vec::new());
        model.place_bodies(&positions, &mut poses);
        let mut conditions = self.clauses.iter().flat_map(|clause| &clause.conditions);
        conditions.all(|condition| condition.read_at(&positions, &poses).holds)
    }

    /// The same rule without LIBERO's slips in turning a region, or `None` if it has no region.
    pub fn as_meant(&self) -> Option<Self> {
        let (mut rule, mut has_region) = (self.clone(), false);
        for condition in rule.clauses.iter_mut().flat_map(|clause| &mut clause.conditions) {
            if let Condition::Over { zone, .. } | Condition::AtHeight { zone, .. } = condition {
                (zone.is_as_meant, has_region) = (true, true);
            }
        }
        has_region.then_some(rule)
    }
}

struct Binder<'a> {
    goal: &'a Goal,
    model: &'a Model,
}

impl Binder<'_> {
    fn clause(&self, atom: &Atom) -> Bind<Clause> {
        let unknown = || {
            format!(
                "{atom} is not one of LIBERO's tests: On, In, Open, Close, Turnon, Turnoff or Up, of objects or regions"
            )
        };
        if !PREDICATES.contains(&atom.predicate.as_str()) {
            return Err(unknown());
        }
        let named = atom.names.iter().map(|name| self.find(name)).collect::<Bind<Vec<_>>>()?;
        let (object, target, conditions) = match (atom.predicate.as_str(), &named[..]) {
            ("on", &[Named::Thing(object), Named::Thing(other)]) => {
                let parts =
                    [Condition::Centred { object, other }, Condition::Above { object, other }];
                (Some(object), Some(other), [&parts[..], &[self.contact(object, other)?]].concat())
            }
            (predicate @ ("on" | "in"), &[Named::Thing(object), Named::Region(site)]) => {
                let half_m =
                    site.half_m.ok_or_else(|| format!("the region {} is not a box", site.name))?;
                let zone = Zone {
                    site: site.clone(),
                    half_m,
                    is_in: predicate == "in",
                    is_as_meant: false,
                };
                let mut conditions = vec![
                    Condition::Over { object, zone: zone.clone() },
                    Condition::AtHeight { object, zone },
                ];
                // A region of a table or the floor has no owner to touch.
                let owner = self.model.bodies[site.body].root;
                if predicate == "on" && self.name_of(owner).is_some() {
                    conditions.push(self.contact(object, owner)?);
                }
                (Some(object), Some(site.body), conditions)
            }
            ("in", [Named::Thing(_), Named::Thing(_)]) => {
                return Err(format!(
                    "{atom} names an object where a region belongs, and LIBERO's own check fails on that"
                ));
            }
            ("up", &[Named::Thing(object)]) => (Some(object), None, vec![Condition::Up { object }]),
            ("open" | "close" | "turnon" | "turnoff", &[Named::Thing(root)]) => (
                None,
                Some(root),
                vec![self.joints(atom, root, self.model.joints_under(root).collect())?],
            ),
            ("open" | "close", &[Named::Region(site)]) => {
                let body = &self.model.bodies[site.body];
                let joints = self.model.joints[body.joints.clone()].iter().collect();
                (None, Some(site.body), vec![self.joints(atom, body.root, joints)?])
            }
            _ => return Err(unknown()),
        };
        Ok(Clause { atom: atom.clone(), object, target, conditions })
    }

    fn find(&self, name: &str) -> Bind<Named<'_>> {
        let thing = [name, get_recorded_name(name)]
            .into_iter()
            .find_map(|name| self.model.body_named(&format!("{name}_main")))
            .filter(|&body| self.model.bodies[body].root == body);
        let named =
            thing.map(Named::Thing).or_else(|| self.model.site_named(name).map(Named::Region));
        named.ok_or_else(|| format!("its goal names {name}, which is not in its scene"))
    }

    /// What a task file calls an object or a fixture.
    fn name_of(&self, root: usize) -> Option<&str> {
        self.model.bodies[root].name.strip_suffix("_main")
    }

    fn contact(&self, object: usize, other: usize) -> Bind<Condition> {
        let model = self.model;
        if object == other || !(model.can_move(object) || model.can_move(other)) {
            return Err("its goal asks for a contact that the simulator never looks for".into());
        }
        let solid = |root: usize| {
            let name = self.name_of(root).unwrap_or_default();
            let counts =
                |geom: &Geom| model.bodies[geom.body].root == root && geom.is_collision_shape;
            let mut geoms = model.geoms.iter().filter(|geom| counts(geom) && geom.collides());
            if let Some(geom) = geoms.clone().find(|geom| !matches!(geom.shape, Shape::Box { .. }))
            {
                let kind = geom.shape.kind();
                Err(format!(
                    "{name} collides as a shape of type {kind}, and only boxes can be tested for touching"
                ))
            } else if geoms.any(|geom| geom.margin_m != 0.0) {
                Err(format!("{name} has a contact margin, so its boxes need not overlap to touch"))
            } else if model
                .bodies_with_contact_rules
                .iter()
                .any(|&body| model.bodies[body].root == root)
            {
                Err(format!("its scene has contact rules of its own for {name}"))
            } else {
                Some(Solid::of(model, counts))
                    .filter(|solid| !solid.is_empty())
                    .ok_or_else(|| format!("{name} has no collision shapes"))
            }
        };
        Ok(Condition::Contact { solids: [solid(object)?, solid(other)?] })
    }

    fn joints(&self, atom: &Atom, root: usize, joints: Vec<&Joint>) -> Bind<Condition> {
        let owner = self.name_of(root).unwrap_or_default();
        let kind =
            self.goal.types.iter().find(|(name, _)| name == owner).map(|(_, kind)| kind.as_str());
        let kind = kind.ok_or_else(|| {
            format!("its task does not say what type of thing {} is", atom.names[0])
        })?;
        let kind =
            TYPE_ALIASES.iter().find(|(alias, _)| *alias == kind).map_or(kind, |pair| pair.1);
        let &(.., bound, value) = THRESHOLDS
            .iter()
            .find(|(known, predicate, ..)| *known == kind && *predicate == atom.predicate)
            .ok_or_else(|| format!("LIBERO has no threshold for {atom} on the type {kind}"))?;
        let is_simple = |joint: &&Joint| matches!(joint.kind, JointKind::Hinge | JointKind::Slide);
        if joints.is_empty() || !joints.iter().all(is_simple) {
            return Err(format!("{} has no drawer, door or knob of its own", atom.names[0]));
        }
        let threshold = Threshold {
            value,
            wants_more: bound != Under,
            is_inclusive: bound == AtLeast,
            wants_every_joint: matches!(atom.predicate.as_str(), "close" | "turnoff"),
        };
        let positions_at = joints.iter().map(|joint| joint.position_at).collect();
        Ok(Condition::Joints { positions_at, kind: joints[0].kind, threshold })
    }
}
