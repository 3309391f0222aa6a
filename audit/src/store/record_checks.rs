//! A record's ids, and its crown against its own published averages.

use formats::store::{Model, Record, Scores};
use sim_core::duel::ids;

use super::case::Case;
use super::checks::Check::{Average, CrownRule, DuelId, EventId, MarginConstant, ModelKey};
use super::checks::{Notes, shown};
use crate::duel::{self, SIDES, mean_of_rates};

/// The order of summing moves the last bits.
pub fn is_close(a: Option<f64>, b: Option<f64>) -> bool {
    a.zip(b).map_or(a.is_none() && b.is_none(), |(a, b)| (a - b).abs() <= 1e-9)
}

/// A genesis has the id of its king's duel against nobody.
pub fn duel_id(record: &Record, track: Option<&str>, spec_version: u32) -> Option<String> {
    let [king, challenger] =
        record.models().map(|model| model.map(|model| [&*model.key, &*model.revision]));
    Some(match record.is_duel() {
        true => ids::duel_id(spec_version, track, challenger?, king),
        false => ids::duel_id(spec_version, track, king?, None),
    })
}

pub fn published_scores<'a>(
    record: &'a Record,
    of_event: &'a [Option<Scores>; 2],
) -> [Option<&'a Scores>; 2] {
    [0, 1].map(|side| record.scores()[side].or(of_event[side].as_ref()))
}

pub fn ids(notes: &mut Notes, case: &Case) {
    let Case { record, track, rules, .. } = case;
    for model in record.models().into_iter().flatten() {
        let key = ids::model_key(&model.repo, &model.revision);
        notes.require(ModelKey, model.key == key, || {
            format!("{} has the key {}, but its name gives {key}.", model.repo, model.key)
        });
    }
    let own_id = duel_id(record, *track, rules.spec_version);
    let is_played = record.is_duel() || (rules.scores_genesis && !record.is_removal());
    if record.is_duel() || (is_played && case.duel_id.is_some()) {
        notes.require(DuelId, own_id.is_some() && case.duel_id == own_id, || {
            format!(
                "Its duel id is {}, but its models give {}.",
                shown(case.duel_id.as_ref()),
                shown(own_id.as_ref())
            )
        });
    }
    let subject = match is_played {
        true => case.duel_id.clone().or(own_id),
        false if record.is_correction() => record.withdraws.map(|seq| seq.to_string()),
        false if let Some(entry) = &record.entry => Some(entry.files_sha256.clone()),
        false => record.king.as_ref().map(|king| king.key.clone()),
    };
    let event_id = ids::event_id(&record.kind, *track, record.block, &subject.unwrap_or_default());
    notes.require(EventId, record.event_id == event_id, || {
        format!(
            "Its event id is {:?}, but its kind, block and duel give {event_id}.",
            record.event_id
        )
    });
    notes.require(EventId, record.track.is_none() || record.track.as_deref() == *track, || {
        format!(
            "It is of the track {}, but lies in the index of another.",
            shown(record.track.as_ref())
        )
    });
}

/// The published losses and wins, capped so that the sign test stays quick.
pub fn get_decided_counts(record: &Record) -> [usize; 2] {
    [record.losses, record.wins].map(|count| count.unwrap_or(0).min(1 << 20) as usize)
}

/// Whether the record's own published numbers move the crown under `rule`.
pub fn moves_crown(record: &Record, rule: duel::CrownRule) -> bool {
    record.is_duel() && rule.dethrones(record.averages(), get_decided_counts(record))
}

pub fn crown(notes: &mut Notes, case: &Case, rates: [Option<&Scores>; 2]) {
    let record = case.record;
    for (scores, side) in rates.into_iter().zip(SIDES) {
        let rates = scores.into_iter().flatten().filter(|(name, _)| *name != "average");
        let (published, mean) = (
            scores.and_then(|scores| *scores.get("average")?),
            mean_of_rates(rates.map(|(_, rate)| *rate)),
        );
        notes.require(Average, is_close(published, mean), || {
            format!("The {side}'s average is published as {}, but the mean of its published rates is {}.", shown(published), shown(mean))
        });
    }
    notes.require(MarginConstant, record.score_margin == case.rules.score_margin, || {
        format!(
            "It states a margin of {} points, but the rules set {}.",
            shown(record.score_margin),
            shown(case.rules.score_margin)
        )
    });

    // The record is held to the margin that it states. `margin_constant` holds that to the rules.
    // Schema 6 has neither the field nor that check, so a margin added to its line is ignored.
    let stated_margin = record.score_margin.filter(|_| !case.rules.is_flat());
    let Some(margin_points) = stated_margin.or(case.rules.score_margin) else {
        return notes.skip(CrownRule, "no margin is stated");
    };
    let rule = duel::CrownRule { margin_points, sign_test_level: case.rules.sign_test_level };
    let (averages, won_alone) = (record.averages(), get_decided_counts(record));
    let moves = moves_crown(record, rule);
    notes.require(CrownRule, record.dethroned == moves, || {
        let (published, found) =
            if moves { ("holds", "takes") } else { ("is dethroned", "does not take") };
        let lead = rule
            .lead_text(averages)
            .map_or("no lead".into(), |lead| format!("a lead of {lead} points"));
        let ground = match won_alone {
            [losses, wins] if !moves && record.is_duel() && rule.meets_margin(averages) => {
                format!(", since {wins} wins to {losses} do not pass the sign test")
            }
            _ => format!(" at a margin of {margin_points}"),
        };
        format!("It says that the king {published}, but {lead} {found} the crown{ground}.")
    });
    let due = record.challenger.as_ref().filter(|_| record.dethroned);
    notes.require(
        CrownRule,
        record.new_king.as_ref() == due || (case.rules.is_flat() && record.new_king.is_none()),
        || {
            let [named, due] = [record.new_king.as_ref(), due].map(Model::name_or_nobody);
            format!("It names {named} as the new king, where {due} is due.")
        },
    );
}
