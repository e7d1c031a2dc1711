//! Everyday formulas on exact numbers.

use super::{Exact, ExactExt, power};

/// `start × (1 + rate) ^ periods`, if that is a real number.
pub(crate) fn compound(start: &Exact, rate: &Exact, periods: &Exact) -> Option<Exact> {
    Some(start * power(&(Exact::ONE + rate), periods)?.0)
}

/// The average of `(value, weight)` pairs. `None` when the weights add to 0.
pub(crate) fn weighted_average(pairs: impl IntoIterator<Item = (Exact, Exact)>) -> Option<Exact> {
    let add =
        |(sum, weights): (Exact, Exact), (value, weight): (Exact, Exact)| (sum + value * &weight, weights + weight);
    let (sum, weights) = pairs.into_iter().fold((Exact::ZERO, Exact::ZERO), add);
    sum.over(&weights)
}
