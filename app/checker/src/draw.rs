//! Replaying one drawing for the page.

use std::sync::Arc;

use formats::{Content, Drawing, Episode, Item, Role};
use protocol::draw::{Board, Frame, Scene, Side, Subject};
use sim_core::draw::{Judge, PixelDistance, Recording, Run, Target};
use wasm_bindgen::JsError;

/// The subject's episode, set against the visitor's choice of target if there is one.
pub fn episode_of(subject: &Subject) -> Result<Box<Episode>, JsError> {
    let mut episode = decode_episode(&subject.episode)?;
    let Some((other, side)) = &subject.against else { return Ok(episode) };
    let other = decode_episode(other)?;
    let shown = drawing_of(&other)?;
    let (demonstration, whose) = match (side, &shown.role) {
        (_, Role::Demonstration) => (Some(&shown.recording), ""),
        (Side::Attempt, _) => (Some(&shown.recording), "the attempt of "),
        (Side::Demonstration, _) => (shown.demonstration(), "the demonstration of "),
    };
    let mut demonstration_name = format!("{whose}episode {} in {}", other.id, other.origin);
    if let (Side::Demonstration, Role::Attempt { demonstration_name: Some(name), .. }) =
        (side, &shown.role)
    {
        demonstration_name += &format!(", which is {name}");
    }
    let Content::Drawing(drawing) = &mut episode.content else { return Err(not_a_drawing()) };
    drawing.role = match demonstration {
        Some(demonstration) => Role::Attempt {
            demonstration: Arc::clone(demonstration),
            demonstration_name: Some(demonstration_name),
            stopping: drawing.stopping(),
        },
        None => Role::Orphan { demonstration_name },
    };
    drawing.unit = None;
    // The claim was made about another target, so this pairing can neither confirm nor refute it.
    episode.claim = None;
    Ok(episode)
}

fn drawing_of(episode: &Episode) -> Result<&Drawing, JsError> {
    if let Content::Drawing(drawing) = &episode.content {
        Ok(drawing)
    } else {
        Err(not_a_drawing())
    }
}

fn not_a_drawing() -> JsError {
    JsError::new("it is not a drawing")
}

fn decode_episode(bytes: &[u8]) -> Result<Box<Episode>, JsError> {
    match protocol::decode(bytes)? {
        Item::Episode(episode) => Ok(episode),
        _ => Err(JsError::new("only an episode can be replayed")),
    }
}

pub fn scene(episode: Box<Episode>) -> Result<Scene, JsError> {
    let drawing = drawing_of(&episode)?;
    let demonstration = drawing
        .demonstration()
        .map(|shown| board(shown, shown.inked_action_count(), shown.demonstrated_ink().runs()));
    let attempt = attempt_steps(drawing).map(|steps| {
        board(&drawing.recording, steps, drawing.recording.replay(steps).canvas.ink().runs())
    });
    Ok(Scene {
        part: audit::check(&mut Item::Episode(episode), crate::physics::play).part,
        demonstration,
        attempt,
    })
}

fn attempt_steps(drawing: &Drawing) -> Option<usize> {
    let is_attempt = !matches!(drawing.role, Role::Demonstration);
    is_attempt.then(|| drawing.stopping().stop(drawing.recording.actions()).0)
}

fn board(recording: &Recording, steps: usize, final_ink: Vec<Run>) -> Board {
    let is_down =
        [false].into_iter().chain(recording.actions().iter().map(|action| action.pen_down));
    let pen_track = recording.pen_track_px().zip(is_down).take(steps + 1).collect();
    Board { angle_rad: recording.board_angle_rad(), pen_track, final_ink }
}

pub fn frame(episode: &Episode, step: usize) -> Result<Frame, JsError> {
    let drawing = drawing_of(episode)?;
    let (attempt, steps) = (&drawing.recording, attempt_steps(drawing).map(|all| all.min(step)));
    let mut frame = Frame { step, ..Frame::default() };
    let Some(demonstration) = drawing.demonstration() else {
        frame.attempt_ink = attempt.replay(steps.unwrap_or(0)).canvas.ink().runs();
        return Ok(frame);
    };
    frame.demonstration_ink = match step < demonstration.inked_action_count() {
        true => demonstration.replay(step).canvas.ink().runs(),
        false => demonstration.demonstrated_ink().runs(),
    };
    let target = Target::of(demonstration);
    let mut judge = Judge::new(&target, attempt);
    attempt.actions()[..steps.unwrap_or(0)].iter().for_each(|&action| judge.step(action));
    frame.attempt_ink = judge.world().canvas.ink().runs();
    frame.missed = judge.missed_pixels();
    frame.stray = judge.stray_pixels();
    frame.moment = judge.moment();
    if steps.is_none() {
        // With no attempt, nothing of the target is missed.
        frame.missed.iter_mut().for_each(|PixelDistance { distance_px, .. }| *distance_px = 0.0);
    }
    Ok(frame)
}
