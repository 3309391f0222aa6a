//! A store's share of the report's JSON.

use std::collections::BTreeMap;

use formats::store::Model;
use serde::Serialize;

use super::own::board::{self, StandingJson};
use super::{Entry, Outcome, Signing, Store};
use crate::claim::ClaimStatus;
use crate::duel::{CHALLENGER, KING};
use crate::part::Evidence;
use crate::status::VerificationStatus;

#[derive(Serialize)]
pub struct StoreJson<'a> {
    source: &'a str,
    status: VerificationStatus,
    coverage: String,
    schema: u32,
    rules: &'a str,
    rule_sheet: Option<&'a str>,
    pool_id: Option<&'a str>,
    key: Option<&'a str>,
    key_is_pinned: bool,
    signature_scope: &'static str,
    tracks: Vec<TrackJson<'a>>,
}

#[derive(Serialize)]
struct TrackJson<'a> {
    track: Option<&'a str>,
    last_seq: Option<u64>,
    last_event_id: Option<&'a str>,
    king: Option<&'a Model>,
    standings: Vec<StandingJson>,
}

impl<'a> StoreJson<'a> {
    pub fn new(store: &'a Store, outcome: &Outcome) -> Self {
        let tracks = store.tracks.iter().map(|track| TrackJson {
            track: track.paths.track(),
            last_seq: track.last_record().map(|last| last.seq),
            last_event_id: track.last_record().map(|last| &*last.event_id),
            king: track.king(),
            standings: board::tables(track).into_iter().flatten().map(StandingJson::from).collect(),
        });
        Self {
            source: &store.source,
            status: outcome.get_status(store),
            coverage: outcome.coverage(store),
            schema: store.schema,
            rules: &store.rules,
            rule_sheet: store.get_applied_rule_sheet(),
            pool_id: store.pool_id.as_deref(),
            key: store.key.as_deref(),
            key_is_pinned: store.signing == Signing::Pinned,
            signature_scope: store.signature_scope(),
            tracks: tracks.collect(),
        }
    }
}

type Rates<'a> = BTreeMap<&'a str, Option<f64>>;

/// Every number is our own count, and null where there is none.
#[derive(Serialize)]
pub struct DuelJson<'a> {
    source: &'a str,
    track: Option<&'a str>,
    seq: u64,
    king: Option<&'a Model>,
    challenger: Option<&'a Model>,
    rules: Option<&'a str>,
    evidence: Option<Evidence>,
    withdrawn_by: Option<u64>,
    resimulated_episodes: usize,
    claim: ClaimStatus,
    status: VerificationStatus,
    unverified_reason: Option<&'a str>,
    king_scores: Option<Rates<'a>>,
    challenger_scores: Option<Rates<'a>>,
    wins: Option<usize>,
    losses: Option<usize>,
    ties: Option<usize>,
    void: Option<usize>,
    dethroned: Option<bool>,
}

impl<'a> DuelJson<'a> {
    pub fn all_of(store: &'a Store) -> impl Iterator<Item = Self> {
        store.tracks.iter().flat_map(|track| {
            track.entries().filter_map(|entry| Self::new(&store.source, track.paths.track(), entry))
        })
    }

    fn new(source: &'a str, track: Option<&'a str>, entry: &'a Entry) -> Option<Self> {
        let record = entry.record.as_ref().filter(|record| record.is_duel())?;
        let audit = entry.audit.as_ref();
        let recount = audit.and_then(|audit| audit.recount.as_ref());
        let rates = |side| {
            let skills = recount?.skills.iter().map(|skill| (&*skill.name, skill.rate(side)));
            Some(skills.chain([("average", recount?.averages()[side])]).collect())
        };
        Some(Self {
            source,
            track,
            seq: entry.seq,
            king: record.king.as_ref(),
            challenger: record.challenger.as_ref(),
            rules: audit.map(|audit| &*audit.rules),
            evidence: recount.map(|_| entry.evidence().unwrap_or(Evidence::Recounted)),
            withdrawn_by: entry.withdrawn_by,
            resimulated_episodes: entry.resimulated_episodes(),
            claim: entry.mark().to_claim_status(),
            status: entry.get_status(),
            unverified_reason: entry.get_unverified_reason(),
            king_scores: rates(KING),
            challenger_scores: rates(CHALLENGER),
            wins: recount.map(|recount| recount.won_alone[CHALLENGER]),
            losses: recount.map(|recount| recount.won_alone[KING]),
            ties: recount.map(|recount| recount.ties),
            void: recount.map(|recount| recount.void),
            dethroned: recount
                .zip(audit.and_then(|audit| audit.crown))
                .map(|(recount, rule)| rule.decides(recount)),
        })
    }
}
