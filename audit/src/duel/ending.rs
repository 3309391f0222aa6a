//! Whether an episode on one of the duel's units was played to its end.

use formats::own_world::MODEL_ERROR;
use serde::{Deserialize, Serialize};
use sim_core::draw::rules::{BATCH_STEPS, StopReason};

use crate::part::{Details, Remark, Score};
use crate::simulation::Simulation;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ending {
    /// With a success, the idle rule or the step cap.
    #[default]
    Complete,
    /// Earlier, and its file declares a model error. The rules score it as a failure.
    ModelError,
    /// Earlier, with no model error. Its result is not known.
    Incomplete,
}

impl Ending {
    /// The arguments are those of one episode. REAL 2020 and SEA episodes are always `Complete`.
    pub(crate) fn classify(score: &Score, simulation: &Simulation, remarks: &[Remark]) -> Self {
        let has_stopped_by_rule = match &score.details {
            Details::Drawing(drawing) => match drawing.stop_reason {
                StopReason::MaxSteps => true,
                // The idle rule looks at whole batches, and the rest of a cut one may have moved.
                StopReason::Idle => drawing.stop_step.is_multiple_of(BATCH_STEPS),
                StopReason::EndOfActions => false,
            },
            Details::Placement(_) => simulation.steps >= simulation.max_steps,
            Details::Trial(_) | Details::Chamber(_) => true,
        };
        let declares_error = remarks
            .iter()
            .any(|remark| remark.check == MODEL_ERROR && !remark.text.trim().is_empty());
        match (score.success == Some(true) || has_stopped_by_rule, declares_error) {
            (true, _) => Self::Complete,
            (false, true) => Self::ModelError,
            (false, false) => Self::Incomplete,
        }
    }
}
