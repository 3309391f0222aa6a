//! Ranks by score, in O(n log n). `check`, `publish` and signed leaderboards all use this.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt;

/// Scores are compared at this resolution, so that the order of summation cannot break a tie.
const STEPS_PER_POINT: f64 = 1e12;

/// A score that may be known only as a range. Higher is better.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ScoreKey {
    low: Bound,
    high: Bound,
}

/// The score, then the tie-break.
type Bound = (i64, Option<i64>);

impl ScoreKey {
    pub fn new(score_range: [f64; 2], tie_break: Option<f64>) -> Self {
        let quantize = |score: f64| (score * STEPS_PER_POINT).round() as i64;
        let [low, high] = score_range.map(|score| (quantize(score), tie_break.map(quantize)));
        Self { low, high: high.max(low) }
    }
}

/// Counts from 1. Tied scores share the better rank.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rank {
    /// These differ where score ranges overlap.
    pub best: usize,
    pub worst: usize,
    pub is_tied: bool,
}

/// "2", "2=" for a tie, or "1–3" where score ranges overlap.
impl fmt::Display for Rank {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self.best == self.worst {
            true => write!(formatter, "{}{}", self.best, if self.is_tied { "=" } else { "" }),
            false => write!(formatter, "{}–{}", self.best, self.worst),
        }
    }
}

/// Sorts `rows` best first and ranks them. Equal scores keep their order.
pub fn rank_rows<T>(mut rows: Vec<T>, get_score: impl Fn(&T) -> ScoreKey) -> Vec<(T, Rank)> {
    rows.sort_by_key(|row| Reverse(get_score(row)));
    let scores: Vec<_> = rows.iter().map(get_score).collect();
    let mut highs: Vec<_> = scores.iter().map(|score| Reverse(score.high)).collect();
    highs.sort_unstable();
    let ranks = scores.iter().enumerate().map(|(index, score)| {
        let is_exact = score.low == score.high;
        let has_equal = |neighbor_index| scores.get(neighbor_index) == Some(score);
        Rank {
            best: 1 + scores.partition_point(|other| other.low > score.high),
            // A range's own upper bound is among those above its lower bound.
            worst: usize::from(is_exact) + highs.partition_point(|high| high.0 > score.low),
            is_tied: is_exact && (has_equal(index.wrapping_sub(1)) || has_equal(index + 1)),
        }
    });
    rows.into_iter().zip(ranks).collect()
}

/// Keeps each entrant's first row. Returns the kept rows, and each other row with the row that
/// supersedes it. `get_entrant_key` returns a normalized name.
pub fn keep_first_per_entrant<T: Copy, K: Ord>(
    rows: impl IntoIterator<Item = T>,
    get_entrant_key: impl Fn(T) -> K,
) -> (Vec<T>, Vec<(T, T)>) {
    let (mut first_by_entrant, mut kept, mut superseded) =
        (BTreeMap::new(), Vec::new(), Vec::new());
    for row in rows {
        let entrant_key = get_entrant_key(row);
        if let Some(&first) = first_by_entrant.get(&entrant_key) {
            superseded.push((row, first));
        } else {
            first_by_entrant.insert(entrant_key, row);
            kept.push(row);
        }
    }
    (kept, superseded)
}

/// Splits `rows` into groups with equal keys, in the order of each key's first appearance.
pub fn group_rows<T, K: Ord>(
    rows: impl IntoIterator<Item = T>,
    get_key: impl Fn(&T) -> K,
) -> Vec<Vec<T>> {
    let (mut index_by_key, mut groups) = (BTreeMap::new(), Vec::<Vec<T>>::new());
    for row in rows {
        let index = *index_by_key.entry(get_key(&row)).or_insert(groups.len());
        if index == groups.len() {
            groups.push(Vec::new());
        }
        groups[index].push(row);
    }
    groups
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranks_match_pairwise_comparison() {
        let mut random = fastrand::Rng::with_seed(7);
        for _ in 0..300 {
            let ranges: Vec<[u8; 2]> = (0..random.usize(0..9))
                .map(|_| (random.u8(0..5), random.u8(0..6).saturating_sub(3)))
                .map(|(low, width)| [low, low + width])
                .collect();
            let get_score = |&index: &usize| ScoreKey::new(ranges[index].map(f64::from), None);
            for (index, rank) in rank_rows((0..ranges.len()).collect(), get_score) {
                let mut others = ranges.clone();
                let [low, high] = others.remove(index);
                let expected = Rank {
                    best: 1 + others.iter().filter(|other| other[0] > high).count(),
                    worst: 1 + others.iter().filter(|other| other[1] > low).count(),
                    is_tied: low == high && others.contains(&[low, high]),
                };
                assert_eq!(rank, expected, "{ranges:?}, index {index}");
            }
        }
    }
}
