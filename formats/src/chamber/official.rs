//! What the organisers' evaluator writes for an episode.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// What one episode's folder holds.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Files {
    pub run_step_secs: Option<f64>,
    /// From the name of its folder.
    pub env_id: Option<u64>,
    pub score: Option<ScoreFile>,
    pub manifest: Option<Manifest>,
    pub has_events: bool,
    /// Of the lines of events.jsonl. Only compared between episodes of one check.
    pub events_hash: u64,
    /// All but the actions, each with its line.
    pub events: Vec<(usize, Event)>,
    /// For each action: its line, its step and its time.
    pub actions: Vec<(usize, Option<u64>, Option<f64>)>,
    /// A crash may leave the last line half written.
    pub has_torn_line: bool,
    pub videos: Vec<String>,
}

impl Files {
    /// Whether all its files agree that it was opened and then closed before its first step.
    pub(super) fn is_unplayed(&self) -> bool {
        let is_manifest_empty = self.manifest.as_ref().is_some_and(|manifest| {
            manifest.status != "complete" && manifest.recorded_steps.unwrap_or(0) == 0
        });
        let is_score_empty = |score: &ScoreFile| {
            [score.process_score, score.episode_sim_time_s].iter().flatten().all(|&it| it == 0.0)
                && score.success != Some(true)
                && score.points.iter().flatten().all(|(_, &is_earned)| !is_earned)
        };
        let is_of_play =
            |event: &Event| ["score_point", "episode_finished"].contains(&&*event.kind);
        is_manifest_empty
            && self.score.as_ref().is_none_or(is_score_empty)
            && self.has_events
            && self.actions.is_empty()
            && !self.events.iter().any(|(_, event)| is_of_play(event))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ScoreFile {
    pub env_id: Option<u64>,
    pub terminated: Option<bool>,
    pub truncated: Option<bool>,
    pub process_score: Option<f64>,
    pub max_score: Option<f64>,
    pub points: Option<BTreeMap<String, bool>>,
    pub stage_scores: Option<BTreeMap<String, f64>>,
    pub wipe_faces_completed: Option<Tally>,
    pub completed_stages: Option<Tally>,
    pub success: Option<bool>,
    pub episode_steps: Option<u64>,
    pub episode_sim_time_s: Option<f64>,
    pub end_reason: Option<String>,
}

/// A count, or a list of names. The evaluator writes wiped faces as one and stages as the other.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Tally(pub usize, pub Option<Vec<String>>);

impl<'de> Deserialize<'de> for Tally {
    fn deserialize<D: serde::Deserializer<'de>>(from: D) -> std::result::Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(untagged, expecting = "expected a count or a list of names")]
        enum Spelt {
            Count(usize),
            Names(Vec<String>),
        }
        // Between workers it travels as it is written above.
        if !from.is_human_readable() {
            return Deserialize::deserialize(from).map(|(count, names)| Self(count, names));
        }
        Ok(match Spelt::deserialize(from)? {
            Spelt::Count(count) => Self(count, None),
            Spelt::Names(names) => Self(names.len(), Some(names)),
        })
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Manifest {
    pub status: String,
    pub env_id: Option<u64>,
    pub step_seconds: Option<f64>,
    pub recorded_steps: Option<u64>,
    /// A copy of score.json, where the manifest has one instead of that file's name.
    #[serde(default, deserialize_with = "deserialize_embedded_score")]
    pub score: Option<ScoreFile>,
    pub videos: Option<BTreeMap<String, Video>>,
    pub recovery_reason: Option<String>,
}

fn deserialize_embedded_score<'de, D: serde::Deserializer<'de>>(
    deserializer: D,
) -> Result<Option<ScoreFile>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "expected a file name or the content of score.json")]
    enum ScoreField {
        FileName(#[expect(dead_code, reason = "the name is always score.json")] String),
        Embedded(Box<ScoreFile>),
    }
    // Between workers it is a plain `Option`.
    if !deserializer.is_human_readable() {
        return Option::deserialize(deserializer);
    }
    Ok(match Option::deserialize(deserializer)? {
        Some(ScoreField::Embedded(score)) => Some(*score),
        Some(ScoreField::FileName(_)) | None => None,
    })
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Video {
    pub file: String,
    pub frames: Option<u64>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Event {
    #[serde(rename = "type")]
    pub kind: String,
    pub step: Option<u64>,
    pub sim_time_s: Option<f64>,
    pub point: Option<String>,
    pub stage: Option<String>,
    pub reason: Option<String>,
    pub error_type: Option<String>,
}
