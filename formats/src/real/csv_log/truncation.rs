//! Tells a last row that only lacks its line break from one that was cut within a number, by
//! comparing how it is written with the row before it.

use table::{Use, parse_number};

/// A position with more decimals than this is within 0.01 mm even if it was cut.
const MAX_SUSPECT_DECIMALS: usize = 4;

/// The index of the last cell of `cells`, if it is a truncated number. `uses` has an entry for
/// each column, and `state_names` names the step and the state by their indices in a row.
pub fn find_truncated_column(
    previous_cells: &[String],
    cells: &[String],
    uses: &[Use],
    state_names: &[String],
) -> Option<usize> {
    let column = cells.len().checked_sub(1)?;
    let (cell, previous) = (cells[column].as_str(), previous_cells.get(column)?.as_str());
    let is_state = |usage: &Use| matches!(*usage, Use::Number(index) if index < state_names.len());
    let has_fixed_precision = [previous_cells, cells]
        .into_iter()
        .flat_map(|row| row.iter().zip(uses))
        .any(|(cell, usage)| is_state(usage) && is_zero_padded(cell));
    let is_truncated = match *uses.get(column)? {
        Use::Nothing => false,
        Use::Count => cell.len() < previous.len() || parse_number(cell)? < parse_number(previous)?,
        Use::Number(_) if cell.is_empty() => false,
        // Such as `-` or `1.5e-`.
        Use::Number(_) if parse_number(cell).is_none() => {
            parse_number(&format!("{cell}0")).is_some()
        }
        // The last row's command is never used.
        Use::Number(index) if index >= state_names.len() => false,
        Use::Number(_) if has_fixed_precision => {
            get_fraction(cell).len() < get_fraction(previous).len()
        }
        Use::Number(index) => {
            let is_position =
                ["_x", "_y", "_z"].iter().any(|axis| state_names[index].ends_with(axis));
            let has_lost_exponent =
                previous.contains(['e', 'E']) && parse_number(cell)?.abs() >= 1.0;
            let is_short = |text: &str| {
                get_fraction(text).len() <= MAX_SUSPECT_DECIMALS && !text.contains(['e', 'E'])
            };
            has_lost_exponent || (is_position && is_short(cell) && !is_short(previous))
        }
    };
    is_truncated.then_some(column)
}

/// What follows the decimal separator, with any exponent.
fn get_fraction(cell: &str) -> &str {
    cell.split_once(['.', ',']).map_or("", |(_, fraction)| fraction)
}

/// Whether the number has a trailing zero that only a format such as `%.6f` would write.
fn is_zero_padded(cell: &str) -> bool {
    let digits = get_fraction(cell).split(['e', 'E']).next().unwrap_or_default();
    digits.len() > 1 && digits.ends_with('0')
}
