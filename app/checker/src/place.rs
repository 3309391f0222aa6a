//! Laying one pick-and-place episode out for the page.

use audit::place::{Judged, Study, wording};
use audit::scene::label;
use audit::words::beside;
use audit::{Checked, Part, Seen};

use protocol::draw::Thumbnail;
use protocol::place::{Clause, Condition, Plot, Replay};
use protocol::takes;
use sim_core::place::{self, MAX_OFF_CENTRE_M, ranges};
use sim_core::scene::{DVec3, Role};
use wasm_bindgen::JsError;

pub fn replay(Checked { part, seen, filed }: Checked) -> Result<Replay, JsError> {
    let Some(Seen::Placement(study)) = seen else { return Err(JsError::new("it has no 3D scene")) };
    let (model, judged) = (study.track.model(), study.judged.as_ref().ok());
    let is_followable = |body: &&sim_core::scene::Body| {
        body.role == Role::Loose && model.bodies[body.root].name == body.name
    };
    let loose = model
        .bodies
        .iter()
        .filter(is_followable)
        .map(|body| (body.name.clone(), label(model, body.root)));
    let hand = model
        .bodies
        .iter()
        .find(|body| body.name.ends_with("_eef"))
        .map(|body| (body.name.clone(), "gripper".into()));
    Ok(Replay {
        last_state: study.track.states().end - 1,
        instruction: study.placement.instruction.clone(),
        has_pictures: study.placement.has_pictures,
        take: protocol::encode(&takes::of_placement(&study)).into(),
        filed: filed.as_ref().and_then(takes::encoded),
        cameras: model
            .cameras
            .iter()
            .map(|camera| camera.name.clone())
            .filter(|name| !name.is_empty())
            .collect(),
        followable: loose.chain(hand).filter(|(name, _)| !name.is_empty()).collect(),
        clauses: judged.map_or(Vec::new(), |judged| {
            (0..judged.rule.clauses.len()).map(|at| clause(&study, judged, at)).collect()
        }),
        plot: judged.and_then(|judged| plot(judged, &part)),
        part,
    })
}

fn clause(study: &Study, Judged { rule, judgement, handlings, .. }: &Judged, at: usize) -> Clause {
    let condition = |(condition, readings): (&place::Condition, &Vec<place::Reading>)| {
        let (name, needs) = wording::heading(condition);
        let measures =
            readings.iter().map(|&reading| wording::measure(condition, reading)).collect();
        Condition {
            name: name.into(),
            needs,
            ranges: ranges(readings.iter().map(|reading| reading.holds)),
            measures,
        }
    };
    let handling = handlings[at].iter().flat_map(|it| {
        [
            ("Grasped".into(), ranges(it.is_held.iter().copied())),
            ("Released".into(), ranges(it.is_released())),
        ]
    });
    Clause {
        title: wording::title(&rule.clauses[at], study.track.model()),
        handling: handling.collect(),
        conditions: rule.clauses[at]
            .conditions
            .iter()
            .zip(&judgement.readings[at])
            .map(condition)
            .collect(),
    }
}

/// Of the first atom that fails where the goal is closest, or else of the last to come true.
fn plot(Judged { rule, judgement, .. }: &Judged, part: &Part) -> Option<Plot> {
    let state = part.episode.as_ref()?.placement()?.explained_state;
    let fails_at = |state| (0..rule.clauses.len()).find(|&at| !judgement.clause_holds(at, state));
    let at = fails_at(state).or(fails_at(state.saturating_sub(1))).unwrap_or(0);
    let (conditions, readings) = (&rule.clauses[at].conditions, &judgement.readings[at]);
    let (title, (scale, unit), limit) = match conditions[0] {
        place::Condition::Centred { .. } => {
            ("Distance off centre", (100.0, "cm"), MAX_OFF_CENTRE_M)
        }
        place::Condition::Joints { kind, .. } => {
            ("Joint's travel still to go", wording::joint_unit(kind), 0.0)
        }
        _ => ("Distance outside the region", (100.0, "cm"), 0.0),
    };
    // A region has its sides and its height, and the plot follows whichever is farther off.
    let plotted = if matches!(conditions[0], place::Condition::Over { .. }) { 2 } else { 1 };
    let worst = |state: usize| {
        (0..plotted)
            .max_by(|&a, &b| readings[a][state].shortfall.total_cmp(&readings[b][state].shortfall))
            .unwrap_or(0)
    };
    let values = (0..judgement.holds.len())
        .map(|state| scale * (readings[worst(state)][state].shortfall + limit).max(0.0));
    let marked_text = match (&conditions[worst(state)], readings[worst(state)][state]) {
        (place::Condition::Joints { .. }, reading) if reading.holds => "reached".into(),
        (place::Condition::Joints { .. }, reading) => {
            format!("{} {unit} to go", beside(scale * reading.shortfall, 0.0, 2))
        }
        (place::Condition::Over { .. } | place::Condition::AtHeight { .. }, reading)
            if reading.holds =>
        {
            "inside".into()
        }
        (condition, reading) => wording::measure(condition, reading),
    };
    Some(Plot {
        title: title.into(),
        unit: unit.into(),
        limit: scale * limit,
        values: values.collect(),
        marked_text,
    })
}

/// From above: the last region's outline, and the object's path to it.
pub fn thumbnail(Study { track, judged, .. }: &Study) -> Option<Thumbnail> {
    let clauses = &judged.as_ref().ok()?.rule.clauses;
    let last_poses = track.poses(track.states().end - 1);
    let (object, region) =
        clauses.iter().find_map(|it| Some((it.object?, it.conditions[0].region(last_poses)?)))?;
    let corners = [
        [1.0, 0.0],
        [1.0, 1.0],
        [0.0, 1.0],
        [-1.0, 1.0],
        [-1.0, 0.0],
        [-1.0, -1.0],
        [0.0, -1.0],
        [1.0, -1.0],
        [1.0, 0.0],
    ];
    let outline = corners.map(|[x, y]| {
        let outward = DVec3::new(x, y, 0.0);
        region
            .world_from_region
            .point(if region.is_round { outward.normalize() } else { outward } * region.half_m)
    });
    let path = track.states().map(|state| track.poses(state)[object].position_m);
    // As the robot's opposite number sees it.
    let flat = |point: DVec3| [point.y, point.x];
    Some(Thumbnail::of_lines([outline.map(flat).into(), path.map(flat).collect()]))
}
