//! Episodes of Recount's own worlds: their actions are run again, and the file is held to the result.
//!
//! What comes out is ordinary states, for the same judges that score recorded ones.

mod chamber;
mod divergence;
mod drawing;
mod placement;
mod trial;

use formats::Content;
use formats::chamber::Evidence;
use serde::{Deserialize, Serialize};

use sim_core::tape::{ENGINE, Play};

use crate::part::{Level, Remark};
pub use divergence::Parting;

pub const RESIMULATION: &str = "resimulation";
pub const UNIT_START: &str = "unit_start";

/// The report's `simulation`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Simulation {
    /// The one that the file names.
    pub engine: String,
    pub status: Status,
    pub seed: Option<u32>,
    /// These are given only where the unit was drawn again.
    pub task: Option<String>,
    pub perturbation: Option<String>,
    /// How many steps are scored. Any states after them are not.
    pub steps: Option<usize>,
    /// The step cap of a pick-and-place unit that was run.
    pub max_steps: Option<usize>,
    /// Of the last step that was run.
    pub state_hash: Option<String>,
    pub divergence: Option<Parting>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    /// The file holds nothing but what its unit and its actions give.
    Identical,
    /// It does, and the result is that of its unit and its actions.
    Differs,
    /// So it is only re-scored from its states.
    OtherEngine,
    /// Its unit is infeasible.
    Void,
    NotRun,
}

impl Simulation {
    pub(crate) fn pending(engine: &str, seed: Option<u32>) -> Self {
        Self {
            engine: engine.to_owned(),
            status: if engine == ENGINE { Status::NotRun } else { Status::OtherEngine },
            seed,
            task: None,
            perturbation: None,
            steps: None,
            max_steps: None,
            state_hash: None,
            divergence: None,
        }
    }

    pub fn is_resimulated(&self) -> bool {
        matches!(self.status, Status::Identical | Status::Differs)
    }

    /// Why a claim that agrees is not confirmed by that, to follow "but".
    pub fn doubt(&self) -> Option<String> {
        Some(match self.status {
            Status::Identical => return None,
            Status::Differs => "the file is not a true record of its unit and its actions".into(),
            Status::OtherEngine => format!(
                "it is from the engine {}, and this Recount runs only {ENGINE}",
                self.engine
            ),
            Status::Void | Status::NotRun => "its actions were not run".into(),
        })
    }

    fn other_engine_note(&self) -> Remark {
        let text = format!(
            "It is from the engine {}, and this Recount has {ENGINE}, so it was not re-simulated. Its start and its states are its own word.",
            self.engine
        );
        Remark::new(Level::Warning, RESIMULATION, text)
    }
}

pub struct Rerun {
    pub simulation: Simulation,
    /// The file's own states, where they are not ours.
    pub filed: Option<Content>,
}

/// What the file says of its world, before anything is run.
pub(crate) fn pending(content: &Content) -> Option<Simulation> {
    match content {
        Content::Drawing(it) => {
            it.unit.as_ref().map(|it| Simulation::pending(&it.engine, Some(it.seed)))
        }
        Content::Rollout(it) => Some(Simulation::pending(&it.engine, Some(it.unit.seed))),
        Content::Trial(it) => {
            it.record.as_ref().map(|it| Simulation::pending(&it.engine, it.drawn.map(|it| it.seed)))
        }
        Content::Chamber(it) => match &it.evidence {
            Evidence::Actions(it) => Some(Simulation::pending(&it.engine, Some(it.seed))),
            _ => None,
        },
        Content::Placement(_) => None,
    }
}

/// Leaves in `content` the states that are to be judged. `None` if it is of no world of ours.
pub fn rerun(content: &mut Content, play: Play, remarks: &mut Vec<Remark>) -> Option<Rerun> {
    let mut rerun = Rerun { simulation: pending(content)?, filed: None };
    match content {
        Content::Drawing(it) => drawing::redraw(it, &mut rerun.simulation, remarks),
        Content::Rollout(it) => {
            *content =
                Content::Placement(Box::new(placement::rerun(it, play, &mut rerun, remarks)));
        }
        Content::Trial(it) => trial::rerun(it, play, &mut rerun, remarks),
        Content::Chamber(it) => chamber::rerun(it, play, &mut rerun, remarks),
        Content::Placement(_) => {}
    }
    Some(rerun)
}
