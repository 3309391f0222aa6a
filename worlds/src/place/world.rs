//! One episode as it runs.

use glam::DVec3;
use sim_core::place::tabletop::{Action, Item, Shift, Start, UNSCORED_STEPS, Unit, WARM_UP_STEPS};
use sim_core::place::{Rule, STEPS_PER_SEC};
use sim_core::scene::{Model, Pose};

use super::{Episode, Policy};
use crate::BadAction;
use crate::hand::{Hand, STEP_SECS, STILL_AND_OPEN};
use crate::recorder::Recorder;
use crate::rig::arms::PANDA;
use crate::rig::kinematics::Angles;
use crate::rig::{Loose, Rig, Solid, Tuning};

// A judge's boxes have to overlap to touch, so there is no skin.
const TUNING: Tuning = Tuning { step_secs: STEP_SECS, skin_m: 0.0, friction: 0.9 };

/// A displaced thing is dropped from the first, and must not fall by the second.
const LIFT_M: f64 = 0.005;
const MAX_FALL_M: f64 = 0.05;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("infeasible: {0}")]
pub struct Infeasible(pub String);

#[derive(Clone, Debug)]
pub struct Observation {
    pub joints_rad: Angles,
    /// Each finger's travel. The second is negative.
    pub fingers_m: [f64; 2],
    /// Of the point between the fingertips.
    pub grip: Pose,
    /// The object, the destination and the distractors. A model of the duel is not shown these.
    pub things: Vec<(Item, Pose)>,
}

/// ```
/// use sim_core::place::tabletop::{Unit, UnitId};
///
/// let mut world = worlds::place::World::reset(&Unit::draw(UnitId::of_seed(1)))?;
/// let before_m = world.observe().grip.position_m.z;
/// for _ in 0..4 {
///     world.step([0.0, 0.0, 1.0, 0.0, 0.0, 0.0, -1.0])?;
/// }
/// assert!(world.observe().grip.position_m.z > before_m + 0.03);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct World {
    start: Start,
    model: Model,
    rule: Rule,
    hand: Hand,
    rig: Rig,
    recorder: Recorder,
    actions: Vec<Action>,
    has_succeeded: bool,
}

impl World {
    /// After the warm-up.
    pub fn reset(unit: &Unit) -> Result<Self, Infeasible> {
        if let Some(reason) = &unit.infeasible {
            return Err(Infeasible(reason.clone()));
        }
        let world = Self::at(unit.start.clone(), &unit.shifts);
        let poses: Vec<_> = world.rig.loose_poses().collect();
        for &Shift { thing, from_m, min_m } in &unit.shifts {
            let (aim, place_m) = (&unit.start.things[thing], poses[thing].position_m);
            let fault = match () {
                () if place_m.z < unit.start.pose_of(aim).position_m.z - MAX_FALL_M => "falls",
                () if place_m.truncate().distance(from_m) < min_m => "moves less than the minimum",
                () => continue,
            };
            return Err(Infeasible(format!("the {} {fault}", aim.item.label())));
        }
        Ok(world)
    }

    /// After the warm-up, with nothing tested.
    pub fn at(start: Start, shifts: &[Shift]) -> Self {
        let model = start.model();
        let first_thing = model.bodies.len() - start.things.len();
        let loose = start.things.iter().enumerate().map(|(at, thing)| {
            let lift_m = if shifts.iter().any(|shift| shift.thing == at) { LIFT_M } else { 0.0 };
            Loose {
                solid: Solid::of_body(&model, first_thing + at),
                pose: Pose::at(lift_m * DVec3::Z) * start.pose_of(thing),
                mass_kg: thing.item.mass_kg(),
                inertia_kg_m2: None,
                friction: 0.7,
                restitution: 0.0,
                spin_damping: 0.5,
            }
        });
        let (mut hand, joints) = Hand::starting(&model, start.hand_offset_m.into());
        let mut rig = Rig::new(&model, loose.collect(), &TUNING).with_arm(&model, &PANDA, &joints);
        (0..WARM_UP_STEPS).for_each(|_| hand.drive(&mut rig, STILL_AND_OPEN));
        Self {
            rule: Rule::bind(&start.task().goal(), &model)
                .expect("a task's things are in its scene"),
            recorder: Recorder::starting_with(&rig, STEPS_PER_SEC as u32),
            actions: Vec::new(),

            has_succeeded: false,
            start,
            model,
            hand,
            rig,
        }
    }

    pub fn observe(&self) -> Observation {
        let (joints_rad, [.., left_m, right_m]) = (self.rig.arm_angles_rad(), self.rig.joints());
        Observation {
            joints_rad,
            fingers_m: [left_m, right_m],
            grip: self.hand.grip(&self.rig),
            things: self
                .start
                .things
                .iter()
                .map(|it| it.item)
                .zip(self.rig.loose_poses())
                .collect(),
        }
    }

    pub fn rig(&self) -> &Rig {
        &self.rig
    }

    /// The first success ends the episode, and so does its task's cap.
    pub fn is_over(&self) -> bool {
        self.has_succeeded || self.recorder.steps() >= self.start.task().max_steps()
    }

    /// Gives whether the goal holds after it.
    pub fn step(&mut self, action: Action) -> Result<bool, BadAction> {
        if self.is_over() {
            return Err(BadAction::Over);
        }
        if !action.iter().all(|number| number.is_finite()) {
            return Err(BadAction::NotFinite);
        }
        self.act(action);
        self.actions.push(action);
        self.has_succeeded = self.rule.holds_in(&self.model, self.recorder.last_state());
        Ok(self.has_succeeded)
    }

    fn act(&mut self, action: Action) {
        self.hand.drive(&mut self.rig, action);
        self.recorder.record(&self.rig, &action);
    }

    /// Until the episode is over, or the policy has no action that can be taken.
    pub fn run(mut self, policy: &mut dyn Policy) -> Episode {
        while !self.is_over()
            && let Some(action) = policy.act(&self.observe())
            && self.step(action).is_ok()
        {}
        self.episode()
    }

    /// So far. After a success it has the unscored steps.
    pub fn episode(&mut self) -> Episode {
        if self.has_succeeded && self.recorder.steps() as usize == self.actions.len() {
            (0..UNSCORED_STEPS).for_each(|_| self.act(STILL_AND_OPEN));
        }
        let (start, actions) = (self.start.clone(), self.actions.clone());
        Episode { start, actions, tape: self.recorder.tape(), success: self.has_succeeded }
    }
}
