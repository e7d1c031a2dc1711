//! The numbers that a tool's result gives, and the gates that a profile can set on them.

use serde::Serialize;
use serde_json::Value;

use super::directives::Directive;
use super::{Contract, Route};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub(crate) enum Comparator {
    #[serde(rename = ">=")]
    AtLeast,
    #[serde(rename = "<=")]
    AtMost,
}

#[derive(Debug)]
pub(crate) struct Metric {
    pub(super) contract: Contract,
    pub name: &'static str,
    /// Where it is in the result. A list counts its items and a flag is 0 or 1.
    pointer: &'static str,
    /// The key of its gate in a profile.
    pub(super) gate: &'static str,
    pub(super) directive: Directive,
}

const fn metric(
    contract: Contract,
    name: &'static str,
    pointer: &'static str,
    gate: &'static str,
    directive: Directive,
) -> Metric {
    Metric { contract, name, pointer, gate, directive }
}

pub(crate) static METRICS: [Metric; 18] = {
    use Contract::{Concurrency, Confidence, Plan, Quality, ReasoningChain};
    use Directive as D;
    [
        metric(Confidence, "gap", "/gap", "max_gap", D::LowerConfidence),
        metric(
            Confidence,
            "falsifiability_score",
            "/falsifiability/score",
            "min_falsifiability_score",
            D::GiveFalsifier,
        ),
        metric(Confidence, "inflation_detected", "/inflation_detected", "require_no_inflation", D::LowerConfidence),
        metric(ReasoningChain, "grounding_score", "/grounding_score", "min_grounding_score", D::LinkEvidence),
        metric(ReasoningChain, "cycle_count", "/cycles", "max_cycle_count", D::BreakCycle),
        metric(
            ReasoningChain,
            "orphaned_conclusion_count",
            "/orphaned_conclusions",
            "max_orphaned_conclusions",
            D::SupportConclusion,
        ),
        metric(Plan, "completeness_score", "/completeness_score", "min_completeness_score", D::CompletePlan),
        metric(Plan, "circular_dependency_count", "/circular_dependencies", "max_circular_dependencies", D::BreakCycle),
        metric(Plan, "missing_prerequisite_count", "/missing_prerequisites", "max_missing_prerequisites", D::AddStep),
        metric(Plan, "resource_conflict_count", "/resource_conflicts", "max_resource_conflicts", D::OrderSteps),
        metric(Concurrency, "hazard_count", "/hazard_count", "max_hazard_count", D::Coordinate),
        metric(Concurrency, "critical_count", "/critical_count", "max_critical_count", D::Coordinate),
        metric(Concurrency, "has_protections", "/has_protections", "require_protections", D::Coordinate),
        metric(Quality, "overall_score", "/overall_score", "min_overall_score", D::TieToEvidence),
        metric(Quality, "substance_score", "/substance_score", "min_substance_score", D::CutRepetition),
        metric(Quality, "specificity_score", "/specificity_score", "min_specificity_score", D::AddSpecifics),
        metric(Quality, "structure_score", "/structure_score", "min_structure_score", D::TieToEvidence),
        metric(Quality, "hedge_density", "/hedge_density", "max_hedge_density", D::Commit),
    ]
};

impl Metric {
    pub fn tool(&self) -> &'static str {
        self.contract.tool_name()
    }

    /// The metric named `TOOL.METRIC`, or by its own name alone.
    pub fn named(name: &str) -> Result<&'static Self, String> {
        let found = METRICS
            .iter()
            .find(|metric| name == metric.name || name.split_once('.') == Some((metric.tool(), metric.name)));
        found.ok_or_else(|| {
            format!("The metrics are {}.", METRICS.iter().map(|metric| metric.name).collect::<Vec<_>>().join(", "))
        })
    }

    pub(super) fn is_flag(&self) -> bool {
        self.gate.starts_with("require_")
    }

    /// Flags and counts are whole numbers, so the smallest step would change their gate by a full one.
    pub(super) fn can_adapt(&self) -> bool {
        !self.is_flag() && !self.name.ends_with("_count")
    }

    pub(super) fn comparator(&self) -> Comparator {
        if self.gate.starts_with("max_") || self.gate.starts_with("require_no_") {
            Comparator::AtMost
        } else {
            Comparator::AtLeast
        }
    }

    pub fn value(&self, route: &Route) -> Option<f64> {
        match route.result.as_ref().filter(|_| route.tool == self.tool())?.pointer(self.pointer)? {
            Value::Bool(flag) => Some(f64::from(*flag)),
            Value::Array(items) => Some(items.len() as f64),
            other => other.as_f64(),
        }
    }
}

/// All the numbers of a route that ran.
pub(crate) fn of_route(route: &Route) -> Vec<(&'static str, f64)> {
    let count = |blocks: bool| route.findings.iter().filter(|finding| finding.blocks() == blocks).count() as f64;
    let own = METRICS.iter().filter_map(|metric| Some((metric.name, metric.value(route)?)));
    [("warning_count", count(false)), ("blocking_issue_count", count(true))].into_iter().chain(own).collect()
}
