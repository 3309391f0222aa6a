//! Where a file's goal comes from: a task file, else its own text, else the official table.

use serde::{Deserialize, Serialize};
use sim_core::place::{Goal, official_task};

use super::bddl::{self, Task};
use super::task_files::{self, TaskFile};
use crate::episode::Origin;

const OFFICIAL_NAMESAKE: &str = "the official task of the same name";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ChosenGoal {
    pub goal: Goal,
    pub source: GoalSource,
    /// The task file's place, if that is the source.
    pub file: Option<String>,
    /// A sentence on whatever speaks for another goal.
    pub caution: Option<String>,
    /// The claim may be for another goal, so it cannot be compared with the result.
    pub may_be_another: bool,
    /// The result is listed under an official task's name, but the goal is not that task's.
    pub replaces_official_goal: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum GoalSource {
    BddlFile,
    Embedded,
    BuiltIn,
    /// The task of a unit of our own world, drawn again from its seed.
    Unit,
}

impl GoalSource {
    pub fn word(self) -> &'static str {
        match self {
            Self::BddlFile => "task file",
            Self::Embedded => "embedded text",
            Self::BuiltIn => "official table",
            Self::Unit => "unit’s seed",
        }
    }
}

/// What a file of demos says of its own task. Whatever it does not say is empty.
pub(super) struct Recorded<'a> {
    pub path: &'a str,
    pub text: &'a str,
    pub instruction: &'a str,
    /// Why there is no goal, if the file is from another benchmark.
    pub missing_rule: Option<String>,
}

pub(super) struct Choice<'a> {
    /// Or why there is none, to follow "Not checked: ".
    pub goal: Result<ChosenGoal, String>,
    pub task_name: String,
    pub instruction: Option<String>,
    pub task_files: Vec<&'a TaskFile>,
}

pub(super) fn choose<'a>(files: &'a [TaskFile], demos: &Origin, recorded: &Recorded) -> Choice<'a> {
    let recorded_name = task_files::stem(recorded.path);
    let task_files = task_files::best_fits(files, demos, recorded.path);
    // The raw layout's text is, by a slip of LIBERO's, the description of a Python file object.
    let embedded = bddl::resembles(recorded.text).then(|| bddl::parse(recorded.text));
    let official = official_task(recorded_name);

    let chosen = match (&task_files[..], &embedded, &official) {
        ([first, others @ ..], ..) => {
            of_task_file(first, others).map(|task| (task, GoalSource::BddlFile))
        }
        (_, Some(Ok(task)), _) => Ok((task.clone(), GoalSource::Embedded)),
        (_, Some(Err(error)), _) => {
            Err(format!("the task in the file cannot be read ({error}); give its .bddl with it"))
        }
        (_, None, Some((goal, _))) => {
            Ok((Task { goal: goal.clone(), instruction: None }, GoalSource::BuiltIn))
        }
        (_, None, None) => Err(recorded.missing_rule.clone().unwrap_or_else(|| {
            "the file holds no goal and names no official task; give its .bddl with it".into()
        })),
    };
    let names = [
        task_files.first().map_or("", |file| file.name()),
        recorded_name,
        task_files::task_name(demos),
    ];
    let mut task_name =
        names.into_iter().find(|name| !name.is_empty()).unwrap_or_default().trim().to_owned();
    let differs_from_official = |name: &str| {
        let goals = chosen.as_ref().ok().zip(official_task(name));
        goals.is_some_and(|((task, _), (official, _))| !task.goal.asks_the_same_as(&official))
    };
    let suite = unofficial_suite(recorded.path);
    // A derived suite's own goal is legitimate, but its result must not pass for the official task's.
    if let Some(suite) = suite.filter(|_| differs_from_official(&task_name)) {
        task_name = format!("{suite}/{task_name}");
    }
    let replaces_official_goal = differs_from_official(&task_name);
    let is_claim_for_official_goal =
        replaces_official_goal || (suite.is_none() && differs_from_official(recorded_name));
    let others = [
        (embedded.and_then(Result::ok).map(|task| task.goal), "the task embedded in the file"),
        (official.as_ref().map(|(goal, _)| goal.clone()), OFFICIAL_NAMESAKE),
        (official_task(&task_name).map(|(goal, _)| goal), OFFICIAL_NAMESAKE),
    ];
    let with_cautions = |(Task { goal, .. }, source): (Task, GoalSource)| {
        let borrowed = official.as_ref().filter(|_| source == GoalSource::BuiltIn);
        let suite = borrowed.and(suite);
        let objection = match borrowed {
            _ if let Some(suite) = suite => Some(format!(
                "the file is from {suite}, a suite that may reuse the name for another goal"
            )),
            Some((_, wording))
                if !says_the_same(recorded.instruction, [wording, recorded_name]) =>
            {
                Some(format!("the file's instruction is \"{}\"", recorded.instruction))
            }
            _ => others.iter().find_map(|(other, whose)| {
                other.as_ref().filter(|it| !it.asks_the_same_as(&goal)).map(|other| {
                    match other.text() == goal.text() {
                        true => format!("{whose} gives its fixtures other types"),
                        false => format!("{whose} asks for {}", other.text()),
                    }
                })
            }),
        };
        ChosenGoal {
            caution: objection.map(|why| {
                format!(
                    "It was scored against {}, from the {}, but {why}.",
                    goal.text(),
                    source.word()
                )
            }),
            may_be_another: suite.is_some() || is_claim_for_official_goal,
            replaces_official_goal,
            file: task_files.first().map(|file| file.origin.to_string()),
            goal,
            source,
        }
    };
    let instruction = chosen.as_ref().ok().and_then(|(task, _)| task.instruction.clone());
    Choice {
        task_name,
        instruction: instruction
            .or(Some(recorded.instruction.to_owned()).filter(|text| !text.is_empty())),
        goal: chosen.map(with_cautions),
        task_files,
    }
}

/// LIBERO-PRO and LIBERO-Gen name their folders after the official ones, such as `libero_goal_task`.
fn unofficial_suite(task_path: &str) -> Option<&str> {
    const OFFICIAL: [&str; 6] = ["spatial", "object", "goal", "10", "90", "100"];
    let suite = task_path.rsplit(['/', '\\']).nth(1)?;
    suite.strip_prefix("libero_").filter(|name| !OFFICIAL.contains(name)).map(|_| suite)
}

/// A task's name may start with that of its scene.
fn says_the_same(instruction: &str, wordings: [&str; 2]) -> bool {
    let letters =
        |text: &str| text.to_ascii_lowercase().replace(|c: char| !c.is_ascii_alphabetic(), "");
    wordings.iter().any(|wording| letters(wording).ends_with(&letters(instruction)))
}

/// No other goal may stand in for one that was given and cannot be used.
fn of_task_file(first: &TaskFile, others: &[&TaskFile]) -> Result<Task, String> {
    let task = first
        .task
        .clone()
        .map_err(|_| format!("its task file, {}, could not be read", first.origin))?;
    match others
        .iter()
        .find(|other| !other.task.as_ref().is_ok_and(|it| it.goal.asks_the_same_as(&task.goal)))
    {
        Some(other) => Err(format!(
            "{} and {} both fit it, and their goals differ; give only one",
            first.origin, other.origin
        )),
        None => Ok(task),
    }
}
