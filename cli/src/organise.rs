//! The organiser's commands: `keygen`, `units` and `publish`.

use std::io;
use std::path::{Path, PathBuf};

use audit::words::count;
use clap::Args;
use formats::store::Model;
use recount::console::{print_diagnostic, print_line};
use recount::files::at;
use recount::publish::duel::Scored;
use recount::publish::site::{self, Published};
use recount::publish::units::{Duel, model};
use recount::publish::{self, entry, keys};
use recount::viewer::{HOW_TO_GET, Viewer};

pub const UNITS_HELP: &str = "\
Examples:
  recount units duel-1 --store site --challenger team/model@1a2b3c4 --size light
  recount units duel-1 --king old/model@9f8e7d6 --challenger team/model@1a2b3c4";

pub const PUBLISH_HELP: &str = "\
Examples:
  recount publish site --signing-key organiser.key --genesis old/model@9f8e7d6
  recount publish site --duel duel-1 --dry-run
  recount publish site --signing-key organiser.key --duel duel-1
  recount publish board --signing-key organiser.key --entry run-1 --entrant \"Team one\"
  recount publish site --signing-key organiser.key --withdraw 2 --reason \"The wrong checkpoint ran\"";

#[derive(Args)]
#[command(group = clap::ArgGroup::new("throne").required(true))]
pub struct UnitsArguments {
    /// Where duel.json and the demonstrations go. No file in it is overwritten
    folder: PathBuf,
    /// The store whose reigning king is challenged
    #[arg(long, value_name = "FOLDER", group = "throne")]
    store: Option<PathBuf>,
    /// Or the king itself, as owner/name@revision
    #[arg(long, value_name = "MODEL", value_parser = model, group = "throne")]
    king: Option<Model>,
    /// As owner/name@revision
    #[arg(long, value_name = "MODEL", value_parser = model)]
    challenger: Model,
    /// 3, 9, 21 or 42 units of each skill
    #[arg(long, default_value = "heavy", value_parser = sim_core::duel::plan::SIZES.map(|it| it.0))]
    size: String,
}

#[derive(Args)]
#[command(group = clap::ArgGroup::new("record").required(true))]
pub struct PublishArguments {
    /// The store's folder, which is made if it is not there
    store: PathBuf,
    /// The file that `recount keygen` wrote
    #[arg(long, value_name = "FILE", required_unless_present = "dry_run")]
    signing_key: Option<PathBuf>,
    /// Crown the first king, given as owner/name@revision
    #[arg(long, value_name = "MODEL", value_parser = model, group = "record")]
    genesis: Option<Model>,
    /// Add the duel in this folder: duel.json, king/ and challenger/
    #[arg(long, value_name = "FOLDER", group = "record")]
    duel: Option<PathBuf>,
    /// Add the REAL 2020 run or the SEA evaluation in this folder to a leaderboard
    #[arg(long, value_name = "FOLDER", group = "record")]
    entry: Option<PathBuf>,
    /// The entry's name [default: what its files say]
    #[arg(long, value_name = "NAME", requires = "entry")]
    entrant: Option<String>,
    /// Withdraw this record, which stays visible
    #[arg(long, value_name = "NUMBER", group = "record", requires = "reason")]
    withdraw: Option<u64>,
    /// Why it is withdrawn
    #[arg(long, value_name = "TEXT", requires = "withdraw")]
    reason: Option<String>,
    /// Show the result, and sign and write nothing
    #[arg(long)]
    dry_run: bool,
}

pub fn keygen(file: &Path) -> io::Result<()> {
    let key = keys::generate(file)?;
    let path = file.display();
    print_diagnostic(&format!(
        "Keep {path} private. This is its public key, for reviewers to pin:"
    ));
    print_line(&keys::public_hex(&key))
}

pub fn units(
    UnitsArguments { folder, store, king, challenger, size }: UnitsArguments,
) -> io::Result<()> {
    let reigning = |store: PathBuf| {
        let index = site::index(&store, None).map_err(at(&store))?;
        let king = site::records(index.as_ref()).last().and_then(|last| last.king_after()).cloned();
        king.ok_or_else(|| at(&store)(io::Error::other("it has no king; publish a genesis first")))
    };
    let king = king.map_or_else(|| reigning(store.unwrap_or_default()), Ok)?;
    let duel = Duel::new(king, challenger, &size).map_err(io::Error::other)?;
    let infeasible = duel.write(&folder)?;
    let [king, challenger] =
        [&duel.king, &duel.challenger].map(|it| Model::name_or_nobody(Some(it)));
    let units = count(duel.units().len(), "unit");
    print_line(&format!(
        "{challenger} challenges {king} on {units}, of which {} cannot be set up. They are in {}.",
        infeasible.len(),
        folder.display()
    ))
}

pub fn publish(it: PublishArguments, viewer: Option<Viewer>) -> io::Result<()> {
    let key = it
        .signing_key
        .as_ref()
        .filter(|_| !it.dry_run)
        .map(|file| keys::load(file, &it.store))
        .transpose()?;
    // Scoring takes long, so it comes before the store is locked.
    let duel = it.duel.as_deref().map(Scored::of).transpose()?;
    let entered = it
        .entry
        .as_deref()
        .map(|folder| entry::score(folder, it.entrant.as_deref()))
        .transpose()?;
    let published = site::publish(&it.store, key.as_ref(), viewer.as_ref(), |earlier| {
        match (&it.genesis, duel, entered) {
            (Some(king), ..) => publish::genesis(king, earlier),
            (_, Some(duel), _) => duel.propose(earlier),
            (.., Some(entered)) => Ok(entry::propose(entered, earlier)),
            _ => publish::correction(
                it.withdraw.unwrap_or_default(),
                it.reason.as_deref().unwrap_or_default(),
                earlier,
            ),
        }
    })?;
    match published {
        Published::AlreadyThere(seq) => {
            print_line(&format!("It is published already, as record {seq}."))?
        }
        Published::Added { seq, summary } => {
            summary.lines().try_for_each(print_line)?;
            print_line(&match it.dry_run {
                true => format!("It would be record {seq}. Nothing was signed or written."),
                false => format!("Published as record {seq} of {}.", it.store.display()),
            })?
        }
    }
    if viewer.is_none() && !it.dry_run {
        print_diagnostic(&format!(
            "No viewer was written, but the store opens in any copy of Recount: {HOW_TO_GET}."
        ));
    }
    Ok(())
}
