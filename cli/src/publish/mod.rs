//! Publishing to a signed store of Recount's own. `docs/publishing.md` describes it.

pub mod duel;
pub mod entry;
pub mod keys;
pub mod site;
pub mod units;

use std::collections::BTreeMap;
use std::io;

use audit::store::own::corrections::king_after_withdrawing;
use formats::store::{Model, Record, media_path};
use serde_json::{Value, json};
use sim_core::duel::ids::sha256_hex;
use sim_core::duel::plan::TRACK;

const IS_LEADERBOARD: &str = "it is a leaderboard, and kings and duels need a store of their own";

/// A record with all but its place in the index.
#[derive(Clone)]
pub struct Addition {
    /// `None` for a correction, which goes into any.
    pub track: Option<&'static str>,
    /// The fields of its line, which its event repeats.
    pub record: Value,
    pub event: Value,
    /// What its event's id is made from.
    pub subject: String,
    /// By path.
    pub media: BTreeMap<String, Vec<u8>>,
    /// What it comes to, for the organiser.
    pub summary: String,
}

pub enum Proposal {
    Add(Addition),
    /// As this record, which has these media.
    AlreadyThere(u64, BTreeMap<String, Vec<u8>>),
}

impl Addition {
    fn new(track: Option<&'static str>, record: Value, subject: String, summary: String) -> Self {
        Self {
            track,
            record,
            event: json!({ "units": [] }),
            subject,
            media: BTreeMap::new(),
            summary,
        }
    }

    /// Gives the file's hash.
    pub fn keep(&mut self, bytes: Vec<u8>, ending: &str) -> String {
        let hash = sha256_hex(&bytes);
        self.media.extend(media_path(&hash, ending).map(|path| (path, bytes)));
        hash
    }
}

pub fn genesis(king: &Model, earlier: &[&Record]) -> io::Result<Proposal> {
    match earlier {
        [] => {
            let record = json!({ "kind": "genesis", "king": king, "challenger": null });
            let mut addition = duel::with_results(record, &Default::default(), king.key.clone());
            addition.summary = format!("{} is the first king.", Model::name_or_nobody(Some(king)));
            Ok(Proposal::Add(addition))
        }
        [only] if only.king.as_ref() == Some(king) => {
            Ok(Proposal::AlreadyThere(only.seq, BTreeMap::new()))
        }
        _ if is_leaderboard(earlier) => Err(io::Error::other(IS_LEADERBOARD)),
        _ => Err(io::Error::other(format!(
            "the store has a king already; a genesis starts a new ledger of the track {TRACK}"
        ))),
    }
}

pub fn correction(seq: u64, reason: &str, earlier: &[&Record]) -> io::Result<Proposal> {
    if reason.trim().is_empty() {
        return Err(io::Error::other("a withdrawal needs its reason, and --reason is empty"));
    }
    if let Some(same) =
        earlier.iter().find(|it| it.withdraws == Some(seq) && it.reason.as_deref() == Some(reason))
    {
        return Ok(Proposal::AlreadyThere(same.seq, BTreeMap::new()));
    }
    let king = king_after_withdrawing(earlier, seq).map_err(io::Error::other)?;
    let record = json!({ "kind": "correction", "withdraws": seq, "reason": reason, "king": king });
    let crown = king.map(|_| format!(" The king is {}.", Model::name_or_nobody(king)));
    let summary = format!("Record {seq} is withdrawn.{}", crown.unwrap_or_default());
    Ok(Proposal::Add(Addition::new(None, record, seq.to_string(), summary)))
}

fn is_leaderboard(earlier: &[&Record]) -> bool {
    earlier.first().is_some_and(|first| first.entry.is_some())
}
