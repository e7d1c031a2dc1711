//! The nodes that a conclusion cannot do without: its dominators in the graph of support.

use schemars::JsonSchema;
use serde::Serialize;

use super::argument::Argument;
use crate::finding::Findings;

/// The lists together hold at most this many ids for each node, as they could otherwise be quadratic.
const IDS_PER_NODE: usize = 4;
const IDS_AT_LEAST: usize = 10_000;

#[derive(Serialize, JsonSchema)]
pub(super) struct LoadBearing {
    conclusion: String,
    pub nodes: Vec<String>,
}

pub(super) fn find(argument: &Argument<'_>, findings: &mut Findings) -> Vec<LoadBearing> {
    let dominator_of = argument.support.dominators();
    let mut conclusions = argument.conclusions().filter(|&node| dominator_of[node].is_some());
    let (mut found, mut ids) = (Vec::new(), 0);
    while ids < IDS_AT_LEAST.max(IDS_PER_NODE * argument.nodes.len())
        && let Some(conclusion) = conclusions.next()
    {
        let mut nodes: Vec<usize> =
            std::iter::successors(dominator_of[conclusion], |&node| dominator_of[node]).collect();
        nodes.sort_unstable();
        ids += nodes.len();
        found.push(LoadBearing { conclusion: argument.nodes[conclusion].id.clone(), nodes: argument.ids(&nodes) });
    }
    findings.omit("load_bearing", conclusions.count());
    found
}
