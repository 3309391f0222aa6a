//! Keeps a replay's frame up with its player, by asking a checker.

use std::sync::Arc;

use audit::draw::Details;
use audit::{EpisodeResult, Part};
use leptos::prelude::*;
use protocol::Request;
use protocol::draw::{Board, Frame, Scene, Subject};
use sim_core::draw::rules::STEPS_PER_SEC;
use wasm_bindgen_futures::spawn_local;

use crate::parts::player::{Player, Timeline};
use crate::worker::ask_spare_checker;

#[derive(Clone, Copy)]
pub struct Replay {
    pub scene: StoredValue<Arc<Scene>>,
    pub frame: RwSignal<Frame>,
    pub player: Player,
}

impl Replay {
    pub fn part(self) -> Part {
        self.scene.with_value(|scene| scene.part.clone())
    }

    pub fn result(self) -> EpisodeResult {
        self.part().episode.expect("a scene is of an episode")
    }

    pub fn details(self) -> Option<Details> {
        let audit::Details::Drawing(details) = self.result().score()?.details.clone() else {
            return None;
        };
        Some(*details)
    }
}

/// Shows `view` once the subject's scene has been worked out. The player starts at `start`.
pub fn with_replay(
    subject: Subject,
    start: Option<usize>,
    view: impl Fn(Replay) -> AnyView + Send + 'static,
) -> impl IntoView {
    let scene = RwSignal::new(None::<Result<Arc<Scene>, String>>);
    let request = Request::Scene(subject.clone());
    spawn_local(
        async move { _ = scene.try_set(Some(ask_spare_checker(request).await.map(Arc::new))) },
    );

    let subject = StoredValue::new(subject);
    move || {
        match scene.get() {
            None => view! { <p class="waiting" role="status">"Replaying…"</p> }.into_any(),
            Some(Err(cause)) => {
                view! { <p class="notice fault" role="alert">"The replay failed: " {cause} ". Reload the page to try again."</p> }.into_any()
            }
            Some(Ok(ready)) => untrack(|| {
                let boards = [&ready.demonstration, &ready.attempt].into_iter().flatten();
                let timeline = Timeline {
                    noun: "Step",
                    last_step: boards.map(Board::step_count).max().unwrap_or(0),
                    steps_per_sec: STEPS_PER_SEC,
                    decisive_step: ready.part.episode.as_ref().and_then(|it| it.score()?.decisive_step),
                };
                let player = Player::new(timeline, start);
                let frame = follow(player, subject, move |cause| _ = scene.try_set(Some(Err(cause))));
                view(Replay { scene: StoredValue::new(ready), frame, player })
            }),
        }
    }
}

/// One request is out at a time, so a fast scrub skips frames and never queues them.
pub(super) fn follow(
    player: Player,
    subject: StoredValue<Subject>,
    fail: impl Fn(String) + Copy + 'static,
) -> RwSignal<Frame> {
    let frame = RwSignal::new(Frame::default());
    let is_asking = RwSignal::new(false);
    Effect::new(move |last_asked: Option<usize>| {
        let step = player.step.get();
        match last_asked {
            Some(last_asked) if is_asking.get() || last_asked == step => return last_asked,
            _ => is_asking.set(true),
        }
        is_asking.track();
        let request = Request::Frame(subject.get_value(), step);
        spawn_local(async move {
            match ask_spare_checker(request).await {
                Ok(answer) => _ = (frame.try_set(answer), is_asking.try_set(false)),
                Err(cause) => fail(cause),
            }
        });
        step
    });
    frame
}
