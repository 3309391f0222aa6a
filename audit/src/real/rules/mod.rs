//! The competition's rules, each judged from the logs where they can show it.

mod commands;
mod limits;
mod world;

use formats::real::Attempt;
use serde::Serialize;

use super::run::{Played, RunResult};
use crate::part::Level;
use crate::words::count;

/// The name of its check, its title, and the judge.
type Rule = (&'static str, &'static str, fn(&Case) -> Judgement);

const RULES: [Rule; 19] = [
    ("trial_steps", "Steps a goal", limits::trial_steps),
    ("intrinsic_steps", "Intrinsic steps", limits::intrinsic_steps),
    ("extrinsic_time", "Extrinsic wall time", limits::extrinsic_time),
    ("intrinsic_time", "Intrinsic wall time", limits::intrinsic_time),
    ("objects", "Objects in the set order", world::objects),
    ("control_mode", "One control mode", commands::control_mode),
    ("macro_actions", "Macro actions only in Round 1", commands::macro_actions),
    ("extra_observations", "Extra observations only in Round 1", commands::extra_observations),
    ("home_interval", "Home at regular intervals", commands::home_interval),
    ("fixed_wrist", "Fixed wrist", commands::fixed_wrist),
    ("closed_gripper", "Closed gripper", commands::closed_gripper),
    (START, "Trials start as their goals do", world::start_pose),
    ("goal_once", "Each goal played once", world::goal_once),
    ("goal_agreement", "Goals agree with the goals file", world::goal_agreement),
    (GOAL_TYPE, "Goals fit their type", world::goal_type),
    ("physics", "Physical screening", world::physics),
    ("run_status", "Crash or time-out", limits::status),
    ("golden_rule", "The Golden Rule", |_| {
        Judgement::of(State::Uncheckable, "No record shows what reward an agent was trained on.")
    }),
    ("code_inspection", "Code inspection", |_| {
        Judgement::of(State::Uncheckable, "A record holds no code.")
    }),
];
pub(super) const START: &str = "start_pose";
pub(super) const GOAL_TYPE: &str = "goal_type";

/// Worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum State {
    Broken,
    Warning,
    Holds,
    PartlyChecked,
    DeclaredOnly,
    NotChecked,
    Uncheckable,
    NotApplicable,
}

impl State {
    pub fn words(self) -> &'static str {
        [
            "broken",
            "warning",
            "holds",
            "partly checked",
            "declared only",
            "not checked",
            "cannot be checked",
            "does not apply",
        ][self as usize]
    }

    pub fn leaves_a_doubt(self) -> bool {
        (Self::PartlyChecked..=Self::Uncheckable).contains(&self)
    }
}

#[derive(Clone, Debug)]
pub struct Ruling {
    pub check: &'static str,
    pub title: &'static str,
    pub state: State,
    pub text: String,
    pub breaches: Vec<Breach>,
}

#[derive(Clone, Debug)]
pub struct Breach {
    /// A place among the run's trials, unless it is about the whole run.
    pub trial: Option<usize>,
    pub level: Level,
    pub text: String,
}

pub(super) fn judge(run: &RunResult) -> Vec<Ruling> {
    let rule = |&(check, title, judge): &Rule| {
        let Judgement { state, text, breaches } = judge(&Case { run });
        Ruling { check, title, state, text, breaches }
    };
    RULES.iter().map(rule).collect()
}

struct Case<'a> {
    run: &'a RunResult,
}

struct Judgement {
    state: State,
    text: String,
    breaches: Vec<Breach>,
}

impl Judgement {
    fn of(state: State, text: impl Into<String>) -> Self {
        Self { state, text: text.into(), breaches: Vec::new() }
    }

    /// Adds a fault of the run as a whole, if there is one.
    fn broken_by(self, fault: Option<String>) -> Self {
        let Some(text) = fault else { return self };
        let breach = Breach { trial: None, level: Level::Fault, text: text.clone() };
        Self { state: State::Broken, text, breaches: [vec![breach], self.breaches].concat() }
    }

    /// What no log shows is still the entrant's word.
    fn or_declared(self, declared: Option<String>) -> Self {
        match declared.filter(|_| self.state == State::NotChecked) {
            Some(what) => Self::of(State::DeclaredOnly, format!("{what} {}", self.text)),
            None => self,
        }
    }
}

/// What one trial shows of a rule.
enum Sight {
    Kept,
    Broken(String),
    Odd(String),
    /// In what was logged nothing is wrong. Each text says why that is not all, or is nothing.
    Partly(&'static str),
    Unseen(&'static str),
}

impl Case<'_> {
    fn attempts(&self) -> impl Iterator<Item = &Attempt> + Clone {
        self.run.papers.trials.iter()
    }

    /// A rule holds only if every trial shows it kept.
    fn by_trial(
        &self,
        kept: impl Into<String>,
        look: &dyn Fn(&Attempt, &Played) -> Sight,
    ) -> Judgement {
        let (mut breaches, mut doubts, mut is_any_seen) = (Vec::new(), Vec::new(), false);
        for (at, (attempt, played)) in self.attempts().zip(&self.run.trials).enumerate() {
            let sight = look(attempt, played);
            is_any_seen |= !matches!(sight, Sight::Unseen(_));
            match sight {
                Sight::Kept => {}
                Sight::Broken(text) => {
                    breaches.push(Breach { trial: Some(at), level: Level::Fault, text })
                }
                Sight::Odd(text) => {
                    breaches.push(Breach { trial: Some(at), level: Level::Warning, text })
                }
                Sight::Partly(why) | Sight::Unseen(why) => doubts.push(why),
            }
        }
        doubts
            .extend(std::iter::repeat_n("the log could not be read", self.run.papers.unread_logs));
        let (state, text) = match (breaches.iter().min_by_key(|it| it.level), doubts.first()) {
            (Some(Breach { trial, level, text }), _) => {
                let first = trial.map_or("", |at| &self.run.trials[at].id);
                let place = if breaches.len() == 1 {
                    first.to_owned()
                } else {
                    format!("{first} and {}", count(breaches.len() - 1, "other"))
                };
                (
                    if *level == Level::Fault { State::Broken } else { State::Warning },
                    format!("In {place}: {text}"),
                )
            }
            (None, None) if is_any_seen => (State::Holds, kept.into()),
            (None, None) => (State::NotChecked, "No log was read.".into()),
            (None, Some(why)) if is_any_seen => (
                State::PartlyChecked,
                format!(
                    "Nothing speaks against it, but in {} {why}.",
                    count(doubts.len(), "trial")
                ),
            ),
            (None, Some(why)) => (State::NotChecked, format!("{}.", crate::words::heading(why))),
        };
        Judgement { state, text, breaches }
    }
}
