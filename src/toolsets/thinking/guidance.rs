//! How many steps a question is likely to need. A rough guess from its words.

use schemars::JsonSchema;
use serde::Serialize;

use crate::text::{Phrases, Token, tokenize};

static TASKS: [(Phrases, f64); 4] = [
    (Phrases::new("prove+|proof|derive+|disprove"), 0.8),
    (Phrases::new("design+|optimi*|architect+|construct|devise"), 0.65),
    (Phrases::new("why|explain|analy*|compare|evaluate|debug|diagnose|justify"), 0.5),
    (Phrases::new("how|calculate|compute|solve|find|estimate|should|determine"), 0.35),
];
const PLAIN_TASK: f64 = 0.2;
static SUBJECTS: [(Phrases, f64); 2] = [
    (
        Phrases::new(
            "quantum|cryptograph*|consensus|distributed|undecidab*|conjecture|topolog*|np|byzantine, lock free",
        ),
        1.25,
    ),
    (Phrases::new("probability|algorithm+|concurren*|integral|calculus|theorem|statistic*|paradox|recursi*"), 1.1),
];
static INTENSIFIERS: Phrases = Phrases::new(
    "rigorous*|formal*|optimal*|general|exhaustive*|tradeoff+, trade off+, step by step, in detail, edge case+",
);
const INTENSIFIER: f64 = 1.1;
/// The score that each tier stays under, and its steps.
const TIERS: [(f64, &str, usize); 4] =
    [(0.3, "Low", 1), (0.5, "Moderate", 2), (0.72, "High", 4), (0.85, "Very Hard", 6)];
const TOP_TIER: (&str, usize) = ("Almost Impossible", 8);

#[derive(Serialize, JsonSchema)]
pub(super) struct Guidance {
    complexity_tier: &'static str,
    recommended_steps: usize,
    current_steps: usize,
    needs_more_steps: bool,
    nudge: Option<String>,
}

fn weight(table: &[(Phrases, f64)], tokens: &[Token<'_>]) -> Option<f64> {
    table.iter().find(|(words, _)| words.any(tokens)).map(|(_, weight)| *weight)
}

/// For the first step.
pub(super) fn of(question: &str) -> Guidance {
    let tokens = tokenize(question);
    let intensity = INTENSIFIER.powi(INTENSIFIERS.find_all(&tokens).take(3).count() as i32);
    let score = weight(&TASKS, &tokens).unwrap_or(PLAIN_TASK) * weight(&SUBJECTS, &tokens).unwrap_or(1.0) * intensity;
    let (complexity_tier, steps) =
        TIERS.iter().find(|(under, ..)| score < *under).map_or(TOP_TIER, |(_, tier, steps)| (*tier, *steps));
    let nudge =
        (steps > 2).then(|| format!("This looks like a hard question. Allow about {steps} steps before you conclude."));
    Guidance { complexity_tier, recommended_steps: steps, current_steps: 1, needs_more_steps: steps > 1, nudge }
}
