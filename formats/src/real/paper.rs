//! Telling goals, declarations and results from each other, and from any other file.

use std::collections::BTreeMap;
use std::sync::Arc;

use memchr::memmem;
use serde_json::value::RawValue;

use super::declaration::{self, Declaration, Status};
use super::goals::{self, Listing};
use super::{ClaimedResult, GoalSet, pickled, result};
use crate::archive;
use crate::episode::Origin;
use crate::error::{Error, Result};
use crate::json::{quote_non_finite, records::decoded};
use crate::limits::MAX_PAPER_BYTES;
use crate::npz::Npz;
use crate::sniff::{self, Kind};
use crate::source::{ByteSource, read_start};

const DECLARATION: &str = "run.json";
const MARKS: [&str; 5] =
    ["\"final_state\"", "\"real_2020\"", "\"score_total\"", "\"score_2D\"", "\"score_secondary\""];
const RESULT_KEYS: [&str; 9] = [
    "score_total",
    "score_2D",
    "score_secondary",
    "evaluation_score",
    "evaluation_state",
    "score_object",
    "detailed_scores",
    "result",
    "meta",
];
/// Keys that mark a run.json as REAL 2020's, even with no log near it.
const SPECIFIC_DECLARATION_KEYS: [&str; 9] = [
    "disqualified",
    "open_source",
    "home_interval_steps",
    "intrinsic_hours",
    "fixed_wrist",
    "closed_gripper",
    "extra_observations",
    "intrinsic_steps",
    "extrinsic_hours",
];
/// Keys of a declaration that other programs' run.json files have too.
const GENERIC_DECLARATION_KEYS: [&str; 7] =
    ["baseline", "submission", "objects", "entrant", "round", "control_mode", "trial_steps"];

pub enum Paper {
    Goals(GoalSet, Vec<Listing>),
    Declarations(Vec<Declaration>),
    /// A run.json that may be another program's. It is a declaration only if it is about a run.
    UnmarkedDeclarations(Result<Vec<Declaration>>),
    Result(ClaimedResult),
}

/// Whether JSON that starts so is worth a closer look.
pub fn resembles(start: &[u8], name: &str) -> bool {
    is_named(name, DECLARATION)
        || is_named(name, "goals.json")
        || MARKS.iter().any(|mark| memmem::find(start, mark.as_bytes()).is_some())
}

pub fn is_declaration_name(origin: &Origin) -> bool {
    is_named(origin.source(), DECLARATION)
}

fn is_named(path: &str, name: &str) -> bool {
    super::scope::name_of(path).eq_ignore_ascii_case(name)
}

/// An npz of one array with no name of its own, which is how the goals are saved.
pub fn is_goals_file(npz: Npz) -> bool {
    npz.names().eq(["arr_0"])
}

/// `None` if the file is something else.
pub fn read(source: &Arc<dyn ByteSource>, origin: &Origin) -> Option<Result<Paper>> {
    let is_pickled = match sniff::kind_of(&**source, origin.source(), true) {
        Err(error) if is_declaration_name(origin) => return Some(Err(error)),
        Ok(Kind::Npy) => true,
        Ok(Kind::Zip)
            if Npz::recognise(&archive::open(Arc::clone(source)).ok()?)
                .is_some_and(is_goals_file) =>
        {
            true
        }
        Ok(Kind::Json { may_be_paper: true }) if source.size() <= MAX_PAPER_BYTES as u64 => false,
        _ => return None,
    };
    if is_pickled {
        let neither = || {
            Err(Error::OtherKind(
                "it is a pickle, but of neither REAL 2020's goals nor its result".into(),
            ))
        };
        return Some(
            pickled::to_json(Arc::clone(source))
                .and_then(|text| of_json(&text, origin, true).unwrap_or_else(neither)),
        );
    }
    let mut text = Vec::new();
    std::io::copy(&mut decoded(&read_start(&**source, MAX_PAPER_BYTES).ok()?[..]), &mut text)
        .ok()?;
    of_json(&text, origin, false)
}

type Fields<'a> = BTreeMap<String, &'a RawValue>;

/// Those of an object, or of the first in a list.
fn fields_of(text: &[u8]) -> serde_json::Result<Fields<'_>> {
    match text.trim_ascii_start().starts_with(b"[") {
        true => serde_json::from_slice::<Vec<&RawValue>>(text).map(|all| {
            all.first().and_then(|first| serde_json::from_str(first.get()).ok()).unwrap_or_default()
        }),
        false => serde_json::from_slice(text),
    }
}

fn of_json(text: &[u8], origin: &Origin, is_pickled: bool) -> Option<Result<Paper>> {
    let quoted = quote_non_finite(text);
    let is_named_so = is_declaration_name(origin) || is_named(origin.source(), "goals.json");
    let fields = match fields_of(&quoted) {
        Ok(fields) => fields,
        Err(error) => {
            return is_named_so
                .then(|| Err(Error::Invalid(format!("it is not valid JSON ({error})"))));
        }
    };
    let has = |keys: &[&str]| {
        keys.iter().any(|key| fields.keys().any(|own| own.eq_ignore_ascii_case(key)))
    };
    let is_goal = |fields: &Fields| {
        fields.contains_key("final_state") || fields.contains_key("initial_state")
    };
    let lists_goals = ["trials", "goals"]
        .iter()
        .filter_map(|key| fields_of(fields.get(*key)?.get().as_bytes()).ok())
        .any(|first| is_goal(&first));
    let benchmark = fields.get("benchmark").map(|name| name.get());
    let is_unmarked = benchmark.is_none() && is_declaration_name(origin);
    let has_score = || MARKS[2..].iter().any(|mark| memmem::find(text, mark.as_bytes()).is_some());
    Some(match () {
        () if has(&["joints", "steps", "cube", "demo", "attempt"])
            && !is_goal(&fields)
            && !is_declaration_name(origin) =>
        {
            return None;
        }
        () if lists_goals || (is_goal(&fields) && text.trim_ascii_start().starts_with(b"[")) => {
            goals::read(text, origin, is_pickled).map(|(set, listings)| Paper::Goals(set, listings))
        }
        () if (has(&RESULT_KEYS) || has(&["score"])) && has_score() => {
            result::read(text, origin).map(Paper::Result)
        }
        () if benchmark == Some(MARKS[1]) || (is_unmarked && has(&SPECIFIC_DECLARATION_KEYS)) => {
            declaration::read(text).map(Paper::Declarations)
        }
        () if is_unmarked && has(&GENERIC_DECLARATION_KEYS) => Ok(match declaration::read(text) {
            // A run that crashed or timed out may have no logs.
            Ok(all) if all.iter().any(|it| it.status != Status::Scored) => Paper::Declarations(all),
            other => Paper::UnmarkedDeclarations(other),
        }),
        () => return None,
    })
}
