//! The result of `scratchpad`: the fields of every operation, then those that apply.

use schemars::JsonSchema;
use serde::Serialize;

use super::request::Operation;
use super::{algebra, complete, navigate, step};
use crate::toolsets::thinking::session::Branch;
use crate::toolsets::thinking::{
    augment, challenge, compute, consistency, drift, guidance, hypothesis, traffic, traps, verify,
};

#[derive(Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum Status {
    Continue,
    Review,
    ThresholdReached,
    Complete,
    VerificationFailed,
    BudgetExhausted,
}

#[serde_with::skip_serializing_none]
#[derive(Default, Serialize, JsonSchema)]
pub(in crate::toolsets::thinking) struct Reply {
    pub(super) session_id: String,
    /// The newest stored step of `branch`.
    pub(super) current_step: usize,
    pub(super) branch: String,
    pub(super) operation: Operation,
    /// The mean of your own confidences over the branch's unrevised steps.
    pub(super) chain_confidence: f64,
    pub(super) confidence_threshold: f64,
    pub(super) steps_with_confidence: usize,
    /// Always present.
    pub(super) status: Option<Status>,
    pub(super) suggested_action: &'static str,
    /// What was dropped, discarded or reopened, and faults seen in a step that was not verified.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) warnings: Vec<String>,
    /// How many of the oldest steps made room for this one.
    pub(super) steps_dropped: Option<usize>,
    /// A completed session has taken another step.
    pub(super) reopened: Option<bool>,

    pub(super) step_confidence: Option<f64>,
    pub(super) verification: Option<verify::Verification>,
    pub(super) verification_failure: Option<step::Failure>,
    pub(super) trap_analysis: Option<traps::Analysis>,
    pub(super) stepping_guidance: Option<guidance::Guidance>,
    pub(super) augmentation: Option<augment::Summary>,
    pub(super) local_compute: Option<compute::Computed>,
    pub(super) next_step_suggestion: Option<algebra::Suggestion>,
    pub(super) confidence_drift: Option<drift::Drift>,
    pub(super) consistency_warning: Option<consistency::Warning>,
    pub(super) hypothesis_resolution: Option<hypothesis::Resolution>,
    pub(super) merge_suggestion: Option<hypothesis::Merge>,
    pub(super) challenge_suggestion: Option<challenge::Suggestion>,
    pub(super) compression: Option<step::Compression>,
    pub(super) compression_suggestion: Option<traffic::Suggestion>,
    pub(super) token_usage: Option<traffic::Usage>,

    pub(super) history: Option<Vec<navigate::Entry>>,
    pub(super) branches: Option<Vec<Branch>>,
    pub(super) step_detail: Option<navigate::Detail>,
    pub(super) path: Option<Vec<navigate::Entry>>,

    pub(super) final_summary: Option<String>,
    pub(super) total_steps: Option<usize>,
    pub(super) compression_stats: Option<traffic::Savings>,
    pub(super) spot_check_result: Option<traps::SpotCheck>,
    pub(super) reconsideration: Option<complete::Reconsideration>,
    pub(super) challenge_result: Option<challenge::Outcome>,
    pub(super) hint_result: Option<algebra::Hints>,
    pub(super) mistakes_result: Option<algebra::Mistakes>,

    pub(super) augmented_text: Option<String>,
    pub(super) computations: Option<Vec<augment::Computation>>,
    pub(super) filtered_count: Option<usize>,
    pub(super) detected_domain: Option<augment::Field>,

    pub(super) budget_exhausted: Option<traffic::Exhausted>,
    pub(super) token_warning: Option<traffic::Warning>,
    pub(super) tokens: traffic::Tokens,
    pub(super) session_tokens: traffic::SessionTokens,
}

impl Reply {
    /// Sets the status in place of the one that follows from confidence.
    pub(super) fn conclude(&mut self, status: Status, suggested_action: &'static str) {
        (self.status, self.suggested_action) = (Some(status), suggested_action);
    }
}
