use leptos::html;
use leptos::prelude::*;

use super::icon::{self, Icon};

/// A modal dialog, whose content exists only while it is open.
#[component]
pub fn Dialog(title: &'static str, is_open: RwSignal<bool>, children: ChildrenFn) -> impl IntoView {
    let dialog = NodeRef::<html::Dialog>::new();
    Effect::new(move |_| match (dialog.get(), is_open.get()) {
        (Some(dialog), true) => _ = dialog.show_modal(),
        (Some(dialog), false) => dialog.close(),
        (None, _) => {}
    });
    // Only the backdrop is the dialog itself; the rest is covered by its child.
    let on_click = move |event: web_sys::MouseEvent| {
        if event_target::<web_sys::Element>(&event).tag_name() == "DIALOG" {
            is_open.set(false);
        }
    };
    view! {
        <dialog node_ref=dialog aria-label=title on:close=move |_| is_open.set(false) on:click=on_click>
            <div>
                <header>
                    <h2>{title}</h2>
                    <button class="quiet square" aria-label="Close" on:click=move |_| is_open.set(false)>
                        <Icon path=icon::CROSS />
                    </button>
                </header>
                {move || is_open.get().then(|| children())}
            </div>
        </dialog>
    }
}
