//! Numbers for people, never rounded so as to belie a verdict.

/// `value` to `decimals` places, or as many more as keep it on its own side of `limit`.
///
/// ```
/// use audit::words::beside;
///
/// assert_eq!(beside(4.0109, 4.0, 2), "4.01");
/// assert_eq!(beside(4.0004, 4.0, 2), "4.0004");
/// assert_eq!(beside(2.9993, 3.0, 2), "2.999");
/// assert_eq!(beside(4.0, 4.0, 2), "4.00");
/// ```
pub fn beside(value: f64, limit: f64, decimals: usize) -> String {
    let on_its_side = |decimals: usize| {
        let text = format!("{value:.decimals$}");
        // This gives what parsing the text would, and spares the page 14 KB of tables.
        let digits = text
            .replace('.', "")
            .parse::<i64>()
            .ok()
            .filter(|digits| digits.unsigned_abs() < 1 << 53)?;
        let rounded = digits as f64 / 10u64.pow(decimals as u32) as f64;
        (rounded.partial_cmp(&limit) == value.partial_cmp(&limit)).then_some(text)
    };
    (decimals..17).find_map(on_its_side).unwrap_or_else(|| value.to_string())
}

/// A share from 0 to 1, which reads as 0% or 100% only if it is.
///
/// ```
/// assert_eq!(audit::words::percent(0.4), "40.0%");
/// assert_eq!(audit::words::percent(0.9999), "99.99%");
/// ```
pub fn percent(share: f64) -> String {
    format!("{}%", beside(100.0 * share, 100.0 * share.round(), 1))
}

/// ```
/// assert_eq!(audit::words::count(1, "step"), "1 step");
/// assert_eq!(audit::words::count(1_020_300, "step"), "1,020,300 steps");
/// ```
pub fn count(number: usize, noun: &str) -> String {
    format!("{} {noun}{}", thousands(number), if number == 1 { "" } else { "s" })
}

pub fn thousands(number: usize) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", thousands(number / 1000), number % 1000),
    }
}

/// A difference of two shares, in points with a sign.
///
/// ```
/// assert_eq!([0.25, -0.0001, -0.5].map(audit::words::points), ["+25.0", "0.0", "−50.0"]);
/// ```
pub fn points(difference: f64) -> String {
    signed(&format!("{:.1}", 100.0 * difference))
}

pub(crate) fn signed(number: &str) -> String {
    match number.strip_prefix('-') {
        _ if number.trim_matches(['-', '0', '.']).is_empty() => {
            number.trim_start_matches('-').to_owned()
        }
        Some(size) => format!("−{size}"),
        None => format!("+{number}"),
    }
}

/// A name from a file as a heading: `pick_and_place` becomes "Pick and place".
pub fn heading(name: &str) -> String {
    let mut text = name.replace('_', " ");
    if let Some(first) = text.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    text
}

/// ```
/// assert_eq!(audit::words::listed(["a", "b", "c"].map(String::from)), "a, b and c");
/// ```
pub fn listed(items: impl IntoIterator<Item = String>) -> String {
    let mut items: Vec<_> = items.into_iter().collect();
    match items.pop() {
        Some(last) if !items.is_empty() => format!("{} and {last}", items.join(", ")),
        only => only.unwrap_or_default(),
    }
}

/// Orders runs of digits by value, so that `run-02` comes before `run-3` and `run-10`.
///
/// ```
/// let mut names = ["run-10", "run-3", "run-002", "run-2"];
/// names.sort_by(|a, b| audit::words::natural(a, b));
/// assert_eq!(names, ["run-002", "run-2", "run-3", "run-10"]);
/// ```
pub fn natural(a: &str, b: &str) -> std::cmp::Ordering {
    fn pieces(text: &str) -> impl Iterator<Item = (usize, &[u8])> {
        let runs = text.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
        runs.map(|run| match run[0].is_ascii_digit() {
            true => {
                let digits = &run[run.iter().take_while(|&&digit| digit == b'0').count()..];
                (digits.len(), digits)
            }
            false => (usize::MAX, run),
        })
    }
    pieces(a).cmp(pieces(b)).then_with(|| a.cmp(b))
}

/// Escapes control and bidirectional formatting characters, so that text from a file cannot move
/// the cursor, start a line or reorder what follows it.
///
/// ```
/// assert_eq!(audit::words::escape_controls("a\n\u{202e}é"), r"a\n\u{202e}é");
/// ```
pub fn escape_controls(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        let is_bidi_or_separator = matches!(
            character,
            '\u{061c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}'
        );
        if character.is_control() || is_bidi_or_separator {
            escaped.extend(character.escape_default());
        } else {
            escaped.push(character);
        }
    }
    escaped
}
