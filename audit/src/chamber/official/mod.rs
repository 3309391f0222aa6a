//! Recounting an episode of the organisers' evaluator. Its points are counted from its events, and
//! everything else in its folder is held to those.

mod events;
mod summaries;

use formats::chamber::Service;
use formats::chamber::official::{Event, Files};
use sim_core::chamber::{self, Status};

use super::{Details, Milestone};
use crate::part::{Evidence, Level, Remark, Standing};

pub const CHECKS: [&str; 4] = ["sea_sums", "sea_order", "sea_times", "sea_agreement"];
const STEP_SECS: f64 = 0.02;
const WIPES: std::ops::Range<usize> = 5..10;
/// More would say nothing new.
const LISTED: usize = 12;

struct Recount<'a> {
    files: &'a Files,
    points: Vec<chamber::Milestone>,
    /// By point.
    earned_secs: Vec<Option<f64>>,
    step_secs: f64,
    /// By check.
    faults: Vec<(usize, String)>,
}

const SUMS: usize = 0;
const ORDER: usize = 1;
const TIMES: usize = 2;
const AGREEMENT: usize = 3;

pub fn recount(files: &Files, service: &Service, remarks: &mut Vec<Remark>) -> Standing {
    let points = service.rules.scheme.milestones();
    let step_secs = files
        .manifest
        .as_ref()
        .and_then(|it| it.step_seconds)
        .or(files.run_step_secs)
        .unwrap_or(STEP_SECS);
    let mut it = Recount {
        files,
        earned_secs: vec![None; points.len()],
        points,
        step_secs,
        faults: Vec::new(),
    };
    let finished = it.events("episode_finished").next();
    it.count_points();
    it.check_times();
    it.check_stages();
    let published = [
        ("score.json", files.score.as_ref()),
        ("manifest.json", files.manifest.as_ref().and_then(|it| it.score.as_ref())),
    ];
    if let Some((name, score)) =
        published.into_iter().find_map(|(name, score)| Some((name, score?)))
    {
        it.check_sums(name, score);
        it.check_score_against_events(name, score, finished);
    }
    it.check_manifest(finished.is_some(), remarks);
    remarks.extend(
        it.faults
            .drain(..)
            .take(LISTED)
            .map(|(check, text)| Remark::new(Level::Fault, CHECKS[check], text)),
    );
    if !files.has_events {
        return Standing::Unscored {
            reason: "it has no events.jsonl to count its points from".into(),
        };
    }

    let broken_off = ["simulator_error", "process_interrupted", "episode_interrupted"]
        .into_iter()
        .find_map(|kind| it.events(kind).next());
    let termination = match (finished, broken_off) {
        (Some(event), _) => event.reason.clone().unwrap_or_else(|| "finished".into()),
        (_, Some(event)) => event.reason.clone().unwrap_or_else(|| event.kind.clone()),
        _ => "crashed".into(),
    };
    let last_secs =
        files.events.iter().map(|(_, it)| it.sim_time_s).chain(files.actions.last().map(|it| it.2));
    let duration_secs = last_secs.flatten().fold(0.0, f64::max);
    if finished.is_none() {
        let text = format!(
            "It never finished ({termination}), and counts with the points that it had by {duration_secs:.2} s."
        );
        remarks.push(Remark::new(Level::Warning, "sea_unfinished", text));
    }
    it.drop_unopened();
    let earned = it.earned_secs.iter().flatten().count();
    if finished.is_some() && termination.starts_with("terminated") != (earned == it.points.len()) {
        let text = format!(
            "It ends as {termination} with {earned} points, though the published scorer terminates on all 13 and only then."
        );
        remarks.push(Remark::new(Level::Warning, "sea_files", text));
    }
    let milestones = it.points.iter().zip(&it.earned_secs).map(|(point, &time_secs)| {
        let is_open = point.gates.iter().all(|&gate| it.earned_secs[gate].is_some());
        Milestone {
            name: point.name.into(),
            title: point.title.into(),
            subtask: point.subtask + 1,
            status: match time_secs {
                Some(_) => Status::RobotAchieved,
                None if is_open => Status::Failed,
                None => Status::NotAttempted,
            },
            time_secs,
            note: (is_open && time_secs.is_none())
                .then(|| "open, but not earned; these files do not show how close it came".into()),
        }
    });
    let last_point = it
        .earned_secs
        .iter()
        .flatten()
        .copied()
        .reduce(f64::max)
        .map(|secs| (secs / step_secs).round() as usize);
    let details = Details {
        scheme: service.rules.scheme.name().into(),
        rule_sheet: None,
        score_range: [earned; 2],
        milestones: milestones.collect(),
        interventions: Vec::new(),
        unrecorded_jumps: 0,
        videos: files.videos.clone(),
        verdict: String::new(),
        duration_secs,
        termination,
    };
    details.into_score(Evidence::Recounted, service, last_point)
}

impl<'a> Recount<'a> {
    fn events(&self, kind: &'a str) -> impl Iterator<Item = &'a Event> + use<'a> {
        self.files.events.iter().map(|(_, event)| event).filter(move |event| event.kind == kind)
    }

    fn require(&mut self, check: usize, holds: bool, text: impl FnOnce() -> String) {
        self.faults.extend((!holds).then(|| (check, text())));
    }

    /// Times may have been rounded, or summed in 32 bits.
    fn slack_secs(&self, secs: f64) -> f64 {
        self.step_secs / 2.0 + 1e-3 * secs.abs()
    }
}
