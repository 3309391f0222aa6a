//! One trial's replay, alone or beside others on the same goal.

use std::sync::Arc;

use audit::Part;
use audit::real::{RunResult, score_text};
use audit::words::count;
use leptos::prelude::*;
use protocol::Request;
use protocol::real::Replay;
use sim_core::real::{STEP_SECS, world};
use sim_core::robots::kuka;
use viewer_protocol::MAX_TAKES;
use wasm_split_helpers::wasm_split;

use super::{Opened, missing, route_to};
use crate::pages::episode::head::head;
use crate::pages::episode::neighbours;
use crate::parts::facts::facts;
use crate::parts::icon::{self, Icon};
use crate::parts::lazy::{Loaded, comes_after};
use crate::parts::player::{Player, Timeline};

use crate::real::pictures::{TARGET, pictures};
use crate::real::timeline::{readings, timeline};
use crate::real::top_view::top_view;
use crate::route::{Page, Router};
use crate::scene::{
    Cast, companions_of, fetch_viewer_ahead, scene_styles, scene_view, when_replayed,
};
use crate::simulation::{self, parting, parting_of, with_filed};

/// A press of an arrow moves on by a twentieth of a second.
const STRIDE_STEPS: isize = 10;

/// A trial's run, and its place there.
fn find(opened: &Opened, episode: usize) -> Option<(usize, usize)> {
    let mut runs = opened.runs.runs.iter().enumerate();
    runs.find_map(|(number, run)| {
        Some((number, run.trials.iter().position(|it| it.episode == episode)?))
    })
}

#[wasm_split(trials, fallible)]
pub fn trial_page() -> Loaded<Opened> {
    comes_after(super::frame);
    Ok(|opened| {
        let router = Router::current();
        let wanted = Memo::new(move |_| {
            [router.route().number("n").unwrap_or(0)]
                .into_iter()
                .chain(companions_of(&router.route()))
                .collect::<Vec<_>>()
        });
        view! { {scene_styles()}{move || { let wanted = wanted.get(); untrack(|| frame(opened.clone(), wanted)) }} }.into_any()
    })
}

fn frame(opened: Opened, mut episodes: Vec<usize>) -> AnyView {
    let Some((run, at)) = find(&opened, episodes[0]) else { return missing("trial") };
    episodes.retain(|&episode| find(&opened, episode).is_some());
    episodes.truncate(MAX_TAKES);
    fetch_viewer_ahead();
    let item = |&episode| opened.session.peek(|state| state.item(episode).cloned());
    let requests = episodes.iter().filter_map(item).map(Request::Trial).collect();

    let order: Vec<_> = opened.runs.runs[run].trials.iter().map(|it| it.episode).collect();
    let back = view! { <a id="back" href=opened.run_route(run).href()><Icon path=icon::BACK /><span>{opened.runs.runs[run].papers.id.clone()}</span></a> };
    let steps = neighbours(Signal::stored(order), Signal::stored(episodes[0]), |from, episode| {
        from.within_store(Page::Trial)
            .with("n", episode)
            .with_optional("camera", from.get("camera").as_deref())
    });
    let content = when_replayed(requests, move |replays| {
        let row = opened.session.peek(|state| state.row(episodes[0]).cloned());
        let trial = (&opened.runs.runs[run], at);
        row.map(|row| page(&opened, trial, &row.part, &episodes, replays)).into_any()
    });
    view! { <nav class="trail" aria-label="Trials">{back}{steps}</nav><div class="episode trial">{content}</div> }.into_any()
}

fn caption(opened: &Opened, episode: usize) -> Option<[String; 2]> {
    let (run, at) = find(opened, episode)?;
    let (run, faults) = (
        &opened.runs.runs[run],
        opened.session.peek(|state| {
            Some(
                state
                    .row(episode)?
                    .part
                    .remarks
                    .iter()
                    .filter(|it| it.level < audit::Level::Note)
                    .count(),
            )
        })?,
    );
    let played = &run.trials[at];
    let score = played.score.map_or("not checked".into(), |score| {
        score_text(score) + if played.is_final { "" } else { " so far" }
    });
    Some([
        format!("{}, {}", run.papers.id, played.id),
        if faults > 0 { format!("{score}, {}", count(faults, "finding")) } else { score },
    ])
}

fn page(
    opened: &Opened,
    (run, at): (&RunResult, usize),
    part: &Part,
    episodes: &[usize],
    replays: Arc<Vec<Replay>>,
) -> AnyView {
    let (router, attempt, id) = (Router::current(), &run.papers.trials[at], &run.trials[at].id);
    let (details, found) =
        (part.episode.as_ref().and_then(|it| it.trial()), attempt.goal.as_ref().ok());
    let last_step = replays
        .iter()
        .filter_map(|replay| replay.steps.last())
        .max()
        .map_or(0, |&step| step as usize);
    let line = Timeline {
        noun: "Step",
        last_step,
        steps_per_sec: 1.0 / STEP_SECS,
        decisive_step: details.map(|it| it.scored_step as usize),
    };
    let result = part.episode.as_ref();
    let parted = result.and_then(parting_of).map(|it| it.step as usize);
    let player = Player::new(
        line,
        router.route_untracked().number("t").or(parted).or(details.is_none().then_some(0)),
    )
    .with_stride(STRIDE_STEPS);
    player.take_over_page();
    let objects = attempt.objects.iter().map(|object| (object.name(), object.label()));
    let cast = Cast {
        takes: replays.iter().map(|replay| replay.take.clone()).collect(),
        captions: episodes.iter().filter_map(|&episode| caption(opened, episode)).collect(),
        is_of_duel: false,
        cameras: vec![world::CAMERA.into()],
        followable: objects
            .chain([(kuka::PALM, "gripper")])
            .map(|(name, label)| (name.into(), label.into()))
            .collect(),
        file_stem: format!("{}-{id}", run.papers.id.replace('/', "-")),
        description: format!("The scene of {id}"),
    };
    let cast = with_filed(cast, replays[0].filed.as_ref());
    let parting = result.and_then(|it| parting(it, player));
    let in_set = found.and_then(|found| found.in_set);
    let goal_card = found.filter(|_| cast.takes.len() == 1).map(|found| {
        let picture = in_set.and_then(|[set, goal]| pictures(opened.session, &opened.runs.goal_sets[set], goal, &[TARGET]));
        let lack = picture.is_none().then_some("Only a goals file in the simulator’s own format has the goal’s picture.");
        view! {
            <section id="goal" class="card" aria-label="The goal">
                {picture}
                <figure><figcaption>{if details.is_some() { "The objects’ paths" } else { "Starts and targets" }}</figcaption>{top_view(Some(&found.goal), details)}</figure>
                <p class="muted small">{lack}</p>
            </section>
        }
    });
    let alone = (episodes.len() > 1).then(|| view! { <a id="alone" class="button" href=move || router.route().without(&["with", "as"]).href()>"Show alone"</a> });
    let compare = (episodes.len() == 1 && opened.runs.runs.len() > 1).then(|| view! { <a class="button" href=route_to(Page::Versus).with("first", &run.papers.id).href()>"Compare with…"</a> });
    let chip = result.map(simulation::chips);
    let rows = [
        (
            "Goal from",
            found.map(|found| {
                let is_drawn = result
                    .and_then(|it| it.simulation.as_ref())
                    .is_some_and(|it| it.seed.is_some() && it.is_resimulated());
                found.in_set.map_or(
                    if is_drawn {
                        "Drawn again from its seed".into()
                    } else {
                        format!("{}, the run’s own word", found.file.source())
                    },
                    |[_, goal]| format!("{}, number {goal}", found.file.source()),
                )
            }),
        ),
        ("Standing still would have scored", details.map(|it| score_text(it.standing_still))),
        (
            "Actions",
            Some(
                attempt
                    .commands
                    .as_ref()
                    .map_or("None are logged".into(), |it| audit::words::heading(it.mode.label())),
            ),
        ),
        ("File", Some(part.origin.to_string())),
    ];
    view! {
        {head(part, &opened.source, chip.into_any(), view! { {alone}{compare} }.into_any(), ().into_any())}
        {parting}
        <div class="beside">{scene_view(cast, player)}{goal_card}</div>
        <div class="analysis placement">{timeline(&replays[0], attempt.commands.as_ref(), player)}{readings(Arc::clone(&replays), (episodes.len() > 1).then(|| run.papers.id.clone()), player)}</div>
        <dl id="facts" class="facts">{facts(simulation::facts(result.and_then(|it| it.simulation.as_deref())).into_iter().chain(rows).filter_map(|(name, value)| Some((name.to_owned(), value?))).collect())}</dl>
    }
    .into_any()
}
