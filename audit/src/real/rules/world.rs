//! Objects, starts, goals and physics.

use formats::real::NoMatch;
use sim_core::real::{Object, SAME_PLACE_M};

use super::{Case, Judgement, Sight, State};
use crate::real::goals::misfit;
use crate::scene::length_text;
use crate::words::{count, listed};

/// Far more than the rounding of any log.
const MAX_START_TURN_RAD: f64 = 0.01;
const NO_GOAL: &str = "no goal is known";

fn names(objects: &[Object]) -> String {
    listed(objects.iter().map(|object| format!("the {}", object.label())))
}

pub fn objects(case: &Case) -> Judgement {
    let declared = case.run.papers.declaration.objects.as_ref();
    let first =
        declared.or(case.attempts().next().map(|it| &it.objects)).map_or(&[][..], Vec::as_slice);
    let judgement = case.by_trial(format!("Every trial has {}.", names(first)), &|attempt, _| {
        let objection = match &attempt.goal {
            _ if !Object::ALL.starts_with(&attempt.objects) => {
                "objects are added in the order cube, tomato can, mustard bottle".to_owned()
            }
            _ if attempt.objects != first => format!(
                "{} {}",
                if declared.is_some() { "the run declares" } else { "the first trial has" },
                names(first)
            ),
            Ok(found) if !found.goal.objects().starts_with(&attempt.objects) => {
                format!("its goal has {}", names(&found.goal.objects()))
            }
            _ => return Sight::Kept,
        };
        Sight::Broken(format!("It has {}, but {objection}.", names(&attempt.objects)))
    });
    judgement.or_declared(declared.map(|objects| format!("Declared as {}.", names(objects))))
}

fn rounding(off_m: f64) -> &'static str {
    if off_m < 1e-3 { " If the log was rounded, save it with six decimals or more." } else { "" }
}

pub fn start_pose(case: &Case) -> Judgement {
    case.by_trial(
        "Every object is within 0.01 mm of its start, and the arm is at home.",
        &|attempt, _| {
            let (goal, (poses, furthest_rad)) = match (&attempt.goal, &attempt.start) {
                (Ok(found), Some(start)) => (&found.goal, start),
                (Err(NoMatch::Elsewhere { file, nearest_m }), _) => {
                    return Sight::Broken(format!(
                        "It starts where no goal of {} does: the nearest is {} off.{}",
                        file.source(),
                        length_text(*nearest_m),
                        rounding(*nearest_m)
                    ));
                }
                (_, None) => return Sight::Unseen("step 0 is not logged"),
                (Err(_), _) => return Sight::Unseen(NO_GOAL),
            };
            let pairs = || {
                goal.errands.iter().filter_map(|errand| {
                    Some((errand, poses.iter().find(|(object, _)| *object == errand.object)?.1))
                })
            };
            let moved = pairs()
                .map(|(errand, pose)| {
                    (errand.object, pose.position_m.distance(errand.start.position_m))
                })
                .find(|&(_, distance_m)| distance_m > SAME_PLACE_M);
            let turned = pairs()
                .map(|(errand, pose)| (errand.object, pose.angle_to_rad(errand.start)))
                .find(|&(_, angle_rad)| angle_rad > MAX_START_TURN_RAD);
            match (moved, turned) {
                (Some((object, distance_m)), _) => Sight::Broken(format!(
                    "The {} starts {} from where its goal puts it.{}",
                    object.label(),
                    length_text(distance_m),
                    rounding(distance_m)
                )),
                (_, Some((object, angle_rad))) => Sight::Odd(format!(
                    "The {} starts turned {:.1}° from how its goal has it.",
                    object.label(),
                    angle_rad.to_degrees()
                )),
                _ if *furthest_rad > MAX_START_TURN_RAD => Sight::Odd(format!(
                    "The arm does not start at home: a joint is {furthest_rad:.2} rad from it."
                )),
                _ => Sight::Kept,
            }
        },
    )
}

pub fn goal_once(case: &Case) -> Judgement {
    case.by_trial("No two trials have the same goal.", &|_, played| match case
        .run
        .trials
        .iter()
        .find(|other| other.goal == played.goal)
    {
        _ if played.goal.is_none() => Sight::Unseen(NO_GOAL),
        Some(first) if first.episode != played.episode => {
            Sight::Broken(format!("Its goal was played already, in {}.", first.id))
        }
        _ => Sight::Kept,
    })
}

pub fn goal_agreement(case: &Case) -> Judgement {
    if case
        .attempts()
        .all(|it| it.goal.as_ref().is_ok_and(|found| found.in_set.is_some() && !found.is_compared))
    {
        return Judgement::of(State::NotApplicable, "The run names no goals of its own.");
    }
    case.by_trial(
        "Every goal that the run names is the goals file's.",
        &|attempt, _| match &attempt.goal {
            Ok(found) if let Some(text) = &found.disagreement => Sight::Broken(text.clone()),
            Ok(found) if found.in_set.is_some() => Sight::Kept,
            Ok(_) => {
                Sight::Unseen("the goal is the run's own word, as its goals file was not given")
            }
            Err(_) => Sight::Unseen(NO_GOAL),
        },
    )
}

pub fn goal_type(case: &Case) -> Judgement {
    case.by_trial(
        "Table or shelf, orientation and spacing are right, and every object has to move.",
        &|attempt, _| match &attempt.goal {
            Ok(found) => misfit(&found.goal).map_or(Sight::Kept, Sight::Broken),
            Err(_) => Sight::Unseen(NO_GOAL),
        },
    )
}

/// Each trial has its own remarks on this already.
pub fn physics(case: &Case) -> Judgement {
    let resets = match case.run.trials.iter().map(|it| it.resets).sum() {
        0 => String::new(),
        resets => format!(
            " The simulator put a fallen object back {}.",
            if resets == 1 { "once".into() } else { count(resets, "time") }
        ),
    };
    let judgement = case.by_trial(
        match case.run.is_resimulated() {
            true => format!("The poses are those that the actions give.{resets}"),
            false => format!("Nothing jumps, glides, hovers or overlaps.{resets}"),
        },
        &|_, played| match () {
            () if played.has_nonsense => Sight::Odd("The poses do what no physics would.".into()),
            () if played.is_untrue() => {
                Sight::Odd("The file is not a true record of its goal and its actions.".into())
            }
            () if played.score.is_none() => Sight::Unseen("the log was not scored"),
            () if played.unscreened_steps > 0 => {
                Sight::Partly("some rows are over 50 steps apart, which is too far to screen")
            }
            () => Sight::Kept,
        },
    );
    Judgement { breaches: Vec::new(), ..judgement }
}
