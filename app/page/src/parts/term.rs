//! Words that explain themselves on a tap.

use leptos::prelude::*;

pub struct Definition {
    pub id: &'static str,
    pub title: &'static str,
    pub text: &'static str,
}

pub const CHAMFER: Definition = Definition {
    id: "term-chamfer",
    title: "Chamfer distance",
    text: "How far apart two drawings are, in pixels, once both are turned upright. It is the mean distance from each demonstrated pixel to the nearest drawn one, plus the mean the other way. An attempt scores its lowest value at any step, and succeeds at 4 px or less.",
};
pub const RESIMULATED: Definition = Definition {
    id: "term-resimulated",
    title: "Re-simulated",
    text: "Your browser ran the recorded actions from the start, and judged the result itself. That proves what these actions earn on this unit. It does not prove which model chose them, or that a competition set this unit: the file brought it, or named its seed.",
};
pub const RESCORED: Definition = Definition {
    id: "term-rescored",
    title: "Re-scored",
    text: "Your browser placed every object from the recorded states, and judged the goal itself. That proves what these states earn. It does not prove that the actions led to them, so they are also screened for what no physics would do.",
};
pub const OWN_WORLD: Definition = Definition {
    id: "term-world",
    title: "Our world",
    text: "Recount’s own physics, not the competition’s simulator, so its results are not official ones. It gives the same bits on every machine, which lets the actions alone prove a result.",
};
pub const GOAL_SOURCE: Definition = Definition {
    id: "term-goal",
    title: "Where the goal came from",
    text: "A .bddl task file given with the demos comes first, then the text embedded in them, then the table of LIBERO’s official tasks (derived from hf-libero), by name. Other suites reuse those names for other goals: drop the .bddl here to be sure.",
};
pub const SCENE_SOURCE: Definition = Definition {
    id: "term-scene-source",
    title: "The file’s own scene",
    text: "The shapes and sizes of the objects come from the file itself, and are not compared with an official scene. The result holds for that scene.",
};
pub const AT_THE_END: Definition = Definition {
    id: "term-end",
    title: "At the end",
    text: "LIBERO counts a success if the goal holds at any one state. The duel’s rules page says “at the end”, so this counts only those whose goal holds at the last state.",
};
pub const INTERVAL: Definition = Definition {
    id: "term-interval",
    title: "95% interval",
    text: "The Wilson interval: the success rates that could plausibly lie behind this many successes in this many independent attempts. It narrows as attempts are added.",
};
pub const UNCHECKED: Definition = Definition {
    id: "term-unchecked",
    title: "Unchecked",
    text: "Neither confirmed nor contradicted. Either the episode could not be scored, or its claim could not be settled: a drawing’s score is off by under 0.05 px, or a last action, whose result is not recorded, could have met the goal.",
};
pub const CLAIM: Definition = Definition {
    id: "term-claim",
    title: "Claim",
    text: "The result that the file says an episode earned. It plays no part in the scoring, and is compared afterwards. A claimed score is confirmed if it is within 0.00005 of ours.",
};
pub const SCRIPTED: Definition = Definition {
    id: "term-scripted",
    title: "Scripted sample",
    text: "A script made this example, with faults put in on purpose. It is no model's or person's work, and no competition's entry.",
};

pub const INVENTED: Definition = Definition {
    id: "term-invented",
    title: "Invented sample",
    text: "The models, results and clips of this store were made up to show the format. Its signatures, ids and draws are real. The clips are placeholders, and do not match the numbers.",
};
pub const KING: Definition = Definition {
    id: "term-king",
    title: "King",
    text: "The model that holds the crown. Each challenger duels it, and takes the crown by beating its average by the margin.",
};
pub const UNIT: Definition = Definition {
    id: "term-unit",
    title: "Unit",
    text: "One task, one start, one demonstration and one seed. Both models get the same unit, and each either succeeds or fails.",
};
pub const VOID: Definition = Definition {
    id: "term-void",
    title: "Void",
    text: "A unit on which the harness failed for at least one side, or whose set-up was impossible. It is left out for both sides, whatever the other did.",
};
pub const RECOUNTED: Definition = Definition {
    id: "term-recounted",
    title: "Recounted",
    text: "Your browser added the published outcomes up again, and checked the files against each other. The outcomes themselves are taken on trust: these files hold nothing from which an episode could be run or judged again.",
};
pub const MCNEMAR: Definition = Definition {
    id: "term-mcnemar",
    title: "McNemar’s exact test",
    text: "If the two were equally good, the units that only one of them won would split like coin tosses. This is the chance of a split at least as uneven. Under 0.05 is usually taken as a real difference.",
};

#[component]
pub fn Term(
    of: &'static Definition,
    #[prop(optional)] class: &'static str,
    children: Children,
) -> impl IntoView {
    view! { <button class=format!("term {class}") popovertarget=of.id>{children()}</button> }
}

/// The explanations, once for the whole page.
#[component]
pub fn Glossary() -> impl IntoView {
    definitions(&[
        CHAMFER,
        RESIMULATED,
        RESCORED,
        GOAL_SOURCE,
        SCENE_SOURCE,
        AT_THE_END,
        INTERVAL,
        UNCHECKED,
        CLAIM,
        SCRIPTED,
        INVENTED,
        KING,
        UNIT,
        VOID,
        RECOUNTED,
        MCNEMAR,
    ])
}

pub fn definitions(all: &'static [Definition]) -> AnyView {
    all.iter().map(|&Definition { id, title, text }| {
            view! { <div id=id class="definition" popover="auto"><strong>{title}</strong><p>{text}</p></div> }
        }).collect_view().into_any()
}

pub fn of_evidence(evidence: audit::Evidence) -> &'static Definition {
    match evidence {
        audit::Evidence::Resimulated => &RESIMULATED,
        audit::Evidence::Rescored => &RESCORED,
        audit::Evidence::Recounted => &RECOUNTED,
    }
}

pub fn evidence_chip(evidence: audit::Evidence) -> AnyView {
    let of = of_evidence(evidence);
    view! { <Term of class="chip">{of.title}</Term> }.into_any()
}
