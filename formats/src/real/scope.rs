//! Which files go together, by where they lie.

use super::GoalSet;
use crate::episode::Origin;

/// A folder of an input, or the files that were given loose.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scope {
    Folder(Origin),
    /// A second loose file of some name, such as `run.json (2)`, goes with the other second ones.
    Loose {
        repeat: usize,
    },
}

/// A file's name as it was on disk, and which of the inputs of that name it is.
fn split_repeat(path: &str) -> (&str, usize) {
    let name = path.rsplit('/').next().unwrap_or(path);
    let repeat = name
        .strip_suffix(')')
        .and_then(|rest| rest.rsplit_once(" ("))
        .and_then(|(name, count)| Some((name, count.parse().ok()?)));
    repeat.unwrap_or((name, 1))
}

pub fn name_of(path: &str) -> &str {
    split_repeat(path).0
}

impl Scope {
    /// The one that a file is in.
    pub fn of(file: &Origin) -> Self {
        match file.path.is_empty() {
            true => Self::Loose { repeat: split_repeat(&file.input).1 },
            false => Self::Folder(Origin {
                input: file.input.clone(),
                path: file.path.rsplit_once('/').map_or("", |(folder, _)| folder).to_owned(),
            }),
        }
    }

    pub fn parent(&self) -> Option<Self> {
        match self {
            Self::Folder(folder) if !folder.path.is_empty() => Some(Self::of(folder)),
            _ => None,
        }
    }

    /// The path within this folder of a file or a folder.
    pub fn path_to<'a>(&self, inner: &'a Origin) -> Option<&'a str> {
        let Self::Folder(folder) = self else { return None };
        let rest = inner.path.strip_prefix(&folder.path).filter(|_| inner.input == folder.input)?;
        if folder.path.is_empty() || rest.is_empty() { Some(rest) } else { rest.strip_prefix('/') }
    }

    /// How near a paper here is to a log there, if it is about it at all. Loose papers are about
    /// everything.
    pub fn nearness(&self, inner: &Self) -> Option<usize> {
        match (self, inner) {
            (Self::Loose { .. }, _) => Some(usize::from(self == inner)),
            (Self::Folder(folder), Self::Folder(inner)) => {
                self.path_to(inner).map(|_| 2 + folder.path.len())
            }
            (Self::Folder(_), Self::Loose { .. }) => None,
        }
    }

    /// Goals reach up to the nearest folder with a log or a run.json under it, so that `goals/` may
    /// lie beside the trials. With none, they are as good as loose. What names trials is never
    /// taken for a neighbour's, so it goes up only to a folder that has logs of its own.
    pub fn reach_of(goals: &GoalSet, of_runs: &[Origin]) -> Self {
        let own = Self::of(&goals.origin);
        let is_near_a_run = |scope: &Self| {
            matches!(scope, Self::Loose { .. })
                || of_runs.iter().any(|file| scope.path_to(file).is_some())
        };
        match std::iter::successors(Some(own.clone()), Self::parent).find(is_near_a_run) {
            Some(reach)
                if goals.lists_trials && !of_runs.iter().any(|file| Self::of(file) == reach) =>
            {
                own
            }
            reach => reach.unwrap_or(Self::Loose { repeat: 1 }),
        }
    }
}
