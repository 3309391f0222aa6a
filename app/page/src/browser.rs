//! Small things asked of the browser.

use std::time::Duration;

use gloo_events::{EventListener, EventListenerOptions};
use js_sys::{Array, Uint8Array};
use leptos::prelude::*;
use send_wrapper::SendWrapper;
use wasm_bindgen::{JsCast, JsValue, closure::Closure};
use web_sys::{
    Blob, BlobPropertyBag, Element, Event, EventTarget, HtmlAnchorElement, IntersectionObserver,
    IntersectionObserverEntry, KeyboardEvent, Url,
};

/// Listens until the current component is removed.
pub fn listen<E: JsCast>(
    target: &EventTarget,
    name: &'static str,
    mut handle: impl FnMut(&E) + 'static,
) {
    let options = EventListenerOptions::enable_prevent_default();
    let handle = move |event: &Event| handle(event.unchecked_ref());
    StoredValue::new_local(EventListener::new_with_options(target, name, options, handle));
}

/// Handles keys that are not meant for a field, a dialog or the browser. `handle` tells whether
/// it used the key.
pub fn on_shortcut(mut handle: impl FnMut(&KeyboardEvent) -> bool + 'static) {
    listen(&window(), "keydown", move |event: &KeyboardEvent| {
        let target = event.target().and_then(|target| target.dyn_into::<Element>().ok());
        let is_within = |selector| {
            target
                .as_ref()
                .is_some_and(|it| it.closest(selector).is_ok_and(|found| found.is_some()))
        };
        let is_taken = is_within("dialog, select, input:not([type=range])")
            || (event.key() == " " && is_within("button, summary"));
        if !(is_taken || event.ctrl_key() || event.meta_key() || event.alt_key()) && handle(event) {
            event.prevent_default();
        }
    });
}

/// Moves the keyboard to an element, if there is one, without scrolling.
pub fn focus(selector: &str) {
    let options = web_sys::FocusOptions::new();
    options.set_prevent_scroll(true);
    if let Ok(Some(element)) = document().query_selector(selector) {
        _ = element.unchecked_ref::<web_sys::HtmlElement>().focus_with_options(&options);
    }
}

pub fn media_matches(query: &str) -> bool {
    window().match_media(query).ok().flatten().is_some_and(|list| list.matches())
}

pub fn now_ms() -> f64 {
    window().performance().map_or(0.0, |performance| performance.now())
}

pub fn set_title(title: &str) {
    document().set_title(&format!("{title} · Recount"));
}

pub fn describe(error: &JsValue) -> String {
    let message = js_sys::Reflect::get(error, &"message".into()).ok();
    message
        .and_then(|message| message.as_string())
        .unwrap_or_else(|| "the browser gave no reason".into())
}

pub async fn sleep(duration: Duration) {
    let (wake, woken) = futures::channel::oneshot::channel();
    set_timeout(move || _ = wake.send(()), duration);
    _ = woken.await;
}

pub fn blob_of(bytes: &[u8], media_type: &str) -> Blob {
    let options = BlobPropertyBag::new();
    options.set_type(media_type);
    let parts = Array::of1(&Uint8Array::from(bytes));
    Blob::new_with_u8_array_sequence_and_options(&parts, &options).expect("any bytes make a blob")
}

/// As much as a pool or a rule sheet may hold. Nothing, if it cannot be read.
pub async fn start_of(file: Blob) -> Vec<u8> {
    let start = file
        .slice_with_i32_and_i32(0, formats::limits::MAX_STORE_FILE_BYTES as i32)
        .unwrap_or(file);
    let buffer = wasm_bindgen_futures::JsFuture::from(start.array_buffer()).await;
    buffer.map(|buffer| Uint8Array::new(&buffer).to_vec()).unwrap_or_default()
}

pub fn save_file(name: &str, media_type: &str, bytes: &[u8]) -> Result<(), JsValue> {
    save_blob(name, &blob_of(bytes, media_type))
}

pub fn save_blob(name: &str, blob: &Blob) -> Result<(), JsValue> {
    let url = Url::create_object_url_with_blob(blob)?;
    let link: HtmlAnchorElement = document().create_element("a")?.unchecked_into();
    link.set_href(&url);
    link.set_download(name);
    link.click();
    set_timeout(move || _ = Url::revoke_object_url(&url), Duration::from_secs(60));
    Ok(())
}

/// It names the folder that holds this build's code.
pub fn build_hash() -> String {
    document().document_element().and_then(|it| it.get_attribute("data-build")).unwrap_or_default()
}

/// Its battery and its data are to be spared.
pub fn is_phone() -> bool {
    media_matches("(pointer: coarse)")
}

/// Calls `act` whenever the element comes onto the screen, until the view is gone.
pub fn when_seen(element: &Element, act: impl Fn() + 'static) {
    let on_change =
        Closure::<dyn Fn(Vec<IntersectionObserverEntry>)>::new(move |entries: Vec<_>| {
            entries.iter().any(IntersectionObserverEntry::is_intersecting).then(&act);
        });
    let Ok(observer) = IntersectionObserver::new(on_change.as_ref().unchecked_ref()) else {
        return;
    };
    observer.observe(element);
    let kept = SendWrapper::new((observer, on_change));
    on_cleanup(move || kept.0.disconnect());
}
