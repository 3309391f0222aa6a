//! The ways to hand files to the page.

use leptos::html;
use leptos::prelude::*;
use web_sys::{DragEvent, HtmlInputElement};

use super::{Opener, Picked, local};
use crate::browser::listen;
use crate::parts::icon::{self, Icon};
use crate::worker::{FOR_EPISODES, Worker};

/// Makes the whole window take drops.
#[component]
pub fn DropAnywhere() -> impl IntoView {
    let opener = Opener::current();
    // Entering a child fires before leaving its parent, so the two are counted.
    let depth = RwSignal::new(0_i32);
    let is_listing = RwSignal::new(false);
    let files_of = |event: &DragEvent| {
        event.data_transfer().filter(|it| it.types().includes(&"Files".into(), 0))
    };
    for (name, change) in [("dragenter", 1), ("dragover", 0), ("dragleave", -1)] {
        listen(&window(), name, move |event: &DragEvent| {
            if files_of(event).is_some() {
                event.prevent_default();
                Worker::start_early(&FOR_EPISODES);
                depth.update(|depth| *depth = (*depth + change).max(0));
            }
        });
    }
    listen(&window(), "drop", move |event: &DragEvent| {
        let Some(transfer) = files_of(event) else { return };
        event.prevent_default();
        depth.set(0);
        is_listing.set(true);
        let dropped = local::dropped(&transfer);
        wasm_bindgen_futures::spawn_local(async move {
            opener.open(dropped.await);
            is_listing.set(false);
        });
    });
    view! {
        <div class="drop-veil" hidden=move || depth.get() == 0 && !is_listing.get()>
            <p>{move || if is_listing.get() { "Listing the files…" } else { "Drop to check" }}</p>
        </div>
    }
}

#[component]
pub fn DropZone() -> impl IntoView {
    view! {
        <div class="drop-zone">
            <Icon path=icon::TRAY />
            <p class="lead">"Drop episodes or a store here"</p>
            <p class="muted">"JSON, npz, CSV, LIBERO’s HDF5, a Zarr buffer or a duel store, as files, a folder or a zip"</p>
            <div class="row">
                <FilePicker id="pick-files" label="Choose files" class="primary" opens=Opener::open />
                <FilePicker id="pick-folder" label="Choose a folder" is_folder=true opens=Opener::open />
            </div>
            <p class="muted small"><Icon path=icon::LOCK />"Files never leave your browser."</p>
        </div>
    }
}

#[component]
pub fn FilePicker(
    id: &'static str,
    label: &'static str,
    opens: fn(Opener, Vec<Picked>),
    #[prop(optional)] class: &'static str,
    #[prop(optional)] is_folder: bool,
) -> impl IntoView {
    let opener = Opener::current();
    let input = NodeRef::<html::Input>::new();
    let on_change = move |event| {
        let input: HtmlInputElement = event_target(&event);
        let picked = input.files().as_ref().map(local::picked).unwrap_or_default();
        // Otherwise choosing the same file again, after editing it, would do nothing.
        input.set_value("");
        if !picked.is_empty() {
            opens(opener, picked);
        }
    };
    let choose = move |_| {
        // They load while the visitor looks for the files.
        Worker::start_early(&FOR_EPISODES);
        input.get().into_iter().for_each(|input| input.click());
    };
    input.on_load(move |input| input.set_webkitdirectory(is_folder));
    view! {
        <button class=class on:click=choose>{label}</button>
        <input id=id type="file" multiple hidden node_ref=input on:change=on_change />
    }
}

/// The organisers' source names this store. It has not been tried.
const PUBLIC_STORE: &str = "https://huggingface.co/datasets/robotensor/icil-competition-results";

#[component]
pub fn AddressField() -> impl IntoView {
    let opener = Opener::current();
    let (text, problem) = (RwSignal::new(String::new()), RwSignal::new(None));
    let open = move |event: web_sys::SubmitEvent| {
        event.prevent_default();
        problem.set(opener.open_address(&text.get()).err());
    };
    view! {
        <form class="address" on:submit=open>
            <input
                id="address"
                type="text"
                inputmode="url"
                spellcheck="false"
                required
                aria-label="The address of a store, a folder or a file"
                placeholder="Or paste the address of a store, folder or file"
                prop:value=text
                on:input=move |event| text.set(event_target_value(&event))
            />
            <button>"Open"</button>
            <p class="small fault" role="alert">{move || problem.get().map(|cause| format!("That cannot be opened: {cause}."))}</p>
            <p class="muted small">
                "You could try " <button type="button" class="link" on:click=move |_| text.set(PUBLIC_STORE.into())>"the organisers’ public store"</button>
                ", which is untested."
            </p>
        </form>
    }
}
