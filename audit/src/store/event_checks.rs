//! An event against its index line, and the published totals against its units.

use std::collections::BTreeSet;

use formats::store::{Event, Model, Record, Scores, canonical, media_path};
use sim_core::duel::ids::sha256_hex;

use super::Clip;
use super::case::Case;
use super::checks::Check::{
    EventDiffersFromIndex, EventHash, MediaCount, MediaHash, SkillRate, Tally, VoidLimit,
};
use super::checks::{Notes, shown};
use super::record_checks::is_close;
use crate::duel::{CHALLENGER, KING, Recount, SIDES, Trial, Trials};

/// The fields that every event repeats. Any other that both have must agree too.
const ALWAYS_SHARED: &str = "kind block event_id finished_at king challenger dethroned";
const SHARED_WITH_TRACKS: &str = "schema track duel_id pool_id duel_size king_scores challenger_scores \
    score_margin new_king wins losses ties decided void media_count";

pub fn trials(event: &Event) -> Trials {
    let mut trials = Trials::default();
    for unit in &event.units {
        let skill = trials.skill_number(&unit.skill);
        trials.trials.push(Trial {
            skill,
            is_void: unit.is_void,
            is_unscored: unit.is_diagnostic,
            success: unit.sides.each_ref().map(|side| side.success),
            metric: unit.sides.each_ref().map(|side| side.metric.unwrap_or(f64::NAN)),
        });
    }
    trials
}

pub fn against_index(
    notes: &mut Notes,
    (record, text): (&Record, &str),
    (event, bytes): (&Event, &[u8]),
    is_flat: bool,
) {
    if notes.allows(EventHash) {
        let hash = sha256_hex(bytes);
        // Git on Windows adds carriage returns, which in JSON are only spacing.
        let without_returns =
            || sha256_hex(bytes.iter().copied().filter(|&byte| byte != b'\r').collect::<Vec<_>>());
        let is_signed = record
            .event_sha256
            .as_ref()
            .is_some_and(|signed| *signed == hash || *signed == without_returns());
        notes.require(EventHash, is_signed, || {
            format!(
                "Its event file hashes to {hash}, but its line signs {}.",
                shown(record.event_sha256.as_ref())
            )
        });
    }
    let mut compare =
        |name: &str, agrees: bool, in_event: &dyn Fn() -> String, in_index: &dyn Fn() -> String| {
            notes.require(EventDiffersFromIndex, agrees, || {
                format!(
                    "Its event has {name} as {}, but its index line has {}.",
                    in_event(),
                    in_index()
                )
            });
        };
    for (name, indexed) in canonical::fields_of(text).unwrap_or_default() {
        let is_among = |names: &str| names.split(' ').any(|shared| shared == name);
        let is_required = is_among(ALWAYS_SHARED) || (!is_flat && is_among(SHARED_WITH_TRACKS));
        // Schema 6 events say more of each model, so those are compared below.
        if !(is_flat && SIDES.contains(&&*name)) {
            let own = event.canonical_field(&name);
            let agrees = own.as_ref().map_or(!is_required, |own| *own == indexed);
            compare(&name, agrees, &|| own.clone().unwrap_or("absent".into()), &|| indexed.clone());
        }
    }
    for side in [KING, CHALLENGER].into_iter().filter(|_| is_flat) {
        let (own, indexed) = (event.get::<Model>(&[SIDES[side]]), record.models()[side]);
        compare(
            SIDES[side],
            own.as_ref() == indexed,
            &|| Model::name_or_nobody(own.as_ref()),
            &|| Model::name_or_nobody(indexed),
        );
        let (own, indexed) =
            (event.get(&["scores", SIDES[side], "average"]), record.averages()[side]);
        compare(
            &format!("the {}'s average", SIDES[side]),
            is_close(own, indexed),
            &|| shown(own),
            &|| shown(indexed),
        );
    }
}

pub fn counts(
    notes: &mut Notes,
    case: &Case,
    rates: [Option<&Scores>; 2],
    event: &Event,
    recount: &Recount,
) {
    let record = case.record;
    for (side, scores) in rates.into_iter().enumerate() {
        let published_names =
            scores.into_iter().flatten().map(|(name, _)| name).filter(|name| *name != "average");
        let names: BTreeSet<_> =
            recount.skills.iter().map(|skill| &skill.name).chain(published_names).collect();
        notes.require(SkillRate, true, String::new);
        for name in names {
            let skill = recount
                .skills
                .iter()
                .find(|skill| skill.name == *name)
                .cloned()
                .unwrap_or_default();
            let published = scores.and_then(|scores| *scores.get(name)?);
            notes.require(SkillRate, is_close(published, skill.rate(side)), || {
                format!(
                    "The {}'s {name} rate is published as {}, but its units give {} of {}, which is {}.",
                    SIDES[side], shown(published), skill.successes[side], skill.counted[side], shown(skill.rate(side))
                )
            });
        }
    }

    let tally = |recount: &Recount| {
        let [losses, wins] = recount.won_alone;
        [wins, losses, recount.ties, recount.void].map(|count| Some(count as u64))
    };
    // It is not known whether diagnostic units are tallied, so either way passes.
    let without_diagnostics = || {
        let mut scored = trials(event);
        scored.trials.retain(|trial| !trial.is_unscored);
        scored.recount(None)
    };
    let published = [record.wins, record.losses, record.ties, record.void];
    let holds = published == tally(recount) || published == tally(&without_diagnostics());
    notes.require(Tally, holds, || {
        let words = |counts: [Option<u64>; 4]| {
            let [wins, losses, ties, void] = counts.map(shown);
            format!("{wins} won, {losses} lost, {ties} tied and {void} void")
        };
        format!(
            "The challenger's tally is published as {}, but its units give {}.",
            words(published),
            words(tally(recount))
        )
    });
    let decided = record.wins.zip(record.losses).map(|(wins, losses)| wins.saturating_add(losses));
    notes.require(Tally, record.decided.is_none() || record.decided == decided, || {
        format!(
            "It gives {} decided units, but wins and losses come to {}.",
            shown(record.decided),
            shown(decided)
        )
    });

    let (void, units) = (recount.void, recount.unit_count());
    let share = void as f64 / units.max(1) as f64;
    let limit = case.rules.void_limit.unwrap_or(1.0);
    notes.require(VoidLimit, share <= limit, || format!("{void} of its {units} units are void, and a duel with over {limit} of them void may not be published."));
    let stated: Option<f64> = event.get(&["verdict", "void_fraction"]);
    notes.require(
        VoidLimit,
        stated.is_none() || units == 0 || is_close(stated, Some(share)),
        || {
            format!(
                "Its verdict gives a void fraction of {}, but its units give {share}.",
                shown(stated)
            )
        },
    );
}

/// Every use of a clip whose name makes a path.
pub fn clips(notes: &mut Notes, record: &Record, event: &Event, ending: &str) -> Vec<Clip> {
    let (mut clips, mut hashes) = (Vec::new(), BTreeSet::new());
    for unit in &event.units {
        let uses = [
            ("demonstration", &unit.demo_clip),
            (SIDES[KING], &unit.sides[KING].clip),
            (SIDES[CHALLENGER], &unit.sides[CHALLENGER].clip),
        ];
        for (of, hash) in uses.into_iter().filter_map(|(of, hash)| Some((of, hash.as_ref()?))) {
            hashes.insert(hash);
            match media_path(hash, ending) {
                Some(path) => {
                    clips.push(Clip { unit_id: unit.id.clone(), of: of.to_owned(), path })
                }
                None => {
                    notes.at_unit(Some(&unit.id));
                    notes.require(MediaHash, false, || {
                        format!("The {of}'s clip is named {hash:?}, which is not a hash.")
                    });
                    notes.at_unit(None);
                }
            }
        }
    }
    if record.schema == Some(4) && event.units.iter().any(|unit| unit.prompt.sha256.is_some()) {
        notes.list_unchecked(MediaHash.into(), "where schema 4 keeps its demonstration files is not known, so only its clips are hashed");
    }
    notes.require(MediaCount, record.media_count == Some(hashes.len() as u64), || {
        format!(
            "It gives {} clips, but its units name {}.",
            shown(record.media_count),
            hashes.len()
        )
    });
    clips
}
