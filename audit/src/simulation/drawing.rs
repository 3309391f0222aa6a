//! A drawing that names a seed is held to that seed's demonstration and start.

use formats::{Drawing, Role};
use sim_core::draw::unit::Unit;

use super::{Simulation, Status, UNIT_START};
use crate::part::{Level, Remark};

pub fn redraw(drawing: &Drawing, simulation: &mut Simulation, remarks: &mut Vec<Remark>) {
    let Some((seed, shown)) = simulation.seed.zip(drawing.demonstration()) else { return };
    if simulation.status == Status::OtherEngine {
        let text = format!(
            "Its unit is from the engine {}, and cannot be drawn again, so its demonstration and its start are its own word.",
            simulation.engine
        );
        return remarks.push(Remark::new(Level::Warning, UNIT_START, text));
    }
    let (Unit { shape, demonstration, start }, attempt) = (Unit::draw(seed), &drawing.recording);
    let boards = [
        (
            "the demonstration",
            shown,
            (demonstration.board_angle_rad(), demonstration.pen_start_px()),
        ),
        ("the attempt", attempt, (start.angle_rad, start.cursor_px)),
    ];
    // An angle may have been stored as `f32`.
    let count = if matches!(drawing.role, Role::Demonstration) { 1 } else { 2 };
    let moved = boards.into_iter().take(count).find_map(|(whose, own, (angle_rad, pen_px))| {
        (own.board_angle_rad() as f32 != angle_rad as f32 || own.pen_start_px() != pen_px).then(|| {
            format!(
                "{whose} has its board at {angle_rad} rad and its pen at {pen_px:?}, where the file has {} rad and {:?}",
                own.board_angle_rad(),
                own.pen_start_px()
            )
        })
    });
    let (own, ours) = (shown.actions(), demonstration.actions());
    let redrawn = (0..own.len().max(ours.len()))
        .find(|&at| own.get(at) != ours.get(at))
        .map(|at| format!("the demonstration differs from the file's from step {} on", at + 1));
    let difference = moved.or(redrawn);
    simulation.task = Some(shape.into());
    simulation.status = if difference.is_some() { Status::Differs } else { Status::Identical };
    remarks.extend(difference.map(|text| {
        Remark::new(Level::Fault, UNIT_START, format!("In the unit of seed {seed}, {text}."))
    }));
}
