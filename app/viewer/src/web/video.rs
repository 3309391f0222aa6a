//! A replay as a video, made frame by frame, so that a slow machine gets the same one as a fast.

use std::cell::RefCell;
use std::rc::Rc;

use js_sys::{JSON, Object, Promise, Reflect};
use render::Vec2;
use viewer_protocol::Event;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::HtmlCanvasElement;

use super::{redraw, tell, webm, window, with};

const FRAMES_PER_SEC: u32 = 30;
/// The last frame stays, so that the result can be seen.
const REST_MS: f64 = 500.0;
const HEIGHT_PX: u32 = 720;
const MAX_QUEUED_FRAMES: u32 = 4;

// web-sys has WebCodecs only among its unstable bindings.
#[wasm_bindgen]
extern "C" {
    type VideoEncoder;
    #[wasm_bindgen(constructor, catch)]
    fn new(callbacks: &Object) -> Result<VideoEncoder, JsValue>;
    #[wasm_bindgen(method, catch)]
    fn configure(this: &VideoEncoder, settings: &JsValue) -> Result<(), JsValue>;
    #[wasm_bindgen(method, catch)]
    fn encode(this: &VideoEncoder, frame: &VideoFrame, options: &JsValue) -> Result<(), JsValue>;
    #[wasm_bindgen(method, getter, js_name = encodeQueueSize)]
    fn queued(this: &VideoEncoder) -> u32;
    #[wasm_bindgen(method)]
    fn flush(this: &VideoEncoder) -> Promise;
    #[wasm_bindgen(method, catch)]
    fn close(this: &VideoEncoder) -> Result<(), JsValue>;

    type VideoFrame;
    #[wasm_bindgen(constructor, catch)]
    fn new(canvas: &HtmlCanvasElement, options: &JsValue) -> Result<VideoFrame, JsValue>;
    #[wasm_bindgen(method)]
    fn close(this: &VideoFrame);

    type Chunk;
    #[wasm_bindgen(method, getter, js_name = type)]
    fn kind(this: &Chunk) -> String;
    #[wasm_bindgen(method, getter)]
    fn timestamp(this: &Chunk) -> f64;
    #[wasm_bindgen(method, getter, js_name = byteLength)]
    fn length(this: &Chunk) -> usize;
    #[wasm_bindgen(method, js_name = copyTo)]
    fn copy_to(this: &Chunk, bytes: &mut [u8]);
}

/// The bytes of a WebM file, or none if it was cancelled.
#[wasm_bindgen]
pub async fn video(last_state: f64, states_per_sec: f64) -> Result<Vec<u8>, JsValue> {
    let frames = Rc::new(RefCell::new(Vec::new()));
    let kept = Rc::clone(&frames);
    let keep = Closure::<dyn Fn(Chunk)>::new(move |chunk: Chunk| {
        let mut bytes = vec![0; chunk.length()];
        chunk.copy_to(&mut bytes);
        kept.borrow_mut().push(webm::Frame {
            time_ms: (chunk.timestamp() / 1000.0) as u64,
            is_key: chunk.kind() == "key",
            bytes,
        });
    });
    // An error closes the encoder, and so shows in the next call.
    let (callbacks, ignore) = (Object::new(), Closure::<dyn Fn()>::new(|| {}));
    Reflect::set(&callbacks, &"output".into(), keep.as_ref())?;
    Reflect::set(&callbacks, &"error".into(), ignore.as_ref())?;
    let encoder = VideoEncoder::new(&callbacks).map_err(|_| {
        JsError::new("this browser has no video encoder, or the page is not on https")
    })?;

    let (own, width_px) = with(|viewer| {
        viewer.recordings += 1;
        (
            *viewer.recording.insert(viewer.recordings),
            if viewer.stage.view_count() > 1 { 1920 } else { 1280 },
        )
    });
    let count = (last_state / states_per_sec * f64::from(FRAMES_PER_SEC)).ceil() as u32 + 1;
    let moments = (0..count).map(|frame| {
        (f64::from(frame) * states_per_sec / f64::from(FRAMES_PER_SEC)).min(last_state)
    });
    let is_whole = encode_all(&encoder, own, width_px, moments).await;
    _ = encoder.close();
    with(|viewer| viewer.recording.take_if(|recording| *recording == own));
    redraw();
    let duration_ms = f64::from(count) * 1000.0 / f64::from(FRAMES_PER_SEC) + REST_MS;
    Ok(if is_whole? {
        webm::file(&frames.borrow(), [width_px, HEIGHT_PX], duration_ms)
    } else {
        Vec::new()
    })
}

#[wasm_bindgen]
pub fn cancel_video() {
    with(|viewer| viewer.recording = None);
}

async fn encode_all(
    encoder: &VideoEncoder,
    own: u32,
    width_px: u32,
    moments: impl ExactSizeIterator<Item = f64>,
) -> Result<bool, JsValue> {
    let settings = format!(
        r#"{{"codec":"vp8","width":{width_px},"height":{HEIGHT_PX},"bitrate":6000000,"framerate":{FRAMES_PER_SEC}}}"#
    );
    encoder.configure(&JSON::parse(&settings)?)?;
    let count = moments.len() as f64;
    for (moment, number) in moments.zip(0u32..) {
        if with(|viewer| viewer.recording != Some(own)) {
            return Ok(false);
        }
        let canvas = with(|viewer| {
            let shown = std::mem::replace(&mut viewer.stage.moment, moment);
            let is_drawn = viewer.draw(Vec2::new(width_px as f32, HEIGHT_PX as f32), 1.4);
            viewer.stage.moment = shown;
            viewer.gpu.as_ref().filter(|_| is_drawn).map(|gpu| gpu.canvas.clone())
        });
        let time_us = u64::from(number) * 1_000_000 / u64::from(FRAMES_PER_SEC);
        let options = JSON::parse(&format!(
            r#"{{"timestamp":{time_us},"alpha":"discard","keyFrame":{}}}"#,
            number % FRAMES_PER_SEC == 0
        ))?;
        let frame = VideoFrame::new(
            &canvas.ok_or_else(|| JsError::new("the graphics device was lost"))?,
            &options,
        )?;
        let queued = encoder.encode(&frame, &options);
        frame.close();
        queued?;
        tell(&Event::Recorded(f64::from(number) / count));
        while pause().await.is_ok() && encoder.queued() > MAX_QUEUED_FRAMES {}
    }
    JsFuture::from(encoder.flush()).await.map(|_| true)
}

fn pause() -> JsFuture {
    Promise::new(&mut |resolve, _| _ = window().set_timeout_with_callback(&resolve)).into()
}
