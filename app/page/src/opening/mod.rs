//! What the `source` of an address stands for, and the one session that is open on it.

mod controls;
pub mod examples;
mod local;
pub mod rules;
mod source;

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use formats::address::Address;
use leptos::prelude::*;

use crate::browser::is_phone;
use crate::route::{Page, Route, Router};
use crate::session::{Shared, Status};
use crate::store::{Driver, Extras};
pub use controls::{AddressField, DropAnywhere, DropZone, FilePicker};
pub use source::{Picked, Source};

pub const EXAMPLE_PREFIX: &str = "example.";
pub const LOCAL_PREFIX: &str = "local.";
const NAME_SEPARATOR: &str = ", ";
const NAMED_INPUTS: usize = 3;
/// No file name can hold this.
const REPEAT_MARK: &str = "//";
const MAX_WORKERS: usize = 16;
const MAX_PHONE_WORKERS: usize = 2;

type Catcher = Rc<dyn Fn(Vec<Picked>)>;

#[derive(Clone, Copy)]
pub struct Opener {
    pub router: Router,
    /// Handles on the visitor's files, by `source`, so that Back can return to any of them.
    local: StoredValue<BTreeMap<String, Vec<Picked>>, LocalStorage>,
    open: StoredValue<Option<(String, Arc<Shared>)>>,
    /// Counts the times that the current source has had to be checked afresh.
    restarts: RwSignal<usize>,
    open_store: StoredValue<Option<(String, Extras, Rc<Driver>)>, LocalStorage>,
    /// The pool and the rule sheet that the visitor has given, and the source that they are for.
    pub brought: RwSignal<(String, Extras)>,
    /// A page that has its own use for dropped files.
    catcher: StoredValue<Option<Catcher>, LocalStorage>,
}

impl Opener {
    pub fn provide(router: Router) {
        provide_context(Self {
            router,
            local: StoredValue::new_local(BTreeMap::new()),
            open: StoredValue::new(None),
            open_store: StoredValue::new_local(None),
            brought: RwSignal::default(),
            catcher: StoredValue::new_local(None),
            restarts: RwSignal::new(0),
        });
    }

    pub fn current() -> Self {
        expect_context()
    }

    /// The session on a source, started if need be. `None` if this page does not have its files.
    pub fn session(self, key: &str) -> Option<Arc<Shared>> {
        if let Some((_, shared)) = self.open.get_value().filter(|(open, _)| open == key) {
            return Some(shared);
        }
        let source = self.source(key)?;
        self.close();
        let shared = Shared::start(source, self.worker_limit());
        self.open.set_value(Some((key.to_owned(), Arc::clone(&shared))));
        Some(shared)
    }

    /// The driver of the store that a route names, started if need be.
    pub fn store(self, route: &Route) -> Option<Rc<Driver>> {
        let key = route.get("source")?;
        let (brought_for, brought) = self.brought.get_untracked();
        let extras = Extras {
            store_name: route.get("store"),
            key: route.get("key"),
            pool_url: route
                .get("pool")
                .and_then(|url| Some(Address::parse(&url).ok()?.url().to_owned())),
            ..if brought_for == key { brought } else { Extras::default() }
        };
        if let Some((.., driver)) =
            self.open_store.get_value().filter(|(open, with, _)| *open == key && *with == extras)
        {
            return Some(driver);
        }
        let driver = Driver::start(self.source(&key)?, extras.clone(), self.worker_limit());
        self.close();
        self.open_store.set_value(Some((key, extras, Rc::clone(&driver))));
        Some(driver)
    }

    fn source(self, key: &str) -> Option<Source> {
        match examples::find(key) {
            Some(example) => Some(Source::Example(example)),
            None if key.starts_with("http") => Address::parse(key).ok().map(Source::Remote),
            None => self.local.with_value(|local| local.get(key).cloned()).map(Source::Local),
        }
    }

    /// Until the current component is removed, files are given to `catcher` and not opened.
    pub fn catch_files(self, catcher: impl Fn(Vec<Picked>) + 'static) {
        self.catcher.set_value(Some(Rc::new(catcher)));
        on_cleanup(move || _ = self.catcher.try_set_value(None));
    }

    pub fn open_address(self, text: &str) -> Result<(), String> {
        let address = Address::parse(text)?;
        let page =
            if matches!(address, Address::Folder(_)) { Page::Ledger } else { Page::Episodes };
        self.router.go(Route::new(page).with("source", address.url()));
        Ok(())
    }

    /// Has the caller run again when the current source must be opened afresh.
    pub fn follow_restarts(self) {
        self.restarts.track();
        self.brought.track();
    }

    pub fn restart(self) {
        self.close();
        self.restarts.update(|count| *count += 1);
    }

    pub fn open(self, picked: Vec<Picked>) {
        if picked.is_empty() {
            return;
        }
        if let Some(catcher) = self.catcher.get_value() {
            return catcher(picked);
        }
        // Tasks and goals are of use only with episodes, so the one joins the other, whichever came first.
        match self.open_files() {
            Some(open) if open.iter().all(is_companion) != picked.iter().all(is_companion) => {
                self.add(picked)
            }
            _ => self.replace(picked),
        }
    }

    fn replace(self, mut picked: Vec<Picked>) {
        let here = self.router.route_untracked();
        let is_taken = |key: &String| self.local.with_value(|local| local.contains_key(key));
        // Files that a link is waiting for open at the link's view, in the link's order.
        let mut awaited = here.get("source").filter(|key| !is_taken(key));
        if let Some(key) = &awaited {
            let names =
                key.trim_start_matches(LOCAL_PREFIX).split(REPEAT_MARK).next().unwrap_or_default();
            let mut in_order = picked.clone();
            in_order.sort_by_key(|it| {
                names
                    .split(NAME_SEPARATOR)
                    .position(|name| name == it.listing.name)
                    .unwrap_or(usize::MAX)
            });
            match names_of(&in_order) == names {
                true => picked = in_order,
                false => awaited = None,
            }
        }
        let key = awaited.unwrap_or_else(|| {
            // Other files of the same name must not take over the earlier ones' place in history.
            let first = format!("{LOCAL_PREFIX}{}", names_of(&picked));
            let later = (2..).map(|count| format!("{first}{REPEAT_MARK}{count}"));
            let key = [first.clone()]
                .into_iter()
                .chain(later)
                .find(|key| !is_taken(key))
                .unwrap_or_default();
            let route = Route::new(Page::Episodes).with("source", &key);
            self.router.go(["workers", "key", "gpu"]
                .iter()
                .fold(route, |route, name| route.with_optional(name, here.get(name).as_deref())));
            key
        });
        self.local.write_value().insert(key, picked);
        self.restart();
    }

    /// Opens these together with the files that are open, since they may complete each other.
    pub fn add(self, picked: Vec<Picked>) {
        if picked.is_empty() {
            return;
        }
        let mut before = self.open_files().unwrap_or_default();
        // A new companion replaces one of its name, and a task any task of a single file of demos.
        let is_single =
            before.iter().filter(|old| !is_task(old)).count() == 1 && picked.iter().all(is_task);
        before.retain(|old| {
            !((is_task(old) && is_single)
                || (is_companion(old)
                    && picked.iter().any(|new| new.listing.name == old.listing.name)))
        });
        self.replace([before, picked].concat());
    }

    /// `None` if nothing can be added to what is open.
    pub fn open_files(self) -> Option<Vec<Picked>> {
        self.source(&self.router.route_untracked().get("source")?)?.at_hand()
    }

    fn close(self) {
        let open = self.open.write_value().take();
        if let Some((_, shared)) = open {
            shared.stop(Status::Cancelled);
        }
        if let Some((.., driver)) = self.open_store.write_value().take() {
            driver.live.end_tasks();
        }
    }

    fn worker_limit(self) -> usize {
        let cores = window().navigator().hardware_concurrency() as usize;
        let wanted = self.router.route_untracked().number("workers").unwrap_or(cores);
        wanted.clamp(1, if is_phone() { MAX_PHONE_WORKERS } else { MAX_WORKERS })
    }
}

fn is_task(picked: &Picked) -> bool {
    picked.listing.name.to_ascii_lowercase().trim_end_matches(".txt").ends_with(".bddl")
}

/// Whether, going by its name, it only says how episodes are to be judged or what they scored.
fn is_companion(picked: &Picked) -> bool {
    let name = picked.listing.name.to_ascii_lowercase();
    let is_paper = name.starts_with("goals")
        || name == "run.json"
        || name.ends_with(".npy")
        || name.ends_with(".toml");
    is_task(picked) || (is_paper && picked.files.len() <= 1)
}

fn names_of(picked: &[Picked]) -> String {
    let names: Vec<_> =
        picked.iter().take(NAMED_INPUTS).map(|it| it.listing.name.as_str()).collect();
    match picked.len() - names.len() {
        0 => names.join(NAME_SEPARATOR),
        more => format!("{}{NAME_SEPARATOR}{more} more", names.join(NAME_SEPARATOR)),
    }
}

/// What to call a source in a heading.
pub fn title_of(key: &str) -> String {
    let names = match key.strip_prefix(LOCAL_PREFIX) {
        Some(names) => names.split(REPEAT_MARK).next().unwrap_or_default(),
        None => key
            .split(['?', '#'])
            .next()
            .and_then(|url| url.split("://").last())
            .unwrap_or(key)
            .trim_end_matches('/'),
    };
    // `recount view` serves them at such an address.
    let names = if names.starts_with("127.0.0.1:") && names.ends_with("/files") {
        "Your files"
    } else {
        names
    };
    examples::find(key).map_or(names, |example| example.title).to_owned()
}
