//! The nodes that every path from a root must pass.

use petgraph::algo::dominators::simple_fast;
use petgraph::graph::NodeIndex;

use super::Graph;

impl Graph {
    /// For each node, the nearest other node that lies on every path to it from any root.
    pub fn dominators(&self) -> Vec<Option<usize>> {
        let mut graph = self.0.clone();
        let source = graph.add_node(());
        for root in (0..self.len()).filter(|&node| self.is_root(node)) {
            graph.add_edge(source, NodeIndex::new(root), ());
        }
        let dominators = simple_fast(&graph, source);
        let nearest =
            |node: usize| dominators.immediate_dominator(NodeIndex::new(node)).filter(|found| *found != source);
        (0..self.len()).map(|node| nearest(node).map(NodeIndex::index)).collect()
    }
}
