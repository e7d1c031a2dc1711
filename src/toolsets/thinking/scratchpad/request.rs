//! The arguments of `scratchpad`: one flat object, since some clients refuse a choice of shapes.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::finding::Faults;
use crate::input::limits::{NAME_CHARS, NOTE_CHARS, NOTE_ITEMS, THOUGHT_CHARS};
use crate::math::Decimal;
use crate::text::tokens_in;
use crate::toolsets::given;
use crate::toolsets::thinking::challenge;
use crate::toolsets::thinking::session::Purpose;
use crate::toolsets::thinking::verify::Domain;

#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize, Serialize, JsonSchema, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub(super) enum Operation {
    #[default]
    Step,
    Navigate,
    Branch,
    Revise,
    Override,
    Complete,
    SpotCheck,
    Challenge,
    Hint,
    Mistakes,
    Augment,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum View {
    #[default]
    History,
    Branches,
    Step,
    Path,
}

#[derive(Deserialize, JsonSchema)]
pub(in crate::toolsets::thinking) struct Request {
    pub(super) operation: Operation,
    /// From an earlier result. Leave it out to start.
    #[schemars(length(max = NAME_CHARS))]
    pub(super) session_id: Option<String>,
    /// Default main.
    #[schemars(length(max = NAME_CHARS))]
    pub(super) branch_id: Option<String>,
    /// Needed by step, branch and revise.
    #[schemars(length(max = THOUGHT_CHARS))]
    pub(super) thought: Option<String>,
    /// The problem, as it was asked. Send it with the first step only. Needed by spot_check.
    #[schemars(length(max = THOUGHT_CHARS))]
    pub(super) question: Option<String>,
    pub(super) purpose: Option<Purpose>,
    #[schemars(length(max = NOTE_CHARS))]
    pub(super) outcome: Option<String>,
    #[schemars(range(min = 0, max = 1))]
    pub(super) confidence: Option<Decimal>,
    /// Background to the thought.
    #[schemars(length(max = THOUGHT_CHARS))]
    pub(super) context: Option<String>,
    #[schemars(length(max = NOTE_ITEMS), inner(length(max = NOTE_CHARS)))]
    pub(super) preconditions: Option<Vec<String>>,
    /// Default: false for steps 1 to 3, else true.
    pub(super) verify: Option<bool>,
    /// Default: told from the thought.
    pub(super) domain: Option<Domain>,
    /// Solve the thought as a small problem.
    pub(super) local_compute: Option<bool>,
    /// Work out the thought's calculations. Default true.
    pub(super) augment_compute: Option<bool>,
    /// Store the thought compressed.
    pub(super) compress: Option<bool>,
    #[schemars(length(max = NOTE_CHARS))]
    pub(super) compression_query: Option<String>,
    /// Refuse a longer thought, unless force_large.
    #[schemars(range(min = 10))]
    pub(super) max_step_tokens: Option<usize>,
    pub(super) force_large: Option<bool>,
    /// For navigate. Default history.
    pub(super) view: Option<View>,
    /// Needed by the views step and path.
    #[schemars(range(min = 1))]
    pub(super) step_id: Option<usize>,
    /// Steps of history. Default 10.
    #[schemars(range(min = 1, max = 50))]
    pub(super) limit: Option<usize>,
    /// For branch. Default: the latest.
    #[schemars(range(min = 1))]
    pub(super) from_step: Option<usize>,
    #[schemars(length(max = NAME_CHARS))]
    pub(super) branch_name: Option<String>,
    #[schemars(length(max = NOTE_CHARS))]
    pub(super) hypothesis: Option<String>,
    #[schemars(length(max = NOTE_CHARS))]
    pub(super) success_criteria: Option<String>,
    /// Needed by revise.
    #[schemars(range(min = 1))]
    pub(super) target_step: Option<usize>,
    /// For revise. Needed by override.
    #[schemars(length(max = NOTE_CHARS))]
    pub(super) reason: Option<String>,
    /// Needed by override.
    #[schemars(range(min = 1))]
    pub(super) failed_step: Option<usize>,
    /// For override: you accept that the step failed.
    pub(super) acknowledge: Option<bool>,
    /// For complete.
    #[schemars(length(max = THOUGHT_CHARS))]
    pub(super) summary: Option<String>,
    /// For complete, which checks it against the question.
    #[schemars(length(max = THOUGHT_CHARS))]
    pub(super) final_answer: Option<String>,
    /// Needed by spot_check.
    #[schemars(length(max = THOUGHT_CHARS))]
    pub(super) answer: Option<String>,
    /// For challenge. Default: the chain's conclusions.
    #[schemars(length(max = NOTE_CHARS))]
    pub(super) target_claim: Option<String>,
    pub(super) challenge_type: Option<challenge::Kind>,
    /// For hint. Leave it out to continue the last.
    #[schemars(length(max = NOTE_CHARS))]
    pub(super) expression: Option<String>,
    /// Hints to show. Default: one more.
    #[schemars(range(min = 1))]
    pub(super) reveal_count: Option<usize>,
    /// False shows only the newest hint.
    pub(super) cumulative: Option<bool>,
    /// Start the hints again.
    pub(super) reset: Option<bool>,
    /// Needed by mistakes and augment.
    #[schemars(length(max = THOUGHT_CHARS))]
    pub(super) text: Option<String>,
    /// For augment: what the text is about.
    #[schemars(length(max = THOUGHT_CHARS))]
    pub(super) system_context: Option<String>,
    pub(super) store_as_step: Option<bool>,
    /// Default 0.8. It and the three limits stay with the session.
    #[schemars(range(min = 0, max = 1))]
    pub(super) confidence_threshold: Option<Decimal>,
    /// Stored tokens before steps are compressed. Default 3000.
    #[schemars(range(min = 100))]
    pub(super) token_budget: Option<usize>,
    #[schemars(range(min = 100))]
    pub(super) warn_at_tokens: Option<usize>,
    #[schemars(range(min = 100))]
    pub(super) hard_limit_tokens: Option<usize>,
}

impl Request {
    /// Notes what its operation needs and has not been given.
    pub(super) fn check(&self, faults: &mut Faults) {
        let operation = self.operation;
        let mut need = |name: &str, is_there: bool, wanted: &str| {
            if !is_there {
                faults
                    .add(format!("/{name}"), format!("`{name}` is missing, and {operation} needs it. Send {wanted}."));
            }
        };
        let has = |text: &Option<String>| given(text).is_some();
        if matches!(operation, Operation::Step | Operation::Branch | Operation::Revise) {
            need("thought", has(&self.thought), "the text of the step");
        }
        match operation {
            Operation::Revise => need("target_step", self.target_step.is_some(), "the number of the step to replace"),
            Operation::Override => {
                need("failed_step", self.failed_step.is_some(), "the number of the step that failed");
                need("reason", has(&self.reason), "why the step should stand although it failed");
            }
            Operation::SpotCheck => {
                need("question", has(&self.question), "the question as it was asked");
                need("answer", has(&self.answer), "the answer to check");
            }
            Operation::Mistakes | Operation::Augment => need("text", has(&self.text), "the text to read"),
            Operation::Navigate if matches!(self.view, Some(View::Step | View::Path)) => {
                need("step_id", self.step_id.is_some(), "the number of the step to show");
            }
            _ => {}
        }
        if operation == Operation::Override && self.acknowledge == Some(false) {
            faults.add("/acknowledge", "`acknowledge` is false. Send true to keep the failed step, or revise it.");
        }
        let size = self.thought.as_deref().map_or(0, tokens_in);
        if let Some(most) = self.max_step_tokens.filter(|most| size > *most && self.force_large != Some(true)) {
            let advice = "Split it into steps, or send force_large: true.";
            faults.add("/thought", format!("`thought` has {size} tokens, and max_step_tokens is {most}. {advice}"));
        }
    }
}
