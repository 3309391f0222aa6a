//! Zarr v2 arrays of one or two dimensions, read a chunk at a time.

mod codec;

use std::collections::BTreeMap;
use std::ops::Range;

use serde::Deserialize;
use serde_json::Value;

use crate::dtype::{Dtype, byte_count};
use crate::error::{Error, Result, Within, invalid};
use crate::folder::Folder;
use crate::json;
use crate::limits::MAX_PIECE_BYTES;
use codec::Codec;

#[derive(Deserialize)]
struct Metadata {
    shape: Vec<u64>,
    chunks: Vec<u64>,
    dtype: String,
    compressor: Option<Named>,
    filters: Option<Vec<Named>>,
    fill_value: Value,
    order: String,
    dimension_separator: Option<String>,
}

#[derive(Deserialize)]
struct Named {
    id: String,
}

pub struct Array<'a> {
    folder: &'a Folder,
    root: &'a str,
    pub name: &'static str,
    metadata: Metadata,
    codec: Codec,
    /// `None` for strings of varying length.
    dtype: Option<Dtype>,
    chunk_shape: [usize; 2],
    /// The row of chunks in use, failures included, so that each chunk is decoded once.
    chunks: BTreeMap<[u64; 2], Result<Option<Vec<u8>>>>,
    /// Whether a chunk had no file, and was read as the fill value.
    pub used_fill_value: bool,
}

impl<'a> Array<'a> {
    /// `root` is empty or ends with a slash.
    pub fn open(folder: &'a Folder, root: &'a str, name: &'static str) -> Result<Self> {
        let open = || {
            let bytes = folder.read(&format!("{root}{name}/.zarray"))?;
            let metadata: Metadata = json::parse(&bytes.ok_or_else(|| invalid!("it is missing"))?)?;
            let dtype = match metadata.filters.as_deref().unwrap_or_default() {
                [] => Some(Dtype::parse(&metadata.dtype)?),
                [only] if only.id == "vlen-utf8" => None,
                [.., last] => return Err(invalid!("its filter {:?} is not supported", last.id)),
            };
            let chunk_shape = match (&metadata.shape[..], &metadata.chunks[..]) {
                ([_], &[rows @ (1..)]) => [rows, 1],
                ([_, _], &[rows @ (1..), columns @ (1..)]) => [rows, columns],
                (shape, chunks) => {
                    return Err(invalid!(
                        "its shape {shape:?} in chunks of {chunks:?} is not that of a table"
                    ));
                }
            };
            let chunk_bytes = byte_count(&chunk_shape, dtype.map_or(4, |dtype| dtype.size_bytes));
            if chunk_bytes.is_none_or(|bytes| bytes > MAX_PIECE_BYTES as u64) {
                return Err(Error::too_large()).within("a chunk");
            }
            Ok(Self {
                folder,
                root,
                name,
                codec: Codec::named(metadata.compressor.as_ref().map(|codec| codec.id.as_str()))?,
                metadata,
                dtype,
                chunk_shape: chunk_shape.map(|length| length as usize),
                chunks: BTreeMap::new(),
                used_fill_value: false,
            })
        };
        open().within(name)
    }

    pub fn row_count(&self) -> u64 {
        self.metadata.shape[0]
    }

    pub fn expect_shape(self, rows: u64, columns: u64) -> Result<Self> {
        let shape = &self.metadata.shape;
        if shape[0] != rows || *shape.get(1).unwrap_or(&1) != columns {
            return Err(invalid!("{}: its shape is {shape:?}, not [{rows}, {columns}]", self.name));
        }
        Ok(self)
    }

    /// Some rows of an array of numbers that is `WIDTH` wide.
    pub fn rows<const WIDTH: usize>(&mut self, rows: Range<u64>) -> Result<Vec<[f64; WIDTH]>> {
        let dtype = self.dtype.ok_or_else(|| invalid!("it holds text where numbers belong"));
        let dtype = dtype.and_then(Dtype::expect_numbers).within(self.name)?;
        let [chunk_rows, chunk_columns] = self.chunk_shape;
        let by_column = self.metadata.order == "F";
        let mut values = Vec::new();
        for row in rows {
            let (chunk_row, inner_row) =
                (row / chunk_rows as u64, (row % chunk_rows as u64) as usize);
            let mut cells = [0.0; WIDTH];
            for (column, cell) in cells.iter_mut().enumerate() {
                let inner_column = column % chunk_columns;
                let index = match by_column {
                    true => inner_column * chunk_rows + inner_row,
                    false => inner_row * chunk_columns + inner_column,
                };
                *cell = match self.chunk([chunk_row, (column / chunk_columns) as u64])? {
                    Some(elements) => dtype.number(elements, index),
                    None => self.fill_value()?,
                };
            }
            values.push(cells);
        }
        Ok(values)
    }

    /// A whole array of strings. None may be absent, since a name cannot be guessed.
    pub fn strings(mut self) -> Result<Vec<String>> {
        let (name, dtype, count) = (self.name, self.dtype, self.row_count() as usize);
        let chunk_rows = self.chunk_shape[0];
        let mut strings = Vec::new();
        for chunk_row in 0..count.div_ceil(chunk_rows) {
            let bytes = self.chunk([chunk_row as u64, 0])?;
            let bytes = bytes.ok_or_else(|| invalid!("{name}: chunk {chunk_row} is missing"))?;
            let wanted = chunk_rows.min(count - strings.len());
            let decoded = match dtype {
                Some(dtype) => bytes
                    .chunks(dtype.size_bytes)
                    .take(wanted)
                    .map(|text| dtype.text(text))
                    .collect(),
                None => codec::vlen_utf8(bytes, wanted),
            };
            strings.extend(decoded.within(format_args!("{name}/{chunk_row}"))?);
        }
        Ok(strings)
    }

    fn fill_value(&mut self) -> Result<f64> {
        self.used_fill_value = true;
        let fill_value = self.metadata.fill_value.as_f64();
        fill_value
            .ok_or_else(|| invalid!("{}: a chunk is missing, and no number fills it", self.name))
    }

    fn chunk(&mut self, at: [u64; 2]) -> Result<Option<&[u8]>> {
        if !self.chunks.contains_key(&at) {
            self.chunks.retain(|other, _| other[0] == at[0]);
            self.chunks.insert(at, self.load_chunk(at));
        }
        self.chunks[&at].as_ref().map(Option::as_deref).map_err(Error::clone)
    }

    fn load_chunk(&self, at: [u64; 2]) -> Result<Option<Vec<u8>>> {
        let indices: Vec<_> = at[..self.metadata.shape.len()].iter().map(u64::to_string).collect();
        let separator = self.metadata.dimension_separator.as_deref().unwrap_or(".");
        let path = format!("{}/{}", self.name, indices.join(separator));
        // Chunks at the edge are stored at full size too.
        let size =
            self.dtype.map(|dtype| dtype.size_bytes * self.chunk_shape[0] * self.chunk_shape[1]);
        let stored = self.folder.read(&format!("{}{path}", self.root)).within(&path)?;
        stored.map(|stored| self.codec.decode(stored, size)).transpose().within(&path)
    }
}
