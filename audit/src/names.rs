//! Comparing entrant and task names.

use icu_normalizer::DecomposingNormalizerBorrowed;
use unicase::UniCase;

/// The key by which names are compared: trimmed, case-folded and in Unicode normalization form D.
///
/// ```
/// use audit::names::normalize_name;
///
/// assert_eq!(normalize_name(" \u{c9}quipe Stra\u{df}e"), normalize_name("e\u{301}quipe STRASSE "));
/// assert_ne!(normalize_name("\u{e9}quipe"), normalize_name("equipe"));
/// ```
pub fn normalize_name(name: &str) -> String {
    let normalizer = DecomposingNormalizerBorrowed::new_nfd();
    let folded = UniCase::new(normalizer.normalize(name.trim())).to_folded_case();
    normalizer.normalize(&folded).into_owned()
}
