//! Applies a reader's rule sheet to one record.
//!
//! A record is held to the tolerances that it was made under, so a sheet never causes a fault.
//! Where those are not the sheet's, our own count follows the sheet and the claim is unchecked.

use std::cmp::Ordering;

use formats::RuleSheet;
use formats::store::Event;

use super::case::Case;
use super::checks::Check::{CrownRule, MarginConstant, MetricVsFlag, VoidLimit};
use super::checks::{Check, Notes};
use super::rules::Rules;
use super::{record_checks, unit_checks};
use crate::duel;

/// Which value of one setting a record was made under.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Basis {
    /// The record fits the sheet's value and the published one equally, so nothing changes.
    Either,
    Sheet,
    Other,
}

impl Basis {
    /// `count_violations` gives the number of the record's results that a value contradicts.
    fn infer(published: Option<f64>, sheet: f64, count_violations: impl Fn(f64) -> usize) -> Self {
        match count_violations(sheet).cmp(&published.map_or(0, &count_violations)) {
            Ordering::Equal => Self::Either,
            Ordering::Less => Self::Sheet,
            Ordering::Greater => Self::Other,
        }
    }
}

/// Whether `sheet` has a setting that `rules` use.
pub fn is_applicable(sheet: &RuleSheet, rules: &Rules) -> bool {
    let has_crown_setting = sheet.score_margin.or(sheet.void_limit).is_some();
    (has_crown_setting && rules.known.has(CrownRule))
        || sheet.chamfer_threshold_px.and(rules.threshold_px).is_some()
}

/// Updates `case`, and returns its initial notes.
pub fn apply(sheet: &RuleSheet, case: &mut Case, event: Option<&Event>) -> Notes {
    let units = event.map_or(&[][..], |event| &event.units);
    let mut differences: Vec<(Check, String)> = Vec::new();
    let mut is_changed = false;
    let mut note_basis = |basis: Basis, check: Check, setting: String| {
        is_changed |= basis != Basis::Either;
        differences.extend((basis == Basis::Other).then_some((check, setting)));
    };

    if let Some(margin_points) = sheet.score_margin.filter(|_| case.rules.known.has(CrownRule)) {
        let basis = infer_margin_basis(case, margin_points);
        let rule = duel::CrownRule { margin_points, sign_test_level: case.rules.sign_test_level };
        if basis != Basis::Either {
            case.crown = Some(rule);
        }
        if basis == Basis::Sheet {
            case.rules.score_margin = Some(margin_points);
        }
        if basis != Basis::Either && !case.rules.absent.has(MarginConstant) {
            case.rules.known.add(MarginConstant.into());
        }
        let check = if case.rules.is_flat() { CrownRule } else { MarginConstant };
        note_basis(basis, check, format!("margin of {margin_points} points"));
    }
    if let Some(limit) = sheet.void_limit.filter(|_| case.rules.known.has(CrownRule)) {
        let void_count = units.iter().filter(|unit| unit.is_void).count();
        let void_fraction = void_count as f64 / units.len().max(1) as f64;
        let basis =
            Basis::infer(case.rules.void_limit, limit, |limit| usize::from(void_fraction > limit));
        if basis == Basis::Sheet {
            case.rules.void_limit = Some(limit);
        }
        note_basis(basis, VoidLimit, format!("void limit of {limit}"));
    }
    if let Some(threshold_px) = case.rules.threshold_px.and(sheet.chamfer_threshold_px) {
        let basis = Basis::infer(case.rules.threshold_px, threshold_px, |threshold_px| {
            unit_checks::count_threshold_violations(units, threshold_px)
        });
        match basis {
            Basis::Either => {}
            Basis::Sheet => case.rules.threshold_px = Some(threshold_px),
            Basis::Other => case.recount_threshold_px = Some(threshold_px),
        }
        note_basis(basis, MetricVsFlag, format!("Chamfer threshold of {threshold_px} px"));
    }

    case.is_changed_by_sheet = is_changed;
    let mut notes = Notes::allowing(case.rules.known);
    for (check, setting) in differences {
        let reason = format!("it was not made under the rule sheet's {setting}");
        match check {
            MarginConstant => notes.skip(check, &reason),
            _ => notes.list_unchecked(check.into(), &reason),
        }
        case.unverified_reason.get_or_insert(reason);
    }
    notes
}

fn infer_margin_basis(case: &Case, margin_points: f64) -> Basis {
    let Case { record, rules, .. } = case;
    match record.score_margin.filter(|_| !rules.is_flat()) {
        _ if rules.score_margin == Some(margin_points) => Basis::Either,
        Some(stated) if stated == margin_points => Basis::Sheet,
        Some(_) => Basis::Other,
        None => Basis::infer(rules.score_margin, margin_points, |margin_points| {
            let rule = duel::CrownRule { margin_points, sign_test_level: rules.sign_test_level };
            usize::from(record_checks::moves_crown(record, rule) != record.dethroned)
        }),
    }
}
