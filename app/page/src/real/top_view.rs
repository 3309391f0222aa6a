//! The table from above, as the top camera sees it: the robot is at the top, and y runs right.

use std::fmt::Write;

use audit::real::Details;
use leptos::prelude::*;
use sim_core::real::world::{SHELF_M, TABLE_M};
use sim_core::real::{Goal, Object};
use sim_core::scene::{DVec3, Pose};

use crate::parts::batches::{Build, in_batches};

/// In millimetres.
fn flat(point_m: DVec3) -> [i32; 2] {
    [point_m.y, point_m.x].map(|metres| (1000.0 * metres).round() as i32)
}

/// The objects are where the trial left them, or else at their starts. Targets are outlines.
pub fn top_view(goal: Option<&Goal>, trial: Option<&Details>) -> AnyView {
    let mut drawing = String::new();
    for (class, [low, high]) in [("table", TABLE_M), ("shelf", SHELF_M)] {
        let ([x, y], [width, height]) = (flat(low), flat(high - low));
        _ = write!(
            drawing,
            r#"<rect class="{class}" x="{x}" y="{y}" width="{width}" height="{height}" rx="10"/>"#
        );
    }
    let mut objects = String::new();
    for (at, errand) in goal.iter().flat_map(|goal| &goal.errands).enumerate() {
        let (name, scored) = (errand.object.name(), trial.map(|trial| trial.objects.get(at)));
        // A run may take on fewer objects than its goals have.
        let Some(end) = scored.map_or(Some(errand.start), |scored| Some(scored?.end)) else {
            continue;
        };
        let points = scored.flatten().into_iter().flat_map(|it| &it.trail_mm);
        let trail: String = points
            .map(|(x, y, has_travelled)| {
                format!("{}{y} {x}", if *has_travelled { 'L' } else { 'M' })
            })
            .collect();
        let [[x, y], [to_x, to_y]] = [end, errand.target].map(|pose| flat(pose.position_m));
        _ = write!(
            drawing,
            r#"<path class="trail {name}" d="{trail}"/><path class="tether {name}" d="M{x} {y}L{to_x} {to_y}"/>"#
        );
        drawing += &silhouette("target", errand.object, errand.target);
        objects += &silhouette("object", errand.object, end);
    }
    // It holds only numbers and names of our own.
    view! { <svg class="top-view" viewBox="-555 -311 1100 610" aria-hidden="true" inner_html=drawing + &objects></svg> }.into_any()
}

/// A rounded box along the object's own z, or for the cube along whichever edge lies flattest.
fn silhouette(class: &str, object: Object, pose: Pose) -> String {
    let [side, own_z] = [DVec3::X, DVec3::Z].map(|axis| pose.rotation * axis);
    let is_upright = own_z.z.abs() > 0.8;
    let along = if is_upright { side } else { own_z }.truncate().normalize();
    let [length, width, rounding] = match (object, is_upright) {
        (Object::Cube, _) => [80, 80, 8],
        (Object::Tomato, true) => [72, 72, 36],
        (Object::Tomato, false) => [106, 72, 8],
        (Object::Mustard, true) => [126, 82, 41],
        (Object::Mustard, false) => [220, 120, 44],
    };
    let ([x, y], name) = (flat(pose.position_m), object.name());
    format!(
        r#"<rect class="{class} {name}" x="{}" y="{}" width="{length}" height="{width}" rx="{rounding}" transform="matrix({cos:.3} {sin:.3} {:.3} {cos:.3} {x} {y})"/>"#,
        -length / 2,
        -width / 2,
        -along.x,
        cos = along.y,
        sin = along.x,
    )
}

pub fn legend(objects: &[Object], filled: &'static str) -> AnyView {
    let item = |object: &Object| view! { <li><i class=format!("swatch {}", object.name())></i>{audit::words::heading(object.label())}</li> };
    view! { <ul class="key">{objects.iter().map(item).collect_view()}<li class="muted">"Filled: " {filled} ". Outlined: the target."</li></ul> }.into_any()
}

pub fn tile_group(title: &'static str, about: String, count: usize, tile: Build) -> AnyView {
    let style = format!("--tiles:{}", count.max(1));
    view! { <div style=style><h2>{title}<span class="muted">{about}</span></h2><ul class="tiles">{in_batches(count, tile)}</ul></div> }.into_any()
}
