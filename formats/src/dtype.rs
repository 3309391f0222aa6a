//! NumPy's element types, which `.npy` and Zarr name in the same way (`<f4`, `|b1`, `<U12`).

use crate::error::{Result, invalid};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dtype {
    kind: Kind,
    pub size_bytes: usize,
    big_endian: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    Float,
    Signed,
    Unsigned,
    Utf32,
    Utf8,
}

impl Dtype {
    pub fn parse(name: &str) -> Result<Self> {
        let count = name.get(2..).and_then(|count| count.parse::<u32>().ok());
        let (kind, size_bytes) = match (name.get(1..2), count) {
            (Some("f"), Some(size @ (4 | 8))) => (Kind::Float, size),
            (Some("i"), Some(size @ (1 | 2 | 4 | 8))) => (Kind::Signed, size),
            (Some("u" | "b"), Some(size @ (1 | 2 | 4 | 8))) => (Kind::Unsigned, size),
            (Some("U"), Some(letters @ 1..0x1000_0000)) => (Kind::Utf32, 4 * letters),
            (Some("S"), Some(size @ 1..)) => (Kind::Utf8, size),
            (Some("O"), _) => {
                return Err(invalid!(
                    "it holds pickled Python objects, which are never loaded; save numbers, or a JSON string"
                ));
            }
            _ => {
                return Err(invalid!(
                    "its element type {name:?} is not supported; save it as float32 or float64"
                ));
            }
        };
        Ok(Self { kind, size_bytes: size_bytes as usize, big_endian: name.starts_with('>') })
    }

    pub fn expect_numbers(self) -> Result<Self> {
        match self.kind {
            Kind::Utf32 | Kind::Utf8 => Err(invalid!("it holds text where numbers belong")),
            _ => Ok(self),
        }
    }

    /// The element at `index` of an array of numbers.
    pub fn number(self, elements: &[u8], index: usize) -> f64 {
        let bits = self.bits(&elements[index * self.size_bytes..][..self.size_bytes]);
        let spare_bits = 64 - 8 * self.size_bytes;
        match (self.kind, self.size_bytes) {
            (Kind::Float, 4) => f32::from_bits(bits as u32).into(),
            (Kind::Float, _) => f64::from_bits(bits),
            (Kind::Signed, _) => ((bits << spare_bits) as i64 >> spare_bits) as f64,
            _ => bits as f64,
        }
    }

    pub fn text(self, element: &[u8]) -> Result<String> {
        let text = match self.kind {
            Kind::Utf32 => {
                element.chunks(4).map(|unit| char::from_u32(self.bits(unit) as u32)).collect()
            }
            Kind::Utf8 => String::from_utf8(element.to_vec()).ok(),
            _ => return Err(invalid!("it holds numbers where text belongs")),
        };
        let text = text.ok_or_else(|| invalid!("its text is not valid Unicode"))?;
        Ok(text.trim_end_matches('\0').to_owned())
    }

    fn bits(self, bytes: &[u8]) -> u64 {
        let push = |bits: u64, byte: &u8| bits << 8 | u64::from(*byte);
        if self.big_endian { bytes.iter().fold(0, push) } else { bytes.iter().rev().fold(0, push) }
    }
}

/// The number of bytes in an array, unless it overflows.
pub fn byte_count(shape: &[u64], element_bytes: usize) -> Option<u64> {
    shape.iter().try_fold(element_bytes as u64, |bytes, &length| bytes.checked_mul(length))
}
