//! The envelope, read strictly: nothing is repaired, and an unknown field is an error.

use std::sync::LazyLock;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use strum::{IntoEnumIterator, VariantNames};

use super::{Contract, Mode};
use crate::finding::Faults;
use crate::input::{self, Shape};

pub(super) const SCHEMA_VERSION: &str = "orchestrator_v0";

pub(super) struct Envelope {
    pub answer_text: String,
    pub contracts: Vec<(Contract, Value)>,
    pub mode: Mode,
    pub review_context: ReviewContext,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub(super) struct ReviewContext {
    #[schemars(range(min = 1, max = 1_000_000))]
    pub iteration_number: u32,
    pub prior_failures: Vec<PriorFailure>,
    /// The size of the answer that this one revises.
    #[schemars(range(min = 0))]
    pub previous_answer_tokens: Option<usize>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub(super) struct PriorFailure {
    pub tool: String,
    pub failure_type: String,
    pub blocking_issues: Vec<String>,
}

/// As much as can be told from an envelope that is refused.
pub(super) struct BadEnvelope {
    pub faults: Faults,
    pub mode: Option<Mode>,
    pub iteration: u32,
}

/// Each contract is any value here, because a bad one fails its own route and not the envelope.
static SHAPE: LazyLock<Shape> = LazyLock::new(|| {
    let contracts: Value = Contract::iter().map(|contract| (contract.key(), json!({}))).collect();
    let schema = json!({
        "type": "object",
        "required": ["schema_version", "answer_text", "contracts", "mode", "review_context"],
        "properties": {
            "schema_version": { "type": "string", "enum": [SCHEMA_VERSION] },
            "answer_text": { "type": "string", "minLength": 1 },
            "contracts": { "type": "object", "properties": contracts },
            "mode": { "type": "string", "enum": Mode::VARIANTS },
            "review_context": input::input_schema::<ReviewContext>(),
        },
    });
    schema.as_object().map_or(Shape::Any, Shape::of)
});

impl Envelope {
    pub fn read(mut value: Value, mode_override: Option<Mode>) -> Result<Self, BadEnvelope> {
        let mode = value["mode"].as_str().and_then(|mode| mode.parse().ok());
        let iteration = value["review_context"]["iteration_number"].as_f64().map_or(1, |number| (number as u32).max(1));
        let bad = |faults: Faults| BadEnvelope { faults, mode, iteration };
        input::require_exactly(&SHAPE, &mut value).map_err(bad)?;
        let review_context = ReviewContext::deserialize(&value["review_context"])
            .map_err(|error| bad(Faults::one("/review_context", error.to_string())))?;
        let body = |contract: Contract| Some((contract, value["contracts"].get_mut(contract.key())?.take()));
        Ok(Self {
            contracts: Contract::iter().filter_map(body).collect(),
            answer_text: value["answer_text"].as_str().unwrap_or_default().to_owned(),
            mode: mode_override.or(mode).unwrap_or(Mode::Routed),
            review_context,
        })
    }
}
