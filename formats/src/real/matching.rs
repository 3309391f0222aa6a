//! Which goal a trial is of.

use sim_core::real::{Goal, Log};

use super::goals::Listing;
use super::scope::{Scope, name_of};
use super::{GoalSet, Match, NoMatch};
use crate::episode::Origin;

/// A file of goals, and the logs that it is for.
pub struct Source {
    pub set: GoalSet,
    pub listings: Vec<Listing>,
    pub reach: Scope,
}

/// What a goals.json has for a log: its source and its place there.
#[derive(Clone, Copy)]
pub struct Listed {
    pub at: [usize; 2],
    pub how: How,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum How {
    Start,
    Name,
    Path,
}

fn starts_as(goal: &Goal, log: &Log) -> bool {
    log.start().is_some_and(|start| {
        goal.starts_at(start.into_iter().map(|(object, pose)| (object, pose.position_m)))
    })
}

pub fn find_listing(sources: &[Source], origin: &Origin, id: &str, log: &Log) -> Option<Listed> {
    let (scope, mut found) = (Scope::of(origin), Vec::new());
    for (number, source) in sources.iter().enumerate().filter(|(_, source)| source.set.lists_trials)
    {
        let Some(nearness) = source.reach.nearness(&scope) else { continue };
        let path = Scope::of(&source.set.origin).path_to(origin);
        for (at, listing) in source.listings.iter().enumerate() {
            let is_file = |path: &str| {
                listing.file.as_ref().is_some_and(|file| file.eq_ignore_ascii_case(path))
            };
            let file_stem = listing
                .file
                .as_deref()
                .map(name_of)
                .map(|name| name.rsplit_once('.').map_or(name, |(stem, _)| stem));
            let is_named = [listing.trial.as_deref(), file_stem]
                .iter()
                .flatten()
                .any(|name| name.eq_ignore_ascii_case(id));
            // Several trials may share a file, or a name.
            let is_other_trial =
                listing.trial.is_some() && !is_named && id != origin.stem_and_extension().0;
            let starts_there = starts_as(&listing.goal, log);
            let how = match () {
                () if path.is_some_and(is_file) && !is_other_trial => How::Path,
                () if is_named => How::Name,
                () if starts_there => How::Start,
                () => continue,
            };
            found.push(((how, nearness, starts_there), Listed { at: [number, at], how }));
        }
    }
    found.into_iter().rev().max_by_key(|(rank, _)| *rank).map(|(_, listed)| listed)
}

/// `said` is the entrant's word for the goal, and the file that has it. A set of goals overrides it.
/// With `may_have_fewer`, a goal may have more objects than the log.
pub fn choose(
    sources: &[Source],
    origin: &Origin,
    log: &Log,
    said: Option<(&Origin, &Listing)>,
    may_have_fewer: bool,
) -> Result<Match, NoMatch> {
    let scope = Scope::of(origin);
    let in_reach =
        || sources.iter().enumerate().filter(|(_, source)| source.reach.nearness(&scope).is_some());
    // The outermost comes first, so that an entrant's own file cannot displace the organisers'.
    let mut sets: Vec<_> = in_reach()
        .filter(|(_, source)| !source.set.lists_trials)
        .map(|(number, source)| (number, source, &source.set))
        .collect();
    sets.sort_by_key(|(_, source, set)| {
        (
            !set.is_pickled,
            source
                .reach
                .nearness(&scope)
                .map(|nearness| if nearness == 1 { 0 } else { nearness.max(1) }),
            set.origin.path.matches('/').count(),
        )
    });
    let find = |is_it: &dyn Fn(&GoalSet, usize) -> bool| {
        sets.iter().find_map(|&(number, _, set)| {
            Some((number, set, (0..set.goals.len()).find(|&at| is_it(set, at))?))
        })
    };
    let of_set = |(number, set, at): (usize, &GoalSet, usize)| Match {
        goal: set.goals[at].clone(),
        file: set.origin.clone(),
        in_set: Some([number, at]),
        is_compared: false,
        disagreement: None,
    };
    let taken_on = |goal: &Goal| {
        goal.with_first(if may_have_fewer { log.objects().len() } else { usize::MAX })
    };
    let by_start = || {
        find(&|set, at| starts_as(&set.goals[at], log))
            .or_else(|| find(&|set, at| starts_as(&taken_on(&set.goals[at]), log)))
    };
    let has_its_objects =
        |set: &GoalSet| set.goals.iter().any(|goal| goal.objects() == log.objects());

    let Some((file, listing)) = said else {
        return by_start().map(of_set).ok_or_else(|| {
            let goals = in_reach().flat_map(|(_, source)| {
                source.set.goals.iter().map(move |goal| (goal, &source.set.origin))
            });
            let mut goals = goals.filter(|(goal, _)| goal.objects() == log.objects()).peekable();
            let (Some(_), Some(start)) = (goals.peek(), log.start()) else {
                return if goals.peek().is_some() { NoMatch::NoStart } else { NoMatch::NoGoals };
            };
            let off_m = |goal: &Goal| {
                goal.starts().zip(&start).fold(0.0, |most, ((_, start_m), (_, pose))| {
                    start_m.distance(pose.position_m).max(most)
                })
            };
            let nearest =
                goals.map(|(goal, file)| (off_m(goal), file)).min_by(|a, b| a.0.total_cmp(&b.0));
            nearest.map_or(NoMatch::NoGoals, |(nearest_m, file)| NoMatch::Elsewhere {
                file: file.clone(),
                nearest_m,
            })
        });
    };
    let is_named = |set: &GoalSet| {
        listing
            .goals_file
            .as_ref()
            .is_some_and(|name| name.eq_ignore_ascii_case(name_of(set.origin.source())))
    };
    let found = find(&|set, at| set.goals[at].starts_at(listing.goal.starts()))
        .or_else(|| find(&|set, at| is_named(set) && listing.goal_index == Some(at)))
        .or_else(by_start);
    if let Some(found @ (_, set, at)) = found {
        let goal = set.goals[at].with_first(if may_have_fewer {
            listing.goal.errands.len()
        } else {
            usize::MAX
        });
        let difference = match listing.goal_index.filter(|&index| index != at && is_named(set)) {
            _ if goal.kind != listing.goal.kind => {
                Some(format!("is of type {}, not {}", goal.kind.name(), listing.goal.kind.name()))
            }
            _ if goal.objects() != listing.goal.objects() => Some("has other objects".into()),
            _ if !goal.starts_at(listing.goal.starts()) => Some("has another start".into()),
            _ if !goal.is_same_as(&listing.goal) => Some("has another target".into()),
            index => index.map(|index| format!("is not number {index}")),
        };
        let disagreement = difference.map(|text| {
            format!(
                "{} disagrees with {}: there the goal, number {at}, {text}. That one was used.",
                file.source(),
                set.origin.source()
            )
        });
        return Ok(Match { is_compared: true, disagreement, ..of_set(found) });
    }
    let belying = sets.iter().find(|(.., set)| {
        if listing.goals_file.is_some() { is_named(set) } else { has_its_objects(set) }
    });
    Ok(Match {
        goal: listing.goal.clone(),
        file: file.clone(),
        in_set: None,
        is_compared: belying.is_some(),
        disagreement: belying.map(|(.., set)| {
            format!("{} gives it a goal that {} does not have.", file.source(), set.origin.source())
        }),
    })
}
