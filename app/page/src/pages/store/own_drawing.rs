//! A participant's own drawing beside a published unit. It never confirms the unit.

use audit::Standing;
use audit::store::UnitRow;
use futures::FutureExt;
use leptos::prelude::*;
use protocol::draw::{Side, Subject};
use wasm_split_helpers::wasm_split;

use super::units::flag;
use crate::draw::{Analysis, Boards, Replay, with_replay};
use crate::opening::{FilePicker, Opener, Picked, Source};
use crate::parts::lazy::{Loaded, lazily};
use crate::session::{Session, Shared, State, Status};

/// Angles are published to six places, and may have been stored as `f32`.
const SAME_ANGLE_RAD: f64 = 2e-6;

pub fn panel(unit: UnitRow) -> AnyView {
    let files = RwSignal::new_local(Vec::<Picked>::new());
    // The drawing and the pool's demonstration may come one after the other.
    Opener::current().catch_files(move |picked| files.update(|files| files.extend(picked)));
    let demo_file = unit.demo_id.as_ref().map(|id| format!("demos/{id}.npz"));
    let unit = StoredValue::new(unit);
    let result = move || {
        files.with(|picked| {
            (!picked.is_empty()).then(|| lazily(scoring().boxed_local(), (files, unit)))
        })
    };
    view! {
        <section id="own" class="card panel">
            <h2>"Your own drawing " <span class="tag warning">"Confirms nothing here"</span></h2>
            <p>
                "Export the unit, run it, and drop the episode file on this page. Add the pool’s " <code>{demo_file}</code>
                " to score it against the real target."
            </p>
            <div><FilePicker id="pick-own" label="Choose files" opens=Opener::open /></div>
            {result}
        </section>
    }
    .into_any()
}

type Given = (RwSignal<Vec<Picked>, LocalStorage>, StoredValue<UnitRow>);

#[wasm_split(details, fallible)]
fn scoring() -> Loaded<Given> {
    Ok(|(files, unit)| {
        let shared = Shared::start(Source::Local(files.get()), 1);
        let session = Session::new(shared.clone());
        on_cleanup(move || shared.stop(Status::Cancelled));
        let is_done = Memo::new(move |_| session.with(|state| state.status != Status::Running));
        (move || is_done.get().then(|| session.peek(|state| beside(state, unit)))).into_any()
    })
}

fn beside(state: &State, unit: StoredValue<UnitRow>) -> AnyView {
    let results = || {
        (0..state.episode_count())
            .filter_map(|episode| Some((episode, state.row(episode)?.part.episode.as_ref()?)))
            .filter(|(_, result)| result.benchmark == audit::Benchmark::DrawAnything)
    };
    // An attempt that merely bears the demonstration's name brings a demonstration of its own.
    let is_target = |result: &audit::EpisodeResult| {
        let brings_its_own = result.score().is_some_and(|score| matches!(&score.details, audit::Details::Drawing(it) if it.demonstration.is_none()));
        unit.with_value(|unit| unit.demo_id.as_ref() == Some(&result.id)) && !brings_its_own
    };
    let target = results()
        .find(|(_, result)| is_target(result))
        .and_then(|(episode, _)| state.item(episode));
    let others = || {
        results().filter(|(_, result)| {
            !is_target(result)
                && (target.is_some() || !matches!(result.standing, Standing::Demonstration))
        })
    };
    let own = others()
        .rfind(|(_, result)| unit.with_value(|unit| result.id == unit.id))
        .or_else(|| others().next_back());

    let errors = state
        .report()
        .into_iter()
        .flat_map(|report| report.errors)
        .map(|error| view! { <p class="notice fault">{error.message}</p> });
    let errors = errors.take(5).collect_view();
    let Some(episode) = own.and_then(|(episode, _)| state.item(episode)) else {
        return view! { {errors}<p class="muted">"These files hold no attempt yet. Add your episode file."</p> }.into_any();
    };
    let (has_target, against) =
        (target.is_some(), target.map(|item| (item.clone(), Side::Attempt)));
    view! { {errors}{with_replay(Subject { episode: episode.clone(), against }, None, move |replay| unit.with_value(|unit| scored(replay, unit, has_target)))} }.into_any()
}

fn scored(replay: Replay, unit: &UnitRow, has_target: bool) -> AnyView {
    let (shown, own) =
        replay.scene.with_value(|scene| (scene.demonstration.clone(), scene.attempt.clone()));
    let is_at = |angle_rad: f64, due: f64| (angle_rad - due).abs() <= SAME_ANGLE_RAD;
    let (is_same_start, is_same_board) =
        unit.board.map_or((false, false), |(start, demo_angle_rad)| {
            (
                own.is_some_and(|own| {
                    is_at(own.angle_rad, start.angle_rad) && own.pen_track[0].0 == start.cursor_px
                }),
                shown.is_some_and(|shown| is_at(shown.angle_rad, demo_angle_rad)),
            )
        });
    let target = match (has_target, is_same_board) {
        (true, true) => "Scored against the file that has this unit’s demonstration id and angle.",
        (true, false) => {
            "The file has this unit’s demonstration id, but another angle, so it is not the real target."
        }
        (false, _) => {
            "Scored against the demonstration that came with it, which may not be this unit’s."
        }
    };
    let start = if is_same_start {
        " It starts as this unit does."
    } else {
        " It does not start as this unit does."
    };
    let result = replay.result();
    view! {
        <p id="own-verdict"><b>{result.id.clone()} ". "</b>{result.verdict()}</p>
        <p id="own-terms" class=if has_target && is_same_board && is_same_start { "notice note" } else { "notice warning" }>{target}{start}</p>
        <p class="row">"Published: king " {flag(0, &unit.sides[0])} " challenger " {flag(1, &unit.sides[1])}</p>
        <Boards replay />
        <Analysis replay />
    }
    .into_any()
}
