//! A camera that circles a point.

use std::f32::consts::FRAC_PI_2;

use render::{Camera, Vec2, Vec3};

const FOV_RAD: f32 = 0.62;
const DISTANCES_M: [f32; 2] = [0.08, 20.0];
/// From a little under the level to straight down.
const ELEVATIONS_RAD: [f32; 2] = [-0.3, FRAC_PI_2 - 1e-3];
const TURN_RAD_PER_VIEW: f32 = 3.5;

/// Drags are in units of the view's shorter side, with y down.
#[derive(Clone, Copy)]
pub enum Gesture {
    Turn(Vec2),
    Pan(Vec2),
    /// Multiplies the distance, keeping in place what is so far from the middle of the view.
    Zoom(f32, Vec2),
}

#[derive(Clone, Copy)]
pub struct Orbit {
    target_m: Vec3,
    azimuth_rad: f32,
    elevation_rad: f32,
    distance_m: f32,
}

impl Orbit {
    /// Seen from this azimuth and elevation, with the sphere just filling the view.
    pub fn framing((target_m, radius_m): (Vec3, f32), degrees: [f32; 2]) -> Self {
        let [azimuth_rad, elevation_rad] = degrees.map(f32::to_radians);
        Self { target_m, azimuth_rad, elevation_rad, distance_m: radius_m / (FOV_RAD / 2.0).tan() }
            .limited()
    }

    /// Takes over from another camera, circling what that has abreast of `focus_m`.
    pub fn like(camera: Camera, focus_m: Vec3) -> Self {
        let back = camera.rotation * Vec3::Z;
        let ahead_m = (camera.position_m - focus_m).dot(back).max(0.2);
        Self {
            target_m: camera.position_m - back * ahead_m,
            azimuth_rad: back.y.atan2(back.x),
            elevation_rad: back.z.clamp(-1.0, 1.0).asin(),
            distance_m: ahead_m * (camera.fov_rad / 2.0).tan() / (FOV_RAD / 2.0).tan(),
        }
        .limited()
    }

    /// The azimuth and the elevation in degrees, then the distance and the target in millimetres.
    pub fn text(&self) -> String {
        let [x, y, z, distance] = (self.target_m.extend(self.distance_m) * 1000.0).to_array();
        let numbers = [
            self.azimuth_rad.to_degrees() % 360.0,
            self.elevation_rad.to_degrees(),
            distance,
            x,
            y,
            z,
        ];
        numbers.map(|number| (number.round() as i32).to_string()).join("_")
    }

    pub fn parse(text: &str) -> Option<Self> {
        let numbers: Option<Vec<_>> =
            text.split('_').map(|number| number.parse::<i16>().ok().map(f32::from)).collect();
        let [azimuth, elevation, distance, x, y, z] = numbers?[..] else { return None };
        let (azimuth_rad, elevation_rad) = (azimuth.to_radians(), elevation.to_radians());
        Some(
            Self {
                target_m: Vec3::new(x, y, z) / 1000.0,
                azimuth_rad,
                elevation_rad,
                distance_m: distance / 1000.0,
            }
            .limited(),
        )
    }

    fn limited(self) -> Self {
        Self {
            target_m: self.target_m.clamp_length_max(DISTANCES_M[1]),
            elevation_rad: self.elevation_rad.clamp(ELEVATIONS_RAD[0], ELEVATIONS_RAD[1]),
            distance_m: self.distance_m.clamp(DISTANCES_M[0], DISTANCES_M[1]),
            ..self
        }
    }

    pub fn circling(self, target_m: Vec3) -> Self {
        Self { target_m, ..self }
    }

    pub fn after(mut self, gesture: Gesture) -> Self {
        match gesture {
            Gesture::Turn(by) => {
                self.azimuth_rad -= by.x * TURN_RAD_PER_VIEW;
                self.elevation_rad += by.y * TURN_RAD_PER_VIEW;
            }
            Gesture::Pan(by) => {
                let view_m = 2.0 * self.distance_m * (FOV_RAD / 2.0).tan();
                self.target_m += self.camera().rotation * Vec3::new(-by.x, by.y, 0.0) * view_m;
            }
            Gesture::Zoom(factor, towards) => {
                let distance_m = (self.distance_m * factor).clamp(DISTANCES_M[0], DISTANCES_M[1]);
                self = Self {
                    distance_m,
                    ..self.after(Gesture::Pan(towards * (distance_m / self.distance_m - 1.0)))
                };
            }
        }
        self.limited()
    }

    pub fn camera(&self) -> Camera {
        let back = (Vec2::from_angle(self.azimuth_rad) * self.elevation_rad.cos())
            .extend(self.elevation_rad.sin());
        Camera {
            position_m: self.target_m + back * self.distance_m,
            rotation: Camera::facing(-back),
            fov_rad: FOV_RAD,
        }
    }
}
