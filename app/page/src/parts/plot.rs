//! A quantity over a replay's steps, with its limit, its deciding moment and the player's cursor.

use std::fmt::Write;

use leptos::html;
use leptos::prelude::*;

use super::player::Player;

/// A scale that is linear near 0 and logarithmic above `knee`, since a distance may fall a
/// hundredfold while the verdict turns on its last few per cent.
#[derive(Clone, Copy)]
struct Scale {
    knee: f64,
    top: f64,
}

impl Scale {
    /// From the top of the plot.
    fn percent(self, value: f64) -> f64 {
        100.0 * (1.0 - (value / self.knee).asinh() / (self.top / self.knee).asinh())
    }
}

#[component]
pub fn Plot(
    player: Player,
    /// One for each step from `first_step` on. Infinite ones leave a gap.
    values: Vec<f64>,
    first_step: usize,
    /// Values at or below this succeed.
    limit: f64,
    unit: String,
    /// Goes with the deciding moment.
    marked_text: String,
    description: String,
) -> impl IntoView {
    let last_step = player.timeline.last_step.max(1) as f64;
    let across = move |step: f64| 100.0 * step / last_step;
    let highest = values
        .iter()
        .copied()
        .filter(|value| value.is_finite())
        .fold((2.0 * limit).max(1.0), f64::max);
    let scale = Scale { knee: (limit / 4.0).max(0.75), top: highest * 1.35 };
    let place = move |step: usize, value: f64| {
        format!("left:{:.3}%;top:{:.3}%", across(step as f64), scale.percent(value))
    };

    let mut path = String::new();
    for (value, step) in values.iter().zip(first_step..).filter(|(value, _)| value.is_finite()) {
        let command = if path.is_empty() { 'M' } else { 'L' };
        _ = write!(path, "{command}{:.3} {:.3}", across(step as f64), scale.percent(*value));
    }
    let limit_percent = scale.percent(limit);
    let has_room =
        |tick: &f64| *tick < scale.top && (scale.percent(*tick) - limit_percent).abs() > 9.0;
    let ticks = [0.0, 1.0, 10.0, 30.0, 100.0, 300.0, 1000.0].into_iter().filter(has_room).map(|tick| {
        view! { <span class="level" style=format!("top:{:.3}%", scale.percent(tick))><span>{tick}</span></span> }
    });
    let decisive = player
        .timeline
        .decisive_step
        .and_then(|step| Some((step, *values.get(step - first_step)?)));
    let decisive = decisive.map(|(step, value)| {
        let is_late = across(step as f64) > 50.0;
        view! {
            <span class="best" class:late=is_late class:low={scale.percent(value) > 75.0} style=place(step, value)>
                <span>{marked_text}</span>
            </span>
        }
    });
    let first_finite = values
        .iter()
        .position(|value| value.is_finite())
        .map_or(values.len(), |index| index + first_step);
    let span = |class, from: usize, to: usize, label| {
        let style =
            format!("left:{:.3}%;width:{:.3}%", across(from as f64), across((to - from) as f64));
        (to > from).then(|| view! { <span class=class style=style><span>{label}</span></span> })
    };
    let before = span("gap", 0, first_finite, "infinite");
    let after = span(
        "gap",
        (values.len() + first_step).saturating_sub(1),
        player.timeline.last_step,
        "ended",
    );
    let now = move || {
        let step = player.step.get();
        let value = *values.get(step.checked_sub(first_step)?).filter(|value| value.is_finite())?;
        Some(view! { <span class="now" style=place(step, value)></span> })
    };

    let area = NodeRef::<html::Div>::new();
    let scrub = move |event| player.scrub(area, &event);
    view! {
        <div class="plot" role="img" aria-label=description node_ref=area on:pointerdown=scrub on:pointermove=scrub>
            <span class="pass" style=format!("top:{limit_percent:.3}%")></span>
            {before}
            {after}
            {ticks.collect_view()}
            <span class="level limit" style=format!("top:{limit_percent:.3}%")><span>{format!("{limit} {unit}")}</span></span>
            <svg viewBox="0 0 100 100" preserveAspectRatio="none"><path d=path /></svg>
            <span class="cursor" style=move || format!("left:{:.3}%", across(player.position.get()))></span>
            {now}
            {decisive}
        </div>
    }
}
