//! Whether a step's wording settles the hypothesis of its branch.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::Serialize;

use super::session::{Branch, Step};
use crate::finding::excerpt;
use crate::text::{Document, Phrases, Token, is_negated, terms, tokenize};

static REFUTES: Phrases = Phrases::new(
    "refute+|disprove+|disproven|falsify+|reject+|contradict+|counterexample, rule+ ?it|this out, is|was|proved|proves ?clearly false|wrong|incorrect, hypothesis fail+",
);
static UNSURE: Phrases = Phrases::new(
    "inconclusive|unclear|ambiguous|undetermined|uncertain, cannot|can't tell|determine|say|decide, need+ more, not enough, insufficient evidence|data",
);
static PROVES: Phrases = Phrases::new("confirm+|verify+|validate+|proven|proves|proved|qed");
static HOLDS: Phrases =
    Phrases::new("holds|hold, is|was ?not ?indeed true|correct|right, isn't|wasn't true|correct|right");
static SUPPOSES: Phrases =
    Phrases::new("if|whether|suppose|would|will|might|let's, to confirm|verify|validate|refute|disprove|rule|reject");

#[derive(Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Outcome {
    Refuted,
    Inconclusive,
    Confirmed,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Resolution {
    resolved: bool,
    outcome: Option<Outcome>,
    confidence: f64,
    resolved_at_step: Option<usize>,
    /// The sentence that settled it.
    evidence: Option<String>,
    hypothesis: String,
    success_criteria: Option<String>,
    suggestion: &'static str,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Merge {
    should_merge: bool,
    from_branch: String,
    confirmed_hypothesis: String,
    key_findings: Option<String>,
    nudge: &'static str,
}

fn outcome(tokens: &[Token<'_>]) -> Option<Outcome> {
    let is_denied = |words: &Phrases| words.find_all(tokens).any(|found| is_negated(tokens, found.end - 1));
    if REFUTES.affirmed(tokens) || is_denied(&HOLDS) {
        Some(Outcome::Refuted)
    } else if UNSURE.any(tokens) || is_denied(&PROVES) {
        Some(Outcome::Inconclusive)
    } else {
        (PROVES.any(tokens) || HOLDS.any(tokens)).then_some(Outcome::Confirmed)
    }
}

pub(super) fn resolve(branch: &Branch, step: &Step) -> (Option<Resolution>, Option<Merge>) {
    let Some(hypothesis) = branch.hypothesis.clone() else { return (None, None) };
    let document = Document::parse(&step.thought);
    let stated = document.sentences().filter(|sentence| !sentence.is_question() && !SUPPOSES.any(sentence.tokens));
    let found = stated
        .filter_map(|sentence| Some((outcome(sentence.tokens)?, sentence.tokens)))
        .min_by_key(|(outcome, _)| *outcome as u8);
    let (outcome, evidence) = found.map(|(outcome, tokens)| (outcome, excerpt(document.written(tokens)))).unzip();
    let criteria: BTreeSet<String> = terms(&tokenize(branch.success_criteria.as_deref().unwrap_or_default())).collect();
    let met = criteria.intersection(&terms(&document.tokens).collect()).count();
    let meets_criteria = met > 0 && 2 * met >= criteria.len();
    let (confidence, suggestion) = match outcome {
        Some(Outcome::Refuted) => (0.9, "Leave this branch, and try another hypothesis."),
        Some(Outcome::Inconclusive) => (0.7, "Find a test that tells the two cases apart."),
        Some(Outcome::Confirmed) => {
            (if meets_criteria { 0.95 } else { 0.85 }, "Carry the finding back to the main branch.")
        }
        None if meets_criteria => (0.6, "The success criteria are touched on. Say whether they are met."),
        None => (0.0, "Keep testing the hypothesis."),
    };
    let merge = (outcome == Some(Outcome::Confirmed)).then(|| Merge {
        should_merge: true,
        from_branch: branch.id.clone(),
        confirmed_hypothesis: hypothesis.clone(),
        key_findings: evidence.clone(),
        nudge: "Add a step without branch_id that states the finding.",
    });
    let (resolved, success_criteria) = (outcome.is_some(), branch.success_criteria.clone());
    let resolved_at_step = resolved.then_some(step.number);
    (
        Some(Resolution {
            resolved,
            outcome,
            confidence,
            resolved_at_step,
            evidence,
            hypothesis,
            success_criteria,
            suggestion,
        }),
        merge,
    )
}
