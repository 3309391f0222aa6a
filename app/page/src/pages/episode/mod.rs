//! One episode: the verdict, the replay and the reasons.

mod chooser;
mod drawing;
pub mod head;
mod placement;

use audit::Benchmark;
use futures::FutureExt;
use leptos::prelude::*;
use protocol::draw::{Side, Subject};

use super::episodes::query::Query;
use crate::browser::on_shortcut;
use crate::draw::with_replay;
use crate::opening::title_of;
use crate::parts::icon::{self, Icon};
use crate::parts::lazy::lazily;
use crate::route::{Page, Route, Router};
use crate::scene::{SCENE_NAMES, companions_of};
use crate::session::{Session, Status};
use drawing::{PAIRING_NAMES, drawing_page, pairing_of};
use placement::{Wanted, placement_page};

/// The list's filters and order stay in the address, for the way back and for "next".
fn list_of(route: Route) -> Route {
    route.without(&["n", "t"]).without(&PAIRING_NAMES).without(&SCENE_NAMES).on(Page::Episodes)
}

pub fn route_to(from: Route, episode: usize) -> Route {
    list_of(from).on(Page::Episode).with("n", episode)
}

#[derive(Clone, Copy, PartialEq)]
enum Progress {
    Reading,
    Ready,
    Absent,
}

#[component]
pub fn EpisodePage(session: Session, source: String) -> impl IntoView {
    let router = Router::current();
    let wanted = Memo::new(move |_| {
        let route = router.route();
        (route.number("n").unwrap_or(0), pairing_of(&route), companions_of(&route))
    });
    let progress = Memo::new(move |_| {
        let (episode, against, companions) = wanted.get();
        let last_needed =
            companions.into_iter().chain(against.map(|(other, _)| other)).fold(episode, usize::max);
        session.with(|state| match state.status {
            _ if last_needed < state.episode_count() => Progress::Ready,
            Status::Running if !state.is_fully_read => Progress::Reading,
            _ => Progress::Absent,
        })
    });
    let query = Memo::new(move |_| Query::of(&router.route()));
    let order = Memo::new(move |_| query.with(|query| session.with(|state| query.apply(state))));
    let own_page =
        Memo::new(move |_| match session.with(|state| state.benchmark(wanted.get().0))? {
            Benchmark::Real2020 => Some(Page::Trial),
            Benchmark::SeaChamber => Some(Page::Chamber),
            Benchmark::DrawAnything | Benchmark::PickAndPlace => None,
        });
    Effect::new(move |_| own_page.get().map(|page| router.amend(|route| route.on(page))));
    let title = title_of(&source);
    let source = StoredValue::new(source);
    let content = move || {
        let (episode, against, companions) = wanted.get();
        let is_placement = |&episode: &usize| {
            session.peek(|state| state.benchmark(episode)) == Some(Benchmark::PickAndPlace)
        };
        match (progress.get(), subject(session, episode, against)) {
            _ if own_page.get().is_some() => ().into_any(),
            (Progress::Ready, _) if is_placement(&episode) => {
                let shown = [episode].into_iter().chain(companions).filter(is_placement);
                let items = shown.filter_map(|episode| session.peek(|state| state.item(episode).cloned())).collect();
                lazily(placement_page().boxed_local(), Wanted { session, source: source.get_value(), episode, items })
            }
            (Progress::Ready, Some(subject)) => {
                let view = move |replay| drawing_page(session, &source.get_value(), episode, against.is_some(), replay);
                with_replay(subject, router.route_untracked().number("t"), view).into_any()
            }
            (Progress::Reading, _) => view! { <p class="waiting" role="status">"Reading the files…"</p> }.into_any(),
            _ => view! {
                <section class="missing">
                    <h1>"No such episode"</h1>
                    <p>"The link names an episode that was not found in these files. " <a href=move || list_of(router.route()).href()>"See what was read"</a> "."</p>
                </section>
            }
            .into_any(),
        }
    };
    view! {
        <nav class="trail" aria-label="Episodes">
            <a id="back" href=move || list_of(router.route()).href()><Icon path=icon::BACK /><span>{title}</span></a>
            {neighbours(order.into(), Signal::derive(move || wanted.get().0), route_to)}
        </nav>
        <div class="episode">{content}</div>
    }
}

fn subject(session: Session, episode: usize, against: Option<(usize, Side)>) -> Option<Subject> {
    session.peek(|state| {
        let against = match against {
            Some((other, side)) => Some((state.item(other)?.clone(), side)),
            None => None,
        };
        Some(Subject { episode: state.item(episode)?.clone(), against })
    })
}

/// The ways to the previous and the next episode.
pub fn neighbours(
    order: Signal<Vec<usize>>,
    episode: Signal<usize>,
    route_to: fn(Route, usize) -> Route,
) -> AnyView {
    let router = Router::current();
    let position = Memo::new(move |_| {
        let episode = episode.get();
        order.with(|order| order.iter().position(|&other| other == episode))
    });
    let neighbour = move |offset| {
        order.with(|order| order.get(position.get()?.checked_add_signed(offset)?).copied())
    };
    let go = move |offset| {
        untrack(|| neighbour(offset))
            .map(|other| router.go(route_to(router.route_untracked(), other)))
            .is_some()
    };
    on_shortcut(move |event| match event.key().as_str() {
        "p" | "P" => go(-1),
        "n" | "N" => go(1),
        _ => false,
    });
    let button = move |offset, label: &'static str, path| {
        view! {
            <button class="quiet square" aria-label=label title=label aria-disabled=move || neighbour(offset).is_none().to_string() on:click=move |_| _ = go(offset)>
                <Icon path />
            </button>
        }
    };
    view! {
        {button(-1, "Previous episode", icon::BACK)}
        <span class="muted small">
            {move || position.get().map(|at| format!("{} of {}", audit::words::thousands(at + 1), audit::words::thousands(order.with(Vec::len))))}
        </span>
        {button(1, "Next episode", icon::FORWARD)}
    }.into_any()
}
