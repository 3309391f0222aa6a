//! A web worker as something to await. Dropping it ends the worker, whatever it is doing.

use std::cell::RefCell;
use std::rc::Rc;

use futures::StreamExt;
use futures::channel::mpsc::{self, UnboundedReceiver};
use futures::lock::Mutex;
use gloo_events::{EventListener, EventListenerOptions};
use js_sys::{Array, Uint8Array};
use protocol::{Listing, ReadRequest, Request};
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::JsCast;
use web_sys::{MessageEvent, WorkerOptions};

use crate::browser::{build_hash, describe};
use crate::opening::Picked;

/// The names of the wasm modules that `worker.js` can load.
pub const READER: &str = "reader";
pub const CHECKER: &str = "checker";
pub const AUDITOR: &str = "auditor";
pub const FOR_EPISODES: [&str; 2] = [READER, CHECKER];

pub struct Worker {
    worker: web_sys::Worker,
    replies: UnboundedReceiver<Result<Vec<u8>, String>>,
    _listeners: [EventListener; 2],
}

impl Worker {
    /// Resolves once the module has loaded.
    pub async fn start(module: &str) -> Result<Self, String> {
        let loaded = async {
            let early = EARLY.with_borrow_mut(|early| {
                Some(early.swap_remove(early.iter().position(|it| it.0 == module)?).1)
            });
            let mut worker = early.map_or_else(|| Self::launch(module), Ok)?;
            worker.receive::<()>().await.map(|()| worker)
        };
        loaded.await.map_err(|cause| {
            format!(
                "the {module} could not be loaded ({cause}); reload the page, in case the site has a newer build"
            )
        })
    }

    /// So that they are loaded by the time that [`Self::start`] is called for them.
    pub fn start_early(modules: &[&'static str]) {
        EARLY.with_borrow_mut(|early| {
            for &module in modules {
                if early.iter().all(|it| it.0 != module) {
                    early.extend(Self::launch(module).map(|it| (module, it)));
                }
            }
        });
    }

    fn launch(module: &str) -> Result<Self, String> {
        let options = WorkerOptions::new();
        options.set_name(module);
        let worker =
            web_sys::Worker::new_with_options(&format!("app-{}/worker.js", build_hash()), &options);
        let worker = worker.map_err(|error| describe(&error))?;

        let (messages, replies) = mpsc::unbounded();
        let errors = messages.clone();
        let on_message = EventListener::new(&worker, "message", move |event| {
            let bytes: Uint8Array = event.unchecked_ref::<MessageEvent>().data().unchecked_into();
            _ = messages.unbounded_send(Ok(bytes.to_vec()));
        });
        let cancellable = EventListenerOptions::enable_prevent_default();
        let on_error =
            EventListener::new_with_options(&worker, "error", cancellable, move |event| {
                event.prevent_default();
                _ = errors.unbounded_send(Err(describe(event)));
            });
        Ok(Self { worker, replies, _listeners: [on_message, on_error] })
    }

    /// Sends a reader a request about these inputs.
    pub fn send_files(
        &self,
        inputs: &[Picked],
        request: impl FnOnce(Vec<Listing>) -> ReadRequest,
    ) -> Result<(), String> {
        let request = request(inputs.iter().map(|input| input.listing.clone()).collect());
        self.send(
            &protocol::encode(&request),
            &inputs.iter().flat_map(|input| &input.files).collect(),
        )
    }

    fn send(&self, message: &[u8], files: &Array) -> Result<(), String> {
        let bytes = Uint8Array::from(message);
        let sent = self
            .worker
            .post_message_with_transfer(&Array::of2(&bytes, files), &Array::of1(&bytes.buffer()));
        sent.map_err(|error| describe(&error))
    }

    /// After an error the worker's memory may be spoiled, so it must be replaced.
    pub async fn receive<T: DeserializeOwned>(&mut self) -> Result<T, String> {
        let bytes = self.replies.next().await.ok_or("the worker has gone")??;
        protocol::decode(&bytes).map_err(|_| "the worker is from another version of Recount".into())
    }

    /// Fills an empty place ahead of need. A failure is left for whoever needs it to meet.
    pub async fn start_in(place: &Mutex<Option<Self>>, module: &str) {
        if let Some(mut place) = place.try_lock().filter(|place| place.is_none()) {
            *place = Self::start(module).await.ok();
        }
    }

    /// Starts one if the place is empty, and leaves it empty if that one fails.
    pub async fn ask_in<T: DeserializeOwned>(
        place: &mut Option<Self>,
        module: &str,
        request: &impl Serialize,
    ) -> Result<T, String> {
        let mut worker = match place.take() {
            Some(worker) => worker,
            None => Self::start(module).await?,
        };
        let reply = worker.ask(request).await?;
        *place = Some(worker);
        Ok(reply)
    }

    pub async fn ask<T: DeserializeOwned>(
        &mut self,
        request: &impl Serialize,
    ) -> Result<T, String> {
        self.send(&protocol::encode(request), &Array::new())?;
        self.receive().await
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.worker.terminate();
    }
}

thread_local! {
    static EARLY: RefCell<Vec<(&'static str, Worker)>> = RefCell::default();
    /// Replays have a checker to themselves, so that they never wait behind the pool's work.
    static SPARE: Rc<Mutex<Option<Worker>>> = Rc::default();
}

pub async fn ask_spare_checker<T: DeserializeOwned>(request: Request) -> Result<T, String> {
    let spare = SPARE.with(Rc::clone);
    Worker::ask_in(&mut *spare.lock().await, CHECKER, &request).await
}
