//! The one engine for both schemes: it goes through the states, and settles each milestone once.

use serde::{Deserialize, Serialize};

use super::charge::Charge;
use super::jumps::{self, Jump};
use super::log::{Act, Log, Object, WIPE_POINTS};
use super::measure::{Measure, Scene};
use super::rules::{Milestone, Scheme, Test};

/// A hold has to be seen in so many states, with none farther apart than this.
const MIN_HELD_STATES: usize = 3;
const MAX_GAP_SECS: f64 = 1.0;
const SPARSE: &str = "the states are too far apart to show that it was held";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    RobotAchieved,
    ManuallySupplied,
    Skipped,
    Failed,
    NotAttempted,
    /// The record cannot show which of the five it is.
    NotChecked,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Outcome {
    pub status: Status,
    /// When it was settled or, for a failure, when it came closest.
    pub state: Option<usize>,
    pub gap: Option<Gap>,
    /// Why it is not checked.
    pub doubt: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Gap {
    Test {
        test: Test,
        value: f64,
    },
    /// Every test was met, but for no longer than this.
    Hold {
        secs: f64,
    },
}

pub struct Judgement {
    pub milestones: Vec<Milestone>,
    pub outcomes: Vec<Outcome>,
    /// The state at which each point was wiped.
    pub wiped_at: [Option<usize>; WIPE_POINTS],
    pub jumps: Vec<Jump>,
}

#[derive(Clone, Default)]
struct Progress {
    settled: Option<Outcome>,
    lack: Option<String>,
    was_in_place: bool,
    is_engaged: bool,
    /// Why it may have been earned unseen.
    doubt: Option<&'static str>,
    held_since: usize,
    held_secs: Option<f64>,
    /// How many tests were met and minus the shortfall of the next, with the state and that gap.
    closest: Option<((usize, f64), usize, Gap)>,
}

impl Judgement {
    pub fn of(log: &Log, scheme: Scheme) -> Self {
        let (milestones, jumps, mut scene) =
            (scheme.milestones(), jumps::unrecorded(log), Scene::new(log, scheme));
        let mut charges = [Charge::Nobody; 4];
        let first_help =
            log.interventions.first().map_or(usize::MAX, |it| log.state_at(it.span_secs[0]));
        let begin = |it: &Milestone| Progress {
            lack: it.tests.iter().find_map(|test| scene.lack(test.measure, it.object)),
            ..Progress::default()
        };
        let mut all: Vec<_> = milestones.iter().map(begin).collect();
        let (moves, mut later_jumps) = (log.moves().collect::<Vec<_>>(), jumps.iter().peekable());
        let skips: Vec<_> = (log.interventions.iter())
            .filter_map(|it| {
                Some((
                    log.state_at(it.span_secs[0]),
                    milestones
                        .iter()
                        .position(|own| matches!(&it.act, Act::Skip(name) if name == own.name))?,
                ))
            })
            .collect();

        for state in 0..log.times_secs.len() {
            scene.state = state;
            let moved = |object| {
                moves
                    .iter()
                    .any(|&(own, [first, last])| own == object && (first..last).contains(&state))
            };
            let is_any_moved = Object::ALL.into_iter().any(moved);
            for (object, charge) in Object::ALL.into_iter().zip(&mut charges) {
                *charge = charge.next(&scene, object, [moved(object), is_any_moved]);
            }
            while let Some(jump) = later_jumps.next_if(|jump| jump.state == state) {
                charges[jump.object as usize] = Charge::after_a_jump(state);
                // The chamber may only have seemed to open.
                for (it, milestone) in all.iter_mut().zip(&milestones) {
                    if jump.object == Object::Lid && milestone.subtask == 0 {
                        it.doubt = Some("the lid jumped, with no intervention on record");
                    }
                }
            }
            scene.advance(state, charges[Object::Tool as usize] == Charge::Robot);
            for &(_, at) in skips.iter().filter(|(when, _)| *when == state) {
                all[at].settled.get_or_insert(settled(Status::Skipped, state));
            }
            for (at, milestone) in milestones.iter().enumerate() {
                if all[at].settled.is_none() && all[at].lack.is_none() {
                    let (earlier, [own, ..]) = all.split_at_mut(at) else { continue };
                    let charge = match charges[milestone.object as usize] {
                        // The organisers' scorer never asks who moved a thing, and knows no evaluator.
                        Charge::Nobody if scene.is_official && state < first_help => Charge::Robot,
                        charge => charge,
                    };
                    own.advance(milestone, earlier, &scene, charge);
                }
            }
            // What leads up to a thing that the evaluator has done is no longer there to earn.
            for (at, milestone) in milestones.iter().enumerate().rev() {
                if let Some(before) =
                    milestone.follows.filter(|_| all[at].is(Status::ManuallySupplied))
                    && all[before].settled.is_none()
                {
                    all[before].settled = Some(match all[before].is_engaged {
                        true => all[before].unearned(),
                        false => settled(Status::Skipped, state),
                    });
                }
            }
        }
        let outcomes =
            all.iter().map(|it| it.settled.clone().unwrap_or_else(|| it.unearned())).collect();
        Self { milestones, outcomes, wiped_at: scene.wiped_at, jumps }
    }

    /// The points that are sure, and those with every milestone that is not checked.
    pub fn score_range(&self) -> [usize; 2] {
        let count = |status| self.outcomes.iter().filter(|it| it.status == status).count();
        let sure = count(Status::RobotAchieved);
        [sure, sure + count(Status::NotChecked)]
    }
}

fn settled(status: Status, state: usize) -> Outcome {
    Outcome { status, state: Some(state), gap: None, doubt: None }
}

fn doubted(doubt: String) -> Outcome {
    Outcome { status: Status::NotChecked, state: None, gap: None, doubt: Some(doubt) }
}

impl Progress {
    fn is(&self, status: Status) -> bool {
        self.settled.as_ref().is_some_and(|it| it.status == status)
    }

    fn may_be_done(&self) -> bool {
        self.settled.is_some() || self.lack.is_some()
    }

    fn advance(&mut self, milestone: &Milestone, earlier: &[Self], scene: &Scene, charge: Charge) {
        let (state, object, is_official) = (scene.state, milestone.object, scene.is_official);
        let readings =
            || milestone.tests.iter().map(|&test| (test, scene.read(test.measure, object)));
        let is_open = milestone.gates.iter().all(|&gate| earlier[gate].may_be_done());
        let is_in_place = readings()
            .all(|(test, value)| !test.measure.is_of_place() || test.is_met_by(value))
            || milestone
                .is_supplied_by
                .is_some_and(|test| test.is_met_by(scene.read(test.measure, object)));
        let has_arrived = is_in_place && !self.was_in_place && state > 0;

        self.was_in_place = is_in_place;
        match charge {
            Charge::Evaluator { .. } | Charge::Exposed { .. } if has_arrived => {
                return self.settled = Some(settled(Status::ManuallySupplied, state));
            }
            Charge::Unknown { why, .. } if has_arrived => {
                return self.settled = Some(doubted(format!("the {} {why}", object.name())));
            }
            _ if !is_open => return,
            _ => {}
        }

        let is_handled = scene
            .grip(object, state)
            .map_or_else(|| scene.is_moving(object), |fingers| fingers > 0);
        let is_due = milestone.follows.is_none_or(|before| earlier[before].may_be_done())
            && readings().all(|(test, value)| {
                !matches!(test.measure, Measure::Opened | Measure::PutAside)
                    || test.is_met_by(value)
            });
        self.is_engaged |= is_handled && is_due && charge == Charge::Robot;

        let is_guessed = |test: Test| {
            matches!(test.measure, Measure::Carried | Measure::Released | Measure::Wiped)
        };
        let is_met = |(test, value): (Test, f64)| match test.measure {
            Measure::Wiped => test.is_met_by(scene.read(Measure::Covered, object)),
            _ => is_guessed(test) || test.is_met_by(value),
        };
        if !scene.has_contacts(object)
            && charge == Charge::Robot
            && milestone.tests.iter().copied().any(is_guessed)
            && readings().all(is_met)
        {
            self.doubt = Some("the record lacks `fingers`, and the gripper's place leaves it open");
        }

        let unmet = readings().enumerate().find(|(_, (test, value))| !test.is_met_by(*value));
        let step_secs = scene.log.times_secs[state] - scene.log.times_secs[state.saturating_sub(1)];
        let drift = milestone.tests.iter().find(|test| test.measure == Measure::Drift);
        let has_drifted = drift.is_some_and(|test| {
            scene.distance_m(object, self.held_since) > test.limit * milestone.hold_secs
        });
        let is_unseen = milestone.hold_secs > 0.0 && step_secs > MAX_GAP_SECS;
        if is_unseen && unmet.is_none() {
            self.doubt = Some(SPARSE);
        }
        if self.held_secs.is_none() || has_drifted || is_unseen {
            (self.held_secs, self.held_since) = (None, state);
        }
        self.held_secs = match self.held_secs {
            _ if unmet.is_some() || charge == Charge::Nobody => None,
            // The organisers' timers add each step, the first too, in 32 bits.
            so_far if is_official => Some((so_far.unwrap_or(0.0) as f32 + step_secs as f32).into()),
            so_far => Some(so_far.map_or(0.0, |secs| secs + step_secs)),
        };
        let (rank, gap) = match (unmet, self.held_secs) {
            (Some((at, (test, value))), _) => {
                ((at, -(value - test.limit).abs()), Gap::Test { test, value })
            }
            (None, Some(secs))
                if secs < milestone.hold_secs - if is_official { 0.0 } else { 1e-6 } =>
            {
                ((milestone.tests.len(), secs), Gap::Hold { secs })
            }
            (None, Some(_))
                if milestone.hold_secs > 0.0 && state + 1 - self.held_since < MIN_HELD_STATES =>
            {
                return self.doubt = Some(SPARSE);
            }
            (None, Some(_)) if matches!(charge, Charge::Evaluator { .. }) => {
                return self.settled = Some(settled(Status::ManuallySupplied, state));
            }
            (None, Some(_)) => {
                let gate = milestone.gates.iter().find(|&&gate| {
                    earlier[gate].lack.is_some() && earlier[gate].settled.is_none()
                        || earlier[gate].is(Status::NotChecked)
                });
                return self.settled = Some(match gate {
                    Some(_) => doubted(
                        "it counts only after an earlier point, which is not checked".into(),
                    ),
                    None => settled(Status::RobotAchieved, state),
                });
            }
            (None, None) => return,
        };
        if self.is_engaged
            && rank.1.is_finite()
            && self.closest.is_none_or(|(best, ..)| rank > best)
        {
            self.closest = Some((rank, state, gap));
        }
    }

    fn unearned(&self) -> Outcome {
        match &self.lack {
            Some(lack) => doubted(format!("the record lacks {lack}")),
            None if let Some(doubt) = self.doubt => doubted(doubt.into()),
            None => Outcome {
                status: if self.is_engaged { Status::Failed } else { Status::NotAttempted },
                state: self.closest.map(|(_, state, _)| state),
                gap: self.closest.map(|(.., gap)| gap),
                doubt: None,
            },
        }
    }
}
