//! Directed graphs over a caller's ids, answering in input order and without recursion.

mod dominators;
mod ids;
mod precedence;

use std::collections::VecDeque;

use petgraph::Direction::{self, Incoming, Outgoing};
use petgraph::algo::{kosaraju_scc, toposort};
use petgraph::graph::{DiGraph, NodeIndex};

pub(crate) use ids::Ids;
pub(crate) use precedence::Precedence;

/// Nodes are the numbers `0..len`. Parallel edges count once.
pub(crate) struct Graph(DiGraph<(), ()>);

impl Graph {
    pub fn new(len: usize, edges: impl IntoIterator<Item = (usize, usize)>) -> Self {
        let mut edges: Vec<_> = edges.into_iter().collect();
        edges.sort_unstable();
        edges.dedup();
        let mut graph = DiGraph::with_capacity(len, edges.len());
        for _ in 0..len {
            graph.add_node(());
        }
        // petgraph lists the newest edge first, so this makes neighbours ascend.
        for &(from, to) in edges.iter().rev() {
            graph.add_edge(NodeIndex::new(from), NodeIndex::new(to), ());
        }
        Self(graph)
    }

    pub fn len(&self) -> usize {
        self.0.node_count()
    }

    fn neighbours(&self, node: usize, direction: Direction) -> impl Iterator<Item = usize> + Clone {
        self.0.neighbors_directed(NodeIndex::new(node), direction).map(NodeIndex::index)
    }

    pub fn successors(&self, node: usize) -> impl Iterator<Item = usize> + Clone {
        self.neighbours(node, Outgoing)
    }

    pub fn predecessors(&self, node: usize) -> impl Iterator<Item = usize> + Clone {
        self.neighbours(node, Incoming)
    }

    pub fn is_root(&self, node: usize) -> bool {
        self.predecessors(node).next().is_none()
    }

    /// The nodes with every edge pointing forward, or `None` when there is a cycle.
    pub fn order(&self) -> Option<Vec<usize>> {
        Some(toposort(&self.0, None).ok()?.into_iter().map(NodeIndex::index).collect())
    }

    /// The strongly connected components, each before those that it points to.
    pub fn components(&self) -> Vec<Vec<usize>> {
        let sorted = |component: Vec<NodeIndex>| {
            let mut nodes: Vec<usize> = component.into_iter().map(NodeIndex::index).collect();
            nodes.sort_unstable();
            nodes
        };
        kosaraju_scc(&self.0).into_iter().rev().map(sorted).collect()
    }

    /// The graph of its components, numbered so that every edge points upward, and each node's component.
    pub fn condensed(&self) -> (Self, Vec<usize>) {
        let components = self.components();
        let component_of = self.membership(&components);
        let edges = self
            .0
            .raw_edges()
            .iter()
            .map(|edge| (component_of[edge.source().index()], component_of[edge.target().index()]));
        (Self::new(components.len(), edges.filter(|(from, to)| from != to)), component_of)
    }

    fn membership(&self, components: &[Vec<usize>]) -> Vec<usize> {
        let mut component_of = vec![0; self.len()];
        for (component, nodes) in components.iter().enumerate() {
            nodes.iter().for_each(|&node| component_of[node] = component);
        }
        component_of
    }

    /// Cycles that share no edge, as closed paths. Every knot of the graph gives at least one.
    pub fn cycles(&self) -> Vec<Vec<usize>> {
        /// Each further cycle of a knot costs a search of the whole knot.
        const SEARCHES_PER_KNOT: usize = 16;
        let components = self.components();
        let knot_of = self.membership(&components);
        let loops = (0..self.len()).filter(|&node| self.successors(node).any(|next| next == node));
        let mut cycles: Vec<Vec<usize>> = loops.map(|node| vec![node, node]).collect();
        let mut used = rustc_hash::FxHashSet::default();
        for nodes in components.iter().filter(|nodes| nodes.len() > 1) {
            for &start in nodes.iter().take(SEARCHES_PER_KNOT) {
                let open =
                    |from: usize, to: usize| from != to && knot_of[to] == knot_of[start] && !used.contains(&(from, to));
                if let Some(cycle) = self.path(start, open, |node| node == start) {
                    used.extend(cycle.windows(2).map(|edge| (edge[0], edge[1])));
                    cycles.push(cycle);
                }
            }
        }
        cycles.sort();
        cycles
    }

    /// A shortest path of at least one edge from `start` to a `goal`, along `open` edges.
    pub fn path(
        &self,
        start: usize,
        open: impl Fn(usize, usize) -> bool,
        goal: impl Fn(usize) -> bool,
    ) -> Option<Vec<usize>> {
        let mut came_from = rustc_hash::FxHashMap::default();
        let mut queue = VecDeque::from([start]);
        while let Some(node) = queue.pop_front() {
            for next in self.successors(node).filter(|&next| open(node, next)) {
                if goal(next) {
                    let back = std::iter::successors(Some(node), |at| came_from.get(at).copied());
                    let mut path: Vec<usize> = std::iter::once(next).chain(back).collect();
                    path.reverse();
                    return Some(path);
                }
                if next != start && !came_from.contains_key(&next) {
                    came_from.insert(next, node);
                    queue.push_back(next);
                }
            }
        }
        None
    }

    /// Marks the `starts` and all that they lead to, never entering a node that is not `open`.
    pub fn descendants(&self, starts: impl IntoIterator<Item = usize>, open: impl Fn(usize) -> bool) -> Vec<bool> {
        self.flood(starts, Outgoing, open)
    }

    /// Marks the `starts` and all that leads to them.
    pub fn ancestors(&self, starts: impl IntoIterator<Item = usize>) -> Vec<bool> {
        self.flood(starts, Incoming, |_| true)
    }

    fn flood(
        &self,
        starts: impl IntoIterator<Item = usize>,
        direction: Direction,
        open: impl Fn(usize) -> bool,
    ) -> Vec<bool> {
        let mut reached = vec![false; self.len()];
        let mut stack: Vec<usize> = starts.into_iter().collect();
        while let Some(node) = stack.pop() {
            if open(node) && !std::mem::replace(&mut reached[node], true) {
                stack.extend(self.neighbours(node, direction));
            }
        }
        reached
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cycles_are_closed_and_share_no_edge() {
        let graph = Graph::new(5, [(0, 1), (1, 0), (1, 2), (2, 1), (3, 3), (3, 4)]);
        assert_eq!(graph.cycles(), [vec![0, 1, 0], vec![1, 2, 1], vec![3, 3]]);
    }

    #[test]
    fn a_long_ring_needs_no_deep_stack() {
        let len = 100_000;
        let graph = Graph::new(len, (0..len).map(|node| (node, (node + 1) % len)));
        assert_eq!(graph.cycles()[0].len(), len + 1);
        assert_eq!(graph.order(), None);
    }
}
