//! When each part of the rule holds, and how it stands at the player's state.

use std::sync::Arc;

use leptos::html;
use leptos::prelude::*;
use protocol::place::{Clause, Condition, Replay};
use sim_core::place::Ranges;

use super::result_of;
use crate::parts::icon;
use crate::parts::marks::mark;
use crate::parts::player::{Controls, Player, Scrubber};
use crate::parts::plot::Plot;

fn contains(ranges: &Ranges, state: usize) -> bool {
    ranges.iter().any(|[first, last]| (*first..=*last).contains(&state))
}

/// As a percentage of the timeline.
fn across(state: f64, player: Player) -> f64 {
    100.0 * (state / player.timeline.last_step.max(1) as f64).clamp(0.0, 1.0)
}

fn lane(name: &str, class: &str, ranges: &Ranges, player: Player) -> AnyView {
    let bar = |&[first, last]: &[usize; 2]| {
        let [left, right] =
            [first as f64 - 0.5, last as f64 + 0.5].map(|state| across(state, player));
        view! { <i style=format!("left:{left:.3}%;width:{:.3}%", right - left)></i> }
    };
    let spans: Vec<_> = ranges.iter().map(|[first, last]| format!("{first} to {last}")).collect();
    let description =
        format!("{name}: {}", if spans.is_empty() { "never".into() } else { spans.join(", ") });
    view! {
            <div class=format!("lane {class}") role="img" aria-label=description.clone() title=description>
                <span>{name.to_owned()}</span>{ranges.iter().map(bar).collect_view()}
            </div>
        }
        .into_any()
}

/// When each of several replays meets its goal, and no more.
pub fn goals(replays: &[Replay], names: &[String], player: Player) -> AnyView {
    let own = |(take, (replay, name)): (usize, (&Replay, &String))| {
        let ranges = result_of(replay).placement().map(|it| it.goal_ranges.clone());
        let scored = result_of(replay)
            .simulation
            .as_ref()
            .and_then(|it| it.steps)
            .filter(|&steps| steps < replay.last_state);
        // A demonstration has no result, but it ends as a success does.
        let ranges =
            ranges.or(scored.map(|steps| vec![[steps, replay.last_state]])).unwrap_or_default();
        lane(name, &format!("goal take-{take}"), &ranges, player)
    };
    let heading = view! { <p>"Goal met"</p> }.into_any();
    frame(
        [heading].into_iter().chain(replays.iter().zip(names).enumerate().map(own)).collect(),
        "",
        ().into_any(),
        player,
    )
}

pub fn timeline(replays: &[Replay], player: Player) -> AnyView {
    let own = &replays[0];
    let lane = |name: &str, class: &str, ranges: &Ranges| lane(name, class, ranges, player);
    let mut lanes = Vec::new();
    for Clause { title, handling, conditions } in &own.clauses {
        lanes.extend((own.clauses.len() > 1).then(|| view! { <p>{title.clone()}</p> }.into_any()));
        lanes.extend(handling.iter().map(|(name, ranges)| lane(name, "handling", ranges)));
        lanes.extend(conditions.iter().map(|it| lane(&it.name, "condition", &it.ranges)));
    }
    lanes.extend((replays.len() > 1).then(|| view! { <p>"Goal met"</p> }.into_any()));
    for (take, replay) in replays.iter().enumerate() {
        let (name, class) = match replays.len() {
            1 => ("Goal".into(), "goal".into()),
            _ => (result_of(replay).id.clone(), format!("goal take-{take}")),
        };
        lanes.extend(
            result_of(replay).placement().map(|details| lane(&name, &class, &details.goal_ranges)),
        );
    }

    let scored = result_of(own)
        .simulation
        .as_ref()
        .and_then(|it| it.steps)
        .filter(|&steps| steps < own.last_state);
    lanes.extend(
        scored.map(|steps| lane("Not scored", "handling", &vec![[steps + 1, own.last_state]])),
    );

    let plot = own.plot.as_ref().map(|plot| {
        let (values, unit, marked_text) =
            (plot.values.clone(), plot.unit.clone(), plot.marked_text.clone());
        let description = format!("{} at each state. {}", plot.title, result_of(own).verdict());
        view! {
            <h2>{plot.title.clone()}<span class="muted">", " {plot.unit.clone()} {(replays.len() > 1).then(|| format!(", in {}", result_of(own).id))}</span></h2>
            <Plot player values first_step=0 limit=plot.limit unit marked_text description />
        }
    });
    let has_succeeded = result_of(own).score().is_some_and(|score| score.success == Some(true));
    frame(lanes, if has_succeeded { "First success" } else { "Closest" }, plot.into_any(), player)
}

fn frame(
    lanes: Vec<AnyView>,
    decisive_label: &'static str,
    plot: AnyView,
    player: Player,
) -> AnyView {
    let area = NodeRef::<html::Div>::new();
    let scrub = move |event| player.scrub(area, &event);
    view! {
        <section class="card timeline" aria-label="Timeline">
            <Controls player decisive_label />
            <Scrubber player />
            <div id="lanes" node_ref=area on:pointerdown=scrub on:pointermove=scrub>
                {lanes}
                <span class="cursor" style=move || format!("left:{:.3}%", across(player.position.get(), player))></span>
            </div>
            {plot}
        </section>
    }
    .into_any()
}

pub fn conditions(replays: Arc<Vec<Replay>>, player: Player) -> Option<AnyView> {
    let (last_state, goal_ranges) =
        (replays[0].last_state, result_of(&replays[0]).placement()?.goal_ranges.clone());
    let state = Memo::new(move |_| player.step.get().min(last_state));
    let verdict = |holds, words: [&'static str; 2]| match holds {
        true => mark((icon::CHECK, "good"), words[0]),
        false => mark((icon::CROSS, "miss"), words[1]),
    };
    let row = |Condition { name, needs, ranges, measures }: &Condition| {
        let (ranges, measures) = (ranges.clone(), measures.clone());
        let holds = Memo::new(move |_| contains(&ranges, state.get()));
        view! {
            <tr>
                <th scope="row">{name.clone()}<small class="muted">{needs.clone()}</small></th>
                <td>{move || measures[state.get()].clone()}</td>
                <td class="holds">{move || verdict(holds.get(), ["holds", "fails"])}</td>
            </tr>
        }
    };
    let clause = |clause: &Clause| view! { <table><caption>{clause.title.clone()}</caption><tbody>{clause.conditions.iter().map(row).collect_view()}</tbody></table> };
    let is_met = Memo::new(move |_| contains(&goal_ranges, state.get()));
    let whose = (replays.len() > 1).then(|| format!(" of {}", result_of(&replays[0]).id));
    let view = view! {
        <section id="conditions" class="card" aria-label="The rule at this state">
            <h2><span>"State " {state} {whose}</span>{move || verdict(is_met.get(), ["goal met", "goal not met"])}</h2>
            {replays[0].clauses.iter().map(clause).collect_view()}
        </section>
    };
    Some(view.into_any())
}
