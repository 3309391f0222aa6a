//! The ways in which MuJoCo lets a pose be written.

use roxmltree::Node;
use sim_core::scene::{DQuat, DVec3, Pose, turn};

use super::element::{Element, unit};
use crate::error::{Result, invalid};

pub struct Angles {
    pub unit_rad: f64,
    /// Lower case turns with the frame, and upper case stays put.
    euler_sequence: String,
}

impl Angles {
    pub fn of<'a>(compilers: impl Iterator<Item = Node<'a, 'a>>) -> Result<Self> {
        let mut angles = Self { unit_rad: 1f64.to_radians(), euler_sequence: "xyz".into() };
        for setting in compilers.flat_map(|compiler| compiler.attributes()) {
            match (setting.name(), setting.value()) {
                ("angle", "radian") => angles.unit_rad = 1.0,
                ("angle", "degree") => angles.unit_rad = 1f64.to_radians(),
                ("eulerseq", axes)
                    if axes.len() == 3 && axes.chars().all(|axis| "xyzXYZ".contains(axis)) =>
                {
                    angles.euler_sequence = axes.into();
                }
                ("coordinate", "local") => {}
                (name @ ("angle" | "eulerseq" | "coordinate"), value) => {
                    return Err(invalid!("the compiler's {name}=\"{value}\" is not supported"));
                }
                _ => {}
            }
        }
        Ok(angles)
    }

    pub fn pose(&self, element: &Element) -> Result<Pose> {
        let position_m = element.numbers("pos")?.unwrap_or_default().into();
        // In MuJoCo 2.3 the first of these that is set wins, even where it is only inherited.
        let ways = ["euler", "zaxis", "xyaxes", "axisangle"];
        let rotation = match ways.into_iter().find(|name| element.text(name).is_some()) {
            Some("euler") => self.euler(element.numbers("euler")?.unwrap_or_default()),
            Some("axisangle") => {
                let [x, y, z, angle] = element.numbers("axisangle")?.unwrap_or_default();
                turn(unit(DVec3::new(x, y, z), "axisangle")?, angle * self.unit_rad)
            }
            Some("xyaxes") => {
                let numbers: [f64; 6] = element.numbers("xyaxes")?.unwrap_or_default();
                let x = unit(DVec3::from_slice(&numbers), "xyaxes")?;
                let y = unit(DVec3::from_slice(&numbers[3..]).reject_from_normalized(x), "xyaxes")?;
                DQuat::from_rotation_axes(x, y, x.cross(y))
            }
            Some(_) => towards(element.direction("zaxis")?.unwrap_or(DVec3::Z)),
            None => {
                let [w, x, y, z] = element.numbers("quat")?.unwrap_or([1.0, 0.0, 0.0, 0.0]);
                let rotation = DQuat::from_xyzw(x, y, z, w);
                (rotation.length() > 1e-9)
                    .then(|| rotation.normalize())
                    .ok_or_else(|| invalid!("`quat` is zero"))?
            }
        };
        Ok(Pose { position_m, rotation })
    }

    fn euler(&self, angles: [f64; 3]) -> DQuat {
        self.euler_sequence.bytes().zip(angles).fold(DQuat::IDENTITY, |so_far, (letter, angle)| {
            let axis = DVec3::AXES[usize::from(letter.to_ascii_lowercase() - b'x')];
            let next = turn(axis, angle * self.unit_rad);
            if letter.is_ascii_lowercase() { so_far * next } else { next * so_far }
        })
    }
}

/// The pose and the half-length of a shape that is given by its two ends.
pub fn from_to(element: &Element) -> Result<Option<(Pose, f64)>> {
    let Some(ends) = element.numbers::<6>("fromto")? else { return Ok(None) };
    let (from, to) = (DVec3::from_slice(&ends), DVec3::from_slice(&ends[3..]));
    let pose =
        Pose { position_m: (from + to) / 2.0, rotation: towards(unit(from - to, "fromto")?) };
    Ok(Some((pose, from.distance(to) / 2.0)))
}

/// The least turn that takes z to this direction.
fn towards(direction: DVec3) -> DQuat {
    let axis = DVec3::Z.cross(direction);
    turn(
        if axis.length() < 1e-10 { DVec3::X } else { axis.normalize() },
        libm::atan2(axis.length(), direction.z),
    )
}
