//! Tables and lists for a terminal.

use std::io::{self, Write};

use audit::words::{escape_controls, thousands};
use unicode_width::UnicodeWidthStr;

const MAX_CELL_LETTERS: usize = 64;

#[derive(Clone, Copy)]
pub enum Align {
    Left,
    Right,
}
pub use Align::{Left, Right};

/// Columns with nothing in them are left out.
pub fn write_table<const N: usize>(
    out: &mut impl Write,
    columns: [(&str, Align); N],
    rows: impl ExactSizeIterator<Item = [String; N]>,
    limit: usize,
) -> io::Result<()> {
    let count = rows.len();
    let rows: Vec<_> =
        rows.take(limit).map(|row| row.map(|cell| escape_controls(&shortened(cell)))).collect();
    let widths: Vec<(usize, usize)> = (0..N)
        .filter_map(|column| {
            let widest =
                rows.iter().map(|row| row[column].width()).max().filter(|&width| width > 0)?;
            Some((column, widest.max(columns[column].0.width())))
        })
        .collect();
    if rows.is_empty() {
        return Ok(());
    }
    writeln!(out)?;
    for row in [&columns.map(|(name, _)| name.to_owned())].into_iter().chain(&rows) {
        let cells = widths.iter().map(|&(column, width)| {
            let (cell, padding) = (&row[column], " ".repeat(width - row[column].width()));
            match columns[column].1 {
                Left => format!("{cell}{padding}  "),
                Right => format!("{padding}{cell}  "),
            }
        });
        writeln!(out, "{}", cells.collect::<String>().trim_end())?;
    }
    write_remainder(out, count, limit)
}

pub fn write_list<'a>(
    out: &mut impl Write,
    lines: impl ExactSizeIterator<Item = (&'a str, &'a str)>,
    limit: usize,
) -> io::Result<()> {
    let count = lines.len();
    if count > 0 {
        writeln!(out)?;
    }
    for (label, message) in lines.take(limit) {
        writeln!(out, "{}: {}", escape_controls(label), escape_controls(message))?;
    }
    write_remainder(out, count, limit)
}

fn write_remainder(out: &mut impl Write, count: usize, limit: usize) -> io::Result<()> {
    match count.saturating_sub(limit) {
        0 => Ok(()),
        more => writeln!(out, "... and {} more; --all lists them", thousands(more)),
    }
}

/// The end of a long name is kept, since that is where names differ.
fn shortened(cell: String) -> String {
    match cell.char_indices().rev().nth(MAX_CELL_LETTERS) {
        Some((start, _)) => format!("...{}", &cell[start..]),
        None => cell,
    }
}
