//! Running a store's own evidence again: each file goes through a reader and a checker, and then
//! an auditor weighs the parts.

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use std::rc::Rc;

use audit::duel::SIDES;
use audit::store::ClipStatus;
use audit::store::own::{Job, Rerun};
use formats::store::Fetched;
use futures::future::{LocalBoxFuture, join, join_all, select_all};
use futures::lock::Mutex;
use futures::{FutureExt, StreamExt, TryStreamExt, stream};
use protocol::draw::Thumbnail;
use protocol::store::{Gathered, Request as Audit};
use protocol::{ByteBuf, Media, ReadRequest, Request};
use wasm_split_helpers::{SplitLoaderError, wasm_split};

use super::{At, Driver};
use crate::worker::{CHECKER, READER, Worker};

/// So that a checker never waits for a file.
const JOBS_PER_CHECKER: usize = 2;

pub(super) struct Workers {
    reader: Mutex<Option<Worker>>,
    checkers: Vec<Mutex<Option<Worker>>>,
    /// The record whose page was opened last. Jobs for another's page give way to it.
    focus: Cell<Option<At>>,
    under_way: RefCell<BTreeSet<(At, usize)>>,
}

impl Workers {
    pub fn new(limit: usize) -> Self {
        let checkers = (0..limit).map(|_| Mutex::default()).collect();
        Self {
            reader: Mutex::default(),
            checkers,
            focus: Cell::default(),
            under_way: RefCell::default(),
        }
    }
}

/// With each job, its place among its record's.
type Run =
    fn(Rc<Driver>, At, Vec<(usize, Job)>, bool) -> LocalBoxFuture<'static, Result<(), String>>;

#[wasm_split(details, fallible)]
fn code() -> Result<Run, SplitLoaderError> {
    Ok(|driver, at, jobs, is_for_page| {
        async move { driver.run_jobs(at, jobs, is_for_page).await }.boxed_local()
    })
}

impl Driver {
    /// For a page that shows them.
    pub fn rerun_now(self: &Rc<Self>, at: At, jobs: Vec<(usize, Job)>) {
        self.workers.focus.set(Some(at));
        self.resume();
        self.spawn(Rc::clone(self).rerun(at, jobs, true));
    }

    pub(super) async fn rerun(
        self: Rc<Self>,
        at: At,
        jobs: Vec<(usize, Job)>,
        is_for_page: bool,
    ) -> Result<(), String> {
        if jobs.is_empty()
            || !self.live.state().store.as_ref().is_some_and(|store| store.has_clips())
        {
            return Ok(());
        }
        self.live.state().rerunning += 1;
        self.live.refresh_soon();
        let run = code().await.map_err(|_| "A part of Recount could not be fetched")?;
        run(Rc::clone(&self), at, jobs, is_for_page).await?;
        self.live.state().rerunning -= 1;
        Ok(())
    }

    async fn run_jobs(
        &self,
        at: At,
        jobs: Vec<(usize, Job)>,
        is_for_page: bool,
    ) -> Result<(), String> {
        let is_wanted = |index: usize| {
            !self.is_cancelled()
                && (!is_for_page || self.workers.focus.get() == Some(at))
                && self.live.state().entry(at).is_some_and(|entry| entry.needs_job(index))
                && self.workers.under_way.borrow_mut().insert((at, index))
        };
        let run = |(index, job)| async move {
            if is_wanted(index) { self.run_job(at, index, job).await } else { Ok(()) }
        };
        let Workers { reader, checkers, .. } = &self.workers;
        let needed = checkers.iter().take(SIDES.len() * jobs.len()).map(|place| (place, CHECKER));
        let starts =
            needed.chain([(reader, READER)]).map(|(place, module)| Worker::start_in(place, module));
        let all = stream::iter(jobs).map(run).buffer_unordered(JOBS_PER_CHECKER * checkers.len());
        join(join_all(starts), all.try_collect()).await.1
    }

    async fn run_job(&self, at: At, index: usize, job: Job) -> Result<(), String> {
        let files =
            job.files.iter().map(|file| self.gather(self.evidence(&file.path).boxed_local()));
        let probes = job.probes.iter().map(|probe| {
            self.gather(self.read("", probe.clone().into_bytes().into()).boxed_local())
        });
        let (gathered, thumbnails): (Vec<_>, Vec<_>) =
            join_all(files.chain(probes)).await.into_iter().unzip();
        let thumbnails = SIDES
            .map(|side| thumbnails[job.files.iter().position(|file| file.of == side)?].clone());
        let rerun: Rerun = self.ask(0, &Audit::Weigh(Box::new(job), gathered)).await?;
        let mut state = self.live.state();
        state.entry_mut(at).into_iter().for_each(|entry| entry.set_rerun(index, rerun.clone()));
        state.thumbnails.insert((at, index), thumbnails);
        self.workers.under_way.borrow_mut().remove(&(at, index));
        self.live.refresh_soon();
        Ok(())
    }

    /// A worker that crashes costs this file alone.
    async fn gather(
        &self,
        media: LocalBoxFuture<'_, Result<Media, ClipStatus>>,
    ) -> (Gathered, Option<Thumbnail>) {
        let checked = async {
            let Media { items, papers } = media.await?;
            let check = |item| async move {
                let (mut free, ..) =
                    select_all(self.workers.checkers.iter().map(Mutex::lock)).await;
                Worker::ask_in::<(ByteBuf, Option<Thumbnail>)>(
                    &mut free,
                    CHECKER,
                    &Request::Evidence(item),
                )
                .await
            };
            let rows = join_all(items.into_iter().map(check))
                .await
                .into_iter()
                .collect::<Result<Vec<_>, _>>();
            let (parts, mut thumbnails): (Vec<_>, Vec<_>) = rows
                .map_err(|cause| ClipStatus::Failed(format!("a checker stopped ({cause})")))?
                .into_iter()
                .unzip();
            Ok((Gathered { status: ClipStatus::Sound, parts, papers }, thumbnails.pop().flatten()))
        };
        checked
            .await
            .unwrap_or_else(|status| (Gathered { status, parts: Vec::new(), papers: None }, None))
    }

    /// Only bytes that match their name are given.
    pub async fn sound_bytes(&self, path: &str) -> Result<ByteBuf, ClipStatus> {
        let file = self.fetch(path).await;
        let status = self
            .ask(0, &Audit::Clip { path: path.to_owned(), file: file.clone() })
            .await
            .map_err(ClipStatus::Failed)?;
        match (status, file) {
            (ClipStatus::Sound, Fetched::Found(bytes)) => Ok(bytes),
            (status, _) => Err(status),
        }
    }

    pub async fn evidence(&self, path: &str) -> Result<Media, ClipStatus> {
        self.read(path, self.sound_bytes(path).await?).await
    }

    async fn read(&self, path: &str, bytes: ByteBuf) -> Result<Media, ClipStatus> {
        let asked = Worker::ask_in(
            &mut *self.workers.reader.lock().await,
            READER,
            &ReadRequest::Media(path.to_owned(), bytes),
        )
        .await;
        asked.map_err(|cause| ClipStatus::Failed(format!("the reader stopped ({cause})")))
    }
}
