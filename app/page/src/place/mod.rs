//! Pick and place's view.

mod lanes;
mod pictures;

use std::sync::Arc;

use audit::place::{SceneSource, goal_source_text};
use audit::words::{count, heading};
use audit::{ClaimStatus, EpisodeResult, Level, Standing};
use leptos::prelude::*;
use protocol::place::Replay;
use sim_core::place::STEPS_PER_SEC;

use crate::parts::batches::soon;
use crate::parts::facts::facts;
use crate::parts::player::{Player, Timeline};
use crate::scene::{Cast, scene_view};
use crate::session::Session;
use crate::simulation::{self, parting, parting_of, with_filed};

pub fn result_of(replay: &Replay) -> &EpisodeResult {
    replay.part.episode.as_ref().expect("a replay is of an episode")
}

/// What the replays are shown as.
pub enum Company {
    Episodes(Session),
    /// A unit's demonstration and attempts, by these names.
    Duel(Vec<String>),
}

/// The first is the page's own episode, and any others are shown beside it.
pub fn replays_view(company: Company, replays: Arc<Vec<Replay>>, start: Option<usize>) -> AnyView {
    let (own, result) = (&replays[0], result_of(&replays[0]));
    let (is_duel, names) = match &company {
        Company::Duel(names) => (true, names.clone()),
        Company::Episodes(_) => {
            (false, replays.iter().map(|replay| name_among(replay, &replays)).collect())
        }
    };
    let timeline = Timeline {
        noun: "State",
        last_step: replays.iter().map(|replay| replay.last_state).max().unwrap_or(0),
        steps_per_sec: STEPS_PER_SEC,
        decisive_step: result
            .placement()
            .filter(|_| !is_duel)
            .map(|details| details.explained_state),
    };
    let is_unscored = matches!(result.standing, Standing::Unscored { .. });
    let player = Player::new(
        timeline,
        start.or(parting_of(result).map(|it| it.step as usize)).or(is_unscored.then_some(0)),
    );
    player.take_over_page();
    let cast = Cast {
        takes: replays.iter().map(|replay| replay.take.clone()).collect(),
        captions: replays
            .iter()
            .zip(&names)
            .map(|(replay, name)| [name.clone(), standing(replay)])
            .collect(),
        is_of_duel: is_duel && replays.len() == 3,
        cameras: own.cameras.clone(),
        followable: own.followable.clone(),
        file_stem: format!("{}-{}", result.task.as_deref().unwrap_or("episode"), result.id),
        description: format!("The scene of {}", result.id),
    };
    let cast = with_filed(cast, own.filed.as_ref());
    let Company::Episodes(session) = company else {
        let goals = soon(move || lanes::goals(&replays, &names, player).into_any());
        return view! { <div class="beside">{scene_view(cast, player)}</div><div class="analysis placement">{goals}</div> }.into_any();
    };
    let parting = parting(result, player);
    let pictures = (own.has_pictures && replays.len() == 1)
        .then(|| pictures::pictures(session, own.part.origin.clone(), result.id.clone(), player));
    view! {
        {parting}
        <div class="beside">{scene_view(cast, player)}{pictures}</div>
        <div class="analysis placement">{lanes::timeline(&replays, player)}{lanes::conditions(Arc::clone(&replays), player)}</div>
        <dl id="facts" class="facts">{facts(particulars(own))}</dl>
    }
    .into_any()
}

/// An episode that is shown beside another has no room for its remarks, but must not hide them.
fn standing(replay: &Replay) -> String {
    let (result, warnings) = (
        result_of(replay),
        replay.part.remarks.iter().filter(|it| it.level == Level::Warning).count(),
    );
    let words = [
        Some(result.outcome().into()),
        (result.claim == ClaimStatus::Contradicted).then(|| "claim contradicted".into()),
        (warnings > 0).then(|| count(warnings, "warning")),
    ];
    words.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

/// With its file's name too, where the episodes come from several.
fn name_among(replay: &Replay, all: &[Replay]) -> String {
    match all.iter().all(|other| other.part.origin == replay.part.origin) {
        true => result_of(replay).id.clone(),
        false => format!("{} of {}", result_of(replay).id, replay.part.origin),
    }
}

fn particulars(replay: &Replay) -> Vec<(String, String)> {
    let (result, details) = (result_of(replay), result_of(replay).placement());
    let is_ours = result.simulation.is_some();
    let rows = [
        (
            "Goal",
            details.map(|it| {
                it.atoms.iter().map(|atom| atom.atom.as_str()).collect::<Vec<_>>().join(" and ")
            }),
        ),
        (
            "Goal from",
            details.map(|it| {
                it.goal_file.clone().unwrap_or_else(|| heading(goal_source_text(it.goal_source)))
            }),
        ),
        (
            "Scene from",
            details.filter(|details| details.scene_source == SceneSource::Embedded).map(|_| {
                "The file itself; its geometry is not compared with an official scene".into()
            }),
        ),
        (
            if is_ours { "The placement holds" } else { "Success at the end" },
            details.map(|it| {
                match it.get_success() {
                    None => "Undecided: the state after the last action is not recorded",
                    _ if it.success_at_end => "Yes: the goal holds at the last state",
                    _ => "No",
                }
                .into()
            }),
        ),
        (
            "Counts as the duel’s pick and place",
            details.filter(|_| !is_ours).map(|it| {
                it.outside_skill_because
                    .as_ref()
                    .map_or("Yes: one grasp, one place".into(), |why| format!("No: {why}"))
            }),
        ),
        ("Instruction", replay.instruction.as_deref().map(heading)),
        ("File", Some(replay.part.origin.to_string())),
        ("Entrant, by the file’s word", result.entrant.clone()),
    ];
    simulation::facts(result.simulation.as_deref())
        .into_iter()
        .chain(rows)
        .filter_map(|(name, value)| Some((name.to_owned(), value?)))
        .collect()
}
