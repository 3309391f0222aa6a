//! The table, the shelf, the objects and the top camera, as the official simulator has them.

use std::f64::consts::FRAC_1_SQRT_2;

use glam::{DMat3, DQuat, DVec3};
use serde::{Deserialize, Serialize};

use crate::robots::kuka;
use crate::scene::{Camera, Model, Pose, Role, Shape};

/// The lowest and the highest corner of each.
pub const TABLE_M: [DVec3; 2] =
    [DVec3::new(-0.2707, -0.5049, 0.1794), DVec3::new(0.2793, 0.4951, 0.2794)];
pub const SHELF_M: [DVec3; 2] =
    [DVec3::new(0.0789, -0.5034, 0.2807), DVec3::new(0.2789, 0.4966, 0.3807)];
const LEGS_X_M: [f64; 2] = [-0.2159, 0.2219];
const LEGS_Y_M: [f64; 2] = [-0.4056, 0.3933];
const LEG_HALF_M: DVec3 = DVec3::new(0.055, 0.1, 0.05);

pub const CAMERA: &str = "top_camera";
const CAMERA_M: DVec3 = DVec3::new(0.01, 0.0, 1.2);
const CAMERA_AIM_M: DVec3 = DVec3::new(0.0, 0.0, 0.08);
const CAMERA_FOV_RAD: f64 = 80f64.to_radians();
/// The left, top, right and bottom edges of the top camera's picture, and of the permitted crop.
pub const PICTURE_PX: [f64; 4] = [0.0, 0.0, 320.0, 240.0];
pub const CROP_PX: [f64; 4] = [70.0, 0.0, 250.0, 180.0];

/// In the order in which they are added.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Object {
    Cube,
    Tomato,
    Mustard,
}

impl Object {
    pub const ALL: [Self; 3] = [Self::Cube, Self::Tomato, Self::Mustard];

    /// In files.
    pub fn name(self) -> &'static str {
        ["cube", "tomato", "mustard"][self as usize]
    }

    pub fn label(self) -> &'static str {
        ["cube", "tomato can", "mustard bottle"][self as usize]
    }

    /// Where the simulator drops it from after it has left the table.
    pub fn default_pose(self) -> Pose {
        let lying = DQuat::from_xyzw(0.0, -FRAC_1_SQRT_2, FRAC_1_SQRT_2, 0.0);
        Pose {
            position_m: DVec3::new(-0.1, [0.0, -0.3, 0.3][self as usize], 0.45),
            rotation: if self == Self::Mustard { lying } else { DQuat::IDENTITY },
        }
    }

    /// Of its centre, at rest on the table as it is turned by default.
    pub fn resting_height_m(self) -> f64 {
        [0.321, 0.334, 0.322][self as usize]
    }

    /// The centre of its shape in its own frame, and the shape.
    pub fn shape(self) -> (DVec3, Shape) {
        match self {
            Self::Cube => (DVec3::ZERO, Shape::Box { half_m: DVec3::splat(0.04) }),
            Self::Tomato => {
                (DVec3::ZERO, Shape::Cylinder { radius_m: 0.0362, half_length_m: 0.05315 })
            }
            Self::Mustard => (
                DVec3::new(0.00075, -0.00015, -0.006),
                Shape::StandIn { half_m: DVec3::new(0.06315, 0.04135, 0.1114) },
            ),
        }
    }
}

/// The objects are its last bodies.
pub fn model(objects: &[Object]) -> Model {
    let mut model = Model::default();
    model.add_body("world", 0, Role::Fixture, Pose::default());
    // The simulator has no floor, and its table hangs in the air. The picture stands it on one.
    let floor_m = kuka::BASE_M.z;
    model.add_scenery("floor", 0, floor_m * DVec3::Z, Shape::Plane);
    for (name, [low, high]) in [("table", TABLE_M), ("shelf", SHELF_M)] {
        let body = model.add_body(name, 0, Role::Fixture, Pose::default());
        model.add_geom(body, (low + high) / 2.0, Shape::Box { half_m: (high - low) / 2.0 });
        for (x, y) in
            LEGS_X_M.iter().flat_map(|&x| LEGS_Y_M.map(|y| (x, y))).filter(|_| name == "table")
        {
            model.add_geom(body, DVec3::new(x, y, 0.1292), Shape::Box { half_m: LEG_HALF_M });
            model.add_scenery(
                "leg",
                body,
                DVec3::new(x, y, floor_m + 0.06),
                Shape::Cylinder { radius_m: 0.022, half_length_m: 0.06 },
            );
        }
    }
    kuka::add_to(&mut model);
    for object in objects {
        let (body, (centre_m, shape)) =
            (model.add_body(object.name(), 0, Role::Loose, Pose::default()), object.shape());
        model.add_free_joint();
        model.add_geom(body, centre_m, shape);
        // Screening for overlaps goes by boxes, so the can is given one that fits inside it.
        if *object == Object::Tomato {
            model.add_geom(body, centre_m, Shape::Box { half_m: DVec3::new(0.024, 0.024, 0.053) });
        }
    }
    model.cameras.push(Camera {
        name: CAMERA.into(),
        body: 0,
        body_from_camera: world_from_camera(),
        vertical_fov_rad: CAMERA_FOV_RAD,
    });
    model
}

fn world_from_camera() -> Pose {
    let back = (CAMERA_M - CAMERA_AIM_M).normalize();
    let axes = DMat3::from_cols(DVec3::Y, back.cross(DVec3::Y), back);
    Pose { position_m: CAMERA_M, rotation: DQuat::from_mat3(&axes) }
}

/// The corners of a rectangle of the top camera's picture, so far in front of it.
pub fn picture_corners_m([left, top, right, bottom]: [f64; 4], ahead_m: f64) -> [DVec3; 4] {
    let [.., width_px, height_px] = PICTURE_PX;
    let focal_px = height_px / 2.0 / libm::tan(CAMERA_FOV_RAD / 2.0);
    [[left, top], [right, top], [right, bottom], [left, bottom]].map(|[x, y]| {
        world_from_camera().point(
            DVec3::new(x - width_px / 2.0, height_px / 2.0 - y, -focal_px) * ahead_m / focal_px,
        )
    })
}
