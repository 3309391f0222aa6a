//! One of our scenes as MJCF, with the same bodies and boxes, for MuJoCo to be timed on.

use sim_core::scene::{DVec3, JointKind, Model, Pose, Role, Shape};
use worlds::rig::arms::{Arm, Hull};

pub fn mjcf(model: &Model, arm: &Arm) -> String {
    let driven = model.joints.iter().filter(|joint| joint.kind != JointKind::Free);
    let motors = driven.map(|joint| {
        let gains = match joint.kind {
            JointKind::Slide => r#"kp="1000" forcerange="-20 20""#,
            _ if joint.range.is_none() => r#"kp="200" forcerange="-15 15""#,
            _ => r#"kp="20000" forcerange="-1000 1000""#,
        };
        // The name tells the peer which number of a state to follow.
        format!(
            r#"<position name="{}:{}" joint="{}" dampratio="1" {gains}/>"#,
            joint.position_at, joint.body, joint.body
        )
    });
    format!(
        r#"<mujoco><option integrator="implicitfast"/><worldbody>{}</worldbody><actuator>{}</actuator></mujoco>"#,
        inside(model, arm, 0),
        motors.collect::<String>()
    )
}

fn numbers(vector: DVec3) -> String {
    format!("{} {} {}", vector.x, vector.y, vector.z)
}

fn placed(Pose { position_m, rotation }: Pose) -> String {
    format!(r#"pos="{}" quat="{} {}""#, numbers(position_m), rotation.w, numbers(rotation.xyz()))
}

fn inside(model: &Model, arm: &Arm, body: usize) -> String {
    let own = &model.bodies[body];
    let joints = model.joints[own.joints.clone()].iter().map(|joint| match joint.kind {
        JointKind::Free => "<freejoint/>".into(),
        kind => format!(
            r#"<joint name="{body}" type="{}" axis="{}" armature="0.3"/>"#,
            format!("{kind:?}").to_lowercase(),
            numbers(joint.axis)
        ),
    });
    let hulls = arm.links.iter().filter(|link| link.body == own.name).map(|link| {
        let metres = |millimetres: [f64; 3]| DVec3::from(millimetres) / 1000.0;
        let shape = match link.hull {
            Hull::Rod { ends, radius } => format!(
                r#"type="capsule" size="{}" fromto="{}""#,
                radius / 1000.0,
                ends.map(|it| numbers(metres(it))).join(" ")
            ),
            Hull::Block { corners } => {
                let [low, high] = corners.map(metres);
                format!(
                    r#"type="box" pos="{}" size="{}""#,
                    numbers((low + high) / 2.0),
                    numbers((high - low) / 2.0)
                )
            }
        };
        format!(r#"<geom {shape} mass="{}" contype="2" conaffinity="1"/>"#, link.mass_kg)
    });
    let solids =
        model.geoms.iter().filter(|it| it.body == body && it.collides() && own.role != Role::Robot);
    let solids = solids.map(|geom| match geom.shape.half_m() {
        _ if geom.shape == Shape::Plane => r#"<geom type="plane" size="9 9 1"/>"#.into(),
        half_m => format!(
            r#"<geom type="box" size="{}" {}/>"#,
            numbers(half_m.unwrap()),
            placed(geom.body_from_geom)
        ),
    });
    let children = (1..model.bodies.len()).filter(|&child| model.bodies[child].parent == body);
    let children = children.map(|child| {
        format!(
            "<body {}>{}</body>",
            placed(model.bodies[child].parent_from_body),
            inside(model, arm, child)
        )
    });
    joints.chain(hulls).chain(solids).chain(children).collect()
}
