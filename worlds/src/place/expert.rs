//! The script that makes the demonstrations. It reads the things' true poses.

use std::f64::consts::{FRAC_PI_2, FRAC_PI_4, PI};

use glam::{DQuat, DVec2, DVec3};
use sim_core::place::tabletop::{Action, Item, ROBOT_X_M};
use sim_core::scene::{Pose, turn, yaw_rad};

use super::{Observation, Policy};
use crate::hand::action_towards;
use crate::rig::kinematics::rotation_vector;

/// Of what it carries, over the table. It clears the tallest thing there.
const CARRY_M: f64 = 0.14;
const WIDEST_M: f64 = 0.066;
const CLOSING_STEPS: u32 = 6;
/// It starts again if a phase takes longer.
const PATIENCE_STEPS: u32 = 70;

#[derive(Default)]
pub struct Expert {
    phase: Phase,
    steps_in_phase: u32,
    /// The table's height, and the hand's yaw for the grasp.
    plan: Option<(f64, f64)>,
    tries: usize,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Phase {
    #[default]
    Approach,
    Descend,
    Close,
    Carry,
    Lower,
    Retreat,
}

impl Policy for Expert {
    fn act(&mut self, seen: &Observation) -> Option<Action> {
        let [(item, object), (_, destination)] = [seen.things[0], seen.things[1]];
        let (table_m, yaw) = *self
            .plan
            .get_or_insert_with(|| (destination.position_m.z, grasp_yaw(seen, self.tries)));
        let (grip_m, object_m) = (seen.grip.position_m, object.position_m);
        let half_height_m = extent_m(item, object.rotation, DVec3::Z) / 2.0;
        // The palm is 3 cm over the fingertips, so a tall thing is taken near its top.
        let top_m = if item == Item::Ketchup { 0.029 } else { 0.022 };
        let grasp_m = object_m + (half_height_m - top_m).max(0.0) * DVec3::Z;
        let grasp_m = grasp_m.with_z(grasp_m.z.max(table_m + 0.013));
        let apart_m = |a: DVec3, b: DVec3| (a - b).truncate().length();
        let is_dropped = grip_m.distance(object_m) > half_height_m + 0.04
            || seen.fingers_m[0] - seen.fingers_m[1] < 0.01;
        let rotation = turn(DVec3::Z, yaw) * turn(DVec3::X, PI);
        let twist_rad = rotation_vector(rotation * seen.grip.rotation.conjugate());

        let (goal_m, next) = match self.phase {
            Phase::Approach => {
                let off_m = apart_m(grip_m, grasp_m) + 0.1 * twist_rad.length();
                let height_m =
                    (table_m + CARRY_M).min(grasp_m.z + 0.07).max(grasp_m.z + 0.05) + off_m / 3.0;
                (grasp_m.with_z(height_m), (off_m < 0.012).then_some(Phase::Descend))
            }
            Phase::Descend => (grasp_m, (grip_m.distance(grasp_m) < 0.004).then_some(Phase::Close)),
            Phase::Close => {
                (grip_m, (self.steps_in_phase >= CLOSING_STEPS).then_some(Phase::Carry))
            }
            Phase::Carry | Phase::Lower if is_dropped => (grip_m, Some(Phase::Retreat)),
            Phase::Carry => {
                let rise_m = table_m + CARRY_M + half_height_m - object_m.z;
                let across_m = (destination.position_m - object_m).truncate();
                let share = ((0.06 - rise_m) / 0.03).clamp(0.0, 1.0);
                let is_there = across_m.length() < 0.012;
                (grip_m + (across_m * share).extend(rise_m), is_there.then_some(Phase::Lower))
            }
            Phase::Lower => {
                let over_m = object_m.z - half_height_m - destination.position_m.z;
                let across_m = (destination.position_m - object_m).truncate();
                (grip_m + across_m.extend(-(over_m / 3.0).clamp(0.008, 0.025)), None)
            }
            Phase::Retreat => {
                let is_clear = grip_m.z > table_m + CARRY_M && self.steps_in_phase > 10;
                (grip_m.with_z(table_m + CARRY_M + 0.03), is_clear.then_some(Phase::Approach))
            }
        };
        let is_holding = matches!(self.phase, Phase::Close | Phase::Carry | Phase::Lower);
        self.steps_in_phase += 1;
        if let Some(next) =
            next.or((self.steps_in_phase > PATIENCE_STEPS).then_some(Phase::Retreat))
        {
            if next == Phase::Approach {
                self.tries += 1;
                self.plan = Some((table_m, grasp_yaw(seen, self.tries)));
            }
            (self.phase, self.steps_in_phase) = (next, 0);
        }

        Some(action_towards(goal_m - grip_m, twist_rad, is_holding))
    }
}

/// Along a direction of the world.
fn extent_m(item: Item, rotation: DQuat, direction: DVec3) -> f64 {
    let own = (rotation.conjugate() * direction).abs() * item.size_m();
    if item.is_round() { own.truncate().length() + own.z } else { own.element_sum() }
}

/// Across two faces that the fingers can span, with the hand clear of the rest. Later tries take
/// the next best.
fn grasp_yaw(seen: &Observation, tries: usize) -> f64 {
    let (item, object) = seen.things[0];
    let is_upright = (object.rotation * DVec3::Z).z.abs() > 0.7;
    let face =
        if is_upright { object.rotation } else { object.rotation * turn(DVec3::Y, FRAC_PI_2) };
    let out_m = object.position_m.truncate() - ROBOT_X_M * DVec2::X;
    // At this yaw the wrist is in the middle of its range.
    let easy_rad = libm::atan2(out_m.y, out_m.x) / 2.0 + FRAC_PI_2;
    let step_rad = if item.is_round() && is_upright { FRAC_PI_4 } else { FRAC_PI_2 };
    let yaws = (-8..=8).map(|steps| yaw_rad(face) + f64::from(steps) * step_rad);
    let along = |yaw| turn(DVec3::Z, yaw) * DVec3::X;
    let mut yaws: Vec<_> = yaws
        .filter(|&yaw| (yaw - easy_rad).abs() <= FRAC_PI_2)
        .filter(|&yaw| extent_m(item, object.rotation, along(yaw)) < WIDEST_M)
        .collect();
    let cost = |yaw: f64| {
        let crowding = |(other, pose): &(Item, Pose)| {
            let offset_m = (pose.position_m - object.position_m).with_z(0.0);
            let reach_m = if other.size_m().z > item.size_m().z { 0.1 } else { 0.05 };
            let nearest_m = along(yaw) * offset_m.dot(along(yaw)).clamp(-reach_m, reach_m);
            (other.radius_m() + 0.03 - offset_m.distance(nearest_m)).max(0.0)
        };
        100.0 * seen.things[1..].iter().map(crowding).sum::<f64>() + (yaw - easy_rad).abs()
    };
    yaws.sort_by(|&a, &b| cost(a).total_cmp(&cost(b)));
    yaws.get(tries % yaws.len().max(1)).copied().unwrap_or(easy_rad)
}
