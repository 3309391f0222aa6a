//! A goal's own pictures, read from its file when they are shown.

use formats::libero::Picture;
use formats::real::GoalSet;
use leptos::prelude::*;
use protocol::ReadRequest;
use sim_core::real::world::{CROP_PX, PICTURE_PX};
use wasm_bindgen_futures::spawn_local;

use crate::parts::pixels::{self, Pixels};
use crate::session::Session;

pub const START: usize = 0;
pub const TARGET: usize = 1;

/// `None` if the file has none.
pub fn pictures(session: Session, set: &GoalSet, goal: usize, wanted: &[usize]) -> Option<AnyView> {
    let named = |&which: &usize| {
        Some((
            ["The start", "The goal’s picture"][which].to_owned(),
            set.pictures[goal][which].clone()?,
        ))
    };
    let wanted: Vec<_> = wanted.iter().map(named).collect::<Option<_>>()?;
    let names: Vec<_> = wanted.iter().map(|(name, _)| name.clone()).collect();
    let (reader, request) = (
        session.peek(|state| state.reader.as_deref().cloned())?,
        ReadRequest::GoalPictures { file: set.origin.clone(), wanted },
    );
    let answer = RwSignal::new(Ok(Vec::<Picture>::new()));
    spawn_local(async move {
        let mut reader = reader.lock().await;
        // Going quickly through a gallery must not queue up every goal on the way.
        if !answer.is_disposed() {
            answer.try_set(reader.ask::<Result<_, String>>(&request).await.flatten());
        }
    });

    let [.., width, height] = PICTURE_PX;
    let [left, top, right, bottom] = CROP_PX;
    let crop = format!(
        "inset:{:.2}% {:.2}% {:.2}% {:.2}%",
        100.0 * top / height,
        100.0 * (1.0 - right / width),
        100.0 * (1.0 - bottom / height),
        100.0 * left / width
    );
    let figure = move |(at, name): (usize, String)| {
        let canvas = move || {
            let Picture { width_px, height_px, rgb, .. } =
                answer.with(|all| all.as_ref().ok()?.get(at).cloned())?;
            let paint = move |canvas: &mut pixels::Picture| canvas.fill_with_rgb(&rgb);
            Some(view! { <Pixels side_px=width_px height_px paint /> })
        };
        view! { <figure class="retina"><figcaption>{name}</figcaption><div>{canvas}<i style=crop.clone() title="The permitted crop"></i></div></figure> }
    };
    let failure = move || {
        answer.with(|all| {
            all.as_ref().err().map(|cause| format!("The picture cannot be shown: {cause}."))
        })
    };
    Some(view! { <div class="retinas">{names.into_iter().enumerate().map(figure).collect_view()}</div><p class="muted small">{failure}</p> }.into_any())
}
