use leptos::prelude::*;

/// A rate as a dot on a track from 0 to 100%, with its interval as a band.
pub fn interval_bar(rate: f64, [low, high]: [f64; 2]) -> impl IntoView {
    view! {
        <span class="interval" aria-hidden="true">
            <span class="band" style=format!("left:{:.2}%;width:{:.2}%", 100.0 * low, 100.0 * (high - low))></span>
            <span class="dot" style=format!("left:{:.2}%", 100.0 * rate)></span>
        </span>
    }
}
