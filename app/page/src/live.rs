//! State that background tasks fill in, and that views follow at a calm rate.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError, RwLock, RwLockWriteGuard};
use std::time::Duration;

use futures::FutureExt;
use futures::future::{AbortHandle, LocalBoxFuture, abortable};
use leptos::prelude::*;

/// Views are refreshed this often at most, however fast results arrive.
const REFRESH: Duration = Duration::from_millis(150);

pub struct Live<S> {
    state: RwLock<S>,
    changed: ArcTrigger,
    is_refresh_due: AtomicBool,
    tasks: Mutex<Vec<AbortHandle>>,
}

impl<S: 'static> Live<S> {
    pub fn new(state: S) -> Arc<Self> {
        Arc::new(Self {
            state: RwLock::new(state),
            changed: ArcTrigger::new(),
            is_refresh_due: AtomicBool::new(false),
            tasks: Mutex::default(),
        })
    }

    pub fn state(&self) -> RwLockWriteGuard<'_, S> {
        self.state.write().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn refresh_now(&self) {
        self.changed.notify();
    }

    pub fn refresh_soon(self: &Arc<Self>) {
        if !self.is_refresh_due.swap(true, Relaxed) {
            let live = Arc::clone(self);
            let refresh = move || {
                live.is_refresh_due.store(false, Relaxed);
                live.refresh_now();
            };
            set_timeout(refresh, REFRESH);
        }
    }

    pub fn spawn(&self, task: LocalBoxFuture<'static, ()>) {
        let (task, handle) = abortable(task);
        self.tasks.lock().unwrap_or_else(PoisonError::into_inner).push(handle);
        wasm_bindgen_futures::spawn_local(task.map(drop));
    }

    /// Drops every task, and with it any worker that it owns.
    pub fn end_tasks(&self) {
        self.tasks
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .drain(..)
            .for_each(|task| task.abort());
    }
}

/// A view's handle on live state.
pub struct Handle<S>(StoredValue<Arc<Live<S>>>);

impl<S> Clone for Handle<S> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<S> Copy for Handle<S> {}

impl<S: Send + Sync + 'static> Handle<S> {
    pub fn new(live: Arc<Live<S>>) -> Self {
        Self(StoredValue::new(live))
    }

    pub fn live(self) -> Arc<Live<S>> {
        self.0.get_value()
    }

    /// Reads the state, and runs again when it changes.
    pub fn with<T>(self, read: impl FnOnce(&S) -> T) -> T {
        self.live().changed.track();
        self.peek(read)
    }

    /// Reads may nest, as they do when `read` asks a memo that is out of date.
    pub fn peek<T>(self, read: impl FnOnce(&S) -> T) -> T {
        read(&self.live().state.read().unwrap_or_else(PoisonError::into_inner))
    }
}
