//! Which episodes are listed, and in what order. All of it lives in the address.

use std::cmp::Ordering;

use audit::names::normalize_name;
use audit::words::natural;
use audit::{ClaimStatus, EpisodeResult, Level, Part, Standing};

use crate::route::Route;
use crate::session::State;

type Test = fn(&Part, &EpisodeResult) -> bool;
type HasValue = fn(&EpisodeResult) -> bool;
type Comparison = fn(&EpisodeResult, &EpisodeResult) -> Ordering;

/// The name in the address, the label, and the test.
pub const FILTERS: [(&str, &str, Test); 8] = [
    ("", "All results", |_, _| true),
    ("succeeded", "Succeeded", |_, result| {
        !result.has_unverified_score()
            && result.score().is_some_and(|score| score.success == Some(true))
    }),
    ("missed", "Missed", |_, result| {
        !result.has_unverified_score()
            && result
                .score()
                .is_some_and(|it| it.success == Some(false) && it.value != Some(f64::INFINITY))
    }),
    ("blank", "Blank", |_, result| {
        result.score().is_some_and(|score| score.value == Some(f64::INFINITY))
    }),
    ("demonstrations", "Demonstrations", |_, result| {
        matches!(result.standing, Standing::Demonstration)
    }),
    ("contradicted", "Contradicted", |_, result| result.claim == ClaimStatus::Contradicted),
    ("unchecked", "Unchecked", |_, result| result.is_unchecked()),
    ("warnings", "With warnings", |part, _| {
        part.remarks.iter().any(|it| it.level == Level::Warning)
    }),
];

/// The name in the address, whether a row has a value there, and how two that do compare.
const SORTS: [(&str, HasValue, Comparison); 6] = [
    ("id", |_| true, |a, b| natural(&a.id, &b.id)),
    ("task", |it| it.task.is_some(), |a, b| natural(task_of(a), task_of(b))),
    ("result", |_| true, |a, b| b.outcome().cmp(a.outcome())),
    ("score", |it| it.score().is_some(), |a, b| value_of(a).total_cmp(&value_of(b))),
    ("step", |it| step_of(it).is_some(), |a, b| step_of(a).cmp(&step_of(b))),
    ("claim", |it| it.claim != ClaimStatus::None, |a, b| a.claim.cmp(&b.claim)),
];

fn task_of(result: &EpisodeResult) -> &str {
    result.task.as_deref().unwrap_or_default()
}

fn value_of(result: &EpisodeResult) -> f64 {
    let lost = result.placement().map(|details| f64::from(!details.success_at_end));
    result.score().and_then(|score| score.value).or(lost).unwrap_or(f64::INFINITY)
}

fn step_of(result: &EpisodeResult) -> Option<usize> {
    result.score()?.decisive_step
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Query {
    pub search: String,
    pub show: String,
    /// Empty for the episodes that name no task.
    pub task: Option<String>,
    /// A column's name, after a minus sign if descending.
    pub sort: String,
}

impl Query {
    pub const FILTER_NAMES: [&str; 3] = ["search", "show", "task"];

    pub fn of(route: &Route) -> Self {
        let text = |name| route.get(name).unwrap_or_default();
        Self {
            search: text("search"),
            show: text("show"),
            task: route.get("task"),
            sort: text("sort"),
        }
    }

    /// The numbers of the episodes to list. Ties keep input order, and empty cells go last.
    pub fn apply(&self, state: &State) -> Vec<usize> {
        let search = self.search.trim().to_lowercase();
        let task_key = self.task.as_deref().map(normalize_name);
        let is_shown =
            FILTERS.iter().find(|(name, ..)| *name == self.show).unwrap_or(&FILTERS[0]).2;
        let is_wanted = |part: &Part, result: &EpisodeResult| {
            let texts = [
                &result.id,
                task_of(result),
                result.entrant.as_deref().unwrap_or_default(),
                &part.origin.input,
                &part.origin.path,
            ];
            is_shown(part, result)
                && task_key.as_ref().is_none_or(|task| *task == normalize_name(task_of(result)))
                && (search.is_empty()
                    || texts.iter().any(|text| text.to_lowercase().contains(&search)))
        };
        let row = |episode| {
            let part = &state.row(episode)?.part;
            Some((episode, part.episode.as_ref().filter(|result| is_wanted(part, result))?))
        };
        let mut rows: Vec<_> = (0..state.episode_count()).filter_map(row).collect();
        if let Some((_, has_value, compare)) =
            SORTS.iter().find(|(name, ..)| *name == self.sort.trim_start_matches('-'))
        {
            let is_descending = self.sort.starts_with('-');
            rows.sort_by(|(_, a), (_, b)| {
                has_value(b)
                    .cmp(&has_value(a))
                    .then_with(|| if is_descending { compare(b, a) } else { compare(a, b) })
            });
        }
        rows.into_iter().map(|(episode, _)| episode).collect()
    }
}
