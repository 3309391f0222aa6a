//! A store's section of the table.

use std::io::{self, Write};

use audit::store::{Entry, Mark, Outcome, Store};
use audit::words::percent;
use audit::{Evidence, VerificationStatus};
use formats::store::{Model, Record};

use super::grid::{Left, Right, write_list, write_table};
use super::standings;

pub fn write(
    out: &mut impl Write,
    store: &Store,
    outcome: &Outcome,
    limit: usize,
) -> io::Result<()> {
    let mut particulars = store.particulars();
    particulars.push(("Status", outcome.get_status(store).as_str().into()));
    write_list(out, particulars.iter().map(|(name, value)| (*name, &**value)), usize::MAX)?;
    writeln!(out, "{}", store.signature_scope())?;

    let columns = [
        ("record", Right),
        ("king", Left),
        ("average", Right),
        ("challenger", Left),
        ("average", Right),
        ("lead", Right),
        ("crown", Left),
        ("evidence", Left),
        ("status", Left),
    ];
    let newest_first = store.tracks.iter().flat_map(|track| track.entries().rev());
    write_table(
        out,
        columns,
        newest_first.filter_map(duel_row).collect::<Vec<_>>().into_iter(),
        limit,
    )?;

    standings::write(out, store, limit)?;
    let entries = || store.tracks.iter().flat_map(|track| track.entries());
    let mut write_lines = |label: &str, describe: fn(&Entry) -> Option<String>| {
        let lines: Vec<_> = entries().filter_map(describe).collect();
        write_list(out, lines.iter().map(|line| (label, &**line)), limit)
    };
    write_lines("withdrawn", |entry| {
        let Record { withdraws, seq, reason, .. } = entry.record.as_ref()?;
        Some(format!("record {}, by record {seq}: {}", (*withdraws)?, reason.as_ref()?))
    })?;
    write_lines("struck off", |entry| {
        let record = entry.record.as_ref().filter(|record| record.is_removal())?;
        let removed = Model::name_or_nobody(record.king.as_ref());
        let succession = match record.is_retirement() {
            true => "the king is unchanged".into(),
            false => format!("the crown goes to {}", Model::name_or_nobody(record.king_after())),
        };
        Some(format!("{removed}, by record {} ({}): {succession}", record.seq, record.kind))
    })?;
    write_lines("inconclusive", |entry| {
        let is_inconclusive = entry.get_status() == VerificationStatus::Inconclusive;
        let reason = entry.get_unverified_reason().filter(|_| is_inconclusive)?;
        Some(format!("record {}: {reason}", entry.seq))
    })?;

    let reasons = outcome.unchecked.iter().map(|(reason, checks)| {
        format!(
            "{} ({reason})",
            checks.keys().map(|check| check.name()).collect::<Vec<_>>().join(", ")
        )
    });
    write_list(out, reasons.collect::<Vec<_>>().iter().map(|line| ("not checked", &**line)), limit)
}

/// Our own numbers, or none.
fn duel_row(entry: &Entry) -> Option<[String; 9]> {
    let record = entry.record.as_ref().filter(|record| record.is_duel())?;
    let ours = entry.audit.as_ref().and_then(|audit| audit.recount.as_ref().zip(audit.crown));
    let averages = ours.map_or([None; 2], |(recount, _)| recount.averages());
    let [king, challenger] = record.models().map(|model| model.map(|model| model.repo.clone()));
    let status = entry.get_status();
    let crown = ours.map(|(recount, rule)| {
        let word = |dethroned| if dethroned { "taken" } else { "held" };
        match rule.decides(recount) {
            same if same == record.dethroned && status != VerificationStatus::Verified => {
                format!("{}, not verified", word(same))
            }
            same if same == record.dethroned => word(same).to_owned(),
            other => format!("{}, published as {}", word(other), word(record.dethroned)),
        }
    });
    let lead = ours.and_then(|(_, rule)| rule.lead_text(averages));
    let cells = [
        Some(entry.seq.to_string()),
        king,
        averages[0].map(percent),
        challenger,
        averages[1].map(percent),
        lead,
        entry.withdrawn_by.map(|_| "withdrawn".into()).or(crown),
        ours.map(|_| Mark::Holds(entry.evidence().unwrap_or(Evidence::Recounted)).words().into()),
        Some(status.as_str().into()),
    ];
    Some(cells.map(Option::unwrap_or_default))
}
