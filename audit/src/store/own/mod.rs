//! What Recount's own stores add to an audit: their evidence is run again. `docs/publishing.md` has the format.
//!
//! A record's audit ends with [`Job`]s. A driver gathers each one's files, has them checked as any
//! episodes are, and hands the parts to [`Job::weigh`].

pub mod board;
pub mod corrections;
pub mod duel;
pub mod entry;
pub(super) mod form;
mod gaps;
mod unit;

use formats::real::Papers;
use formats::store::BoardEntry;
use serde::{Deserialize, Serialize};
use sim_core::tape::ENGINE;

use super::checks::Check::{Engine, Episodes, MediaHash, MediaMissing, VoidDerives};
use super::checks::{CheckSet, Notes};
use super::rules::OF_CLIPS;
use super::{Clip, ClipStatus};
use crate::duel::Ending;
use crate::duel::Trials;
use crate::part::{Evidence, Part};
pub use gaps::Gaps;
pub use unit::{Result as SideResult, UnitClaim};

/// What the jobs settle.
pub const OF_A_JOB: CheckSet = CheckSet::span(Engine, VoidDerives).and(&[MediaMissing, MediaHash]);

/// One unit of a duel, or one entry of a leaderboard.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Job {
    pub files: Vec<Clip>,
    /// Episodes with no actions, as JSON, that show whether a unit is infeasible. They follow the files.
    pub probes: Vec<String>,
    /// The record's.
    engine: String,
    claim: Claim,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
enum Claim {
    Unit(UnitClaim),
    Entry { track: String, entry: BoardEntry },
}

/// What came of one file or probe.
pub struct Gathered {
    pub status: ClipStatus,
    pub parts: Vec<Part>,
    pub papers: Papers,
}

/// What one job found.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Rerun {
    pub notes: Notes,
    /// `None` if what was published is not settled.
    pub evidence: Option<Evidence>,
    /// The harness voided it, which nothing can show.
    pub is_unproven_void: bool,
    /// How many attempts were re-simulated.
    pub resimulated: usize,
    /// Ours, for a unit's king and challenger.
    pub sides: [Option<SideResult>; 2],
    /// How each side's episode ends.
    pub endings: [Ending; 2],
    pub entry: Option<BoardEntry>,
}

/// What a record has to run again.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Workload {
    pub jobs: usize,
    /// The attempts, without demonstrations.
    pub episodes: usize,
    /// As published, until a job has settled one.
    pub trials: Trials,
    /// Why nothing of it can be re-simulated here.
    pub obstacle: Option<String>,
    /// As far as the jobs are done.
    pub gaps: Gaps,
    pub could_gaps_change_crown: bool,
}

impl Job {
    /// `gathered` has an entry for each file and then for each probe.
    pub fn weigh(&self, gathered: Vec<Gathered>) -> Rerun {
        let mut rerun = Rerun { notes: Notes::allowing(OF_A_JOB), ..Rerun::default() };
        if let Claim::Unit(unit) = &self.claim {
            rerun.notes.at_unit(Some(&unit.id));
        }
        for (file, it) in self.files.iter().zip(&gathered) {
            it.status.note(file, &mut rerun.notes);
        }
        if gathered.iter().any(|it| it.status != ClipStatus::Sound) {
            rerun.notes.skip(
                OF_A_JOB.without(OF_CLIPS),
                "an episode is absent, altered or could not be checked",
            );
            return rerun;
        }
        let named = gathered
            .iter()
            .zip(&self.files)
            .flat_map(|(it, file)| it.parts.iter().map(move |part| (part, file)));
        for (simulation, file) in named
            .filter_map(|(part, file)| Some((part.episode.as_ref()?.simulation.as_ref()?, file)))
        {
            rerun.notes.require(Engine, simulation.engine == self.engine, || {
                format!(
                    "The {}'s episode is of the engine {}, and its record of {}.",
                    file.of, simulation.engine, self.engine
                )
            });
        }
        if let Some(reason) = obstacle(&self.engine) {
            rerun.notes.skip(CheckSet::span(Episodes, VoidDerives), &reason);
            return rerun;
        }
        match &self.claim {
            Claim::Unit(unit) => unit.weigh(&self.files, &gathered, &mut rerun),
            Claim::Entry { track, entry } => {
                gathered.into_iter().for_each(|it| entry::weigh(track, entry, it, &mut rerun))
            }
        }
        rerun
    }
}

fn obstacle(engine: &str) -> Option<String> {
    (engine != ENGINE)
        .then(|| format!("it names the engine {engine:?}, and this Recount runs only {ENGINE}"))
}
