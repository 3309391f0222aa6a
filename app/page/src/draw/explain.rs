//! Why a drawing scored what it did: the curve, the two directed means, and the set-up.

use audit::draw::{Details, chamfer_text, turn_text};
use audit::words::thousands;
use leptos::prelude::*;
use sim_core::draw::Moment;
use sim_core::draw::rules::Stopping;

use super::replay::Replay;
use crate::parts::player::{Controls, Scrubber};
use crate::parts::plot::Plot;
use crate::parts::term::{self, Term};

#[component]
pub fn Analysis(replay: Replay) -> impl IntoView {
    let (player, details) = (replay.player, replay.details());
    let means = details.as_ref().map(|details| means(replay, details.best));
    let plot = details.map(|details| {
        let description = format!("The Chamfer distance after each step. {}", details.verdict());
        let best_px = Moment::chamfer_or_infinite_px(details.best);
        let marked_text = format!("best {}", chamfer_text(best_px));
        view! {
            <h2><Term of=&term::CHAMFER>"Chamfer distance"</Term><span class="muted">" after each step, px"</span></h2>
            <Plot player values=details.chamfer_px limit=details.threshold_px first_step=1 unit="px".into() marked_text description />
        }
    });
    view! {
        <div class="analysis">
            <section class="card timeline" aria-label="Timeline">
                {plot}
                <Scrubber player />
                <Controls player decisive_label="Best moment" />
            </section>
            {means}
        </div>
    }
}

fn means(replay: Replay, best: Option<Moment>) -> impl IntoView + use<> {
    let now = Memo::new(move |_| replay.frame.with(|frame| (frame.step, frame.moment)));
    let row = move |heading: AnyView, figure: fn(Moment) -> String| {
        let cell = move |moment: Option<Moment>| moment.map_or_else(|| "∞".into(), figure);
        view! { <tr><th scope="row">{heading}</th><td>{move || cell(now.get().1)}</td><td>{cell(best)}</td></tr> }
    };
    let heading = |name, about| view! { {name}<small class="muted">{about}</small> }.into_any();
    view! {
        <section class="card" aria-label="The two directed means">
            <table class="means">
                <thead>
                    <tr>
                        <th scope="col">"Mean distance"</th>
                        <th scope="col">"Step " {move || now.get().0}</th>
                        <th scope="col">"Best"</th>
                    </tr>
                </thead>
                <tbody>
                    {row(heading("Undrawn strokes", "target to nearest ink"), |it| share_text(it, it.missed_px))}
                    {row(heading("Stray ink", "ink to nearest target"), |it| share_text(it, it.stray_px))}
                    {row(heading("Chamfer", "their sum"), |it| chamfer_text(it.chamfer_px()))}
                </tbody>
            </table>
        </section>
    }
}

/// One direction, to as many places as the sum needs, so that the column adds up.
fn share_text(moment: Moment, mean_px: f64) -> String {
    let sum = chamfer_text(moment.chamfer_px());
    let decimals = sum.chars().skip_while(|&c| c != '.').filter(char::is_ascii_digit).count();
    format!("{mean_px:.decimals$} px")
}

/// Rows for a description list.
#[component]
pub fn Setup(details: Details) -> impl IntoView {
    let ending = match details.stopping {
        Stopping::DuelRules => format!("{}.", details.ending()),
        Stopping::AllActions => {
            "Every action ran: this kind of file has no idle stop or step cap.".into()
        }
    };
    let demonstration =
        details.demonstration.unwrap_or_else(|| "Brought by the episode itself".into());
    let ink = format!(
        "{} target pixels, {} drawn",
        thousands(details.target_pixels as usize),
        thousands(details.drawn_pixels as usize)
    );
    view! {
        <div><dt>"Demonstration"</dt><dd>{demonstration}</dd></div>
        <div><dt>"Turn between the boards"</dt><dd>{turn_text(details.turn_deg)}</dd></div>
        <div><dt>"Ending"</dt><dd>{ending}</dd></div>
        <div><dt>"Upright ink"</dt><dd>{ink}</dd></div>
    }
}
