//! JSON from a person's file, with the usual mistakes named.

use serde::de::IgnoredAny;
use serde_json::Value;

use super::files::Source;
use crate::input::json::{self, JsonError};

/// What to do about a mistake that the parser's own words would not explain.
fn advice<'a>(text: &str, error: &serde_json::Error, on_several: &'a str) -> Option<&'a str> {
    let line = text.lines().nth(error.line().saturating_sub(1)).unwrap_or_default();
    let rest = line.get(error.column().saturating_sub(1)..).unwrap_or_default();
    let values = serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>();
    Some(match rest.chars().next() {
        _ if text.trim().is_empty() => "It is empty.",
        Some('`') => "Remove the Markdown fence around it.",
        Some('/' | '#') => "JSON has no comments.",
        Some('\'' | '“' | '”') => "JSON takes only straight double quotes.",
        Some('{') if values.take(2).flatten().count() == 2 => on_several,
        _ => return None,
    })
}

/// `on_several` is the advice for a text that holds more than one value.
pub(super) fn parse(text: &str, on_several: &str) -> Result<Value, String> {
    json::parse(text.as_bytes()).map_err(|error| match &error {
        JsonError::Syntax(cause) if let Some(advice) = advice(text, cause, on_several) => format!("{error} {advice}"),
        _ => error.to_string(),
    })
}

pub(super) const ONE_VALUE: &str = "It holds several values. Give one.";

pub(super) fn read(source: &Source, on_several: &str) -> Result<Value, String> {
    let text = source.text().map_err(|error| error.to_string())?;
    parse(&text, on_several).map_err(|error| format!("{}: {error}", source.name()))
}
