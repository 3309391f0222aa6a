use sha2::{Digest, Sha256};

/// The duel's random numbers: each is the start of the SHA-256 of a name and a counter.
#[derive(Clone)]
pub struct Generator {
    name: Sha256,
    counter: u64,
}

impl Generator {
    /// As schemas 1 to 4 draw: `a|b#1`, `a|b#2`, and so on.
    pub fn new(parts: &[&str]) -> Self {
        Self { name: Sha256::new_with_prefix(parts.join("|") + "#"), counter: 1 }
    }

    /// As schema 6 draws: `a|b|0`, `a|b|1`, and so on.
    pub fn counting_from_zero(parts: &[&str]) -> Self {
        Self { name: Sha256::new_with_prefix(parts.join("|") + "|"), counter: 0 }
    }

    pub fn draw(&mut self) -> u64 {
        let digest = self.name.clone().chain_update(self.counter.to_string()).finalize();
        self.counter += 1;
        digest[..8].iter().fold(0, |draw, &byte| draw << 8 | u64::from(byte))
    }

    /// Even over `0..bound`, which must not be empty.
    pub fn below(&mut self, bound: u64) -> u64 {
        let uneven_tail = bound.wrapping_neg() % bound;
        loop {
            let draw = self.draw();
            if draw <= u64::MAX - uneven_tail {
                return draw % bound;
            }
        }
    }

    pub fn choose<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        (!items.is_empty()).then(|| &items[self.below(items.len() as u64) as usize])
    }

    pub fn uniform(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * (self.draw() as f64 / 18_446_744_073_709_551_616.0)
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last as u64 + 1) as usize);
        }
    }
}
