//! What an episode of our own worlds adds to its page.

use audit::simulation::{Parting, Simulation, Status};
use audit::words::{heading, thousands};
use audit::{EpisodeResult, Evidence, Standing};
use leptos::prelude::*;
use protocol::ByteBuf;

use crate::parts::player::Player;
use crate::parts::term::{self, Term};
use crate::scene::Cast;

/// How its states were come by, and in whose world.
pub fn chips(result: &EpisodeResult) -> AnyView {
    let evidence = match &result.standing {
        Standing::Scored(score) => Some(score.evidence),
        Standing::Demonstration => Some(Evidence::Resimulated),
        Standing::Unscored { .. } => None,
    };
    let own_world = result
        .simulation
        .as_ref()
        .map(|_| view! { <Term of=&term::OWN_WORLD class="chip">"Our world"</Term> });
    view! { {evidence.map(term::evidence_chip)}{own_world} }.into_any()
}

pub fn parting_of(result: &EpisodeResult) -> Option<&Parting> {
    result.simulation.as_ref()?.divergence.as_ref()
}

/// Sets the file's own states beside ours, if the episode is shown alone.
pub fn with_filed(mut cast: Cast, filed: Option<&ByteBuf>) -> Cast {
    if let Some(filed) = filed.filter(|_| cast.takes.len() == 1) {
        cast.takes.push(filed.clone());
        cast.captions = [["Re-simulated", "what the actions give"], ["In the file", "not scored"]]
            .map(|caption| caption.map(String::from))
            .into();
    }
    cast
}

/// Both versions of the first thing that differs.
pub fn parting(result: &EpisodeResult, player: Player) -> Option<AnyView> {
    let Parting { step, what, recorded, resimulated } = parting_of(result)?.clone();
    let place =
        format!("{} {}", player.timeline.noun.to_ascii_lowercase(), thousands(step as usize));
    let view = view! {
        <section id="parting" class="card" aria-label="Where the file departs from its actions">
            <h2>{heading(&what)} " at " {place.clone()}</h2>
            <dl>
                <dt>"Re-simulated"</dt><dd>{resimulated}</dd>
                <dt>"In the file"</dt><dd>{recorded}</dd>
            </dl>
            <p><button id="to-parting" on:click=move |_| player.seek(step as usize)>"Go to " {place}</button></p>
        </section>
    };
    Some(view.into_any())
}

pub fn facts(simulation: Option<&Simulation>) -> Vec<(&'static str, Option<String>)> {
    let Some(it) = simulation else { return Vec::new() };
    let record = match it.status {
        Status::Identical => "Matches the re-simulation bit for bit",
        Status::Differs => "Departs from its unit or its actions",
        Status::OtherEngine | Status::Void | Status::NotRun => "Not re-simulated",
    };
    vec![
        ("Task", it.task.as_ref().map(|task| heading(&task.replace('_', " ")))),
        ("Perturbation", it.perturbation.clone()),
        ("Seed", it.seed.map(|seed| seed.to_string())),
        ("The file’s record", Some(record.into())),
        ("Engine", Some(it.engine.clone())),
        ("Last state hash", it.state_hash.clone()),
    ]
}
