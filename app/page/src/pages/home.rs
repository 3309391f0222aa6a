//! What Recount is, a replay to watch, and the ways in.

use futures::FutureExt;
use leptos::prelude::*;
use protocol::draw::Subject;
use wasm_split_helpers::wasm_split;

use crate::browser::{media_matches, set_title};
use crate::draw::{Boards, Replay, with_replay};
use crate::opening::examples::{EXAMPLES, Example, Shelf};
use crate::opening::{AddressField, DropZone, Source};
use crate::parts::lazy::{Loaded, lazily};
use crate::parts::marks::{look_of, mark};
use crate::parts::player::{PlayButton, Scrubber};
use crate::parts::term::{self, Term};
use crate::route::{Page, Route, Router};
use crate::session::{Session, Shared, Status};

/// The first episode of this example is the one that plays.
static SHOWCASE: &Example = &EXAMPLES[1];

const COMPETITIONS: [(&str, &str, &str); 3] = [
    (
        "The one-demonstration duel",
        "Two models see a task done once, then do it from a different start.",
        "Stores are audited, drawings replayed, and LIBERO’s pick-and-place demos re-scored.",
    ),
    (
        "REAL 2020",
        "A robot arm explores by itself, then arranges objects to match a picture.",
        "Runs are re-scored, checked against the rules and ranked.",
    ),
    (
        "The SEA Challenge",
        "A robot opens, cleans and refits a chamber, for twelve milestones.",
        "Episodes are re-simulated, re-scored or recounted, and teams ranked.",
    ),
];

/// With each one's name in an address, and its title.
const SHELVES: [(Shelf, &str, &str); 5] = [
    (Shelf::Stores, "stores", "Duel stores"),
    (Shelf::Drawings, "drawings", "Drawings"),
    (Shelf::Placements, "pick-and-place", "Pick and place"),
    (Shelf::Runs, "real-2020", "REAL 2020"),
    (Shelf::Chambers, "sea", "SEA Challenge"),
];

#[component]
pub fn Home() -> impl IntoView {
    set_title("Check robot-learning scores");
    let competition = |(name, about, support)| view! { <li><b>{name}</b><span>{about}</span><small>{support}</small></li> };
    view! {
        <section class="hero">
            <div>
                <h1>"Don’t take a score on trust. Work it out again."</h1>
                <p class="lead muted">
                    "Recount replays robot-learning episodes in your own browser, and tells you what they really scored and why."
                </p>
                <DropZone />
                <AddressField />
            </div>
            <section class="card showcase" aria-label="An example replay">{lazily(showcase().boxed_local(), ())}</section>
        </section>
        <ul class="competitions" aria-label="The competitions">{COMPETITIONS.map(competition).collect_view()}</ul>
        {samples()}
        {examples()}
    }
}

fn examples() -> AnyView {
    let router = Router::current();
    let chosen = Memo::new(move |_| {
        let wanted = router.route().get("examples");
        SHELVES.iter().position(|(_, name, _)| Some(*name) == wanted.as_deref()).unwrap_or(0)
    });
    let button = |(position, (_, name, title)): (usize, (Shelf, &'static str, &'static str))| {
        let is_pressed = move || (chosen.get() == position).to_string();
        view! { <button id=format!("shelf-{name}") aria-pressed=is_pressed on:click=move |_| router.set("examples", name)>{title}</button> }
    };
    let cards = move || {
        let shelved = EXAMPLES.iter().filter(|it| it.shelf == SHELVES[chosen.get()].0);
        shelved.map(|it| card(it.route(), it.title, it.about)).collect_view()
    };
    let origin = move || match SHELVES[chosen.get()].0 {
        Shelf::Stores => (&term::INVENTED, "Invented samples"),
        _ => (&term::SCRIPTED, "Scripted samples"),
    };
    let chip = move || {
        let (of, words) = origin();
        view! { <Term of class="chip">{words}</Term> }
    };
    view! {
        <section>
            <h2>"Try an example " {chip}</h2>
            <div class="shelves" role="group" aria-label="Kind of example">{SHELVES.into_iter().enumerate().map(button).collect_view()}</div>
            <ul id="examples" class="examples">{cards}</ul>
        </section>
    }
    .into_any()
}

fn card(route: Route, title: &'static str, about: &'static str) -> AnyView {
    view! { <li><a class="card" href=route.href()><b>{title}</b><span>{about}</span></a></li> }
        .into_any()
}

/// The stores that `recount demo` puts beside the page: each one's folder, page, title and account.
const SAMPLES: [(&str, Page, &str, &str); 4] = [
    (
        "duels",
        Page::Ledger,
        "The duel",
        "Six duels between scripts. Open one, and your browser plays every episode again.",
    ),
    (
        "real-2020",
        Page::Ledger,
        "REAL 2020",
        "A signed leaderboard of three scripts on the same goals.",
    ),
    (
        "sea",
        Page::Ledger,
        "The SEA Challenge",
        "A signed leaderboard of four scripts in our chamber.",
    ),
    (
        "doctored",
        Page::Duel,
        "Can you trust this result?",
        "The organiser holds the key, and every sum adds up. Watch the audit find the lie.",
    ),
];

fn samples() -> Option<AnyView> {
    document().query_selector("meta[name=recount-samples]").ok()??;
    let here = window().location().href().ok()?;
    let (folder, _) = here.split(['#', '?']).next()?.rsplit_once('/')?;
    let sample = |(name, page, title, about): (&str, _, _, _)| {
        card(Route::new(page).with("source", format!("{folder}/{name}/")), title, about)
    };
    let view = view! {
        <section>
            <h2>"Re-simulate a whole competition " <Term of=&term::SCRIPTED class="chip">"Scripted samples"</Term></h2>
            <ul id="samples" class="examples">{SAMPLES.map(sample).collect_view()}</ul>
        </section>
    };
    Some(view.into_any())
}

#[wasm_split(episodes, fallible)]
fn showcase() -> Loaded<()> {
    Ok(|()| first_episode())
}

fn first_episode() -> AnyView {
    let shared = Shared::start(Source::Example(SHOWCASE), 1);
    let session = Session::new(shared.clone());
    on_cleanup(move || shared.stop(Status::Cancelled));
    let episode = Memo::new(move |_| {
        session.with(|state| match (state.item(0), &state.status) {
            (Some(item), _) => Some(Ok(item.clone())),
            (None, Status::Failed(cause)) => Some(Err(cause.clone())),
            (None, _) => None,
        })
    });
    let content = move || match episode.get() {
        Some(Ok(episode)) => {
            with_replay(Subject { episode, against: None }, None, playing).into_any()
        }
        Some(Err(cause)) => {
            view! { <p class="waiting">"The example cannot play: " {cause} "."</p> }.into_any()
        }
        None => view! { <p class="waiting">"Loading an example…"</p> }.into_any(),
    };
    content.into_any()
}

fn playing(replay: Replay) -> AnyView {
    let (player, result) = (replay.player, replay.result());
    player.is_looping.set(true);
    player.change_speed(1);
    if !media_matches("(prefers-reduced-motion: reduce)") {
        player.toggle();
    }
    view! {
        <Boards replay without_overlay=true />
        <div class="row"><PlayButton player /><Scrubber player /></div>
        <p>
            {mark(look_of(&result), result.outcome())}
            <span>{result.score_text()} " " <Term of=&term::CHAMFER>"Chamfer"</Term></span>
            <Term of=&term::SCRIPTED class="chip">"Scripted sample"</Term>
            <a href=SHOWCASE.route().on(Page::Episode).with("n", 0).href()>"See why"</a>
        </p>
    }
    .into_any()
}
