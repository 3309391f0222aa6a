//! The samples in `public/examples`. Scripts made the episodes, and the stores are invented.

use super::EXAMPLE_PREFIX;
use crate::route::{Page, Route};

pub struct Example {
    name: &'static str,
    pub title: &'static str,
    pub about: &'static str,
    pub files: &'static [&'static str],
    pub shelf: Shelf,
}

/// Where the home page lists it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shelf {
    Stores,
    Drawings,
    Placements,
    Runs,
    Chambers,
}

pub static EXAMPLES: [Example; 18] = [
    Example {
        name: "drawings",
        title: "Forty drawings",
        about: "Clean copies, near misses and a blank board, each claiming the official environment's score.",
        files: &["drawings.jsonl"],
        shelf: Shelf::Drawings,
    },
    Example {
        name: "claims",
        title: "Doctored claims",
        about: "Six claimed results, some of them altered. See which survive a recount.",
        files: &["doctored-claims.jsonl"],
        shelf: Shelf::Drawings,
    },
    Example {
        name: "buffer",
        title: "A replay buffer",
        about: "The benchmark's Zarr format. Each task's first episode is its demonstration.",
        files: &["three-tasks.zarr.zip"],
        shelf: Shelf::Drawings,
    },
    Example {
        name: "pair",
        title: "Two demonstrations",
        about: "The duel's own npz files. The second is scored against the first.",
        files: &["demo_imported.npz", "demo_generated.npz"],
        shelf: Shelf::Drawings,
    },
    Example {
        name: "ledger",
        title: "A ledger of duels",
        about: "Six signed duels, with a crown held by 0.001 points, void units and a blank board.",
        files: &["ledger/"],
        shelf: Shelf::Stores,
    },
    Example {
        name: "doctored",
        title: "A doctored ledger",
        about: "One failure was turned into a success. Watch the audit find it.",
        files: &["doctored-ledger/"],
        shelf: Shelf::Stores,
    },
    Example {
        name: "sets",
        title: "Two entrants",
        about: "A steady script and a shaky one on the same units. Compare them as a duel would.",
        files: &["two-entrants.jsonl"],
        shelf: Shelf::Drawings,
    },
    Example {
        name: "bowl",
        title: "A bowl on a plate",
        about: "Five demos with camera frames. All claim success, and two earn it.",
        files: &["bowl-on-plate.hdf5"],
        shelf: Shelf::Placements,
    },
    Example {
        name: "basket",
        title: "A can in a basket",
        about: "One clean, one that counts though the can is never let go, and one that misses.",
        files: &["can-in-basket.hdf5"],
        shelf: Shelf::Placements,
    },
    Example {
        name: "our-place",
        title: "Units in our own world",
        about: "An expert, and a script that replays the demonstration. Your browser runs the physics again.",
        files: &["our-pick-and-place.zip"],
        shelf: Shelf::Placements,
    },
    Example {
        name: "our-doctored",
        title: "Doctored records",
        about: "An action, a state, a start and a claim were edited. Re-simulation finds each.",
        files: &["our-doctored.zip"],
        shelf: Shelf::Placements,
    },
    Example {
        name: "our-real",
        title: "Trials in our own world",
        about: "A script lifts the cube, on the table and onto the shelf. Its actions alone prove its scores.",
        files: &["our-real-2020.zip"],
        shelf: Shelf::Runs,
    },
    Example {
        name: "real-board",
        title: "A REAL 2020 leaderboard",
        about: "Two rounds and a final on four goals, with a crash, a broken rule and a submission too many.",
        files: &["real-2020-board.zip"],
        shelf: Shelf::Runs,
    },
    Example {
        name: "real-run",
        title: "A run of pushes",
        about: "Three of fifty trials, so it is not final. A bottle falls off, and its reset helps.",
        files: &["real-2020-run.zip"],
        shelf: Shelf::Runs,
    },
    Example {
        name: "real-goals",
        title: "A file of goals",
        about: "Four goals from the simulator’s own generator, with their pictures.",
        files: &["goals-REAL2020-s7-2-1-1-3.npy.npz"],
        shelf: Shelf::Runs,
    },
    Example {
        name: "sea-board",
        title: "Four teams in our chamber",
        about: "One earns all twelve, one drops a part, one misses a wall, and one stalls and gets help.",
        files: &["our-chamber.zip"],
        shelf: Shelf::Chambers,
    },
    Example {
        name: "sea-logs",
        title: "Other people’s state logs",
        about: "One has no contacts, so its score is a range. In another a part jumps, and a helped point is claimed.",
        files: &["sea-state-logs.zip"],
        shelf: Shelf::Chambers,
    },
    Example {
        name: "sea-official",
        title: "An evaluator’s run folder",
        about: "Made up from the organisers’ published format, with videos, a crash and an inflated score.",
        files: &["sea-evaluation.zip"],
        shelf: Shelf::Chambers,
    },
];

pub fn find(key: &str) -> Option<&'static Example> {
    EXAMPLES.iter().find(|example| key.strip_prefix(EXAMPLE_PREFIX) == Some(example.name))
}

impl Example {
    pub fn route(&self) -> Route {
        Route::new(if self.store_root().is_some() { Page::Ledger } else { Page::Episodes })
            .with("source", format!("{EXAMPLE_PREFIX}{}", self.name))
    }

    /// An example that is a folder is a store.
    pub fn store_root(&self) -> Option<String> {
        self.files[0].ends_with('/').then(|| format!("examples/{}", self.files[0]))
    }
}
