//! What every world stands on: fixtures, loose bodies, and an arm whose motors have limited force.
//!
//! Only contact and friction ever move a loose body, unless a world's own rule puts it back.

pub mod arms;
mod build;
pub mod kinematics;
mod solids;

use glam::DVec3;
use rapier3d::prelude::*;
use sim_core::robots::JOINTS;
use sim_core::scene;

pub use build::{Loose, Tuning};
use kinematics::Angles;
pub use solids::Solid;

/// The solver needs many sweeps only where a heavy arm bears on a light thing, which shows as depth.
const SWEEPS: [usize; 2] = [4, 300];
const USUAL_DEPTH_M: f64 = 0.0005;
const SWEEPS_PER_M: f64 = 200_000.0;

pub struct Rig {
    world: PhysicsWorld,
    arm: Option<MultibodyIndex>,
    drives: Vec<Drive>,
    loose: Vec<RigidBodyHandle>,
    skin_m: f32,
}

struct Drive {
    /// In the model.
    body: usize,
    /// Among the joints of a state. Two fingers may share one.
    coordinate: usize,
    axis: JointAxis,
    motor: arms::Motor,
}

/// Two bodies of the model that touch, or are about to.
pub struct Touch {
    pub bodies: [usize; 2],
    /// Out of each, in its own frame.
    pub normals: [DVec3; 2],
    pub force_n: f64,
    pub depth_m: f64,
}

impl Rig {
    fn multibody(&self) -> Option<&Multibody> {
        self.world.multibody_joints.get_multibody(self.arm?)
    }

    /// One step, with each motor asked for a speed.
    pub fn step(&mut self, speeds_per_sec: &[f64; JOINTS]) {
        let arm =
            self.arm.and_then(|arm| self.world.multibody_joints.get_multibody_mut_internal(arm));
        for (link, drive) in
            arm.into_iter().flat_map(|arm| arm.links_mut().skip(1)).zip(&self.drives)
        {
            let speed = speeds_per_sec[drive.coordinate] as f32;
            link.joint.data.set_motor_velocity(drive.axis, speed, drive.motor.gain_per_sec);
        }
        let depth_m = self.touches().map(|touch| touch.depth_m).fold(0.0, f64::max);
        let sweeps = &mut self.world.integration_parameters.num_internal_pgs_iterations;
        let needed = ((depth_m - USUAL_DEPTH_M) * SWEEPS_PER_M) as usize;
        *sweeps = needed.clamp(SWEEPS[0], SWEEPS[1]).max(*sweeps * 4 / 5);
        self.world.step();
    }

    pub fn joints(&self) -> [f64; JOINTS] {
        let mut joints = [None; JOINTS];
        let links = self.multibody().into_iter().flat_map(|arm| arm.links().skip(1));
        for (link, drive) in links.zip(&self.drives) {
            joints[drive.coordinate].get_or_insert(link.joint.coords()[drive.axis as usize]);
        }
        joints.map(|position| position.map_or(0.0, f64::from))
    }

    pub fn arm_angles_rad(&self) -> Angles {
        let joints = self.joints();
        std::array::from_fn(|at| joints[at])
    }

    pub fn loose_poses(&self) -> impl Iterator<Item = scene::Pose> {
        self.loose.iter().map(|&body| solids::from_pose(self.world.bodies[body].position()))
    }

    /// At rest there.
    pub fn put_back(&mut self, loose: usize, pose: scene::Pose) {
        let body = &mut self.world.bodies[self.loose[loose]];
        body.set_position(solids::pose(pose), true);
        body.set_vels(RigidBodyVelocity::zero(), true);
    }

    /// Appends a row of a tape.
    pub fn write_state(&self, row: &mut Vec<f32>) {
        row.extend(self.joints().map(|position| position as f32));
        for &body in &self.loose {
            let pose = self.world.bodies[body].position();
            row.extend(pose.translation.to_array());
            row.extend(pose.rotation.to_array());
        }
    }

    pub fn state(&self) -> Vec<f32> {
        let mut row = Vec::new();
        self.write_state(&mut row);
        row
    }

    /// Of the motors, and then of each loose body: along and about the world's axes.
    pub fn velocities(&self) -> impl Iterator<Item = f32> {
        let of_arm = self.multibody().into_iter().flat_map(|arm| {
            let speeds = arm.generalized_velocity();
            (0..speeds.len()).map(move |at| speeds[at])
        });
        let bodies = self.loose.iter().map(|&body| &self.world.bodies[body]);
        of_arm.chain(bodies.flat_map(|it| [it.linvel(), it.angvel()]).flat_map(|it| it.to_array()))
    }

    /// As of the last step.
    pub fn touches(&self) -> impl Iterator<Item = Touch> {
        let step_secs = self.world.integration_parameters.dt;
        let pairs = self.world.contact_pairs().filter(|pair| pair.has_any_active_contact());
        pairs.flat_map(move |pair| {
            let bodies = [pair.collider1, pair.collider2]
                .map(|collider| self.world.colliders[collider].user_data as usize);
            pair.solver_manifolds().iter().map(move |manifold| {
                let points = || manifold.points.iter();
                Touch {
                    bodies,
                    normals: [manifold.local_n1, manifold.local_n2].map(solids::from_vector),
                    force_n: f64::from(points().map(|it| it.data.impulse).sum::<f32>() / step_secs),
                    depth_m: f64::from(points().map(|it| -it.dist).fold(f32::MIN, f32::max)),
                }
            })
        })
    }

    /// The body of the model that each ray meets first.
    pub fn first_hits(
        &self,
        from_m: DVec3,
        directions: impl Iterator<Item = DVec3>,
    ) -> Vec<Option<usize>> {
        let origin = solids::vector(from_m);
        let shapes: Vec<_> =
            self.world.colliders.iter().map(|(_, it)| (it.compute_aabb(), it)).collect();
        let first_hit = |direction| {
            use rapier3d::parry::query::RayCast;
            let ray = Ray::new(origin, solids::vector(direction));
            let near =
                shapes.iter().filter(|(bounds, _)| bounds.intersects_local_ray(&ray, f32::MAX));
            let hits = near.filter_map(|(_, it)| {
                Some((
                    it.shape().cast_ray(it.position(), &ray, f32::MAX, true)?,
                    it.user_data as usize,
                ))
            });
            hits.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, body)| body)
        };
        directions.map(first_hit).collect()
    }
}
