//! One chamber episode: the replay or the videos, the matrix and the timeline.

use std::sync::Arc;

use audit::words::heading;
use leptos::prelude::*;
use protocol::Request;
use protocol::chamber::Replay;
use sim_core::chamber::Object;

use super::matrix::{matrix, timeline};
use super::{Opened, missing, team_route, videos::videos};
use crate::pages::episode::head::head;
use crate::pages::episode::neighbours;
use crate::parts::facts::facts;
use crate::parts::icon::{self, Icon};
use crate::parts::player::{Player, Timeline};
use crate::route::{Page, Router};
use crate::scene::{Cast, fetch_viewer_ahead, scene_styles, scene_view, when_replayed};
use crate::session::State;
use crate::simulation::{self, parting, parting_of, with_filed};

pub fn page(opened: Opened) -> AnyView {
    let router = Router::current();
    let episode = Memo::new(move |_| router.route().number("n").unwrap_or(0));
    let content = move || {
        let episode = episode.get();
        untrack(|| frame(&opened, episode).unwrap_or_else(|| missing("episode")))
    };
    view! { {scene_styles()}{content} }.into_any()
}

fn frame(opened: &Opened, episode: usize) -> Option<AnyView> {
    let (_, team) = opened.teams().find(|(_, team)| team.episodes.contains(&episode))?;
    let item = opened.session.peek(|state| state.item(episode).cloned())?;
    let steps = neighbours(
        Signal::stored(team.episodes.clone()),
        Signal::stored(episode),
        |from, episode| from.within_store(Page::Chamber).with("n", episode),
    );
    let back = view! { <a id="back" href=team_route(team).href()><Icon path=icon::BACK /><span>{team.id.clone()}</span></a> };
    let opened = opened.clone();
    // A run folder's episodes have no poses, and so no 3D view.
    let evidence =
        |state: &State| Some(state.row(episode)?.part.episode.as_ref()?.score()?.evidence);
    if opened.session.peek(evidence).is_some_and(|it| it != audit::Evidence::Recounted) {
        fetch_viewer_ahead();
    }
    let content =
        when_replayed(vec![Request::Chamber(item)], move |replays: Arc<Vec<Arc<Replay>>>| {
            let replay = &replays[0];
            let chips = replay.part.episode.as_ref().map(simulation::chips).into_any();
            let head = head(&replay.part, &opened.source, chips, ().into_any(), ().into_any());
            view! { {head}{replaying(&opened, replay)} }.into_any()
        });
    Some(view! { <nav class="trail" aria-label="Episodes">{back}{steps}</nav><div class="episode sea">{content}</div> }.into_any())
}

fn replaying(opened: &Opened, replay: &Replay) -> Option<AnyView> {
    let (part, result) = (&replay.part, replay.part.episode.as_ref()?);
    let (details, step_of) =
        (result.chamber()?, |secs: f64| (secs * replay.steps_per_sec).round() as usize);
    let entry = result.entry.as_deref()?;
    let earned = details
        .milestones
        .iter()
        .filter(|it| it.status == sim_core::chamber::Status::RobotAchieved);
    let line = Timeline {
        noun: "Step",
        last_step: step_of(details.duration_secs),
        steps_per_sec: replay.steps_per_sec,
        decisive_step: None,
    };
    let parted = parting_of(result).map(|it| it.step as usize);
    // It opens at its end, where the matrix is full.
    let mut player = Player::new(line, Router::current().route_untracked().number("t").or(parted));
    player.timeline.decisive_step = earned.filter_map(|it| it.time_secs.map(step_of)).max();
    player.take_over_page();
    let scene = replay.take.clone().map(|take| {
        let cast = Cast {
            takes: vec![take],
            captions: Vec::new(),
            is_of_duel: false,
            cameras: if replay.is_sketch {
                Vec::new()
            } else {
                ["agentview", "robot0_eye_in_hand"].map(String::from).into()
            },
            followable: Object::ALL.map(|it| (it.name().to_owned(), it.name().to_owned())).into(),
            file_stem: result.id.replace('/', "-"),
            description: format!("The scene of {}", result.id),
        };
        scene_view(with_filed(cast, replay.filed.as_ref()), player)
    });
    let tolerances = match (&entry.applied_rule_sheet, entry.max_score) {
        (Some(sheet), _) => sheet.clone(),
        (None, 12) => "Recount’s own, as none is published".into(),
        (None, _) => "The organisers’".into(),
    };
    let rows = [
        ("Scheme", Some(entry.scheme.clone())),
        ("Tolerances", Some(tolerances)),
        ("Duration", Some(format!("{:.2} s", details.duration_secs))),
        ("Ended", Some(heading(&details.termination))),
        (
            "Shapes",
            replay.is_sketch.then(|| "Markers only. The boxes are where the file puts them".into()),
        ),
        ("File", Some(part.origin.to_string())),
    ];
    let rows = rows.into_iter().chain(simulation::facts(result.simulation.as_deref()));
    let view = view! {
        {parting(result, player)}
        <div class="bench">
            <div>{scene}{videos(opened.session, &part.origin, &details.videos, player)}{timeline(details, player)}</div>
            {matrix(details, &replay.wiped_steps, player)}
        </div>
        <dl id="facts" class="facts">{facts(rows.filter_map(|(name, value)| Some((name.to_owned(), value?))).collect())}</dl>
    };
    Some(view.into_any())
}
