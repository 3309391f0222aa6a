//! The simplifications. They are judged from logged actions, and never guessed from poses.

use formats::real::Attempt;
use sim_core::real::{Commands, Homing, Mode, Round};

use super::{Case, Judgement, Sight, State};
use crate::words::{count, heading, thousands};

const NO_ACTIONS: &str = "no action is logged";
const SOME_ACTIONS: &str = "not every step's action is logged";

fn at(step: u32) -> String {
    thousands(step as usize)
}

/// Why actions that break nothing still do not show a rule kept.
fn doubt_about(attempt: &Attempt) -> Option<&'static str> {
    let is_whole = attempt.commands.as_ref()?.is_whole;
    attempt
        .are_commands_belied
        .then_some("the poses do not follow the logged actions")
        .or((!is_whole).then_some(SOME_ACTIONS))
}

fn by_commands(
    case: &Case,
    kept: impl Into<String>,
    look: &dyn Fn(&Attempt, &Commands) -> Option<String>,
) -> Judgement {
    case.by_trial(kept, &|attempt, _| match &attempt.commands {
        None => Sight::Unseen(NO_ACTIONS),
        Some(commands) => look(attempt, commands)
            .map_or(doubt_about(attempt).map_or(Sight::Kept, Sight::Partly), Sight::Broken),
    })
}

fn declared_modes<'a>(case: &'a Case) -> impl Iterator<Item = Mode> + 'a {
    case.run
        .papers
        .declaration
        .control_mode
        .into_iter()
        .chain(case.attempts().filter_map(|it| it.declared_mode))
}

pub fn control_mode(case: &Case) -> Judgement {
    let declared = declared_modes(case).next();
    let first = declared.or(case.attempts().find_map(|it| Some(it.commands.as_ref()?.mode)));
    let kept = format!("Every logged action is of one mode: {}.", first.map_or("", Mode::label));
    let judgement = by_commands(case, kept, &|_, commands| {
        let whose =
            if declared.is_some() { "the run is declared to use" } else { "an earlier trial has" };
        first.filter(|&first| first != commands.mode).map(|first| {
            format!("Its actions are {}, but {whose} {}.", commands.mode.label(), first.label())
        })
    });
    let other = declared.zip(declared_modes(case).find(|&mode| Some(mode) != declared));
    judgement.or_declared(declared.map(|mode| format!("Declared as {}.", mode.label()))).broken_by(
        other.map(|(one, other)| {
            format!("The run is declared to use both {} and {}.", one.label(), other.label())
        }),
    )
}

/// For something that only Round 1 allows, and that the run uses.
fn only_in_round_1(case: &Case, what: &str) -> Judgement {
    match case.run.papers.declaration.round {
        None => Judgement::of(State::NotChecked, format!("It uses {what}, and declares no round.")),
        Some(Round::First) => Judgement::of(
            State::DeclaredOnly,
            format!("It uses {what}, and is declared to be of Round 1."),
        ),
        Some(round) => Judgement::of(State::Broken, "")
            .broken_by(Some(format!("It uses {what}, which {} does not allow.", round.name()))),
    }
}

pub fn macro_actions(case: &Case) -> Judgement {
    let logged = case.attempts().filter_map(|it| Some(it.commands.as_ref()?.mode));
    if logged.chain(declared_modes(case)).any(|mode| mode == Mode::MacroAction) {
        return only_in_round_1(case, "macro actions");
    }
    by_commands(case, "No logged action is one.", &|_, _| None).or_declared(
        declared_modes(case).next().map(|mode| format!("Declared as {}.", mode.label())),
    )
}

pub fn extra_observations(case: &Case) -> Judgement {
    match case.run.papers.declaration.extra_observations {
        Some(true) => only_in_round_1(case, "extra observations"),
        Some(false) => Judgement::of(
            State::DeclaredOnly,
            "Declared as not used. A log does not show what the policy saw.",
        ),
        None => Judgement::of(
            State::NotChecked,
            "Nothing is declared, and a log does not show what the policy saw.",
        ),
    }
}

pub fn home_interval(case: &Case) -> Judgement {
    let declared = case.run.papers.declaration.home_interval_steps;
    let homing = |attempt: &Attempt| {
        Some(
            attempt
                .commands
                .as_ref()
                .filter(|it| it.is_whole)?
                .homing(attempt.last_step.min(case.run.papers.settings.trial_steps)),
        )
    };
    let first = declared.or(case.attempts().find_map(|it| {
        if let Homing::Regular { interval_steps, .. } = homing(it)? {
            Some(interval_steps)
        } else {
            None
        }
    }));
    let every = |steps: u32| format!("every {}", count(steps as usize, "step"));
    let is_used = case.attempts().any(|it| matches!(homing(it), Some(Homing::Regular { .. })));
    let kept = first
        .filter(|_| is_used)
        .map_or("No trial calls for home more than once.".into(), |steps| {
            format!("Home is called {}.", every(steps))
        });
    let judgement = case.by_trial(kept, &|attempt, _| match homing(attempt) {
        None => Sight::Unseen(if attempt.commands.is_some() { SOME_ACTIONS } else { NO_ACTIONS }),
        Some(Homing::Irregular { steps: [a, b, c] }) => Sight::Broken(format!(
            "Home is called at steps {}, {} and {}, which are {} and {} steps apart.",
            at(a),
            at(b),
            at(c),
            at(b - a),
            at(c - b)
        )),
        Some(Homing::Regular { interval_steps, .. })
            if let Some(first) = first.filter(|&first| first != interval_steps) =>
        {
            let whose =
                if declared.is_some() { "the run declares" } else { "an earlier trial calls it" };
            Sight::Broken(format!(
                "Home is called {}, but {whose} {}.",
                every(interval_steps),
                every(first)
            ))
        }
        Some(Homing::Regular { interval_steps, skipped: Some(step) }) => Sight::Odd(format!(
            "Home is called {} for only part of the trial: not at step {}.",
            every(interval_steps),
            at(step)
        )),
        Some(_) => doubt_about(attempt).map_or(Sight::Kept, Sight::Partly),
    });
    judgement.or_declared(declared.map(|steps| format!("Declared as {}.", every(steps))))
}

fn if_declared(
    case: &Case,
    is_declared: bool,
    kept: &str,
    look: &dyn Fn(&Commands) -> Option<(u32, String)>,
) -> Judgement {
    if !is_declared {
        return Judgement::of(State::NotApplicable, "It is not declared.");
    }
    let judgement = by_commands(case, kept, &|_, commands| {
        let (step, what) =
            look(commands).filter(|(step, _)| *step < case.run.papers.settings.trial_steps)?;
        Some(heading(&format!("{what} at step {}, against the run's declaration.", at(step))))
    });
    judgement.or_declared(Some("It is declared.".into()))
}

pub fn fixed_wrist(case: &Case) -> Judgement {
    if_declared(
        case,
        case.run.papers.declaration.fixed_wrist,
        "Every command keeps the gripper pointing down, and unturned.",
        &|commands| {
            let tilt = commands.wrist_tilt_rad.map(|(step, angle_rad)| {
                (
                    step,
                    format!(
                        "the gripper is commanded {:.0}° off straight down",
                        angle_rad.to_degrees()
                    ),
                )
            });
            tilt.or(commands.wrist_turn_rad.map(|(step, angle_rad)| {
                (step, format!("the wrist is commanded to turn by {:.0}°", angle_rad.to_degrees()))
            }))
        },
    )
}

pub fn closed_gripper(case: &Case) -> Judgement {
    if_declared(
        case,
        case.run.papers.declaration.closed_gripper,
        "No command opens it.",
        &|commands| {
            commands.opening_rad.map(|(step, angle_rad)| {
                (step, format!("the gripper is commanded to open by {angle_rad:.2} rad"))
            })
        },
    )
}
