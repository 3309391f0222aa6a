//! Fetches a store's files and has them judged, what is on screen first.

mod lanes;

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::BTreeSet;
use std::rc::Rc;
use std::sync::Arc;

use audit::store::own::Job;
use audit::store::{Audited, Clip, ClipStatus, DuelSheet, IndexPart, Store};
use formats::Origin;
use formats::limits::MAX_STORE_FILE_BYTES;
use formats::retry::CONNECTIONS;
use formats::store::{CHAMPIONS, Fetched, Listing, MANIFEST, RUNNING};
use futures::FutureExt;
use futures::lock::Mutex;
use protocol::store::{Request, Setup};
use protocol::{ByteBuf, ReadRequest};
use serde::de::DeserializeOwned;

use super::rerun::Workers;
use super::{At, State, memory};
use crate::http::{self, Client};
use crate::live::Live;
use crate::opening::Source;
use crate::worker::{AUDITOR, READER, Worker};

/// A server is asked for no more events than this unless the visitor looks at them or asks.
/// Hugging Face allows 3,000 requests in five minutes.
const UNASKED_EVENTS: usize = 200;

/// What the visitor brings to the audit. Files come with their names.
#[derive(Clone, Default, PartialEq)]
pub struct Extras {
    pub store_name: Option<String>,
    pub key: Option<String>,
    pub pool_url: Option<String>,
    pub pool: Option<(String, ByteBuf)>,
    pub rule_sheet: Option<(String, ByteBuf)>,
}

pub struct Driver {
    pub live: Arc<Live<State>>,
    source: Source,
    client: Client,
    /// Serves the files of a local store.
    reader: Mutex<Option<Worker>>,
    setup: OnceCell<Request>,
    auditors: Vec<Mutex<Option<Worker>>>,
    /// The last is next. With each, whether to hash its clips too.
    queue: RefCell<Vec<(At, bool)>>,
    idle_lanes: RefCell<Vec<usize>>,
    under_way: RefCell<BTreeSet<At>>,
    is_cancelled: Cell<bool>,
    pub(super) workers: Workers,
}

impl Driver {
    pub fn start(source: Source, extras: Extras, worker_limit: usize) -> Rc<Self> {
        let driver = Rc::new(Self {
            live: Live::new(State::default()),
            source,
            client: Client::default(),
            reader: Mutex::default(),
            setup: OnceCell::new(),
            auditors: (0..worker_limit.min(CONNECTIONS)).map(|_| Mutex::default()).collect(),
            queue: RefCell::default(),
            idle_lanes: RefCell::new((0..CONNECTIONS).rev().collect()),
            under_way: RefCell::default(),
            is_cancelled: Cell::new(false),
            workers: Workers::new(worker_limit),
        });
        driver.spawn(Rc::clone(&driver).open(extras));
        driver
    }

    pub(super) fn spawn(&self, task: impl Future<Output = Result<(), String>> + 'static) {
        let live = Arc::clone(&self.live);
        self.live.spawn(
            task.map(move |ended| {
                if let Err(cause) = ended {
                    live.state().failure = Some(cause);
                }
                live.refresh_now();
            })
            .boxed_local(),
        );
    }

    async fn open(self: Rc<Self>, mut extras: Extras) -> Result<(), String> {
        let found = async {
            let (origin, listing) = self.locate(extras.store_name.take()).await?;
            if let (Some(url), None) = (&extras.pool_url, &extras.pool) {
                extras.pool = Some((
                    url.clone(),
                    http::download(url).await.map_err(|cause| format!("{url}: {cause}"))?.into(),
                ));
            }
            let (Extras { key, pool, rule_sheet, .. }, manifest) =
                (extras, self.fetch(MANIFEST).await);
            if formats::index::is_worth_fetching(&manifest)
                && matches!(self.fetch(formats::index::FILE_NAME).await, Fetched::Found(_))
            {
                self.live.state().is_indexed_folder = true;
                return Err("It is a folder of files, and not a store".to_owned());
            }
            Ok(Setup { origin, listing, manifest, key, pool, rule_sheet })
        };
        let (setup, mut auditor) = futures::future::try_join(found, Worker::start(AUDITOR)).await?;
        let mut store = auditor
            .ask::<Result<Store, String>>(
                self.setup.get_or_init(|| Request::Setup(Box::new(setup))),
            )
            .await??;
        *self.auditors[0].lock().await = Some(auditor);

        if store.is_flat() {
            let (champions, running) =
                futures::future::join(self.fetch(CHAMPIONS), self.fetch(RUNNING)).await;
            store.champions = self.ask(0, &Request::Champions(champions)).await?;
            let running_duel = self.ask(0, &Request::Running(running)).await?;
            self.live.state().running_duel = running_duel;
        }
        let tracks: Vec<_> = store.tracks.iter().map(|track| track.paths.clone()).collect();
        let mut unasked = if store.listing.is_some() { usize::MAX } else { UNASKED_EVENTS };
        self.live.state().store = Some(store);
        for (track, paths) in tracks.into_iter().enumerate() {
            let (head, queue) =
                futures::future::join(self.fetch(&paths.head()), self.fetch(&paths.queue())).await;
            let (mut head, queue) = (
                self.ask(0, &Request::Head(head)).await?,
                self.ask(0, &Request::Queue(queue)).await?,
            );
            self.edit_store(|store| {
                (store.tracks[track].head, store.tracks[track].queue) = (Clone::clone(&head), queue)
            });
            // The first part does not wait for another auditor. Later ones keep out of the way.
            let (mut is_head_fresh, mut lane) = (false, 0);
            while let Some(number) = self.edit_store(|store| store.next_part(track)).flatten() {
                let file = self.fetch(&paths.index_part(number)).await;
                let part: IndexPart =
                    self.ask(lane, &Request::Part { paths: paths.clone(), number, file }).await?;
                lane = 1;
                if !is_head_fresh && part.is_ahead_of(&head) {
                    (head, is_head_fresh) =
                        (self.ask(0, &Request::Head(self.fetch(&paths.head()).await)).await?, true);
                }
                let count = part.entries().len();
                self.edit_store(|store| {
                    store.tracks[track].head = head.clone();
                    store.set_part(track, number, part);
                });
                let wanted = if self.is_cancelled.get() { 0 } else { count.min(unasked) };
                unasked -= wanted;
                self.queue.borrow_mut().splice(
                    0..0,
                    (count - wanted..count).map(|index| (At { track, part: number, index }, false)),
                );
                self.pump();
                self.live.refresh_now();
            }
        }
        self.edit_store(|store| store.change_since_last_visit = memory::compare_and_update(store));
        self.live.state().is_index_read = true;
        Ok(())
    }

    async fn locate(&self, name: Option<String>) -> Result<(Origin, Option<Listing>), String> {
        // A name means one of several stores in a folder, which a reader has to find.
        if let Some(root) = self.source.store_root().filter(|_| name.is_none()) {
            return Ok((Origin::of_input(&root), None));
        }
        let (inputs, mut reader) =
            futures::future::try_join(self.source.clone().inputs(), Worker::start(READER)).await?;
        reader.send_files(&inputs, |listings| ReadRequest::Store(listings, name))?;
        let (origin, listing) =
            reader.receive::<Option<_>>().await?.ok_or("These files hold no such store")?;
        *self.reader.lock().await = Some(reader);
        Ok((origin, Some(listing)))
    }

    fn edit_store<T>(&self, edit: impl FnOnce(&mut Store) -> T) -> Option<T> {
        self.live.state().store.as_mut().map(edit)
    }

    pub(super) async fn fetch(&self, path: &str) -> Fetched {
        if let Some(reader) = &mut *self.reader.lock().await {
            return reader
                .ask(&ReadRequest::File(path.to_owned()))
                .await
                .unwrap_or_else(Fetched::failed);
        }
        let on_wait = |wait: std::time::Duration| {
            self.live.state().pause_secs = wait.as_secs();
            self.live.refresh_soon();
        };
        self.client
            .fetch(
                &(self.source.store_root().unwrap_or_default() + path),
                MAX_STORE_FILE_BYTES,
                &on_wait,
            )
            .await
    }

    pub(super) async fn ask<T: DeserializeOwned>(
        &self,
        lane: usize,
        request: &Request,
    ) -> Result<T, String> {
        let mut slot = self.auditors[lane % self.auditors.len()].lock().await;
        let mut auditor = match slot.take() {
            Some(auditor) => auditor,
            None => {
                let mut auditor = Worker::start(AUDITOR).await?;
                auditor.ask::<()>(self.setup.get().ok_or("the store is not open")?).await?;
                auditor
            }
        };
        let reply =
            auditor.ask(request).await.map_err(|cause| format!("an auditor stopped ({cause})"))?;
        *slot = Some(auditor);
        Ok(reply)
    }

    /// Audits a record, again if it has been, and gives its units, clips and jobs.
    pub async fn audit(
        &self,
        at: At,
        lane: usize,
        with_sheet: bool,
    ) -> Result<(Option<DuelSheet>, Vec<Clip>, Vec<Job>), String> {
        let asked = {
            let state = self.live.state();
            let (entry, track) = (state.entry(at), state.track(at.track));
            entry.zip(track).and_then(|(entry, track)| {
                Some((
                    track.paths.clone(),
                    entry.text.clone(),
                    track.paths.event(&entry.record.as_ref()?.event_id),
                ))
            })
        };
        let Some((paths, text, path)) = asked else { return Ok(Default::default()) };
        let event = match path {
            Some(path) => Some(self.fetch(&path).await),
            None => None,
        };
        let mut request = Request::Record { paths, text, event, with_sheet };
        let Audited { audit, trials, clips, sheet, jobs } = loop {
            match (self.ask(lane, &request).await, &mut request) {
                // A crash costs this event alone. The next auditor is told that it was not read.
                (Err(cause), Request::Record { event: Some(event @ Fetched::Found(_)), .. }) => {
                    *event = Fetched::failed(cause)
                }
                (reply, _) => break reply?,
            }
        };
        let mut state = self.live.state();
        state.trials.insert(at, trials);
        state.entry_mut(at).into_iter().for_each(|entry| entry.set_audit(audit.clone()));
        self.live.refresh_soon();
        Ok((sheet, clips, jobs))
    }

    /// Fetches and hashes a clip, and gives its bytes too if it has any.
    pub async fn clip(
        &self,
        at: At,
        lane: usize,
        position: usize,
        clip: Clip,
    ) -> Result<(ClipStatus, Option<ByteBuf>), String> {
        let file = self.fetch(&clip.path).await;
        let request = Request::Clip { path: clip.path.clone(), file: file.clone() };
        let status = self.ask(lane, &request).await.unwrap_or_else(ClipStatus::Failed);
        self.live
            .state()
            .entry_mut(at)
            .into_iter()
            .for_each(|entry| entry.set_clip(position, clip.clone(), status.clone()));
        self.live.refresh_soon();
        Ok((status, if let Fetched::Found(bytes) = file { Some(bytes) } else { None }))
    }

    pub(super) fn resume(&self) {
        self.is_cancelled.set(false);
        self.client.forgive();
    }

    pub(super) fn is_cancelled(&self) -> bool {
        self.is_cancelled.get()
    }

    /// Where the store is, unless it is among the visitor's own files.
    pub fn root(&self) -> Option<String> {
        self.source.store_root()
    }
}
