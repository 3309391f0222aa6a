//! Scoring one trial from its logged poses.

use formats::Claim;
use formats::real::Trial;
use serde::{Deserialize, Serialize};
use sim_core::real::score::term;
use sim_core::real::{Errand, Goal, GoalType, Object, Reset, STEP_SECS, Settings, resets};
use sim_core::scene::screening::MAX_BLIND_SECS;
use sim_core::scene::{Motion, Pose, Track};

use crate::claim::{CHECK, ClaimStatus, SCORE_TOLERANCE, SPARSE_RECORD};
use crate::part::{self, Evidence, Level, Remark, Score, Standing};
use crate::scene::{length_text, screening};
use crate::simulation::Simulation;
use crate::words::{beside, count, listed, thousands};

pub const RESET: &str = "object_reset";
pub(super) const CUT_BY_RULE_SHEET: &str = "the rule sheet ends the trial before the log ends";
/// A reset that adds less to an object's term made no difference.
const MIN_HELP: f64 = 0.005;
const LISTED_RESETS: usize = 10;
const TRAIL_STEP_M: f64 = 0.015;
const MAX_TRAIL_POINTS: usize = 400;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Details {
    pub kind: GoalType,
    pub scored_step: u32,
    /// Whether the log stops before the trial's end.
    pub is_provisional: bool,
    /// Whether a rule sheet ends the trial before its log ends.
    pub is_cut_by_rule_sheet: bool,
    pub standing_still: f64,
    pub objects: Vec<ObjectScore>,
    pub resets: Vec<ResetDetails>,
    /// Those between rows that are too far apart to screen.
    pub unscreened_steps: u32,
    pub verdict: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ObjectScore {
    pub object: Object,
    pub distance_m: f64,
    pub term: f64,
    pub end: Pose,
    /// Its x and y on the way, and whether it travelled there.
    pub trail_mm: Vec<(i16, i16, bool)>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ResetDetails {
    pub object: Object,
    pub step: u32,
    pub helped: bool,
}

impl Details {
    pub fn outcome(&self) -> &'static str {
        if self.is_provisional { "provisional" } else { "scored" }
    }
}

/// It reads as a whole number, such as the most or nothing, only if it is one.
pub fn score_text(score: f64) -> String {
    if score > 0.0 && score < 5e-7 { "<0.000001".into() } else { beside(score, score.round(), 3) }
}

/// Everything that the judge saw, for the report and for whoever wants to picture it.
pub struct Study<'a> {
    pub trial: &'a Trial,
    pub resets: Vec<Reset>,
    pub motion: Motion,
}

impl<'a> Study<'a> {
    pub fn of(trial: &'a Trial) -> Self {
        let resets = resets(&trial.log);
        Self { trial, motion: trial.log.motion(&resets), resets }
    }

    /// The distance from its target at a row, and the term, of the object at this place in the log.
    pub fn reading(&self, goal: &Goal, row: usize, object: usize) -> [f64; 2] {
        let (position_m, target_m) =
            (self.trial.log.pose(row, object).position_m, goal.errands[object].target.position_m);
        [position_m.distance(target_m), term(position_m, target_m)]
    }

    pub(crate) fn score(&self, world: Option<&Simulation>, remarks: &mut Vec<Remark>) -> Standing {
        let evidence = Evidence::of(world);
        let Trial { log, goal, trial_steps, .. } = self.trial;
        if evidence == Evidence::Rescored {
            remarks.extend(screening(&Track::of(&self.motion), &|row| {
                format!("step {}", thousands(log.steps()[row] as usize))
            }));
        }
        remarks.extend(self.resets.iter().take(LISTED_RESETS).map(|reset| self.remark_on(reset)));
        let (goal, row) = match (goal, log.scored_row(*trial_steps)) {
            (Ok(goal), Some(row)) => (goal, row),
            (Err(reason), _) => return Standing::Unscored { reason: reason.clone() },
            (_, None) => {
                return Standing::Unscored {
                    reason: "its first row is after the trial's end".into(),
                };
            }
        };
        let object = |(at, errand): (usize, &Errand)| {
            let [distance_m, term] = self.reading(goal, row, at);
            ObjectScore {
                object: errand.object,
                distance_m,
                term,
                end: log.pose(row, at),
                trail_mm: self.trail_mm(at, row),
            }
        };
        let reset = |reset: &Reset| ResetDetails {
            object: log.objects()[reset.object],
            step: reset.step,
            helped: self.help(reset).is_some(),
        };
        let gaps = [0]
            .iter()
            .chain(log.steps())
            .zip(&log.steps()[..=row])
            .map(|(before, step)| step - before);
        let mut details = Details {
            kind: goal.kind,
            scored_step: log.steps()[row],
            is_provisional: log.steps()[row] < *trial_steps,
            is_cut_by_rule_sheet: *trial_steps != Settings::PUBLISHED.trial_steps
                && log.last_step() > *trial_steps,
            standing_still: goal.standing_still(),
            objects: goal.errands.iter().enumerate().map(object).collect(),
            resets: self.resets.iter().filter(|it| it.row <= row).map(reset).collect(),
            unscreened_steps: gaps
                .filter(|&steps| f64::from(steps) * STEP_SECS > MAX_BLIND_SECS)
                .sum(),
            verdict: String::new(),
        };
        if evidence == Evidence::Rescored && details.unscreened_steps > 0 {
            let text = format!(
                "{} lie between rows that are more than 50 steps apart, which is too sparse to check. Log a row every 10 steps.",
                count(details.unscreened_steps as usize, "step")
            );
            remarks.push(Remark::new_decisive(SPARSE_RECORD, text));
        }
        let score = details.objects.iter().map(|it| it.term).sum();
        details.verdict = verdict(&details, score, *trial_steps);
        let details = part::Details::Trial(Box::new(details));
        Standing::Scored(Score {
            evidence,
            success: None,
            value: Some(score),
            decisive_step: None,
            details,
        })
    }

    /// The object's term where it left the table and where it was put back, if that is higher.
    fn help(&self, reset: &Reset) -> Option<[f64; 2]> {
        let Errand { object, target, .. } = self.trial.goal.as_ref().ok()?.errands[reset.object];
        let landing_m = object.default_pose().position_m.with_z(object.resting_height_m());
        Some([reset.left_from_m, landing_m].map(|place_m| term(place_m, target.position_m)))
            .filter(|[before, after]| after - before > MIN_HELP)
    }

    fn remark_on(&self, reset: &Reset) -> Remark {
        let effect = match self.help(reset).map(|terms| terms.map(|term| format!("{term:.3}"))) {
            Some([before, after]) => format!(
                " That helped: where it left it scored {before}, and where it landed {after}."
            ),
            None if self.trial.goal.is_ok() => " That did not help its score.".into(),
            None => String::new(),
        };
        let (object, step) =
            (self.trial.log.objects()[reset.object].label(), thousands(reset.step as usize));
        Remark::new(
            Level::Note,
            RESET,
            format!(
                "The {object} left the table, and the simulator put it back at step {step}.{effect}"
            ),
        )
    }

    fn trail_mm(&self, object: usize, last_row: usize) -> Vec<(i16, i16, bool)> {
        let (mut trail, mut last_m) = (Vec::new(), None);
        for row in 0..=last_row {
            let place_m = self.trial.log.pose(row, object).position_m.truncate();
            let is_put = row == 0
                || self.resets.iter().any(|reset| (reset.row, reset.object) == (row, object));
            let is_far = last_m.is_some_and(|last_m| place_m.distance(last_m) > TRAIL_STEP_M);
            if row == last_row || ((is_put || is_far) && trail.len() < MAX_TRAIL_POINTS) {
                trail.push(((1000.0 * place_m.x) as i16, (1000.0 * place_m.y) as i16, !is_put));
                last_m = Some(place_m);
            }
        }
        trail
    }
}

fn verdict(details: &Details, score: f64, trial_steps: u32) -> String {
    let of_most = format!("{} of {}", score_text(score), details.objects.len());
    let distances = |verb: &str| {
        let phrase = |(at, it): (usize, &ObjectScore)| match at {
            0 => format!(
                "the {} {verb} {} from its target",
                it.object.label(),
                length_text(it.distance_m)
            ),
            _ => format!("the {} {}", it.object.label(), length_text(it.distance_m)),
        };
        listed(details.objects.iter().enumerate().map(phrase))
    };
    let [step, end] = [details.scored_step, trial_steps].map(|steps| thousands(steps as usize));
    match details.is_provisional {
        true => format!(
            "Provisionally {of_most}: the log has no row for the trial's end at step {end}, and at step {step} {}.",
            distances("is")
        ),
        false => format!("Scored {of_most}: {}.", distances("ends")),
    }
}

pub(crate) fn weigh_claim(
    claim: Claim,
    score: f64,
    details: &Details,
    claimant: &str,
) -> (ClaimStatus, Option<Remark>) {
    let Some(claimed) = claim.score else { return (ClaimStatus::Unchecked, None) };
    let (status, level, ending) = match () {
        () if details.is_provisional => (
            ClaimStatus::Unchecked,
            Level::Warning,
            "the log stops before the trial's end".to_owned(),
        ),
        () if details.is_cut_by_rule_sheet => {
            (ClaimStatus::Unchecked, Level::Warning, CUT_BY_RULE_SHEET.to_owned())
        }
        () if (claimed - score).abs() <= SCORE_TOLERANCE => return (ClaimStatus::Confirmed, None),
        () => (ClaimStatus::Contradicted, Level::Fault, format!("the poses give {score:.5}")),
    };
    (
        status,
        Some(Remark::new(
            level,
            CHECK,
            format!("{claimant} claims a score of {claimed:.5}, but {ending}."),
        )),
    )
}
