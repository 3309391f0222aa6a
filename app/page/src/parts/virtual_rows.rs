//! A list of any length that builds only the rows near the screen. The window scrolls it.

use leptos::html;
use leptos::prelude::*;
use web_sys::Event;

use crate::browser::listen;

/// Enough for Tab, and for a fast flick, to land on a row that exists.
const SPARE_ROWS: usize = 8;

#[component]
pub fn VirtualRows(
    keys: Memo<Vec<usize>>,
    row_height_px: f64,
    /// Builds the row of a key, given its changing position in the list.
    row: impl Fn(usize, Signal<usize>) -> AnyView + Clone + Send + 'static,
) -> impl IntoView {
    let list = NodeRef::<html::Div>::new();
    let moved = Trigger::new();
    for name in ["scroll", "resize"] {
        listen(&window(), name, move |_: &Event| moved.notify());
    }
    // What is above the list grows and shrinks too, so it is measured after each change.
    let bounds = RwSignal::new((0, 0));
    Effect::new(move |_| {
        moved.track();
        keys.track();
        let above_px = -list.get()?.get_bounding_client_rect().top();
        let screen_rows = (window().inner_height().ok()?.as_f64()? / row_height_px) as usize;
        let first = (above_px / row_height_px) as usize;
        let wanted = (first.saturating_sub(SPARE_ROWS), first + screen_rows + SPARE_ROWS);
        (wanted != bounds.get_untracked()).then(|| bounds.set(wanted))
    });
    let shown = move || {
        let (first, end) = bounds.get();
        keys.with(|keys| keys.iter().copied().take(end).skip(first).collect::<Vec<_>>())
    };
    let style = move || {
        let count = keys.with(Vec::len);
        let [height, above] =
            [count, bounds.get().0.min(count)].map(|rows| rows as f64 * row_height_px);
        format!("height:{height}px;padding-top:{above}px;--row:{row_height_px}px")
    };
    view! {
        <div class="virtual" role="rowgroup" node_ref=list style=style>
            <ForEnumerate
                each=shown
                key=|key| *key
                children=move |offset, key| row(key, Signal::derive(move || bounds.get().0 + offset.get()))
            />
        </div>
    }
}
