//! Turned boxes, and the gap between two.

use glam::{DMat3, DVec3};

use super::pose::Pose;

/// Edges closer to parallel than this give no axis of their own.
const MIN_CROSS_SQUARED: f64 = 1e-14;

#[derive(Clone, Copy, Debug)]
pub struct Cuboid {
    pub centre_m: DVec3,
    pub axes: DMat3,
    pub half_m: DVec3,
}

impl Cuboid {
    pub fn new(pose: Pose, half_m: DVec3) -> Self {
        Self { centre_m: pose.position_m, axes: DMat3::from_quat(pose.rotation), half_m }
    }

    /// The smallest box along the frame's own axes that holds them all.
    pub fn around(cuboids: impl IntoIterator<Item = Self>) -> Option<Self> {
        let corners = cuboids.into_iter().map(|it| {
            let reach_m = it.axes.abs() * it.half_m;
            (it.centre_m - reach_m, it.centre_m + reach_m)
        });
        let (low, high) = corners.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))?;
        // The spare nanometre keeps rounding from leaving any corner outside.
        Some(Self::new(Pose::at((low + high) / 2.0), (high - low) / 2.0 + 1e-9))
    }

    pub(super) fn moved(&self, rotation: &DMat3, shift_m: DVec3) -> Self {
        Self { centre_m: *rotation * self.centre_m + shift_m, axes: *rotation * self.axes, ..*self }
    }

    /// The widest gap along any of the 15 separating axes, or the first found that is `enough_m`.
    /// It is negative exactly when the boxes overlap, and then gives the depth.
    ///
    /// ```
    /// use sim_core::scene::{Cuboid, DVec3, Pose};
    ///
    /// let cube = |x| Cuboid::new(Pose::at(DVec3::new(x, 0.0, 0.0)), DVec3::ONE);
    /// assert_eq!(cube(0.0).gap_m(&cube(2.5), f64::INFINITY), 0.5);
    /// assert_eq!(cube(0.0).gap_m(&cube(1.75), f64::INFINITY), -0.25);
    /// ```
    pub fn gap_m(&self, other: &Self, enough_m: f64) -> f64 {
        // All of it is in this box's frame.
        let into_own = self.axes.transpose();
        let (axes, offset_m) = (into_own * other.axes, into_own * (other.centre_m - self.centre_m));
        let (into_other, spread) = (axes.transpose(), axes.abs());
        let own_faces = offset_m.abs() - self.half_m - spread * other.half_m;
        let other_faces =
            (into_other * offset_m).abs() - other.half_m - spread.transpose() * self.half_m;
        let mut gap_m = own_faces.max(other_faces).max_element();
        for own_edge in DVec3::AXES {
            if gap_m >= enough_m {
                break;
            }
            for other_edge in [axes.x_axis, axes.y_axis, axes.z_axis] {
                let axis = own_edge.cross(other_edge);
                if axis.length_squared() > MIN_CROSS_SQUARED {
                    let reach =
                        axis.abs().dot(self.half_m) + (into_other * axis).abs().dot(other.half_m);
                    gap_m = gap_m.max((axis.dot(offset_m).abs() - reach) / axis.length());
                }
            }
        }
        gap_m
    }
}
