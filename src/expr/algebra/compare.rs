//! Compares two terms by their exact values at fixed points. One point where they differ is proof.

use std::collections::BTreeMap;

use super::term::Term;
use crate::expr::value::Value;
use crate::math::{Exact, ExactExt, ratio};

pub(super) type Point<'t> = BTreeMap<&'t str, Exact>;

impl Term {
    /// `None` where it is undefined or too large.
    pub fn at(&self, point: &Point<'_>) -> Option<Value> {
        let value = match self {
            Self::Number(value) => value.clone().into(),
            Self::Name(name) => point.get(name.as_str())?.clone().into(),
            Self::Negated(inner) => inner.at(point)?.negated(),
            Self::Sum(terms) => terms
                .iter()
                .try_fold(Value::from(0), |sum, term| Some(sum.plus(&term.at(point)?)).filter(Value::is_bounded))?,
            Self::Product(terms) => terms.iter().try_fold(Value::from(1), |product, term| {
                Some(product.times(&term.at(point)?)).filter(Value::is_bounded)
            })?,
            Self::Quotient(top, bottom) => top.at(point)?.over(&bottom.at(point)?)?,
            Self::Power(base, exponent) => base.at(point)?.raised(&exponent.at(point)?)?,
            Self::Apply(function, inner) => function.apply(&inner.at(point)?)?,
        };
        Some(value).filter(|value| value.is_bounded() && value.slack.is_finite())
    }
}

/// Small whole numbers come first, as a person can check those. The rest are too odd to be roots by chance.
/// All are positive, since a writer who takes a root or a logarithm assumes so.
fn coordinate(point: usize, name: usize) -> Exact {
    const PRIMES: [i64; 8] = [2, 3, 5, 7, 11, 13, 17, 19];
    let name = name as i64;
    match point {
        0 | 1 => (PRIMES[(name as usize + 2 * point) % PRIMES.len()] + 20 * (name / 8)).into(),
        2 => ratio(1_009 + 331 * name, 257),
        3 => ratio(101, 173 + 58 * name as u64),
        _ => ratio(104_729 - 997 * name, 1_013),
    }
}

pub(super) fn points<'t>(left: &'t Term, right: &'t Term) -> impl Iterator<Item = Point<'t>> {
    let names = &left.names() | &right.names();
    (0..if names.is_empty() { 1 } else { 5 })
        .map(move |point| names.iter().enumerate().map(|(index, name)| (*name, coordinate(point, index))).collect())
}

pub(super) enum Comparison<'t> {
    Equal,
    Differ(Point<'t>, Value, Value),
    /// No point gave both a value.
    Unknown,
}

/// `tolerance` is the share by which rounded coefficients may move a value.
pub(super) fn compare<'t>(left: &'t Term, right: &'t Term, tolerance: f64) -> Comparison<'t> {
    let mut outcome = Comparison::Unknown;
    for point in points(left, right) {
        let Some((mut first, second)) = left.at(&point).zip(right.at(&point)) else { continue };
        let slack = first.slack;
        first.slack += if tolerance > 0.0 { tolerance * first.exact.float().abs().max(1.0) } else { 0.0 };
        if !first.meets(&second) {
            return Comparison::Differ(point, Value { slack, ..first }, second);
        }
        outcome = Comparison::Equal;
    }
    outcome
}

pub(super) fn are_equal(left: &Term, right: &Term) -> bool {
    matches!(compare(left, right, 0.0), Comparison::Equal)
}
