//! Pictures side by side. On a phone one shows at a time, and a switch chooses which.

use leptos::prelude::*;

pub struct Panel {
    pub name: &'static str,
    pub note: AnyView,
    pub content: AnyView,
}

/// The last is the one that a phone shows first.
pub fn panels(panels: Vec<Panel>) -> AnyView {
    let chosen = RwSignal::new(panels.len().saturating_sub(1));
    let tab = |(index, panel): (usize, &Panel)| {
        view! { <button aria-pressed=move || (chosen.get() == index).to_string() on:click=move |_| chosen.set(index)>{panel.name}</button> }
    };
    let tabs = panels.iter().enumerate().map(tab).collect_view();
    let figure = |(index, Panel { name, note, content })| {
        view! {
            <figure class:chosen=move || chosen.get() == index>
                <figcaption><b>{name}</b><span class="muted">{note}</span></figcaption>
                {content}
            </figure>
        }
    };
    view! {
        <div class="switch" role="group" aria-label="Picture to show">{tabs}</div>
        <div class="boards">{panels.into_iter().enumerate().map(figure).collect_view()}</div>
    }
    .into_any()
}
