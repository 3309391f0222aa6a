//! LIBERO's task files. Only the goal, the initial `On` atoms, the types and the instruction are kept.

use serde::{Deserialize, Serialize};
use sim_core::place::{Atom, Goal};

use crate::error::{Result, invalid};

const MAX_DEPTH: usize = 64;
const MAX_ATOMS: usize = 64;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Task {
    pub goal: Goal,
    pub instruction: Option<String>,
}

enum Term<'a> {
    Word(&'a str),
    List(Vec<Term<'a>>),
}
use Term::{List, Word};

impl<'a> Term<'a> {
    fn word(&self) -> Option<&'a str> {
        if let Word(word) = self { Some(word) } else { None }
    }

    /// A list's first word, and the rest of it.
    fn headed(&self) -> Option<(&'a str, &[Self])> {
        let List(terms) = self else { return None };
        Some((terms.first()?.word()?, &terms[1..]))
    }
}

fn code_lines(text: &str) -> impl Iterator<Item = &str> {
    text.split(['\n', '\r']).map(|line| line.split(';').next().unwrap_or_default())
}

/// Whether the text is meant as a task, be it sound or not.
pub fn resembles(text: &str) -> bool {
    code_lines(text.trim_start_matches('\u{feff}'))
        .map(str::trim)
        .find(|line| !line.is_empty())
        .is_some_and(|line| line.starts_with('('))
}

pub fn parse(text: &str) -> Result<Task> {
    let code = code_lines(text.trim_start_matches('\u{feff}')).collect::<Vec<_>>().join(" ");
    let code = code.to_ascii_lowercase().replace('(', " ( ").replace(')', " ) ");
    let terms = terms(&code)?;
    let [Some(("define", sections))] = terms.iter().map(Term::headed).collect::<Vec<_>>()[..]
    else {
        return Err(invalid!("it is not a BDDL task, which is one list that starts with `define`"));
    };
    let named = |name| {
        sections
            .iter()
            .filter_map(Term::headed)
            .filter(move |(head, _)| *head == name)
            .map(|(_, rest)| rest)
    };
    let words = |name| named(name).flatten().filter_map(Term::word);

    let mut atoms = Vec::new();
    match named(":goal").collect::<Vec<_>>()[..] {
        [[goal]] => add_atoms(goal, &mut atoms)?,
        [] => return Err(invalid!("it has no `:goal`")),
        _ => return Err(invalid!("it needs one `:goal`, holding one atom or one `And`")),
    }
    if atoms.len() > MAX_ATOMS {
        return Err(invalid!("its goal has more than the limit of {MAX_ATOMS} atoms"));
    }
    let initial_atoms = named(":init")
        .flatten()
        .filter_map(Term::headed)
        .filter(|(predicate, _)| *predicate == "on")
        .filter_map(|(predicate, names)| create_atom(predicate, names))
        .take(MAX_ATOMS)
        .collect();
    let types = types(words(":fixtures").chain(words(":objects")));
    let instruction =
        Some(words(":language").collect::<Vec<_>>().join(" ")).filter(|text| !text.is_empty());
    Ok(Task { goal: Goal { atoms, initial_atoms, types }, instruction })
}

fn terms(code: &str) -> Result<Vec<Term<'_>>> {
    let (mut open, mut current) = (Vec::new(), Vec::new());
    for token in code.split_whitespace() {
        match token {
            "(" if open.len() == MAX_DEPTH => {
                return Err(invalid!("its lists are nested more than {MAX_DEPTH} deep"));
            }
            "(" => open.push(std::mem::take(&mut current)),
            ")" => {
                let outer = open.pop().ok_or_else(|| invalid!("it has a `)` too many"))?;
                let list = List(std::mem::replace(&mut current, outer));
                current.push(list);
            }
            word => current.push(Word(word)),
        }
    }
    if open.is_empty() {
        Ok(current)
    } else {
        Err(invalid!("a `(` is never closed, so it may be cut short"))
    }
}

/// `Or`, `Not` and the like become atoms that no scene can bind, and so are "not checked".
fn add_atoms(term: &Term, atoms: &mut Vec<Atom>) -> Result<()> {
    match term.headed().ok_or_else(|| invalid!("its goal holds something that is not an atom"))? {
        ("and", parts) => parts.iter().try_for_each(|part| add_atoms(part, atoms)),
        (predicate, names) => {
            atoms.extend(create_atom(predicate, names));
            Ok(())
        }
    }
}

fn create_atom(predicate: &str, names: &[Term]) -> Option<Atom> {
    let names = names.iter().map(|name| name.word().unwrap_or("..."));
    Atom::of_words([predicate].into_iter().chain(names))
}

/// From `NAME ... - TYPE ...`.
fn types<'a>(mut words: impl Iterator<Item = &'a str>) -> Vec<(String, String)> {
    let (mut types, mut names) = (Vec::new(), Vec::<&str>::new());
    while let Some(word) = words.next() {
        if word == "-" {
            let kind = words.next().unwrap_or_default();
            types.extend(names.drain(..).map(|name| (name.to_owned(), kind.to_owned())));
        } else {
            names.push(word);
        }
    }
    types
}
