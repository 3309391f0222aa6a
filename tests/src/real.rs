//! REAL 2020's samples, and edited copies of them.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{project, unzip};

pub const FIXTURES: &str = "tests/fixtures/real2020";
pub const BOARD: &str = "public/examples/real-2020-board.zip";
pub const S7_GOALS: &str = "public/examples/goals-REAL2020-s7-2-1-1-3.npy.npz";

/// A zip of the project's, unpacked to be edited.
pub struct Scratch(TempDir);

impl Scratch {
    pub fn of(zip: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        unzip(&project(zip), folder.path());
        Self(folder)
    }

    /// The twelve trials, with goals.json, expected.json and s7.json.
    pub fn samples() -> Self {
        Self::of(&format!("{FIXTURES}/samples.zip"))
    }

    /// Only these of the trials, and goals.json for them.
    pub fn trials(numbers: &[usize]) -> Self {
        let samples = Self::samples();
        let mut goals = samples.json("goals.json");
        goals["trials"] =
            numbers.iter().map(|number| goals["trials"][number - 1].clone()).collect();
        samples.write_json("goals.json", &goals);
        let others = (1..=12)
            .filter(|number| !numbers.contains(number))
            .map(|number| format!("trial-{number:02}.csv"));
        others
            .chain(["expected.json".into(), "s7.json".into()])
            .for_each(|name| samples.remove(&name));
        samples
    }

    pub fn root(&self) -> &Path {
        self.0.path()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root().join(name)
    }

    pub fn text(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn json(&self, name: &str) -> Value {
        serde_json::from_str(&self.text(name)).unwrap()
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    pub fn write_json(&self, name: &str, value: &Value) {
        self.write(name, value.to_string());
    }

    pub fn remove(&self, name: &str) {
        fs::remove_file(self.path(name)).or_else(|_| fs::remove_dir_all(self.path(name))).unwrap();
    }

    pub fn edit_json(&self, name: &str, edit: impl FnOnce(&mut Value)) {
        let mut value = self.json(name);
        edit(&mut value);
        self.write_json(name, &value);
    }

    pub fn edit_log(&self, name: &str, edit: impl FnOnce(&mut Table)) {
        let mut table = Table::parse(&self.text(name));
        edit(&mut table);
        self.write(name, table.csv());
    }

    /// The exit status and the report.
    pub fn check(&self) -> (i32, Value) {
        let run = crate::check(&[self.root()], &["--json"]);
        (run.status, run.json())
    }
}

/// A trial's CSV. An empty cell is NaN.
#[derive(Clone)]
pub struct Table {
    pub names: Vec<String>,
    pub rows: Vec<Vec<f64>>,
}

impl Table {
    pub fn parse(text: &str) -> Self {
        let mut lines = text.lines().map(|line| line.split(','));
        let names = lines.next().unwrap().map(String::from).collect();
        Self {
            names,
            rows: lines
                .map(|cells| cells.map(|cell| cell.parse().unwrap_or(f64::NAN)).collect())
                .collect(),
        }
    }

    pub fn csv(&self) -> String {
        let cell = |(number, name): (&f64, &String)| match number {
            _ if number.is_nan() => String::new(),
            _ if name == "step" => number.to_string(),
            _ => format!("{number:.7}"),
        };
        let lines = self
            .rows
            .iter()
            .map(|row| row.iter().zip(&self.names).map(cell).collect::<Vec<_>>().join(","));
        [self.names.join(",")].into_iter().chain(lines).map(|line| line + "\n").collect()
    }

    pub fn column(&self, name: &str) -> usize {
        self.names.iter().position(|other| other == name).unwrap()
    }

    /// `value` is given each row's step and its number in that column.
    pub fn set(&mut self, name: &str, value: impl Fn(f64, f64) -> f64) {
        let at = self.column(name);
        self.rows.iter_mut().for_each(|row| row[at] = value(row[0], row[at]));
    }

    pub fn drop_columns(&mut self, start: &str) {
        while let Some(at) = self.names.iter().position(|name| name.starts_with(start)) {
            self.names.remove(at);
            self.rows.iter_mut().for_each(|row| _ = row.remove(at));
        }
    }

    /// With a row at every step. What changes by more than any motion does is held, and then jumps.
    pub fn at_every_step(&self) -> Self {
        let between = |pair: &[Vec<f64>]| {
            let (from, to, steps) = (pair[0].clone(), pair[1].clone(), pair[1][0] - pair[0][0]);
            let leaps = |at: usize| {
                at >= 10
                    && (0..7)
                        .map(|part| at - (at - 10) % 7 + part)
                        .any(|at| (to[at] - from[at]).abs() > 0.3)
            };
            let changes: Vec<_> = (0..from.len())
                .map(|at| if leaps(at) { 0.0 } else { (to[at] - from[at]) / steps })
                .collect();
            (0..steps as u32).map(move |step| {
                from.iter()
                    .zip(&changes)
                    .map(|(from, change)| from + change * f64::from(step))
                    .collect()
            })
        };
        Self {
            names: self.names.clone(),
            rows: self.rows.windows(2).flat_map(between).chain(self.rows.last().cloned()).collect(),
        }
    }
}

/// A complete run of three objects, logged at every step. The samples repeat, each time with the
/// cube and its goal a little to the side.
pub fn write_long_run(folder: &Path, trials: usize) {
    let samples = Scratch::samples();
    let goals = samples.json("goals.json");
    let logs = [4, 5, 6, 10, 11, 12].map(|number| {
        (
            Table::parse(&samples.text(&format!("trial-{number:02}.csv"))).at_every_step(),
            &goals["trials"][number - 1],
        )
    });
    fs::create_dir_all(folder).unwrap();
    let write = |number: usize| {
        let ((mut table, goal), shift_m, name) =
            (logs[number % logs.len()].clone(), 2e-5 * number as f64, format!("trial-{number:03}"));
        table.set("cube_y", |_, y| y + shift_m);
        fs::write(folder.join(format!("{name}.csv")), table.csv()).unwrap();
        let mut entry = json!({"trial": name, "type": goal["type"], "initial_state": goal["initial_state"], "final_state": goal["final_state"]});
        for state in ["initial_state", "final_state"] {
            entry[state]["cube"][1] = (entry[state]["cube"][1].as_f64().unwrap() + shift_m).into();
        }
        entry
    };
    fs::write(
        folder.join("goals.json"),
        json!({"trials": (0..trials).map(write).collect::<Vec<_>>()}).to_string(),
    )
    .unwrap();
}
