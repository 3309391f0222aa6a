//! One set of opened inputs, and the rows that have come back for it so far.

mod work;

use std::rc::Rc;
use std::sync::Arc;

use audit::real::Runs;
use audit::{Benchmark, Part, Report, Summary};

use futures::FutureExt;
use futures::lock::Mutex;
use protocol::{ByteBuf, ItemBytes, Row};
use send_wrapper::SendWrapper;

use crate::browser::now_ms;
use crate::live::{Handle, Live};
use crate::opening::Source;
use crate::worker::Worker;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Status {
    Running,
    Finished,
    Cancelled,
    Failed(String),
}

/// From encoded papers and every row. This code, and that of [`Settled`], is fetched only for runs.
pub type Settle = fn(&[u8], &mut dyn Iterator<Item = &mut Arc<Row>>) -> Option<Settled>;

pub struct Settled {
    pub runs: Arc<Runs>,
    pub add_to: for<'a> fn(Report<'a>, &'a Runs) -> Report<'a>,
}

pub struct State {
    pub status: Status,
    pub summary: Summary,
    /// Until this is true, more episodes may come.
    pub is_fully_read: bool,
    pub elapsed_ms: f64,
    /// The names of the stores among the inputs, which are opened apart.
    pub stores: Vec<String>,
    /// Kept once all is read, if it may be asked for pictures.
    pub reader: Option<SendWrapper<Rc<Mutex<Worker>>>>,
    /// REAL 2020's runs, once all has been checked.
    pub settled: Option<Settled>,
    papers: Option<(ByteBuf, Settle)>,
    /// In input order.
    slots: Vec<Slot>,
    slot_by_episode: Vec<usize>,

    rows_awaited: usize,
    started_ms: f64,
}

struct Slot {
    item: ItemBytes,
    unchecked: Part,
    row: Option<Arc<Row>>,
}

impl State {
    /// The episodes read so far, checked or not. They are numbered from 0, as in the report.
    pub fn episode_count(&self) -> usize {
        self.slot_by_episode.len()
    }

    pub fn item(&self, episode: usize) -> Option<&ItemBytes> {
        Some(&self.slots[*self.slot_by_episode.get(episode)?].item)
    }

    pub fn benchmark(&self, episode: usize) -> Option<Benchmark> {
        Some(self.slots[*self.slot_by_episode.get(episode)?].unchecked.episode.as_ref()?.benchmark)
    }

    pub fn has(&self, benchmark: Benchmark) -> bool {
        (0..self.episode_count()).any(|episode| self.benchmark(episode) == Some(benchmark))
    }

    pub fn row(&self, episode: usize) -> Option<&Arc<Row>> {
        self.slots[*self.slot_by_episode.get(episode)?].row.as_ref()
    }

    /// In input order. One that has not come back yet is unchecked.
    pub fn parts(&self) -> impl Iterator<Item = &Part> {
        self.slots.iter().map(|slot| slot.row.as_ref().map_or(&slot.unchecked, |row| &row.part))
    }

    /// `None` while rows are still coming.
    pub fn report(&self) -> Option<Report<'_>> {
        let report = (self.status != Status::Running)
            .then(|| Report::new(self.parts(), !self.is_fully_read))?;
        Some(match &self.settled {
            Some(Settled { runs, add_to }) => add_to(report, runs),
            None => report,
        })
    }

    fn settle(&mut self) {
        if let Some((papers, settle)) = self.papers.take() {
            self.settled =
                settle(&papers, &mut self.slots.iter_mut().filter_map(|slot| slot.row.as_mut()));
        }
        // Rows arrive in any order, but the first of repeated episodes and of a task's spellings
        // is the first in the input. A run's result may also have given its trials claims.
        self.summary = Summary::default();
        for row in self.slots.iter().flat_map(|slot| &slot.row) {
            self.summary.add(&row.part);
        }
    }

    fn fill(&mut self, slot: usize, row: Row) {
        self.summary.add(&row.part);
        self.slots[slot].row = Some(Arc::new(row));
        self.rows_awaited -= 1;
    }

    fn give_up_on(&mut self, slot: usize, reason: &str) {
        let part = self.slots[slot].unchecked.clone().given_up(reason);
        self.fill(slot, Row { part, thumbnail: None });
    }
}

/// The part of a session that outlives any view of it.
pub type Shared = Live<State>;
pub type Session = Handle<State>;

impl Shared {
    pub fn start(source: Source, worker_limit: usize) -> Arc<Self> {
        let shared = Live::new(State {
            status: Status::Running,
            summary: Summary::new(true),
            is_fully_read: false,
            elapsed_ms: 0.0,
            stores: Vec::new(),
            slots: Vec::new(),
            slot_by_episode: Vec::new(),

            reader: None,
            settled: None,
            papers: None,
            rows_awaited: 0,
            started_ms: now_ms(),
        });
        shared.run(work::read(Arc::clone(&shared), source, worker_limit));
        shared
    }

    /// Ends the workers. Whatever they had not got to is listed as not checked.
    pub fn stop(&self, status: Status) {
        let mut state = self.state();
        if state.status != Status::Running {
            return;
        }
        self.end_tasks();
        let reason = match &status {
            Status::Failed(cause) => cause,
            _ => "checking was cancelled",
        };
        for slot in 0..state.slots.len() {
            if state.slots[slot].row.is_none() {
                state.give_up_on(slot, reason);
            }
        }
        state.settle();
        state.summary.is_partial = !state.is_fully_read;
        state.elapsed_ms = now_ms() - state.started_ms;
        state.status = status;
        drop(state);
        self.refresh_now();
    }

    fn run(self: &Arc<Self>, task: impl Future<Output = Result<(), String>> + 'static) {
        let shared = Arc::clone(self);
        self.spawn(
            task.map(move |ended| ended.unwrap_or_else(|cause| shared.stop(Status::Failed(cause))))
                .boxed_local(),
        );
    }

    fn update<T>(self: &Arc<Self>, change: impl FnOnce(&mut State) -> T) -> T {
        let mut state = self.state();
        let result = change(&mut state);
        let is_finished = state.is_fully_read && state.rows_awaited == 0;
        drop(state);
        if is_finished {
            self.stop(Status::Finished)
        } else {
            self.refresh_soon()
        }
        result
    }
}
