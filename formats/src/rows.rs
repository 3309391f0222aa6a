//! A table of the episode file, which is either a field of its JSON or an array of its npz.

use crate::error::{Result, invalid};
use crate::json::Number;
use crate::npz::Npz;

pub type Rows = Option<Vec<Vec<Option<Number>>>>;

/// Row after row, with NaN for null.
pub fn read(
    name: &str,
    rows: Rows,
    npz: Option<Npz>,
    width: usize,
    max_rows: usize,
) -> Result<Option<Vec<f64>>> {
    match (rows, npz.filter(|npz| npz.has(name))) {
        (Some(_), Some(_)) => Err(invalid!("it has `{name}` both in `meta` and as an array")),
        (None, Some(npz)) => npz.table(name, width, max_rows).map(Some),
        (None, None) => Ok(None),
        (Some(rows), None) if rows.len() > max_rows => {
            Err(invalid!("`{name}` has {} rows, and the limit is {max_rows}", rows.len()))
        }
        (Some(rows), None) => match rows.iter().position(|row| row.len() != width) {
            Some(at) => Err(invalid!("`{name}[{at}]` has {} numbers, not {width}", rows[at].len())),
            None => {
                Ok(Some(rows.iter().flatten().map(|it| it.map_or(f64::NAN, |it| it.0)).collect()))
            }
        },
    }
}
