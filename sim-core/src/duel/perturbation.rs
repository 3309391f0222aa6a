//! The perturbations of spec version 2 that can be derived without the pool.

use std::f64::consts::{FRAC_PI_4, PI};

use serde::{Deserialize, Serialize};

use super::Generator;

pub const BOARD_INSTANCES: u64 = 50;
pub const DIRECTIONS: u64 = 8;
pub const MAX_YAW_RAD: f64 = FRAC_PI_4;
pub const MIN_TURN_RAD: f64 = 0.261_799_387_799_149_4;

/// Python's `round`: the decimal nearest to the double's exact value.
///
/// ```
/// use sim_core::duel::perturbation::rounded;
///
/// assert_eq!([2.675, 0.125, 0.376].map(|value| rounded(value, 2)), [2.67, 0.12, 0.38]);
/// ```
pub fn rounded(value: f64, places: usize) -> f64 {
    let scale = (0..places).fold(1.0, |scale, _| scale * 10.0);
    let (scaled, nearest) = (value * scale, libm::round(value * scale));
    // Scaling can only mislead next to a tie, where the exact decimal digits settle it.
    if scaled.abs() < 1e9 && (scaled - nearest).abs() < 0.499 {
        return nearest / scale;
    }
    format!("{value:.places$}").parse().unwrap_or(value)
}

/// How many of a skill's units go to one of its groups. The first groups take any remainder.
pub fn group_share(units: usize, groups: usize, group: usize) -> usize {
    units / groups + usize::from(group < units % groups)
}

pub struct Level {
    pub name: &'static str,
    pub radius_m: f64,
    pub min_delta_m: f64,
    pub moves_all_objects: bool,
}

pub const LADDER: [Level; 5] = [
    Level { name: "L1", radius_m: 0.05, min_delta_m: 0.03, moves_all_objects: false },
    Level { name: "L2", radius_m: 0.10, min_delta_m: 0.06, moves_all_objects: false },
    Level { name: "L3", radius_m: 0.15, min_delta_m: 0.10, moves_all_objects: false },
    Level { name: "L4", radius_m: 0.20, min_delta_m: 0.14, moves_all_objects: true },
    Level { name: "L5", radius_m: 0.25, min_delta_m: 0.18, moves_all_objects: true },
];

pub fn displacement_m(radius_m: f64, direction: u64) -> [f64; 2] {
    let angle_rad = 2.0 * PI * direction as f64 / DIRECTIONS as f64;
    [libm::cos(angle_rad), libm::sin(angle_rad)].map(|share| rounded(radius_m * share, 4))
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Lighting {
    pub lights: Vec<Light>,
    pub headlight_scale: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Light {
    pub active: bool,
    pub diffuse_scale: f64,
    pub ambient_add: f64,
    pub specular_scale: f64,
    pub pos_jitter: [f64; 3],
    pub dir_jitter: [f64; 3],
}

impl Lighting {
    pub fn of_unit(duel_id: &str, skill: &str, index: u64) -> Self {
        Self::drawn(Generator::new(&[duel_id, skill, &index.to_string(), "lighting"]))
    }

    pub fn drawn(mut generator: Generator) -> Self {
        // The fields are drawn in the order in which they are written here.
        let light = |_| Light {
            active: generator.uniform(0.0, 1.0) >= 0.25,
            diffuse_scale: rounded(generator.uniform(0.3, 1.5), 4),
            ambient_add: rounded(generator.uniform(0.0, 0.35), 4),
            specular_scale: rounded(generator.uniform(0.0, 1.5), 4),
            pos_jitter: [(); 3].map(|()| rounded(generator.uniform(-1.0, 1.0), 4)),
            dir_jitter: [(); 3].map(|()| rounded(generator.uniform(-1.0, 1.0) * 0.5, 4)),
        };
        let mut lights: Vec<_> = (0..4).map(light).collect();
        lights[0].active |= lights.iter().all(|light| !light.active);
        Self { lights, headlight_scale: rounded(generator.uniform(0.4, 1.2), 4) }
    }
}

/// Where a drawing task's numbered instance puts the board and the pen.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct BoardStart {
    pub angle_rad: f64,
    pub cursor_px: [f64; 2],
}

impl BoardStart {
    pub fn of_instance(task: &str, instance: u64) -> Self {
        let mut generator = Generator::new(&["draw-instance", task, &instance.to_string()]);
        Self {
            angle_rad: rounded(generator.uniform(-FRAC_PI_4, FRAC_PI_4), 6),
            cursor_px: [(); 2].map(|()| (50 + generator.below(401)) as f64),
        }
    }
}
