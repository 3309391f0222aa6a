//! 120 episodes that the official environment scored.

use serde::Deserialize;
use sim_core::draw::rules::{StopReason, Stopping};
use sim_core::draw::{FinalInk, Judge, Mask, Recording, Target, judge};

use crate::sha256;

#[derive(Deserialize)]
struct Case {
    id: String,
    demo: Board,
    attempt: Board,
    expected: Expected,
}

#[derive(Deserialize)]
struct Board {
    board_angle: f64,
    pen_start: [f64; 2],
    actions: Vec<[f64; 3]>,
}

#[derive(Deserialize)]
struct Expected {
    chamfer: Vec<Option<f64>>,
    best_step: Option<usize>,
    success: bool,
    stop_step: usize,
    stop_reason: StopReason,
    final_pen: [f64; 2],
    target_pixels: u32,
    drawn_pixels: u32,
    target_mask_sha256: String,
    drawn_mask_sha256: String,
    target_canvas_sha256: String,
    drawn_canvas_sha256: String,
}

#[test]
fn all_120_cases_match() {
    let lines = include_str!("../../../tests/fixtures/draw/cases.jsonl").lines();
    let cases: Vec<Case> = lines.map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(cases.len(), 120);

    for Case { id, demo, attempt, expected } in cases {
        let [demo, attempt] = [demo, attempt].map(|board| {
            Recording::new(board.board_angle, board.pen_start, &board.actions, FinalInk::AllActions)
                .unwrap()
        });
        let target = Target::of(&demo);
        let target_mask = Mask::from(target.unordered_runs().to_vec());
        assert_eq!(
            sha256(demo.replay(usize::MAX).canvas.ink()),
            expected.target_canvas_sha256,
            "{id}"
        );
        assert_eq!(sha256(&target_mask), expected.target_mask_sha256, "{id}");
        assert_eq!(target.pixel_count(), expected.target_pixels, "{id}");

        let outcome = judge(&target, &attempt, Stopping::DuelRules);
        assert_eq!(outcome.chamfer_px.len(), expected.stop_step, "{id}");
        assert_eq!(outcome.stop_reason, expected.stop_reason, "{id}");
        assert_eq!(outcome.final_pen_px, expected.final_pen, "{id}");
        assert_eq!(outcome.drawn_pixels, expected.drawn_pixels, "{id}");
        assert_eq!(outcome.best.map(|best| best.step), expected.best_step, "{id}");
        assert_eq!(outcome.success(), expected.success, "{id}");
        for (step, (ours, theirs)) in outcome.chamfer_px.iter().zip(expected.chamfer).enumerate() {
            let agrees =
                theirs.map_or(*ours == f64::INFINITY, |theirs| (ours - theirs).abs() < 1e-9);
            assert!(agrees, "{id}, entry {step}: {ours} against {theirs:?}");
        }

        let mut judge = Judge::new(&target, &attempt);
        attempt.actions()[..expected.stop_step].iter().for_each(|&action| judge.step(action));
        assert_eq!(sha256(judge.world().canvas.ink()), expected.drawn_canvas_sha256, "{id}");
        assert_eq!(sha256(judge.upright().mask()), expected.drawn_mask_sha256, "{id}");
    }
}
