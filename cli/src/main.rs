//! The `recount` command.

#![warn(clippy::print_stdout, clippy::print_stderr, reason = "they panic on a closed pipe")]

mod organise;
mod simulate;
mod table;

use std::io::{self, Write};
use std::num::NonZeroU16;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use audit::store::Settings;
use clap::{Args, CommandFactory, Parser, Subcommand};
use recount::console::{print_diagnostic, print_line, write_stdout};
use recount::publish::keys;
use recount::viewer::{HOW_TO_GET, Viewer};
use recount::{check, demo, index, inputs, view};

static SITE: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/site.rs"));

/// Replays robot-learning episodes and works their scores out again.
#[derive(Parser)]
#[command(version, after_help = HELP)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Score episodes and audit stores, and test what they claim
    #[command(after_help = CHECK_HELP)]
    Check(CheckArguments),
    /// Open local files in the page, served on loopback
    #[command(after_help = "Example:\n  recount view episodes/ site/")]
    View {
        /// Files or folders, as for `check`
        #[arg(required = true, value_name = "INPUT")]
        inputs: Vec<PathBuf>,
        /// [default: any that is free]
        #[arg(long, value_name = "N")]
        port: Option<u16>,
    },
    /// Make an organiser's signing key, and print its public half
    #[command(after_help = "Example:\n  recount keygen organiser.key")]
    Keygen {
        /// It is private, and is never overwritten
        file: PathBuf,
    },
    /// Write a duel's units and demonstrations
    #[command(after_help = organise::UNITS_HELP)]
    Units(organise::UnitsArguments),
    /// Score a duel or an entry, and add it to a signed store
    #[command(after_help = organise::PUBLISH_HELP)]
    Publish(organise::PublishArguments),
    /// Build the sample site, from scripted entrants
    #[command(after_help = "Example:\n  recount demo samples && recount check samples/duels")]
    Demo {
        /// It gets the viewer, and the stores duels, real-2020, sea and doctored
        folder: PathBuf,
    },
    /// Record scripted entrants' episodes in Recount's own worlds
    #[command(after_help = simulate::HELP)]
    Simulate(simulate::Arguments),
    /// List a folder's files in it, so that it can be read from a static host
    #[command(after_help = "Example:\n  recount index runs/")]
    Index {
        /// The folder that will be published
        folder: PathBuf,
    },
    /// Print a script that completes these commands in a shell
    #[command(after_help = COMPLETIONS_HELP)]
    Completions { shell: clap_complete::Shell },
}

const HELP: &str = "\
Examples:
  recount check episodes.jsonl    score episodes, and test what they claim
  recount view episodes/          watch them in the browser
  recount demo samples            build a sample competition
  recount check samples/duels     audit it, and play every episode again

Each command's --help has more.";

const COMPLETIONS_HELP: &str = "\
Examples:
  recount completions bash > ~/.local/share/bash-completion/completions/recount
  recount completions fish > ~/.config/fish/completions/recount.fish
  recount completions zsh > \"${fpath[1]}/_recount\"";

const CHECK_HELP: &str = "\
Exit status:
  0  everything was verified as far as its evidence allows (a failed episode is not an error)
  1  a claim is contradicted, or a rule is broken
  2  something could not be read or fetched; the rest is still reported
  3  inconclusive: an attempt or a record could not be scored, or a claim is unchecked
The first of 2, 1, 3 and 0 that applies is returned.

Examples:
  recount check episodes.jsonl
  recount check drawings.zarr.zip --json > report.json
  recount check demonstration.npz attempt.npz
  recount check TASK_demo.hdf5 TASK.bddl
  recount check runs/ goals-REAL2020-s2020-25-15-10-3.npy.npz
  recount check team-a/ team-b/ --rules sea-13.toml
  recount check https://huggingface.co/datasets/OWNER/NAME --key HEX --pool pool.json";

#[derive(Args)]
struct CheckArguments {
    /// Episode files, LIBERO demos and tasks, REAL 2020 logs and goals, SEA run folders, Zarr replay buffers or duel stores: files, folders, zips or addresses
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// Print the whole report as JSON
    #[arg(long, group = "form")]
    json: bool,
    /// Print the findings as CSV
    #[arg(long, group = "form")]
    csv: bool,
    /// Print the findings as one self-contained web page
    #[arg(long, group = "form")]
    html: bool,
    /// List every row of the table, however many
    #[arg(long, group = "form")]
    all: bool,
    /// The public key that a store must be signed with
    #[arg(long, value_name = "HEX", value_parser = Settings::parse_key)]
    key: Option<[u8; 32]>,
    /// The pool.json that a store's units were drawn from, to draw them again
    #[arg(long, value_name = "FILE")]
    pool: Option<PathBuf>,
    /// A TOML rule sheet, whose settings replace those of a store, a REAL 2020 round or the SEA Challenge
    #[arg(long, value_name = "FILE")]
    rules: Option<PathBuf>,
    /// Score on at most N threads [default: one for each core]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroU16>,
}

fn main() -> ExitCode {
    // An error would repeat it, into whatever logs the command.
    if std::env::args_os().any(|it| it.to_string_lossy().contains(keys::MARK.trim_end())) {
        print_diagnostic(
            "recount: an argument holds a secret key. --signing-key takes its file, and --key its public half",
        );
        return ExitCode::from(2);
    }
    let viewer = Some(Viewer(SITE)).filter(Viewer::is_complete);
    let status = match Arguments::parse().command {
        Command::View { inputs, port } => viewer
            .ok_or_else(|| io::Error::other(HOW_TO_GET))
            .and_then(|viewer| view::serve(&inputs, port.unwrap_or(0), viewer))
            .map(|()| 0),
        Command::Keygen { file } => organise::keygen(&file).map(|()| 0),
        Command::Units(arguments) => organise::units(arguments).map(|()| 0),
        Command::Publish(arguments) => organise::publish(arguments, viewer).map(|()| 0),
        Command::Demo { folder } => run_demo(&folder, viewer.as_ref()).map(|()| 0),
        Command::Completions { shell } => {
            // clap panics if it cannot write.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "recount", &mut script);
            write_stdout(|stdout| stdout.write_all(&script)).map(|()| 0)
        }
        Command::Check(arguments) => run_check(&arguments),
        Command::Simulate(arguments) => simulate::run(&arguments).map(|()| 0),
        Command::Index { folder } => index::run(&folder).map(|()| 0),
    };
    match status {
        Ok(status) => ExitCode::from(status),
        Err(error) => {
            format!("recount: {error}").lines().for_each(print_diagnostic);
            ExitCode::from(2)
        }
    }
}

fn run_demo(output_directory: &Path, viewer: Option<&Viewer>) -> io::Result<()> {
    demo::build(output_directory, viewer)?;
    let path = output_directory.display();
    print_line(&match viewer {
        Some(_) => format!("The sample site is in {path}, for any static host."),
        None => format!("The sample stores are in {path}, but {HOW_TO_GET}."),
    })
}

fn run_check(arguments: &CheckArguments) -> io::Result<u8> {
    let settings =
        inputs::settings(arguments.key, arguments.pool.as_deref(), arguments.rules.as_deref())?;
    let checked = check::Checked::of(&arguments.inputs, &settings, arguments.jobs)?;
    let report = checked.report(&settings)?;
    write_stdout(|out| match arguments {
        CheckArguments { json: true, .. } => report.write_json(out),
        CheckArguments { csv: true, .. } => out.write_all(report.csv().as_bytes()),
        CheckArguments { html: true, .. } => out.write_all(report.html().as_bytes()),
        CheckArguments { all, .. } => table::write(out, &report, *all),
    })?;
    Ok(report.exit_status())
}
