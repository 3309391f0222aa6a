//! The one player: a cursor on a timeline of steps, which replays and plots all follow.

use std::time::Duration;

use audit::words::thousands;
use leptos::html;
use leptos::prelude::*;
use web_sys::PointerEvent;

use super::icon::{self, Icon};
use crate::browser::{now_ms, on_shortcut};
use crate::route::Router;

const SPEEDS: [f64; 6] = [0.25, 0.5, 1.0, 2.0, 4.0, 8.0];
const NORMAL_SPEED: usize = 2;
/// A looping replay rests on its last step, so that the result can be seen.
const LOOP_REST_MS: f64 = 1500.0;
/// Browsers limit how often the address may change.
const ADDRESS_DELAY: Duration = Duration::from_millis(200);

#[derive(Clone, Copy)]
pub struct Timeline {
    /// What a step is called, such as "Step" or "Frame".
    pub noun: &'static str,
    pub last_step: usize,
    pub steps_per_sec: f64,
    pub decisive_step: Option<usize>,
}

#[derive(Clone, Copy)]
pub struct Player {
    pub timeline: Timeline,
    /// In steps, and between two while playing.
    pub position: RwSignal<f64>,
    /// The last step completed.
    pub step: Memo<usize>,
    pub is_playing: RwSignal<bool>,
    pub is_looping: RwSignal<bool>,
    speed: RwSignal<usize>,
    /// How many steps one press moves.
    stride: isize,
    /// While the cursor is where the page put it, Play means "from the start".
    is_untouched: RwSignal<bool>,
}

impl Player {
    /// Paused at `start`, or else at the deciding moment, or else at the end.
    pub fn new(timeline: Timeline, start: Option<usize>) -> Self {
        let first = start.or(timeline.decisive_step).unwrap_or(usize::MAX).min(timeline.last_step);
        let position = RwSignal::new(first as f64);
        let player = Self {
            timeline,
            position,
            step: Memo::new(move |_| position.get() as usize),
            is_playing: RwSignal::new(false),
            is_looping: RwSignal::new(false),
            speed: RwSignal::new(NORMAL_SPEED),
            stride: 1,
            is_untouched: RwSignal::new(start.is_none()),
        };
        let frame = StoredValue::new(None::<AnimationFrameRequestHandle>);
        let stop = move || _ = frame.try_get_value().flatten().map(|frame| frame.cancel());
        Effect::new(move |_| {
            stop();
            if player.is_playing.get() {
                player.schedule(frame, now_ms(), 0.0);
            }
        });
        on_cleanup(stop);
        player
    }

    pub fn with_stride(self, stride: isize) -> Self {
        Self { stride, ..self }
    }

    fn schedule(
        self,
        frame: StoredValue<Option<AnimationFrameRequestHandle>>,
        last_ms: f64,
        rested_ms: f64,
    ) {
        let advance = move || {
            if self.is_playing.try_get_untracked() != Some(true) {
                return;
            }
            // A hidden tab gets no frames, and should not leap ahead on its return.
            let now_ms = now_ms();
            let passed_ms = (now_ms - last_ms).min(250.0);
            let (position, end) = (self.position.get_untracked(), self.timeline.last_step as f64);
            let mut rested_ms = rested_ms + passed_ms;
            if position < end {
                let steps_per_ms =
                    self.timeline.steps_per_sec * SPEEDS[self.speed.get_untracked()] / 1000.0;
                self.position.set((position + passed_ms * steps_per_ms).min(end));
                rested_ms = 0.0;
            } else if !self.is_looping.get_untracked() {
                return self.is_playing.set(false);
            } else if rested_ms >= LOOP_REST_MS {
                self.position.set(0.0);
            }
            self.schedule(frame, now_ms, rested_ms);
        };
        frame.set_value(request_animation_frame_with_handle(advance).ok());
    }

    pub fn seek(self, step: usize) {
        self.is_untouched.set(false);
        self.is_playing.set(false);
        self.position.set(step.min(self.timeline.last_step) as f64);
    }

    /// Follows a press or a drag across an element that spans the timeline.
    pub fn scrub(self, area: NodeRef<html::Div>, event: &PointerEvent) {
        let Some(area) = area.get().filter(|_| event.buttons() == 1) else { return };
        let bounds = area.get_bounding_client_rect();
        _ = area.set_pointer_capture(event.pointer_id());
        let share = (f64::from(event.client_x()) - bounds.left()) / bounds.width();
        self.seek((share * self.timeline.last_step as f64).round() as usize);
    }

    fn skip(self, steps: isize) {
        self.seek(self.step.get_untracked().saturating_add_signed(steps * self.stride));
    }

    pub fn toggle(self) {
        if self.is_playing.get_untracked() {
            return self.skip(0);
        }
        if self.is_untouched.get_untracked() || self.step.get_untracked() == self.timeline.last_step
        {
            self.seek(0);
        }
        self.is_playing.set(true);
    }

    pub fn speed(self) -> f64 {
        SPEEDS[self.speed.get()]
    }

    pub fn change_speed(self, notches: isize) {
        self.speed
            .update(|speed| *speed = speed.saturating_add_signed(notches).min(SPEEDS.len() - 1));
    }

    fn seek_decisive(self) {
        self.timeline.decisive_step.into_iter().for_each(|step| self.seek(step));
    }

    /// Makes this the page's player: it takes the keys, and keeps its step in the address as `t`.
    pub fn take_over_page(self) {
        on_shortcut(move |event| {
            let stride = if event.shift_key() { 10 } else { 1 };
            match event.key().as_str() {
                " " => self.toggle(),
                "ArrowLeft" => self.skip(-stride),
                "ArrowRight" => self.skip(stride),
                "Home" => self.seek(0),
                "End" => self.seek(usize::MAX),
                "d" | "D" => self.seek_decisive(),
                "l" | "L" => self.is_looping.update(|on| *on = !*on),
                "-" => self.change_speed(-1),
                "+" | "=" => self.change_speed(1),
                _ => return false,
            }
            true
        });

        let router = Router::current();
        let written = StoredValue::new(router.route_untracked().number("t"));
        Effect::new(move |_| {
            if self.is_playing.get() || self.is_untouched.get() {
                return;
            }
            let step = self.step.get();
            let write = move || {
                written.set_value(Some(step));
                router.amend(|route| route.with("t", step));
            };
            let timer = set_timeout_with_handle(write, ADDRESS_DELAY);
            on_cleanup(move || _ = timer.map(|timer| timer.clear()));
        });
        // A link to another moment of the same replay changes nothing else in the address.
        Effect::new(move |_| {
            if let Some(step) =
                router.route().number("t").filter(|&step| Some(step) != written.get_value())
            {
                written.set_value(Some(step));
                self.seek(step);
            }
        });
    }
}

#[component]
pub fn PlayButton(player: Player) -> impl IntoView {
    let label = move || if player.is_playing.get() { "Pause" } else { "Play" };
    view! {
        <button class="primary square play" aria-label=label title=label on:click=move |_| player.toggle()>
            {move || view! { <Icon path=if player.is_playing.get() { icon::PAUSE } else { icon::PLAY } /> }}
        </button>
    }
}

#[component]
pub fn Scrubber(player: Player) -> impl IntoView {
    let last_step = player.timeline.last_step;
    view! {
        <input
            class="scrubber"
            type="range"
            aria-label=player.timeline.noun
            min="0"
            max=last_step
            prop:value=move || player.step.get()
            style=move || format!("--played:{:.2}%", 100.0 * player.step.get() as f64 / last_step.max(1) as f64)
            on:input=move |event| player.seek(event_target_value(&event).parse().unwrap_or(0))
        />
    }
}

#[component]
pub fn Controls(player: Player, decisive_label: &'static str) -> impl IntoView {
    let Timeline { noun, last_step, steps_per_sec, decisive_step } = player.timeline;
    let skip_button = move |steps, label: &'static str, path| {
        view! {
            <button class="quiet square" aria-label=label title=label on:click=move |_| player.skip(steps)>
                <Icon path />
            </button>
        }
    };
    let speed_option = move |index: usize| {
        view! { <option value=index prop:selected=move || player.speed.get() == index>{format!("{}×", SPEEDS[index])}</option> }
    };
    // A button clicked with the mouse does not take the focus, so that Space still plays.
    let keep_focus = |event: web_sys::MouseEvent| {
        if event_target::<web_sys::Element>(&event).closest("button").is_ok_and(|it| it.is_some()) {
            event.prevent_default();
        }
    };
    view! {
        <div class="controls" role="group" aria-label="Player" on:mousedown=keep_focus>
            {skip_button(-1, "One step back", icon::STEP_BACK)}
            <PlayButton player />
            {skip_button(1, "One step on", icon::STEP_FORWARD)}
            <span class="clock">
                {noun} " " <b id="step">{move || thousands(player.step.get())}</b> " of " {thousands(last_step)}
                <span class="muted wide-only">{move || format!(" · {:.1} s", player.step.get() as f64 / steps_per_sec)}</span>
            </span>
            {decisive_step.map(|_| view! {
                <button class="decisive" title="Jump to the deciding moment (D)" on:click=move |_| player.seek_decisive()>
                    <Icon path=icon::FLAG />{decisive_label}
                </button>
            })}
            <select aria-label="Speed" on:change=move |event| player.speed.set(event_target_value(&event).parse().unwrap_or(NORMAL_SPEED))>
                {(0..SPEEDS.len()).map(speed_option).collect_view()}
            </select>
            <button
                class="quiet square"
                aria-label="Loop"
                title="Loop (L)"
                aria-pressed=move || player.is_looping.get().to_string()
                on:click=move |_| player.is_looping.update(|on| *on = !*on)
            >
                <Icon path=icon::LOOP />
            </button>
        </div>
    }
}
