//! A device and its canvas. A canvas keeps its first context for good, so each device has its own.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use gloo_events::EventListener;
use render::{Colour, Renderer, Vec2, View};
use wasm_bindgen::JsCast;
use web_sys::{HtmlCanvasElement, WebGl2RenderingContext};
use wgpu::{
    Backends, CurrentSurfaceTexture, Device, Instance, InstanceDescriptor, PollType, Queue,
    RequestAdapterOptions, Surface, SurfaceConfiguration, SurfaceTarget,
};

use super::{now_ms, window};

const IS_WEBGL: bool = cfg!(feature = "webgl");
/// WebGL takes frames however far behind it is, and each holds its buffers until it is done.
const MAX_UNFINISHED_FRAMES: usize = 5;

pub struct Gpu {
    pub canvas: HtmlCanvasElement,
    pub made_ms: f64,
    renderer: Renderer,
    surface: Surface<'static>,
    configuration: SurfaceConfiguration,
    device: Device,
    queue: Queue,
    is_lost: Arc<AtomicBool>,
    frames: u32,
    /// Each unfinished frame holds a clone.
    unfinished: Arc<()>,
    _on_context_lost: EventListener,
}

impl Gpu {
    /// `on_lost` may be called from within any other call.
    pub async fn new(on_lost: fn()) -> Result<Self, String> {
        let canvas =
            window().document().and_then(|document| document.create_element("canvas").ok());
        let canvas: HtmlCanvasElement = canvas.ok_or("there is no canvas")?.unchecked_into();
        let backends = if IS_WEBGL { Backends::GL } else { Backends::BROWSER_WEBGPU };
        let instance = Instance::new(InstanceDescriptor {
            backends,
            ..InstanceDescriptor::new_without_display_handle()
        });
        let surface = instance
            .create_surface(SurfaceTarget::Canvas(canvas.clone()))
            .map_err(|_| "a canvas has no context for it")?;
        let options =
            RequestAdapterOptions { compatible_surface: Some(&surface), ..Default::default() };
        let adapter = instance.request_adapter(&options).await.map_err(|_| "it has no adapter")?;
        let (device, queue) = adapter
            .request_device(&render::device_descriptor(&adapter))
            .await
            .map_err(|_| "it gave no device")?;

        let is_lost = Arc::new(AtomicBool::new(false));
        let flag = Arc::clone(&is_lost);
        let lose = move || {
            flag.store(true, Relaxed);
            on_lost();
        };
        let [on_device, on_error, on_context] = [(); 3].map(|()| lose.clone());
        device.set_device_lost_callback(move |_, _| on_device());
        device.on_uncaptured_error(Arc::new(move |_| on_error()));
        let _on_context_lost =
            EventListener::new(&canvas, "webglcontextlost", move |_| on_context());

        let mut configuration =
            surface.get_default_config(&adapter, 0, 0).ok_or("it cannot draw to a canvas")?;
        configuration.format = configuration.format.remove_srgb_suffix();
        let renderer = Renderer::new(&device, &queue, configuration.format);
        Ok(Self {
            canvas,
            made_ms: now_ms(),
            renderer,
            surface,
            configuration,
            device,
            queue,
            is_lost,
            frames: 0,
            unfinished: Arc::default(),
            _on_context_lost,
        })
    }

    /// WebGL tells of a loss only later, so it is asked.
    pub fn is_lost(&self) -> bool {
        let context = || {
            self.canvas
                .get_context("webgl2")
                .ok()
                .flatten()
                .map(JsCast::unchecked_into::<WebGl2RenderingContext>)
        };
        self.is_lost.load(Relaxed)
            || (IS_WEBGL && context().is_some_and(|context| context.is_context_lost()))
    }

    pub fn is_behind(&self) -> bool {
        _ = self.device.poll(PollType::Poll);
        Arc::strong_count(&self.unfinished) > MAX_UNFINISHED_FRAMES && !self.is_lost()
    }

    /// Whether a frame was drawn.
    pub fn draw(
        &mut self,
        views: &[View],
        background: Colour,
        size_px: Vec2,
        density: f32,
    ) -> bool {
        let shrink =
            (self.device.limits().max_texture_dimension_2d as f32 / size_px.max_element()).min(1.0);
        let [width, height] = (size_px * shrink).round().to_array().map(|side| side as u32);
        if self.is_lost() || (width as usize) < views.len() || height == 0 {
            return false;
        }
        if [width, height] != [self.configuration.width, self.configuration.height] {
            (self.configuration.width, self.configuration.height) = (width, height);
            self.surface.configure(&self.device, &self.configuration);
        }
        let (CurrentSurfaceTexture::Success(frame) | CurrentSurfaceTexture::Suboptimal(frame)) =
            self.surface.get_current_texture()
        else {
            self.is_lost.store(true, Relaxed);
            return false;
        };
        self.renderer.draw(&frame.texture, views, background, density * shrink);
        if IS_WEBGL {
            let token = Arc::clone(&self.unfinished);
            self.queue.on_submitted_work_done(move || drop(token));
        }
        self.queue.present(frame);
        self.frames += 1;
        _ = self.canvas.set_attribute("data-frames", &self.frames.to_string());
        true
    }
}

impl Drop for Gpu {
    fn drop(&mut self) {
        self.canvas.remove();
        self.device.destroy();
    }
}
