//! What the page calls. There is one viewer, and one device, however many replays are opened.

mod gpu;
mod input;
mod pace;
mod video;
mod webm;

use std::cell::RefCell;

use gloo_events::EventListener;
use js_sys::{Function, Promise, Uint8Array};
use render::Vec2;
use viewer_protocol::{Command, Event, Picked, Tag, decode, encode};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{Element, ResizeObserver, Window};

use crate::Stage;
use gpu::Gpu;
use pace::{Pace, STILL_MS};

/// A device that is lost this often, each time soon after it was made, is given up on.
const MAX_QUICK_LOSSES: usize = 3;
const QUICK_LOSS_MS: f64 = 5000.0;

thread_local! {
    static VIEWER: RefCell<Viewer> = RefCell::default();
    static SHARPEN: Closure<dyn Fn()> = Closure::new(sharpen);
}

#[derive(Default)]
struct Viewer {
    stage: Stage,
    host: Option<Host>,
    gpu: Option<Gpu>,
    is_starting: bool,
    has_changed: bool,
    is_frame_due: bool,
    pace: Pace,
    /// The timer that will replace a coarse frame.
    sharpening: Option<i32>,
    /// A number for the video that is being made, which has the canvas to itself.
    recording: Option<u32>,
    recordings: u32,
    quick_losses: usize,
    told_picked: Option<Picked>,
    told_tags: Vec<Tag>,
}

/// The element that the canvas fills.
struct Host {
    element: Element,
    on_event: Function,
    observer: ResizeObserver,
    _on_resize: Closure<dyn Fn()>,
    _listeners: Vec<EventListener>,
}

impl Drop for Host {
    fn drop(&mut self) {
        self.observer.disconnect();
    }
}

fn with<T>(change: impl FnOnce(&mut Viewer) -> T) -> T {
    VIEWER.with_borrow_mut(change)
}

fn window() -> Window {
    web_sys::window().expect_throw("the viewer runs in a page")
}

fn now_ms() -> f64 {
    window().performance().map_or(0.0, |performance| performance.now())
}

/// Starts a device if there is none, which may be done before there is anything to show.
#[wasm_bindgen]
pub fn prepare() {
    if with(|viewer| viewer.gpu.is_none() && !std::mem::replace(&mut viewer.is_starting, true)) {
        spawn_local(start_device());
    }
}

/// `on_event` is given each encoded [`Event`].
#[wasm_bindgen]
pub fn attach(element: Element, on_event: Function) -> Result<(), JsValue> {
    let on_resize = Closure::<dyn Fn()>::new(redraw);
    let observer = ResizeObserver::new(on_resize.as_ref().unchecked_ref())?;
    observer.observe(&element);
    let mut listeners = input::listen(&element);
    // Zooming the page changes the density of pixels, and perhaps not the element's size.
    listeners.push(EventListener::new(&window(), "resize", |_| redraw()));
    with(|viewer| {
        (viewer.stage, viewer.recording, viewer.told_picked) = (Stage::default(), None, None);
        viewer.told_tags.clear();
        viewer.host = Some(Host {
            element,
            on_event,
            observer,
            _on_resize: on_resize,
            _listeners: listeners,
        });
    });
    Ok(())
}

#[wasm_bindgen]
pub fn detach(element: &Element) {
    with(|viewer| {
        if viewer.host.take_if(|host| host.element == *element).is_some() {
            (viewer.stage, viewer.recording) = (Stage::default(), None);
            viewer.gpu.iter().for_each(|gpu| gpu.canvas.remove());
        }
    });
}

#[wasm_bindgen]
pub fn send(command: &[u8]) -> Result<(), JsError> {
    match decode(command)? {
        Command::Show(takes) => {
            let takes = takes.iter().map(|take| decode(take)).collect::<Result<_, _>>()?;
            change(|stage| stage.show(takes));
        }
        Command::Moment(moment) => change(|stage| stage.moment = moment),
        Command::Unpick => change(Stage::unpick),
        Command::Look(look) => change(|stage| stage.set_look(look)),
        Command::Aim(viewpoint) if with(|viewer| *viewer.stage.viewpoint() == viewpoint) => {}
        Command::Aim(viewpoint) => change(|stage| stage.aim(viewpoint)),
    }
    Ok(())
}

/// The present frame as a PNG.
#[wasm_bindgen]
pub async fn picture() -> Result<JsValue, JsValue> {
    // A canvas keeps its picture only until the end of the task that drew it.
    let canvas = with(|viewer| {
        viewer
            .draw_for_host(1.0)
            .then(|| viewer.gpu.as_ref().map(|gpu| gpu.canvas.clone()))
            .flatten()
    });
    let canvas = canvas.ok_or_else(|| JsError::new("there is no picture yet"))?;
    JsFuture::from(Promise::new(&mut |resolve, reject| {
        _ = canvas.to_blob(&resolve).map_err(|error| reject.call1(&JsValue::NULL, &error))
    }))
    .await
}

fn change(change: impl FnOnce(&mut Stage)) {
    with(|viewer| change(&mut viewer.stage));
    redraw();
}

fn tell(event: &Event) {
    if let Some(on_event) = with(|viewer| Some(viewer.host.as_ref()?.on_event.clone())) {
        _ = on_event.call1(&JsValue::NULL, &Uint8Array::from(&encode(event)[..]));
    }
}

/// Nothing is drawn unless this is called.
fn redraw() {
    with(|viewer| viewer.has_changed = true);
    ask_for_frame();
}

fn ask_for_frame() {
    if !with(|viewer| std::mem::replace(&mut viewer.is_frame_due, true)) {
        with(|viewer| viewer.pace.ask(now_ms()));
        await_frame();
    }
}

fn await_frame() {
    _ = window().request_animation_frame(Closure::once_into_js(frame).unchecked_ref());
}

fn frame() {
    if with(|viewer| viewer.has_changed && viewer.gpu.as_ref().is_some_and(Gpu::is_behind)) {
        return await_frame();
    }
    with(|viewer| viewer.is_frame_due = false);
    if !with(|viewer| std::mem::take(&mut viewer.has_changed)) {
        if with(|viewer| viewer.pace.rest()) {
            let timer = SHARPEN.with(|sharpen| {
                window().set_timeout_with_callback_and_timeout_and_arguments_0(
                    sharpen.as_ref().unchecked_ref(),
                    STILL_MS,
                )
            });
            with(|viewer| viewer.sharpening = timer.ok());
        }
        return;
    }
    let scale = with(|viewer| viewer.pace.scale(now_ms()));
    // A player changes the moment within a frame, too late to ask for that same frame.
    ask_for_frame();
    let picked = with(|viewer| {
        viewer
            .sharpening
            .take()
            .into_iter()
            .for_each(|timer| window().clear_timeout_with_handle(timer));

        if viewer.recording.is_none() {
            viewer.draw_for_host(scale);
        }
        if let Some(lost) = viewer.gpu.take_if(|gpu| gpu.is_lost()) {
            viewer.quick_losses =
                if now_ms() - lost.made_ms < QUICK_LOSS_MS { viewer.quick_losses + 1 } else { 0 };
        }
        let picked = Some(viewer.stage.picked()).filter(|picked| *picked != viewer.told_picked);
        viewer.told_picked = picked.clone().unwrap_or(viewer.told_picked.take());
        picked
    });
    picked.into_iter().for_each(|picked| tell(&Event::Picked(picked)));
    let tags = with(|viewer| {
        let tags = viewer
            .stage
            .tags(size_px(&viewer.host.as_ref().filter(|_| viewer.gpu.is_some())?.element));
        (std::mem::replace(&mut viewer.told_tags, tags.clone()) != tags).then_some(tags)
    });
    tags.into_iter().for_each(|tags| tell(&Event::Tagged(tags)));
    if with(|viewer| viewer.host.is_some()) {
        prepare();
    }
}

fn sharpen() {
    with(|viewer| viewer.pace = Pace::default());
    redraw();
}

async fn start_device() {
    let made = match with(|viewer| viewer.quick_losses) {
        MAX_QUICK_LOSSES.. => Err("its device keeps being lost".into()),
        _ => Gpu::new(|| spawn_local(async { redraw() })).await,
    };
    with(|viewer| viewer.is_starting = false);
    match made {
        Ok(gpu) => {
            with(|viewer| viewer.gpu = Some(gpu));
            redraw();
        }
        Err(cause) => {
            with(|viewer| viewer.quick_losses = 0);
            tell(&Event::Failed(cause));
        }
    }
}

impl Viewer {
    fn draw_for_host(&mut self, scale: f32) -> bool {
        let Some((host, gpu)) = self.host.as_ref().zip(self.gpu.as_ref()) else { return false };
        if gpu.canvas.parent_element().as_ref() != Some(&host.element) {
            _ = host.element.append_child(&gpu.canvas);
        }
        let density = window().device_pixel_ratio() as f32 * scale;
        self.draw(size_px(&host.element) * density, density)
    }

    fn draw(&mut self, size_px: Vec2, density: f32) -> bool {
        let views = self.stage.views();
        self.gpu.as_mut().is_some_and(|gpu| {
            !views.is_empty() && gpu.draw(&views, self.stage.background(), size_px, density)
        })
    }
}

/// In CSS pixels.
fn size_px(element: &Element) -> Vec2 {
    let bounds = element.get_bounding_client_rect();
    Vec2::new(bounds.width() as f32, bounds.height() as f32)
}
