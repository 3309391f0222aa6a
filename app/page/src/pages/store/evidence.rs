//! What the record of one of our own stores says at its top: how much of it was run again, and
//! whether it still stands.

use audit::store::Mark;
use audit::words::count;
use formats::store::viewer_path;
use leptos::prelude::*;
use sim_core::duel::plan::SPEC_VERSION;

use super::record::OpenRecord;
use super::route_to;

use crate::browser::is_phone;
use crate::route::{Page, Router};

pub fn notices(open: OpenRecord) -> AnyView {
    let withdrawn = Memo::new(move |_| {
        open.store.state.with(|state| {
            let seq = state.entry(open.at)?.withdrawn_by?;
            let (_, correction) =
                state.entries(open.at.track).find(|(_, entry)| entry.seq == seq)?;
            Some((seq, correction.record.as_ref()?.reason.clone()))
        })
    });
    let obstacle = Memo::new(move |_| open.with_entry(|entry| entry.workload()?.obstacle.clone()));
    let unverified_reason = Memo::new(move |_| {
        open.with_entry(|entry| {
            let is_shown = entry.mark() == Mark::Unchecked && obstacle.with(Option::is_none);
            entry.get_unverified_reason().filter(|_| is_shown).map(String::from)
        })
    });
    let other_build = move || {
        let version = open
            .with_entry(|entry| entry.record.as_ref()?.spec_version)
            .filter(|&it| it != SPEC_VERSION)?;
        let href = format!(
            "{}{}index.html{}",
            open.store.driver().root()?,
            viewer_path(version),
            Router::current().route_untracked().href()
        );
        Some(
            view! { " The store should keep " <a id="other-build" href=href>"the organiser’s copy of the build that can"</a> "." },
        )
    };
    view! {
        {move || withdrawn.get().map(|(seq, reason)| view! {
            <p id="withdrawn" class="notice warning"><b>"Withdrawn by " <a href=route_to(Page::Duel, seq).href()>"record " {seq}</a> ". "</b>{reason}</p>
        })}
        {move || obstacle.get().map(|reason| view! { <p id="not-run" class="notice warning"><b>"Nothing was re-simulated: "</b>{reason} "." {other_build}</p> })}
        {move || unverified_reason.get().map(|reason| view! { <p id="inconclusive" class="notice warning"><b>"Inconclusive: "</b>{reason} "."</p> })}
    }
    .into_any()
}

/// Starts on the whole record. On a phone each unit waits until it is on screen.
pub fn progress(open: OpenRecord) -> AnyView {
    if !is_phone() {
        open.rerun(None);
    }
    let counts = Memo::new(move |_| {
        open.with_entry(|entry| {
            let it = entry.workload().filter(|it| it.obstacle.is_none())?;
            Some((
                entry.resimulated_episodes(),
                it.episodes,
                (0..it.jobs).any(|job| entry.needs_job(job)),
            ))
        })
    });
    let is_idle = Memo::new(move |_| {
        open.store.state.with(|state| {
            state.rerunning == 0 && state.store.as_ref().is_some_and(|it| it.has_clips())
        })
    });
    let has_more = Memo::new(move |_| counts.get().is_some_and(|it| it.2));
    view! {
        <p id="resimulated" class="row small" hidden=move || counts.get().is_none()>
            <progress aria-label="Episodes re-simulated" hidden=move || !has_more.get() value=move || counts.get().map(|it| it.0) max=move || counts.get().map(|it| it.1.max(1))></progress>
            <span>{move || counts.get().map(|(done, all, _)| format!("{done} of {} re-simulated in this browser, from their actions.", count(all, "episode")))}</span>
            {move || (has_more.get() && is_idle.get()).then(|| view! { <button id="resimulate" on:click=move |_| open.rerun(None)>"Re-simulate all"</button> })}
        </p>
    }
    .into_any()
}
