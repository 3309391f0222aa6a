//! What is drawn over a scene to explain it: the goal's regions, and where each object went.

use std::f32::consts::TAU;

use render::{Colour, Item, Layer, Line, Material, Scene, Shape, Vec2, Vec3};
use sim_core::place::Region;
use viewer_protocol::Outline;

const MET: Colour = Colour::hex(0x14a356);
const UNMET: Colour = Colour::hex(0xe0481c);
const SIDES: u8 = 32;

/// A region that is met is green and firmly outlined. One that is not is red and dashed.
pub fn add_region(scene: &mut Scene, region: Region, holds: bool) {
    let (colour, half_m) = (if holds { MET } else { UNMET }, region.half_m.as_vec3());
    let (position_m, rotation) = (
        region.world_from_region.position_m.as_vec3(),
        region.world_from_region.rotation.as_quat(),
    );
    let shape = match region.is_round {
        true => Shape::Cylinder { radius_m: half_m.x, half_length_m: half_m.z, rounding_m: 0.0 },
        false => Shape::Box { half_m, rounding_m: 0.0 },
    };
    let material = Material { colour: colour.with_opacity(0.24), ..Material::new(0, 1.0) };
    scene.items.push(Item { shape, position_m, rotation, material, layer: Layer::Veil });

    let around = |side: u8| {
        let quarter = |index: u8| Vec2::from_angle(TAU * (f32::from(index) + 0.5) / 4.0).signum();
        match region.is_round {
            true => Vec2::from_angle(TAU * f32::from(side) / f32::from(SIDES)),
            false => quarter(side / (SIDES / 4)).lerp(
                quarter(side / (SIDES / 4) + 1),
                f32::from(side % (SIDES / 4)) / f32::from(SIDES / 4),
            ),
        }
    };
    let rims = (0..SIDES)
        .step_by(if holds { 1 } else { 2 })
        .flat_map(|side| [-1.0, 1.0].map(|z| [side, side + 1].map(|at| around(at).extend(z))));
    let uprights = (0..SIDES)
        .step_by(usize::from(SIDES / 4))
        .filter(|_| !region.is_round)
        .map(|side| [-1.0, 1.0].map(|z| around(side).extend(z)));
    let line = |ends: [Vec3; 2]| Line {
        ends_m: ends.map(|end| position_m + rotation * (end * half_m)),
        width_px: 2.0,
        colour,
    };
    scene.lines.extend(rims.chain(uprights).map(line));
}

/// A small red dot, until it is reached. Then it is larger, green and ringed.
pub fn add_spot(scene: &mut Scene, place_m: Vec3, is_reached: bool) {
    let dots: &[_] =
        if is_reached { &[(11.0, Colour::hex(0xffffff)), (8.0, MET)] } else { &[(6.0, UNMET)] };
    scene.lines.extend(dots.iter().map(|&(width_px, colour)| Line {
        ends_m: [place_m; 2],
        width_px,
        colour,
    }));
}

/// A dashed line from an object to its target.
pub fn add_tether(scene: &mut Scene, [from_m, to_m]: [Vec3; 2], colour: Colour) {
    const DASH_M: f32 = 0.012;
    let dashes = (from_m.distance(to_m) / DASH_M).ceil().min(400.0);
    let dash = |at: u16| [at, at + 1].map(|at| to_m.lerp(from_m, f32::from(at) / dashes));
    scene.lines.extend((0..dashes as u16).step_by(2).map(|at| Line {
        ends_m: dash(at),
        width_px: 2.2,
        colour,
    }));
    scene.lines.push(Line { ends_m: [to_m; 2], width_px: 7.0, colour });
}

pub fn add_outline(scene: &mut Scene, outline: &Outline) {
    let (width_px, colour) = if outline.label.is_empty() {
        (1.2, Colour::hex(0x868f9d))
    } else {
        (2.0, Colour::hex(0xc04fd8))
    };
    let side = |at: usize| Line {
        ends_m: [at, (at + 1) % 4].map(|at| outline.corners_m[at].as_vec3()),
        width_px,
        colour,
    };
    scene.lines.extend((0..4).map(side));
}

/// Strong where it has been and faint where it is going, with a dot at the point that is tested.
/// No line leads to a state at which the object was put elsewhere.
pub fn add_trail(
    scene: &mut Scene,
    path_m: &[Vec3],
    moment: f64,
    now_m: Vec3,
    colour: Colour,
    is_cut: &dyn Fn(usize) -> bool,
) {
    let (past, future) = path_m.split_at((moment as usize + 1).min(path_m.len()));
    for (points, first_state, width_px, opacity) in [
        ([past, &[now_m]].concat(), 1, 2.2, 0.95),
        ([&[now_m], future].concat(), past.len(), 1.4, 0.3),
    ] {
        let steps = points
            .array_windows()
            .zip(first_state..)
            .filter(|([from, to], state)| from != to && !is_cut(*state));
        scene.lines.extend(steps.map(|(&ends_m, _)| Line {
            ends_m,
            width_px,
            colour: colour.with_opacity(opacity),
        }));
    }
    scene.lines.extend(
        [(10.0, Colour::hex(0xffffff)), (7.0, colour)].map(|(width_px, colour)| Line {
            ends_m: [now_m; 2],
            width_px,
            colour,
        }),
    );
}
