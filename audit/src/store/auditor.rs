//! Judges a store's files, one at a time and on any thread.

use ed25519_dalek::VerifyingKey;
use formats::Origin;
use formats::RuleSheet;
use formats::limits::MAX_TRACKS;
use formats::store::{Event, Fetched, Listing, MANIFEST, Manifest, Pool, Record, TrackPaths};
use serde::{Deserialize, Serialize};
use sim_core::duel::ids::sha256_hex;

use super::checks::Check::*;
use super::checks::{CheckSet, Notes};
use super::lines::{self, LineRules};
use super::own::{self, Job, Workload};
use super::rules::{
    self, NEWEST_VECTOR, OF_A_RECORD, OF_ANY_KIND, OF_ANY_VERSION, OF_THE_LINE_ALONE, Rules,
    SCHEMAS, TOTALS, UNSIGNED_SCHEMA,
};
use super::sheet::DuelSheet;
use super::{
    Clip, ClipStatus, IndexPart, RecordAudit, Signing, Store, Track, case, draws, event_checks,
    pool_draw, record_checks, rule_sheet, unit_checks, vector,
};
use crate::duel::Trials;

/// What the reader brings to an audit.
#[derive(Default)]
pub struct Settings {
    pub key: Option<[u8; 32]>,
    pub pool: Option<Pool>,
    pub rule_sheet: Option<RuleSheet>,
}

impl Settings {
    pub fn parse_key(text: &str) -> Result<[u8; 32], String> {
        let mut key = [0; 32];
        hex::decode_to_slice(text.trim(), &mut key).map_err(|_| "a key is 64 hex digits")?;
        Ok(key)
    }
}

pub struct Auditor {
    manifest: Manifest,
    key: Option<VerifyingKey>,
}

#[derive(Serialize, Deserialize)]
pub struct Audited {
    pub audit: RecordAudit,
    pub trials: Trials,
    pub clips: Vec<Clip>,
    pub sheet: Option<DuelSheet>,
    pub jobs: Vec<Job>,
}

impl Auditor {
    pub fn new(manifest: &Fetched) -> Result<Self, String> {
        let manifest: Option<Manifest> = manifest.parse().map_err(|cause| {
            let hint = matches!(manifest, Fetched::Found(_))
                .then_some("; if it is not a store, run `recount index` on the directory");
            format!("its {MANIFEST} could not be read: {cause}{}", hint.unwrap_or_default())
        })?;
        let manifest =
            manifest.ok_or(format!("it has no {MANIFEST}, so it is not the root of a store; any other folder is read through the list that `recount index` writes in it"))?;
        if manifest.tracks.as_ref().is_some_and(|tracks| tracks.len() > MAX_TRACKS) {
            return Err(format!("it names over {MAX_TRACKS} tracks"));
        }
        let key = manifest.validator_key.as_deref().and_then(|key| Settings::parse_key(key).ok());
        Ok(Self { key: key.and_then(|key| VerifyingKey::from_bytes(&key).ok()), manifest })
    }

    fn is_schema_known(&self) -> bool {
        SCHEMAS.contains(&self.manifest.schema)
    }

    fn is_signed(&self) -> bool {
        self.is_schema_known() && self.manifest.schema != UNSIGNED_SCHEMA
    }

    /// The store with nothing read yet but its manifest.
    pub fn start(&self, origin: &Origin, listing: Option<Listing>, settings: &Settings) -> Store {
        let Manifest { schema, spec_version, validator_key, tracks } = &self.manifest;
        let mut notes = Notes::allowing(CheckSet::span(PinnedKey, OrphanEvent));
        let mut paths = Vec::new();
        match tracks.as_deref().filter(|_| *schema != UNSIGNED_SCHEMA) {
            Some(names @ [_, ..]) => {
                for name in names {
                    match TrackPaths::of_track(name) {
                        Some(track) if !paths.contains(&track) => paths.push(track),
                        Some(_) => {}
                        None => notes.unreadable(
                            Sequence,
                            &format!("The track {name:?}"),
                            "its name is not that of a folder",
                        ),
                    }
                }
            }
            _ if self.is_signed() => {
                notes.unreadable(Sequence, "The index", "the manifest names no track")
            }
            _ => paths.push(TrackPaths::TRACKLESS),
        }

        let signing = self.check_key(&mut notes, settings.key);
        let track = paths.first().and_then(TrackPaths::track);
        let rules_name = rules::name(*schema, *spec_version, track);
        let known_rules: Vec<_> = (paths.iter())
            .flat_map(|paths| Rules::of_schema(*schema, paths.track()))
            .filter(|rules| spec_version.is_none_or(|version| version == rules.spec_version))
            .collect();
        let unverified_reason = match () {
            () if !self.is_schema_known() => {
                let reason = format!("schema {schema} is not known");
                notes.skip(
                    CheckSet::span(Signature, OrphanEvent)
                        .without(CheckSet::NONE.and(&[RecordForm, Chain, Correction])),
                    &reason,
                );
                Some(reason)
            }
            () if known_rules.is_empty() => {
                let reason = format!("the manifest names {rules_name}, which is not known");
                notes.list_unchecked(RecordForm.into(), &reason);
                Some(reason)
            }
            () => None,
        };
        let fallback_rules = (*schema == UNSIGNED_SCHEMA).then_some(&NEWEST_VECTOR);
        let applicable_sheet = settings.rule_sheet.as_ref().filter(|sheet| {
            let mut candidates = known_rules.iter().chain(fallback_rules);
            candidates.any(|rules| rule_sheet::is_applicable(sheet, rules))
        });
        Store {
            source: origin.source().to_owned(),
            name: origin.to_string(),
            schema: *schema,
            is_schema_known: self.is_schema_known(),
            rules: rules_name,
            unverified_reason,
            rule_sheet: applicable_sheet.map(|sheet| sheet.name.clone()),
            pool_id: settings.pool.as_ref().map(|pool| pool.pool_id.clone()),
            key: validator_key.clone().filter(|_| *schema != UNSIGNED_SCHEMA),
            signing,
            listing,
            change_since_last_visit: None,
            notes,
            tracks: paths.into_iter().map(Track::new).collect(),
            champions: Ok(None),
        }
    }

    fn check_key(&self, notes: &mut Notes, pinned: Option<[u8; 32]>) -> Signing {
        let schema = self.manifest.schema;
        if self.is_signed() && self.key.is_none() {
            notes.require(Signature, false, || {
                "The manifest names no usable validator_key, so no line can be verified.".into()
            });
        } else if schema == UNSIGNED_SCHEMA {
            notes.skip(
                Signature,
                "schema 6 has no signatures, so whoever hosts the store can change any of it",
            );
        }
        let key = self.key.filter(|_| self.is_signed()).map(|key| key.to_bytes());
        let Some(pinned) = pinned else {
            notes.skip(
                PinnedKey,
                if key.is_some() {
                    "no key was pinned, so anyone could have signed the whole store"
                } else {
                    "the store has no key"
                },
            );
            return if key.is_some() { Signing::NotPinned } else { Signing::Unsigned };
        };
        notes.require(PinnedKey, key == Some(pinned), || match key {
            Some(key) => format!("The store's key is {}, but {} is pinned.", hex::encode(key), hex::encode(pinned)),
            None if self.is_schema_known() => "A key is pinned, but the store is not signed.".into(),
            None => format!("A key is pinned, but the store claims schema {schema}, whose signatures are not known."),
        });
        if key == Some(pinned) { Signing::Pinned } else { Signing::NotThePinnedKey }
    }

    pub fn read_part(&self, paths: &TrackPaths, number: u64, part: &Fetched) -> IndexPart {
        let allowed = if self.is_schema_known() {
            CheckSet::span(Signature, RecordForm)
        } else {
            CheckSet::NONE
        };
        let rules = LineRules {
            allowed,
            key: self.key.as_ref().filter(|_| self.is_signed()),
            own_track: Some(paths).filter(|paths| paths.is_own()),
        };
        match part {
            Fetched::Found(bytes) => {
                lines::read_part(&paths.index_part(number), number, bytes, &rules)
            }
            Fetched::Absent => IndexPart::Absent,
            Fetched::Failed { cause, .. } => IndexPart::Failed(cause.clone()),
        }
    }

    /// `text` is the record as written, and `file` its event, if its id makes a path.
    pub fn audit_record(
        &self,
        settings: &Settings,
        paths: &TrackPaths,
        (record, text): (&Record, &str),
        file: Option<&Fetched>,
        with_sheet: bool,
    ) -> Audited {
        let parsed = match file {
            Some(Fetched::Found(bytes)) => Some(Event::parse(bytes)),
            Some(Fetched::Failed { cause, .. }) => Some(Err(cause.clone())),
            Some(Fetched::Absent) | None => None,
        };
        let event = parsed.as_ref().and_then(|parsed| parsed.as_ref().ok());
        let (case, rules_name, mut notes) =
            case::prepare(&self.manifest, settings, paths, record, event);

        let is_entry = paths.is_leaderboard() && record.kind == "entry";
        let is_plain = !paths.is_leaderboard() && (record.is_duel() || record.kind == "genesis");
        let has_results = record.averages().iter().any(Option::is_some)
            || record.wins > Some(0)
            || record.losses > Some(0);
        let is_flat = case.as_ref().is_some_and(|case| case.rules.is_flat());
        if paths.is_own() && record.is_correction() {
            notes.restrict(OF_ANY_KIND);
        } else if is_flat && record.is_removal() {
            notes.restrict(OF_ANY_KIND.and(&[ModelKey, RecordForm]));
        } else if !is_plain && !is_entry {
            notes.expect(CrownRule, !has_results, || {
                format!(
                    "It has a duel's results, but its kind is {:?}, so they were not recounted.",
                    record.kind
                )
            });
            notes.skip(
                OF_A_RECORD,
                &format!("the rules for a record of kind {:?} are not known", record.kind),
            );
        }
        let path = paths.event(&record.event_id).unwrap_or_default();
        match &parsed {
            Some(Err(cause))
                if self.is_schema_known() || matches!(file, Some(Fetched::Failed { .. })) =>
            {
                notes.unreadable(EventMissing, &path, cause);
                notes.skip(EventMissing, "an event could not be read");
            }
            _ => notes.require(EventMissing, event.is_some(), || match file {
                Some(_) => format!("{path} is absent."),
                None => format!("Its event_id, {:?}, is not the name of a file.", record.event_id),
            }),
        }
        if event.is_none() {
            let alone = if is_flat { ModelKey.into() } else { OF_THE_LINE_ALONE };
            notes.skip(
                OF_A_RECORD.without(alone).without(EventMissing.into()),
                "an event is absent or could not be read",
            );
        }

        let trials = event.map(event_checks::trials).unwrap_or_default();
        let mut recount = event.filter(|_| notes.allows(SkillRate)).map(|_| trials.recount(None));
        let event_scores = event.map(Event::scores).unwrap_or_default();
        let published = record_checks::published_scores(record, &event_scores);
        let mut clips = Vec::new();
        if let (Some(event), Some(Fetched::Found(bytes))) = (event, file) {
            event_checks::against_index(
                &mut notes,
                (record, text),
                (event, bytes),
                paths.track().is_none(),
            );
            clips = event_checks::clips(
                &mut notes,
                record,
                event,
                if paths.is_own() { "npz" } else { "mp4" },
            );
        }
        if let Some(case) = &case {
            record_checks::ids(&mut notes, case);
            record_checks::crown(&mut notes, case, published);
            if is_flat {
                vector::check_record(&mut notes, case, event);
            }
            if let (Some(event), Some(recount)) = (event, &recount) {
                event_checks::counts(&mut notes, case, published, event, recount);
                draws::unit_list(&mut notes, case, event);
                draws::seeds_and_perturbations(&mut notes, case, event);
                unit_checks::results(&mut notes, case, event);
                pool_draw::check(&mut notes, case, event, settings.pool.as_ref());
            }
            if case.is_version_unknown {
                notes.downgrade_faults(
                    case.rules.known.without(OF_ANY_VERSION),
                    "Its spec version is not known, and may have other rules.",
                );
            }
        }
        let required =
            if is_plain { TOTALS } else { CheckSet::NONE.and(&[EventId, EventDiffersFromIndex]) };
        let unverified_reason = (case.as_ref().and_then(|case| case.unverified_reason.clone()))
            .or_else(|| notes.find_skip_reason(required).map(String::from));

        let recount_threshold_px = case.as_ref().and_then(|case| case.recount_threshold_px);
        if recount_threshold_px.is_some() {
            recount = recount.map(|_| trials.recount(recount_threshold_px));
        }
        let threshold_px = case.as_ref().and_then(|case| case.rules.threshold_px);
        let sheet = event
            .filter(|_| with_sheet)
            .map(|event| DuelSheet::new(record, event, threshold_px, &clips));
        let (jobs, workload) = match (&case, event) {
            _ if !paths.is_own() || !(is_entry || (is_plain && record.is_duel())) => {
                (Vec::new(), None)
            }
            (Some(_), _) if is_entry => {
                wrapped(own::entry::jobs(&mut notes, record, paths.track().unwrap_or_default()))
            }
            (Some(case), Some(event)) => wrapped(own::duel::jobs(
                &mut notes,
                case,
                event,
                &trials,
                std::mem::take(&mut clips),
            )),
            (Some(_), None) => obstructed("its event is absent or could not be read".into()),
            (None, _) => {
                obstructed(format!("this Recount does not know the rules of {rules_name}"))
            }
        };
        let audit = RecordAudit {
            workload,
            notes,
            rules: rules_name,
            recount,
            crown: case.as_ref().and_then(|case| case.crown),
            threshold_px: recount_threshold_px.or(threshold_px),
            recount_threshold_px,
            spec_version: case.as_ref().map(|case| case.rules.spec_version),
            is_changed_by_sheet: case.as_ref().is_some_and(|case| case.is_changed_by_sheet),
            unverified_reason,
            event_scores,
            clip_count: clips.len(),
        };
        Audited { audit, trials, clips, sheet, jobs }
    }
}

fn wrapped((jobs, workload): (Vec<Job>, Workload)) -> (Vec<Job>, Option<Workload>) {
    (jobs, Some(workload))
}

fn obstructed(reason: String) -> (Vec<Job>, Option<Workload>) {
    wrapped((Vec::new(), Workload { obstacle: Some(reason), ..Workload::default() }))
}

pub fn check_clip(path: &str, file: &Fetched) -> ClipStatus {
    match file {
        Fetched::Found(bytes) => match sha256_hex(bytes) {
            hash if path.contains(&hash) => ClipStatus::Sound,
            hash => ClipStatus::Altered(hash),
        },
        Fetched::Absent => ClipStatus::Absent,
        Fetched::Failed { cause, .. } => ClipStatus::Failed(cause.clone()),
    }
}
