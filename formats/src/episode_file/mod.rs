//! Recount's own episode file, as JSON, JSON Lines or npz. `docs/episode-file.md` describes it.

mod claim;
mod drawing;

use std::io::Read;

use memchr::memmem;
use serde::Deserialize;
use serde::de::IgnoredAny;
use sim_core::chamber::Rules;

use crate::chamber::episode_file as chamber;
use crate::episode::{Item, Origin};
use crate::error::{Error, ErrorList, Result, Within, invalid};
use crate::json::records::{self, Record};
use crate::json::{self, Label, Whole};
use crate::npz::Npz;
use crate::own_world::rollout;
use crate::real::{Logged, episode_file as trial};
pub use claim::{read_claim, warn_of_misnamed_claim};
use drawing::{Entry, Shown};

pub const FORMAT_VERSION: u32 = 1;
pub const BENCHMARK: &str = "draw_anything";
const BENCHMARKS: [&str; 4] = [BENCHMARK, rollout::BENCHMARK, trial::BENCHMARK, chamber::BENCHMARK];

/// What can still be read of an entry whose other fields are wrong, or of a later version.
#[derive(Default, Deserialize)]
struct Heading {
    format_version: Option<Whole>,
    benchmark: Option<String>,
    id: Option<Label>,
    episodes: Option<Vec<Heading>>,
    demo: Option<IgnoredAny>,
    attempt: Option<IgnoredAny>,
    joints: Option<IgnoredAny>,
    steps: Option<IgnoredAny>,
}

impl Heading {
    fn is_trial(&self) -> bool {
        self.benchmark
            .as_ref()
            .map_or(self.joints.is_some() && self.steps.is_some(), |name| name == trial::BENCHMARK)
    }

    fn is_rollout(&self) -> bool {
        self.benchmark.as_deref() == Some(rollout::BENCHMARK)
    }

    fn is_chamber(&self) -> bool {
        self.benchmark.as_deref() == Some(chamber::BENCHMARK)
    }

    fn is_ours(&self) -> bool {
        let has_parts =
            self.demo.is_some() || self.attempt.is_some() || self.format_version.is_some();
        has_parts
            || self.is_rollout()
            || self.is_chamber()
            || (self.is_trial() && self.benchmark.is_some())
            || self.episodes.iter().flatten().any(Self::is_ours)
    }
}

/// Returns `Error::OtherKind`, and emits nothing, if nothing in the text resembles an episode.
/// Broken JSON is given the benefit of the doubt if the file `is_expected` to hold episodes.
pub fn read_json(
    bytes: impl Read,
    origin: &Origin,
    is_expected: bool,
    chamber_rules: &Rules,
    accept_trial: &mut dyn FnMut(Logged) -> Result<Item>,
    emit: &mut dyn FnMut(Item),
) -> Result<()> {
    let mut errors = ErrorList::new(origin);
    let (mut count, mut is_ours, mut is_broken) = (0, false, false);
    let ending = records::for_each(bytes, &mut |Record::<Entry> { line, text, value }| {
        is_broken |= matches!(value, Err(Error::Invalid(_)));
        let heading = value.is_err().then(|| json::parse::<Heading>(text).ok()).flatten();
        let is_trial = heading.as_ref().is_some_and(Heading::is_trial);
        let has_key = |key: &&str| memmem::find(text, key.as_bytes()).is_some();
        is_ours = is_ours
            || heading.as_ref().map_or_else(
                || ["\"demo\"", "\"attempt\"", "\"format_version\""].iter().any(has_key),
                Heading::is_ours,
            );
        let id_by_file = || {
            let stem = origin.stem_and_extension().0;
            if count == 0 { stem.to_owned() } else { format!("{stem}-{count}") }
        };
        let read = match value {
            Err(_) if is_trial => read_trial(text, None, &id_by_file(), accept_trial, emit),
            Err(_) if heading.as_ref().is_some_and(Heading::is_rollout) => {
                rollout::read(text, None, origin, &count.to_string(), emit)
            }
            Err(_) if heading.as_ref().is_some_and(Heading::is_chamber) => {
                chamber::read(text, None, (origin, &id_by_file()), chamber_rules, emit)
            }
            _ => value.and_then(|entry| entry.emit_episode(origin, &count.to_string(), None, emit)),
        };
        match read {
            Ok(()) => is_ours = true,
            Err(error) => {
                let Heading { format_version, benchmark, id, episodes, .. } =
                    heading.or_else(|| json::parse(text).ok()).unwrap_or_default();
                let error = match check_supported(format_version, benchmark) {
                    Err(unsupported) => unsupported,
                    Ok(()) if episodes.is_some() => {
                        invalid!("its episodes are inside another object; save the list itself")
                    }
                    Ok(()) => error,
                };
                match id.map(String::from) {
                    Some(id) => errors.push(format_args!("line {line}, episode {id}"), &error),
                    None => errors.push(format_args!("line {line}"), &error),
                }
            }
        }
        count += 1;
        is_ours || !errors.is_overfull()
    });
    if is_ours || (is_broken && is_expected) {
        errors.emit(emit);
        return ending;
    }
    ending?;
    Err(Error::OtherKind("it is JSON, but holds no episode with a `demo` and an `attempt`".into()))
}

pub fn recognise(npz: Npz) -> bool {
    npz.has("demo_actions")
        || npz.has("attempt_actions")
        || npz.text("meta").is_ok_and(|meta| {
            ["\"attempt\"", trial::BENCHMARK, rollout::BENCHMARK, chamber::BENCHMARK]
                .iter()
                .any(|mark| meta.contains(mark))
        })
}

pub fn read_npz(
    npz: Npz,
    origin: &Origin,
    chamber_rules: &Rules,
    accept_trial: &mut dyn FnMut(Logged) -> Result<Item>,
    emit: &mut dyn FnMut(Item),
) -> Result<()> {
    let meta = npz.text("meta")?;
    let heading: Heading = json::parse(meta.as_bytes()).unwrap_or_default();
    if heading.is_trial() {
        return read_trial(
            meta.as_bytes(),
            Some(npz),
            origin.stem_and_extension().0,
            accept_trial,
            emit,
        );
    }
    if heading.is_rollout() {
        return rollout::read(
            meta.as_bytes(),
            Some(npz),
            origin,
            origin.stem_and_extension().0,
            emit,
        );
    }
    if heading.is_chamber() {
        let names = (origin, origin.stem_and_extension().0);
        return chamber::read(meta.as_bytes(), Some(npz), names, chamber_rules, emit);
    }
    let Heading { format_version, benchmark, .. } = heading;
    check_supported(format_version, benchmark)?;
    if !npz.has("attempt_actions")
        && let Ok(shown) = json::parse::<Shown>(meta.as_bytes())
    {
        return shown.emit_episode(origin, npz, emit);
    }
    let entry: Entry = json::parse(meta.as_bytes()).within("array `meta`")?;
    entry.emit_episode(origin, origin.stem_and_extension().0, Some(npz), emit)
}

fn read_trial(
    text: &[u8],
    npz: Option<Npz>,
    default_id: &str,
    accept: &mut dyn FnMut(Logged) -> Result<Item>,
    emit: &mut dyn FnMut(Item),
) -> Result<()> {
    let (logged, claim) = trial::read(text, npz, default_id)?;
    emit(accept(logged)?);
    claim
}

pub fn check_version(format_version: Option<Whole>) -> Result<()> {
    if let Some(Whole(version)) = format_version.filter(|version| version.0 != FORMAT_VERSION) {
        return Err(invalid!(
            "its format version is {version}, and this Recount reads version {FORMAT_VERSION}"
        ));
    }
    Ok(())
}

fn check_supported(format_version: Option<Whole>, benchmark: Option<String>) -> Result<()> {
    check_version(format_version)?;
    if let Some(name) = benchmark.filter(|name| !BENCHMARKS.contains(&&**name)) {
        return Err(invalid!(
            "its benchmark is {name:?}, and this Recount checks only {}",
            BENCHMARKS.join(", ")
        ));
    }
    Ok(())
}
