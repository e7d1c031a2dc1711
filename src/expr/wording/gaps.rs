//! Whether another figure in the text accounts for the gap between a result and its calculation.

use crate::expr::amount::Amount;
use crate::expr::value::Value;
use crate::math::ExactExt;
use crate::text::{Token, Tokens};

/// The amounts in `tokens` that could go into a calculation.
pub(in crate::expr) fn figures(tokens: &[Token<'_>]) -> Vec<Amount> {
    let mut found = super::amounts(tokens);
    found.retain(|amount| !tokens.is_at(amount.tokens.end, "nines"));
    found
}

/// Whether `claim` is one of the `readings`, in its scale, once `other` is added, taken off or multiplied in.
pub(in crate::expr) fn closes_gap(other: &Amount, claim: &Amount, readings: &[Value]) -> bool {
    // Only an exact fit is evidence: with slack, some figure always fits.
    let exact = Amount { is_approximate: false, ..claim.clone() };
    let figure = Value::from(other.value().exact.magnitude());
    readings.iter().map(|reading| Value::from(reading.exact.clone())).any(|reading| {
        let fits = |part: Value| exact.shows(&reading.plus(&part)) || exact.shows(&reading.minus(&part));
        other.is_like(claim) && fits(claim.express(&figure))
            || other.is_percent && !claim.is_percent && fits(reading.times(&figure))
            || other.is_count() && exact.shows(&reading.times(&figure))
    })
}
