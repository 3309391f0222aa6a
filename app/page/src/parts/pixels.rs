//! A canvas that is painted pixel by pixel.

use leptos::html;
use leptos::prelude::*;
use wasm_bindgen::{Clamped, JsCast};
use web_sys::{CanvasRenderingContext2d, ImageData};

use crate::theme::Theme;

pub type Rgba = [u8; 4];

pub struct Picture {
    side_px: usize,
    pixels: Vec<Rgba>,
    pub is_dark: bool,
}

impl Picture {
    pub fn row(&mut self, y: usize) -> &mut [Rgba] {
        &mut self.pixels[y * self.side_px..][..self.side_px]
    }

    /// From red, green and blue bytes, top row first.
    pub fn fill_with_rgb(&mut self, rgb: &[u8]) {
        self.pixels
            .iter_mut()
            .zip(rgb.as_chunks().0)
            .for_each(|(pixel, &[red, green, blue])| *pixel = [red, green, blue, 255]);
    }
}

/// `paint` starts from a clear picture, and runs again when a signal that it reads changes.
#[component]
pub fn Pixels(
    side_px: usize,
    #[prop(optional)] height_px: Option<usize>,
    paint: impl Fn(&mut Picture) + 'static,
) -> impl IntoView {
    let height_px = height_px.unwrap_or(side_px);
    let (canvas, theme) = (NodeRef::<html::Canvas>::new(), Theme::current());
    Effect::new(move |_| {
        // This keeps the pixels in memory, where they are painted, and not in a texture.
        let options = js_sys::JSON::parse(r#"{"willReadFrequently":true}"#).ok()?;
        let context: CanvasRenderingContext2d =
            canvas.get()?.get_context_with_context_options("2d", &options).ok()??.unchecked_into();
        let mut picture = Picture {
            side_px,
            pixels: vec![[0; 4]; side_px * height_px],
            is_dark: theme.is_dark(),
        };
        paint(&mut picture);
        let image = ImageData::new_with_u8_clamped_array(
            Clamped(picture.pixels.as_flattened()),
            side_px as u32,
        );
        context.put_image_data(&image.ok()?, 0.0, 0.0).ok()
    });
    view! { <canvas node_ref=canvas width=side_px height=height_px aria-hidden="true"></canvas> }
}
