//! Results as an icon, a word and a colour, so that colour is never the only signal.

use audit::{ClaimStatus, EpisodeResult, Level, Standing, VerificationStatus};
use leptos::prelude::*;

use super::icon::{self, Icon};
use super::term::{self, Term};
use crate::opening::examples;

/// The icon and the style class of a result.
pub fn look_of(result: &EpisodeResult) -> (&'static str, &'static str) {
    match &result.standing {
        Standing::Demonstration => (icon::EYE, "plain"),
        Standing::Unscored { .. } => (icon::HELP, "warning"),
        Standing::Scored(_) if result.has_unverified_score() || result.is_undecided() => {
            (icon::HELP, "warning")
        }
        Standing::Scored(_) if let Some(trial) = result.trial() => {
            if trial.is_provisional {
                (icon::DOTS, "warning")
            } else {
                (icon::FLAG, "plain")
            }
        }
        Standing::Scored(score) if score.success == Some(true) => (icon::CHECK, "good"),
        Standing::Scored(score) if result.chamber().is_some() => {
            if score.value.is_some() {
                (icon::FLAG, "plain")
            } else {
                (icon::HELP, "warning")
            }
        }
        Standing::Scored(score) if score.value == Some(f64::INFINITY) => (icon::EMPTY, "plain"),
        Standing::Scored(_) => (icon::CROSS, "miss"),
    }
}

pub fn look_of_claim(status: ClaimStatus) -> (&'static str, &'static str) {
    match status {
        ClaimStatus::Confirmed => (icon::CHECK, "good"),
        ClaimStatus::Contradicted => (icon::ALERT, "fault"),
        ClaimStatus::Unchecked => (icon::HELP, "warning"),
        ClaimStatus::None => (icon::EMPTY, "plain"),
    }
}

pub fn mark((path, tone): (&'static str, &'static str), word: &'static str) -> impl IntoView {
    view! { <span class=format!("mark {tone}")><Icon path /><span>{word}</span></span> }
}

pub fn status_mark(status: VerificationStatus) -> impl IntoView {
    let look = match status {
        VerificationStatus::Error | VerificationStatus::Fault => (icon::ALERT, "fault"),
        VerificationStatus::Inconclusive => (icon::HELP, "warning"),
        VerificationStatus::Verified => (icon::CHECK, "good"),
    };
    mark(look, status.as_str())
}

pub fn level_mark(level: Level) -> impl IntoView {
    let look = match level {
        Level::Fault => (icon::ALERT, "fault"),
        Level::Warning => (icon::ALERT, "warning"),
        Level::Note => (icon::EYE, "plain"),
    };
    mark(look, level.word())
}

/// Goes wherever a bundled example is shown.
pub fn scripted_badge(source: &str) -> impl IntoView + use<> {
    examples::find(source).map(|example| match example.store_root() {
        Some(_) => {
            view! { <Term of=&term::INVENTED class="chip">"Invented sample"</Term> }.into_any()
        }
        None => view! { <Term of=&term::SCRIPTED class="chip">"Scripted sample"</Term> }.into_any(),
    })
}
