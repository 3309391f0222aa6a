//! What every episode's page opens with: its name, its verdict and the remarks on it.

use audit::draw::claim_text;
use audit::{Benchmark, ClaimStatus, EpisodeResult, Part};
use leptos::prelude::*;

use crate::browser::{focus, set_title};
use crate::parts::icon::Icon;
use crate::parts::marks::{level_mark, look_of, look_of_claim, mark, scripted_badge};
use crate::parts::term::{self, Term};

pub fn head(
    part: &Part,
    source: &str,
    chips: AnyView,
    actions: AnyView,
    notice: AnyView,
) -> AnyView {
    let Some(result) = &part.episode else { return ().into_any() };
    // A replay buffer's episodes have only an index, which makes a poor heading by itself.
    let is_index = result.id.bytes().all(|byte| byte.is_ascii_digit());
    let heading = if is_index { format!("Episode {}", result.id) } else { result.id.clone() };
    set_title(&heading);
    // Choosing another episode, or undoing that, removes the control that had the focus.
    if document().active_element().is_none_or(|element| element.tag_name() == "BODY") {
        focus("main");
    }

    view! {
        <header class="page-head">
            <h1>{heading}</h1>
            {result.task.clone().map(|task| view! { <span class="lead muted">{task}</span> })}
            {scripted_badge(source)}
            {chips}
            <div class="actions">{actions}</div>
        </header>
        {notice}
        {verdict(look_of(result), &result.verdict())}
        {remarks(part, result)}
    }
    .into_any()
}

/// What comes before the sentence's colon stands out.
pub fn verdict((icon, tone): (&'static str, &'static str), sentence: &str) -> AnyView {
    let (headline, reason) = sentence.split_at(sentence.find(':').map_or(0, |colon| colon + 1));
    view! {
        <p id="verdict" class=format!("verdict {tone}")>
            <Icon path=icon />
            <span><b>{headline.to_owned()}</b>{reason.to_owned()}</span>
        </p>
    }
    .into_any()
}

fn remarks(part: &Part, result: &EpisodeResult) -> impl IntoView + use<> {
    // A claim that is not confirmed has a remark of its own.
    let confirmed =
        result.claimed.filter(|_| result.claim == ClaimStatus::Confirmed).map(|claim| {
            let (who, what) = match (result.benchmark, claim.success) {
                (Benchmark::DrawAnything, _) => {
                    ("The file ", format!(" {}, and the replay agrees.", claim_text(claim)))
                }
                (Benchmark::PickAndPlace, Some(success)) if result.simulation.is_some() => (
                    "The file ",
                    format!(
                        " {}, and its actions agree.",
                        if success { "success" } else { "failure" }
                    ),
                ),
                (Benchmark::Real2020, _) => (
                    "The entrant ",
                    format!(" {:.5}, and the poses agree.", claim.score.unwrap_or_default()),
                ),
                (Benchmark::SeaChamber, _) => {
                    let is_recounted =
                        result.score().is_some_and(|it| it.evidence == audit::Evidence::Recounted);
                    (
                        "The file ",
                        if is_recounted {
                            " this score, and its events add up to it."
                        } else {
                            " this result, and the states agree."
                        }
                        .into(),
                    )
                }
                (Benchmark::PickAndPlace, Some(true)) => {
                    ("The file ", " success, and the states show it.".into())
                }
                (Benchmark::PickAndPlace, _) => {
                    ("The file ", " failure, and the states agree.".into())
                }
            };
            view! {
                <li>
                    {mark(look_of_claim(result.claim), result.claim.word())}
                    <span>{who} <Term of=&term::CLAIM>"claims"</Term> {what}</span>
                </li>
            }
        });
    let others = part.remarks.iter().map(|remark| {
        let label = match remark.check == audit::CLAIM_CHECK && result.claim != ClaimStatus::None {
            true => mark(look_of_claim(result.claim), result.claim.word()).into_any(),
            false => level_mark(remark.level).into_any(),
        };
        view! { <li>{label}<span>{remark.text.clone()}</span></li> }
    });
    view! { <ul id="remarks" class="remarks">{confirmed}{others.collect_view()}</ul> }
}
