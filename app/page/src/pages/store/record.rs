//! Loads the record that the address names, for the duel and unit pages.

use std::sync::Arc;
use std::time::Duration;

use audit::store::own::Job;
use audit::store::{Clip, DuelSheet, Entry, Outcome, PlacedNote};
use leptos::prelude::*;

use super::note_list;
use crate::browser::sleep;
use crate::route::Router;
use crate::store::{At, OpenStore};

#[derive(Clone, Copy)]
pub struct OpenRecord {
    pub store: OpenStore,
    pub at: At,
    pub seq: u64,
    /// `None` while the event is on its way, and `Some(None)` if it gave no units.
    pub sheet: RwSignal<Option<Option<Arc<DuelSheet>>>>,
    pub clips: StoredValue<Vec<Clip>>,
    /// Of one of our own stores: one for each unit, or one for an entry.
    pub jobs: StoredValue<Vec<Job>>,
}

impl OpenRecord {
    /// Runs again when the store's state changes.
    pub fn with_entry<T: Default>(self, read: impl FnOnce(&Entry) -> T) -> T {
        self.store.state.with(|state| state.entry(self.at).map(read).unwrap_or_default())
    }

    /// Runs one of its jobs, or all of them.
    pub fn rerun(self, only: Option<usize>) {
        let jobs = self.jobs.with_value(|jobs| {
            let wanted = jobs.iter().enumerate().filter(|it| only.is_none_or(|only| only == it.0));
            wanted.map(|(index, job)| (index, job.clone())).collect()
        });
        self.store.driver().rerun_now(self.at, jobs);
    }

    pub fn outcome(self) -> Outcome {
        self.store
            .state
            .with(|state| {
                Some(Outcome::of_entry(state.store.as_ref()?, self.at.track, state.entry(self.at)?))
            })
            .unwrap_or_default()
    }

    /// The findings about the record, or about one of its units.
    pub fn findings(self, unit_id: Option<String>) -> AnyView {
        let is_wanted =
            move |placed: &PlacedNote| unit_id.is_none() || placed.note.unit_id == unit_id;
        let notes = Memo::new(move |_| {
            self.outcome().notes.into_iter().filter(&is_wanted).collect::<Vec<_>>()
        });
        let list = move || {
            notes.with(|notes| (!notes.is_empty()).then(|| view! { <section id="findings" class="notice fault" aria-label="Findings">{note_list(notes, 20)}</section> }))
        };
        list.into_any()
    }
}

/// The view is built from the index line at once, and its event follows.
pub fn with_record(store: OpenStore, view: fn(OpenRecord) -> AnyView) -> AnyView {
    let wanted = Router::current().route_untracked().number("seq").map(|seq| seq as u64);
    let found = Memo::new(move |_| {
        store.state.with(|state| {
            let entry = state
                .entries(store.track)
                .rfind(|(_, entry)| wanted.is_none_or(|seq| seq == entry.seq));
            entry.map(|(at, entry)| (at, entry.seq)).ok_or(state.is_index_read)
        })
    });
    let content = move || {
        match found.get() {
            Err(false) => view! { <p class="waiting">"Reading the index…"</p> }.into_any(),
            Err(true) => view! { <h1>"No such record"</h1><p>"The index has no record of that number. The ledger lists those that it has."</p> }.into_any(),
            Ok((at, seq)) => untrack(|| {
                let record = OpenRecord { store, at, seq, sheet: RwSignal::new(None), clips: StoredValue::default(), jobs: StoredValue::default() };
                let driver = store.driver();
                wasm_bindgen_futures::spawn_local(async move {
                    let (sheet, clips, jobs) = driver.audit(at, 0, true).await.unwrap_or_else(|cause| {
                        driver.live.state().failure = Some(cause);
                        Default::default()
                    });
                    driver.live.refresh_now();
                    // The table and the units are built in separate tasks, so that neither is long.
                    sleep(Duration::from_millis(1)).await;
                    record.clips.try_set_value(clips);
                    record.jobs.try_set_value(jobs);
                    record.sheet.try_set(Some(sheet.map(Arc::new)));
                });
                view(record)
            }),
        }
    };
    content.into_any()
}
