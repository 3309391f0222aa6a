//! Two sets of episodes as the two sides of a duel, on the units that they share.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use super::{Trial, Trials};
use crate::names::normalize_name;
use crate::part::{Details, Part};

/// The set that an episode is in: its file's, divided by entrant where the file names one.
pub fn name_of(part: &Part) -> Option<String> {
    let result = part.episode.as_ref().filter(|result| {
        result.entry.is_none()
            && !result.has_unverified_score()
            && result.score().is_some_and(|score| score.success.is_some())
    })?;
    Some(match &result.entrant {
        Some(entrant) => format!("{} ({})", entrant.trim(), part.origin.input),
        None if part.origin.path.is_empty() => part.origin.input.clone(),
        // A folder with a file for each episode is one set, and so is each folder within it.
        None if part.origin.path.ends_with(".jsonl") => part.origin.to_string(),
        None => part.origin.to_string().rsplit_once('/')?.0.to_owned(),
    })
}

pub struct Paired {
    pub trials: Trials,
    /// For each trial, the numbers of its two episodes.
    pub episodes: Vec<[usize; 2]>,
    /// Each set's scored episodes that the other has no unit for.
    pub unmatched: [usize; 2],
}

/// A unit that a set plays more than once is paired in order, first with first. Repeats of
/// the same actions count once.
pub fn pair<'a>(episodes: impl Iterator<Item = (usize, &'a Part)>, names: [&str; 2]) -> Paired {
    let mut paired = Paired { trials: Trials::default(), episodes: Vec::new(), unmatched: [0; 2] };
    let mut waiting = BTreeMap::<_, VecDeque<_>>::new();
    let (keys, mut fingerprints) = (names.map(normalize_name), BTreeSet::new());
    for (number, part) in episodes {
        let key = name_of(part).map(|name| normalize_name(&name));
        let side = keys.iter().position(|side_key| Some(side_key) == key.as_ref());
        let Some((side, result)) = side.zip(part.episode.as_ref()) else { continue };
        let is_first = result.fingerprint.is_none_or(|it| fingerprints.insert((side, it)));
        let Some(score) = result.score().filter(|_| is_first) else { continue };
        let (skill, unit) = match &score.details {
            Details::Drawing(details) => ("draw_anything", &details.unit),
            Details::Placement(details) => ("pick_and_place", &details.unit),
            Details::Trial(_) | Details::Chamber(_) => continue,
        };
        let Some(other) = waiting.get_mut(&(1 - side, unit)).and_then(VecDeque::pop_front) else {
            waiting.entry((side, unit)).or_default().push_back((number, score));
            paired.unmatched[side] += 1;
            continue;
        };
        paired.unmatched[1 - side] -= 1;
        let both = if side == 0 { [(number, score), other] } else { [other, (number, score)] };
        let skill = paired.trials.skill_number(skill);
        let (success, metric) = (
            both.map(|(_, score)| score.success),
            both.map(|(_, score)| score.value.unwrap_or(f64::NAN)),
        );
        paired.trials.trials.push(Trial {
            skill,
            is_void: false,
            is_unscored: false,
            success,
            metric,
        });
        paired.episodes.push(both.map(|(number, _)| number));
    }
    paired
}
