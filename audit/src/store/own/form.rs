//! Which records Recount's own tracks hold. Any other could move a crown or a rank past every check.

use formats::store::{Record, TrackPaths};
use sim_core::duel::plan::SPEC_VERSION;

use crate::store::checks::Check::RecordForm;
use crate::store::checks::Notes;
use crate::store::rules::OWN;

const FIRST_SPEC_VERSION: u32 = 1001;

pub(in crate::store) fn check(notes: &mut Notes, record: &Record, paths: &TrackPaths) {
    if record.spec_version > Some(SPEC_VERSION) {
        return notes.skip(RecordForm, "a record is of a later spec version");
    }
    let (kind, is_board) = (&*record.kind, paths.is_leaderboard());
    let is_of_track = match kind {
        "genesis" | "duel" => !is_board,
        "entry" => is_board,
        _ => record.is_correction(),
    };
    let has_results = record.dethroned
        || record.new_king.is_some()
        || record.challenger.is_some()
        || record.averages().iter().any(Option::is_some);
    let wrongs = [
        (record.spec_version < Some(FIRST_SPEC_VERSION), "its spec version is none of Recount's"),
        (record.schema != Some(OWN.schema), "its schema is not its spec version's"),
        (!is_of_track, "this track has no such kind"),
        (has_results && !record.is_duel(), "it has what only a duel has"),
        (record.entry.is_some() && kind != "entry", "it has what only an entry has"),
        (record.king.is_some() && is_board, "it names a king on a leaderboard"),
    ];
    let wrong = wrongs.iter().find(|it| it.0).map(|it| it.1);
    notes.require(RecordForm, wrong.is_none(), || {
        format!("It is a record of kind {kind:?}, but {}.", wrong.unwrap_or_default())
    });
}
