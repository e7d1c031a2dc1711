//! `detect_concurrency_patterns`: what goes wrong when a flow runs twice, or two run at once?

mod allocation;
mod capacity;
mod hazard;
mod steps;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{Call, Check};
use crate::finding::{Context, Faults, Rule};
use crate::input::limits;
use hazard::HAZARD;
use hazard::{Hazards, Pattern};

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Concurrency {
    /// The flow in plain words, one action a step, in order.
    #[schemars(length(min = 2, max = limits::FLOW_STEPS))]
    steps: Vec<String>,
    /// State that other runs touch too, named as in the steps.
    #[serde(default)]
    #[schemars(length(max = limits::FLOW_RESOURCES))]
    shared_resources: Vec<String>,
    /// Safeguards in place, such as "row lock" or "idempotency key".
    #[serde(default)]
    protections: Vec<String>,
    delivery_model: Option<Delivery>,
    retry_behavior: Option<Retry>,
    /// Who holds and awaits what, to find deadlock.
    resource_allocation: Option<allocation::Allocation>,
    capacity_model: Option<capacity::Capacity>,
}

#[derive(Deserialize, JsonSchema, Clone, Copy, PartialEq, Eq)]
enum Delivery {
    #[serde(rename = "at_least_once")]
    AtLeast,
    #[serde(rename = "at_most_once")]
    AtMost,
    #[serde(rename = "exactly_once")]
    Exactly,
}

#[derive(Deserialize, JsonSchema, Clone, Copy, PartialEq, Eq)]
#[serde(rename_all = "snake_case")]
enum Retry {
    None,
    Automatic,
    Manual,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct Output {
    /// Each hazard's name, once.
    patterns_detected: Vec<Pattern>,
    pub hazard_count: usize,
    /// How many of them block.
    pub critical_count: usize,
    /// Whether some protection counts. It may still not cover the hazard.
    pub has_protections: bool,
}

impl Check for Concurrency {
    type Output = Output;

    const NAME: &'static str = "detect_concurrency_patterns";
    const ABOUT: &'static str = "Finds races, lost updates, unsafe retries, dual writes, deadlocks and capacity shortfalls in a \
        flow, and blocks those that its protections do not cover.";
    const EXAMPLE: &'static str = include_str!("example.json");
    const RULES: &'static [Rule] = &[HAZARD, steps::WEAK_PROTECTION, steps::UNCHECKED];

    fn accept_aliases(arguments: &mut Map<String, Value>, _: &mut Context) {
        for name in ["shared_resources", "protections"] {
            match arguments.get_mut(name) {
                Some(Value::String(text)) if text.trim_start().starts_with('[') => {}
                Some(Value::Array(_)) | None => {}
                Some(one @ Value::String(_)) => *one = Value::Array(vec![one.take()]),
                Some(other) => *other = Value::Null,
            }
        }
    }

    fn validate(&self, faults: &mut Faults) {
        if let Some(allocation) = &self.resource_allocation {
            allocation.validate(faults);
        }
    }

    fn run(&self, call: &mut Call) -> Result<Output, Faults> {
        let mut hazards = Hazards::new(&mut call.findings);
        let has_protections = steps::check(self, &mut hazards);
        if let Some(allocation) = &self.resource_allocation {
            allocation.check(&mut hazards);
        }
        if let Some(capacity) = &self.capacity_model {
            capacity.check(&mut hazards);
        }
        let patterns_detected = hazards.patterns;
        Ok(Output {
            hazard_count: patterns_detected.len(),
            critical_count: patterns_detected.iter().filter(|pattern| pattern.blocks()).count(),
            patterns_detected,
            has_protections,
        })
    }
}
