//! Recounts `champions.json` from the index.
//!
//! The file may lag behind the index, and the index does not say which models no miner committed.
//! So an entry that the index does not support is a fault, and an omission is at most a warning.

use std::collections::BTreeMap;

use formats::store::{CHAMPIONS, Champions, Model, Record};

use crate::store::checks::{Check, Notes};
use crate::store::{Store, is_close};

const SPLIT: [f64; 4] = [0.4, 0.3, 0.2, 0.1];

pub fn check_champions(store: &Store) -> Notes {
    let mut notes = Notes::allowing(Check::Champions.into());
    match &store.champions {
        Ok(None) => {}
        Err(cause) => {
            notes.unreadable(Check::Champions, CHAMPIONS, cause);
            notes.skip(Check::Champions, "champions.json could not be read");
        }
        Ok(Some(file)) if file.schema != Champions::KNOWN_SCHEMA => notes.skip(
            Check::Champions,
            &format!("schema {} of champions.json is not known", file.schema),
        ),
        Ok(Some(_)) if !store.is_index_whole() => {
            notes.skip(Check::Champions, "the index has not been read to its end")
        }
        Ok(Some(file)) => {
            let entries = store.tracks.iter().flat_map(|track| track.entries());
            let records: Vec<_> = entries.filter_map(|entry| entry.record.as_ref()).collect();
            check_shares(&mut notes, file);
            check_membership(&mut notes, file, &records);
            notes.list_unchecked(
                Check::Champions.into(),
                "the index has no hotkeys, and does not say which models a miner committed",
            );
        }
    }
    notes
}

fn check_shares(notes: &mut Notes, Champions { split, champions, .. }: &Champions) {
    notes.expect(Check::Champions, *split == SPLIT, || {
        format!("{CHAMPIONS} has the split {split:?}, and the known one is {SPLIT:?}.")
    });
    notes.require(Check::Champions, champions.len() <= split.len(), || {
        format!("{CHAMPIONS} lists {} champions for {} places.", champions.len(), split.len())
    });
    let total_weight: f64 = split.iter().take(champions.len()).sum();
    for ((champion, weight), place) in champions.iter().zip(split).zip(1..) {
        let share = weight / total_weight;
        let is_correct = champion.place == place && is_close(Some(champion.share), Some(share));
        notes.require(Check::Champions, is_correct, || {
            format!(
                "{CHAMPIONS} gives {} place {} and a share of {}; expected place {place} and {share}.",
                champion.repo, champion.place, champion.share
            )
        });
    }
}

fn check_membership(notes: &mut Notes, file: &Champions, records: &[&Record]) {
    let crownings =
        || records.iter().filter_map(|record| Some((*record, record.get_crowned_model()?)));
    let by_event_id: BTreeMap<_, _> = crownings().map(|it| (&it.0.event_id, it)).collect();
    let removals = records.iter().filter(|record| record.is_removal());
    let removal_seqs: BTreeMap<_, _> =
        removals.filter_map(|record| Some((&record.king.as_ref()?.key, record.seq))).collect();

    let mut listed_seqs: Vec<u64> = Vec::new();
    for champion in &file.champions {
        let model = champion.to_model();
        let name = Model::name_or_nobody(Some(&model));
        let crowning = by_event_id.get(&champion.event_id).filter(|(record, crowned)| {
            **crowned == model && record.finished_at == champion.crowned_at
        });
        notes.require(Check::Champions, crowning.is_some(), || {
            format!("{CHAMPIONS} lists {name}, but no record with its event_id and crowned_at crowns that model.")
        });
        let Some((record, _)) = crowning else { continue };
        notes.require(
            Check::Champions,
            listed_seqs.last().is_none_or(|&seq| record.seq < seq),
            || format!("{CHAMPIONS} lists {name} out of order: the newest crowning comes first."),
        );
        listed_seqs.push(record.seq);
        if let Some(&seq) = removal_seqs.get(&champion.key).filter(|&&seq| seq > record.seq) {
            let text = format!("{CHAMPIONS} lists {name}, which record {seq} struck off.");
            // The file was written after the newest crowning that it lists.
            match seq < listed_seqs[0] {
                true => notes.require(Check::Champions, false, || text),
                false => notes.expect(Check::Champions, false, || text + " The file may lag."),
            }
        }
    }

    // A genesis is usually the organizers' baseline, which is not paid.
    let is_full = file.champions.len() >= file.split.len();
    let oldest_seq = listed_seqs.last().copied().filter(|_| is_full).unwrap_or(0);
    let omitted = crownings().rev().find(|(record, model)| {
        record.is_duel()
            && record.seq > oldest_seq
            && !removal_seqs.contains_key(&model.key)
            && file.champions.iter().all(|champion| champion.key != model.key)
    });
    if let Some((record, model)) = omitted {
        notes.expect(Check::Champions, false, || {
            format!(
                "{CHAMPIONS} omits {}, which record {} crowned. The file may lag, or no miner committed that model.",
                Model::name_or_nobody(Some(model)),
                record.seq
            )
        });
    }
}
