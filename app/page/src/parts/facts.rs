use leptos::prelude::*;

/// A longer value gets two columns, as does a word that would break in one of a phone's.
const SHORT_BYTES: usize = 36;
const SHORT_WORD_BYTES: usize = 19;

/// Headings and values, as rows for a description list.
pub fn facts(rows: Vec<(String, String)>) -> AnyView {
    let row = |(name, value): (String, String)| {
        let has_long_word = value.split(' ').any(|word| word.len() > SHORT_WORD_BYTES);
        let class = if has_long_word || value.len() > SHORT_BYTES { "long" } else { "" };
        view! { <div class=class><dt>{name}</dt><dd>{value}</dd></div> }
    };
    rows.into_iter().map(row).collect_view().into_any()
}
