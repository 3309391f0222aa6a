//! A run's standing and a rule's, as marks and bars.

use audit::real::RunResult;
use audit::real::rules::State;
use audit::words::count;
use audit::{ClaimStatus, Level, VerificationStatus};
use leptos::prelude::*;

use crate::parts::icon::{self, Icon};
use crate::parts::marks::{look_of_claim, mark, status_mark};

pub fn rule_mark(state: State) -> AnyView {
    let look = match state {
        State::Broken => (icon::ALERT, "fault"),
        State::Warning => (icon::ALERT, "warning"),
        State::Holds => (icon::CHECK, "good"),
        State::PartlyChecked => (icon::DOTS, "plain"),
        State::DeclaredOnly => (icon::FLAG, "plain"),
        State::NotChecked => (icon::HELP, "plain"),
        State::Uncheckable => (icon::LOCK, "plain"),
        State::NotApplicable => (icon::EMPTY, "plain"),
    };
    mark(look, state.words()).into_any()
}

/// The worst that was found, or else what became of its claim.
pub fn run_mark(run: &RunResult) -> AnyView {
    let number = |level| run.levels.iter().filter(|&&it| it == level).count();
    let worded = |(path, tone), text: String| {
        view! { <span class=format!("mark {tone}")><Icon path /><span>{text}</span></span> }
            .into_any()
    };
    match (run.claim(), [Level::Fault, Level::Warning].map(number)) {
        (ClaimStatus::Contradicted, _) => {
            worded(look_of_claim(run.claim()), "claim contradicted".into())
        }
        (_, [faults, _]) if faults > 0 => worded((icon::ALERT, "fault"), count(faults, "fault")),
        _ if let Some(caveat) = run.screening_caveat() => {
            worded((icon::ALERT, "warning"), caveat.into())
        }
        (_, [_, warnings]) if warnings > 0 => {
            worded((icon::ALERT, "warning"), count(warnings, "warning"))
        }
        _ if run.mean(None).is_none() => worded((icon::HELP, "warning"), "not checked".into()),
        _ if !run.is_complete() => worded((icon::DOTS, "plain"), "not final".into()),
        _ if run.status != VerificationStatus::Verified => status_mark(run.status).into_any(),
        (ClaimStatus::Confirmed, _) => worded(look_of_claim(run.claim()), "claim confirmed".into()),
        _ if run.is_resimulated() => worded((icon::EYE, "plain"), "re-simulated".into()),
        _ => worded((icon::EYE, "plain"), "re-scored".into()),
    }
}

/// On a track from 0 to `scale`, of which `most` can be had. A score that is not final is hatched.
pub fn score_bar(score: f64, [most, scale]: [usize; 2], is_final: bool) -> AnyView {
    let style = format!(
        "--share:{:.2}%;--most:{:.2}%",
        100.0 * score / scale as f64,
        100.0 * most as f64 / scale as f64
    );
    view! { <span class="score-bar" class:provisional=!is_final style=style aria-hidden="true"></span> }.into_any()
}

pub fn score_or_dash(score: Option<f64>) -> String {
    score.map_or_else(|| "–".into(), audit::real::score_text)
}
