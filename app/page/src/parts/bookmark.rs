//! Where the reader was on a long page, for the way back to it.

use std::collections::BTreeMap;

use leptos::prelude::*;
use web_sys::{Element, Event};

use crate::browser::{focus, listen};
use crate::route::Router;

/// For each page seen, how far it was scrolled and which row's link had the focus.
#[derive(Clone, Copy)]
pub struct Bookmarks(StoredValue<BTreeMap<String, (f64, String)>>);

impl Bookmarks {
    pub fn provide() {
        provide_context(Self(StoredValue::new(BTreeMap::new())));
    }

    /// Whether the reader has been somewhere on this page.
    pub fn has_place() -> bool {
        let (Self(saved), route) = (expect_context(), Router::current().route_untracked());
        let has_moved = |(y, id): &(f64, String)| *y > 0.0 || !id.is_empty();
        saved.with_value(|saved| saved.get(&route.place().href()).is_some_and(has_moved))
    }

    /// Links to return to need an `id`.
    pub fn restore_and_follow() {
        let (Self(saved), router) = (expect_context(), Router::current());
        let place = move || router.route_untracked().place().href();
        if let Some((y, id)) = saved.with_value(|saved| saved.get(&place()).cloned()) {
            request_animation_frame(move || {
                window().scroll_to_with_x_and_y(0.0, y);
                // Rows are built once the scroll has been seen.
                request_animation_frame(move || focus(&format!("[id='{id}']")));
            });
        }
        for name in ["scroll", "focusin"] {
            let own_place = place();
            listen(&window(), name, move |event: &Event| {
                if place() == own_place {
                    let mut saved = saved.write_value();
                    let (y, id) = saved.entry(place()).or_default();
                    *y = window().scroll_y().unwrap_or(0.0);
                    if name == "focusin" {
                        *id = event_target::<Element>(event).id();
                    }
                }
            });
        }
    }
}
