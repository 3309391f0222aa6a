//! Lines at and beyond the canvas's edge, and boards turned any way, against pygame and OpenCV.
//! `tests/oracles/draw_edges.py` wrote the answers.

use serde::Deserialize;
use sim_core::draw::{Canvas, Coverage, Rect, Upright};

use crate::sha256;

#[derive(Deserialize)]
struct Edges {
    lines: Vec<([i32; 2], [i32; 2], String)>,
    turns: Vec<Turn>,
}

#[derive(Deserialize)]
struct Turn {
    angle: f64,
    path: Vec<[i32; 2]>,
    drawn: String,
    target: String,
}

fn edges() -> Edges {
    serde_json::from_str(include_str!("../../../tests/fixtures/draw/edges.json"))
        .expect("a fixture")
}

#[test]
fn lines_match_pygame() {
    let lines = edges().lines;
    assert_eq!(lines.len(), 400);
    for (from, to, expected) in lines {
        let mut canvas = Canvas::blank();
        canvas.line(from, to);
        assert_eq!(sha256(canvas.ink())[..16], expected, "{from:?} to {to:?}");
    }
}

#[test]
fn known_lines_have_their_pixel_counts() {
    for (from, to, expected) in [
        ([100, 100], [107, 103], 96),
        ([500, 100], [530, 110], 144),
        ([512, 100], [512, 200], 505),
        ([-3, 100], [-3, 200], 0),
        ([-15, 200], [7, 211], 6144),
    ] {
        let mut canvas = Canvas::blank();
        canvas.line(from, to);
        let count: u32 = canvas.ink().runs().iter().map(|run| run.pixel_count()).sum();
        assert_eq!(count, expected, "{from:?} to {to:?}");
    }
}

#[test]
fn turning_step_by_step_or_at_once_matches_opencv() {
    let turns = edges().turns;
    assert_eq!(turns.len(), 40);
    for Turn { angle, path, drawn, target } in turns {
        for (coverage, expected) in [(Coverage::Drawn, drawn), (Coverage::Target, target)] {
            let mut canvas = Canvas::blank();
            let mut stepwise = Upright::blank(angle, coverage);
            for ends in path.windows(2) {
                canvas.line(ends[0], ends[1]);
                canvas.dot(ends[1]);
                stepwise.catch_up(canvas.ink(), canvas.damage(), &mut Vec::new());
                canvas.forget_damage();
            }
            let mut at_once = Upright::blank(angle, coverage);
            at_once.catch_up(canvas.ink(), &[Rect::CANVAS], &mut Vec::new());
            assert_eq!(sha256(stepwise.mask())[..16], expected, "{angle} {coverage:?}");
            assert_eq!(sha256(at_once.mask())[..16], expected, "{angle} {coverage:?}");
        }
    }
}
