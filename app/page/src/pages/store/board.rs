//! A signed leaderboard. An entry's own pages open from its files.

use audit::store::ClipStatus;
use audit::store::own::board::{Standing, tables};
use audit::words::count;
use formats::store::{REAL_TRACK, media_path};
use leptos::prelude::*;
use protocol::{Listing, ListingKind};

use super::route_to;
use super::rows::audit_mark;
use crate::browser::{blob_of, set_title};
use crate::opening::{Opener, Picked};
use crate::route::{Page, Route};
use crate::store::OpenStore;

/// A larger board is run again only when the visitor asks.
const UNASKED_EPISODES: usize = 200;

pub fn page(store: OpenStore) -> AnyView {
    set_title("Leaderboard");
    let all = Memo::new(move |_| {
        store
            .state
            .with(|state| state.track(store.track).filter(|_| state.is_index_read).map(tables))
    });
    let episodes = Memo::new(move |_| {
        all.with(|all| {
            Some(all.as_ref()?.iter().flatten().map(|it| it.entry.episodes).sum::<usize>())
        })
    });
    Effect::new(move |was_started: Option<bool>| {
        let is_due = episodes.get().is_some_and(|it| it <= UNASKED_EPISODES);
        if is_due && was_started != Some(true) {
            store.driver().check_everything();
        }
        is_due
    });
    let can_run = store.can_check_more();
    let is_real = store
        .state
        .peek(|state| state.track(store.track).and_then(|it| it.paths.track()) == Some(REAL_TRACK));
    let failure = RwSignal::new(None::<String>);
    let content = move || match all.get() {
        None => view! { <p class="waiting">"Reading the index…"</p> }.into_any(),
        Some(all) if all.is_empty() => {
            view! { <p class="waiting">"Nothing has been entered yet."</p> }.into_any()
        }
        Some(all) => {
            all.into_iter().map(|rows| table(store, rows, failure)).collect_view().into_any()
        }
    };
    view! {
        <header class="page-head">
            <h1>{if is_real { "REAL 2020" } else { "SEA Challenge" }} " leaderboard"</h1>
            <div class="actions">{move || can_run.get().then(|| view! { <button id="everything" class="primary" on:click=move |_| store.driver().check_everything()>"Check every entry"</button> })}</div>
        </header>
        {move || failure.get().map(|text| view! { <p class="notice fault" role="alert">{text}</p> })}
        {content}
        <p class="muted small">"A score is the published one until its files have been checked, and ours from then on. Only entries on the same ground are ranked together."</p>
    }
    .into_any()
}

fn table(store: OpenStore, rows: Vec<Standing>, failure: RwSignal<Option<String>>) -> AnyView {
    let (ground, opener) = (rows[0].entry.ground.clone(), Opener::current());
    let open = move |rows: Vec<Standing>| move |_| open_files(store, opener, rows.clone(), failure);
    let ranked: Vec<_> = rows.iter().filter(|it| it.rank.is_ok()).cloned().collect();
    let most = ranked.iter().map(|it| it.entry.score_range[1]).fold(f64::MIN_POSITIVE, f64::max);
    let row = |it: Standing| {
        let url = store
            .driver()
            .root()
            .zip(media_path(&it.entry.files_sha256, "zip"))
            .filter(|(root, _)| root.starts_with("http"));
        let name = match url {
            Some((root, path)) => view! { <a href=Route::new(Page::Episodes).with("source", root + &path).href()>{it.entry.entrant.clone()}</a> }.into_any(),
            None => view! { <button class="link" on:click=open(vec![it.clone()])>{it.entry.entrant.clone()}</button> }.into_any(),
        };
        view! {
            <tr>
                <td class="place">{it.rank.clone().unwrap_or_else(|_| "–".into())}</td>
                <th scope="row">{name}<small class="muted">{it.rank.clone().err().unwrap_or_else(|| count(it.entry.episodes, "episode"))}</small>{findings(&it)}</th>
                <td class="wide-only share"><i style=format!("width:{:.1}%", (100.0 * it.entry.score_range[0] / most).clamp(0.0, 100.0))></i></td>
                <td><b>{it.score}</b></td>
                <td class="wide-only"><a href=route_to(Page::Duel, it.seq).href()>{it.seq}</a></td>
                <td>{audit_mark(it.mark)}</td>
            </tr>
        }
    };
    view! {
        <section class="card panel" aria-label=ground.clone()>
            <div class="page-head"><h2>{ground.clone()}</h2><div class="actions">{(ranked.len() > 1).then(|| view! { <button class="in-full" on:click=open(ranked.clone())>"Compare in full"</button> })}</div></div>
            <table class="standings">
                <thead><tr><th scope="col" class="place">"Rank"</th><th scope="col">"Entrant"</th><td class="wide-only"></td><th scope="col" class="number">"Score"</th><th scope="col" class="wide-only">"Record"</th><th scope="col">"Audit"</th></tr></thead>
                <tbody>{rows.into_iter().map(row).collect_view()}</tbody>
            </table>
        </section>
    }
    .into_any()
}

/// The faults and warnings of an entry's files.
fn findings(standing: &Standing) -> Option<AnyView> {
    let findings = &standing.entry.findings;
    let items = findings.iter().map(|finding| view! { <li>{finding.message.clone()}</li> });
    (!findings.is_empty()).then(|| {
        view! { <details class="small entry-findings"><summary>{count(findings.len(), "finding")} " in its files"</summary><ul>{items.collect_view()}</ul></details> }.into_any()
    })
}

fn open_files(
    store: OpenStore,
    opener: Opener,
    rows: Vec<Standing>,
    failure: RwSignal<Option<String>>,
) {
    let driver = store.driver();
    wasm_bindgen_futures::spawn_local(async move {
        let mut picked = Vec::new();
        for it in rows {
            let bytes = match driver
                .sound_bytes(&media_path(&it.entry.files_sha256, "zip").unwrap_or_default())
                .await
            {
                Ok(bytes) => bytes,
                Err(status) => {
                    let cause = if let ClipStatus::Failed(cause) = status {
                        cause
                    } else {
                        "they are absent or altered".into()
                    };
                    failure.try_set(Some(format!(
                        "The files of record {} cannot be opened: {cause}.",
                        it.seq
                    )));
                    return;
                }
            };
            picked.push(Picked {
                listing: Listing {
                    name: format!("record-{}.zip", it.seq),
                    kind: ListingKind::File,
                },
                files: vec![blob_of(&bytes, "")],
            });
        }
        opener.open(picked);
    });
}
