//! Puts each log together with its papers.

mod grouping;

use std::collections::{BTreeMap, BTreeSet};

use sim_core::real::{Goal, Log};

use super::goals::Listing;
use super::matching::{self, How, Listed, Source};
use super::paper::{Paper, is_declaration_name};
use super::scope::Scope;
use super::{Attempt, ClaimedResult, Declaration, Logged, NoMatch, Run, Trial};
use crate::episode::{Content, Episode, Item, Origin};
use crate::error::{Error, Result, invalid};
use crate::rule_sheet::RoundLimits;

/// A run's folder and its name.
type Key = (Scope, Option<String>);

pub struct Desk {
    /// Whether each paper could be read.
    pub verdicts: BTreeMap<Origin, Result<()>>,
    sources: Vec<Source>,
    /// `None` for one that could not be read.
    declarations: Vec<(Origin, Option<Declaration>)>,
    /// Indexes into `declarations`, by the scope of their files.
    declarations_by_scope: BTreeMap<Scope, Vec<usize>>,
    /// Files that may be another program's run.json, with any error in reading them as ours.
    unmarked_declarations: Vec<(Origin, Option<Error>)>,
    results: Vec<ClaimedResult>,
    rule_sheet: Option<RoundLimits>,
    runs: Vec<(Key, Run)>,
    run_indexes: BTreeMap<Key, usize>,
    /// For each run id, the last suffix given to another run of that name, or 1.
    run_name_counts: BTreeMap<String, usize>,
    used_declarations: BTreeSet<usize>,
    /// For each listing that was used, a run that used it.
    used_listings: BTreeSet<([usize; 2], usize)>,

    trial_count: usize,
}

impl Desk {
    /// `logs` are the files that may be logs.
    pub fn new(
        papers: Vec<(Origin, Result<Paper>)>,
        mut logs: Vec<Origin>,
        rule_sheet: Option<RoundLimits>,
    ) -> Self {
        let mut desk = Self {
            verdicts: BTreeMap::new(),
            sources: Vec::new(),
            declarations: Vec::new(),
            declarations_by_scope: BTreeMap::new(),
            unmarked_declarations: Vec::new(),
            run_indexes: BTreeMap::new(),
            run_name_counts: BTreeMap::new(),
            results: Vec::new(),
            rule_sheet,
            runs: Vec::new(),
            used_declarations: BTreeSet::new(),
            used_listings: BTreeSet::new(),

            trial_count: 0,
        };
        let declarations = papers.iter().filter(|(origin, paper)| {
            is_declaration_name(origin) || matches!(paper, Ok(Paper::Declarations(_)))
        });
        logs.extend(declarations.map(|(origin, _)| origin.clone()));
        for (origin, paper) in papers {
            if paper.is_err() && is_declaration_name(&origin) {
                desk.add_declarations(&origin, None);
            }
            let verdict = paper.map(|paper| match paper {
                Paper::Goals(set, listings) => {
                    desk.sources.push(Source { reach: Scope::reach_of(&set, &logs), set, listings })
                }
                Paper::Declarations(all) => desk.add_declarations(&origin, Some(all)),
                Paper::UnmarkedDeclarations(read) => {
                    desk.unmarked_declarations.push((origin.clone(), read.clone().err()));
                    desk.add_declarations(&origin, read.ok());
                }
                Paper::Result(result) => desk.results.push(result),
            });
            desk.verdicts.insert(origin, verdict);
        }
        desk
    }

    /// `declarations` is `None` if `file` could not be read.
    fn add_declarations(&mut self, file: &Origin, declarations: Option<Vec<Declaration>>) {
        let entries = declarations.map_or(vec![None], |all| all.into_iter().map(Some).collect());
        let indexes = self.declarations.len()..self.declarations.len() + entries.len();
        self.declarations_by_scope.entry(Scope::of(file)).or_default().extend(indexes);
        self.declarations.extend(entries.into_iter().map(|entry| (file.clone(), entry)));
    }

    pub fn accept(&mut self, origin: &Origin, logged: Logged) -> Result<Item> {
        let Logged { id, log, commands, run, entrant, mode, goal, record, claim, mut warnings } =
            logged;
        let listed = matching::find_listing(&self.sources, origin, &id, &log);
        let listing = listed.map(|Listed { at: [source, at], .. }| {
            (&self.sources[source].set.origin, &self.sources[source].listings[at])
        });
        let named = listing.filter(|_| listed.is_some_and(|it| it.how > How::Start));
        let own = goal.map(Listing::of);
        let said = named.or(own.as_ref().map(|own| (origin, own))).or(listing);

        // Trials that a goals.json names by their paths are one run, whatever folders they are in.
        let name = run.or_else(|| listing?.1.run.clone());
        let by_path =
            listing.filter(|_| name.is_some() && listed.is_some_and(|it| it.how == How::Path));
        let (key, declaration) = self.place(by_path.map_or(origin, |(file, _)| file), origin, name);
        // Without the run's word for it, an object that is not logged is a missing column.
        let may_have_fewer = declaration
            .and_then(|at| self.declarations[at].1.as_ref()?.objects.as_deref())
            == Some(log.objects());

        let matched = matching::choose(&self.sources, origin, &log, said, may_have_fewer);
        let goal = match &matched {
            Ok(found) if may_have_fewer => {
                fitting(&found.goal.with_first(log.objects().len()), &log)?
            }
            Ok(found) => fitting(&found.goal, &log)?,
            Err(NoMatch::NoGoals) => {
                Err("no goals for its objects were given; add their goals file or a goals.json, \
                    or, if it plays goals that have more objects, declare its `objects` in a \
                    run.json"
                    .into())
            }
            Err(NoMatch::NoStart) => {
                Err("it has no row for step 0, so its goal cannot be told from its start; name it \
                    in a goals.json"
                    .into())
            }
            Err(NoMatch::Elsewhere { file, .. }) => {
                Err(format!("no goal of {} starts where it does", file.source()))
            }
        };
        let furthest_rad = log.joints_rad(0).iter().fold(0.0, |most, angle| angle.abs().max(most));
        let commands = commands.or_else(|| named?.1.commands.clone());
        let belied_at = commands.as_ref().and_then(|commands| commands.belied_at(&log));
        warnings.extend(belied_at.map(|step| {
            (
                "unfollowed_actions".into(),
                format!(
                    "By step {step} the arm has long been away from home, or the gripper open, \
                    though no logged action asks for that. Some may be missing."
                ),
            )
        }));
        let attempt = Attempt {
            number: self.trial_count,
            objects: log.objects().to_vec(),
            start: log.start().map(|poses| (poses, furthest_rad)),
            last_step: log.last_step(),
            commands,
            are_commands_belied: belied_at.is_some(),
            declared_mode: mode.or(named.and_then(|(_, it)| it.mode)),
            declared_steps: named.and_then(|(_, it)| it.steps),
            goal: matched,
        };

        let at = self.run_at(key, origin, declaration);
        self.used_listings.extend(listed.map(|listed| (listed.at, at)));
        self.trial_count += 1;

        let run = &mut self.runs[at].1;
        run.trials.push(attempt);
        run.declaration.entrant = run.declaration.entrant.take().or(entrant.clone());
        Ok(Item::Episode(Box::new(Episode {
            origin: origin.clone(),
            id,
            task: goal.as_ref().ok().map(|goal| goal.kind.name().into()),
            entrant: entrant.or(run.declaration.entrant.clone()),
            claim,
            warnings,
            content: Content::Trial(Box::new(Trial {
                log,
                goal,
                trial_steps: run.settings.trial_steps,
                record,
            })),
        })))
    }
}

/// A goal cannot be scored without all its objects, and a log with more is of another world.
fn fitting(goal: &Goal, log: &Log) -> Result<std::result::Result<Goal, String>> {
    match goal.objects().into_iter().find(|object| !log.objects().contains(object)) {
        Some(lacking) => Err(invalid!(
            "`{0}_x` to `{0}_qw` are missing, though its goal has the {1}",
            lacking.name(),
            lacking.label()
        )),
        None if goal.errands.len() < log.objects().len() => {
            Ok(Err("it logs more objects than its goal has".into()))
        }
        None => Ok(Ok(goal.clone())),
    }
}
