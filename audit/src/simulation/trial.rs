//! Running a trial of REAL 2020 again.

use formats::Content;
use formats::own_world::TrialRecord;
use formats::real::Trial;
use sim_core::real::{Errand, Goal, Log, LogBuilder, SAME_PLACE_M};
use sim_core::scene::Pose;
use sim_core::tape::{Play, Playback, Script, Tape};

use super::{Rerun, Status, UNIT_START, divergence};
use crate::part::{Level, Remark};
use crate::scene::length_text;

/// A start that is turned by less is the same.
const SAME_TURN_RAD: f64 = 1e-4;

pub fn rerun(
    trial: &mut Trial,
    play: Play,
    Rerun { simulation, filed }: &mut Rerun,
    remarks: &mut Vec<Remark>,
) {
    let (Some(record), Ok(set)) = (trial.record.take(), &trial.goal) else { return };
    if simulation.status == Status::OtherEngine {
        return remarks.push(simulation.other_engine_note());
    }
    let TrialRecord { goal: own, drawn, actions, tape, .. } = *record;
    // A goals file outranks the trial's own goal and seed. But the last digit of a start changes
    // every state, so where the two are the same to the rules, the trial's digits are run.
    let agrees = difference(&own, set).is_none();
    let goal = if agrees { own.clone() } else { set.clone() };
    let script = Script::Real {
        goal,
        drawn: drawn.filter(|_| agrees),
        actions,
        steps: trial.log.last_step(),
    };
    let (goal, ours) = match play(&script) {
        Ok(Playback::Real { goal, tape }) => (goal, tape),
        other => return trial.goal = Err(other.err().unwrap_or_default()),
    };
    let log = match log_of(&goal, &ours) {
        Ok(log) => log,
        Err(reason) => return trial.goal = Err(reason),
    };
    (simulation.status, simulation.steps) =
        (Status::Identical, Some(log.last_step().min(trial.trial_steps) as usize));
    if let Some(text) = difference(&own, &goal) {
        simulation.status = Status::Differs;
        let source = drawn
            .filter(|_| agrees)
            .map_or("its goals file".into(), |it| format!("the goal of seed {}", it.seed));
        let text = format!(
            "The file's goal departs from {source}: {text}. The actions were run and scored on the latter."
        );
        remarks.push(Remark::new(Level::Fault, UNIT_START, text));
        trial.goal = Ok(goal);
    }
    let labels: Vec<_> = log.objects().iter().map(|object| object.label().to_owned()).collect();
    divergence::compare([&tape, &ours], &labels, "step", simulation, remarks);
    let own_log = std::mem::replace(&mut trial.log, log);
    let states_differ = Tape { hashes: Vec::new(), ..tape }.first_divergence(&ours).is_some();
    *filed =
        states_differ.then(|| Content::Trial(Box::new(Trial { log: own_log, ..trial.clone() })));
}

fn log_of(goal: &Goal, tape: &Tape) -> Result<Log, String> {
    let (mut log, mut numbers) = (LogBuilder::new(goal.objects()), Vec::new());
    for (row, &step) in tape.steps.iter().enumerate() {
        numbers.clear();
        numbers.extend(tape.row(row).iter().map(|&number| f64::from(number)));
        log.push(step.into(), &numbers)
            .map_err(|error| format!("the physics failed at step {step}: {error}"))?;
    }
    log.finish().ok_or_else(|| "the physics gave no state".into())
}

fn difference(own: &Goal, ours: &Goal) -> Option<String> {
    if own.objects() != ours.objects() {
        return Some("it has other objects".into());
    }
    let unit = |pose: Pose| Pose { rotation: pose.rotation.normalize(), ..pose };
    own.errands.iter().zip(&ours.errands).find_map(|(own, ours): (&Errand, &Errand)| {
        let label = own.object.label();
        let [start_m, target_m] = [(own.start, ours.start), (own.target, ours.target)]
            .map(|(a, b)| a.position_m.distance(b.position_m));
        let turn_rad = unit(own.start).angle_to_rad(unit(ours.start));
        match () {
            () if start_m > SAME_PLACE_M => {
                Some(format!("the {label}'s start is {} off", length_text(start_m)))
            }
            () if turn_rad > SAME_TURN_RAD => {
                Some(format!("the {label}'s start is turned by {turn_rad:.4} rad"))
            }
            () => (target_m > SAME_PLACE_M)
                .then(|| format!("the {label}'s target is {} off", length_text(target_m))),
        }
    })
}
