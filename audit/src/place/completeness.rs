//! Whether a recorded demo has a state for every control step.

use formats::libero::Placement;
use sim_core::place::STEPS_PER_SEC;

use crate::words::beside;

/// A file may declare a control frequency below LIBERO's 20 Hz, down to this one.
const MIN_CONTROL_HZ: f64 = 10.0;
/// Allows for a control period that is not a whole number of physics steps.
const MAX_STEP_RATIO: f64 = 1.1;

/// Why the states cannot be the whole episode, as a clause.
pub(super) fn find_missing_states(placement: &Placement) -> Option<String> {
    let motion = &placement.motion;
    let declared_hz = placement.control_frequency_hz.unwrap_or(STEPS_PER_SEC);
    let period_secs = 1.0 / declared_hz.clamp(MIN_CONTROL_HZ, STEPS_PER_SEC);
    let describe_gap = |state: usize| {
        let step_secs = motion.time_secs(state) - motion.time_secs(state - 1);
        (step_secs > MAX_STEP_RATIO * period_secs).then(|| {
            format!(
                "state {state} is {} s after the previous state, but a control step is at most {period_secs:.2} s",
                beside(step_secs, period_secs, 2)
            )
        })
    };
    placement
        .length_mismatch
        .clone()
        .or_else(|| (1..motion.state_count()).find_map(describe_gap))
        .or_else(|| (motion.state_count() == 1).then(|| "it has only one state".into()))
}
