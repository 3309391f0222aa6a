//! A session's tasks: one reader, and a pool of checkers that grows with the backlog.

use std::rc::Rc;
use std::sync::Arc;

use audit::{Benchmark, Part};
use futures::StreamExt;
use futures::channel::mpsc::{self, UnboundedReceiver};
use futures::lock::Mutex;

use protocol::{ReadBatch, ReadRequest, Request, Row};
use send_wrapper::SendWrapper;

use super::{Shared, Slot};
use crate::browser::now_ms;
use crate::opening::Source;
use crate::pages::runs::settling;
use crate::worker::{CHECKER, READER, Worker};

/// Long enough to hide the round trip, and short enough for the work to be shared out evenly.
const BATCH_MS: f64 = 30.0;

const MAX_BATCH_ITEMS: usize = 64;
/// Another checker is started for each this many items that wait.
const BACKLOG_PER_CHECKER: usize = 16;

/// The slots that no checker has taken yet.
type Queue = Rc<Mutex<UnboundedReceiver<usize>>>;

pub async fn read(shared: Arc<Shared>, source: Source, worker_limit: usize) -> Result<(), String> {
    let (enqueue, queue) = mpsc::unbounded();
    let queue = Rc::new(Mutex::new(queue));
    let add_checker = || shared.run(check(Arc::clone(&shared), Rc::clone(&queue)));
    // The first checker loads while the reader does.
    add_checker();
    let mut checkers = 1;

    let (inputs, mut reader) =
        futures::future::try_join(source.inputs(), Worker::start(READER)).await?;
    reader.send_files(&inputs, ReadRequest::Items)?;
    loop {
        let batch = reader.receive().await.map_err(|cause| format!("the reader stopped ({cause})"));
        let ReadBatch { items, is_last, stores, has_pictures, papers } = batch?;
        if let Some(papers) = papers {
            let settle = settling().await.map_err(|_| "a part of Recount could not be fetched")?;
            shared.state().papers = Some((papers, settle));
        }
        // One episode of a physics world is as much work as many others.
        let is_heavy = |part: &Part| {
            part.episode.as_ref().is_some_and(|it| {
                it.simulation.is_some() && it.benchmark != Benchmark::DrawAnything
            })
        };
        let per_checker =
            if items.iter().any(|(_, part)| is_heavy(part)) { 1 } else { BACKLOG_PER_CHECKER };
        let backlog = shared.update(|state| {
            for (item, unchecked) in items {
                let slot = state.slots.len();
                state.slot_by_episode.extend(unchecked.episode.is_some().then_some(slot));
                state.slots.push(Slot { item, unchecked, row: None });
                state.rows_awaited += 1;
                _ = enqueue.unbounded_send(slot);
            }

            state.rows_awaited
        });
        while checkers < worker_limit && backlog > checkers * per_checker {
            add_checker();
            checkers += 1;
        }
        if is_last {
            shared.update(|state| {
                state.reader = has_pictures.then(|| SendWrapper::new(Rc::new(Mutex::new(reader))));
                (state.is_fully_read, state.stores) = (true, stores);
            });
            return Ok(());
        }
    }
}

async fn check(shared: Arc<Shared>, queue: Queue) -> Result<(), String> {
    let mut checker = Worker::start(CHECKER).await?;
    let mut batch_items = 1;
    while let Some(batch) = next_batch(&queue, batch_items).await {
        let (started_ms, items) = (now_ms(), batch.len() as f64);
        let mut attempts = vec![batch];
        while let Some(slots) = attempts.pop() {
            let items = slots.iter().map(|&slot| shared.state().slots[slot].item.clone()).collect();
            match checker.ask::<Vec<Row>>(&Request::Check(items)).await {
                Ok(rows) => shared.update(|state| {
                    slots.into_iter().zip(rows).for_each(|(slot, row)| state.fill(slot, row));
                }),
                // Trying them one by one makes a crash cost only the episode that caused it.
                Err(cause) => {
                    checker = Worker::start(CHECKER).await?;
                    match slots[..] {
                        [slot] => shared.update(|state| {
                            state.give_up_on(slot, &format!("the checker crashed on it ({cause})"))
                        }),
                        _ => attempts.extend(slots.iter().rev().map(|&slot| vec![slot])),
                    }
                }
            }
        }
        batch_items =
            ((items * BATCH_MS / (now_ms() - started_ms)) as usize).clamp(1, MAX_BATCH_ITEMS);
    }
    Ok(())
}

async fn next_batch(queue: &Queue, max_items: usize) -> Option<Vec<usize>> {
    queue.lock().await.by_ref().ready_chunks(max_items).next().await
}
