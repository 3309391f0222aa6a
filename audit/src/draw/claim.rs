//! A drawing's claimed result against ours.

use formats::Claim;
use sim_core::draw::Moment;
use sim_core::draw::rules::{self, THRESHOLD_PX};

use super::Details;
use crate::claim::{CHECK, ClaimStatus, SCORE_TOLERANCE};
use crate::part::{Level, Remark};
use crate::words::beside;

/// Honest pipelines differ by less: a lossy target moves the samples' scores by up to 0.019 px.
const HONEST_GAP_PX: f64 = 0.05;

pub fn weigh_claim(claim: Claim, details: &Details) -> (ClaimStatus, Option<Remark>) {
    let remark = |level, text| Some(Remark::new(level, CHECK, text));
    let unchecked = |text| (ClaimStatus::Unchecked, remark(Level::Warning, text));
    if claim.is_garbled {
        return unchecked("What the file claims could not be read.".into());
    }
    if claim.success.is_none() && claim.score.is_none() {
        let text = "`claimed` holds neither `success` nor `score`, so it claims nothing.".into();
        return (ClaimStatus::None, remark(Level::Warning, text));
    }

    let found_px = Moment::chamfer_or_infinite_px(details.best);
    let success = rules::is_success(found_px);
    let both = || {
        let found = result_text(Some(success), Some(found_px), |px| beside(px, THRESHOLD_PX, 5));
        format!("The file claims {}; the replay gives {found}.", claim_text(claim))
    };
    if let Some(version) = claim.rules_version.filter(|&version| version != rules::VERSION) {
        return unchecked(format!(
            "{} The claim is under rules version {version}, and this Recount knows only version {}.",
            both(),
            rules::VERSION
        ));
    }

    let gap_px = match claim.score {
        Some(claimed_px) if claimed_px != found_px => (claimed_px - found_px).abs(),
        _ => 0.0,
    };
    // A distance alone implies a verdict, except that a published 4.0 fits either.
    let verdict_holds = match (claim.success, claim.score) {
        (Some(claimed), _) => claimed == success,
        (None, px) => gap_px <= SCORE_TOLERANCE || px.map(rules::is_success) == Some(success),
    };
    if verdict_holds && gap_px <= SCORE_TOLERANCE {
        (ClaimStatus::Confirmed, None)
    } else if verdict_holds && gap_px < HONEST_GAP_PX {
        unchecked(format!(
            "{} The verdict holds, and a gap of {} px can be honest: a target from a lossy picture, or another version of OpenCV or pygame.",
            both(),
            beside(gap_px, HONEST_GAP_PX, 5)
        ))
    } else {
        (ClaimStatus::Contradicted, remark(Level::Fault, both() + &hint(claim, details)))
    }
}

/// The usual slips behind a wrong claim.
fn hint(claim: Claim, details: &Details) -> String {
    let agrees = |found_px: Option<&f64>| {
        claim
            .score
            .zip(found_px)
            .is_some_and(|(claimed, found)| (claimed - found).abs() <= SCORE_TOLERANCE)
    };
    if claim.score.is_some_and(|px| px < 0.0) {
        " A negative score looks like the environment's reward; claim the distance, which is minus that.".into()
    } else if agrees(details.chamfer_px.last())
        && !agrees(details.best.map(Moment::chamfer_px).as_ref())
    {
        " The claim is the distance after the last step; the score is the lowest at any step."
            .into()
    } else if claim.success.is_none()
        && claim.score.map(rules::is_success)
            != details.best.map(|best| rules::is_success(best.chamfer_px())).or(Some(false))
    {
        " The claimed distance would give the other verdict.".into()
    } else if details.unused_actions > 0 {
        format!(" {}.", details.ending())
    } else {
        String::new()
    }
}

/// The claim as the file makes it, with no rounding.
pub fn claim_text(claim: Claim) -> String {
    result_text(claim.success, claim.score, |px| format!("{px:?}"))
}

fn result_text(
    success: Option<bool>,
    score_px: Option<f64>,
    figure: impl Fn(f64) -> String,
) -> String {
    let verdict = success.map(|success| if success { "success" } else { "failure" });
    let distance = score_px.map(|px| match px {
        f64::INFINITY => "an infinite distance".to_owned(),
        _ => format!("{} px", figure(px)),
    });
    match (verdict, distance) {
        (Some(verdict), Some(distance)) => format!("{verdict} at {distance}"),
        (Some(verdict), None) => format!("{verdict}, with no distance"),
        (None, distance) => distance.unwrap_or_else(|| "nothing".into()),
    }
}
