//! How far the conclusions rest on evidence.

use super::NodeKind;
use super::argument::Argument;
use crate::finding::{Findings, Rule};
use crate::math::round;

pub(crate) const ORPHAN: Rule = Rule::new("orphan_detection", "Blocks a conclusion that nothing supports.");
pub(crate) const GROUNDING: Rule = Rule::new(
    "weak_grounding",
    "Warns when a supported conclusion has no path from evidence, when the score is under 0.5, and when there is no conclusion.",
);

const WELL_GROUNDED: f64 = 0.5;

/// Counts of paths, times `2^shift`: they can double at every layer of the graph.
#[derive(Clone, Copy, Default)]
struct Paths {
    all: f64,
    grounded: f64,
    shift: i32,
}

impl Paths {
    const GROUNDED: Self = Self { all: 1.0, grounded: 1.0, shift: 0 };
    const BARE: Self = Self { all: 1.0, grounded: 0.0, shift: 0 };

    fn plus(self, other: Self) -> Self {
        const RESCALE_BITS: i32 = 512;
        let overflows = self.all.max(other.all) > 2f64.powi(RESCALE_BITS);
        let shift = self.shift.max(other.shift) + if overflows { RESCALE_BITS } else { 0 };
        let (mine, theirs) = (2f64.powi(self.shift - shift), 2f64.powi(other.shift - shift));
        Self {
            all: self.all * mine + other.all * theirs,
            grounded: self.grounded * mine + other.grounded * theirs,
            shift,
        }
    }
}

pub(super) fn orphans(argument: &Argument<'_>, findings: &mut Findings) -> Vec<usize> {
    let orphans =
        findings.cap("orphaned_conclusions", argument.conclusions().filter(|&node| argument.support.is_root(node)));
    if let Some(&first) = orphans.first() {
        let message = format!("Nothing supports {}.", argument.names(&orphans));
        findings.push(
            ORPHAN
                .block(message, "Add an edge to it from evidence or a claim, or drop it.")
                .about(&argument.nodes[first].id),
        );
    }
    orphans
}

/// The grounding score.
pub(super) fn check(argument: &Argument<'_>, findings: &mut Findings) -> f64 {
    if argument.conclusions().next().is_none() {
        findings.push(GROUNDING.warn(
            "No node is a conclusion, so grounding was not checked.",
            "Give the final claim the type `conclusion`.",
        ));
        return 1.0;
    }
    let bare: Vec<usize> = argument
        .conclusions()
        .filter(|&node| argument.is_supported_conclusion(node) && !argument.is_grounded[node])
        .collect();
    findings.each(bare, |node| {
        GROUNDING.warn(
            format!("No evidence leads to {}.", argument.name(node)),
            "Add evidence for a premise, or present it as a guess.",
        )
    });
    let paths = count_paths(argument);
    let total = argument.conclusions().map(|node| paths[node]).fold(Paths::default(), Paths::plus);
    let score = total.grounded / total.all;
    if score < WELL_GROUNDED {
        findings.push(GROUNDING.warn(
            format!("Only {}% of the paths behind the conclusions end at evidence.", round(score * 100.0, 1)),
            "Back the assumptions and bare claims with evidence, or remove them.",
        ));
    }
    score
}

/// For each node, the backward paths from it. Going round a cycle counts as one bare path.
fn count_paths(argument: &Argument<'_>) -> Vec<Paths> {
    let support = &argument.support;
    let mut paths = vec![Paths::default(); support.len()];
    for knot in support.components() {
        let is_evidence = |node: &usize| argument.nodes[*node].kind == NodeKind::Evidence;
        knot.iter().filter(|node| is_evidence(node)).for_each(|&node| paths[node] = Paths::GROUNDED);
        let others = || knot.iter().copied().filter(|node| !is_evidence(node));
        let parents = || others().flat_map(|node| support.predecessors(node));
        let ends_here = parents().next().is_none() || parents().any(|parent| paths[parent].all == 0.0);
        let start = if ends_here { Paths::BARE } else { Paths::default() };
        let total = parents().map(|parent| paths[parent]).fold(start, Paths::plus);
        others().for_each(|node| paths[node] = total);
    }
    paths
}
