//! Which of the `.bddl` files that were given goes with which HDF5 file.

use serde::{Deserialize, Serialize};

use super::bddl::Task;
use crate::episode::Origin;
use crate::error::Result;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TaskFile {
    pub origin: Origin,
    pub task: Result<Task>,
    /// The files of demos in its own folder. Inputs that are files count as one folder.
    pub(crate) demos_beside: Vec<Origin>,
    is_alone: bool,
}

impl TaskFile {
    pub(crate) fn all(tasks: Vec<(Origin, Result<Task>)>, demos: &[Origin]) -> Vec<Self> {
        let origins: Vec<_> = tasks.iter().map(|(origin, _)| origin.clone()).collect();
        let file = |(origin, task): (Origin, _)| Self {
            demos_beside: demos
                .iter()
                .filter(|it| folder(it) == folder(&origin))
                .cloned()
                .collect(),
            is_alone: origins.iter().filter(|it| folder(it) == folder(&origin)).count() == 1,
            origin,
            task,
        };
        tasks.into_iter().map(file).collect()
    }

    pub(super) fn name(&self) -> &str {
        without_copy_number(stem(self.origin.stem_and_extension().0))
    }

    /// Lower is better. `recorded_path` is where the demos say that their task came from.
    fn fit(&self, demos: &Origin, recorded_path: &str) -> Option<u8> {
        let is_named = |name: &str| self.name().eq_ignore_ascii_case(name);
        let (by_file, by_record) = (is_named(task_name(demos)), is_named(stem(recorded_path)));
        if folder(&self.origin) == folder(demos) {
            let is_only_pair = self.is_alone && self.demos_beside == [demos.clone()];
            return [by_file, by_record, is_only_pair]
                .iter()
                .position(|&fits| fits)
                .map(|rank| rank as u8);
        }
        // A task that lies beside demos of its own name is theirs alone, since suites reuse names.
        let is_taken = self.demos_beside.iter().any(|other| is_named(task_name(other)));
        let suite = |path: &str| path.rsplit(['/', '\\']).nth(1).map(String::from);
        let is_same_suite = [recorded_path, &demos.to_string()]
            .map(suite)
            .contains(&suite(&self.origin.to_string()));
        ((by_file || by_record) && !is_taken).then_some(if is_same_suite { 3 } else { 4 })
    }
}

/// Those that fit best. There are several only where the names do not decide.
pub(super) fn best_fits<'a>(
    files: &'a [TaskFile],
    demos: &Origin,
    recorded_path: &str,
) -> Vec<&'a TaskFile> {
    let best = files.iter().filter_map(|file| file.fit(demos, recorded_path)).min();
    files.iter().filter(|file| best.is_some() && file.fit(demos, recorded_path) == best).collect()
}

fn folder(origin: &Origin) -> Option<(&str, &str)> {
    (!origin.path.is_empty())
        .then(|| (&*origin.input, origin.path.rsplit_once('/').map_or("", |(folder, _)| folder)))
}

/// LIBERO calls a file of demos `TASK_demo.hdf5`.
pub(super) fn task_name(demos: &Origin) -> &str {
    without_ending(without_copy_number(demos.stem_and_extension().0), "_demo")
}

pub(super) fn stem(path: &str) -> &str {
    without_ending(path.trim().rsplit(['/', '\\']).next().unwrap_or_default(), ".bddl")
}

fn without_ending<'a>(name: &'a str, ending: &str) -> &'a str {
    let halves = name.len().checked_sub(ending.len()).and_then(|at| name.split_at_checked(at));
    halves.filter(|(_, end)| end.eq_ignore_ascii_case(ending)).map_or(name, |(rest, _)| rest)
}

/// A browser saves a second download as `NAME (1)`.
fn without_copy_number(name: &str) -> &str {
    let halves = name.strip_suffix(')').and_then(|rest| rest.rsplit_once('('));
    halves
        .filter(|(_, number)| number.parse::<u8>().is_ok())
        .map_or(name, |(rest, _)| rest.trim_end())
}
