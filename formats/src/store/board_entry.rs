//! One entry of a signed leaderboard, as its record gives it.

use serde::{Deserialize, Serialize};
use sim_core::real::Round;

/// A run of REAL 2020 or a SEA evaluation, on a leaderboard.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BoardEntry {
    pub entrant: String,
    /// The conditions that it was played under, as a sentence that heads its table.
    pub ground: String,
    pub score_range: [f64; 2],
    pub episodes: usize,
    /// Why it cannot be ranked, whatever the other entries are.
    pub unranked_because: Option<String>,
    /// Of their zip.
    pub files_sha256: String,
    /// The verification status of its files. Records of the first release have none.
    pub status: Option<String>,
    /// The first faults and warnings of its files.
    #[serde(default)]
    pub findings: Vec<EntryFinding>,
    /// Only for REAL 2020.
    pub ranking: Option<RunRanking>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct EntryFinding {
    pub check: String,
    /// `fault` or `warning`.
    pub level: String,
    pub message: String,
}

/// What the ranking of REAL 2020 needs to know of a run, besides its entrant and its score.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RunRanking {
    pub round: Option<Round>,
    /// Its declared number among the entrant's submissions.
    pub submission: Option<u32>,
    /// False if it crashed or timed out, which uses up none of the final's submissions.
    pub is_scored: bool,
    /// The mean over its 2D goals, which breaks ties.
    pub score_2d: Option<f64>,
    pub max_score: usize,
    /// Equal for the same goals.
    pub goals_digest: String,
    /// Whether its goals are known to be those of the whole round.
    pub has_round_goals: bool,
    /// `None` for the official simulator.
    pub engine: Option<String>,
}
