//! Which run each log, declaration and result belongs to.

use std::collections::BTreeSet;

use sim_core::real::Settings;

use super::{Desk, Key};
use crate::episode::{Item, Origin};
use crate::real::goals::Listing;
use crate::real::scope::Scope;
use crate::real::{ClaimedResult, Papers, Run};

impl Desk {
    /// Indexes of the declarations that may be about a log in `scope`, in ascending order: those
    /// in its directory, in the directories above, and those given loose.
    fn find_declarations_over(&self, scope: &Scope) -> Vec<usize> {
        let directories = std::iter::successors(Some(scope.clone()), Scope::parent)
            .filter(|scope| matches!(scope, Scope::Folder(_)))
            .filter_map(|scope| self.declarations_by_scope.get(&scope));
        let loose = self.declarations_by_scope.range(Scope::Loose { repeat: 0 }..);
        let mut indexes: Vec<_> =
            directories.chain(loose.map(|(_, indexes)| indexes)).flatten().copied().collect();
        indexes.sort_unstable();
        indexes
    }

    /// Skips each unmarked run.json that is about no run or result, with a note, and reports the
    /// read errors of the others.
    pub fn resolve_unmarked_declarations(&mut self, emit: &mut dyn FnMut(Item)) {
        let result_scopes = self.results.iter().map(|result| Scope::of(&result.origin));
        let scopes = self.runs.iter().map(|((scope, _), _)| scope.clone()).chain(result_scopes);
        let relevant_files: BTreeSet<_> = (scopes
            .flat_map(|scope| self.find_declarations_over(&scope)))
        .map(|index| self.declarations[index].0.clone())
        .collect();
        for (origin, error) in std::mem::take(&mut self.unmarked_declarations) {
            if !relevant_files.contains(&origin) {
                let indexes = self.declarations_by_scope.get(&Scope::of(&origin)).into_iter();
                let is_own = |&&index: &&usize| self.declarations[index].0 == origin;
                self.used_declarations.extend(indexes.flatten().filter(is_own));
                let paths = vec![origin.source().to_owned()];
                emit(Item::PassedOver { origin: Origin::of_input(&origin.input), paths });
            } else if let Some(error) = error {
                emit(Item::Error { message: format!("{origin}: {error}."), origin });
            }
        }
    }

    /// The run of a log, and the nearest declaration that is about it. One that names the run
    /// gathers all that is under it.
    pub(super) fn place(
        &self,
        beside: &Origin,
        log: &Origin,
        name: Option<String>,
    ) -> (Key, Option<usize>) {
        let name_in = |at: usize| self.declarations[at].1.as_ref().and_then(|it| it.run.clone());
        let rank = |at: usize| {
            let file = &self.declarations[at].0;
            // One file's declarations are adjacent.
            let is_of_file =
                |index| self.declarations.get(index).is_some_and(|it: &(Origin, _)| it.0 == *file);
            let is_alone = || !is_of_file(at.wrapping_sub(1)) && !is_of_file(at + 1);
            let nearness = Scope::of(file).nearness(&Scope::of(log))?;
            let own = name_in(at);
            (own.is_none() || own == name || (name.is_none() && is_alone()))
                .then_some((nearness, own.is_some()))
        };
        let nearest = self
            .find_declarations_over(&Scope::of(log))
            .into_iter()
            .rev()
            .filter_map(|at| Some((rank(at)?, at)))
            .max_by_key(|(rank, _)| *rank)
            .map(|(_, at)| at);
        match nearest.and_then(|at| Some((Scope::of(&self.declarations[at].0), name_in(at)?))) {
            Some((folder @ Scope::Folder(_), name)) => ((folder, Some(name)), nearest),
            other => ((Scope::of(beside), name.or(other.map(|(_, name)| name))), nearest),
        }
    }

    pub(super) fn run_at(
        &mut self,
        key: Key,
        first_file: &Origin,
        declaration: Option<usize>,
    ) -> usize {
        if let Some(&at) = self.run_indexes.get(&key) {
            return at;
        }
        self.used_declarations.extend(declaration);
        let declared = declaration.map(|at| self.declarations[at].1.clone());
        let (origin, usual_id) = match &key.0 {
            Scope::Folder(folder) => (folder.clone(), folder.source().to_owned()),
            Scope::Loose { .. } => (first_file.clone(), "run".to_owned()),
        };
        // Two folders' runs may have one name.
        let name = key.1.clone().unwrap_or(usual_id);
        let mut id = name.clone();
        while self.run_name_counts.contains_key(&id) {
            let count = self.run_name_counts.entry(name.clone()).or_default();
            *count += 1;
            id = format!("{name} ({count})");
        }
        self.run_name_counts.insert(id.clone(), 1);
        let mut has_garbled_declaration = matches!(declared, Some(None));
        let mut declaration = declared.flatten().unwrap_or_default();
        // What an outer folder says of eligibility, an inner one cannot take back.
        for at in self.find_declarations_over(&key.0) {
            let (file, outer) = &self.declarations[at];
            let scope = Scope::of(file);
            has_garbled_declaration |= outer.is_none()
                && matches!(scope, Scope::Folder(_))
                && scope.nearness(&key.0).is_some();
            if let (Some(outer), Scope::Folder(_), Some(_)) =
                (outer, &scope, scope.nearness(&key.0))
                && outer.run.is_none()
            {
                declaration.disqualified = declaration.disqualified.or(outer.disqualified.clone());
                declaration.baseline |= outer.baseline;
                declaration.is_closed_source |= outer.is_closed_source;
                self.used_declarations.insert(at);
            }
        }
        let run = Run {
            id,
            origin,
            settings: self
                .rule_sheet
                .as_ref()
                .map_or(Settings::PUBLISHED, |sheet| sheet.of(declaration.round)),
            declaration,
            has_garbled_declaration,
            trials: Vec::new(),
            is_listed: false,
            absent_trials: Vec::new(),
            unread_logs: 0,
            goal_sets: (0..self.sources.len())
                .filter(|&at| self.sources[at].reach.nearness(&key.0).is_some())
                .collect(),
        };
        self.run_indexes.insert(key.clone(), self.runs.len());
        self.runs.push((key, run));
        self.runs.len() - 1
    }

    /// `unread` are the files with something in them that could not be read.
    pub fn finish(mut self, unread: impl Iterator<Item = Origin>) -> Papers {
        self.note_absent_trials();
        // One that a goals.json names counts against that run alone.
        let is_named = |log: &Origin| {
            self.runs
                .iter()
                .filter(|((folder, _), _)| *folder == Scope::of(log))
                .flat_map(|(_, run)| &run.absent_trials)
                .any(|name| name == log.stem_and_extension().0)
        };
        let folders: Vec<_> = unread
            .filter(|log| !self.verdicts.contains_key(log) && !is_named(log))
            .map(|log| Scope::of(&log))
            .collect();
        self.runs.iter_mut().for_each(|((folder, _), run)| {
            run.unread_logs = folders.iter().filter(|other| *other == folder).count()
        });
        // A submission that crashed may have left nothing but its run.json.
        for at in 0..self.declarations.len() {
            if let (file, Some(declaration)) = self.declarations[at].clone()
                && !self.used_declarations.contains(&at)
            {
                self.run_at((Scope::of(&file), declaration.run), &file, Some(at));
            }
        }
        let results = std::mem::take(&mut self.results).into_iter().map(|result| {
            let runs = self.runs_of(&result);
            (result, runs)
        });
        Papers {
            results: results.collect(),
            goal_sets: self.sources.into_iter().map(|source| source.set).collect(),
            runs: self.runs.into_iter().map(|(_, run)| run).collect(),
            rule_sheet: self.rule_sheet.map(|limits| limits.sheet),
        }
    }

    fn note_absent_trials(&mut self) {
        let sources: BTreeSet<_> = self
            .used_listings
            .iter()
            .map(|&([source, at], run)| (run, source, &self.sources[source].listings[at].run))
            .collect();
        for (run, source, name) in sources {
            let listings = self.sources[source]
                .listings
                .iter()
                .enumerate()
                .filter(|(_, listing)| listing.run == *name);
            // Without names for its runs, a goals.json may still list those of several folders.
            let folder = |listing: &Listing| {
                listing
                    .file
                    .as_ref()
                    .and_then(|file| Some(file.rsplit_once('/')?.0.to_owned()))
                    .filter(|_| name.is_none())
            };
            let is_used = |at: usize| self.used_listings.contains(&([source, at], run));
            let folders: BTreeSet<_> = listings
                .clone()
                .filter(|(at, _)| is_used(*at))
                .map(|(_, listing)| folder(listing))
                .collect();
            let absent = listings
                .filter(|(at, listing)| !is_used(*at) && folders.contains(&folder(listing)));
            let run = &mut self.runs[run].1;
            run.is_listed = true;
            run.absent_trials
                .extend(absent.filter_map(|(_, listing)| Some(listing.name()?.to_owned())));
        }
    }

    /// A result with no run beside it is one of its own, with no trials.
    fn runs_of(&mut self, result: &ClaimedResult) -> Vec<usize> {
        let scope = Scope::of(&result.origin);
        let those = |is_it: &dyn Fn(&Key) -> bool| {
            (0..self.runs.len()).filter(|&at| is_it(&self.runs[at].0)).collect::<Vec<_>>()
        };
        let is_under = |(folder, _): &Key| scope.nearness(folder).is_some();
        let is_other_run =
            |(_, name): &Key| name.is_some() && result.run.is_some() && *name != result.run;
        let choices = [
            those(&|key| is_under(key) && key.1.is_some() && key.1 == result.run),
            those(&|key| is_under(key) && !is_other_run(key)),
            those(&|key| scope.parent().as_ref() == Some(&key.0) && !is_other_run(key)),
        ];
        choices
            .into_iter()
            .find(|runs| !runs.is_empty())
            .unwrap_or_else(|| vec![self.run_at((scope, result.run.clone()), &result.origin, None)])
    }
}
