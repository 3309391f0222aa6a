//! An episode's claimed points against ours.

use formats::Claim;

use sim_core::chamber::{Scheme, Status};

use super::{Details, Entry, range_text, status_word};
use crate::claim::{CHECK, ClaimStatus};
use crate::part::{Level, Remark};

pub fn weigh_claim(
    claim: Claim,
    details: &Details,
    entry: Option<&Entry>,
    remarks: &[Remark],
) -> (ClaimStatus, Option<Remark>) {
    use ClaimStatus::{Confirmed, Contradicted, Unchecked};
    let mut objections = Vec::new();
    for (at, name) in Scheme::all_names().into_iter().enumerate() {
        let Some(claimed) = claim.points.iter().position(|bits| bits >> at & 1 == 1) else {
            continue;
        };
        let is_earned = claimed == Status::RobotAchieved as usize;
        let Some(own) = details.milestones.iter().find(|it| it.name == name) else { continue };
        let text = format!(
            "The file {} the point for “{}”, which is {}.",
            if is_earned { "claims" } else { "denies" },
            own.title,
            status_word(own.status)
        );
        objections.extend(match own.status {
            Status::NotChecked => Some((Unchecked, text)),
            status if is_earned != (status == Status::RobotAchieved) => Some((Contradicted, text)),
            // No point hangs on it, and the line between the others is our own.
            status => {
                (claimed != status as usize && claimed < Status::NotChecked as usize).then(|| {
                    (
                        Unchecked,
                        format!(
                            "The file gives “{}” another status than {}.",
                            own.title,
                            status_word(status)
                        ),
                    )
                })
            }
        });
    }
    let [low, high] = details.score_range.map(|points| points as f64);
    objections.extend(claim.score.and_then(|score| {
        let text = format!(
            "The file claims {score} points, and its record gives {}.",
            range_text(details.score_range)
        );
        if (low..=high).contains(&score) {
            (low != high).then_some((Unchecked, text))
        } else {
            Some((Contradicted, text))
        }
    }));
    objections.extend(claim.success.and_then(|success| match details.is_autonomous_success() {
        None => Some((
            Unchecked,
            "The record leaves open whether every point was earned with no help.".into(),
        )),
        Some(own) => (own != success).then(|| {
            (
                Contradicted,
                format!(
                    "The file claims {}, and its record shows otherwise.",
                    if success { "every point with no help" } else { "failure" }
                ),
            )
        }),
    }));
    let is_empty = claim.score.is_none() && claim.success.is_none() && claim.points == [0; 6];
    let (status, text) = match objections.into_iter().min_by_key(|(status, _)| *status) {
        _ if claim.is_garbled => (Unchecked, "What the file claims could not be read.".into()),
        _ if is_empty => (ClaimStatus::None, "It claims nothing.".into()),
        _ if let Some(text) = entry.and_then(|entry| find_rules_mismatch(claim, entry)) => {
            (Unchecked, text)
        }
        Some(objection) => objection,
        None if remarks.iter().any(|it| it.level == Level::Fault) => {
            (Unchecked, "The claim agrees with the result, but the record has a fault.".into())
        }
        None => return (Confirmed, None),
    };
    (
        status,
        Some(Remark::new(
            if status == Contradicted { Level::Fault } else { Level::Warning },
            CHECK,
            text,
        )),
    )
}

/// Why the claim was made under other rules than those applied, so that it cannot be compared.
fn find_rules_mismatch(claim: Claim, entry: &Entry) -> Option<String> {
    // The bits of the 12-point scheme's milestones come first.
    let named_bits = claim.points.iter().fold(0, |all, bits| all | bits);
    let named_schemes = [(12, named_bits & 0xfff), (13, named_bits >> 12)];
    let mut named_max_scores = named_schemes.into_iter().filter(|(_, bits)| *bits != 0);
    let is_other_scheme = match named_bits {
        0 => entry.declared.rule_sheet.is_none() && entry.recorded_max_score != entry.max_score,
        _ => named_max_scores.any(|(max_score, _)| max_score != entry.max_score),
    };
    Some(match (&entry.declared.rule_sheet, &entry.given_rule_sheet) {
        _ if is_other_scheme => {
            format!("The claim is not under the {} scheme, which was applied.", entry.scheme)
        }
        (Some(declared), given) if given.as_ref() != Some(declared) => {
            format!("The claim is under the rule sheet {declared}, which was not applied.")
        }
        (None, Some(given)) if !entry.has_default_tolerances => {
            format!(
                "The claim is under the default tolerances, and the score under those of {given}."
            )
        }
        _ => return None,
    })
}
