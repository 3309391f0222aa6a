//! A signed store as values to edit, which is then signed again with a key of the tests' own.

use std::fs;
use std::path::Path;

use ed25519_dalek::{Signer, SigningKey};
use formats::store::canonical;
use serde_json::{Value, json};
use sim_core::duel::ids::sha256_hex;

use super::{read_json, write};

pub const SECRET: [u8; 32] = [7; 32];

thread_local! {
    static KEY: SigningKey = SigningKey::from_bytes(&SECRET);
}

pub fn public_key() -> String {
    KEY.with(|key| hex::encode(key.verifying_key()))
}

pub fn signed_line(record: &Value) -> String {
    let text = canonical::of(&record.to_string()).unwrap();
    format!("{text}\t{}\n", hex::encode(KEY.with(|key| key.sign(text.as_bytes())).to_bytes()))
}

pub fn head_after(last: &Value) -> Value {
    let king = if last["new_king"].is_null() { &last["king"] } else { &last["new_king"] };
    json!({"seq": last["seq"], "block": last["block"], "event_id": last["event_id"], "finished_at": last["finished_at"], "king": king})
}

pub struct Draft {
    pub manifest: Value,
    /// Each with its event's own fields: all but those that repeat the record.
    pub records: Vec<(Value, Value)>,
}

impl Draft {
    pub fn of(folder: &Path) -> Self {
        let manifest = read_json(folder.join("manifest.json"));
        let track = manifest["tracks"][0].as_str().unwrap();
        let index =
            fs::read_to_string(folder.join(format!("tracks/{track}/index-0000.jsonl"))).unwrap();
        let pair = |line: &str| {
            let record: Value = serde_json::from_str(line.split('\t').next().unwrap()).unwrap();
            let mut event = read_json(
                folder
                    .join(format!("events/{track}/{}.json", record["event_id"].as_str().unwrap())),
            );
            event.as_object_mut().unwrap().retain(|name, _| record.get(name).is_none());
            (record, event)
        };
        Self { records: index.lines().map(pair).collect(), manifest }
    }

    /// Moves it to another version. Ids and seeds are worked out here from their definitions.
    pub fn as_version(mut self, schema: u32, spec_version: u32, track: &str) -> Self {
        self.manifest = json!({"schema": schema, "spec_version": spec_version, "tracks": [track]});
        for (record, event) in &mut self.records {
            let text = |value: &Value| value.as_str().unwrap_or("none").to_owned();
            let model = |side: &str| {
                format!("{}|{}", text(&record[side]["key"]), text(&record[side]["revision"]))
            };
            let is_duel = record["kind"] == "duel";
            let [challenger, king] =
                if is_duel { ["challenger", "king"] } else { ["king", "challenger"] }.map(model);
            let duel_id = sha256_hex(format!("{spec_version}|{track}|{challenger}|{king}"));
            let subject = if is_duel || spec_version == 7 {
                duel_id.clone()
            } else {
                text(&record["king"]["key"])
            };
            record["event_id"] = sha256_hex(format!(
                "event|{}|{track}|{}|{subject}",
                text(&record["kind"]),
                record["block"]
            ))
            .into();
            (record["schema"], record["track"], event["spec_version"]) =
                (schema.into(), track.into(), spec_version.into());
            record["duel_id"] = is_duel.then_some(&*duel_id).into();
            for unit in event["units"].as_array_mut().unwrap() {
                let hash =
                    sha256_hex(format!("{duel_id}|{}|{}", text(&unit["skill"]), unit["index"]));
                unit["seed"] = u32::from_str_radix(&hash[..8], 16).unwrap().into();
            }
        }
        self
    }

    /// Makes one duel of Recount's own as a later spec version would name it.
    pub fn move_duel(&mut self, seq: usize, spec_version: u32) {
        let record = &mut self.records[seq - 1].0;
        let models = ["challenger", "king"]
            .map(|side| ["key", "revision"].map(|it| record[side][it].as_str().unwrap()));
        let duel_id =
            sha256_hex(format!("{spec_version}|recount_duel|{}", models.as_flattened().join("|")));
        record["event_id"] =
            sha256_hex(format!("event|duel|recount_duel|{}|{duel_id}", record["block"])).into();
        (record["duel_id"], record["spec_version"]) = (duel_id.into(), spec_version.into());
    }

    /// Writes it without its clips.
    pub fn write(&self, folder: &Path) {
        let track = self.manifest["tracks"][0].as_str().unwrap();
        let mut index = String::new();
        for (record, own) in &self.records {
            let (mut record, mut event) = (record.clone(), record.clone());
            event
                .as_object_mut()
                .unwrap()
                .retain(|name, _| !["seq", "event_sha256", "previous_sha256"].contains(&&**name));
            event.as_object_mut().unwrap().extend(own.as_object().unwrap().clone());
            let text = format!("{event:#}\n").replace("\"Infinity\"", "Infinity");
            if record.get("previous_sha256").is_some() {
                record["previous_sha256"] = index
                    .lines()
                    .last()
                    .map(|line| sha256_hex(line.split('\t').next().unwrap()))
                    .into();
            }
            if self.manifest["spec_version"].as_u64() >= Some(7) {
                record["event_sha256"] = sha256_hex(&text).into();
            }
            let name = record["event_id"].as_str().unwrap();
            if !name.contains('/') {
                write(folder.join(format!("events/{track}/{name}.json")), text);
            }
            index += &signed_line(&record);
        }
        let mut manifest = self.manifest.clone();
        manifest["validator_key"] = public_key().into();
        write(folder.join("manifest.json"), manifest.to_string());
        write(folder.join(format!("tracks/{track}/index-0000.jsonl")), index);
        write(
            folder.join(format!("tracks/{track}/head.json")),
            head_after(&self.records.last().unwrap().0).to_string(),
        );
        write(folder.join(format!("tracks/{track}/queue.json")), "{}");
    }

    /// Puts markup, a script address, a formula or a path into every kind of field of a small store.
    pub fn made_hostile(mut self) -> Self {
        const MARKUP: &str = "<img src=x onerror=alert(1)><script>alert(2)</script>";
        self.records[3].0["event_id"] = "../../secret".into();
        let (record, event) = &mut self.records[1];
        record["challenger"] =
            json!({"key": "javascript:alert(3)", "repo": MARKUP, "revision": "=1+1"});
        (record["finished_at"], record["challenger_scores"][MARKUP], event["notes"]) =
            (MARKUP.into(), 0.5.into(), json!([MARKUP]));
        let unit = &mut event["units"][0];
        (unit["unit_id"], unit["king_video"], unit["demo_video"]) =
            ("=cmd|' /C calc'!A0".into(), "../../secret".into(), "javascript:alert(4)".into());
        for field in ["task_label", "king_error", "outcome", "kind"] {
            unit[field] = MARKUP.into();
        }
        self
    }
}
