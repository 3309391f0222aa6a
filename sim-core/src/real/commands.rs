//! What the rules ask of a trial's actions, gathered as they are read.

use glam::{DQuat, DVec3};
use serde::{Deserialize, Serialize};

use super::log::Log;
use crate::robots::kuka;
use crate::scene::Pose;

/// About three degrees.
const MAX_WRIST_RAD: f64 = 0.05;
const MAX_CLOSED_RAD: f64 = 0.01;
/// The motors take any joint home in under 200 steps.
const ASTRAY_RAD: f64 = 0.5;
const ASTRAY_STEPS: u32 = 300;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Mode {
    #[serde(alias = "joint")]
    Joints,
    Cartesian,
    #[serde(alias = "macro")]
    MacroAction,
}

impl Mode {
    pub const ALL: [Self; 3] = [Self::Joints, Self::Cartesian, Self::MacroAction];

    /// How many numbers a command has.
    pub fn width(self) -> usize {
        if self == Self::MacroAction { 4 } else { 9 }
    }

    pub fn label(self) -> &'static str {
        ["joint control", "Cartesian control", "macro actions"][self as usize]
    }
}

/// A macro action.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Push {
    pub step: u32,
    /// The x and y of its start, then of its end.
    pub ends_m: [f64; 4],
}

impl Push {
    pub const STEPS: u32 = 1000;
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Commands {
    pub mode: Mode,
    /// Whether the action of every step is known.
    pub is_whole: bool,
    /// The step of each call for home, and that of the next command.
    pub home_spans: Vec<[u32; 2]>,
    pub pushes: Vec<Push>,
    /// The first step at which each is commanded, and by what angle.
    pub wrist_tilt_rad: Option<(u32, f64)>,
    pub wrist_turn_rad: Option<(u32, f64)>,
    pub opening_rad: Option<(u32, f64)>,
    first_rotation: Option<DQuat>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Homing {
    /// Too few calls for there to be an interval.
    Unused,
    /// `skipped` is a step on that beat at which the arm was given a command instead.
    Regular { interval_steps: u32, skipped: Option<u32> },
    /// Three calls in a row.
    Irregular { steps: [u32; 3] },
}

impl Commands {
    pub fn new(mode: Mode) -> Self {
        Self {
            mode,
            is_whole: true,
            home_spans: Vec::new(),
            pushes: Vec::new(),
            wrist_tilt_rad: None,
            wrist_turn_rad: None,
            opening_rad: None,
            first_rotation: None,
        }
    }

    /// Takes the command that holds from a step on, or `None` for home. Steps must rise.
    pub fn push(&mut self, step: u32, command: Option<&[f64]>) {
        let open_span = self.home_spans.last_mut().filter(|[_, end]| *end == u32::MAX);
        let was_home = open_span.is_some();
        let Some(command) = command else {
            return self.home_spans.extend((!was_home).then_some([step, u32::MAX]));
        };
        open_span.into_iter().for_each(|[_, end]| *end = step);
        if let &[from_x, from_y, to_x, to_y] = command {
            let push = Push { step, ends_m: [from_x, from_y, to_x, to_y] };
            let goes_on = self
                .pushes
                .last()
                .is_some_and(|last| last.ends_m == push.ends_m && step < last.step + Push::STEPS);
            return self.pushes.extend((was_home || !goes_on).then_some(push));
        }
        // The second angle is held to twice the first, so the first decides.
        self.opening_rad =
            self.opening_rad.or((command[7] > MAX_CLOSED_RAD).then_some((step, command[7])));
        if self.wrist_tilt_rad.is_none() {
            self.judge_wrist(step, command);
        }
    }

    fn judge_wrist(&mut self, step: u32, command: &[f64]) {
        let rotation = match self.mode {
            Mode::Cartesian => DQuat::from_slice(&command[3..]).normalize(),
            // All zeros is the home pose.
            _ if command[..7] == [0.0; 7] => return,
            _ => kuka::palm_rotation(command),
        };
        let fingers = rotation * DVec3::Z;
        let tilt_rad = if fingers.is_finite() {
            libm::atan2(fingers.truncate().length(), -fingers.z)
        } else {
            std::f64::consts::PI
        };
        let turned = |rotation| Pose { rotation, ..Pose::default() };
        let turn_rad =
            turned(rotation).angle_to_rad(turned(*self.first_rotation.get_or_insert(rotation)));
        self.wrist_tilt_rad = (tilt_rad > MAX_WRIST_RAD).then_some((step, tilt_rad));
        self.wrist_turn_rad =
            self.wrist_turn_rad.or((turn_rad > MAX_WRIST_RAD).then_some((step, turn_rad)));
    }

    /// The first step at which the robot has long been where no such actions would leave it. That is
    /// no guess at the commands: it only keeps these from vouching for a rule.
    pub fn belied_at(&self, log: &Log) -> Option<u32> {
        let mut since = None;
        log.steps().iter().enumerate().find_map(|(row, &step)| {
            let joints_rad = log.joints_rad(row);
            let is_away =
                self.is_home(step) && joints_rad.iter().any(|angle| angle.abs() > ASTRAY_RAD);
            let is_open = self.opening_rad.is_none_or(|(first, _)| step < first)
                && joints_rad[7] > ASTRAY_RAD;
            since = since.or(Some(step)).filter(|_| self.is_whole && (is_away || is_open));
            since.filter(|since| step - since >= ASTRAY_STEPS).map(|_| step)
        })
    }

    fn is_home(&self, step: u32) -> bool {
        let after = self.home_spans.partition_point(|[start, _]| *start <= step);
        after > 0 && step < self.home_spans[after - 1][1]
    }

    /// Over the actions before `end_step`.
    pub fn homing(&self, end_step: u32) -> Homing {
        // A macro action ends at home by itself, so waiting there calls for nothing.
        let is_call = |&step: &u32| {
            let push = self.pushes.iter().rfind(|push| push.step < step);
            step < end_step
                && (self.mode != Mode::MacroAction
                    || push.is_some_and(|push| !(step - push.step).is_multiple_of(Push::STEPS)))
        };
        let mut calls: Vec<_> =
            self.home_spans.iter().map(|[start, _]| *start).filter(is_call).collect();
        // A trial starts at home, so a call at step 0 need not be on the beat that the rest keep.
        if calls.len() > 3 && calls[0] == 0 {
            calls.remove(0);
        }
        let Some(interval_steps) = calls.array_windows().map(|[call, next]| next - call).min()
        else {
            return Homing::Unused;
        };
        let is_home = |step: u32| self.is_home(step);
        // A longer gap is on the beat if the arm was kept at home through it.
        let is_on_beat = |&[call, next]: &[u32; 2]| {
            (next - call).is_multiple_of(interval_steps)
                && (call..next).step_by(interval_steps as usize).all(is_home)
        };
        if let Some(at) = calls.array_windows().position(|pair| !is_on_beat(pair)) {
            let is_shortest = |at: usize| calls[at + 1] - calls[at] == interval_steps;
            let first = if at > 0 {
                at - 1
            } else {
                (1..calls.len() - 1).find(|&at| is_shortest(at)).unwrap_or(1) - 1
            };
            return Homing::Irregular { steps: [0, 1, 2].map(|offset| calls[first + offset]) };
        }
        let mut beats = (calls[0] % interval_steps..end_step).step_by(interval_steps as usize);
        Homing::Regular { interval_steps, skipped: beats.find(|&step| step > 0 && !is_home(step)) }
    }
}
