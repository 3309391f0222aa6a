//! How the duel's units are drawn.

use std::collections::BTreeSet;

use sim_core::draw::unit::{self as drawing, Entrant};
use sim_core::draw::{Target, judge, rules};
use sim_core::place::tabletop::{Change, Group, Item, Room, Task, Unit, UnitId};
use sim_core::scene::{DVec3, Pose};
use worlds::place::{World, demonstration};

fn units(group: Group, count: u32) -> impl Iterator<Item = Unit> {
    (0..count).map(move |seed| Unit::draw(UnitId { seed: 70_000 + seed, group }))
}

#[test]
fn seeds_in_a_row_share_the_perturbations_evenly_and_use_the_whole_catalogue() {
    let drawn: Vec<_> = (500..1100).map(|seed| Unit::draw(UnitId::of_seed(seed))).collect();
    for group in Group::ALL {
        assert_eq!(drawn.iter().filter(|unit| unit.id.group == group).count(), 200);
    }
    let kinds = |of: fn(&Unit) -> &'static str| drawn.iter().map(of).collect::<BTreeSet<_>>().len();
    assert_eq!(kinds(|unit| unit.start.task().object.name()), 12);
    assert_eq!(kinds(|unit| unit.start.task().destination.name()), 6);
    assert_eq!(kinds(|unit| unit.start.room.label()), 3);
    assert!(drawn.iter().all(|unit| unit.start.is_sound() && unit.start.things.len() == 5));
    assert!(drawn.iter().filter(|unit| unit.infeasible.is_some()).count() <= 6);
}

#[test]
fn the_ladder_moves_things_by_its_radius_and_the_robot_starts_elsewhere() {
    // From the duel's specification.
    let ladder_m = [(0.05, 0.03), (0.10, 0.06), (0.15, 0.10), (0.20, 0.14), (0.25, 0.18)];
    let usual = World::reset(&units(Group::Object, 1).next().unwrap()).unwrap().observe().grip;
    let mut seen = BTreeSet::new();
    for unit in units(Group::Spatial, 60) {
        let Ok(world) = World::reset(&unit) else { continue };
        let now = world.observe();
        assert!((now.grip.position_m - usual.position_m).truncate().length() > 0.06);
        let moved_m: Vec<_> = (unit.shifts.iter())
            .map(|shift| now.things[shift.thing].1.position_m.truncate().distance(shift.from_m))
            .collect();
        match unit.change {
            Change::Level(level) => {
                let (radius_m, least_m) = ladder_m[level];
                assert_eq!(moved_m.len(), if level < 3 { 1 } else { 5 });
                assert!(
                    moved_m.iter().all(|&it| it >= least_m && (it - radius_m).abs() < 0.003),
                    "{moved_m:?}"
                );
            }
            Change::Swap { .. } => assert_eq!(unit.start.things[0].place_m, unit.shifts[1].from_m),
            _ => assert!(moved_m[0] > 0.055),
        }
        seen.insert(unit.change_text()[..10].to_owned());
    }
    assert_eq!(seen.len(), 7, "{seen:?}");
}

#[test]
fn a_thing_that_falls_or_moves_too_little_makes_its_unit_void() {
    let unit = units(Group::Spatial, 1).next().unwrap();
    let mut off_the_table = unit.clone();
    off_the_table.start.things[0].place_m.y = 0.9;
    assert!(World::reset(&off_the_table).err().unwrap().to_string().ends_with("falls"));
    let mut unmoved = unit.clone();
    unmoved.shifts[0].from_m = unit.start.things[0].place_m;
    let reason = World::reset(&unmoved).err().unwrap().to_string();
    assert!(reason.starts_with("infeasible: ") && reason.ends_with("less than the minimum"));
}

#[test]
fn an_environment_change_has_another_room_and_its_own_lights() {
    let mut strengths = BTreeSet::new();
    for unit in units(Group::Environment, 30) {
        assert!(matches!(unit.change, Change::Room { from } if from != unit.start.room));
        assert_eq!(unit.demonstration_start(0).room, unit.start.room);
        strengths.insert(unit.id.lights().unwrap().lamps[0].diffuse.to_bits());
    }
    assert_eq!(strengths.len(), 30);
    assert_eq!(Room::ALL.map(Room::table_height_m), [0.90, 0.44, 0.76]);
}

#[test]
fn only_an_object_change_has_a_held_out_pairing_and_it_swaps_one_thing() {
    for unit in units(Group::Object, 200) {
        let (Change::Pairing { from }, task) = (unit.change, unit.start.task()) else { panic!() };
        assert!(task.is_held_out() && !from.is_held_out());
        assert!((task.object == from.object) != (task.destination == from.destination));
        assert_eq!(task.destination.is_container(), from.destination.is_container());
    }
    let others = units(Group::Spatial, 100).chain(units(Group::Environment, 100));
    assert!({ others }.all(|unit| !unit.start.task().is_held_out()));
}

#[test]
fn the_manual_lists_the_held_out_pairings() {
    let manual = include_str!("../../../docs/worlds.md");
    for destination in Item::DESTINATIONS {
        let held_out = Task::all().filter(|it| it.destination == destination && it.is_held_out());
        let objects = held_out.map(|task| task.object.label()).collect::<Vec<_>>().join(", ");
        let preposition = if destination.is_container() { "in" } else { "on" };
        let row = format!("| {preposition} the {} | {objects} |", destination.label());
        assert!(manual.contains(&row), "{row}");
    }
}

#[test]
fn a_demonstration_is_of_the_same_task_from_another_start() {
    for unit in Group::ALL.into_iter().flat_map(|group| units(group, 6)) {
        let shown = demonstration(&unit).unwrap();
        assert!(shown.success && shown.start.task() == unit.start.task());
        let [own, other]: [Pose; 2] =
            [&shown.start, &unit.start].map(|it| it.pose_of(&it.things[0]));
        assert_ne!(own.position_m - other.position_m, DVec3::ZERO);
        assert_ne!(shown.start.hand_offset_m, unit.start.hand_offset_m);
    }
}

#[test]
fn a_drawing_unit_is_turned_and_can_be_copied_but_seldom_traced() {
    let (mut shapes, mut successes) = (BTreeSet::new(), [0; 3]);
    for unit in (9000..9200).map(drawing::Unit::draw) {
        shapes.insert(unit.shape);
        let (shown, target) = (&unit.demonstration, Target::of(&unit.demonstration));
        assert!((unit.start.angle_rad - shown.board_angle_rad()).abs().to_degrees() >= 15.0);
        let [x, y] = [0, 1].map(|axis| unit.start.cursor_px[axis] - shown.pen_start_px()[axis]);
        assert!(x.hypot(y) >= 60.0 && shown.actions().len() <= rules::MAX_STEPS);
        // The board is 350 px across, and the pen 12.
        assert!(
            shown
                .actions()
                .iter()
                .all(|it| (it.goal_px[0] - 256.0).hypot(it.goal_px[1] - 256.0) < 169.0)
        );
        for (count, entrant) in
            successes.iter_mut().zip([Entrant::Expert, Entrant::Replay, Entrant::Idle])
        {
            *count += u32::from(
                judge(&target, &unit.attempt(entrant), rules::Stopping::DuelRules).success(),
            );
        }
    }
    assert_eq!(shapes.len(), drawing::SHAPES.len());
    assert!(matches!(successes, [200, ..=10, 0]), "{successes:?}");
}
