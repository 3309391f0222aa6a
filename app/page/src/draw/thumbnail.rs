use std::fmt::Write;
use std::sync::Arc;

use leptos::prelude::*;
use protocol::Row;
use protocol::draw::Thumbnail;

use super::palette::{FAR_PX, Palette, css};
use crate::theme::Theme;

/// The overlay at the best moment, in small.
pub fn thumbnail(row: Arc<Row>) -> impl IntoView {
    let is_scored = row.part.episode.as_ref().is_some_and(|result| result.score().is_some());
    small_picture(row.thumbnail.clone(), is_scored)
}

/// It is SVG, since each canvas is a layer, and a page of those is slow to put together.
pub fn small_picture(thumbnail: Option<Thumbnail>, is_scored: bool) -> AnyView {
    let theme = Theme::current();
    let picture = move |thumbnail: Thumbnail| {
        let drawing = move || {
            let palette = Palette::of(theme.is_dark());
            let missed = if is_scored { palette.missed.at(FAR_PX / 3.0) } else { palette.matched };
            let inks = [
                ([true, false], missed),
                ([false, true], palette.stray.at(FAR_PX / 2.0)),
                ([true, true], palette.matched),
            ];
            inks.map(|(layers, ink)| {
                format!(r#"<path fill="{}" d="{}"/>"#, css(ink), outline(&thumbnail, layers))
            })
            .concat()
        };
        // It holds only numbers of our own.
        view! { <svg viewBox=format!("0 0 {0} {0}", Thumbnail::SIDE_PX) aria-hidden="true" inner_html=drawing></svg> }
    };
    view! { <span class="thumbnail">{thumbnail.map(picture)}</span> }.into_any()
}

/// A rectangle for each stretch of a row that has just these layers.
fn outline(thumbnail: &Thumbnail, layers: [bool; 2]) -> String {
    let mut path = String::new();
    for y in 0..Thumbnail::SIDE_PX {
        let mut start = None;
        for x in 0..=Thumbnail::SIDE_PX {
            if x < Thumbnail::SIDE_PX && thumbnail.layers_at(x, y) == layers {
                start.get_or_insert(x);
            } else if let Some(start) = start.take() {
                _ = write!(path, "M{start} {y}H{x}v1H{start}z");
            }
        }
    }
    path
}
