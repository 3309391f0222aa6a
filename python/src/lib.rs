//! The compiled half of the Python package. `recount/_native.pyi` has its types.

mod arrays;
mod board_picture;
mod camera;
mod chamber;
mod drawing;
mod placement;
mod trial;

use std::fmt::Display;
use std::num::NonZeroU16;
use std::path::PathBuf;

use audit::store::Settings;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use recount::check::Checked;
use recount::publish::duel::Scored;
use recount::publish::units::{Duel, model};
use serde::de::DeserializeOwned;

pyo3::create_exception!(
    recount,
    Error,
    PyValueError,
    "Input that Recount refuses, with the cause."
);
pyo3::create_exception!(recount, Infeasible, Error, "A unit that cannot be set up.");

fn refused(cause: impl Display) -> PyErr {
    Error::new_err(cause.to_string())
}

/// One of an enum's values, by its name in our files.
fn named<T: DeserializeOwned>(what: &str, name: &str) -> PyResult<T> {
    serde_json::from_value(name.into()).map_err(|cause| refused(format!("{what}: {cause}")))
}

/// The report, as JSON.
#[pyfunction]
fn check(
    py: Python,
    inputs: Vec<PathBuf>,
    key: Option<&str>,
    pool: Option<PathBuf>,
    rules: Option<PathBuf>,
    jobs: Option<NonZeroU16>,
) -> PyResult<(Vec<u8>, u8)> {
    let key = key.map(Settings::parse_key).transpose().map_err(refused)?;
    let run = || {
        let settings = recount::inputs::settings(key, pool.as_deref(), rules.as_deref())?;
        let (checked, mut json) = (Checked::of(&inputs, &settings, jobs)?, Vec::new());
        let report = checked.report(&settings)?;
        report.write_json(&mut json).map(|()| (json, report.exit_status()))
    };
    py.detach(run).map_err(refused)
}

#[pyfunction]
fn write_units(
    py: Python,
    folder: PathBuf,
    king: &str,
    challenger: &str,
    size: &str,
) -> PyResult<()> {
    let duel = model(king).and_then(|king| Duel::new(king, model(challenger)?, size));
    let duel = duel.map_err(refused)?;
    py.detach(|| duel.write(&folder)).map(drop).map_err(refused)
}

/// The record that `recount publish` would sign, as JSON.
#[pyfunction]
fn score_duel(py: Python, folder: PathBuf) -> PyResult<String> {
    py.detach(|| Scored::of(&folder)).map(|it| it.addition.record.to_string()).map_err(refused)
}

#[pyfunction]
fn save_new(path: PathBuf, content: &[u8]) -> PyResult<()> {
    recount::files::save_new(&path, content).map_err(refused)
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{
        Error, Infeasible, chamber::Chamber, check, drawing::Drawing, drawing::read_demonstration,
        placement::Placement, save_new, score_duel, trial::Goals, trial::Trial, write_units,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
