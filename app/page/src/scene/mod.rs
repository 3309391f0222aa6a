//! The 3D view, for every benchmark that has one.

mod replaying;
mod saving;
mod toolbar;
mod viewer;

use std::time::Duration;

use leptos::html;
use leptos::prelude::*;
use protocol::ByteBuf;
use viewer_protocol::{Command, Event, Layout, Look, MAX_TAKES, Picked, Tag, Viewpoint};
use web_sys::Event as DomEvent;

use crate::browser::{listen, media_matches, on_shortcut};
use crate::parts::icon::{self, Icon};
use crate::parts::player::Player;
use crate::route::{Route, Router};
use crate::theme::Theme;
pub use replaying::when_replayed;
pub use viewer::fetch_viewer_ahead;
use viewer::{State, Viewer};

/// The parameters of an address that belong to one scene.
pub const SCENE_NAMES: [&str; 5] = ["with", "as", "camera", "follow", "shapes"];
const PHONE: &str = "(max-width: 720px)";
/// Browsers limit how often the address may change.
const ADDRESS_DELAY: Duration = Duration::from_millis(200);

/// What is to be shown, by one episode or by up to three.
#[derive(Clone)]
pub struct Cast {
    /// Encoded takes.
    pub takes: Vec<ByteBuf>,
    /// For each take, its name and its result.
    pub captions: Vec<[String; 2]>,
    pub is_of_duel: bool,
    pub cameras: Vec<String>,
    /// The name and the label of each body.
    pub followable: Vec<(String, String)>,
    /// What a saved picture or video is called.
    pub file_stem: String,
    pub description: String,
}

/// The episodes that `with` names.
pub fn companions_of(route: &Route) -> Vec<usize> {
    route
        .get("with")
        .unwrap_or_default()
        .split(['_', ','])
        .filter_map(|number| number.parse().ok())
        .take(MAX_TAKES - 1)
        .collect()
}

pub fn scene_styles() -> AnyView {
    view! { <style>{include_str!("../../../../public/styles/scene.css")}</style> }.into_any()
}

pub fn scene_view(cast: Cast, player: Player) -> AnyView {
    let (router, theme, host) = (Router::current(), Theme::current(), NodeRef::<html::Div>::new());
    let (picked, recorded) = (RwSignal::new(None), RwSignal::new(None));
    let tags = RwSignal::new(Vec::new());
    let pending_write = StoredValue::new(None::<TimeoutHandle>);
    let cancel_write =
        move || _ = pending_write.try_get_value().flatten().map(|timer| timer.clear());
    on_cleanup(cancel_write);
    let viewer = Viewer::start(host, move |event| match event {
        Event::Picked(thing) => picked.set(thing),
        Event::Tagged(now) => tags.set(now),
        Event::Recorded(share) => recorded.set(Some(share)),
        Event::Aimed(Viewpoint { camera, follow }) => {
            cancel_write();
            let write = move || {
                [("camera", camera), ("follow", follow)]
                    .iter()
                    .for_each(|(name, value)| router.set(name, value))
            };
            pending_write.set_value(set_timeout_with_handle(write, ADDRESS_DELAY).ok());
        }
        Event::Failed(_) => {}
    });

    let (is_phone, shown_on_phone) = (RwSignal::new(media_matches(PHONE)), RwSignal::new(0));
    listen(&window(), "resize", move |_: &DomEvent| is_phone.set(media_matches(PHONE)));
    let parameter = move |name| router.route().get(name).unwrap_or_default();
    let viewpoint =
        Memo::new(move |_| Viewpoint { camera: parameter("camera"), follow: parameter("follow") });
    let is_of_duel = cast.is_of_duel;
    let look = Memo::new(move |_| Look {
        layout: match () {
            () if parameter("as") == "ghosts" => Layout::Ghosts,
            () if is_phone.get() => Layout::Only(shown_on_phone.get()),
            () => Layout::SideBySide,
        },
        is_dark: theme.is_dark(),
        is_of_duel,
        shows_collision_shapes: parameter("shapes") == "collision",
    });
    let takes = cast.takes.clone();
    viewer.keep_sending(Box::new(move || Command::Look(look.get())));
    viewer.keep_sending(Box::new(move || Command::Show(takes.clone())));
    viewer.keep_sending(Box::new(move || Command::Aim(viewpoint.get())));
    viewer.keep_sending(Box::new(move || Command::Moment(player.position.get())));

    on_shortcut(move |event| {
        (event.key() == "Escape").then(|| viewer.send(&Command::Unpick)).is_some()
    });

    let is_several = cast.captions.len() > 1;
    let caption = |(take, [name, result]): (usize, [String; 2])| {
        let is_shown = move || !matches!(look.get().layout, Layout::Only(only) if only != take);
        let result = (!name.eq_ignore_ascii_case(&result))
            .then(|| view! { <span class="wide-only">{result}</span> });
        view! {
            <li class=format!("take-{take}") class:unshown=move || !is_shown()>
                <button disabled=move || !matches!(look.get().layout, Layout::Only(_)) aria-pressed=move || is_shown().to_string() on:click=move |_| shown_on_phone.set(take)>
                    <b>{name}</b>{result}
                </button>
            </li>
        }
    };
    let captions = is_several
        .then(|| cast.captions.clone().into_iter().enumerate().map(caption).collect_view());
    let failure = move || match viewer.state.get() {
        State::Failed(cause) => Some(view! {
            <p id="no-3d" role="status"><b>"The 3D view cannot be shown. "</b>{cause} " The verdict and the timeline do not need it."</p>
        }),
        State::Loading | State::Showing(_) => None,
    };
    let backend =
        move || if let State::Showing(backend) = viewer.state.get() { Some(backend) } else { None };
    view! {
        <section class="card scene" class:failed=move || matches!(viewer.state.get(), State::Failed(_)) aria-label="3D replay">
            {toolbar::toolbar(&cast, viewpoint)}
            <div class="frame">
                <div id="stage" node_ref=host data-backend=backend tabindex="0" role="application" aria-roledescription="3D view" aria-label=cast.description.clone() aria-describedby="stage-keys"></div>
                <div id="tags" aria-hidden="true">{move || tags.get().into_iter().map(tag).collect_view()}</div>
                <ul class="captions" class:columns=move || look.get().layout == Layout::SideBySide>{captions}</ul>
                <p id="stage-keys">"Arrows turn, with Shift they pan, + and − zoom, 0 resets, Enter names the next object."</p>
                <div id="picked" role="status" aria-live=move || if player.is_playing.get() { "off" } else { "polite" }>{move || picked.get().map(|it| readout(it, player.timeline.noun, router, viewer))}</div>
                {saving::buttons(viewer, player, cast.file_stem.clone(), recorded)}
            </div>
            {failure}
        </section>
    }
    .into_any()
}

fn tag(Tag { text, place: [x, y] }: Tag) -> AnyView {
    view! { <span style=format!("left:{:.2}%;top:{:.2}%", 100.0 * f64::from(x), 100.0 * f64::from(y))>{text}</span> }.into_any()
}

fn readout(
    Picked { label, name, state, position_m, quaternion, .. }: Picked,
    noun: &str,
    router: Router,
    viewer: Viewer,
) -> AnyView {
    let numbers = |numbers: &[f64]| {
        numbers
            .iter()
            .map(|number| format!("{number:.4}").replace("-0.0000", "0.0000").replace('-', "−"))
            .collect::<Vec<_>>()
            .join("  ")
    };
    let followed = name.clone();
    view! {
        <p><b>{audit::words::heading(&label)}</b><button class="link" on:click=move |_| router.set("follow", &followed)>"Follow"</button>
            <button class="quiet square" aria-label="Close" on:click=move |_| viewer.send(&Command::Unpick)><Icon path=icon::CROSS /></button></p>
        <p class="muted">{format!("{name} at {} {state}", noun.to_ascii_lowercase())}</p>
        <dl><dt>"x y z, m"</dt><dd>{numbers(&position_m)}</dd><dt>"w x y z"</dt><dd>{numbers(&quaternion)}</dd></dl>
    }
    .into_any()
}
