//! A look ahead through all the inputs, since a task or a goal may come after what it is for.
//! Whatever cannot be opened is left for the reading itself to report.

use std::io::{self, Read};
use std::sync::Arc;

use crate::chamber::run_folder::Evaluations;
use crate::episode::Origin;
use crate::error::{Result, invalid};
use crate::folder::{Folder, has_ending};
use crate::json::records::decoded;
use crate::libero::{TaskFile, bddl};
use crate::limits::{MAX_TASK_BYTES, MAX_ZIP_DEPTH, MEGABYTE};
use crate::npz::Npz;
use crate::reader::Input;
use crate::real::{Desk, paper};
use crate::rule_sheet::EpisodeRules;
use crate::sniff::{self, Kind, TASK_ENDINGS};
use crate::source::{ByteSource, read_start};
use crate::{address, archive, store};

const PAPER_ENDINGS: [&str; 3] = [".json", ".npy", ".npz"];
const LOG_ENDINGS: [&str; 6] = [".csv", ".tsv", ".jsonl", ".ndjson", ".json", ".npz"];

pub type Inputs<'a> = &'a [(Origin, Result<Input>)];
type Open<'a> = &'a dyn Fn() -> io::Result<Arc<dyn ByteSource>>;

pub fn task_files(inputs: Inputs) -> Vec<TaskFile> {
    let (mut tasks, mut demos) = (Vec::new(), Vec::new());
    walk(inputs, &mut |origin, open| {
        // Within a folder only names count, so that no large file is opened for nothing.
        let kind = match origin.path.as_str() {
            "" => {
                open().ok().and_then(|source| sniff::kind_of(&*source, origin.source(), true).ok())
            }
            path if has_ending(path, &address::HDF5_ENDINGS) => Some(Kind::Hdf5),
            path => has_ending(path, &TASK_ENDINGS).then_some(Kind::Task),
        };
        match kind {
            Some(Kind::Task) => tasks.push((
                origin.clone(),
                open().map_err(Into::into).and_then(|source| read_task(&*source)),
            )),
            Some(Kind::Hdf5) => demos.push(origin.clone()),
            _ => {}
        }
    });
    TaskFile::all(tasks, &demos)
}

pub fn real_2020(inputs: Inputs) -> Desk {
    let (mut papers, mut logs) = (Vec::new(), Vec::new());
    walk(inputs, &mut |origin, open| {
        let is_candidate = origin.path.is_empty() || has_ending(&origin.path, &PAPER_ENDINGS);
        let paper = match is_candidate.then(open) {
            Some(Ok(source)) => paper::read(&source, origin),
            Some(Err(error)) if paper::is_declaration_name(origin) => Some(Err(error.into())),
            _ => None,
        };
        match paper {
            Some(paper) => papers.push((origin.clone(), paper)),
            None => logs.extend(has_ending(&origin.path, &LOG_ENDINGS).then(|| origin.clone())),
        }
    });
    Desk::new(papers, logs, rule_sheets(inputs).find_map(|sheet| sheet.rounds.clone()))
}

/// The last first, since that one counts.
pub fn rule_sheets<'a>(inputs: Inputs<'a>) -> impl Iterator<Item = &'a EpisodeRules> {
    inputs.iter().rev().filter_map(|(_, input)| {
        if let Ok(Input::Rules(sheet)) = input { Some(&**sheet) } else { None }
    })
}

/// Visits every file but a store's own and the SEA evaluator's, going into zips.
fn walk(inputs: Inputs, visit: &mut dyn FnMut(&Origin, Open)) {
    for (origin, input) in inputs {
        match input {
            Ok(Input::File(source)) => walk_file(source, origin, 0, visit),
            Ok(Input::Folder(folder)) => walk_folder(folder, origin, 0, visit),
            Ok(Input::Rules(_)) | Err(_) => {}
        }
    }
}

fn walk_file(
    source: &Arc<dyn ByteSource>,
    origin: &Origin,
    zip_depth: usize,
    visit: &mut dyn FnMut(&Origin, Open),
) {
    let is_zip = zip_depth < MAX_ZIP_DEPTH
        && matches!(sniff::kind_of(&**source, origin.source(), true), Ok(Kind::Zip));
    match is_zip.then(|| archive::open(Arc::clone(source))) {
        Some(Ok(zip)) if Npz::recognise(&zip).is_none() => {
            walk_folder(&zip, origin, zip_depth + 1, visit)
        }
        _ => visit(origin, &|| Ok(Arc::clone(source))),
    }
}

fn walk_folder(
    folder: &Folder,
    origin: &Origin,
    zip_depth: usize,
    visit: &mut dyn FnMut(&Origin, Open),
) {
    let store_roots = store::roots(folder);
    let is_of_store = |path: &&str| {
        store_roots.iter().any(|root| path.strip_prefix(root).is_some_and(store::is_own_file))
    };
    let evaluations = Evaluations::of(folder);
    for path in folder.paths().filter(|path| !is_of_store(path) && !evaluations.has(path)) {
        match has_ending(path, &[".zip"]).then(|| folder.open(path)) {
            Some(Ok(source)) => walk_file(&source, &origin.join(path), zip_depth, visit),
            _ => visit(&origin.join(path), &|| folder.open(path)),
        }
    }
}

fn read_task(source: &dyn ByteSource) -> Result<bddl::Task> {
    if source.size() > MAX_TASK_BYTES as u64 {
        return Err(invalid!(
            "it is larger than the limit of {} MB for a task",
            MAX_TASK_BYTES / MEGABYTE
        ));
    }
    let (bytes, mut text) = (read_start(source, MAX_TASK_BYTES)?, Vec::new());
    if let Some(kind) = sniff::stand_in(&bytes) {
        return Err(invalid!("it is not a task, but {kind}"));
    }
    decoded(&bytes[..]).read_to_end(&mut text)?;
    bddl::parse(&String::from_utf8_lossy(&text))
}
