//! The goals of LIBERO's 130 official tasks.

use super::goal::{Atom, Goal};

/// `tests/oracles/official_tasks.py` writes it. Its first lines give the source and the credit.
const TABLE: &str = include_str!("official_tasks.tsv");

/// By the name of the task's file, without `.bddl`.
///
/// ```
/// let (goal, instruction) = sim_core::place::official_task("turn_on_the_stove").unwrap();
/// assert_eq!((&*goal.text(), instruction), ("(turnon flat_stove_1)", "turn on the stove"));
/// ```
pub fn official_task(name: &str) -> Option<(Goal, &'static str)> {
    let mut rows = TABLE.lines().filter(|line| !line.starts_with('#')).map(|line| line.split('\t'));
    let mut cells =
        rows.find_map(|mut cells| cells.next()?.eq_ignore_ascii_case(name).then_some(cells))?;
    let atoms = parse_atoms(cells.next()?);
    let types = cells.next()?.split(',').filter_map(|pair| pair.split_once(' '));
    let types = types.map(|(name, kind)| (name.into(), kind.into())).collect();
    let initial_atoms = parse_atoms(cells.next()?);
    Some((Goal { atoms, initial_atoms, types }, cells.next()?))
}

fn parse_atoms(cell: &str) -> Vec<Atom> {
    cell.split(',').filter_map(|atom| Atom::of_words(atom.split_whitespace())).collect()
}
