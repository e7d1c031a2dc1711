//! The F1 score of change points, as the Turing Change Point benchmark defines it.

use std::collections::BTreeSet;

const MARGIN: usize = 5;

/// How many true points have a found point of their own within the margin.
fn matched(truth: &BTreeSet<usize>, found: &BTreeSet<usize>) -> f64 {
    let mut unused = found.clone();
    for point in truth {
        if let Some(nearest) = unused
            .iter()
            .copied()
            .filter(|other| other.abs_diff(*point) <= MARGIN)
            .min_by_key(|other| other.abs_diff(*point))
        {
            unused.remove(&nearest);
        }
    }
    (found.len() - unused.len()) as f64
}

/// Precision is against all annotators together, and recall is their mean. Index 0 is in every set.
pub fn f1(marked: &[Vec<usize>], found: &[usize]) -> f64 {
    let with_start = |points: &[usize]| points.iter().copied().chain([0]).collect::<BTreeSet<_>>();
    let found = with_start(found);
    let precision = matched(&with_start(&marked.concat()), &found) / found.len() as f64;
    let recalls =
        marked.iter().map(|points| with_start(points)).map(|truth| matched(&truth, &found) / truth.len() as f64);
    let recall = recalls.sum::<f64>() / marked.len() as f64;
    2.0 * precision * recall / (precision + recall)
}
