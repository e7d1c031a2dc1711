//! The longest chain of steps.

use std::cmp::Reverse;

use crate::graph::Graph;

/// Ties go to the step that is listed first.
pub(super) fn critical_path(graph: &Graph, order: &[usize]) -> Vec<usize> {
    let mut length = vec![0; graph.len()];
    for &step in order {
        length[step] = 1 + graph.predecessors(step).map(|before| length[before]).max().unwrap_or(0);
    }
    let rank = |step: &usize| (length[*step], Reverse(*step));
    let last = (0..graph.len()).max_by_key(rank);
    let mut path: Vec<usize> = std::iter::successors(last, |&step| graph.predecessors(step).max_by_key(rank)).collect();
    path.reverse();
    path
}
