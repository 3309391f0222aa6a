//! A reader's own rules, in TOML. Each setting replaces the published one, and the report names
//! the sheet wherever a setting differs.

use serde::{Deserialize, Serialize};
use sim_core::chamber::{Rules, Scheme};
use sim_core::real::{MAX_STEP, Round, Settings};

use crate::json::{Number, Whole};

/// Why a sheet is refused when its settings apply to no input.
pub const UNUSED_RULE_SHEET: &str = "this rule sheet applies to none of the inputs. Its settings are for \
    duel stores, REAL 2020 runs or SEA state logs; signed leaderboards and SEA run folders keep \
    their own rules";

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RuleSheet {
    #[serde(skip)]
    pub name: String,
    /// In percentage points.
    pub score_margin: Option<f64>,
    /// As a share of all units.
    pub void_limit: Option<f64>,
    pub chamfer_threshold_px: Option<f64>,
    real_2020: Option<Limits>,
    sea_chamber: Option<ChamberScheme>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "toml::Table")]
struct ChamberScheme(Scheme);

impl TryFrom<toml::Table> for ChamberScheme {
    type Error = String;

    fn try_from(mut table: toml::Table) -> Result<Self, String> {
        let number =
            |value: &toml::Value| value.as_float().or(value.as_integer().map(|it| it as f64));
        let points = table.remove("scheme").map_or(Some(12.0), |it| number(&it));
        let is_sane = |value| number(value).is_some_and(|it| (0.0..=1000.0).contains(&it));
        if let Some((setting, _)) = table.iter().find(|(_, value)| !is_sane(value)) {
            return Err(format!("{setting} must be a number from 0 to 1000"));
        }
        let scheme = match points {
            Some(12.0) => table.try_into().map(Scheme::Twelve),
            Some(13.0) => table.try_into().map(Scheme::Thirteen),
            _ => return Err("scheme must be 12 or 13".into()),
        };
        scheme.map(Self).map_err(|error| error.message().to_owned())
    }
}

/// What a sheet sets for loose episodes.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct EpisodeRules {
    pub(crate) rounds: Option<RoundLimits>,
    pub(crate) chamber: Option<Rules>,
    pub(crate) has_store_settings: bool,
}

/// REAL 2020's limits, for every round and then for each.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Limits {
    trial_steps: Option<Whole>,
    intrinsic_steps: Option<Whole>,
    extrinsic_hours: Option<Number>,
    intrinsic_hours: Option<Number>,
    round_1: Option<Box<Limits>>,
    round_2: Option<Box<Limits>>,
    #[serde(rename = "final")]
    final_round: Option<Box<Limits>>,
}

/// What a sheet makes of REAL 2020's limits.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct RoundLimits {
    pub sheet: String,
    /// For no round, and then for each.
    by_round: [Settings; 4],
}

impl RoundLimits {
    pub(crate) fn of(&self, round: Option<Round>) -> Settings {
        self.by_round[round.map_or(0, |round| 1 + round as usize)]
    }
}

impl RuleSheet {
    pub fn parse(name: &str, bytes: &[u8]) -> Result<Self, String> {
        let text = crate::store::utf8(bytes)?;
        let sheet: Self = toml::from_str(&text).map_err(|error: toml::de::Error| {
            let before = error.span().and_then(|span| text.get(..span.start)).unwrap_or_default();
            format!("line {}: {}", before.matches('\n').count() + 1, error.message())
        })?;
        if !sheet.is_for_stores() && sheet.for_episodes().is_none() {
            return Err("it sets none of score_margin, void_limit and chamfer_threshold_px, and has no [real_2020] or [sea_chamber]".into());
        }
        let rounds =
            sheet.round_limits().map_or([Settings::PUBLISHED; 4], |limits| limits.by_round);
        if rounds.iter().any(|it| {
            !(1..=MAX_STEP).contains(&it.trial_steps) || !it.trial_steps.is_multiple_of(10)
        }) {
            return Err(format!("trial_steps must be a multiple of 10, up to {MAX_STEP}"));
        }
        let hours = rounds.iter().flat_map(|it| {
            [
                ("extrinsic_hours", Some(it.extrinsic_hours), 1e4),
                ("intrinsic_hours", Some(it.intrinsic_hours), 1e4),
            ]
        });
        let mut settings = [
            ("score_margin", sheet.score_margin, 100.0),
            ("void_limit", sheet.void_limit, 1.0),
            ("chamfer_threshold_px", sheet.chamfer_threshold_px, 1000.0),
        ]
        .into_iter()
        .chain(hours);
        match settings
            .find(|(_, value, most)| value.is_some_and(|value| !(0.0..=*most).contains(&value)))
        {
            Some((setting, _, most)) => Err(format!("{setting} must be from 0 to {most}")),
            None => Ok(Self { name: name.to_owned(), ..sheet }),
        }
    }

    pub fn is_for_stores(&self) -> bool {
        self.score_margin.or(self.void_limit).or(self.chamfer_threshold_px).is_some()
    }

    pub fn for_episodes(&self) -> Option<EpisodeRules> {
        let chamber =
            self.sea_chamber.map(|it| Rules { sheet: Some(self.name.clone()), scheme: it.0 });
        let rounds = self.round_limits();
        (rounds.is_some() || chamber.is_some()).then_some(EpisodeRules {
            rounds,
            chamber,
            has_store_settings: self.is_for_stores(),
        })
    }

    fn round_limits(&self) -> Option<RoundLimits> {
        let by_round = [None, Some(Round::First), Some(Round::Second), Some(Round::Final)]
            .map(|round| self.settings(round));
        self.real_2020.as_ref().map(|_| RoundLimits { sheet: self.name.clone(), by_round })
    }

    fn settings(&self, round: Option<Round>) -> Settings {
        let of_round = self.real_2020.as_ref().zip(round).and_then(|(all, round)| {
            [&all.round_1, &all.round_2, &all.final_round][round as usize].as_deref()
        });
        self.real_2020.iter().chain(of_round).fold(Settings::PUBLISHED, |before, limits| Settings {
            trial_steps: limits.trial_steps.map_or(before.trial_steps, |it| it.0),
            intrinsic_steps: limits.intrinsic_steps.map_or(before.intrinsic_steps, |it| it.0),
            extrinsic_hours: limits.extrinsic_hours.map_or(before.extrinsic_hours, |it| it.0),
            intrinsic_hours: limits.intrinsic_hours.map_or(before.intrinsic_hours, |it| it.0),
        })
    }
}
