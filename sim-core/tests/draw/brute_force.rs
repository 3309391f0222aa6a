//! The incremental Chamfer distance against its definition: every pixel tried against every other.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sim_core::draw::{
    Chamfer, Coverage, FinalInk, Judge, Mask, PixelDistance, Recording, Rect, Run, Target, Upright,
};

fn pixels(mask: &Mask) -> Vec<[i32; 2]> {
    mask.runs().iter().flat_map(|run| (run.left..=run.right).map(|x| [x, run.y])).collect()
}

fn nearest_px([x, y]: [i32; 2], others: &[[i32; 2]]) -> f64 {
    let mut least = i32::MAX;
    for [other_x, other_y] in others {
        least = least.min((x - other_x) * (x - other_x) + (y - other_y) * (y - other_y));
    }
    if others.is_empty() { f64::INFINITY } else { f64::from(least).sqrt() }
}

fn directed_means_px(target: &Mask, drawn: &Mask) -> Option<[f64; 2]> {
    let (target, drawn) = (pixels(target), pixels(drawn));
    let mean = |from: &[[i32; 2]], to| {
        from.iter().map(|&pixel| nearest_px(pixel, to)).sum::<f64>() / from.len() as f64
    };
    (!target.is_empty() && !drawn.is_empty())
        .then(|| [mean(&target, &drawn), mean(&drawn, &target)])
}

fn assert_close(fast: Option<[f64; 2]>, slow: Option<[f64; 2]>) {
    assert_eq!(fast.is_some(), slow.is_some());
    for (fast, slow) in fast.into_iter().flatten().zip(slow.into_iter().flatten()) {
        assert!((fast - slow).abs() < 1e-9, "{fast} against {slow}");
    }
}

fn assert_distances(shown: &[PixelDistance], from: &Mask, to: &Mask) {
    let to = pixels(to);
    assert_eq!(shown.len(), pixels(from).len());
    for pixel in shown {
        let at = [pixel.x, pixel.y].map(i32::from);
        assert!(from.contains(at[0], at[1]));
        assert_eq!(pixel.distance_px, nearest_px(at, &to) as f32);
    }
}

/// Specks and blobs, either anywhere or crowded so that they overlap.
fn boxes() -> impl Strategy<Value = Vec<Rect>> {
    prop_oneof![Just(-4..516), Just(40..90)].prop_flat_map(|range| {
        let rect = (range.clone(), range, 0..12, 0..4).prop_map(|(left, top, width, height)| {
            Rect { left, top, right: left + width, bottom: top + height }
        });
        prop::collection::vec(rect, 0..12)
    })
}

/// A short scrawl on a board at any angle, in the middle or across an edge of the canvas.
fn scrawl() -> impl Strategy<Value = Recording> {
    let coordinate = || prop_oneof![150.0..350.0, -10.0..30.0, 490.0..520.0];
    let moves = prop::collection::vec((-40.0..40.0, -40.0..40.0, 0.3..1.0), 0..9);
    (-6.3..6.3, coordinate(), coordinate(), moves).prop_map(|(angle, x, y, moves)| {
        let actions: Vec<_> = moves.iter().map(|(dx, dy, pen)| [x + dx, y + dy, *pen]).collect();
        Recording::new(angle, [x, y], &actions, FinalInk::AllActions).expect("within the limits")
    })
}

fn turned_whole(recording: &Recording, steps: usize, coverage: Coverage) -> Mask {
    let mut upright = Upright::blank(recording.board_angle_rad(), coverage);
    upright.catch_up(recording.replay(steps).canvas.ink(), &[Rect::CANVAS], &mut Vec::new());
    upright.mask().clone()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 200,
        rng_seed: RngSeed::Fixed(2),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_growing_mask_scores_as_brute_force(
        target in boxes(),
        steps in prop::collection::vec(boxes(), 1..5),
    ) {
        let mut target_mask = Mask::blank();
        target.iter().for_each(|&rect| _ = target_mask.fill(rect));
        let target = Target::from_mask(&target_mask);
        let mut chamfer = Chamfer::new(&target);
        let mut drawn = Mask::blank();
        for step in steps {
            let before = drawn.clone();
            step.iter().for_each(|&rect| _ = drawn.fill(rect));
            let fresh = pixels(&drawn).into_iter().filter(|&[x, y]| !before.contains(x, y));
            let fresh: Vec<_> = fresh.map(|[x, y]| Run { y, left: x, right: x }).collect();
            chamfer.add(&Mask::from(fresh).runs());
            assert_close(chamfer.directed_means_px(), directed_means_px(&target_mask, &drawn));
        }
    }

    #[test]
    fn any_attempt_scores_as_brute_force_at_every_step(demo in scrawl(), attempt in scrawl()) {
        let target_mask = turned_whole(&demo, usize::MAX, Coverage::Target);
        let target = Target::of(&demo);
        let mut judge = Judge::new(&target, &attempt);
        for (&action, step) in attempt.actions().iter().zip(1..) {
            judge.step(action);
            let drawn = turned_whole(&attempt, step, Coverage::Drawn);
            prop_assert!(judge.upright().mask() == &drawn);
            let fast = judge.moment().map(|now| [now.missed_px, now.stray_px]);
            assert_close(fast, directed_means_px(&target_mask, &drawn));
        }
        assert_distances(&judge.missed_pixels(), &target_mask, judge.upright().mask());
        assert_distances(&judge.stray_pixels(), judge.upright().mask(), &target_mask);
    }
}
