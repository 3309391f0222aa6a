//! A drawing's page, scored against its own demonstration or against any other that is open.

use audit::{Benchmark, Standing};
use leptos::prelude::*;
use protocol::draw::Side;

use super::chooser::{Chooser, chooser};
use super::head::head;
use super::route_to;
use crate::draw::{Analysis, Boards, Replay, Setup};
use crate::parts::term::{self, Term};
use crate::route::{Route, Router};
use crate::session::Session;

pub const PAIRING_NAMES: [&str; 2] = ["against", "side"];

pub fn pairing_of(route: &Route) -> Option<(usize, Side)> {
    let side = if route.get("side").as_deref() == Some("attempt") {
        Side::Attempt
    } else {
        Side::Demonstration
    };
    Some((route.number("against")?, side))
}

pub fn drawing_page(
    session: Session,
    source: &str,
    episode: usize,
    is_paired: bool,
    replay: Replay,
) -> AnyView {
    let (part, result, router) = (replay.part(), replay.result(), Router::current());
    replay.player.take_over_page();
    let paired = is_paired.then(|| {
        view! {
            <p id="paired" class="notice note">
                <b>"Your own pairing. "</b>
                "It is scored against " {replay.details().and_then(|it| it.demonstration)} ". The list and the report are unchanged. "
                <a href=move || route_to(router.route(), episode).href()>"Undo"</a>
            </p>
        }
    });
    let chip = result
        .score()
        .map(|_| view! { <Term of=&term::RESIMULATED class="chip">"Re-simulated"</Term> });
    let pair = chooser(
        session,
        episode,
        Chooser {
            id: "pair",
            label: "Pair with another…",
            title: "Score this against another episode",
            hint: "Choose the drawing to use as the target: an episode’s demonstration, or its attempt.",
            benchmark: Benchmark::DrawAnything,
            links: |route, other, result| {
                let paired = route.without(&["t", "side"]).with("against", other);
                let attempt = (!matches!(result.standing, Standing::Demonstration))
                    .then(|| ("Attempt", paired.clone().with("side", "attempt")));
                [("Demonstration", paired)].into_iter().chain(attempt).collect()
            },
        },
    );
    let exact = result.score().and_then(|it| it.value).filter(|value| value.is_finite());
    view! {
        {head(&part, source, chip.into_any(), pair, paired.into_any())}
        <Boards replay />
        <Analysis replay />
        <dl class="facts">
            <div><dt>"File"</dt><dd>{part.origin.to_string()}</dd></div>
            {result.entrant.clone().map(|entrant| view! { <div><dt>"Entrant, by the file’s word"</dt><dd>{entrant}</dd></div> })}
            {exact.map(|value| view! { <div><dt>"Unrounded score"</dt><dd id="exact">{value} " px"</dd></div> })}
            {replay.details().map(|details| view! { <Setup details /> })}
        </dl>
    }
    .into_any()
}
