//! Finding the line that names the columns, under any title, and the separator with it.

use csv_core::ReaderBuilder;

const SEPARATORS: &[u8] = b",;\t| ";
const MAX_TITLE_LINES: usize = 100;
/// A title may mention a column or two.
const MIN_KNOWN_COLUMNS: usize = 4;

#[derive(Clone)]
pub struct Header {
    pub names: Vec<String>,
    /// From 1.
    pub(super) line: usize,
    /// Where its text ends.
    pub(super) end: usize,
    pub(super) separator: u8,
    /// The byte that counts as a new line.
    pub(super) line_break: u8,
}

impl Header {
    /// The line of the text's start with the most names whose [`key_of`] is known.
    pub fn find(start: &[u8], is_known: impl Fn(&str) -> bool) -> Option<Self> {
        let line_break = if start.contains(&b'\n') { b'\n' } else { b'\r' };
        let (mut best, mut most, mut line_start) = (None, MIN_KNOWN_COLUMNS - 1, 0);
        for (text, line) in start.split(|&byte| byte == line_break).take(MAX_TITLE_LINES).zip(1..) {
            let end = line_start + text.len();
            line_start = end + 1;
            if best.is_some()
                && text.iter().filter(|byte| byte.is_ascii_digit()).count() > text.len() / 2
            {
                break;
            }
            // `numpy.savetxt` puts this before its header.
            let text = text.strip_prefix(b"#").unwrap_or(text);
            let may_part_it = |separator: &&u8| {
                text.iter().filter(|byte| byte == separator).count() + 1 >= MIN_KNOWN_COLUMNS
            };
            for &separator in SEPARATORS.iter().filter(may_part_it) {
                let names = split(text, separator);
                let known = names.iter().filter(|name| is_known(&key_of(name))).count();
                if known > most {
                    (best, most) = (Some(Self { names, line, end, separator, line_break }), known);
                }
            }
        }
        best
    }

    /// Whether a line is empty, a comment, a note in one cell, a rule of dashes or the header again.
    pub(super) fn is_aside(&self, cells: &[String]) -> bool {
        let has_digit = |cell: &String| cell.contains(|c: char| c.is_ascii_digit());
        let filled: Vec<_> = cells.iter().filter(|cell| !cell.is_empty()).collect();
        match filled[..] {
            [first, ..]
                if first.starts_with('#')
                    && !first.contains(['!', '/', '?'])
                    && !first.ends_with('#') =>
            {
                true
            }
            [only] => only.starts_with(char::is_alphabetic) || !has_digit(only),
            _ => {
                cells == self.names
                    || cells
                        .iter()
                        .all(|cell| !cell.contains(char::is_alphanumeric) && !cell.contains('#'))
            }
        }
    }
}

/// `Cube X (m)` and `cube_x` are both `cubex`. Any other unit makes it another name.
pub fn key_of(name: &str) -> String {
    let name = name.to_ascii_lowercase();
    let bare = ["(m)", "[m]", "(rad)", "[rad]"]
        .iter()
        .fold(name.as_str(), |name, unit| name.trim_end_matches(unit));
    bare.chars().filter(|c| c.is_alphanumeric()).collect()
}

pub(super) fn split(line: &[u8], separator: u8) -> Vec<String> {
    let (mut text, mut ends) = (vec![0; line.len() + 1], vec![0; line.len() + 2]);
    let line = [line.strip_suffix(b"\r").unwrap_or(line), b"\n"].concat();
    let (.., count) =
        ReaderBuilder::new().delimiter(separator).build().read_record(&line, &mut text, &mut ends);
    cells_of(&text, &ends[..count], separator)
}

pub(super) fn cells_of(text: &[u8], ends: &[usize], separator: u8) -> Vec<String> {
    let cell = |(start, end): (&usize, &usize)| {
        String::from_utf8_lossy(&text[*start..*end]).trim().trim_matches('"').to_owned()
    };
    let cells = [0].iter().chain(ends).zip(ends).map(cell);
    // Spaces that line columns up are one separator.
    cells.filter(|cell| separator != b' ' || !cell.is_empty()).collect()
}
