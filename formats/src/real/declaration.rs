//! run.json: what an entrant or an organiser says of a run.

use serde::{Deserialize, Serialize};
use sim_core::real::{Mode, Object, Round};

use crate::error::{Result, invalid};
use crate::json::{self, Label, Number, Whole};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Declaration {
    pub run: Option<String>,
    pub entrant: Option<String>,
    pub round: Option<Round>,
    pub submission: Option<u32>,
    pub status: Status,
    pub control_mode: Option<Mode>,
    pub objects: Option<Vec<Object>>,
    pub fixed_wrist: bool,
    pub closed_gripper: bool,
    pub extra_observations: Option<bool>,
    pub home_interval_steps: Option<u32>,
    pub trial_steps: Option<u32>,
    pub intrinsic_steps: Option<f64>,
    pub intrinsic_hours: Option<f64>,
    pub extrinsic_hours: Option<f64>,
    pub baseline: bool,
    pub is_closed_source: bool,
    pub disqualified: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    #[default]
    Scored,
    Crashed,
    TimedOut,
}

/// A misspelt field would leave its rule unchecked, so it is refused.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    #[serde(rename = "benchmark")]
    _benchmark: Option<String>,
    #[serde(rename = "notes")]
    _notes: Option<serde::de::IgnoredAny>,
    format_version: Option<Whole>,
    run: Option<Label>,
    entrant: Option<Label>,
    round: Option<Label>,
    submission: Option<Whole>,
    status: Option<Status>,
    control_mode: Option<Mode>,
    objects: Option<Objects>,
    fixed_wrist: Option<bool>,
    closed_gripper: Option<bool>,
    extra_observations: Option<bool>,
    home_interval_steps: Option<Whole>,
    trial_steps: Option<Whole>,
    intrinsic_steps: Option<Number>,
    intrinsic_hours: Option<Number>,
    extrinsic_hours: Option<Number>,
    baseline: Option<bool>,
    open_source: Option<bool>,
    disqualified: Option<Reason>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected 1, 2 or 3, or a list of cube, tomato and mustard")]
enum Objects {
    Count(Whole),
    Names(Vec<Object>),
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected the reason, or true or false")]
enum Reason {
    Given(String),
    Flag(bool),
}

/// One declaration, or a list of them for the named runs of one folder.
pub fn read(text: &[u8]) -> Result<Vec<Declaration>> {
    let entries = if text.trim_ascii_start().starts_with(b"[") {
        json::parse_file(text)?
    } else {
        vec![json::parse_file(text)?]
    };
    let declarations =
        entries.into_iter().map(Entry::into_declaration).collect::<Result<Vec<_>>>()?;
    let names: std::collections::BTreeSet<_> = declarations.iter().map(|it| &it.run).collect();
    match names.len() == declarations.len() {
        true => Ok(declarations),
        false => Err(invalid!("two of its entries are about the same `run`")),
    }
}

impl Entry {
    fn into_declaration(self) -> Result<Declaration> {
        crate::episode_file::check_version(self.format_version)?;
        let amount = |name: &str, number: Option<Number>| match number {
            Some(Number(amount)) if !(0.0..f64::INFINITY).contains(&amount) => {
                Err(invalid!("`{name}` is {amount}, where a number from 0 up belongs"))
            }
            _ => Ok(number.map(|number| number.0)),
        };
        let round = |label: Label| {
            let text = String::from(label);
            match text
                .to_ascii_lowercase()
                .trim_start_matches("round")
                .trim_start_matches(['r', ' ', '_', '-'])
            {
                "1" => Ok(Round::First),
                "2" => Ok(Round::Second),
                "final" => Ok(Round::Final),
                _ => Err(invalid!("`round` is {text:?}, not 1, 2 or \"final\"")),
            }
        };
        let objects = |objects| match objects {
            Objects::Count(Whole(count @ 1..=3)) => Ok(Object::ALL[..count as usize].to_vec()),
            Objects::Count(Whole(count)) => Err(invalid!("`objects` is {count}, not 1, 2 or 3")),
            Objects::Names(names) => {
                Ok(Object::ALL.into_iter().filter(|object| names.contains(object)).collect())
            }
        };
        Ok(Declaration {
            run: self.run.map(String::from),
            entrant: self.entrant.map(String::from),
            round: self.round.map(round).transpose()?,
            submission: self.submission.map(|it| it.0),
            status: self.status.unwrap_or_default(),
            control_mode: self.control_mode,
            objects: self.objects.map(objects).transpose()?,
            fixed_wrist: self.fixed_wrist == Some(true),
            closed_gripper: self.closed_gripper == Some(true),
            extra_observations: self.extra_observations,
            home_interval_steps: self.home_interval_steps.map(|it| it.0),
            trial_steps: self.trial_steps.map(|it| it.0),
            intrinsic_steps: amount("intrinsic_steps", self.intrinsic_steps)?,
            intrinsic_hours: amount("intrinsic_hours", self.intrinsic_hours)?,
            extrinsic_hours: amount("extrinsic_hours", self.extrinsic_hours)?,
            baseline: self.baseline == Some(true),
            is_closed_source: self.open_source == Some(false),
            disqualified: self.disqualified.and_then(|reason| match reason {
                Reason::Given(reason) => Some(reason).filter(|reason| !reason.is_empty()),
                Reason::Flag(is_so) => is_so.then(|| "no reason is given".into()),
            }),
        })
    }
}
