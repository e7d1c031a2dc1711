//! Counts tokens: those that calls and results take, and those that a session stores.

use schemars::JsonSchema;
use serde::Serialize;

use crate::finding::to_json;
use crate::toolsets::action::Scope;

const USUAL_BUDGET: usize = 3_000;
/// The share of the budget, in percent, from which compression is suggested.
const SUGGEST_FROM: usize = 60;

#[derive(Default, Clone, Copy, Serialize, JsonSchema)]
pub(super) struct Tokens {
    input_tokens: usize,
    output_tokens: usize,
    total_tokens: usize,
}

impl Tokens {
    pub fn of(scope: &Scope<'_>, result: &impl Serialize) -> Self {
        let tokens = |chars: usize| (chars as f64 / scope.state.settings.chars_per_token).ceil() as usize;
        let (input_tokens, output_tokens) = (tokens(scope.argument_chars), tokens(to_json(result).chars().count()));
        Self { input_tokens, output_tokens, total_tokens: input_tokens + output_tokens }
    }
}

/// A result with the count of its traffic.
#[derive(Serialize, JsonSchema)]
pub(super) struct Metered<T> {
    #[serde(flatten)]
    result: T,
    tokens: Tokens,
}

impl<T: Serialize> Metered<T> {
    pub fn new(scope: &Scope<'_>, result: T) -> Self {
        Self { tokens: Tokens::of(scope, &result), result }
    }
}

#[derive(Default, Clone, Copy, Serialize, JsonSchema)]
pub(super) struct SessionTokens {
    total_input: usize,
    total_output: usize,
    total: usize,
    operations: usize,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Warning {
    threshold: usize,
    current: usize,
    exceeded_by: usize,
    message: String,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Exhausted {
    limit: usize,
    current: usize,
    exceeded_by: usize,
    message: String,
    recommendation: &'static str,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Usage {
    total: usize,
    budget: usize,
    exceeded: bool,
    auto_compressed: bool,
    budget_percent: usize,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Suggestion {
    should_compress: bool,
    current_tokens: usize,
    budget: usize,
    percent_used: usize,
    nudge: &'static str,
}

#[derive(Default, Clone, Copy, Serialize, JsonSchema)]
pub(super) struct Savings {
    pub total_bytes_saved: usize,
    pub steps_compressed: usize,
    pub tokens: SavedTokens,
}

#[derive(Default, Clone, Copy, Serialize, JsonSchema)]
pub(super) struct SavedTokens {
    pub original: usize,
    pub compressed: usize,
    pub saved: usize,
}

/// A session's limits, which stay until a call changes them, and what it has used.
#[derive(Default)]
pub(super) struct Budget {
    pub stored_limit: Option<usize>,
    pub warn_at: Option<usize>,
    pub hard_limit: Option<usize>,
    pub savings: Savings,
    spent: SessionTokens,
}

impl Budget {
    pub fn spend(&mut self, tokens: Tokens) -> SessionTokens {
        self.spent.total_input += tokens.input_tokens;
        self.spent.total_output += tokens.output_tokens;
        self.spent.total += tokens.total_tokens;
        self.spent.operations += 1;
        self.spent
    }

    pub fn warning(&self) -> Option<Warning> {
        let (current, threshold) = (self.spent.total, self.warn_at?);
        let message = format!(
            "This session has used {current} tokens, over the warning level of {threshold}. Consider completing it."
        );
        Some(Warning {
            threshold,
            current,
            exceeded_by: current.checked_sub(threshold).filter(|over| *over > 0)?,
            message,
        })
    }

    pub fn exhausted(&self) -> Option<Exhausted> {
        let (current, limit) = (self.spent.total, self.hard_limit?);
        Some(Exhausted {
            limit,
            current,
            exceeded_by: current.checked_sub(limit)?,
            message: format!(
                "This session has used {current} tokens, and its hard limit is {limit}, so nothing was done."
            ),
            recommendation: "Call complete or navigate, which always run, or send a higher hard_limit_tokens.",
        })
    }

    pub fn is_full(&self, stored: usize) -> bool {
        stored >= self.stored_limit.unwrap_or(USUAL_BUDGET)
    }

    pub fn usage(&self, total: usize, auto_compressed: bool) -> (Usage, Option<Suggestion>) {
        let budget = self.stored_limit.unwrap_or(USUAL_BUDGET);
        let percent = total * 100 / budget.max(1);
        let suggestion = (percent >= SUGGEST_FROM && !auto_compressed).then_some(Suggestion {
            should_compress: true,
            current_tokens: total,
            budget,
            percent_used: percent,
            nudge: "Keep steps short, or send compress: true. Once the budget is reached, new steps are compressed anyway.",
        });
        (Usage { total, budget, exceeded: total > budget, auto_compressed, budget_percent: percent }, suggestion)
    }
}
