//! Milestones and scores in words.

use sim_core::chamber::{Gap, Measure, Milestone, Rules, Status, Test};

use super::Details;
use crate::part::Evidence;
use crate::words::{beside, count};

pub fn status_word(status: Status) -> &'static str {
    match status {
        Status::RobotAchieved => "robot achieved",
        Status::ManuallySupplied => "manually supplied",
        Status::Skipped => "skipped",
        Status::Failed => "failed",
        Status::NotAttempted => "not attempted",
        Status::NotChecked => "not checked",
    }
}

pub fn range_text([low, high]: [usize; 2]) -> String {
    if low == high { low.to_string() } else { format!("{low} to {high}") }
}

pub fn verdict(details: &Details, rules: &Rules, evidence: Evidence) -> String {
    let others = [
        Status::ManuallySupplied,
        Status::Skipped,
        Status::Failed,
        Status::NotAttempted,
        Status::NotChecked,
    ];
    let tallies = others.into_iter().filter_map(|status| {
        let number = details.milestones.iter().filter(|it| it.status == status).count();
        (number > 0).then(|| format!("{number} {}", status_word(status)))
    });
    let rest = match (crate::words::listed(tallies), details.interventions.len()) {
        _ if evidence == Evidence::Recounted => {
            "that is what its events add up to, and they hold no poses to check it by".into()
        }
        (rest, 0) if rest.is_empty() && details.unrecorded_jumps > 0 => {
            "the robot achieved every milestone, though something jumped on the way".into()
        }
        (rest, 0) if rest.is_empty() => "the robot achieved every milestone with no help".into(),
        (rest, 0) => rest,
        (rest, helps) if rest.is_empty() => {
            format!("the robot achieved every milestone, with {}", count(helps, "intervention"))
        }
        (rest, helps) => format!("{rest}, with {}", count(helps, "intervention")),
    };
    let sheet =
        details.rule_sheet.as_ref().map(|name| format!(" as {name} sets it")).unwrap_or_default();
    format!(
        "Scored {} on the {} scheme{sheet}: {rest}.",
        range_text(details.score_range),
        rules.scheme.name()
    )
}

/// How close a milestone came.
pub fn gap_text(gap: Gap, milestone: &Milestone) -> String {
    let (Test { measure, limit, .. }, value) = match gap {
        Gap::Hold { secs } => {
            return format!(
                "{} for {} s; {} s needed",
                if milestone.tests.iter().any(|it| it.measure == Measure::Released) {
                    "lay still"
                } else {
                    "held"
                },
                beside(secs, milestone.hold_secs, 2),
                milestone.hold_secs
            );
        }
        Gap::Test { test, value } => (test, value),
    };
    let scaled = |scale: f64, unit: &str| {
        let limit_text =
            format!("{:.3}", scale * limit).trim_end_matches('0').trim_end_matches('.').to_owned();
        [
            beside(scale * value.abs(), scale * limit, usize::from(scale * value.abs() < 20.0)),
            limit_text,
        ]
        .map(|number| number + unit)
    };
    let [length, length_limit] =
        if value.abs().max(limit) < 0.1 { scaled(1000.0, " mm") } else { scaled(100.0, " cm") };
    let against = |[own, limit]: [String; 2], [before, after, verb]: [&str; 3]| {
        format!("{before}{own}{after}; {limit} {verb}")
    };
    let lengths = [length.clone(), length_limit];
    match measure {
        Measure::Fingers if value > 0.0 => "touched by one finger only".into(),
        Measure::Fingers | Measure::Carried => "not held".into(),
        Measure::Released => "never let go".into(),
        Measure::Opened => "not grasped before it came off".into(),
        Measure::PutAside => "never put down after it was taken off".into(),
        Measure::Wiping(_) => "never touched".into(),
        Measure::Speed | Measure::Drift => {
            against(scaled(100.0, " cm/s"), ["still moving at ", "", "allowed"])
        }
        Measure::HingeSpeed => against(scaled(1.0, " rad/s"), ["still turning at ", "", "allowed"]),
        Measure::Distance => against(lengths, ["carried ", "", "needed"]),
        Measure::Clearance
        | Measure::Pickup
        | Measure::EdgeLift
        | Measure::OverReference
        | Measure::OverLowest => {
            against(lengths, [if value < 0.0 { "lowered " } else { "lifted " }, "", "needed"])
        }
        Measure::OutOfItsBox if value < 0.0 => format!("still {length} inside its box"),
        Measure::OutOfItsBox => against(lengths, ["", " out of its box", "needed"]),
        Measure::OutsideBox => format!("{length} outside the box's opening"),
        Measure::OverRim => {
            format!("{length} {} the box's rim", if value < 0.0 { "below" } else { "above" })
        }
        Measure::Wiped | Measure::Covered => format!("wiped {value} of {limit} points"),
        Measure::OffSeat | Measure::OffReference => against(
            lengths,
            [if milestone.subtask == 4 { "installed " } else { "refitted " }, " off", "allowed"],
        ),
        Measure::Turn => against(scaled(1.0, "°"), ["turned ", "", "allowed"]),
        Measure::Opening => against(
            scaled(100.0, "%"),
            ["", " open", if value < limit { "needed" } else { "allowed" }],
        ),
    }
}
