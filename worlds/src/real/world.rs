//! One trial as it runs.

use glam::DVec3;
use sim_core::real::score::term;
use sim_core::real::world::{self, PICTURE_PX};
use sim_core::real::{Goal, Mode, Object, STEP_SECS, is_out_of_bounds};
use sim_core::robots::JOINTS;
use sim_core::scene::{Model, Pose, Role};
use sim_core::tape::Orders;

use super::control::{Controller, Joints, pointing_down};
use super::{Policy, Trial, objects};
use crate::BadAction;
use crate::recorder::Recorder;
use crate::rig::Rig;
use crate::rig::arms::KUKA;
use crate::rig::kinematics::Chain;

/// In the order of the touch sensors.
const SEGMENTS: [&str; 4] = ["finger_00", "finger_01", "finger_10", "finger_11"];

/// The simplifications that an entrant has chosen.
#[derive(Clone, Copy, Debug)]
pub struct Setup {
    pub mode: Mode,
    /// Under Cartesian control, the palm points down whatever is asked.
    pub has_fixed_wrist: bool,
    pub has_closed_gripper: bool,
    /// Round 1's: the positions of the objects and their targets, and the mask.
    pub has_extra_observations: bool,
}

impl Setup {
    pub fn plain(mode: Mode) -> Self {
        Self {
            mode,
            has_fixed_wrist: false,
            has_closed_gripper: false,
            has_extra_observations: false,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Observation {
    pub joints_rad: Joints,
    /// On the inner face of each finger's segments.
    pub touch_n: [f64; 4],
    /// Each object's position and its target's. Empty without the extra observations.
    pub positions_m: Vec<(Object, [DVec3; 2])>,
}

pub struct World {
    goal: Goal,
    setup: Setup,
    model: Model,
    rig: Rig,
    controller: Controller,
    recorder: Recorder,
    actions: Orders,
}

impl World {
    pub fn reset(goal: Goal, setup: Setup) -> Self {
        let model = world::model(&goal.objects());
        let starts = goal.errands.iter().map(|errand| (errand.object, errand.start));
        let rig = objects::rig(&model, starts).with_arm(&model, &KUKA, &[0.0; JOINTS]);
        Self {
            controller: Controller::new(setup.mode, Chain::of(&model, &KUKA)),
            recorder: Recorder::starting_with(&rig, (1.0 / STEP_SECS) as u32),
            actions: Orders { mode: setup.mode, changes: Vec::new() },
            goal,
            setup,
            model,
            rig,
        }
    }

    pub fn goal(&self) -> &Goal {
        &self.goal
    }

    pub fn rig(&self) -> &Rig {
        &self.rig
    }

    pub fn steps(&self) -> u32 {
        self.recorder.steps()
    }

    pub fn palm(&self) -> Pose {
        self.controller.palm(&self.rig.joints())
    }

    /// An empty command means home. What is recorded is the command with the simplifications applied.
    pub fn step(&mut self, command: &[f32]) -> Result<(), BadAction> {
        let (mut command, wanted) = (command.to_vec(), self.setup.mode.width());
        if ![0, wanted].contains(&command.len()) {
            return Err(BadAction::Width { given: command.len(), wanted });
        }
        if !command.iter().all(|number| number.is_finite()) {
            return Err(BadAction::NotFinite);
        }
        if let [_, _, _, rotation @ .., opening, curl] = &mut command[..] {
            if self.setup.has_fixed_wrist && self.setup.mode == Mode::Cartesian {
                rotation.copy_from_slice(&pointing_down().as_quat().to_array());
            }
            if self.setup.has_closed_gripper {
                (*opening, *curl) = (0.0, 0.0);
            }
        }
        for (at, errand) in self.goal.errands.iter().enumerate() {
            if self.rig.loose_poses().nth(at).is_some_and(|pose| is_out_of_bounds(pose.position_m))
            {
                self.rig.put_back(at, errand.object.default_pose());
            }
        }
        let step = self.steps();
        self.rig.step(&self.controller.speeds_rad_per_sec(&command, &self.rig.joints()));
        self.recorder.record(&self.rig, &command);
        if self.actions.changes.last().is_none_or(|(_, before)| *before != command) {
            self.actions.changes.push((step, command));
        }
        Ok(())
    }

    pub fn observe(&self) -> Observation {
        let mut touch_n = [0.0; 4];
        for touch in self.rig.touches() {
            for (&body, normal) in touch.bodies.iter().zip(touch.normals) {
                let sensor = SEGMENTS.iter().position(|name| *name == self.model.bodies[body].name);
                if let Some(sensor) = sensor.filter(|_| normal.x < -0.5) {
                    touch_n[sensor] += touch.force_n;
                }
            }
        }
        let objects = self.goal.errands.iter().zip(self.rig.loose_poses());
        let positions_m = objects
            .filter(|_| self.setup.has_extra_observations)
            .map(|(errand, pose)| (errand.object, [pose.position_m, errand.target.position_m]));
        Observation { joints_rad: self.rig.joints(), touch_n, positions_m: positions_m.collect() }
    }

    /// What the top camera sees, row after row: -1 for nothing, 0 the robot, 1 the table and the
    /// shelf, 2 the cube, 3 the can and 4 the bottle. `None` without the extra observations.
    pub fn mask(&self) -> Option<Vec<i8>> {
        self.setup.has_extra_observations.then_some(())?;
        let camera_m = self.model.cameras.first()?.body_from_camera.position_m;
        let [corner_m, right_m, _, below_m] = world::picture_corners_m([0.0, 0.0, 1.0, 1.0], 1.0);
        let [.., width_px, height_px] = PICTURE_PX.map(|edge| edge as u32);
        let rays = (0..width_px * height_px).map(|pixel| {
            let [x, y] = [pixel % width_px, pixel / width_px].map(|at| f64::from(at) + 0.5);
            corner_m + x * (right_m - corner_m) + y * (below_m - corner_m) - camera_m
        });
        let value = |body: usize| match &self.model.bodies[body] {
            own if own.role == Role::Robot => 0,
            own => {
                Object::ALL.iter().position(|it| it.name() == own.name).map_or(1, |at| at as i8 + 2)
            }
        };
        Some(
            self.rig
                .first_hits(camera_m, rays)
                .into_iter()
                .map(|hit| hit.map_or(-1, value))
                .collect(),
        )
    }

    /// A command that cannot be taken ends it early.
    pub fn run(mut self, policy: &mut dyn Policy, steps: u32) -> Trial {
        while self.steps() < steps && self.step(&policy.act(&self)).is_ok() {}
        self.trial()
    }

    /// As if the trial ended now.
    pub fn score(&self) -> f64 {
        let ends = self.rig.loose_poses().zip(&self.goal.errands);
        ends.map(|(end, errand)| term(end.position_m, errand.target.position_m)).sum()
    }

    /// So far.
    pub fn trial(&self) -> Trial {
        let (goal, actions) = (self.goal.clone(), self.actions.clone());
        Trial { score: self.score(), goal, actions, tape: self.recorder.tape() }
    }
}
