//! The form that the organisers sign and hash: Python's `json.dumps` with sorted keys and no
//! spaces. It is not RFC 8785.

use std::collections::BTreeMap;
use std::fmt::Write;

use serde_json::value::RawValue;

const MAX_DEPTH: usize = 32;

/// The canonical form of some JSON. `None` if it is not JSON, or holds a number that is not finite.
///
/// ```
/// let canonical = formats::store::canonical::of(r#"{"b": 1E2, "a": [3, 0.00001, "é"]}"#);
/// assert_eq!(canonical.unwrap(), r#"{"a":[3,1e-05,"\u00e9"],"b":100.0}"#);
/// ```
pub fn of(json: &str) -> Option<String> {
    let mut out = String::with_capacity(json.len());
    write_value(&mut out, serde_json::from_str(json).ok()?, 0)?;
    Some(out)
}

/// The canonical form of each field of an object.
pub fn fields_of(json: &str) -> Option<BTreeMap<String, String>> {
    let fields: BTreeMap<String, &RawValue> = serde_json::from_str(json).ok()?;
    fields.into_iter().map(|(name, value)| Some((name, of(value.get())?))).collect()
}

/// The canonical form of an object, less one field.
pub fn without_field(json: &str, name: &str) -> Option<String> {
    let mut fields: BTreeMap<String, &RawValue> = serde_json::from_str(json).ok()?;
    fields.remove(name);
    let mut out = String::new();
    write_object(&mut out, fields, 0)?;
    Some(out)
}

/// Values stay raw text until here, because Python's integers have no limit and differ from floats.
fn write_value(out: &mut String, value: &RawValue, depth: usize) -> Option<()> {
    let text = value.get();
    match text.as_bytes().first()? {
        b'{' | b'[' if depth == MAX_DEPTH => return None,
        b'{' => write_object(out, serde_json::from_str(text).ok()?, depth)?,
        b'[' => {
            out.push('[');
            for (position, item) in
                serde_json::from_str::<Vec<&RawValue>>(text).ok()?.into_iter().enumerate()
            {
                out.extend((position > 0).then_some(','));
                write_value(out, item, depth + 1)?;
            }
            out.push(']');
        }
        b'"' => write_string(out, &serde_json::from_str::<String>(text).ok()?),
        b'-' | b'0'..=b'9' if text.contains(['.', 'e', 'E']) => {
            out.push_str(&python_float(text.parse().ok()?)?)
        }
        _ => out.push_str(if text == "-0" { "0" } else { text }),
    }
    Some(())
}

/// The order of UTF-8 bytes is that of code points, as Python sorts.
fn write_object(out: &mut String, fields: BTreeMap<String, &RawValue>, depth: usize) -> Option<()> {
    out.push('{');
    for (position, (name, value)) in fields.into_iter().enumerate() {
        out.extend((position > 0).then_some(','));
        write_string(out, &name);
        out.push(':');
        write_value(out, value, depth + 1)?;
    }
    out.push('}');
    Some(())
}

fn write_string(out: &mut String, text: &str) {
    out.push('"');
    for letter in text.chars() {
        match letter {
            '"' | '\\' => out.extend(['\\', letter]),
            ' '..='~' => out.push(letter),
            '\n' => out.push_str("\\n"),
            '\r' => out.push_str("\\r"),
            '\t' => out.push_str("\\t"),
            '\u{8}' => out.push_str("\\b"),
            '\u{c}' => out.push_str("\\f"),
            _ => letter
                .encode_utf16(&mut [0; 2])
                .iter()
                .for_each(|unit| _ = write!(out, "\\u{unit:04x}")),
        }
    }
    out.push('"');
}

/// Python's `repr`. The digits are serde_json's, since Rust's own settle some ties otherwise.
fn python_float(value: f64) -> Option<String> {
    let shortest = serde_json::Number::from_f64(value.abs())?.to_string();
    let (mantissa, exponent) = shortest.split_once('e').unwrap_or((&shortest, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let all = format!("{whole}{fraction}");
    let leading_zeros = all.len() - all.trim_start_matches('0').len();
    let digits = all.trim_matches('0');
    // The power of ten of the first digit.
    let power = exponent.parse::<i32>().ok()? + whole.len() as i32 - leading_zeros as i32 - 1;

    let body = match power {
        _ if digits.is_empty() => "0.0".to_owned(),
        -4..0 => format!("0.{}{digits}", "0".repeat((-power - 1) as usize)),
        0..16 => {
            let point = power as usize + 1;
            let padded = format!("{digits:0<width$}", width = point + 1);
            format!("{}.{}", &padded[..point], &padded[point..])
        }
        _ if digits.len() == 1 => format!("{digits}e{power:+03}"),
        _ => format!("{}.{}e{power:+03}", &digits[..1], &digits[1..]),
    };
    Some(if value.is_sign_negative() { format!("-{body}") } else { body })
}
