//! Walks inputs, folders and zips, and hands each thing found to its format.

mod folders;

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::sync::Arc;

use sim_core::chamber::Rules;

use crate::chamber::run_folder;
use crate::episode::{Content, Item, Origin};
use crate::error::{Error, Result, invalid};
use crate::folder::{Folder, has_ending};
use crate::libero::TaskFile;
use crate::limits::MAX_ZIP_DEPTH;
use crate::npz::Npz;
use crate::real::{Desk, Papers, csv_log, paper};
use crate::rule_sheet::{EpisodeRules, UNUSED_RULE_SHEET};
use crate::sniff::{self, Kind};
use crate::source::{BlockReader, ByteSource, read_whole};
use crate::store::LocalStore;
use crate::survey::Inputs;
use crate::{archive, demonstration_npz, episode_file, survey};

const USUAL_LOG_BYTES: u64 = 16 << 20;

#[derive(Clone)]
pub enum Input {
    File(Arc<dyn ByteSource>),
    Folder(Arc<Folder>),
    /// Only the reader can give one, since a file may not choose its own test.
    Rules(Box<EpisodeRules>),
}

/// [`crate::libero::read`], or a way to it. The page fetches that code only when a file needs it.
pub type ReadDemos =
    fn(Arc<dyn ByteSource>, &Origin, &[TaskFile], &mut dyn FnMut(Item)) -> Result<Vec<Origin>>;

/// Opens a file again, so that no entry of a zip need be kept.
pub type Reopen = Arc<dyn Fn() -> io::Result<Arc<dyn ByteSource>> + Send + Sync>;

/// What is left to be read later.
#[derive(Default)]
pub struct Found {
    /// For each input.
    pub stores: Vec<Vec<LocalStore>>,
    /// The files whose pictures or videos may be asked for.
    pub picture_files: BTreeMap<Origin, Reopen>,
    pub papers: Papers,
}

/// Reads inputs that were given together, since one may complete another.
///
/// ```
/// use formats::{Input, Item, Reader, libero};
///
/// let mut items = Vec::new();
/// let empty = Input::File(std::sync::Arc::new(Vec::new()));
/// Reader::read(vec![("empty.json".into(), Ok(empty))], libero::read, &mut |item| items.push(item));
/// assert!(matches!(&items[..], [Item::Error { message, .. }] if message == "empty.json: it is empty."));
/// ```
pub struct Reader<'a> {
    inputs: Inputs<'a>,
    read_demos: ReadDemos,
    emit: &'a mut dyn FnMut(Item),
    demonstrations: demonstration_npz::Group,
    /// Surveyed when first needed.
    task_files: OnceCell<Vec<TaskFile>>,
    used_task_files: BTreeSet<Origin>,
    desk: Option<Desk>,
    chamber_rules: Rules,
    has_demos: bool,
    stores: Vec<LocalStore>,
    found: Found,
}

impl Reader<'_> {
    /// Emits what the named inputs hold, in order. An input with neither an episode, a task nor a
    /// store is an error.
    pub fn read(
        inputs: Vec<(String, io::Result<Input>)>,
        read_demos: ReadDemos,
        emit: &mut dyn FnMut(Item),
    ) -> Found {
        // Two checkpoints' results often have the same file name.
        let mut uses_by_name = BTreeMap::new();
        let named = |(name, input): (String, io::Result<Input>)| {
            let uses = *uses_by_name.entry(name.clone()).and_modify(|uses| *uses += 1).or_insert(1);
            (
                Origin::of_input(&if uses == 1 { name } else { format!("{name} ({uses})") }),
                input.map_err(Error::from),
            )
        };
        let inputs: Vec<_> = inputs.into_iter().map(named).collect();
        // By file, its errors less those that are only about a claim.
        let mut losses = BTreeMap::<Origin, isize>::new();
        let mut is_chamber_sheet_applied = false;
        let emit_and_track = &mut |item: Item| {
            if let Item::Episode(episode) = &item
                && let Content::Chamber(chamber) = &episode.content
            {
                is_chamber_sheet_applied |= chamber.rules.sheet.is_some();
            }
            match &item {
                Item::UnlistedErrors { origin, count } => {
                    *losses.entry(origin.clone()).or_default() += *count as isize
                }
                Item::Error { origin, .. } => *losses.entry(origin.clone()).or_default() += 1,
                Item::Episode(it) if it.claim.is_some_and(|claim| claim.is_garbled) => {
                    *losses.entry(it.origin.clone()).or_default() -= 1;
                }
                _ => {}
            }
            emit(item);
        };
        let mut reader = Reader {
            inputs: &inputs,
            read_demos,
            emit: emit_and_track,
            demonstrations: demonstration_npz::Group::default(),
            task_files: OnceCell::new(),
            used_task_files: BTreeSet::new(),
            desk: None,
            chamber_rules: survey::rule_sheets(&inputs)
                .find_map(|sheet| sheet.chamber.clone())
                .unwrap_or_default(),
            has_demos: false,
            stores: Vec::new(),
            found: Found::default(),
        };
        for (origin, input) in &inputs {
            let read = input.clone().and_then(|input| match input {
                Input::File(source) => {
                    reader.read_file(Arc::new(move || Ok(Arc::clone(&source))), origin, true, 0)
                }
                Input::Folder(folder) => reader.read_folder(&folder, origin, 0),
                Input::Rules(_) => Ok(()),
            });
            if let Err(error) = read {
                reader.emit_error(origin.clone(), &run_folder::explain(error, &origin.input));
            }
            reader.found.stores.push(std::mem::take(&mut reader.stores));
        }
        reader.account_for_task_files();
        let Reader { mut desk, found, .. } = reader;
        desk.iter_mut().for_each(|desk| desk.resolve_unmarked_declarations(emit));
        let unread = losses
            .into_iter()
            .filter(|(file, lost)| *lost > 0 && file.may_hold_logs())
            .map(|(file, _)| file);
        let papers = desk.map(|desk| desk.finish(unread)).unwrap_or_default();
        let is_rule_sheet_applied =
            is_chamber_sheet_applied || (papers.rule_sheet.is_some() && !papers.runs.is_empty());
        if !is_rule_sheet_applied {
            refuse_rule_sheets(&inputs, emit);
        }
        Found { papers, ..found }
    }

    fn survey(&self) -> &[TaskFile] {
        self.task_files.get_or_init(|| survey::task_files(self.inputs))
    }

    /// Whether a file is one of REAL 2020's papers, which the survey has read already.
    fn read_paper(&mut self, open: Reopen, origin: &Origin) -> Option<Result<()>> {
        let verdict = desk(&mut self.desk, self.inputs).verdicts.get(origin)?.clone();
        if !has_ending(origin.source(), &[".json"]) {
            self.found.picture_files.insert(origin.clone(), open);
        }
        Some(verdict)
    }

    /// A task file that was given by itself and had no effect would mislead, so it is an error.
    fn account_for_task_files(&mut self) {
        let mut unused = BTreeMap::<_, Vec<_>>::new();
        for TaskFile { origin, task, demos_beside, .. } in
            self.task_files.take().unwrap_or_default()
        {
            let is_used = self.used_task_files.contains(&origin);
            let error = match task {
                Err(error) if is_used || origin.path.is_empty() => error,
                _ if is_used => continue,
                _ if !origin.path.is_empty() && !demos_beside.is_empty() => {
                    let text = "It was not used, since no file of demos is named after it: X.bddl goes with X_demo.hdf5.".into();
                    (self.emit)(Item::Warning { origin, check: "unused_task".into(), text });
                    continue;
                }
                _ if !origin.path.is_empty() => {
                    unused.entry(origin.input).or_default().push(origin.path);
                    continue;
                }
                _ if !self.has_demos => {
                    invalid!("it is a task with no demos; give it together with its HDF5 file")
                }
                _ => invalid!(
                    "it was not used, since no file of demos is named after it: X.bddl goes with X_demo.hdf5"
                ),
            };
            self.emit_error(origin, &error);
        }
        for (input, paths) in unused {
            (self.emit)(Item::PassedOver { origin: Origin::of_input(&input), paths });
        }
    }

    fn emit_error(&mut self, origin: Origin, error: &Error) {
        if matches!(error, Error::Invalid(_)) {
            self.demonstrations.note_unreadable(&origin);
        }
        let message = format!("{origin}: {error}.");
        (self.emit)(Item::Error { origin, message });
    }

    fn read_file(
        &mut self,
        open: Reopen,
        origin: &Origin,
        is_expected: bool,
        zip_depth: usize,
    ) -> Result<()> {
        let is_table = has_ending(origin.source(), &sniff::TABLE_ENDINGS);
        let source = open().map_err(|error| {
            if is_expected || is_table || error.kind() != io::ErrorKind::FileTooLarge {
                error.into()
            } else {
                Error::OtherKind(error.to_string())
            }
        })?;
        // In a browser each read has a price, so a log of the usual size is taken in one.
        let is_usual_log =
            is_table && source.size() <= USUAL_LOG_BYTES && source.in_memory().is_none();
        let source = if is_usual_log { Arc::new(read_whole(&*source)?) } else { source };
        match sniff::kind_of(&*source, origin.source(), is_expected)? {
            Kind::Task if self.survey().iter().any(|file| file.origin == *origin) => Ok(()),
            Kind::Task => Err(invalid!("it looks like a task, but its name does not end in .bddl")),
            Kind::Hdf5 => {
                let task_files = self.survey().to_vec();
                self.found.picture_files.insert(origin.clone(), open);
                self.has_demos = true;
                self.used_task_files.extend((self.read_demos)(
                    source,
                    origin,
                    &task_files,
                    self.emit,
                )?);
                Ok(())
            }
            Kind::TrialLog(header) => {
                let (logged, desk) = (
                    csv_log::read(BlockReader::new(source), header, origin.stem_and_extension().0),
                    desk(&mut self.desk, self.inputs),
                );
                logged.and_then(|logged| desk.accept(origin, logged)).map(&mut self.emit)
            }
            Kind::Npy => self.read_paper(open, origin).unwrap_or_else(|| {
                Err(Error::OtherKind(
                    "it is a NumPy array, but its name does not end in .npy".into(),
                ))
            }),
            Kind::Json { may_be_paper: true }
                if let Some(read) = self.read_paper(Arc::clone(&open), origin) =>
            {
                read
            }
            Kind::Json { .. } => {
                let mut accept_trial =
                    |logged| desk(&mut self.desk, self.inputs).accept(origin, logged);
                episode_file::read_json(
                    BlockReader::new(source),
                    origin,
                    is_expected,
                    &self.chamber_rules,
                    &mut accept_trial,
                    self.emit,
                )
            }
            Kind::Zip if zip_depth == MAX_ZIP_DEPTH => {
                Err(invalid!("zips are nested more than {MAX_ZIP_DEPTH} deep"))
            }
            Kind::Zip => {
                let zip = archive::open(source)?;
                match Npz::recognise(&zip) {
                    Some(npz)
                        if paper::is_goals_file(npz)
                            && let Some(read) = self.read_paper(open, origin) =>
                    {
                        read
                    }
                    Some(npz) => self.read_npz(npz, origin),
                    None => self.read_folder(&Arc::new(zip), origin, zip_depth + 1),
                }
            }
        }
    }

    fn read_npz(&mut self, npz: Npz, origin: &Origin) -> Result<()> {
        if episode_file::recognise(npz) {
            let mut accept_trial =
                |logged| desk(&mut self.desk, self.inputs).accept(origin, logged);
            episode_file::read_npz(npz, origin, &self.chamber_rules, &mut accept_trial, self.emit)
        } else if demonstration_npz::recognise(npz) {
            self.demonstrations.read(npz, origin, self.emit)
        } else {
            let names = npz.names().take(8).collect::<Vec<_>>().join(", ");
            Err(Error::OtherKind(format!(
                "it is an npz, but its arrays ({names}) are not those of an episode"
            )))
        }
    }
}

/// A sheet that applied to nothing is an error, unless it may still apply to a store.
fn refuse_rule_sheets(inputs: Inputs, emit: &mut dyn FnMut(Item)) {
    for (origin, input) in inputs {
        if matches!(input, Ok(Input::Rules(sheet)) if !sheet.has_store_settings) {
            let message = format!("{origin}: {UNUSED_RULE_SHEET}.");
            emit(Item::Error { origin: origin.clone(), message });
        }
    }
}

/// The inputs are surveyed when the first file of REAL 2020 is met.
fn desk<'d>(desk: &'d mut Option<Desk>, inputs: Inputs) -> &'d mut Desk {
    desk.get_or_insert_with(|| survey::real_2020(inputs))
}
