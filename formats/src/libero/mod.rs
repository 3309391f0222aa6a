//! LIBERO's files of demos: the official layout, the raw one and LIBERO-Gen's.

pub(crate) mod bddl;
mod demo;
mod goal;
mod pictures;
mod producer;
mod task_files;

use std::collections::BTreeSet;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use sim_core::scene::Motion;

use crate::episode::{Content, Episode, Item, Origin};
use crate::error::{Error, ErrorList, Result, invalid};
use crate::hdf5::{self, Attributes, File, Subgroups};
use crate::limits::MAX_DEMOS;
use crate::source::ByteSource;
use demo::Demo;
pub use goal::{ChosenGoal, GoalSource};
pub use pictures::{Picture, pictures};
use producer::Producer;
pub use task_files::TaskFile;

/// One demo's evidence. It holds no reward.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Placement {
    pub motion: Motion,
    /// Or why there is none, to follow "Not checked: ".
    pub goal: std::result::Result<ChosenGoal, String>,
    pub instruction: Option<String>,
    /// The hand's move and turn, each from -1 to 1.
    pub last_action: Option<[f64; 6]>,
    /// Whether the last state is the one after the last action.
    pub has_final_state: bool,
    /// A clause that names a dataset whose length shows that rows are missing.
    pub length_mismatch: Option<String>,
    /// As the file declares it.
    pub control_frequency_hz: Option<f64>,
    pub has_pictures: bool,
}

/// The warning that a file holds fewer demos than it declares, so that its rate is unverified.
pub const MISSING_DEMOS: &str = "missing_demos";

/// Emits a file's demos, and returns the task files that it took.
pub fn read(
    source: Arc<dyn ByteSource>,
    origin: &Origin,
    task_files: &[TaskFile],
    emit: &mut dyn FnMut(Item),
) -> Result<Vec<Origin>> {
    let file = File::open(source)?;
    let read = read_demos(&file, origin, task_files, emit);
    match file.truncation() {
        Some(cause) if read.is_err() => {
            Err(invalid!("{cause}, and no demo can be found in what is there"))
        }
        None if matches!(read, Err(Error::Invalid(_))) && file.ends_in_zeros() => {
            Err(invalid!("its end is all zeros, like that of a download that never finished"))
        }
        _ => read,
    }
}

fn read_demos(
    file: &File,
    origin: &Origin,
    task_files: &[TaskFile],
    emit: &mut dyn FnMut(Item),
) -> Result<Vec<Origin>> {
    let not_libero = || {
        Error::OtherKind("it is an HDF5 file, but not LIBERO's: it has no demos under /data".into())
    };
    let data = hdf5::optional(file.root().group("data"))?.ok_or_else(not_libero)?;
    let attributes = Attributes::of(&data)?;
    let declared = attributes.count("num_demos");
    let subgroups = Subgroups::list(&data);
    let names = demo_names(&subgroups, declared)?;
    if names.is_empty() {
        return Err(not_libero());
    }
    let producer = Producer::identify(&attributes);
    if file.truncation().is_none()
        && let Some(error) = producer.find_unsupported_layout(&subgroups, &names)
    {
        return Err(error);
    }

    let text = |name| attributes.text(name).unwrap_or_default();
    let instruction = instruction(text("problem_info")).unwrap_or_default();
    let recorded = goal::Recorded {
        path: text("bddl_file_name"),
        text: text("bddl_file_content"),
        instruction: &instruction,
        missing_rule: producer.describe_missing_rule(),
    };
    let choice = goal::choose(task_files, origin, &recorded);
    let mut warn = |check: &str, text| {
        emit(Item::Warning { origin: origin.clone(), check: check.into(), text })
    };
    choice
        .goal
        .iter()
        .filter_map(|goal| goal.caution.clone())
        .for_each(|text| warn("goal_source", text));
    if let Some(declared) =
        declared.filter(|&count| count != names.len() && file.truncation().is_none())
    {
        warn(
            if declared > names.len() { MISSING_DEMOS } else { "demo_count" },
            format!("It says that it has {declared} demos, but holds {}.", names.len()),
        );
    }

    let (mut errors, mut whole) = (ErrorList::new(origin), 0);
    for name in &names {
        let demo = file
            .open_subgroup(&subgroups, name)
            .and_then(|group| file.unless_missing(|| Demo::read(&group)));
        match demo {
            Ok(demo) => {
                let placement = Placement {
                    motion: demo.motion,
                    goal: choice.goal.clone(),
                    instruction: choice.instruction.clone(),
                    last_action: demo.last_action,
                    has_final_state: demo.has_final_state,
                    length_mismatch: demo.length_mismatch,
                    control_frequency_hz: producer.control_frequency_hz,
                    has_pictures: demo.has_pictures,
                };
                emit(Item::Episode(Box::new(Episode {
                    origin: origin.clone(),
                    id: name.clone(),
                    task: Some(choice.task_name.clone()),
                    entrant: attributes.text("entrant").map(String::from),
                    claim: demo.claim,
                    warnings: demo.warnings,
                    content: Content::Placement(Box::new(placement)),
                })));
                whole += 1;
            }
            Err(error) => errors.push(name, &error),
        }
    }
    if let Some(cause) = file.truncation() {
        let numbering = if file.has_lost_names() {
            " Their names were lost, so they are numbered in the order stored."
        } else {
            ""
        };
        let message = format!(
            "{origin}: {cause}. Demos that were found whole, and checked: {whole}.{numbering} Download it again for the rest."
        );
        emit(Item::Error { origin: origin.clone(), message });
    }
    errors.emit(emit);
    Ok(choice.task_files.iter().map(|file| file.origin.clone()).collect())
}

/// By number, so that `demo_2` comes before `demo_10`.
fn demo_names(subgroups: &Subgroups, declared: Option<usize>) -> Result<Vec<String>> {
    const ASKED_FOR: usize = 128;
    // A listing leaves out links, and one damaged demo spoils it, so demos are asked for by name too.
    let listing = subgroups.get_names();
    let mut names = BTreeSet::from_iter(listing.clone().unwrap_or_default());
    let last = declared
        .unwrap_or(if listing.is_ok() { names.len() + 8 } else { ASKED_FOR })
        .min(MAX_DEMOS);
    let usual =
        (0..=last).map(|number| format!("demo_{number}")).filter(|name| !names.contains(name));
    names.extend(
        usual
            .filter(|name| !matches!(hdf5::optional(subgroups.open(name)), Ok(None)))
            .collect::<Vec<_>>(),
    );
    if !names.iter().any(|name| subgroups.open(name).is_ok()) {
        listing?;
    }
    // Other tools keep groups such as `mask` beside the demos.
    names.retain(|name| {
        name.starts_with("demo")
            || subgroups.open(name).is_ok_and(|it| it.dataset("states").is_ok())
    });
    if names.len() > MAX_DEMOS {
        return Err(invalid!("it has more than the limit of {MAX_DEMOS} demos"));
    }
    let mut names = Vec::from_iter(names);
    names.sort_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
    Ok(names)
}

fn instruction(problem_info: &str) -> Option<String> {
    #[derive(Deserialize)]
    struct ProblemInfo {
        language_instruction: String,
    }
    let info: ProblemInfo = serde_json::from_str(problem_info).ok()?;
    Some(info.language_instruction.trim_matches('"').to_owned())
}
