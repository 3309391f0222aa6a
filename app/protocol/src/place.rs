//! What the page needs to replay a pick-and-place episode. Every reading in it is the judge's own.

use audit::Part;
use serde::{Deserialize, Serialize};
use sim_core::place::Ranges;

use crate::ByteBuf;

#[derive(Serialize, Deserialize)]
pub struct Replay {
    pub part: Part,
    pub last_state: usize,
    pub instruction: Option<String>,
    pub has_pictures: bool,
    /// An encoded [`viewer_protocol::Take`].
    pub take: ByteBuf,
    /// Another, of the file's own states, if they are not those that its actions give.
    pub filed: Option<ByteBuf>,
    pub cameras: Vec<String>,
    /// The name and the label of each body worth following.
    pub followable: Vec<(String, String)>,
    pub clauses: Vec<Clause>,
    pub plot: Option<Plot>,
}

/// One atom of the goal.
#[derive(Serialize, Deserialize)]
pub struct Clause {
    pub title: String,
    /// The grasp and the release, which no verdict asks for.
    pub handling: Vec<(String, Ranges)>,
    pub conditions: Vec<Condition>,
}

#[derive(Serialize, Deserialize)]
pub struct Condition {
    pub name: String,
    pub needs: String,
    pub ranges: Ranges,
    /// By state.
    pub measures: Vec<String>,
}

/// The deciding quantity, which has to fall to its limit.
#[derive(Serialize, Deserialize)]
pub struct Plot {
    pub title: String,
    pub unit: String,
    pub limit: f64,
    /// By state.
    pub values: Vec<f64>,
    /// What it is at the state that the verdict tells of.
    pub marked_text: String,
}
