//! The evaluator's word for a run, against the run's logs.

use formats::real::{ClaimedResult, Figure, Papers};
use sim_core::real::GoalType;

use super::run::{Played, RunResult, mean};
use super::trial::CUT_BY_RULE_SHEET;
use crate::claim::{ClaimStatus, SCORE_TOLERANCE};
use crate::words::count;

#[derive(Clone, Debug)]
pub struct ClaimVerdict {
    pub source: String,
    pub status: ClaimStatus,
    pub text: String,
    /// The score that it gives each trial, by the trial's place in the run.
    pub(super) trial_scores: Vec<(usize, f64)>,
    /// How unlike the run it is, for choosing among several runs.
    pub(super) unlikeness: (bool, bool, f64),
}

fn agree(a: f64, b: f64) -> bool {
    (a - b).abs() <= SCORE_TOLERANCE
}

/// A rounded claim must not look exact.
fn as_claimed(score: f64) -> String {
    format!("{score:.5}").trim_end_matches('0').trim_end_matches('.').to_owned()
}

pub fn weigh(result: &ClaimedResult, run: &RunResult, papers: &Papers) -> ClaimVerdict {
    let mut objections: Vec<_> =
        result.figures.iter().filter_map(|figure| object_to(figure, result, run)).collect();
    let mut trial_scores = Vec::new();
    for (kind, claimed) in GoalType::ALL.into_iter().zip(result.trial_scores.iter().flatten()) {
        let (pairs, unpaired) = pair(claimed, kind, run, papers);
        let own = |at: usize| run.trials[at].score.filter(|_| run.trials[at].is_final);
        objections.extend(pairs.iter().filter_map(|&(at, score)| {
            let own = own(at).filter(|&own| !agree(own, score))?;
            Some((
                ClaimStatus::Contradicted,
                format!("it gives {} {score:.5}, where the poses give {own:.5}", run.trials[at].id),
            ))
        }));
        objections.extend(unpaired.into_iter().filter_map(|at| {
            Some((
                ClaimStatus::Contradicted,
                format!(
                    "none of its {} scores is the {:.5} of {}",
                    kind.name(),
                    own(at)?,
                    run.trials[at].id
                ),
            ))
        }));
        let unseen = claimed.len() - pairs.iter().filter(|(at, _)| own(*at).is_some()).count();
        objections.extend((unseen > 0).then(|| {
            (
                ClaimStatus::Unchecked,
                format!(
                    "no whole log goes with {} of type {}",
                    count(unseen, "score"),
                    kind.name()
                ),
            )
        }));
        trial_scores.extend(pairs);
    }
    let total = result.figures.iter().find(|figure| figure.of.is_none()).map(|figure| figure.value);
    if let Some((named, total)) = result.total_in_name.zip(total)
        && (named - total).abs() > 10.0 * SCORE_TOLERANCE
    {
        objections.push((
            ClaimStatus::Contradicted,
            format!("its name says {named:.3}, and its content {total:.3}"),
        ));
    }
    objections.extend(
        (result.figures.is_empty() && trial_scores.is_empty())
            .then(|| (ClaimStatus::Unchecked, "it holds no score".into())),
    );

    objections.extend(run.trials.iter().find_map(|trial| {
        let is_unverified = trial.unverified_reason.is_some();
        let doubt = (trial.simulation.as_ref().and_then(|simulation| simulation.doubt()))
            .or_else(|| is_unverified.then(|| "the record itself could not be verified".into()))?;
        Some((ClaimStatus::Unchecked, format!("of {}, {doubt}", trial.id)))
    }));
    // A result for longer trials says nothing about the scores under the sheet.
    if let Some(trial) = run.trials.iter().find(|trial| trial.is_cut_by_rule_sheet) {
        objections =
            vec![(ClaimStatus::Unchecked, format!("of {}, {CUT_BY_RULE_SHEET}", trial.id))];
    }

    let status =
        objections.iter().map(|(status, _)| *status).min().unwrap_or(ClaimStatus::Confirmed);
    let mut reasons =
        objections.into_iter().filter(|(own, _)| *own == status).map(|(_, reason)| reason);
    let source = result.origin.source().to_owned();
    let claims = total
        .map_or(source.clone(), |total| format!("{source}, which claims {},", as_claimed(total)));
    let text = match (reasons.next(), status) {
        (Some(reason), ClaimStatus::Contradicted) => match reasons.count() {
            0 => format!("{claims} is contradicted: {reason}."),
            more => format!(
                "{claims} is contradicted: {reason}; and in {} besides.",
                count(more, "figure")
            ),
        },
        (Some(reason), _) => format!("{claims} cannot be checked in full: {reason}."),
        (None, _) if run.is_complete() => format!("{claims} agrees with the logs."),
        (None, _) => format!(
            "{claims} agrees with the logs, as a mean over the {} here.",
            count(run.trials.len(), "trial")
        ),
    };
    let gap = total.zip(run.mean(None)).map_or(f64::INFINITY, |(total, own)| (total - own).abs());
    let has_other_shape = GoalType::ALL.iter().any(|&kind| {
        claimed_count(result, Some(kind))
            .is_some_and(|count| count != run.scored(Some(kind)).count())
    });
    ClaimVerdict {
        source,
        status,
        text,
        trial_scores,
        unlikeness: (status != ClaimStatus::Confirmed, has_other_shape, gap),
    }
}

fn listed_scores(
    result: &ClaimedResult,
    of: Option<GoalType>,
) -> Option<impl Iterator<Item = f64>> {
    let lists = GoalType::ALL.into_iter().zip(result.trial_scores.as_ref()?);
    Some(
        lists
            .filter(move |(kind, _)| of.is_none_or(|of| of == *kind))
            .flat_map(|(_, scores)| scores.iter().copied()),
    )
}

fn claimed_count(result: &ClaimedResult, of: Option<GoalType>) -> Option<usize> {
    listed_scores(result, of).map(Iterator::count).or(result.trial_count.filter(|_| of.is_none()))
}

/// `None` if the logs bear it out.
fn object_to(
    Figure { field, of, value }: &Figure,
    result: &ClaimedResult,
    run: &RunResult,
) -> Option<(ClaimStatus, String)> {
    let against = |what: &str, found: f64| {
        Some((
            ClaimStatus::Contradicted,
            format!("`{field}` is {}, where {what} {found:.5}", as_claimed(*value)),
        ))
    };
    // The evaluator shows a type with no trials as 0.
    let own = run.mean(*of).unwrap_or(0.0);
    let is_whole = !run.trials.is_empty()
        && run
            .trials
            .iter()
            .all(|it| it.is_final || (of.is_some() && it.kind.is_some() && it.kind != *of));
    let counts = match claimed_count(result, *of) {
        Some(claimed) => Some([claimed, run.scored(*of).count()]),
        None => result.trial_count.map(|claimed| [claimed, run.trials.len()]),
    };
    let is_about_these = match counts {
        Some([claimed, present]) => claimed == present || (claimed < present && result.is_finished),
        None => run.is_complete() || (run.papers.is_listed && run.papers.absent_trials.is_empty()),
    };
    if is_whole && is_about_these && !agree(own, *value) {
        return against("the poses give", own);
    }
    if let Some(listed) = listed_scores(result, *of).map(|scores| mean(scores).unwrap_or(0.0))
        && !agree(listed, *value)
    {
        return against("its own list of scores gives", listed);
    }
    // The trials without a whole log may have scored anything.
    let known: Vec<_> =
        run.scored(*of).filter(|it| it.is_final).filter_map(|it| it.score).collect();
    let (sum, most) =
        (known.iter().sum::<f64>(), if run.most == 0 { 3.0 } else { run.most as f64 });
    let [least, most] = match claimed_count(result, *of).filter(|&count| count > known.len()) {
        Some(count) => {
            [sum, sum + most * (count - known.len()) as f64].map(|sum| sum / count as f64)
        }
        None => [0.0, most],
    };
    match counts {
        _ if *value < least - SCORE_TOLERANCE => {
            against("the logs leave room for no less than", least)
        }
        _ if *value > most + SCORE_TOLERANCE => {
            against("the logs leave room for no more than", most)
        }
        _ if is_whole && is_about_these => None,
        Some([claimed, present]) if claimed != present => Some((
            ClaimStatus::Unchecked,
            format!("it is over {}, and {present} could be scored", count(claimed, "trial")),
        )),
        _ => Some((
            ClaimStatus::Unchecked,
            "not all of the run's trials have a whole log and a goal".into(),
        )),
    }
}

/// The claimed score of each trial of a type that has one, and the trials that should have.
fn pair(
    claimed: &[f64],
    kind: GoalType,
    run: &RunResult,
    papers: &Papers,
) -> (Vec<(usize, f64)>, Vec<usize>) {
    let in_set = |at: usize| run.papers.trials[at].goal.as_ref().ok()?.in_set;
    let mut trials: Vec<_> =
        (0..run.trials.len()).filter(|&at| run.trials[at].kind == Some(kind)).collect();
    trials.sort_by_key(|&at| in_set(at));
    // The evaluator goes through a goals file in order.
    let place = |&at: &usize| {
        let [set, index] = in_set(at)?;
        let count_among = |end: usize| {
            papers.goal_sets[set].goals.iter().take(end).filter(|goal| goal.kind == kind).count()
        };
        (count_among(usize::MAX) == claimed.len()).then(|| (at, claimed[count_among(index)]))
    };
    if trials.len() < claimed.len()
        && let Some(pairs) = trials.iter().map(place).collect::<Option<Vec<_>>>()
        && pairs.array_windows().all(|[one, next]| in_set(one.0) != in_set(next.0))
    {
        return (pairs, Vec::new());
    }
    // The order of play is not logged, so scores that agree go together first.
    let (mut left, mut pairs, is_one_each) =
        (claimed.to_vec(), Vec::new(), trials.len() == claimed.len());
    trials.retain(|&at| {
        let Played { score, is_final, .. } = run.trials[at];
        let gap = |claimed: &f64| score.map_or(f64::INFINITY, |score| (score - claimed).abs());
        let nearest = (0..left.len())
            .min_by(|&a, &b| gap(&left[a]).total_cmp(&gap(&left[b])))
            .filter(|&place| is_final && gap(&left[place]) <= SCORE_TOLERANCE);
        pairs.extend(nearest.map(|place| (at, left.remove(place))));
        nearest.is_none()
    });
    if is_one_each {
        pairs.extend(trials.drain(..).zip(left));
    }
    (pairs, trials)
}
