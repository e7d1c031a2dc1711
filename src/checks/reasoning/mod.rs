//! `validate_reasoning_chain`: does the conclusion rest on evidence, without circles or contradictions?

mod argument;
mod circularity;
mod contradiction;
mod grounding;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Call, Check};
use crate::finding::{Faults, Rule, quote};
use crate::input::{require_unique, suggestion};
use crate::math::round;
use argument::Argument;

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Reasoning {
    #[schemars(length(min = 2))]
    nodes: Vec<Node>,
    /// `from` supports, implies, contradicts or requires `to`.
    #[schemars(length(min = 1))]
    edges: Vec<Edge>,
}

#[derive(Deserialize, JsonSchema)]
struct Node {
    #[schemars(length(min = 1))]
    id: String,
    #[schemars(length(min = 1))]
    label: String,
    #[serde(rename = "type")]
    kind: NodeKind,
}

#[derive(Deserialize, JsonSchema, Clone, Copy, PartialEq, Eq)]
#[serde(rename_all = "snake_case")]
enum NodeKind {
    Claim,
    Evidence,
    Conclusion,
    Assumption,
}

#[derive(Deserialize, JsonSchema)]
struct Edge {
    from: String,
    to: String,
    relation: Relation,
}

#[derive(Deserialize, JsonSchema, Clone, Copy, PartialEq, Eq)]
#[serde(rename_all = "snake_case")]
enum Relation {
    Supports,
    Implies,
    Contradicts,
    Requires,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct Output {
    /// Circular arguments, each a path whose first id is repeated last.
    pub cycles: Vec<Cycle>,
    /// Conclusions that nothing supports.
    pub orphaned_conclusions: Vec<String>,
    /// The share of backward paths from conclusions that end at evidence.
    pub grounding_score: f64,
    node_count: usize,
    edge_count: usize,
    /// The `contradicts` edges that block. Absent when there is none.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    contradiction_violations: Vec<contradiction::Violation>,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct Cycle {
    path: Vec<String>,
}

impl Check for Reasoning {
    type Output = Output;

    const NAME: &'static str = "validate_reasoning_chain";
    const ABOUT: &'static str = "Checks an argument drawn as a graph. Blocks circular reasoning, conclusions with no support, \
        and conclusions or premises that the evidence contradicts. Warns when a conclusion does not rest on evidence.";
    const EXAMPLE: &'static str = include_str!("example.json");
    const RULES: &'static [Rule] =
        &[contradiction::CONTRADICTION, circularity::CYCLE, grounding::ORPHAN, grounding::GROUNDING];

    fn validate(&self, faults: &mut Faults) {
        let names = || self.nodes.iter().map(|node| node.id.as_str());
        let ids = require_unique("/nodes", "id", names(), faults);
        for (index, edge) in self.edges.iter().enumerate() {
            for (end, id) in [("from", &edge.from), ("to", &edge.to)] {
                if ids.get(id).is_none() {
                    faults.add_with(|| {
                        let hint = suggestion(id, names());
                        let message = format!(
                            "`{end}` is {}, which is no node's id. Add that node or correct the edge.{hint}",
                            quote(id)
                        );
                        (format!("/edges/{index}/{end}"), message)
                    });
                }
            }
        }
    }

    fn run(&self, call: &mut Call) -> Result<Output, Faults> {
        let argument = Argument::new(self);
        let findings = &mut call.findings;
        let contradiction_violations = contradiction::check(&argument, findings);
        let cycles = circularity::check(&argument, findings);
        Ok(Output {
            cycles: cycles.iter().map(|path| Cycle { path: argument.ids(path) }).collect(),
            orphaned_conclusions: argument.ids(&grounding::orphans(&argument, findings)),
            grounding_score: round(grounding::check(&argument, findings), 3),
            node_count: self.nodes.len(),
            edge_count: self.edges.len(),
            contradiction_violations,
        })
    }
}
