//! Observations as dictionaries of NumPy arrays, and actions from anything like one.

use numpy::{AllowTypeChange, Element, IntoPyArray, PyArrayLikeDyn, PyArrayMethods};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use sim_core::scene::Pose;

use crate::refused;

pub type Given<'py> = PyArrayLikeDyn<'py, f64, AllowTypeChange>;
/// What was seen before each of a demonstration's actions, and those.
pub type Shown<'py, Action> = (Vec<Bound<'py, PyDict>>, Vec<Action>);

/// As 32-bit floats, which is how an episode file keeps them.
pub fn numbers(given: &Given) -> Vec<f32> {
    given.as_array().iter().map(|&number| number as f32).collect()
}

pub fn exactly<const COUNT: usize>(what: &str, given: &Given) -> PyResult<[f32; COUNT]> {
    let numbers: [f32; COUNT] = numbers(given)
        .try_into()
        .map_err(|all: Vec<_>| refused(format!("{what} has {COUNT} numbers, not {}", all.len())))?;
    let is_finite = numbers.iter().all(|number| number.is_finite());
    is_finite
        .then_some(numbers)
        .ok_or_else(|| refused(format!("{what} must be finite, and is {numbers:?}")))
}

pub struct Arrays<'py>(pub Bound<'py, PyDict>);

impl<'py> Arrays<'py> {
    pub fn new(py: Python<'py>) -> Self {
        Self(PyDict::new(py))
    }

    pub fn put<T: Element>(&self, name: &str, shape: &[usize], values: Vec<T>) -> PyResult<()> {
        self.0.set_item(name, values.into_pyarray(self.0.py()).reshape(shape)?)
    }

    pub fn floats(&self, name: &str, values: impl IntoIterator<Item = f64>) -> PyResult<()> {
        let values: Vec<_> = values.into_iter().map(|number| number as f32).collect();
        self.0.set_item(name, values.into_pyarray(self.0.py()))
    }

    pub fn rows<const WIDTH: usize>(
        &self,
        name: &str,
        rows: impl IntoIterator<Item = [f64; WIDTH]>,
    ) -> PyResult<()> {
        let values: Vec<_> = rows.into_iter().flatten().map(|number| number as f32).collect();
        self.put(name, &[values.len() / WIDTH, WIDTH], values)
    }

    /// The Panda's, under the names of the duel's demonstrations.
    pub fn panda(&self, joints: &[f64], fingers_m: &[f64], grip: Pose) -> PyResult<()> {
        // The hand points down, half a turn from upright, where the shortest way round would flip.
        let rotation = if grip.rotation.x < 0.0 { -grip.rotation } else { grip.rotation };
        self.floats("joints", joints.iter().copied())?;
        self.floats("gripper", fingers_m.iter().copied())?;
        self.floats("ee_pos", grip.position_m.to_array())?;
        self.floats("ee_ori", rotation.to_scaled_axis().to_array())
    }
}

/// x, y, z, qx, qy, qz and qw.
pub fn pose_row(Pose { position_m: at, rotation: turn }: Pose) -> [f64; 7] {
    [at.x, at.y, at.z, turn.x, turn.y, turn.z, turn.w]
}
