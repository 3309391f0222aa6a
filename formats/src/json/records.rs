//! The records of a file, whether it is JSON Lines, one object, or a list of objects.
//!
//! The text is first cut before each line that opens an object at the outermost indentation.
//! That streams a file of any size, and keeps a broken record from swallowing the next.

use std::io::{BufRead, BufReader, Read};

use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::Deserializer;

use super::{cause, parse, quote_non_finite};
use crate::error::{Error, Result, Within, invalid};
use crate::limits::MAX_PIECE_BYTES;

pub struct Record<'a, T> {
    /// From 1: where the record starts, or where its syntax breaks.
    pub line: usize,
    pub text: &'a [u8],
    /// `Error::OtherKind` if the text is sound JSON of another shape.
    pub value: Result<T>,
}

/// Calls `visit` on each record until it returns false.
pub fn for_each<T: DeserializeOwned>(
    bytes: impl Read,
    visit: &mut dyn FnMut(Record<T>) -> bool,
) -> Result<()> {
    let mut text = BufReader::with_capacity(1 << 16, decoded(bytes));
    let mut splitter = Splitter { visit, line: 1, in_list: false, wants_more: true };
    let mut piece = Vec::new();
    let mut record_indent = None;
    while splitter.wants_more {
        let line_start = piece.len();
        let room = (MAX_PIECE_BYTES + 1 - line_start) as u64;
        if (&mut text).take(room).read_until(b'\n', &mut piece)? == 0 {
            splitter.split(&piece);
            if splitter.in_list {
                return Err(invalid!(
                    "the list of episodes is never closed, so the file may be cut short"
                ));
            }
            break;
        }
        if piece.len() > MAX_PIECE_BYTES {
            return Err(Error::too_large())
                .within(format_args!("the JSON from line {}", splitter.line));
        }
        let content = piece[line_start..].trim_ascii_start();
        let indent = piece.len() - line_start - content.len();
        if content.starts_with(b"{") && indent <= *record_indent.get_or_insert(indent) {
            splitter.split(&piece[..line_start]);
            piece.drain(..line_start);
        }
    }
    Ok(())
}

/// UTF-8 or UTF-16, as UTF-8 without a byte-order mark. The site has no tables for other encodings.
pub fn decoded(bytes: impl Read) -> impl Read {
    encoding_rs_io::DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes)
}

struct Splitter<'a, T> {
    visit: &'a mut dyn FnMut(Record<T>) -> bool,
    line: usize,
    in_list: bool,
    wants_more: bool,
}

impl<T: DeserializeOwned> Splitter<'_, T> {
    fn split(&mut self, piece: &[u8]) {
        let piece = quote_non_finite(piece);
        let mut rest = &piece[..];
        while let ([byte, after @ ..], true) = (rest, self.wants_more) {
            let length = match byte {
                b' ' | b'\t' | b'\r' | b'\n' | b',' => 1,
                b'[' if !self.in_list
                    && matches!(after.trim_ascii_start(), [] | [b'{' | b']', ..]) =>
                {
                    self.in_list = true;
                    1
                }
                b']' if self.in_list => {
                    self.in_list = false;
                    1
                }
                _ => self.take_record(rest),
            };
            self.line += memchr::memchr_iter(b'\n', &rest[..length]).count();
            rest = &rest[length..];
        }
    }

    /// Visits the record that starts `text`, and returns its length.
    fn take_record(&mut self, text: &[u8]) -> usize {
        // Without its line break, a line cut inside a string ends as any other cut line does.
        let text = &text[..text.trim_ascii_end().len().max(1)];
        let mut line = self.line;
        let (length, value) = match first_value::<T>(text) {
            Ok((length, value)) if text[0] == b'{' => (length, Ok(value)),
            _ => match first_value::<IgnoredAny>(text) {
                Ok((length, _)) if text[0] == b'{' => (
                    length,
                    parse(&text[..length]).map_err(|error| Error::OtherKind(error.to_string())),
                ),
                Ok((length, _)) => {
                    (length, Err(Error::OtherKind("it is not a JSON object".into())))
                }
                Err(error) => {
                    // The rest of the piece is lost, and the list's end may be in it.
                    self.in_list &= !error.is_eof() && !text.ends_with(b"]");
                    line += error.line().saturating_sub(1);
                    (text.len(), Err(syntax_error(&error)))
                }
            },
        };
        self.wants_more = (self.visit)(Record { line, text: &text[..length], value });
        length
    }
}

fn first_value<T: DeserializeOwned>(text: &[u8]) -> serde_json::Result<(usize, T)> {
    let mut values = Deserializer::from_slice(text).into_iter();
    let value = values.next().unwrap_or_else(|| serde_json::from_slice(text))?;
    Ok((values.byte_offset(), value))
}

fn syntax_error(error: &serde_json::Error) -> Error {
    if error.is_eof() {
        return invalid!("the JSON stops in the middle, so it may be cut short");
    }
    invalid!("it is not valid JSON ({}, near column {})", cause(error), error.column())
}
