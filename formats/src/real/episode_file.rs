//! A trial in Recount's episode file, as JSON or as an npz.

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;
use sim_core::real::{Commands, GoalId, LogBuilder, MAX_STEP, Mode, Object};
use sim_core::tape::{Orders, Tape};

use super::Logged;
use super::goals::GoalEntry;
use crate::episode::Claim;
use crate::error::{Result, Within, invalid};
use crate::json::{self, Label, Number, Whole};
use crate::npz::Npz;
use crate::own_world::{self, HashEntries, SeedEntry, TrialRecord};
use crate::rows::{self, Rows};

pub const BENCHMARK: &str = "real_2020";

#[derive(Deserialize)]
struct Entry {
    format_version: Option<Whole>,
    id: Option<Label>,
    run: Option<Label>,
    entrant: Option<Label>,
    control_mode: Option<Mode>,
    goal: Option<GoalEntry>,
    steps: Option<Vec<Number>>,
    joints: Rows,
    cube: Rows,
    tomato: Rows,
    mustard: Rows,
    actions: Rows,
    engine: Option<Box<RawValue>>,
    unit: Option<Box<RawValue>>,
    hashes: Option<Box<RawValue>>,
    claimed: Option<Box<RawValue>>,
    #[serde(rename = "claim", alias = "claims", alias = "Claimed")]
    misnamed_claim: Option<IgnoredAny>,
}

#[derive(Deserialize)]
#[serde(expecting = "an object with a score", deny_unknown_fields)]
struct Claimed {
    score: Option<Number>,
    /// A trial has none, so only null is taken.
    #[serde(rename = "success")]
    _success: Option<()>,
}

/// With the trial comes any error in its claim, which must not keep it out of its run.
pub fn read(text: &[u8], npz: Option<Npz>, default_id: &str) -> Result<(Logged, Result<()>)> {
    let entry: Entry = json::parse(text)?;
    crate::episode_file::check_version(entry.format_version)?;
    let array = |name, rows, width| rows::read(name, rows, npz, width, MAX_STEP as usize + 1);
    let engine =
        entry.engine.filter(|raw| own_world::names_our_engine(raw) || entry.hashes.is_some());
    let missing = |name| invalid!("`{name}` is missing");
    let steps = array(
        "steps",
        entry.steps.map(|steps| steps.into_iter().map(|step| vec![Some(step)]).collect()),
        1,
    )?
    .ok_or_else(|| missing("steps"))?;
    let mut parts =
        vec![("joints", 9, array("joints", entry.joints, 9)?.ok_or_else(|| missing("joints"))?)];
    let mut objects = Vec::new();
    for (object, rows) in Object::ALL.into_iter().zip([entry.cube, entry.tomato, entry.mustard]) {
        if let Some(poses) = array(object.name(), rows, 7)? {
            parts.push((object.name(), 7, poses));
            objects.push(object);
        }
    }
    if objects.is_empty() {
        return Err(missing("cube"));
    }
    if let Some((name, width, numbers)) =
        parts.iter().find(|(_, width, numbers)| numbers.len() != width * steps.len())
    {
        return Err(invalid!(
            "`{name}` has {} rows, and `steps` has {}",
            numbers.len() / width,
            steps.len()
        ));
    }
    let (mut log, mut row, mut tape) = (LogBuilder::new(objects), Vec::new(), Tape::default());
    for (at, &step) in steps.iter().enumerate() {
        row.clear();
        parts.iter().for_each(|(_, width, numbers)| row.extend(&numbers[at * width..][..*width]));
        let step = log.push(step, &row).map_err(|error| invalid!("row {at}: {error}"))?;
        if engine.is_some() {
            tape.steps.push(step);
            tape.states.extend(row.iter().map(|&number| number as f32));
        }
    }
    let log = log.finish().ok_or_else(|| invalid!("it has no rows"))?;

    let actions = match entry.control_mode {
        Some(mode) => {
            // A step alone means home.
            let mut rows = entry.actions;
            rows.iter_mut()
                .flatten()
                .filter(|row| row.len() == 1)
                .for_each(|row| row.resize(1 + mode.width(), None));
            array("actions", rows, 1 + mode.width())?.map(|numbers| (mode, numbers))
        }
        None if entry.actions.is_some() || npz.is_some_and(|npz| npz.has("actions")) => {
            return Err(invalid!("it has `actions`, but no `control_mode` to say what they are"));
        }
        None => None,
    };
    let commands =
        actions.as_ref().map(|(mode, numbers)| commands(*mode, numbers, log.last_step()));
    let commands = commands.transpose()?.flatten();
    let goal = entry.goal.map(|goal| goal.goal()).transpose().within("`goal`")?;
    let record = match (engine, &goal, actions) {
        (None, ..) => None,
        (engine, Some(goal), Some((mode, numbers)))
            if commands.as_ref().is_some_and(|it| it.is_whole) =>
        {
            let seed = entry.unit.map(|raw| json::parse::<SeedEntry>(raw.get().as_bytes()));
            let hashes = entry.hashes.map(|raw| json::parse::<HashEntries>(raw.get().as_bytes()));
            tape.hashes =
                own_world::hashes(hashes.transpose().within("`hashes`")?.unwrap_or_default())?;
            let id = |it: SeedEntry| GoalId {
                seed: it.seed.0,
                kind: goal.kind,
                objects: goal.errands.len(),
            };
            Some(Box::new(TrialRecord {
                engine: own_world::engine(engine)?,
                goal: goal.clone(),
                drawn: seed.transpose().within("`unit`")?.map(id),
                actions: orders(mode, &numbers),
                tape,
            }))
        }
        _ => {
            return Err(invalid!(
                "it names an `engine`, so it needs its `goal`, and its `actions` from step 0"
            ));
        }
    };
    let warnings = Vec::from_iter(crate::episode_file::warn_of_misnamed_claim(
        entry.misnamed_claim,
        entry.claimed.as_deref(),
    ));
    let claim = entry.claimed.map(|raw| claim(&raw)).transpose().within("`claimed`");
    let logged = Logged {
        run: entry.run.map(String::from),
        entrant: entry.entrant.map(String::from),
        mode: entry.control_mode,
        goal,
        record,
        warnings,
        claim: claim
            .clone()
            .map_or(Some(Claim { is_garbled: true, ..Claim::default() }), Option::flatten),
        ..Logged::new(&entry.id.map_or_else(|| default_id.to_owned(), String::from), log, commands)
    };
    Ok((logged, claim.map(drop)))
}

fn claim(raw: &RawValue) -> Result<Option<Claim>> {
    match json::parse::<Claimed>(raw.get().as_bytes())?.score {
        Some(Number(score)) if score.is_nan() => {
            Err(invalid!("`score` is NaN; write null to claim none"))
        }
        score => Ok(score.map(|score| Claim { score: Some(score.0), ..Claim::default() })),
    }
}

/// From rows that [`commands`] has taken.
fn orders(mode: Mode, numbers: &[f64]) -> Orders {
    let change = |row: &[f64]| {
        let command = row[1..].iter().filter(|number| !number.is_nan());
        (row[0] as u32, command.map(|&number| number as f32).collect())
    };
    Orders { mode, changes: numbers.chunks(1 + mode.width()).map(change).collect() }
}

/// From rows of a step and the command that holds from then on.
pub(super) fn commands(mode: Mode, numbers: &[f64], end_step: u32) -> Result<Option<Commands>> {
    let mut commands = Commands::new(mode);
    let mut before = -1.0;
    for (at, row) in numbers.chunks(1 + mode.width()).enumerate() {
        let (step, command) = (row[0], &row[1..]);
        if f64::from(step as u32) != step || step <= before {
            return Err(invalid!(
                "action {at} is at step {step}, where a whole number above that of the one before belongs"
            ));
        }
        let is_home = command.iter().all(|number| number.is_nan());
        if !is_home && !command.iter().all(|number| number.is_finite()) {
            return Err(invalid!("action {at} has a gap, or a number that is not finite"));
        }
        if (step as u32) < end_step {
            commands.push(step as u32, (!is_home).then_some(command));
        }
        before = step;
    }
    commands.is_whole = numbers.first() == Some(&0.0);
    Ok((!numbers.is_empty()).then_some(commands))
}
