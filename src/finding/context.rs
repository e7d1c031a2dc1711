//! The caller's record of earlier attempts. It shapes advice, never a verdict.

use std::collections::BTreeSet;

use serde_json::Value;
use sha2::{Digest, Sha256};

/// The `context` argument. It is never refused: a part that cannot be read counts as absent.
#[derive(Debug, Default, Clone)]
pub(crate) struct Context(Value);

/// One entry of `iteration_history`.
pub(crate) struct Iteration<'a> {
    pub blocking_issues: &'a [Value],
    pub warnings: &'a [Value],
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

impl Context {
    pub fn new(value: Value) -> Self {
        let from_text = value.as_str().and_then(|text| serde_json::from_str(text).ok());
        Self(from_text.filter(Value::is_object).unwrap_or(value))
    }

    /// The text of a context that is a plain string.
    pub fn as_text(&self) -> Option<&str> {
        self.0.as_str()
    }

    pub fn is_structured(&self) -> bool {
        self.0.is_object() || self.0.is_array()
    }

    pub fn is_used(&self) -> bool {
        match &self.0 {
            Value::Null => false,
            Value::Bool(flag) => *flag,
            Value::Number(number) => number.as_f64() != Some(0.0),
            Value::String(text) => !text.is_empty(),
            Value::Array(_) | Value::Object(_) => true,
        }
    }

    /// How often `mechanism` has blocked before.
    pub fn failures(&self, mechanism: &str) -> u32 {
        let count = &self.0["failure_counts_by_mechanism"][mechanism];
        let number = count.as_f64().or_else(|| count.as_str()?.trim().parse().ok());
        number.unwrap_or(0.0).ceil() as u32
    }

    pub fn history(&self) -> impl DoubleEndedIterator<Item = Iteration<'_>> {
        list(&self.0["iteration_history"]).iter().map(|entry| Iteration {
            blocking_issues: list(&entry["blocking_issues"]),
            warnings: list(&entry["warnings"]),
        })
    }

    /// Whether `response` is the previous response again.
    pub fn repeats(&self, response: &str) -> bool {
        fn ink(text: &str) -> impl Iterator<Item = char> {
            text.chars().filter(|c| !c.is_whitespace())
        }
        let same_text = |previous: &str| ink(previous).eq(ink(response));
        let same_hash =
            |previous: &str| previous.trim().eq_ignore_ascii_case(&format!("{:x}", Sha256::digest(response)));
        self.0["previous_response_text"].as_str().is_some_and(same_text)
            || self.0["previous_response_hash"].as_str().is_some_and(same_hash)
    }

    /// Whether the last three attempts were mostly blocked by the same mechanisms.
    pub fn keeps_failing_alike(&self) -> bool {
        fn mechanisms(iteration: Iteration<'_>) -> BTreeSet<&str> {
            let issues = iteration.blocking_issues.iter();
            issues.filter_map(|issue| issue.as_str().or(issue["mechanism"].as_str())).collect()
        }
        let last: Vec<_> = self.history().rev().take(3).map(mechanisms).collect();
        let [a, b, c] = last.as_slice() else { return false };
        let alike =
            [(a, b), (a, c), (b, c)].into_iter().filter(|(x, y)| 2 * x.intersection(y).count() > x.len().min(y.len()));
        alike.count() >= 2
    }
}
