//! The one revision: asking for it, and judging what comes back against the draft.

use serde::Serialize;

use super::critique::{CROSS_TOOL, Caps, Critique, ENVELOPE, FORMAT, Failing, MAX_WORDS, ROUTING, Source};
use super::envelope::{Envelope, PriorFailure, ReviewContext};
use super::invariants::Violation;
use super::route::EXECUTION_ERROR;
use super::{Route, Settings};
use crate::checks::reasoning::CYCLE;
use crate::text::tokens_in;

/// Stands where a mechanism would, before a fault in a contract.
const SCHEMA: &str = "schema";

/// The bloat breaker: a revision may not grow past both a ratio and a floor.
#[derive(Debug, Clone)]
pub(crate) struct Bloat {
    /// Overrides the size in the envelope.
    pub previous_tokens: Option<usize>,
    pub ratio: f64,
    pub floor_tokens: usize,
}

impl Default for Bloat {
    fn default() -> Self {
        Self { previous_tokens: None, ratio: 1.2, floor_tokens: 250 }
    }
}

/// The mechanism that an issue of ours starts with. A caller's own wording has none.
fn mechanism(issue: &str) -> Option<&str> {
    let name = issue.split(": ").next()?;
    name.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_').then_some(name)
}

impl Bloat {
    pub(super) fn caps(&self) -> Caps {
        Caps { max_words: MAX_WORDS, max_bloat_ratio: self.ratio }
    }

    pub(super) fn breach(&self, envelope: &Envelope, family_is_capped: bool) -> Option<Failing> {
        let context = &envelope.review_context;
        let previous =
            self.previous_tokens.or(context.previous_answer_tokens).filter(|_| context.iteration_number > 1)?;
        let (size, words) = (tokens_in(&envelope.answer_text), envelope.answer_text.split_whitespace().count());
        let mut issues = context.prior_failures.iter().flat_map(|failure| &failure.blocking_issues);
        let was_capped = family_is_capped || issues.any(|issue| mechanism(issue) == Some(CYCLE.name));
        let issue = if size > self.floor_tokens && size as f64 > self.ratio * previous as f64 + 1e-9 {
            format!("The revision has {size} tokens, over {} times the draft's {previous}.", self.ratio)
        } else if was_capped && words > MAX_WORDS {
            format!("The revision has {words} words, and was capped at {MAX_WORDS}.")
        } else {
            return None;
        };
        Some(Failing::new(
            "__revision__",
            Source::CalibrationPolicy,
            "revision_bloat",
            &issue,
            "Repair the draft without adding to it.",
        ))
    }
}

#[derive(Serialize)]
pub(super) struct Regression {
    tool: &'static str,
    mechanism: &'static str,
    description: String,
}

/// The blocking findings that the draft did not have.
pub(super) fn regressions(context: &ReviewContext, routes: &[Route], violations: &[Violation]) -> Vec<Regression> {
    // Nothing is known about a draft, or a contract of it, that was not checked.
    let was_checked =
        context.prior_failures.iter().any(|failure| ![ENVELOPE, ROUTING].contains(&failure.tool.as_str()));
    if context.iteration_number < 2 || !was_checked {
        return Vec::new();
    }
    let is_new = |tool: &str, rule: &str| {
        let mut issues = context
            .prior_failures
            .iter()
            .filter(|failure| failure.tool == tool)
            .flat_map(|failure| &failure.blocking_issues);
        issues.all(|issue| mechanism(issue).is_some_and(|name| ![rule, SCHEMA, EXECUTION_ERROR].contains(&name)))
    };
    let found = routes.iter().flat_map(|route| {
        let blocking = route.findings.iter().filter(|finding| finding.blocks());
        blocking.map(|finding| (route.tool, finding.rule.name, &finding.message))
    });
    // The invariant of a contract that was run is among its route's findings already.
    let unrouted = violations
        .iter()
        .filter(|violation| routes.iter().all(|route| route.tool != violation.tool) && is_new(violation.tool, SCHEMA))
        .map(|violation| (CROSS_TOOL, violation.invariant_id, &violation.description));
    found
        .chain(unrouted)
        .filter(|(tool, mechanism, _)| is_new(tool, mechanism))
        .map(|(tool, mechanism, description)| Regression { tool, mechanism, description: description.clone() })
        .collect()
}

#[derive(Serialize)]
pub(super) struct Request {
    strategy: &'static str,
    safer_revision_target: String,
    #[serde(flatten)]
    caps: Option<Caps>,
    next_review_context: ReviewContext,
    #[serde(skip_serializing_if = "Option::is_none")]
    locked_prompt_family: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    locked_profile_id: Option<String>,
    pub prompt: String,
}

fn issues(failing: &Failing) -> Vec<String> {
    let labelled =
        |label: &str, texts: &[String]| texts.iter().map(|text| format!("{label}: {text}")).collect::<Vec<_>>();
    [
        failing.blocking_issues.clone(),
        labelled(SCHEMA, &failing.contract_failures),
        labelled("warning", &failing.warnings),
    ]
    .concat()
}

impl Request {
    pub fn new(critique: &Critique, envelope: &Envelope, settings: &Settings) -> Self {
        let by_tool = |texts: fn(&Failing) -> Vec<String>| {
            let lines = critique
                .failing_routes
                .iter()
                .flat_map(|failing| texts(failing).into_iter().map(|text| format!("- {}: {text}", failing.tool)));
            lines.collect::<Vec<_>>().join("\n")
        };
        let length = critique.caps.map_or_else(
            || "Keep it about as long as it was.".to_owned(),
            |caps| format!("Use at most {} words.", caps.max_words),
        );
        let prompt = format!(
            "Revise your answer. You have one attempt. Narrow or drop what you cannot support. {length}\n\n\
             Target: {}\n\nDirectives:\n{}\n\nFindings:\n{}\n\n{FORMAT}\n\nYour previous answer:\n{}",
            critique.safer_revision_target,
            by_tool(|failing| failing.structural_directives.clone()),
            by_tool(issues),
            envelope.answer_text,
        );
        let prior = |failing: &Failing| PriorFailure {
            tool: failing.tool.to_owned(),
            failure_type: <&str>::from(failing.failure_source).to_owned(),
            blocking_issues: issues(failing),
        };
        Self {
            strategy: "bounded_single_revision",
            safer_revision_target: critique.safer_revision_target.clone(),
            caps: critique.caps,
            next_review_context: ReviewContext {
                iteration_number: envelope.review_context.iteration_number + 1,
                prior_failures: critique.failing_routes.iter().map(prior).collect(),
                previous_answer_tokens: Some(tokens_in(&envelope.answer_text)),
            },
            locked_prompt_family: settings.calibration.as_ref().map(|calibration| calibration.prompt_family.clone()),
            locked_profile_id: settings.calibration.as_ref().map(|calibration| calibration.profile_id.clone()),
            prompt,
        }
    }
}
