use std::ops::Mul;

use glam::{DQuat, DVec3};
use serde::{Deserialize, Serialize};

/// Named destination first where it is stored: `world_from_body * body_from_geom`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Pose {
    pub position_m: DVec3,
    pub rotation: DQuat,
}

impl Pose {
    pub fn at(position_m: DVec3) -> Self {
        Self { position_m, rotation: DQuat::IDENTITY }
    }

    pub fn point(self, local_m: DVec3) -> DVec3 {
        self.position_m + self.rotation * local_m
    }

    pub fn inverse(self) -> Self {
        let rotation = self.rotation.conjugate();
        Self { position_m: rotation * -self.position_m, rotation }
    }

    pub fn angle_to_rad(self, other: Self) -> f64 {
        let between = self.rotation.conjugate() * other.rotation;
        2.0 * libm::atan2(between.xyz().length(), between.w.abs())
    }
}

impl Mul for Pose {
    type Output = Self;

    #[inline(always)]
    fn mul(self, inner: Self) -> Self {
        Self { position_m: self.point(inner.position_m), rotation: self.rotation * inner.rotation }
    }
}

/// A rotation about a unit axis, with the same bits on every platform.
pub fn turn(axis: DVec3, angle_rad: f64) -> DQuat {
    let (sin, cos) = libm::sincos(angle_rad / 2.0);
    DQuat::from_vec4((axis * sin).extend(cos))
}

/// Of the turned x axis, about z.
pub fn yaw_rad(rotation: DQuat) -> f64 {
    let ahead = rotation * DVec3::X;
    libm::atan2(ahead.y, ahead.x)
}
