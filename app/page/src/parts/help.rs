//! The list of keys, which `?` opens.

use leptos::prelude::*;

use super::dialog::Dialog;
use super::icon::{self, Icon};
use crate::browser::on_shortcut;

const KEYS: [(&[&str], &str); 10] = [
    (&["Space"], "Play or pause"),
    (&["←", "→"], "One step back or on; with Shift, ten"),
    (&["Home", "End"], "The start or the end"),
    (&["D"], "The deciding moment"),
    (&["−", "+"], "Slower or faster"),
    (&["L"], "Loop"),
    (&["P", "N"], "The previous or next episode of the list"),
    (&["Tab"], "Into the 3D view, where the arrows turn it"),
    (&["/"], "Search the list"),
    (&["?"], "This help"),
];

#[component]
pub fn Help() -> impl IntoView {
    let is_open = RwSignal::new(false);
    on_shortcut(move |event| (event.key() == "?").then(|| is_open.set(true)).is_some());
    let row = |(keys, action): (&'static [&'static str], &'static str)| {
        view! { <dt>{keys.iter().map(|&key| view! { <kbd>{key}</kbd> }).collect_view()}</dt><dd>{action}</dd> }
    };
    view! {
        <button class="quiet square wide-only" aria-label="Keyboard shortcuts" title="Keyboard shortcuts (?)" on:click=move |_| is_open.set(true)>
            <Icon path=icon::HELP />
        </button>
        <Dialog title="Keyboard shortcuts" is_open>
            <dl class="keys">{KEYS.map(row).collect_view()}</dl>
        </Dialog>
    }
}
