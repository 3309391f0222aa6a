//! The scoring matrix, which fills in as the episode plays, and the timeline under it.

use audit::chamber::{Details, Milestone, status_word};
use audit::words::heading;
use leptos::html;
use leptos::prelude::*;
use sim_core::chamber::{Scheme, Status, WIPE_POINTS};

use super::look_of_status;
use crate::parts::icon::{self, Icon};
use crate::parts::player::{Controls, Player, Scrubber};

/// Each cell comes with its subtask, from 1.
pub fn by_subtask(cells: Vec<(usize, AnyView)>) -> AnyView {
    let mut cells = cells.into_iter().peekable();
    let column = |(name, subtask): (&'static str, usize)| {
        let own: Vec<_> = std::iter::from_fn(|| cells.next_if(|(own, _)| *own == subtask))
            .map(|(_, cell)| cell)
            .collect();
        let style = format!("--columns:{}", own.len().div_ceil(2));
        view! { <div class="subtask" style=style><p>{name}</p>{own}</div> }
    };
    view! { <div class="matrix">{Scheme::SUBTASKS.into_iter().zip(1..).map(column).collect_view()}</div> }.into_any()
}

fn step_of(secs: f64, player: Player) -> usize {
    ((secs * player.timeline.steps_per_sec).round() as usize).min(player.timeline.last_step)
}

pub fn matrix(details: &Details, wiped_steps: &[u32], player: Player) -> AnyView {
    let cell = |it: &Milestone| {
        let (step, status, (path, tone)) =
            (it.time_secs.map(|secs| step_of(secs, player)), it.status, look_of_status(it.status));
        let known_from = if status == Status::NotChecked {
            0
        } else {
            step.unwrap_or(player.timeline.last_step)
        };
        let is_known = Memo::new(move |_| player.step.get() >= known_from);
        let wiped = (it.name == "wipe_points").then(|| wiped_steps.to_vec());
        let pending = move || match &wiped {
            Some(steps) => format!(
                "{} of {WIPE_POINTS}",
                steps.iter().filter(|&&at| at as usize <= player.step.get()).count()
            ),
            None => "Not yet".into(),
        };
        let when = it
            .time_secs
            .filter(|_| status != Status::Failed)
            .map(|secs| format!(", {secs:.1}\u{a0}s"))
            .unwrap_or_default();
        let (standing, note) =
            (heading(status_word(status)) + &when, it.note.as_deref().map(heading));
        let view = view! {
            <button id=format!("milestone-{}", it.name) class=move || format!("cell {}", if is_known.get() { tone } else { "pending" }) aria-disabled=step.is_none().to_string() on:click=move |_| _ = step.map(|step| player.seek(step))>
                <b>{move || view! { <Icon path=if is_known.get() { path } else { icon::DOTS } /> }}{it.title.clone()}</b>
                <span>{move || if is_known.get() { standing.clone() } else { pending() }}</span>
                <small>{note}</small>
            </button>
        };
        (it.subtask, view.into_any())
    };
    let earned = details.milestones.iter().filter(|it| it.status == Status::RobotAchieved);
    let earned: Vec<_> = earned.filter_map(|it| Some(step_of(it.time_secs?, player))).collect();
    let so_far = move || earned.iter().filter(|&&step| step <= player.step.get()).count();
    view! {
        <section id="matrix" class="card panel" aria-label="Milestones">
            <h2><span id="so-far">{so_far}</span>{format!(" of {} points so far ", details.milestones.len())}<span class="muted">"Choose one to see it."</span></h2>
            {by_subtask(details.milestones.iter().map(cell).collect())}
        </section>
    }
    .into_any()
}

pub fn timeline(details: &Details, player: Player) -> AnyView {
    let last_step = player.timeline.last_step.max(1) as f64;
    let across = move |step: f64| 100.0 * (step / last_step).clamp(0.0, 1.0);
    let at = |secs: f64| across(secs * player.timeline.steps_per_sec);
    let ticks = details.milestones.iter().filter_map(|it| {
        let (secs, (_, tone)) = (it.time_secs?, look_of_status(it.status));
        Some(view! { <i class=format!("tick {tone}") style=format!("left:{:.2}%", at(secs)) title=format!("{}: {}", it.title, status_word(it.status))></i> })
    });
    let bands = details.interventions.iter().map(|it| {
        view! { <i class="help" style=format!("left:{:.2}%;width:{:.2}%", at(it.time_secs), at(it.until_secs) - at(it.time_secs)) title=it.text.clone()></i> }
    });
    let told = details.interventions.iter().map(|it| {
        let step = step_of(it.time_secs, player);
        view! { <li><button class="link" on:click=move |_| player.seek(step)>{format!("{:.1} s", it.time_secs)}</button>{format!(" {}.", it.text)}</li> }
    });
    let area = NodeRef::<html::Div>::new();
    let scrub = move |event| player.scrub(area, &event);
    view! {
        <section class="card panel timeline" aria-label="Timeline">
            <Controls player decisive_label="Last point" />
            <Scrubber player />
            <div id="moments" node_ref=area aria-hidden="true" on:pointerdown=scrub on:pointermove=scrub>
                {bands.collect_view()}{ticks.collect_view()}
                <span style=move || format!("left:{:.3}%", across(player.position.get()))></span>
            </div>
            {(!details.interventions.is_empty()).then(|| view! { <ul id="interventions">{told.collect_view()}</ul> })}
        </section>
    }
    .into_any()
}
