//! NumPy's `.npz`: a zip of `.npy` arrays. It is read as data, and nothing is unpickled.

use crate::dtype::{Dtype, byte_count};
use crate::error::{Result, Within, invalid};
use crate::folder::Folder;
use crate::npy::Header;
use crate::{demonstration_npz, episode_file};

#[derive(Clone, Copy)]
pub struct Npz<'a>(&'a Folder);

impl<'a> Npz<'a> {
    /// A key may contain a slash, which makes its entry look like a file in a directory. Such a
    /// zip is an npz only if it has an episode's arrays, since REAL 2020's results are `.npy` too.
    pub fn recognise(zip: &'a Folder) -> Option<Self> {
        let npz = Self(zip);
        let has_only_arrays =
            zip.paths().next().is_some() && zip.paths().all(|path| path.ends_with(".npy"));
        let is_npz = has_only_arrays
            && (zip.paths().all(|path| !path.contains('/'))
                || episode_file::recognise(npz)
                || demonstration_npz::recognise(npz));
        is_npz.then_some(npz)
    }

    pub fn names(self) -> impl Iterator<Item = &'a str> {
        self.0.paths().map(|path| path.trim_end_matches(".npy"))
    }

    pub fn has(self, name: &str) -> bool {
        self.0.contains(&format!("{name}.npy"))
    }

    /// An array of shape (any, `WIDTH`), of at most `max_rows`.
    pub fn rows<const WIDTH: usize>(
        self,
        name: &str,
        max_rows: usize,
    ) -> Result<Vec<[f64; WIDTH]>> {
        Ok(self.table(name, WIDTH, max_rows)?.as_chunks().0.to_vec())
    }

    /// The same, row after row.
    pub fn table(self, name: &str, width: usize, max_rows: usize) -> Result<Vec<f64>> {
        self.read(name, |array| {
            let rows = match array.shape[..] {
                [rows, own] if own == width as u64 => rows,
                // NumPy gives an empty list no second dimension.
                [rows] if rows == 0 || width == 1 => rows,
                _ => return Err(invalid!("its shape is {:?}, not [rows, {width}]", array.shape)),
            };
            if rows > max_rows as u64 {
                return Err(invalid!("it has {rows} rows, and the limit is {max_rows}"));
            }
            let (rows, dtype) = (rows as usize, array.dtype.expect_numbers()?);
            let index = |at| if array.by_column { at % width * rows + at / width } else { at };
            Ok((0..rows * width).map(|at| dtype.number(array.elements, index(at))).collect())
        })
    }

    /// Of an array with two dimensions.
    pub fn width(self, name: &str) -> Option<usize> {
        self.read(name, |array| Ok(array.shape.get(1).map(|&width| width as usize))).ok()?
    }

    pub fn scalar(self, name: &str) -> Result<f64> {
        self.read(name, |array| Ok(array.dtype.expect_numbers()?.number(array.only_element()?, 0)))
    }

    pub fn text(self, name: &str) -> Result<String> {
        self.read(name, |array| array.dtype.text(array.only_element()?))
    }

    fn read<T>(self, name: &str, convert: impl FnOnce(Array) -> Result<T>) -> Result<T> {
        let read = || {
            let bytes = self.0.read(&format!("{name}.npy"))?;
            convert(Array::parse(&bytes.ok_or_else(|| invalid!("it is missing"))?)?)
        };
        read().within(format_args!("array `{name}`"))
    }
}

struct Array<'a> {
    dtype: Dtype,
    shape: Vec<u64>,
    by_column: bool,
    elements: &'a [u8],
}

impl<'a> Array<'a> {
    fn parse(mut elements: &'a [u8]) -> Result<Self> {
        let Header { descr, fortran_order, shape } = Header::read(&mut elements)?;
        let dtype = Dtype::parse(&descr)?;
        if byte_count(&shape, dtype.size_bytes) != Some(elements.len() as u64) {
            return Err(invalid!("its {} bytes do not make the shape {shape:?}", elements.len()));
        }
        Ok(Self { dtype, shape, by_column: fortran_order, elements })
    }

    fn only_element(&self) -> Result<&'a [u8]> {
        if self.elements.len() != self.dtype.size_bytes {
            return Err(invalid!("its shape is {:?}, where one value belongs", self.shape));
        }
        Ok(self.elements)
    }
}
