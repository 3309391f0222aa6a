//! The pickles inside REAL 2020's `.npy` files, read as data. Nothing is imported or called: a few
//! names are known to stand for NumPy's arrays and for a goal, and any other is refused.

mod as_json;
mod machine;

use std::io::Read;

pub use as_json::LargeArray;

use crate::error::Result;

/// The data as JSON. Pictures are passed over, and each is left as a [`LargeArray`].
pub fn to_json(bytes: &mut dyn Read) -> Result<Vec<u8>> {
    let (values, root) = machine::run(bytes)?;
    as_json::write(&values, root)
}

/// A position among the values. The pickle's memo shares values, and they change after that.
type Id = usize;

enum Value {
    None,
    Flag(bool),
    Number(f64),
    Text(String),
    Bytes(Vec<u8>),
    /// Bytes that were not kept, by their offset in the pickle.
    Skipped {
        offset: u64,
        length: u64,
    },
    /// Or a tuple.
    List(Vec<Id>),
    /// Keys and values in turn.
    Dict(Vec<Id>),
    Name(Known),
    /// As in `<f8`, once its state has given the byte order.
    Dtype(String),
    /// An array or a goal, and its state once that is given.
    Instance(Known, Option<Id>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Known {
    Reconstruct,
    Scalar,
    Array,
    Dtype,
    Goal,
}

const ALLOWED: [(&str, Known); 7] = [
    ("numpy.core.multiarray._reconstruct", Known::Reconstruct),
    ("numpy._core.multiarray._reconstruct", Known::Reconstruct),
    ("numpy.core.multiarray.scalar", Known::Scalar),
    ("numpy._core.multiarray.scalar", Known::Scalar),
    ("numpy.ndarray", Known::Array),
    ("numpy.dtype", Known::Dtype),
    ("real_robots.envs.env.Goal", Known::Goal),
];
