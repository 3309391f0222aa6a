//! The address holds the whole view, after the `#`, so that any static host can serve any link.

use leptos::prelude::*;
use wasm_bindgen::JsValue;
use web_sys::{Event, ScrollRestoration, UrlSearchParams};

use crate::browser::listen;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Page {
    Home,
    Episodes,
    Episode,
    Compare,
    Ledger,
    Duel,
    Unit,
    Model,
    Audit,
    Leaderboard,
    Run,
    Trial,
    Versus,
    Goals,
    Teams,
    Team,
    Chamber,
    Unknown,
}

impl Page {
    pub fn is_of_store(self) -> bool {
        matches!(self, Self::Ledger | Self::Duel | Self::Unit | Self::Model | Self::Audit)
    }
}

const PATHS: [(Page, &str); 17] = [
    (Page::Home, ""),
    (Page::Episodes, "episodes"),
    (Page::Episode, "episode"),
    (Page::Compare, "compare"),
    (Page::Ledger, "ledger"),
    (Page::Duel, "duel"),
    (Page::Unit, "unit"),
    (Page::Model, "model"),
    (Page::Audit, "audit"),
    (Page::Leaderboard, "leaderboard"),
    (Page::Run, "run"),
    (Page::Trial, "trial"),
    (Page::Versus, "versus"),
    (Page::Goals, "goals"),
    (Page::Teams, "teams"),
    (Page::Team, "team"),
    (Page::Chamber, "chamber"),
];

const OF_THE_STORE: [&str; 7] = ["source", "store", "key", "pool", "track", "workers", "gpu"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Route {
    pub page: Page,
    query: String,
}

impl Route {
    pub fn new(page: Page) -> Self {
        Self { page, query: String::new() }
    }

    fn of_address() -> Self {
        let hash = window().location().hash().unwrap_or_default();
        let rest = hash.trim_start_matches(['#', '/']);
        let (path, query) = rest.split_once('?').unwrap_or((rest, ""));
        let page =
            PATHS.iter().find(|(_, known)| *known == path).map_or(Page::Unknown, |(page, _)| *page);
        Self { page, query: query.to_owned() }
    }

    fn parameters(&self) -> UrlSearchParams {
        UrlSearchParams::new_with_str(&self.query).expect("any string is a query")
    }

    pub fn get(&self, name: &str) -> Option<String> {
        self.parameters().get(name)
    }

    pub fn number(&self, name: &str) -> Option<usize> {
        self.get(name)?.parse().ok()
    }

    pub fn with(self, name: &str, value: impl ToString) -> Self {
        self.with_optional(name, Some(&value.to_string()))
    }

    pub fn without(self, names: &[&str]) -> Self {
        names.iter().fold(self, |route, name| route.with_optional(name, None))
    }

    pub fn with_optional(self, name: &str, value: Option<&str>) -> Self {
        let parameters = self.parameters();
        match value {
            Some(value) => parameters.set(name, value),
            None => parameters.delete(name),
        }
        Self { query: parameters.to_string().into(), ..self }
    }

    /// The part of the address that says which page is built. The rest only changes its view.
    pub fn place(&self) -> Self {
        self.keeping(
            self.page,
            &[&OF_THE_STORE[..], &["seq", "unit", "model", "run", "team"]].concat(),
        )
    }

    /// Another page of the same files or store.
    pub fn within_store(&self, page: Page) -> Self {
        self.keeping(page, &OF_THE_STORE)
    }

    fn keeping(&self, page: Page, names: &[&str]) -> Self {
        names.iter().fold(Self::new(page), |route, name| {
            route.with_optional(name, self.get(name).as_deref())
        })
    }

    pub fn on(self, page: Page) -> Self {
        Self { page, ..self }
    }

    pub fn href(&self) -> String {
        let path = PATHS.iter().find(|(page, _)| *page == self.page).map_or("", |(_, path)| path);
        if self.query.is_empty() { format!("#/{path}") } else { format!("#/{path}?{}", self.query) }
    }
}

#[derive(Clone, Copy)]
pub struct Router(RwSignal<Route>);

impl Router {
    pub fn provide() -> Self {
        let router = Self(RwSignal::new(Route::of_address()));
        listen(&window(), "hashchange", move |_: &Event| router.0.set(Route::of_address()));
        // Pages are built after the address changes, too late for the browser to scroll them.
        _ = window()
            .history()
            .and_then(|history| history.set_scroll_restoration(ScrollRestoration::Manual));
        provide_context(router);
        router
    }

    pub fn current() -> Self {
        expect_context()
    }

    pub fn route(self) -> Route {
        self.0.get()
    }

    pub fn route_untracked(self) -> Route {
        self.0.get_untracked()
    }

    /// Moves to a view that Back returns from.
    pub fn go(self, route: Route) {
        _ = window().location().set_hash(&route.href());
        self.0.set(route);
    }

    /// Sets a parameter of the current view, or removes it if the value is empty.
    pub fn set(self, name: &str, value: &str) {
        self.amend(|route| {
            route.with_optional(name, Some(value).filter(|value| !value.is_empty()))
        });
    }

    /// Changes the current view's address, adding no step to the history.
    pub fn amend(self, change: impl FnOnce(Route) -> Route) {
        // The address may be ahead of the signal, which hears of a change only later.
        let before = Route::of_address();
        let route = change(before.clone());
        if route != before && before == self.route_untracked() {
            let href = route.href();
            _ = window()
                .history()
                .and_then(|it| it.replace_state_with_url(&JsValue::NULL, "", Some(&href)));
            self.0.set(route);
        }
    }
}
