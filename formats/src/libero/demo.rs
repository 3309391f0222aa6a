//! One demo group: its scene, states, last action and claim.

use hdf5_pure::{DType, Group};
use sim_core::scene::Motion;

use super::pictures;
use crate::episode::Claim;
use crate::error::{Result, Within, invalid};
use crate::hdf5::{Array, Attributes};
use crate::limits::{MAX_GEOM_STATES, MAX_STATES};
use crate::mjcf;

pub(super) struct Demo {
    pub motion: Motion,
    pub claim: Option<Claim>,
    pub last_action: Option<[f64; 6]>,
    pub has_final_state: bool,
    pub length_mismatch: Option<String>,
    pub has_pictures: bool,
    pub warnings: Vec<(String, String)>,
}

impl Demo {
    pub fn read(group: &Group) -> Result<Self> {
        let states = Array::open(group, "states")?
            .ok_or_else(|| invalid!("it has no `states`, and actions alone cannot be re-scored"))?;
        let attributes = Attributes::of(group)?;
        let model = mjcf::parse(get_scene_xml(&attributes)?).within("`model_file`")?;

        let [state_count, width] = states.shape("a row for each state")?;
        let max_states =
            MAX_STATES.min(MAX_GEOM_STATES / model.geoms.len().max(model.bodies.len()));
        if state_count > max_states {
            return Err(invalid!(
                "it has {state_count} states, and the limit for a scene of this size is {max_states}"
            ));
        }
        let fits = width == 1 + model.widths().iter().sum::<usize>();
        let rows = if fits { states.numbers(0..state_count)? } else { Vec::new() };
        let motion = Motion::new(model, rows, width).map_err(|error| invalid!("{error}"))?;

        let mut warnings = Vec::new();
        if !states.is(&DType::F64) {
            let text = "Its states are not 64-bit floats. They were judged as stored, but rounding can make or break a contact.";
            warnings.push(("state_precision".into(), text.into()));
        }
        let step_counts = StepCounts::read(group, &attributes);
        let has_final_state = step_counts.has_final_state(state_count);
        let action_count = state_count - usize::from(has_final_state);
        Ok(Self {
            motion,
            claim: read_claim(group, &attributes, action_count, &mut warnings),
            last_action: read_last_action(group, state_count),
            has_final_state,
            length_mismatch: step_counts.describe_mismatch(state_count),
            has_pictures: pictures::are_in(group),
            warnings,
        })
    }
}

/// The MJCF text in the attribute `model_file`.
pub(super) fn get_scene_xml(attributes: &Attributes) -> Result<&str> {
    match attributes.text("model_file") {
        None => Err(invalid!(
            "it has no `model_file` that is text, so its states cannot be placed in a scene"
        )),
        Some(name) if !name.contains('<') && name.trim_end().ends_with(".xml") => Err(invalid!(
            "`model_file` is a file name ({name:.80}), not the scene's XML; store that file's contents in the attribute"
        )),
        Some(xml) => Ok(xml),
    }
}

/// The number of steps according to everything in a demo except `states`.
struct StepCounts {
    action_count: Option<usize>,
    /// The largest count, and the dataset or attribute that gives it.
    largest: Option<(usize, &'static str)>,
}

impl StepCounts {
    fn read(group: &Group, attributes: &Attributes) -> Self {
        let count_rows = |name| Array::open(group, name).ok()??.lengths.first().copied();
        let action_count = count_rows("actions");
        let counts = [
            (attributes.count("num_samples"), "num_samples"),
            (count_rows("dones"), "dones"),
            (count_rows("rewards"), "rewards"),
            (action_count, "actions"),
        ];
        let counts = counts.into_iter().filter_map(|(count, name)| Some((count?, name)));
        Self { action_count, largest: counts.max_by_key(|&(count, _)| count) }
    }

    /// Whether `states` ends with the state after the last action. LIBERO's own scripts omit it.
    fn has_final_state(&self, state_count: usize) -> bool {
        self.action_count == Some(state_count - 1)
            && self.largest.is_some_and(|(count, _)| count < state_count)
    }

    fn describe_mismatch(&self, state_count: usize) -> Option<String> {
        let surplus = self.largest.filter(|&(count, _)| count > state_count);
        let deficit = self.action_count.filter(|&count| count < state_count - 1);
        let (count, name) = surplus.or(deficit.map(|count| (count, "actions")))?;
        Some(format!("`states` has length {state_count}, but `{name}` gives a length of {count}"))
    }
}

/// The `success` attribute if there is one, and otherwise the last reward.
fn read_claim(
    group: &Group,
    attributes: &Attributes,
    action_count: usize,
    warnings: &mut Vec<(String, String)>,
) -> Option<Claim> {
    let malformed = Claim { is_garbled: true, ..Claim::default() };
    let reward_claim = read_reward_claim(group, action_count).unwrap_or_else(|error| {
        let text = format!("Its rewards make no claim that can be read: {error}.");
        warnings.push(("rewards".into(), text));
        Some(malformed)
    });
    if !attributes.contains("success") {
        return reward_claim;
    }
    let Some(success) = attributes.get_bool("success") else {
        let text = "Its `success` attribute is not a boolean, 0 or 1.";
        warnings.push(("unread_claim".into(), text.into()));
        return Some(malformed);
    };
    let has_earlier_success =
        reward_claim.is_some_and(|claim| claim.has_earlier_success || claim.success == Some(true));
    Some(Claim { success: Some(success), has_earlier_success, ..Claim::default() })
}

fn read_reward_claim(group: &Group, action_count: usize) -> Result<Option<Claim>> {
    let Some(rewards) = Array::open(group, "rewards")? else { return Ok(None) };
    if rewards.lengths != [action_count] && rewards.lengths != [action_count, 1] {
        return Err(invalid!(
            "`rewards` has the shape {:?}; expected [{action_count}]",
            rewards.lengths
        ));
    }
    match &rewards.numbers(0..action_count)?[..] {
        [earlier @ .., last @ (0.0 | 1.0)] => Ok(Some(Claim {
            success: Some(*last == 1.0),
            has_earlier_success: earlier.contains(&1.0),
            ..Claim::default()
        })),
        _ => Err(invalid!("the last is neither 0 nor 1")),
    }
}

/// The translation and rotation of the action that follows the last state, if it is readable.
fn read_last_action(group: &Group, state_count: usize) -> Option<[f64; 6]> {
    let actions =
        Array::open(group, "actions").ok()?.filter(|array| array.lengths == [state_count, 7])?;
    let last = actions.numbers(state_count - 1..state_count).ok()?;
    last.first_chunk()
        .copied()
        .filter(|action: &[f64; 6]| action.iter().all(|number| number.is_finite()))
}
