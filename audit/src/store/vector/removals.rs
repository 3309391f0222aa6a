//! Checks `vacate` and `retire` records, which strike off a model without a duel.

use std::collections::BTreeSet;

use formats::store::{Event, Model, Record};
use serde_json::Value;

use crate::store::checks::Check::{KingLineage, RecordForm};
use crate::store::checks::Notes;
use crate::store::{IndexPart, Track};

/// Checks that a removal claims no result. A deviation that affects no result is a warning.
pub fn check_form(notes: &mut Notes, record: &Record, event: Option<&Event>) {
    let (kind, is_retirement) = (&record.kind, record.is_retirement());
    let has_results = record.averages().iter().any(Option::is_some)
        || [record.wins, record.losses, record.ties, record.void].iter().any(|it| *it > Some(0));
    let has_units = event.is_some_and(|event| {
        !event.units.is_empty()
            || event.get::<u64>(&["runs_per_task"]) > Some(0)
            || event.scores().iter().any(Option::is_some)
            || ["duel_id", "seed"].iter().any(|name| event.get::<Value>(&[name]).is_some())
    });
    let violations = [
        (record.king.is_none(), "it names no model to remove"),
        (has_results, "it has a duel's scores or tallies"),
        (has_units, "its event has a duel's id, seed, scores or units"),
        (record.new_king.is_some(), "it has a new_king"),
        (is_retirement && record.dethroned, "dethroned is true"),
        (is_retirement && record.challenger.is_some(), "it has a challenger"),
        (!is_retirement && !record.dethroned, "dethroned is false"),
        (
            record.king.is_some() && record.king == record.challenger,
            "the removed model succeeds itself",
        ),
    ];
    for (is_violated, description) in violations {
        notes.require(RecordForm, !is_violated, || {
            format!("It is a record of kind {kind:?}, but {description}.")
        });
    }

    let Some(event) = event else { return };
    let prefix = if is_retirement { "champion retired: " } else { "king vacated: " };
    let remarks: Vec<String> = event.get(&["notes"]).unwrap_or_default();
    notes.expect(RecordForm, remarks.first().is_some_and(|it| it.starts_with(prefix)), || {
        format!("Its first note does not start with {prefix:?}, so it gives no reason.")
    });
    notes.expect(RecordForm, event.get(&["started_at"]) == record.finished_at, || {
        "Its started_at differs from its finished_at, though nothing was played.".into()
    });
}

/// Checks a removal against the king that reigned before it.
pub fn check_lineage(notes: &mut Notes, record: &Record, reigning: Option<&Model>) {
    let [removed, king] = [record.king.as_ref(), reigning].map(Model::name_or_nobody);
    let removes_king = record.king.as_ref() == reigning;
    match record.is_retirement() {
        true => notes.require(KingLineage, !removes_king, || {
            format!("It retires {removed}, which holds the crown and could only vacate it.")
        }),
        false => notes.require(KingLineage, removes_king, || {
            format!("It vacates the crown of {removed}, but {king} reigns.")
        }),
    }
}

/// Warns where a retired model or a successor is not a standing champion. The index must have
/// been read whole.
pub fn check_history(track: &mut Track) {
    let mut champion_keys = BTreeSet::new();
    for entry in track.parts.values_mut().flat_map(IndexPart::entries_mut) {
        let Some(record) = &entry.record else { continue };
        champion_keys.extend(record.get_crowned_model().map(|model| &model.key));
        if !record.is_removal() {
            continue;
        }
        let (role, model) = match record.is_retirement() {
            true => ("The retired model", &record.king),
            false => ("The successor", &record.challenger),
        };
        let mut notes = Notes::allowing(KingLineage.into());
        let is_champion = model.as_ref().is_none_or(|model| champion_keys.contains(&model.key));
        notes.expect(KingLineage, is_champion, || {
            let name = Model::name_or_nobody(model.as_ref());
            format!("{role}, {name}, was never crowned, or had been struck off already.")
        });
        entry.standing_notes = notes;
        if let Some(removed) = &record.king {
            champion_keys.remove(&removed.key);
        }
    }
}
