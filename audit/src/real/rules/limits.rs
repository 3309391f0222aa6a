//! The round's limits on steps and on time.

use formats::real::Status;

use super::{Breach, Case, Judgement, Sight, State};
use crate::part::Level;
use crate::words::{beside, thousands};

fn steps_text(steps: f64) -> String {
    format!("{} steps", thousands(steps.ceil() as usize))
}

pub fn trial_steps(case: &Case) -> Judgement {
    let limit = case.run.papers.settings.trial_steps;
    let over = |steps: f64, what: &str| {
        (steps > limit.into()).then(|| {
            format!(
                "{what} {}, and a goal allows {}.",
                steps_text(steps),
                thousands(limit as usize)
            )
        })
    };
    let declared = case.run.papers.declaration.trial_steps.map(f64::from);
    let judgement =
        case.by_trial(format!("No log goes past {}.", steps_text(limit.into())), &|attempt, _| {
            let fault = over(attempt.last_step.into(), "The log runs for")
                .map(|text| text + " Nothing after that is scored.");
            fault
                .or_else(|| over(attempt.declared_steps?.into(), "It is declared to have"))
                .map_or(Sight::Kept, Sight::Broken)
        });
    judgement.broken_by(declared.and_then(|steps| over(steps, "Its trials are declared to have")))
}

/// No log of the extrinsic phase shows these.
fn declared(
    amount: Option<f64>,
    limit: f64,
    text: &dyn Fn(f64) -> String,
    is_excused: bool,
) -> Judgement {
    let Some(amount) = amount else {
        return Judgement::of(
            State::NotChecked,
            format!("Nothing is declared. The limit is {}.", text(limit)),
        );
    };
    let sentence = format!("Declared as {}, where the limit is {}.", text(amount), text(limit));
    Judgement::of(State::DeclaredOnly, &sentence)
        .broken_by((amount > limit && !is_excused).then_some(sentence))
}

pub fn intrinsic_steps(case: &Case) -> Judgement {
    declared(
        case.run.papers.declaration.intrinsic_steps,
        case.run.papers.settings.intrinsic_steps.into(),
        &steps_text,
        false,
    )
}

/// A submission that owns to its time-out has broken nothing: it does not count.
fn hours(case: &Case, hours: Option<f64>, limit: f64) -> Judgement {
    let text = |hours: f64| format!("{} h", beside(hours, limit, 1).trim_end_matches(".0"));
    declared(hours, limit, &text, case.run.papers.declaration.status == Status::TimedOut)
}

pub fn extrinsic_time(case: &Case) -> Judgement {
    hours(
        case,
        case.run.papers.declaration.extrinsic_hours,
        case.run.papers.settings.extrinsic_hours,
    )
}

pub fn intrinsic_time(case: &Case) -> Judgement {
    hours(
        case,
        case.run.papers.declaration.intrinsic_hours,
        case.run.papers.settings.intrinsic_hours,
    )
}

pub fn status(case: &Case) -> Judgement {
    match case.run.papers.declaration.status {
        Status::Scored => Judgement::of(State::NotApplicable, "Neither is declared."),
        Status::Crashed if case.run.is_complete() => {
            let text = "It is declared to have crashed, and so does not count, though every trial is logged to its end.";
            Judgement {
                breaches: vec![Breach { trial: None, level: Level::Warning, text: text.into() }],
                ..Judgement::of(State::Warning, text)
            }
        }
        Status::Crashed => Judgement::of(
            State::DeclaredOnly,
            "It is declared to have crashed, so it does not count.",
        ),
        Status::TimedOut => Judgement::of(
            State::DeclaredOnly,
            "It is declared to have timed out, so it does not count.",
        ),
    }
}
