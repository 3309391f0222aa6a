//! Pictures through a scene's own cameras, with none of the viewer's marks.

use std::sync::{Mutex, PoisonError};

use protocol::takes;
use pyo3::prelude::*;
use render::offscreen::Offscreen;
use sim_core::scene::Motion;
use viewer::Stage;
use viewer_protocol::{IN_SCENE, Viewpoint};

use crate::arrays::Arrays;
use crate::refused;

/// Opened for the first picture, so that nothing else needs a driver.
static DEVICE: Mutex<Option<Offscreen>> = Mutex::new(None);

pub struct Studio(Stage);

impl Studio {
    /// At the motion's first state.
    pub fn of(motion: Motion) -> Self {
        let mut stage = Stage::default();
        stage.show(vec![takes::plain(motion, Vec::new())]);
        Self(stage)
    }

    /// RGB, from the top row down.
    pub fn picture(&mut self, camera: &str, size_px: [u32; 2]) -> PyResult<Vec<u8>> {
        self.0.aim(Viewpoint { camera: format!("{IN_SCENE}{camera}"), ..Viewpoint::default() });
        let mut opened = DEVICE.lock().unwrap_or_else(PoisonError::into_inner);
        let device = match &mut *opened {
            Some(device) => device,
            none => none.insert(Offscreen::new().map_err(refused)?),
        };
        let rgba =
            device.picture(&self.0.views(), self.0.background(), size_px).map_err(refused)?;
        Ok(rgba
            .as_chunks()
            .0
            .iter()
            .flat_map(|&[red, green, blue, _]| [red, green, blue])
            .collect())
    }

    /// LIBERO's two views.
    pub fn add_panda_views(mut self, arrays: &Arrays, side_px: u32) -> PyResult<()> {
        let views = [("agentview", "agentview"), ("eye_in_hand", "robot0_eye_in_hand")];
        views.into_iter().try_for_each(|(name, camera)| {
            let side = side_px as usize;
            arrays.put(name, &[side, side, 3], self.picture(camera, [side_px; 2])?)
        })
    }
}
