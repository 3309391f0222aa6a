//! The header of NumPy's `.npy`.

use std::io::Read;

use serde::Deserialize;

use crate::error::{Result, invalid};

pub const MAGIC: &[u8] = b"\x93NUMPY";

#[derive(Deserialize)]
pub struct Header {
    pub descr: String,
    pub fortran_order: bool,
    pub shape: Vec<u64>,
}

impl Header {
    /// Leaves `bytes` at the first element.
    pub fn read(bytes: &mut dyn Read) -> Result<Self> {
        let mut take = |count: usize| {
            let mut taken = vec![0; count];
            bytes.read_exact(&mut taken).map(|()| taken).ok()
        };
        let mut read_text = || match *take(MAGIC.len() + 4)?.strip_prefix(MAGIC)? {
            [1, _, a, b] => take(u16::from_le_bytes([a, b]).into()),
            [2 | 3, _, a, b] if take(2)? == [0, 0] => take(u16::from_le_bytes([a, b]).into()),
            _ => None,
        };
        let text = read_text().ok_or_else(|| invalid!("it is not a whole .npy file"))?;

        // The header is a Python literal that differs from JSON only in spelling.
        let spellings = [
            (" ", ""),
            ("'", "\""),
            (",)", ")"),
            (",}", "}"),
            ("(", "["),
            (")", "]"),
            ("True", "true"),
            ("False", "false"),
        ];
        let python = String::from_utf8_lossy(&text).into_owned();
        let json = spellings.iter().fold(python, |text, (python, json)| text.replace(python, json));
        serde_json::from_str(&json).map_err(|_| invalid!("its header is not that of a plain array"))
    }

    /// Whether a pickle follows it.
    pub fn holds_objects(&self) -> bool {
        self.descr == "|O"
    }
}

/// Of an array that is written column by column. `shape` is a Python tuple.
pub fn header(descr: &str, shape: &str) -> Vec<u8> {
    let text = format!("{{'descr': '{descr}', 'fortran_order': True, 'shape': {shape}, }}");
    let length = (MAGIC.len() + 4 + text.len() + 1).next_multiple_of(64) - MAGIC.len() - 4;
    let padded = format!("{text:width$}\n", width = length - 1);
    [MAGIC, &[1, 0], &(length as u16).to_le_bytes(), padded.as_bytes()].concat()
}
