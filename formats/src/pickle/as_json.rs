//! A pickle's values as JSON, so that one reader serves both.

use std::io::Write;

use serde::{Deserialize, Serialize};

use super::{Id, Known, Value};
use crate::dtype::{Dtype, byte_count};
use crate::error::{Error, Result, invalid};
use crate::limits::MAX_PAPER_BYTES;

/// A value may be used many times, or hold itself.
const MAX_DEPTH: usize = 16;
const GOAL_FIELDS: [&str; 7] =
    ["challenge", "subtype", "initial_state", "final_state", "retina", "retina_before", "mask"];

/// An array whose bytes were passed over.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LargeArray {
    /// In the pickle.
    pub offset: u64,
    pub shape: Vec<u64>,
    /// Whether it is single bytes, row after row.
    pub is_plain: bool,
}

pub fn write(values: &[Value], root: Id) -> Result<Vec<u8>> {
    let mut writer = Writer { values, json: Vec::new() };
    writer.value(root, 0).map(|()| writer.json)
}

struct Writer<'a> {
    values: &'a [Value],
    json: Vec<u8>,
}

fn unexpected(what: &str) -> Error {
    invalid!("its pickle holds {what}, which goals and results never do, so it is refused")
}

impl Writer<'_> {
    fn value(&mut self, id: Id, depth: usize) -> Result<()> {
        if depth > MAX_DEPTH || self.json.len() > MAX_PAPER_BYTES {
            return Err(unexpected("values that are nested or repeated without end"));
        }
        match &self.values[id] {
            Value::None => self.json.extend(b"null"),
            Value::Flag(flag) => write!(self.json, "{flag}")?,
            Value::Number(number) => self.number(*number)?,
            Value::Text(text) => self.plain(text)?,
            Value::List(items) => {
                self.each(*b"[]", items.iter(), |writer, &item| writer.value(item, depth + 1))?
            }
            Value::Dict(items) => self.each(*b"{}", items.chunks(2), |writer, pair| {
                let Value::Text(key) = &writer.values[pair[0]] else {
                    return Err(Error::OtherKind(
                        "its pickle holds a dictionary whose keys are not text".into(),
                    ));
                };
                writer.plain(key)?;
                writer.json.push(b':');
                writer.value(pair[1], depth + 1)
            })?,
            Value::Instance(Known::Goal, Some(state))
                if let Value::Dict(items) = &self.values[*state] =>
            {
                for pair in items.chunks(2) {
                    if let Value::Text(name) = &self.values[pair[0]]
                        && !GOAL_FIELDS.contains(&&**name)
                    {
                        return Err(unexpected(&format!("a goal with the field {name:?}")));
                    }
                }
                self.value(*state, depth + 1)?;
            }
            Value::Instance(Known::Array, Some(state))
                if let Value::List(state) = &self.values[*state] =>
            {
                self.array(state, depth)?
            }
            Value::Bytes(_) | Value::Skipped { .. } => return Err(unexpected("bare bytes")),
            _ => return Err(unexpected("a class, or an object without its data")),
        }
        Ok(())
    }

    fn array(&mut self, state: &[Id], depth: usize) -> Result<()> {
        let values = self.values;
        let damaged = || unexpected("an array whose data does not fit its shape");
        let &[_, shape, dtype, by_column, data] = state else { return Err(damaged()) };
        let (Value::List(shape), Value::Dtype(dtype)) = (&values[shape], &values[dtype]) else {
            return Err(damaged());
        };
        let length = |&id: &Id| {
            if let Value::Number(length) = values[id] { Ok(length as u64) } else { Err(damaged()) }
        };
        let shape = shape.iter().take(MAX_DEPTH).map(length).collect::<Result<Vec<_>>>()?;
        match &values[data] {
            Value::List(items)
                if dtype.starts_with("|O") && byte_count(&shape, 1) == Some(items.len() as u64) =>
            {
                self.value(if shape.is_empty() { items[0] } else { data }, depth + 1)
            }
            Value::Bytes(bytes) => {
                let dtype = Dtype::parse(dtype)?.expect_numbers()?;
                (byte_count(&shape, dtype.size_bytes) == Some(bytes.len() as u64))
                    .then_some(())
                    .ok_or_else(damaged)?;
                self.each(*b"[]", 0..bytes.len() / dtype.size_bytes, |writer, at| {
                    writer.number(dtype.number(bytes, at))
                })
            }
            &Value::Skipped { offset, length }
                if byte_count(&shape, Dtype::parse(dtype)?.size_bytes) == Some(length) =>
            {
                self.plain(&LargeArray {
                    offset,
                    shape,
                    is_plain: dtype == "|u1" && matches!(values[by_column], Value::Flag(false)),
                })
            }
            _ => Err(damaged()),
        }
    }

    fn each<T>(
        &mut self,
        [open, close]: [u8; 2],
        items: impl Iterator<Item = T>,
        write: impl Fn(&mut Self, T) -> Result<()>,
    ) -> Result<()> {
        self.json.push(open);
        for (at, item) in items.enumerate() {
            self.json.extend((at > 0).then_some(b','));
            write(self, item)?;
        }
        self.json.push(close);
        Ok(())
    }

    /// As Python writes it.
    fn number(&mut self, number: f64) -> Result<()> {
        Ok(self.json.write_all(format!("{number:?}").replace("inf", "Infinity").as_bytes())?)
    }

    fn plain(&mut self, value: &impl Serialize) -> Result<()> {
        serde_json::to_writer(&mut self.json, value).map_err(|error| invalid!("{error}"))
    }
}
