//! Fetches the viewer's module for the first backend that works, and talks to it.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

use futures::StreamExt;
use futures::channel::mpsc;
use futures::future::abortable;
use js_sys::{Function, Promise, Reflect};
use leptos::html;
use leptos::prelude::*;
use viewer_protocol::{Command, Event};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{Element, HtmlCanvasElement};

use crate::browser::describe;
use crate::route::{Route, Router};

/// The value of `gpu` in an address, and the name for people.
const BACKENDS: [(&str, &str); 2] = [("webgpu", "WebGPU"), ("webgl2", "WebGL2")];

#[wasm_bindgen]
extern "C" {
    /// In `index.html`.
    #[wasm_bindgen(js_name = loadModule)]
    fn load(name: &str) -> Promise;

    #[derive(Clone)]
    pub type Module;
    #[wasm_bindgen(method, catch)]
    fn prepare(this: &Module) -> Result<(), JsValue>;
    #[wasm_bindgen(method, catch)]
    fn attach(this: &Module, host: &Element, on_event: &Function) -> Result<(), JsValue>;
    #[wasm_bindgen(method, catch)]
    fn detach(this: &Module, host: &Element) -> Result<(), JsValue>;
    #[wasm_bindgen(method, catch)]
    fn send(this: &Module, command: &[u8]) -> Result<(), JsValue>;
    #[wasm_bindgen(method)]
    pub fn picture(this: &Module) -> Promise;
    #[wasm_bindgen(method)]
    pub fn video(this: &Module, last_state: f64, states_per_sec: f64) -> Promise;
    #[wasm_bindgen(method)]
    pub fn cancel_video(this: &Module);
}

thread_local! {
    /// Each is asked for once, however many replays wait for it.
    static MODULES: RefCell<BTreeMap<&'static str, Promise>> = RefCell::default();
    /// Once WebGL2 has had to step in, later replays go straight to it.
    static HAS_WEBGPU_FAILED: Cell<bool> = const { Cell::new(false) };
}

#[derive(Clone, PartialEq)]
pub enum State {
    Loading,
    Showing(&'static str),
    /// A sentence.
    Failed(String),
}

#[derive(Clone, Copy)]
pub struct Viewer {
    pub state: RwSignal<State>,
    pub module: RwSignal<Option<Module>, LocalStorage>,
}

impl Viewer {
    /// Shows in `host` until the current component is removed.
    pub fn start(host: NodeRef<html::Div>, on_event: impl Fn(Event) + Clone + 'static) -> Self {
        let viewer =
            Self { state: RwSignal::new(State::Loading), module: RwSignal::new_local(None) };
        let router = Router::current();
        let forced = Memo::new(move |_| forced_backend(&router.route()));
        Effect::new(move |_| {
            let (task, handle) =
                abortable(viewer.run(host.get()?.into(), forced.get(), on_event.clone()));
            spawn_local(async move { _ = task.await });
            on_cleanup(move || handle.abort());
            Some(())
        });
        viewer
    }

    async fn run(self, host: Element, forced: Option<String>, on_event: impl Fn(Event)) {
        let mut causes = Vec::new();
        for (backend, title) in wanted_backends(forced.as_deref()) {
            self.state.set(State::Loading);
            let Err(cause) = self.show(backend, &host, &on_event).await;
            self.module.set(None);
            HAS_WEBGPU_FAILED.set(HAS_WEBGPU_FAILED.get() || backend == "webgpu");
            causes.push(format!("{title}: {cause}."));
        }
        causes.extend(forced.map(|name| format!("The link asks for gpu={name} only.")));
        self.state.set(State::Failed(causes.join(" ")));
    }

    async fn show(
        self,
        backend: &'static str,
        host: &Element,
        on_event: &dyn Fn(Event),
    ) -> Result<std::convert::Infallible, String> {
        if !is_offered(backend).await {
            return Err("this browser does not offer it".into());
        }
        let module: Module = fetch(backend)
            .await
            .map_err(|_| "its code could not be fetched; reload the page")?
            .unchecked_into();
        let (sender, mut events) = mpsc::unbounded();
        let listener =
            Closure::<dyn Fn(Vec<u8>)>::new(move |bytes| _ = sender.unbounded_send(bytes));
        module.attach(host, listener.as_ref().unchecked_ref()).map_err(|error| describe(&error))?;
        let _attached = Attached(&module, host);
        self.module.set(Some(module.clone()));
        self.state.set(State::Showing(backend));
        while let Some(Ok(event)) = events.next().await.map(|bytes| protocol::decode(&bytes)) {
            match event {
                Event::Failed(cause) => return Err(cause),
                other => on_event(other),
            }
        }
        Err("it is from another version of Recount; reload the page".into())
    }

    /// Sends the command now, whenever a signal that it reads changes, and to any new module.
    pub fn keep_sending(self, command: Box<dyn Fn() -> Command>) {
        Effect::new(move |_| {
            self.module.track();
            self.send(&command());
        });
    }

    pub fn send(self, command: &Command) {
        if let Some(Err(error)) =
            self.module.get_untracked().map(|module| module.send(&protocol::encode(command)))
        {
            self.state.set(State::Failed(format!("It stopped ({}).", describe(&error))));
        }
    }
}

struct Attached<'a>(&'a Module, &'a Element);

impl Drop for Attached<'_> {
    fn drop(&mut self) {
        _ = self.0.detach(self.1);
    }
}

/// So that it arrives and starts while the replays are worked out. A failure is left for the view to tell.
pub fn fetch_viewer_ahead() {
    let forced = forced_backend(&Router::current().route_untracked());
    spawn_local(async move {
        for (backend, _) in wanted_backends(forced.as_deref()) {
            if is_offered(backend).await {
                let module = fetch(backend).await.map(Module::unchecked_from_js);
                return drop(module.and_then(|module| module.prepare()));
            }
        }
    });
}

fn forced_backend(route: &Route) -> Option<String> {
    route.get("gpu").filter(|name| !name.is_empty())
}

fn wanted_backends(forced: Option<&str>) -> impl Iterator<Item = (&'static str, &'static str)> {
    BACKENDS.into_iter().filter(move |(backend, _)| match forced {
        Some(name) => backend.starts_with(&name.to_ascii_lowercase()),
        None => *backend != "webgpu" || !HAS_WEBGPU_FAILED.get(),
    })
}

fn fetch(backend: &'static str) -> JsFuture {
    let start = || load(&format!("viewer-{backend}"));
    MODULES.with_borrow_mut(|modules| modules.entry(backend).or_insert_with(start).clone()).into()
}

/// Asked first, so that no module is fetched in vain.
async fn is_offered(backend: &'static str) -> bool {
    let ask_webgpu = || {
        let gpu = Reflect::get(&window().navigator(), &"gpu".into()).ok()?;
        let request: Function =
            Reflect::get(&gpu, &"requestAdapter".into()).ok()?.dyn_into().ok()?;
        request.call0(&gpu).ok().map(<Promise>::unchecked_from_js)
    };
    let ask_webgl = || {
        document()
            .create_element("canvas")
            .ok()?
            .unchecked_into::<HtmlCanvasElement>()
            .get_context("webgl2")
            .ok()?
    };
    match backend {
        _ if MODULES.with_borrow(|modules| modules.contains_key(backend)) => true,
        "webgpu" if let Some(adapter) = ask_webgpu() => {
            JsFuture::from(adapter).await.is_ok_and(|it| it.is_truthy())
        }
        "webgpu" => false,
        _ => ask_webgl().is_some(),
    }
}
