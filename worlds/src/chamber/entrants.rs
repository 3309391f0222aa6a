//! Scripted policies, which read true poses, and the evaluator who helps one of them.

use std::f64::consts::{FRAC_PI_2, PI};

use glam::{DQuat, DVec3};
use sim_core::chamber::scene::{Layout, PAD_HALF_M, UNLOCK_M};
use sim_core::chamber::{Act, Object};
use sim_core::duel::Generator;
use sim_core::scene::{Pose, turn, yaw_rad};

use super::{Episode, World};
use crate::BadAction;
use crate::hand::action_towards;
use crate::rig::kinematics::rotation_vector;

/// Of the hand over the chamber's rim, as it goes from place to place.
const TRAVEL_M: f64 = 0.14;
const GLIDE_M: f64 = 0.004;
const PATIENCE_STEPS: usize = 70;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Entrant {
    Expert,
    /// Often drops the component on the way, and installs the replacement a little off.
    Clumsy,
    /// Misses a wall.
    Hasty,
    /// Cannot unlock the lid, so the evaluator takes it off. It will not wipe either, and is excused.
    Stalling,
    Idle,
}

type Done = Result<(), BadAction>;

struct Script {
    world: World,
    layout: Layout,
    is_closing: bool,
}

impl Entrant {
    pub fn attempt(self, seed: u32) -> Episode {
        let world = World::reset(seed);
        let mut script = Script { layout: world.layout().clone(), world, is_closing: false };
        // Running out of time is one way for an episode to end.
        _ = script.service(self, &mut Generator::new(&["chamber entrant", &seed.to_string()]));
        script.world.episode()
    }
}

impl Script {
    fn service(&mut self, entrant: Entrant, luck: &mut Generator) -> Done {
        use Object::*;
        if entrant == Entrant::Idle {
            return self.wait(200);
        }
        let [seat, socket, _, tool_rest] = self.layout.starts;
        let unlocked = Pose::at(-UNLOCK_M * DVec3::X) * seat;
        let raised = |pose: Pose, by_m: f64| Pose::at(by_m * DVec3::Z) * pose;

        self.grasp(Lid)?;
        if entrant == Entrant::Stalling {
            self.bring(Lid, raised(seat, 0.012), 0.002)?;
            self.let_go()?;
            let Pose { position_m, .. } = raised(Layout::lid_rest(), 0.002);
            let [x, y, z] = position_m.as_vec3().to_array();
            self.world
                .intervene(Act::Move { object: Lid, to: Some([x, y, z, 0.0, 0.0, 0.0, 1.0]) })?;
            self.wait(20)?;
        } else {
            self.bring(Lid, raised(unlocked, 0.001), 0.002)?;
            self.carry(Lid, Layout::lid_rest())?;
            self.let_go()?;
        }

        let storage = self.layout.storage_box;
        let in_the_box = Pose::at(storage.centre_m.extend(storage.floor_m + 0.02));
        self.grasp(Component)?;
        match entrant == Entrant::Clumsy && luck.below(3) > 0 {
            true => self.travel(Component, Pose::at(-0.115 * DVec3::Y) * in_the_box)?,
            false => self.carry(Component, in_the_box)?,
        }
        self.let_go()?;

        if entrant == Entrant::Stalling {
            self.wait(40)?;
            ["pick_up_tool", "wipe_points"]
                .into_iter()
                .try_for_each(|name| self.world.intervene(Act::Skip(name.into())))?;
        } else {
            self.grasp(Tool)?;
            self.wipe((entrant == Entrant::Hasty).then(|| luck.below(4) as usize))?;
            self.carry(Tool, tool_rest)?;
            self.let_go()?;
        }

        let off_m = if entrant == Entrant::Clumsy { luck.uniform(0.003, 0.009) } else { 0.0 };
        self.grasp(Replacement)?;
        self.carry(Replacement, Pose::at(off_m * DVec3::Y) * socket)?;
        self.let_go()?;

        self.grasp(Lid)?;
        self.carry(Lid, unlocked)?;
        self.bring(Lid, raised(seat, 0.0005), 0.001)?;
        self.let_go()?;
        self.wait(10)
    }

    fn wait(&mut self, steps: usize) -> Done {
        let gripper = if self.is_closing { 1.0 } else { -1.0 };
        (0..steps).try_for_each(|_| self.world.step([0.0, 0.0, 0.0, 0.0, 0.0, 0.0, gripper]))
    }

    /// Until the hand, or the object in it, is near a pose.
    fn steer(&mut self, object: Option<Object>, goal: Pose, near_m: f64) -> Done {
        for _ in 0..PATIENCE_STEPS {
            let seen = self.world.observe();
            let now = object.map_or(seen.grip, |it| seen.poses[it as usize]);
            // The hand stays upright, whatever slips in it.
            let yaw =
                yaw_rad(seen.grip.rotation) + yaw_rad(goal.rotation * now.rotation.conjugate());
            let twist_rad = rotation_vector(downwards(yaw) * seen.grip.rotation.conjugate());
            let shift_m = goal.position_m - now.position_m;
            if shift_m.length() + 0.1 * twist_rad.length() < near_m {
                break;
            }
            self.world.step(action_towards(shift_m, twist_rad, self.is_closing))?;
        }
        Ok(())
    }

    fn bring(&mut self, object: Object, goal: Pose, near_m: f64) -> Done {
        self.steer(Some(object), goal, near_m)
    }

    fn rise(&mut self) -> Done {
        let grip = self.world.observe().grip;
        self.steer(
            None,
            Pose {
                position_m: grip.position_m.with_z(self.layout.cavity.rim_m + TRAVEL_M),
                ..grip
            },
            0.015,
        )
    }

    fn grasp(&mut self, object: Object) -> Done {
        // A part is taken along x, where the hand passes between the hooks.
        let (height_m, yaw) = match object {
            Object::Lid => (0.02, FRAC_PI_2),
            Object::Tool => (0.042, FRAC_PI_2),
            Object::Component | Object::Replacement => (0.006, PI),
        };
        let pose = self.world.observe().poses[object as usize];
        let hand = Pose {
            position_m: pose.point(height_m * DVec3::Z),
            rotation: downwards(yaw + yaw_rad(pose.rotation)),
        };
        self.steer(
            None,
            Pose {
                position_m: hand.position_m.with_z(self.layout.cavity.rim_m + TRAVEL_M),
                ..hand
            },
            0.004,
        )?;
        self.steer(None, hand, 0.002)?;
        self.is_closing = true;
        self.wait(18)
    }

    /// Up, and across to over the goal.
    fn travel(&mut self, object: Object, goal: Pose) -> Done {
        self.rise()?;
        let height_m = self.world.observe().poses[object as usize].position_m.z;
        self.bring(object, Pose { position_m: goal.position_m.with_z(height_m), ..goal }, 0.003)
    }

    fn carry(&mut self, object: Object, goal: Pose) -> Done {
        self.travel(object, goal)?;
        self.bring(object, Pose::at(0.0005 * DVec3::Z) * goal, 0.0012)
    }

    fn let_go(&mut self) -> Done {
        self.is_closing = false;
        self.wait(8)?;
        self.rise()
    }

    /// Round the floor, and then along each wall. Dragging the pad would twist it in the fingers, so
    /// it glides just clear, and is pressed on each point.
    fn wipe(&mut self, missed_wall: Option<usize>) -> Done {
        let pad_at = |(point_m, out): (DVec3, DVec3), gap_m: f64| {
            Pose::at(point_m + out * (PAD_HALF_M.dot(out.abs()) + gap_m))
        };
        let points = self.layout.cavity.wipe_points_m();
        let (floor, walls) = points.split_at(8);
        self.travel(Object::Tool, pad_at(floor[0], 0.0))?;
        let walls = walls.chunks(3).enumerate().filter(|(wall, _)| Some(*wall) != missed_wall);
        for (at, surface) in [(4, floor)].into_iter().chain(walls) {
            // Past a missed wall, the way leads over the support.
            if missed_wall.is_some_and(|missed| at == missed + 1 && at < 4) {
                self.travel(Object::Tool, pad_at(surface[0], 0.01))?;
            }
            for &point in surface {
                self.bring(Object::Tool, pad_at(point, GLIDE_M), 0.003)?;
                self.press(pad_at(point, -0.0005))?;
                self.press(pad_at(point, GLIDE_M))?;
            }
        }
        Ok(())
    }

    /// A few steps towards a place that the surface may keep the tool from.
    fn press(&mut self, goal: Pose) -> Done {
        (0..4).try_for_each(|_| {
            let shift_m =
                goal.position_m - self.world.observe().poses[Object::Tool as usize].position_m;
            self.world.step(action_towards(shift_m, DVec3::ZERO, true))
        })
    }
}

fn downwards(yaw_rad: f64) -> DQuat {
    turn(DVec3::Z, yaw_rad) * turn(DVec3::X, PI)
}
