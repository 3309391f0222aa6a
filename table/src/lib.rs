//! Tables of numbers in CSV, as programs, spreadsheets and people save them.
//!
//! It is a crate of its own so that the site, which is built to be small, can build this to be fast.

mod header;
mod numbers;

use std::io::{BufRead, BufReader, Read};

use csv_core::{ReadRecordResult, Reader, ReaderBuilder};
pub use header::{Header, key_of};
pub use numbers::parse_number;

use std::io::{Error, Result};

/// Also the most that one row may hold.
const BUFFER_BYTES: usize = 1 << 16;

/// What is wanted of a column.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Use {
    Nothing,
    /// A whole number, which may have thousands marked. It goes first in a row.
    Count,
    /// With its place in a row. An empty cell is NaN.
    Number(usize),
}

pub struct Table<'a> {
    bytes: BufReader<&'a mut dyn Read>,
    header: Header,
    parser: Reader,
    /// That of the row read last, from 1.
    pub line: usize,
    next_line: usize,
    text: Vec<u8>,
    cell_ends: Vec<usize>,
    pointed: Vec<u8>,
    decimals: usize,
    last_terminated_row: RawRow,
    /// The cells of the row read last, if no line break follows it.
    unterminated_cells: Option<Vec<String>>,
}

/// A row as written: its `cells` if it was split, and otherwise its `line`.
#[derive(Default)]
struct RawRow {
    line: Vec<u8>,
    cells: Option<Vec<String>>,
}

/// `bytes` are UTF-8, from the start in which the header was found.
pub fn open(bytes: &mut dyn Read, header: Header) -> Result<Table<'_>> {
    let mut bytes = BufReader::with_capacity(BUFFER_BYTES, bytes);
    std::io::copy(&mut (&mut bytes).take(header.end as u64), &mut std::io::sink())?;
    let parser = ReaderBuilder::new().delimiter(header.separator).build();
    let (text, cell_ends) = (vec![0; BUFFER_BYTES], vec![0; BUFFER_BYTES]);
    Ok(Table {
        bytes,
        decimals: 0,
        line: header.line,
        next_line: header.line,
        header,
        parser,
        text,
        cell_ends,
        pointed: Vec::new(),
        last_terminated_row: RawRow::default(),
        unterminated_cells: None,
    })
}

impl Table<'_> {
    /// Fills `row` from the next line that holds data, and tells whether there was one. `uses`
    /// has an entry for each column.
    pub fn read(&mut self, uses: &[Use], row: &mut [f64]) -> Result<bool> {
        loop {
            self.pass_line_breaks()?;
            let rest = self.bytes.fill_buf()?;
            if rest.is_empty() {
                return Ok(false);
            }
            let separator = self.header.separator;
            let length = numbers::read_plain(rest, separator, uses, &mut self.decimals, row)
                .or_else(|| {
                    let line = &rest
                        [..=memchr::memchr2(b'\n', b'\r', rest).filter(|_| separator != b',')?];
                    self.pointed.clear();
                    self.pointed
                        .extend(line.iter().map(|&byte| if byte == b',' { b'.' } else { byte }));
                    numbers::read_plain(&self.pointed, separator, uses, &mut self.decimals, row)
                });
            if let Some(length) = length {
                let RawRow { line, cells } = &mut self.last_terminated_row;
                line.clear();
                line.extend_from_slice(&rest[..length]);
                *cells = None;
                self.bytes.consume(length);
                return Ok(true);
            }
            let cells = self.cells()?;
            if !self.header.is_aside(&cells) {
                let result = numbers::read_cells(&cells, &self.header.names, uses, row);
                match self.next_line == self.line && self.bytes.fill_buf()?.is_empty() {
                    true => self.unterminated_cells = Some(cells),
                    false => self.last_terminated_row.cells = Some(cells),
                }
                return result.map(|()| true);
            }
        }
    }

    /// The cells of the next line that holds data, which is left to be read.
    pub fn peek(&mut self) -> Result<Vec<String>> {
        self.pass_line_breaks()?;
        let lines = self.bytes.fill_buf()?.split(|byte| b"\r\n".contains(byte));
        Ok(lines
            .map(|line| header::split(line, self.header.separator))
            .find(|cells| !self.header.is_aside(cells))
            .unwrap_or_default())
    }

    /// If the file ends without a line break after the row read last: the cells of the row before
    /// it, and its own. Such a row may be whole or truncated.
    pub fn take_unterminated_row(&mut self) -> Option<[Vec<String>; 2]> {
        let last_cells = self.unterminated_cells.take()?;
        let RawRow { line, cells } = std::mem::take(&mut self.last_terminated_row);
        Some([cells.unwrap_or_else(|| header::split(&line, self.header.separator)), last_cells])
    }

    fn pass_line_breaks(&mut self) -> Result<()> {
        while let Some(&byte @ (b'\r' | b'\n')) = self.bytes.fill_buf()?.first() {
            self.next_line += usize::from(byte == self.header.line_break);
            self.bytes.consume(1);
        }
        self.line = self.next_line;
        Ok(())
    }

    fn cells(&mut self) -> Result<Vec<String>> {
        let (mut written, mut ended) = (0, 0);
        loop {
            let bytes = self.bytes.fill_buf()?;
            let (result, read, more_text, more_ends) = self.parser.read_record(
                bytes,
                &mut self.text[written..],
                &mut self.cell_ends[ended..],
            );
            self.next_line += memchr::memchr_iter(self.header.line_break, &bytes[..read]).count();
            self.bytes.consume(read);
            (written, ended) = (written + more_text, ended + more_ends);
            match result {
                ReadRecordResult::InputEmpty => {}
                ReadRecordResult::Record | ReadRecordResult::End => {
                    return Ok(header::cells_of(
                        &self.text,
                        &self.cell_ends[..ended],
                        self.header.separator,
                    ));
                }
                _ => {
                    return Err(Error::other(format!(
                        "it is over {} KB long; a quote may have been left open",
                        BUFFER_BYTES / 1024
                    )));
                }
            }
        }
    }
}
