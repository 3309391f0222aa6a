//! Goals as goals.json has them, which is also how a pickled goal comes out.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::value::RawValue;
use sim_core::real::{Commands, Errand, Goal, GoalType, Mode, Object, Push};
use sim_core::scene::{DQuat, DVec3, Pose};

use super::episode_file::commands;
use super::{GoalSet, LargeArray};
use crate::episode::Origin;
use crate::error::{Result, Within, invalid};
use crate::json::{self, Label, Number, Whole};
use crate::limits::MAX_GOALS;

const POSE_ORDER: &str = "x y z qx qy qz qw";
const MAX_METRES: f64 = 1e3;

#[derive(Deserialize)]
pub struct GoalEntry {
    #[serde(rename = "type", alias = "challenge")]
    kind: GoalType,
    initial_state: BTreeMap<Object, Vec<Number>>,
    final_state: BTreeMap<Object, Vec<Number>>,
    retina: Option<Box<RawValue>>,
    retina_before: Option<Box<RawValue>>,
    trial: Option<Label>,
    file: Option<String>,
    run: Option<Label>,
    control_mode: Option<Mode>,
    steps: Option<Whole>,
    goals_file: Option<String>,
    goal_index: Option<Whole>,
    macro_actions: Option<Vec<MacroAction>>,
}

#[derive(Deserialize)]
struct MacroAction {
    start_step: Whole,
    from: [Number; 2],
    to: [Number; 2],
}

#[derive(Deserialize)]
struct Document {
    pose_order: Option<String>,
    #[serde(alias = "goals")]
    trials: Vec<GoalEntry>,
}

/// What a goals.json says of one trial.
pub struct Listing {
    pub goal: Goal,
    pub trial: Option<String>,
    /// With `/` between its parts.
    pub file: Option<String>,
    pub run: Option<String>,
    pub mode: Option<Mode>,
    pub steps: Option<u32>,
    /// Its name alone.
    pub goals_file: Option<String>,
    pub goal_index: Option<usize>,
    pub commands: Option<Commands>,
}

impl Listing {
    pub fn of(goal: Goal) -> Self {
        Self {
            goal,
            trial: None,
            file: None,
            run: None,
            mode: None,
            steps: None,
            goals_file: None,
            goal_index: None,
            commands: None,
        }
    }

    pub fn name(&self) -> Option<&str> {
        self.trial.as_deref().or(self.file.as_deref())
    }
}

/// The goals, and what is said of each one's trial.
pub fn read(text: &[u8], origin: &Origin, is_pickled: bool) -> Result<(GoalSet, Vec<Listing>)> {
    let entries = match text.trim_ascii_start().starts_with(b"[") {
        true => json::parse_file(text)?,
        false => match json::parse_file(text)? {
            Document { pose_order: Some(order), .. }
                if !order
                    .split([' ', ','])
                    .filter(|part| !part.is_empty())
                    .eq(POSE_ORDER.split(' ')) =>
            {
                return Err(invalid!(
                    "its `pose_order` is {order:?}, and poses are read only as {POSE_ORDER:?}"
                ));
            }
            document => document.trials,
        },
    };
    if entries.is_empty() || entries.len() > MAX_GOALS {
        return Err(invalid!("it has {} goals, where 1 to {MAX_GOALS} belong", entries.len()));
    }
    let lists_trials = entries.iter().any(|entry| entry.trial.is_some() || entry.file.is_some());
    let mut set = GoalSet {
        origin: origin.clone(),
        is_pickled,
        lists_trials,
        goals: Vec::new(),
        pictures: Vec::new(),
    };
    let mut listings = Vec::new();
    for (at, entry) in entries.into_iter().enumerate() {
        let picture = |raw: &Option<Box<RawValue>>| {
            serde_json::from_str::<LargeArray>(raw.as_ref()?.get()).ok().filter(|_| is_pickled)
        };
        set.pictures.push([&entry.retina_before, &entry.retina].map(picture));
        listings.push(entry.into_listing().within(format_args!("goal {at}"))?);
    }
    set.goals = listings.iter().map(|listing| listing.goal.clone()).collect();
    Ok((set, listings))
}

impl GoalEntry {
    pub fn goal(&self) -> Result<Goal> {
        if self.initial_state.is_empty() || !self.initial_state.keys().eq(self.final_state.keys()) {
            return Err(invalid!(
                "`initial_state` and `final_state` do not have the same objects, or have none"
            ));
        }
        let errand = |((&object, start), target): ((&Object, &Vec<_>), &Vec<_>)| {
            let start =
                pose(start, None).within(format_args!("`initial_state.{}`", object.name()))?;
            // The running environment cuts a target to its position.
            let target = pose(target, Some(start.rotation))
                .within(format_args!("`final_state.{}`", object.name()))?;
            Ok(Errand { object, start, target })
        };
        let errands = self.initial_state.iter().zip(self.final_state.values()).map(errand);
        Ok(Goal { kind: self.kind, errands: errands.collect::<Result<_>>()? })
    }

    fn into_listing(self) -> Result<Listing> {
        let path = |text: &String| text.replace('\\', "/").trim_start_matches("./").to_owned();
        Ok(Listing {
            goal: self.goal()?,
            trial: self.trial.map(String::from),
            file: self.file.as_ref().map(path),
            run: self.run.map(String::from),
            mode: self.control_mode,
            steps: self.steps.map(|steps| steps.0),
            goals_file: self
                .goals_file
                .as_ref()
                .map(path)
                .and_then(|path| Some(path.rsplit('/').next()?.to_owned())),
            goal_index: self.goal_index.map(|index| index.0 as usize),
            commands: match self.macro_actions {
                // An empty list under another mode says only that there were none.
                Some(actions)
                    if !actions.is_empty() || self.control_mode == Some(Mode::MacroAction) =>
                {
                    pushes(&actions).within("`macro_actions`")?
                }
                _ => None,
            },
        })
    }
}

/// The arm is at home before the first, and goes home after the last.
fn pushes(actions: &[MacroAction]) -> Result<Option<Commands>> {
    let home = |step: u32| [step.into(), f64::NAN, f64::NAN, f64::NAN, f64::NAN];
    let row = |MacroAction { start_step, from, to }: &MacroAction| {
        [start_step.0.into(), from[0].0, from[1].0, to[0].0, to[1].0]
    };
    let before = actions.first().is_none_or(|first| first.start_step.0 > 0).then(|| home(0));
    let after = actions.last().map(|last| home(last.start_step.0.saturating_add(Push::STEPS)));
    let rows: Vec<_> = before.into_iter().chain(actions.iter().map(row)).chain(after).collect();
    commands(Mode::MacroAction, rows.as_flattened(), u32::MAX)
}

fn pose(numbers: &[Number], usual: Option<DQuat>) -> Result<Pose> {
    let numbers: Vec<_> = numbers.iter().map(|number| number.0).collect();
    let rotation = match (numbers.len(), usual) {
        (7, _) => DQuat::from_slice(&numbers[3..]),
        (3, Some(usual)) => usual,
        (count, _) => return Err(invalid!("it has {count} numbers, not the 7 of {POSE_ORDER}")),
    };
    let is_sound = numbers.iter().all(|number| number.abs() < MAX_METRES)
        && (0.8..1.2).contains(&rotation.length_squared());
    is_sound
        .then(|| Pose { position_m: DVec3::from_slice(&numbers), rotation })
        .ok_or_else(|| invalid!("it is not a position in metres and a unit quaternion"))
}
