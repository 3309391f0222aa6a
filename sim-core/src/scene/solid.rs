//! Some of a model's geoms, taken together to ask what they touch.

use glam::{DMat3, DVec3};

use super::cuboid::Cuboid;
use super::model::{Geom, Model, Shape};
use super::pose::Pose;

/// A plane is the top of a box this large.
const GROUND_HALF_M: DVec3 = DVec3::new(1000.0, 1000.0, 100.0);
/// A mesh of unknown extent is taken to fill this, so that it explains whatever is near it.
const OPAQUE_HALF_M: DVec3 = DVec3::splat(0.25);

/// Boxes and planes are exact. Any other shape counts as the box around it.
#[derive(Clone, Debug, Default)]
pub struct Solid {
    pieces: Vec<Piece>,
}

/// The geoms of one body, in its frame.
#[derive(Clone, Debug)]
struct Piece {
    body: usize,
    bounds: Cuboid,
    boxes: Vec<Part>,
}

#[derive(Clone, Debug)]
struct Part {
    cuboid: Cuboid,
    radius_m: f64,
    masks: [u32; 2],
}

impl Solid {
    /// Only the geoms whose shape is exact: boxes and planes.
    pub fn core_of(model: &Model, is_included: impl Fn(&Geom) -> bool) -> Self {
        Self::of(model, |geom| {
            matches!(geom.shape, Shape::Box { .. } | Shape::Plane) && is_included(geom)
        })
    }

    pub fn of(model: &Model, is_wanted: impl Fn(&Geom) -> bool) -> Self {
        let geoms: Vec<_> =
            model.geoms.iter().filter(|it| it.collides() && is_wanted(it)).collect();
        let pieces = geoms.chunk_by(|a, b| a.body == b.body).filter_map(|geoms| {
            let boxes: Vec<_> = geoms
                .iter()
                .map(|geom| {
                    let cuboid = box_around(geom);
                    Part { cuboid, radius_m: cuboid.half_m.length(), masks: geom.masks }
                })
                .collect();
            let bounds = Cuboid::around(boxes.iter().map(|part| part.cuboid))?;
            Some(Piece { body: geoms[0].body, bounds, boxes })
        });
        Self { pieces: pieces.collect() }
    }

    /// Everything that collides on a robot, object or fixture.
    pub fn under(model: &Model, root: usize) -> Self {
        Self::of(model, |geom| model.bodies[geom.body].root == root)
    }

    pub fn is_empty(&self) -> bool {
        self.pieces.is_empty()
    }

    /// At least as far as any of its points is between the two sets of poses.
    pub fn travel_m(&self, from: &[Pose], to: &[Pose]) -> f64 {
        let travels = self.pieces.iter().filter(|it| from[it.body] != to[it.body]).map(
            |Piece { body, bounds, .. }| {
                let (from, to) = (from[*body], to[*body]);
                // Twice the sine of half the angle is the chord of a unit circle.
                let chord = 2.0 * (from.rotation.conjugate() * to.rotation).xyz().length();
                from.point(bounds.centre_m).distance(to.point(bounds.centre_m))
                    + chord * bounds.half_m.length()
            },
        );
        travels.fold(0.0, f64::max)
    }

    /// The middle of its first body's geoms, in that body's frame, and their distance from it.
    pub fn sphere_m(&self) -> (DVec3, f64) {
        self.pieces
            .first()
            .map_or((DVec3::ZERO, 0.0), |it| (it.bounds.centre_m, it.bounds.half_m.length()))
    }

    /// Whether some gap is under `gap_m`. With 0 that is touching, and with less, overlapping so deep.
    pub fn is_within(&self, other: &Self, poses: &[Pose], gap_m: f64) -> bool {
        self.least_gap_m(other, poses, [gap_m, gap_m]) < gap_m
    }

    /// The least gap, if it is between the two bounds. Under the first, it is the first such gap
    /// found, and over the second, it is the second.
    pub fn least_gap_m(
        &self,
        other: &Self,
        poses: &[Pose],
        [enough_m, mut least_m]: [f64; 2],
    ) -> f64 {
        for (own, other) in
            self.pieces.iter().flat_map(|a| other.pieces.iter().map(move |b| (a, b)))
        {
            let (world_from_own, world_from_other) = (poses[own.body], poses[other.body]);
            let apart_m = world_from_own
                .point(own.bounds.centre_m)
                .distance(world_from_other.point(other.bounds.centre_m));
            if apart_m - own.bounds.half_m.length() - other.bounds.half_m.length() >= least_m {
                continue;
            }
            let Pose { position_m, rotation } = world_from_own.inverse() * world_from_other;
            let rotation = DMat3::from_quat(rotation);
            // The bounds of a few boxes rule out no more than the boxes themselves do.
            let [are_own_many, are_others_many] = [own, other].map(|piece| piece.boxes.len() > 2);
            if are_others_many
                && own.bounds.gap_m(&other.bounds.moved(&rotation, position_m), least_m) >= least_m
            {
                continue;
            }
            for Part { cuboid, radius_m: other_radius_m, masks: other_masks } in &other.boxes {
                let other_box = cuboid.moved(&rotation, position_m);
                if are_own_many && own.bounds.gap_m(&other_box, least_m) >= least_m {
                    continue;
                }
                for Part { cuboid: own_box, radius_m, masks } in &own.boxes {
                    let reach_m = radius_m + other_radius_m + least_m;
                    if own_box.centre_m.distance_squared(other_box.centre_m) < reach_m * reach_m
                        && (masks[0] & other_masks[1] != 0 || masks[1] & other_masks[0] != 0)
                    {
                        least_m = least_m.min(own_box.gap_m(&other_box, least_m));
                        if least_m < enough_m {
                            return least_m;
                        }
                    }
                }
            }
        }
        least_m
    }
}

fn box_around(geom: &Geom) -> Cuboid {
    match &geom.shape {
        Shape::Plane => {
            Cuboid::new(geom.body_from_geom * Pose::at(-GROUND_HALF_M * DVec3::Z), GROUND_HALF_M)
        }
        shape => Cuboid::new(geom.body_from_geom, shape.half_m().unwrap_or(OPAQUE_HALF_M)),
    }
}
