//! A video that keeps to the player.

use leptos::prelude::*;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::HtmlVideoElement;

use super::player::Player;

/// A playing clip is put right only once it is this far off, since a seek makes it stutter.
const DRIFT_SECS: f64 = 0.25;

/// For an effect. A step of the timeline is a frame.
pub fn follow(player: Player, video: &HtmlVideoElement, duration_secs: f64) -> Option<()> {
    (duration_secs > 0.0).then_some(())?;
    let frame_secs = 1.0 / player.timeline.steps_per_sec;
    // The middle of a frame, since its start may round to the one before. A short clip holds its last.
    let wanted_secs = (player.position.get() + 0.5) * frame_secs;
    let should_play = player.is_playing.get() && wanted_secs < duration_secs - frame_secs;
    let wanted_secs = wanted_secs.min(duration_secs - frame_secs / 2.0);
    video.set_playback_rate(player.speed());
    let slack_secs =
        if should_play { DRIFT_SECS * player.speed().max(1.0) } else { frame_secs / 4.0 };
    if (video.current_time() - wanted_secs).abs() > slack_secs {
        video.set_current_time(wanted_secs);
    }
    match (should_play, video.paused()) {
        // A pause before playing has begun rejects the promise, which is no error.
        (true, true) => {
            spawn_local(futures::FutureExt::map(JsFuture::from(video.play().ok()?), drop))
        }
        (false, false) => video.pause().ok()?,
        _ => {}
    }
    Some(())
}
