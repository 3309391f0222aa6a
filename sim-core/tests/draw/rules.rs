//! The boundaries of the rules, worked out from their text.

use sim_core::draw::rules::{StopReason, Stopping, is_success, is_turned_enough, turn_deg};
use sim_core::draw::{Action, FinalInk, InvalidRecording, MAX_ACTIONS, Recording};

fn goals(xs: impl IntoIterator<Item = f64>) -> Vec<Action> {
    xs.into_iter().map(|x| [x, 0.0, 1.0].into()).collect()
}

#[test]
fn exactly_four_pixels_succeeds() {
    assert!(is_success(4.0));
    assert!(!is_success(4.0_f64.next_up()));
    assert!(!is_success(f64::INFINITY));
}

#[test]
fn twenty_steps_within_twenty_pixels_are_idle() {
    let swing = |px: f64, steps| goals((0..steps).map(move |step| f64::from(step % 2) * px));
    assert_eq!(Stopping::DuelRules.stop(&swing(19.999, 60)), (24, StopReason::Idle));
    assert_eq!(Stopping::DuelRules.stop(&swing(20.0, 60)), (60, StopReason::EndOfActions));
    assert_eq!(Stopping::DuelRules.stop(&swing(0.0, 19)), (19, StopReason::EndOfActions));
    assert_eq!(Stopping::DuelRules.stop(&swing(50.0, 401)), (400, StopReason::MaxSteps));
    assert_eq!(Stopping::AllActions.stop(&swing(0.0, 401)), (401, StopReason::EndOfActions));
}

#[test]
fn the_anchor_stays_while_the_count_runs() {
    // Each batch spans 11 px, but the second leaves the first one's anchor behind.
    let creep = goals((0..60).map(f64::from));
    assert_eq!(Stopping::DuelRules.stop(&creep), (60, StopReason::EndOfActions));
}

#[test]
fn turns_go_the_short_way_round() {
    let board =
        |deg: f64| Recording::new(deg.to_radians(), [0.0; 2], &[], FinalInk::AllActions).unwrap();
    assert!((turn_deg(&board(355.0), &board(5.0)) - 10.0).abs() < 1e-9);
    assert!((turn_deg(&board(-350.0), &board(350.0)) - 20.0).abs() < 1e-9);
    assert!(is_turned_enough(0.261_799_f64.to_degrees()));
    assert!(!is_turned_enough(14.999));
}

#[test]
fn unusable_numbers_are_refused_with_their_place() {
    let refusal = |angle, start, actions: &[[f64; 3]]| {
        Recording::new(angle, start, actions, FinalInk::AllActions).unwrap_err()
    };
    assert_eq!(refusal(30.0, [0.0; 2], &[]), InvalidRecording::Angle(30.0));
    assert_eq!(refusal(0.0, [0.0, -1e7], &[]), InvalidRecording::Start { axis: 'y', value: -1e7 });
    assert_eq!(
        refusal(0.0, [0.0; 2], &[[0.0; 3], [f64::NAN, 0.0, 0.0]]).to_string(),
        "the goal's x at step 2 is NaN; a coordinate must be a number within 1000000 px of 0"
    );
    assert!(matches!(
        refusal(0.0, [0.0; 2], &[[0.0, 0.0, f64::NAN]]),
        InvalidRecording::Pen { step: 1, .. }
    ));
    let too_many = vec![[0.0; 3]; MAX_ACTIONS + 1];
    assert_eq!(refusal(0.0, [0.0; 2], &too_many), InvalidRecording::TooLong(MAX_ACTIONS + 1));
}
