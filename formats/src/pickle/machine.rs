//! The opcodes that protocols 3 to 5 use for plain data.

use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader, ErrorKind, Read};

use super::{ALLOWED, Id, Known, Value};
use crate::dtype::Dtype;
use crate::error::{Error, Result, invalid};
use crate::limits::{MAX_PICKLE_BYTES, MAX_PICKLE_OPCODES, MEGABYTE};

/// Longer bytes are a picture, and are not kept.
const MAX_KEPT_BYTES: u64 = 8 * 1024;
const MAX_NAME_BYTES: u64 = 200;
/// Of all that is kept.
const MAX_TOTAL_BYTES: u64 = 32 * MEGABYTE as u64;

const REFUSED: [(&[u8], &str); 8] = [
    (b"i", "INST"),
    (b"o", "OBJ"),
    (b"PQ", "PERSID"),
    (b"\x82\x83\x84", "EXT"),
    (b"\x92", "NEWOBJ_EX"),
    (b"\x8f\x90\x91", "for sets"),
    (b"\x8a\x8b", "LONG"),
    (b"FILSVTUdglp", "of protocols 0 to 2"),
];

/// Every value, and the one that the pickle stands for.
pub fn run(bytes: &mut dyn Read) -> Result<(Vec<Value>, Id)> {
    let mut machine = Machine {
        bytes: BufReader::with_capacity(1 << 16, bytes.take(MAX_PICKLE_BYTES)),
        offset: 0,
        kept_bytes: 0,
        values: Vec::new(),
        stack: Vec::new(),
        marks: Vec::new(),
        memo: BTreeMap::new(),
    };
    for _ in 0..MAX_PICKLE_OPCODES {
        match machine.integer(1)? as u8 {
            // Reading to the end is also what checks a zip's CRC.
            b'.' if machine.bytes.fill_buf()?.is_empty() => {
                return machine.pop().map(|root| (machine.values, root));
            }
            b'.' => return Err(invalid!("more bytes follow the end of its pickle")),
            opcode => machine.step(opcode)?,
        }
    }
    Err(Error::OtherKind(format!(
        "its pickle has over {MAX_PICKLE_OPCODES} parts, far more than goals or a result"
    )))
}

struct Machine<'a> {
    bytes: BufReader<io::Take<&'a mut dyn Read>>,
    offset: u64,
    kept_bytes: u64,
    values: Vec<Value>,
    stack: Vec<Id>,
    marks: Vec<usize>,
    memo: BTreeMap<u64, Id>,
}

fn malformed() -> Error {
    invalid!("its pickle is damaged, or builds something other than NumPy's arrays and goals")
}

fn cut_short(error: io::Error) -> Error {
    match error.kind() {
        ErrorKind::UnexpectedEof => {
            invalid!("its pickle stops in the middle, so it may be cut short")
        }
        _ => error.into(),
    }
}

impl Machine<'_> {
    fn step(&mut self, opcode: u8) -> Result<()> {
        let value = match opcode {
            // PROTO, FRAME, MARK
            0x80 => return self.integer(1).map(drop),
            0x95 => return self.integer(8).map(drop),
            b'(' => {
                self.marks.push(self.stack.len());
                return Ok(());
            }
            // BINPUT, LONG_BINPUT, MEMOIZE
            b'q' | b'r' | 0x94 => {
                let key = if opcode == 0x94 {
                    self.memo.len() as u64
                } else {
                    self.integer(if opcode == b'q' { 1 } else { 4 })?
                };
                self.memo.insert(key, *self.stack.last().ok_or_else(malformed)?);
                return Ok(());
            }
            // BINGET, LONG_BINGET
            b'h' | b'j' => {
                let key = self.integer(if opcode == b'h' { 1 } else { 4 })?;
                self.stack.push(*self.memo.get(&key).ok_or_else(malformed)?);
                return Ok(());
            }
            // APPEND, SETITEM, APPENDS, SETITEMS, BUILD
            b'a' | b's' => return self.extend(Some(if opcode == b'a' { 1 } else { 2 })),
            b'e' | b'u' => return self.extend(None),
            b'b' => return self.build(),

            b'N' => Value::None,
            0x88 | 0x89 => Value::Flag(opcode == 0x88),
            b'K' => Value::Number(self.integer(1)? as f64),
            b'M' => Value::Number(self.integer(2)? as f64),
            b'J' => Value::Number((self.integer(4)? as i32).into()),
            b'G' => Value::Number(f64::from_bits(self.integer(8)?.swap_bytes())),
            0x8c => self.text(1)?,
            b'X' => self.text(4)?,
            b'C' => self.blob(1)?,
            b'B' => self.blob(4)?,
            0x8e => self.blob(8)?,
            b')' | b']' => Value::List(Vec::new()),
            b'}' => Value::Dict(Vec::new()),
            b't' => Value::List(self.pop_many(None)?),
            0x85..=0x87 => Value::List(self.pop_many(Some(usize::from(opcode - 0x84)))?),
            // GLOBAL, STACK_GLOBAL
            b'c' => known(&self.line()?, &self.line()?)?,
            0x93 => match self.pop_values()? {
                [Value::Text(module), Value::Text(name)] => known(module, name)?,
                _ => return Err(malformed()),
            },
            // REDUCE, NEWOBJ
            b'R' | 0x81 => self.construct()?,
            _ => {
                let name = REFUSED
                    .iter()
                    .find(|(opcodes, _)| opcodes.contains(&opcode))
                    .map(|(_, name)| format!(" ({name})"));
                return Err(invalid!(
                    "its pickle has the opcode {opcode:#04x}{}, which goals and results never do, so it is refused",
                    name.unwrap_or_default()
                ));
            }
        };
        self.stack.push(self.values.len());
        self.values.push(value);
        Ok(())
    }

    fn integer(&mut self, width: usize) -> Result<u64> {
        let mut bytes = [0; 8];
        self.bytes.read_exact(&mut bytes[..width]).map_err(cut_short)?;
        self.offset += width as u64;
        Ok(u64::from_le_bytes(bytes))
    }

    fn line(&mut self) -> Result<String> {
        let mut line = Vec::new();
        self.offset += (&mut self.bytes).take(MAX_NAME_BYTES).read_until(b'\n', &mut line)? as u64;
        Ok(String::from_utf8_lossy(&line).trim_end().to_owned())
    }

    /// Bytes that follow their length, which is so wide.
    fn blob(&mut self, width: usize) -> Result<Value> {
        let length = self.integer(width)?;
        let offset = self.offset;
        self.offset = offset.saturating_add(length);
        if self.offset > MAX_PICKLE_BYTES || self.kept_bytes > MAX_TOTAL_BYTES {
            return Err(Error::OtherKind("its pickle is far larger than goals or a result".into()));
        }
        if length > MAX_KEPT_BYTES {
            io::copy(&mut (&mut self.bytes).take(length), &mut io::sink())?;
            return Ok(Value::Skipped { offset, length });
        }
        let mut bytes = vec![0; length as usize];
        self.kept_bytes += length;
        self.bytes.read_exact(&mut bytes).map_err(cut_short).map(|()| Value::Bytes(bytes))
    }

    fn text(&mut self, width: usize) -> Result<Value> {
        let Value::Bytes(bytes) = self.blob(width)? else { return Err(malformed()) };
        String::from_utf8(bytes).map(Value::Text).map_err(|_| malformed())
    }

    fn pop(&mut self) -> Result<Id> {
        self.stack.pop().ok_or_else(malformed)
    }

    /// So many, or else back to the last mark.
    fn pop_many(&mut self, count: Option<usize>) -> Result<Vec<Id>> {
        let first = match count {
            Some(count) => self.stack.len().checked_sub(count),
            None => self.marks.pop().filter(|&mark| mark <= self.stack.len()),
        };
        Ok(self.stack.split_off(first.ok_or_else(malformed)?))
    }

    fn pop_values(&mut self) -> Result<[&Value; 2]> {
        let ids = self.pop_many(Some(2))?;
        Ok([0, 1].map(|at| &self.values[ids[at]]))
    }

    fn top(&mut self) -> Result<&mut Value> {
        Ok(&mut self.values[*self.stack.last().ok_or_else(malformed)?])
    }

    fn extend(&mut self, count: Option<usize>) -> Result<()> {
        let added = self.pop_many(count)?;
        match self.top()? {
            Value::List(items) => items.extend(added),
            Value::Dict(items) if added.len().is_multiple_of(2) => items.extend(added),
            _ => return Err(malformed()),
        }
        Ok(())
    }

    fn construct(&mut self) -> Result<Value> {
        let (arguments, name) = (self.pop()?, self.pop()?);
        let (Value::Name(name), Value::List(arguments)) =
            (&self.values[name], &self.values[arguments])
        else {
            return Err(malformed());
        };
        let arguments: Vec<_> = arguments.iter().take(4).map(|&id| &self.values[id]).collect();
        Ok(match (name, &arguments[..]) {
            (Known::Reconstruct, [Value::Name(Known::Array), _, _]) => {
                Value::Instance(Known::Array, None)
            }
            (Known::Goal, []) => Value::Instance(Known::Goal, None),
            (Known::Dtype, [Value::Text(name), _, _]) if name.len() < 16 => {
                Value::Dtype(name.clone())
            }
            (Known::Scalar, [Value::Dtype(name), Value::Bytes(bytes)]) => match Dtype::parse(name)?
            {
                dtype
                    if dtype.size_bytes != bytes.len() || bytes.len() > MAX_NAME_BYTES as usize =>
                {
                    return Err(malformed());
                }
                dtype if dtype.expect_numbers().is_ok() => Value::Number(dtype.number(bytes, 0)),
                dtype => Value::Text(dtype.text(bytes)?),
            },
            _ => return Err(malformed()),
        })
    }

    fn build(&mut self) -> Result<()> {
        let state = self.pop()?;
        let order = match &self.values[state] {
            Value::List(items)
                if let Some(Value::Text(order)) = items.get(1).map(|&id| &self.values[id]) =>
            {
                order.chars().next()
            }
            _ => None,
        };
        match (self.top()?, order) {
            (Value::Instance(_, own @ None), _) => *own = Some(state),
            (Value::Dtype(name), Some(order)) if name.starts_with(char::is_alphabetic) => {
                name.insert(0, order)
            }
            _ => return Err(malformed()),
        }
        Ok(())
    }
}

fn known(module: &str, name: &str) -> Result<Value> {
    let name: String = format!("{module}.{name}").chars().take(MAX_NAME_BYTES as usize).collect();
    let allowed = ALLOWED.iter().find(|(allowed, _)| *allowed == name);
    allowed.map(|&(_, known)| Value::Name(known)).ok_or_else(|| {
        invalid!("its pickle names {name:?}, which is no part of goals or a result, so it is refused; nothing in it was run")
    })
}
