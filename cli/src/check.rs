//! One thread reads while a pool scores, so that a large input is never in memory whole.

use std::io;
use std::num::{NonZeroU16, NonZeroUsize};
use std::path::PathBuf;
use std::sync::mpsc;
use std::thread;

use audit::real::Runs;
use audit::store::{Settings, Store};
use audit::{Part, Report};
use formats::retry::CONNECTIONS;
use formats::{Content, Item, UNUSED_RULE_SHEET};
use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;

use crate::inputs;
use crate::store::{self, Depth, Location};

/// Handing items over one at a time costs more in wake-ups than reading them does.
const BATCH_ITEMS: usize = 8;
const QUEUED_BATCHES: usize = 16;

/// Each in input order.
pub struct Checked {
    parts: Vec<Part>,
    runs: Runs,
    stores: Vec<Store>,
}

impl Checked {
    pub fn of(
        inputs: &[PathBuf],
        settings: &Settings,
        jobs: Option<NonZeroU16>,
    ) -> io::Result<Self> {
        check_all(inputs, settings, jobs)
    }

    /// A setting that applied to nothing is an error, since the reader would think that it had.
    pub fn report(&self, settings: &Settings) -> io::Result<Report<'_>> {
        let Self { parts, runs, stores } = self;
        let report = Report::new(parts, false).with_runs(runs).with_stores(stores);
        let is_sheet_unused = settings.rule_sheet.as_ref().is_some_and(|_| {
            let mut entries =
                report.episodes.iter().filter_map(|(_, result)| result.entry.as_ref());
            !runs.is_rule_sheet_applied
                && entries.all(|it| it.given_rule_sheet.is_none())
                && !stores.iter().any(Store::is_rule_sheet_applicable)
        });
        let has_store_settings = settings.key.is_some() || settings.pool.is_some();
        match report.errors.is_empty() {
            true if is_sheet_unused => {
                Err(io::Error::other(format!("--rules: {UNUSED_RULE_SHEET}")))
            }
            true if has_store_settings && stores.is_empty() => {
                Err(io::Error::other("--key and --pool apply to stores, and no input is one"))
            }
            _ => Ok(report),
        }
    }
}

fn check_all(
    inputs: &[PathBuf],
    settings: &Settings,
    jobs: Option<NonZeroU16>,
) -> io::Result<Checked> {
    let cores = thread::available_parallelism().map_or(1, NonZeroUsize::get);
    let threads = jobs.map_or(cores, |jobs| cores.min(jobs.get().into()));
    let pool_of = |threads| {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().map_err(io::Error::other)
    };
    let pool = pool_of(threads)?;
    // This draws only where standard error is a terminal.
    let style =
        ProgressStyle::with_template("{spinner} {human_pos} checked").map_err(io::Error::other)?;
    let progress = ProgressBar::no_length().with_style(style);

    let (sender, batches) = mpsc::sync_channel(QUEUED_BATCHES);
    let mut found = Default::default();
    let mut checked: Vec<(usize, Vec<Part>)> = thread::scope(|scope| {
        let found = &mut found;
        scope.spawn(move || {
            let mut batch = Vec::new();
            let mut emit = |item| {
                let is_large = is_large(&item);
                batch.push(item);
                if is_large || batch.len() == BATCH_ITEMS {
                    _ = sender.send(std::mem::take(&mut batch));
                }
            };
            *found = inputs::read(inputs, settings.rule_sheet.as_ref(), &mut emit);
            // Sending fails only if scoring panicked, which the scope passes on.
            _ = sender.send(batch);
        });
        pool.install(|| {
            let check_batch = |(index, items): (usize, Vec<_>)| {
                progress.inc(items.len() as u64);
                (
                    index,
                    items
                        .into_iter()
                        .map(|mut item| audit::check(&mut item, worlds::play).part)
                        .collect(),
                )
            };
            batches.into_iter().enumerate().par_bridge().map(check_batch).collect()
        })
    });
    checked.sort_unstable_by_key(|(index, _)| *index);
    let mut parts: Vec<_> = checked.into_iter().flat_map(|(_, parts)| parts).collect();

    let (papers, locations) = found;
    let runs = Runs::settle(papers, &mut parts.iter_mut().collect::<Vec<_>>());

    let mut stores = Vec::new();
    for location in locations {
        // Waiting on a server takes no core, but a server should not be crowded.
        let connections = jobs.map_or(CONNECTIONS, |jobs| CONNECTIONS.min(jobs.get().into()));
        let own_pool = matches!(location, Location::Remote { .. })
            .then(|| pool_of(connections))
            .transpose()?;
        match own_pool
            .as_ref()
            .unwrap_or(&pool)
            .install(|| store::audit(&location, settings, Depth::Everything, &progress))
        {
            Ok(store) => stores.push(store),
            Err(cause) => {
                let (origin, message) =
                    (location.origin(), format!("{}: {cause}.", location.origin()));
                parts.push(audit::unchecked(&Item::Error { origin, message }));
            }
        }
    }
    progress.finish_and_clear();
    Ok(Checked { parts, runs, stores })
}

/// Such an item goes by itself, which keeps few in memory.
fn is_large(item: &Item) -> bool {
    matches!(item, Item::Episode(episode) if !matches!(episode.content, Content::Drawing(_)))
}
