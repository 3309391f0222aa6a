//! A model's lights as the renderer takes them.

use render::{Lamp, Lights, Vec3};
use sim_core::scene::Model;

const USUAL: Vec3 = Vec3::new(0.55, -0.4, 1.0);
/// Four lamps at full strength would bleach everything.
const MAIN_SHARE: f32 = 0.75;
const OTHERS_SHARE: f32 = 0.2;

/// The strongest lamp casts the shadows.
pub fn of(model: &Model) -> Lights {
    let Some(lights) = &model.lights else { return Lights::from(USUAL) };
    let mut lamps = lights.lamps.clone();
    lamps.sort_by(|a, b| b.diffuse.total_cmp(&a.diffuse));
    let lamp = |at: usize, share: f32| {
        let lamp = lamps
            .get(at)
            .map(|it| Lamp { towards: it.towards.as_vec3(), strength: share * it.diffuse as f32 });
        lamp.unwrap_or_default()
    };
    Lights {
        main: lamp(0, MAIN_SHARE),
        others: [1, 2, 3].map(|at| lamp(at, OTHERS_SHARE)),
        gloss: lamps.first().map_or(0.0, |it| it.specular as f32),
        sky: lights.ambient as f32,
        headlight: lights.headlight as f32,
    }
}
