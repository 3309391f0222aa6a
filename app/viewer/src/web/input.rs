//! The mouse, fingers and keys, as gestures.

use std::cell::RefCell;
use std::rc::Rc;

use gloo_events::{EventListener, EventListenerOptions};
use render::Vec2;
use viewer_protocol::{Event, Viewpoint};
use wasm_bindgen::JsCast;
use web_sys::{Element, KeyboardEvent, MouseEvent, PointerEvent, WheelEvent};

use super::{change, size_px, tell, with};
use crate::{Gesture, Stage};

/// A press that moves less is a click.
const CLICK_PX: f32 = 5.0;
const KEY_STRIDE: f32 = 0.05;
const KEY_ZOOM: f32 = 1.2;

#[derive(Default)]
struct Pointers {
    /// The id of each that is down, and where it is.
    down: Vec<(i32, Vec2)>,
    travelled_px: f32,
}

pub fn listen(host: &Element) -> Vec<EventListener> {
    let pointers = Rc::new(RefCell::new(Pointers::default()));
    let names = [
        "pointerdown",
        "pointermove",
        "pointerup",
        "pointercancel",
        "wheel",
        "keydown",
        "mousedown",
        "contextmenu",
    ];
    let listen = |name| {
        let (element, pointers) = (host.clone(), Rc::clone(&pointers));
        EventListener::new_with_options(
            host,
            name,
            EventListenerOptions::enable_prevent_default(),
            move |event| match name {
                "wheel" => on_wheel(event.unchecked_ref(), &element),
                "keydown" => on_key(event.unchecked_ref()),
                // A click does not take the focus, so that the arrows still step through time.
                "mousedown" | "contextmenu" => event.prevent_default(),
                _ => pointers.borrow_mut().on(name, event.unchecked_ref(), &element),
            },
        )
    };
    names.map(listen).into()
}

fn aim(how: impl FnOnce(&mut Stage)) {
    change(how);
    tell(&Event::Aimed(with(|viewer| viewer.stage.viewpoint().clone())));
}

fn point_px(event: &MouseEvent, host: &Element) -> Vec2 {
    let bounds = host.get_bounding_client_rect();
    Vec2::new(
        event.client_x() as f32 - bounds.left() as f32,
        event.client_y() as f32 - bounds.top() as f32,
    )
}

/// The size of one of the views that stand side by side.
fn view_px(host: &Element) -> Vec2 {
    size_px(host) / Vec2::new(with(|viewer| viewer.stage.view_count().max(1)) as f32, 1.0)
}

fn from_middle(point_px: Vec2, host: &Element) -> Vec2 {
    let view_px = view_px(host);
    (point_px % view_px - view_px / 2.0) / view_px.min_element()
}

impl Pointers {
    fn on(&mut self, name: &str, event: &PointerEvent, host: &Element) {
        let at_px = point_px(event, host);
        match (name, self.down.iter().position(|(id, _)| *id == event.pointer_id())) {
            ("pointerdown", None) => {
                _ = host.set_pointer_capture(event.pointer_id());
                self.travelled_px =
                    if self.down.is_empty() && event.button() == 0 { 0.0 } else { CLICK_PX };
                self.down.push((event.pointer_id(), at_px));
            }
            ("pointermove", Some(moved)) => {
                let from_px = std::mem::replace(&mut self.down[moved].1, at_px);
                self.travelled_px += from_px.distance(at_px);
                let drag = (at_px - from_px) / view_px(host).min_element();
                let gestures = match self.down[..] {
                    _ if self.travelled_px < CLICK_PX => return,
                    [_] if event.buttons() == 1 && !event.shift_key() => vec![Gesture::Turn(drag)],
                    [_] => vec![Gesture::Pan(drag)],
                    [_, _] => {
                        let [before, after] = [from_px, at_px]
                            .map(|point| point.distance(self.down[1 - moved].1).max(1.0));
                        // Panning would let go of what is followed, and every pinch pans a little.
                        let is_following =
                            with(|viewer| !viewer.stage.viewpoint().follow.is_empty());
                        [Gesture::Zoom(
                            before / after,
                            from_middle(at_px.midpoint(self.down[1 - moved].1), host),
                        )]
                        .into_iter()
                        .chain((!is_following).then_some(Gesture::Pan(drag / 2.0)))
                        .collect()
                    }
                    _ => return,
                };
                aim(|stage| gestures.into_iter().for_each(|gesture| stage.apply(gesture)));
            }
            ("pointerup" | "pointercancel", Some(lifted)) => {
                self.down.remove(lifted);
                if name == "pointerup" && self.travelled_px < CLICK_PX {
                    change(|stage| stage.pick_at(at_px, size_px(host)));
                }
            }
            _ => {}
        }
    }
}

fn on_wheel(event: &WheelEvent, host: &Element) {
    event.prevent_default();
    let towards = from_middle(point_px(event, host), host);
    // A touchpad's pinch comes as small turns of the wheel with Ctrl.
    let rate = if event.delta_mode() != WheelEvent::DOM_DELTA_PIXEL {
        0.04
    } else if event.ctrl_key() {
        0.01
    } else {
        0.0012
    };
    aim(|stage| {
        stage.apply(Gesture::Zoom((event.delta_y() as f32 * rate).clamp(-0.4, 0.4).exp(), towards))
    });
}

fn on_key(event: &KeyboardEvent) {
    let drag = |by: Vec2| {
        aim(|stage| {
            stage.apply(if event.shift_key() { Gesture::Pan } else { Gesture::Turn }(
                by * KEY_STRIDE,
            ))
        })
    };
    match event.key().as_str() {
        _ if event.ctrl_key() || event.meta_key() || event.alt_key() => return,
        "ArrowLeft" => drag(Vec2::X),
        "ArrowRight" => drag(Vec2::NEG_X),
        "ArrowUp" => drag(Vec2::Y),
        "ArrowDown" => drag(Vec2::NEG_Y),
        "+" | "=" => aim(|stage| stage.apply(Gesture::Zoom(1.0 / KEY_ZOOM, Vec2::ZERO))),
        "-" => aim(|stage| stage.apply(Gesture::Zoom(KEY_ZOOM, Vec2::ZERO))),
        "0" => aim(|stage| stage.aim(Viewpoint::default())),
        "Enter" => change(Stage::pick_next),
        _ => return,
    }
    event.prevent_default();
    event.stop_propagation();
}
