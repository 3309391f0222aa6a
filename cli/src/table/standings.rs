//! The tables of a signed leaderboard.

use std::io::{self, Write};

use audit::store::own::board;
use audit::store::{Mark, Store};
use audit::words::escape_controls;

use super::grid::{Left, Right, write_table};

pub fn write(out: &mut impl Write, store: &Store, limit: usize) -> io::Result<()> {
    for table in store.tracks.iter().flat_map(board::tables) {
        writeln!(out, "\n{}", escape_controls(&table[0].entry.ground))?;
        let columns = [
            ("rank", Right),
            ("record", Right),
            ("entrant", Left),
            ("score", Right),
            ("evidence", Left),
            ("status", Left),
            ("", Left),
        ];
        let rows = table.into_iter().map(|it| {
            [
                it.rank.clone().unwrap_or_default(),
                it.seq.to_string(),
                it.entry.entrant,
                it.score,
                if matches!(it.mark, Mark::Holds(_)) { it.mark.words() } else { "" }.into(),
                it.status.as_str().into(),
                it.rank.err().unwrap_or_default(),
            ]
        });
        write_table(out, columns, rows, limit)?;
    }
    Ok(())
}
