//! Episodes of Recount's own worlds, in the episode file. `docs/episode-file.md` describes them.

pub(crate) mod rollout;
pub mod writing;

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use sim_core::place::tabletop::{Action, Start, UnitId};
use sim_core::real::{Goal, GoalId};
use sim_core::robots::JOINTS;
use sim_core::tape::{ENGINE, Orders, Tape};

use crate::error::{Result, Within, invalid};
use crate::json::{self, Label, Whole};
use crate::limits::MAX_STATES;
use crate::npz::Npz;
use crate::rows::{self, Rows};

/// Far past any place in a room, and any angle of a joint.
pub(crate) const MAX_NUMBER: f64 = 1e3;
const MAX_ENGINE_CHARS: usize = 64;
const MAX_ERROR_CHARS: usize = 300;
/// The check under which a file's own `error` is told.
pub const MODEL_ERROR: &str = "model_error";

/// A pick-and-place episode that has yet to be run.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Rollout {
    pub engine: String,
    pub unit: UnitId,
    pub is_demonstration: bool,
    /// Sound, if it is there. With states, it is.
    pub start: Option<Start>,
    pub actions: Vec<Action>,
    /// Any states are those of every step from 0.
    pub tape: Tape,
}

/// What a trial of REAL 2020 adds to its log.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TrialRecord {
    pub engine: String,
    /// The file's own word for it.
    pub goal: Goal,
    pub drawn: Option<GoalId>,
    pub actions: Orders,
    /// Every row of the file, where the log is thinned.
    pub tape: Tape,
}

/// The seed that a drawing's demonstration and start are said to follow from.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Seeded {
    pub engine: String,
    pub seed: u32,
}

#[derive(Deserialize)]
#[serde(expecting = "an object with a seed")]
pub(crate) struct SeedEntry {
    pub seed: Whole,
}

pub(crate) type HashEntries = Vec<(Whole, String)>;

/// Other programs' files may have an `engine` too.
pub(crate) fn names_our_engine(raw: &RawValue) -> bool {
    raw.get().starts_with("\"recount")
}

/// As a warning.
pub(crate) fn model_error(raw: Option<Box<RawValue>>) -> Option<(String, String)> {
    let text: String = serde_json::from_str(raw?.get()).ok()?;
    Some((MODEL_ERROR.into(), text.chars().take(MAX_ERROR_CHARS).collect()))
}

/// It is quoted in reports.
pub(crate) fn engine(raw: Option<Box<RawValue>>) -> Result<String> {
    let raw = raw.ok_or_else(|| invalid!("`engine` is missing; this Recount's is {ENGINE:?}"))?;
    let name = String::from(json::parse::<Label>(raw.get().as_bytes()).within("`engine`")?);
    let is_plain = (1..=MAX_ENGINE_CHARS).contains(&name.len())
        && name.bytes().all(|byte| (b' '..=b'~').contains(&byte));
    is_plain.then_some(name).ok_or_else(|| {
        invalid!("`engine` is not a name of 1 to {MAX_ENGINE_CHARS} ASCII characters")
    })
}

pub(crate) fn hashes(entries: HashEntries) -> Result<Vec<(u32, u64)>> {
    if !entries.is_sorted_by(|a, b| a.0.0 < b.0.0) {
        return Err(invalid!("the steps of `hashes` do not rise"));
    }
    let hash = |(Whole(step), digits): (Whole, String)| {
        let hash = u64::from_str_radix(&digits, 16).ok().filter(|_| digits.len() == 16);
        Ok((step, hash.ok_or_else(|| invalid!("the hash of step {step} is not 16 hex digits"))?))
    };
    entries.into_iter().map(hash).collect()
}

/// The Panda's.
pub(crate) fn actions(own: Rows, npz: Option<Npz>) -> Result<Vec<Action>> {
    let numbers = rows::read("actions", own, npz, 7, MAX_STATES)?
        .ok_or_else(|| invalid!("`actions` is missing"))?;
    check_numbers("actions", &numbers, 7, f32::MAX.into())?;
    Ok(numbers.as_chunks().0.iter().map(|action| action.map(|it| it as f32)).collect())
}

/// From any states, which are those of every step from 0.
pub(crate) fn tape(
    states: Rows,
    npz: Option<Npz>,
    width: usize,
    entries: Option<HashEntries>,
) -> Result<Tape> {
    let states = rows::read("states", states, npz, width, MAX_STATES)?.unwrap_or_default();
    check_numbers("states", &states, width, MAX_NUMBER)?;
    let is_unit =
        |pose: &[f64; 7]| (0.8..1.2).contains(&pose[3..].iter().map(|it| it * it).sum::<f64>());
    if let Some(row) =
        states.chunks(width).position(|row| !row[JOINTS..].as_chunks().0.iter().all(is_unit))
    {
        return Err(invalid!("`states[{row}]` has a quaternion whose length is not 1"));
    }
    Ok(Tape {
        steps: (0..(states.len() / width) as u32).collect(),
        states: states.into_iter().map(|it| it as f32).collect(),
        hashes: hashes(entries.unwrap_or_default())?,
    })
}

pub(crate) fn check_numbers(name: &str, numbers: &[f64], width: usize, most: f64) -> Result<()> {
    match numbers.iter().position(|number| number.is_nan() || number.abs() > most) {
        Some(at) => Err(invalid!(
            "`{name}[{}][{}]` is {:?}, where a finite number of a sane size belongs",
            at / width,
            at % width,
            numbers[at]
        )),
        None => Ok(()),
    }
}
