//! Putting a rig together. The order of insertion is part of the engine.

use glam::{DQuat, DVec3};
use rapier3d::dynamics::{MultibodyDofCoupling, SpringCoefficients};
use rapier3d::prelude::*;
use sim_core::scene::{self, GRAVITY_M_PER_SEC2, JointKind, Model, Role};

use super::arms::Arm;
use super::solids::{self, Solid};
use super::{Drive, Rig};

/// A robot's links do not collide with each other, as in both official simulators.
const ROBOT: Group = Group::GROUP_1;
const FIXTURE: Group = Group::GROUP_2;
const LOOSE: Group = Group::GROUP_3;
/// How far ahead a fast body looks for what it is about to hit.
const LOOK_AHEAD_M: f32 = 0.2;
/// The damping sets how fast an overlap is undone: a third of it in 10 ms.
const NEARLY_RIGID: SpringCoefficients<f32> =
    SpringCoefficients { natural_frequency: 1000.0, damping_ratio: 50.0 };

pub struct Tuning {
    pub step_secs: f64,
    /// Around every shape.
    pub skin_m: f32,
    /// Of the fixtures. That of two surfaces is the product of theirs.
    pub friction: f32,
}

/// A free body, in the order of its model.
pub struct Loose {
    pub solid: Solid,
    pub pose: scene::Pose,
    pub mass_kg: f64,
    /// About its own axes and origin. Without it, the mass is spread evenly.
    pub inertia_kg_m2: Option<DVec3>,
    pub friction: f32,
    pub restitution: f32,
    /// Per second. It stands in for rolling friction, which rapier lacks.
    pub spin_damping: f32,
}

impl Rig {
    /// The model's fixtures, with these loose bodies and no arm yet.
    pub fn new(model: &Model, loose: Vec<Loose>, tuning: &Tuning) -> Self {
        let world = PhysicsWorld {
            gravity: solids::vector(-GRAVITY_M_PER_SEC2 * DVec3::Z),
            integration_parameters: IntegrationParameters {
                dt: tuning.step_secs as f32,
                num_solver_iterations: 1,
                contact_softness: NEARLY_RIGID,
                static_contact_softness: NEARLY_RIGID,
                normalized_allowed_linear_error: 0.0005,
                normalized_prediction_distance: 0.004,
                normalized_max_corrective_velocity: 1.0,
                normalized_contact_recycle_distance: 0.0005,
                // Without this, a held thing slips before friction takes hold.
                friction_in_bias_pass: true,
                // With this, a body of several boxes never comes to rest.
                contact_clustering: false,
                max_ccd_substeps: 0,
                ..IntegrationParameters::default()
            },
            ..PhysicsWorld::default()
        };
        let mut rig =
            Self { world, arm: None, drives: Vec::new(), loose: Vec::new(), skin_m: tuning.skin_m };
        let bodies_with =
            |role| (0..model.bodies.len()).filter(move |&at| model.bodies[at].role == role);
        for body in bodies_with(Role::Fixture) {
            for (pose, half_m) in solids::boxes_of(model, body) {
                let piece = Solid::block(model.bodies[body].parent_from_body * pose, half_m);
                let collider = rig.collider(piece, body, FIXTURE).friction(tuning.friction);
                rig.world.insert_collider(collider.restitution(0.01), None);
            }
        }
        bodies_with(Role::Loose).zip(loose).for_each(|(body, loose)| rig.add_loose(body, loose));
        rig
    }

    fn collider(&self, Solid(pose, shape): Solid, body: usize, group: Group) -> ColliderBuilder {
        let meets = if group == LOOSE { Group::ALL } else { Group::ALL - group };
        ColliderBuilder::new(shape)
            .position(solids::pose(pose))
            .contact_skin(self.skin_m)
            .friction_combine_rule(CoefficientCombineRule::Multiply)
            .restitution_combine_rule(CoefficientCombineRule::Multiply)
            .collision_groups(InteractionGroups::new(group, meets, InteractionTestMode::And))
            .user_data(body as u128)
    }

    fn add_loose(&mut self, body: usize, loose: Loose) {
        let mut builder = RigidBodyBuilder::dynamic()
            .pose(solids::pose(loose.pose))
            .angular_damping(loose.spin_damping)
            .soft_ccd_prediction(LOOK_AHEAD_M);
        let mut spread_kg = loose.mass_kg as f32;
        if let Some(inertia) = loose.inertia_kg_m2 {
            let given =
                MassProperties::new(Vector::ZERO, loose.mass_kg as f32, solids::vector(inertia));
            (builder, spread_kg) = (builder.additional_mass_properties(given), 0.0);
        }
        let handle = self.world.insert_body(builder);
        let rest = self.world.bodies[handle].activation_mut();
        (rest.normalized_linear_threshold, rest.angular_threshold, rest.time_until_sleep) =
            (0.002, 0.03, 0.2);
        let collider = self.collider(loose.solid, body, LOOSE).mass(spread_kg);
        let collider = collider.friction(loose.friction).restitution(loose.restitution);
        self.world.insert_collider(collider, Some(handle));
        self.loose.push(handle);
    }

    /// Its controller carries its weight, as a real one's does. A link with no joint joins its parent.
    pub fn with_arm(mut self, model: &Model, arm: &Arm, joints: &[f64]) -> Self {
        let (mut positions, mut poses) = (joints.to_vec(), Vec::new());
        positions.resize(model.widths()[0], 0.5);
        model.place_bodies(&positions, &mut poses);
        let index = |name| model.body_named(name).expect("an arm's links are in its model");
        // By body of the model: the rigid body that carries it, and its pose there.
        let mut carriers = vec![None; model.bodies.len()];
        let mut root = None;
        for link in arm.links {
            let (at, own) = (index(link.body), &model.bodies[index(link.body)]);
            let above = carriers[own.parent]
                .map(|(handle, pose): (_, scene::Pose)| (handle, pose * own.parent_from_body));
            let (handle, offset) =
                match (above, link.motor.zip(model.joints[own.joints.clone()].first())) {
                    (Some(above), None) => above,
                    (None, _) => {
                        let base = RigidBodyBuilder::fixed().pose(solids::pose(poses[at]));
                        (*root.insert(self.world.insert_body(base)), scene::Pose::default())
                    }
                    (Some((parent, offset)), Some((motor, joint))) => {
                        let body = RigidBodyBuilder::dynamic()
                            .pose(solids::pose(poses[at]))
                            .gravity_scale(0.0);
                        let handle = self
                            .world
                            .insert_body(body.can_sleep(false).soft_ccd_prediction(LOOK_AHEAD_M));
                        let (locked, axis) = match joint.kind {
                            JointKind::Slide => {
                                (JointAxesMask::LOCKED_PRISMATIC_AXES, JointAxis::LinX)
                            }
                            _ => (JointAxesMask::LOCKED_REVOLUTE_AXES, JointAxis::AngX),
                        };
                        let rotation = DQuat::from_rotation_arc(DVec3::X, joint.axis);
                        let along = scene::Pose { rotation, ..scene::Pose::default() };
                        let mut data = GenericJointBuilder::new(locked)
                            .local_frame1(solids::pose(offset * along))
                            .local_frame2(solids::pose(along))
                            .motor_max_force(axis, motor.max_effort);
                        if let Some(range) = joint.range {
                            data = data.limits(axis, range.map(|end| end as f32));
                        }
                        self.world.insert_multibody_joint(parent, handle, data);
                        self.drives.push(Drive {
                            body: at,
                            coordinate: joint.position_at,
                            axis,
                            motor,
                        });
                        (handle, scene::Pose::default())
                    }
                };
            carriers[at] = Some((handle, offset));
            let Solid(pose, shape) = Solid::of_hull(link.hull);
            let collider = self.collider(Solid(offset * pose, shape), at, ROBOT);
            self.world
                .insert_collider(collider.mass(link.mass_kg).friction(link.friction), Some(handle));
        }
        self.arm = root
            .and_then(|root| Some(self.world.multibody_joints.rigid_body_link(root)?.multibody));
        self.set_up_drives(
            joints,
            arm.gears.iter().map(|(names, ratio)| (names.map(index), *ratio)),
        );
        self
    }

    /// Link 0 is the base, and each drive's link follows in order.
    fn set_up_drives(&mut self, joints: &[f64], gears: impl Iterator<Item = ([usize; 2], f32)>) {
        let Some(arm) = self.arm.and_then(|arm| self.world.multibody_joints.get_multibody_mut(arm))
        else {
            return;
        };
        arm.set_self_contacts_enabled(false);
        for (link, drive) in arm.links_mut().skip(1).zip(&self.drives) {
            link.joint.apply_displacement(&[joints[drive.coordinate] as f32]);
        }
        // This also finds that the base is fixed, which takes its six freedoms away.
        arm.forward_kinematics(&self.world.bodies, true);
        for (at, drive) in self.drives.iter().enumerate() {
            (arm.armature_mut()[at], arm.damping_mut()[at]) = (drive.motor.inertia, 0.0);
        }
        for (bodies, coeff) in gears {
            let [first, second] =
                bodies.map(|body| self.drives.iter().position(|it| it.body == body).unwrap_or(0));
            let axis = self.drives[first].axis as usize;
            arm.add_dof_coupling(MultibodyDofCoupling {
                link1: first + 1,
                dof1: 0,
                axis1: axis,
                link2: second + 1,
                dof2: 0,
                axis2: axis,
                coeff,
                offset: 0.0,
            });
        }
    }
}
