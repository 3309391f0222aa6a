//! The checks on one line of the index by itself.

use ed25519_dalek::{Signature, VerifyingKey};
use formats::store::{IndexLine, RECORDS_PER_PART, Record, TrackPaths, canonical, index_lines};
use sim_core::duel::ids::sha256_hex;

use super::checks::{Check, CheckSet, Notes};
use super::{Entry, IndexPart};

/// Far more than a part may hold, and few enough that a file of junk is given up on quickly.
const MAX_LINES: usize = 3 * RECORDS_PER_PART as usize;

pub struct LineRules<'a> {
    pub allowed: CheckSet,
    pub key: Option<&'a VerifyingKey>,
    /// Only such a track chains its lines.
    pub own_track: Option<&'a TrackPaths>,
}

pub fn read_part(path: &str, number: u64, bytes: &[u8], rules: &LineRules) -> IndexPart {
    if index_lines(bytes).nth(MAX_LINES).is_some() {
        return IndexPart::Failed(format!(
            "it has over {MAX_LINES} lines, and a part holds {RECORDS_PER_PART}"
        ));
    }
    let (mut entries, mut is_torn) = (Vec::<Entry>::new(), false);
    for line in index_lines(bytes) {
        let record = Record::parse(line.record);
        let lacks_signature =
            rules.key.is_some() && line.signature.is_none_or(|digits| digits.len() < 128);
        if !line.has_line_break && (record.is_err() || lacks_signature) {
            is_torn = true;
            break;
        }
        let due = entries
            .last()
            .map_or(number.saturating_mul(RECORDS_PER_PART), |last| last.seq)
            .saturating_add(1);
        let text = String::from_utf8_lossy(line.record).into_owned();
        let mut notes = check_line(&line, &text, rules);
        if let (Ok(record), Some(paths)) = (&record, rules.own_track) {
            super::own::form::check(&mut notes, record, paths);
        }
        if let (Err(cause), false) = (&record, notes.has_fault()) {
            notes.unreadable(Check::Sequence, &format!("Line {} of {path}", line.number), cause);
        }
        entries.push(Entry {
            seq: record.as_ref().map_or(due, |record| record.seq),
            record: record.ok(),
            text,
            line_notes: notes,
            chain_notes: Notes::default(),
            standing_notes: Notes::default(),
            audit: None,
            bad_clips: Default::default(),
            are_clips_hashed: false,
            is_media_absent: false,
            sha256: if rules.own_track.is_some() { sha256_hex(line.record) } else { String::new() },
            reruns: Default::default(),
            withdrawn_by: None,
        });
    }
    IndexPart::Read { entries, is_torn }
}

fn check_line(line: &IndexLine, text: &str, rules: &LineRules) -> Notes {
    let mut notes = Notes::allowing(rules.allowed);
    if let Some(key) = rules.key {
        let mut signature = [0; 64];
        let is_hex = line
            .signature
            .is_some_and(|digits| hex::decode_to_slice(digits, &mut signature).is_ok());
        let is_signed =
            is_hex && key.verify_strict(line.record, &Signature::from_bytes(&signature)).is_ok();
        notes.require(Check::Signature, is_signed, || match is_hex {
            true => "Its signature is not the store's key's signature of this line.".into(),
            false => "It does not end with a tab and a signature of 128 hex digits.".into(),
        });
    }
    let form = canonical::of(text);
    notes.require(
        Check::Canonical,
        form.as_ref().map(String::as_bytes) == Some(line.record),
        || match &form {
            Some(form) => {
                let column = form
                    .bytes()
                    .zip(line.record)
                    .take_while(|(ours, theirs)| ours == *theirs)
                    .count()
                    + 1;
                format!("It is not in canonical form, from column {column} on.")
            }
            None => "It is not JSON that has a canonical form.".into(),
        },
    );
    notes
}
