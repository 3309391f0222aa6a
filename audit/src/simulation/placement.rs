//! Running a pick-and-place episode again.

use formats::Content;
use formats::libero::{ChosenGoal, GoalSource, Placement};
use formats::own_world::Rollout;
use sim_core::place::Rule;
use sim_core::place::tabletop::{Start, Thing, UNSCORED_STEPS, Unit};
use sim_core::tape::{Play, Playback, Script, Tape};

use super::{RESIMULATION, Rerun, Status, UNIT_START, divergence};
use crate::part::{Level, Remark};
use crate::words::count;

pub fn rerun(
    rollout: &Rollout,
    play: Play,
    rerun: &mut Rerun,
    remarks: &mut Vec<Remark>,
) -> Placement {
    let (unit, Rerun { simulation, filed }) = (Unit::draw(rollout.unit), rerun);

    let placement = |start: &Start, states: &[f32], source: Result<GoalSource, String>| Placement {
        motion: start.motion(states, rollout.unit.lights()),
        goal: source.map(|source| ChosenGoal {
            goal: start.task().goal(),
            source,
            file: None,
            caution: None,
            may_be_another: false,
            replaces_official_goal: false,
        }),
        instruction: None,
        last_action: None,
        has_final_state: true,
        length_mismatch: None,
        control_frequency_hz: None,
        has_pictures: false,
    };
    let unscored = |start: &Start, reason| placement(start, &start.rough_state(), Err(reason));

    if simulation.status == Status::OtherEngine {
        let Some(start) = rollout.start.as_ref().filter(|_| !rollout.tape.states.is_empty()) else {
            let reason =
                format!("it has no states, and {}", simulation.doubt().unwrap_or_default());
            return unscored(rollout.start.as_ref().unwrap_or(&unit.start), reason);
        };
        remarks.push(simulation.other_engine_note());
        let (steps, states) = within_the_rules(start, rollout);
        simulation.steps = Some(steps);
        return placement(start, states, Ok(GoalSource::Embedded));
    }
    let Rollout { unit: id, is_demonstration, .. } = *rollout;
    let script = Script::Place { unit: id, is_demonstration, actions: rollout.actions.clone() };
    let (start, actions, tape) = match play(&script) {
        Ok(Playback::Place { start, actions, tape }) => (start, actions, tape),
        Ok(Playback::Void(reason)) => {
            simulation.status = Status::Void;
            return unscored(&unit.start, format!("its unit is void (infeasible: {reason})"));
        }
        other => return unscored(&unit.start, other.err().unwrap_or_default()),
    };
    let actions_run = actions.len();
    (simulation.status, simulation.steps) = (Status::Identical, Some(actions_run));
    simulation.max_steps = Some(start.task().max_steps() as usize);
    (simulation.task, simulation.perturbation) =
        (Some(start.task().name()), Some(unit.change_text()));

    let own = rollout.start.as_ref().unwrap_or(&start);
    if let Some(text) = difference(own, &start) {
        simulation.status = Status::Differs;
        let text = format!(
            "In the unit of seed {}, {text}. The actions were run from the unit's start.",
            id.seed
        );
        remarks.push(Remark::new(Level::Fault, UNIT_START, text));
    }
    if is_demonstration && actions != rollout.actions {
        simulation.status = Status::Differs;
        let same =
            actions.iter().zip(&rollout.actions).take_while(|(ours, own)| ours == own).count();
        let text = format!(
            "The demonstration of seed {} has other actions than the file from state {same} on.",
            id.seed
        );
        remarks.push(Remark::new(Level::Fault, UNIT_START, text));
    }
    // States of other things cannot be compared column by column.
    let items = |start: &Start| start.things.iter().map(|thing| thing.item).collect::<Vec<_>>();
    let blank = Tape::default();
    let labels: Vec<_> = items(&start).into_iter().map(|item| item.label()).collect();
    let tapes = [if items(own) == items(&start) { &rollout.tape } else { &blank }, &tape];
    divergence::compare(tapes, &labels, "state", simulation, remarks);
    if simulation.status == Status::Differs
        && !rollout.tape.states.is_empty()
        && rollout.tape.states != tape.states
    {
        *filed = Some(Content::Placement(Box::new(placement(
            own,
            &rollout.tape.states,
            Ok(GoalSource::Embedded),
        ))));
    }
    if !is_demonstration && actions_run < rollout.actions.len() {
        let unused = count(rollout.actions.len() - actions_run, "more action");
        let text = format!(
            "The episode ends after {}, so the file's {unused} did not run.",
            count(actions_run, "action")
        );
        remarks.push(Remark::new(Level::Note, RESIMULATION, text));
    }
    placement(&start, &tape.states, Ok(GoalSource::Unit))
}

/// How many of a file's steps are scored, and its states up to the last that the rules allow:
/// the unscored ones follow only a success.
fn within_the_rules<'a>(start: &Start, rollout: &'a Rollout) -> (usize, &'a [f32]) {
    let (model, tape) = (start.model(), &rollout.tape);
    let most =
        rollout.actions.len().min(start.task().max_steps() as usize).min(tape.steps.len() - 1);
    let rule = Rule::bind(&start.task().goal(), &model).ok();
    let holds =
        |&row: &usize| rule.as_ref().is_some_and(|rule| rule.holds_in(&model, tape.row(row)));
    let success = (0..=most).find(holds);
    let rows = success.map_or(most, |row| row + UNSCORED_STEPS as usize) + 1;
    (success.unwrap_or(most), &tape.states[..tape.states.len().min(rows * tape.width())])
}

/// The first, as what the unit has and then what the file has.
fn difference(own: &Start, ours: &Start) -> Option<String> {
    let describe = |thing: Option<&Thing>| {
        thing.map_or("nothing".into(), |Thing { item, place_m, yaw_rad }| {
            format!(
                "the {} at ({}, {}), turned by {yaw_rad} rad",
                item.label(),
                place_m.x,
                place_m.y
            )
        })
    };
    // A writer may have kept the numbers as `f32`.
    let key =
        |thing: Option<&Thing>| thing.map(|it| (it.item, it.place_m.as_vec2(), it.yaw_rad as f32));
    let things = (0..own.things.len().max(ours.things.len()))
        .map(|at| [ours, own].map(|it| it.things.get(at)));
    let [ours, own] = match { things }.find(|[a, b]| key(*a) != key(*b)) {
        Some(pair) => pair.map(describe),
        None if own.room != ours.room => [ours, own].map(|it| format!("the {}", it.room.label())),
        None if own.hand_offset_m.map(|it| it as f32) != ours.hand_offset_m.map(|it| it as f32) => {
            [ours, own].map(|it| format!("the hand {:?} from its usual place", it.hand_offset_m))
        }
        None => return None,
    };
    Some(format!("the start has {ours}, where the file has {own}"))
}
