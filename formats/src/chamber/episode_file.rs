//! A chamber episode in Recount's episode file. `docs/sea-files.md` describes it.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;
use serde_json::value::RawValue;
use sim_core::chamber::scene::{MAX_STEPS, WIDTH};
use sim_core::chamber::{Act, Intervention, Log, Object, Rules, Scheme, Site, Status};
use sim_core::scene::{DQuat, DVec3, Pose};

use super::{Declared, Evidence, Phase, Record, Service};
use crate::episode::{Claim, Content, Episode, Item, Origin};
use crate::episode_file::{check_version, warn_of_misnamed_claim};
use crate::error::{Result, Within, invalid};
use crate::json::{self, Label, Number, NumberOrFlag, Whole};
use crate::limits::{MAX_CHAMBER_STATES, MAX_INTERVENTIONS};
use crate::npz::Npz;
use crate::own_world::{self, HashEntries, SeedEntry};
use crate::rows::{self, Rows};

pub const BENCHMARK: &str = "sea_chamber";

type Column = Option<Vec<NumberOrFlag>>;

#[derive(Deserialize)]
struct Entry {
    format_version: Option<Whole>,
    id: Option<Label>,
    #[serde(alias = "team")]
    entrant: Option<Label>,
    phase: Option<Phase>,
    seed: Option<Whole>,
    settings: Option<Value>,
    rule_sheet: Option<String>,
    termination: Option<String>,
    declared: Option<BTreeMap<String, Value>>,
    interventions: Option<Vec<InterventionEntry>>,
    claimed: Option<Box<RawValue>>,
    #[serde(rename = "claim", alias = "claims", alias = "Claimed")]
    misnamed_claim: Option<IgnoredAny>,

    engine: Option<Box<RawValue>>,
    unit: Option<Box<RawValue>>,
    actions: Option<Box<RawValue>>,
    states: Rows,
    hashes: Option<HashEntries>,

    site: Option<Site>,
    time: Column,
    lid: Rows,
    component: Rows,
    replacement: Rows,
    tool: Rows,
    lid_angle: Column,
    gripper: Rows,
    fingers: Rows,
    wiping: Column,
}

#[derive(Deserialize)]
struct InterventionEntry {
    time: Number,
    until: Option<Number>,
    #[serde(rename = "move")]
    moved: Option<Object>,
    to: Option<[f32; 7]>,
    skip: Option<String>,
}

#[derive(Deserialize)]
#[serde(expecting = "an object with score, success or milestones", deny_unknown_fields)]
struct Claimed {
    score: Option<Whole>,
    success: Option<bool>,
    milestones: Option<BTreeMap<String, Mark>>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected true, false or a status such as robot_achieved")]
enum Mark {
    Flag(bool),
    Status(Status),
}

/// An error may follow the episode, if only its claim is at fault.
pub fn read(
    text: &[u8],
    npz: Option<Npz>,
    (origin, default_id): (&Origin, &str),
    rules: &Rules,
    emit: &mut dyn FnMut(Item),
) -> Result<()> {
    let mut entry: Entry = json::parse(text)?;
    check_version(entry.format_version)?;
    let interventions = interventions(entry.interventions.take().unwrap_or_default())?;
    let has_times = entry.time.is_some() || npz.is_some_and(|npz| npz.has("time"));
    let (evidence, seed) = match entry.engine.is_some() && !has_times {
        true => entry
            .record(npz, interventions)
            .map(|it| (it.seed, it))
            .map(|(seed, it)| (Evidence::Actions(it), Some(seed)))?,
        false => (
            Evidence::States(Box::new(entry.log(npz, interventions)?), None),
            entry.seed.map(|it| it.0),
        ),
    };
    let warnings =
        Vec::from_iter(warn_of_misnamed_claim(entry.misnamed_claim, entry.claimed.as_deref()));
    let claim = entry.claimed.map(|raw| claim(&raw)).transpose().within("`claimed`");
    let entrant = entry.entrant.map(String::from);
    let text_of = |value: Value| value.as_str().map_or_else(|| value.to_string(), String::from);
    let declared = Declared {
        team: entrant
            .clone()
            .or_else(|| Some(super::place_of(origin)?.to_string()))
            .unwrap_or_else(|| "Unnamed team".into()),
        is_run_folder: false,
        phase: entry.phase.unwrap_or_default(),
        seed,
        settings: entry.settings.map(|it| it.to_string()),
        rule_sheet: entry.rule_sheet,
        termination: entry.termination,
        conditions: entry
            .declared
            .into_iter()
            .flatten()
            .map(|(name, value)| (name, text_of(value)))
            .collect(),
    };
    if matches!(evidence, Evidence::Actions(_)) && declared.phase == Phase::Physical {
        return Err(invalid!("it is of our simulated world, so its `phase` cannot be physical"));
    }
    emit(Item::Episode(Box::new(Episode {
        origin: origin.clone(),
        id: entry.id.map_or_else(|| default_id.to_owned(), String::from),
        task: None,
        entrant,
        claim: *claim.as_ref().unwrap_or(&Some(Claim { is_garbled: true, ..Claim::default() })),
        warnings,
        content: Content::Chamber(Box::new(Service {
            evidence,
            rules: rules.clone(),
            declared,
            has_read_error: false,
        })),
    })));
    claim.map(drop)
}

fn claim(raw: &RawValue) -> Result<Claim> {
    let Claimed { score, success, milestones } = json::parse(raw.get().as_bytes())?;
    let (names, mut points) = (Scheme::all_names(), [0; 6]);
    for (name, mark) in milestones.into_iter().flatten() {
        let at = names.iter().position(|own| own.eq_ignore_ascii_case(&name));
        let bit = 1 << at.ok_or_else(|| invalid!("{name:?} is no milestone"))?;
        match mark {
            Mark::Status(Status::NotChecked) => {}
            Mark::Status(status) => points[status as usize] |= bit,
            Mark::Flag(is_earned) => points[if is_earned { 0 } else { 5 }] |= bit,
        }
    }
    Ok(Claim { score: score.map(|it| it.0.into()), success, points, ..Claim::default() })
}

fn interventions(entries: Vec<InterventionEntry>) -> Result<Vec<Intervention>> {
    if entries.len() > MAX_INTERVENTIONS {
        return Err(invalid!(
            "it has {} interventions, and the limit is {MAX_INTERVENTIONS}",
            entries.len()
        ));
    }
    let names = Scheme::all_names();
    let read = |(at, entry): (usize, InterventionEntry)| {
        let span_secs = [entry.time.0, entry.until.unwrap_or(entry.time).0];
        let act =
            match (entry.moved, entry.skip) {
                _ if !(span_secs[0].is_finite()
                    && span_secs[1].is_finite()
                    && span_secs[0] <= span_secs[1]) =>
                {
                    Err("its `time` is not a number of seconds, or is after its `until`".into())
                }
                (Some(object), None) => Ok(Act::Move { object, to: entry.to }),
                (None, Some(name)) => (names.iter().find(|own| own.eq_ignore_ascii_case(&name)))
                    .map(|&name| Act::Skip(name.into()))
                    .ok_or(format!("{name:?} is no milestone")),
                _ => Err("it needs either `move`, with an object, or `skip`, with a milestone"
                    .to_owned()),
            };
        Ok(Intervention {
            span_secs,
            act: act.map_err(|cause| invalid!("`interventions[{at}]`: {cause}"))?,
        })
    };
    let mut all = entries.into_iter().enumerate().map(read).collect::<Result<Vec<_>>>()?;
    all.sort_by(|a, b| a.span_secs[0].total_cmp(&b.span_secs[0]));
    Ok(all)
}

impl Entry {
    fn record(&mut self, npz: Option<Npz>, interventions: Vec<Intervention>) -> Result<Record> {
        let unit = self
            .unit
            .take()
            .ok_or_else(|| invalid!("it has no `time`, so it needs a `unit` of our world"))?;
        let SeedEntry { seed } = json::parse(unit.get().as_bytes()).within("`unit`")?;
        let actions = self
            .actions
            .take()
            .map(|raw| json::parse(raw.get().as_bytes()))
            .transpose()
            .within("`actions`")?;
        let actions = own_world::actions(actions, npz)?;
        if actions.len() > MAX_STEPS as usize {
            return Err(invalid!(
                "it has {} actions, and our chamber ends after {MAX_STEPS}",
                actions.len()
            ));
        }
        let is_playable = |it: &Intervention| {
            it.span_secs[0] == it.span_secs[1]
                && (it.moved().is_none() || it.act.destination().is_some())
        };
        if !interventions.iter().all(is_playable) {
            return Err(invalid!(
                "in our chamber an intervention takes no time, and a move needs a `to` that is a pose within 10 m"
            ));
        }
        Ok(Record {
            engine: own_world::engine(self.engine.take())?,
            seed: seed.0,
            actions,
            tape: own_world::tape(self.states.take(), npz, WIDTH, self.hashes.take())?,
            interventions,
        })
    }

    fn log(&mut self, npz: Option<Npz>, interventions: Vec<Intervention>) -> Result<Log> {
        let as_rows = |column: Column| {
            column.map(|it| it.into_iter().map(|it| vec![Some(Number(it.0))]).collect())
        };
        let times_secs = rows::read("time", as_rows(self.time.take()), npz, 1, MAX_CHAMBER_STATES)?
            .unwrap_or_default();
        let is_rising =
            times_secs.is_sorted_by(|a, b| a < b) && times_secs.iter().all(|secs| secs.is_finite());
        if times_secs.is_empty() || !is_rising {
            return Err(invalid!("`time` is missing, or its seconds do not rise"));
        }
        // Gives a channel's width, which is the first of these that fits, and its numbers.
        let channel = |name: &str, own: Rows, widths: &[usize]| -> Result<(usize, Vec<f64>)> {
            let given = own
                .as_ref()
                .and_then(|rows| Some(rows.first()?.len()))
                .or_else(|| npz?.width(name));
            let width = given.filter(|it| widths.contains(it)).unwrap_or(widths[0]);
            let Some(numbers) = rows::read(name, own, npz, width, MAX_CHAMBER_STATES)? else {
                return Ok((width, Vec::new()));
            };
            if numbers.len() != width * times_secs.len() {
                return Err(invalid!(
                    "`{name}` has {} rows, and `time` has {}",
                    numbers.len() / width,
                    times_secs.len()
                ));
            }
            own_world::check_numbers(name, &numbers, width, own_world::MAX_NUMBER)
                .map(|()| (width, numbers))
        };
        let mut log = Log { site: self.site.unwrap_or_default(), ..Log::default() };
        super::site::validate_site(&log.site)?;
        let objects =
            [self.lid.take(), self.component.take(), self.replacement.take(), self.tool.take()];
        for (object, own) in Object::ALL.into_iter().zip(objects) {
            let (width, numbers) = channel(object.name(), own, &[7, 3])?;
            let pose = |(at, row): (usize, &[f64])| {
                let rotation =
                    if width == 7 { DQuat::from_slice(&row[3..]) } else { DQuat::IDENTITY };
                (0.8..1.2)
                    .contains(&rotation.length_squared())
                    .then(|| Pose {
                        position_m: DVec3::from_slice(row),
                        rotation: rotation.normalize(),
                    })
                    .ok_or_else(|| {
                        invalid!("`{}[{at}]` has a quaternion whose length is not 1", object.name())
                    })
            };
            log.poses[object as usize] =
                numbers.chunks(width).enumerate().map(pose).collect::<Result<_>>()?;
            log.has_rotations[object as usize] = width == 7 && !numbers.is_empty();
        }
        let (width, gripper) = channel("gripper", self.gripper.take(), &[4, 3])?;
        log.gripper_m = gripper.chunks(width).map(DVec3::from_slice).collect();
        log.openings_m = gripper.chunks(width).filter_map(|row| row.get(3).copied()).collect();
        let (_, fingers) = channel("fingers", self.fingers.take(), &[4])?;
        if let Some(at) = fingers.iter().position(|count| count.fract() != 0.0 || *count < 0.0) {
            return Err(invalid!("`fingers[{}]` is not four counts of fingers", at / 4));
        }
        log.fingers =
            [0, 1, 2, 3].map(|at| fingers.chunks(4).map(|row| row[at].min(2.0) as u8).collect());
        log.lid_angles_rad = channel("lid_angle", as_rows(self.lid_angle.take()), &[1])?.1;
        if log.lid_angles_rad.iter().any(|angle| angle.abs() > std::f64::consts::PI) {
            return Err(invalid!("`lid_angle` goes past π, so it is not in radians"));
        }
        log.is_wiping = channel("wiping", as_rows(self.wiping.take()), &[1])?
            .1
            .iter()
            .map(|&it| it != 0.0)
            .collect();
        let [first_secs, last_secs] = [times_secs[0], times_secs[times_secs.len() - 1]];
        if let Some(stray) = interventions
            .iter()
            .find(|it| it.span_secs[1] < first_secs - 1.0 || it.span_secs[0] > last_secs + 1.0)
        {
            return Err(invalid!(
                "an intervention is at {} s, and `time` runs from {first_secs} to {last_secs}",
                stray.span_secs[0]
            ));
        }
        Ok(Log { times_secs, interventions, ..log })
    }
}
