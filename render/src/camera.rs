use glam::{Mat3, Mat4, Quat, Vec2, Vec3, Vec4};

const NEAR_M: f32 = 0.015;
const FAR_M: f32 = 60.0;

/// It looks along its own -z, with y up.
#[derive(Clone, Copy, Debug)]
pub struct Camera {
    pub position_m: Vec3,
    pub rotation: Quat,
    /// Across the shorter side of the picture, so that nothing is lost in a narrow one.
    pub fov_rad: f32,
}

impl Camera {
    /// The rotation of a level camera that looks along a direction.
    pub fn facing(direction: Vec3) -> Quat {
        let back = -direction.normalize();
        let right = Vec3::Z.cross(back).normalize_or(Vec3::Y);
        Quat::from_mat3(&Mat3::from_cols(right, back.cross(right), back))
    }

    /// Half the picture's width and height, a metre ahead.
    fn half_extent_m(&self, size_px: Vec2) -> Vec2 {
        (self.fov_rad / 2.0).tan() * size_px / size_px.min_element()
    }

    /// The direction of the ray through a point of the picture, from its top left.
    pub fn ray(&self, point_px: Vec2, size_px: Vec2) -> Vec3 {
        let across = (2.0 * point_px / size_px - 1.0) * self.half_extent_m(size_px);
        self.rotation * Vec3::new(across.x, -across.y, -1.0).normalize()
    }

    /// Where a point is seen, as shares of the picture from its top left, if it is in the picture.
    pub fn place_of(&self, point_m: Vec3, size_px: Vec2) -> Option<Vec2> {
        let seen_m = self.rotation.conjugate() * (point_m - self.position_m);
        let across = Vec2::new(seen_m.x, -seen_m.y) / (-seen_m.z * self.half_extent_m(size_px));
        (-seen_m.z > NEAR_M && across.abs().max_element() < 1.0).then_some((across + 1.0) / 2.0)
    }

    pub(crate) fn clip_from_world(&self, size_px: Vec2) -> Mat4 {
        let (scale, depth) = (self.half_extent_m(size_px).recip(), FAR_M / (NEAR_M - FAR_M));
        let clip_from_view = Mat4::from_cols(
            Vec4::X * scale.x,
            Vec4::Y * scale.y,
            Vec4::Z * depth - Vec4::W,
            Vec4::Z * depth * NEAR_M,
        );
        clip_from_view * Mat4::from_rotation_translation(self.rotation, self.position_m).inverse()
    }
}

/// Of a parallel light. Its depth reaches well past the sphere, to the floor behind.
pub(crate) fn light_from_world(towards_light: Vec3, centre_m: Vec3, radius_m: f32) -> Mat4 {
    let eye_m = centre_m + towards_light * 2.0 * radius_m;
    let view = Mat4::from_rotation_translation(Camera::facing(-towards_light), eye_m).inverse();
    Mat4::from_scale(Vec3::new(1.0, 1.0, -1.0 / 6.0) / radius_m) * view
}
