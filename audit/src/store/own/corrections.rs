//! A correction withdraws an earlier record, which stays in the index and is still audited.

use std::collections::{BTreeMap, BTreeSet};

use formats::store::{Model, Record};

use crate::store::checks::Check::Correction;
use crate::store::checks::Notes;
use crate::store::{IndexPart, Track};

/// From each withdrawn record to the first correction that names it.
fn withdrawals<'a>(records: impl DoubleEndedIterator<Item = &'a Record>) -> BTreeMap<u64, u64> {
    let corrections = records.rev().filter(|it| it.is_correction());
    corrections.filter_map(|it| Some((it.withdraws.filter(|&seq| seq < it.seq)?, it.seq))).collect()
}

/// The records that no correction among them has withdrawn.
pub fn standing<'a>(records: &[&'a Record]) -> Vec<&'a Record> {
    let withdrawn = withdrawals(records.iter().copied());
    records.iter().copied().filter(|it| !withdrawn.contains_key(&it.seq)).collect()
}

/// The king once a record is withdrawn, or why it cannot be. `earlier` is every record so far.
/// The king is whoever was last crowned by a record that stands.
pub fn king_after_withdrawing<'a>(
    earlier: &[&'a Record],
    seq: u64,
) -> Result<Option<&'a Model>, String> {
    let target =
        earlier.iter().find(|it| it.seq == seq).ok_or(format!("there is no record {seq}"))?;
    let crowns = |it: &&Record| it.seq != seq && it.get_crowned_model().is_some();
    match withdrawals(earlier.iter().copied()).get(&seq) {
        Some(other) => Err(format!("record {other} has withdrawn record {seq} already")),
        None if !target.is_duel() && target.entry.is_none() => {
            Err(format!("record {seq} is neither a duel nor an entry"))
        }
        None => Ok(standing(earlier).into_iter().rfind(crowns).and_then(Record::king_after)),
    }
}

/// Only a line with a sound signature withdraws anything.
pub(in crate::store) fn mark_withdrawn(track: &mut Track) {
    let sound = track.entries().filter(|entry| !entry.line_notes.has_fault());
    let withdrawn = withdrawals(sound.filter_map(|entry| entry.record.as_ref()));
    for entry in track.parts.values_mut().flat_map(IndexPart::entries_mut) {
        entry.withdrawn_by = withdrawn.get(&entry.seq).copied();
    }
}

/// Gives each record its notes on where it stands. The index must have been read whole.
pub(in crate::store) fn check(track: &mut Track) {
    let (mut earlier, mut duels) = (Vec::new(), BTreeSet::new());
    for entry in track.parts.values_mut().flat_map(IndexPart::entries_mut) {
        let Some(record) = &entry.record else { continue };
        let mut notes = Notes::allowing(Correction.into());
        if record.is_correction() || record.withdraws.is_some() {
            check_correction(&mut notes, record, &earlier);
        }
        if let Some(duel) = record.draw().filter(|_| entry.withdrawn_by.is_none()) {
            notes.require(Correction, duels.insert(duel), || {
                "It repeats an earlier duel, which has not been withdrawn.".into()
            });
        }
        entry.standing_notes = notes;
        earlier.push(record);
    }
}

fn check_correction(notes: &mut Notes, record: &Record, earlier: &[&Record]) {
    let named = record.withdraws.ok_or("it names no record".to_owned());
    let due = named.and_then(|seq| king_after_withdrawing(earlier, seq));
    notes.require(Correction, record.is_correction() && due == Ok(record.king_after()), || {
        match &due {
            _ if !record.is_correction() => {
                "It withdraws a record, but is not a correction.".into()
            }
            Ok(king) => format!(
                "It leaves {} as king, where {} is due.",
                Model::name_or_nobody(record.king_after()),
                Model::name_or_nobody(*king)
            ),
            Err(cause) => format!("It withdraws nothing: {cause}."),
        }
    });
}
