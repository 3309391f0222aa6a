//! The manifest, the head, the queue and the index, in every schema seen. Unknown fields are ignored.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::BoardEntry;

/// A rate for each skill, and `average`.
pub type Scores = BTreeMap<String, Option<f64>>;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Manifest {
    pub schema: u32,
    pub spec_version: Option<u32>,
    pub validator_key: Option<String>,
    pub tracks: Option<Vec<String>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Model {
    pub key: String,
    pub repo: String,
    pub revision: String,
}

impl Model {
    pub fn short_revision(&self) -> String {
        self.revision.chars().take(7).collect()
    }

    pub fn name_or_nobody(model: Option<&Self>) -> String {
        model.map_or_else(
            || "nobody".into(),
            |model| format!("{}@{}", model.repo, model.short_revision()),
        )
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Head {
    pub seq: u64,
    pub block: Option<u64>,
    pub event_id: Option<String>,
    pub finished_at: Option<String>,
    pub king: Option<Model>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Queue {
    #[serde(default)]
    pub entries: Vec<Model>,
    pub in_progress: Option<InProgress>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct InProgress {
    pub challenger: Option<Model>,
}

/// One line of the index. Schema 6 has one score a side, and the others one for each skill.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Record {
    pub seq: u64,
    pub kind: String,
    pub block: u64,
    pub event_id: String,
    pub schema: Option<u32>,
    pub track: Option<String>,
    pub duel_id: Option<String>,
    pub pool_id: Option<String>,
    pub event_sha256: Option<String>,
    pub finished_at: Option<String>,
    pub duel_size: Option<String>,
    pub king: Option<Model>,
    pub challenger: Option<Model>,
    pub new_king: Option<Model>,
    pub king_scores: Option<Scores>,
    pub challenger_scores: Option<Scores>,
    pub king_score: Option<f64>,
    pub challenger_score: Option<f64>,
    pub score_margin: Option<f64>,
    #[serde(default)]
    pub dethroned: bool,
    pub wins: Option<u64>,
    pub losses: Option<u64>,
    pub ties: Option<u64>,
    pub decided: Option<u64>,
    pub void: Option<u64>,
    pub media_count: Option<u64>,

    // The rest are in Recount's own stores.
    pub spec_version: Option<u32>,
    pub engine: Option<String>,
    /// Of the record before, as it was signed.
    pub previous_sha256: Option<String>,
    /// Equal for two duels with the same episodes.
    pub evidence_sha256: Option<String>,
    pub withdraws: Option<u64>,
    pub reason: Option<String>,
    pub entry: Option<BoardEntry>,
}

impl Record {
    pub fn parse(text: &[u8]) -> Result<Self, String> {
        super::parse(text)
    }

    pub fn is_duel(&self) -> bool {
        self.kind == "duel"
    }

    pub fn is_correction(&self) -> bool {
        self.kind == "correction"
    }

    /// Whether it strikes off the king (`vacate`) or an earlier champion (`retire`) in schema 6.
    pub fn is_removal(&self) -> bool {
        self.kind == "vacate" || self.is_retirement()
    }

    /// Its `king` is the model removed, and not the reigning one.
    pub fn is_retirement(&self) -> bool {
        self.kind == "retire"
    }

    /// The model that it crowns. The successor in a `vacate` is not a new crowning.
    pub fn get_crowned_model(&self) -> Option<&Model> {
        match &*self.kind {
            "genesis" => self.king.as_ref(),
            "duel" if self.dethroned => self.challenger.as_ref(),
            _ => None,
        }
    }

    /// A duel's id and size, which fix its units.
    pub fn draw(&self) -> Option<[&str; 2]> {
        Some([self.duel_id.as_deref()?, self.duel_size.as_deref().unwrap_or_default()])
    }

    /// The king's, then the challenger's.
    pub fn models(&self) -> [Option<&Model>; 2] {
        [self.king.as_ref(), self.challenger.as_ref()]
    }

    pub fn scores(&self) -> [Option<&Scores>; 2] {
        [self.king_scores.as_ref(), self.challenger_scores.as_ref()]
    }

    pub fn averages(&self) -> [Option<f64>; 2] {
        let flat = [self.king_score, self.challenger_score];
        [0, 1]
            .map(|side| self.scores()[side].map_or(flat[side], |scores| *scores.get("average")?))
    }

    /// Meaningless for a retirement, which leaves the king of the record before it.
    pub fn king_after(&self) -> Option<&Model> {
        match (&*self.kind, &self.new_king) {
            (_, Some(new_king)) => Some(new_king),
            ("vacancy", _) => None,
            ("vacate", _) => self.challenger.as_ref(),
            _ if self.dethroned => self.challenger.as_ref(),
            _ => self.king.as_ref(),
        }
    }
}

pub struct IndexLine<'a> {
    /// From 1.
    pub number: usize,
    /// Exactly the bytes that were signed.
    pub record: &'a [u8],
    pub signature: Option<&'a [u8]>,
    pub has_line_break: bool,
}

/// The lines that are not blank. Git on Windows may have added carriage returns.
pub fn index_lines(part: &[u8]) -> impl Iterator<Item = IndexLine<'_>> {
    let lines = part.split_inclusive(|&byte| byte == b'\n').zip(1..);
    lines.filter(|(line, _)| !line.trim_ascii().is_empty()).map(|(line, number)| {
        let content =
            line.strip_suffix(b"\n").map_or(line, |rest| rest.strip_suffix(b"\r").unwrap_or(rest));
        let (record, signature) = match memchr::memrchr(b'\t', content) {
            Some(tab) => (&content[..tab], Some(&content[tab + 1..])),
            None => (content, None),
        };
        IndexLine { number, record, signature, has_line_break: line.ends_with(b"\n") }
    })
}
