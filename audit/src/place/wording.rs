//! A rule and its readings in words, the same on the page and on the command line.

use sim_core::place::{
    Clause, Condition, Judgement, MAX_OFF_CENTRE_M, Reading, Rule, UNMEASURED_GAP_M,
};
use sim_core::scene::{JointKind, Model};

use crate::scene::{length_text, name_in_words};
use crate::words::beside;

/// Farther to the side than this, an object's height and contacts are beside the point.
const FAR_M: f64 = 0.05;

/// Such as "Blue bowl on plate".
pub fn title(clause: &Clause, model: &Model) -> String {
    let mut words: Vec<_> =
        clause.atom.names.iter().map(|name| name_in_words(model, name)).collect();
    words.insert(1, state_word(clause).into());
    crate::words::heading(&words.join(" "))
}

fn state_word(clause: &Clause) -> &str {
    match clause.atom.predicate.as_str() {
        "close" => "closed",
        "turnon" => "turned on",
        "turnoff" => "turned off",
        other => other,
    }
}

/// What a condition is called, and what it needs.
pub fn heading(condition: &Condition) -> (&'static str, String) {
    match condition {
        Condition::Centred { .. } => {
            ("Centred", format!("under {} cm off", 100.0 * MAX_OFF_CENTRE_M))
        }
        Condition::Above { .. } => ("Above", "no lower than it".into()),
        Condition::Contact { .. } => ("Touching", "any contact".into()),
        Condition::Over { .. } => ("Over region", "within its sides".into()),
        Condition::AtHeight { .. } => ("At height", "between its bottom and top".into()),
        Condition::Up { .. } => ("High enough", "1 m or more".into()),
        Condition::Joints { kind, threshold, .. } => {
            let side = match (threshold.wants_more, threshold.is_inclusive) {
                (true, true) => "at least",
                (true, false) => "over",
                (false, _) => "under",
            };
            let (scale, unit) = joint_unit(*kind);
            (
                "Joint",
                format!("{side} {} {unit}", (scale * threshold.value) as f32).replace('-', "−"),
            )
        }
    }
}

/// How many of the unit shown make one of the joint's own.
pub fn joint_unit(kind: JointKind) -> (f64, &'static str) {
    if kind == JointKind::Hinge { (1.0, "rad") } else { (100.0, "cm") }
}

/// A reading in a few words, rounded so as not to belie it.
pub fn measure(condition: &Condition, Reading { holds, shortfall, value }: Reading) -> String {
    match condition {
        Condition::Centred { .. } => {
            format!("{} cm off centre", beside(100.0 * value, 100.0 * MAX_OFF_CENTRE_M, 1))
        }
        Condition::Above { .. } => {
            format!("{} {}", length_text(value.abs()), if holds { "higher" } else { "lower" })
        }
        Condition::Contact { .. } if holds => "touching".into(),
        Condition::Contact { .. } if value >= UNMEASURED_GAP_M => "well apart".into(),
        Condition::Contact { .. } => format!("{} apart", length_text(value)),
        Condition::Over { .. } | Condition::AtHeight { .. } | Condition::Up { .. } if holds => {
            format!("{} to spare", length_text(shortfall.abs()))
        }
        Condition::Over { .. } => format!("{} outside", length_text(shortfall)),
        Condition::AtHeight { .. } if value > 0.0 => format!("{} too high", length_text(shortfall)),
        Condition::AtHeight { .. } | Condition::Up { .. } => {
            format!("{} too low", length_text(shortfall))
        }
        Condition::Joints { kind, threshold, .. } => {
            let (scale, unit) = joint_unit(*kind);
            format!("{} {unit}", beside(scale * value, scale * threshold.value, 2))
                .replace('-', "−")
        }
    }
}

/// How things stood at a state. Where the goal does not hold, only the atoms that fail are told.
pub(super) fn explanation(
    rule: &Rule,
    judgement: &Judgement,
    model: &Model,
    state: usize,
) -> String {
    let told = (0..rule.clauses.len())
        .filter(|&at| judgement.holds[state] || !judgement.clause_holds(at, state));
    let of = |at: usize| {
        let readings: Vec<_> =
            judgement.readings[at].iter().map(|readings| readings[state]).collect();
        clause_text(&rule.clauses[at], &readings, model)
    };
    let mut texts: Vec<_> = told.map(of).collect();
    if texts.len() < rule.clauses.len() {
        texts.push("the rest of the goal held".into());
    }
    texts.join("; ")
}

fn clause_text(clause: &Clause, readings: &[Reading], model: &Model) -> String {
    let the = |at: usize| format!("the {}", name_in_words(model, &clause.atom.names[at]));
    let says = |at: usize| measure(&clause.conditions[at], readings[at]);
    let holds: Vec<_> = readings.iter().map(|reading| reading.holds).collect();
    let (is_far, limit) =
        (readings[0].shortfall > FAR_M, format!("the limit is {} cm", 100.0 * MAX_OFF_CENTRE_M));
    let untouched = |at: usize| match readings[at].value {
        ..UNMEASURED_GAP_M => format!("{} from touching", length_text(readings[at].value)),
        _ => "not touching".to_owned(),
    };
    let was = match (&clause.conditions[0], &holds[..]) {
        (Condition::Centred { .. }, &[is_centred, is_above, is_touching]) => {
            match (is_above, is_touching) {
                (_, false) if is_far => format!("away from {}, {}; {limit}", the(1), says(0)),
                (true, true) => format!(
                    "on {} and touching it, {}{}; {limit}",
                    the(1),
                    if is_centred { "" } else { "but " },
                    says(0)
                ),
                (true, false) => {
                    format!("above {}, but {} it, and {}; {limit}", the(1), untouched(2), says(0))
                }
                (false, _) => format!("{} than {}, and {}; {limit}", says(1), the(1), says(0)),
            }
        }
        (Condition::Over { .. }, &[false, is_level, ..]) => {
            let height =
                if is_level || is_far { String::new() } else { format!(", and {}", says(1)) };
            format!("{} {}{height}", says(0), the(1))
        }
        (Condition::Over { .. }, &[true, false, ..]) => format!("over {}, but {}", the(1), says(1)),
        (Condition::Over { .. }, &[true, true, false]) => {
            format!("over {}, but {} the surface", the(1), untouched(2))
        }
        (Condition::Over { .. }, _) => {
            format!("{} {}, with {} at the sides", clause.atom.predicate, the(1), says(0))
        }
        (Condition::Up { .. }, &[is_up]) => {
            format!("{}{}", if is_up { "up, with " } else { "" }, says(0))
        }
        (condition, _) => {
            let not = if holds[0] { "" } else { "not " };
            format!(
                "{not}{}, with its joint at {}, which has to be {}",
                state_word(clause),
                says(0),
                heading(condition).1
            )
        }
    };
    format!("{} was {was}", the(0))
}
