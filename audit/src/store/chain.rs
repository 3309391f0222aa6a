//! The checks that hold one record against the one before, and the head against the last.

use std::collections::{BTreeMap, BTreeSet};

use formats::store::{Head, Model, RECORDS_PER_PART, Record};

use super::checks::Check::{
    BlockOrder, Chain, Correction, HeadKing, HeadPosition, KingLineage, OrphanEvent, Sequence,
    TornLine,
};
use super::checks::{CheckSet, Notes, shown};
use super::vector::removals;
use super::{Entry, IndexPart, Store, Track};

const OF_A_LINK: CheckSet = CheckSet::span(Sequence, KingLineage);
const OF_A_TRACK: CheckSet =
    CheckSet::span(TornLine, HeadKing).without(CheckSet::NONE.and(&[Chain]));

/// Works out the chain notes of one part. Parts may be read in any order.
pub fn link(parts: &mut BTreeMap<u64, IndexPart>, number: u64, is_flat: bool) {
    let earlier_part = number.checked_sub(1).and_then(|earlier| parts.get(&earlier));
    let earlier = earlier_part.map_or(&[][..], IndexPart::entries);
    let mut before =
        earlier.last().map(|entry| (entry.seq, entry.record.clone(), entry.sha256.clone()));
    let mut reigning = match earlier.iter().rfind(|entry| !entry.is_retirement()) {
        Some(entry) => get_reigning_after(entry),
        None => (number == 0).then_some(None),
    };
    for entry in parts.get_mut(&number).map(IndexPart::entries_mut).unwrap_or_default() {
        entry.chain_notes = check_link(
            entry,
            number,
            before.as_ref().map(|(seq, record, hash)| (*seq, record.as_ref(), hash)),
            &reigning,
            is_flat,
        );
        before = Some((entry.seq, entry.record.clone(), entry.sha256.clone()));
        if !entry.is_retirement() {
            reigning = get_reigning_after(entry);
        }
    }
}

/// `None` if it is not known who reigns, and `Some(None)` if nobody does.
type Reigning = Option<Option<Model>>;

fn get_reigning_after(entry: &Entry) -> Reigning {
    entry.record.as_ref().map(|record| record.king_after().cloned())
}

fn check_link(
    entry: &Entry,
    part: u64,
    before: Option<(u64, Option<&Record>, &String)>,
    reigning: &Reigning,
    is_flat: bool,
) -> Notes {
    let is_own = !entry.sha256.is_empty();
    let mut notes =
        Notes::allowing(if is_own { OF_A_LINK } else { OF_A_LINK.without(Chain.into()) });
    let (seq, first_seq) = (entry.seq, part.saturating_mul(RECORDS_PER_PART).saturating_add(1));
    let due = before.map_or(first_seq, |(seq, ..)| seq.saturating_add(1));
    notes.require(Sequence, seq == due, || {
        format!("Record {due} is due here, but this one is numbered {seq}.")
    });
    let is_in_part = seq != due || seq.wrapping_sub(first_seq) < RECORDS_PER_PART;
    notes.require(Sequence, is_in_part, || {
        format!("It is in part {part} of the index, where it does not belong.")
    });

    let previous = before.and_then(|(_, record, _)| record);
    let Some(record) =
        entry.record.as_ref().filter(|_| seq == due && (previous.is_some() || seq == 1))
    else {
        notes
            .skip(CheckSet::span(Chain, KingLineage), "the record before is missing or unreadable");
        return notes;
    };
    notes.require(Chain, record.previous_sha256.as_ref() == before.map(|it| it.2), || {
        "It was signed after another record than the one that is before it now.".into()
    });
    let earlier_block = previous.map(|previous| previous.block);
    notes.require(BlockOrder, earlier_block < Some(record.block), || {
        format!(
            "Its block is {}, and the record before has {}.",
            record.block,
            shown(earlier_block)
        )
    });
    let Some(reigning) = reigning.as_ref().map(Option::as_ref) else {
        notes.skip(KingLineage, "the record before is missing or unreadable");
        return notes;
    };
    let (named, king) =
        (Model::name_or_nobody(record.king.as_ref()), Model::name_or_nobody(reigning));
    match &*record.kind {
        "genesis" => notes.require(KingLineage, reigning.is_none(), || {
            format!("It crowns {named} without a duel, while {king} reigns.")
        }),
        "duel" => notes.require(KingLineage, record.king.as_ref() == reigning, || {
            format!("It names {named} as king, but {king} reigns.")
        }),
        _ if is_flat && record.is_removal() => {
            removals::check_lineage(&mut notes, record, reigning)
        }
        // The track as a whole shows which king a correction leaves.
        "correction" if is_own => {}
        kind => notes.expect(KingLineage, record.king_after() == reigning, || {
            format!(
                "By this {kind}, the crown goes from {king} to {} without a duel.",
                Model::name_or_nobody(record.king_after())
            )
        }),
    }
    notes
}

/// The checks on a track as a whole, each with the record that it is about, if any.
pub fn check_track(store: &Store, index: usize) -> [(Option<u64>, Notes); 2] {
    let track = &store.tracks[index];
    let mut notes =
        Notes::allowing(if store.is_schema_known { OF_A_TRACK } else { CheckSet::NONE });
    let mut torn = notes.clone();
    if store.next_part(index).is_some() {
        notes.skip(OF_A_TRACK, "the index has not been read to its end");
    }
    for (path, failure) in [
        (track.paths.head(), track.head.as_ref().err()),
        (track.paths.queue(), track.queue.as_ref().err()),
    ] {
        failure.into_iter().for_each(|cause| notes.unreadable(HeadPosition, &path, cause));
    }

    let last_seq = track.entries().next_back().map_or(0, |entry| entry.seq);
    for (&number, part) in &track.parts {
        let path = track.paths.index_part(number);
        let is_last = track.parts.range(number + 1..).all(|(_, later)| later.entries().is_empty());
        match part {
            _ if store.is_cut_short(track, part) => {
                notes.unreadable(Sequence, &path, "it ends in the middle of a line, before the head's record; try again");
                notes.skip(OF_A_TRACK, "part of the index could not be read");
            }
            IndexPart::Read { is_torn, .. } => torn.expect(TornLine, !is_torn, || {
                format!("{path} ends in the middle of a line, which is left out. A write may be under way.")
            }),
            IndexPart::Absent => notes.require(Sequence, is_last, || format!("{path} is absent, though later parts are there.")),
            IndexPart::Failed(cause) => {
                notes.unreadable(Sequence, &path, cause);
                notes.skip(OF_A_TRACK, "part of the index could not be read");
            }
        }
    }
    match &track.head {
        Ok(Some(head)) => check_head(&mut notes, head, track),
        Ok(None) => {
            notes.require(HeadPosition, false, || format!("{} is absent.", track.paths.head()));
            notes.skip(HeadKing, "there is no head");
        }
        Err(_) => notes.skip(CheckSet::span(HeadPosition, HeadKing), "the head could not be read"),
    }
    if track.paths.is_own() && store.is_schema_known && !store.is_track_whole(index) {
        notes.list_unchecked(Correction.into(), "the index has not been read to its end");
    }
    [(Some(last_seq.saturating_add(1)), torn), (None, notes)]
}

fn check_head(notes: &mut Notes, head: &Head, track: &Track) {
    if track.entries().next_back().is_some_and(|entry| entry.record.is_none()) {
        return notes.skip(CheckSet::span(HeadPosition, HeadKing), "the last record is unreadable");
    }
    let last = track.last_record();
    let seq = last.map_or(0, |last| last.seq);
    let has_all_fields = track.paths.track().is_some();
    let agrees = |head: &Option<String>, last: Option<&String>| {
        (head.is_none() && !has_all_fields) || head.as_deref() == Some(last.map_or("", |text| text))
    };
    let fields = [
        ("block", head.block.unwrap_or(0) == last.map_or(0, |last| last.block)),
        ("event_id", agrees(&head.event_id, last.map(|last| &last.event_id))),
        ("finished_at", agrees(&head.finished_at, last.and_then(|last| last.finished_at.as_ref()))),
    ];
    let differing = fields.iter().find(|(_, agrees)| !agrees).map(|(name, _)| name);
    notes.require(HeadPosition, head.seq == seq && differing.is_none(), || match differing {
        Some(field) if head.seq == seq => {
            format!("The head's {field} is not that of record {seq}.")
        }
        _ => {
            let hint = if head.seq.saturating_add(1) == seq {
                " If that was being published just now, check again."
            } else {
                ""
            };
            format!("The head is at record {}, but the index ends at record {seq}.{hint}", head.seq)
        }
    });
    notes.require(HeadKing, head.king.as_ref() == track.king(), || {
        let [named, reigning] = [head.king.as_ref(), track.king()].map(Model::name_or_nobody);
        format!("The head names {named} as king, but by the index {reigning} reigns.")
    });
}

pub fn check_orphans(store: &Store) -> Notes {
    let mut notes =
        Notes::allowing(if store.is_schema_known { OrphanEvent.into() } else { CheckSet::NONE });
    match &store.listing {
        None => notes.skip(OrphanEvent, "an address gives no listing of its files"),
        Some(_) if !store.is_index_whole() => {
            notes.skip(OrphanEvent, "the index has not been read to its end")
        }
        Some(listing) => {
            let mut named = BTreeSet::new();
            for track in &store.tracks {
                named.extend(
                    track
                        .entries()
                        .filter_map(|entry| track.paths.event(&entry.record.as_ref()?.event_id)),
                );
            }
            for path in listing
                .paths
                .iter()
                .filter(|path| path.starts_with("events/") && path.ends_with(".json"))
            {
                notes.expect(OrphanEvent, named.contains(path), || {
                    format!("{path} has no line in the index. A write may be under way, or a line was removed.")
                });
            }
        }
    }
    notes
}
