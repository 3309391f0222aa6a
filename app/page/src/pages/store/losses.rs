//! The units that only the opponent won, by task and by cause.

use audit::duel::SIDES;
use audit::store::{Cause, DuelSheet, SideRow};
use audit::words::{count, heading};
use leptos::prelude::*;

use super::units::unit_href;

#[derive(Clone)]
pub struct Loss {
    seq: u64,
    unit_id: String,
    task: String,
    played: SideRow,
}

impl Loss {
    pub fn all_of(seq: u64, sheet: &DuelSheet, side: usize) -> Vec<Self> {
        let lost = sheet.units.iter().filter(|unit| unit.winner() == Some(1 - side));
        lost.map(|unit| Self {
            seq,
            unit_id: unit.id.clone(),
            task: unit.task.clone(),
            played: unit.sides[side].clone(),
        })
        .collect()
    }

    fn cause(&self) -> &'static str {
        self.played.cause.unwrap_or(Cause::Other).words()
    }
}

fn duel_count(losses: &[&Loss]) -> usize {
    losses.chunk_by(|a, b| a.seq == b.seq).count()
}

/// Groups that recur in the most duels come first, then the largest.
fn grouped(losses: &[Loss], name_of: fn(&Loss) -> &str) -> Vec<(&str, Vec<&Loss>)> {
    let mut groups: Vec<(_, Vec<_>)> = Vec::new();
    for loss in losses {
        let mut place =
            groups.iter().position(|(name, _)| *name == name_of(loss)).unwrap_or_else(|| {
                groups.push((name_of(loss), Vec::new()));
                groups.len() - 1
            });
        groups[place].1.push(loss);
        let rank = |(_, lost): &(_, Vec<_>)| (duel_count(lost), lost.len());
        while place > 0 && rank(&groups[place]) > rank(&groups[place - 1]) {
            groups.swap(place, place - 1);
            place -= 1;
        }
    }
    groups
}

pub fn panel(title: &str, side: usize, losses: Vec<Loss>) -> AnyView {
    let spans_duels = losses.iter().any(|loss| loss.seq != losses[0].seq);
    let causes: Vec<_> = grouped(&losses, |loss| loss.cause())
        .iter()
        .map(|(cause, lost)| format!("{cause} ({})", lost.len()))
        .collect();
    let summary = match losses.len() {
        0 => "No unit was won by the opponent alone.".into(),
        units => {
            format!("{} won by the opponent alone: {}.", count(units, "unit"), causes.join(", "))
        }
    };
    let line = |loss: &&Loss| {
        let SideRow { distance, steps, error, .. } = &loss.played;
        let details = [
            Some(heading(loss.cause())),
            distance.clone(),
            steps.map(|steps| count(steps as usize, "step")),
            error.clone(),
        ];
        let name = if spans_duels {
            format!("Duel {}, {}", loss.seq, loss.unit_id)
        } else {
            loss.unit_id.clone()
        };
        view! { <dd><a href=unit_href(loss.seq, &loss.unit_id)>{name}</a> " " {details.into_iter().flatten().collect::<Vec<_>>().join(" · ")}</dd> }
    };
    let task = |(task, lost): (&str, Vec<&Loss>)| {
        let duels = duel_count(&lost);
        let recurrence =
            (duels > 1).then(|| view! { <span class="tag">{format!("in {duels} duels")}</span> });
        view! { <div><dt>{task.to_owned()}{recurrence}</dt>{lost.iter().map(line).collect_view()}</div> }
            .into_any()
    };
    view! {
        <section class=format!("card panel losses {}", SIDES[side])>
            <h2>{title.to_owned()}</h2>
            <p>{summary}</p>
            <dl>{grouped(&losses, |loss| &loss.task).into_iter().map(task).collect_view()}</dl>
        </section>
    }
    .into_any()
}
