//! Writing an episode as an npz, which NumPy reads too. The same episode gives the same bytes.

use std::io::{self, Cursor, Write};

use serde_json::{Map, Value, json};
use sim_core::chamber::{Act, Intervention};
use sim_core::draw::Recording;
use sim_core::place::tabletop::{Action, Start, UnitId};
use sim_core::real::{Errand, Goal};
use sim_core::robots::JOINTS;
use sim_core::scene::Pose;
use sim_core::tape::{ENGINE, Orders, Tape};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::episode_file::FORMAT_VERSION;
use crate::npy;

/// An episode with all but its names.
pub struct Draft {
    meta: Value,
    /// Each with its width, row after row.
    arrays: Vec<(&'static str, usize, Vec<f32>)>,
}

impl Draft {
    /// With no attempt and its distance, it is the demonstration alone. `seed` is given if the unit is ours.
    pub fn drawing(
        seed: Option<u32>,
        task: &str,
        demo: &Recording,
        attempt: Option<(&Recording, f64)>,
    ) -> Self {
        let board = |it: &Recording| json!({ "board_angle": it.board_angle_rad(), "pen_start": it.pen_start_px() });
        let actions = |it: &Recording| {
            let rows =
                it.actions().iter().map(|it| [it.goal_px[0], it.goal_px[1], it.pen_down.into()]);
            rows.flatten().map(|number| number as f32).collect()
        };
        let mut meta = json!({ "benchmark": crate::episode_file::BENCHMARK, "unit": seed.map(|seed| json!({ "seed": seed })), "task": task, "demo": board(demo) });
        let mut arrays = vec![("demo_actions", 3, actions(demo))];
        match attempt {
            Some((attempt, chamfer_px)) => {
                let score =
                    if chamfer_px.is_finite() { json!(chamfer_px) } else { json!("Infinity") };
                meta["attempt"] = board(attempt);
                meta["claimed"] = json!({ "success": sim_core::draw::rules::is_success(chamfer_px), "score": score });
                arrays.push(("attempt_actions", 3, actions(attempt)));
            }
            None => meta["role"] = "demonstration".into(),
        }
        Self { meta, arrays }
    }

    /// A demonstration claims no `success`.
    pub fn placement(
        unit: UnitId,
        start: &Start,
        actions: &[Action],
        tape: &Tape,
        success: Option<bool>,
    ) -> Self {
        Self {
            meta: json!({
                "benchmark": super::rollout::BENCHMARK,
                "role": if success.is_some() { "attempt" } else { "demonstration" },
                "unit": { "seed": unit.seed, "perturbation": unit.group, "start": start },
                "hashes": hashes(tape),
                "claimed": success.map(|success| json!({ "success": success })),
            }),
            arrays: vec![
                ("actions", 7, actions.as_flattened().to_vec()),
                ("states", tape.width(), tape.states.clone()),
            ],
        }
    }

    /// `seed` is given if the goal is our generator's.
    pub fn trial(
        goal: &Goal,
        seed: Option<u32>,
        actions: &Orders,
        tape: &Tape,
        score: f64,
    ) -> Self {
        let columns = |first: usize, count: usize| {
            tape.states
                .chunks(tape.width())
                .flat_map(|row| &row[first..][..count])
                .copied()
                .collect()
        };
        let width = actions.mode.width();
        let orders = actions.changes.iter().flat_map(|(step, command)| {
            let numbers = (0..width).map(|at| command.get(at).copied().unwrap_or(f32::NAN));
            [*step as f32].into_iter().chain(numbers)
        });
        let mut arrays = vec![
            ("actions", 1 + width, orders.collect()),
            ("steps", 1, tape.steps.iter().map(|&step| step as f32).collect()),
            ("joints", JOINTS, columns(0, JOINTS)),
        ];
        let objects = goal.errands.iter().enumerate();
        arrays.extend(objects.map(|(at, it)| (it.object.name(), 7, columns(JOINTS + 7 * at, 7))));
        Self {
            meta: json!({
                "benchmark": crate::real::episode_file::BENCHMARK,
                "unit": seed.map(|seed| json!({ "seed": seed })),
                "control_mode": actions.mode,
                "goal": goal_json(goal),
                "hashes": hashes(tape),
                "claimed": { "score": score },
            }),
            arrays,
        }
    }

    pub fn chamber(
        seed: u32,
        actions: &[Action],
        interventions: &[Intervention],
        tape: &Tape,
        score: usize,
    ) -> Self {
        let record = |it: &Intervention| match &it.act {
            Act::Move { object, to } => {
                json!({ "time": it.span_secs[0], "move": object, "to": to })
            }
            Act::Skip(name) => json!({ "time": it.span_secs[0], "skip": name }),
        };
        Self {
            meta: json!({
                "benchmark": crate::chamber::episode_file::BENCHMARK,
                "unit": { "seed": seed },
                "interventions": Value::from_iter(interventions.iter().map(record)),
                "hashes": hashes(tape),
                "claimed": { "score": score },
            }),
            arrays: vec![
                ("actions", 7, actions.as_flattened().to_vec()),
                ("states", tape.width(), tape.states.clone()),
            ],
        }
    }

    /// Says why a model's episode ended early, if it did.
    pub fn with_error(mut self, error: Option<&str>) -> Self {
        if let Some(error) = error {
            self.meta["error"] = error.into();
        }
        self
    }

    /// Keeps the claim only if `has_result`. An attempt that is saved before its end has none.
    pub fn with_claim_if(mut self, has_result: bool) -> Self {
        if !has_result {
            self.meta["claimed"].take();
        }
        self
    }

    pub fn into_npz(self, id: &str, entrant: &str) -> Vec<u8> {
        self.zipped(id, entrant).expect("writing to memory cannot fail")
    }

    fn zipped(mut self, id: &str, entrant: &str) -> io::Result<Vec<u8>> {
        self.meta["format_version"] = FORMAT_VERSION.into();
        self.meta["engine"] = ENGINE.into();
        self.meta["id"] = id.into();
        self.meta["entrant"] = entrant.into();
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        let mut add = |name: &str, descr: &str, shape: &str, words: Vec<[u8; 4]>| {
            zip.start_file(format!("{name}.npy"), SimpleFileOptions::DEFAULT)?;
            zip.write_all(&npy::header(descr, shape))?;
            zip.write_all(words.as_flattened())
        };
        let meta: Vec<_> =
            self.meta.to_string().chars().map(|it| u32::from(it).to_le_bytes()).collect();
        add("meta", &format!("<U{}", meta.len()), "()", meta)?;
        for (name, width, numbers) in &self.arrays {
            // By column, a thing at rest takes next to no room.
            let columns =
                (0..*width).flat_map(|column| numbers.iter().skip(column).step_by(*width));
            let rows = numbers.len() / width;
            let shape =
                if *width == 1 { format!("({rows},)") } else { format!("({rows}, {width})") };
            add(name, "<f4", &shape, columns.map(|number| number.to_le_bytes()).collect())?;
        }
        Ok(zip.finish()?.into_inner())
    }
}

/// A goals.json, which makes a run of just these goals complete.
pub fn goals_json(goals: &[Goal]) -> String {
    json!({ "goals": Value::from_iter(goals.iter().map(goal_json)) }).to_string()
}

fn goal_json(goal: &Goal) -> Value {
    let state = |pose_of: fn(&Errand) -> Pose| -> Map<_, _> {
        let numbers = |pose: Pose| {
            json!([&pose.position_m.to_array()[..], &pose.rotation.to_array()].concat())
        };
        goal.errands.iter().map(|it| (it.object.name().into(), numbers(pose_of(it)))).collect()
    };
    json!({ "type": goal.kind, "initial_state": state(|it| it.start), "final_state": state(|it| it.target) })
}

fn hashes(tape: &Tape) -> Vec<(u32, String)> {
    tape.hashes.iter().map(|(step, hash)| (*step, format!("{hash:016x}"))).collect()
}
