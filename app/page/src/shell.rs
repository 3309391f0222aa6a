//! What surrounds every page, and the choice of page.

use futures::FutureExt;
use leptos::prelude::*;
use wasm_split_helpers::wasm_split;

use crate::browser::{build_hash, focus};
use crate::opening::{DropAnywhere, Opener};
use crate::pages::chamber::chamber_pages;
use crate::pages::compare::ComparePage;
use crate::pages::episode::EpisodePage;
use crate::pages::episodes::EpisodesPage;
use crate::pages::home::Home;
use crate::pages::missing::{MissingSource, UnknownPage};
use crate::pages::runs::runs_pages;
use crate::pages::store::store_page;
use crate::parts::bookmark::Bookmarks;
use crate::parts::help::Help;
use crate::parts::lazy::{Loaded, lazily};
use crate::parts::term::Glossary;
use crate::route::{Page, Route, Router};
use crate::session::Session;
use crate::theme::{Theme, ThemeSwitch};
use crate::worker::{AUDITOR, FOR_EPISODES, Worker};

#[component]
pub fn Shell() -> impl IntoView {
    let router = Router::provide();
    Theme::provide();
    Opener::provide(router);
    Bookmarks::provide();
    let opener = Opener::current();
    start_workers_early(&router.route_untracked());

    // Filters and the time change the address too, but must not rebuild the page.
    let place = Memo::new(move |_| router.route().place());
    let page = move || {
        let route = place.get();
        window().scroll_to_with_x_and_y(0.0, 0.0);
        // The link that was followed is gone, so the keyboard starts from the new page.
        focus("main");
        opener.follow_restarts();
        match route.page {
            Page::Home => view! { <Home /> }.into_any(),
            Page::Unknown => view! { <UnknownPage /> }.into_any(),
            Page::Episodes => lazily(list_page().boxed_local(), route),
            page if page.is_of_store() => lazily(store_pages().boxed_local(), route),
            _ => lazily(episode_pages().boxed_local(), route),
        }
    };
    view! {
        <header class="top">
            <a class="brand" href="#/"><img src="icon.svg" alt="" width="24" height="24" />"Recount"</a>
            <Help />
            <ThemeSwitch />
        </header>
        <main tabindex="-1" >{page}</main>
        <footer class="muted small">
            {concat!("Recount ", env!("CARGO_PKG_VERSION"), ", build ")}<code id="build">{build_hash()}</code>
            ". A replay shows what a record earns. It cannot show which model made it."
        </footer>
        <Glossary />
        <DropAnywhere />
    }
}

/// After a link from elsewhere, they load while the page's code does.
fn start_workers_early(route: &Route) {
    match route.page {
        Page::Home | Page::Unknown => {}
        page if page.is_of_store() => Worker::start_early(&[AUDITOR]),
        _ => Worker::start_early(&FOR_EPISODES),
    }
}

#[wasm_split(episodes, fallible)]
fn episode_pages() -> Loaded<Route> {
    Ok(episode_page)
}

pub fn episode_page(route: Route) -> AnyView {
    with_session(route, |session, source, route| match route.page {
        Page::Episode => view! { <EpisodePage session source /> }.into_any(),
        Page::Compare => lazily(compare_page().boxed_local(), (session, source)),
        Page::Teams | Page::Team | Page::Chamber => {
            lazily(chamber_pages().boxed_local(), (session, route))
        }
        _ => lazily(runs_pages().boxed_local(), (session, route)),
    })
}

#[wasm_split(lists, fallible)]
fn list_page() -> Loaded<Route> {
    Ok(|route| {
        with_session(route, |session, source, _| {
            view! { <EpisodesPage session source /> }.into_any()
        })
    })
}

fn with_session(route: Route, page: fn(Session, String, Route) -> AnyView) -> AnyView {
    let source = route.get("source").unwrap_or_default();
    match Opener::current().session(&source) {
        Some(shared) => page(Session::new(shared), source, route),
        None => view! { <MissingSource source /> }.into_any(),
    }
}

#[wasm_split(details, fallible)]
fn compare_page() -> Loaded<(Session, String)> {
    Ok(|(session, source)| {
        view! { {crate::duel::duel_styles()}<ComparePage session source /> }.into_any()
    })
}

#[wasm_split(stores, fallible)]
fn store_pages() -> Loaded<Route> {
    Ok(page_of_store)
}

pub fn page_of_store(route: Route) -> AnyView {
    match Opener::current().store(&route) {
        Some(driver) => store_page(driver, &route),
        None => {
            view! { <MissingSource source=route.get("source").unwrap_or_default() /> }.into_any()
        }
    }
}
