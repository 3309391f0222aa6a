//! What the cameras recorded, read from the file as the player reaches it.

use formats::Origin;
use formats::libero::Picture;
use leptos::prelude::*;
use protocol::ReadRequest;
use wasm_bindgen_futures::spawn_local;

use crate::parts::pixels::{self, Pixels};
use crate::parts::player::Player;
use crate::session::Session;

/// Frames that lag the player by more are dimmed.
const FRESH_STATES: usize = 4;

pub fn pictures(session: Session, file: Origin, demo: String, player: Player) -> AnyView {
    let (shown, failure, is_asking) =
        (RwSignal::new((0, Vec::<Picture>::new())), RwSignal::new(None), RwSignal::new(false));
    let has_reader = Memo::new(move |_| session.with(|state| state.reader.is_some()));
    // One request is out at a time, so a fast scrub skips frames and never queues them.
    Effect::new(move |last_asked: Option<Option<usize>>| {
        let (state, last_asked) = (player.step.get(), last_asked.flatten());
        if !has_reader.get() || is_asking.get() || last_asked == Some(state) {
            return last_asked;
        }
        is_asking.set(true);
        let (reader, request) = (
            session.peek(|it| it.reader.as_deref().cloned())?,
            ReadRequest::Pictures { file: file.clone(), demo: demo.clone(), state },
        );
        spawn_local(async move {
            let answer: Result<Result<_, String>, _> = reader.lock().await.ask(&request).await;
            failure
                .try_set(answer.flatten().map(|pictures| shown.try_set((state, pictures))).err());
            is_asking.try_set(false);
        });
        Some(state)
    });

    let cameras = Memo::new(move |_| {
        shown.with(|(_, all)| {
            all.iter().map(|it| (it.camera.clone(), it.width_px, it.height_px)).collect::<Vec<_>>()
        })
    });
    let figure = move |(at, (name, side_px, height_px)): (usize, (String, usize, usize))| {
        let paint = move |canvas: &mut pixels::Picture| {
            shown.with(|(_, all)| {
                all.get(at).into_iter().for_each(|it| canvas.fill_with_rgb(&it.rgb))
            })
        };
        let is_blank =
            move || shown.with(|(_, all)| all.get(at).is_some_and(|it| it.rgb.is_empty()));
        view! {
            <figure>
                <figcaption>{name.replace('_', " ")}</figcaption>
                <div><Pixels side_px height_px paint /><span hidden=move || !is_blank()>"No frame: each is taken after an action"</span></div>
            </figure>
        }
    };
    let state = move || shown.with(|(state, _)| *state);
    view! {
        <section
            id="pictures"
            class="card"
            class:stale=move || { state().abs_diff(player.step.get()) > FRESH_STATES || failure.with(Option::is_some) }
            aria-label="Recorded camera frames"
            data-state=state
            hidden=move || cameras.with(Vec::is_empty) && failure.with(Option::is_none)
        >
            <h2>"Recorded cameras"</h2>
            {move || cameras.get().into_iter().enumerate().map(figure).collect_view()}
            {move || failure.get().map(|cause| view! { <p class="muted small">"This frame cannot be shown: " {cause} "."</p> })}
        </section>
    }
    .into_any()
}
