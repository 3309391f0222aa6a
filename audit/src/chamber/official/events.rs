//! Counts the points of events.jsonl, and holds its events to their order and times.

use sim_core::chamber::Scheme;

use super::{AGREEMENT, ORDER, Recount, SUMS, TIMES, WIPES};

const MAX_SECS: f64 = 900.0;

impl Recount<'_> {
    pub(super) fn count_points(&mut self) {
        for event in self.events("score_point") {
            let name = event.point.as_deref().unwrap_or_default();
            match self.points.iter().position(|point| point.name == name) {
                Some(at) if self.earned_secs[at].is_none() => {
                    self.require(TIMES, event.sim_time_s.is_some(), || {
                        format!("The event for {name} has no time.")
                    });
                    self.earned_secs[at] = Some(event.sim_time_s.unwrap_or(0.0));
                }
                Some(_) => self.require(SUMS, false, || format!("The events give {name} twice.")),
                None => self.require(SUMS, false, || {
                    format!("The events give {name:?}, which is none of the 13 points.")
                }),
            }
        }
        for at in 0..self.points.len() {
            let (Some(secs), point) = (self.earned_secs[at], self.points[at].clone()) else {
                continue;
            };
            let gates = point.gates.iter().map(|&gate| {
                (self.earned_secs[gate].unwrap_or(f64::INFINITY), self.points[gate].name)
            });
            let (open_secs, gate) =
                gates.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or((0.0, "the start"));
            self.require(ORDER, open_secs <= secs, || {
                format!("{} is given at {secs} s, though {gate} was not yet earned.", point.name)
            });
            // The step that opens it already counts towards its hold.
            let has_time =
                open_secs > secs || secs - open_secs >= point.hold_secs - 1.5 * self.step_secs;
            self.require(TIMES, has_time, || {
                format!(
                    "{} needs {} s once it is open, and is given {:.2} s after {gate}.",
                    point.name,
                    point.hold_secs,
                    secs - open_secs
                )
            });
        }
        // The sponge is on one face at a time.
        let mut wipes: Vec<_> = WIPES
            .filter_map(|at| {
                Some((self.earned_secs[at]?, self.points[at].name, self.points[at].hold_secs))
            })
            .collect();
        wipes.sort_by(|a, b| a.0.total_cmp(&b.0));
        for [(first_secs, first, _), (next_secs, next, hold_secs)] in wipes.array_windows() {
            let has_time = next_secs - first_secs >= hold_secs - 1.5 * self.step_secs;
            self.require(TIMES, has_time, || {
                format!("{first} and {next} are too close together for each to have been held.")
            });
        }
    }

    /// A point that is given before it is open is no point.
    pub(super) fn drop_unopened(&mut self) {
        for (at, point) in self.points.iter().enumerate() {
            let was_open = |&secs: &f64| {
                point
                    .gates
                    .iter()
                    .all(|&gate| self.earned_secs[gate].is_some_and(|own| own <= secs))
            };
            self.earned_secs[at] = self.earned_secs[at].filter(was_open);
        }
    }

    pub(super) fn check_times(&mut self) {
        let files = self.files;
        let others = files.events.iter().map(|(line, event)| (*line, event.sim_time_s));
        let mut timed: Vec<_> = files
            .actions
            .iter()
            .map(|&(line, _, secs)| (line, secs))
            .chain(others)
            .filter_map(|(line, secs)| Some((line, secs?)))
            .collect();
        timed.sort_by_key(|(line, _)| *line);
        let backwards = timed
            .array_windows()
            .find(|[(_, secs), (_, next_secs)]| *next_secs < secs - 1.5 * self.step_secs);
        self.require(TIMES, backwards.is_none(), || {
            format!(
                "Time runs backwards at line {} of events.jsonl.",
                backwards.map_or(0, |[_, (line, _)]| *line)
            )
        });
        let end = files
            .events
            .iter()
            .find(|(_, event)| event.kind == "episode_finished")
            .map_or(usize::MAX, |it| it.0);
        let later = timed.iter().find(|(line, _)| *line > end);
        self.require(ORDER, later.is_none(), || {
            format!(
                "Line {} of events.jsonl comes after the episode has finished.",
                later.map_or(0, |it| it.0)
            )
        });
        // An action may be stamped with the time before it or after.
        let is_astray = |&(&(_, step, secs), due): &(&(usize, Option<u64>, Option<f64>), u64)| {
            step != Some(due)
                || secs.is_some_and(|secs| {
                    (secs - (due as f64 - 0.5) * self.step_secs).abs()
                        > self.step_secs / 2.0 + self.slack_secs(secs)
                })
        };
        let astray =
            files.actions.iter().zip(1..).find(is_astray).map(|(action, due)| (action.0, due));
        self.require(TIMES, astray.is_none(), || {
            let (line, due) = astray.unwrap_or_default();
            format!("Line {line} of events.jsonl is not action {due}, or is not at its time.")
        });
        let acted_secs = (files.actions.len() + 1) as f64 * self.step_secs;
        let late = timed.iter().find(|(_, secs)| {
            *secs > acted_secs.min(MAX_SECS + self.step_secs) + self.slack_secs(*secs)
        });
        self.require(TIMES, late.is_none(), || {
            format!("Line {} of events.jsonl is at {} s, after its last action or the limit of {MAX_SECS} s.", late.map_or(0, |it| it.0), late.map_or(0.0, |it| it.1))
        });
    }

    /// When a stage's last point was earned, if all were.
    fn stage_secs(&self, stage: usize) -> Option<f64> {
        let own =
            self.points.iter().zip(&self.earned_secs).filter(|(point, _)| point.subtask == stage);
        own.map(|(_, secs)| *secs).try_fold(0.0, |last: f64, secs| Some(last.max(secs?)))
    }

    pub(super) fn check_stages(&mut self) {
        let is_whole = self.events("episode_finished").next().is_some();
        for (stage, name) in Scheme::STAGES.into_iter().enumerate() {
            let told =
                self.events("stage_completed").find(|event| event.stage.as_deref() == Some(name));
            let agrees = match (told, self.stage_secs(stage)) {
                (Some(event), Some(secs)) => {
                    event.sim_time_s.is_none_or(|own| (own - secs).abs() <= self.slack_secs(0.0))
                }
                (None, Some(_)) => !is_whole,
                (told, None) => told.is_none(),
            };
            self.require(AGREEMENT, agrees, || format!("The events complete the stage “{name}” at another time than its points do, or only one of them does."));
        }
    }
}
