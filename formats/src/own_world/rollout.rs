//! Reading a pick-and-place episode.

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;
use sim_core::place::tabletop::{Group, Start, UnitId};
use sim_core::robots::JOINTS;

use super::{HashEntries, Rollout};
use crate::episode::{Content, Episode, Item, Origin};
use crate::episode_file::{check_version, read_claim, warn_of_misnamed_claim};
use crate::error::{Result, Within, invalid};
use crate::json::{self, Label, Whole};
use crate::npz::Npz;
use crate::rows::Rows;

pub const BENCHMARK: &str = "pick_and_place";

#[derive(Deserialize)]
struct Entry {
    format_version: Option<Whole>,
    rules_version: Option<Whole>,
    id: Option<Label>,
    entrant: Option<Label>,
    engine: Option<Box<RawValue>>,
    role: Option<Role>,
    unit: UnitEntry,
    actions: Rows,
    states: Rows,
    hashes: Option<HashEntries>,
    claimed: Option<Box<RawValue>>,
    #[serde(rename = "claim", alias = "claims", alias = "Claimed")]
    misnamed_claim: Option<IgnoredAny>,
    error: Option<Box<RawValue>>,
}

#[derive(Deserialize, PartialEq)]
#[serde(rename_all = "snake_case")]
enum Role {
    Attempt,
    Demonstration,
}

#[derive(Deserialize)]
#[serde(expecting = "an object with a seed and a perturbation")]
struct UnitEntry {
    seed: Whole,
    perturbation: Group,
    start: Option<Start>,
}

/// An error may follow the episode, if only its claim is at fault.
pub fn read(
    text: &[u8],
    npz: Option<Npz>,
    origin: &Origin,
    default_id: &str,
    emit: &mut dyn FnMut(Item),
) -> Result<()> {
    let entry: Entry = json::parse(text)?;
    check_version(entry.format_version)?;
    let UnitEntry { seed: Whole(seed), perturbation: group, start } = entry.unit;
    if start.as_ref().is_some_and(|start| !start.is_sound()) {
        return Err(invalid!(
            "`unit.start.things` is not an object, a destination and then other items, each once and on the table"
        ));
    }
    let has_states = entry.states.is_some() || npz.is_some_and(|npz| npz.has("states"));
    if has_states && start.is_none() {
        return Err(invalid!("it has `states`, but no `unit.start` to say what they are of"));
    }
    let width = start.as_ref().map_or(JOINTS, Start::width);
    let rollout = Rollout {
        engine: super::engine(entry.engine)?,
        unit: UnitId { seed, group },
        is_demonstration: entry.role == Some(Role::Demonstration),
        start,
        actions: super::actions(entry.actions, npz)?,
        tape: super::tape(entry.states, npz, width, entry.hashes)?,
    };
    let mut warnings = Vec::from_iter(super::model_error(entry.error));
    warnings.extend(warn_of_misnamed_claim(entry.misnamed_claim, entry.claimed.as_deref()));
    let (claim, unread) = read_claim(entry.claimed, entry.rules_version, &mut warnings);
    emit(Item::Episode(Box::new(Episode {
        origin: origin.clone(),
        id: entry.id.map_or_else(|| default_id.to_owned(), String::from),
        task: Some(group.name().into()),
        entrant: entry.entrant.map(String::from),
        claim,
        warnings,
        content: Content::Rollout(Box::new(rollout)),
    })));
    unread.within("`claimed`")
}
