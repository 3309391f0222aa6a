//! Limits on a state log's `site`. The file supplies it, so it must not make a milestone trivial.

use sim_core::chamber::{Bin, Site};

use crate::error::{Result, invalid};

const MAX_BOX_HALF_WIDTH_M: f64 = 1.0;
const MAX_PAD_HALF_SIZE_M: f64 = 0.15;
/// As a share of the cavity's smaller half-width. A larger pad covers wipe points without moving.
const MAX_PAD_SHARE: f64 = 0.5;

pub(super) fn validate_site(site: &Site) -> Result<()> {
    let boxes = [
        ("cavity", site.cavity),
        ("storage_box", site.storage_box),
        ("replacement_box", site.replacement_box),
    ];
    for (name, bin) in boxes.into_iter().filter_map(|(name, bin)| Some((name, bin?))) {
        if !(bin.half_m.min_element() > 0.0 && bin.rim_m > bin.floor_m) {
            return Err(invalid!(
                "`site.{name}` has no width, or its `rim_m` is not above its `floor_m`"
            ));
        }
        if bin.half_m.max_element() > MAX_BOX_HALF_WIDTH_M {
            return Err(invalid!(
                "`site.{name}.half_m` is {}; expected at most {MAX_BOX_HALF_WIDTH_M} m",
                bin.half_m
            ));
        }
        if name != "cavity" && site.cavity.is_some_and(|cavity| intersects(cavity, bin)) {
            return Err(invalid!("`site.{name}` intersects `site.cavity`"));
        }
    }
    let cavity_limit_m = site.cavity.map(|cavity| MAX_PAD_SHARE * cavity.half_m.min_element());
    let limit_m = cavity_limit_m.unwrap_or(f64::INFINITY).min(MAX_PAD_HALF_SIZE_M);
    match site.pad_half_m {
        Some(half_m)
            if !half_m.to_array().iter().all(|size_m| (0.0..=limit_m).contains(size_m)) =>
        {
            Err(invalid!(
                "`site.pad_half_m` is {half_m}; expected 0 to {limit_m} m, since a larger pad covers the wipe points without wiping"
            ))
        }
        _ => Ok(()),
    }
}

fn intersects(a: Bin, b: Bin) -> bool {
    (a.centre_m - b.centre_m).abs().cmplt(a.half_m + b.half_m).all()
        && a.floor_m < b.rim_m
        && b.floor_m < a.rim_m
}
