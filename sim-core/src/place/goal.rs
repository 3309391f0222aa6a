//! What a task asks for, by name.

use std::collections::BTreeSet;
use std::fmt;

use serde::{Deserialize, Serialize};

/// All its atoms must hold in the same state. Every name is in lower case.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Goal {
    pub atoms: Vec<Atom>,
    /// The `On` atoms of the task's `:init` section. They do not affect success.
    pub initial_atoms: Vec<Atom>,
    /// Names and their types, which say when a thing counts as open or on.
    pub types: Vec<(String, String)>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Atom {
    pub predicate: String,
    pub names: Vec<String>,
}

impl Atom {
    pub fn of_words<'a>(mut words: impl Iterator<Item = &'a str>) -> Option<Self> {
        Some(Self { predicate: words.next()?.to_owned(), names: words.map(String::from).collect() })
    }
}

impl fmt::Display for Atom {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "({} {})", self.predicate, self.names.join(" "))
    }
}

/// The name that LIBERO's official recordings use for an object that its task files later renamed.
pub(super) fn get_recorded_name(name: &str) -> &str {
    name.strip_prefix("new_").filter(|rest| rest.starts_with("salad_dressing_")).unwrap_or(name)
}

impl Goal {
    /// Whether both have the same atoms, and agree on the types that select joint thresholds.
    pub fn asks_the_same_as(&self, other: &Self) -> bool {
        self.list_canonical_atoms() == other.list_canonical_atoms()
    }

    /// Each atom's words, followed by its fixture's type if it tests a joint.
    fn list_canonical_atoms<'a>(&'a self) -> BTreeSet<Vec<&'a str>> {
        let list_words = |atom: &'a Atom| {
            let is_joint_test = !matches!(atom.predicate.as_str(), "on" | "in" | "up");
            let types = self.types.iter().filter(|(owner, _)| {
                is_joint_test && atom.names.iter().any(|name| name.starts_with(owner))
            });
            [atom.predicate.as_str()]
                .into_iter()
                .chain(atom.names.iter().map(|name| get_recorded_name(name)))
                .chain(types.map(|(_, kind)| kind.as_str()))
                .collect()
        };
        self.atoms.iter().map(list_words).collect()
    }

    pub fn text(&self) -> String {
        self.atoms.iter().map(Atom::to_string).collect::<Vec<_>>().join(" and ")
    }
}
