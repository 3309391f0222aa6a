use leptos::prelude::*;

use crate::route::Router;

/// A drop-down whose value lives in the address. `options` are values and labels, the default first.
pub fn choice(name: &'static str, label: &'static str, options: Vec<(String, String)>) -> AnyView {
    let router = Router::current();
    let default = options.first().map(|(value, _)| value.clone()).unwrap_or_default();
    let chosen = Memo::new(move |_| router.route().get(name).unwrap_or_else(|| default.clone()));
    let option = move |(value, text): (String, String)| {
        view! { <option value=value.clone() prop:selected=move || chosen.get() == value>{text}</option> }
    };
    view! {
        <select id=name aria-label=label on:change=move |event| router.set(name, &event_target_value(&event))>
            {options.into_iter().map(option).collect_view()}
        </select>
    }
    .into_any()
}
