//! Small scenes drawn off screen, with what each pixel should be worked out from the geometry.

#![allow(clippy::unwrap_used, reason = "helpers of tests may fail as tests do")]

use std::f32::consts::{FRAC_PI_2, PI};

use render::offscreen::Offscreen;
use render::{
    Camera, Colour, Item, Layer, Line, Material, Mesh, Quat, Scene, Shape, Vec2, Vec3, View,
};

const SIDE_PX: usize = 200;
/// The camera looks straight down from so high, and so narrowly, that it sees 2 m across.
const HEIGHT_M: f32 = 40.0;
const PX_PER_M: f32 = SIDE_PX as f32 / 2.0;
const BLACK: Colour = Colour::hex(0);

fn item(shape: Shape, position_m: Vec3, colour: Colour, layer: Layer) -> Item {
    Item {
        shape,
        position_m,
        rotation: Quat::IDENTITY,
        material: Material { colour, ..Material::new(0, 1.0) },
        layer,
    }
}

fn white(shape: Shape, position_m: Vec3) -> Item {
    item(shape, position_m, Colour::hex(0xffffff), Layer::Solid)
}

fn slab(half_m: f32) -> Shape {
    Shape::Box { half_m: Vec3::new(half_m, half_m, 0.01), rounding_m: 0.0 }
}

fn view(items: Vec<Item>, lines: Vec<Line>) -> View {
    let camera = Camera {
        position_m: Vec3::Z * HEIGHT_M,
        rotation: Quat::IDENTITY,
        fov_rad: 2.0 * (1.0 / HEIGHT_M).atan(),
    };
    View {
        scene: Scene {
            items,
            lines,
            centre_m: Vec3::ZERO,
            radius_m: 4.0,
            lights: render::Lights::from(Vec3::new(1.0, 0.0, 1.0)),
        },
        camera,
    }
}

struct Picture(Vec<[u8; 4]>);

impl Picture {
    fn of(screen: &mut Offscreen, views: &[View]) -> Self {
        Self(
            screen
                .picture(views, BLACK, [(SIDE_PX * views.len()) as u32, SIDE_PX as u32])
                .unwrap()
                .as_chunks()
                .0
                .to_vec(),
        )
    }

    /// In the first view, or past its right edge in the next.
    fn at(&self, x_m: f32, y_m: f32) -> [u8; 4] {
        let [column, row] = [1.0 + x_m, 1.0 - y_m].map(|metres| (metres * PX_PER_M) as usize);
        self.0[row * self.0.len() / SIDE_PX + column]
    }

    /// Of what is pure white.
    fn area_m2(&self) -> f32 {
        self.0.iter().map(|pixel| f32::from(pixel[0]) / 255.0).sum::<f32>() / (PX_PER_M * PX_PER_M)
    }
}

#[test]
fn every_shape_covers_its_own_area_has_smooth_edges_and_is_hit_where_it_is_seen() {
    let mut screen = Offscreen::new().unwrap();
    let cone = Mesh::lathe(
        &[Vec2::new(0.0, 0.0), Vec2::new(0.5, 0.0), Vec2::new(0.0, 0.2)],
        Vec2::new(1.0, 0.5),
    );
    let lying = Quat::from_rotation_z(0.3) * Quat::from_rotation_x(FRAC_PI_2);
    for (shape, rotation, area_m2, top_m) in [
        (Shape::Box { half_m: Vec3::new(0.5, 0.1, 0.25), rounding_m: 0.002 }, lying, 0.5, 0.1),
        (Shape::Sphere { radius_m: 0.5 }, lying, PI * 0.25, 0.5),
        (Shape::Capsule { radius_m: 0.2, half_length_m: 0.4 }, lying, 0.32 + PI * 0.04, 0.2),
        (
            Shape::Cylinder { radius_m: 0.4, half_length_m: 0.1, rounding_m: 0.01 },
            Quat::IDENTITY,
            PI * 0.16,
            0.1,
        ),
        (Shape::Mesh(cone), Quat::IDENTITY, PI * 0.125, 0.2),
    ] {
        let unlit =
            Item { rotation, ..item(shape, Vec3::ZERO, Colour::hex(0xffffff), Layer::Veil) };
        assert!(
            (unlit.hit_m(Vec3::new(1e-4, 2e-4, 2.0), Vec3::NEG_Z).unwrap() - (2.0 - top_m)).abs()
                < 0.005
        );
        assert_eq!(unlit.hit_m(Vec3::new(0.9, 0.0, 2.0), Vec3::NEG_Z), None);
        let picture = Picture::of(&mut screen, &[view(vec![unlit], Vec::new())]);
        assert!(
            (picture.area_m2() / area_m2 - 1.0).abs() < 0.02,
            "{} against {area_m2}",
            picture.area_m2()
        );
        assert!(picture.0.iter().filter(|pixel| (40..215).contains(&pixel[0])).count() > 80);
    }
}

#[test]
fn a_shadow_falls_away_from_the_light_and_has_a_soft_edge() {
    let items = vec![white(slab(1.5), Vec3::ZERO), white(slab(0.2), Vec3::new(0.2, 0.3, 0.6))];
    let picture = Picture::of(&mut Offscreen::new().unwrap(), &[view(items, Vec::new())]);
    // The light is at 45 degrees, so the shadow's middle is 0.6 m to the left of the slab's.
    let (lit, shaded) = (picture.at(-0.4, -0.3)[0], picture.at(-0.4, 0.3)[0]);
    assert!(lit > 200 && (100..lit - 30).contains(&shaded), "{lit} and {shaded}");
    assert_eq!(picture.at(0.8, 0.3)[0], lit);
    let across = (-70..-50).map(|centimetres| picture.at(centimetres as f32 / 100.0, 0.3)[0]);
    assert!(across.filter(|value| (shaded + 3..lit - 3).contains(value)).count() >= 2);
}

#[test]
fn veils_blend_from_the_back_and_a_ghost_shows_only_its_nearest_surface() {
    let mut screen = Offscreen::new().unwrap();
    let mut middle = |layer, layers: &[(u32, f32)]| {
        let items = layers.iter().map(|&(rgb, z_m)| {
            item(slab(0.5), Vec3::Z * z_m, Colour::hex(rgb).with_opacity(0.5), layer)
        });
        Picture::of(&mut screen, &[view(items.collect(), Vec::new())]).at(0.0, 0.0)
    };
    let [red, _, blue, _] = middle(Layer::Veil, &[(0xff0000, 1.0), (0x0000ff, 0.0)]);
    assert!(red.abs_diff(128) <= 1 && blue.abs_diff(64) <= 1, "{red} and {blue}");
    let alone = middle(Layer::Ghost, &[(0xff0000, 1.0)]);
    assert!((60..160).contains(&alone[0]));
    assert_eq!(middle(Layer::Ghost, &[(0x0000ff, 0.0), (0xff0000, 1.0)]), alone);
}

#[test]
fn a_line_has_its_width_shows_faintly_behind_things_and_stays_in_its_own_view() {
    let line = Line {
        ends_m: [Vec3::new(-0.5, 0.0, 0.0), Vec3::new(5.0, 0.0, 0.0)],
        width_px: 4.0,
        colour: Colour::hex(0xffffff),
    };
    let cover = item(slab(0.2), Vec3::Z, BLACK, Layer::Solid);
    let picture = Picture::of(
        &mut Offscreen::new().unwrap(),
        &[view(Vec::new(), vec![line]), view(vec![cover], vec![line])],
    );
    assert_eq!([0.025, 0.015, -0.015, -0.025].map(|y_m| picture.at(0.5, y_m)[0]), [0, 255, 255, 0]);
    assert_eq!([1.2, 2.5].map(|x_m| picture.at(x_m, 0.0)[0]), [0, 255]);
    assert!((70..140).contains(&picture.at(2.0, 0.0)[0]));
}
