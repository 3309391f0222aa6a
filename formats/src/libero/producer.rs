//! Identifies the tool that wrote a file. LIBERO shares its `/data/demo_N` layout with several others.

use hdf5_pure::Group;
use serde::Deserialize;

use super::demo::get_scene_xml;
use crate::error::Error;
use crate::hdf5::{Attributes, Subgroups};

/// The fields of `env_args` (robomimic, LIBERO, Isaac Lab) or `env_info` (robosuite) that are used.
#[derive(Default, Deserialize)]
struct EnvironmentJson {
    env_name: Option<String>,
    task_name: Option<String>,
    control_freq: Option<f64>,
    env_kwargs: Option<EnvironmentKwargs>,
}

#[derive(Deserialize)]
struct EnvironmentKwargs {
    control_freq: Option<f64>,
}

/// What the attributes of `/data` declare about the environment.
pub(super) struct Producer {
    /// Such as "a robomimic dataset of robosuite's Lift", unless the environment is LIBERO's or unnamed.
    foreign_description: Option<String>,
    is_chamber_task: bool,
    has_metadata: bool,
    pub control_frequency_hz: Option<f64>,
}

impl Producer {
    pub fn identify(attributes: &Attributes) -> Self {
        let json = attributes.text("env_args").or(attributes.text("env_info"));
        let environment: EnvironmentJson =
            json.and_then(|json| serde_json::from_str(json).ok()).unwrap_or_default();
        let names =
            [environment.env_name.as_deref(), attributes.text("env"), attributes.text("env_name")];
        let name = names.into_iter().flatten().find(|name| !name.is_empty());
        let has_task = attributes.contains("bddl_file_name") || attributes.contains("problem_info");
        let foreign_name =
            name.filter(|name| !has_task && !name.to_ascii_lowercase().starts_with("libero"));
        Self {
            foreign_description: foreign_name.map(|name| match attributes.contains("env_args") {
                true => format!("a robomimic dataset of robosuite's {name:.80}"),
                false => format!("a recording of robosuite's {name:.80}"),
            }),
            is_chamber_task: environment.task_name.is_some_and(|task| task.contains("Chamber")),
            has_metadata: has_task || json.is_some() || name.is_some(),
            control_frequency_hz: environment
                .control_freq
                .or(environment.env_kwargs.and_then(|kwargs| kwargs.control_freq)),
        }
    }

    /// Why a file of another benchmark has no goal, to follow "Not checked: ".
    pub fn describe_missing_rule(&self) -> Option<String> {
        let description = self.foreign_description.as_ref()?;
        Some(format!(
            "the file is {description}, which has no success rule in Recount; it can be replayed here, and scored with robosuite's own `_check_success`"
        ))
    }

    /// One error for the whole file if no demo holds a MuJoCo scene.
    pub fn find_unsupported_layout(&self, demos: &Subgroups, names: &[String]) -> Option<Error> {
        let find_scene_error = |name: &String| {
            let group = demos.open(name).ok()?;
            let attributes = Attributes::of(&group).ok()?;
            let error = get_scene_xml(&attributes).err()?;
            Some((group, attributes.contains("model_file"), error))
        };
        let (first_name, other_names) = names.split_first()?;
        let (group, has_model_file, error) = find_scene_error(first_name)?;
        if !other_names.iter().all(|name| find_scene_error(name).is_some()) {
            return None;
        }
        Some(match &self.foreign_description {
            _ if is_isaac_lab_demo(&group) && self.is_chamber_task => Error::Unsupported(
                "it is an Isaac Lab recording of the SEA Challenge's chamber task, which Recount cannot score; check the evaluator's run directory instead".into(),
            ),
            _ if is_isaac_lab_demo(&group) => Error::Unsupported(
                "it is an Isaac Lab recording, which Recount cannot score; replay it in Isaac Lab with the task's own success check".into(),
            ),
            Some(description) if has_model_file => Error::Unsupported(format!(
                "it is {description}, which has no success rule in Recount, and it cannot be replayed because {error}"
            )),
            Some(description) => Error::Unsupported(format!(
                "it is {description}, which has no success rule in Recount; score it with the environment's own success check"
            )),
            None if has_model_file => Error::Invalid(format!("in every demo, {error}")),
            None if !self.has_metadata && has_openvla_datasets(&group) => Error::Unsupported(
                "it has the layout of OpenVLA's regenerated LIBERO datasets, which omit the scene (`model_file`) and the task; check the original LIBERO file, or record rollouts with `LiberoRecorder`".into(),
            ),
            None => Error::Invalid(
                "no demo has a `model_file`, so its states cannot be placed in a scene; record rollouts with `LiberoRecorder`, which saves it".into(),
            ),
        })
    }
}

/// Isaac Lab stores states as a tree of groups, by asset type and name.
fn is_isaac_lab_demo(demo: &Group) -> bool {
    ["states/articulation", "initial_state/articulation"]
        .iter()
        .any(|path| demo.group(path).is_ok())
}

fn has_openvla_datasets(demo: &Group) -> bool {
    ["states", "actions", "rewards", "dones"].iter().all(|name| demo.dataset(name).is_ok())
}
