//! Each object's score through a trial, with the resets and the commands, and how things stand now.

use std::fmt::Write;
use std::sync::Arc;

use audit::real::score_text;
use audit::scene::length_text;
use audit::words::{heading, thousands};
use leptos::html;
use leptos::prelude::*;
use protocol::real::{Replay, Series};
use sim_core::real::{Commands, Push};

use super::terms;
use crate::parts::player::{Controls, Player, Scrubber};
use crate::parts::term::Term;

/// Any more would merge into one bar.
const MAX_BARS: usize = 300;

pub fn timeline(replay: &Replay, commands: Option<&Commands>, player: Player) -> AnyView {
    let last_step = player.timeline.last_step.max(1) as f64;
    let across = move |step: f64| 100.0 * (step / last_step).min(1.0);
    let lane = |name: &'static str, class: &str, spans: Vec<[u32; 2]>| {
        // A gap keeps one push apart from the next.
        let bar = |&[from, to]: &[u32; 2]| view! { <i style=format!("left:{:.3}%;width:calc({:.3}% - 2px)", across(from.into()), across(to.into()) - across(from.into()))></i> };
        let steps: Vec<_> =
            spans.iter().take(20).map(|[from, _]| thousands(*from as usize)).collect();
        let description = format!("{name}, from step {}", steps.join("; "));
        (!spans.is_empty()).then(|| view! {
            <div class=format!("lane {class}") role="img" aria-label=description.clone() title=description><span>{name}</span>{spans.iter().take(MAX_BARS).map(bar).collect_view()}</div>
        }.into_any())
    };
    let pushes = commands.iter().flat_map(|it| {
        it.pushes.iter().zip(it.pushes.iter().skip(1).map(|next| next.step).chain([u32::MAX]))
    });
    let lanes = [
        lane(
            "Pushes",
            "handling",
            pushes.map(|(push, next)| [push.step, next.min(push.step + Push::STEPS)]).collect(),
        ),
        lane(
            "Home",
            "handling",
            commands
                .map(|it| {
                    it.home_spans
                        .iter()
                        .copied()
                        .filter(|[from, _]| f64::from(*from) < last_step)
                        .collect()
                })
                .unwrap_or_default(),
        ),
    ];
    let reset = |&(object, step, row): &(sim_core::real::Object, u32, usize)| {
        let (label, after) = (
            format!("The {} is put back at step {}", object.label(), thousands(step as usize)),
            replay.steps[row] as usize,
        );
        view! {
            <button class=format!("reset {}", object.name()) style=format!("left:{:.3}%", across(step.into())) aria-label=label.clone() title=label on:pointerdown=|event| event.stop_propagation() on:click=move |_| player.seek(after)></button>
        }
    };
    let resets = (!replay.resets.is_empty()).then(|| view! { <div id="resets" class="lane"><span>"Resets"</span>{replay.resets.iter().take(MAX_BARS).map(reset).collect_view()}</div> });

    let line = |Series { object, terms, .. }: &Series| {
        let mut path = String::new();
        for (row, (&step, term)) in replay.steps.iter().zip(terms).enumerate() {
            let is_put = row == 0
                || replay.resets.iter().any(|&(own, _, after)| (own, after) == (*object, row));
            _ = write!(
                path,
                "{}{:.2} {:.1}",
                if is_put { 'M' } else { 'L' },
                across(step.into()),
                100.0 * (1.0 - term)
            );
        }
        view! { <path class=object.name() d=path /> }
    };
    let levels = [(0, "1"), (50, "0.5"), (100, "0")].map(|(top, text)| view! { <span class="level" style=format!("top:{top}%")><span>{text}</span></span> });
    let key = |Series { object, .. }: &Series| view! { <span class=format!("stroke {}", object.name())>{heading(object.label())}</span> };
    let plot = (!replay.series.is_empty()).then(|| view! {
        <p class="plot-title"><b>"Each object’s score"</b>{replay.series.iter().map(key).collect_view()}</p>
        <div class="plot" role="img" aria-label="Each object’s score through the trial">
            {levels}<svg viewBox="0 0 100 100" preserveAspectRatio="none">{replay.series.iter().map(line).collect_view()}</svg>
        </div>
    });
    let area = NodeRef::<html::Div>::new();
    let scrub = move |event| player.scrub(area, &event);
    view! {
        <section class="card timeline" aria-label="Timeline">
            <Controls player decisive_label="Scored" />
            <Scrubber player />
            <div id="lanes" node_ref=area on:pointerdown=scrub on:pointermove=scrub>
                {lanes}{resets}{plot}
                <span class="cursor" style=move || format!("left:{:.3}%", across(player.position.get()))></span>
            </div>
        </section>
    }
    .into_any()
}

/// At the last row that was logged by the player's step.
pub fn readings(
    replays: Arc<Vec<Replay>>,
    whose: Option<String>,
    player: Player,
) -> Option<AnyView> {
    let count = Some(replays[0].series.len()).filter(|&count| count > 0)?;
    let objects: Vec<_> = replays[0].series.iter().map(|it| it.object).collect();
    let replays = StoredValue::new(replays);
    let row = Memo::new(move |_| {
        replays.read_value()[0]
            .steps
            .partition_point(|&step| step as usize <= player.step.get())
            .saturating_sub(1)
    });
    let text = move |read: fn(&Replay, usize, usize) -> String, at: usize| {
        move || read(&replays.read_value()[0], at, row.get())
    };
    let of_object = |(at, object): (usize, sim_core::real::Object)| {
        view! {
            <tr>
                <th scope="row"><i class=format!("swatch {}", object.name())></i>{heading(object.label())}</th>
                <td>{text(|it, at, row| length_text(it.series[at].distances_m[row]), at)}</td>
                <td>{text(|it, at, row| format!("{:.3}", it.series[at].terms[row]), at)}</td>
            </tr>
        }
    };
    let view = view! {
        <section id="readings" class="card" aria-label="The score at this step">
            <h2>"At step " {text(|it, _, row| thousands(it.steps[row] as usize), 0)}{whose.map(|name| view! { <span class="muted">", in " {name}</span> })}</h2>
            <table class="ruled">
                <thead><tr><th scope="col">"Object"</th><th scope="col">"From its target"</th><th scope="col"><Term of=&terms::SCORE>"Score"</Term></th></tr></thead>
                <tbody>
                    {objects.into_iter().enumerate().map(of_object).collect_view()}
                    <tr class="total"><th scope="row" colspan="2">"Sum, of at most " {count}</th><td id="sum">{text(|it, _, row| score_text(it.totals[row]), 0)}</td></tr>
                </tbody>
            </table>
        </section>
    };
    Some(view.into_any())
}
