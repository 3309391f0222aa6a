//! Recount's own chamber, served by the Panda under LIBERO's actions.

mod entrants;

use sim_core::chamber::scene::{Layout, MAX_STEPS};
use sim_core::chamber::{Act, Intervention, Judgement, Log, Object, Scheme};
use sim_core::place::STEPS_PER_SEC;
use sim_core::place::tabletop::{Action, WARM_UP_STEPS};
use sim_core::scene::Pose;
use sim_core::tape::Tape;

pub use entrants::Entrant;

use crate::BadAction;
use crate::hand::{Hand, STEP_SECS, STILL_AND_OPEN};
use crate::recorder::Recorder;
use crate::rig::arms::PANDA;
use crate::rig::{Loose, Rig, Solid, Tuning};

const TUNING: Tuning = Tuning { step_secs: STEP_SECS, skin_m: 0.0, friction: 0.4 };
/// By object.
const MASSES_KG: [f64; 4] = [0.3, 0.2, 0.2, 0.12];

#[derive(Clone, Debug)]
pub struct Episode {
    pub seed: u32,
    pub actions: Vec<Action>,
    pub interventions: Vec<Intervention>,
    pub tape: Tape,
}

impl Episode {
    /// Under the 12-point scheme, with our tolerances.
    pub fn judgement(&self) -> Judgement {
        Judgement::of(&Log { is_resimulated: true, ..self.log() }, Scheme::default())
    }

    pub fn log(&self) -> Log {
        let layout = Layout::draw(self.seed);
        let motion = layout.motion(&self.tape.states, &self.interventions);
        layout.log(&motion, &self.actions, &self.interventions)
    }
}

#[derive(Clone, Debug)]
pub struct Observation {
    /// The seven of the arm, and each finger's travel.
    pub joints: [f64; 9],
    pub grip: Pose,
    /// By object.
    pub poses: Vec<Pose>,
}

pub struct World {
    seed: u32,
    layout: Layout,
    rig: Rig,
    hand: Hand,
    recorder: Recorder,
    actions: Vec<Action>,
    interventions: Vec<Intervention>,
}

impl World {
    pub fn reset(seed: u32) -> Self {
        let layout = Layout::draw(seed);
        let model = layout.model();
        let loose = Object::ALL.map(|object| Loose {
            solid: Solid::of_body(&model, model.bodies.len() - Object::ALL.len() + object as usize),
            pose: layout.starts[object as usize],
            mass_kg: MASSES_KG[object as usize],
            inertia_kg_m2: None,
            friction: 0.7,
            restitution: 0.0,
            spin_damping: 0.5,
        });
        let (mut hand, joints) = Hand::starting(&model, layout.hand_offset_m);
        let mut rig = Rig::new(&model, loose.into(), &TUNING).with_arm(&model, &PANDA, &joints);
        (0..WARM_UP_STEPS).for_each(|_| hand.drive(&mut rig, STILL_AND_OPEN));
        let recorder = Recorder::starting_with(&rig, STEPS_PER_SEC as u32);
        Self { seed, layout, rig, hand, recorder, actions: Vec::new(), interventions: Vec::new() }
    }

    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    pub fn rig(&self) -> &Rig {
        &self.rig
    }

    pub fn observe(&self) -> Observation {
        Observation {
            joints: self.rig.joints(),
            grip: self.hand.grip(&self.rig),
            poses: self.rig.loose_poses().collect(),
        }
    }

    /// It shows in the next state, and goes into the hashes.
    pub fn intervene(&mut self, act: Act) -> Result<(), BadAction> {
        match &act {
            Act::Move { object, .. } => {
                self.rig.put_back(*object as usize, act.destination().ok_or(BadAction::NoPose)?);
                self.recorder.note(object.name());
            }
            Act::Skip(name) => self.recorder.note(name),
        }
        let time_secs = f64::from(self.recorder.steps() + 1) / STEPS_PER_SEC;
        self.interventions.push(Intervention { span_secs: [time_secs; 2], act });
        Ok(())
    }

    pub fn step(&mut self, action: Action) -> Result<(), BadAction> {
        if self.recorder.steps() >= MAX_STEPS {
            return Err(BadAction::Over);
        }
        if !action.iter().all(|number| number.is_finite()) {
            return Err(BadAction::NotFinite);
        }
        self.hand.drive(&mut self.rig, action);
        self.recorder.record(&self.rig, &action);
        self.actions.push(action);
        Ok(())
    }

    /// So far.
    pub fn episode(&self) -> Episode {
        Episode {
            seed: self.seed,
            actions: self.actions.clone(),
            interventions: self.interventions.clone(),
            tape: self.recorder.tape(),
        }
    }
}

pub(crate) fn play(
    seed: u32,
    actions: &[Action],
    interventions: &[Intervention],
) -> Result<Tape, BadAction> {
    let (mut world, mut later) = (World::reset(seed), interventions.iter().peekable());
    for (step, &action) in (1..=MAX_STEPS).zip(actions) {
        while let Some(next) = later.next_if(|it| it.step() <= step) {
            world.intervene(next.act.clone())?;
        }
        world.step(action)?;
    }
    // One that comes after the last step moves nothing.
    later.for_each(|it| world.recorder.note(it.name()));
    Ok(world.episode().tape)
}
