//! The queue of records to audit, and the few lanes that work through it.

use std::rc::Rc;

use super::Driver;
use crate::store::At;

impl Driver {
    /// Puts a record that is on screen at the front of the queue.
    pub fn want(self: &Rc<Self>, at: At) {
        if !self.is_cancelled.get()
            && self.live.state().entry(at).is_some_and(|entry| entry.audit.is_none())
        {
            let mut queue = self.queue.borrow_mut();
            let queued = queue
                .iter()
                .rposition(|(other, _)| *other == at)
                .map(|position| queue.remove(position));
            queue.push(queued.unwrap_or((at, false)));
            drop(queue);
            self.pump();
        }
    }

    /// Audits whatever is left or could not be fetched, hashes every clip, and runs all evidence.
    pub fn check_everything(self: &Rc<Self>) {
        let state = self.live.state();
        let Some(store) = &state.store else { return };
        let entries = (0..store.tracks.len()).flat_map(|track| state.entries(track));
        let open = entries.filter(|(_, entry)| entry.has_more_to_check(store.has_clips()));
        *self.queue.borrow_mut() = open.map(|(at, _)| (at, store.has_clips())).collect();
        drop(state);
        self.resume();
        self.pump();
        self.live.refresh_now();
    }

    pub fn cancel(self: &Rc<Self>) {
        self.is_cancelled.set(true);
        self.queue.borrow_mut().clear();
        self.pump();
    }

    /// Starts a lane for each queued record, as far as lanes go, and brings the progress up to date.
    pub(super) fn pump(self: &Rc<Self>) {
        while !self.queue.borrow().is_empty() {
            let Some(lane) = self.idle_lanes.borrow_mut().pop() else { break };
            let first = self.take_next();
            self.spawn(Rc::clone(self).run_lane(lane, first));
        }
        let left = self.queue.borrow().len() + self.under_way.borrow().len();
        let mut state = self.live.state();
        state.progress = (if left == 0 { 0 } else { state.progress.0 }, left);
        self.live.refresh_soon();
    }

    fn take_next(&self) -> Option<(At, bool)> {
        self.queue.borrow_mut().pop().inspect(|(at, _)| _ = self.under_way.borrow_mut().insert(*at))
    }

    async fn run_lane(
        self: Rc<Self>,
        lane: usize,
        mut next: Option<(At, bool)>,
    ) -> Result<(), String> {
        while let Some((at, with_clips)) = next {
            let is_done = self
                .live
                .state()
                .entry(at)
                .is_some_and(|entry| entry.audit.is_some() && !with_clips);
            let (_, clips, jobs) =
                if is_done { Default::default() } else { self.audit(at, lane, false).await? };
            if with_clips {
                Rc::clone(&self).rerun(at, jobs.into_iter().enumerate().collect(), false).await?;
            }
            for (position, clip) in clips.into_iter().enumerate() {
                if with_clips && !self.is_cancelled.get() {
                    self.clip(at, lane, position, clip).await?;
                }
            }
            let mut state = self.live.state();
            state
                .entry_mut(at)
                .into_iter()
                .for_each(|entry| entry.are_clips_hashed |= with_clips && !self.is_cancelled.get());
            state.progress.0 += 1;
            drop(state);
            self.under_way.borrow_mut().remove(&at);
            next = self.take_next();
            self.pump();
        }
        self.idle_lanes.borrow_mut().push(lane);
        Ok(())
    }
}
