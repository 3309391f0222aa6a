//! What the page needs to replay a trial of REAL 2020. Every reading in it is the judge's own.

use serde::{Deserialize, Serialize};
use sim_core::real::Object;

use crate::ByteBuf;

#[derive(Serialize, Deserialize)]
pub struct Replay {
    /// An encoded [`viewer_protocol::Take`].
    pub take: ByteBuf,
    /// Another, of the file's own states, if they are not those that its actions give.
    pub filed: Option<ByteBuf>,
    /// The step of each row.
    pub steps: Vec<u32>,
    /// Empty without a goal.
    pub series: Vec<Series>,
    /// By row.
    pub totals: Vec<f64>,
    /// Each with its step, and the first row after it.
    pub resets: Vec<(Object, u32, usize)>,
}

/// By row.
#[derive(Serialize, Deserialize)]
pub struct Series {
    pub object: Object,
    pub distances_m: Vec<f64>,
    pub terms: Vec<f64>,
}
