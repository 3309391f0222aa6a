//! Addresses that lead nowhere, or to files that this page does not have.

use leptos::prelude::*;

use crate::browser::set_title;
use crate::opening::{DropZone, LOCAL_PREFIX, title_of};

#[component]
pub fn MissingSource(source: String) -> impl IntoView {
    if !source.starts_with(LOCAL_PREFIX) {
        return view! { <UnknownPage /> }.into_any();
    }
    set_title("Open the files again");
    view! {
        <section class="missing">
            <h1>"Open the files again"</h1>
            <p>
                "This link shows " <b>{title_of(&source)}</b>
                ", which was opened from a device and never uploaded. Open the same files, and the view will be restored."
            </p>
            <DropZone />
        </section>
    }
    .into_any()
}

#[component]
pub fn UnknownPage() -> impl IntoView {
    set_title("Nothing here");
    view! {
        <section class="missing">
            <h1>"Nothing is at this address"</h1>
            <p>"The link may be cut short. " <a href="#/">"Go to the home page"</a> ", or open some episodes."</p>
            <DropZone />
        </section>
    }
}
