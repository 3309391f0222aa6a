//! Holds score.json and manifest.json to their own sums, to each other and to the events.

use formats::chamber::official::{Event, ScoreFile, Tally};
use sim_core::chamber::{self, Scheme};

use super::{AGREEMENT, Recount, STEP_SECS, SUMS, TIMES, WIPES};
use crate::part::{Level, Remark};

impl Recount<'_> {
    pub(super) fn check_sums(&mut self, name: &str, score: &ScoreFile) {
        let mut equal = |field: &str, given: Option<f64>, own: usize| {
            self.faults.extend(given.filter(|&given| given != own as f64).map(|given| {
                (SUMS, format!("{name} gives `{field}` as {given}, where its points make {own}."))
            }));
        };
        equal("max_score", score.max_score, self.points.len());
        let of_events = self
            .points
            .iter()
            .zip(&self.earned_secs)
            .map(|(point, secs)| (point.name.to_owned(), secs.is_some()));
        let of_events = self.files.has_events.then(|| of_events.collect());
        let Some(flags) = score.points.as_ref().or(of_events.as_ref()) else { return };
        let has = |point: &&chamber::Milestone| flags.get(point.name) == Some(&true);
        let of_stage =
            |stage: usize| self.points.iter().filter(move |point| point.subtask == stage);
        let complete: Vec<_> = (0..6)
            .filter(|&stage| of_stage(stage).all(|it| has(&it)))
            .map(|stage| Scheme::STAGES[stage])
            .collect();
        let (total, counted) = (self.points.iter().filter(has).count(), |tally: &Option<Tally>| {
            tally.as_ref().map(|it| it.0 as f64)
        });
        equal("process_score", score.process_score, total);
        equal("success", score.success.map(f64::from), usize::from(total == self.points.len()));
        equal(
            "wipe_faces_completed",
            counted(&score.wipe_faces_completed),
            self.points[WIPES].iter().filter(has).count(),
        );
        equal("completed_stages", counted(&score.completed_stages), complete.len());
        for (stage, title) in Scheme::STAGES.into_iter().enumerate() {
            equal(
                title,
                score.stage_scores.as_ref().map(|it| it.get(title).copied().unwrap_or(0.0)),
                of_stage(stage).filter(has).count(),
            );
        }
        let mut named = score.completed_stages.iter().flat_map(|it| it.1.iter().flatten());
        let stranger = named.find(|stage| !complete.contains(&stage.as_str()));
        let stranger = stranger.or(flags
            .iter()
            .find(|(own, flag)| **flag && self.points.iter().all(|it| it.name != *own))
            .map(|(own, _)| own));
        self.faults.extend(stranger.map(|own| {
            (SUMS, format!("{name} counts {own:?}, which its 13 points do not bear out."))
        }));
    }

    pub(super) fn check_score_against_events(
        &mut self,
        name: &str,
        score: &ScoreFile,
        finished: Option<&Event>,
    ) {
        let files = self.files;
        if !files.has_events {
            return;
        }
        for at in (0..self.points.len()).filter(|_| score.points.is_some()) {
            let point = self.points[at].name;
            let is_given =
                score.points.as_ref().is_some_and(|flags| flags.get(point) == Some(&true));
            self.require(AGREEMENT, is_given == self.earned_secs[at].is_some(), || {
                format!(
                    "{point} is earned in {} only.",
                    if is_given { name } else { "events.jsonl" }
                )
            });
        }
        let steps = files.actions.len() as u64;
        self.require(
            AGREEMENT,
            score.episode_steps.is_none_or(|own| own.abs_diff(steps) <= 1),
            || {
                format!(
                    "{name} has {} steps, and events.jsonl {steps}.",
                    score.episode_steps.unwrap_or_default()
                )
            },
        );
        let secs = steps as f64 * self.step_secs;
        let is_timely = score
            .episode_sim_time_s
            .is_none_or(|own| (own - secs).abs() <= self.step_secs + self.slack_secs(secs));
        self.require(TIMES, is_timely, || {
            format!(
                "{name} ends at {} s, and its actions at {secs:.2} s.",
                score.episode_sim_time_s.unwrap_or_default()
            )
        });
        let reasons =
            score.end_reason.as_ref().zip(finished.and_then(|event| event.reason.as_ref()));
        self.require(AGREEMENT, reasons.is_none_or(|(own, told)| own == told), || {
            format!("{name} and events.jsonl give different reasons for the end.")
        });
        let by_flags = match (score.terminated, score.truncated) {
            (Some(true), Some(true)) => Some("terminated_and_truncated"),
            (Some(true), Some(false)) => Some("terminated"),
            (Some(false), Some(true)) => Some("truncated"),
            _ => None,
        };
        let is_of_flags =
            |reason: &&str| reason.starts_with("terminated") || *reason == "truncated";
        let reason =
            score.end_reason.as_deref().filter(is_of_flags).filter(|_| score.terminated.is_some());
        self.require(AGREEMENT, reason.is_none() || reason == by_flags, || {
            format!("The `end_reason` of {name} is not what its flags say.")
        });
    }

    pub(super) fn check_manifest(&mut self, has_finished: bool, remarks: &mut Vec<Remark>) {
        let files = self.files;
        let mut warn = |text: String| remarks.push(Remark::new(Level::Warning, "sea_files", text));
        if files.has_torn_line {
            warn("The last line of events.jsonl is cut short, and was left out.".into());
        }
        let Some(manifest) = &files.manifest else {
            return warn("It has no manifest.json.".into());
        };
        let is_complete = manifest.status == "complete";
        let scores = manifest.score.as_ref().zip(files.score.as_ref());
        self.require(AGREEMENT, scores.is_none_or(|(own, other)| own == other), || {
            "manifest.json and score.json hold different scores.".into()
        });
        self.require(AGREEMENT, !is_complete || has_finished || !files.has_events, || {
            "manifest.json calls it complete, but its events never finish.".into()
        });
        let steps = files.actions.len() as u64;
        let is_counted = !is_complete
            || !files.has_events
            || manifest.recorded_steps.is_none_or(|own| own.abs_diff(steps) <= 1);
        self.require(AGREEMENT, is_counted, || {
            format!(
                "manifest.json has {} steps, and events.jsonl {steps}.",
                manifest.recorded_steps.unwrap_or_default()
            )
        });
        let ids = [manifest.env_id, files.score.as_ref().and_then(|it| it.env_id), files.env_id];
        self.require(AGREEMENT, ids.iter().flatten().min() == ids.iter().flatten().max(), || {
            "Its files and its folder name different environments.".into()
        });
        let step_secs = manifest.step_seconds.zip(files.run_step_secs);
        self.require(
            AGREEMENT,
            step_secs.is_none_or(|(own, run)| (own - run).abs() < 1e-6),
            || "manifest.json and run.json have different steps.".into(),
        );
        if (self.step_secs - STEP_SECS).abs() > 1e-6 {
            warn(format!("Its step is {} s, and the published one {STEP_SECS} s.", self.step_secs));
        }
        if is_complete && files.score.is_none() {
            warn("It is complete, but its score.json is absent.".into());
        }
        // One frame precedes the first step, and a wall-clock timeout adds a closing one.
        let frame_counts = steps..=steps + 2;
        for (camera, video) in manifest.videos.iter().flatten() {
            match video
                .frames
                .filter(|frames| is_complete && files.has_events && !frame_counts.contains(frames))
            {
                _ if !files.videos.iter().any(|own| video.file.ends_with(own)) => {
                    warn(format!("The video of {camera} is absent."))
                }
                Some(frames) => warn(format!(
                    "The video of {camera} is said to have {frames} frames, for {steps} steps."
                )),
                None => {}
            }
        }
    }
}
