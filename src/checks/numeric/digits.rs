//! Tests on the digits of many measurements. Each runs only where its premise holds.

use statrs::distribution::{ChiSquared, ContinuousCDF};

use crate::math::Decimal;

pub(super) const ENOUGH_VALUES: usize = 100;

/// Pearson's test of `counts` against the `expected` share of each.
fn p_value(counts: &[usize], expected: impl Fn(usize) -> f64) -> Option<f64> {
    let total = counts.iter().sum::<usize>() as f64;
    let term =
        |(digit, &count): (usize, &usize)| (count as f64 - total * expected(digit)).powi(2) / (total * expected(digit));
    Some(ChiSquared::new((counts.len() - 1) as f64).ok()?.sf(counts.iter().enumerate().map(term).sum()))
}

/// Last digits are uniform when values have three or more digits, one precision, and a spread of many units.
pub(super) fn last_digit_p(numbers: &[Decimal], sorted: &[f64]) -> Option<f64> {
    /// Past this a float's digits are an artefact of printing.
    const MAX_DECIMALS: i32 = 9;
    const SPREAD_UNITS: f64 = 20.0;
    let decimals = numbers.iter().map(Decimal::decimals).max().filter(|decimals| *decimals <= MAX_DECIMALS)?;
    // JSON drops trailing zeros, which a tenth of the values have. Far more means mixed precision.
    if 2 * numbers.iter().filter(|number| number.decimals() == decimals).count() < numbers.len() {
        return None;
    }
    let mut units: Vec<u64> = numbers
        .iter()
        .map(|number| i64::try_from(number.units_at(decimals)).ok().map(i64::unsigned_abs))
        .collect::<Option<_>>()?;
    let mut unit = 10f64.powi(-decimals);
    while units.iter().all(|value| value % 10 == 0) && units.iter().any(|value| *value > 0) {
        units.iter_mut().for_each(|value| *value /= 10);
        unit *= 10.0;
    }
    units.retain(|value| *value >= 100);
    let spread = (sorted[sorted.len() * 9 / 10] - sorted[sorted.len() / 10]) / unit;
    if 10 * units.len() < 9 * numbers.len() || spread < SPREAD_UNITS {
        return None;
    }
    let mut counts = [0; 10];
    units.iter().for_each(|value| counts[(value % 10) as usize] += 1);
    p_value(&counts, |_| 0.1)
}

/// First digits follow Benford's law when values span three orders of magnitude, and not by a few outliers alone.
pub(super) fn benford_p(sorted: &[f64]) -> Option<f64> {
    let positive = &sorted[sorted.partition_point(|value| *value <= 0.0)..];
    let count = positive.len();
    if count < ENOUGH_VALUES
        || positive[count - 1] < 1_000.0 * positive[0]
        || positive[count * 19 / 20] < 10.0 * positive[count / 20]
    {
        return None;
    }
    let mut counts = [0; 9];
    for value in positive {
        // The nudge keeps 300 from reading as 2.999….
        let digit = 10f64.powf((value.log10() + 1e-12).rem_euclid(1.0)) as usize;
        counts[digit.clamp(1, 9) - 1] += 1;
    }
    p_value(&counts, |index| (1.0 + 1.0 / (index + 1) as f64).log10())
}
