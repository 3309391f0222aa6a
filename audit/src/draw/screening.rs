//! Warnings about a drawing's set-up and record. None changes its score.

use formats::Drawing;
use sim_core::draw::rules::{self, MIN_TURN_DEG};
use sim_core::draw::{FinalInk, Recording, Target};

use super::verdict::turn_text;
use crate::part::{Level, Remark};

fn warning(check: &str, text: String) -> Remark {
    Remark::new(Level::Warning, check, text)
}

pub fn small_turn(demonstration: &Recording, attempt: &Recording) -> Option<Remark> {
    let turn_deg = rules::turn_deg(demonstration, attempt);
    (!rules::is_turned_enough(turn_deg)).then(|| {
        let turn = turn_text(turn_deg);
        let text = format!("The board is turned {turn} from the demonstration's. The duel turns it by at least {MIN_TURN_DEG}°, so that tracing cannot succeed.");
        warning("board_turn", text)
    })
}

pub fn same_start(demonstration: &Recording, attempt: &Recording) -> Option<Remark> {
    // Some formats store the start as `f32`, and a pairing may mix formats.
    let [shown, [x, y]] = [demonstration, attempt].map(|it| it.pen_start_px().map(|px| px as f32));
    (shown == [x, y]).then(|| {
        let text = format!("The pen starts at ({x}, {y}), as in the demonstration. The duel starts it somewhere else.");
        warning("pen_start", text)
    })
}

pub fn blank_target(target: &Target) -> Option<Remark> {
    (target.pixel_count() == 0).then(|| {
        warning(
            "blank_demonstration",
            "The demonstration leaves no ink, so no attempt can succeed.".into(),
        )
    })
}

pub fn recorded_pen(drawing: &Drawing) -> Option<Remark> {
    let (step, [[file_x, file_y], [x, y]]) = drawing.first_pen_mismatch()?;
    let text = format!(
        "After step {step} the file has the pen at ({file_x:.1}, {file_y:.1}), but the actions put it at ({x:.1}, {y:.1}). The replay follows the actions."
    );
    Some(warning("recorded_pen", text))
}

pub fn stored_picture(demonstration: &Recording) -> Option<Remark> {
    let FinalInk::Picture(picture) = demonstration.final_ink() else { return None };
    let all = demonstration.actions().len();
    let is_replay_of = |steps| demonstration.replay(steps).canvas.ink() == picture;
    (!is_replay_of(all) && !is_replay_of(all.saturating_sub(1))).then(|| {
        let text = "The stored drawing is not the one that its actions make. The stored one is the target.";
        warning("stored_drawing", text.into())
    })
}
