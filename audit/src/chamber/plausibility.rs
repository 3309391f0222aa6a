//! Decisive checks on a state log. One that fails leaves the episode unverified and its team unranked.

use sim_core::chamber::{Judgement, Log, OFFICIAL_BOX, Object, Scheme, Status};

use crate::part::Remark;
use crate::scene::length_text;

/// The farthest that the gripper can be from the center of an object that it holds, by object.
/// The organizers' lid is 0.7 m long.
const MAX_REACH_M: [f64; 4] = [1.0, 0.5, 0.5, 0.5];
/// A shorter contact with an object at rest may be sensor noise.
const MIN_GRASP_SECS: f64 = 0.25;
/// An object that moves or turns less than this between two states counts as at rest.
const REST_DISTANCE_M: f64 = 0.03;
const REST_ANGLE_RAD: f64 = 0.1;
/// Across a longer gap between states, nothing shows what moved an object.
const MAX_GAP_SECS: f64 = 1.0;
/// By how much a file's storage box may exceed the organizers'.
const BOX_TOLERANCE_M: f64 = 0.02;
const LISTED_JUMPS: usize = 5;

pub(super) fn check_plausibility(log: &Log, judgement: &Judgement, scheme: Scheme) -> Vec<Remark> {
    if log.is_resimulated {
        return Vec::new();
    }
    let distant_grippers =
        Object::ALL.into_iter().find_map(|object| find_distant_gripper(log, judgement, object));
    (distant_grippers.into_iter())
        .chain(list_jumps(log, judgement))
        .chain(find_sparse_motion(log))
        .chain(find_oversized_box(log, scheme))
        .collect()
}

/// The gripper must come within reach of an object during each grasp of it, and at some time if
/// it earns a point. Once is enough, since with two hands the log follows only one.
fn find_distant_gripper(log: &Log, judgement: &Judgement, object: Object) -> Option<Remark> {
    let (poses, finger_counts) = (&log.poses[object as usize], &log.fingers[object as usize]);
    if poses.is_empty() || log.gripper_m.is_empty() {
        return None;
    }
    let states: Vec<_> = (0..log.times_secs.len()).collect();
    let is_grasped = |state: usize| finger_counts.get(state) == Some(&2);
    let grasps = states.chunk_by(|&a, &b| is_grasped(a) == is_grasped(b)).filter(|span| {
        let (first, last) = (span[0], span[span.len() - 1]);
        let distance_m = poses[last].position_m.distance(poses[first.saturating_sub(1)].position_m);
        is_grasped(first)
            && (log.times_secs[last] - log.times_secs[first] >= MIN_GRASP_SECS
                || distance_m > REST_DISTANCE_M)
    });
    let earns_point =
        (judgement.milestones.iter().zip(&judgement.outcomes)).any(|(milestone, outcome)| {
            milestone.object == object && outcome.status == Status::RobotAchieved
        });
    grasps.chain(earns_point.then_some(&states[..])).find_map(|span| {
        let distances_m = span.iter().map(|&state| poses[state].position_m.distance(log.gripper_m[state]));
        let nearest_m = distances_m.fold(f64::INFINITY, f64::min);
        let limit_m = MAX_REACH_M[object as usize];
        (nearest_m > limit_m).then(|| {
            let [from_secs, to_secs] = [span[0], span[span.len() - 1]].map(|state| get_elapsed_secs(log, state));
            let text = format!(
                "From {from_secs:.2} s to {to_secs:.2} s the robot handles the {}, but `gripper` is never nearer to it than {nearest_m:.2} m; the limit is {limit_m} m.",
                object.name()
            );
            Remark::new_decisive("distant_gripper", text)
        })
    })
}

fn list_jumps(log: &Log, judgement: &Judgement) -> impl Iterator<Item = Remark> {
    judgement.jumps.iter().take(LISTED_JUMPS).map(|jump| {
        let size = match jump.is_of_hinge {
            true => format!("{:.0}°", jump.size.to_degrees()),
            false => length_text(jump.size),
        };
        let text = format!(
            "At {:.2} s the {} jumps {size}, and no intervention is on record. What that brought about is not credited.",
            get_elapsed_secs(log, jump.state),
            jump.object.name()
        );
        Remark::new_decisive("unrecorded_intervention", text)
    })
}

/// A gap is harmless if nothing moves across it, or if the evaluator is moving something.
fn find_sparse_motion(log: &Log) -> Option<Remark> {
    let moves: Vec<_> = log.moves().collect();
    (1..log.times_secs.len()).find_map(|state| {
        let gap_secs = log.times_secs[state] - log.times_secs[state - 1];
        if gap_secs <= MAX_GAP_SECS + 1e-6
            || moves.iter().any(|&(_, [first, last])| (first..=last).contains(&state))
        {
            return None;
        }
        let object = Object::ALL.into_iter().find(|&object| {
            let poses = log.poses[object as usize].get(state - 1..=state);
            let angles_rad = log.lid_angles_rad.get(state - 1..=state).filter(|_| object == Object::Lid);
            poses.is_some_and(|pair| pair[0].position_m.distance(pair[1].position_m) > REST_DISTANCE_M)
                || angles_rad.is_some_and(|pair| (pair[0] - pair[1]).abs() > REST_ANGLE_RAD)
        })?;
        let text = format!(
            "The {} moves during a gap of {gap_secs:.2} s before the state at {:.2} s. States more than {MAX_GAP_SECS} s apart are too sparse to check.",
            object.name(),
            get_elapsed_secs(log, state)
        );
        Some(Remark::new_decisive(crate::claim::SPARSE_RECORD, text))
    })
}

/// Under the organizers' scheme, a file may not pack the part into a larger box than theirs.
fn find_oversized_box(log: &Log, scheme: Scheme) -> Option<Remark> {
    let half_width_m = log.site.storage_box?.half_m.max_element();
    let official_m = OFFICIAL_BOX.half_m.max_element();
    (matches!(scheme, Scheme::Thirteen(_)) && half_width_m > official_m + BOX_TOLERANCE_M).then(|| {
        let text = format!(
            "`site.storage_box` has a half-width of {half_width_m} m, and the organizers' box {official_m} m."
        );
        Remark::new_decisive("unofficial_site", text)
    })
}

fn get_elapsed_secs(log: &Log, state: usize) -> f64 {
    log.times_secs[state] - log.times_secs[0]
}
