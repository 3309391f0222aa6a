//! A schema 6 store with made-up results, as values to edit and then write.
//!
//! Ids and scores are computed here from their definitions, independently of the audit.

use std::path::Path;

use formats::store::canonical;
use serde_json::{Value, json};
use sim_core::duel::ids::{scene_seed_candidates, sha256_hex};

use super::write;

const TASK_COUNT: usize = 16;
const RUNS_PER_TASK: usize = 2;
const UNIT_COUNT: usize = TASK_COUNT * RUNS_PER_TASK;
const REVISION: &str = "0000001";
const FINISHED_AT: &str = "2026-10-02T12:00:00Z";
/// The bytes of the first unit's clips.
const CLIPS: [&str; 2] = ["the king's clip", "the challenger's clip"];

pub fn create_model(name: &str) -> Value {
    let repo = format!("scripted/{name}");
    json!({"key": sha256_hex(format!("{repo}@{REVISION}"))[..16], "repo": repo, "revision": REVISION})
}

pub struct VectorStore {
    /// Each record with its event.
    pub records: Vec<(Value, Value)>,
    /// The king that the head names.
    pub king: Value,
    /// The spec version of the next record.
    pub spec_version: u32,
    /// The `seed` of the next duel.
    pub seed: Value,
}

impl VectorStore {
    /// Starts with the genesis of the model `first`.
    pub fn new(spec_version: u32) -> Self {
        let mut store =
            Self { records: Vec::new(), king: Value::Null, spec_version, seed: Value::Null };
        store.add_duel("first", [0, 0], None);
        store
    }

    /// Adds a duel in which the challenger has these wins and losses, and both sides fail the other
    /// units, or a genesis if nobody reigns. With `p_value`, the sign test applies.
    pub fn add_duel(&mut self, name: &str, [wins, losses]: [usize; 2], p_value: Option<f64>) {
        let (entrant, is_duel) = (create_model(name), !self.king.is_null());
        let describe = |model: &Value| match model["key"].as_str() {
            Some(key) => format!("{key}|{REVISION}"),
            None => "none|none".into(),
        };
        let duel_id = sha256_hex(format!(
            "{}|{}|{}",
            self.spec_version,
            describe(&entrant),
            describe(&self.king)
        ));
        let flags: Vec<_> = (0..UNIT_COUNT)
            .map(|index| {
                [Some((wins..wins + losses).contains(&index)), is_duel.then_some(index < wins)]
            })
            .collect();
        let compute_rate = |flags: &[[Option<bool>; 2]], side: usize| {
            flags.iter().filter(|it| it[side] == Some(true)).count() as f64 / flags.len() as f64
        };
        let scores = [0, 1].map(|side| {
            let mut scores = json!({"average": compute_rate(&flags, side)});
            for (task, runs) in flags.chunks(RUNS_PER_TASK).enumerate() {
                scores[format!("task_{task}")] = compute_rate(runs, side).into();
            }
            if is_duel || side == 0 { scores } else { Value::Null }
        });
        // One unit of 32 is 3.125 points, which meets the margin.
        let reason = match p_value {
            _ if !is_duel => "genesis",
            _ if wins <= losses => "short-of-margin",
            Some(p_value) if p_value > 0.05 => "not-significant",
            _ => "margin-met",
        };
        let mut verdict = json!({"reason": reason, "void_fraction": 0.0});
        if is_duel {
            verdict["delta_points"] = (3.125 * (wins as f64 - losses as f64)).into();
        }
        if let Some(p_value) = p_value {
            verdict["p_value"] = p_value.into();
        }
        let (kind, king, challenger) = match is_duel {
            true => ("duel", self.king.clone(), entrant.clone()),
            false => ("genesis", entrant.clone(), Value::Null),
        };
        self.add_record(
            json!({
                "kind": kind, "king": king, "challenger": challenger, "dethroned": reason == "margin-met",
                "king_score": scores[0]["average"], "challenger_score": scores[1]["average"],
                "wins": wins, "losses": losses, "ties": UNIT_COUNT - wins - losses, "void": 0,
            }),
            json!({
                "duel_id": duel_id, "seed": self.seed, "runs_per_task": RUNS_PER_TASK, "notes": [],
                "scores": {"king": scores[0], "challenger": scores[1]}, "verdict": verdict,
                "units": self.create_units(&duel_id, &flags),
            }),
            &duel_id,
        );
        if ["genesis", "margin-met"].contains(&reason) {
            self.king = entrant;
        }
    }

    fn create_units(&self, duel_id: &str, flags: &[[Option<bool>; 2]]) -> Vec<Value> {
        let entropy =
            self.seed["hash"].as_str().map(|hash| format!("{}:{hash}", self.seed["block"]));
        let create_unit = |(index, flags): (usize, &[Option<bool>; 2])| {
            let (task, run) = (format!("task_{}", index / RUNS_PER_TASK), index % RUNS_PER_TASK);
            let seeds = scene_seed_candidates(duel_id, entropy.as_deref(), &task).nth(run).unwrap();
            let outcome = match flags {
                [Some(true), Some(false)] => "king",
                [Some(false), Some(true)] => "challenger",
                _ => "tie",
            };
            let clips = CLIPS.map(|bytes| (index == 0).then(|| sha256_hex(bytes)));
            json!({
                "unit_id": format!("{task}-{run:02}"), "task": task, "scene_seed": seeds[index % seeds.len()],
                "king_success": flags[0], "challenger_success": flags[1], "outcome": outcome, "void": false,
                "king_video": clips[0], "challenger_video": clips[1],
            })
        };
        flags.iter().enumerate().map(create_unit).collect()
    }

    /// Adds a `vacate` or a `retire` of the model `name`.
    pub fn add_removal(&mut self, kind: &str, name: &str, successor: Option<&str>) {
        let (removed, successor) = (create_model(name), json!(successor.map(create_model)));
        let is_vacate = kind == "vacate";
        let note =
            if is_vacate { "king vacated: it has gone" } else { "champion retired: it has gone" };
        self.add_record(
            json!({
                "kind": kind, "king": removed, "challenger": successor, "dethroned": is_vacate,
                "king_score": null, "challenger_score": null, "wins": 0, "losses": 0, "ties": 0, "void": 0,
            }),
            json!({
                "duel_id": null, "seed": null, "runs_per_task": 0, "notes": [note], "units": [],
                "scores": {"king": null, "challenger": null}, "verdict": {"reason": "it has gone"},
            }),
            removed["key"].as_str().unwrap(),
        );
        if is_vacate {
            self.king = successor;
        }
    }

    fn add_record(&mut self, mut record: Value, mut event: Value, subject: &str) {
        let seq = self.records.len() + 1;
        let kind = record["kind"].as_str().unwrap();
        record["event_id"] = sha256_hex(format!("event|{kind}|{seq}|{subject}")).into();
        (record["seq"], record["block"], record["finished_at"]) =
            (seq.into(), seq.into(), FINISHED_AT.into());
        for field in ["event_id", "kind", "block", "finished_at", "king", "challenger", "dethroned"]
        {
            event[field] = record[field].clone();
        }
        (event["spec_version"], event["started_at"]) =
            (self.spec_version.into(), FINISHED_AT.into());
        self.records.push((record, event));
    }

    /// Sets a field in both the record `seq` and its event.
    pub fn set_shared_field(&mut self, seq: usize, field: &str, value: Value) {
        let (record, event) = &mut self.records[seq - 1];
        (record[field], event[field]) = (value.clone(), value);
    }

    pub fn write(&self, directory: &Path) {
        let mut index = String::new();
        for (record, event) in &self.records {
            index += &(canonical::of(&record.to_string()).unwrap() + "\n");
            let event_id = record["event_id"].as_str().unwrap();
            write(directory.join(format!("events/{event_id}.json")), format!("{event:#}\n"));
        }
        for bytes in CLIPS {
            let hash = sha256_hex(bytes);
            write(directory.join(format!("media/{}/{hash}.mp4", &hash[..2])), bytes);
        }
        let head =
            json!({"seq": self.records.len(), "block": self.records.len(), "king": self.king});
        write(directory.join("index-0000.jsonl"), index);
        write(directory.join("head.json"), head.to_string());
        write(directory.join("manifest.json"), r#"{"schema": 6}"#);
    }
}
