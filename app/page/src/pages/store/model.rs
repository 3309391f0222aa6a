//! One model: its duels, and the losses that recur across them.

use audit::words::count;
use formats::store::Record;
use leptos::prelude::*;

use super::losses::{self, Loss};
use super::rows::record_list;
use crate::browser::set_title;
use crate::parts::bookmark::Bookmarks;
use crate::route::Router;
use crate::store::OpenStore;

/// Each of these is a request.
const RECENT_DUELS: usize = 20;

fn side_of(record: &Record, key: &str) -> Option<usize> {
    record.models().iter().position(|model| model.is_some_and(|model| model.key == key))
}

pub fn page(store: OpenStore) -> AnyView {
    Bookmarks::restore_and_follow();
    let key =
        StoredValue::new(Router::current().route_untracked().get("model").unwrap_or_default());
    // The model, and its duels from the newest, each with its side and whether it came out on top.
    let found = Memo::new(move |_| {
        store.state.with(|state| {
            let (mut model, mut duels, key) = (None, Vec::new(), key.get_value());
            for (at, entry) in state.entries(store.track).rev().filter(|_| state.is_index_read) {
                let Some((record, side)) =
                    entry.record.as_ref().and_then(|record| Some((record, side_of(record, &key)?)))
                else {
                    continue;
                };
                model = model.or_else(|| record.models()[side].cloned());
                duels.extend((record.is_duel() && entry.withdrawn_by.is_none()).then_some((
                    at,
                    entry.seq,
                    side,
                    record.dethroned == (side == 1),
                )));
            }
            state.is_index_read.then_some((model, duels))
        })
    });
    let content = move || {
        let (model, duels) = match found.get() {
            None => return view! { <p class="waiting">"Reading the index…"</p> }.into_any(),
            Some((None, _)) => return view! { <h1>"No such model"</h1><p>"No record of this ledger names it."</p> }.into_any(),
            Some((Some(model), duels)) => (model, duels),
        };
        set_title(&model.repo);
        let tally = |side| {
            let played = duels.iter().filter(|duel| duel.2 == side);
            (played.clone().filter(|duel| duel.3).count(), played.count())
        };
        let ((held, defences), (taken, challenges)) = (tally(0), tally(1));
        let summary = format!(
            "As published, it won {taken} of {} and {held} of {}.",
            count(challenges, "challenge"),
            count(defences, "defence")
        );

        let (lost, driver) = (RwSignal::new(None), store.driver());
        wasm_bindgen_futures::spawn_local(async move {
            let (mut losses, mut read) = (Vec::new(), 0);
            for &(at, seq, side, _) in
                duels.iter().take(RECENT_DUELS).take_while(|_| !lost.is_disposed())
            {
                if let Ok((Some(sheet), ..)) = driver.audit(at, 0, true).await {
                    losses.extend(Loss::all_of(seq, &sheet, side));
                    read += 1;
                }
            }
            lost.try_set(Some((
                format!("What it loses, over {read} of its {}", count(duels.len(), "duel")),
                losses,
            )));
        });
        let recurring = move || match lost.get() {
            Some((title, lost)) => losses::panel(&title, 1, lost),
            None => view! { <p class="waiting">"Fetching its duels…"</p> }.into_any(),
        };
        let is_listed = move |entry: &audit::store::Entry| {
            entry
                .record
                .as_ref()
                .is_some_and(|record| key.with_value(|key| side_of(record, key).is_some()))
        };
        view! {
            <header class="page-head"><h1>{model.repo.clone()}</h1><code class="muted">{model.short_revision()}</code></header>
            <p>{summary}</p>
            {recurring}
            {untrack(|| record_list(store, is_listed))}
        }
        .into_any()
    };
    content.into_any()
}
