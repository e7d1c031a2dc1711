//! Single values as clients really send them: numbers and flags in quotes, choices in any case.

use serde_json::Value;

use super::limits::TEXT_BYTES;
use super::shape::{Bounds, Shape};
use super::suggestion;
use crate::finding::quote;
use crate::math::{Decimal, DecimalError, MAX_DIGITS, MAX_EXPONENT};

pub(super) fn describe(value: &Value) -> String {
    match value {
        Value::String(text) => format!("the text {}", quote(text)),
        Value::Array(_) => "a list".into(),
        Value::Object(_) => "an object".into(),
        other => other.to_string(),
    }
}

/// Mends the form of `value`, or says what is wrong as the rest of a sentence about the field.
pub(super) fn conform(shape: &Shape, value: &mut Value, is_strict: bool) -> Result<(), String> {
    let wrong = |value: &Value| format!("is {}. Send {}.", describe(value), shape.wanted());
    match (shape, &*value) {
        (Shape::Any, _) | (Shape::Flag, Value::Bool(_)) => {}
        (Shape::Flag | Shape::Number(_) | Shape::Integer(_), Value::String(_)) if is_strict => {
            return Err(wrong(value));
        }
        (Shape::Flag, Value::String(text)) => {
            *value = text.trim().to_ascii_lowercase().parse::<bool>().map_err(|_| wrong(value))?.into();
        }
        (Shape::Number(bounds) | Shape::Integer(bounds), Value::Number(_) | Value::String(_)) => {
            let number = number(value).map_err(|problem| problem.unwrap_or_else(|| wrong(value)))?;
            if !within(number, bounds) {
                let is_share = bounds.max == Some(1.0) && (2.0..=100.0).contains(&number);
                let hint = if is_share { format!(" For {number}%, send {}.", number / 100.0) } else { String::new() };
                return Err(wrong(value) + &hint);
            }
            if matches!(shape, Shape::Integer(_)) {
                if number.fract() != 0.0 {
                    return Err(wrong(value));
                }
                *value = (number as i64).into();
            }
        }
        (Shape::Text { min, max }, Value::String(text)) => {
            if text.len() > TEXT_BYTES {
                return Err(format!("has {} bytes, and the limit is {TEXT_BYTES}. Send it in parts.", text.len()));
            }
            if let Some(max) = max.filter(|max| text.chars().nth(*max).is_some()) {
                return Err(format!("is over the limit of {max} characters. Shorten it."));
            }
            if text.encode_utf16().take(*min).count() < *min || (*min == 1 && text.trim().is_empty()) {
                return Err(wrong(value));
            }
        }
        (Shape::Choice(choices), Value::String(text)) if choices.contains(text) => {}
        (Shape::Choice(choices), Value::String(text)) => {
            let plain = text.trim().to_lowercase().replace([' ', '-'], "_");
            if is_strict || !choices.contains(&plain) {
                return Err(wrong(value) + &suggestion(text, choices.iter().map(String::as_str)));
            }
            *value = plain.into();
        }
        _ => return Err(wrong(value)),
    }
    Ok(())
}

fn within(number: f64, bounds: &Bounds) -> bool {
    bounds.min.is_none_or(|min| number >= min) && bounds.max.is_none_or(|max| number <= max)
}

/// The number in `value`. Text stays text, tidied, so that its trailing zeros and long digits survive.
fn number(value: &mut Value) -> Result<f64, Option<String>> {
    let Value::String(text) = value else { return value.as_f64().ok_or(None) };
    let mut plain = text.trim().replace('−', "-");
    let whole = plain.split('.').next().unwrap_or_default().trim_start_matches(['-', '+']);
    let groups: Vec<&str> = whole.split(',').collect();
    if let [first, rest @ ..] = groups.as_slice()
        && (1..=3).contains(&first.len())
        && !rest.is_empty()
        && rest.iter().all(|group| group.len() == 3)
        && (rest.len() > 1 || plain.contains('.'))
    {
        plain = plain.replacen(',', "", rest.len());
    }
    let problem = match Decimal::parse(&plain) {
        Ok(decimal) => {
            *text = plain;
            return Ok(decimal.float());
        }
        Err(DecimalError::TooManyDigits) => format!("has over {MAX_DIGITS} digits, which is the limit. Round it."),
        Err(DecimalError::OutOfRange) => {
            format!("is {}, outside the limit of 1e±{MAX_EXPONENT}. Use another unit.", quote(text))
        }
        Err(DecimalError::NotANumber) if Decimal::parse(&plain.replacen(',', ".", 1)).is_ok() => format!(
            "is {}, whose comma could mark thousands or decimals. Send a number with no comma, such as 1200 or 1.2.",
            quote(text)
        ),
        Err(DecimalError::NotANumber) => return Err(None),
    };
    Err(Some(problem))
}
