//! REAL 2020's words that explain themselves. They come with its pages.

use leptos::prelude::*;

use crate::parts::term::{Definition, definitions};

pub const SCORE: Definition = Definition {
    id: "term-real-score",
    title: "Score",
    text: "Each object scores 1 on its target, ½ at 5 cm and ¼ at 10 cm, by where its centre is after the last step. A trial’s score is the sum over its objects, and a run’s is the mean over all its trials. Orientation never counts.",
};
pub const STANDING_STILL: Definition = Definition {
    id: "term-still",
    title: "Standing still",
    text: "What the same goals score if no object moves. It is above zero, since a score only falls towards zero with distance.",
};
pub const GOAL_TYPE: Definition = Definition {
    id: "term-goal-type",
    title: "Goal types",
    text: "2D goals keep the objects on the table, apart, in a fixed orientation. 2.5D goals also use the shelf. 3D goals allow any orientation and any spacing.",
};
pub const DECLARED: Definition = Definition {
    id: "term-declared",
    title: "Declared only",
    text: "A run.json says so, and no log can show it. It is compared with the limit, and otherwise taken on trust. So are the round, the entrant and the order of submissions.",
};
pub const PAIRED_INTERVAL: Definition = Definition {
    id: "term-paired",
    title: "95% interval",
    text: "Student’s interval for the mean of the goal-by-goal differences. It speaks of further goals drawn in the same way, and has no part in the ranking.",
};

pub fn glossary() -> AnyView {
    definitions(&[SCORE, STANDING_STILL, GOAL_TYPE, DECLARED, PAIRED_INTERVAL])
}
