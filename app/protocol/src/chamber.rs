//! What the page needs to replay a chamber episode.

use serde::{Deserialize, Serialize};

use crate::ByteBuf;

#[derive(Serialize, Deserialize)]
pub struct Replay {
    pub part: audit::Part,
    /// An encoded [`viewer_protocol::Take`], if there are states.
    pub take: Option<ByteBuf>,
    /// Another, of the file's own states, if they are not those that its actions give.
    pub filed: Option<ByteBuf>,
    /// Whether the shapes are only markers.
    pub is_sketch: bool,
    pub steps_per_sec: f64,
    /// When each point that was wiped was.
    pub wiped_steps: Vec<u32>,
}
