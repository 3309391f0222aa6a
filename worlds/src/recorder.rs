//! Writes a world's tape as it runs.

use sha2::{Digest, Sha256};
use sim_core::tape::Tape;

use crate::rig::Rig;

pub struct Recorder {
    tape: Tape,
    hasher: Sha256,
    steps_per_hash: u32,
}

impl Recorder {
    pub fn starting_with(rig: &Rig, steps_per_hash: u32) -> Self {
        let mut recorder = Self { tape: Tape::default(), hasher: Sha256::new(), steps_per_hash };
        recorder.record(rig, &[]);
        recorder
    }

    /// The state after an action.
    pub fn record(&mut self, rig: &Rig, action: &[f32]) {
        let (step, first) = (self.tape.steps.len() as u32, self.tape.states.len());
        self.tape.steps.push(step);
        rig.write_state(&mut self.tape.states);
        // Processors differ in which zero is the greater, and adding 0 makes them one.
        self.tape.states[first..].iter_mut().for_each(|number| *number += 0.0);
        let numbers = action.iter().chain(&self.tape.states[first..]).copied();
        for number in numbers.chain(rig.velocities()) {
            self.hasher.update((number + 0.0).to_le_bytes());
        }
        if step.is_multiple_of(self.steps_per_hash) {
            self.tape.hashes.push(self.hash());
        }
    }

    /// Something besides an action that the next hash is to cover.
    pub fn note(&mut self, text: &str) {
        self.hasher.update(text);
    }

    fn hash(&self) -> (u32, u64) {
        let digest = self.hasher.clone().finalize();
        let hash = digest[..8].iter().fold(0, |hash, &byte| hash << 8 | u64::from(byte));
        (self.steps(), hash)
    }

    pub fn steps(&self) -> u32 {
        self.tape.steps.len() as u32 - 1
    }

    pub fn last_state(&self) -> &[f32] {
        self.tape.row(self.steps() as usize)
    }

    /// So far.
    pub fn tape(&self) -> Tape {
        // The last is taken afresh, since something may have been noted after its step.
        let mut tape = self.tape.clone();
        tape.hashes.pop_if(|(step, _)| *step == self.steps());
        tape.hashes.push(self.hash());
        tape
    }
}
