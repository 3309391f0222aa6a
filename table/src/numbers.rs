//! The numbers of a row: quickly where a program wrote them, and patiently otherwise.

use super::Use;
use std::io::{Error, Result};

/// The most decimals that [`rounded`] takes.
const MAX_DECIMALS: usize = 7;

/// The length of the line that starts the text, or `None` at the first thing in it that is not a
/// bare number followed by the separator. `decimals` comes to be what the file is rounded to.
#[inline(never)]
pub fn read_plain(
    text: &[u8],
    separator: u8,
    uses: &[Use],
    decimals: &mut usize,
    row: &mut [f64],
) -> Option<usize> {
    let (mut rest, usual) = (text, (*decimals).min(MAX_DECIMALS));
    let scale = f64::from(10u32.pow(usual as u32));
    for (column, &wanted) in uses.iter().enumerate() {
        if let (Use::Number(place), Some(cell)) = (wanted, rest.first_chunk())
            && let Some((digits, length)) = rounded(cell, usual, separator)
        {
            // Dividing two exact numbers rounds as parsing does.
            row[place] = f64::from_bits(
                (f64::from(digits) / scale).to_bits() | u64::from(cell[0] == b'-') << 63,
            );
            rest = &rest[length + 1..];
            continue;
        }
        let (cell, after) = rest.split_at(read_other(rest, separator, wanted, row)?);
        if usual < MAX_DECIMALS
            && let [_, b'.', fraction @ ..] = cell.strip_prefix(b"-").unwrap_or(cell)
            && fraction.len() <= MAX_DECIMALS
        {
            *decimals = fraction.len().max(*decimals);
        }
        rest = match *after.first()? {
            byte if byte == separator => &after[1..],
            b'\n' | b'\r' if column + 1 == uses.len() => return Some(text.len() - after.len()),
            _ => return None,
        };
    }
    None
}

#[inline(never)]
fn read_other(text: &[u8], separator: u8, wanted: Use, row: &mut [f64]) -> Option<usize> {
    let is_end = |byte: &u8| [separator, b'\n', b'\r'].contains(byte);
    let is_empty = text.first().is_some_and(is_end);
    let (place, (number, length)) = match wanted {
        _ if is_empty && separator == b' ' => return None,
        Use::Number(place) if is_empty => (place, (f64::NAN, 0)),
        Use::Number(place) => (place, fast_float2::parse_partial(text).ok()?),
        // 1.000 may be a thousand.
        Use::Count => (
            0,
            fast_float2::parse_partial(text)
                .ok()
                .filter(|&(_, length)| length < 5 || text[length - 4] != b'.')?,
        ),
        Use::Nothing => return text.iter().position(|byte| is_end(byte) || b"\"#".contains(byte)),
    };
    row[place] = number;
    Some(length)
}

/// The digits as a whole number, and the length, of a cell that is one digit, a point and just so
/// many more. That is how most loggers write a pose, and all eight can be taken at once.
#[inline(always)]
fn rounded(text: &[u8; 12], decimals: usize, separator: u8) -> Option<(u32, usize)> {
    const ONES: u64 = 0x0101_0101_0101_0101;
    let start = usize::from(text[0] == b'-');
    let (from_point, length) =
        (u64::from_le_bytes(*text[start + 1..].first_chunk()?), start + 2 + decimals);
    let digits = ((from_point & !0xff | u64::from(text[start])) ^ (ONES * 0x30))
        << (8 * (MAX_DECIMALS - decimals));
    if from_point as u8 != b'.'
        || text[length] != separator
        || (digits | digits.wrapping_add(ONES * 0x76)) & (ONES * 0x80) != 0
    {
        return None;
    }
    let pairs = (digits.wrapping_mul(10) + (digits >> 8)) & 0x00ff_00ff_00ff_00ff;
    let fours = (pairs.wrapping_mul(100) + (pairs >> 16)) & 0x0000_ffff_0000_ffff;
    Some(((fours.wrapping_mul(10_000) + (fours >> 32)) as u32, length))
}

pub fn read_cells(cells: &[String], names: &[String], uses: &[Use], row: &mut [f64]) -> Result<()> {
    if cells.iter().skip(uses.len()).any(|cell| !cell.is_empty()) {
        return Err(Error::other(format!(
            "it has {} cells under {} names; if it has decimal commas, save it with semicolons",
            cells.len(),
            uses.len()
        )));
    }
    let wanted = || uses.iter().zip(cells.iter().map(String::as_str).chain(std::iter::repeat("")));
    let uses_commas =
        wanted().any(|(wanted, cell)| matches!(wanted, Use::Number(_)) && cell.contains(','));
    for ((wanted, cell), name) in wanted().zip(names) {
        let (at, text) = match *wanted {
            Use::Nothing => continue,
            Use::Count => (0, without_thousands(cell, if uses_commas { '.' } else { ',' })),
            Use::Number(at) => (at, cell.to_owned()),
        };
        row[at] = parse_number(&text).ok_or_else(|| {
            let start: String = cell.chars().take(40).collect();
            Error::other(format!("`{name}` is {start:?}, which is not a number"))
        })?;
    }
    Ok(())
}

/// Parses a cell as a program or a spreadsheet writes it. A missing value is NaN.
pub fn parse_number(cell: &str) -> Option<f64> {
    let text = cell.trim_start_matches('\'').replace(',', ".").replace('−', "-");
    let is_missing = ["", "NA", "N/A", "None", "null"].contains(&&*text);
    fast_float2::parse(&text).ok().or(is_missing.then_some(f64::NAN))
}

fn without_thousands(cell: &str, mark: char) -> String {
    let is_mark = |c: char| c == mark || c.is_whitespace() || "'’".contains(c);
    let is_grouped = cell
        .split(is_mark)
        .skip(1)
        .all(|group| group.bytes().take_while(u8::is_ascii_digit).count() == 3);
    if is_grouped { cell.replace(is_mark, "") } else { cell.to_owned() }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::{Use, read_plain};

    proptest! {
        #![proptest_config(ProptestConfig { cases: 20_000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]
        #[test]
        fn a_cell_is_what_the_standard_parser_makes_of_it(cell in "-?[0-9]{1,2}[./:]?[0-9]{0,9}(e-5|é| |:)?", mut decimals in 0..8usize) {
            let (line, mut row) = (format!("{cell},0.123456789\n"), [0.0; 2]);
            let length = read_plain(line.as_bytes(), b',', &[Use::Number(0), Use::Number(1)], &mut decimals, &mut row);
            let expected = cell.parse::<f64>().ok().map(|number| (line.len() - 1, number.to_bits()));
            prop_assert_eq!(length.map(|length| (length, row[0].to_bits())), expected);
        }
    }
}
