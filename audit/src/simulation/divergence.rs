//! Where a file and its re-simulation part, in words and numbers.

use serde::{Deserialize, Serialize};
use sim_core::robots::JOINTS;
use sim_core::scene::DVec3;
use sim_core::tape::{Divergence, Tape};

use super::{RESIMULATION, Simulation, Status};
use crate::part::{Level, Remark};
use crate::scene::length_text;
use crate::words::thousands;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Parting {
    /// How many actions were done.
    pub step: u32,
    /// Such as "the butter's position".
    pub what: String,
    pub recorded: String,
    pub resimulated: String,
}

/// Holds a file's tape to ours. `labels` name the loose things, and `noun` a place on the timeline.
pub fn compare(
    [filed, ours]: [&Tape; 2],
    labels: &[String],
    noun: &str,
    simulation: &mut Simulation,
    remarks: &mut Vec<Remark>,
) {
    simulation.state_hash = ours.hashes.last().map(|(_, hash)| format!("{hash:016x}"));
    let Some(divergence) = filed.first_divergence(ours) else { return };
    let place = |step: u32| format!("{noun} {}", thousands(step as usize));
    let (what, [recorded, resimulated], ending) = match divergence {
        Divergence::State { rows, column, .. } => {
            let (what, columns) = part_of(column, labels);
            let [own, our] =
                [filed.row(rows[0]), ours.row(rows[1])].map(|row| &row[columns.clone()]);
            let point = |numbers: &[f32]| {
                DVec3::new(numbers[0].into(), numbers[1].into(), numbers[2].into())
            };
            let apart = (own.len() == 3).then(|| {
                format!(" They are {} apart.", length_text(point(own).distance(point(our))))
            });
            (what, [own, our].map(numbers_text), apart.unwrap_or_default())
        }
        Divergence::Hash { since_step, hashes, .. } => (
            "the hash".into(),
            hashes.map(|hash| hash.map_or("none".into(), |hash| format!("{hash:016x}"))),
            format!(
                " Its states agree so far, so an action or the hash was changed after {}.",
                place(since_step)
            ),
        ),
        Divergence::Length { last_steps, .. } => {
            ("the end".into(), last_steps.map(place), String::new())
        }
    };
    let step = divergence.step();
    let text = format!(
        "The file first departs from its actions at {}: it has {recorded} for {what}, and they give {resimulated}.{ending}",
        place(step)
    );
    remarks.push(Remark::new(Level::Fault, RESIMULATION, text));
    simulation.status = Status::Differs;
    simulation.divergence = Some(Parting { step, what, recorded, resimulated });
}

/// What a column of a tape belongs to, and all the columns of that.
fn part_of(column: usize, labels: &[String]) -> (String, std::ops::Range<usize>) {
    let Some(own) = column.checked_sub(JOINTS) else {
        return (format!("joint {}", column + 1), column..column + 1);
    };
    let (label, first) = (&labels[own / 7], column - own % 7);
    match own % 7 {
        ..3 => (format!("the {label}'s position"), first..first + 3),
        _ => (format!("the {label}'s quaternion"), first + 3..first + 7),
    }
}

/// With every digit, since the last may be the only one that differs.
fn numbers_text(numbers: &[f32]) -> String {
    let text = numbers.iter().map(|number| format!("{number:?}")).collect::<Vec<_>>().join(", ");
    if numbers.len() == 1 { text } else { format!("({text})") }
}
