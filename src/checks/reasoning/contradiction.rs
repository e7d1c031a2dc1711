//! Conclusions that are contradicted, or that rest only on what is.

use schemars::JsonSchema;
use serde::Serialize;

use super::argument::Argument;
use super::{NodeKind, Relation};
use crate::finding::{Findings, Rule, joined};

pub(crate) const CONTRADICTION: Rule = Rule::new(
    "contradiction_detection",
    "Blocks a supported conclusion that a grounded node or an assumption contradicts, or whose every path of \
     support runs through a contested node. Warns when another path remains.",
);

#[derive(Serialize, JsonSchema)]
pub(super) struct Violation {
    pub source_id: String,
    source_label: String,
    pub target_id: String,
    target_label: String,
}

pub(super) fn check(argument: &Argument<'_>, findings: &mut Findings) -> Vec<Violation> {
    let edges = argument.drawn(Relation::Contradicts);
    if edges.clone().next().is_none() {
        return Vec::new();
    }
    let Argument { nodes, support, is_grounded, .. } = argument;
    let mut is_contested = vec![false; nodes.len()];
    for (from, to) in edges.clone() {
        is_contested[from] |= is_grounded[to];
        is_contested[to] |= is_grounded[from];
    }
    let had_footing = support.descendants(argument.roots(), |_| true);
    let keeps_footing = support.descendants(argument.roots(), |node| !is_contested[node]);
    let exposed = argument.conclusions().filter(|&node| argument.is_supported_conclusion(node) && !is_contested[node]);
    let (fallen, standing): (Vec<usize>, Vec<usize>) =
        exposed.partition(|&node| had_footing[node] && !keeps_footing[node]);
    let under_fallen = support.ancestors(fallen.iter().copied());
    let under_standing = support.ancestors(standing);

    let refutes =
        |by: usize, node: usize| is_grounded[by] && (argument.is_supported_conclusion(node) || under_fallen[node]);
    let (blocking, others): (Vec<_>, Vec<_>) = edges.partition(|&(from, to)| {
        refutes(from, to)
            || refutes(to, from)
            || (nodes[from].kind == NodeKind::Assumption && argument.is_supported_conclusion(to))
    });
    let describe = |&(from, to): &(usize, usize)| format!("{} contradicts {}", argument.name(from), argument.name(to));
    if !blocking.is_empty() {
        let mut message = format!("{}.", joined(blocking.iter().map(describe), "; "));
        if !fallen.is_empty() {
            message += &format!(" No uncontested support is left for {}.", argument.names(&fallen));
        }
        findings.push(
            CONTRADICTION.block(
                message,
                "Show why one side is wrong and remove it, or narrow the conclusion to what both allow.",
            ),
        );
    }
    let weakens = |by: usize, node: usize| is_grounded[by] && under_standing[node];
    let doubts = others.iter().filter_map(|edge @ &(from, to)| {
        let rivals = argument.is_supported_conclusion(from) && argument.is_supported_conclusion(to);
        let effect = if rivals { "both are concluded" } else { "a conclusion rests partly on a contested node" };
        (rivals || weakens(from, to) || weakens(to, from)).then_some((edge, effect))
    });
    findings.each(doubts, |(edge, effect)| {
        CONTRADICTION
            .warn(format!("{}, and {effect}.", describe(edge)), "Settle the conflict, or stop relying on that node.")
    });
    let violation = |(from, to): (usize, usize)| Violation {
        source_id: nodes[from].id.clone(),
        source_label: nodes[from].label.clone(),
        target_id: nodes[to].id.clone(),
        target_label: nodes[to].label.clone(),
    };
    findings.cap("contradiction_violations", blocking).into_iter().map(violation).collect()
}
