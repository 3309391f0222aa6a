//! A duel's drawing unit: the demonstration and both attempts, on one timeline.

use std::sync::Arc;

use futures::future::try_join_all;
use leptos::prelude::*;
use protocol::Request;
use protocol::draw::{Board, Scene, Side, Subject};
use sim_core::draw::rules::STEPS_PER_SEC;

use super::boards::{overlay, turn_note, turned_board};
use super::replay::{Replay, follow};
use crate::parts::panels::{Panel, panels};
use crate::parts::player::{Controls, Player, Scrubber, Timeline};
use crate::worker::ask_spare_checker;

type Scenes = RwSignal<Option<Result<Vec<Arc<Scene>>, String>>>;

/// Each attempt comes with its side.
pub fn unit_boards(attempts: Vec<(usize, Subject)>, start: Option<usize>) -> AnyView {
    let scenes = Scenes::new(None);
    let asked = try_join_all(
        attempts
            .iter()
            .map(|(_, it)| ask_spare_checker(Request::Scene(it.clone())))
            .collect::<Vec<_>>(),
    );
    wasm_bindgen_futures::spawn_local(async move {
        _ = scenes.try_set(Some(asked.await.map(|all| all.into_iter().map(Arc::new).collect())))
    });
    let content = move || match scenes.get() {
        None => view! { <p class="waiting" role="status">"Replaying…"</p> }.into_any(),
        Some(Err(cause)) => {
            view! { <p class="notice fault" role="alert">"The replay failed: " {cause} "."</p> }
                .into_any()
        }
        Some(Ok(ready)) => untrack(|| playing(&attempts, ready, start, scenes)),
    };
    content.into_any()
}

fn playing(
    attempts: &[(usize, Subject)],
    ready: Vec<Arc<Scene>>,
    start: Option<usize>,
    scenes: Scenes,
) -> AnyView {
    let boards = ready.iter().flat_map(|it| [&it.demonstration, &it.attempt]).flatten();
    let last_step = boards.map(Board::step_count).max().unwrap_or(0);
    let player = Player::new(
        Timeline { noun: "Step", last_step, steps_per_sec: STEPS_PER_SEC, decisive_step: None },
        start,
    );
    player.take_over_page();
    let is_upright = RwSignal::new(false);
    let mut all = Vec::new();
    for ((side, subject), scene) in attempts.iter().zip(ready) {
        let frame = follow(player, StoredValue::new(subject.clone()), move |cause| {
            _ = scenes.try_set(Some(Err(cause)))
        });
        let replay = Replay { scene: StoredValue::new(Arc::clone(&scene)), frame, player };
        if let Some(board) = scene.demonstration.clone().filter(|_| all.is_empty()) {
            all.push(Panel {
                name: "Demonstration",
                note: turn_note(&board).into_any(),
                content: turned_board(replay, board, Side::Demonstration),
            });
        }
        let Some(board) = scene.attempt.clone() else { continue };
        let note = turn_note(&board);
        let picture = move || {
            if is_upright.get() {
                overlay(replay, true)
            } else {
                turned_board(replay, board.clone(), Side::Attempt)
            }
        };
        let note =
            move || if is_upright.get() { "upright, over the target".into() } else { note.clone() };
        all.push(Panel {
            name: ["King", "Challenger"][*side],
            note: note.into_any(),
            content: picture.into_any(),
        });
    }
    view! {
        {panels(all)}
        <section class="card panel timeline" aria-label="Timeline">
            <Scrubber player /><Controls player decisive_label="" />
            <label class="row small"><input id="upright" type="checkbox" on:change=move |event| is_upright.set(event_target_checked(&event)) />"Lay each attempt over the target"</label>
        </section>
    }
    .into_any()
}
