//! One episode of a scripted entrant, with its score or success.

use formats::own_world::writing::Draft;
use sim_core::draw::{self, Action, FinalInk, Moment, Recording, Target, rules};
use sim_core::place::tabletop::{Unit, UnitId};
use sim_core::real::{Goal, Settings};
use worlds::{chamber, place, real};

pub fn drawing(seed: u32, entrant: draw::unit::Entrant) -> (f64, Draft) {
    let unit = draw::unit::Unit::draw(seed);
    let attempt = play_to_end(unit.attempt(entrant));
    let outcome =
        draw::judge(&Target::of(&unit.demonstration), &attempt, rules::Stopping::DuelRules);
    let chamfer_px = Moment::chamfer_or_infinite_px(outcome.best);
    (
        outcome.success().into(),
        Draft::drawing(Some(seed), unit.shape, &unit.demonstration, Some((&attempt, chamfer_px))),
    )
}

/// Holds the pen up and still after the script's last action, until the duel's rules stop it.
fn play_to_end(script: Recording) -> Recording {
    let mut actions = script.actions().to_vec();
    let goal_px = actions.last().map_or(script.pen_start_px(), |action| action.goal_px);
    actions.resize(rules::MAX_STEPS, Action { goal_px, pen_down: false });
    let (step_count, _) = rules::Stopping::DuelRules.stop(&actions);
    let rows: Vec<_> = (actions[..step_count].iter())
        .map(|action| [action.goal_px[0], action.goal_px[1], action.pen_down.into()])
        .collect();
    Recording::new(script.board_angle_rad(), script.pen_start_px(), &rows, FinalInk::AllActions)
        .expect("the script's own actions are valid")
}

pub fn placement(id: UnitId, entrant: place::Entrant) -> Result<(f64, Draft), place::Infeasible> {
    let it = entrant.attempt(&Unit::draw(id))?;
    Ok((
        it.success.into(),
        Draft::placement(id, &it.start, &it.actions, &it.tape, Some(it.success)),
    ))
}

/// It keeps a state in every `steps_per_row`, and every hash.
pub fn trial(
    goal: Goal,
    seed: Option<u32>,
    entrant: real::Entrant,
    steps_per_row: usize,
) -> (f64, Draft) {
    let it = entrant.attempt(goal, Settings::PUBLISHED.trial_steps);
    (it.score, Draft::trial(&it.goal, seed, &it.actions, &it.tape.thinned(steps_per_row), it.score))
}

pub fn service(seed: u32, entrant: chamber::Entrant) -> (f64, Draft) {
    let it = entrant.attempt(seed);
    let score = it.judgement().score_range()[0];
    (score as f64, Draft::chamber(seed, &it.actions, &it.interventions, &it.tape, score))
}
