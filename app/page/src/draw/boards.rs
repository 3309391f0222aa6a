//! The two turned boards and the upright overlay, from the judge's own pixels.

use leptos::prelude::*;
use protocol::draw::{Board, Frame, Side};
use sim_core::draw::{CANVAS_PX, Run};

use super::palette::{FAR_PX, Palette, css};
use super::replay::Replay;
use crate::parts::panels::Panel;
use crate::parts::pixels::{Picture, Pixels, Rgba};
use crate::theme::Theme;

const SIDE_PX: usize = CANVAS_PX as usize;
const PEN_RADIUS_PX: f64 = 15.0;

#[component]
pub fn Boards(replay: Replay, #[prop(optional)] without_overlay: bool) -> impl IntoView {
    let (demonstration, attempt) =
        replay.scene.with_value(|it| (it.demonstration.clone(), it.attempt.clone()));
    let has_overlay = demonstration.is_some() && !without_overlay;
    let is_comparison = demonstration.is_some() && attempt.is_some();
    let panels = [
        demonstration.map(|board| {
            ("Demonstration", turn_note(&board), turned_board(replay, board, Side::Demonstration))
        }),
        attempt.map(|board| {
            ("Attempt", turn_note(&board), turned_board(replay, board, Side::Attempt))
        }),
        has_overlay.then(|| {
            (
                if is_comparison { "Overlay" } else { "Target" },
                "upright".into(),
                overlay(replay, is_comparison),
            )
        }),
    ];
    let panel =
        |(name, note, content): (_, String, _)| Panel { name, note: note.into_any(), content };
    crate::parts::panels::panels(panels.into_iter().flatten().map(panel).collect())
}

pub(super) fn turn_note(board: &Board) -> String {
    match board.angle_rad.to_degrees() {
        0.0 => "not turned".into(),
        deg => {
            format!("{:.1}° {}", deg.abs(), if deg > 0.0 { "clockwise" } else { "anticlockwise" })
        }
    }
}

/// The 350 px board, whose red edge is a policy's only cue to its turn.
fn backdrop(angle_rad: f64) -> impl IntoView {
    view! {
        <svg viewBox="0 0 512 512" aria-hidden="true">
            <g transform=format!("rotate({:.3} 256 256)", angle_rad.to_degrees())>
                <path class="guides" d="M81 81l350 350m0-350L81 431M256 81v350M81 256h350" />
                <path class="edges" d="M81 81v350h350V81" />
                <path class="red-edge" d="M81 81h350" />
            </g>
        </svg>
    }
}

pub(super) fn turned_board(replay: Replay, board: Board, side: Side) -> AnyView {
    let Board { angle_rad, pen_track, final_ink } = board;
    let paint = move |picture: &mut Picture| {
        let palette = Palette::of(picture.is_dark);
        // The whole demonstration is known from the start, as it is to a policy.
        if side == Side::Demonstration {
            fill(picture, &final_ink, palette.ghost);
        }
        replay.frame.with(|frame| match side {
            Side::Demonstration => fill(picture, &frame.demonstration_ink, palette.ink),
            Side::Attempt => fill(picture, &frame.attempt_ink, palette.ink),
        });
    };
    let pen = Memo::new(move |_| {
        let position = replay.player.position.get().min((pen_track.len() - 1) as f64);
        let ((from, _), (to, is_down)) =
            (pen_track[position as usize], pen_track[position.ceil() as usize]);
        let at = [0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * position.fract());
        // A pen that has left the canvas waits at its edge, where it can still be seen.
        let shown = at.map(|px| px.clamp(0.0, f64::from(CANVAS_PX)));
        (shown, is_down, shown != at)
    });
    let label = match side {
        Side::Demonstration => "The demonstration, replayed on its turned board",
        Side::Attempt => "The attempt, replayed on its turned board",
    };
    view! {
        <div class="board" role="img" aria-label=label>
            {backdrop(angle_rad)}
            <Pixels side_px=SIDE_PX paint />
            <svg viewBox="0 0 512 512" aria-hidden="true">
                <circle
                    class=move || match pen.get() {
                        (_, _, true) => "pen away",
                        (_, true, _) => "pen down",
                        _ => "pen",
                    }
                    r=PEN_RADIUS_PX
                    cx=move || format!("{:.1}", pen.get().0[0])
                    cy=move || format!("{:.1}", pen.get().0[1])
                />
            </svg>
        </div>
    }
    .into_any()
}

fn fill(picture: &mut Picture, runs: &[Run], colour: Rgba) {
    for run in runs {
        picture.row(run.y as usize)[run.left as usize..=run.right as usize].fill(colour);
    }
}

pub(super) fn overlay(replay: Replay, is_comparison: bool) -> AnyView {
    let paint =
        move |picture: &mut Picture| replay.frame.with(|frame| paint_overlay(picture, frame));
    view! {
        <div class="board" role="img" aria-label="The strokes turned upright, coloured by their distance from the other drawing">
            {backdrop(0.0)}
            <Pixels side_px=SIDE_PX paint />
        </div>
        {is_comparison.then(legend)}
    }
    .into_any()
}

fn paint_overlay(picture: &mut Picture, frame: &Frame) {
    let palette = Palette::of(picture.is_dark);
    for (pixels, ramp, is_hatched) in
        [(&frame.missed, palette.missed, true), (&frame.stray, palette.stray, false)]
    {
        for pixel in pixels {
            let (x, y) = (usize::from(pixel.x), usize::from(pixel.y));
            let mut colour =
                if pixel.distance_px == 0.0 { palette.matched } else { ramp.at(pixel.distance_px) };
            // Hatching tells missed from stray without colour.
            if is_hatched && pixel.distance_px > 0.0 && (x + y) % 7 < 2 {
                colour[3] = 90;
            }
            picture.row(y)[x] = colour;
        }
    }
}

fn legend() -> impl IntoView {
    let theme = Theme::current();
    let palette = move || Palette::of(theme.is_dark());
    let scale = format!("0–{FAR_PX} px");
    view! {
        <ul class="legend">
            <li><i style=move || format!("background:{}", css(palette().matched))></i>"both"</li>
            <li><i class="ramp hatched" style=move || format!("background:{}", palette().missed.css_gradient())></i>"undrawn"</li>
            <li><i class="ramp" style=move || format!("background:{}", palette().stray.css_gradient())></i>"stray"</li>
            <li class="muted">{scale}</li>
        </ul>
    }
}
