//! What this browser remembers of each store, to notice a changed key or a changed past.

use audit::store::{Store, Track};
use leptos::prelude::window;
use sim_core::duel::ids::sha256_hex;
use web_sys::Storage;

fn storage() -> Option<Storage> {
    window().local_storage().ok()?
}

fn slot(store: &Store) -> String {
    format!("recount-store {}", store.name)
}

/// A hash of a track's first lines, so that a change to any of them shows.
fn digest(track: &Track, lines: usize) -> String {
    sha256_hex(
        track.entries().take(lines).flat_map(|entry| [&*entry.text, "\n"]).collect::<String>(),
    )
}

/// Takes the store as it is now to be the one to compare with from here on.
pub fn remember(store: &Store) {
    let tracks = store.tracks.iter().map(|track| {
        let (lines, seq) =
            (track.entries().count(), track.entries().next_back().map_or(0, |last| last.seq));
        format!("\n{lines} {seq} {} {}", digest(track, lines), track.paths.track().unwrap_or("-"))
    });
    let memory = format!("{}{}", key_of(store), tracks.collect::<String>());
    storage().map(|storage| storage.set_item(&slot(store), &memory));
}

fn key_of(store: &Store) -> String {
    store.key.as_deref().unwrap_or("none").to_ascii_lowercase().replace('\n', " ")
}

/// Says what has changed since the last visit. The memory moves on only if nothing has.
pub fn compare_and_update(store: &Store) -> Option<String> {
    let memory = storage()?.get_item(&slot(store)).ok()?.unwrap_or_else(|| key_of(store));
    let mut lines = memory.lines();
    let old_key = lines.next().unwrap_or_default();
    if old_key != key_of(store) {
        return Some(format!(
            "Its key has changed. It was {old_key}, and is now {}.",
            key_of(store)
        ));
    }
    // An index that could not be read says nothing about the past.
    if !store.is_index_whole() {
        return None;
    }
    let alarm = lines.find_map(|line| {
        let [count, seq, old_digest, name] = line.split(' ').collect::<Vec<_>>()[..] else {
            return None;
        };
        let (count, track) = (
            count.parse().ok()?,
            store.tracks.iter().find(|track| track.paths.track().unwrap_or("-") == name),
        );
        match track {
            Some(track) if track.entries().count() >= count => (digest(track, count) != old_digest)
                .then(|| {
                    format!("Its history was rewritten: records 1 to {seq} are not what they were.")
                }),
            _ => Some(format!(
                "Its history was cut: it had {count} records, up to number {seq}, and now has {}.",
                track.map_or(0, |it| it.entries().count())
            )),
        }
    });
    if alarm.is_none() {
        remember(store);
    }
    alarm
}
