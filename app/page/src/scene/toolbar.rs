//! The choices of camera and of what is drawn. All of them live in the address.

use audit::words::heading;
use leptos::prelude::*;
use viewer_protocol::{IN_SCENE, PRESETS, Viewpoint};

use super::Cast;
use crate::parts::choice::choice;

pub fn toolbar(cast: &Cast, viewpoint: Memo<Viewpoint>) -> AnyView {
    let presets = PRESETS
        .iter()
        .zip(0..)
        .map(|(name, at)| (if at == 0 { "" } else { name }.to_owned(), heading(name)));
    let in_scene = cast.cameras.iter().map(|name| {
        (
            format!("{IN_SCENE}{name}"),
            if name.ends_with("_camera") {
                heading(name)
            } else {
                format!("Scene: {}", name.trim_start_matches("robot0_").replace('_', " "))
            },
        )
    });
    let cameras: Vec<_> = presets.chain(in_scene).collect();
    let listed = cameras.clone();
    // A camera that the visitor has moved joins the list while it is in use.
    let own = Memo::new(move |_| {
        Some(viewpoint.get().camera).filter(|camera| listed.iter().all(|(name, _)| name != camera))
    });
    let camera = move || {
        choice(
            "camera",
            "Camera",
            cameras.iter().cloned().chain(own.get().map(|own| (own, "Free".into()))).collect(),
        )
    };

    let bodies: Vec<_> = [(String::new(), "Nothing".into())]
        .into_iter()
        .chain(cast.followable.iter().map(|(name, label)| (name.clone(), heading(label))))
        .collect();
    let listed = bodies.clone();
    let other = Memo::new(move |_| {
        Some(viewpoint.get().follow).filter(|body| listed.iter().all(|(name, _)| name != body))
    });
    let follow = move || {
        choice(
            "follow",
            "Follow",
            bodies.iter().cloned().chain(other.get().map(|name| (name.clone(), name))).collect(),
        )
    };

    let pair = |options: [[&str; 2]; 2]| {
        options.map(|[value, label]| (value.to_owned(), label.to_owned())).into()
    };
    let shapes =
        choice("shapes", "Shapes", pair([["", "Smooth"], ["collision", "As they collide"]]));
    let layout = (cast.takes.len() > 1)
        .then(|| choice("as", "Layout", pair([["", "Side by side"], ["ghosts", "As ghosts"]])));
    let field = |name: &'static str, control: AnyView| view! { <label><span>{name}</span>{control}</label> };
    view! {
        <div class="toolbar">
            {field("Camera", camera.into_any())}
            {field("Follow", follow.into_any())}
            {field("Shapes", shapes)}
            {layout.map(|layout| field("Layout", layout))}
        </div>
    }
    .into_any()
}
