//! What places an episode on the leaderboard, whether or not it could be scored.

use formats::chamber::{Declared, Evidence, Service};
use serde::{Deserialize, Serialize};
use sim_core::chamber::{Object, Scheme, Site, Thirteen};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Entry {
    pub scheme: String,
    pub max_score: usize,
    /// The reader's sheet, if it applies to this episode.
    pub given_rule_sheet: Option<String>,
    /// The same, if it also changed the scheme or a tolerance.
    pub applied_rule_sheet: Option<String>,
    /// Whether the tolerances are the defaults of the scheme.
    pub(super) has_default_tolerances: bool,
    /// The maximum score of the scheme that the record's channels are for.
    pub(super) recorded_max_score: usize,
    /// The sizes of a state log's boxes and pad in millimeters, to compare between teams.
    pub(super) site_sizes: Option<String>,
    pub declared: Declared,
    /// Whether a file of its run folder could not be read.
    pub(crate) has_read_error: bool,
}

impl Entry {
    pub(crate) fn new(episode: &Service) -> Self {
        let Service { rules, declared, evidence, has_read_error } = episode;
        let (max_score, default_scheme) = match rules.scheme {
            Scheme::Twelve(_) => (12, Scheme::default()),
            Scheme::Thirteen(_) => (13, Scheme::Thirteen(Thirteen::default())),
        };
        let is_for_13_points = match evidence {
            Evidence::States(log, _) => {
                let lid = Object::Lid as usize;
                !log.lid_angles_rad.is_empty()
                    && (log.poses[lid].is_empty() || log.fingers[lid].is_empty())
            }
            Evidence::Official(_) => true,
            Evidence::Actions(_) | Evidence::Lacking(_) => false,
        };
        Self {
            scheme: rules.scheme.name().into(),
            max_score,
            given_rule_sheet: rules.sheet.clone(),
            applied_rule_sheet: get_effective_rule_sheet(episode),
            has_default_tolerances: rules.scheme == default_scheme,
            recorded_max_score: if is_for_13_points { 13 } else { 12 },
            site_sizes: match evidence {
                Evidence::States(log, None) => Some(format_site_sizes(&log.site)),
                _ => None,
            },
            declared: declared.clone(),
            has_read_error: *has_read_error,
        }
    }
}

/// The reader's sheet, unless the episode would be scored in the same way without it.
pub(super) fn get_effective_rule_sheet(episode: &Service) -> Option<String> {
    let is_changed = episode.rules.scheme != Scheme::default() && !episode.declared.is_run_folder;
    episode.rules.sheet.clone().filter(|_| is_changed)
}

/// Positions are left out, since they vary with the seed.
fn format_site_sizes(site: &Site) -> String {
    let boxes_m = [site.cavity, site.storage_box, site.replacement_box]
        .map(|bin| bin.map(|bin| bin.half_m.extend(bin.rim_m - bin.floor_m)));
    let sizes_mm = (boxes_m.into_iter().chain([site.pad_half_m])).map(|size_m| {
        size_m.map(|size_m| (1000.0 * size_m).round().to_array().map(|mm| mm as i32))
    });
    format!("{:?}", sizes_mm.collect::<Vec<_>>())
}
