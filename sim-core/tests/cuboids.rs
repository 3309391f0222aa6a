//! The separating-axis test against another way to tell: two boxes meet exactly when an edge of
//! one passes through the other.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sim_core::scene::{Cuboid, DQuat, DVec3, Geom, Model, Pose, Shape, Solid};

fn has_an_edge_in(own: &Cuboid, other: &Cuboid) -> bool {
    let into_other = |corner: DVec3| {
        other.axes.transpose() * (own.centre_m + own.axes * (corner * own.half_m) - other.centre_m)
    };
    let mut edges = (0..3).flat_map(|axis| {
        [[1.0, 1.0], [1.0, -1.0], [-1.0, 1.0], [-1.0, -1.0]].map(|signs| (axis, signs))
    });
    edges.any(|(axis, [first, second])| {
        let middle = DVec3::AXES[(axis + 1) % 3] * first + DVec3::AXES[(axis + 2) % 3] * second;
        let [from, to] = [-1.0, 1.0].map(|end| into_other(middle + DVec3::AXES[axis] * end));
        let [near, far] = [-other.half_m, other.half_m].map(|face| (face - from) / (to - from));
        near.min(far).max_element().max(0.0) < near.max(far).min_element().min(1.0)
    })
}

fn pose() -> impl Strategy<Value = Pose> {
    let turn =
        prop_oneof![Just([0.0, 0.0, 0.0, 1.0]), [-1.0..1.0, -1.0..1.0, -1.0..1.0, 0.01..1.0f64]];
    (prop::array::uniform3(-0.6..0.6), turn).prop_map(|(centre, turn)| Pose {
        position_m: centre.into(),
        rotation: DQuat::from_array(turn).normalize(),
    })
}

fn cuboid() -> impl Strategy<Value = Cuboid> {
    (pose(), prop::array::uniform3(0.001..0.7))
        .prop_map(|(pose, half)| Cuboid::new(pose, half.into()))
}

fn boxes_of(body: usize) -> impl Strategy<Value = Vec<Geom>> {
    let parts = (pose(), prop::array::uniform3(0.01..0.5), [0..4u32, 0..4u32]);
    let geom = parts.prop_map(move |(body_from_geom, half, masks)| Geom {
        name: String::new(),
        shape: Shape::Box { half_m: half.into() },
        is_collision_shape: true,
        margin_m: 0.0,
        rgba: [1.0; 4],
        finish: None,
        body,
        body_from_geom,
        masks,
    });
    prop::collection::vec(geom, 1..6)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 10_000, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn the_gap_is_negative_exactly_when_they_meet(a in cuboid(), b in cuboid()) {
        let do_meet = has_an_edge_in(&a, &b) || has_an_edge_in(&b, &a);
        prop_assert_eq!(a.gap_m(&b, 0.0) < 0.0, do_meet);
        prop_assert!((a.gap_m(&b, f64::INFINITY) - b.gap_m(&a, f64::INFINITY)).abs() < 1e-9);
    }

    #[test]
    fn two_solids_touch_exactly_when_two_of_their_boxes_that_may_collide_meet(
        geoms in (boxes_of(0), boxes_of(1)),
        poses in [pose(), pose()],
    ) {
        let placed = |it: &Geom| {
            let Shape::Box { half_m } = it.shape else { unreachable!() };
            Cuboid::new(poses[it.body] * it.body_from_geom, half_m)
        };
        let do_touch = |a: &Geom, b: &Geom| {
            (a.masks[0] & b.masks[1]) | (b.masks[0] & a.masks[1]) != 0
                && (has_an_edge_in(&placed(a), &placed(b)) || has_an_edge_in(&placed(b), &placed(a)))
        };
        let expected = geoms.0.iter().any(|a| geoms.1.iter().any(|b| do_touch(a, b)));
        let model = Model { geoms: [geoms.0, geoms.1].concat(), ..Model::default() };
        let [own, other] = [0, 1].map(|body| Solid::of(&model, |it| it.body == body));
        prop_assert_eq!(own.least_gap_m(&other, &poses, [0.0, 0.05]) < 0.0, expected);
    }
}
