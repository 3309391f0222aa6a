//! Running an episode of our chamber again.

use formats::Content;
use formats::chamber::{Evidence, Record, Service};
use sim_core::chamber::scene::{Layout, MAX_STEPS, WIDTH};
use sim_core::chamber::{Log, Object};
use sim_core::tape::{Play, Playback, Script};

use super::{Rerun, Status, divergence};
use crate::part::Remark;

pub fn rerun(
    service: &mut Service,
    play: Play,
    Rerun { simulation, filed }: &mut Rerun,
    remarks: &mut Vec<Remark>,
) {
    let Evidence::Actions(Record { seed, actions, interventions, tape, .. }) = &service.evidence
    else {
        return;
    };
    let layout = Layout::draw(*seed);
    let states = |states: &[f32], is_resimulated| {
        let motion = layout
            .motion(&states[..states.len().min((MAX_STEPS as usize + 1) * WIDTH)], interventions);
        let log = Log { is_resimulated, ..layout.log(&motion, actions, interventions) };
        Evidence::States(Box::new(log), Some(motion))
    };
    let script = Script::Chamber {
        seed: *seed,
        actions: actions.clone(),
        interventions: interventions.clone(),
    };
    service.evidence = match simulation.status {
        Status::OtherEngine if tape.states.is_empty() => Evidence::Lacking(format!(
            "it has no states, and {}",
            simulation.doubt().unwrap_or_default()
        )),
        Status::OtherEngine => {
            remarks.push(simulation.other_engine_note());
            states(&tape.states, false)
        }
        _ => match play(&script) {
            Ok(Playback::Chamber(ours)) => {
                (simulation.status, simulation.steps) =
                    (Status::Identical, Some(ours.steps.len() - 1));
                let labels = Object::ALL.map(|object| object.name().to_owned());
                divergence::compare([tape, &ours], &labels, "step", simulation, remarks);
                *filed = (!tape.states.is_empty() && tape.states != ours.states).then(|| {
                    let (rules, declared) = (service.rules.clone(), service.declared.clone());
                    Content::Chamber(Box::new(Service {
                        evidence: states(&tape.states, false),
                        rules,
                        declared,
                        has_read_error: false,
                    }))
                });
                states(&ours.states, true)
            }
            other => Evidence::Lacking(other.err().unwrap_or_default()),
        },
    };
}
