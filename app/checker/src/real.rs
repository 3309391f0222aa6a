//! Laying one trial of REAL 2020 out for the page.

use audit::real::Study;
use formats::{Content, Item};
use protocol::draw::Thumbnail;
use protocol::real::{Replay, Series};
use protocol::takes;
use sim_core::real::world::TABLE_M;
use wasm_bindgen::JsError;

pub fn replay(item: Item) -> Result<Replay, JsError> {
    let not_a_trial = || JsError::new("it is not a trial");
    let Item::Episode(mut episode) = item else { return Err(not_a_trial()) };
    let rerun =
        audit::simulation::rerun(&mut episode.content, crate::physics::play, &mut Vec::new());
    let Content::Trial(trial) = &episode.content else { return Err(not_a_trial()) };

    let (study, log) = (Study::of(trial), &trial.log);
    let rows = 0..log.steps().len();
    let series = trial.goal.iter().flat_map(|goal| {
        log.objects().iter().enumerate().map(move |(at, &object)| (goal, at, object))
    });
    let series: Vec<_> = series
        .map(|(goal, at, object)| {
            let (distances_m, terms) = rows
                .clone()
                .map(|row| study.reading(goal, row, at).into())
                .unzip::<f64, f64, _, _>();
            Series { object, distances_m, terms }
        })
        .collect();
    Ok(Replay {
        take: protocol::encode(&takes::of_trial(&study)).into(),
        filed: rerun.and_then(|it| takes::encoded(&it.filed?)),
        steps: log.steps().to_vec(),
        totals: rows.map(|row| series.iter().map(|it| it.terms[row]).sum()).collect(),
        series,
        resets: study.resets.iter().map(|it| (log.objects()[it.object], it.step, it.row)).collect(),
    })
}

/// From above: the table, and the way from where the first object started to where it ended.
pub fn thumbnail(Study { trial, .. }: &Study) -> Thumbnail {
    let ([low, high], log) = (TABLE_M, &trial.log);
    let table =
        [[low.y, low.x], [high.y, low.x], [high.y, high.x], [low.y, high.x], [low.y, low.x]];
    let way = [0, log.steps().len() - 1]
        .map(|row| log.pose(row, 0).position_m.clamp(low, high))
        .map(|place_m| [place_m.y, place_m.x]);
    Thumbnail::of_lines([table.into(), way.into()])
}
