//! A 3D scene in words: what its parts are called, and what screening found.

use sim_core::real::Object;
use sim_core::robots::kuka;
use sim_core::scene::screening::{Anomaly, Kind, screen};
use sim_core::scene::{JointKind, Model, Role, Track};

use crate::part::Remark;
use crate::words::{beside, count};

const LISTED_ANOMALIES: usize = 8;

/// `akita_black_bowl_1_main` is "akita black bowl", and keeps its number only if there is a second.
/// `flat_stove_1_cook_region` is "flat stove's cook region".
pub fn name_in_words(model: &Model, name: &str) -> String {
    let words: Vec<_> = name.trim_end_matches("_main").split('_').collect();
    let is_number = |word: &&str| word.parse::<u8>().is_ok();
    let owner_ends = words.iter().position(|word| is_number(word) || *word == "table");
    let Some((owner, part)) =
        owner_ends.filter(|&last| last > 0).map(|last| words.split_at(last + 1))
    else {
        return name.replace("0_", " ").replace('_', " ");
    };
    let owner = match owner {
        [.., "table"] => &["table"],
        [kind @ .., "1"] if model.body_named(&format!("{}_2_main", kind.join("_"))).is_none() => {
            kind
        }
        _ => owner,
    };
    match part.strip_prefix(&owner[owner.len() - 1..]).unwrap_or(part) {
        [] | ["contain", "region"] => owner.join(" "),
        part => format!("{}'s {}", owner.join(" "), part.join(" ")),
    }
}

pub fn label(model: &Model, body: usize) -> String {
    match &model.bodies[body] {
        _ if body == 0 => "floor".into(),
        own if own.root == body && own.role == Role::Robot => "robot".into(),
        own if let Some(object) = Object::ALL.iter().find(|object| object.name() == own.name) => {
            object.label().into()
        }
        own if own.name == kuka::PALM && own.role == Role::Robot => "gripper".into(),
        own if own.name.is_empty() => format!("body {body}"),
        own => name_in_words(model, &own.name),
    }
}

/// It reads as zero only if it is.
pub fn length_text(length_m: f64) -> String {
    let text = match length_m.abs() {
        0.0 => "0 mm".into(),
        ..1e-5 => "under 0.01 mm".into(),
        ..0.01 => format!("{} mm", beside(1000.0 * length_m, 0.0, 1)),
        ..10.0 => format!("{:.1} cm", 100.0 * length_m),
        _ => format!("{length_m:.0} m"),
    };
    text.replace('-', "−")
}

/// The plausibility findings, all of them decisive. `moment` formats a state index.
pub(crate) fn screening(track: &Track, moment: &dyn Fn(usize) -> String) -> Vec<Remark> {
    let anomalies = screen(track);
    let mut remarks: Vec<_> =
        anomalies.iter().take(LISTED_ANOMALIES).map(|it| remark(track, it, moment)).collect();
    if let Some(last) = remarks.last_mut().filter(|_| anomalies.len() > LISTED_ANOMALIES) {
        last.text += &format!(
            " Screening found {} besides.",
            count(anomalies.len() - LISTED_ANOMALIES, "more thing")
        );
    }
    remarks
}

fn remark(
    track: &Track,
    Anomaly { state, kind }: &Anomaly,
    moment: &dyn Fn(usize) -> String,
) -> Remark {
    let model = track.model();
    let unexplained = if track.motion.has_velocities() {
        "in one step, which its velocity and contacts do not explain"
    } else {
        "from one row to the next, with nothing to send it"
    };
    let the = |body: usize| format!("the {}", label(model, body));
    let of_joint = |joint: usize, amount: f64| {
        let joint = &model.joints[joint];
        let amount = if joint.kind == JointKind::Hinge {
            format!("{amount:.2} rad")
        } else {
            length_text(amount)
        };
        (format!("the joint {}", joint.name), amount)
    };
    let (check, text) = match *kind {
        Kind::TimeDoesNotAdvance { step_secs: 0.0 } => {
            ("physics_time", "time stands still".to_owned())
        }
        Kind::TimeDoesNotAdvance { step_secs } => {
            ("physics_time", format!("time runs backwards, by {} s", beside(-step_secs, 0.0, 2)))
        }
        Kind::Jump { body, distance_m } => (
            "physics_jump",
            format!("{} jumps {} {unexplained}", the(body), length_text(distance_m)),
        ),
        Kind::Flip { body, angle_rad } => (
            "physics_jump",
            format!("{} turns {:.0}° {unexplained}", the(body), angle_rad.to_degrees()),
        ),
        Kind::MovesUntouched { body } => {
            ("physics_untouched", format!("{} moves with nothing pushing it", the(body)))
        }
        Kind::Hovers { body } => {
            ("physics_hover", format!("{} hangs in the air with nothing touching it", the(body)))
        }
        Kind::Overlap { body, other, depth_m } => (
            "physics_overlap",
            format!("{} is {} deep in {}", the(body), length_text(depth_m), the(other)),
        ),
        Kind::PastLimit { joint, by } => {
            let (joint, amount) = of_joint(joint, by);
            ("physics_joint_limit", format!("{joint} is {amount} past its limit"))
        }
        Kind::JointJump { joint, by } => {
            let (joint, amount) = of_joint(joint, by);
            ("physics_jump", format!("{joint} jumps {amount} {unexplained}"))
        }
        Kind::TooFast { joint, per_sec } => {
            let (joint, amount) = of_joint(joint, per_sec);
            ("physics_speed", format!("{joint} moves at {amount} a second"))
        }
    };
    Remark::new_decisive(check, format!("Not physical: at {}, {text}.", moment(*state)))
}
