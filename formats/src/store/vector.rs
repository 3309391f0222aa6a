//! The optional files at the root of a schema 6 store: `champions.json` and `running.json`.

use serde::{Deserialize, Serialize};

use super::{Fetched, Model};

pub const CHAMPIONS: &str = "champions.json";
pub const RUNNING: &str = "running.json";

/// The models that are paid, newest first.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Champions {
    pub schema: u32,
    /// The reward weight of each place.
    pub split: Vec<f64>,
    pub champions: Vec<Champion>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Champion {
    /// From 1.
    pub place: usize,
    pub key: String,
    pub repo: String,
    pub revision: String,
    pub share: f64,
    pub event_id: String,
    pub crowned_at: Option<String>,
}

impl Champions {
    pub const KNOWN_SCHEMA: u32 = 1;

    /// `None` if the store has no such file. Of an unknown schema, only `schema` is read.
    pub fn parse(file: &Fetched) -> Result<Option<Self>, String> {
        #[derive(Deserialize)]
        struct Header {
            schema: u32,
        }
        if !file.may_be_there() {
            return Ok(None);
        }
        match file.parse()? {
            Some(Header { schema }) if schema != Self::KNOWN_SCHEMA => {
                Ok(Some(Self { schema, ..Self::default() }))
            }
            _ => file.parse(),
        }
    }
}

impl Champion {
    pub fn to_model(&self) -> Model {
        Model { key: self.key.clone(), repo: self.repo.clone(), revision: self.revision.clone() }
    }
}

/// The duel in progress. It is not part of the record, and is never audited.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RunningDuel {
    pub challenger: Model,
    pub phase: String,
}

impl RunningDuel {
    /// `None` if the file is absent or malformed, or if its duel has ended.
    pub fn parse(file: &Fetched) -> Option<Self> {
        let duel: Self = file.parse().ok()??;
        (!["done", "failed"].contains(&&*duel.phase)).then_some(duel)
    }
}
