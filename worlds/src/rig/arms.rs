//! What an arm adds to its model in `sim_core::robots`: masses, motors, and the shapes that collide.

use sim_core::robots::{kuka, panda};

pub struct Arm {
    /// In the model's order.
    pub links: &'static [Link],
    /// The body whose pose inverse kinematics sets.
    pub tool: &'static str,
    /// Pairs of links that are geared together, and the second's travel for each of the first's.
    pub gears: &'static [([&'static str; 2], f32)],
}

pub struct Link {
    pub body: &'static str,
    pub mass_kg: f32,
    pub hull: Hull,
    pub friction: f32,
    /// If it has a joint.
    pub motor: Option<Motor>,
}

/// In N m and kg m² for a hinge, and in N and kg for a slide.
#[derive(Clone, Copy)]
pub struct Motor {
    pub max_effort: f32,
    /// Of its rotor, through the gears.
    pub inertia: f32,
    /// How firmly it keeps to the speed that is asked of it.
    pub gain_per_sec: f32,
}

/// In millimetres, in its link's frame.
#[derive(Clone, Copy)]
pub enum Hull {
    Rod { ends: [[f64; 3]; 2], radius: f64 },
    Block { corners: [[f64; 3]; 2] },
}

/// A motor that keeps to its speed until its force runs out, and one that gives way before then.
const STIFF: f32 = 1e5;
const YIELDING: f32 = 100.0;

const fn rod(from: [f64; 3], to: [f64; 3], radius: f64) -> Hull {
    Hull::Rod { ends: [from, to], radius }
}

const fn block(low: [f64; 3], high: [f64; 3]) -> Hull {
    Hull::Block { corners: [low, high] }
}

const fn fixed(body: &'static str, mass_kg: f32, hull: Hull) -> Link {
    Link { body, mass_kg, hull, friction: 0.5, motor: None }
}

const fn driven(
    body: &'static str,
    mass_kg: f32,
    hull: Hull,
    [max_effort, inertia, gain_per_sec]: [f32; 3],
) -> Link {
    Link { motor: Some(Motor { max_effort, inertia, gain_per_sec }), ..fixed(body, mass_kg, hull) }
}

const fn with_friction(friction: f32, link: Link) -> Link {
    Link { friction, ..link }
}

/// The torques are the maker's.
#[rustfmt::skip]
pub const PANDA: Arm = Arm {
    links: &[
        fixed("robot0_link0", 4.0, block([-150.0, -80.0, 0.0], [70.0, 80.0, 140.0])),
        driven("robot0_link1", 3.0, rod([0.0, 0.0, -140.0], [0.0, -70.0, 0.0], 55.0), [87.0, 0.9, YIELDING]),
        driven("robot0_link2", 3.0, rod([0.0, 0.0, 70.0], [0.0, -140.0, 0.0], 55.0), [87.0, 0.9, YIELDING]),
        driven("robot0_link3", 2.0, rod([0.0, 0.0, -69.0], [82.0, 55.0, 0.0], 55.0), [87.0, 0.9, YIELDING]),
        driven("robot0_link4", 2.0, rod([0.0, 0.0, 55.0], [-82.0, 72.0, 0.0], 55.0), [87.0, 0.6, YIELDING]),
        driven("robot0_link5", 2.0, rod([0.0, 0.0, -215.0], [0.0, 75.0, 0.0], 50.0), [12.0, 0.09, YIELDING]),
        driven("robot0_link6", 1.5, rod([0.0, 0.0, 5.0], [88.0, 25.0, 0.0], 47.0), [12.0, 0.09, YIELDING]),
        driven("robot0_link7", 0.5, rod([0.0, 0.0, 40.0], [0.0, 0.0, 70.0], 44.0), [12.0, 0.04, YIELDING]),
        fixed(panda::HAND, 0.7, block([-100.0, -28.0, 0.0], [100.0, 28.0, 64.0])),
        with_friction(2.0, driven("gripper0_leftfinger", 0.05, block([-9.5, 0.0, 8.0], [9.5, 14.0, 53.8]), [20.0, 0.3, STIFF])),
        with_friction(2.0, driven("gripper0_rightfinger", 0.05, block([-9.5, -14.0, 8.0], [9.5, 0.0, 53.8]), [20.0, 0.3, STIFF])),
    ],
    tool: panda::GRIP,
    gears: &[(["gripper0_leftfinger", "gripper0_rightfinger"], -1.0)],
};

const INNER: Hull = Hull::Block { corners: kuka::INNER_BOUNDS_MM };
const OUTER: Hull = Hull::Block { corners: kuka::OUTER_BOUNDS_MM };

/// The masses are REAL 2020's. Its motors have no limit to speak of, so these are ours.
#[rustfmt::skip]
pub const KUKA: Arm = Arm {
    links: &[
        fixed("lbr_iiwa_link_0", 5.0, block([-125.0, -125.0, 0.0], [125.0, 125.0, 158.0])),
        driven("lbr_iiwa_link_1", 4.0, rod([0.0, 0.0, 60.0], [0.0, -25.0, 202.0], 85.0), [1000.0, 1.2, STIFF]),
        driven("lbr_iiwa_link_2", 4.0, rod([0.0, 0.0, 25.0], [0.0, 140.0, 0.0], 82.0), [1000.0, 1.2, STIFF]),
        driven("lbr_iiwa_link_3", 3.0, rod([0.0, 0.0, 50.0], [0.0, 30.0, 215.0], 68.0), [600.0, 0.9, STIFF]),
        driven("lbr_iiwa_link_4", 2.7, rod([0.0, 0.0, 30.0], [0.0, 130.0, 0.0], 68.0), [600.0, 0.9, STIFF]),
        driven("lbr_iiwa_link_5", 1.7, rod([0.0, 0.0, 40.0], [0.0, 35.0, 200.0], 62.0), [300.0, 0.45, STIFF]),
        driven("lbr_iiwa_link_6", 1.8, rod([0.0, -20.0, 0.0], [0.0, 15.0, 0.0], 67.0), [300.0, 0.45, STIFF]),
        driven("lbr_iiwa_link_7", 0.3, rod([0.0, 0.0, -5.0], [0.0, 0.0, 5.0], 50.0), [150.0, 0.15, STIFF]),
        fixed(kuka::PALM, 2.0, block([-44.0, -44.0, -17.0], [44.0, 44.0, 12.0])),
        with_friction(1.0, driven("finger_00", 2.0, INNER, [15.0, 0.03, STIFF])),
        with_friction(1.0, driven("finger_01", 2.0, OUTER, [15.0, 0.03, STIFF])),
        with_friction(1.0, driven("finger_10", 2.0, INNER, [15.0, 0.03, STIFF])),
        with_friction(1.0, driven("finger_11", 2.0, OUTER, [15.0, 0.03, STIFF])),
    ],
    tool: kuka::PALM,
    gears: &[(["finger_00", "finger_10"], 1.0), (["finger_01", "finger_11"], 1.0)],
};
