//! Outliers by the modified z-score of Iglewicz and Hoaglin.

use schemars::JsonSchema;
use serde::Serialize;

use crate::finding::{Findings, Rule, joined};
use crate::math::stats::{MAD_PER_SIGMA, mad, median};
use crate::math::{Decimal, show};

pub(super) const OUTLIER: Rule =
    Rule::new("outlier", "Warns of values over 3.5 robust standard deviations from the median.");

/// The excess keeps a score of exactly 3.5 on the right side of float error.
const MAX_Z: f64 = 3.5 * (1.0 + 1e-12);
/// When most values are equal, this share of the median stands in for their spread.
const SPREAD_OF_EQUALS: f64 = 0.05;

#[derive(Serialize, JsonSchema)]
pub(super) struct Outlier {
    value: f64,
    z_score: f64,
    index: usize,
}

pub(super) fn check(numbers: &[Decimal], values: &[f64], findings: &mut Findings) -> Vec<Outlier> {
    if values.len() < 3 {
        return Vec::new();
    }
    let centre = median(values.iter().copied());
    let mut scale = mad(values, centre) / MAD_PER_SIGMA;
    if scale == 0.0 {
        let decimals = numbers.iter().map(Decimal::decimals).max().unwrap_or(0);
        scale = 10f64.powi(-decimals).max(SPREAD_OF_EQUALS * centre.abs());
    }
    let score = |(index, &value): (usize, &f64)| Outlier {
        value,
        z_score: ((value - centre) / scale).clamp(f64::MIN, f64::MAX),
        index,
    };
    let outliers =
        findings.cap("outliers", values.iter().enumerate().map(score).filter(|scored| scored.z_score.abs() > MAX_Z));
    if !outliers.is_empty() {
        let named = outliers.iter().map(|outlier| format!("{} at index {}", numbers[outlier.index], outlier.index));
        let message = format!("Far from the median of {}: {}.", show(centre), joined(named, ", "));
        findings.push(OUTLIER.warn(message, "Check for a wrong unit or a typing slip, or explain the gap."));
    }
    outliers
}
