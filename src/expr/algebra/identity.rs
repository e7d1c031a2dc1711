//! Tells a false identity from an equation to solve, by the shape of two sides that differ.

use super::compare::{Point, are_equal};
use super::monomial::Monomial;
use super::simplify::simplified;
use super::slips::{self, Slip};
use super::term::Term;
use crate::expr::function::Function;
use crate::math::{Exact, ExactExt, ten_to};

/// Whether there is anything in it to multiply out, collect or cancel. `plain` is its simplified form.
fn invites_rewriting(term: &Term, plain: &Term) -> bool {
    term.fraction().is_some_and(|(top, _)| matches!(top, Term::Sum(_))) || plain != term
}

/// The value where every variable is about `size`.
fn scaled(term: &Term, size: &Exact) -> Option<Exact> {
    let point: Point<'_> =
        term.names().into_iter().zip(7..).map(|(name, weight)| (name, size * Exact::from(weight))).collect();
    term.at(&point).map(|value| value.exact)
}

/// The ratio of the sides far from zero.
fn far_ratio(left: &Term, right: &Term) -> Option<f64> {
    let far = ten_to(9);
    Some(scaled(left, &far)?.over(&scaled(right, &far)?)?.float())
}

/// A slip in rewriting leaves the highest or the lowest term right. An equation's sides share neither.
fn resemble(left: &Term, right: &Term) -> bool {
    let Some(ratio) = far_ratio(left, right).filter(|ratio| (1e-4..1e4).contains(&ratio.abs())) else { return false };
    let at_zero = scaled(left, &Exact::ZERO).zip(scaled(right, &Exact::ZERO));
    (ratio - 1.0).abs() < 1e-4 || at_zero.is_some_and(|(left, right)| left == right)
}

/// Its value depends on a convention: the base of a logarithm, or degrees.
fn is_conventional(term: &Term) -> bool {
    term.any(&|part| match part {
        Term::Apply(Function::Log, _) => true,
        Term::Apply(_, inner) => inner.any(&|part| part.number().is_some_and(|number| number >= Exact::from(30))),
        _ => false,
    })
}

fn is_one_term(term: &Term) -> bool {
    Monomial::of(term).powers.iter().all(|(base, _)| matches!(base, Term::Name(_)))
}

/// The mistake in `left = right`, whose sides differ. `None` if it may be an equation or a definition.
/// With `is_claimed`, the writer has said that it is an identity.
pub(super) fn mistake(left: &Term, right: &Term, is_claimed: bool) -> Option<Slip> {
    let (names, other_names) = (left.names(), right.names());
    let named = slips::name(left, right).or_else(|| slips::name(right, left));
    let (plain_left, plain_right) = (simplified(left.clone()), simplified(right.clone()));
    let are_terms = is_one_term(&plain_left) && is_one_term(&plain_right) && !plain_left.names().is_empty();
    let by_shape = match are_terms {
        true if Monomial::of(&plain_left).is_like(&Monomial::of(&plain_right)) => Slip::Coefficient,
        true if left.any(&|part| matches!(part, Term::Power(..))) => Slip::Exponent,
        _ => Slip::FalseIdentity,
    };
    let slip = named.unwrap_or(by_shape);
    let is_rewrite = invites_rewriting(left, &plain_left) || invites_rewriting(right, &plain_right);
    let is_false = if !other_names.is_subset(&names) && !names.is_subset(&other_names) {
        false
    } else if is_claimed {
        names.is_superset(&other_names)
    } else if names.is_empty() || other_names.is_empty() {
        // Only where the variables cancel out, as in x - x = 1, is there nothing to solve for.
        plain_left.names().is_empty() && plain_right.names().is_empty()
    } else if matches!(left, Term::Name(_)) {
        false
    } else if named.is_some_and(|slip| slip != Slip::Sign) {
        true
    } else if names != other_names || matches!(right, Term::Name(_)) && !are_terms {
        false
    } else if named.is_some() && (names.len() > 1 || is_rewrite && resemble(left, right)) {
        true
    } else if [&plain_left, &plain_right]
        .iter()
        .all(|side| side.fraction().is_some_and(|(_, bottom)| bottom.number().is_none()))
        && names.len() == 1
    {
        // A proportion, to be cross-multiplied.
        false
    } else {
        let is_opposite = are_equal(&left.clone().opposite(), right);
        is_rewrite
            && (are_terms || is_opposite || resemble(left, right))
            && !is_conventional(left)
            && !is_conventional(right)
    };
    is_false.then_some(slip)
}
