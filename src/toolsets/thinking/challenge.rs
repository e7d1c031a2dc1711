//! Questions that test a chain's conclusions.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::finding::{counted, excerpt, quote};
use crate::math::{round, show};
use crate::text::{Document, Phrases, Token, Tokens, is_negated, terms};

static CONCLUDES: Phrases = Phrases::new(
    "therefore|thus|hence|consequently|conclude+|conclusion|clearly|obviously, , so, it follows, this|which means|shows|proves|implies, the answer|result is",
);
static ABSOLUTE: Phrases = Phrases::new(
    "always|never|all|none|every|everyone|everything|nobody|nothing|must|cannot|impossible|certainly|definitely|guaranteed",
);
const MOST_CLAIMS: usize = 5;

#[derive(Clone, Copy, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum Kind {
    All,
    AssumptionInversion,
    EdgeCase,
    PremiseCheck,
    SteelmanCounter,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Severity {
    Low,
    Medium,
    High,
}

#[derive(Serialize, JsonSchema)]
struct Challenge {
    r#type: Kind,
    original_claim: String,
    challenge: String,
    severity: Severity,
    suggested_response: &'static str,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Outcome {
    challenges_generated: usize,
    /// Null when there is no claim to challenge.
    overall_robustness: Option<f64>,
    summary: String,
    challenges: Vec<Challenge>,
}

impl Outcome {
    pub fn is_grave(&self) -> bool {
        self.challenges.iter().any(|challenge| challenge.severity == Severity::High)
    }
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Suggestion {
    should_challenge: bool,
    reason: &'static str,
    suggested_type: Kind,
    nudge: &'static str,
}

pub(super) fn suggest(chain_confidence: f64, step: usize, is_verified: bool) -> Option<Suggestion> {
    let (reason, suggested_type) = match chain_confidence {
        confidence if confidence > 0.95 => ("Confidence is very high.", Kind::All),
        confidence if confidence > 0.9 && step <= 2 && !is_verified => {
            ("Confidence is high, early and unverified.", Kind::PremiseCheck)
        }
        _ => return None,
    };
    Some(Suggestion { should_challenge: true, reason, suggested_type, nudge: "Call challenge before you conclude." })
}

/// The P of "if P then Q" or "if P, Q".
fn premise<'t>(tokens: &'t [Token<'t>]) -> Option<&'t [Token<'t>]> {
    let rest = &tokens[tokens.iter().position(|token| token.is("if"))? + 1..];
    Some(rest.split(|token| token.is("then|,|.")).next()?).filter(|premise| !premise.is_empty())
}

fn challenges(claim: &str, tokens: &[Token<'_>], support: &BTreeSet<String>, is_last: bool) -> Vec<Challenge> {
    let new = |kind: Kind, severity: Severity, challenge: String, suggested_response: &'static str| Challenge {
        r#type: kind,
        original_claim: excerpt(claim),
        challenge,
        severity,
        suggested_response,
    };
    let absolutes: BTreeSet<&str> = ABSOLUTE
        .find_all(tokens)
        .filter(|found| !is_negated(tokens, found.start))
        .map(|found| tokens[found.start].text())
        .collect();
    let inverted =
        absolutes.iter().map(|word| format!("The claim says {}. What if there is one exception?", quote(word)));
    let mut all: Vec<Challenge> = inverted
        .map(|text| {
            new(Kind::AssumptionInversion, Severity::Medium, text, "Show that there is none, or narrow the claim.")
        })
        .collect();
    all.extend(tokens.iter().find_map(Token::decimal).map(|number| {
        let number = number.float();
        let mut cases: Vec<String> = Vec::new();
        for case in [0.0, -1.0, 1.0, number - 1.0, number + 1.0, -number].map(show) {
            cases.extend((!cases.contains(&case) && case != show(number)).then_some(case));
        }
        new(
            Kind::EdgeCase,
            Severity::Low,
            format!("Does it hold with {} in place of {}?", cases.join(", "), show(number)),
            "Try each value, or state the range.",
        )
    }));
    all.extend(premise(tokens).and_then(|premise| {
        let words: BTreeSet<String> = terms(premise).collect();
        let text = premise.iter().map(|token| token.raw).collect::<Vec<_>>().join(" ");
        (2 * words.intersection(support).count() < words.len()).then(|| {
            new(
                Kind::PremiseCheck,
                Severity::High,
                format!("Nothing in the chain establishes that {}.", quote(&text)),
                "Add a step that supports the premise.",
            )
        })
    }));
    all.extend(is_last.then(|| {
        new(
            Kind::SteelmanCounter,
            Severity::Medium,
            "What is the best case against this claim?".into(),
            "State the strongest objection, and answer it.",
        )
    }));
    all
}

pub(super) fn run(thoughts: &[&str], target: Option<&str>, kind: Option<Kind>) -> Outcome {
    let chain: Vec<Document<'_>> = thoughts.iter().map(|thought| Document::parse(thought)).collect();
    let target = target.map(Document::parse);
    let sentences = || chain.iter().flat_map(|document| document.sentences().map(move |sentence| (document, sentence)));
    // A conditional supports neither its own premise nor another's.
    let support: BTreeSet<String> = sentences()
        .filter(|(_, sentence)| !sentence.tokens.has("if"))
        .flat_map(|(_, sentence)| terms(sentence.tokens))
        .collect();
    let is_claim = |tokens: &[Token<'_>]| {
        CONCLUDES.any(tokens) || tokens.is_at(0, "so") || (tokens.has("if") && tokens.has("then"))
    };
    let mut claims: Vec<(&str, &[Token<'_>])> = match &target {
        Some(target) => vec![(target.source, &target.tokens)],
        None => sentences()
            .filter(|(_, sentence)| is_claim(sentence.tokens) && !sentence.is_question())
            .map(|(document, sentence)| (document.written(sentence.tokens), sentence.tokens))
            .collect(),
    };
    claims.drain(..claims.len().saturating_sub(MOST_CLAIMS));
    let all = claims
        .iter()
        .enumerate()
        .flat_map(|(index, (claim, tokens))| challenges(claim, tokens, &support, index + 1 == claims.len()));
    let challenges: Vec<Challenge> =
        all.filter(|challenge| kind.is_none_or(|kind| kind == Kind::All || kind == challenge.r#type)).collect();
    let cost = |challenge: &Challenge| match challenge.severity {
        Severity::Low => 0.1,
        Severity::Medium => 0.25,
        Severity::High => 0.5,
    };
    let summary = match claims.len() {
        0 => "No claim was found, so nothing was challenged. Send target_claim, or a step that draws a conclusion."
            .to_owned(),
        count => format!(
            "{} for {}. They follow its wording, and do not show that it is wrong.",
            counted(challenges.len(), "challenge"),
            counted(count, "claim")
        ),
    };
    let overall_robustness =
        (!claims.is_empty()).then(|| round((1.0 - challenges.iter().map(cost).sum::<f64>()).max(0.0), 2));
    Outcome { challenges_generated: challenges.len(), overall_robustness, summary, challenges }
}
