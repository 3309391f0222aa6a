//! A sound store of any number of heavy duels, with made-up results. Events are made when asked for.

use std::collections::BTreeMap;
use std::path::Path;

use serde_json::{Value, json};
use sim_core::duel::ids;
use sim_core::duel::perturbation::{BoardStart, Lighting, rounded};

use super::draft::{head_after, public_key, signed_line};
use super::write;

const TRACK: &str = "icil_1demo";
const UNITS_PER_SKILL: usize = 42;

pub struct Generated {
    records: Vec<Value>,
    /// Every file but the events.
    files: BTreeMap<String, String>,
    record_by_event: BTreeMap<String, usize>,
}

/// Each unit's flags, the king's first.
fn flags(seq: usize) -> Vec<[bool; 2]> {
    let mut random = fastrand::Rng::with_seed(seq as u64);
    (0..2 * UNITS_PER_SKILL).map(|_| [0.7, 0.62].map(|rate| random.f64() < rate)).collect()
}

fn model(number: usize) -> Value {
    let (repo, revision) = (format!("scripted/entrant-{number}"), format!("{number:07}"));
    json!({"key": ids::model_key(&repo, &revision), "repo": repo, "revision": revision})
}

fn record(seq: usize, king: &Value) -> Value {
    let is_duel = seq > 1;
    let (challenger, flags) = (
        if is_duel { model(seq) } else { Value::Null },
        if is_duel { flags(seq) } else { Vec::new() },
    );
    let name = |model: &Value| {
        ["key", "revision"].map(|field| model[field].as_str().unwrap_or_default().to_owned())
    };
    let (own, other) = (name(&challenger), name(king));
    let duel_id = is_duel
        .then(|| ids::duel_id(2, Some(TRACK), [&own[0], &own[1]], Some([&other[0], &other[1]])));
    let kind = if is_duel { "duel" } else { "genesis" };
    let count = |units: &[[bool; 2]], is_wanted: &dyn Fn(&[bool; 2]) -> bool| {
        units.iter().filter(|flags| is_wanted(flags)).count()
    };
    let scores = [0, 1].map(|side| {
        let rates: Vec<_> = flags.chunks(UNITS_PER_SKILL).map(|units| count(units, &|it| it[side]) as f64 / UNITS_PER_SKILL as f64).collect();
        is_duel.then(|| json!({"pick_and_place": rates[0], "draw_anything": rates[1], "average": (rates[0] + rates[1]) / 2.0}))
    });
    let (wins, losses) =
        (count(&flags, &|it| *it == [false, true]), count(&flags, &|it| *it == [true, false]));
    // Three units of 84 are 3.6 points, and two are 2.4.
    let dethroned = wins >= losses + 3;
    json!({
        "schema": 2, "track": TRACK, "seq": seq, "block": seq, "kind": kind, "pool_id": null,
        "event_id": ids::event_id(kind, Some(TRACK), seq as u64, duel_id.as_ref().unwrap_or(&other[0])),
        "duel_id": duel_id, "duel_size": is_duel.then_some("heavy"), "finished_at": "2026-09-01T08:00:00Z",
        "king": king, "challenger": challenger, "king_scores": scores[0], "challenger_scores": scores[1],
        "score_margin": 3.0, "dethroned": dethroned, "new_king": dethroned.then_some(&challenger),
        "wins": wins, "losses": losses, "ties": flags.len() - wins - losses, "decided": wins + losses, "void": 0, "media_count": 0,
    })
}

fn unit(duel_id: &str, position: usize, flags: [bool; 2]) -> Value {
    let (is_drawing, index) = (position >= UNITS_PER_SKILL, (position % UNITS_PER_SKILL) as u64);
    let (skill, code) = if is_drawing { ("draw_anything", "da") } else { ("pick_and_place", "pp") };
    let task = format!("generated/task_{}", index % 12);
    let BoardStart { angle_rad, cursor_px } = BoardStart::of_instance(&task, index);
    let (group, perturbation) = match index / 14 {
        _ if is_drawing => (
            "rotation",
            json!({"kind": "rotation", "angle_rad": angle_rad, "cursor_px": cursor_px, "demo_angle_rad": rounded(angle_rad - 0.5, 6), "delta_rad": 0.5}),
        ),
        0 => ("spatial", json!({"kind": "pro_swap"})),
        1 => (
            "environment",
            json!({"kind": "lighting", "lighting": Lighting::of_unit(duel_id, skill, index)}),
        ),
        _ => (
            "object",
            json!({"kind": "object_swap", "operator": "place_on", "object": "jar", "target": "tray"}),
        ),
    };
    let outcome = if flags[0] == flags[1] {
        "tie"
    } else if flags[0] {
        "king"
    } else {
        "challenger"
    };
    let mut unit = json!({
        "unit_id": format!("{code}-{index:03}"), "skill": skill, "index": index, "seed": ids::unit_seed(duel_id, skill, index),
        "kind": group, "task": task, "task_label": task, "variant": null, "instance": index, "perturbation": perturbation,
        "prompt": {"demo_id": format!("{task}/demo_00"), "steps": 0, "chunks": 0}, "demo_video": null, "outcome": outcome, "void": false,
    });
    for (side, success) in ["king", "challenger"].into_iter().zip(flags) {
        let (metric, progress) = (
            is_drawing.then_some(if success { 2.5 } else { 6.25 }),
            (success && !is_drawing).then_some(1.0),
        );
        let fields = [
            ("success", json!(success)),
            ("metric", json!(metric)),
            ("progress", json!(progress)),
            ("steps", json!(300)),
            ("error", Value::Null),
            ("video", Value::Null),
        ];
        fields.into_iter().for_each(|(field, value)| unit[format!("{side}_{field}")] = value);
    }
    unit
}

impl Generated {
    pub fn new(duels: usize) -> Self {
        let mut store =
            Self { records: Vec::new(), files: BTreeMap::new(), record_by_event: BTreeMap::new() };
        let mut head = json!({"king": model(1)});
        for seq in 1..=duels + 1 {
            let record = record(seq, &head["king"]);
            *store
                .files
                .entry(format!("tracks/{TRACK}/index-{:04}.jsonl", (seq - 1) / 1000))
                .or_default() += &signed_line(&record);
            store.record_by_event.insert(
                format!("events/{TRACK}/{}.json", record["event_id"].as_str().unwrap()),
                seq - 1,
            );
            head = head_after(&record);
            store.records.push(record);
        }
        let manifest = json!({"schema": 2, "spec_version": 2, "tracks": [TRACK], "validator_key": public_key()});
        let others = [
            ("manifest.json".into(), manifest),
            (format!("tracks/{TRACK}/head.json"), head),
            (format!("tracks/{TRACK}/queue.json"), json!({})),
        ];
        store.files.extend(others.map(|(path, value)| (path, value.to_string())));
        store
    }

    pub fn file(&self, path: &str) -> Option<Vec<u8>> {
        let Some(&index) = self.record_by_event.get(path) else {
            return Some(self.files.get(path)?.clone().into());
        };
        let mut event = self.records[index].clone();
        let units: Vec<_> = match event["duel_id"].as_str() {
            Some(duel_id) => flags(index + 1)
                .into_iter()
                .enumerate()
                .map(|(position, flags)| unit(duel_id, position, flags))
                .collect(),
            None => Vec::new(),
        };
        (event["spec_version"], event["units_per_skill"], event["units"]) =
            (2.into(), (units.len() / 2).into(), units.into());
        event.as_object_mut().unwrap().remove("seq");
        Some(format!("{event:#}\n").into())
    }

    pub fn write(&self, folder: &Path) {
        self.files
            .keys()
            .chain(self.record_by_event.keys())
            .for_each(|path| write(folder.join(path), self.file(path).unwrap()));
    }
}
