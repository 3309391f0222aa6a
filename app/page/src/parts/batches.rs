//! Views that are built a part at a time, so that no one task holds up the page.

use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use leptos::prelude::*;

use super::bookmark::Bookmarks;

const BATCH_ITEMS: usize = 18;
/// Long enough for each batch to be laid out by itself.
const PAUSE: Duration = Duration::from_millis(40);

pub type Build = Arc<dyn Fn(usize) -> AnyView + Send + Sync>;

pub fn in_batches(count: usize, build: Build) -> AnyView {
    // A reader's place can be kept only on a page of its full length.
    let first_items = if Bookmarks::has_place() { count } else { BATCH_ITEMS.min(count) };
    let mut views = built(0..first_items, &build);
    let (mut start, mut delay) = (first_items, PAUSE);
    while start < count {
        let (end, build) = (count.min(start + BATCH_ITEMS), Arc::clone(&build));
        views.push(after(delay, Box::new(move || built(start..end, &build).into_any())));
        (start, delay) = (end, delay + PAUSE);
    }
    views.into_any()
}

/// In a task of its own.
pub fn soon(build: impl Fn() -> AnyView + Send + 'static) -> AnyView {
    after(Duration::ZERO, Box::new(build))
}

fn after(delay: Duration, build: Box<dyn Fn() -> AnyView + Send>) -> AnyView {
    let is_due = RwSignal::new(false);
    set_timeout(move || _ = is_due.try_set(true), delay);
    (move || if is_due.get() { untrack(&build) } else { ().into_any() }).into_any()
}

fn built(items: Range<usize>, build: &Build) -> Vec<AnyView> {
    items.map(&**build).collect()
}
