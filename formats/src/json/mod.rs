//! JSON as Python writes it, with errors that name the place.

pub mod records;

use std::borrow::Cow;
use std::fmt;

use serde::de::{self, Deserialize, DeserializeOwned, Deserializer, Unexpected, Visitor};

use crate::error::{Error, Result, invalid};

/// What Python writes bare for the numbers that JSON lacks.
const NON_FINITE: [(&str, f64); 3] =
    [("NaN", f64::NAN), ("Infinity", f64::INFINITY), ("-Infinity", f64::NEG_INFINITY)];

/// Reads one whole value. An error names the path to the field at fault.
pub fn parse<T: DeserializeOwned>(text: &[u8]) -> Result<T> {
    let text = quote_non_finite(text);
    let mut deserializer = serde_json::Deserializer::from_slice(&text);
    let value = serde_path_to_error::deserialize(&mut deserializer).map_err(|error| {
        match error.path().iter().next() {
            // This is how serde_json reports a list that is longer than its tuple.
            Some(_) if cause(error.inner()) == "trailing characters" => {
                invalid!("`{}`: it has too many values", error.path())
            }
            Some(_) => invalid!("`{}`: {}", error.path(), cause(error.inner())),
            None => Error::Invalid(cause(error.inner())),
        }
    })?;
    deserializer.end().map_err(|error| Error::Invalid(cause(&error)))?;
    Ok(value)
}

/// As [`parse`], for a whole file. If it has several lines, a slip in its syntax is given its line.
pub fn parse_file<T: DeserializeOwned>(text: &[u8]) -> Result<T> {
    parse(text).map_err(|error| {
        let syntax = serde_json::from_slice::<de::IgnoredAny>(&quote_non_finite(text));
        match syntax.err().filter(|_| text.trim_ascii_end().contains(&b'\n')) {
            Some(slip) => invalid!("line {}: {}", slip.line(), cause(&slip)),
            None => error,
        }
    })
}

/// The error without its position, which counts from the start of the value and not of the file.
fn cause(error: &serde_json::Error) -> String {
    let position = format!(" at line {} column {}", error.line(), error.column());
    let text = error.to_string();
    let cause = text.trim_end_matches(&position);
    // The text may quote a value of any length.
    match cause.char_indices().nth(200) {
        Some((end, _)) => format!("{}...", &cause[..end]),
        None => cause.to_owned(),
    }
}

/// Turns bare `NaN` and `Infinity` into strings, which [`Number`] reads back.
pub fn quote_non_finite(text: &[u8]) -> Cow<'_, [u8]> {
    let mut quoted = Vec::new();
    let (mut copied, mut scanned, mut in_string) = (0, 0, false);
    for at in memchr::memchr2_iter(b'N', b'I', text) {
        let Some((word, _)) =
            NON_FINITE.iter().find(|(word, _)| text[at..].starts_with(word.as_bytes()))
        else {
            continue;
        };
        // No string spans lines, so a quote left open on a bad line ends with it.
        if let Some(line_break) = memchr::memrchr(b'\n', &text[scanned..at]) {
            (scanned, in_string) = (scanned + line_break, false);
        }
        while scanned < at {
            in_string ^= text[scanned] == b'"';
            scanned += if text[scanned] == b'\\' { 2 } else { 1 };
        }
        if !in_string && at >= copied {
            let start = at - usize::from(*word == "Infinity" && text[..at].ends_with(b"-"));
            for piece in [&text[copied..start], b"\"", &text[start..at + word.len()], b"\""] {
                quoted.extend_from_slice(piece);
            }
            copied = at + word.len();
        }
    }
    if copied == 0 {
        return Cow::Borrowed(text);
    }
    quoted.extend_from_slice(&text[copied..]);
    Cow::Owned(quoted)
}

/// A JSON number, or one of Python's non-finite words.
#[derive(Clone, Copy, Debug)]
pub struct Number(pub f64);

/// A [`Number`], or true or false for 1 or 0.
#[derive(Clone, Copy, Debug)]
pub struct NumberOrFlag(pub f64);

struct NumberVisitor {
    takes_flags: bool,
}

impl Visitor<'_> for NumberVisitor {
    type Value = f64;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(if self.takes_flags { "a number, true or false" } else { "a number" })
    }

    fn visit_f64<E>(self, value: f64) -> std::result::Result<f64, E> {
        Ok(value)
    }

    fn visit_i64<E>(self, value: i64) -> std::result::Result<f64, E> {
        Ok(value as f64)
    }

    fn visit_u64<E>(self, value: u64) -> std::result::Result<f64, E> {
        Ok(value as f64)
    }

    fn visit_bool<E: de::Error>(self, value: bool) -> std::result::Result<f64, E> {
        let refusal = || E::invalid_type(Unexpected::Bool(value), &self);
        self.takes_flags.then_some(f64::from(value)).ok_or_else(refusal)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> std::result::Result<f64, E> {
        let known = NON_FINITE.iter().find(|(word, _)| *word == text);
        known.map(|(_, value)| *value).ok_or_else(|| E::invalid_type(Unexpected::Str(text), &self))
    }
}

impl<'de> Deserialize<'de> for Number {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        deserializer.deserialize_any(NumberVisitor { takes_flags: false }).map(Self)
    }
}

impl<'de> Deserialize<'de> for NumberOrFlag {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        deserializer.deserialize_any(NumberVisitor { takes_flags: true }).map(Self)
    }
}

/// A count or a version. Tables that pass through floating point write 1 as 1.0.
#[derive(Clone, Copy, Debug, serde::Deserialize)]
#[serde(try_from = "Number")]
pub struct Whole(pub u32);

impl TryFrom<Number> for Whole {
    type Error = String;

    fn try_from(Number(number): Number) -> std::result::Result<Self, String> {
        let is_whole = f64::from(number as u32) == number;
        is_whole
            .then_some(Self(number as u32))
            .ok_or_else(|| format!("{number:?} is not a whole number from 0 up"))
    }
}

/// A name, which people also write as a whole number.
#[derive(Clone, Debug, serde::Deserialize)]
#[serde(untagged, expecting = "expected a string or a whole number")]
pub enum Label {
    Text(String),
    Signed(i64),
    Unsigned(u64),
    Whole(Whole),
}

impl From<Label> for String {
    fn from(label: Label) -> Self {
        match label {
            Label::Text(text) => text,
            Label::Signed(number) => number.to_string(),
            Label::Unsigned(number) => number.to_string(),
            Label::Whole(Whole(number)) => number.to_string(),
        }
    }
}
