//! Goals made as the official generator makes them: objects are dropped, and left to settle.

use std::f64::consts::TAU;

use glam::{DQuat, DVec3};
use sim_core::duel::Generator;
use sim_core::real::{Errand, Goal, GoalId, GoalType, Misfit, Object, world};
use sim_core::robots::JOINTS;
use sim_core::scene::{Pose, turn};

use super::objects;

const NEAR_X_M: f64 = -0.25;
/// Past this, an object is dropped from over the shelf.
const SHELF_X_M: f64 = 0.05;
const HALF_WIDTH_M: f64 = 0.45;
const MAX_SETTLING_STEPS: usize = 1000;
const STILL_STEPS: usize = 21;
const TARGET_TRIES: usize = 100;
/// A settled object may be so far from where it was aimed.
const SLACK_M: f64 = 0.01;

/// It meets every constraint that Recount checks of an official goal.
pub fn draw_goal(GoalId { seed, kind, objects }: GoalId) -> Goal {
    let objects = &Object::ALL[..objects.clamp(1, Object::ALL.len())];
    let mut generator =
        Generator::new(&["real-2020", kind.name(), &objects.len().to_string(), &seed.to_string()]);
    let goal = |starts: &[Pose], targets: &[Pose]| {
        let errand = |((&object, &start), &target)| Errand { object, start, target };
        Goal { kind, errands: objects.iter().zip(starts).zip(targets).map(errand).collect() }
    };
    let is_far = |(start, target): (&Pose, &Pose)| {
        (start.position_m - target.position_m).truncate().length() > Goal::MIN_WAY_M
    };
    loop {
        let Some(starts) = settle(kind, objects, &aim(&mut generator, kind, objects)) else {
            continue;
        };
        // Settling is slow, so what is sure to be refused is refused first.
        let is_unfit =
            |it: &Misfit| !matches!(it, Misfit::ShortWay { .. } | Misfit::NothingOnShelf);
        if goal(&starts, &starts).misfits().iter().any(is_unfit) {
            continue;
        }
        for _ in 0..TARGET_TRIES {
            let aims = aim(&mut generator, kind, objects);
            let has_shelf = starts.iter().chain(&aims).any(|it| it.position_m.x > SHELF_X_M);
            if starts.iter().zip(&aims).all(is_far)
                && (has_shelf || kind == GoalType::Flat)
                && let Some(targets) = settle(kind, objects, &aims)
                && goal(&starts, &targets).misfits().is_empty()
            {
                return goal(&starts, &targets);
            }
        }
    }
}

fn far_x_m(kind: GoalType) -> f64 {
    if kind == GoalType::Flat { SHELF_X_M } else { -NEAR_X_M }
}

fn aim(generator: &mut Generator, kind: GoalType, objects: &[Object]) -> Vec<Pose> {
    // Objects that start inside each other would be thrown apart.
    let spacing_m = if kind == GoalType::Free { 0.15 } else { Goal::MIN_SPACING_M };
    loop {
        let mut pose = |object: &Object| {
            let x = generator.uniform(NEAR_X_M, far_x_m(kind));
            let y = generator.uniform(-HALF_WIDTH_M, HALF_WIDTH_M);
            let rotation = match kind {
                GoalType::Free => DVec3::AXES.into_iter().fold(DQuat::IDENTITY, |so_far, axis| {
                    turn(axis, generator.uniform(0.0, TAU)) * so_far
                }),
                _ => object.default_pose().rotation,
            };
            Pose { position_m: DVec3::new(x, y, if x > SHELF_X_M { 0.5 } else { 0.4 }), rotation }
        };
        let poses: Vec<_> = objects.iter().map(&mut pose).collect();
        let is_apart = |at: usize| {
            poses[..at].iter().all(|it| it.position_m.distance(poses[at].position_m) > spacing_m)
        };
        if (1..poses.len()).all(is_apart) {
            return poses;
        }
    }
}

fn settle(kind: GoalType, objects: &[Object], aims: &[Pose]) -> Option<Vec<Pose>> {
    let mut rig =
        objects::rig(&world::model(objects), objects.iter().copied().zip(aims.iter().copied()));
    let is_in_range = |pose: Pose| {
        (NEAR_X_M - SLACK_M..far_x_m(kind) + SLACK_M).contains(&pose.position_m.x)
            && pose.position_m.y.abs() < HALF_WIDTH_M + SLACK_M
    };
    let is_still = |(a, b): (&Pose, &Pose)| {
        a.position_m.distance(b.position_m) < 1e-4 && (a.rotation - b.rotation).length() < 1e-3
    };
    let (mut before, mut still_steps) = (aims.to_vec(), 0);
    for _ in 0..MAX_SETTLING_STEPS {
        rig.step(&[0.0; JOINTS]);
        let poses: Vec<_> = rig.loose_poses().collect();
        poses.iter().copied().all(is_in_range).then_some(())?;
        still_steps = if poses.iter().zip(&before).all(is_still) { still_steps + 1 } else { 0 };
        if still_steps == STILL_STEPS {
            return Some(poses);
        }
        before = poses;
    }
    None
}
