//! The result that an episode file claims.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;

use crate::episode::{Claim, UNREAD_CLAIM};
use crate::error::{Result, invalid};
use crate::json::{self, Number, NumberOrFlag, Whole};

/// The warning for an episode that has a claim under a name other than `claimed`.
pub fn warn_of_misnamed_claim(
    misnamed_claim: Option<IgnoredAny>,
    claimed: Option<&RawValue>,
) -> Option<(String, String)> {
    let text = "A claim is read only from `claimed`, so this episode's was not compared.";
    (misnamed_claim.is_some() && claimed.is_none()).then(|| (UNREAD_CLAIM.into(), text.into()))
}

/// A claim that cannot be read is marked so, and comes with the reason.
pub fn read_claim(
    raw: Option<Box<RawValue>>,
    rules_version: Option<Whole>,
    warnings: &mut Vec<(String, String)>,
) -> (Option<Claim>, Result<()>) {
    let read = |raw: Box<RawValue>| {
        json::parse::<Claimed>(raw.get().as_bytes())?
            .into_claim(rules_version.map(|it| it.0), warnings)
    };
    match raw.map(read).transpose() {
        Ok(claim) => (claim, Ok(())),
        Err(error) => (Some(Claim { is_garbled: true, ..Claim::default() }), Err(error)),
    }
}

#[derive(Deserialize)]
#[serde(expecting = "an object with success and score")]
struct Claimed {
    success: Option<NumberOrFlag>,
    score: Option<Number>,
    #[serde(flatten)]
    unknown: BTreeMap<String, IgnoredAny>,
}

impl Claimed {
    fn into_claim(
        self,
        rules_version: Option<u32>,
        warnings: &mut Vec<(String, String)>,
    ) -> Result<Claim> {
        if let Some(name) =
            self.unknown.keys().next().filter(|_| self.success.is_none() || self.score.is_none())
        {
            let text = format!(
                "Only `success` and `score` are read from `claimed`, so `{name}` was not compared."
            );
            warnings.push((UNREAD_CLAIM.into(), text));
        }
        let success = match self.success.map(|flag| flag.0) {
            None => None,
            Some(0.0) => Some(false),
            Some(1.0) => Some(true),
            Some(other) => return Err(invalid!("`success` is {other:?}, not true or false")),
        };
        let score = self.score.map(|number| number.0);
        if score.is_some_and(f64::is_nan) {
            return Err(invalid!(
                "`score` is NaN; write Infinity for a blank board, or null to claim none"
            ));
        }
        Ok(Claim { success, score, rules_version, ..Claim::default() })
    }
}
